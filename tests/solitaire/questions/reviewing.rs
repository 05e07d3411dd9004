//! Where a game was lost.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;
use pegplan::solitaire::Jump;
use serde_json::json;

use super::asking::{ask, assert_says, problems, request, winning};
use crate::support::plain::Plain;
use crate::support::plan;

#[test]
fn a_review_names_the_jump_that_the_plain_search_does() {
    let mut verdicts = BTreeSet::new();
    for (problem, seed) in problems(150).zip(0..) {
        let (board, plain) = (problem.board(), Plain::new(problem.board()));
        let winning = winning(&plain, &problem);
        let wins = |position| winning.contains_key(&plain.pegs(position));
        let (mut random, mut jumps) = (Rng::with_seed(seed), Vec::<Jump>::new());
        let after = |jumps: &[Jump]| board.play(problem.start(), jumps).unwrap();
        for _ in 0..random.usize(..12) {
            jumps.extend(random.choice(board.legal_jumps(after(&jumps))));
        }
        let text = jumps.iter().join(" ");
        let reply =
            ask(&request(&problem, json!({"ask": "apply", "jumps": text, "review": true})), 1);
        let lost_at = (1..=jumps.len()).find(|&played| !wins(after(&jumps[..played])));
        assert_eq!(reply["lost_at"], json!(lost_at), "{problem:?} {text}");
        if let Some(before) = lost_at.map(|lost_at| after(&jumps[..lost_at - 1])) {
            let keeps = |jump: &Jump| wins(board.play(before, &[*jump][..]).unwrap());
            let better = board.legal_jumps(before).into_iter().filter(keeps).collect_vec();
            let instead = Some(&reply["instead"]).filter(|instead| !instead.is_null());
            let instead = instead.map(|it| board.parse_jumps(&format!("[{it}]")).unwrap()[0]);
            let is_better = |ends| better.iter().any(|jump| (jump.from, jump.to) == ends);
            assert!(instead.map_or(better.is_empty(), is_better), "{problem:?} {text}");
        }
        verdicts.insert(reply["verdict"].as_str().unwrap().to_owned());
    }
    assert_eq!(verdicts.iter().join(" "), "hopeless lost open won");
}

#[test]
fn a_review_that_is_stopped_names_no_jump() {
    let run = plan("apply --json --vacant 41,43,52,65 --jumps 45-43 --review --memory 1K");
    let reply = run.json();
    assert_eq!(
        (&reply["status"], &reply["stopped"]["kind"]),
        (&json!("unknown"), &json!("memory"))
    );
    assert_eq!((reply.get("lost_at"), reply.get("verdict")), (None, None));
}

#[test]
fn exit_codes_and_what_they_say() {
    assert_says(&[
        ("apply --puzzle cross --jumps 45-25 --review", 1, "still in reach, by 43-45"),
        ("apply --puzzle cross --jumps 44-42 --review", 1, "Jump 1 (44-42) put the goal out"),
        ("apply --jumps '35-55 34-54' --review", 0, "a finish on 1 peg"),
        ("apply --jumps 35-33 --goal 51 --review", 1, "out of reach from the start"),
        ("apply --jumps 35-36 --review", 1, "illegal"),
        ("apply --vacant 41,43,52,65 --jumps 45-43 --review --memory 1K", 3, "is unknown"),
        ("apply --jumps 35-33 --review --reverse", 2, "taking them back"),
    ]);
}
