//! `plan pddl` and `pegplan::pddl`.

mod command;
mod errors;
mod language;
mod plain;
mod random;
#[path = "../support/mod.rs"]
mod support;

use pegplan::Limits;
use pegplan::pddl::{Answer, Engine, Options, PddlError, Problem};

fn parse(domain: &str, problem: &str) -> Result<Problem, PddlError> {
    Problem::parse(domain, problem, &Limits::default())
}

fn cheapest(problem: &Problem) -> Answer {
    problem.solve(&Options::default().engine(Engine::Exact)).unwrap()
}
