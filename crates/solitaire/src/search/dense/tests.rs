//! The dense search's tables, position for position.

use std::collections::HashSet;

use pegplan_base::Limits;

use super::*;
use crate::search::tests::known_problems;

#[test]
fn every_kernel_split_and_thread_count_fills_the_plain_searchs_tables() {
    for known in known_problems() {
        let members = |table: &Table| -> HashSet<u128> {
            (0..table.layout.tier_count())
                .flat_map(|tier| table.tier(tier))
                .flat_map(|(run, _)| table.positions(run))
                .map(|position| known.plain.pegs(position))
                .collect()
        };
        // Few low holes give even a small board many rows.
        let few_low = (Split::new(&known.problem.board).inner.len() / 2).min(LOW_HOLES);
        let mut outcomes = Vec::new();
        for (low_holes, kernel, threads) in [
            (LOW_HOLES, Kernel::best(), 1),
            (few_low, Kernel::best(), 3),
            (few_low, Kernel::PORTABLE, 1),
        ] {
            let budget = Limits::default().threads(threads).start();
            let Some(dense) = DenseSearch::tuned(&known.problem, &budget, low_holes, kernel) else {
                continue;
            };
            let reachable = dense.reachable().unwrap();
            assert_eq!(members(&reachable), known.reachable, "{:?}", known.problem);

            assert_eq!(members(&dense.winning().unwrap()), known.winning.keys().copied().collect());
            outcomes.push(dense.decide(None).unwrap());
        }
        assert_eq!(outcomes.get(1), outcomes.get(2));
    }
}

#[test]
fn blocks_are_full_on_the_classic_boards() {
    assert_eq!(table_bytes(&Board::french()), Some(1 << 30));
    assert_eq!(table_bytes(&Board::named("english").unwrap()), Some(128 << 20));
    assert_eq!(table_bytes(&Board::named("wiegleb").unwrap()), None);
}
