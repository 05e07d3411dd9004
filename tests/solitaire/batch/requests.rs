//! The library's request function: its replies are the commands', and it refuses what they would.

use std::sync::Arc;
use std::time::Duration;

use pegplan::{Limits, RequestError, reply_to};
use serde_json::{Value, json};

use crate::support::{plan, plan_with_input};

const DOMAIN: &str = "examples/pddl/river/domain.pddl";
const PROBLEM: &str = "examples/pddl/river/problem.pddl";

fn reply_within(request: &Value, limits: &Limits) -> Value {
    let reply = reply_to(&request.to_string(), limits);
    let reply = reply.unwrap_or_else(|error| panic!("{request}: {error}"));
    assert!(!reply.contains('\n'), "{reply}");
    serde_json::from_str(&reply).unwrap()
}

fn reply(request: &Value) -> Value {
    reply_within(request, &Limits::default())
}

fn untimed(mut reply: Value) -> Value {
    reply.as_object_mut().unwrap().retain(|key, _| !key.ends_with("seconds"));
    reply
}

/// Each request gets what its command prints, from the function and from `plan batch` alike.
fn assert_same(pairs: &[(&str, Value)]) {
    let lines: String = pairs.iter().map(|(_, request)| format!("{request}\n")).collect();
    let batch = plan_with_input("batch", lines).json_lines();
    assert_eq!(batch.len(), pairs.len());
    for ((command, request), from_batch) in pairs.iter().zip(batch) {
        let printed = untimed(plan(&format!("{command} --json")).json());
        assert_eq!(untimed(reply(request)), printed, "{command}");
        assert_eq!(untimed(from_batch), printed, "{command}");
    }
}

#[test]
fn solitaire_replies_are_the_commands() {
    assert_same(&[
        ("--goal 23", json!({"goal": [23]})),
        ("--goal b5", json!({"ask": "Solve", "domain": "solitaire", "goal": "b5"})),
        ("--vacant 44 --goal 44", json!({"vacant": 44, "goal": 44, "start": null})),
        ("--puzzle cross --minimize moves", json!({"puzzle": "cross", "minimize": "moves"})),
        ("--goal 23 --solver batsat", json!({"goal": 23, "solver": "batsat"})),
        (
            "--goal 23 --encoding sequential --steps 2",
            json!({"goal": 23, "encoding": "sequential", "steps": 2}),
        ),
        ("--start 0,1 --notation from-0", json!({"start": [0, 1], "notation": "from-0"})),
        (
            "show --board tests/data/picture.txt --start 14",
            json!({"ask": "show", "board": "tests/data/picture.txt", "start": 14}),
        ),
        (
            "show --puzzle cross --goal 1 --notation from-1",
            json!({"ask": "show", "puzzle": "cross", "goal": 1, "notation": "from-1"}),
        ),
        ("--start 33,44 --lattice diagonal", json!({"start": "33,44", "lattice": "diagonal"})),
        (
            "show --puzzle cross --lattice diagonal --goal d4",
            json!({"ask": "show", "puzzle": "cross", "lattice": "diagonal", "goal": "d4"}),
        ),
        (
            "--start 14,24 --goal-file tests/data/picture.txt",
            json!({"start": [14, 24], "goal-file": "tests/data/picture.txt"}),
        ),
        (
            "show --start-file tests/data/picture.txt --glyphs OX~",
            json!({"ask": "show", "start_file": "tests/data/picture.txt", "glyphs": "OX~"}),
        ),
        ("jumps --vacant 44", json!({"ask": "jumps", "vacant": [44]})),
        ("jumps --goal 23 --winning", json!({"ask": "jumps", "goal": 23, "winning": true})),
        ("count --goal 23", json!({"ask": "count", "goal": 23})),
        (
            "count --board triangle5 --solutions",
            json!({"ask": "count", "board": "triangle5", "solutions": true}),
        ),
        ("apply --jumps 35-33 --goal 23", json!({"ask": "apply", "jumps": [[35, 33]], "goal": 23})),
        ("apply --jumps c3-e3-c3", json!({"ask": "apply", "jumps": "c3-e3-c3"})),
        (
            "apply --start 23 --jumps 43-23 --reverse",
            json!({"ask": "apply", "start": 23, "jumps": "43-23", "reverse": true}),
        ),
    ]);
}

#[test]
fn queens_and_hanoi_replies_are_the_commands() {
    let queens = |mut keys: Value| {
        keys["domain"] = json!("queens");
        keys
    };
    assert_same(&[
        ("queens 30 --seed 7", queens(json!({"n": 30.0, "seed": 7}))),
        ("queens 3", queens(json!({"n": 3}))),
        (
            "queens 8 --place 4,4 --block 1,2",
            queens(json!({"n": 8, "place": [[4, 4]], "block": "1,2"})),
        ),
        ("queens 6 --engine sat", queens(json!({"n": 6, "engine": "sat", "place": []}))),
        ("queens --file examples/nauck.param", queens(json!({"file": "examples/nauck.param"}))),
        ("queens 8 --count", queens(json!({"n": 8, "count": true}))),
        ("queens 7 --count --distinct", queens(json!({"ask": "count", "n": 7, "distinct": true}))),
        ("queens 6 --all", queens(json!({"n": 6, "all": true}))),
        ("queens 2 --all", queens(json!({"n": 2, "all": true}))),
        ("queens --check '1 3 2 4'", queens(json!({"check": [1, 3, 2, 4]}))),
        ("hanoi 3", json!({"domain": "hanoi", "disks": 3})),
        (
            "hanoi --from ABCD --to DDAA --rods 4",
            json!({"domain": "hanoi", "from": "ABCD", "to": "DDAA", "rods": 4}),
        ),
        ("hanoi 2 --engine sat", json!({"domain": "hanoi", "disks": 2, "engine": "sat"})),
        ("hanoi 100 --distance", json!({"domain": "hanoi", "disks": 100, "distance": true})),
        ("hanoi --from AB --moves", json!({"domain": "hanoi", "from": "AB", "moves": true})),
        (
            "hanoi 2 --graph --weights",
            json!({"domain": "hanoi", "disks": 2, "graph": true, "weights": true}),
        ),
    ]);
    let excluded = reply(&queens(json!({"n": 1, "diagonals": [[0, 0]]})));
    assert_eq!(excluded["status"], "impossible");
}

#[test]
fn pddl_replies_are_the_commands_from_files_or_text() {
    let pddl = |key: &str, value: Value| json!({"domain": "pddl", "domain_file": DOMAIN, "problem-file": PROBLEM, key: value});
    let command = |flags: &str| format!("pddl {DOMAIN} {PROBLEM} {flags}");
    let from_files = reply(&pddl("seed", json!(0)));
    let folder = tempfile::tempdir().unwrap();
    let plan_file = folder.path().join("plan");
    std::fs::write(&plan_file, from_files["plan"][0].as_str().unwrap()).unwrap();
    let check = command(&format!("--check '{}'", plan_file.display()));
    assert_same(&[
        (&format!("pddl {PROBLEM}"), json!({"domain": "pddl", "problem_file": PROBLEM})),
        (&command("--minimize cost"), pddl("minimize", json!("cost"))),
        (&command("--engine exact"), pddl("engine", json!("exact"))),
        (&command("--engine sat"), pddl("engine", json!("sat"))),
        (&check, pddl("check", json!(plan_file))),
        (&check, pddl("check", json!([from_files["plan"][0]]))),
    ]);

    let [domain, problem] = [DOMAIN, PROBLEM].map(|path| std::fs::read_to_string(path).unwrap());
    for request in [
        json!({"domain": "pddl", "domain_text": domain, "problem_text": problem}),
        json!({"domain": "pddl", "domain_file": DOMAIN, "problem_text": problem}),
    ] {
        assert_eq!(reply(&request)["plan"], from_files["plan"]);
    }
}

#[test]
fn bad_requests_are_refused_in_words_that_name_the_key() {
    for (request, words) in [
        (r#"{"ask":"guess"}"#, "solitaire has no 'guess'; it has solve, jumps"),
        (r#"{"domain":"chess"}"#, "the domains are solitaire, queens, hanoi, pddl"),
        (r#"{"domain":"hanoi","ask":"jumps","disks":2}"#, "hanoi has no 'jumps'"),
        (r#"{"winning":true}"#, "solve for solitaire takes no key 'winning'"),
        (r#"{"ask":"show","engine":"sat"}"#, "show for solitaire takes no key 'engine'"),
        (r#"{"domain":"hanoi","disk":3}"#, "takes no key 'disk'; its keys are id, "),
        (r#"{"domain":"hanoi","disks":3,"minimize":"moves"}"#, "no key 'minimize'"),
        (r#"{"goal":23,"dimacs":"out.cnf"}"#, "no key 'dimacs'"),
        (r#"{"ask":"jumps","winning":"yes"}"#, "winning: invalid type"),
        (r#"{"board":7,"puzzle":"cross"}"#, "board: invalid type"),
        (r#"{"domain":"hanoi","disks":3,"rods":"four"}"#, "rods: invalid type"),
        (r#"{"domain":"queens","n":8.5}"#, "n: invalid type"),
        (r#"{"domain":"queens","check":"Cargo.toml"}"#, "check: "),
        (r#"{"domain":"queens"}"#, "size as n"),
        (r#"{"domain":"queens","n":8,"distinct":true}"#, "needs all or count"),
        (r#"{"domain":"queens","n":8,"count":true,"steps":1}"#, "steps does not go"),
        (r#"{"domain":"queens","n":4,"place":[[5,1]]}"#, "place: "),
        (r#"{"domain":"hanoi","disks":64}"#, "\"distance\": true"),
        (r#"{"domain":"pddl"}"#, "problem_file"),
        (r#"{"domain":"pddl","problem_file":"-"}"#, "cannot read standard input"),
        (r#"{"domain":"pddl","problem_file":"a","problem-file":"b"}"#, "duplicate field"),
        (r#"{"start_file":"-"}"#, "cannot read standard input"),
        (r#"{"start_file":"a.txt","vacant":44}"#, "only one of"),
        (r#"{"ask":"apply"}"#, "needs the key jumps"),
        (r#"{"threads":0}"#, "threads: '0'"),
        (r#"{"memory":"lots"}"#, "memory: 'lots'"),
        (r#"{"notation":"roman"}"#, "from-1"),
        (r#"{"engine":"greedy","solver":"batsat"}"#, "needs the sat engine"),
        (r#"{"engine":"sat","minimize":"moves"}"#, "cannot minimize moves"),
        (r#"{"solver":"cadical"}"#, "cannot name a command"),
        (r#"{"encoding":"chained+solver=cadical"}"#, "unknown field `solver`"),
        ("{} {}", "trailing characters"),
        ("", "not a JSON object"),
    ] {
        match reply_to(request, &Limits::default()) {
            Err(RequestError::Input(message)) => assert!(message.contains(words), "{message}"),
            other => panic!("{request}: {other:?}"),
        }
    }
}

#[test]
fn a_request_tightens_the_limits_and_cannot_loosen_them() {
    let stop = |request: Value, limits: Limits| {
        let reply = reply_within(&request, &limits);
        assert_eq!(reply["status"], "unknown", "{request}");
        reply["stopped"]["kind"].clone()
    };
    let count = |key: &str, value: Value| json!({"ask": "count", "vacant": 46, key: value});
    let (usual, instant) = (Limits::default, Duration::from_nanos(1));
    assert_eq!(stop(count("timeout", json!(1e-9)), usual()), "time");
    assert_eq!(stop(count("timeout", json!(0)), usual().timeout(instant)), "time");
    assert_eq!(stop(count("memory", json!("64K")), usual()), "memory");
    assert_eq!(stop(count("memory", json!("8G")), usual().memory(1 << 16)), "memory");
    assert_eq!(
        stop(count("seed", json!(1)), usual().cancel_on(Arc::new(true.into()))),
        "cancelled"
    );

    // A reply is held whole, so its own size counts.
    let small = || usual().memory(1 << 16);
    assert_eq!(stop(json!({"domain": "queens", "n": 12, "all": true}), small()), "memory");
    assert_eq!(stop(json!({"domain": "hanoi", "disks": 20}), small()), "memory");
}

#[test]
fn the_id_comes_first_and_doubts_come_last() {
    let request = r#"{"domain":"queens","check":[1,3,0,2],"id":[1,
        2e999]}"#;
    let reply = reply_to(request, &Limits::default()).unwrap();
    assert!(reply.starts_with(r#"{"id":[1, "#) && !reply.contains('\n'), "{reply}");
    assert!(reply.contains(r#""legal":true"#) && reply.contains(r#","warnings":["note: check: "#));

    let run = plan_with_input("batch", request.replace('\n', ""));
    assert!(run.err.contains("counting from 0") && run.out.contains(r#""warnings":["note: "#));
    // The command's object holds them too, even where it is streamed.
    for flags in ["--check 1,3,0,2", "--all --file -"] {
        let run = plan_with_input(&format!("queens --json {flags}"), "1...\n....\n....\n....\n");
        assert_eq!(run.json()["warnings"][0], run.err.trim_end(), "{flags}");
    }
}

#[test]
fn the_flags_of_a_batch_are_defaults_where_they_apply() {
    let lines = r#"{"goal":23}
        {"goal":23,"engine":"greedy"}
        {"domain":"queens","n":5}
        {"ask":"jumps"}"#;
    let engines = |flags: &str| {
        let run = plan_with_input(&format!("batch {flags}"), lines);
        assert_eq!(run.code, 0, "{}", run.out);
        Value::from_iter(run.json_lines().iter().map(|reply| reply["engine"].clone()))
    };
    assert_eq!(engines("--solver batsat"), json!(["sat", "greedy", "sat", null]));
    assert_eq!(engines("--engine exact"), json!(["exact", "greedy", "repair", null]));
}
