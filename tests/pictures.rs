//! Pictures of boards, as `plan show` prints them and as people type and save them.

mod support;

use itertools::Itertools;
use pegplan::solitaire::{Board, Position};
use proptest::prelude::*;
use serde_json::json;
use support::{Run, plan, plan_with_input, seeded};

const PAIRS: [(char, char); 7] =
    [('X', 'O'), ('x', 'o'), ('1', '0'), ('*', 'o'), ('*', 'O'), ('⚫', '⚪'), ('●', '○')];

fn in_glyphs(picture: &str, (peg, hole): (char, char)) -> String {
    let glyph = |letter| match letter {
        'X' => peg,
        'O' => hole,
        other => other,
    };
    picture.chars().map(glyph).collect()
}

fn each_line(picture: &str, change: impl Fn(&str) -> String) -> String {
    picture.lines().map(change).join("\n")
}

/// A board with pegs on two holes of every three, which no mirror leaves alike.
fn sample(name: &str) -> (Board, Position) {
    let board = Board::named(name).unwrap();
    let pegs = board.holes().iter().enumerate().filter(|(index, _)| index % 3 != 1);
    let pegs = pegs.map(|(_, &hole)| hole).collect();
    (board, pegs)
}

/// Runs `plan`, with `{0}`, `{1}`... standing for files that hold the `pictures`.
fn plan_with_files(arguments: &str, pictures: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let mut arguments = arguments.to_owned();
    for (index, picture) in pictures.iter().enumerate() {
        let path = folder.path().join(format!("picture{index}.txt"));
        std::fs::write(&path, picture).unwrap();
        arguments = arguments
            .replace(&format!("{{{index}}}"), &shlex::try_quote(path.to_str().unwrap()).unwrap());
    }
    plan(&arguments)
}

#[test]
fn the_stored_picture_opens() {
    let shown = plan("show --json --start-file tests/data/picture.txt").json();
    assert_eq!(shown["shape"], json!(["OOOOO", "OOOOO", ".....", "OO.OO"]));
    assert_eq!(shown["start"], json!([14, 24, 44, 54, 13, 23, 33, 43, 53, 11, 21, 41]));
    assert_eq!(
        plan("show --start-file tests/data/picture.txt").out,
        include_str!("data/picture.txt")
    );
}

#[test]
fn built_in_boards_read_alike_however_they_are_typed() {
    for name in
        ["french", "english", "wiegleb", "diamond41", "asymmetric39", "triangle5", "rect5x4"]
    {
        let (board, pegs) = sample(name);
        for pair in PAIRS {
            let clean = in_glyphs(&board.draw(pegs), pair);
            let mut typed = vec![
                clean.clone(),
                clean.trim().into(),
                clean.replace(' ', ""),
                each_line(&clean, |line| line.chars().join(" ")),
                clean.replace(' ', "\u{a0}"),
                clean.replace('⚫', "⚫\u{fe0f}"),
                clean.replace('\n', "\r\n\r\n"),
                clean.replace('\n', "\r"),
                format!("\u{feff}\n# My puzzle\n```text\n{clean}```\nX is a peg.\n"),
                each_line(&clean, |line| line.trim().into()),
                each_line(&clean, |line| format!("\t{line}")),
                each_line(&clean, |line| format!("| {line}")),
                each_line(&clean, |line| line.replace("    ", "\t")),
                each_line(&clean, |line| format!("[{}],", line.split_whitespace().join(", "))),
                format!(
                    "   a b c d e\n{}",
                    (1..).zip(clean.lines()).map(|(row, line)| format!("{row}  {line}")).join("\n")
                ),
            ];
            if name != "triangle5" {
                let width = clean.lines().map(|line| line.chars().count() / 2).max().unwrap();
                let cells = |line: &str| {
                    line.chars().step_by(2).pad_using(width, |_| ' ').collect::<String>()
                };
                let tight = each_line(&clean, cells);
                typed.extend(
                    ['.', '#', '-', '_', '~', '2'].map(|off| tight.replace(' ', &off.to_string())),
                );
                typed.extend([",", ";", "\t"].map(|separator| {
                    each_line(&tight, |line| line.chars().join(separator).replace(' ', ""))
                }));
                let array = |off: &str, comma: &str| {
                    let cell = |cell| if cell == ' ' { off.into() } else { String::from(cell) };
                    tight
                        .lines()
                        .map(|row| format!("[{}]", row.chars().map(cell).join(comma)))
                        .collect_vec()
                };
                for off in ["2", "-1", "null"] {
                    typed.push(format!("[{}]", array(off, ",").join(",")));
                    typed.push(format!("board = [{}]", array(off, ", ").join(",\n")));
                    typed.push(format!("[{}]", array(off, " ").join("\n ")));
                }
                typed.push(json!(tight.lines().collect_vec()).to_string());
                typed.extend(["/", " / ", "; ", "\\n"].map(|mark| tight.lines().join(mark)));
                typed.push(tight);
            }
            for picture in typed {
                assert_eq!(
                    Board::from_picture(&picture, None),
                    Ok((board.clone(), pegs)),
                    "\n{picture}"
                );
            }
        }
    }
}

#[test]
fn small_pictures_read_like_their_plain_form() {
    let table: [(&str, &[&str]); 5] = [
        (
            "XXO\nXOX\nXXX",
            &[
                "[[1,1,0],[1,0,1],[1,1,1]]",
                "[[1,1,0],[1,0,1],\n [1,1,1]]",
                "((1, 1, 0), (1, 0, 1), (1, 1, 1))",
                "{\"board\": [[1,1,0],[1,0,1],[1,1,1]]}",
                r#"["XXO","XOX","XXX"]"#,
                r#"[["X","X","O"],["X","O","X"],["X","X","X"]]"#,
                "['XXO',\n'XOX',\n'XXX']",
                "[1 1 0; 1 0 1; 1 1 1]",
                "1,1,0;1,0,1;1,1,1",
                "XXO/XOX/XXX",
                "  XXO/XOX/XXX/\n",
                "XXO,XOX,XXX",
                "|XXO|XOX|XXX|",
                "3 1 1 0\n2 1 0 1\n1 1 1 1",
                "[X] [X] [O]\n[X] [O] [X]\n[X] [X] [X]",
            ],
        ),
        (
            "XXO\nXOX",
            &[
                "  a b c\n1 X X O\n2 X O X\n",
                "  a b c\n1 1 1 0\n2 1 0 1\n  a b c",
                "  0 1 2\n0 X X O\n1 X O X",
                "1 2 3\nX X O\nX O X",
                "2 X X O\n1 X O X",
                "a b c\n1 1 0\n1 0 1",
                "Top\nXXO\nXOX\nEnd",
                "top\nxxo\nxox",
                "Box\nXXO\nXOX\nNo 1",
                "No 1\n110\n101",
                "XXO / XOX",
                "Jumps: [[4,1],[6,1]]\nXXO\nXOX\nGoal: [[4,4]]",
            ],
        ),
        (
            "XXO",
            &["[[1,1,0]]", r#"["X","X","O"]"#, "X/X/O", "X,X,O", "|X|X|O|", "  a b c\n1 X X O"],
        ),
        ("X\nX\nO", &["[[1],[1],[0]]"]),
        ("OX\nXX", &["0 1\n1 1", "0 X\nX X", "  a b\n1 O X\n2 X X"]),
    ];
    for (plain, typed) in table {
        let meant = Board::from_picture(plain, None).unwrap();
        for picture in typed {
            assert_eq!(Board::from_picture(picture, None).as_ref(), Ok(&meant), "\n{picture}");
        }
    }
    for (picture, glyphs, plain) in [
        ("ab\nba", "ab", "XO\nOX"),
        ("1 2\n2 1", "12", "XO\nOX"),
        ("//o/o", "/o", "XXOXO"),
        ("[[2,1,1],[-1,1,0],[1,1,1]]", "102", "~XX\n~XO\nXXX"),
    ] {
        let meant = Board::from_picture(plain, None).unwrap();
        assert_eq!(Board::from_picture(picture, Some(glyphs)), Ok(meant), "\n{picture}");
    }
}

#[test]
fn the_suggested_glyphs_give_the_board_that_was_drawn() {
    let full = "..xxx..\n..xxx..\nxxxxxxx\nxxxxxxx\nxxxxxxx\n..xxx..\n..xxx..";
    for (picture, glyphs, name, pegs) in [
        (full, "xo.", "english", 33),
        (".xx.\nxxxx\n.xx.", "xo.", "custom", 8),
        (".xx\nxxx", "x.", "rect3x2", 5),
        ("*XX*\nXXOX\n*XX*", "XO*", "custom", 7),
        ("o.o#\noooo\n#oo#", "o.#", "custom", 8),
    ] {
        let refusal = Board::from_picture(picture, None).unwrap_err().to_string();
        assert!(refusal.contains(&format!("as in --glyphs '{glyphs}' ({name}, ")), "{refusal}");
        let (board, read) = Board::from_picture(picture, Some(glyphs)).unwrap();
        assert_eq!((board.name(), read.len()), (name, pegs));
    }
}

#[test]
fn other_conventions_read_with_their_glyphs() {
    let (board, pegs) = sample("english");
    for (pair, glyphs) in
        [(('o', '.'), "o."), (('.', 'o'), ".,o"), (('O', 'o'), "O o"), (('#', '_'), "#_")]
    {
        let picture = in_glyphs(&board.draw(pegs), pair);
        let refusal = Board::from_picture(&picture, None).unwrap_err().to_string();
        assert!(refusal.contains("--glyphs"), "{refusal}");
        assert_eq!(Board::from_picture(&picture, Some(glyphs)), Ok((board.clone(), pegs)));
    }
    // Here `x` is off the board, which would pass for a board of 48 holes.
    let contest = "xxoooxx\nxxoooxx\nooooooo\nooo.ooo\nooooooo\nxxoooxx\nxxoooxx";
    assert!(Board::from_picture(contest, None).unwrap_err().to_string().contains("--glyphs 'o.x'"));
    let central = board.complement(board.position("44").unwrap());
    assert_eq!(Board::from_picture(contest, Some("o.")), Ok((board.clone(), central)));
    assert_eq!(
        Board::from_picture(&board.draw(central).replace('O', "."), None),
        Ok((board, central))
    );
}

#[test]
fn a_doubtful_picture_is_refused_with_its_line_and_cause() {
    let english = Board::named("english")
        .unwrap()
        .draw(Position::default())
        .replace("O O O O O O O", "X X X O X X X");
    let table = [
        ("", "there is no picture"),
        ("~~~", "no peg and no empty hole"),
        ("XXXX\nXZOX", "line 2: 'Z' is neither a peg ('X') nor an empty hole ('O')"),
        ("  X X\nX . O X\nX X . X", "line 2: '.' is neither"),
        (&english.replacen("X X X O", "X * X O", 1), "line 3: '*' is neither a peg ('X') nor"),
        ("XXX\nX*O\nXXX", "line 2: '*' is neither"),
        ("[[2,1,1,0],\n[1,1,0,1],\n[-1,1,1,1]]", "line 1: '2' is neither"),
        ("[[1,1,0],[1,0,1", "line 1: there are cells outside the brackets"),
        ("BOX\nXXO\nXOX", "line 1: 'B' is neither"),
        ("Box\nxxo\nxox", "line 1: 'B' is neither"),
        ("1 1 1 0\n2 1 0 1", "line 2: '2' is neither"),
        ("XXX\nX.X\nXXX", "--glyphs 'X.'"),
        ("X X O  top row\nX X X\nX X X", "line 1"),
        ("XXO\nXXX\n\nOOX\nOOO", "line 3: there is an empty line inside"),
        ("XXO\nand the goal\nOOX", "line 2: there are words between the rows"),
        ("X X X X\nX X O X\n X X X", "line 3: its holes do not line up"),
        ("O...\nXX..\nXXX.\nXXXX", "triangle or a staircase"),
        (
            &english.replacen("\n    O", "\n  O", 1),
            "line 2: this row is out of place for the english board",
        ),
        (&"XOXOXOXOXOXO\n".repeat(11), "12 columns by 11 rows is too large"),
        (&(1..=11).map(|length| "X ".repeat(length)).join("\n"), "4 to 10 holes, not 11"),
    ];
    for (picture, words) in table {
        let refusal = Board::from_picture(picture, None).unwrap_err().to_string();
        assert!(refusal.contains(words), "{picture}\n{refusal}");
    }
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
        ("--start-file {0} --glyphs ab", "line 4: 'O' is neither"),
    ];
    for (arguments, words) in table {
        let run = plan_with_files(arguments, &[&english, &french, &"X".repeat(70_000)]);
        assert!(run.code == 2 && run.err.contains(words), "plan {arguments}: {}", run.err);
    }
}

#[test]
fn whatever_show_prints_reads_back() {
    let custom = [
        "X~X~O",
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
        let meant = plan_with_input("show --json --start-file -", picture).json();
        for flags in ["", "--unicode", "--numbers", "--numbers --unicode"] {
            let shown = plan_with_input(&format!("show --start-file - {flags}"), picture).out;
            assert_eq!(
                plan_with_input("show --json --start-file -", &*shown).json(),
                meant,
                "\n{shown}"
            );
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

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_board_reads_back_from_its_drawing(rows in prop::collection::vec("[XO~~]{6}", 1..7)) {
        let Ok((board, pegs)) = Board::from_picture(&rows.join("\n"), None) else {
            prop_assert!(!rows.concat().contains(['X', 'O']));
            return Ok(());
        };
        prop_assert_eq!(pegs.len(), rows.concat().matches('X').count());
        prop_assert_eq!(Board::from_picture(&board.draw(pegs), None), Ok((board, pegs)));
    }

    #[test]
    fn arbitrary_text_never_panics(text in "\\PC{0,40}|[XOxo10*⚫⚪.#~|,;a2 \t\n-]{0,200}|[XO10ab/,;'\\[\\] \n-]{0,20}", glyphs in prop::option::of("\\PC{0,3}|o\\.")) {
        if let Ok((board, pegs)) = Board::from_picture(&text, glyphs.as_deref()) {
            prop_assert_eq!(Board::from_picture(&board.draw(pegs), None), Ok((board, pegs)));
        }
    }

    #[test]
    fn a_damaged_picture_loses_no_peg_in_silence(
        name in prop::sample::select(&["french", "asymmetric39", "triangle5", "rect4x4"][..]),
        damage in prop::collection::vec((any::<prop::sample::Index>(), "[XOZ.#,| \t\n]?"), 1..4),
    ) {
        let (board, pegs) = sample(name);
        let mut picture = board.draw(pegs);
        for (place, replacement) in damage {
            let place = place.index(picture.len());
            picture.replace_range(place..=place, &replacement);
        }
        if let Ok((_, pegs)) = Board::from_picture(&picture, None) {
            prop_assert_eq!(pegs.len(), picture.matches('X').count());
        }
    }
}
