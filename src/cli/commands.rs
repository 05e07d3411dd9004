//! The list of commands, and the reading of the command line.

use std::ffi::OsString;
use std::io::Write;

use clap::error::ErrorKind;
use clap::{ArgMatches, Args, FromArgMatches};
use pegplan_base::text::printable;

use super::shared::exit::{Exit, Failure};
use super::shared::global::GlobalArgs;
use super::shared::guard;
use super::shared::session::Session;
use super::solitaire::{apply, batch, count, generate, jumps, listings, play, show, solve, table};
use super::{compare, decode, encodings, hanoi, help, jewels, pddl, queens, verify, welcome};

struct Command {
    name: &'static str,
    about: &'static str,
    flags: fn(clap::Command) -> clap::Command,
    run: fn(&ArgMatches, &mut Session) -> Result<Exit, Failure>,
}

/// A [`Command`] whose function takes its flags as the struct `$args`.
macro_rules! command {
    ($name:literal, $args:ty, $run:expr, $about:literal) => {
        Command {
            name: $name,
            about: $about,
            flags: <$args>::augment_args,
            run: |matches, session| {
                $run(&<$args>::from_arg_matches(matches).map_err(Failure::bad_input)?, session)
            },
        }
    };
}

/// What `plan` does when no command is named.
const SOLVE: Command = command!("plan", solve::SolveArgs, solve::run, "");

/// The commands, under the headings of the help.
#[rustfmt::skip]
const GROUPS: &[(&str, &[Command])] = &[
    ("Peg solitaire (with no command, plan finds the jumps)", &[
        command!("show", show::ShowArgs, show::run, "Print the start"),
        command!("jumps", jumps::JumpsArgs, jumps::run, "List the legal jumps, or only those that can still win"),
        command!("apply", apply::ApplyArgs, apply::run, "Play jumps, or take them back"),
        command!("count", count::CountArgs, count::run, "Count the reachable positions and the solutions"),
        command!("generate", generate::GenerateArgs, generate::run, "Make puzzles, each with a rating"),
        command!("table", table::TableArgs, table::run, "Solve every game of a board from one vacancy to one peg"),
        command!("play", play::PlayArgs, play::run, "Play in the terminal, with an adviser"),
        command!("boards", listings::BoardsArgs, listings::boards, "Draw the built-in boards with their hole numbers"),
        command!("puzzles", listings::PuzzlesArgs, listings::puzzles, "List the named puzzles"),
    ]),
    ("Other problems", &[
        command!("pddl", pddl::PddlArgs, pddl::run, "Plan for any problem written in PDDL, or check a plan"),
        command!("queens", queens::QueensArgs, queens::run, "Place, list, count, complete or check N queens"),
        command!("hanoi", hanoi::HanoiArgs, hanoi::run, "Find a shortest route in the Tower of Hanoi"),
        command!("jewels", jewels::JewelsArgs, jewels::run, "Give the Jewelry Tips tip for each board"),
        command!("welcome", welcome::WelcomeArgs, welcome::run, "Check a move of the game Welcome To..."),
    ]),
    ("SAT", &[
        command!("decode", decode::DecodeArgs, decode::run, "Turn a SAT solver's output for a --dimacs file into the usual answer"),
        command!("compare", compare::CompareArgs, compare::run, "Run SAT encodings, solvers and search engines against each other"),
        command!("encodings", encodings::EncodingsArgs, encodings::run, "List the built-in SAT encodings, or test one of your own"),
    ]),
    ("Scripts", &[
        command!("batch", batch::BatchArgs, batch::run, "Answer one request for each line of JSON"),
        command!("verify", verify::VerifyArgs, verify::run, "Recheck a saved JSON answer"),
        command!("completions", CompletionsArgs, print_completions, "Print a shell's completion script"),
    ]),
];

fn commands() -> impl Iterator<Item = &'static Command> {
    GROUPS.iter().flat_map(|group| group.1)
}

/// The parser, with those commands whose name `is_wanted`.
fn parser(is_wanted: impl Fn(&str) -> bool) -> clap::Command {
    let plan = clap::Command::new(SOLVE.name).version(env!("CARGO_PKG_VERSION"));
    let plan = plan.subcommand_precedence_over_arg(true).max_term_width(110);
    let subcommands = commands().filter(|command| is_wanted(command.name)).map(|command| {
        (command.flags)(clap::Command::new(command.name)).about(command.about).long_about(None)
    });
    GlobalArgs::augment_args((SOLVE.flags)(plan)).subcommands(subcommands)
}

/// The parser that can also help, and suggest a command.
fn helpful_parser() -> clap::Command {
    let listed = |commands: &[Command]| commands.iter().map(|it| (it.name, it.about)).collect();
    let groups: Vec<_> =
        GROUPS.iter().map(|(heading, commands)| (*heading, listed(commands))).collect();
    help::added_to(parser(|_| true), &groups)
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
    clap_complete::generate(args.shell, &mut parser(|_| true), "plan", &mut script);
    session.out.write_all(&script)?;
    Ok(Exit::Answered)
}

/// A command line that has been read.
pub(super) struct Cli {
    pub(super) global: GlobalArgs,
    matches: ArgMatches,
}

impl Cli {
    pub(super) fn run(&self, session: &mut Session) -> Result<Exit, Failure> {
        let (name, matches) = self.matches.subcommand().unwrap_or((SOLVE.name, &self.matches));
        (commands().find(|command| command.name == name).unwrap_or(&SOLVE).run)(matches, session)
    }
}

/// Reads the command line, and refuses one that would lose a file. The error may also be a request
/// for help, which bare `plan` is.
pub(super) fn parse(mut words: Vec<OsString>) -> Result<Cli, clap::Error> {
    if words.len() <= 1 {
        words = vec!["plan".into(), "-h".into()];
    }
    // Setting up the flags of every command would take longer than most answers do.
    let mut command = parser(|name| words.iter().any(|word| word == name));
    let matches = read(&mut command, words.clone()).map_err(|error| {
        // The error repeats a word as it stands, so it is made again from words fit for a terminal.
        let shown = words.iter().map(|word| printable(&word.to_string_lossy()).into());
        help::with_tip(read(&mut helpful_parser(), shown.collect()).err().unwrap_or(error), &words)
    })?;
    let refuse = |fault| clap::Error::raw(ErrorKind::ArgumentConflict, fault + "\n");
    guard::check_files(&command, &matches).map_err(refuse)?;
    Ok(Cli { global: GlobalArgs::from_arg_matches(&matches)?, matches })
}

fn read(command: &mut clap::Command, mut words: Vec<OsString>) -> Result<ArgMatches, clap::Error> {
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
    helpful_parser().debug_assert();
}
