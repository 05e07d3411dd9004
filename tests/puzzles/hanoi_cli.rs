//! `plan hanoi`, through the binary.

use std::io::Read;
use std::process::{Command, Stdio};

use itertools::Itertools;
use proptest::prelude::*;
use serde_json::json;

use crate::support::{plan, plan_with_input};

const GREETING: &str =
    "You are playing with Tower of Hanoi game and 3 disks all placed on 1st rod ! Enjoy ...\n\n";
const PROMPT: &str = "a move or SIT or SOL or END : ";

#[test]
fn a_route_as_text_and_as_json() {
    let run = plan("hanoi 3");
    assert_eq!((run.code, &*run.out), (0, "1,3\n1,2\n3,2\n1,3\n2,1\n2,3\n1,3\n"));
    assert_eq!(run.err, "7 moves, the fewest possible.\n");
    let shown = "     AB  [2]-[1]-[]\n1,3  CB  []-[1]-[2]\n2,3  CC  []-[]-[2, 1]\n";
    assert_eq!(plan("hanoi --from ab --show").out, shown);

    let answer = plan("hanoi --from abb --to ' BAA ' --json").json();
    assert_eq!(answer["status"], "solved");
    assert_eq!(answer["path"], json!(["ABB", "CBB", "CBC", "CAC", "CAA", "BAA"]));
    assert_eq!(answer["moves"], json!([[1, 3], [2, 3], [2, 1], [3, 1], [3, 2]]));
    assert_eq!((&answer["length"], &answer["optimal"]), (&json!("5"), &json!(true)));

    let none = plan("hanoi --to AAA --json").json();
    assert_eq!([&none["path"], &none["moves"]], [&json!(["AAA"]), &json!([])]);
}

#[test]
fn streams_of_several_batches_lose_no_move() {
    assert_eq!(plan("hanoi 16").out.lines().count(), 65535);
    assert_eq!(plan(&format!("hanoi --from A{0} --to C{0}", "B".repeat(999))).out, "1,3\n");
    assert_eq!(plan(&format!("hanoi --from A{}", "B".repeat(14))).out.lines().count(), 1 << 14);
}

#[test]
fn distances() {
    assert_eq!(plan("hanoi 64 --distance").out, "18446744073709551615\n");
    assert_eq!(plan("hanoi 30 --rods 4 --distance").out, "1025\n");
    let answer = plan("hanoi 100 --distance --json").json();
    assert_eq!(answer["length"], "1267650600228229401496703205375");
    assert!(answer.get("path").is_none() && answer.get("moves").is_none());
}

#[test]
fn every_engine_gives_the_same_length() {
    for (flags, engine) in [
        ("", "formula"),
        ("--engine exact", "exact"),
        ("--engine sat", "sat"),
        ("--solver batsat", "sat"),
    ] {
        for (rods, length) in [(3, "15"), (4, "9")] {
            let answer = plan(&format!("hanoi 4 --rods {rods} {flags} --json")).json();
            let found = [&answer["length"], &answer["optimal"], &answer["engine"]];
            assert_eq!(found, [&json!(length), &json!(true), &json!(engine)]);
        }
    }
    assert_eq!(plan("hanoi 4 --encoding chained --json").json()["optimal"], false);
}

#[test]
fn an_exported_formula_decodes_to_its_route() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("route.cnf");
    let name = shlex::try_quote(file.to_str().unwrap()).unwrap();
    let decoded = |flags: &str| {
        assert_eq!(plan(&format!("hanoi {flags} --dimacs {name}")).code, 0);
        let mut solver = varisat::Solver::new();
        solver.add_dimacs_cnf(std::fs::File::open(&file).unwrap()).unwrap();
        let answer = match solver.solve().unwrap() {
            true => format!("s SATISFIABLE\nv {} 0\n", solver.model().unwrap().iter().join(" ")),
            false => "s UNSATISFIABLE\n".into(),
        };
        plan_with_input(&format!("decode {name} - --json"), answer)
    };
    let answer = decoded("--from ABB --to BAA").json();
    assert_eq!(answer["path"], json!(["ABB", "CBB", "CBC", "CAC", "CAA", "BAA"]));
    assert_eq!(answer["optimal"], true);
    let loose = decoded("--rods 4 --from ABCD --to DDAB").json();
    assert_eq!(loose["path"].as_array().unwrap().last().unwrap(), "DDAB");
    let distance = plan("hanoi --rods 4 --from ABCD --to DDAB --distance --json").json();
    assert_eq!(loose["optimal"], loose["length"] == distance["length"]);
    let short = decoded("3 --steps 6");
    assert_eq!((short.code, &short.json()["status"]), (3, &json!("unknown")));

    assert_eq!(plan(&format!("hanoi 3 --dimacs {name}")).code, 0);
    assert_eq!(plan_with_input(&format!("decode {name} -"), "s UNSATISFIABLE\n").code, 4);
}

#[test]
fn legal_moves_and_the_graph() {
    assert_eq!(plan("hanoi --from AABCB --moves").out, "2,1\n3,1\n2,3\n");
    assert_eq!(plan("hanoi 3 --moves --json").json()["moves"], json!([[1, 2], [1, 3]]));
    for (flags, nodes, edges) in [("3", 27, 39), ("3 --rods 4 --weights", 64, 168)] {
        let dot = plan(&format!("hanoi {flags} --graph")).out;
        assert_eq!(dot.matches("--").count(), edges);
        let answer = plan(&format!("hanoi {flags} --graph --json")).json();
        assert_eq!([&answer["nodes"], &answer["edges"]], [nodes, edges]);
        assert_eq!(answer["graph"], dot.trim_end());
    }
}

#[test]
fn bad_input_is_named() {
    for (flags, message) in [
        ("", "give a number of disks"),
        ("0", "not 0"),
        ("-3", "from 1 to 100,000"),
        ("100001 --distance", "not 100,001"),
        ("AAB", "--from"),
        ("--from ''", "the start: a position has 1 to"),
        ("--from AAB --to CC", "'AAB' has 3 disks but 'CC' has 2 disks"),
        ("4 --to CCC", "the target: 'CCC' has 3 disks, not 4"),
        ("--from AXB", "letter 2 of 'AXB' is 'X'"),
        ("--to AAD", "D needs four rods"),
        ("--rods 4 --to AAE", "from A to D"),
        ("--from 0012", "rods count from 1"),
        ("--from 1124", "largest disk first"),
        ("--from A3B2", "mixes letters and digits"),
        ("--from '[3, 2, 1]'", "one stack or each disk's rod"),
        ("--from '[1, 2]-[3]-[]'", "from the bottom up, largest disk first"),
        ("--from '[3]-[1]-[]'", "disk 2 is missing"),
        ("--from '[2, 1]-[1]-[]'", "disk 1 is there twice"),
        ("--from '[2]-[1]'", "2 stacks for 3 rods"),
        ("--from 'B: [2] A: [1] C: []'", "in the order of their rods"),
        ("3 --rods 5", "give 3 or 4"),
        ("3 --moves --graph", "--graph does not go with --moves"),
        ("3 --graph --solver batsat", "--solver does not go with"),
        ("3 --moves --dimacs -", "cannot be used with"),
        ("100 --dimacs -", "--steps"),
        ("3 --weights", "--graph"),
        ("3 --engine exact --encoding chained", "sat engine"),
        ("--play --json", "leave out --json"),
        ("40 --json", "1,099,511,627,775 moves"),
        ("1000 --json", "over 1.071e301 moves"),
        ("20 --graph --json", "5,230,176,600 edges"),
        ("20 --graph", "3^20 positions"),
    ] {
        let run = plan(&format!("hanoi {flags}"));
        assert_eq!((run.code, &*run.out), (2, ""), "{flags}");
        assert!(run.err.contains(message), "{flags}: {}", run.err);
    }
}

#[test]
fn a_limit_gives_unknown() {
    let hard = format!("--rods 4 --from {}", "AB".repeat(12));
    for (flags, kind) in [
        (format!("{hard} --timeout 0.01"), "time"),
        (format!("{hard} --memory 1M"), "memory"),
        ("12 --engine sat --timeout 0.05".into(), "time"),
        ("100000 --engine sat".into(), "memory"),
    ] {
        let run = plan(&format!("hanoi {flags} --json"));
        let answer = run.json();
        assert_eq!((run.code, &answer["status"]), (3, &json!("unknown")), "{flags}");
        assert_eq!([&answer["stopped"]["kind"], &answer["optimal"]], [&json!(kind), &json!(false)]);
    }
    let cut = plan("hanoi 64 --timeout 0.001");
    assert!(cut.code == 3 && cut.err.contains("cut short") && cut.out.ends_with('\n'));
}

#[test]
fn the_timeout_cuts_routes_and_graphs_short() {
    for flags in ["23", "13 --graph", "12 --graph --weights"] {
        let run = plan(&format!("hanoi {flags} --timeout 0.001 --json"));
        let answer = run.json();
        assert_eq!((run.code, &answer["status"]), (3, &json!("unknown")), "{flags}");
        assert_eq!(answer["stopped"]["kind"], "time");
        let run = plan(&format!("hanoi {flags} --timeout 0.001"));
        assert!(run.code == 3 && run.err.contains("cut short") && !run.out.contains('}'));
    }
}

#[test]
fn an_export_that_does_not_fit_names_the_mend() {
    let run = plan("hanoi 64 --dimacs -");
    assert!(run.code == 3 && run.err.contains("fewer with --steps") && !run.err.contains("about"));
    let folder = tempfile::tempdir().unwrap();
    let name = shlex::try_quote(folder.path().to_str().unwrap()).unwrap();
    let run = plan(&format!("hanoi 100000 --pddl {name} --memory 1M"));
    assert!(run.code == 3 && run.err.contains("nothing was written"), "{}", run.err);
}

#[test]
fn an_endless_route_ends_quietly_with_its_pipe() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_plan"));
    command.args(["hanoi", "64"]).stdout(Stdio::piped()).stderr(Stdio::null());
    let (mut child, mut first) = (command.spawn().unwrap(), [0; 8]);
    child.stdout.take().unwrap().read_exact(&mut first).unwrap();
    assert_eq!((&first, child.wait().unwrap().code()), (b"1,2\n1,3\n", Some(0)));
}

#[test]
fn the_player_answers_each_line() {
    let ask = " ==> position to reach (3 letters) : ";
    let route = "path = AAA(0.0) - AAC(1.0) - ABC(2.0)\nmoves = [(1, 3), (1, 2)]";
    let wrong = "Bad position ... 'ABC' has 3 disks but 'C' has 1 disk; \
                 give both positions one rod for each disk, largest disk first";
    let bad = "Bad move ... try 1,2";
    let dialogue = [
        ("SOL\nabc", &*format!("{ask}{route}")),
        ("1,3", "after move (1,3) : AAC"),
        ("1,3", "Move not done !"),
        ("3,3", "Move not done !"),
        ("2,1", "Move not done !"),
        ("1, 2", "after move (1, 2) : ABC"),
        ("x,y", bad),
        ("1,4", bad),
        ("0,1", bad),
        ("-1,1", bad),
        ("1,2,3", bad),
        ("", bad),
        ("SOL\nC", &format!("{ask}{wrong}")),
        ("SOL\nABC", &format!("{ask}path = ABC(0.0)\nmoves = []")),
        ("SIT", "ABC"),
        (" sit ", "ABC"),
    ]
    .map(|(typed, reply)| (format!("{typed}\n"), format!("{PROMPT}{reply}\n")));
    let (typed, replies): (String, String) = dialogue.into_iter().unzip();
    for input in [typed.clone(), format!("\u{feff}{}", typed.replace('\n', "\r\n"))] {
        let run = plan_with_input("hanoi --play", input + "END\nSIT\n");
        assert_eq!((run.code, run.out), (0, format!("{GREETING}{replies}{PROMPT}")));
    }
}

#[test]
fn a_position_is_read_as_rods_or_as_stacks() {
    for text in [
        "122",
        "1 2 2",
        "[1, 2, 2]",
        "a,b,b",
        "[3]-[2, 1]-[]",
        "[[3],[2,1],[]]",
        "((3,), (2, 1), ())",
        "3 | 2 1 |",
        "3/2,1/",
        "{'A': [3], 'B': [2, 1], 'C': []}",
        "P1 [3] P2 [2, 1] P3 []",
        "3,2  ABB  [3]-[2, 1]-[]",
    ] {
        let run = plan(&format!("hanoi --json --from \"{text}\""));
        assert!(run.code == 0 && run.json()["from"] == "ABB", "{text}: {}", run.err);
    }
    for line in plan("hanoi 11 --rods 4 --show").out.lines().step_by(9) {
        let (letters, stacks) = line[5..].split_once("  ").unwrap();
        assert_eq!(
            plan(&format!("hanoi --rods 4 --moves --json --from '{stacks}'")).json()["from"],
            letters
        );
    }
}

#[test]
fn the_player_takes_words_and_says_why() {
    let typed =
        "undo\nA C\na to b\n3->2\nundo 2\nshow\n1 3\n2 1\n1,1\n1,4\nsol 113\nhelp\nquit\nSIT\n";
    let run = plan_with_input("hanoi --play", typed);
    let replies: Vec<_> = run.out.split(PROMPT).skip(1).map(str::trim_end).collect();
    let (moved, refused) = ("after move (1,3) : AAC", "Move not done !");
    assert_eq!(
        replies[..5],
        [
            "Nothing to undo !",
            moved,
            "after move (1,2) : ABC",
            "after move (3,2) : ABB",
            "after undo : AAC"
        ]
    );
    assert_eq!(
        replies[5..10],
        ["[3, 2]-[]-[1]", refused, refused, refused, "Bad move ... try 1,2"]
    );
    assert_eq!(replies[10], "path = AAC(0.0)\nmoves = []");
    assert!(replies[11].contains("undo 3") && replies[12..] == [""]);
    let reasons = ["Disk 2 is larger than disk 1", "Rod 2 (B) is empty", "another rod", "no rod 4"];
    assert!(run.err.lines().zip(reasons).all(|(line, why)| line.contains(why)), "{}", run.err);
    assert_eq!(run.err.lines().count(), reasons.len());
}

#[test]
fn the_player_survives_a_huge_route() {
    let run = plan_with_input("hanoi 40 --play", format!("SOL\n{}\n1,2\n", "C".repeat(40)));
    assert!(run.out.contains("Route too long ... the route has 1,099,511,627,775 moves"));
    assert!(run.out.contains("after move (1,2)"));
    let run = plan_with_input("hanoi 40 --rods 4 --play", format!("SOL\n{}\n", "CD".repeat(20)));
    assert!(run.out.contains("Gave up ... this route needs a search over 40 disks"));
}

proptest! {
    #![proptest_config(crate::support::seeded(30))]

    #[test]
    fn the_player_takes_any_input_to_its_end(
        lines in prop::collection::vec(
            prop_oneof![
                "SOL|SIT|[0-4],[0-4]|[a-d]{2,4}|\\PC{0,9}".prop_map(String::into_bytes),
                prop::collection::vec(any::<u8>(), 0..9),
            ],
            0..40,
        )
    ) {
        let run = plan_with_input("hanoi --play", lines.join(&b'\n'));
        prop_assert!(run.code == 0 && !run.err.contains("error"));
    }
}
