//! Position classes: the parities that no jump changes.
//!
//! A jump flips three holes. If every jump flips an even number of the holes in some set, the
//! number of pegs on that set stays odd or stays even for the whole game (Reiss's rule of three).
//! Such sets are the null space, over GF(2), of the board's jumps.

use super::{Hole, Jump, Position};

/// The most parities used to bound the fewest pegs. Only boards that fall into pieces have more,
/// and leaving some out weakens the bound without making it false.
pub(crate) const MAX_BOUNDING_PARITIES: usize = 12;

/// A basis of the sets of holes whose parity every jump keeps.
pub(crate) struct Classes {
    parities: Vec<Position>,
}

impl Classes {
    pub(crate) fn new(holes: &[Hole], jumps: &[Jump]) -> Self {
        // Diagonal stripes come first, because a person can check those at a glance.
        let stripes = itertools::iproduct!([1, 2], [0, 1]).map(|(slope, gap)| {
            let on_stripe =
                |hole: &Hole| (usize::from(hole.row) + slope * usize::from(hole.column)) % 3 != gap;
            holes.iter().copied().filter(on_stripe).collect::<Position>().0
        });
        let kept = stripes.filter(|&set| jumps.iter().all(|jump| !is_odd(set & jump.bits())));
        let mut basis = Basis::default();
        let parities = kept
            .chain(null_space(holes, jumps))
            .filter(|&set| basis.insert(set))
            .map(Position)
            .collect();
        Self { parities }
    }

    pub(crate) fn parities(&self) -> &[Position] {
        &self.parities
    }

    /// A set of holes on which one position has an odd number of pegs and the other an even one.
    pub(crate) fn separating(&self, one: Position, other: Position) -> Option<Position> {
        self.parities.iter().copied().find(|set| is_odd(set.0 & (one.0 ^ other.0)))
    }

    /// The parities behind [`Classes::fewest_pegs`].
    pub(crate) fn bounding(&self) -> &[Position] {
        &self.parities[..self.parities.len().min(MAX_BOUNDING_PARITIES)]
    }

    /// No game from `start` ends on fewer pegs than this.
    pub(crate) fn fewest_pegs(&self, holes: &[Hole], start: Position) -> usize {
        let class = |pegs: u128| {
            self.bounding()
                .iter()
                .fold(0, |code, set| code << 1 | usize::from(is_odd(set.0 & pegs)))
        };
        let codes: Vec<usize> = holes.iter().map(|hole| class(hole.bit())).collect();
        let mut seen = vec![false; 1 << self.bounding().len()];
        let mut frontier = vec![0];
        for pegs in 1..start.len() {
            frontier = itertools::iproduct!(frontier, &codes)
                .map(|(class, code)| class ^ code)
                .filter(|&class| !std::mem::replace(&mut seen[class], true))
                .collect();
            if seen[class(start.0)] {
                return pegs;
            }
        }
        start.len()
    }
}

pub(crate) fn is_odd(bits: u128) -> bool {
    bits.count_ones() % 2 == 1
}

/// Starts from every single hole and, jump by jump, mends the sets that the jump would change.
fn null_space(holes: &[Hole], jumps: &[Jump]) -> Vec<u128> {
    let mut sets: Vec<u128> = holes.iter().map(|hole| hole.bit()).collect();
    for jump in jumps.iter().filter(|jump| jump.from < jump.to) {
        if let Some(index) = sets.iter().position(|set| is_odd(set & jump.bits())) {
            let pivot = sets.swap_remove(index);
            sets.iter_mut().filter(|set| is_odd(**set & jump.bits())).for_each(|set| *set ^= pivot);
        }
    }
    sets
}

/// Independent vectors over GF(2).
#[derive(Default)]
struct Basis(Vec<u128>);

impl Basis {
    /// Adds `vector` and returns true, unless it is a sum of those already held.
    fn insert(&mut self, vector: u128) -> bool {
        let rest = self.0.iter().fold(vector, |rest, held| rest.min(rest ^ held));
        if rest != 0 {
            self.0.push(rest);
        }
        rest != 0
    }
}
