//! Plans as planners print them, and what is said of one that fails.

use pegplan_base::{Error, Limits};
use pegplan_pddl::{Problem, Validation};

use crate::errors::{DOMAIN, PROBLEM};
use crate::parse;

fn check(plan: &str) -> Result<Validation, Error> {
    let domain = "(define (domain d) (:constants a b) (:predicates (m ?x) (g) (h) (some))
        (:derived (some) (exists (?x) (m ?x)))
        (:action make :parameters (?x) :effect (m ?x))
        (:action undo :parameters (?x) :effect (not (m ?x)))
        (:action use :parameters (?x ?y) :precondition (or (m ?x) (m ?y)) :effect (g))
        (:action look :precondition (some) :effect (g))
        (:action peek :effect (when (m a) (g)))
        (:action rest :effect (h)))";
    parse(domain, "(define (problem p) (:domain d) (:goal (g)))")
        .unwrap()
        .check(plan, &Limits::default())
}

#[test]
fn every_planners_form_is_read() {
    for plan in [
        "(make a) (rest) ; so far\n(use\n a b)\nTime 0.01\n; 9 step(s).",
        "(make a) [ 5 ]\n(rest) [ 1 ]\n(use a b) [ 1 ]",
        "2.5: (use a b) [D:1.00; C:0.10] 0 : (MAKE A)\n1 (rest)",
        "STEP 0: make(a) rest()\nSTEP 1: use(a,b)",
        "step    0: MAKE A\n        1: REST\n        2: USE A B\n",
        "ff: parsing domain file\n\nff: found legal plan as follows\n\nstep 0: MAKE A\n 1: REST
         2: USE A B\n 3: REACH-GOAL\n\ntime spent: 0.00 seconds",
        "[t=0.1s] Solution found!\n[t=0.1s] Actual search time: 0.0s\nmake a (1)\nrest  (0)
         use a b (12)\n[t=0.1s] Plan length: 3 step(s).\n[t=0.1s] Plan cost: 13\n",
        "status: SOLVED_SATISFICING\nplan: SequentialPlan:\n    make(a)\n    rest\n    use(a, b)",
        "SequentialPlan([make(a), rest, use(a, b)])",
        "[make(a), rest, use(a, b)]\n",
        r#"{"status": "solved", "plan": ["(make a)", "(rest)", "(use a b)"], "warnings": []}"#,
    ] {
        let found = check(plan).unwrap_or_else(|fault| panic!("{fault}"));
        assert_eq!(found.cost(), Some(3.0), "{plan}: {}", found.message());
    }
}

#[test]
fn what_is_no_step_is_refused_at_its_place() {
    for (plan, expected) in [
        ("(make a) 9\n(use a b) 4", "plan:1:10: expected a step"),
        ("(make a) [junk\n(use a b)", "plan:1:10: expected a duration"),
        ("(make a\n(use a b)", "plan:1:1: a ')' is missing"),
        ("1: (make a)\n(use a b)", "plan:2:1: give every step a time, or none"),
        ("No plan was found", "plan:1:1: expected a step of the domain's actions"),
        (r#"{"plan": null}"#, "plan: line 1, column 13: expected one JSON answer"),
        (r#"{"plan": ["1: (use a b)"]}"#, "plan: the 1st item of plan is not one step"),
    ] {
        let fault = check(plan).unwrap_err().to_string();
        assert!(fault.starts_with(expected), "{fault}");
    }
}

#[test]
fn mangled_plans_are_read_or_refused() {
    let pieces =
        ["(", ")", "[", "]", ":", ";", ",", "\n", " ", "1", "make", "a", "é", "step", "\0"];
    let pieces = [&pieces[..], &["time", "SequentialPlan([", " step(s).", "(rest)"]].concat();
    let (problem, mut rng) = (parse(DOMAIN, PROBLEM).unwrap(), fastrand::Rng::with_seed(0));
    let read = (0..5000).filter(|_| {
        let plan: String = (0..rng.u8(..9)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        problem.check(&plan, &Limits::default()).is_ok()
    });
    assert!((500..4500).contains(&read.count()));
}

#[test]
fn steps_at_the_same_time_must_not_interfere() {
    for (plan, words) in [
        ("0: (make a) 0: (make a) 0: (undo b) 1: (use a b) 1: (look) 1: (rest)", "valid: 6 steps"),
        ("0: (make a) 0: (use a b)", "before any step of the same time"),
        ("0: (make a) 0.0: (undo a)", "Step 1, (make a), fails: it conflicts with (undo a)"),
        ("0: (make a) 1: (use a b) 1: (undo a)", "which deletes (m a) at the same time"),
        ("0: (make a) 1: (make b) 1: (use a b)", "Step 3, (use a b), fails: it conflicts"),
        ("0: (make a) 1: (look) 1: (undo a)", "which deletes (m a)"),
        ("0: (make a) 1: (peek) 1: (undo a)", "which deletes (m a)"),
        ("0: (make a) 0: (peek)", "the goal is not reached"),
    ] {
        let found = check(plan).unwrap();
        assert!(found.message().contains(words), "{plan}: {}", found.message());
        assert_eq!(found.is_valid(), words.starts_with("valid"));
    }
}

#[test]
fn a_file_is_quoted_only_once_it_is_recognised() {
    let folder = tempfile::tempdir().unwrap();
    let (path, budget) = (folder.path().join("file"), Limits::default().start());
    let problem = parse(DOMAIN, PROBLEM).unwrap();
    let faults = |text: &str| {
        std::fs::write(&path, text).unwrap();
        let read =
            [None, Some(&*path)].map(|domain| Problem::load(domain, &path, &budget).map(drop));
        let [alone, twice] = read.map(|read| read.unwrap_err().to_string());
        [alone, twice, problem.check_file(&path, &budget).unwrap_err().to_string()]
    };
    let script = format!("key = hunter2\n{DOMAIN}");
    for text in [
        "KEY=hunter2",
        "hunter2 )",
        "(hunter2",
        "f(hunter2)",
        "hunter2\0",
        r#"{"plan": "hunter2"}"#,
        "(define key (hunter2))",
        &script,
    ] {
        for fault in faults(text) {
            assert!(fault.contains("file") && !fault.contains("hunter2"), "{fault}");
        }
    }
    assert!(faults("; mine\n(DEFINE (domain hunter2)")[0].contains("| (DEFINE (domain hunter2)"));
    std::fs::write(&path, "(wiat)").unwrap();
    assert!(problem.check_file(&path, &budget).unwrap().message().contains("did you mean 'wait'"));
    assert!(faults("(wait) [hunter2]")[2].contains("| (wait) [hunter2]"));
}

#[test]
fn a_file_that_outgrows_memory_is_not_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(1 << 20).unwrap();
    let read = Problem::read(file.path(), file.path(), &Limits::default().memory(1 << 20));
    assert!(matches!(read, Err(Error::Stopped(pegplan_base::Stop::Memory { .. }))));
}

#[test]
fn a_check_names_the_step_and_the_condition() {
    let problem = parse(DOMAIN, PROBLEM).unwrap();
    for (plan, words) in [
        ("0.0: (CARRY gift leeds york) [1.0]\r\n; cost = 1", "valid: 1 step, cost 1"),
        (
            "(wait) (carry gift york leeds)",
            "Step 2, (carry gift york leeds), fails: it needs (at gift york)",
        ),
        ("(cary gift leeds york)", "unknown action 'cary'; did you mean 'carry'?"),
        ("(carry leeds gift york)", "'leeds' is not of the type 'parcel'"),
        ("(carry gift)", "takes 3 arguments, not 1"),
        ("", "the goal is not reached: it needs (at gift york)"),
    ] {
        let found = problem.check(plan, &Default::default()).unwrap();
        assert!(
            found.message().contains(words) && !found.message().ends_with("?."),
            "{}",
            found.message()
        );
        assert_eq!(found.is_valid(), words.starts_with("valid"));
    }
}
