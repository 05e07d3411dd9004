//! What holds for the repository as a whole.

mod layers;
mod readme;
#[path = "../support/mod.rs"]
mod support;
