//! `plan decode`: a solver's output for an exported formula, as the usual answer.

use std::path::{Path, PathBuf};

use clap::Args;
use pegplan_base::{Error, storage};
use pegplan_planning::{CnfFile, DecodeError};

use super::shared::drawings::DrawingArgs;
use super::shared::driver::PuzzleCommand;
use super::shared::exit::{Exit, Failure, refuse_if};
use super::shared::files;
use super::shared::session::{PLAN_TIMEOUT, Session};
use crate::domains::{Keys, each_puzzle, look_up};

#[derive(Args)]
#[command(after_help = "Example:
  plan --vacant 37 --goal 57 --dimacs game.cnf --steps 6
  cadical game.cnf | plan decode game.cnf -")]
pub(crate) struct DecodeArgs {
    /// A formula written by --dimacs: CNF, iCNF or WCNF, compressed or not
    #[arg(value_name = "FILE.cnf")]
    formula: PathBuf,
    /// What the solver printed, or minisat's result file
    answer: PathBuf,
    /// Accept the solver's "unsatisfiable" even where our own search cannot confirm it
    #[arg(long)]
    trust_solver: bool,
    #[command(flatten)]
    drawings: DrawingArgs,
}

type Decode = fn(&DecodeArgs, &CnfFile, Keys, &mut Session) -> Result<Exit, Failure>;

pub(crate) fn run(args: &DecodeArgs, session: &mut Session) -> Result<Exit, Failure> {
    let fault = "only one of the two files can be standard input";
    refuse_if(
        files::is_standard_stream(&args.formula) && files::is_standard_stream(&args.answer),
        fault,
    )?;
    let text = read(&args.formula, session)?;
    let file = CnfFile::read(&text).map_err(|fault| files::unreadable(&args.formula, fault))?;
    let mut keys: Keys =
        serde_json::from_str(file.problem).map_err(|fault| args.bad_problem(fault))?;
    let decode = look_up::<Decode>(keys.remove("domain"), &each_puzzle!(decode))
        .map_err(|fault| args.bad_problem(fault))?;
    decode(args, &file, keys, session)
}

fn read(path: &Path, session: &Session) -> Result<String, Failure> {
    // The text and the formula read from it are held together.
    let largest = session.limits(PLAN_TIMEOUT).start().memory() / 4;
    storage::read_maybe_compressed(path, largest).map_err(Failure::bad_input)
}

impl DecodeArgs {
    fn bad_problem(&self, fault: impl std::fmt::Display) -> Failure {
        files::unreadable(&self.formula, format!("its problem: {fault}"))
    }
}

fn decode<P: PuzzleCommand>(
    args: &DecodeArgs,
    file: &CnfFile,
    keys: Keys,
    session: &mut Session,
) -> Result<Exit, Failure> {
    let puzzle = P::from_json(keys).map_err(|fault| args.bad_problem(fault))?;
    let style = P::style(&args.drawings)?;
    let output = read(&args.answer, session)?;
    // The solver at the other end of a pipe may have taken any time, so the default starts here.
    let answer = session.search(PLAN_TIMEOUT, |limits| {
        let budget = limits.start();
        let found = match file.decode(&puzzle, &output, |doubt| session.warn(doubt), &budget) {
            Ok(found) => found.confirmed_unless(args.trust_solver),
            Err(DecodeError::Formula(fault)) => Err(storage::unreadable(&args.formula, fault))?,
            Err(fault) => {
                let source = files::source_name(&args.answer);
                return Err(Error::solver(format!("bad answer in {source}: {fault}")));
            }
        };
        puzzle.decoded(found, file, &budget)
    })?;
    P::warnings_of(&answer).into_iter().for_each(|doubt| session.warn(doubt));
    puzzle.print(&answer, &style, session)?;
    Ok(Exit::of(P::ending(&answer)))
}
