//! Learnt pagodas against their definition.

use super::super::packed::ranks;
use super::pagoda::fullness;
use super::*;
use crate::Board;

fn plain_total(pagoda: &Pagoda, pegs: u128) -> i16 {
    let regions = pagoda.regions().iter();
    ranks(pegs).map(|hole| pagoda.weights()[hole]).sum::<i16>()
        - regions.map(|&(region, weight)| weight * i16::from(fullness(region, pegs))).sum::<i16>()
}

#[test]
fn no_jump_raises_a_learnt_total_and_the_lanes_add_it_up_rightly() {
    let (mut random, mut with_regions) = (fastrand::Rng::with_seed(1), 0);
    for name in ["english", "diamond41", "triangle6", "rect9x8"] {
        let board = &PackedBoard::new(&Board::named(name).unwrap());
        let sample: Vec<u128> = (0..24).map(|_| random.u128(..) >> (128 - board.holes)).collect();
        let (candidates, targets) = (Candidates::new(board), [1, 4]);
        let target_lanes = PositionLanes::new(board.holes, &targets);
        let mut separator = Separator::new(board, &candidates, &targets, &target_lanes);
        for (pagoda, least) in sample.iter().filter_map(|&pegs| separator.separate(pegs)) {
            with_regions += usize::from(!pagoda.regions().is_empty());
            assert!(targets.iter().all(|&target| plain_total(&pagoda, target) >= least));
            let totals = PositionLanes::new(board.holes, &sample).totals(&pagoda);
            let lanes = PagodaLanes::new(board.holes, &[&pagoda]);
            for (&pegs, total) in sample.iter().zip(totals) {
                assert_eq!([total, lanes.totals(pegs)[0]], [plain_total(&pagoda, pegs); 2]);
                for jump in &board.jumps {
                    let before = pegs & !jump.flipped() | jump.emptied();
                    let after = before ^ jump.flipped();
                    assert!(plain_total(&pagoda, after) <= plain_total(&pagoda, before));
                }
            }
        }
    }
    assert!(with_regions > 3, "{with_regions}");
}

#[test]
fn weights_that_a_jump_can_raise_or_that_overflow_are_refused() {
    let board = &PackedBoard::new(&Board::named("rect3x1").unwrap());
    let is_accepted =
        |weights: [i32; 3], regions| Pagoda::checked(board, &weights, regions).is_some();
    assert!(is_accepted([1, 0, 1], &[]) && is_accepted([2, 2, 2], &[(0b011, 1)]));
    assert!(!is_accepted([1, 0, 2], &[]));
    // One jump takes a pair from full to empty, which counts twice.
    assert!(!is_accepted([1, 1, 1], &[(0b011, 1)]));
    assert!(!is_accepted([2, 2, 2], &[(0b011, -1)]));
    assert!(!is_accepted([20_000; 3], &[]));
}
