//! `--encoder` and its test, with encoders that are right, wrong or broken, played by shell scripts.

use serde_json::{Value, json};

use crate::sat_support::{Folder, STEPS, fails};
use crate::support::{Run, plan, plan_with_input};

const RIVER: &str = "pddl examples/pddl/river/problem.pddl";
const NEVER: &str = r"printf 'p cnf 1 2\n1 0\n-1 0\n'";
/// Two pegs are the fewest, though the class allows one.
const TWO_PEGS: &str = "--board rect5x5 --start 11,12,45";
const SOLVABLE: [&str; 6] =
    ["--puzzle cross", "--puzzle square", TWO_PEGS, "queens 5", "hanoi 2", RIVER];

/// `open` has two copies, and reads a derived fact. `press` has a conditional effect.
const DOMAIN: &str = "(define (domain door) (:requirements :adl :derived-predicates)
  (:predicates (key) (card) (on) (lit) (ready) (open))
  (:derived (ready) (and (on) (lit)))
  (:action take :precondition (not (card)) :effect (card))
  (:action forge :precondition (open) :effect (key))
  (:action press :effect (and (on) (when (on) (lit))))
  (:action open :precondition (and (ready) (or (key) (card))) :effect (open)))";

/// Runs `plan` with `script` as the file `@e`.
fn with_script(arguments: &str, script: &str) -> Run {
    let folder = Folder::new();
    folder.write("e", script);
    folder.plan(arguments)
}

fn through(script: &str, problem: &str) -> Run {
    with_script(&format!("{problem} --encoder 'sh @e' --json"), script)
}

/// Replaces the clauses of one axiom with some that always hold.
fn without(axiom: &str) -> String {
    format!("awk '/^c ==/ {{ drop = /^c == {axiom} ==/ }} drop && !/^c/ {{ $0 = \"1 -1 0\" }} 1'")
}

#[test]
fn cat_changes_no_verdict() {
    let verdict = |run: Run| {
        let answer = run.json();
        json!([run.code, answer["status"], answer["pegs"], answer["reason"]["kind"]])
    };
    let others = ["--puzzle cross --goal 14", "queens 3", "hanoi 2 --steps 2"];
    for (place, problem) in SOLVABLE.into_iter().chain(others).enumerate() {
        for (steps, solver) in
            STEPS.iter().zip(["varisat", "batsat", "guided"].iter().cycle().skip(place))
        {
            let flags = format!("{problem} --encoding {steps} --solver {solver} --json");
            assert_eq!(
                verdict(plan(&format!("{flags} --encoder cat"))),
                verdict(plan(&flags)),
                "{flags}"
            );
        }
    }
    assert_eq!(plan("hanoi 3 --encoder cat --json").json()["optimal"], true);
    assert_eq!(plan("--goal 23 --encoder none --json").json()["engine"], "sat");
}

#[test]
fn it_is_given_what_annotate_and_task_write() {
    let folder = Folder::new();
    folder.write("e", r#"cp "$PEGPLAN_TASK" "$0.json"; tee "$0.$PEGPLAN_STEPS""#);
    let answer = folder.plan("--puzzle fireplace --encoder 'sh @e' --json").json();
    assert_eq!(folder.read("e.json"), plan("--puzzle fireplace --task -").out);
    for steps in 1..=answer["horizon"].as_u64().unwrap() {
        let written =
            plan(&format!("--puzzle fireplace --steps {steps} --annotate --dimacs -")).out;
        let shared = written
            .lines()
            .filter(|line| !line.starts_with("c problem") && !line.starts_with("c digest"));
        assert!(shared.eq(folder.read(&format!("e.{steps}")).lines()), "{steps}");
    }
    // The task follows the bound that a search for the fewest pegs lowers.
    folder.write("e", r#"grep goal_at_most "$PEGPLAN_TASK" >> "$0.bounds"; cat"#);
    folder.plan(&format!("{TWO_PEGS} --encoder 'sh @e'"));
    assert!([r#""count":2"#, r#""count":1"#].iter().all(|it| folder.read("e.bounds").contains(it)));
}

#[test]
fn it_may_add_renumber_and_negate_variables_and_write_as_people_do() {
    let renumber = r#"awk 'function moved(v) { return v > 0 ? -v - 5000 : 5000 - v }
        /^p/ { $3 += 5000 } /^c action/ { $3 = moved($3) }
        !/^[cp]/ { for (i = 1; i < NF; i++) $i = moved($i) } 1'"#;
    let later_steps_first =
        r#"cat > "$0.in"; grep -v '^c' "$0.in"; grep '^c action' "$0.in" | sort -s -k4,4nr"#;
    let windows = r"printf '\357\273\277'; sed 's/$/\r/'";
    for script in [renumber, later_steps_first, windows] {
        for problem in SOLVABLE {
            let run = through(script, problem);
            assert_eq!(run.code, 0, "{script} on {problem}: {}", run.err);
        }
    }
    let variables = |script| through(script, "--goal 23").json()["variables"].as_u64().unwrap();
    assert_eq!(variables(renumber), variables("cat") + 5000);
}

#[test]
fn copies_of_an_action_conditional_effects_and_derived_facts_decode() {
    let folder = Folder::new();
    folder.write("domain.pddl", DOMAIN);
    folder.write("p.pddl", "(define (problem p) (:domain door) (:init) (:goal (key)))");
    let task = folder.plan("pddl @p.pddl --task -").out;
    assert_eq!(task.matches(r#""name":"(open)""#).count(), 2, "{task}");
    for steps in STEPS {
        let run = folder.plan(&format!("pddl @p.pddl --encoding {steps} --encoder cat"));
        assert!(run.code == 0 && run.out.contains("(open)\n"), "{steps}: {}", run.err);
    }
    for axiom in ["derived fact", "conditional effect"] {
        folder.write("e", without(axiom));
        fails(
            &folder.plan("pddl @p.pddl --encoding sequential --encoder 'sh @e'"),
            4,
            "is no plan",
        );
    }
}

#[test]
fn a_formula_that_loses_every_plan_is_caught_even_if_the_solver_is_trusted() {
    for problem in SOLVABLE {
        let run = through(NEVER, &format!("{problem} --trust-solver"));
        fails(&run, 4, "is wrong: the solver");
        fails(&run, 4, "own search finds a plan");
    }
    // It loses only the plans that leave one peg.
    let lossy = format!(r#"if grep -q '"count":1,' "$PEGPLAN_TASK"; then {NEVER}; else cat; fi"#);
    fails(&through(&lossy, "--puzzle square"), 4, "own search finds a plan");
    assert_eq!(through(NEVER, "--puzzle cross --goal 14").code, 1);
    assert_eq!(through(NEVER, "--puzzle cross --steps 2").code, 3);
}

#[test]
fn a_plan_after_lost_ones_is_not_called_shortest() {
    // Only plans that begin with a needless move are left.
    let detour = r#"awk '/^c action [0-9]+ 1 move-disk1-2-4$/ { first = $3 " " } /^p/ { $4++ }
        { print } END { print first 0 }'"#;
    let answer = through(detour, "hanoi --from AB --to CC --rods 4").json();
    assert!(answer["optimal"] == false && answer["length"] == "3", "{answer}");
    let late = format!(r#"if [ "$PEGPLAN_STEPS" -lt 7 ]; then {NEVER}; else cat; fi"#);
    let answer = through(&late, &format!("{RIVER} --encoding sequential")).json();
    assert!(answer["status"] == "solved" && answer["optimal"] == false, "{answer}");
}

#[test]
fn each_kind_of_failure_gets_its_own_message() {
    for (script, words) in [
        ("kill -SEGV $$", "crashed (signal: 11"),
        ("cat; echo Traceback >&2; echo KeyError >&2; exit 1", "  Traceback\n  KeyError"),
        ("true", "horizon 3: it has no header"),
        ("echo hello", "\"hello\" stands where the header"),
        (r"printf '\377\376\000'", "printed a bad formula"),
        ("sed '$d'", "its header promises"),
        ("cat; echo 999999 0", "is not a literal"),
        ("echo p cnf 999999999999 0", "counts that fit"),
        ("echo p inccnf", "must be plain CNF"),
        ("echo h 1 0", "must be plain CNF"),
        ("echo p cnf 0 0", "has no `c action` line"),
        ("grep -v '^c'", "has no `c action` line"),
        ("grep -v '^c action [0-9]* 2 '", "is no plan"),
        ("sed 's/^c action .* jump-35-33$/&x/'", "no action 'jump-35-33x'"),
        ("cat; echo c action 1", "expected `c action VARIABLE STEP NAME`"),
        ("cat; echo c action 99999 1 jump-35-33", "which the header lacks"),
        ("awk '/^c action/ { $3++ } 1'", "is no plan"),
        (&without("frame"), "is no plan"),
        ("yes", "far more than any answer needs"),
    ] {
        let run = through(script, "--goal 23 --encoding sequential");
        fails(&run, 4, words);
        assert!(run.err.contains("the encoder `sh ") && run.out.is_empty(), "{}", run.err);
    }
    for solver in ["batsat", "guided"] {
        fails(&through("echo p cnf 0 0", &format!("--goal 23 --solver {solver}")), 4, "is no plan");
    }
    fails(&plan("--goal 23 --encoder no-such-encoder"), 4, "was not found");
    fails(&plan(r#"--goal 23 --encoder "cat 'x""#), 2, "unclosed quote");
    fails(&plan("--goal 23 --encoder ''"), 2, "is empty");
    let huge = through("echo p cnf 4000000 0", "--goal 23 --memory 100M").json();
    assert_eq!(huge["stopped"]["kind"], "memory");
}

#[test]
fn it_is_refused_where_it_would_be_ignored() {
    for (arguments, words) in [
        ("--goal 23 --engine greedy", "needs the sat engine"),
        ("--goal 23 --all", "exact search"),
        ("--goal 23 --dimacs -", "--encoder is for solving"),
        ("--goal 51 --proof -", "--encoder is for solving"),
        ("queens 5 --count", "cannot list or count"),
        ("hanoi 2 --graph", "--encoder does not go with"),
        ("compare --export out", "cannot be used with"),
    ] {
        fails(&plan(&format!("{arguments} --encoder cat")), 2, words);
    }
}

#[test]
fn only_a_flag_can_name_one() {
    let folder = Folder::new();
    let command = format!("touch {}/ran", folder.path().display());
    let line = json!({ "goal": [23], "encoder": command }).to_string();
    assert_eq!(plan_with_input("batch", line.clone()).json()["status"], "error");
    fails(&plan_with_input("compare -", line), 2, "give the encoder with --encoders");
    folder.write("mine.toml", format!("steps = 'chained'\nencoder = '{command}'"));
    fails(&folder.plan("--goal 23 --encoding @mine.toml"), 2, "unknown field `encoder`");
    fails(&folder.plan("--goal 23 --encoding chained+encoder=cat"), 2, "unknown field `encoder`");
    assert_eq!(folder.plan("--goal 23 --encoder 'true ; touch @ran'").code, 4);
    assert!(!folder.path().join("ran").exists());
    let batch = plan_with_input("batch --encoder false", r#"{"goal":[23]}"#).json();
    assert!(batch["message"].as_str().unwrap().contains("the encoder `false` crashed"), "{batch}");
}

fn column(findings: &Value, key: &str) -> Value {
    findings["runs"].as_array().unwrap().iter().map(|run| run[key].clone()).collect()
}

#[test]
fn a_comparison_has_the_printed_size_and_the_time_apart() {
    let folder = Folder::new();
    folder.write("pad.sh", "sleep 0.2; awk '/^p/ { $3 += 1000 } 1'");
    let study = "compare --goal 23 --encodings sequential --encoders 'none,sh @pad.sh'";
    let findings = folder.plan(&format!("{study} --csv @runs.csv --horizons @h.csv --json")).json();
    let [own, padded] = [0, 1].map(|place| &findings["runs"][place]);
    assert_eq!(padded["variables"], own["variables"].as_u64().unwrap() + 1000);
    let [encode, solve, all] =
        ["encode_seconds", "solve_seconds", "seconds"].map(|key| padded[key].as_f64().unwrap());
    assert!(encode >= 0.2 && encode + solve <= all, "{padded}");
    assert_eq!(
        json!([findings["summary"][0]["label"], findings["summary"][1]["label"]]),
        json!(["sequential", "sh pad.sh"])
    );
    assert!(folder.read("h.csv").ends_with("pad.sh\n"));

    let commands = folder.plan(&format!("{study} --commands")).out;
    folder.write(
        "out",
        std::process::Command::new("sh").args(["-c", &commands]).output().unwrap().stdout,
    );
    let merged = folder.plan("compare --merge @out @runs.csv --json").json();
    assert_eq!(column(&merged, "variables"), column(&findings, "variables"));

    fails(
        &folder.plan(&format!("{study} --csv @runs.csv --horizons @h.csv")),
        0,
        "2 of 2 runs done",
    );
    folder.write("pad.sh", "cat");
    fails(&folder.plan(&format!("{study} --csv @runs.csv")), 0, "1 of 2 runs done");
}

#[test]
fn a_comparison_counts_no_unsat_of_an_encoder_that_is_not_confirmed() {
    for (problem, code, status) in [
        ("--puzzle cross", 4, "error"),
        ("--puzzle square", 4, "error"),
        ("--puzzle cross --goal 14", 0, "impossible"),
    ] {
        let run = with_script(
            &format!("compare {problem} --encodings chained --encoders 'sh @e' --json"),
            NEVER,
        );
        assert_eq!((run.code, column(&run.json(), "status")), (code, json!([status])), "{problem}");
    }
}

#[test]
fn the_test_passes_every_recipe() {
    for (seed, steps) in STEPS.iter().enumerate() {
        let run = plan(&format!("encodings {steps} --test cat --seed {seed} --json"));
        assert_eq!(run.json(), json!({ "passed": true, "tasks": 60 }), "{steps}");
    }
}

#[test]
fn the_test_finds_each_missing_axiom_and_shrinks_the_task() {
    for (steps, axiom, most_actions) in [
        ("sequential", "frame", 1),
        ("sequential", "precondition", 1),
        ("sequential", "one action", 2),
        ("sequential", "derived fact", 1),
        ("sequential", "conditional effect", 1),
        ("sequential", "constraint", 2),
        ("sequential", "count", 1),
        ("parallel", "interference", 2),
        ("exists", "disabling", 2),
    ] {
        let run = with_script(&format!("encodings {steps} --test 'sh @e' --json"), &without(axiom));
        let report = run.json();
        assert_eq!((run.code, &report["fault"]), (1, &json!("false-plan")), "{axiom}");
        assert!(
            report["task"]["actions"].as_array().unwrap().len() <= most_actions,
            "{axiom}: {report}"
        );
    }
    assert_eq!(with_script("encodings --test 'sh @e' --strips", &without("derived fact")).code, 0);
}

#[test]
fn the_test_tells_a_lost_plan_in_words_and_a_crash_apart() {
    let idle = r#"awk '/^c action/ { taken[++n] = $3 } /^p/ { $4 += n } { print }
        END { for (i = 1; i <= n; i++) print -taken[i], 0 }'"#;
    let run = with_script("encodings --test 'sh @e'", idle);
    assert_eq!(run.code, 1);
    for words in [
        "at horizon 1, the encoder loses a true plan",
        "action a1: needs nothing;",
        "The plan: a1.",
    ] {
        assert!(run.out.contains(words), "{}", run.out);
    }
    fails(&with_script("encodings --test 'sh @e'", "exit 9"), 4, "The task was:\n  start: ");
    fails(&with_script("encodings --test 'sh @e' --timeout 0.2", "sleep 60"), 3, "time limit");
}
