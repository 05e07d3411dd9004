//! Reasons in words that a player can follow.

mod case;

use itertools::Itertools;
use pegplan_base::text::{counted, grouped};
use pegplan_planning::UNCONFIRMED;

use super::certificate::{Refuted, weigh};
use super::class::is_odd;
use super::{Position, Problem, Reason};

impl Reason {
    /// One plain sentence, and then the proof. `pegs` is the number left by the best line, where
    /// the fewest were asked for.
    pub(crate) fn sentence(&self, problem: &Problem, pegs: usize) -> String {
        if let (Self::Exhausted { .. }, Some(obstacle)) = (self, problem.obstacle()) {
            return obstacle;
        }
        let gist = self.gist(problem, pegs);
        [gist].into_iter().chain(self.proof(problem, pegs)).join(" ")
    }

    /// What the proof comes to, in no word that a player would have to look up.
    fn gist(&self, problem: &Problem, pegs: usize) -> String {
        if matches!(self, Self::Exhausted { .. } | Self::Unsat { .. }) && has_rules_of_play(problem)
        {
            let is_vacuous = problem.goal.is_none() && pegs >= problem.start.len();
            let and = if is_vacuous && !problem.is_plain() {
                ""
            } else {
                &format!(" and {}", aim(problem, pegs))
            };
            return format!("No way of playing keeps the rules{and}.");
        }
        let Some(goal) = problem.goal else {
            return if is_stuck(problem) {
                "No peg can jump, so none can be taken off.".into()
            } else {
                format!("Every way of playing leaves at least {}.", counted(pegs as u64, "peg"))
            };
        };
        match self {
            Self::PegCount if goal.is_empty() => "The board never becomes empty.",
            _ if is_stuck(problem) => "No peg can jump, and this is not the goal.",
            Self::PegCount => "There are too few pegs for the goal.",
            Self::Class { .. } => "The pegs can never end on the goal's holes, in whatever order they jump.",
            Self::Pagoda { .. } | Self::Exits { .. } => {
                "The pegs are so placed that reaching the goal would use up more of them than can be spared."
            }
            Self::Exhausted { .. } | Self::Unsat { .. } => "Every way of playing misses the goal.",
        }
        .into()
    }

    /// None where the gist is the whole proof.
    fn proof(&self, problem: &Problem, pegs: usize) -> Option<String> {
        let start = problem.start;
        let aim = if has_rules_of_play(problem) { "does".into() } else { aim(problem, pegs) };
        Some(match (self, problem.goal) {
            (Self::PegCount, goal) if goal.is_none_or(Position::is_empty) => {
                "Every jump leaves the peg that jumped.".into()
            }
            (Self::PegCount | Self::Exhausted { .. }, _) if is_stuck(problem) => return None,
            (Self::PegCount, goal) => format!(
                "Every jump removes a peg, so the start needs more pegs than the goal. But the start has {} and the goal {}.",
                start.len(),
                goal.map_or(pegs, Position::len)
            ),
            (Self::Class { parities }, Some(goal)) => {
                let holes = parities.first().copied().unwrap_or_default();
                let on = |position: Position| {
                    let parity = if is_odd(position.0 & holes.0) { "odd" } else { "even" };
                    format!("{} ({parity})", (position.0 & holes.0).count_ones())
                };
                format!(
                    "Count the pegs on the marked holes. Every jump changes two of those holes or none, so the count stays \
                     odd or stays even. But the start has {} and the goal {}: they are in different classes.",
                    on(start),
                    on(goal)
                )
            }
            (Self::Class { .. }, None) => format!(
                "On certain sets of holes, the number of pegs stays odd or stays even whatever is played. No position of \
                 fewer than {} matches the start on all of those sets.",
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
                Refuted::Goal(_) => self.shown_case(problem)?.sentence(),
                Refuted::Finishes(finishes) => format!(
                    "A game that left fewer would pass through a position of {}. Each of those is ruled out, by counting \
                     the pegs on certain holes or by giving each hole a weight: {}.",
                    counted(finishes.pegs as u64, "peg"),
                    if finishes.goals.is_empty() {
                        "no jump raises the total weight of the pegs, and the position outweighs the start"
                    } else {
                        "the jumps that are needed to get there lose more weight than the start can spare"
                    }
                ),
            },
            (Self::Exhausted { positions: ..=1 }, _) => {
                format!("A complete search found no first jump after which any line {aim}.")
            }
            (Self::Exhausted { positions }, _) => format!(
                "A complete search, through {} positions, found no line that {aim}.",
                grouped(u128::from(*positions))
            ),
            (Self::Unsat { horizon, unconfirmed }, _) => format!(
                "The formula for {}, enough for every plan, is unsatisfiable, so no line {aim}.{}",
                counted(*horizon as u64, "step"),
                if *unconfirmed { format!(" {UNCONFIRMED}") } else { String::new() }
            ),
        })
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

/// What no line does.
fn aim(problem: &Problem, pegs: usize) -> String {
    match problem.goal {
        Some(_) => "reaches the goal".into(),
        None => format!("ends on fewer than {}", counted(pegs as u64, "peg")),
    }
}

fn has_rules_of_play(problem: &Problem) -> bool {
    problem.rules.last_jumps() > 0 || !problem.rules.fixed.is_empty()
}

fn is_stuck(problem: &Problem) -> bool {
    problem.board.legal_jumps(problem.start).is_empty()
}
