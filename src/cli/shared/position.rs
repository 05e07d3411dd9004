//! The flags that state a problem: board, start and goal.

use std::path::{Path, PathBuf};

use clap::Args;
use pegplan_solitaire::Lattice;
use pegplan_solitaire::notation::Notation;
use pegplan_solitaire::setup::{Setup, Stated};
use pegplan_solitaire::setup_files::SetupFlags;

use super::exit::Failure;
use super::files::is_standard_stream;
use super::session::remark;
use crate::cli::shared::sat::one_of;

#[derive(Args, Clone)]
#[command(next_help_heading = "Problem")]
pub(crate) struct PositionArgs {
    /// french (or european), english, wiegleb (or german), diamond41, asymmetric39, triangle4 to triangle10, hexagon3 to hexagon6, rhombus4 to rhombus8, rect6x6 and the like, or a picture file [default: french]
    #[arg(long, value_name = "NAME|FILE")]
    board: Option<String>,
    /// Which jumps there are: along rows and columns, along diagonals as well, or in six directions [default: the board's own]
    #[arg(long, ignore_case = true, value_parser = one_of(&Lattice::ALL, Lattice::name))]
    lattice: Option<Lattice>,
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
    #[arg(long, ignore_case = true, value_parser = one_of(&Notation::ALL, Notation::name))]
    notation: Option<Notation>,
}

impl PositionArgs {
    pub(crate) fn resolve(&self) -> Result<Stated, Failure> {
        Ok(self.setup()?.resolve()?)
    }

    /// The flags as given, for a command with defaults of its own.
    pub(crate) fn setup(&self) -> Result<Setup, Failure> {
        self.setup_beside("")
    }

    /// The same, where `holes` were typed elsewhere and have a say in the notation.
    pub(crate) fn setup_beside(&self, holes: &str) -> Result<Setup, Failure> {
        if self.standard_input_uses() > 1 {
            return Err(Failure::bad_input(
                "only one picture can come from standard input; save the other to a file",
            ));
        }
        let words = |words: &Option<Vec<String>>| words.as_ref().map(|words| words.join(" "));
        let flags = SetupFlags {
            board: self.board.as_deref(),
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
        Ok(flags.read(holes, &remark)?)
    }

    /// How many of the pictures are to come from standard input.
    pub(crate) fn standard_input_uses(&self) -> usize {
        let paths = [
            self.board.as_deref().map(Path::new),
            self.start_file.as_deref(),
            self.goal_file.as_deref(),
        ];
        paths.into_iter().flatten().filter(|path| is_standard_stream(path)).count()
    }
}
