//! The fields that state a problem: board, start and goal.

use std::path::{Path, PathBuf};

use pegplan_base::Error;
use pegplan_base::storage::is_standard_stream;
#[cfg(feature = "cli")]
use pegplan_question::values::Choice;
use pegplan_question::{Asker, excludes, values};
use serde::Deserialize;

use super::StatedRules;
use crate::Lattice;
use crate::json::board_of_shape;
use crate::notation::Notation;
use crate::setup::{Setup, Stated};
use crate::setup_files::SetupFlags;

#[derive(Clone, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(next_help_heading = "Problem"))]
pub struct StatedProblem {
    /// french (or european), english, wiegleb (or german), diamond41, asymmetric39, triangle4 to triangle10, hexagon3 to hexagon6, rhombus4 to rhombus8, rect6x6 and the like, or a picture file [default: french]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME|FILE"))]
    #[serde(deserialize_with = "values::name")]
    board: Option<String>,
    /// The rows of a custom board, as an answer holds them.
    #[cfg_attr(feature = "cli", arg(skip))]
    shape: Option<Vec<String>>,
    /// Which jumps there are: along rows and columns, along diagonals as well, or in six directions [default: the board's own]
    #[cfg_attr(feature = "cli", arg(long, ignore_case = true, value_parser = Lattice::flag()))]
    #[serde(deserialize_with = "values::choice")]
    lattice: Option<Lattice>,
    /// Start with pegs on these holes: 35,45 or 35 45 or d4,d5 or centre
    #[cfg_attr(feature = "cli", arg(long, value_name = "HOLES", num_args = 1..))]
    #[serde(deserialize_with = "values::words")]
    start: Option<Vec<String>>,
    /// Start with pegs on all but these holes
    #[cfg_attr(feature = "cli", arg(long, value_name = "HOLES", num_args = 1..))]
    #[serde(deserialize_with = "values::words")]
    vacant: Option<Vec<String>>,
    /// Start from a picture, such as `plan show` prints, on the board that it shows
    #[cfg_attr(feature = "cli", arg(long, value_name = "PICTURE"))]
    #[serde(deserialize_with = "values::file")]
    start_file: Option<PathBuf>,
    /// Start from a named puzzle, with its board and goal; `plan puzzles` lists them
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    puzzle: Option<String>,
    /// End with pegs on exactly these holes [default: on as few as possible]
    #[cfg_attr(feature = "cli", arg(long, value_name = "HOLES", num_args = 1..))]
    #[serde(deserialize_with = "values::words")]
    goal: Option<Vec<String>>,
    /// End with exactly the pegs in a picture
    #[cfg_attr(feature = "cli", arg(long, value_name = "PICTURE"))]
    #[serde(deserialize_with = "values::file")]
    goal_file: Option<PathBuf>,
    /// The characters for a peg and an empty hole in pictures, as in 'o.'; a third is off the board
    #[cfg_attr(feature = "cli", arg(long, value_name = "CHARACTERS", num_args = 1..=3))]
    #[serde(deserialize_with = "values::words")]
    glyphs: Option<Vec<String>>,
    /// How holes are read and printed as text [default: digits or algebraic, as typed]
    #[cfg_attr(feature = "cli", arg(long, ignore_case = true, value_parser = Notation::flag()))]
    #[serde(deserialize_with = "values::choice")]
    notation: Option<Notation>,
}

impl StatedProblem {
    pub fn resolve(&self, asker: &Asker) -> Result<Stated, Error> {
        self.setup("", asker.warn)?.resolve()
    }

    pub fn under(&self, rules: &StatedRules, asker: &Asker) -> Result<Stated, Error> {
        rules.resolve(self.setup(&rules.holes(), asker.warn)?)
    }

    /// The parts that were given, for a question with defaults of its own. `holes` were typed in
    /// another field, and have a say in the notation.
    pub fn setup(&self, holes: &str, warn: &dyn Fn(String)) -> Result<Setup, Error> {
        self.check()?;
        let words = |words: &Option<Vec<String>>| words.as_ref().map(|words| words.join(" "));
        let flags = SetupFlags {
            board: self.board.as_deref().filter(|_| self.shape.is_none()),
            lattice: self.lattice,
            start: words(&self.start),
            vacant: words(&self.vacant),
            start_file: self.start_file.as_deref(),
            puzzle: self.puzzle.as_deref(),
            goal: words(&self.goal),
            goal_file: self.goal_file.as_deref(),
            glyphs: words(&self.glyphs),
            notation: self.notation,
        };
        let mut setup = flags.read(holes, warn)?;
        if let Some(rows) = &self.shape {
            let notation = setup.board.map(|board| board.notation()).unwrap_or_default();
            setup.board = Some(board_of_shape(rows, self.board.as_deref())?.in_notation(notation));
        }
        Ok(setup)
    }

    fn check(&self) -> Result<(), Error> {
        let start_file = ("--start-file", self.start_file.is_some());
        let goal_file = ("--goal-file", self.goal_file.is_some());
        let starts =
            [self.start.is_some(), self.vacant.is_some(), self.puzzle.is_some(), start_file.1];
        if starts.into_iter().filter(|&is_given| is_given).count() > 1 {
            return Err("give only one of --start, --vacant, --puzzle and --start-file".into());
        }
        if self.standard_input_uses() > 1 {
            return Err(
                "only one picture can come from standard input; save the other to a file".into()
            );
        }
        excludes(("--goal", self.goal.is_some()), &[goal_file])?;
        excludes(
            ("shape", self.shape.is_some()),
            &[start_file, goal_file, ("--glyphs", self.glyphs.is_some())],
        )
    }

    /// How many of the pictures are to come from standard input.
    pub fn standard_input_uses(&self) -> usize {
        let board = self.board.as_deref().map(Path::new);
        let paths = [board, self.start_file.as_deref(), self.goal_file.as_deref()];
        paths.into_iter().flatten().filter(|path| is_standard_stream(path)).count()
    }
}
