//! The commands, and the flags that all of them take.

use std::ffi::OsString;
use std::time::Duration;

use clap::{ArgAction, Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use super::{sat, solitaire, units};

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
    pub(super) command: Option<Command>,
    #[command(flatten)]
    pub(super) solve: solitaire::solve::SolveArgs,
    #[command(flatten)]
    pub(super) global: GlobalArgs,
}

#[derive(Subcommand)]
#[command(subcommand_help_heading = "Commands (with none, plan finds the jumps)")]
pub(super) enum Command {
    /// Print the start
    Show(solitaire::show::ShowArgs),
    /// List the legal jumps, or only those that can still win
    Jumps(solitaire::jumps::JumpsArgs),
    /// Play jumps, or take them back
    Apply(solitaire::apply::ApplyArgs),
    /// Count the reachable positions and the solutions
    Count(solitaire::count::CountArgs),
    /// Recheck a saved JSON answer
    Verify(solitaire::verify::VerifyArgs),
    /// Solve one problem for each line of JSON
    Batch(solitaire::batch::BatchArgs),
    /// Turn a SAT solver's output for a --dimacs file into the usual answer
    Decode(sat::decode::DecodeArgs),

    /// Run SAT encodings and solvers against each other
    Compare(sat::compare::CompareArgs),
    /// List the built-in SAT encodings
    Encodings(sat::encodings::EncodingsArgs),
    /// Place, list, count, complete or check N queens
    Queens(super::queens::QueensArgs),
    /// Find a shortest route in the Tower of Hanoi
    Hanoi(super::hanoi::HanoiArgs),
    /// Play in the terminal, with an adviser
    Play(solitaire::play::PlayArgs),
    /// Draw the built-in boards with their hole numbers
    Boards(solitaire::listings::BoardsArgs),
    /// List the named puzzles
    Puzzles(solitaire::listings::PuzzlesArgs),
    /// Give the Jewelry Tips tip for each board
    Jewels(super::jewels::JewelsArgs),
    /// Check a move of the game Welcome To...
    Welcome(super::welcome::WelcomeArgs),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  plan completions bash > ~/.local/share/bash-completion/completions/plan"
    )]
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
#[command(next_help_heading = "Everywhere")]
pub(super) struct GlobalArgs {
    /// Print one JSON object on one line
    #[arg(long, global = true)]
    pub(super) json: bool,
    /// Give up after this long; 0 for never [default: 30 to find a plan, none to count or minimize moves]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = units::seconds, allow_negative_numbers = true)]
    pub(super) timeout: Option<Duration>,
    /// Use at most this much, such as 512M or 8G [default: half of the machine's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = units::size, allow_negative_numbers = true)]
    pub(super) memory: Option<u64>,
    /// Use at most this many threads; the answer is the same [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), allow_negative_numbers = true)]
    pub(super) threads: Option<u16>,
    /// Start any random choices from this number
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    pub(super) seed: u64,
    /// Log to standard error; -vv logs more, and RUST_LOG overrides both
    #[arg(short, long, global = true, action = ArgAction::Count)]
    pub(super) verbose: u8,
}

/// Reads the command line. The error may also be a request for help, which bare `plan` is.
pub(super) fn parse(mut words: Vec<OsString>) -> Result<Cli, clap::Error> {
    if words.len() <= 1 {
        words = vec!["plan".into(), "--help".into()];
    }
    let mut matches = Cli::command().try_get_matches_from(&words)?;
    // Flags before a command's name would be read as those of plain `plan` and then ignored. With
    // the name moved to the front, the command takes them or refuses them.
    if let Some(name) = matches.subcommand_name()
        && let Some(place @ 1..) = words[1..].iter().position(|word| word == name)
    {
        words[1..=place + 1].rotate_right(1);
        matches = Cli::command().try_get_matches_from(&words)?;
    }
    Cli::from_arg_matches(&matches)
}

#[cfg(test)]
#[test]
fn the_flags_are_consistent() {
    Cli::command().debug_assert();
}
