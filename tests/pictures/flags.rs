//! Pictures as the command takes and prints them.

use pegplan::solitaire::Board;
use serde_json::json;

use crate::support::{plan, plan_with_input};
use crate::{english, plan_with_files, sample};

#[test]
fn the_stored_picture_opens() {
    let shown = plan("show --json --start-file tests/data/picture.txt").json();
    assert_eq!(shown["shape"], json!(["OOOOO", "OOOOO", ".....", "OO.OO"]));
    assert_eq!(shown["start"], json!([14, 24, 44, 54, 13, 23, 33, 43, 53, 11, 21, 41]));
    assert_eq!(
        plan("show --start-file tests/data/picture.txt").out,
        include_str!("../data/picture.txt")
    );
}

#[test]
fn pictures_give_the_board_the_start_and_the_goal() {
    let (start, goal) =
        (plan("show --puzzle cross").out, plan("show --board english --start 44 --unicode").out);
    let answer =
        plan_with_files("--json --start-file {0} --goal-file {1}", &[&start, &goal]).json();
    assert_eq!(
        [&answer["board"], &answer["status"], &answer["final"]],
        [&json!("english"), &json!("solved"), &json!([44])]
    );

    let ring = ".OOO.\nOO.OO\n.OOO.";
    let answer = plan_with_files("--json --board {0} --start 23,33 --goal 43", &[ring]).json();
    assert_eq!((&answer["board"], &answer["jumps"]), (&json!("custom"), &json!([[23, 43]])));
    let by_line = plan_with_input(
        "batch",
        "{\"board\":\"tests/data/picture.txt\",\"start\":[14,24]}\n{\"board\":\"-\"}",
    );
    let [solved, refused] = &by_line.json_lines()[..] else { panic!("{}", by_line.out) };
    assert_eq!((&solved["jumps"], &refused["status"]), (&json!([[14, 34]]), &json!("error")));

    let utf16: Vec<u8> =
        format!("\u{feff}{start}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(plan_with_input("show --start-file -", utf16).out, start);
    assert_eq!(plan_with_input("show --start-file - --glyphs o .", "oo.").out, "X X O \n");
    let flush_left = "O...\nXX..\nXXX.\nXXXX";
    assert_eq!(
        plan_with_input("jumps --board triangle4 --start-file -", flush_left).out,
        "4-1\n6-1\n"
    );
}

#[test]
fn a_flat_list_fills_the_board_that_is_given() {
    let central = plan("show --board english").out;
    for (symbols, separator) in
        [(["1", "0", ""], " "), (["1", "0", "-1"], ","), (["X", "O", ""], "")]
    {
        let list = english(symbols, separator).replace('\n', separator);
        assert_eq!(plan_with_input("show --board english --start-file -", list).out, central);
    }
    let triangle = "show --json --board triangle4 --glyphs 10 --start-file -";
    assert_eq!(
        plan_with_input(triangle, "[0,1,1,0,0,0,0,0,0,1]").json()["start"],
        json!([2, 3, 10])
    );
    assert!(plan_with_input(triangle, "[0,1,1]").err.contains("a list of 3 cells"));
}

#[test]
fn whatever_show_prints_reads_back() {
    let custom = [
        "X~X~O",
        "OOO\nOXO",
        "OOO",
        "XXX\nX~X\nXXX",
        "X X X X X X X O X X X X X X X ",
        "XO~~\n~~~~\n~~OX",
        "X~~~\nXO~~\nXXX~\nXXXX",
        "~~~X\nXXOX\n~X~X",
        "~~XX\nXXOX",
        "X~~\n~~O",
    ];
    let built_in = ["french", "asymmetric39", "triangle4", "triangle10", "rect11x11", "rect1x5"]
        .map(|name| {
            let (board, pegs) = sample(name);
            board.draw(pegs)
        });
    for picture in custom.into_iter().chain(built_in.iter().map(String::as_str)) {
        let mut meant = plan_with_input("show --json --glyphs XO --start-file -", picture).json();
        meant.as_object_mut().unwrap().remove("warnings");
        for flags in ["", "--unicode", "--numbers", "--numbers --unicode"] {
            let shown =
                plan_with_input(&format!("show --glyphs XO --start-file - {flags}"), picture).out;
            let again = plan_with_input("show --json --start-file -", &*shown);
            assert_eq!((&again.json(), &*again.err), (&meant, ""), "\n{shown}");
        }
    }
}

#[test]
fn boards_and_puzzles_are_listed() {
    let boards = plan("boards").out;
    assert!(
        boards.contains("french: 37 holes, customary vacancy 44")
            && boards.contains("\n15 25 35 45 55 65 75\n")
    );
    assert!(plan("boards TRIANGLE4").out.contains("\n  7   8   9  10\n"));
    assert!(plan("boards tests/data/picture.txt").out.contains("\na4 b4    d4 e4\n"));
    for listed in plan("boards --json").json()["boards"].as_array().unwrap() {
        let (board, _) = Board::from_picture(listed["picture"].as_str().unwrap(), None).unwrap();
        assert_eq!(
            (&listed["name"], listed["holes"].as_array().unwrap().len()),
            (&json!(board.name()), board.holes().len())
        );
    }
    assert!(plan("puzzles").out.contains("cross: 6 pegs on the english board, to 1 peg on 44."));
    let cross = json!({"name": "cross", "board": "english", "start": [46, 35, 45, 55, 44, 43], "goal": [44]});
    assert_eq!(plan("puzzles cross --json").json(), json!({ "puzzles": [cross] }));
    assert_eq!((plan("boards klingon").code, plan("puzzles klingon").code), (2, 2));
}
