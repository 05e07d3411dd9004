//! The moves of a line, and how many of them are *waste*: more than Merson's regions call for.
//!
//! The regions that are full at the start each take a move, and every solution has those. A move
//! that leaves as many full regions to change as before adds one to the waste, and so does a jump
//! that fills one more. No jump takes any away, and a solution's moves are the regions' own number
//! plus the waste of its jumps, however the solution is cut in two.

use std::array::from_fn;

use super::Levels;
use super::level::LineSummary;
use super::packed::SearchDirection::{self, FromEnds, FromStart};
use super::regions::{MersonRegions, PackingCache};
use crate::search::bitboard::Word;

/// The fewest moves between one end and a position, and the holes of the pegs whose move such a
/// line leaves open. Dearer lines need not be kept: at best they save the move that they are behind.
#[derive(Clone, Copy, Default)]
#[repr(C, packed)]
pub(super) struct Cheapest<W: Copy> {
    pub(super) open: W,
    pub(super) moves: u8,
    /// The least that any of the lines can have.
    pub(super) waste: u8,
}

impl<W: Word> Cheapest<W> {
    /// The moves of such a line once it has gone on with the peg on one of `holes`.
    #[inline(always)]
    pub(super) fn moves_after(self, holes: W) -> u8 {
        self.moves + u8::from(self.open & holes == W::ZERO)
    }
}

impl<W: Word> LineSummary for Cheapest<W> {
    #[inline(always)]
    fn merge(self, other: Self) -> Self {
        let moves = self.moves.min(other.moves);
        let open =
            |line: Self| std::hint::select_unpredictable(line.moves == moves, line.open, W::ZERO);
        Self { open: open(self) | open(other), moves, waste: self.waste.min(other.waste) }
    }
}

/// Weighs the lines from a problem's start to its ends.
pub(super) struct WasteGauge<W> {
    regions: MersonRegions,
    /// The regions that some end does not fill.
    counted: u64,
    /// How many disjoint ones the start fills, and the most that an end does.
    at_origin: [u8; 2],
    /// For each direction and hole, the jumps that go on with the move of a peg there.
    sequels: [Vec<Vec<FourJumps<W>>>; 2],
}

/// The holes that each changes, and the pegs that it needs on them. Jumps that are never legal fill
/// it up, as a loop of varying length costs more than they do.
#[derive(Clone, Copy)]
struct FourJumps<W>([W; 4], [W; 4]);

impl<W: Word> FourJumps<W> {
    fn pack(jumps: &[(W, W)]) -> Vec<Self> {
        let four = |part: &[(W, W)]| {
            let jump = |index| part.get(index).copied().unwrap_or((W::ZERO, !W::ZERO));
            Self(from_fn(|index| jump(index).0), from_fn(|index| jump(index).1))
        };
        jumps.chunks(4).map(four).collect()
    }

    #[inline(always)]
    fn has_legal(&self, pegs: W) -> bool {
        (0..4).fold(false, |has, index| has | (pegs & self.0[index] == self.1[index]))
    }
}

impl<W: Word> WasteGauge<W> {
    pub(super) fn new(levels: &Levels<W>, ends: &[W]) -> Self {
        let board = &levels.board;
        let regions = MersonRegions::new(board, &levels.mirrors);
        let orbits = ends.iter().flat_map(|&end| levels.mirrors.orbit(end));
        let full: Vec<u64> = orbits.map(|end| regions.full_in(end)).collect();
        let counted = !full.iter().fold(u64::MAX, |all, set| all & set);
        let cache = &mut PackingCache::default();
        let mut disjoint = |set: u64| regions.most_disjoint(set & counted, cache) as u8;
        let at_start = disjoint(regions.full_in(levels.start));
        let at_ends = full.into_iter().map(disjoint).max().unwrap_or(0);
        let mut sequels = [(); 2].map(|()| vec![Vec::new(); board.holes]);
        for jump in &board.jumps {
            let [flipped, before, after] =
                [jump.flipped(), jump.emptied(), 1 << jump.to].map(W::from_bits);
            sequels[FromStart as usize][jump.from].push((flipped, before));
            sequels[FromEnds as usize][jump.to].push((flipped, after));
        }
        let sequels = sequels.map(|holes| holes.iter().map(|it| FourJumps::pack(it)).collect());
        Self { regions, counted, at_origin: [at_start, at_ends], sequels }
    }

    /// The moves of a solution with so much waste.
    pub(super) fn moves_with(&self, waste: i32) -> i32 {
        i32::from(self.at_origin[0]) - i32::from(self.at_origin[1]) + waste
    }

    /// The least waste of a line of `moves` moves from one end to `pegs`, whose peg is on `hole`.
    #[inline(always)]
    pub(super) fn waste(
        &self,
        direction: SearchDirection,
        (pegs, hole): (W, usize),
        moves: u8,
        cache: &mut PackingCache,
    ) -> u8 {
        let mut is_open = false;
        for jumps in &self.sequels[direction as usize][hole] {
            is_open |= jumps.has_legal(pegs);
        }
        // A move that is under way can change the regions that it stands in for nothing.
        let spared = std::hint::select_unpredictable(is_open, self.regions.at_hole[hole], 0);
        let full = self.regions.full_in(pegs) & self.counted & !spared;
        let (left, origin) = (self.regions.most_disjoint(full, cache) as u8, self.at_origin);
        match direction {
            FromStart => moves + left - origin[0],
            // An open move may have begun earlier, and is then counted there.
            FromEnds => moves + origin[1] - u8::from(is_open) - left,
        }
    }
}
