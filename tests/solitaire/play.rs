//! `plan play` with no terminal: one command a line.

use proptest::prelude::*;
use serde_json::json;

use crate::support::{plan, plan_with_input, seeded};

#[test]
fn the_last_line_is_what_apply_reads() {
    let problem = "--board triangle5 --goal 1";
    let run = plan_with_input(
        &format!("play {problem}"),
        "4-1\r\n\r\n# a remark\r\nHINT\r\nfinish\r\nquit\r\nundo\r\n",
    );
    assert!(
        run.code == 0 && run.out.contains("Hint: ") && run.out.contains("Won: that is the goal."),
        "{}",
        run.out
    );
    let jumps = run.out.lines().last().unwrap();
    assert!(jumps.starts_with("4-1 "));
    assert_eq!(plan_with_input(&format!("apply {problem} --jumps -"), jumps).code, 0);
}

#[test]
fn the_adviser_names_the_jump_that_lost() {
    let run = plan_with_input(
        "play --puzzle cross",
        "45-25\nwin\n25-45\nundo\n44-42\nCan I still win?\nfinish\n",
    );
    assert!(
        run.out.contains("Yes, the game can still be won: 4 more jumps can leave 1 peg."),
        "{}",
        run.out
    );
    assert_eq!(
        run.out.matches("The game cannot be won. Jump 1 (44-42) lost it; 45-25 would").count(),
        2
    );
    assert!(run.out.ends_with("\n44-42\n"));
    let hopeless = plan_with_input("play --vacant 44 --goal 44", "46-44\nhint\n").out;
    assert!(hopeless.contains("could not be reached from the start"), "{hopeless}");
}

#[test]
fn a_board_too_large_for_a_table_is_still_advised() {
    let run = plan_with_input("play --board wiegleb --goal 55 --json", "finish\n");
    assert_eq!(run.json()["final"], json!([55]));
}

#[test]
fn a_script_gets_the_same_hints_on_any_number_of_threads() {
    let script = "hint\n46-44 43-45 41-43 24-44\nhint\nundo\nfinish\n";
    let [one, two] = [1, 2].map(|threads| {
        plan_with_input(&format!("play --puzzle central --threads {threads}"), script).out
    });
    assert!(one == two && one.contains("Won"), "{one}{two}");
}

#[test]
fn a_refused_line_is_named_and_the_game_goes_on() {
    let run = plan_with_input("play --json", "35-37\n35-37\n15 35\n");
    assert!(
        run.code == 1 && run.err.contains("line 2: Nothing was played, because 35-37 is illegal"),
        "{}",
        run.err
    );
    assert_eq!(
        (&run.json()["jumps"], &run.json()["pegs"]),
        (&json!([[35, 37], [15, 35]]), &json!(34))
    );
    let run = plan_with_input("play", "dance\n35-55\njumps\n");
    assert!(run.code == 2 && run.err.contains("line 1: 'dance' is not a command"));
    assert!(run.out.contains("The legal jumps are 57-37 35-37."));
    assert_eq!(plan("play --start-file -").code, 2);
}

proptest! {
    #![proptest_config(seeded(25))]

    #[test]
    fn any_lines_end_in_a_legal_game(lines in prop::collection::vec("\\PC{0,12}|[1-9][- ][1-9]|[46]-1|[urn?wf]|[\\[\\]1,-]{1,6}", 0..30)) {
        let run = plan_with_input("play --board triangle5", lines.join("\n"));
        prop_assert!((0..=2).contains(&run.code), "{}", run.err);
        prop_assert_eq!(plan_with_input("apply --board triangle5 --jumps -", run.out.lines().last().unwrap()).code, 0);
    }
}
