//! Checks a proof by exits, hole by hole, in integers and with none of the prover's code.
//! docs/how-it-works/proofs.md gives the format and the argument.

use std::collections::HashMap;

use itertools::Itertools;
use pegplan_base::limits::Budget;
use pegplan_base::text::counted;

use super::proofs::{self, Weights};
use super::{Rejection, require};
use crate::certificate::{Exits, MOST_FINISHES};
use crate::json::reason::{ExitsRecord, FinishRecord, NodeRecord, RegionRecord, ends, holes};
use crate::{Board, Hole, Jump, Position};

impl ExitsRecord {
    pub(super) fn refute_goal(
        &self,
        board: &Board,
        start: Position,
        goal: Position,
        budget: &Budget,
    ) -> Result<(), Rejection> {
        TreeCheck { board, start, goal, budget }.tree(&self.proof)
    }

    /// Each jump removes one peg, so a line to few pegs passes through every greater number.
    pub(super) fn refute_fewer_than(
        &self,
        board: &Board,
        start: Position,
        fewest: usize,
        budget: &Budget,
    ) -> Result<(), Rejection> {
        let pegs = self.pegs.filter(|&pegs| pegs < start.len() && pegs + 1 >= fewest);
        let pegs = pegs.ok_or_else(|| {
            format!("its proof is not about ending on {}", counted(fewest as u64 - 1, "peg"))
        })?;
        let finishes = board.holes().iter().copied().combinations(pegs);
        require(finishes.size_hint().0 as u64 <= MOST_FINISHES, || {
            format!(
                "there are over {MOST_FINISHES} positions of {pegs} pegs, which no proof of plan covers"
            )
        })?;
        let sets: Vec<Position> =
            self.parities.iter().flatten().map(|set| holes(board, set)).try_collect()?;
        proofs::every_jump_keeps(board, &sets)?;
        let pagodas: Vec<Weights> = self
            .pagodas
            .iter()
            .flatten()
            .map(|weights| Weights::pagoda(board, weights))
            .try_collect()?;
        let listed = self.finishes.iter().flatten();
        let listed: HashMap<Position, &FinishRecord> =
            listed.map(|it| holes(board, &it.goal).map(|goal| (goal, it))).try_collect()?;

        let class = proofs::parities(&sets, &board.pegs(start));
        let at_start = pagodas.iter().map(|pagoda| pagoda.total(&board.pegs(start))).collect_vec();
        for finish in finishes {
            budget.check().map_err(Rejection::Stopped)?;
            if proofs::parities(&sets, &finish) != class
                || pagodas.iter().zip(&at_start).any(|(pagoda, &most)| pagoda.total(&finish) > most)
            {
                continue;
            }
            let goal = finish.into_iter().collect();
            let name = || format!("the finish [{}]", board.list(goal));
            let keys = listed.get(&goal).ok_or_else(|| format!("nothing rules out {}", name()))?;
            let checked = TreeCheck { board, start, goal, budget }.tree(&keys.proof);
            checked.map_err(|rejection| within(&name(), rejection))?;
        }
        Ok(())
    }
}

fn within(place: &str, rejection: Rejection) -> Rejection {
    match rejection {
        Rejection::False(why) => format!("in {place}, {why}").into(),
        other => other,
    }
}

/// What a case assumes of how often a jump is played.
struct Assumption {
    jump: Jump,
    count: i128,
    /// It is played more often than `count`, and otherwise no more often.
    is_more: bool,
}

struct TreeCheck<'a> {
    board: &'a Board,
    start: Position,
    goal: Position,
    budget: &'a Budget,
}

impl TreeCheck<'_> {
    fn tree(&self, nodes: &[NodeRecord]) -> Result<(), Rejection> {
        let (mut assumed, mut cases) = (Vec::new(), 0);
        for (index, node) in nodes.iter().enumerate() {
            match node {
                NodeRecord::Split { jump, at_most } => {
                    let (from, to) = ends(self.board, jump)?;
                    let jump = self.board.jump_between(from, to);
                    let jump = jump.ok_or_else(|| {
                        format!("the proof splits on {from}-{to}, which is no jump")
                    })?;
                    assumed.push(Assumption { jump, count: (*at_most).into(), is_more: false });
                }
                NodeRecord::Leaf { weights, regions } => {
                    cases += 1;
                    let checked = self.leaf(weights, regions, &assumed);
                    checked.map_err(|rejection| within(&format!("case {cases}"), rejection))?;
                    while assumed.pop_if(|deepest| deepest.is_more).is_some() {}
                    match assumed.last_mut() {
                        Some(deepest) => deepest.is_more = true,
                        None => {
                            return require(index + 1 == nodes.len(), || {
                                "the proof goes on after its last case".into()
                            });
                        }
                    }
                }
            }
        }
        Err(format!("the proof lacks case {}", cases + 1).into())
    }

    /// Every line loses the same weight. This finds the least that a line of the case would lose.
    fn leaf(
        &self,
        weights: &[i64],
        regions: &[RegionRecord],
        assumed: &[Assumption],
    ) -> Result<(), Rejection> {
        self.budget.check().map_err(Rejection::Stopped)?;
        let (board, weights) = (self.board, Weights::new(self.board, weights)?);
        // What each jump loses beyond the prices that it pays.
        let mut rests = board.jumps().iter().map(|&jump| weights.loss(jump)).collect_vec();
        let mut least_loss = 0;
        for region in regions {
            self.budget.check().map_err(Rejection::Stopped)?;
            require(region.price >= 0, || "a region has a price below zero".into())?;
            let (exits, needed) =
                self.exits(holes(board, &region.holes)?, region.exits, assumed)?;
            exits.into_iter().for_each(|exit| rests[exit] -= i128::from(region.price));
            least_loss += needed * i128::from(region.price);
        }
        for (&jump, rest) in board.jumps().iter().zip(rests) {
            let counts = |is_more: bool| {
                let own = assumed.iter().filter(move |it| it.jump == jump && it.is_more == is_more);
                own.map(|assumption| assumption.count)
            };
            least_loss += rest
                * match rest {
                    0.. => counts(true).max().map_or(0, |count| count + 1),
                    _ => counts(false).min().ok_or_else(|| {
                        format!(
                            "the jump {jump} loses less weight than the prices that it must pay"
                        )
                    })?,
                };
        }
        let loss = weights.total(&board.pegs(self.start)) - weights.total(&board.pegs(self.goal));
        require(least_loss > loss, || {
            format!(
                "a line must lose {least_loss}, which is no more than the {loss} that there is to lose"
            )
        })
    }

    /// The places of a region's exits among the board's jumps, and how many of them a line plays.
    fn exits(
        &self,
        region: Position,
        kind: Exits,
        assumed: &[Assumption],
    ) -> Result<(Vec<usize>, i128), Rejection> {
        let (start, goal) = (self.start, self.goal);
        let name = || format!("the region [{}]", self.board.list(region));
        let holes_of = |jump: &Jump| [jump.from, jump.over, jump.to];
        let touches = |jump: &Jump| holes_of(jump).iter().any(|&hole| region.contains(hole));
        let agrees = |position: Position, jump: &Jump, pegs: [bool; 3]| {
            let mut wanted = holes_of(jump).into_iter().zip(pegs);
            wanted.all(|(hole, peg)| !region.contains(hole) || position.contains(hole) == peg)
        };
        let can_be_first = |jump: &Jump| touches(jump) && agrees(start, jump, [true, true, false]);
        let can_be_last = |jump: &Jump| touches(jump) && agrees(goal, jump, [false, false, true]);

        let mut changed: Vec<Hole> = self.board.pegs(region);
        changed.retain(|&hole| start.contains(hole) != goal.contains(hole));
        let is_played_in = assumed.iter().any(|it| it.is_more && touches(&it.jump));
        require(!changed.is_empty() || is_played_in, || format!("no jump need touch {}", name()))?;
        let jumps = self.board.jumps().iter();
        Ok(match kind {
            Exits::First => (jumps.positions(can_be_first).collect(), 1),
            Exits::Last => (jumps.positions(can_be_last).collect(), 1),
            Exits::Both => {
                let is_enough = |jump: &&Jump| {
                    can_be_first(jump)
                        && can_be_last(jump)
                        && changed.iter().all(|hole| holes_of(jump).contains(hole))
                };
                if let Some(jump) = jumps.clone().find(is_enough) {
                    return Err(format!(
                        "{jump} can be both the first and the last jump to touch {}",
                        name()
                    )
                    .into());
                }
                (jumps.positions(|jump| can_be_first(jump) || can_be_last(jump)).collect(), 2)
            }
        })
    }
}
