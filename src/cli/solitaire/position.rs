//! The flags that state a problem: board, start and goal.

use std::path::{Path, PathBuf};

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};
use itertools::Itertools;

use super::pictures::{self, Chosen};
use crate::cli::exit::Failure;
use crate::cli::files::is_standard_stream;
use crate::solitaire::notation::Notation;
use crate::solitaire::picture::{Legend, Purpose, Reader};
use crate::solitaire::setup::{Holes, Setup, Start, Stated};
use crate::solitaire::{Board, InputError, Problem};

#[derive(Args, Clone)]
#[command(next_help_heading = "Problem")]
pub(in crate::cli) struct PositionArgs {
    /// french (or european), english, wiegleb (or german), diamond41, asymmetric39, triangle4 to triangle10, rect6x6 and the like, or a picture file [default: french]
    #[arg(long, value_name = "NAME|FILE")]
    board: Option<String>,
    /// Start with pegs on these holes: 35,45 or 35 45 or d4,d5 or centre
    #[arg(long, value_name = "HOLES", num_args = 1.., group = "starting")]
    start: Option<Vec<String>>,
    /// Start with pegs on all but these holes
    #[arg(long, value_name = "HOLES", num_args = 1.., group = "starting")]
    vacant: Option<Vec<String>>,
    /// Start from a picture, such as `plan show` prints, on the board that it shows
    #[arg(long, value_name = "PICTURE", group = "starting")]
    start_file: Option<PathBuf>,
    /// Start from a named puzzle, with its board and goal; `plan puzzles` lists them
    #[arg(long, value_name = "NAME", group = "starting")]
    puzzle: Option<String>,
    /// End with pegs on exactly these holes [default: on as few as possible]
    #[arg(long, value_name = "HOLES", num_args = 1..)]
    goal: Option<Vec<String>>,
    /// End with exactly the pegs in a picture
    #[arg(long, value_name = "PICTURE", conflicts_with = "goal")]
    goal_file: Option<PathBuf>,
    /// The characters for a peg and an empty hole in pictures, as in 'o.'; a third is off the board
    #[arg(long, value_name = "CHARACTERS", num_args = 1..=3)]
    glyphs: Option<Vec<String>>,
    /// How holes are read and printed as text [default: digits or algebraic, as typed]
    #[arg(long, ignore_case = true)]
    notation: Option<Notation>,
}

impl ValueEnum for Notation {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.name().into())
    }
}

impl PositionArgs {
    pub(in crate::cli) fn resolve(&self) -> Result<Stated, Failure> {
        Ok(self.setup()?.resolve()?)
    }

    /// The flags as given, for a command with defaults of its own.
    pub(in crate::cli) fn setup(&self) -> Result<Setup, Failure> {
        self.setup_beside("")
    }

    /// The same, where `holes` were typed elsewhere and have a say in the notation.
    pub(super) fn setup_beside(&self, holes: &str) -> Result<Setup, Failure> {
        if self.standard_input_uses() > 1 {
            return Err(Failure::bad_input(
                "only one picture can come from standard input; save the other to a file",
            ));
        }
        let glyphs = self.glyphs.as_ref().map(|words| words.join(" "));
        let legend = glyphs.as_deref().map_or(Ok(Legend::default()), Legend::parse);
        let legend = legend.map_err(|error| error.within("--glyphs"))?;
        let reader = Reader { legend, expected: None };
        let mut chosen = match (&self.board, &self.puzzle) {
            (Some(name), _) => {
                let board =
                    pictures::board(name, reader).map_err(|error| error.within("--board"))?;
                Some(Chosen::new(board, "--board"))
            }
            (None, Some(name)) => {
                Some(Chosen::new(Problem::named(name)?.board().clone(), "--puzzle"))
            }
            (None, None) => None,
        };
        let lists = [&self.start, &self.vacant, &self.goal].into_iter().flatten().flatten();
        let typed = lists.map(String::as_str).chain([holes]).join(" ");
        let notation = self.notation.unwrap_or_else(|| Notation::typed_in(&typed));
        let mut pictured = |place, purpose, path: &Option<PathBuf>| {
            let picture = path
                .as_ref()
                .map(|path| pictures::position(path, place, purpose, reader, &mut chosen));
            picture.transpose().map(|picture| {
                picture.map(|(board, pegs)| Holes {
                    place,
                    text: board.in_notation(notation).list(pegs),
                })
            })
        };
        let listed = |place, words: &Option<Vec<String>>| {
            words.as_ref().map(|words| Holes { place, text: words.join(" ") })
        };
        let start = (pictured("--start-file", Purpose::Start, &self.start_file)?.map(Start::Pegs))
            .or(listed("--start", &self.start).map(Start::Pegs))
            .or(listed("--vacant", &self.vacant).map(Start::Vacant))
            .or(self.puzzle.clone().map(Start::Puzzle));
        let goal = pictured("--goal-file", Purpose::Position, &self.goal_file)?
            .or(listed("--goal", &self.goal));
        // The notation needs a board to carry it, even where none was named.
        let carrier = (notation != Notation::default()).then(Board::french);
        let board = chosen.map(|chosen| chosen.board).or(carrier);
        Ok(Setup { board: board.map(|board| board.in_notation(notation)), start, goal })
    }

    /// How many of the pictures are to come from standard input.
    pub(super) fn standard_input_uses(&self) -> usize {
        let paths = [
            self.board.as_deref().map(Path::new),
            self.start_file.as_deref(),
            self.goal_file.as_deref(),
        ];
        paths.into_iter().flatten().filter(|path| is_standard_stream(path)).count()
    }
}

/// The board that a batch line names: a built-in one or a picture file, but never standard input.
pub(in crate::cli) fn find_board(name: &str) -> Result<Board, InputError> {
    if is_standard_stream(Path::new(name)) {
        Board::named(name)
    } else {
        pictures::board(name, Reader::default())
    }
}
