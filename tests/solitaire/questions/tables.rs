//! Every game of a board from one vacancy to one peg.

use std::collections::BTreeSet;

use itertools::Itertools;
use pegplan::solitaire::{Board, Lattice, Position};
use serde_json::json;

use super::asking::{ask, assert_says, board_keys};
use crate::support::plain::Plain;
use crate::support::{plan, random};

#[test]
fn a_table_is_that_of_the_plain_search_whatever_the_threads() {
    let irregular =
        (0..).map(random::small_board).filter(|it| (2..=11).contains(&it.holes().len()));
    let symmetric = ["triangle4", "rect4x3"].map(|name| Board::named(name).unwrap());
    let diagonal = Board::named("rect3x3").unwrap().with_lattice(Lattice::Diagonal);
    let mut solved = 0;
    for board in irregular.take(25).chain(symmetric).chain([diagonal]) {
        let (plain, mut keys) = (Plain::new(&board), board_keys(&board));
        (keys["ask"], keys["minimize"]) = (json!("table"), json!("moves"));
        let table = ask(&keys, 3);
        assert_eq!(table["games"], ask(&keys, 1)["games"]);
        let fewest = |vacant: Position, goal: Position| {
            plain.fewest_moves(board.complement(vacant), |pegs| pegs == plain.pegs(goal))
        };
        let mut listed = BTreeSet::new();
        for game in table["games"].as_array().unwrap() {
            let [vacant, goal] =
                ["vacant", "goal"].map(|key| board.position(&game[key].to_string()).unwrap());
            let moves = fewest(vacant, goal);
            let status = if moves.is_some() { "solved" } else { "impossible" };
            assert_eq!(
                (&game["status"], &game["moves"]),
                (&json!(status), &json!(moves)),
                "{keys}"
            );
            listed.extend(moves);
            solved += usize::from(moves.is_some());
        }
        let singles = board.holes().iter().map(|&hole| Position::from_iter([hole]));
        let all = singles.clone().cartesian_product(singles).filter_map(|it| fewest(it.0, it.1));
        assert_eq!(listed, all.collect(), "{keys}");
    }
    assert!(solved > 20, "{solved}");
}

#[test]
fn tables_have_the_published_numbers_of_games() {
    for (board, solvable, games) in
        [("triangle5", 12, 17), ("english", 21, 21), ("french", 10, 10), ("diamond41", 4, 17)]
    {
        let table = plan(&format!("table --json --board {board}")).json();
        assert_eq!(table["solvable"], solvable);
        assert_eq!(table["games"].as_array().unwrap().len(), games, "{board}");
    }
}

#[test]
fn a_table_as_csv_holds_solutions_that_replay() {
    let run = plan("table --board triangle5 --minimize moves --csv");
    let rows: Vec<Vec<&str>> = run.out.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(rows[0], ["vacant", "goal", "status", "moves", "lower_bound", "solution"]);
    let board = Board::named("triangle5").unwrap();
    let solved = rows.iter().filter(|row| row[2] == "solved").collect_vec();
    assert_eq!(solved.len(), 12);
    for row in solved {
        let [vacant, goal] = [row[0], row[1]].map(|hole| board.position(hole).unwrap());
        let end = board.play(board.complement(vacant), &board.parse_jumps(row[5]).unwrap());
        assert_eq!((end, row[5].split(' ').count().to_string()), (Ok(goal), row[3].to_owned()));
    }
    assert!(plan("table --board triangle4 --notation row-column --csv").out.contains("\"1,0\","));
}

#[test]
fn exit_codes_and_what_they_say() {
    assert_says(&[
        ("table --board triangle4", 0, "Solvable: 1 of"),
        ("table --board triangle4 --minimize moves", 0, "5 moves"),
        ("table --board english --memory 1K", 3, " undecided."),
        ("table --vacant 44", 2, "no start or goal"),
        ("table --json --csv", 2, "cannot both"),
    ]);
}
