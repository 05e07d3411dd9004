//! `plan pddl`. The library's tests are in crates/pddl.

mod command;
mod plans;
#[path = "../support/mod.rs"]
mod support;
