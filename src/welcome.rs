//! The board game Welcome To...: whether a move is legal and why, and which moves there are.
//!
//! States are read from JSON, and exist only if they are valid. [`check`] judges a move from one
//! player state to another, and [`next_states`] lists all that it would accept.
//!
//! ```
//! use pegplan::welcome::{GameState, PlayerState, Variant, check, next_states};
//!
//! let game = GameState::from_json(r#"{
//!     "city-plans": [{"criteria": [2, 2], "position": 1, "score1": 8, "score2": 4},
//!                    {"criteria": [3, 4], "position": 2, "score1": 9, "score2": 5},
//!                    {"criteria": [1, 6], "position": 3, "score1": 11, "score2": 6}],
//!     "city-plans-won": [false, false, false],
//!     "construction-cards": [[5, "bis"], [9, "temp"], [12, "agent"]],
//!     "effects": ["pool", "pool", "pool"]
//! }"#)?;
//! let before = PlayerState::default();
//!
//! // Three numbers on any of 33 lots, and on nine of the lots also with a pool.
//! let states: Vec<PlayerState> = next_states(&game, &before, Variant::Basic).collect();
//! assert_eq!(states.len(), 3 * (33 + 9));
//!
//! let turn = check(&game, &before, &states[0])?;
//! assert_eq!(turn.to_string(), "built a 5 on the 1st lot of the top street");
//! assert!(check(&game, &before, &before).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use pegplan_welcome::{
    GameState, InputError, PlayerState, Turn, Variant, Violation, check, next_states,
};
