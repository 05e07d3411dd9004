//! The moves of a line, and how many of them are *waste*: more than Merson's regions call for.
//!
//! The regions that are full at the start each take a move, and every solution has those. A move
//! that leaves as many full regions to change as before adds one to the waste, and so does a jump
//! that fills one more. No jump takes any away, and a solution's moves are the regions' own number
//! plus the waste of its jumps, however the solution is cut in two.
//!
//! The same holds of any bound that no move lowers by more than one, and so of the larger of the
//! regions' and that of `quarters.rs`.

use pegplan_base::Stop;

use super::Levels;
use super::packed::PackedBoard;
use super::packed::SearchDirection::{self, FromEnds, FromStart};
use super::quarters::QuarterTables;
use super::regions::{MersonRegions, PackingCache};
use super::words::Words;
use crate::search::bitboard::Word;

/// A shorter game is over before tables would pay.
const LEAST_JUMPS_FOR_TABLES: u32 = if cfg!(test) { 12 } else { 32 };

/// Weighs the lines from a problem's start to its ends.
pub(super) struct WasteGauge {
    regions: MersonRegions,
    /// They are kept only if they raise the bound of the start. Otherwise they cost what they save.
    tables: Option<QuarterTables>,
    /// The regions that some end does not fill.
    counted: u64,
    /// The bound of the start, and the most that an end has.
    at_origin: [u8; 2],
}

/// For each hole, the jumps that go on with the move of a peg there.
pub(super) struct Sequels<W>(Vec<Vec<FourJumps<W>>>);

/// The holes that each changes, and the pegs that it needs on them. Jumps that are never legal fill
/// it up, as a loop of varying length costs more than they do.
#[derive(Clone, Copy)]
struct FourJumps<W>([W; 4], [W; 4]);

impl<W: Word> Sequels<W> {
    pub(super) fn new(board: &PackedBoard, direction: SearchDirection) -> Self {
        let (mut sequels, mut counts) = (vec![Vec::new(); board.holes], vec![0usize; board.holes]);
        for jump in &board.jumps {
            let (hole, _) = jump.ends(direction);
            let place = counts[hole] % 4;
            counts[hole] += 1;
            sequels[hole].resize(counts[hole].div_ceil(4), FourJumps([W::ZERO; 4], [!W::ZERO; 4]));
            let FourJumps(flipped, needed) = sequels[hole].last_mut().expect("it has room");
            flipped[place] = W::from_bits(jump.flipped());
            needed[place] = W::from_bits(board.facing(direction, jump.emptied()) & jump.flipped());
        }
        Self(sequels)
    }

    /// Whether the peg on `hole` can go on.
    #[inline(always)]
    pub(super) fn is_open(&self, pegs: W, hole: usize) -> bool {
        let mut is_open = false;
        for FourJumps(flipped, needed) in &self.0[hole] {
            is_open |= (0..4).fold(false, |has, at| has | (pegs & flipped[at] == needed[at]));
        }
        is_open
    }
}

impl WasteGauge {
    pub(super) fn new(levels: &Levels, ends: &Words) -> Result<Self, Stop> {
        let regions = MersonRegions::new(&levels.board, &levels.mirrors);
        let for_each_full = |visit: &mut dyn FnMut(u64)| {
            for end in ends.iter() {
                levels.mirrors.for_each_image(end, |image| visit(regions.full_in(image)));
            }
        };
        let (mut counted, mut at_ends, cache) = (0, 0, &mut PackingCache::default());
        for_each_full(&mut |set| counted |= !set);
        let mut disjoint = |set: u64| regions.most_disjoint(set & counted, cache) as u8;
        let at_start = disjoint(regions.full_in(levels.start));
        for_each_full(&mut |set| at_ends = at_ends.max(disjoint(set)));
        let jumps =
            ends.iter().next().map_or(0, |end| levels.start.count_ones() - end.count_ones());
        let tables =
            if jumps < LEAST_JUMPS_FOR_TABLES { None } else { QuarterTables::new(levels, ends)? };
        let by_tables = tables.as_ref().map_or(0, |it| it.moves_left(levels.start, None));
        let tables = tables.filter(|_| by_tables > at_start);
        Ok(Self { regions, tables, counted, at_origin: [at_start.max(by_tables), at_ends] })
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
        (pegs, hole): (impl Word, usize),
        is_open: bool,
        moves: u8,
        cache: &mut PackingCache,
    ) -> u8 {
        // A move that is under way can change the regions that it stands in for nothing.
        let spared = std::hint::select_unpredictable(is_open, self.regions.at_hole[hole], 0);
        let full = self.regions.full_in(pegs) & self.counted & !spared;
        let (mut left, origin) = (self.regions.most_disjoint(full, cache) as u8, self.at_origin);
        if let Some(tables) = &self.tables {
            left = left.max(tables.moves_left(pegs, is_open.then_some(hole)));
        }
        match direction {
            FromStart => moves + left - origin[0],
            // An open move may have begun earlier, and is then counted there.
            FromEnds => moves + origin[1] - u8::from(is_open) - left,
        }
    }
}
