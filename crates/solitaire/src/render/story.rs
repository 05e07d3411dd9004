//! What a sheet or a page shows: a line of play, or why there is none.

use itertools::Itertools;

use super::figure::{Figure, key_to_rings};
use super::prose;
use crate::certificate::{Exits, weigh};
use crate::{Answer, ExtraRules, Jump, Position, Problem, Reason, Status};

const PEGS: &str = "Filled circles are pegs";
const REGIONS: &str = "Each further board has a region in squares, with its pegs at the start (for a last exit, in the goal), and an arrow for each of its exits.";

/// A problem, and legal jumps from its start.
pub struct Story<'a> {
    pub title: String,
    /// The result in a sentence or two.
    pub summary: String,
    pub problem: &'a Problem,
    pub jumps: &'a [Jump],
    /// Why the goal cannot be reached.
    pub refutation: Option<&'a Reason>,
}

impl<'a> Story<'a> {
    /// Legal jumps from the start of `problem`, wherever they lead.
    pub fn played(problem: &'a Problem, jumps: &'a [Jump]) -> Self {
        let summary = format!("A game of {}.", prose::course(problem, jumps));
        Self { title: problem.title(), summary, problem, jumps, refutation: None }
    }

    pub fn answered(answer: &'a Answer, summary: String) -> Self {
        let refutation = answer.reason().filter(|_| answer.status() == Status::Impossible);
        Self { summary, refutation, ..Self::played(answer.problem(), answer.jumps()) }
    }

    /// The summary, and then the extra rules with a key to their rings.
    pub(super) fn introduction(&self) -> String {
        format!("{}{}{}", self.summary, self.problem.demands(), key_to_rings(self.problem.rules))
    }

    /// The start and the goal with the proof on them, any regions, and a key to it all; `None` if
    /// there is no proof.
    pub fn proof(&self) -> Option<(Vec<Figure<'_>>, String)> {
        let (mut figures, key) = self.bare_proof()?;
        figures[0].rules = self.problem.rules;
        figures[1].rules = ExtraRules { finalist: None, ..self.problem.rules };
        Some((figures, key))
    }

    fn bare_proof(&self) -> Option<(Vec<Figure<'_>>, String)> {
        let (board, reason) = (self.problem.board(), self.refutation?);
        let ends = [("Start", self.problem.start()), ("Goal", self.problem.goal()?)];
        let weighed = |weights: &[i64], pegs, caption| Figure {
            labels: weights.iter().map(i64::to_string).collect(),
            ..Figure::new(board, pegs, caption)
        };
        let weighed_ends = |weights| {
            let caption = |name, pegs| format!("{name}: weight {}", weigh(board, weights, pegs));
            ends.map(|(name, pegs)| weighed(weights, pegs, caption(name, pegs))).into()
        };
        Some(match (reason, reason.shown_case(self.problem)) {
            (Reason::Class { parities }, _) => {
                let marked = parities.first().copied().unwrap_or_default();
                let figures = ends.map(|(name, pegs)| {
                    let count = Position(pegs.0 & marked.0).len();
                    let parity = if count % 2 == 1 { "odd" } else { "even" };
                    Figure {
                        marked,
                        ..Figure::new(board, pegs, format!("{name}: {count} marked, {parity}"))
                    }
                });
                (figures.into(), format!("{PEGS}. The marked holes are those in squares."))
            }
            (Reason::Pagoda { weights }, _) => (
                weighed_ends(weights),
                format!(
                    "{PEGS}, and the numbers are weights. Of any three holes in a line, the last weighs no more than the other two together."
                ),
            ),
            (_, Some(case)) => {
                let mut figures: Vec<Figure> = weighed_ends(&case.leaf.weights);
                figures.extend(case.leaf.regions.iter().map(|&(region, price)| {
                    let (pegs, caption) = match region.exits {
                        Exits::First => (case.ends.start, format!("First exit loses {price}")),
                        Exits::Last => (case.ends.goal, format!("Last exit loses {price}")),
                        Exits::Both => (case.ends.start, format!("Two exits lose 2 x {price}")),
                    };
                    let within =
                        weighed(&case.leaf.weights, Position(pegs.0 & region.holes.0), caption);
                    Figure { marked: region.holes, exits: case.exits(region), ..within }
                }));
                let key = format!("{PEGS}, and the numbers are weights.");
                let regions = (figures.len() > 2).then(|| REGIONS.to_owned());
                (figures, [key].into_iter().chain(regions).chain(case.notes()).join(" "))
            }
            _ => (
                ends.map(|(name, pegs)| Figure::counting(board, pegs, name)).into(),
                format!("{PEGS}."),
            ),
        })
    }
}
