//! Which symbol is the peg: glyphs, guesses, hints and doubts.

use pegplan::solitaire::Board;
use serde_json::json;

use crate::support::plan_with_input;
use crate::{english, in_glyphs, plan_with_files, sample};

#[test]
fn the_suggested_glyphs_give_the_board_that_was_drawn() {
    let full = "..xxx..\n..xxx..\nxxxxxxx\nxxxxxxx\nxxxxxxx\n..xxx..\n..xxx..";
    for (picture, glyphs, name, pegs) in [
        (full, "xo.", "english", 33),
        (".xx.\nxxxx\n.xx.", "x.", "rect4x3", 8),
        (".xx\nxxx", "x.", "rect3x2", 5),
        ("*XX*\nXXOX\n*XX*", "XO*", "custom", 7),
        ("o.o#\noooo\n#oo#", "o.#", "custom", 8),
    ] {
        let refusal = Board::from_picture(picture, None).unwrap_err().to_string();
        assert!(refusal.contains(&format!("give --glyphs '{glyphs}' ({name}, ")), "{refusal}");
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
fn a_known_board_with_one_vacancy_is_guessed_at_aloud() {
    for (symbols, separator, glyphs) in [
        (["o", ".", " "], "", "o."),
        ([".", "o", " "], " ", ".o"),
        (["o", ".", "x"], "", "o.x"),
        (["O", "o", " "], " ", "Oo"),
        (["2", "1", "0"], ",", "210"),
        (["1", "2", "0"], " ", "120"),
        (["1", "-1", "0"], ",", "1,-1,0"),
        (["P", "H", "O"], "", "PHO"),
    ] {
        let picture = english(symbols, separator);
        let guessed = plan_with_input("show --json --start-file -", &*picture);
        assert!(guessed.err.contains(&format!("--glyphs '{glyphs}' (english")), "{}", guessed.err);
        let told =
            plan_with_input(&format!("show --json --start-file - --glyphs {glyphs}"), picture);
        let mut reading = guessed.json();
        let warnings = reading.as_object_mut().unwrap().remove("warnings");
        assert_eq!(warnings, Some(json!([guessed.err.trim_end()])));
        assert_eq!((told.json(), &*told.err), (reading, ""));
        assert_eq!(told.json()["start"].as_array().unwrap().len(), 32);
    }
}

#[test]
fn a_goal_is_read_in_the_glyphs_guessed_for_its_start() {
    let (start, goal) = (english(["o", ".", " "], ""), english([".", "o", " "], ""));
    let shown = plan_with_files("show --json --start-file {0} --goal-file {1}", &[&start, &goal]);
    assert_eq!(shown.json()["goal"], json!([44]));
}

#[test]
fn a_start_that_may_mean_another_is_refused_with_the_flag_that_settles_it() {
    let staircase = "0 0 0 0 0\n1 1 0 0 0\n1 1 1 0 0\n1 1 1 1 0\n1 1 1 1 1";
    for (picture, flag, pegs) in [
        ("o o o o\no x o o\no o o o\no o o o".into(), "--glyphs 'ox'", 15),
        ("o o o o\no x o o\no o o o\no o o o".into(), "--glyphs 'xo'", 1),
        (english(["o", "x", " "], ""), "--glyphs 'ox'", 32),
        (english(["0", "1", "-1"], ","), "--glyphs '01'", 32),
        ("ooooo".into(), "--glyphs 'o.'", 5),
        ("[1, 1, None, 1]".into(), "--glyphs '1,None'", 3),
        (english(["1", "0", "0"], " "), "--board english", 32),
        (english(["1", "0", "0"], " "), "--board rect7x7", 32),
        ("[1,1,1,0,1,1,1,1,1,1,1,1,1,1,1]".into(), "--board triangle5", 14),
        ("[1,1,1,0,1,1,1,1,1,1,1,1,1,1,1]".into(), "--board rect15x1", 14),
        (staircase.into(), "--board triangle5", 14),
        ("1,1,1,-1,-1/1,1,1,1,-1/1,1,0,1,1/-1,1,1,1,1/-1,-1,1,1,1".into(), "--lattice square", 18),
    ] {
        let run = plan_with_input("show --json --start-file -", &*picture);
        assert!(run.code == 2 && run.err.contains(flag), "{picture}\n{}", run.err);
        let told = plan_with_input(&format!("show --json --start-file - {flag}"), &*picture);
        assert_eq!(told.err, "", "{picture}");
        assert_eq!(told.json()["start"].as_array().unwrap().len(), pegs, "{picture}");
    }
    for (picture, words) in [
        (english(["X", " ", " "], " "), "a blank is off the board"),
        ("XXO\nX?X\nXXX".into(), "'?' is neither"),
        ("2,1,0\n1,1,1\n0,1,2".into(), "--glyphs"),
    ] {
        let run = plan_with_input("show --json --start-file -", &*picture);
        assert!(run.code == 2 && run.err.contains(words), "{picture}\n{}", run.err);
    }
}

#[test]
fn the_board_settles_holes_that_look_like_the_cells_off_it() {
    for symbols in [["X", " ", " "], ["1", "0", "0"], ["x", ".", "."]] {
        let run = plan_with_input("jumps --board english --start-file -", english(symbols, " "));
        assert_eq!(run.out, "46-44\n24-44\n64-44\n42-44\n");
        assert!(!run.err.contains("warning"), "{}", run.err);
    }
}

#[test]
fn a_mask_is_the_board_that_it_outlines() {
    let run = plan_with_input("show --json --board -", english(["1", "1", "0"], " "));
    assert!(run.json()["board"] == "english" && run.err.contains("--glyphs '1.0' (english"));
    let run = plan_with_input("show --json --board - --vacant b1", "0 1 1 0\n1 1 1 1");
    assert!(
        run.code == 2
            && run.err.contains("--glyphs '1.0' (custom")
            && run.err.contains("'10' (rect4x2")
    );
}
