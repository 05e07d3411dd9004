//! Random valid states, nearly full so that plans are in reach, and small changes to them.

use fastrand::Rng;
use itertools::Itertools;
use serde_json::{Value, json};

use super::sheet::{self, LOTS, POOL_LOTS};

const EFFECTS: [&str; 6] = ["surveyor", "agent", "landscaper", "pool", "temp", "bis"];

pub fn game(random: &mut Rng) -> Value {
    let specials = json!([
        [["all houses", 0], ["all houses", 2], "end houses", "7 temps", "5 bis"],
        [
            "two streets all parks",
            "two streets all pools",
            ["all pools all parks", 1],
            ["all pools all parks", 2],
            "all pools all parks one roundabout"
        ],
    ]);
    let mut plans = [1, 2, 3].map(|position| {
        let sizes = (0..random.usize(0..=2)).map(|_| random.u8(1..=4)).sorted().collect_vec();
        let criteria = specials[position - 1].get(random.usize(..10)).cloned().unwrap_or(json!(sizes));
        json!({"criteria": criteria, "position": position, "score1": random.u8(..3), "score2": random.u8(..3)})
    });
    random.shuffle(&mut plans);
    json!({
        "city-plans": plans,
        "city-plans-won": ([(); 3].map(|()| random.bool())),
        "construction-cards": ([(); 3].map(|()| json!([random.u8(1..=15), random.choice(EFFECTS)]))),
        "effects": ([(); 3].map(|()| random.choice(EFFECTS))),
    })
}

pub fn player(has_roundabouts: bool, random: &mut Rng) -> Value {
    let mut roundabouts = if has_roundabouts { random.usize(0..=2) } else { 0 };
    let streets = (0..3).map(|row| street(row, &mut roundabouts, random)).join("/");
    let agents = json!([1, 2, 3, 4, 4, 4].map(|most| random.u8(..=most)));
    let scores = [(); 3].map(|()| random.choice(["_", "_", "_", "1"]).unwrap()).join(",");
    let (refusals, temps) = (random.u8(..=3), random.u8(5..=11));
    sheet::sheet(&format!(
        "{streets}; agents={agents} scores=[{scores}] refusals={refusals} temps={temps}"
    ))
}

fn street(row: usize, roundabouts: &mut usize, random: &mut Rng) -> String {
    let [empty, bis, used] = [(); 3].map(|()| random.choice([0.0, 0.1, 0.1, 0.4]).unwrap());
    let (mut words, mut next, mut last, mut houses) = (Vec::new(), random.u8(..4), None, 0);
    for lot in 0..LOTS[row] {
        if random.f32() < 0.3 {
            words.push("|".to_owned());
            last = None;
        }
        let mark = if random.f32() < used { "*" } else { "" };
        words.push(if *roundabouts > 0 && random.f32() < 0.1 {
            (*roundabouts, next, last) = (*roundabouts - 1, random.u8(..9), None);
            "R".into()
        } else if next > 17 || random.f32() < empty {
            (next, last) = (next + random.u8(..3), None);
            "_".into()
        } else if let Some(number) = last.filter(|_| random.f32() < 2.0 * bis) {
            format!("{number}b{mark}")
        } else {
            let pool = if POOL_LOTS[row].contains(&lot) && random.f32() < 0.9 { "p" } else { "" };
            (last, next, houses) = (Some(next), next + 1, houses + 1);
            format!("{}{pool}{mark}", next - 1)
        });
    }
    let parks = houses.min(3 + row).saturating_sub(random.usize(..3) / 2);
    words.join(" ") + &" P".repeat(parks)
}

/// JSON pointers to every value below `value`.
pub fn pointers(value: &Value) -> Vec<String> {
    let children = match value {
        Value::Array(items) => {
            items.iter().enumerate().map(|(at, item)| (at.to_string(), item)).collect()
        }
        Value::Object(entries) => entries.iter().map(|(key, item)| (key.clone(), item)).collect(),
        _ => Vec::new(),
    };
    let below = |(step, child): (String, &Value)| {
        let rests = pointers(child).into_iter().chain([String::new()]);
        rests.map(move |rest| format!("/{step}{rest}"))
    };
    children.into_iter().flat_map(below).collect()
}

/// Changes one value of a sheet to a near one, which often leaves the sheet valid.
pub fn nudge(value: &mut Value, random: &mut Rng) {
    *value = match &*value {
        Value::Bool(flag) => json!(!flag),
        Value::Number(number) => match (number.as_u64().unwrap(), random.u8(..6)) {
            (_, 0) => json!("blank"),
            (number, 1) => json!([number, "bis"]),
            (number, 2 | 3) => json!(number.saturating_sub(1)),
            (number, _) => json!(number + 1),
        },
        Value::String(_) => match random.u8(..6) {
            0 => json!("roundabout"),
            1 => json!([random.u8(..18), "bis"]),
            2 => json!(random.u8(..3)),
            _ => json!(random.u8(..18)),
        },
        _ => return,
    };
}
