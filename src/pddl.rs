//! Plans for problems written in PDDL, and checks plans from any planner.
//!
//! It reads PDDL 2.2, with the constraints, costs and object fluents of 3.1. Every plan is replayed on
//! the problem as it was written before it is returned.
//!
//! ```
//! use pegplan::Limits;
//! use pegplan::pddl::{Options, Problem};
//!
//! let domain = "(define (domain walk) (:predicates (at ?place) (path ?from ?to))
//!     (:action go :parameters (?from ?to)
//!         :precondition (and (at ?from) (path ?from ?to))
//!         :effect (and (not (at ?from)) (at ?to))))";
//! let problem = "(define (problem home) (:domain walk) (:objects work park home)
//!     (:init (at work) (path work park) (path park home)) (:goal (at home)))";
//! let problem = Problem::parse(domain, problem, &Limits::default())?;
//!
//! let answer = problem.solve(&Options::default())?;
//! let plan = answer.outcome().plan().expect("there is a way home");
//! assert_eq!(plan.steps(), ["(go work park)", "(go park home)"]);
//! assert!(!problem.check("(go work home)", &Limits::default())?.is_valid());
//! # Ok::<(), pegplan::pddl::PddlError>(())
//! ```

pub use pegplan_base::Error as PddlError;
pub use pegplan_pddl::{
    Answer, Engine, Lint, MostGoals, Options, Plan, Problem, Quality, Reason, Story, Validation,
    Why,
};
pub use pegplan_planning::Heuristic;
