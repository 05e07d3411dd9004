//! Peg solitaire, through the library and the command.

mod batch;
mod cli;
mod counts;
mod drawings;
mod engines;
mod explanations;
mod extra_rules;
mod game;
mod outputs;
mod play;
mod questions;
mod readers;
#[path = "../support/mod.rs"]
mod support;
mod verify;
