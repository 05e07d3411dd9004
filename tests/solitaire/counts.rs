//! Counts, fewest moves and hints against known figures.

use serde_json::{Value, json};

use crate::support::plan;

fn answer(arguments: &str) -> Value {
    let run = plan(&format!("{arguments} --json"));
    assert_eq!(run.code, 0, "plan {arguments}: {}{}", run.out, run.err);
    run.json()
}

#[test]
fn the_english_puzzles() {
    let puzzles = [
        ("cross", "2", 5),
        ("plus", "16", 6),
        ("fireplace", "4", 8),
        ("pyramid", "5071224", 8),
        ("arrow", "1942100", 9),
        ("diamond", "51986959602344", 8),
    ];
    for (name, solutions, moves) in puzzles {
        assert_eq!(answer(&format!("count --puzzle {name}"))["solutions"], solutions, "{name}");
        for engine in ["auto", "exact"] {
            let shortest = answer(&format!("--puzzle {name} --minimize moves --engine {engine}"));
            assert_eq!(
                [&shortest["moves"], &shortest["lower_bound"], &shortest["optimal"]],
                [&json!(moves), &json!(moves), &json!(true)]
            );
        }
    }
}

/// OEIS A335656, Durango Bill's count, and Bergholt's 18 moves, which Beasley proved shortest.
#[test]
fn the_english_central_game() {
    let counts = answer("count --board english --goal 44");
    assert_eq!([&counts["reachable"], &counts["winning"]], [187_636_299, 13_428_122]);
    assert_eq!(counts["solutions"], "40861647040079968");
    assert_eq!(counts["finishes"], json!([47, 14, 44, 74, 41]));
    assert_eq!(
        counts["by_pegs"].as_array().unwrap()[29..],
        [json!(60), json!(12), json!(4), json!(1)]
    );
    assert_eq!(answer("--board english --goal 44 --minimize moves")["moves"], 18);
}

#[test]
fn solutions_are_counted_where_the_reachable_positions_are_too_many() {
    let problem = "count --board wiegleb --vacant 55 --goal";
    let after = &answer("apply --board wiegleb --vacant 55 --jumps '35-55 65-45'")["final"];
    let counts = answer(&format!("{problem} '{after}' --memory 8M"));
    assert_eq!((&counts["winning"], &counts["solutions"]), (&json!(3), &json!("1")));
    assert!(counts.get("reachable").is_none() && counts["reachable_stopped"].is_object());
    let text = plan(&format!("{problem} '{after}' --memory 8M")).out;
    assert!(text.contains("Reachable positions: not counted") && text.contains("Solutions: 1"));
}

#[test]
fn a_whole_french_game_is_counted_in_half_the_tables_size() {
    let counts = answer("count --vacant 37 --memory 512M");
    assert_eq!(
        (&counts["reachable"], &counts["finishes"]),
        (&json!(3_049_878_082u64), &json!([57, 24, 54, 51]))
    );
    assert_eq!(counts.get("solutions"), None);
}

/// Durango Bill's counts, and OEIS A127500.
#[test]
fn triangles() {
    for (vacant, solutions) in [(1, "29760"), (2, "14880"), (4, "85258"), (5, "1550")] {
        assert_eq!(
            answer(&format!("count --board triangle5 --vacant {vacant} --solutions"))["solutions"],
            solutions
        );
    }
    assert_eq!(answer("count --board triangle5 --goal 1")["solutions"], "6816");
    for (side, vacancies, moves) in
        [(4, &[1, 2, 5][..], 5), (5, &[1, 2, 4, 5], 9), (6, &[1, 2, 4, 5, 8], 9)]
    {
        let games = vacancies.iter().map(|vacant| {
            answer(&format!("--board triangle{side} --vacant {vacant} --minimize moves"))
        });
        assert_eq!(
            games.filter(|game| game["pegs"] == 1).filter_map(|game| game["moves"].as_u64()).min(),
            Some(moves)
        );
    }
}

#[test]
fn an_impossible_goal_has_no_solutions_and_no_winning_jumps() {
    for goal in ["51", "35,45,34,44,46", "''"] {
        let counts = answer(&format!("count --goal {goal}"));
        assert_eq!((&counts["winning"], &counts["solutions"]), (&json!(0), &json!("0")));
        assert_eq!(answer(&format!("jumps --winning --goal {goal}"))["jumps"], json!([]));
    }
    assert_eq!(answer("count --start '' --goal ''")["solutions"], "1");
}

#[test]
fn winning_jumps_are_those_after_which_the_goal_is_still_solved() {
    let start = "--board english --vacant 44,46,25,35";
    for goal in ["", "--goal 47,44"] {
        let pegs =
            |arguments: String| plan(&format!("{arguments} {goal} --json")).json()["pegs"].clone();
        let best = pegs(start.into());
        let mut expected = answer(&format!("jumps {start}"))["jumps"].as_array().unwrap().clone();
        expected.retain(|jump| {
            let after = &answer(&format!("apply {start} --jumps '{jump}'"))["final"];
            !best.is_null() && pegs(format!("--board english --start '{after}'")) == best
        });
        assert_eq!(answer(&format!("jumps --winning {start} {goal}"))["jumps"], json!(expected));
    }
    assert_eq!(answer("jumps --winning --puzzle cross")["jumps"], json!([[45, 25], [45, 65]]));
}

#[test]
fn fewest_moves_are_printed_as_moves() {
    let text = plan("--goal 23 --minimize moves").out;
    assert!(
        text.contains("(2 moves)") && text.lines().last().unwrap().split(' ').count() == 2,
        "{text}"
    );
    assert_eq!(plan("--goal 23 --minimize moves --engine sat").code, 2);
}

#[test]
fn a_stopped_search_for_moves_gives_its_best_line_and_a_bound() {
    let run = plan("--board english --goal 44 --minimize moves --memory 2M --json");
    let answer = run.json();
    assert_eq!(
        (run.code, &answer["status"], &answer["optimal"], &answer["final"]),
        (3, &json!("unknown"), &json!(false), &json!([44]))
    );
    assert!(
        (8..=18).contains(&answer["lower_bound"].as_u64().unwrap())
            && answer["moves"].as_u64() >= Some(18),
        "{answer}"
    );
}

#[test]
fn a_count_that_does_not_fit_names_memory_that_is_enough() {
    let run = plan("count --board english --memory 1M --json");
    assert_eq!((run.code, &run.json()["status"]), (3, &json!("unknown")));
    assert_eq!(
        answer(&format!("count --board english --memory {}", run.json()["stopped"]["needed"]))["reachable"],
        187_636_299
    );
}

#[test]
fn a_line_is_found_in_parts_where_the_table_does_not_fit() {
    assert_eq!(
        answer("--board english --goal 44 --engine exact --memory 80M")["final"],
        json!([44])
    );
    assert_eq!(answer("--board english --engine exact --memory 80M")["pegs"], 1);
}

#[test]
fn the_answer_does_not_depend_on_the_threads() {
    for problem in [
        "--board english --goal 44 --engine exact",
        "--puzzle diamond --minimize moves",
        "--board wiegleb --goal 55",
    ] {
        let [one, many] = [1, 5]
            .map(|threads| answer(&format!("{problem} --threads {threads}"))["jumps"].clone());
        assert_eq!(one, many, "{problem}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn memory_that_the_system_refuses_is_unknown_and_no_abort() {
    let script = r#"ulimit -v 120000; exec "$0" count --vacant 46 --json --threads 1"#;
    let output = std::process::Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_plan")])
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(3), "{output:?}");
    assert_eq!(
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["stopped"]["kind"],
        "memory"
    );
}
