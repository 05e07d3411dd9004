//! Pictures that are refused, with the line and the cause.

use itertools::Itertools;
use pegplan::solitaire::{Board, Position};
use serde_json::json;

use crate::plan_with_files;
use crate::support::{plan, plan_with_input};

#[test]
fn a_doubtful_picture_is_refused_with_its_line_and_cause() {
    let english = Board::named("english")
        .unwrap()
        .draw(Position::default())
        .replace("O O O O O O O", "X X X O X X X");
    let table = [
        ("", "there is no picture"),
        ("#REF!,1,1\n1,1,0", "line 1: '#REF!' is a word among the cells"),
        ("1,1,0\n1,1,1\n1,1,1\n#N/A,#N/A,#N/A", "line 4: '#N/A' is a word among the cells"),
        ("[[top,mid,low],\n[1,1,0],[1,1,1],[0,1,1]]", "line 1: 'top' is a word among the cells"),
        ("x x o\nx foo x\nx x x", "line 2: 'f' is neither"),
        ("x x o\nx oops x\nx x x", "line 2: 'oops' is a word"),
        ("1,1,0\n1,11,1\n1,1,1", "line 2: '11' is neither"),
        (
            "2\n#xx.#\n.....\n#x.x#\n.....",
            "line 1: this is neither a row nor the board's size; several boards",
        ),
        ("2\n1 1 0\n0 1 1\n\n1 1 1\n0 1 1", "several boards"),
        ("a = [[1,1,0],[1,1,1]]\nb = [[0,0,1],[0,0,0]]", "line 2: there are several boards"),
        ("[[[1,1,0],[1,1,1]],\n[[0,0,1],[0,0,0]]]", "line 2: there are several boards"),
        ("3x1:PPH\n3x1:HPP", "line 2: there are several boards"),
        (r#"[["n/a",1,0],[0,1,1],[1,1,1]]"#, "line 1: 'n/a' is a word among the cells"),
        ("[[1],[1],[0]]", "outside the brackets"),
        ("b = [[1,1,0],[0,1,1]", "a bracket is missing"),
        ("X X O X\nX X XX X\nX X X X", "line 2: two cells touch"),
        ("X/X/O", "--glyphs"),
        ("4x3:OPPH", "needs 12 letters"),
        ("~~~", "no peg and no empty hole"),
        ("XXXX\nXZOX", "line 2: 'Z' is neither a peg nor an empty hole"),
        ("  X X\nX . O X\nX X . X", "line 2: '.' is neither"),
        (&english.replacen("X X X O", "X * X O", 1), "line 3: '*' is neither a peg nor"),
        ("XXX\nX*O\nXXX", "line 2: '*' is neither"),
        ("[[2,1,1,0],\n[1,1,0,1],\n[-1,1,1,1]]", "line 1: '2' is neither"),
        ("[[1,1,0],[1,0,1", "line 1: a bracket is missing"),
        ("BOX\nXXO\nXOX", "line 1: 'B' is neither"),
        ("Box\nxxo\nxox", "line 1: 'Box' is a word"),
        ("1 1 1 0\n2 1 0 1", "line 2: '2' is neither"),
        ("XXX\nX.X\nXXX", "--glyphs 'X.'"),
        ("X X O  top row\nX X X\nX X X", "line 1"),
        ("XXO\nXXX\n\nOOX\nOOO", "line 3: there is an empty line inside"),
        ("XXO\nand the goal\nOOX", "line 2: something here is a word"),
        ("X X X X\nX X O X\n X X X", "line 3: its holes do not line up"),
        ("O...\nXX..\nXXX.\nXXXX", "give --lattice triangular"),
        (
            &english.replacen("\n    O", "\n  O", 1),
            "line 2: this row is out of place for the english board",
        ),
        (&"XOXOXOXOXOXO\n".repeat(11), "12 columns by 11 rows is too large"),
        (&(1..=16).map(|length| "X ".repeat(length)).join("\n"), "136 holes, and the limit is 128"),
        (&format!("X{}O", "~".repeat(127)), "129 columns by 1 rows is too large: the limit is 128"),
    ];
    for (picture, words) in table {
        let refusal = Board::from_picture(picture, None).unwrap_err().to_string();
        assert!(refusal.contains(words), "{picture}\n{refusal}");
    }
}

#[test]
fn pictures_that_do_not_go_together_are_refused() {
    let (english, french) = (plan("show --board english").out, plan("show").out);
    let table = [
        (
            "--start-file {0} --goal-file {1}",
            "picture1.txt: its board, french (37 holes), has a different shape from that of --start-file, english (33 holes); look at row 2",
        ),
        ("--board french --start-file {0}", "different shape from that of --board"),
        ("--puzzle cross --goal-file {1}", "different shape from that of --puzzle"),
        ("--start-file {0} --vacant 44", "--vacant"),
        ("--goal-file {0} --goal 44", "--goal"),
        ("--start-file - --goal-file -", "only one picture"),
        ("apply --start-file - --jumps -", "cannot both come"),
        ("--start-file no-such.txt", "cannot read no-such.txt"),
        ("--board no-such.txt", "cannot read no-such.txt"),
        ("--start-file {2}", "larger than the limit of 64K"),
        ("--start-file {0} --glyphs XX", "--glyphs: 'XX'"),
        ("--start-file {0} --glyphs ab", "line 1: 'X' is neither"),
    ];
    for (arguments, words) in table {
        let run = plan_with_files(arguments, &[&english, &french, &"X".repeat(70_000)]);
        assert!(run.code == 2 && run.err.contains(words), "plan {arguments}: {}", run.err);
    }
}

#[test]
fn a_request_quotes_nothing_of_a_file_that_is_no_board() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("private");
    for text in [
        "PASSWORD=hunter2\n",
        "hunter2",
        "987987",
        "98 79\n89 97",
        "n = hunter2",
        "init = hunter2",
        "lattice: hunter",
        "4x3:Phunter2",
        "-----\nhunter2\n-----\n",
        "1\nhunter2\n0",
        "[\"x0x1\", \"hunter2\", \"hunter98\"]",
        "root:x:0:0:hunter:/root:/bin/sh\nbin:x:1:1:hunter:/bin:/bin/sh",
        "hunter2\n.Q..\n...Q\nQ...\n..Q.",
    ] {
        std::fs::write(&path, text).unwrap();
        for request in [
            json!({"ask": "show", "board": path}),
            json!({"ask": "show", "start_file": path}),
            json!({"ask": "show", "goal_file": path, "glyphs": "o."}),
            json!({"domain": "queens", "file": path}),
        ] {
            let run = plan_with_input("batch", request.to_string());
            let said = (run.out + &run.err).replace(path.to_str().unwrap(), "");
            let quotes = ["hunter", "'h", "'7", "'8", "'9"].iter().any(|part| said.contains(part));
            assert!(!quotes && said.contains("status"), "{text}\n{said}");
        }
    }
}
