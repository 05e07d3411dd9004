//! The commands, and the flags that all of them take.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use clap::error::ErrorKind;
use clap::{ArgAction, ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use super::files::Output;
use super::{sat, solitaire, units};
use crate::experiment::design::is_built_in_name;
use crate::storage::{Identity, Usage, files_in_command, files_in_name};
use crate::text::{comma_separated, printable};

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

/// Reads the command line, and refuses one that would lose a file. The error may also be a request
/// for help, which bare `plan` is.
pub(super) fn parse(words: Vec<OsString>) -> Result<Cli, clap::Error> {
    let mut command = Cli::command();
    let matches = read(&mut command, words.clone()).map_err(|error| {
        // The error repeats a word as it stands, so it is made again from words fit for a terminal.
        let shown = words.iter().map(|word| printable(&word.to_string_lossy()).into());
        read(&mut command, shown.collect()).err().unwrap_or(error)
    })?;
    let streams = [
        Identity::of_stream(io::stdin()),
        Identity::of_stream(io::stdout()),
        Identity::of_stream(io::stderr()),
    ];
    let refuse = |fault| clap::Error::raw(ErrorKind::ArgumentConflict, fault + "\n");
    files_named(&command, &matches).check(streams).map_err(refuse)?;
    Cli::from_arg_matches(&matches)
}

/// Finds every command's files from how its arguments are declared. An [`Output`] is written and a
/// `PathBuf` is read. Text is read if it is `-`, or if its value name offers a FILE or a COMMAND.
fn files_named(command: &clap::Command, matches: &ArgMatches) -> Usage {
    if let Some((name, matches)) = matches.subcommand() {
        return files_named(command.find_subcommand(name).expect("it was parsed"), matches);
    }
    let mut usage = Usage::default();
    for argument in command.get_arguments() {
        let id = argument.get_id().as_str();
        let flag = argument.get_long().map_or(format!("the {id}"), |long| format!("--{long}"));
        for output in values::<Output>(matches, id) {
            usage.writes(&flag, output, output.format);
        }
        values::<PathBuf>(matches, id).for_each(|path| usage.reads(&flag, path.clone()));
        let offers =
            |word| argument.get_value_names().unwrap_or(&[]).iter().any(|name| name.contains(word));
        let texts = values::<String>(matches, id);
        for text in texts.flat_map(|text| comma_separated(text).chain([text.as_str()])) {
            let paths = match text {
                "-" => vec![text.into()],
                _ if offers("COMMAND") => files_in_command(text),
                _ if offers("FILE") => files_in_name(text),
                _ => break,
            };
            for path in paths {
                // Looking for the file first spares most commands the building of a board.
                if !(path.exists() && path.to_str().is_some_and(is_built_in_name)) {
                    usage.reads(&flag, path);
                }
            }
        }
    }
    usage
}

/// An argument's values, or none if they are of another type.
fn values<'a, T: Clone + Send + Sync + 'static>(
    matches: &'a ArgMatches,
    id: &str,
) -> impl Iterator<Item = &'a T> {
    matches.try_get_many(id).into_iter().flatten().flatten()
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
