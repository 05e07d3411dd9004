//! Stops every engine and every check at many points. What comes out must be true or unknown.

use pegplan_base::testing::is_never_wrong;
use pegplan_base::{Limits, Outcome, Status, Stop};
use pegplan_planning::testing::decoded_denial;
use pegplan_planning::{self as planning, CnfFile, Domain, Instance, Recipe};

use crate::{Options, Problem, Reason};

#[test]
fn engines() {
    use crate::Engine::{Auto, Permutations, Repair, Sat, Search, Shuffle};
    let cornered = Problem::new(6).unwrap().place(1, 1).unwrap();
    for problem in [cornered, Problem::new(7).unwrap()] {
        for engine in [Auto, Permutations, Shuffle, Repair, Search, Sat] {
            let options = |limits| Options::default().engine(engine).limits(limits);
            is_never_wrong(|limits| match problem.solve(&options(limits)).unwrap().outcome() {
                crate::Outcome::Unknown(_) => None,
                decided => Some(matches!(decided, crate::Outcome::Solved(_))),
            });
            if ![Shuffle, Repair].contains(&engine) {
                is_never_wrong(|limits| problem.count(&options(limits)).unwrap().count());
            }
        }
    }
}

#[test]
fn the_core_of_a_horizon() {
    let task = Problem::new(3).unwrap().task(&Limits::default().start()).unwrap();
    let recipe = Recipe::load("sequential").unwrap();
    let explain = |limits: Limits| {
        let found = planning::Explanation::find(&task, &recipe, 2, &limits.start());
        found.ok().map(|found| found.map(|explanation| explanation.to_string()))
    };
    assert!(is_never_wrong(explain).unwrap().starts_with("No plan fits"));
}

#[test]
fn the_check_of_an_outside_unsat() {
    assert_eq!(decoded_denial(&Problem::new(12).unwrap()), None);
    assert_eq!(decoded_denial(&Problem::new(3).unwrap()), Some(Status::Impossible));
}

#[test]
fn a_no_that_our_own_search_cannot_confirm_says_so() {
    let budget = Limits::default().start();
    let denial = planning::Answer::from(Outcome::Impossible(planning::Reason::unsat(1)));
    let unconfirmed = denial.cross_checked(|_, _| Err(Stop::Incomplete), &budget).unwrap();
    let file = CnfFile::read(include_str!("../../../tests/data/sat/square.cnf")).unwrap();
    let answer = Problem::new(3).unwrap().decoded(unconfirmed, &file, &budget).unwrap();
    assert_eq!(answer.outcome(), &crate::Outcome::Impossible(Reason::UnconfirmedUnsat));
}
