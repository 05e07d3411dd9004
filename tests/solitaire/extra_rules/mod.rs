//! A finalist, a sweep, fixed pegs, free holes and a bound on the pegs.

mod commands;
mod properties;
