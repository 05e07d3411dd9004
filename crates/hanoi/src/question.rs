//! What can be asked about the Tower of Hanoi, and the replies.

use pegplan_base::Error;
use pegplan_base::limits::{Budget, NO_TIMEOUT};
use pegplan_planning::Domain;
use pegplan_question::{Ask, Asker, Method, Puzzle, Question, Reply, excludes, needs, text_of};
use serde::Deserialize;

use crate::graph::Graph;
use crate::solve::{Engine, Problem, RouteAnswer};
use crate::{Position, Rods, writing};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(next_help_heading = "Positions"))]
pub struct Statement {
    /// The number of disks, up to 100,000; needed unless a position gives it
    #[cfg_attr(feature = "cli", arg(value_name = "N", allow_negative_numbers = true, value_parser = disks))]
    disks: Option<usize>,
    /// The start, largest disk first, such as AABCB or 11232 [default: all on the first rod]
    #[cfg_attr(feature = "cli", arg(long, value_name = "POSITION"))]
    from: Option<String>,
    /// The target [default: all on the last rod]
    #[cfg_attr(feature = "cli", arg(long, value_name = "POSITION"))]
    to: Option<String>,
    /// The number of rods [default: 3]
    #[cfg_attr(feature = "cli", arg(long, value_name = "3|4", allow_negative_numbers = true))]
    #[cfg_attr(feature = "cli", arg(value_parser = |text: &str| text.trim().parse::<u8>().map_err(|_| "give 3 or 4")))]
    rods: Option<u8>,
}

#[cfg(feature = "cli")]
fn disks(text: &str) -> Result<usize, &'static str> {
    let mend = "give a number of disks from 1 to 100,000, or a position with --from or --to";
    text.trim().parse().map_err(|_| mend)
}

impl Statement {
    /// The problem, which has `disks` if these fields give no number.
    pub fn problem(&self, disks: Option<usize>) -> Result<Problem, Error> {
        let refusal = |rods| format!("--rods: {rods} will not do; give 3 or 4");
        let rods = self
            .rods
            .map_or(Ok(Rods::Three), |rods| Rods::counting(rods).ok_or_else(|| refusal(rods)))?;
        let (from, to) = (self.from.as_deref(), self.to.as_deref());
        let disks = self.disks.or(disks.filter(|_| from.is_none()));
        if disks.is_none() && from.or(to).is_none() {
            let mend =
                "give a number of disks, as in 'plan hanoi 3', or positions with --from or --to";
            return Err(mend.into());
        }
        Problem::stated(disks, from, to, rods)
    }
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Solve {
    #[cfg_attr(feature = "cli", command(flatten))]
    pub statement: Statement,
    /// Print only the length of the route
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Output"))]
    pub distance: bool,
    /// List the legal moves at the start
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Output"))]
    moves: bool,
    /// Print all positions and moves as a graph, in DOT
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Output"))]
    graph: bool,
    /// In the graph, name each position with its distance from the start
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Output"))]
    weights: bool,
    #[cfg_attr(feature = "cli", command(flatten))]
    pub method: Method<Engine>,
}

/// A route's moves and a graph's lines are made as they are written.
#[allow(clippy::large_enum_variant, reason = "there is one value for a question")]
pub enum SolveReply {
    /// `budget` is that of the search, and what is left of it is for writing the route.
    Route {
        answer: RouteAnswer,
        is_whole: bool,
        budget: Budget,
    },
    LegalMoves(Position),
    Graph {
        start: Position,
        weights: bool,
    },
}

impl Solve {
    /// The problem, once the fields are known to go together.
    pub fn problem(&self) -> Result<Problem, Error> {
        let (graph, no_route) =
            (("--graph", self.graph), ("--moves or --graph", self.moves || self.graph));
        excludes(("--moves", self.moves), &[graph])?;
        needs(("--weights", self.weights), graph)?;
        excludes(
            no_route,
            &[("--to", self.statement.to.is_some()), ("--distance", self.distance)],
        )?;
        excludes(no_route, &self.method.flags())?;
        self.statement.problem(None)
    }
}

impl Question for Solve {
    type Reply = SolveReply;

    fn answer(&self, asker: &Asker) -> Result<SolveReply, Error> {
        let problem = self.problem()?;
        if self.moves {
            return Ok(SolveReply::LegalMoves(problem.start));
        } else if self.graph {
            return Ok(SolveReply::Graph { start: problem.start, weights: self.weights });
        }
        let options = self.method.options(asker)?;
        let limits = asker.limits(Problem::usual_timeout(&options));
        let (budget, answer) = (limits.start(), problem.answer(&options.limits(limits))?);
        Ok(SolveReply::Route { answer, is_whole: !self.distance, budget })
    }
}

impl Reply for SolveReply {
    fn to_json(&self, asker: &Asker) -> Result<String, Error> {
        Ok(match self {
            Self::Route { answer, is_whole, budget } => {
                if let Some(route) = answer.outcome.plan().filter(|_| *is_whole) {
                    let mend = |error| format!("{error}. Add \"distance\": true for its length");
                    asker.can_hold(route.text_size().map_err(mend)?)?;
                }
                text_of(Vec::new(), |text| writing::write_json(answer, *is_whole, budget, text))
            }
            Self::LegalMoves(start) => {
                text_of(Vec::new(), |text| writing::write_legal_moves(start, true, text))
            }
            Self::Graph { start, weights } => {
                let budget = asker.budget(NO_TIMEOUT);
                let graph = Graph::new(start, *weights, &budget)?;
                text_of(Vec::new(), |text| writing::write_graph(Ok(graph), true, &budget, text))
            }
        })
    }
}

impl Puzzle for Problem {
    const ASKS: &[Ask] = &[Ask::of::<Solve>("solve")];
    type Statement = Statement;

    fn stated(statement: &Statement, _: &Asker) -> Result<Self, Error> {
        statement.problem(None)
    }

    fn answer_to_json(self, answer: RouteAnswer, asker: &Asker) -> Result<String, Error> {
        SolveReply::Route { answer, is_whole: true, budget: asker.budget(NO_TIMEOUT) }
            .to_json(asker)
    }
}
