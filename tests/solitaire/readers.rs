//! Holes, jumps, batch lines and saved answers survive arbitrary text and damaged files.

use pegplan::solitaire::Board;
use proptest::prelude::*;

use crate::support::plan_with_input;

/// One line of `file` with a few bytes replaced, dropped or repeated.
fn damaged(file: &'static str) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![any::<u8>(), prop::sample::select(&b"0123456789[]{},:\"-e."[..])];
    let edits = prop::collection::vec((any::<prop::sample::Index>(), byte, 0..3), 1..4);
    (prop::sample::select(file.lines().collect::<Vec<_>>()), edits).prop_map(|(line, edits)| {
        let mut bytes = line.as_bytes().to_vec();
        for (place, byte, kind) in edits {
            let place = place.index(bytes.len());
            match kind {
                0 => bytes[place] = byte,
                1 => drop(bytes.drain(place..=place)),
                _ => bytes.insert(place, bytes[place]),
            }
        }
        bytes
    })
}

proptest! {
    #![proptest_config(crate::support::seeded(3000))]

    #[test]
    fn holes_and_jumps_are_read_or_refused(text in r#"\PC{0,12}|([1-7]{2}|[a-hA-H][0-9]|->|[-*,; "\[\](){}]){0,12}"#) {
        let board = Board::french();
        match board.position(&text) {
            Ok(position) => {
                let listed: Vec<String> = board.pegs(position).iter().map(|hole| hole.algebraic()).collect();
                prop_assert_eq!(board.position(&listed.join(",")), Ok(position));
            }
            Err(error) => prop_assert!(error.to_string().contains('\'')),
        }
        if let Ok(jumps) = board.parse_jumps(&text) {
            let written: String = jumps.iter().map(|(from, to)| format!("{from}-{to} ")).collect();
            prop_assert_eq!(board.parse_jumps(&written), Ok(jumps));
        }
    }

    #[test]
    fn board_names_are_read_or_refused(name in r"\PC{0,8}|rect[0-9]{0,21}x[0-9]{0,3}|rect[0-9]{1,2}x[0-9]{1,2}|triangle-?[0-9]{0,21}") {
        prop_assert!(Board::named(&name).ok().is_none_or(|board| (1..=128).contains(&board.holes().len())));
    }
}

proptest! {
    #![proptest_config(crate::support::seeded(150))]

    #[test]
    fn batch_answers_each_damaged_line(bytes in prop_oneof![3 => damaged(include_str!("../../examples/batch.jsonl")), 1 => any::<Vec<u8>>()]) {
        let run = plan_with_input("batch --timeout 0.02", bytes);
        let refused = run.json_lines().iter().any(|answer| answer["status"] == "error");
        prop_assert_eq!(run.code, if refused { 2 } else { 0 }, "{}", run.err);
    }

    #[test]
    fn verify_judges_or_refuses_each_damaged_answer(bytes in prop_oneof![3 => damaged(include_str!("../data/answers-format1.jsonl")), 1 => any::<Vec<u8>>()]) {
        let run = plan_with_input("verify - --timeout 0.05", bytes);
        prop_assert!((0..=3).contains(&run.code) && (run.code == 2) == run.err.starts_with("error: "), "{}", run.err);
    }
}
