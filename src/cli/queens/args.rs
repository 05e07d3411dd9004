//! The flags of `plan queens`, and the problem and options that they state.

use std::path::{Path, PathBuf};

use clap::Args;
use pegplan_queens::candidate::Candidate;
use pegplan_queens::stated::StatedBoard;
use pegplan_queens::{Engine, Options, Problem};

use super::drawing::ChessboardArgs;
use crate::cli::shared::exit::Failure;
use crate::cli::shared::export::ExportArgs;
use crate::cli::shared::sat::{SatArgs, engines};
use crate::cli::shared::session::remark;

const EXAMPLES: &str = "\
A placement is each row's column, and a square is row,column; all count from 1 at the top left.
A list that holds a 0 counts from 0. Chess names are read too, with a1 at the bottom left.

Examples:
  plan queens 8 --show                    One placement, drawn
  plan queens 1000000 --seed 7            Another seed gives another placement
  plan queens 6 --all                     Every placement, one a line
  plan queens 8 --all --distinct          One for each set of rotations and reflections
  plan queens 16 --count                  How many, and how many up to symmetry
  plan queens --check '1 3 2 4'           Names two queens that attack each other
  plan queens 8 --place 4,4 --block 1,5   Completes a board, or proves that it cannot be done
  plan queens 8 --engine shuffle          Shuffles until a permutation is legal
  plan queens 50 --encoding chained+at-most-one=commander";

const EXPORTS: [&str; 6] = ["dimacs", "pddl", "proof", "steps", "annotate", "explain"];

fn size(text: &str) -> Result<usize, &'static str> {
    text.trim().parse().map_err(|_| "give the number of queens, from 1 to 100000000")
}

/// Place, list, count, complete or check N queens
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct QueensArgs {
    /// The number of rows, columns and queens, up to 100000000
    #[arg(value_name = "N", allow_negative_numbers = true, value_parser = size)]
    size: Option<usize>,
    /// Require a queen on these squares
    #[arg(long, value_name = "ROW,COLUMN", num_args = 1.., help_heading = "Board")]
    place: Vec<String>,
    /// Forbid a queen on these squares
    #[arg(long, value_name = "ROW,COLUMN", num_args = 1.., help_heading = "Board")]
    block: Vec<String>,
    /// Read the board from a picture (Q a queen, x blocked, . open) or a CSPLib file
    #[arg(long, value_name = "FILE", help_heading = "Board")]
    file: Option<PathBuf>,
    /// Exclude only the first D of the file's diagonals [default: all]
    #[arg(
        long,
        value_name = "D",
        requires = "file",
        allow_negative_numbers = true,
        help_heading = "Board"
    )]
    diagonals: Option<usize>,

    /// List every placement, one a line
    #[arg(long, conflicts_with_all = EXPORTS, help_heading = "Question")]
    all: bool,
    /// Count the placements, in all and up to symmetry
    #[arg(long, conflicts_with_all = EXPORTS, conflicts_with_all = ["all", "show"], help_heading = "Question")]
    count: bool,
    /// With --all or --count, take rotations and reflections of a placement as one
    #[arg(long, help_heading = "Question")]
    distinct: bool,
    /// Check a placement, such as '2 4 1 3', 'b4 d3 a2 c1' or a picture, or the one in a file
    #[arg(
        long,
        value_name = "LIST|FILE",
        num_args = 1..,
        allow_negative_numbers = true,
        conflicts_with_all = EXPORTS,
        conflicts_with_all = ["all", "count", "engine", "encoding", "solver"],
        help_heading = "Question"
    )]
    check: Vec<String>,

    /// auto tries repair, a local search, and then search, which is exhaustive [default: auto]
    #[arg(long, ignore_case = true, value_parser = engines::<Engine>(), help_heading = "Method")]
    engine: Option<Engine>,
    #[command(flatten)]
    pub(super) drawing: ChessboardArgs,
    #[command(flatten)]
    sat: SatArgs,
    #[command(flatten)]
    pub(super) export: ExportArgs,
}

pub(super) enum Mode {
    Place,
    List { distinct: bool },
    Count { distinct: bool },
    Check(Candidate),
}

impl QueensArgs {
    /// The parser has refused flags of two modes.
    pub(super) fn mode(&self) -> Result<Mode, Failure> {
        match *self {
            Self { all: true, distinct, .. } => Ok(Mode::List { distinct }),
            Self { count: true, distinct, .. } => Ok(Mode::Count { distinct }),
            Self { distinct: true, .. } => {
                Err(Failure::bad_input("--distinct needs --all or --count"))
            }
            _ if self.check.is_empty() => Ok(Mode::Place),
            _ => self.candidate().map(Mode::Check),
        }
    }

    fn candidate(&self) -> Result<Candidate, Failure> {
        Ok(match &self.check[..] {
            [name] if name == "-" || Candidate::names_a_file(name) => {
                Candidate::in_file(Path::new(name), &remark)?
            }
            words => Candidate::stated(&words.join(" "), "--check", &remark)?,
        })
    }

    /// The board, which is as large as a checked placement unless its size is given.
    pub(super) fn problem(&self, mode: &Mode) -> Result<Problem, Failure> {
        let size = match mode {
            Mode::Check(candidate) => self.size.or(Some(candidate.size())),
            _ => self.size,
        };
        let (place, block) = (self.place.join(" "), self.block.join(" "));
        let board =
            StatedBoard { size, place, block, file: self.file.clone(), diagonals: self.diagonals };
        let mend = "give the board's size first, as in `plan queens 8 --place 4,4`, or a --file";
        board.read("--", &remark)?.ok_or_else(|| Failure::bad_input(mend))
    }

    pub(super) fn options(&self) -> Result<Options, Failure> {
        self.sat.options(self.engine, self.export.is_asked())
    }
}
