//! `plan decode`: a solver's output for an exported formula, as the usual answer.

use std::path::{Path, PathBuf};

use clap::Args;
use pegplan_base::storage;
use pegplan_planning::{CnfFile, DecodeError, Domain};

use super::shared::drawings::DrawingArgs;
use super::shared::driver::PuzzleCommand;
use super::shared::exit::{Exit, Failure};
use super::shared::files;
use super::shared::session::{PLAN_TIMEOUT, Session, remark};
use crate::domains;
use crate::domains::{Keys, with_domains};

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
    #[command(flatten)]
    drawings: DrawingArgs,
}

type Decode = fn(&DecodeArgs, &CnfFile, Keys, &mut Session) -> Result<Exit, Failure>;

macro_rules! decoders {
    ($default:ty; $($command:ident: $domain:ty,)*) => {
        &[(<$default>::NAME, decode::<$default>), $((<$domain>::NAME, decode::<$domain>)),*]
    };
}
const DECODERS: &[(&str, Decode)] = with_domains!(decoders);

pub(crate) fn run(args: &DecodeArgs, session: &mut Session) -> Result<Exit, Failure> {
    if files::is_standard_stream(&args.formula) && files::is_standard_stream(&args.answer) {
        return Err(Failure::bad_input("only one of the two files can be standard input"));
    }
    let text = read(&args.formula, session)?;
    let file = CnfFile::read(&text).map_err(|fault| files::unreadable(&args.formula, fault))?;
    let mut keys = serde_json::from_str(file.problem).map_err(|fault| args.bad_problem(fault))?;
    let decode = domains::look_up(&mut keys, DECODERS).map_err(|fault| args.bad_problem(fault))?;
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
        let found =
            file.decode(&puzzle, &output, remark, &budget).map_err(|fault| match fault {
                DecodeError::Formula(fault) => files::unreadable(&args.formula, fault),
                _ => {
                    let source = files::source_name(&args.answer);
                    Failure::new(Exit::Broken, format!("bad answer in {source}: {fault}"))
                }
            })?;
        Ok::<_, Failure>(puzzle.decoded(found, file, &budget)?)
    })?;
    puzzle.print(&answer, &style, session)?;
    Ok(Exit::of(P::ending(&answer)))
}
