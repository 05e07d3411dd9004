//! Plans for problems written in PDDL, and checks plans from any planner.
//!
//! This is a part of `pegplan`. Only what `pegplan::pddl` names is promised to users.

mod after;
mod answer;
mod brackets;
mod certificate;
mod files;
mod ground;
mod instance;
mod keys;
mod lint;
mod model;
mod monitors;
mod parse;
mod problem;
mod quality;
pub mod question;
mod refine;
mod solve;
mod source;
mod spelling;
mod story;
mod syntax;
mod timed;
mod validate;
mod verify;
mod why;

pub use answer::{Answer, Listed, Plan, PlanRecord};
pub use lint::Lint;
pub use pegplan_planning::{Engine, Options, Reason};
pub use problem::Problem;
pub use quality::Quality;
pub use story::Story;
pub use validate::Validation;
pub use why::{MostGoals, Why};
