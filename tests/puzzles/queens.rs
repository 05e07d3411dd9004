//! Every queens engine against known counts, and against a plain search on random boards.

use std::ops::ControlFlow;
use std::time::Duration;

use itertools::Itertools;
use pegplan::queens::{Engine, Fault, Options, Outcome, Placement, Problem, Reason, Square};
use pegplan::{Limits, SatOptions, Stop};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::seeded;

/// OEIS A000170 and A002562, from n = 1.
const COUNTS: [(u64, u64); 15] = [
    (1, 1),
    (0, 0),
    (0, 0),
    (2, 1),
    (10, 2),
    (4, 1),
    (40, 6),
    (92, 12),
    (352, 46),
    (724, 92),
    (2680, 341),
    (14200, 1787),
    (73712, 9233),
    (365596, 45752),
    (2279184, 285053),
];

fn by(engine: Engine) -> Options {
    Options::default().engine(engine)
}

fn on_threads(threads: usize) -> Options {
    Options::default().limits(Limits::default().threads(threads))
}

fn listed(problem: &Problem, options: &Options) -> Vec<Vec<u32>> {
    let mut all = Vec::new();
    let tally = problem.for_each(options, |placement| {
        all.push(placement.columns().to_vec());
        ControlFlow::Continue(())
    });
    assert_eq!(tally.unwrap().count(), Some(all.len() as u64));
    all
}

/// The rule as the puzzle states it: whether the next row may have `column`.
fn is_safe(above: &[u32], column: u32) -> bool {
    (1..).zip(above.iter().rev()).all(|(up, other)| ![0, up].contains(&other.abs_diff(column)))
}

/// Every placement on the allowed squares, in lexicographic order.
fn plain_search(n: u32, allowed: impl Fn(u32, u32) -> bool) -> Vec<Vec<u32>> {
    (1..=n).fold(vec![Vec::new()], |partial, row| {
        let steps =
            partial.iter().cartesian_product((1..=n).filter(|&c| allowed(row, c)).collect_vec());
        let safe = steps.filter(|&(above, column)| is_safe(above, column));
        safe.map(|(above, column)| [above, &[column][..]].concat()).collect()
    })
}

fn blocking(n: u32, allowed: impl Fn(u32, u32) -> bool) -> Problem {
    let blocked = (1..=n).cartesian_product(1..=n).filter(|&(row, column)| !allowed(row, column));
    blocked
        .fold(Problem::new(n as usize).unwrap(), |p, (row, column)| p.block(row, column).unwrap())
}

/// About `ways` random squares in each row.
fn sparse(n: u32, ways: f64, seed: u64) -> impl Fn(u32, u32) -> bool {
    let mut random = fastrand::Rng::with_seed(seed);
    let open = (0..n * n).map(|_| random.f64() * f64::from(n) < ways).collect_vec();
    move |row, column| open[((row - 1) * n + column - 1) as usize]
}

#[test]
fn counts_are_the_published_ones() {
    for (n, (all, distinct)) in (1..).zip(COUNTS) {
        let engines = [(Engine::Auto, 15), (Engine::Permutations, 9), (Engine::Sat, 8)];
        for (engine, _) in engines.into_iter().filter(|&(_, largest)| n <= largest) {
            let tally = Problem::new(n).unwrap().count(&by(engine)).unwrap();
            assert_eq!(
                (tally.count(), tally.distinct()),
                (Some(all), Some(distinct)),
                "{n} {engine}"
            );
        }
    }
    for threads in [1, 5] {
        let tally = Problem::new(13).unwrap().count(&on_threads(threads)).unwrap();
        assert_eq!(tally.count(), Some(73712));
    }
}

#[test]
fn a_count_without_symmetry_agrees_on_a_board_large_enough_for_threads() {
    // A mirror pairs the placements with the first queen on the left with the others.
    let left_half = blocking(14, |row, column| row > 1 || column <= 7);
    let tally = left_half.count(&Options::default()).unwrap();
    assert_eq!((tally.count(), tally.distinct()), (Some(365596 / 2), None));
}

#[test]
fn an_empty_board_is_listed_in_order() {
    for n in 1..=8 {
        let (problem, all) = (Problem::new(n as usize).unwrap(), plain_search(n, |_, _| true));
        assert_eq!(listed(&problem, &by(Engine::Auto)), all);
        assert_eq!(listed(&problem, &by(Engine::Permutations)), all);
    }
}

#[test]
fn local_search_places_queens_on_every_size() {
    for n in (4..300).chain([5000]) {
        let answer = Problem::new(n).unwrap().solve(&Options::default().seed(n as u64)).unwrap();
        let columns = answer.placement().unwrap().columns();
        assert!((0..n).all(|row| is_safe(&columns[..row], columns[row])), "{n}");
        assert_eq!((columns.len(), answer.engine()), (n, Engine::Repair));
    }
    let tries = Problem::new(200_000).unwrap().solve(&Options::default()).unwrap().tries().unwrap();
    assert!(tries < 4 * 200_000, "{tries} tries are not linear");
}

#[test]
fn shuffling_takes_the_expected_number_of_tries() {
    let problem = Problem::new(8).unwrap();
    let tries = |seed| problem.solve(&by(Engine::Shuffle).seed(seed)).unwrap().tries().unwrap();
    let mean = (0..1000).map(tries).sum::<u64>() as f64 / 1000.0;
    assert!((mean / (40320.0 / 92.0) - 1.0).abs() < 0.1, "{mean}");
}

#[test]
fn every_encoding_places_and_refutes() {
    let steps = ["chained", "parallel", "sequential", "classical"];
    let at_most_one = ["pairwise", "ladder", "commander", "bitwise", "product"];
    for (steps, at_most_one) in steps.into_iter().cartesian_product(at_most_one) {
        let encoding = format!("{steps}+at-most-one={at_most_one}");
        let options = Options::default().sat(SatOptions::new(Some(&encoding), None).unwrap());
        let refuted = Problem::new(3).unwrap().solve(&options).unwrap();
        assert_eq!(refuted.outcome(), &Outcome::Impossible(Reason::Unsat), "{encoding}");
        assert_eq!(listed(&Problem::new(5).unwrap(), &options).len(), 10, "{encoding}");
    }
}

#[test]
fn the_weighted_search_loses_no_placement() {
    let mut placements = 0;
    for seed in 0..30 {
        let (n, allowed) = (16, sparse(16, 6.5, seed));
        let (problem, all) = (blocking(n, &allowed), plain_search(n, &allowed));
        assert_eq!(listed(&problem, &by(Engine::Search)).into_iter().sorted().collect_vec(), all);
        assert_eq!(problem.count(&by(Engine::Auto)).unwrap().count(), Some(all.len() as u64));
        placements += all.len();
    }
    assert!(placements > 100);
}

#[test]
fn boards_on_either_side_of_32_rows_have_the_placements_that_sat_lists() {
    for (n, seed) in (31..=34).cartesian_product(0..3) {
        let answer =
            Problem::new(n as usize).unwrap().solve(&Options::default().seed(seed)).unwrap();
        let (planted, extra) = (answer.placement().unwrap().columns(), sparse(n, 5.0, seed));
        let problem =
            blocking(n, |row, column| planted[row as usize - 1] == column || extra(row, column));
        let [searched, by_sat] = [Engine::Search, Engine::Sat]
            .map(|engine| listed(&problem, &by(engine)).into_iter().sorted().collect_vec());
        assert!(searched == by_sat && searched.iter().any(|columns| columns == planted));
        assert_eq!(problem.count(&by(Engine::Auto)).unwrap().count(), Some(by_sat.len() as u64));
    }
}

#[test]
fn hard_boards_get_the_verdict_of_sat_on_any_number_of_threads() {
    let mut verdicts = Vec::new();
    for seed in 0..12 {
        let problem = blocking(28, sparse(28, 6.6, seed));
        let [one, three] = [1, 3].map(|threads| problem.solve(&on_threads(threads)).unwrap());
        assert_eq!((one.outcome(), one.tries()), (three.outcome(), three.tries()));
        let by_sat = problem.solve(&by(Engine::Sat)).unwrap();
        assert_eq!(one.placement().is_some(), by_sat.placement().is_some(), "seed {seed}");
        verdicts.push(one.placement().is_some());
    }
    assert!(verdicts.contains(&true) && verdicts.contains(&false));
}

#[test]
fn rows_that_share_too_few_columns_are_refuted_without_trying_them() {
    let crowded = blocking(60, |row, column| row > 30 || column < 30);
    let answer = crowded.solve(&Options::default()).unwrap();
    assert!(matches!(answer.outcome(), Outcome::Impossible(_)) && answer.tries() < Some(100));
}

#[test]
fn one_crowded_row_does_not_stall_a_huge_board() {
    let empty = Problem::new(20_000).unwrap();
    let narrow = (2..=20_000).fold(empty, |problem, column| problem.block(19_000, column).unwrap());
    let answer = narrow.solve(&Options::default()).unwrap();
    assert_eq!(answer.placement().unwrap().columns()[18_999], 1);
    let answer = narrow.block(19_000, 1).unwrap().solve(&Options::default()).unwrap();
    assert!(matches!(answer.outcome(), Outcome::Impossible(_)));
}

#[test]
fn a_large_board_is_completed_however_many_queens_are_given() {
    let empty = Problem::new(2000).unwrap();
    let mut queens =
        empty.solve(&Options::default()).unwrap().placement().unwrap().queens().collect_vec();
    fastrand::Rng::with_seed(1).shuffle(&mut queens);
    for free in [0, 1, 10, 30, 60, 200, 1900] {
        let place = |problem: Problem, at: &Square| problem.place(at.row, at.column).unwrap();
        let answer = queens[free..].iter().fold(empty.clone(), place).solve(&Options::default());
        assert!(answer.unwrap().placement().is_some(), "{free} free rows");
    }
}

#[test]
fn a_limit_is_never_a_no() {
    let hurried = Limits::default().timeout(Duration::ZERO);
    let cramped = Limits::default().memory(1000);
    for engine in [Engine::Auto, Engine::Permutations, Engine::Shuffle, Engine::Search, Engine::Sat]
    {
        let solve =
            |limits: &Limits| Problem::new(100).unwrap().solve(&by(engine).limits(limits.clone()));
        assert_eq!(solve(&hurried).unwrap().outcome(), &Outcome::Unknown(Stop::Time));
        assert!(matches!(
            solve(&cramped).unwrap().outcome(),
            Outcome::Unknown(Stop::Memory { .. })
        ));
    }
    for n in [8, 24, 31, 32, 33] {
        let tally =
            Problem::new(n).unwrap().count(&by(Engine::Auto).limits(hurried.clone())).unwrap();
        assert_eq!((tally.count(), tally.distinct(), tally.stop()), (None, None, Some(Stop::Time)));
    }
    let first = Problem::new(40)
        .unwrap()
        .for_each(&Options::default(), |_| ControlFlow::Break(()))
        .unwrap();
    assert_eq!((first.count(), first.at_least()), (None, 1));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn all_engines_agree_with_a_plain_search(
        n in 1u32..=8,
        given in vec((0u32..840, 0u32..840), 0..3),
        blocked in vec((0u32..840, 0u32..840), 0..8),
        diagonals in vec((0u32..840, 0u32..2), 0..3),
    ) {
        let on_board = |squares: Vec<(u32, u32)>| squares.iter().map(|(r, c)| (r % n + 1, c % n + 1)).collect_vec();
        let (given, blocked) = (on_board(given), on_board(blocked));
        let diagonals = diagonals.iter().map(|&(index, kind)| [index % (2 * n - 1), kind]).collect_vec();
        let mut problem = Problem::from_csplib(&format!("n = {n} diags = {diagonals:?}"), None)?;
        problem = given.iter().try_fold(problem, |p, &(row, column)| p.place(row, column))?;
        problem = blocked.iter().try_fold(problem, |p, &(row, column)| p.block(row, column))?;
        let all = plain_search(n, |row, column| {
            given.iter().all(|&(r, c)| r != row || c == column)
                && !blocked.contains(&(row, column))
                && !diagonals.contains(&[row + column - 2, 1])
                && !diagonals.contains(&[row + n - 1 - column, 0])
        });
        for engine in [Engine::Auto, Engine::Permutations, Engine::Sat] {
            prop_assert_eq!(&listed(&problem, &by(engine)).into_iter().sorted().collect_vec(), &all);
            prop_assert_eq!(problem.count(&by(engine))?.count(), Some(all.len() as u64));
        }
        for engine in [Engine::Auto, Engine::Permutations, Engine::Shuffle, Engine::Repair, Engine::Search, Engine::Sat] {
            match problem.solve(&by(engine))?.outcome() {
                Outcome::Solved(placement) => prop_assert!(all.iter().any(|one| one == placement.columns())),
                Outcome::Impossible(_) => prop_assert!(all.is_empty()),
                Outcome::Unknown(stop) => prop_assert!(false, "{engine}: {stop}"),
            }
        }
    }

    #[test]
    fn the_check_names_a_pair_exactly_when_one_attacks(columns in (1u32..7).prop_flat_map(|n| vec(1..=n, n as usize))) {
        let is_legal = (0..columns.len()).all(|row| is_safe(&columns[..row], columns[row]));
        let placement = Placement::new(columns.clone())?;
        prop_assert_eq!(&placement.to_string().parse::<Placement>()?, &placement);
        match Problem::new(columns.len())?.check(&placement)? {
            Some(Fault::Attack(one, other)) => {
                prop_assert!([one, other].iter().all(|queen| placement.queens().contains(queen)));
                prop_assert!(one.row < other.row);
                prop_assert!([0, other.row - one.row].contains(&one.column.abs_diff(other.column)));
            }
            other => prop_assert!(other.is_none() && is_legal),
        }
    }

    #[test]
    fn the_readers_survive_any_text(text in "\\PC{0,40}|[0-9 ,\\[\\]=n\n#{}:-]{0,40}", place in 0usize..90, cut in 0usize..4) {
        let mut damaged = String::from("letting n = 8\nletting init = [[3, 3], [4, 1]]\nblocks = [[1,2]]\nnumdiags = 1 diags = [[4, 1]]");
        damaged.replace_range(place.min(85)..place.min(85) + cut, &text);
        for text in [text, damaged] {
            if let Ok(placement) = text.parse::<Placement>() {
                let n = placement.columns().len() as u32;
                prop_assert!(placement.columns().iter().all(|column| (1..=n).contains(column)));
            }
            prop_assert!(Problem::from_csplib(&text, None).map_or(true, |problem| problem.size() > 0));
        }
    }
}
