//! States as JSON, from a notation short enough for tables.

use pegplan::welcome::{GameState, PlayerState, Variant};
use serde_json::{Value, json};

pub const LOTS: [usize; 3] = [10, 11, 12];
pub const POOL_LOTS: [[usize; 3]; 3] = [[2, 6, 7], [0, 3, 7], [1, 6, 10]];

/// A player state, such as `4b* 4* | 9p P / _ R 2 ; temps=3 scores=[8,"blank","blank"]`.
///
/// A `/` starts the next street. `_` is an empty lot, `R` a roundabout with its fences, `|` a fence
/// and `P` a park. After a number, `b` makes a bis, `p` adds a pool and `*` marks it used in a plan.
pub fn sheet(text: &str) -> Value {
    let (streets, counts) = text.split_once(';').unwrap_or((text, ""));
    let mut streets = streets.split('/');
    let streets = [0, 1, 2].map(|row| street(row, streets.next().unwrap_or("")));
    let mut state = json!({
        "agents": [0, 0, 0, 0, 0, 0], "city-plan-score": ["blank", "blank", "blank"],
        "refusals": 0, "streets": streets, "temps": 0,
    });
    for (key, value) in counts.split_whitespace().map(|count| count.split_once('=').unwrap()) {
        let key = if key == "scores" { "city-plan-score" } else { key };
        state[key] = serde_json::from_str(&value.replace('_', r#""blank""#)).unwrap();
    }
    state
}

fn street(row: usize, text: &str) -> Value {
    let mut lots = vec![json!([false, "blank", false]); LOTS[row] + 1];
    let (mut index, mut parks, mut pools) = (0, 0, [false; 3]);
    for word in text.split_whitespace() {
        match word {
            "|" => lots[index][0] = json!(true),
            "P" => parks += 1,
            _ => {
                lots[index][1] = match word.trim_end_matches(['b', 'p', '*']) {
                    "_" => json!("blank"),
                    "R" => {
                        (lots[index][0], lots[index + 1][0]) = (json!(true), json!(true));
                        json!("roundabout")
                    }
                    number if word.contains('b') => json!([number.parse::<u8>().unwrap(), "bis"]),
                    number => json!(number.parse::<u8>().unwrap()),
                };
                lots[index][2] = json!(word.contains('*'));
                if word.contains('p') {
                    pools[POOL_LOTS[row].iter().position(|&lot| lot == index).unwrap()] = true;
                }
                index += 1;
            }
        }
    }
    let homes = [&[lots[0][1].clone(), lots[0][2].clone()], &lots[1..LOTS[row]]].concat();
    json!({"homes": homes, "parks": parks, "pools": pools})
}

/// A game that offers 5 with `effect`, and 15 twice. Its plans ask for one estate of size 1, 2 and
/// 3, and score 8 or 4, 9 or 5, and 10 or 6. Only the last is won.
pub fn game(effect: &str) -> Value {
    let plan =
        |at: u8| json!({"criteria": [at], "position": at, "score1": 7 + at, "score2": 3 + at});
    json!({
        "city-plans": [plan(1), plan(2), plan(3)],
        "city-plans-won": [false, false, true],
        "construction-cards": [[5, "landscaper"], [15, "temp"], [15, "surveyor"]],
        "effects": [effect, "pool", "agent"],
    })
}

/// `state` with the value at a JSON pointer replaced.
pub fn with(mut state: Value, pointer: &str, value: Value) -> Value {
    *state.pointer_mut(pointer).unwrap() = value;
    state
}

pub fn read_game(game: &Value) -> GameState {
    GameState::from_json(&game.to_string()).unwrap()
}

pub fn read_sheet(sheet: &Value) -> PlayerState {
    PlayerState::from_json(&sheet.to_string(), Variant::Advanced).unwrap()
}
