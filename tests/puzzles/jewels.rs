//! Jewelry Tips: the bitboards against a plain search, ties, and the command.

mod plain;

use std::collections::HashSet;

use fastrand::Rng;
use itertools::Itertools;
use pegplan::jewels::{Board, Colour};
use plain::Grid;
use serde_json::json;

use crate::support::{plan, plan_with_input};

const BOARDS: &str = include_str!("../data/jewels/generated.in");
const TIPS: &str = include_str!("../data/jewels/generated.out");

/// Red jewels at `reds`, among six other colours that are too far apart to line up.
fn reds(reds: &[(usize, usize)]) -> Grid {
    let colour = |row: usize, column: usize| b"OYGBPW"[(row + column) % 3 + 3 * (row % 2)];
    std::array::from_fn(|row| {
        std::array::from_fn(
            |column| if reds.contains(&(row, column)) { b'R' } else { colour(row, column) },
        )
    })
}

fn tips(grid: &Grid) -> Vec<String> {
    let board: Board = plain::text(grid).parse().unwrap();
    assert_eq!(board.best_tip(), board.tips().first().copied());
    board.tips().iter().map(ToString::to_string).collect()
}

fn assert_same_as_plain(grid: &Grid) {
    let expected =
        plain::ranked(grid).into_iter().map(|tip| plain::spelled(grid, tip)).collect_vec();
    assert_eq!(tips(grid), expected, "{}", plain::text(grid));
}

#[test]
fn bitboards_equal_swapping_and_scanning() {
    let random = &mut Rng::with_seed(1);
    for round in 0..5000 {
        assert_same_as_plain(&plain::random_grid(3 + round % 5, random));
    }
}

#[test]
fn they_are_also_equal_on_boards_with_no_normal_tip() {
    let random = &mut Rng::with_seed(2);
    let mut outcomes = HashSet::new();
    for _ in 0..80 {
        let grid = plain::grid_without(1, random);
        assert_same_as_plain(&grid);
        outcomes.insert(plain::answer(&grid)[..4].to_owned());
    }
    assert_eq!(outcomes.iter().sorted().join(" "), "Excl Game Good");
}

#[test]
fn a_swap_is_classed_by_all_the_lines_it_makes() {
    assert_eq!(tips(&reds(&[])), [""; 0]);
    for (others, class) in [
        (&[(4, 2), (4, 4)][..], "Norm"),
        (&[(5, 3), (6, 3)], "Norm"),
        (&[(4, 2), (4, 4), (4, 5)], "Good"),
        (&[(4, 1), (4, 2), (4, 4), (4, 5)], "Excl"),
        (&[(4, 4), (4, 5), (5, 3), (6, 3)], "Excl"),
        (&[(4, 2), (4, 4), (5, 3), (6, 3)], "Excl"),
    ] {
        let found = tips(&reds(&[others, &[(3, 3)]].concat()));
        assert!(found.contains(&format!("{class}: R.DN@3,3")), "{others:?}: {found:?}");
    }
    let mut both = reds(&[(3, 3), (4, 4), (4, 5)]);
    let other = both[4][3];
    (both[3][1], both[3][2]) = (other, other);
    let found = tips(&both);
    assert!(found.contains(&"Excl: R.DN@3,3".into()), "{found:?}");
    assert!(found.contains(&format!("Excl: {}.UP@4,3", char::from(other))), "{found:?}");
}

#[test]
fn ties_between_directions_go_left_up_right_down() {
    let pairs = [
        ("LT", [(3, 0), (3, 1)]),
        ("UP", [(0, 3), (1, 3)]),
        ("RT", [(3, 5), (3, 6)]),
        ("DN", [(5, 3), (6, 3)]),
    ];
    for ways in pairs.iter().powerset().skip(1) {
        let cells = ways.iter().flat_map(|(_, pair)| *pair).chain([(3, 3)]).collect_vec();
        let expected = ways.iter().map(|(way, _)| format!("Norm: R.{way}@3,3")).collect_vec();
        assert_eq!(tips(&reds(&cells)), expected);
    }
}

#[test]
fn lines_do_not_wrap_round_the_edge() {
    assert_eq!(tips(&reds(&[(2, 6), (2, 7), (3, 1)])), [""; 0]);
    assert_eq!(tips(&reds(&[(2, 7), (3, 0), (3, 1), (6, 4), (7, 4), (0, 4)])), [""; 0]);
}

#[test]
fn a_board_is_parsed_from_exactly_64_letters() {
    let text = plain::text(&reds(&[(2, 5)]));
    let board: Board = text.parse().unwrap();
    assert_eq!((board.jewel(2, 5), board.jewel(2, 8)), (Some(Colour::Red), None));
    assert!("".parse::<Board>().unwrap_err().to_string().contains("ends after 0 jewels"));
    let twice = text.repeat(2).parse::<Board>().unwrap_err().to_string();
    assert_eq!(twice, "line 9: board 2, row 0 (the 1st row): only one board is expected");
}

#[test]
fn the_generated_boards_get_their_tips_in_any_layout() {
    let tips = TIPS.replace('\r', "");
    assert_eq!(plan("jewels tests/data/jewels/generated.in").out, tips);
    let boards = BOARDS.lines().chunks(8).into_iter().map(|mut rows| rows.join("\n")).collect_vec();
    let windows = format!("\u{feff}{}", boards.join("\n\n").replace('\n', "\r\n"));
    for input in [
        BOARDS.to_lowercase().into_bytes(),
        BOARDS.chars().join(" ").into(),
        BOARDS.replace('\n', "").into(),
        BOARDS.replace('\n', "\n\n").into(),
        format!("--------\n{}\n- - -\n", boards.join("\n\n--------\n")).into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into(),
    ] {
        let run = plan_with_input("jewels", input);
        assert_eq!((run.code, &run.out, &*run.err), (0, &tips, ""));
    }
    let empty = plan_with_input("jewels --json", "\n");
    assert_eq!((empty.code, empty.json()), (0, json!({"tips": []})));
}

#[test]
fn a_bad_board_is_named_and_earlier_tips_stand() {
    let good = plain::text(&reds(&[]));
    let lined = plain::text(&reds(&[(2, 4), (3, 4), (4, 4)]));
    for (bad, words) in [
        (good[..63].to_owned(), "line 15: board 2, row 7 (the 8th row): the board is short"),
        (format!("{}\n{good}", &good[..27]), "board 2, row 3 (the 4th row): the board is short"),
        (format!("{}---\n{good}", &good[..27]), "it ends after 24 jewels"),
        (format!("{}{good}", &good[1..]), "line 9: board 2, row 0 (the 1st row): the row is short"),
        (format!("R{good}"), "the row is too long: it has 9 jewels"),
        (good.replacen('W', "X", 1), "line 10: board 2, row 1 (the 2nd row): 'X' in column 1"),
        (good.replacen('O', "\u{41e}", 1), "(U+041E)"),
        (
            lined,
            "line 11: board 2, row 2 (the 3rd row): the board already holds a line of R, going down from 2,4",
        ),
    ] {
        let run = plan_with_input("jewels", format!("{good}{bad}"));
        assert_eq!((run.code, &*run.out), (2, "Game Over\n"));
        assert!(run.err.contains(words), "{}", run.err);
        let run = plan_with_input("jewels --json", format!("{good}{bad}"));
        assert_eq!((run.code, run.json()), (2, json!({"tips": ["Game Over"]})));
    }
}

#[test]
fn all_ranks_every_tip_and_show_marks_the_swap() {
    let first = plain::text(&reds(&[(0, 0), (0, 1), (0, 3), (1, 2)]));
    let input = first.clone() + &plain::text(&reds(&[]));
    let run = |flags: &str| plan_with_input(&format!("jewels {flags}"), input.clone());
    assert_eq!(run("--all").out, "Norm: R.LT@0,3\nGood: R.UP@1,2\n\nGame Over\n");
    assert_eq!(run("--json").json(), json!({"tips": ["Norm: R.LT@0,3", "Game Over"]}));
    assert_eq!(
        run("--all --json").json(),
        json!({"tips": [["Norm: R.LT@0,3", "Good: R.UP@1,2"], []]})
    );
    let shown =
        "Norm: R.LT@0,3\n   0  1  2  3  4  5  6  7\n0  R  R (G)[R] Y  G  O  Y\n1  P  W  R  P";
    assert!(run("--show").out.starts_with(shown), "{}", run("--show").out);
    assert_eq!(run("--all --show").out.matches('[').count(), 2);
    assert_eq!(run("--show --json").code, 2);
}

#[cfg(unix)]
#[test]
fn idle_input_yields_to_the_timeout_and_to_ctrl_c() {
    let run = crate::support::plan_with_open_input("jewels --json --timeout 0.05", "", false);
    assert_eq!((run.code, run.json()), (3, json!({"tips": []})));
    let board = plain::text(&reds(&[]));
    let run = crate::support::plan_with_open_input("jewels --json", &board, true);
    assert_eq!((run.code, run.json()), (130, json!({"tips": ["Game Over"]})));
    assert_eq!(crate::support::plan_with_open_input("jewels", &board, true).code, 130);
}
