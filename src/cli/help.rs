//! The help of `plan` itself, and what the short help of each command leaves out.

use std::ffi::OsString;
use std::fmt::Write;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, Command};

const ABOUT: &str =
    "Plans for peg solitaire, other puzzles and any PDDL problem, or proves that there is no plan.";

/// All that bare `plan` and `plan -h` print. It fits a screen of 80 by 24.
const OVERVIEW: &str = "\
plan finds plans for peg solitaire, other puzzles and any PDDL problem,
or proves that there are none.

Usage: plan [COMMAND] [OPTIONS]

Peg solitaire
  plan --goal 23 --show            Find the jumps, and draw the board after each
  plan --board english --goal 44   Solve the classic game
  plan play                        Play in the terminal
Planning
  plan pddl domain.pddl p.pddl     Find a plan, or prove that there is none
SAT
  plan --goal 23 --dimacs f.cnf    Write the formula for a solver of your own
  plan compare quick               Compare the encodings
Other puzzles
  plan queens 8 --show
  plan hanoi 3

Exit codes: 0 answered, 1 a proven no, 2 bad input, 3 gave up, 4 output failed.
`plan --help` lists every command and solitaire's flags.
`plan COMMAND --help` explains one command.";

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

/// Flags that few need at first. Only `--help` lists them, and those under the heading SAT.
const RARE: [&str; 8] =
    ["lattice", "glyphs", "notation", "goal_file", "unicode", "title", "weights", "diagonals"];

/// A heading, and the name and summary of each command under it.
type Group = (&'static str, Vec<(&'static str, &'static str)>);

pub(super) fn added_to(plan: Command, groups: &[Group]) -> Command {
    let mut long_about = ABOUT.to_owned();
    for (heading, commands) in groups {
        let _ = write!(long_about, "\n\n{heading}:");
        for (name, about) in commands {
            let _ = write!(long_about, "\n  {name:<12} {about}");
        }
    }
    let shortened = |flag: Arg| {
        let is_rare =
            flag.get_help_heading() == Some("SAT") || RARE.contains(&flag.get_id().as_str());
        flag.hide_short_help(is_rare)
    };
    // The commands are hidden from clap's own list, which has no groups.
    let plan = plan.mut_subcommands(|command| command.hide(true).mut_args(shortened));
    plan.about(ABOUT)
        .long_about(long_about)
        .after_help(EXAMPLES)
        .override_usage("plan [COMMAND] [OPTIONS]")
}

/// `error`, or the overview if that was asked for, or with the command that `words` must have meant.
pub(super) fn with_tip(mut error: clap::Error, words: &[OsString]) -> clap::Error {
    if words[1..] == ["-h"] {
        return Command::new("plan")
            .override_help(OVERVIEW)
            .try_get_matches_from(words)
            .unwrap_err();
    }
    let names_pddl =
        words.iter().any(|word| word.to_string_lossy().to_lowercase().ends_with(".pddl"));
    if names_pddl && error.kind() == ErrorKind::InvalidSubcommand {
        let tip = "for PDDL files, the command is `plan pddl DOMAIN PROBLEM`";
        error.remove(ContextKind::SuggestedSubcommand);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

#[cfg(test)]
#[test]
fn the_overview_fits_a_screen() {
    assert!(OVERVIEW.lines().count() < 24 && OVERVIEW.lines().all(|line| line.len() <= 80));
}
