//! The Hanoi library against plain rules, breadth-first search and published numbers.

mod plain;

use std::collections::HashSet;
use std::time::Duration;

use itertools::{Itertools, iproduct};
use num_bigint::BigUint;
use pegplan::hanoi::{Hanoi, HanoiError, Move, Position, Rods, Route};
use pegplan::{Limits, SatOptions, Stop};
use proptest::prelude::*;

fn game(position: &str, rods: Rods) -> Hanoi {
    Hanoi::at(Position::parse(position, rods).unwrap())
}

fn pairs(moves: impl IntoIterator<Item = Move>) -> Vec<(u8, u8)> {
    moves.into_iter().map(|step| (step.from, step.to)).collect()
}

/// Replays the route by the plain rules, and returns its length.
fn checked(route: &Route, start: &str, target: &str) -> u64 {
    let mut path = vec![start.to_owned()];
    for step in route.moves() {
        path.push(plain::after(&path[path.len() - 1], step.from, step.to).expect("a legal move"));
    }
    assert_eq!(path[path.len() - 1], target);
    assert!(route.path().map(|position| position.to_string()).eq(path.iter().cloned()));
    assert_eq!(route.length().to_u64(), Some(path.len() as u64 - 1));
    path.len() as u64 - 1
}

/// Checks the route from `start` to every `stride`th position, and returns the sum of the lengths.
fn routes_from(start: &str, rods: Rods, stride: usize) -> u64 {
    let distances = plain::distances(start, rods.count());
    let length = |(target, distance): (String, u64)| {
        let route = game(start, rods).route_to(&target).unwrap();
        assert_eq!(checked(&route, start, &target), distance, "{start} to {target}");
        assert!(route.is_optimal());
        distance
    };
    distances.into_iter().sorted().step_by(stride).map(length).sum()
}

#[test]
fn three_rods_equal_breadth_first_search_on_every_pair_up_to_five_disks() {
    for (disks, total) in (1..).zip([6, 144, 2838, 53160, 975678]) {
        let starts = plain::positions(disks, 3);
        assert_eq!(starts.iter().map(|at| routes_from(at, Rods::Three, 1)).sum::<u64>(), total);
    }
}

#[test]
fn four_rods_equal_breadth_first_search() {
    for start in (1..=4).flat_map(|disks| plain::positions(disks, 4)) {
        routes_from(&start, Rods::Four, 1);
    }
    // These cross the pages of the search's table.
    for start in ["AAAAAAAA", "ABCDDCBA", "BAAAAAAC"] {
        routes_from(start, Rods::Four, 997);
    }
}

#[test]
fn the_largest_disk_moves_twice_where_that_is_shorter() {
    let route = |start, target| game(start, Rods::Three).route_to(target).unwrap();
    assert_eq!(pairs(route("ABB", "BAA").moves()), [(1, 3), (2, 3), (2, 1), (3, 1), (3, 2)]);
    assert_eq!(route("ABBBBBBBBB", "BAAAAAAAAA").moves().count(), 513);
    assert_eq!(route("AABCB", "CCCCC").moves().count(), 30);
}

#[test]
fn distances_are_exact_for_thousands_of_disks() {
    let length = |start: &str, target: &str| {
        game(start, Rods::Three).route_to(target).unwrap().length().to_string()
    };
    let power = BigUint::from(2u8).pow(5000);
    let [a, b, c] = ["A", "B", "C"].map(|letter| letter.repeat(5000));
    assert_eq!(length(&a, &c), (&power - 1u8).to_string());
    assert_eq!(length(&format!("A{b}"), &format!("B{a}")), (power + 1u8).to_string());
    assert_eq!(length(&format!("A{b}"), &format!("C{b}")), "1");
}

#[test]
fn tall_towers_begin_like_short_ones_of_their_parity() {
    for disks in [30, 31, 32, 33, 64, 65, 100_000] {
        let moves =
            |disks| Hanoi::new(disks).unwrap().route_to(&"C".repeat(disks)).unwrap().moves();
        assert!(moves(disks).take(1023).eq(moves(10 + disks % 2).take(1023)), "{disks}");
    }
}

#[test]
fn four_rod_towers_follow_the_frame_stewart_recurrence() {
    let mut least = vec![0u128];
    for disks in 1..=120 {
        least.push((0..disks).map(|k| 2 * least[k] + (1 << (disks - k)) - 1).min().unwrap());
        let (start, target) = ("B".repeat(disks), ["A", "C", "D"][disks % 3].repeat(disks));
        let route = game(&start, Rods::Four).route_to(&target).unwrap();
        assert_eq!(route.length().to_string(), least[disks].to_string());
        if disks <= 50 {
            checked(&route, &start, &target);
        }
    }
    assert_eq!([least[4], least[12], least[30]], [9, 81, 1025]);
}

#[test]
fn the_search_takes_twelve_disks_and_short_routes_among_many() {
    // After the first move of a shortest route, the rest is one shorter.
    let (start, target) = ("AAAAAAAAAAAB", "DDDDDDDDDDDD");
    assert_eq!(checked(&game(start, Rods::Four).route_to(target).unwrap(), start, target), 80);
    let [start, target] = ["A", "D"].map(|rod| format!("CCC{rod}{}", "B".repeat(31)));
    assert_eq!(pairs(game(&start, Rods::Four).route_to(&target).unwrap().moves()), [(1, 4)]);
    let too_many = game(&"AB".repeat(17), Rods::Four).route_to(&"D".repeat(34));
    assert!(matches!(too_many, Err(HanoiError::Input(why)) if why.contains("34 disks")));
}

#[test]
fn a_limit_is_an_error_of_its_own() {
    let route =
        |limits| game(&"AB".repeat(12), Rods::Four).limits(limits).route_to(&"D".repeat(24));
    let timed = route(Limits::default().timeout(Duration::from_millis(5)));
    assert!(matches!(timed, Err(HanoiError::Stopped(Stop::Time))));
    let small = route(Limits::default().memory(1 << 20));
    assert!(matches!(small, Err(HanoiError::Stopped(Stop::Memory { .. }))));
}

#[test]
fn a_search_asks_for_the_memory_of_its_next_step() {
    let game =
        game("CBBBBBBBBBBBBBBAAAAAAAAA", Rods::Four).limits(Limits::default().memory(1 << 20));
    let Err(HanoiError::Stopped(Stop::Memory { needed })) =
        game.route_to("DBBBBBBBBBBBBBBCCCCCCCCC")
    else {
        panic!("one mebibyte is too little");
    };
    assert!(needed > 1 << 20 && needed < 50 << 20, "{needed}");
}

#[test]
fn the_game_plays_exactly_the_legal_moves() {
    for (rods, count) in [(Rods::Three, 3), (Rods::Four, 4)] {
        for start in plain::positions(3, count) {
            for (from, to) in iproduct!([0, 1, 2, 3, 4, 5, 255], [0, 1, 2, 3, 4, 5, 255]) {
                let exist = [from, to].iter().all(|rod| (1..=count).contains(rod));
                let expected = exist.then(|| plain::after(&start, from, to)).flatten();
                let mut game = game(&start, rods);
                assert_eq!(pairs(game.possible_moves()).contains(&(from, to)), expected.is_some());
                assert_eq!(game.play((from, to)), expected.is_some());
                assert_eq!(game.position().as_str(), expected.as_ref().unwrap_or(&start));
            }
        }
    }
    let game = game("aabcb", Rods::Three);
    assert_eq!(pairs(game.possible_moves()), [(2, 1), (3, 1), (2, 3)]);
    assert_eq!(game.to_string(), "[5, 4]-[3, 1]-[2]");
}

#[test]
fn the_graph_has_every_move_once() {
    let edges = ["\"A\"--\"B\"", "\"A\"--\"C\"", "\"B\"--\"C\""];
    let edges = edges.map(|edge| format!("{edge}   [label=\"1.0\"]\n")).concat();
    let one_disk = Hanoi::new(1).unwrap().graph_of_positions(false).unwrap();
    assert_eq!(one_disk, format!("graph {{\nnode [style=filled]\n{edges}}}"));

    for (rods, count) in [(Rods::Three, 3), (Rods::Four, 4)] {
        let distances = plain::distances("ABCA", count);
        let name = |position: &String| format!("{position}({}.0)", distances[position]);
        let expected: HashSet<_> = iproduct!(distances.keys(), 1..=count, 1..=count)
            .filter_map(|(at, from, to)| Some((name(at), name(&plain::after(at, from, to)?))))
            .filter(|(one, other)| one < other)
            .collect();
        let dot = game("ABCA", rods).graph_of_positions(true).unwrap();
        let ends = |line: &str| line.split('"').skip(1).step_by(2).map(String::from).next_tuple();
        let printed: Vec<(String, String)> = dot.lines().filter_map(ends).collect();
        assert_eq!(printed.len(), expected.len());
        assert_eq!(HashSet::from_iter(printed), expected);
    }
}

proptest! {
    #![proptest_config(crate::support::seeded(24))]

    #[test]
    fn sat_finds_routes_as_short_as_the_direct_methods(
        start in "[ABC]{4}", target in "[ABC]{4}", four_rods: bool,
        encoding in prop::sample::select(&["sequential", "classical", "parallel", "chained"]),
    ) {
        let game = game(&start, if four_rods { Rods::Four } else { Rods::Three });
        let route = game.route_by_sat(&target, &SatOptions::new(Some(encoding), None)?)?;
        let length = checked(&route, &start, &target);
        prop_assert_eq!(route.is_optimal(), ["sequential", "classical"].contains(&encoding));
        let distance = game.route_to(&target)?.length().to_u64().unwrap();
        prop_assert!(length == distance || length > distance && !route.is_optimal());
    }
}

proptest! {
    #![proptest_config(crate::support::seeded(2000))]

    #[test]
    fn any_text_is_a_position_or_an_error(text in "\\PC{0,12}|[a-dA-D ]{0,6}|(?s).{0,4}") {
        let letters = text.trim().to_ascii_uppercase();
        let valid = !letters.is_empty() && letters.chars().all(|letter| "ABC".contains(letter));
        let read = Position::parse(&text, Rods::Three).ok().map(|position| position.to_string());
        prop_assert_eq!(read, valid.then_some(letters));
    }
}
