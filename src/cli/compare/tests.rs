//! Every reader of the SAT side, on arbitrary text and on damaged samples.

use fastrand::Rng;
use pegplan_base::{Limits, Outcome};
use pegplan_lab::{Findings, Grouping, plot, results, suite};
use pegplan_planning::{CnfFile, Recipe};

use crate::domains;
use crate::experiments::PUZZLES;

const CNF: &str = include_str!("../../../tests/data/sat/square.cnf");
const ANSWER: &str = include_str!("../../../tests/data/sat/square.answer");
const SPLINTERS: [&str; 16] = [
    "0",
    "-",
    "\n",
    " ",
    "\"",
    ",",
    "{",
    "}",
    "99999999999999999999",
    "-9223372036854775808",
    "1e308",
    "é",
    "\0",
    "c ",
    "v ",
    "+=",
];

/// `sample` with a few pieces cut out or put in or, one time in eight, only splinters.
fn damaged(sample: &str, random: &mut Rng) -> String {
    let mut bytes = if random.u8(..8) == 0 { Vec::new() } else { sample.as_bytes().to_vec() };
    for _ in 0..random.usize(1..=if bytes.is_empty() { 30 } else { 3 }) {
        // Half of the damage goes to the first lines, which say the most.
        let reach = if random.bool() { bytes.len().min(200) } else { bytes.len() };
        let start = random.usize(..=reach);
        let end = (start + random.usize(..4)).min(bytes.len());
        bytes.splice(start..end, random.choice(SPLINTERS).unwrap().bytes());
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

#[test]
fn a_damaged_formula_or_answer_never_gives_a_false_verdict() {
    let (random, budget) = (&mut Rng::with_seed(4), Limits::default().start());
    let mut plans = 0;
    for round in 0..3000 {
        let cnf = if round % 2 == 0 { damaged(CNF, random) } else { CNF.to_owned() };
        let answer = if round % 2 == 1 { damaged(ANSWER, random) } else { ANSWER.to_owned() };
        let Ok(file) = CnfFile::read(&cnf) else { continue };
        let Ok(Ok(instance)) = serde_json::from_str(file.problem).map(domains::read) else {
            continue;
        };
        let task = instance.task(&budget).unwrap();
        match file.decode(&*instance, &answer, drop, &budget).map(|answer| answer.outcome) {
            Ok(Outcome::Solved(plan)) => {
                assert!(task.validate(&plan.actions).is_ok(), "{cnf}\n{answer}");
                plans += 1;
            }
            other => assert!(!matches!(other, Ok(Outcome::Impossible(_)))),
        }
    }
    assert!((1..2500).contains(&plans));
}

#[test]
fn damaged_suites_recipes_and_results_are_refused_or_usable() {
    let random = &mut Rng::with_seed(5);
    let tables = [
        include_str!("../../../tests/data/sat/runs.csv"),
        include_str!("../../../tests/data/sat/runs.jsonl"),
    ];
    let mut usable = [0; 3];
    for round in 0..1500 {
        usable[0] +=
            usize::from(suite::parse(&damaged(suite::SUITES[0].lines, random), PUZZLES).is_ok());
        let _ = Recipe::load(&damaged("parallel+order=listed+pagoda=true", random));
        if let Ok(recipe) =
            Recipe::parse(&damaged(include_str!("../../../encodings/chained.toml"), random))
        {
            assert_eq!(Recipe::load(&recipe.spec()).unwrap().to_toml(), recipe.to_toml());
            usable[1] += 1;
        }
        if let Ok(rows) = results::read(&damaged(tables[round % 2], random)) {
            let findings = Findings::new(rows, &[], &[Grouping::Domain, Grouping::Solvability]);
            assert!(findings.faults().len() <= findings.runs.len());
            assert!(plot::cactus(&findings).unwrap().contains("</svg>"));
            if !findings.runs.is_empty() {
                assert!(plot::scatter(&findings, [0, 0]).unwrap().contains("</svg>"));
            }
            usable[2] += 1;
        }
    }
    assert!(usable.iter().all(|count| (1..1400).contains(count)), "{usable:?}");
}

#[test]
fn the_built_in_suites_are_read() {
    for suite in suite::SUITES {
        assert!(suite::parse(suite.lines, PUZZLES).unwrap().len() > 1, "{}", suite.name);
    }
}
