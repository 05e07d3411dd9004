//! The keys that state a solitaire problem.

use std::path::PathBuf;

use pegplan_base::Error;
use pegplan_solitaire::json::ProblemKeys;
use pegplan_solitaire::notation::Notation;
use pegplan_solitaire::setup::{Setup, Start};
use pegplan_solitaire::setup_files::SetupFlags;
use pegplan_solitaire::{Board, Problem};

use super::{Job, Keys, files};

/// Those of a suite's line, and those that only flags have besides.
pub(super) struct PositionKeys {
    problem: ProblemKeys,
    notation: Option<Notation>,
    start_file: Option<PathBuf>,
    goal_file: Option<PathBuf>,
    glyphs: Option<String>,
}

impl PositionKeys {
    pub(super) fn take(keys: &mut Keys) -> Result<Self, String> {
        Ok(Self {
            problem: keys.take_fields()?,
            notation: keys.parsed("notation", notation)?,
            start_file: files::take(keys, "start_file")?,
            goal_file: files::take(keys, "goal_file")?,
            glyphs: keys.take("glyphs")?,
        })
    }

    pub(super) fn resolve(self, job: &Job) -> Result<Problem, Error> {
        Ok(self.setup("", job)?.resolve()?.problem)
    }

    /// `holes` were given under another key, and have a say in the notation.
    pub(super) fn setup(self, holes: &str, job: &Job) -> Result<Setup, Error> {
        if self.start_file.is_some() || self.goal_file.is_some() || self.glyphs.is_some() {
            return self.setup_with_pictures(holes, job);
        }
        let mut setup =
            self.problem.setup(|name, lattice| files::board(name, lattice, job.warn))?;
        let (start, puzzle) = match &setup.start {
            Some(Start::Pegs(start) | Start::Vacant(start)) => (start.text.as_str(), None),
            Some(Start::Puzzle(name)) => ("", Some(name)),
            None => ("", None),
        };
        let goal = setup.goal.as_ref().map_or("", |goal| &goal.text);
        let typed = || Notation::typed_in(&[start, goal, holes].join(" "));
        let notation = self.notation.unwrap_or_else(typed);
        if notation != Notation::default() {
            // The notation needs a board to carry it, even where none was named.
            let board = match (setup.board, puzzle) {
                (Some(board), _) => board,
                (None, Some(name)) => Problem::named(name)?.board().clone(),
                (None, None) => Board::french(),
            };
            setup.board = Some(board.in_notation(notation));
        }
        Ok(setup)
    }

    /// Pictures have a say in the board, so they are read together with it, as flags are.
    fn setup_with_pictures(mut self, holes: &str, job: &Job) -> Result<Setup, Error> {
        let board = self.problem.board.take();
        files::check("board", board.as_ref())?;
        let listed = self.problem.setup(|name, _| Board::named(name))?;
        if listed.board.is_some() {
            return Err("shape does not go with start_file, goal_file or glyphs".into());
        } else if listed.start.is_some() && self.start_file.is_some() {
            return Err("give only one of start, vacant, puzzle and start_file".into());
        } else if listed.goal.is_some() && self.goal_file.is_some() {
            return Err("give only one of goal and goal_file".into());
        }
        let (start, vacant, puzzle) = match listed.start {
            Some(Start::Pegs(pegs)) => (Some(pegs.text), None, None),
            Some(Start::Vacant(vacant)) => (None, Some(vacant.text), None),
            Some(Start::Puzzle(name)) => (None, None, Some(name)),
            None => (None, None, None),
        };
        let flags = SetupFlags {
            board: board.as_deref(),
            lattice: listed.lattice,
            start,
            vacant,
            start_file: self.start_file.as_deref(),
            puzzle: puzzle.as_deref(),
            goal: listed.goal.map(|goal| goal.text),
            goal_file: self.goal_file.as_deref(),
            glyphs: self.glyphs,
            notation: self.notation,
        };
        Ok(flags.read(holes, job.warn)?)
    }
}

fn notation(name: &str) -> Result<Notation, String> {
    let found = Notation::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name.trim()));
    found.ok_or_else(|| format!("use one of {}", Notation::ALL.map(Notation::name).join(", ")))
}
