//! A no is explained by one plain sentence, and the proof follows.

use crate::support::plan;

const TOO_COSTLY: &str =
    "The pegs are so placed that reaching the goal would use up more of them than can be spared.";
const MISSES: &str = "Every way of playing misses the goal.";
const AT_LEAST_TWO: &str = "Every way of playing leaves at least 2 pegs.";

#[test]
fn each_kind_of_proof_opens_plainly() {
    for (problem, kind, opening, proof) in [
        ("--goal ''", "peg-count", "The board never becomes empty.", "leaves the peg that jumped"),
        (
            "--start 44,45 --goal 34,54,47",
            "peg-count",
            "There are too few pegs for the goal.",
            "the start has 2 and the goal 3",
        ),
        (
            "--vacant 44 --goal 44",
            "class",
            "The pegs can never end on the goal's holes, in whatever order they jump.",
            "24 (even) and the goal 1 (odd)",
        ),
        ("--start 26,36,56,66", "class", AT_LEAST_TWO, "No position of fewer than 2 pegs matches"),
        (
            "--start 47,26,46,66,15,24,34,44,64,13,23,53 --goal 31",
            "pagoda",
            TOO_COSTLY,
            "No jump raises the total",
        ),
        (
            "--board triangle5 --vacant 5 --goal 5",
            "exits",
            TOO_COSTLY,
            "take a region: a set of holes",
        ),
        (
            "--start 47,57,26,56,15,25,45,55,65,75,14,34,44,13,53,63,31,51",
            "exits",
            "Every way of playing leaves at least 3 pegs.",
            "a position of 2 pegs",
        ),
        (
            "--puzzle cross --goal 14",
            "exhausted",
            MISSES,
            "no first jump after which any line reaches the goal",
        ),
        (
            "--start 46,56,54,33,43,42,41",
            "exhausted",
            AT_LEAST_TWO,
            "positions, found no line that ends on fewer than 2 pegs",
        ),
        ("--puzzle cross --goal 14 --engine sat", "unsat", MISSES, "is unsatisfiable"),
    ] {
        assert_eq!(plan(&format!("{problem} --json")).json()["reason"]["kind"], kind, "{problem}");
        let text = plan(problem).out;
        let mut lines = text.lines().map(|line| line.trim_start_matches("Impossible. "));
        let rest = lines.find_map(|line| line.strip_prefix(opening));
        assert!(rest.is_some_and(|rest| rest.contains(proof)), "{problem}: {text}");
    }
}

#[test]
fn that_no_peg_can_jump_needs_no_more_proof() {
    const STUCK: &str = "Impossible. No peg can jump, and this is not the goal.";
    for (problem, explanation) in [
        ("--start 44 --goal 47", STUCK),
        ("--start 46,55,14,34,53,62 --goal 25,14,34,41,51", STUCK),
        ("--start 46,55,14,34,53,62", "No peg can jump, so none can be taken off."),
    ] {
        let text = plan(problem).out;
        assert!(text.lines().any(|line| line == explanation), "{problem}: {text}");
    }
}
