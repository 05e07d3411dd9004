//! What can be asked about the Tower of Hanoi, and the replies.

use pegplan_base::Error;
use pegplan_base::limits::{Budget, NO_TIMEOUT};
use pegplan_planning::Domain;
use pegplan_question::{Ask, Asker, Method, Puzzle, Question, Reply, excludes, needs, text_of};
use serde::Deserialize;

use crate::graph::Graph;
use crate::solve::{Engine, Problem, RouteAnswer};
use crate::statement::Statement;
use crate::{Position, writing};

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
