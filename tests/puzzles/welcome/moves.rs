//! Each rule of a move, with the words that explain it.

use pegplan::welcome::{Variant, check, next_states};
use serde_json::{Value, json};

use super::sheet::{game, read_game, read_sheet, sheet, with};

/// No 5 and no 15 fits on this sheet, though a 4 or a 6 would.
const STUCK: &str = "_ 5 _ 15 / 5 15 / 5 15";

/// Each row is before, after, and words of the explanation, which start with `!` if it is illegal.
#[track_caller]
fn expect(game: &Value, rows: &[(&str, &str, &str)]) {
    let game = read_game(game);
    for &(before, after, words) in rows {
        let context = format!("{before} -> {after}");
        let (before, after) = (read_sheet(&sheet(before)), read_sheet(&sheet(after)));
        let why = match check(&game, &before, &after) {
            Ok(turn) => turn.to_string(),
            Err(violation) => format!("!{violation}"),
        };
        let is_legal = !words.starts_with('!');
        assert_eq!(!why.starts_with('!'), is_legal, "{context}: {why}");
        assert!(why.contains(words.trim_start_matches('!')), "{context}: {why}");
        let is_listed = next_states(&game, &before, Variant::Advanced).any(|state| state == after);
        assert_eq!(is_listed, is_legal, "{context}");
    }
}

fn with_criteria(game: Value, plan: usize, criteria: Value) -> Value {
    with(game, &format!("/city-plans/{plan}/criteria"), criteria)
}

#[test]
fn one_offer_gives_one_house_and_at_most_one_effect() {
    let rows = [
        ("", "/ / _ _ 5", "built a 5 on the 3rd lot of the bottom street"),
        ("", "15", "built a 15"),
        ("", "", "!does neither"),
        ("", "6", "!none gives the 6 on the 1st lot of the top street unchanged"),
        ("", "5 15", "!only one house"),
        ("", "5 ; agents=[0,0,0,1,0,0]", "a promotion of estates of size 4"),
        ("", "5 ; agents=[0,2,0,0,0,0]", "!size 2 and another"),
        ("", "5 ; agents=[1,1,0,0,0,0]", "!at most one effect"),
        ("", "_ _ 15p", "with its pool"),
        ("", "15 ; agents=[1,0,0,0,0,0]", "used the agent"),
        ("", "_ _ 15p ; agents=[1,0,0,0,0,0]", "!at most one effect"),
        ("", "_ _ 5p", "!together with pool"),
        // The landscaper is on the card's back, for next turn.
        ("", "5 P", "!together with landscaper"),
        ("; refusals=3 scores=[1,2,3]", "5 ; refusals=3 scores=[1,2,3]", "built a 5"),
    ];
    expect(&game("agent"), &rows);
}

#[test]
fn nothing_is_undone() {
    let rows = [
        ("1", "2 5", "!held a 1 and now holds a 2"),
        ("1", "_ 5", "!held a 1 and now holds nothing"),
        ("1 1b", "1b 1 5", "!held a 1 and now holds a 1 bis"),
        ("1 |", "1 5", "!a fence between the 1st and 2nd lots of the top street is gone"),
        ("1 | _ |", "1 R 5", "put a roundabout"),
        ("1 R", "1 | 5 |", "!held a roundabout"),
        ("1*", "1 5", "!no longer marked"),
        ("1 P", "1 5", "!a park in the top street is gone"),
        ("/ 1p", "/ 1 5", "!a pool on the 1st lot of the middle street is gone"),
        ("; temps=1", "5", "!a temp is gone"),
        ("; refusals=1", "5", "!a refusal is gone"),
        ("; agents=[1,0,0,0,0,0]", "5", "!size 1 is gone"),
        ("; scores=[8,_,_]", "5", "!the score of 8"),
        ("_ | ; scores=[4,_,_]", "5* | ; scores=[8,_,_]", "!the score of 4"),
    ];
    expect(&game("agent"), &rows);
}

#[test]
fn each_effect_has_its_place() {
    let surveyor = [
        ("", "5 / / _ _ |", "a fence between the 2nd and 3rd lots of the bottom street"),
        ("", "5 | _ |", "!at most one effect"),
        ("1* 2", "1* | 2 5", "used the surveyor"),
        ("1* 2* |", "1* | 2* | 5", "!cannot part two houses"),
    ];
    expect(&game("surveyor"), &surveyor);
    let landscaper = [
        ("", "/ 5 P", "a park in the middle street"),
        ("1", "1 P / 5", "!the park is in the top street and the house in the middle street"),
        ("1", "1 5 P P", "!at most one effect"),
    ];
    expect(&game("landscaper"), &landscaper);
    let pool = [
        ("", "/ / _ 5p", "with its pool"),
        ("", "/ / _ 5", "built a 5"),
        ("/ 1", "/ 1p 5", "!only with its house"),
    ];
    expect(&game("pool"), &pool);
    let bis = [
        ("", "5b 5", "and a 5 bis on the 1st lot"),
        ("/ 9* 9b*", "5 / 9* 9b* 9b", "a 9 bis on the 3rd lot of the middle street"),
        ("5", "5 5b", "!does neither"),
        ("", "5b 5 5b", "!at most one effect"),
    ];
    expect(&game("bis"), &bis);
}

#[test]
fn a_temp_moves_the_number_by_at_most_two() {
    let rows = [
        ("", "3 ; temps=1", "using the temp to change the 5"),
        ("", "7 ; temps=1", "using the temp to change the 5"),
        ("", "5 ; temps=1", "without changing the number"),
        ("", "2 ; temps=1", "!together with temp"),
        ("", "8 ; temps=1", "!together with temp"),
        ("", "14 ; temps=1", "!together with temp"),
        ("", "4", "!unchanged"),
        ("; temps=10", "4 ; temps=11", "using the temp"),
        ("; temps=11", "4 ; temps=11", "!unchanged"),
        ("; temps=11", "5 ; temps=11", "built a 5"),
    ];
    expect(&game("temp"), &rows);
    let lowest = with(game("temp"), "/construction-cards/0/0", json!(1));
    expect(&lowest, &[("", "0 ; temps=1", "built a 0")]);
}

#[test]
fn a_refusal_needs_every_printed_number_to_be_stuck() {
    let after = |more: &str| format!("{STUCK} {more}");
    let rows = [
        (STUCK, &*after("; refusals=1"), "took a refusal"),
        (STUCK, &after("; refusals=2"), "!only one refusal"),
        (STUCK, &after("; refusals=1 temps=1"), "!uses no effect"),
        (STUCK, "4 5 _ 15 / 5 15 / 5 15 ; refusals=1", "!builds no house"),
        ("", "; refusals=1", "!the 5 fits on the 1st lot of the top street"),
        (
            "5 15 / 5 15 / 5",
            "5 15 / 5 15 / 5 ; refusals=1",
            "!the 15 fits on the 2nd lot of the bottom",
        ),
        ("5 | 15 / 5 15 / 5 15", "5* | 15 / 5 15 / 5 15 ; refusals=1 scores=[8,_,_]", "claimed"),
    ];
    expect(&game("temp"), &rows);
}

#[test]
fn claims_use_exactly_their_estates() {
    let rows = [
        (
            "",
            "5* | ; scores=[8,_,_]",
            "claimed the 1st plan for 8, using the 1st lot of the top street",
        ),
        ("", "5 |", "a fence"),
        ("", "5* | ; scores=[4,_,_]", "!scores 8 because it was not won"),
        (
            "/ 1 2 3 |",
            "5 / 1* 2* 3* | ; scores=[_,_,6]",
            "the 1st to 3rd lots of the middle street",
        ),
        ("/ 1 2 3 |", "5 / 1* 2* 3* | ; scores=[_,_,10]", "!scores 6 because it was won"),
        (
            "1 | 2 2b",
            "1* | 2* 2b* | 5 ; scores=[8,9,_]",
            "the 1st plan for 8 and the 2nd plan for 9",
        ),
        ("", "5* |", "!marked without one"),
        ("", "5 | ; scores=[8,_,_]", "!needed are [1] and those marked are []"),
        ("", "5* ; scores=[8,_,_]", "!the 1st lot of the top street is in none"),
        ("1", "1* 5 | ; scores=[8,_,_]", "!whole estates, but the 2nd lot"),
        ("1", "1* 5* | ; scores=[8,_,_]", "!needed are [1] and those marked are [2]"),
        ("1 |", "1* | 5* | ; scores=[8,_,_]", "!those marked are [1, 1]"),
        ("1*", "1* 5* | ; scores=[_,9,_]", "!already serves another"),
        ("1 |", "1* | ; scores=[8,_,_]", "!does neither"),
    ];
    expect(&game("surveyor"), &rows);
    let odd = with_criteria(with_criteria(game("pool"), 0, json!([])), 1, json!([0]));
    let rows = [
        ("", "5 ; scores=[8,_,_]", "claimed the 1st plan"),
        ("", "5 ; scores=[_,9,_]", "!needed are [0]"),
        (
            "/ / 0 1 2 3 4 6 7 8 9 10 11 12",
            "5 / / 0* 1* 2* 3* 4* 6* 7* 8* 9* 10* 11* 12* ; scores=[_,_,6]",
            "the 1st to 12th lots",
        ),
    ];
    expect(&with_criteria(odd, 2, json!([12])), &rows);
}

#[test]
fn scores_go_by_a_plans_place_in_the_list_and_not_its_position() {
    let mut game = game("surveyor");
    game["city-plans"].as_array_mut().unwrap().rotate_right(1);
    let rows = [
        ("", "5* | ; scores=[_,8,_]", "the 2nd plan for 8"),
        ("", "5* | ; scores=[8,_,_]", "!scores 10"),
    ];
    expect(&game, &rows);
}

#[test]
fn special_plans_without_lots_need_their_condition() {
    let (top, middle, bottom) =
        ("0 1 2p _ _ _ 6p 7p", "0p 1 _ 3p _ _ _ 7p", "0 1p 2 _ _ _ 6p _ _ _ 10p");
    let cases = [
        (0, json!("7 temps"), "; temps=7".to_owned(), "; temps=6".to_owned()),
        (0, json!("5 bis"), "1b 1 1b 2 2b 2b 2b".into(), "1b 1 1b 2 2b 2b / 1 1b".into()),
        (
            1,
            json!("two streets all parks"),
            format!("{top} P P P / / {bottom} P P P P P"),
            format!("{top} P P P / {middle} P P P / {bottom} P P P P"),
        ),
        (1, json!("two streets all pools"), format!("{top} / {middle}"), format!("{top} / 0p")),
        (
            1,
            json!(["all pools all parks", 1]),
            format!("/ {middle} P P P P"),
            format!("{top} P P P / {middle}"),
        ),
        (
            1,
            json!(["all pools all parks", 2]),
            format!("/ / {bottom} P P P P P"),
            format!("/ {middle} P P P P"),
        ),
        (
            1,
            json!("all pools all parks one roundabout"),
            format!("{top} R P P P"),
            format!("{top} P P P / R"),
        ),
    ];
    for (plan, criteria, met, unmet) in cases {
        let game = read_game(&with_criteria(game("pool"), plan, criteria));
        for (before, is_met) in [(met, true), (unmet, false)] {
            let built = with(sheet(&before), "/streets/2/homes/12/1", json!(15));
            let after = with(built, &format!("/city-plan-score/{plan}"), json!(8 + plan));
            let result = check(&game, &read_sheet(&sheet(&before)), &read_sheet(&after));
            assert_eq!(result.is_ok(), is_met, "{before}: {result:?}");
            assert!(result.err().is_none_or(|why| why.to_string().contains("does not have")));
        }
    }
}

#[test]
fn special_plans_use_up_their_lots() {
    let rows = [
        ("0 1 2 3 4 _ 6 7 8 8b", "0* 1* 2* 3* 4* 5* 6* 7* 8* 8b* ; scores=[8,_,_]", "1st to 10th"),
        ("0 1 2 3 4 _ 6 7 8 9", "0* 1* 2* 3* 4* 5* 6* 7* 8* 9 ; scores=[8,_,_]", "!is not marked"),
        (
            "0* 1 2 3 4 _ 6 7 8 9",
            "0* 1* 2* 3* 4* 5* 6* 7* 8* 9* ; scores=[8,_,_]",
            "!used in a plan before",
        ),
        ("0 1 2 3 4 _ 6 7 8 R", "0* 1* 2* 3* 4* 5* 6* 7* 8* R ; scores=[8,_,_]", "!does not have"),
        (
            "0 1 | 2 3 4 _ 6 7 8 9",
            "0* 1* | 2* 3* 4* 5* 6* 7* 8* 9* ; scores=[8,9,_]",
            "!needed are [2]",
        ),
    ];
    expect(&with_criteria(game("pool"), 0, json!(["all houses", 0])), &rows);

    let ends = |top: &str, mark: &str, more: &str| {
        let street = |gap| format!("1{mark} {} 9{mark}", "_ ".repeat(gap));
        format!("{top} _ _ _ _ _ 9{mark} / {} / {} {more}", street(9), street(10))
    };
    let rows = [
        (
            &*ends("1 _ _ _", "", ""),
            &*ends("1* 5 _ _", "*", "; scores=[8,_,_]"),
            "1st and 10th lots",
        ),
        (
            &ends("1 | 2 _ | _", "", ""),
            &ends("1* | 2* 5* | _", "*", "; scores=[8,9,_]"),
            "2nd plan",
        ),
        (
            &ends("1 _ | _ _", "", ""),
            &ends("1* 5* | _ _", "*", "; scores=[8,9,_]"),
            "!serves another",
        ),
        (&ends("_ _ _ _", "", ""), &ends("_ 5 _ _", "*", "; scores=[8,_,_]"), "!does not have"),
    ];
    expect(&with_criteria(game("pool"), 0, json!("end houses")), &rows);
}

#[test]
fn a_roundabout_comes_free_with_a_turn() {
    let rows = [
        ("9", "9 R 5", "put a roundabout on the 2nd lot of the top street; built a 5"),
        ("", "R 5 |", "used the surveyor"),
        ("", "R", "!does neither"),
        ("", "R 5 R", "!at most one roundabout"),
        ("1* _ 2*", "1* R 2* 5", "put a roundabout"),
        ("", "5* R ; scores=[8,_,_]", "claimed"),
        (STUCK, "_ 5 _ 15 R / 5 15 / 5 15 ; refusals=1", "took a refusal"),
        ("5 15 R / 5 15 / 5 15", "5 15 R / 5 15 / 5 15 ; refusals=1", "!fits on the 4th lot"),
        ("_ 6 15 / 5 15 / 5 15", "R 6 15 / 5 15 / 5 15 ; refusals=1", "!fits on the 1st lot"),
    ];
    expect(&game("surveyor"), &rows);
}
