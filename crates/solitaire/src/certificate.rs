//! A proof by exits, as data. docs/how-it-works/proofs.md says why it is a proof.

use super::{Board, Jump, Position};

/// The most positions of one number of pegs that a proof of the fewest pegs may have to cover.
pub(crate) const MOST_FINISHES: u64 = 2_000_000;

/// A proof by exits in whole numbers, which [`Answer::to_json`](super::Answer::to_json) writes out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certificate(pub(crate) Refuted);

/// What a certificate rules out, and how.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refuted {
    Goal(ProofTree),
    Finishes(Box<Finishes>),
}

/// No line ends on so many `pegs`, and so none on fewer. Each position of that many differs from
/// the start in one of `parities`, outweighs it under one of `pagodas`, or is one of `goals`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finishes {
    pub(crate) pegs: usize,
    pub(crate) parities: Vec<Position>,
    pub(crate) pagodas: Vec<Vec<i64>>,
    pub(crate) goals: Vec<(Position, ProofTree)>,
}

/// In preorder: each split is followed by the proofs of its two cases.
pub(crate) type ProofTree = Vec<ProofNode>;

/// Refutes the lines of a case, or splits the case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProofNode {
    Leaf(Weighting),
    /// First, `jump` is played at most so many times; then, more often.
    Split {
        jump: Jump,
        at_most: u16,
    },
}

/// Weights under which the exits that must be played lose more than there is to lose.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weighting {
    /// One for each hole, in canonical order.
    pub(crate) weights: Vec<i64>,
    /// Each region with its price: the part of an exit's loss that is counted for it.
    pub(crate) regions: Vec<(Region, i64)>,
}

/// Holes that some jump must touch, and the exits that are counted for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    pub(crate) holes: Position,
    pub(crate) exits: Exits,
}

/// Which of the jumps that touch a region are its exits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Exits {
    /// Those that can be the first to do so: within the region, the start allows them.
    First,
    /// Those that can be the last: within the region, they leave what the goal has.
    Last,
    /// Both kinds, where no one jump can be both the first and the last.
    Both,
}

impl Exits {
    /// How many of them every line plays, at least.
    pub(crate) fn needed(self) -> i64 {
        if self == Self::Both { 2 } else { 1 }
    }
}

/// The two ends of the lines that are to be refuted.
#[derive(Clone, Copy)]
pub(crate) struct Ends<'a> {
    pub(crate) board: &'a Board,
    pub(crate) start: Position,
    pub(crate) goal: Position,
}

impl<'a> Ends<'a> {
    pub(crate) fn jumps(self) -> &'a [Jump] {
        self.board.jumps()
    }

    pub(crate) fn is_exit(self, region: Region, jump: Jump) -> bool {
        let (touched, landing) = (jump.bits() & region.holes.0, jump.to.bit());
        let can_be_first = (self.start.0 ^ landing) & touched == touched;
        let can_be_last = (self.goal.0 ^ landing) & touched == 0;
        touched != 0
            && match region.exits {
                Exits::First => can_be_first,
                Exits::Last => can_be_last,
                Exits::Both => can_be_first || can_be_last,
            }
    }

    /// What every line loses under `weights`.
    pub(crate) fn loss(self, weights: &[i64]) -> i64 {
        weigh(self.board, weights, self.start) - weigh(self.board, weights, self.goal)
    }
}

/// The total weight of `pegs`, given a weight for each hole in canonical order.
pub(crate) fn weigh(board: &Board, weights: &[i64], pegs: Position) -> i64 {
    let weighed = board.holes().iter().zip(weights);
    weighed.filter(|(hole, _)| pegs.0 & hole.bit() != 0).map(|(_, weight)| weight).sum()
}
