//! `plan pddl`. The library's tests are in crates/pddl.

mod command;
#[path = "../support/durative.rs"]
mod durative;
mod plans;
#[path = "../support/mod.rs"]
mod support;
mod time;
mod why;
