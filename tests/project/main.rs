//! What holds for the repository as a whole.

mod layers;
mod manual;
mod readme;
#[path = "../support/mod.rs"]
mod support;
mod tutorials;
