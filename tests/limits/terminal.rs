//! What a terminal is shown, and a pipe is not.

use crate::process::Plan;

fn shown(script: &str) -> String {
    let (mut plan, mut terminal) = Plan::on_terminal(&format!("exec >&2; {script}"), false);
    plan.end();
    terminal.shown().replace('\r', "")
}

#[test]
fn an_answer_comes_with_its_start_and_finish() {
    let text = shown("plan --goal 23");
    assert!(text.contains("\nStart\n") && text.contains("\nFinish\n"), "{text}");
    assert_eq!(text.matches("15 25 35 45 55 65 75").count(), 2, "{text}");
    assert!(!shown("plan --goal 23 | cat").contains("Finish"));
}

#[test]
fn an_impossible_goal_says_where_a_peg_can_end_instead() {
    let text = shown("plan --start 35,45 --goal 44");
    assert!(text.contains("\nGoal\n") && text.contains("end on 25 55, and nowhere else"), "{text}");
    assert!(shown("plan --start 35,55 --goal 44").contains("No game from this start ends"));
}

#[test]
fn puzzles_are_drawn() {
    let text = shown("plan generate --board triangle5 --pegs 4 --count 2");
    assert!(text.contains("Puzzle 2 (easy): leave ") && !text.contains('{'), "{text}");
}

#[test]
fn a_long_wait_for_a_puzzle_shows_progress() {
    let text = shown("plan generate --board hexagon6 --pegs 80 --grade easy --count 3 --timeout 2");
    assert!(text.contains("making puzzle 1 of 3"), "{text}");
}
