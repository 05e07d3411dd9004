//! The flags that state a problem: board, start and goal.

use clap::Args;

use crate::cli::exit::Failure;
use crate::solitaire::setup::{Holes, Setup, Start, Stated};
use crate::solitaire::{Board, InputError};

#[derive(Args, Clone)]
#[command(next_help_heading = "Problem")]
pub(in crate::cli) struct PositionArgs {
    /// french, english, wiegleb, diamond41, asymmetric39, triangle4 to triangle10, or rect6x6 and the like [default: french]
    #[arg(long, value_name = "NAME")]
    board: Option<String>,
    /// Start with pegs on these holes: 35,45 or 35 45 or d4,d5
    #[arg(long, value_name = "HOLES", num_args = 1.., group = "starting")]
    start: Option<Vec<String>>,
    /// Start with pegs on all but these holes
    #[arg(long, value_name = "HOLES", num_args = 1.., group = "starting")]
    vacant: Option<Vec<String>>,
    /// Start from a named puzzle, with its board and goal
    #[arg(long, value_name = "NAME", group = "starting")]
    puzzle: Option<String>,
    /// End with pegs on exactly these holes [default: on as few as possible]
    #[arg(long, value_name = "HOLES", num_args = 1..)]
    goal: Option<Vec<String>>,
}

impl PositionArgs {
    pub(in crate::cli) fn resolve(&self) -> Result<Stated, Failure> {
        Ok(self.setup()?.resolve()?)
    }

    /// The flags as given, for a command with defaults of its own.
    pub(in crate::cli) fn setup(&self) -> Result<Setup, Failure> {
        let holes = |place, words: &Option<Vec<String>>| {
            words.as_ref().map(|words| Holes { place, text: words.join(" ") })
        };
        let start = (holes("--start", &self.start).map(Start::Pegs))
            .or(holes("--vacant", &self.vacant).map(Start::Vacant))
            .or(self.puzzle.clone().map(Start::Puzzle));
        let board = self
            .board
            .as_deref()
            .map(find_board)
            .transpose()
            .map_err(|error| error.within("--board"))?;
        Ok(Setup { board, start, goal: holes("--goal", &self.goal) })
    }
}

/// The board that `--board`, or a batch line, names.
pub(super) fn find_board(name: &str) -> Result<Board, InputError> {
    Board::named(name)
}
