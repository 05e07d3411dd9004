//! The regions that a pagoda may weigh: for each size, the connected ones with the fewest exits.

use pegplan_base::Stop;
use pegplan_base::meter::Reservation;

use super::super::packed::PackedBoard;
use super::pagoda::{fullness, fullness_lost};
use crate::search::bitboard::set_bits;
use crate::sorting::sort_pairs;

const LARGEST_REGION: usize = 8;
/// The regions of one size number at most this many for each hole of the board.
const KEPT_PER_HOLE: usize = 4;

pub(in super::super) struct Candidates {
    pub(super) regions: Vec<u128>,
    /// For each jump, the fullness that it can take from each region.
    pub(super) losses: Vec<Vec<i8>>,
    _memory: Reservation,
}

impl Candidates {
    pub(in super::super) fn new(board: &PackedBoard, memory: Reservation) -> Result<Self, Stop> {
        let mut neighbours = vec![0u128; board.holes];
        // For each hole, the jumps that empty it and those that fill it.
        let mut touching = vec![(Vec::new(), Vec::new()); board.holes];
        for &jump in &board.jumps {
            neighbours[jump.from] |= 1 << jump.over;
            neighbours[jump.over] |= 1 << jump.from;
            touching[jump.from].0.push(jump);
            touching[jump.over].0.push(jump);
            touching[jump.to].1.push(jump);
        }
        let grown = |(exits, region): (u64, u128), hole: usize| {
            let (emptying, filling) = &touching[hole];
            let gained = emptying.iter().filter(|jump| jump.flipped() & region == 0).count();
            let lost = filling.iter().filter(|jump| jump.emptied() & region != 0).count();
            (exits + gained as u64 - lost as u64, region | 1 << hole)
        };
        let mut sized: Vec<_> = (0..board.holes).map(|hole| grown((0, 0), hole)).collect();
        let mut regions = Vec::new();
        for _ in 2..=LARGEST_REGION {
            for (exits, region) in std::mem::take(&mut sized) {
                let around = set_bits(region).fold(0, |around, hole| around | neighbours[hole]);
                sized.extend(set_bits(around & !region).map(|hole| grown((exits, region), hole)));
            }
            memory.hold(size_of_val(&sized[..]))?;
            sort_pairs(&mut sized);
            sized.dedup();
            sized.truncate(KEPT_PER_HOLE * board.holes);
            regions.extend(sized.iter().map(|&(_, region)| region));
        }
        memory.hold(regions.len() * (size_of::<u128>() + board.jumps.len()))?;
        let losses = |&jump| regions.iter().map(|&region| fullness_lost(region, jump)).collect();
        Ok(Self { losses: board.jumps.iter().map(losses).collect(), regions, _memory: memory })
    }

    #[inline(always)]
    pub(super) fn fullness(&self, pegs: u128) -> Vec<i8> {
        self.regions.iter().map(|&region| fullness(region, pegs)).collect()
    }
}
