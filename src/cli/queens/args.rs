//! The flags of `plan queens`, and the problem and options that they state.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::report::ReportArgs;
use crate::cli::exit::Failure;
use crate::cli::files;
use crate::cli::sat::{ExportArgs, SatArgs};
use crate::queens::{Engine, Error, Options, Placement, Problem, notation};

/// Enough for the list of the largest board.
const LARGEST_FILE: u64 = 1 << 30;

const EXAMPLES: &str = "\
A placement is each row's column, and a square is row,column; all count from 1 at the top left.

Examples:
  plan queens 8 --show                    One placement, drawn
  plan queens 1000000 --seed 7            Another seed gives another placement
  plan queens 6 --all                     Every placement, one a line
  plan queens 16 --count                  How many, and how many up to symmetry
  plan queens --check '1 3 2 4'           Names two queens that attack each other
  plan queens 8 --place 4,4 --block 1,5   Completes a board, or proves that it cannot be done
  plan queens 8 --engine shuffle          Shuffles until a permutation is legal
  plan queens 50 --encoding chained+at-most-one=commander";

const EXPORTS: [&str; 4] = ["dimacs", "pddl", "proof", "steps"];

fn size(text: &str) -> Result<usize, &'static str> {
    text.trim().parse().map_err(|_| "give the number of queens, from 1 to 100000000")
}

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct QueensArgs {
    /// The number of rows, columns and queens, up to 100000000
    #[arg(value_name = "N", allow_negative_numbers = true, value_parser = size)]
    size: Option<usize>,
    /// Require a queen on these squares
    #[arg(long, value_name = "ROW,COLUMN", num_args = 1.., help_heading = "Board")]
    place: Vec<String>,
    /// Forbid a queen on these squares
    #[arg(long, value_name = "ROW,COLUMN", num_args = 1.., help_heading = "Board")]
    block: Vec<String>,
    /// Read the board from a CSPLib file of given queens, blocked squares or excluded diagonals
    #[arg(long, value_name = "F.param", help_heading = "Board")]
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
    pub(super) all: bool,
    /// Count the placements, in all and up to symmetry
    #[arg(long, conflicts_with_all = EXPORTS, conflicts_with_all = ["all", "show"], help_heading = "Question")]
    pub(super) count: bool,
    /// Check a placement, such as '2 4 1 3', or the one in a file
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
    #[arg(long, ignore_case = true, value_parser = engines(), help_heading = "Method")]
    engine: Option<Engine>,
    #[command(flatten)]
    pub(super) report: ReportArgs,
    #[command(flatten)]
    sat: SatArgs,
    #[command(flatten)]
    pub(super) export: ExportArgs,
}

fn engines() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(Engine::ALL.map(Engine::name)).try_map(|name| {
        let is_named = |engine: &Engine| engine.name().eq_ignore_ascii_case(&name);
        Engine::ALL.into_iter().find(is_named).ok_or("there is no such engine")
    })
}

impl QueensArgs {
    /// The placement of `--check`.
    pub(super) fn placement(&self) -> Result<Option<Placement>, Failure> {
        let (text, source) = match &self.check[..] {
            [] => return Ok(None),
            [name] if names_a_file(name) => {
                let path = Path::new(name);
                (files::read_text(path, LARGEST_FILE)?, files::source_name(path))
            }
            words => (words.join(" "), "--check".into()),
        };
        Ok(Some(text.parse().map_err(|error: Error| error.within(source))?))
    }

    /// The board, which is as large as the `checked` placement unless its size is given.
    pub(super) fn problem(&self, checked: Option<&Placement>) -> Result<Problem, Failure> {
        let size = self.size.or(checked.map(|placement| placement.columns().len()));
        let mut problem = match (&self.file, size) {
            (Some(path), _) => self.read(path)?,
            (None, Some(size)) => Problem::new(size)?,
            (None, None) => {
                return Err(Failure::bad_input(
                    "give the board's size first, as in `plan queens 8 --place 4,4`, or a --file",
                ));
            }
        };
        let place: fn(Problem, u32, u32) -> Result<Problem, Error> = Problem::place;
        for (flag, words, add) in
            [("--place", &self.place, place), ("--block", &self.block, Problem::block)]
        {
            if !words.is_empty() {
                let added = notation::squares(&words.join(" ")).and_then(|squares| {
                    squares.iter().try_fold(problem, |problem, at| add(problem, at.row, at.column))
                });
                problem = added.map_err(|error| error.within(flag))?;
            }
        }
        Ok(problem)
    }

    fn read(&self, path: &Path) -> Result<Problem, Failure> {
        let (text, name) = (files::read_text(path, LARGEST_FILE)?, files::source_name(path));
        let problem = Problem::from_csplib(&text, self.diagonals).map_err(|e| e.within(&name))?;
        match self.size {
            Some(size) if size != problem.size() => Err(Failure::bad_input(format!(
                "{name} has n = {}, not {size}; leave the size out",
                problem.size()
            ))),
            _ => Ok(problem),
        }
    }

    pub(super) fn options(&self) -> Result<Options, Failure> {
        match self.engine.unwrap_or_default() {
            engine if !self.sat.is_asked() && !self.export.is_asked() => {
                Ok(Options::default().engine(engine))
            }
            Engine::Auto | Engine::Sat => Ok(Options::default().sat(self.sat.options()?)),
            engine => Err(Failure::bad_input(format!(
                "an encoding, a solver or an export needs the sat engine, not {engine}"
            ))),
        }
    }
}

/// A list is never taken for a file. Other text is one unless it looks like a mistyped list.
fn names_a_file(text: &str) -> bool {
    let begins_as_list =
        text.starts_with(|first: char| first.is_ascii_digit() || "([{-".contains(first));
    let is_mistyped_list = begins_as_list && text.contains([' ', ',', ':']);
    !notation::is_list(text) && (!is_mistyped_list || Path::new(text).exists())
}
