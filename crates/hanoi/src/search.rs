//! A shortest route by breadth-first search from both ends.
//!
//! On four rods the largest disk may have to move three times, and no formula is known. Each side
//! grows its ball of positions a whole layer at a time. While the balls are disjoint, the distance
//! is more than the sum of their radii, so the first position that they share is on a shortest
//! route. A position keeps only its depth modulo 3 from each side, as Cooperman and Finkelstein
//! proposed: neighbours differ by at most one, so that is enough to walk back.

use pegplan_base::limits::{Budget, Stop};
use rustc_hash::FxHashMap;

use super::{Move, Rods};

/// Two bits a disk, the smallest disk lowest.
type PackedPosition = u64;

/// The most disks that a [`PackedPosition`] holds.
pub(super) const MOST_DISKS: usize = 32;

/// The low bit of every disk.
const LOW_BITS: PackedPosition = 0x5555_5555_5555_5555;

/// A page has a mark for each placement of the six smallest disks.
const PAGE_BITS: u32 = 12;
const PAGE_BYTES: usize = 1 << (PAGE_BITS - 1);
/// With its entries in the lists of pages.
const PAGE_COST: usize = PAGE_BYTES + 96;

/// The limits are checked after so many positions.
const BATCH: usize = 1 << 12;

/// `start` and `target` give the rods of the same disks, largest first, and differ.
pub(super) fn shortest(
    start: &[u8],
    target: &[u8],
    rods: Rods,
    budget: &Budget,
) -> Result<Vec<Move>, Stop> {
    let pack =
        |rods: &[u8]| rods.iter().fold(0, |state, &rod| state << 2 | PackedPosition::from(rod));
    let disks = LOW_BITS >> (64 - 2 * start.len());
    let mut search = Search { rods, disks, marks: Marks::default() };
    let mut sides = [Side::at(pack(start), 0), Side::at(pack(target), 2)];
    for side in &sides {
        let page = search.marks.page(side.layer[0]);
        search.marks.add(page, side.layer[0], side.mark(0));
    }
    let meeting = loop {
        budget.progress("moves ruled out", (sides[0].radius + sides[1].radius) as u64, 0);
        let [forward, backward] = &mut sides;
        let (side, other) = match forward.layer.len() <= backward.layer.len() {
            true => (forward, backward),
            false => (backward, forward),
        };
        if let Some(meeting) = search.grow(side, other.layer.capacity(), budget)? {
            break meeting;
        }
    };
    let [mut path, rest] = sides.map(|side| search.way_back(&side, meeting));
    path.reverse();
    path.extend(&rest[1..]);
    Ok(path.windows(2).map(|pair| move_between(pair[0], pair[1])).collect())
}

fn move_between(before: PackedPosition, after: PackedPosition) -> Move {
    let shift = (before ^ after).trailing_zeros() & !1;
    Move::between((before >> shift & 3) as u8, (after >> shift & 3) as u8)
}

/// The ball around one end.
struct Side {
    /// The positions at exactly `radius` moves.
    layer: Vec<PackedPosition>,
    radius: usize,
    /// Where this side's two bits lie in a mark.
    shift: u32,
}

impl Side {
    fn at(end: PackedPosition, shift: u32) -> Self {
        Self { layer: vec![end], radius: 0, shift }
    }

    fn mark(&self, depth: usize) -> u8 {
        ((depth % 3 + 1) as u8) << self.shift
    }

    fn bits(&self) -> u8 {
        3 << self.shift
    }
}

/// Four bits for each position, in pages that are made when first touched. Most moves are of small
/// disks and stay in their page.
#[derive(Default)]
struct Marks {
    numbers: FxHashMap<PackedPosition, usize>,
    #[allow(clippy::vec_box, reason = "growing must not copy the pages or reserve more of them")]
    pages: Vec<Box<[u8; PAGE_BYTES]>>,
}

impl Marks {
    fn page(&mut self, state: PackedPosition) -> usize {
        *self.numbers.entry(state >> PAGE_BITS).or_insert_with(|| {
            self.pages.push(Box::new([0; PAGE_BYTES]));
            self.pages.len() - 1
        })
    }

    fn get(&self, page: usize, state: PackedPosition) -> u8 {
        self.pages[page][(state >> 1) as usize % PAGE_BYTES] >> (4 * (state & 1)) & 15
    }

    fn add(&mut self, page: usize, state: PackedPosition, mark: u8) {
        self.pages[page][(state >> 1) as usize % PAGE_BYTES] |= mark << (4 * (state & 1));
    }
}

struct Search {
    rods: Rods,
    /// The low bit of each disk that exists.
    disks: PackedPosition,
    marks: Marks,
}

impl Search {
    /// Between two rods there is one move, that of the smallest disk on either, unless both are empty.
    #[inline]
    fn neighbours(&self, state: PackedPosition) -> impl Iterator<Item = PackedPosition> + use<> {
        let (low, high) = (state, state >> 1);
        let on = [!low & !high, low & !high, !low & high, low & high].map(|on| on & self.disks);
        self.rods.pairs().iter().filter_map(move |&(a, b)| {
            let either = on[usize::from(a)] | on[usize::from(b)];
            let smallest = either & either.wrapping_neg();
            (either != 0).then(|| state ^ (smallest * PackedPosition::from(a ^ b)))
        })
    }

    /// Adds a layer to `side`, and returns the first position that the other side has too.
    /// `held` is the number of positions for which the other side holds memory.
    fn grow(
        &mut self,
        side: &mut Side,
        held: usize,
        budget: &Budget,
    ) -> Result<Option<PackedPosition>, Stop> {
        side.radius += 1;
        let (mark, bits) = (side.mark(side.radius), side.bits());
        let mut next = Vec::new();
        for batch in side.layer.chunks(BATCH) {
            budget.check()?;
            let states = held + side.layer.capacity() + next.len() + 6 * batch.len();
            // The allocator keeps about as much again from the layers that were dropped.
            let bytes = (self.marks.pages.len() * PAGE_COST
                + 2 * states * size_of::<PackedPosition>()) as u64;
            if budget.fits(bytes).is_err() || next.try_reserve(6 * batch.len()).is_err() {
                return Err(Stop::Memory { needed: bytes });
            }
            for &state in batch {
                let home = self.marks.page(state);
                for neighbour in self.neighbours(state) {
                    let stays = (neighbour ^ state) >> PAGE_BITS == 0;
                    let page = if stays { home } else { self.marks.page(neighbour) };
                    let seen = self.marks.get(page, neighbour);
                    if seen & bits == 0 {
                        if seen != 0 {
                            return Ok(Some(neighbour));
                        }
                        self.marks.add(page, neighbour, mark);
                        next.push(neighbour);
                    }
                }
            }
        }
        next.shrink_to_fit();
        side.layer = next;
        Ok(None)
    }

    /// The positions from `state`, which is on the rim of `side`, to that side's end.
    fn way_back(&mut self, side: &Side, mut state: PackedPosition) -> Vec<PackedPosition> {
        let mut path = vec![state];
        for depth in (0..side.radius).rev() {
            let nearer = self.neighbours(state).find(|&neighbour| {
                let page = self.marks.page(neighbour);
                self.marks.get(page, neighbour) & side.bits() == side.mark(depth)
            });
            state = nearer.expect("each position was reached from the layer before");
            path.push(state);
        }
        path
    }
}
