//! Counting, placing and completing queens, each beside a baseline. Name parts to run only those:
//! `cargo bench --bench queens -- place sat complete count`.

mod support;

use std::time::Duration;

use itertools::Itertools;
use pegplan::Limits;
use pegplan::queens::{Engine, Error, Options, Outcome, Placement, Problem};
use support::{command, seconds};

fn main() -> Result<(), Error> {
    let named = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect_vec();
    let parts =
        [("place", place as fn() -> _), ("sat", sat), ("complete", complete), ("count", count)];
    let mut wanted =
        parts.iter().filter(|(name, _)| named.is_empty() || named.iter().any(|n| n == name));
    wanted.try_for_each(|(_, part)| part())
}

fn heading(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
}

fn count() -> Result<(), Error> {
    heading(&["n", "All cores", "One thread", "Baseline", "Baseline / all cores"]);
    for n in [15, 16, 17] {
        let [all, one] =
            ["", " --threads 1"].map(|flag| command(5, &format!("queens {n} --count{flag}")));
        let mut found = 0;
        let baseline = seconds(1, || found = count_by_mirror(n));
        assert!([&all, &one].iter().all(|run| run.output.starts_with(&format!("{found} "))));
        let (all, one) = (all.seconds, one.seconds);
        println!("| {n} | {all:.3} s | {one:.3} s | {baseline:.2} s | {:.0} |", baseline / all);
    }
    Ok(())
}

/// The usual bitmask backtracking, with the first queen kept to the left half.
fn count_by_mirror(n: u32) -> u64 {
    fn below(all: u32, columns: u32, falling: u32, rising: u32) -> u64 {
        let (mut open, mut found) =
            (all & !(columns | falling | rising), u64::from(columns == all));
        while open != 0 {
            let queen = open & open.wrapping_neg();
            open ^= queen;
            found += below(all, columns | queen, (falling | queen) << 1, (rising | queen) >> 1);
        }
        found
    }
    let with_first = |column: u32| below((1 << n) - 1, 1 << column, 2 << column, 1 << column >> 1);
    (0..n.div_ceil(2))
        .map(|column| with_first(column) * if 2 * column + 1 == n { 1 } else { 2 })
        .sum()
}

fn place() -> Result<(), Error> {
    let sizes = [1_000_000, 10_000_000];
    let commands = sizes.map(|n| command(3, &format!("queens {n}")));
    heading(&["n", "Whole command", "Memory", "Placing and checking", "Baseline"]);
    for (n, whole) in sizes.into_iter().zip(commands) {
        let problem = Problem::new(n)?;
        assert_eq!(problem.check(&whole.output.parse()?)?, None);
        let own = seconds(3, || problem.solve(&Options::default()));
        let baseline = seconds(3, || {
            assert_eq!(Placement::new(place_by_swaps(n)).map(|placed| placed.attack()), Ok(None));
        });
        let (time, memory) = (whole.seconds, whole.mebibytes);
        println!("| {n} | {time:.3} s | {memory:.0} MiB | {own:.3} s | {baseline:.3} s |");
    }
    Ok(())
}

/// Sosic and Gu's method as usually written: random draws, a count for each diagonal, and swaps.
fn place_by_swaps(n: usize) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(0);
    let (mut columns, mut queens) = ((1..=n as u32).collect_vec(), vec![0i32; 4 * n + 1]);
    let lines = |row: usize, column: u32| [row + column as usize, 3 * n + row - column as usize];
    let mut filled = 0;
    for _ in 0..n * 308 / 100 {
        let drawn = random.usize(filled.min(n - 1)..n);
        let crossed = lines(filled, columns[drawn]);
        if filled < n && crossed.iter().all(|&line| queens[line] == 0) {
            columns.swap(filled, drawn);
            crossed.iter().for_each(|&line| queens[line] += 1);
            filled += 1;
        }
    }
    (filled..n).flat_map(|row| lines(row, columns[row])).for_each(|line| queens[line] += 1);
    let swap = |rows: [usize; 2], columns: &mut [u32], queens: &mut [i32]| {
        rows.iter().flat_map(|&row| lines(row, columns[row])).for_each(|line| queens[line] -= 1);
        columns.swap(rows[0], rows[1]);
        rows.iter().flat_map(|&row| lines(row, columns[row])).for_each(|line| queens[line] += 1);
    };
    let is_attacked = |row: usize, columns: &[u32], queens: &[i32]| {
        lines(row, columns[row]).iter().any(|&line| queens[line] > 1)
    };
    for row in filled..n {
        while is_attacked(row, &columns, &queens) {
            let rows = [row, (row + random.usize(1..n)) % n];
            swap(rows, &mut columns, &mut queens);
            if rows.iter().any(|&row| is_attacked(row, &columns, &queens)) {
                swap(rows, &mut columns, &mut queens);
            }
        }
    }
    columns
}

fn sat() -> Result<(), Error> {
    heading(&["At most one", "100 queens on varisat"]);
    for encoding in ["pairwise", "commander", "ladder", "product", "bitwise"] {
        let run = command(
            1,
            &format!("queens 100 --timeout 5 --encoding chained+at-most-one={encoding}"),
        );
        match run.output.parse::<Placement>() {
            Ok(_) => println!("| {encoding} | {:.2} s |", run.seconds),
            Err(_) => println!("| {encoding} | over 5 s |"),
        }
    }
    Ok(())
}

/// Random boards, about as crowded as makes them hardest.
fn complete() -> Result<(), Error> {
    heading(&["Five boards", "Possible", "Default engine", "SAT, up to 3 s each"]);
    let families = [
        (
            "28 rows, 6.8 squares open in each",
            (0..5).map(|seed| blocked(28, 6.8, seed)).collect_vec(),
        ),
        ("40 rows, 7.1 squares open in each", (0..5).map(|seed| blocked(40, 7.1, seed)).collect()),
        ("21 rows, 19 diagonals excluded", (0..5).map(|seed| diagonals(21, 19, seed)).collect()),
    ];
    let by_sat = Options::default()
        .engine(Engine::Sat)
        .limits(Limits::default().timeout(Duration::from_secs(3)));
    for (name, problems) in families {
        let (mut possible, mut undecided, mut own, mut baseline) = (0, 0, 0.0, 0.0);
        for problem in problems {
            let problem = problem?;
            let (answer, other) = (problem.solve(&Options::default())?, problem.solve(&by_sat)?);
            match other.outcome() {
                Outcome::Unknown(_) => undecided += 1,
                _ => assert_eq!(answer.placement().is_some(), other.placement().is_some()),
            }
            possible += usize::from(answer.placement().is_some());
            own += answer.elapsed().as_secs_f64();
            baseline += other.elapsed().as_secs_f64();
        }
        println!("| {name} | {possible} | {own:.3} s | {baseline:.2} s, {undecided} undecided |");
    }
    Ok(())
}

fn blocked(n: u32, open_in_a_row: f64, seed: u64) -> Result<Problem, Error> {
    let mut squares = (1..=n).cartesian_product(1..=n).collect_vec();
    fastrand::Rng::with_seed(seed).shuffle(&mut squares);
    let mut closed = squares.into_iter().skip((open_in_a_row * f64::from(n)) as usize);
    closed.try_fold(Problem::new(n as usize)?, |problem, (row, column)| problem.block(row, column))
}

fn diagonals(n: u32, excluded: usize, seed: u64) -> Result<Problem, Error> {
    let mut all = (0..2 * n - 1).flat_map(|index| [[index, 0], [index, 1]]).collect_vec();
    fastrand::Rng::with_seed(seed).shuffle(&mut all);
    Problem::from_csplib(&format!("n = {n} diags = {all:?}"), Some(excluded))
}
