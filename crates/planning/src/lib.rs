//! A planner for any problem that can be stated as facts, numbers and actions.
//!
//! This is a part of `pegplan`. Only what `pegplan::planning` names is promised to users.

mod answer;
mod cnf;
mod cross_check;
mod domain;
mod encode;
mod encoder_test;
mod engine;
mod graph;
mod heuristic;
mod horizons;
mod instance;
pub mod lp;
mod numeric;
pub mod options;
mod pagoda;
mod quality;
mod reason;
mod recipe;
pub mod sat_options;
mod search;
mod solve;
mod strips;
mod task;
pub mod temporal;
pub mod testing;
#[cfg(test)]
mod tests;
mod user_encoder;
mod validate;
mod work;

pub use answer::{Answer, FormulaSize, Plan, Statistics};
pub use cnf::{
    CnfFile, DecodeError, Explanation, Export, ExportOptions, FormulaKind, FormulaSummary,
};
pub use cross_check::{UNCONFIRMED, confirm_denial};
pub use domain::{Domain, tagged};
pub use encode::{Encoder, StepEncoding};
pub use encoder_test::{EncoderTest, TestReport};
pub use engine::Engine;
pub use graph::components;
pub use heuristic::Heuristic;
pub use horizons::{find_plan, for_each_final_state, minimize};
pub use instance::Instance;
pub use numeric::expression::{Comparison, Expression, FluentId, Relation};
pub use numeric::number::Number;
pub use options::EngineChoice;
pub use quality::{MOST_PLANS, Quality, QualityOf};
pub use reason::Reason;
pub use recipe::Recipe;
pub use sat_options::SatOptions;
pub use solve::Options;
pub use strips::StripsExport;
pub use task::{
    Action, ActionBuilder, ActionId, Condition, FactId, Goal, Knowledge, LARGEST_COST, Landmark,
    State, Task, TaskBuilder, TaskError, Trusted, Update, variables,
};
pub use user_encoder::{EncoderInput, Printer, UserEncoder};
pub use validate::InvalidPlan;
