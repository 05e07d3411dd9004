//! One case of a proof by exits, set out as a sum that a player can check.

use itertools::Itertools;

use crate::certificate::{Ends, Exits, ProofNode, Refuted, Region, Weighting, weigh};
use crate::{Jump, Position, Problem, Reason};

/// What a case assumes of how often a jump is played.
#[derive(Clone, Copy)]
struct Assumption {
    jump: Jump,
    count: i64,
    /// It is played more often than `count`, and otherwise no more often.
    is_more: bool,
}

impl Assumption {
    fn words(self) -> String {
        let (jump, count) = (self.jump, self.count);
        match (self.is_more, count) {
            (false, 0) => format!("{jump} is not played"),
            (true, 0) => format!("{jump} is played"),
            (false, _) => format!("{jump} is played at most {}", times(count)),
            (true, _) => format!("{jump} is played at least {}", times(count + 1)),
        }
    }
}

fn times(count: i64) -> String {
    match count {
        1 => "once".into(),
        2 => "twice".into(),
        _ => format!("{count} times"),
    }
}

/// A leaf of a proof, with the way to it.
pub(crate) struct Case<'a> {
    pub(crate) ends: Ends<'a>,
    pub(crate) leaf: &'a Weighting,
    assumed: Vec<Assumption>,
    /// How many the proof has.
    cases: usize,
}

impl Reason {
    /// Of a proof by exits that the goal is impossible, the shortest case that has a region.
    pub(crate) fn shown_case<'a>(&'a self, problem: &'a Problem) -> Option<Case<'a>> {
        let Self::Exits { certificate } = self else { return None };
        let Refuted::Goal(tree) = &certificate.0 else { return None };
        let ends = Ends { board: &problem.board, start: problem.start, goal: problem.goal? };
        let (mut all, mut assumed) = (Vec::new(), Vec::new());
        for node in tree {
            match *node {
                ProofNode::Split { jump, at_most } => {
                    assumed.push(Assumption { jump, count: at_most.into(), is_more: false });
                }
                ProofNode::Leaf(ref leaf) => {
                    let cases = tree.len().div_ceil(2);
                    all.push(Case { ends, leaf, assumed: assumed.clone(), cases });
                    while assumed.pop_if(|deepest| deepest.is_more).is_some() {}
                    assumed.last_mut().into_iter().for_each(|deepest| deepest.is_more = true);
                }
            }
        }
        all.into_iter().min_by_key(|case| {
            (case.leaf.regions.is_empty(), case.leaf.regions.len() + case.assumed.len())
        })
    }
}

impl Case<'_> {
    pub(super) fn sentence(&self) -> String {
        let Ends { board, start, goal } = self.ends;
        let [start, goal] = [start, goal].map(|pegs| weigh(board, &self.leaf.weights, pegs));
        let opening = match self.cases {
            1 => String::new(),
            cases => format!(
                "The proof has {cases} cases, by how often certain jumps are played. This is the case in which {}. ",
                self.assumed.iter().map(|assumption| assumption.words()).join(" and ")
            ),
        };
        let exits = if self.leaf.regions.is_empty() {
            ""
        } else {
            " To see which jumps cannot be avoided, take a region: a set of holes that has to change. The first jump to touch it \
             must find it as it is at the start, and the last must leave it as it is in the goal. The jumps that can do so are its exits."
        };
        format!(
            "{opening}Add up these weights over the holes that hold a peg. The start weighs {start} and the goal {goal}, so a solution \
             would lose exactly {}. But the jumps that it cannot avoid lose at least {}, and no other jump wins any back.{exits}",
            start - goal,
            self.least_loss()
        )
    }

    /// The exits of `region` that the case allows.
    pub(crate) fn exits(&self, region: Region) -> Vec<Jump> {
        let is_barred =
            |jump| self.assumed.iter().any(|it| it.jump == jump && !it.is_more && it.count == 0);
        let jumps = self.ends.jumps().iter().copied();
        jumps.filter(|&jump| self.ends.is_exit(region, jump) && !is_barred(jump)).collect()
    }

    /// A sentence for each region, with what it adds to the loss.
    pub(super) fn region_lines(&self) -> impl Iterator<Item = String> {
        self.leaf.regions.iter().map(|&(region, price)| {
            let (holes, exits) = (self.ends.board.list(region.holes), self.exits(region).iter().join(" "));
            let end = match region.exits {
                Exits::First => "first",
                Exits::Last => "last",
                Exits::Both => {
                    return format!(
                        "The first and the last jump to touch [{holes}] are two of [{exits}], and each loses at least {price}."
                    );
                }
            };
            format!("The {end} jump to touch [{holes}] is one of [{exits}], and loses at least {price}.")
        })
    }

    /// A sentence for each jump that the assumptions make count, and one on shared exits.
    pub(crate) fn notes(&self) -> Vec<String> {
        let of_jumps = self.assumed_losses().map(|(jump, count, rest)| match rest {
            0.. => format!("The jump {jump} is played at least {}, and each time loses {rest} beyond any loss as an exit.", times(count)),
            _ => format!("The jump {jump} is played at most {}, and each time wins back {}.", times(count), -rest),
        });
        let is_shared = |&jump: &Jump| self.prices(jump).count() > 1;
        let shared = self.ends.jumps().iter().any(is_shared).then(|| {
            "Nothing is counted twice: an exit of several regions loses enough for all of them."
                .into()
        });
        of_jumps.chain(shared).collect()
    }

    fn least_loss(&self) -> i64 {
        let of_exits =
            self.leaf.regions.iter().map(|(region, price)| region.exits.needed() * price);
        of_exits.chain(self.assumed_losses().map(|(_, count, rest)| count * rest)).sum()
    }

    fn prices(&self, jump: Jump) -> impl Iterator<Item = i64> {
        let regions = self.leaf.regions.iter();
        regions.filter(move |priced| self.ends.is_exit(priced.0, jump)).map(|priced| priced.1)
    }

    /// Each jump whose count matters, that count, and what the jump loses beyond its prices.
    fn assumed_losses(&self) -> impl Iterator<Item = (Jump, i64, i64)> {
        // The deepest assumption of a kind is the tightest.
        let tightest = self.assumed.iter().rev().unique_by(|it| (it.jump, it.is_more));
        tightest.filter_map(|&Assumption { jump, count, is_more }| {
            let landing = Position(jump.to.bit());
            let alone = Ends { start: landing.toggled(jump), goal: landing, ..self.ends };
            let rest = alone.loss(&self.leaf.weights) - self.prices(jump).sum::<i64>();
            let count = count + i64::from(is_more);
            (count * rest != 0 && is_more == (rest > 0)).then_some((jump, count, rest))
        })
    }
}
