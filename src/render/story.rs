//! What a sheet or a page shows: a line of play, or why there is none.

use itertools::Itertools;

use super::figure::Figure;
use super::prose;
use crate::solitaire::{Answer, Jump, Position, Problem, Reason, Status};

/// A problem, and legal jumps from its start.
pub(crate) struct Story<'a> {
    pub(crate) title: String,
    /// The result in a sentence or two.
    pub(crate) summary: String,
    pub(crate) problem: &'a Problem,
    pub(crate) jumps: &'a [Jump],
    /// Why the goal cannot be reached.
    pub(crate) refutation: Option<&'a Reason>,
}

impl<'a> Story<'a> {
    /// Legal jumps from the start of `problem`, wherever they lead.
    pub(crate) fn played(problem: &'a Problem, jumps: &'a [Jump]) -> Self {
        let summary = format!("A game of {}.", prose::course(problem, jumps));
        Self { title: problem.title(), summary, problem, jumps, refutation: None }
    }

    pub(crate) fn answered(answer: &'a Answer, summary: String) -> Self {
        let refutation = answer.reason().filter(|_| answer.status() == Status::Impossible);
        Self { summary, refutation, ..Self::played(answer.problem(), answer.jumps()) }
    }

    /// The start and the goal with the proof on them, and a key to it; `None` if there is no proof.
    pub(super) fn proof(&self) -> Option<([Figure<'_>; 2], &'static str)> {
        let (board, reason) = (self.problem.board(), self.refutation?);
        let figure = |name: &str, pegs: Position| {
            let plain = Figure::counting(board, pegs, name);
            match reason {
                Reason::Class { parities } => {
                    let marked = parities.first().copied().unwrap_or_default();
                    let count = Position(pegs.0 & marked.0).len();
                    let parity = if count % 2 == 1 { "odd" } else { "even" };
                    Figure { marked, caption: format!("{name}: {count} marked, {parity}"), ..plain }
                }
                Reason::Pagoda { weights } => {
                    let on_pegs =
                        board.holes().iter().zip(weights).filter(|(hole, _)| pegs.contains(**hole));
                    let caption = format!(
                        "{name}: weight {}",
                        on_pegs.map(|(_, weight)| weight).sum::<i64>()
                    );
                    Figure {
                        labels: weights.iter().map(i64::to_string).collect_vec(),
                        caption,
                        ..plain
                    }
                }
                _ => plain,
            }
        };
        let key = match reason {
            Reason::Class { .. } => {
                "Filled circles are pegs. The marked holes are those in squares."
            }
            Reason::Pagoda { .. } => {
                "Filled circles are pegs, and the numbers are weights. Of any three holes in a line, the last weighs no more than the other two together."
            }
            _ => "Filled circles are pegs.",
        };
        Some(([figure("Start", self.problem.start()), figure("Goal", self.problem.goal()?)], key))
    }
}
