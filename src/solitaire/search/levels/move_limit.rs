//! Lines of at most so many moves: how they are extended from either end, and which are given up.

use super::Levels;
use super::level::{Keep, Level, LineSummary};
use super::meeting::Objective;
use super::packed::SearchDirection::{self, FromEnds, FromStart};
use super::packed::ranks;
use super::pruning::Expansion;
use super::regions::{MersonRegions, PackingCache};
use crate::Stop;
use crate::solitaire::search::bitboard::Word;

/// How much a move weighs in a beam against the greedy score of a position's shape, and how much of
/// that is let off while the move can go on.
const MOVE_PENALTY: u16 = 16;
const OPEN_MOVE_CREDIT: u16 = 10;

/// The fewest moves between one end and a position, and the holes of the pegs whose move such a
/// line leaves open. Dearer lines need not be kept: at best they save the move that they are behind.
#[derive(Clone, Copy, Default)]
#[repr(C, packed)]
pub(super) struct Cheapest<W: Copy> {
    open: W,
    pub(super) moves: u8,
}

impl<W: Word> LineSummary for Cheapest<W> {
    #[inline(always)]
    fn merge(self, other: Self) -> Self {
        let moves = self.moves.min(other.moves);
        let open = |line: Self| if line.moves == moves { line.open } else { W::ZERO };
        Self { open: open(self) | open(other), moves }
    }
}

/// Bounds the moves of the lines from a problem's start to its ends.
pub(super) struct MoveBounds<'a, W> {
    levels: &'a Levels<'a, W>,
    regions: MersonRegions,
    /// The regions that count from the start, and from the ends.
    counted: [u64; 2],
    /// How many of the former may stay full to the end.
    may_stay: u32,
    /// For each direction and hole, the jumps that go on with the move of a peg there, each as the
    /// holes that it changes and the pegs that it needs on them.
    sequels: [Vec<Vec<(W, W)>>; 2],
}

impl<'a, W: Word> MoveBounds<'a, W> {
    pub(super) fn new(levels: &'a Levels<'a, W>, ends: &[W]) -> Self {
        let (board, regions) = (&levels.board, MersonRegions::new(&levels.board));
        let orbits = ends.iter().flat_map(|&end| levels.mirrors.orbit(end));
        let full: Vec<u64> = orbits.map(|end| regions.full_in(end.bits())).collect();
        let always_full = full.iter().fold(u64::MAX, |all, set| all & set);
        let may_stay = full.iter().map(|set| (set & !always_full).count_ones()).max().unwrap_or(0);
        let mut sequels = [(); 2].map(|()| vec![Vec::new(); board.holes]);
        for jump in &board.jumps {
            let [flipped, before, after] =
                [jump.flipped(), jump.emptied(), 1 << jump.to].map(W::from_bits);
            sequels[FromStart as usize][jump.from].push((flipped, before));
            sequels[FromEnds as usize][jump.to].push((flipped, after));
        }
        let counted = [!always_full, regions.full_in(levels.start.bits())];
        Self { levels, regions, counted, may_stay, sequels }
    }

    /// The fewest moves that any solution can have.
    pub(super) fn at_start(&self) -> usize {
        self.moves_left(FromStart, self.levels.start, None, &mut PackingCache::default()) as usize
    }

    /// The moves still to be counted beyond `pegs`, where the peg on `open` may go on with its own.
    #[inline(always)]
    fn moves_left(
        &self,
        direction: SearchDirection,
        pegs: W,
        open: Option<usize>,
        cache: &mut PackingCache,
    ) -> u32 {
        let (full, counted) = (self.regions.full_in(pegs.bits()), self.counted[direction as usize]);
        let (changing, spared) = match direction {
            FromStart => (full & !open.map_or(0, |hole| self.regions.at_hole[hole]), self.may_stay),
            // The open move is counted already, and may have begun in any of the regions.
            FromEnds => (!full, u32::from(open.is_some())),
        };
        self.regions.most_disjoint(changing & counted, cache).saturating_sub(spared)
    }

    #[inline(always)]
    fn can_go_on(&self, direction: SearchDirection, pegs: W, hole: usize) -> bool {
        let sequels = self.sequels[direction as usize][hole].iter();
        sequels.fold(false, |can, &(flipped, needed)| can | (pegs & flipped == needed))
    }
}

/// The lines of at most `most` moves, the fewer the better.
pub(super) struct MoveLimit<'a, W> {
    pub(super) bounds: &'a MoveBounds<'a, W>,
    pub(super) most: usize,
}

impl<W: Word> Expansion<W> for MoveLimit<'_, W> {
    type Summary = Cheapest<W>;

    fn children(
        &self,
        level: &Level<W, Cheapest<W>>,
        direction: SearchDirection,
        keep: Keep<W>,
    ) -> Result<Level<W, Cheapest<W>>, Stop> {
        let (bounds, Levels { board, mirrors, budget, .. }) = (self.bounds, self.bounds.levels);
        level.derive(
            budget,
            keep,
            #[inline(always)]
            |cache, pegs, line, outbox| {
                let images = mirrors.images(pegs);
                board.for_each_child(
                    direction,
                    pegs,
                    #[inline(always)]
                    |index, child| {
                        let jump = board.jumps[index];
                        let (leaves, arrives) = match direction {
                            FromStart => (jump.from, jump.to),
                            FromEnds => (jump.to, jump.from),
                        };
                        let is_new = (line.open >> leaves as u32).bits() & 1 == 0;
                        let moves = line.moves + u8::from(is_new);
                        let open = bounds.can_go_on(direction, child, arrives).then_some(arrives);
                        let left = bounds.moves_left(direction, child, open, cache);
                        if usize::from(moves) + left as usize <= self.most {
                            let (least, open) =
                                mirrors.least_child_marked(&images, index, child, arrives);
                            outbox.push(least, Cheapest { open, moves });
                        }
                    },
                );
            },
        )
    }
}

impl<W: Word> Objective<W> for MoveLimit<'_, W> {
    const IS_REVERSIBLE: bool = false;

    fn join(&self, first: Cheapest<W>, second: Cheapest<W>) -> Option<u32> {
        let is_one_move = first.open & second.open != W::ZERO;
        let moves = u32::from(first.moves) + u32::from(second.moves) - u32::from(is_one_move);
        (moves as usize <= self.most).then_some(moves)
    }

    fn penalties(&self, level: &Level<W, Cheapest<W>>, direction: SearchDirection) -> Vec<u16> {
        let penalty = |(&pegs, &Cheapest { open, moves }): (&W, &Cheapest<W>)| {
            let is_open =
                ranks(open.bits()).any(|hole| self.bounds.can_go_on(direction, pegs, hole));
            MOVE_PENALTY * u16::from(moves) + OPEN_MOVE_CREDIT * u16::from(!is_open)
        };
        level.positions.iter().zip(&level.values).map(penalty).collect()
    }
}
