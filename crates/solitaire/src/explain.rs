//! Reasons in words that a player can follow.

mod case;

use itertools::Itertools;
use pegplan_base::text::{counted, grouped};
use pegplan_planning::UNCONFIRMED;

use super::certificate::{Refuted, weigh};
use super::class::is_odd;
use super::{Position, Problem, Reason};

impl Reason {
    /// A few sentences. `pegs` is the number left by the best line, where the fewest were asked for.
    pub(crate) fn sentence(&self, problem: &Problem, pegs: usize) -> String {
        let start = problem.start;
        let fewer = format!("ends on fewer than {}", counted(pegs as u64, "peg"));
        let aim = if problem.goal.is_some() { "reaches the goal" } else { &fewer };
        match (self, problem.goal) {
            (Self::PegCount, Some(goal)) if goal.is_empty() => {
                "Every jump leaves the peg that jumped, so the board never becomes empty.".into()
            }
            (Self::PegCount, goal) => format!(
                "Every jump removes a peg, so {} cannot become a different position of {}.",
                counted(start.len() as u64, "peg"),
                goal.map_or(pegs, Position::len)
            ),
            (Self::Class { parities }, Some(goal)) => {
                let holes = parities.first().copied().unwrap_or_default();
                let on = |position: Position| {
                    let parity = if is_odd(position.0 & holes.0) { "odd" } else { "even" };
                    format!("{} ({parity})", (position.0 & holes.0).count_ones())
                };
                format!(
                    "The start and the goal are in different classes: every jump changes two of the marked holes or \
                     none, so the number of pegs on them stays odd or stays even, but the start has {} and the goal {}.",
                    on(start),
                    on(goal)
                )
            }
            (Self::Class { .. }, None) => format!(
                "No jump changes a position's class (whether its pegs on certain sets of holes are odd or even in number), and the \
                 start's class holds no position of fewer than {}.",
                counted(pegs as u64, "peg")
            ),
            (Self::Pagoda { weights }, goal) => {
                let total = |pegs| weigh(&problem.board, weights, pegs);
                format!(
                    "Add up these pagoda weights over the holes that hold a peg. No jump raises the total, as the hole \
                     that it fills never outweighs the two that it empties. But the start weighs {} and the goal {}.",
                    total(start),
                    total(goal.unwrap_or_default())
                )
            }
            (Self::Exits { certificate }, _) => match &certificate.0 {
                Refuted::Goal(_) => {
                    self.shown_case(problem).map(|case| case.sentence()).unwrap_or_default()
                }
                Refuted::Finishes(finishes) => format!(
                    "A line that {fewer} would pass through a position of {}. Each of those that the start's class allows \
                     is ruled out by weights on the holes: {}.",
                    counted(finishes.pegs as u64, "peg"),
                    if finishes.goals.is_empty() {
                        "no jump raises the total weight of the pegs, and it outweighs the start"
                    } else {
                        "the jumps that no line to it can avoid, the exits of certain regions, lose more weight than there is to lose"
                    }
                ),
            },
            (Self::Exhausted { positions }, _) => format!(
                "An exhaustive search of {} {} shows that no line {aim}.",
                grouped(u128::from(*positions)),
                if *positions == 1 { "position" } else { "positions" }
            ),
            (Self::Unsat { horizon, unconfirmed }, _) => format!(
                "The formula for {}, enough for every plan, is unsatisfiable, so no line {aim}.{}",
                counted(*horizon as u64, "step"),
                if *unconfirmed { format!(" {UNCONFIRMED}") } else { String::new() }
            ),
        }
    }

    /// The marks or weights that the sentences speak of, drawn on the board, and any regions.
    pub(crate) fn picture(&self, problem: &Problem) -> Option<String> {
        let board = &problem.board;
        let weighed =
            |weights: &[i64]| board.draw_labels(|hole| weights[board.rank(hole)].to_string());
        match self {
            Self::Class { parities } if problem.goal.is_some() => {
                let marked = parities.first()?;
                Some(board.draw_labels(|hole| if marked.contains(hole) { "#" } else { "." }.into()))
            }
            Self::Pagoda { weights } => Some(weighed(weights)),
            Self::Exits { .. } => {
                let case = self.shown_case(problem)?;
                let sum = case.region_lines().chain(case.notes()).join("\n");
                Some(format!("{}\n{sum}\n", weighed(&case.leaf.weights)))
            }
            _ => None,
        }
    }
}
