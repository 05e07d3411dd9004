//! Each fault is named, at its place.

use crate::parse;

pub const DOMAIN: &str = "\
(define (domain post)
  (:types parcel town)
  (:predicates (at ?p - parcel ?t - town) (road ?a ?b - town))
  (:action carry
    :parameters (?p - parcel ?from ?to - town)
    :precondition (and (at ?p ?from)
                       (road ?from ?to))
    :effect (and (not (at ?p ?from)) (at ?p ?to)))
  (:action wait :parameters () :effect (and)))";
pub const PROBLEM: &str = "\
(define (problem one)
  (:domain post)
  (:objects gift - parcel leeds york - town)
  (:init (at gift leeds)
         (road leeds york))
  (:goal (at gift york)))";

fn fault(old: &str, new: &str) -> String {
    let [domain, problem] = [DOMAIN, PROBLEM].map(|text| text.replacen(old, new, 1));
    parse(&domain, &problem).expect_err(new).to_string()
}

#[test]
fn a_fault_shows_its_line_and_the_near_name() {
    assert_eq!(
        fault("(road leeds", "(Raod leeds"),
        "problem:5:11: unknown predicate 'raod'; did you mean 'road'?
 5 |          (Raod leeds york))
   |           ^^^^"
    );
}

#[test]
fn each_fault_has_its_place_and_cause() {
    let too_deep = "(and ".repeat(100_000);
    for (old, new, expected) in [
        ("?to - town", "?to - twon", "domain:5:42: unknown type 'twon'; did you mean 'town'?"),
        ("gift york", "gift yorks", "problem:6:19: unknown object 'yorks'; did you mean 'york'?"),
        (
            "(at ?p ?to)",
            "(at ?p ?too)",
            "domain:8:45: unknown variable '?too'; did you mean '?to'?",
        ),
        ("(at ?p ?to)", "(at ?p to)", "domain:8:45: unknown object 'to'; did you mean '?to'?"),
        ("(at ?p ?to)", "(at ?p)", "domain:8:38: 'at' takes 2 arguments, not 1"),
        (":domain post", ":domain mail", "problem:2:12: the problem is for the domain 'mail'"),
        (":precondition", ":preconditions", "domain:6:5: unknown part of an action"),
        ("(:init", "(:int", "problem:4:4: unknown problem section ':int'; did you mean ':init'?"),
        ("(and (at ?p ?from)", "(and (at ?p ?from", "domain:6:24: a ')' is missing before :effect"),
        ("?from ?to))", "?from ?to)", "domain:6:19: a ')' is missing before :effect on line 8"),
        ("?p ?to)))", "?p ?to))", "domain:4:3: a ')' is missing before :action on line 9"),
        ("gift leeds)", "gift leeds", "problem:4:10: a ')' is missing before :goal"),
        ("gift york)))", "gift york))", "problem:1:1: a ')' is missing before the end"),
        ("?from ?to))", "?from ?to)))", "domain:7:41: this ends the (:action ...) before :effect"),
        ("gift york)))", "gift york))))", "problem:6:26: this ')' closes nothing"),
        (
            "(:action wait",
            "(:durative-action wait",
            "domain:9:21: this durative action has no :duration",
        ),
        ("(road ?from ?to)", "(> (fuel) 3)", "domain:7:28: unknown function 'fuel'"),
        ("(at gift york)", "(preference a (at gift york))", "problem:6:11: preferences are not"),
        ("(:action wait", "(:process wait", "domain:9:4: processes and events are not"),
        (":parameters ()", ":vars ()", "domain:9:17: the extensions of PDDL 1.2 are not"),
        ("(and))", "(increase (total-cost) 1,5))", "domain:9:63: expected a number"),
        ("(and))", "(increase (total-cost) 1e2000))", "domain:9:63: a number has at most 1000"),
        ("(and))", "(increase (total-cost) (/ 1)))", "domain:9:63: '/' takes 2 numbers, not 1"),
        ("(and))", "(= (total-cost) 1))", "domain:9:41: an effect gives a function its value with"),
        ("(road ?from ?to)", "(> ?to 3)", "domain:7:27: '?to' is an object, not a number"),
        (
            "(:action wait",
            "(:derived (x) (not (x))) (:action wait",
            "domain:9:13: 'x' depends on its own",
        ),
        ("(:action wait", "(:action carry", "domain:9:12: this is the second action 'carry'"),
        ("(:init", "(:init (not (at gift leeds))", "problem:4:10: the :init also says"),
        ("(:goal (at gift york))", "", "problem:6:3: the problem has no :goal"),
        ("parcel town", "parcel – town", "domain:2:18: stray character '–'; a type has one plain"),
        ("parcel town", "parcel -- town", "domain:2:18: stray character '-'"),
        ("parcel town", "parcel = town", "domain:2:18: stray character '='"),
        ("?p - parcel ?t", "?p − parcel ?t", "domain:3:23: stray character '−'"),
        ("?from ?to -", "?from, ?to -", "domain:5:30: stray character ','"),
        ("leeds york -", "leeds,hull york -", "problem:3:27: stray character ','"),
        ("york - town", "york - town # north", "problem:3:45: stray character '#'; a comment"),
        ("york - town", "“york” - town", "problem:3:33: stray character '“'"),
        ("(road ?from ?to)", "(k ?from)", "domain:7:25: unknown predicate 'k'\n"),
        ("(:predicates", "(:requirements", "domain:6:25: unknown predicate 'at'; declare it in"),
        ("(at gift york)", &too_deep, "problem:6:1000: brackets nest deeper than the limit of 200"),
    ] {
        let fault = fault(old, new);
        assert!(fault.starts_with(expected) && fault.len() < 400, "{fault}\nexpected {expected}");
    }
    let swapped = parse(PROBLEM, DOMAIN).unwrap_err().to_string();
    assert!(swapped.contains("give the domain first"), "{swapped}");
}

#[test]
fn the_deepest_nesting_is_solved() {
    let goal = format!("{}(at gift york){}", "(and (or ".repeat(98), "))".repeat(98));
    let problem = parse(DOMAIN, &PROBLEM.replace("(at gift york)", &goal)).unwrap();
    assert_eq!(crate::cheapest(&problem).outcome().plan().unwrap().cost(), 1.0);
}

#[test]
fn an_unreachable_goal_is_traced_to_the_missing_fact() {
    let problem = parse(DOMAIN, &PROBLEM.replace("leeds york))", "york leeds))")).unwrap();
    assert_eq!(
        crate::cheapest(&problem).message().unwrap(),
        "No plan. The goal needs (at gift york), which cannot be reached even if nothing is ever \
         deleted. (carry gift ? york) would give (at gift york), but needs (road ? york). \
         (road ? york) does not hold at the start, and no action gives it."
    );
}
