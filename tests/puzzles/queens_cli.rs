//! `plan queens` as users call it.

use serde_json::json;

use crate::support::{plan, plan_with_input};

const NAUCK: &str = "letting n = 8\nletting init = [[3, 3], [4, 1]]\n";
const NAUCK_PLACEMENTS: &str = "5 1 8 4 2 7 3 6\n5 7 1 4 2 8 6 3\n";

#[test]
fn what_is_placed_passes_the_check_as_text_and_as_json() {
    for arguments in ["1", "8", "1000", "50 --json", "12 --engine sat", "20 --engine SEARCH"] {
        let placed = plan(&format!("queens {arguments}"));
        assert_eq!((placed.code, plan_with_input("queens --check -", placed.out).code), (0, 0));
    }
    assert_eq!(plan("queens 50 --seed 1").out, plan("queens 50 --seed 1 --threads 1").out);
    assert_ne!(plan("queens 50 --seed 1").out, plan("queens 50 --seed 2").out);
}

#[test]
fn two_and_three_queens_are_a_proven_no_with_every_engine() {
    for engine in ["auto", "permutations", "shuffle", "repair", "search", "sat"] {
        for n in [2, 3] {
            let run = plan(&format!("queens {n} --engine {engine} --json"));
            assert_eq!((run.code, &run.json()["status"]), (1, &json!("impossible")), "{engine}");
        }
    }
    let (all, count) = (plan("queens 3 --all --json"), plan("queens 3 --count --json"));
    assert_eq!((all.code, &all.json()["placements"]), (1, &json!([])));
    assert_eq!((count.code, &count.json()["count"]), (0, &json!(0)));
}

#[test]
fn placements_are_listed_counted_and_drawn() {
    assert_eq!(plan("queens 4 --all").out, "2 4 1 3\n3 1 4 2\n");
    let all = plan("queens 4 --all --json").json();
    assert_eq!(all["placements"], json!([[2, 4, 1, 3], [3, 1, 4, 2]]));
    assert_eq!([&all["count"], &all["distinct"]], [2, 1]);
    assert_eq!(plan("queens 8 --count").out, "92 placements, 12 up to symmetry\n");
    assert_eq!(
        plan("queens 4 --block 1,3 --show").out,
        "2 4 1 3\n. Q x .\n. . . Q\nQ . . .\n. . Q .\n"
    );
}

#[test]
fn tries_are_reported() {
    // 2 4 1 3 is the eleventh permutation of four.
    assert_eq!(plan("queens 4 --engine permutations").out, "2 4 1 3\nTries: 11.\n");
    assert!(plan("queens 8 --engine shuffle").out.ends_with("; expected on average: 438.\n"));
    let expected = &plan("queens 13 --engine shuffle --json").json()["expected_tries"];
    assert_eq!(expected.as_f64().map(f64::round), Some(84478.0));
}

#[test]
fn a_list_is_read_however_it_is_written() {
    for list in ["'2 4 1 3'", "'(2 4 1 3)'", "2,4,1,3", "'[2, 4, 1, 3]'", "2 4 1 3", "'2;4;1;3'"] {
        assert_eq!(plan(&format!("queens --check {list} --json")).json()["legal"], true, "{list}");
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("my list.txt");
    std::fs::write(&file, "\u{feff}# Four queens\r\n2\r\n4\r\n\r\n1\r\n3\r\n").unwrap();
    assert_eq!(plan(&format!("queens --check '{}'", file.display())).code, 0);
}

#[test]
fn the_check_says_what_is_wrong() {
    for (arguments, words) in [
        (
            "--check '1 3 2 4'",
            "row 2, column 3 and row 3, column 2 attack each other along a diagonal",
        ),
        ("--check '1 3 1'", "row 1, column 1 and row 3, column 1 attack each other along a column"),
        ("--check 2,4,1,3 --block 2,4", "row 2, column 4 is on a blocked square"),
        ("--check 2,4,1,3 --place 1,3", "row 1, column 3 is missing"),
    ] {
        let run = plan(&format!("queens {arguments}"));
        assert!(run.code == 1 && run.out.contains(words), "{}", run.out);
    }
    let reason = &plan("queens --check 1,3,2,4 --json").json()["reason"];
    assert_eq!(reason, &json!({ "kind": "attack", "squares": [[2, 3], [3, 2]] }));
}

#[test]
fn the_three_file_formats_count_as_csplib_does() {
    let all = |flags, file| plan_with_input(&format!("queens --all --file - {flags}"), file).out;
    assert_eq!(all("", NAUCK), NAUCK_PLACEMENTS);
    assert_eq!(plan("queens 8 --all --place 4,4 5,2").out, NAUCK_PLACEMENTS);
    let saved = "\u{feff}language ESSENCE' 1.0\r\n$ Of 1850\r\nLETTING N be 8\r\n\r\ninit=[[3,3],\r\n[4,1],]";
    assert_eq!(all("", saved), NAUCK_PLACEMENTS);
    assert_eq!(all("", "letting n = 4\nletting blocks = [[1,2],\n[1,1]]"), "3 1 4 2\n");
    let diagonals = "n = 5\nnumdiags = 3\ndiags = [[0, 1], [4, 0], [4, 1]]";
    let counts = ["--diagonals 0", "--diagonals 1", "--diagonals 2", ""];
    assert_eq!(counts.map(|flag| all(flag, diagonals).lines().count()), [10, 8, 0, 0]);
    let clash = plan_with_input("queens --file - --json", "n = 8 init = [[0, 0], [0, 5]]");
    assert_eq!((clash.code, &clash.json()["reason"]["kind"]), (1, &json!("attack")));
}

#[test]
fn bad_input_is_named() {
    for (arguments, input, words) in [
        ("0", "", "give 1 or more"),
        ("100000001", "", "limit of 100,000,000"),
        ("8 --place 9,1", "", "--place: row 9, column 1 is off the board"),
        ("8 --block 0,1", "", "--block: row 0, column 1 is off the board"),
        ("--place 4,4 8", "", "give the size first"),
        ("8 --place 4", "", "write each as row,column"),
        ("8 --count --engine shuffle", "", "cannot list or count"),
        ("8 --engine repair --solver batsat", "", "needs the sat engine"),
        ("8 --all --dimacs -", "", "cannot be used with"),
        ("--check '1 4 0 2'", "", "both 0 and 4"),
        ("--check '1 5 3 2'", "", "row 2, column 5 is off the board"),
        ("--check 'a2 b4 c1 3'", "", "'3' is not a chess name"),
        ("--check 'a2 b4 c1'", "", "rank 3 of 4 has no queen"),
        ("--check 'a2 a2'", "", "a2 is given twice"),
        ("4 --place e1", "", "e1 is off a board of size 4"),
        ("4 --distinct", "", "needs --all or --count"),
        ("--check -", ".Q..\n...Q\nQ...\n", "4 squares, but the picture has 3 rows"),
        ("--check -", ".Q..\n...Q\nQ..\n..Q.\n", "line 3: the row has 3 squares"),
        ("--check -", ".Q..\n...Q\n....\n..Q.\n", "row 3 of 4 has no queen"),
        ("--check -", "3 1 4 2\n.Q..\n...Q\nQ...\n..Q.\n", "neither its size nor its queens"),
        ("5 --check -", ".Q..\n...Q\nQ...\n..Q.\n", "4 rows, but the board has size 5"),
        ("--file -", "....\n. oops .\n....\n....\n", "line 2: 'oops' is a word"),
        ("--file - --diagonals 1", "..\n..\n", "lists no diagonals"),
        ("--check '1 2.5 3'", "", "'2.5' is not a whole number"),
        ("--check '()'", "", "there are no columns"),
        ("--check no-such-file", "", "cannot read no-such-file"),
        ("5 --check 2,4,1,3", "", "length 4, but the board has size 5"),
        ("--check -", "2 4 1 3\n3 1 4 2\n", "one at a time"),
        ("--check -", "2\n-4\n", "line 2: '-4'"),
        ("9 --file -", NAUCK, "has n = 8, not 9"),
        ("--file - --diagonals 1", NAUCK, "it lists 0"),
        ("--file -", "n = 8", "no list named"),
        ("--file -", "n = 8\ninit = [[8, 0]]", "line 2: [8, 0] is off the board"),
        ("--file -", "n = 8\nblocks = [[1, 1],\n[0, 1]]", "line 3: row 0, column 1 is off"),
        ("--file -", "n = 8\nblocks = [[1, 1], [2", "line 2: it ends where a number"),
        ("--file -", "n = 8\nblocks = [[1, 1, 2]]", "found '2' where ']'"),
        ("--file -", "n = 8\ndiags = [[15, 0]]", "no diagonal"),
        ("--file -", "n = 8 numdiags = 2 diags = [[1, 0]]", "numdiags is 2"),
        ("--file -", "n = 8 n = 9", "given twice"),
    ] {
        let run = plan_with_input(&format!("queens {arguments}"), input);
        assert!(run.code == 2 && run.err.contains(words), "{arguments}: {}", run.err);
    }
}

#[test]
fn a_limit_gives_unknown_and_whole_json() {
    for arguments in ["24 --count", "24 --all", "40 --engine shuffle", "40 --engine permutations"] {
        let run = plan(&format!("queens {arguments} --timeout 0.05 --json"));
        assert_eq!((run.code, &run.json()["status"]), (3, &json!("unknown")), "{arguments}");
        assert!(run.json()["count"].is_null());
    }
}

#[test]
fn an_exported_formula_is_decoded_from_its_comments() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("queens.cnf").display().to_string();
    let board = "n = 6 init = [[0, 1]] blocks = [[6, 6]] diags = [[0, 1], [0, 0]]";
    assert_eq!(plan_with_input(&format!("queens --file - --dimacs {file}"), board).code, 0);
    let mut solver = varisat::Solver::new();
    solver.add_dimacs_cnf(std::fs::File::open(&file).unwrap()).unwrap();
    assert!(solver.solve().unwrap());
    let model: String = solver.model().unwrap().iter().map(|lit| format!("{lit} ")).collect();
    let answer = format!("s SATISFIABLE\nv {model}0\n");
    assert_eq!(plan_with_input(&format!("decode {file} -"), answer).out, "2 4 6 1 3 5\n");

    for board in ["3", "8 --place 1,1 2,2"] {
        let proof = folder.path().join("queens.drat");
        let run = plan(&format!("queens {board} --dimacs {file} --proof {}", proof.display()));
        assert!(run.code == 1 && proof.exists(), "{}", run.err);
        assert_eq!(plan_with_input(&format!("decode {file} -"), "s UNSATISFIABLE\n").code, 1);
    }
}

#[test]
fn lists_that_could_be_misread_are_refused() {
    for (arguments, words) in [
        ("--check '[[1,2],[2,4],[3,1],[4,3]]'", "several lists"),
        ("--check '(2 4 1 3) (3 1 4 2)'", "several lists"),
        ("8 --place 1,2,3 4", "not a list of squares"),
        ("6 --count --steps 2", "--steps"),
        ("-1", "number of queens"),
    ] {
        let run = plan(&format!("queens {arguments}"));
        assert!(run.code == 2 && run.err.contains(words), "{arguments}: {}", run.err);
    }
    let shuffled = plan("queens 6 --engine shuffle").out;
    assert_eq!(crate::support::plan_with_input("queens --check -", shuffled).code, 0);
}

#[test]
fn what_is_shown_reads_back_without_a_note() {
    for flags in
        ["1", "4", "11 --unicode", "6 --block 1,1", "6 --engine shuffle", "--check 2,4,1,3"]
    {
        let shown = plan(&format!("queens {flags} --show")).out;
        for question in ["--check", "--count --file"] {
            let run = plan_with_input(&format!("queens {question} -"), shown.clone());
            assert_eq!((run.code, &*run.err), (0, ""), "{shown}");
            assert!(run.out.starts_with("Legal") || run.out == "1 placement\n", "{}", run.out);
        }
    }
}

#[test]
fn a_placement_is_read_however_it_is_drawn_or_named() {
    for text in [
        "[1, 3, 0, 2]",
        "queens = [1, 3, 0, 2]",
        "2413",
        "a2 b4 c1 d3",
        "Qb4, Qd3, Qa2 and Qc1.",
        "A2\nB4\nC1\nD3",
        "1Q2/3Q/Q3/2Q1 w - - 0 1",
        ".Q.. ...Q Q... ..Q.",
        r#"[".Q..","...Q","Q...","..Q."]"#,
        "[[0,1,0,0],[0,0,0,1],[1,0,0,0],[0,0,1,0]]",
        "0100\n0001\n1000\n0010",
        "0,1,0,0\r\n0,0,0,1\r\n1,0,0,0\r\n0,0,1,0\r\n",
        "My queens,,,\n,,,\n0,1,0,0\n0,0,0,1\n1,0,0,0\n0,0,1,0\n,,,",
        ",Q,,\n,,,Q\nQ,,,\n,,Q,",
        "array([[0., 1., 0., 0.],\n [0., 0., 0., 1.],\n [1., 0., 0., 0.],\n [0., 0., 1., 0.]])",
        "int b[4][4] = {\n{0,1,0,0}, // top\n{0,0,0,1},\n{1,0,0,0},\n{0,0,1,0}\n};",
        "False True False False\nFalse False False True\nTrue False False False\nFalse False True False",
        "Solution 1:\n- Q - -\n- - - Q\nQ - - -\n- - Q -\n-------\n",
        "# Four queens\n# Q # #\n# # # Q\nQ # # #\n# # Q #",
        "X Q X X\nX X X Q\nQ X X X\nX X Q X",
        "O X O O\nO O O X\nX O O O\nO O X O",
        "_*__\n___*\n*___\n__*_",
        "⬜👑⬜⬛\n⬛⬜⬛👑\n👑⬛⬜⬛\n⬛⬜👑⬜",
        "[ ][Q][ ][ ]\n[ ][ ][ ][Q]\n[Q][ ][ ][ ]\n[ ][ ][Q][ ]",
        "4 . Q . .\n3 . . . Q\n2 Q . . .\n1 . . Q .\n  a b c d",
        "  0 1 2 3\n0 . Q . .\n1 . . . Q\n2 Q . . .\n3 . . Q .",
        "+-+-+-+-+\n| |Q| | |\n+-+-+-+-+\n| | | |Q|\n|Q| | | |\n| | |Q| |\n+-+-+-+-+",
        "┌─┬─┬─┬─┐\n│ │♛│ │ │\n│ │ │ │♛│\n│♛│ │ │ │\n│ │ │♛│ │\n└─┴─┴─┴─┘",
    ] {
        let quoted = shlex::try_quote(text).unwrap();
        for run in [
            plan_with_input("queens --show --check -", text),
            plan(&format!("queens --show --check={quoted}")),
        ] {
            assert!(
                run.out.ends_with(".\n. Q . .\n. . . Q\nQ . . .\n. . Q .\n"),
                "{text}\n{}",
                run.err
            );
        }
    }
    assert!(plan("queens --check 1,3,0,2").err.contains("counting from 0"));
}

#[test]
fn queens_that_share_a_row_are_illegal() {
    let run = plan("queens --check 'a1 b1 c4 d2'");
    assert!(run.code == 1 && run.out.contains("a1 and b1 attack each other along a row"));
    let run = plan_with_input("queens --json --check -", "Q.Q.\n....\n...Q\n.Q..");
    assert_eq!(run.json()["reason"], json!({ "kind": "attack", "squares": [[1, 1], [1, 3]] }));
}

#[test]
fn a_picture_or_chess_names_state_a_board() {
    for picture in [
        ".*..\n....\n....\n....",
        "4\n.#..\n....\n....\n....\n0",
        "--Q-\n----\n----\n----",
        "0 0 1 0\n0 0 0 0\n0 0 0 0\n0 0 0 0",
    ] {
        assert_eq!(plan_with_input("queens --all --file -", picture).out, "3 1 4 2\n", "{picture}");
    }
    assert_eq!(plan("queens 8 --all --place d5 b4").out, NAUCK_PLACEMENTS);
    for (question, picture, words) in [
        ("--file", ".X..\n...X\nX...\n..X.", "'X' may be a blocked square or a queen, as --check"),
        ("--file", "xQxx\nxxxx\nxxxx\nxxxx", "'x' may be a blocked square or an open square"),
        ("--file", "1100\n0000\n0001\n0000", "'1' may or may not be a queen"),
        ("--file", "3 1 4 2\n.Q..\n....\n....\n....", "neither its size nor its queens"),
        ("--check", "1011\n1110\n0111\n1101", "'1' may or may not be a queen"),
        ("--check", "#*#.\n...*\n*...\n..*.", "'#' may or may not be a queen"),
    ] {
        let run = plan_with_input(&format!("queens {question} -"), picture);
        assert!(run.code == 2 && run.err.contains(words), "{picture}\n{}", run.err);
    }
}

#[test]
fn distinct_takes_mirror_images_as_one() {
    for (n, classes) in [(1, 1), (4, 1), (5, 2), (6, 1), (7, 6), (8, 12), (9, 46)] {
        assert_eq!(plan(&format!("queens {n} --all --distinct")).out.lines().count(), classes);
    }
    // The two placements with a queen in the centre are mirror images; of the ten, only they remain.
    let centred = plan("queens 5 --place 3,3 --all --distinct --json").json();
    assert_eq!([&centred["count"], &centred["distinct"]], [2, 1]);
    assert_eq!(plan("queens 4 --block 1,2 --all --distinct").out, "3 1 4 2\n");
    assert_eq!(
        plan("queens 8 --block 1,1 --count --distinct").out,
        "88 placements, 12 up to symmetry\n"
    );
}
