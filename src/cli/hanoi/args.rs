//! The flags of `plan hanoi`, and the problem and method that they state.

use clap::{ArgGroup, Args};
use pegplan_hanoi::Rods;
use pegplan_hanoi::solve::{Engine, Problem};

use super::report::Detail;
use crate::cli::shared::exit::Failure;
use crate::cli::shared::export::ExportArgs;
use crate::cli::shared::sat::{SatArgs, engines};

const EXAMPLES: &str = "\
A position gives each disk's rod as a letter, largest disk first: AABCB has disks 5 and 4 on rod 1,
3 and 1 on rod 2, and 2 on rod 3. So do the digits 11232 and the stacks '[5, 4]-[3, 1]-[2]'.
The move 1,3 takes the top disk of rod 1 to rod 3.

Examples:
  plan hanoi 3                            The seven moves from AAA to CCC
  plan hanoi --from ABB --to BAA --show   A route on which the largest disk moves twice
  plan hanoi 1000 --distance              Only the number of moves
  plan hanoi --rods 4 --from ABCDABCDABCD --to DDCCBBAADDCC
  plan hanoi 4 --engine sat
  plan hanoi 3 --graph | neato -Tsvg > hanoi.svg
  plan hanoi --play";

/// The disks of `--play`, where nothing says how many.
const DISKS_TO_PLAY: usize = 3;

/// Find a shortest route in the Tower of Hanoi
#[derive(Args)]
#[command(after_help = EXAMPLES, next_help_heading = "Positions")]
#[command(group = ArgGroup::new("no_route").conflicts_with_all(["to", "engine", "distance", "show", "SatArgs", "ExportArgs"]))]
#[command(mut_arg("encoding", |arg| {
    let help = arg.get_help().map(ToString::to_string).unwrap_or_default();
    arg.help(help.replace("default: chained", "default: sequential"))
}))]
pub(crate) struct HanoiArgs {
    /// The number of disks, up to 100,000; needed unless a position gives it
    #[arg(value_name = "N", allow_negative_numbers = true, value_parser = disks)]
    disks: Option<usize>,
    /// The start, largest disk first, such as AABCB or 11232 [default: all on the first rod]
    #[arg(long, value_name = "POSITION")]
    from: Option<String>,
    /// The target [default: all on the last rod]
    #[arg(long, value_name = "POSITION")]
    to: Option<String>,
    /// The number of rods
    #[arg(long, value_name = "3|4", default_value = "3", allow_negative_numbers = true, value_parser = rods)]
    rods: Rods,
    /// Print only the length of the route
    #[arg(long, help_heading = "Output")]
    distance: bool,
    /// Print the position after each move
    #[arg(long, help_heading = "Output", conflicts_with = "distance")]
    show: bool,
    /// List the legal moves at the start
    #[arg(long, help_heading = "Output", group = "no_route")]
    moves: bool,
    /// Print all positions and moves as a graph, in DOT
    #[arg(long, help_heading = "Output", group = "no_route")]
    graph: bool,
    /// In the graph, name each position with its distance from the start
    #[arg(long, help_heading = "Output", requires = "graph", conflicts_with_all = ["moves", "play", "distance", "show", "to", "engine"])]
    weights: bool,
    /// Play at a prompt: a move such as 1,3 or A C, undo, help or quit
    #[arg(long, help_heading = "Output", group = "no_route")]
    play: bool,
    /// auto takes a formula where there is one, else the exact search [default: auto]
    #[arg(long, help_heading = "Method", ignore_case = true, value_parser = engines::<Engine>())]
    pub(super) engine: Option<Engine>,
    #[command(flatten)]
    pub(super) sat: SatArgs,
    #[command(flatten)]
    pub(super) export: ExportArgs,
}

pub(super) enum Mode {
    Route(Detail),
    LegalMoves,
    Graph { weights: bool },
    Play,
}

fn disks(text: &str) -> Result<usize, String> {
    let mend = "give a number of disks from 1 to 100,000, or a position with --from or --to";
    text.trim().parse().map_err(|_| mend.into())
}

fn rods(text: &str) -> Result<Rods, String> {
    text.trim().parse().ok().and_then(Rods::counting).ok_or_else(|| "give 3 or 4".into())
}

impl HanoiArgs {
    pub(super) fn problem(&self) -> Result<Problem, Failure> {
        let (from, to) = (self.from.as_deref(), self.to.as_deref());
        let disks = self.disks.or((self.play && from.is_none()).then_some(DISKS_TO_PLAY));
        if disks.is_none() && from.or(to).is_none() {
            return Err(Failure::bad_input(
                "give a number of disks, as in 'plan hanoi 3', or positions, as in \
                 'plan hanoi --from AABCB --to CCCCC'",
            ));
        }
        Ok(Problem::stated(disks, from, to, self.rods)?)
    }

    /// The parser has refused flags of two modes.
    pub(super) fn mode(&self) -> Mode {
        match *self {
            Self { play: true, .. } => Mode::Play,
            Self { moves: true, .. } => Mode::LegalMoves,
            Self { graph: true, weights, .. } => Mode::Graph { weights },
            Self { distance: true, .. } => Mode::Route(Detail::Length),
            Self { show: true, .. } => Mode::Route(Detail::Positions),
            _ => Mode::Route(Detail::Moves),
        }
    }
}
