//! Stops every engine and every check at many points. What comes out must be true or unknown.

use pegplan_base::Error;
use pegplan_base::testing::is_never_wrong;
use pegplan_pddl::{Engine, Options, Problem};

#[test]
fn reading_grounding_and_planning() {
    for name in ["river/problem", "river/no-seat", "lights-out/problem", "sokoban/walled-in"] {
        let path = format!("../../examples/pddl/{name}.pddl");
        for engine in [Engine::Auto, Engine::Exact] {
            is_never_wrong(|limits| {
                let answer =
                    Problem::load(None, path.as_ref(), &limits.start()).and_then(|problem| {
                        problem.solve(&Options::default().engine(engine).limits(limits))
                    });
                let answer = match answer {
                    Err(Error::Stopped(_)) => return None,
                    other => other.unwrap(),
                };
                let outcome = answer.outcome();
                let least = outcome.plan().filter(|_| engine == Engine::Exact).map(|it| it.cost());
                outcome.stop().is_none().then_some((outcome.status(), least))
            });
        }
    }
}

#[test]
fn a_limit_never_loses_the_plan_that_is_being_improved() {
    let text =
        |name| std::fs::read_to_string(format!("../../examples/pddl/hanoi/{name}.pddl")).unwrap();
    let (problem, mut cut_short) = (crate::parse(&text("domain"), &text("problem")).unwrap(), 0);
    for checks in (0..24).map(|power| 1.5_f64.powi(power) as i64) {
        let told = std::cell::Cell::new(None);
        let tell = |plan: &pegplan_pddl::Plan| told.set(Some(plan.cost()));
        let quality = pegplan_pddl::Quality::default().improve(true).on_plan(&tell);
        let limits =
            pegplan_base::Limits::default().stop_after_checks(checks, pegplan_base::Stop::Time);
        let answer = problem.solve_for(&quality, &Options::default().limits(limits)).unwrap();
        let plan = answer.outcome().plan();
        assert_eq!(
            (plan.map(|it| it.cost()), answer.outcome().stop().is_none()),
            (told.get(), plan.is_some())
        );
        cut_short += usize::from(plan.is_some_and(|plan| !plan.is_optimal()));
    }
    assert!(cut_short > 0);
}
