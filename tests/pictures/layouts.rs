//! One board in the many layouts that people type and programs write.

use itertools::Itertools;
use pegplan::solitaire::Board;
use serde_json::json;

use crate::{in_glyphs, sample};

const PAIRS: [(char, char); 7] =
    [('X', 'O'), ('x', 'o'), ('1', '0'), ('*', 'o'), ('*', 'O'), ('⚫', '⚪'), ('●', '○')];

fn each_line(picture: &str, change: impl Fn(&str) -> String) -> String {
    picture.lines().map(change).join("\n")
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
            let tabbed = clean.replace("    ", "\t");
            if tabbed != clean {
                let refusal = Board::from_picture(&tabbed, None).unwrap_err().to_string();
                assert!(refusal.contains("tabs"), "{refusal}");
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
    let table: [(&str, &[&str]); 6] = [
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
        ("XXO", &["[[1,1,0]]", r#"["X","X","O"]"#, "X,X,O", "|X|X|O|", "  a b c\n1 X X O"]),
        ("X\nX\nO", &["1\n1\n0"]),
        ("XXO\nXXX", &["110\n111"]),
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
fn posted_boards_read_like_their_plain_form() {
    let english = "~~XXX~~/~~OXX~~/XXXXXXX/XXXXXXX/XXXXXXX/~~XXX~~/~~XXX~~";
    for posted in include_str!("posted.txt").split("\n@@ ").skip(1) {
        let (heading, picture) = posted.split_once('\n').unwrap();
        let plain = heading.split_once(": ").unwrap().1.trim().replace("english", english);
        if let Some(words) = plain.strip_prefix("refused, ") {
            let refusal = Board::from_picture(picture, None).unwrap_err().to_string();
            assert!(refusal.contains(words), "{heading}: {refusal}");
            continue;
        }
        let meant = Board::from_picture(&plain.replace('/', "\n"), None).unwrap();
        assert_eq!(Board::from_picture(picture, None), Ok(meant), "{heading}");
    }
}
