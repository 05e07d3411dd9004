//! Each rule of a valid state, with the place and cause that the error names.

use pegplan::welcome::{GameState, InputError, PlayerState, Variant, check};
use serde_json::{Value, json};

use super::sheet::{game, read_game, read_sheet, sheet, with};

#[track_caller]
fn assert_invalid<T: std::fmt::Debug>(result: Result<T, InputError>, words: &str) {
    let error = result.expect_err(words);
    assert!(matches!(error, InputError::Invalid { .. }), "{error}");
    assert!(error.to_string().contains(words), "{error}");
}

fn player(state: &Value) -> Result<PlayerState, InputError> {
    PlayerState::from_json(&state.to_string(), Variant::Advanced)
}

#[test]
fn valid_sheets_need_not_be_reachable() {
    assert_eq!(read_sheet(&sheet("")), PlayerState::default());
    for text in [
        "0 _ _ 1 17",
        "4b 4 4b 4b 5b 5",
        "1* 2 | _ | _",
        "1 2 3 P P P / 1 2 3 4 P P P P / 1 2 3 4 5 P P P P P",
        "R 9 R 1",
        "4 R 4b 4",
        "; agents=[1,2,3,4,4,4] refusals=3 temps=11 scores=[0,999,_]",
    ] {
        let written: Value = serde_json::from_str(&read_sheet(&sheet(text)).to_json()).unwrap();
        assert_eq!(written, sheet(text));
    }
}

#[test]
fn sheets_that_break_a_rule_are_invalid() {
    for (text, words) in [
        ("4 _ | 3", "streets[0]: numbers must rise from left to right, but the 3 on the 3rd lot"),
        ("4 4b 4", "numbers must rise"),
        ("18", "streets[0].homes[0]: expected a house number from 0 to 17, found 18"),
        ("/ 17 18b", "streets[1].homes[2][1][0]: expected a house number"),
        ("4b", "the 4 bis on the 1st lot"),
        ("4b 4b", "a bis must join"),
        ("4 _ 4b", "the 4 bis on the 3rd lot"),
        ("4 5b", "a bis must join"),
        ("4 | 4b", "a bis must join"),
        ("4 4b | 4b", "the 4 bis on the 3rd lot"),
        ("4 R 4b", "a bis must join"),
        ("1 2 3 4 P P P P", "the top street has room for 3 parks, not 4"),
        ("1 1b P P", "has 2 parks and 1 such house"),
        ("R P", "has 1 park and 0 such houses"),
        ("/ _p", "streets[1].pools: a pool needs a house"),
        ("/ 1bp 1", "holds a 1 bis"),
        ("/ Rp", "holds a roundabout"),
        ("_*", "homes[1]: only a house can be used in a plan"),
        ("_ R*", "homes[2][2]: only a house can be used in a plan"),
        ("R / R / R", "at most 2 roundabouts"),
        ("; agents=[2,0,0,0,0,0]", "agents[0]: expected a whole number from 0 to 1, found 2"),
        ("; agents=[0,0,0,0,0,5]", "agents[5]"),
        ("; agents=[0,0,0,0,0]", "expected an array of 6 values, found an array of 5 values"),
        ("; refusals=4", "refusals"),
        ("; temps=12", "temps"),
        ("; temps=256", "found 256"),
        ("; temps=-1", "found the number '-1'"),
        ("; temps=1.0", "found the number '1.0'"),
        ("; temps=true", "found true"),
        (r#"; temps="1""#, "found the string '1'"),
        (r#"; scores=[_,"Blank",_]"#, "city-plan-score[1]"),
        ("; bis=0", "the key 'bis' is unknown"),
    ] {
        assert_invalid(player(&sheet(text)), words);
    }
    for fence in ["/streets/0/homes/2/0", "/streets/0/homes/3/0"] {
        assert_invalid(player(&with(sheet("_ R"), fence, json!(false))), "a fence on both sides");
    }
    let swapped = with(sheet(""), "/streets/0", sheet("")["streets"][1].clone());
    assert_invalid(player(&swapped), "an array of 11 values for the 10 lots of the top street");
    assert_invalid(PlayerState::from_json(&sheet("R").to_string(), Variant::Basic), "advanced");
}

#[test]
fn objects_have_each_key_once() {
    let text = sheet("").to_string();
    let read = |from, to| PlayerState::from_json(&text.replace(from, to), Variant::Basic);
    assert_invalid(read(r#""refusals":0,"#, ""), "player: the key 'refusals' is missing");
    assert_invalid(read(r#""temps":0"#, r#""temps":0,"temps":0"#), "'temps' is given twice");
    assert_invalid(read("temps", r"\ud800"), "is unknown");
    assert_eq!(read("temps", r"t\u0065mps"), Ok(PlayerState::default()));
    assert_eq!(read(r#""temps":0"#, r#""temps":-0"#), Ok(PlayerState::default()));
}

#[test]
fn games_that_break_a_rule_are_invalid() {
    for (pointer, value, words) in [
        (
            "/construction-cards/0/0",
            json!(0),
            "cards[0][0]: expected a card's number, from 1 to 15",
        ),
        ("/construction-cards/2/0", json!(16), "found 16"),
        ("/construction-cards/1/1", json!("Pool"), "found the string 'Pool'"),
        ("/effects/1", json!(null), "game.effects[1]"),
        ("/city-plans-won/0", json!(0), "expected true or false"),
        ("/city-plans/0/position", json!(2), "once each, but have 2, 2, 3"),
        ("/city-plans/0/position", json!(4), "once each"),
        ("/city-plans/0/score2", json!(-1), "score2"),
        ("/city-plans/0/criteria", json!([6, 1]), "from small to large"),
        ("/city-plans/0/criteria", json!([1, 2.5]), "criteria[1]"),
        ("/city-plans/0/criteria", json!(["all houses", 1]), "a list of estate sizes or one of"),
        ("/city-plans/0/criteria", json!("all houses"), "a list of estate sizes or one of"),
        ("/city-plans/0/criteria", json!(["end houses"]), "criteria[0]"),
        ("/city-plans/0/criteria", json!(["end houses", null]), "criteria[0]"),
        ("/city-plans/1/criteria", json!(["all pools all parks", 0]), "or one of"),
        ("/city-plans/1/criteria", json!("5 bis"), "belongs at position 1, not 2"),
        ("/city-plans/2/criteria", json!("two streets all pools"), "belongs at position 2, not 3"),
    ] {
        assert_invalid(GameState::from_json(&with(game("bis"), pointer, value).to_string()), words);
    }
    read_game(&with(game("bis"), "/city-plans/0/criteria", json!([0, 7, 7, 1000])));
}

#[test]
fn scores_and_sizes_of_any_length_are_exact() {
    for large in ["18446744073709551616".to_owned(), "9".repeat(5000)] {
        let text = |state: Value| state.to_string().replace("777", &large);
        let table = text(with(game("surveyor"), "/city-plans/0/score1", json!(777)));
        let game = GameState::from_json(&table).unwrap();
        assert_eq!(game.to_json(), table);
        for (score, is_legal) in [("777", true), ("7770", false)] {
            let after = text(sheet(&format!("5* | ; scores=[{score},_,_]")));
            let after = PlayerState::from_json(&after, Variant::Basic).unwrap();
            assert_eq!(check(&game, &PlayerState::default(), &after).is_ok(), is_legal);
        }
        for (sizes, is_sorted) in [(json!([5, 777, 1777]), true), (json!([1777, 777]), false)] {
            let table = text(with(self::game("bis"), "/city-plans/0/criteria", sizes));
            assert_eq!(GameState::from_json(&table).is_ok(), is_sorted);
        }
    }
}
