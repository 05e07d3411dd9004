//! Reading, grounding, solving and validating PDDL. The command's tests are in the root crate.

mod denials;
mod errors;
mod language;
mod numbers;
mod plain;
mod plans;
mod random;
mod slips;
mod stops;
mod wide;

use pegplan_base::{Error, Limits};
use pegplan_pddl::{Answer, Engine, Options, Problem};

fn parse(domain: &str, problem: &str) -> Result<Problem, Error> {
    Problem::parse(domain, problem, &Limits::default())
}

fn cheapest(problem: &Problem) -> Answer {
    problem.solve(&Options::default().engine(Engine::Exact)).unwrap()
}
