//! Learnt pagodas against their definition.

use pegplan_base::Limits;

use super::pagoda::fullness;
use super::*;
use crate::Board;
use crate::search::bitboard::set_bits;

fn memory(bytes: u64) -> Reservation {
    Reservation::new(&Limits::default().memory(bytes).start())
}

fn plain_total(pagoda: &Pagoda, pegs: u128) -> i16 {
    let regions = pagoda.regions().iter();
    set_bits(pegs).map(|hole| pagoda.weights()[hole]).sum::<i16>()
        - regions.map(|&(region, weight)| weight * i16::from(fullness(region, pegs))).sum::<i16>()
}

#[test]
fn no_jump_raises_a_learnt_total_and_the_lanes_add_it_up_rightly() {
    let (mut random, mut with_regions) = (fastrand::Rng::with_seed(1), 0);
    for name in ["english", "diamond41", "triangle6", "rect9x8"] {
        let board = &PackedBoard::new(&Board::named(name).unwrap(), Default::default());
        let sample: Vec<u128> = (0..24).map(|_| random.u128(..) >> (128 - board.holes)).collect();
        let (candidates, targets) = (Candidates::new(board, memory(u64::MAX)).unwrap(), [1, 4]);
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
    let board = &PackedBoard::new(&Board::named("rect3x1").unwrap(), Default::default());
    let is_accepted =
        |weights: [i32; 3], regions| Pagoda::checked(board, &weights, regions).is_some();
    assert!(is_accepted([1, 0, 1], &[]) && is_accepted([2, 2, 2], &[(0b011, 1)]));
    assert!(!is_accepted([1, 0, 2], &[]));
    // One jump takes a pair from full to empty, which counts twice.
    assert!(!is_accepted([1, 1, 1], &[(0b011, 1)]));
    assert!(!is_accepted([2, 2, 2], &[(0b011, -1)]));
    assert!(!is_accepted([20_000; 3], &[]));
}

#[test]
fn the_learner_keeps_to_the_memory_limit() {
    let board = &PackedBoard::new(&Board::french(), Default::default());
    let is_refused = |result: Option<Stop>| matches!(result, Some(Stop::Memory { .. }));
    assert!(is_refused(Candidates::new(board, memory(50_000)).err()));
    let candidates = &Candidates::new(board, memory(u64::MAX)).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let sample = &(0..64).map(|_| random.u128(..) >> (128 - board.holes)).collect::<Vec<_>>();
    let (budget, mut pagodas) = (&Limits::default().threads(1).start(), Pagodas::default());
    let mut learn = |targets: &[u128], bytes| {
        let lesson = Lesson { board, candidates, sample, targets, attempts: 16 };
        (pagodas.learn(&lesson, &memory(bytes), budget).err(), pagodas.in_use)
    };
    // The first has no room for the lanes of its targets, and the second none for its programme.
    for (stop, in_use) in [learn(&[1; 20_000], 1 << 20), learn(&[1], 10_000)] {
        assert!(is_refused(stop) && in_use == 0);
    }
    assert!(matches!(learn(&[1], 1 << 20), (None, 1..)));
    assert!(is_refused(pagodas.sieve(board, memory(10_000)).err()));
}
