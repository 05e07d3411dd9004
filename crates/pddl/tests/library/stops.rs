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
