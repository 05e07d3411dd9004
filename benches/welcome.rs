//! Moves checked a second, beside only parsing them, and the command's memory as its input grows.

mod support;

use itertools::Itertools;
use pegplan::welcome::{GameState, PlayerState, Variant, check, next_states};
use serde_json::Value;
use support::{seconds, stream};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut moves = Vec::new();
    let mut states = Vec::new();
    for line in include_str!("../tests/data/welcome/edge-moves.jsonl").lines() {
        let input = serde_json::from_str::<Value>(line)?["input"].take();
        let sheet =
            |index: usize| PlayerState::from_json(&input[index].to_string(), Variant::Advanced);
        if let (Ok(before), Ok(after)) = (sheet(1), sheet(2)) {
            states.push((GameState::from_json(&input[0].to_string())?, before, after));
            moves.push(input);
        }
    }
    let compact = moves.iter().map(|input| format!("{input}\n")).join("");
    let indented = moves.iter().map(|input| format!("{input:#}\n")).join("");

    println!("| Way | Moves | Moves a second | Memory |\n| --- | --- | --- | --- |");
    for (layout, text, copies) in
        [("", &compact, 20), ("", &compact, 1000), (", indented JSON", &indented, 200)]
    {
        let (cost, count) = (stream(5, "welcome --advanced", text, copies)?, copies * moves.len());
        let (rate, memory) = (count as f64 / cost.seconds, cost.mebibytes);
        println!("| Whole command{layout} | {count} | {rate:.0} | {memory:.1} MiB |");
    }

    let row = |way: &str, count: usize, seconds: f64| {
        println!("| {way} | {count} | {:.0} | |", count as f64 / seconds);
    };
    let parse = || compact.lines().flat_map(serde_json::from_str::<Value>).count();
    row("Only parsing, into `serde_json::Value`", moves.len(), seconds(201, parse));
    let judge =
        || states.iter().flat_map(|(game, before, after)| check(game, before, after)).count();
    row("`check` alone", moves.len(), seconds(201, judge));
    let list = || {
        states
            .iter()
            .flat_map(|(game, before, _)| next_states(game, before, Variant::Basic))
            .count()
    };
    row("`next_states` alone", list(), seconds(11, list));
    Ok(())
}
