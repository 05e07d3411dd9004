//! The generator and the checker accept the same moves, and JSON round-trips.

use std::collections::HashSet;

use fastrand::Rng;
use itertools::Itertools;
use pegplan::welcome::{GameState, PlayerState, Variant, check, next_states};
use serde_json::{Value, json};

use super::random;
use super::sheet::{game, read_game, read_sheet, sheet, with};

fn positions(count: u64) -> impl Iterator<Item = (GameState, PlayerState, Variant, Rng)> {
    (0..count).map(|seed| {
        let mut random = Rng::with_seed(seed);
        let variant = if seed % 2 == 0 { Variant::Basic } else { Variant::Advanced };
        let game = read_game(&random::game(&mut random));
        (
            game,
            read_sheet(&random::player(variant == Variant::Advanced, &mut random)),
            variant,
            random,
        )
    })
}

fn value(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn each_generated_move_is_legal_and_comes_once() {
    let mut unseen = vec![
        "refusal",
        "roundabout",
        "surveyor",
        "agent",
        "landscaper",
        "pool",
        "temp",
        " bis",
        "3rd plan",
    ];
    for (game, before, variant, _) in positions(300) {
        let mut seen = HashSet::new();
        for after in next_states(&game, &before, variant).take(2000) {
            let context =
                || format!("[{},{},{}]", game.to_json(), before.to_json(), after.to_json());
            let turn =
                check(&game, &before, &after).unwrap_or_else(|why| panic!("{why}: {}", context()));
            unseen.retain(|word| !turn.to_string().contains(word));
            assert!(seen.insert(after.clone()), "{}", context());
        }
        for after in seen.iter().take(5) {
            assert_eq!(PlayerState::from_json(&after.to_json(), variant).as_ref(), Ok(after));
        }
    }
    assert_eq!(unseen, [""; 0]);
}

#[test]
fn a_mutated_move_is_legal_only_if_it_is_generated() {
    let (mut legal, mut illegal) = (0, 0);
    for (game, before, variant, mut random) in positions(200) {
        let listed = next_states(&game, &before, variant).take(5000).collect_vec();
        if listed.len() == 5000 {
            continue;
        }
        let is_listed: HashSet<_> = listed.iter().collect();
        let mut draw = || value(&random.choice(&listed).unwrap_or(&before).to_json());
        let starts = [value(&before.to_json()), draw(), draw(), draw()];
        let places = random::pointers(&starts[0]);
        for _ in 0..150 {
            let mut after = random.choice(&starts).unwrap().clone();
            for _ in 0..random.usize(1..=2) {
                if let Some(part) = after.pointer_mut(random.choice(&places).unwrap()) {
                    random::nudge(part, &mut random);
                }
            }
            // Parts of two legal moves make the most plausible illegal ones.
            let part = random.choice(["/streets/0", "/streets/1", "/city-plan-score"]).unwrap();
            if random.u8(..4) == 0 {
                after = with(
                    after,
                    part,
                    random.choice(&starts).unwrap().pointer(part).unwrap().clone(),
                );
            }
            let Ok(state) = PlayerState::from_json(&after.to_string(), variant) else { continue };
            let is_legal = check(&game, &before, &state).is_ok();
            assert_eq!(
                is_legal,
                is_listed.contains(&state),
                "[{},{},{after}]",
                game.to_json(),
                before.to_json()
            );
            *if is_legal { &mut legal } else { &mut illegal } += 1;
        }
    }
    assert!(legal > 1000 && illegal > 1000, "{legal} legal, {illegal} illegal");
}

#[test]
fn the_moves_of_an_empty_sheet_can_be_counted_by_hand() {
    let count = |effect| {
        next_states(&read_game(&game(effect)), &PlayerState::default(), Variant::Basic).count()
    };
    // A 15 on any of 33 lots: alone, with one of six agents, or on nine lots with a pool.
    let fifteens = 33 * 7 + 9;
    assert_eq!(count("landscaper"), fifteens + 33 * 2);
    assert_eq!(count("temp"), fifteens + 33 * 6);
    // Each of the 30 gaps takes a house and its bis in two ways.
    assert_eq!(count("bis"), fifteens + 33 + 30 * 2);
    // On the six end lots, one of the fences makes an estate for the first plan.
    assert_eq!(count("surveyor"), fifteens + 33 * 31 + 6);
}

#[test]
fn millions_of_claims_are_not_made_before_they_are_asked_for() {
    let street = |lots: u8| (1..=lots).join(" | ");
    let before = read_sheet(&sheet(&format!("{} / {} / {}", street(10), street(11), street(11))));
    let game = read_game(&with(game("bis"), "/city-plans/0/criteria", json!(vec![1; 16])));
    let thousandth = next_states(&game, &before, Variant::Basic).nth(1000).unwrap();
    assert!(check(&game, &before, &thousandth).unwrap().to_string().contains("claimed"));
}

#[test]
fn json_round_trips() {
    let random = &mut Rng::with_seed(1);
    for _ in 0..500 {
        let (game, sheet) = (random::game(random), random::player(true, random));
        assert_eq!(value(&read_game(&game).to_json()), game);
        assert_eq!(value(&read_sheet(&sheet).to_json()), sheet);
    }
}

/// Whatever is accepted must be written back the same, so nothing was misread or dropped.
#[test]
fn damaged_states_are_refused_or_read_as_written() {
    let random = &mut Rng::with_seed(2);
    let junk = json!([
        null,
        true,
        0,
        3,
        256,
        -1,
        1.5,
        "",
        "blank",
        "bis",
        [],
        [[]],
        [1, 2],
        [4, "bis"],
        {}
    ]);
    let read = |text: &str| {
        let game = GameState::from_json(text).map(|game| game.to_json());
        game.or_else(|_| {
            PlayerState::from_json(text, Variant::Advanced).map(|sheet| sheet.to_json())
        })
    };
    for round in 0..200 {
        let state =
            if round % 2 == 0 { random::game(random) } else { random::player(true, random) };
        let places = random::pointers(&state);
        for _ in 0..20 {
            let junk = random.choice(junk.as_array().unwrap()).unwrap().clone();
            let replaced = with(state.clone(), random.choice(&places).unwrap(), junk);
            let mut bytes = state.to_string().into_bytes();
            let place = random.usize(..bytes.len());
            bytes.splice(place..=place, (0..random.usize(..3)).map(|_| random.u8(..)));
            for text in [replaced.to_string(), String::from_utf8_lossy(&bytes).into_owned()] {
                if let Ok(written) = read(&text) {
                    assert_eq!(value(&written), value(&text));
                }
            }
        }
    }
}
