//! Holes and jumps as people write them, and answers that say what was read.

use std::rc::Rc;

use itertools::Itertools;
use pegplan::solitaire::{Board, Options, Problem};
use serde_json::json;

use crate::support::{plan, plan_with_input};

const NOTATIONS: [&str; 5] = ["digits", "algebraic", "from-1", "from-0", "row-column"];

fn read(board: &str, text: &str) -> String {
    match Board::named(board).unwrap().parse_jumps(text) {
        Ok(pairs) => pairs.iter().map(|(from, to)| format!("{from}-{to}")).join(" "),
        Err(error) => error.to_string(),
    }
}

#[test]
fn published_lists_read_alike() {
    for text in [
        "4-1, 6-4, 1-6.",
        "1. 4-1\n2. 6-4\n3. 1-6\n",
        "1. 4-1 2. 6-4 3. 1-6",
        "1.4-1 2.6-4 3.1-6",
        "1. 4-1\n1. 6-4\n1. 1-6",
        "1) 4 -> 1\n2) 6 --> 4\n3) 1 => 6",
        "(1) 4\u{2192}1 (2) 6\u{21d2}4 (3) 1\u{2013}6",
        "0: 4 1\n1: 6 4\n2: 1 6",
        "1. 4 1 2. 6 4 3. 1 6",
        "1\t4\t1\n2\t6\t4\n3\t1\t6",
        "1,4,2,1\n2,6,5,4\n3,1,3,6",
        "#1 4-1\n#2 6-4\n#3 1-6",
        "Move 1 - 4 to 1\nMove 2 - 6 to 4\nMove 3 - 1 to 6",
        "Step 1: Move peg 4 to hole 1.\nStep 2: Move peg 6 to hole 4.\nStep 3: Move peg 1 to hole 6.",
        "Move 1: 4-1, Move 2: 6-4, Move 3: 1-6",
        "Move 1: from 4 to 1; move 2: from 6 to 4; move 3: from 1 to 6",
        "4 to 1. 6 to 4. 1 to 6.",
        "4 1. 6 4. 1 6.",
        "4 to 1, then 6 to 4, and finally 1 to 6!",
        "4 to 1 and 6 to 4 and 1 to 6",
        "Jump 4 over 2 into 1. 6 jumps over 5 to 4. 1 jumps 3 to 6.",
        "(4,2,1) (6,5,4) (1,3,6)",
        "[(4, 2, 1), (6, 5, 4), (1, 3, 6)]",
        "4-2-1 6-5-4 1-3-6",
        "[4/2/1, 6/5/4, 1/3/6]",
        "4 2 1\n6 5 4\n1 3 6",
        "4 1, 6 4, 1 6",
        "4,1 6,4 1,6",
        "4, 1\n6, 4\n1, 6",
        "1:4-1 2:6-4 3:1-6",
        "4-1 / 6-4 / 1-6",
        "Peg 4 jumps over peg 2 and lands in hole 1\nfrom 6 to 4 over 5\n1 to 6, removing 3",
        "a3xa1 c3xa3 A1-\nC3",
        "4x1 6x4 1x6",
        "(4) -> (1), (6) -> (4), (1) -> (6)",
        "jump(4,2,1), jump(6,5,4), jump(1,3,6).",
        "From: 4 To: 1\nFrom: 6 To: 4\nFrom: 1 To: 6",
        r#"[{"from":4,"over":2,"to":1},{"from":6,"to":4,"over":5},{"from": 1, "to": 6}]"#,
        "[\n [\n  4.0,\n  1.0\n ],\n [6, 4], [1, 6]\n]",
    ] {
        assert_eq!(read("triangle5", text), "4-1 6-4 1-6", "{text}");
    }
}

#[test]
fn a_move_is_told_from_a_triple_and_from_a_number() {
    for (text, jumps) in [
        ("1-4-6", "1-4 4-6"),
        ("1 6-1", "6-1"),
        ("1 4 6", "1-4 4-6"),
        ("1-2-4-5-6", "1-4 4-6"),
        ("1-4-6\n2-7-9", "1-4 4-6 2-7 7-9"),
        ("1 - 4 - 6\n2 - 7", "1-4 4-6 2-7"),
        ("1 3 6\n2 4 7", "1-6 2-7"),
        ("1 4\n2 7", "1-4 2-7"),
        ("1. 6 to 1. 2. 7 to 2. 3. 10 to 3.", "6-1 7-2 10-3"),
    ] {
        assert_eq!(read("triangle5", text), jumps, "{text}");
    }
}

#[test]
fn nothing_in_a_list_is_passed_over() {
    for (text, words) in [
        ("4-1 6. 13-4", "jump 2 starts on 6"),
        ("1. 4-1 2.", "jump 2 starts on 2"),
        ("4 1 6 4", "no dash"),
        ("1 6 4 1", "no dash"),
        ("4 over 5 to 1", "cannot pass over 5"),
        ("4 over 2 to 6", "cannot pass over 2"),
        ("4-1 (7)", "jump 2 starts on 7"),
        ("1.) 4>1 2.) 6>4 3.) 1>6", "brackets do not match"),
        ("Solution:\n\n- 4 to 1\n- 6 to 4\n* 1 to 6", "a hole on each side"),
        ("Moves: 4-1, 6-4, 1-6 (3 moves)", "jump 4 starts on 3"),
        (
            "Peg 4 jumps over peg 2 and lands in hole 1\n6 over 5\n1 to 6, removing 3",
            "jump 2 starts on 6",
        ),
        (
            "Move the peg in position 4 to position 1\nfrom 6 to 4 over 5\n1-6 (3)",
            "jump 4 starts on 3",
        ),
        ("4:1 6:4 1:6", "no landing hole"),
        ("**1.** 4-1\n**2.** 6-4\n**3.** 1-6", "a hole on each side"),
        ("4 to 1 (over 2), take peg 6 and jump to 4, 1 to 6 (removing 3)", "a hole on each side"),
        ("4to1 6to4 1to6", "'4to1' is not a hole"),
        ("(jump-4-1)\n(jump-6-4)\n(jump-1-6)", "a hole on each side"),
        ("From To\n4 1\n6 4\n1 6", "a hole on each side"),
        (
            "| Move | From | Over | To |\n|---|---|---|---|\n| 1 | 4 | 2 | 1 |\n| 2 | 6 | 5 | 4 |\n| 3 | 1 | 3 | 6 |",
            "a hole on each side",
        ),
        ("a3a1 c3xa3 A1-\nC3", "'a3a1' is not a hole"),
        ("[1,4,6,1]", "no dash"),
        ("1:4 2:7", "jump 1 starts on 4"),
        ("1 4 6\n2 7 9", "its first column may be"),
        ("4 to", "a hole on each side"),
        ("1 <- 4", "'<' is not a hole"),
        ("1 from 4", "jump 1 starts on 1"),
        (r#"{"to":1,"from":4}"#, "a hole on each side"),
        ("4-1 not 6-4", "'not' is not a hole"),
        ("4-16", "counted row by row from 1 at the top to 15"),
    ] {
        assert!(read("triangle5", text).contains(words), "{text}: {}", read("triangle5", text));
    }
    assert!(read("english", "29-17").contains("column*10 + row from the bottom left"));
}

#[test]
fn each_notation_reads_and_prints_its_own_names() {
    for (notation, vacant, jumps, answer) in [
        ("from-1", "17", "29-17, 22-24", "29-17"),
        ("from-0", "16", "1. 28 to 16 2. 21 to 23", "28-16"),
        ("row-column", "3,3", "(5,3)->(3,3) (4,1)->(4,3)", "5,3-3,3"),
        ("row-column", "(3, 3)", "1. 5,3 to 3,3. 2. 4,1 to 4,3.", "5,3-3,3"),
        ("row-column", "[[3,3]]", "[[[5,3],[4,3],[3,3]], [4,1,4,3]]", "5,3-3,3"),
        ("row-column", "3 3", "5 3 3 3\n(4, 1) (4, 3)", "5,3-3,3"),
        ("algebraic", "centre", "42-44 b5-d5", "d6-d4"),
        ("digits", "Center", "d6-d4 b5-d5", "42-44"),
    ] {
        let problem = format!("--board english --notation {notation} --vacant '{vacant}'");
        let run = plan_with_input(&format!("apply {problem} --json --jumps -"), jumps);
        let end = plan("show --board english --vacant 42,23,33 --json").json()["start"].clone();
        assert_eq!(run.json()["final"], end, "{jumps}");
        assert_eq!(plan(&format!("jumps {problem}")).out.lines().last(), Some(answer));
    }
}

#[test]
fn what_is_printed_in_a_notation_is_read_in_it_and_stored_data_stays_the_same() {
    let problems = ["--puzzle cross", "--board triangle5", "--board rect10x2 --start a1,b1,d1"];
    for (problem, notation) in problems.into_iter().cartesian_product(NOTATIONS) {
        let flags = format!("{problem} --notation {notation}");
        let moves = plan(&flags)
            .out
            .lines()
            .skip_while(|line| !line.starts_with("Solved"))
            .skip(1)
            .join("\n");
        let applied = plan_with_input(&format!("apply {flags} --json --jumps -"), moves);
        assert_eq!(applied.json()["final"], plan(&format!("{problem} --json")).json()["final"]);
        assert_eq!(
            plan(&format!("{flags} --dimacs -")).out,
            plan(&format!("{problem} --notation digits --dimacs -")).out
        );
        let picture = plan(&format!("show {problem}")).out;
        let pictured =
            plan_with_input(&format!("show --start-file - --notation {notation}"), &*picture);
        assert_eq!(pictured.out, picture);
    }
}

#[test]
fn answers_name_the_board_in_the_notation_that_was_typed() {
    for (arguments, words) in [
        ("--vacant d4 --goal d4", "On the French board of 37 holes, from 36 pegs with d4 vacant."),
        ("--board european --goal b5", "b3-b5"),
        ("--puzzle cross --goal d4", "leaving 1 peg on d4"),
        ("--board german --start centre --goal centre", "Wiegleb board of 45 holes"),
        ("--board triangle7 --start centre", "1 peg on 13"),
        ("--board triangle5 --start centre", "none in its middle"),
        ("count --board triangle4", "triangle4 board of 10 holes"),
        ("jumps --puzzle cross", "English board of 33 holes"),
        ("apply --jumps c3-c5,c3-e3", "jump 2 (c3-e3) is illegal: there is no peg on c3"),
        ("play --notation from-0", "36 pegs with 0 vacant"),
        ("--puzzle cross --notation row-column --html -", ">3,3</text>"),
        ("boards english --notation from-1", "31 32 33"),
    ] {
        let run = plan(arguments);
        assert!(
            format!("{}{}", run.out, run.err).contains(words),
            "{arguments}: {}{}",
            run.out,
            run.err
        );
    }
    let pictured = plan_with_input("--start-file -", "X X O\nX X ~\n").out;
    assert!(pictured.starts_with("On a custom board of 5 holes"), "{pictured}");
    assert_eq!(plan("--start d3,d2 --goal d4 --json").json()["jumps"], json!([[46, 44]]));
}

#[test]
fn a_puzzle_is_drawn_without_its_answer() {
    let sheet = plan("show --puzzle cross --svg - --title 'A & B'").out;
    assert!(sheet.starts_with("<svg") && sheet.contains("<title>A &amp; B</title>"));
    assert!(sheet.contains("Start: 6 pegs") && sheet.contains("Goal: 1 peg"));
    assert!(!sheet.contains("class=\"arrow\""));
    assert_eq!(plan("show --svg - --json").code, 2);
}

#[test]
fn a_board_plays_an_answers_jumps_and_any_list_of_pairs() {
    let problem = Problem::named("cross").unwrap();
    let (board, start, goal) = (problem.board(), problem.start(), problem.goal().unwrap());
    let answer = problem.solve(&Options::default()).unwrap();
    assert_eq!(board.play(start, answer.jumps()), Ok(goal));
    assert_eq!(board.take_back(goal, answer.jumps()), Ok(start));
    let pairs = answer.jumps().iter().map(|jump| (jump.from, jump.to)).collect_vec();
    assert_eq!(board.play(start, &pairs), Ok(goal));
    assert_eq!(board.play(start, &[pairs[0]]), board.play(start, &pairs[..1]));
    assert_eq!(board.play(start, &Rc::new(pairs)), Ok(goal));
    assert_eq!(board.play(start, &answer.jumps()[..0]), Ok(start));
}
