//! The board game Welcome To...: whether a move is legal and why, and which moves there are.
//!
//! This is a part of `pegplan`. Only what `pegplan::welcome` names is promised to users.

mod changes;
mod claims;
mod game;
mod generate;
pub mod json;
mod lot;
mod player;
pub mod question;
mod rules;
mod street;
mod turn;
mod violation;
pub mod writing;

pub use game::{GameState, Variant};
pub use generate::next_states;
pub use json::InputError;
pub use player::PlayerState;
pub use rules::check;
pub use turn::Turn;
pub use violation::Violation;
