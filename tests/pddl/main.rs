//! `plan pddl`. The library's tests are in crates/pddl.

mod command;
#[path = "../support/mod.rs"]
mod support;
