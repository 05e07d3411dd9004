//! The list of commands, and the reading of the command line.

use std::ffi::OsString;
use std::io::Write;

use clap::error::ErrorKind;
use clap::{ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use pegplan_base::text::printable;

use super::shared::driver::PuzzleCommand;
use super::shared::exit::{Exit, Failure};
use super::shared::global::GlobalArgs;
use super::shared::guard;
use super::shared::session::Session;
use super::solitaire::{apply, batch, count, generate, jumps, listings, play, show, solve, table};
use super::{compare, decode, encodings, hanoi, jewels, pddl, queens, verify, welcome};

const EXAMPLES: &str = "\
Holes on the French board are column*10 + row, or a1 to g7 with row 1 on top:
        37 47 57
     26 36 46 56 66
  15 25 35 45 55 65 75
  14 24 34 44 54 64 74
  13 23 33 43 53 63 73
     22 32 42 52 62
        31 41 51

Examples:
  plan --goal 23                       Jumps from the pegs 35 45 34 44 to one peg on 23
  plan --vacant 37 --goal 57 --show    A whole game, with the board after each jump
  plan --start 26,36,56,66             No goal: the fewest pegs, proved
  plan --vacant 44 --goal 44           Why the French central game cannot be won
  plan --board english --goal 44 --engine sat
  plan apply --jumps '35-33 45-43-23'  Play jumps and see the result

Exit codes:
  0 answered   1 a proven no   2 bad input   3 gave up at a limit (never a proven no)
  4 a file or an external solver failed   130 interrupted";

/// Finds the jumps in peg solitaire, or proves that there are none.
#[derive(Parser)]
#[command(name = "plan", version, after_help = EXAMPLES, subcommand_precedence_over_arg = true, max_term_width = 110)]
pub(super) struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    solve: solve::SolveArgs,
    #[command(flatten)]
    pub(super) global: GlobalArgs,
}

/// Makes the commands from their table.
macro_rules! commands {
    ($(#[doc = $about:tt] $name:ident($args:ty) => $run:expr,)*) => {
        #[derive(Subcommand)]
        #[command(subcommand_help_heading = "Commands (with none, plan finds the jumps)")]
        #[allow(clippy::large_enum_variant, reason = "there is one value in a run")]
        enum Command {
            $(#[doc = $about] $name($args),)*
        }

        impl Cli {
            pub(super) fn run(&self, session: &mut Session) -> Result<Exit, Failure> {
                match &self.command {
                    None => pegplan_solitaire::task::Question::run(&self.solve, session),
                    $(Some(Command::$name(args)) => $run(args, session),)*
                }
            }
        }
    };
}

commands! {
    /// Print the start
    Show(show::ShowArgs) => show::run,
    /// List the legal jumps, or only those that can still win
    Jumps(jumps::JumpsArgs) => jumps::run,
    /// Play jumps, or take them back
    Apply(apply::ApplyArgs) => apply::run,
    /// Count the reachable positions and the solutions
    Count(count::CountArgs) => count::run,
    /// Make puzzles, each with a rating
    Generate(generate::GenerateArgs) => generate::run,
    /// Solve every game of a board from one vacancy to one peg
    Table(table::TableArgs) => table::run,
    /// Recheck a saved JSON answer
    Verify(verify::VerifyArgs) => verify::run,
    /// Solve one problem for each line of JSON
    Batch(batch::BatchArgs) => batch::run,
    /// Turn a SAT solver's output for a --dimacs file into the usual answer
    Decode(decode::DecodeArgs) => decode::run,
    /// Run SAT encodings, solvers and search engines against each other
    Compare(compare::CompareArgs) => compare::run,
    /// List the built-in SAT encodings
    Encodings(encodings::EncodingsArgs) => encodings::run,
    /// Place, list, count, complete or check N queens
    Queens(queens::QueensArgs) => pegplan_queens::Problem::run,
    /// Find a shortest route in the Tower of Hanoi
    Hanoi(hanoi::HanoiArgs) => pegplan_hanoi::solve::Problem::run,
    /// Plan for any problem written in PDDL, or check a plan
    Pddl(pddl::PddlArgs) => pegplan_pddl::Problem::run,
    /// Play in the terminal, with an adviser
    Play(play::PlayArgs) => play::run,
    /// Draw the built-in boards with their hole numbers
    Boards(listings::BoardsArgs) => listings::boards,
    /// List the named puzzles
    Puzzles(listings::PuzzlesArgs) => listings::puzzles,
    /// Give the Jewelry Tips tip for each board
    Jewels(jewels::JewelsArgs) => jewels::run,
    /// Check a move of the game Welcome To...
    Welcome(welcome::WelcomeArgs) => welcome::run,
    /// Print a shell's completion script
    Completions(CompletionsArgs) => print_completions,
}

#[derive(Args)]
#[command(after_help = "Example:
  plan completions bash > ~/.local/share/bash-completion/completions/plan")]
struct CompletionsArgs {
    /// The shell
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

fn print_completions(args: &CompletionsArgs, session: &mut Session) -> Result<Exit, Failure> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "plan", &mut script);
    session.out.write_all(&script)?;
    Ok(Exit::Answered)
}

/// Reads the command line, and refuses one that would lose a file. The error may also be a request
/// for help, which bare `plan` is.
pub(super) fn parse(words: Vec<OsString>) -> Result<Cli, clap::Error> {
    let mut command = Cli::command();
    let matches = read(&mut command, words.clone()).map_err(|error| {
        // The error repeats a word as it stands, so it is made again from words fit for a terminal.
        let shown = words.iter().map(|word| printable(&word.to_string_lossy()).into());
        read(&mut command, shown.collect()).err().unwrap_or(error)
    })?;
    let refuse = |fault| clap::Error::raw(ErrorKind::ArgumentConflict, fault + "\n");
    guard::check_files(&command, &matches).map_err(refuse)?;
    Cli::from_arg_matches(&matches)
}

fn read(command: &mut clap::Command, mut words: Vec<OsString>) -> Result<ArgMatches, clap::Error> {
    if words.len() <= 1 {
        words = vec!["plan".into(), "--help".into()];
    }
    let mut matches = command.try_get_matches_from_mut(&words)?;
    // Flags before a command's name would be read as those of plain `plan` and then ignored. With
    // the name moved to the front, the command takes them or refuses them.
    if let Some(name) = matches.subcommand_name()
        && let Some(place @ 1..) = words[1..].iter().position(|word| word == name)
    {
        words[1..=place + 1].rotate_right(1);
        matches = command.try_get_matches_from_mut(&words)?;
    }
    Ok(matches)
}

#[cfg(test)]
#[test]
fn the_flags_are_consistent() {
    Cli::command().debug_assert();
}
