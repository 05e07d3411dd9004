//! N-queens: one placement, all of them, their number, or the completion of a partial one.
//!
//! Rows and columns count from 1.
//!
//! ```
//! use pegplan::queens::{Options, Placement, Problem};
//!
//! let options = Options::default();
//! assert_eq!(Problem::new(8)?.count(&options)?.count(), Some(92));
//!
//! let answer = Problem::new(4)?.place(1, 2)?.solve(&options)?;
//! assert_eq!(answer.placement().map(Placement::columns), Some(&[2, 4, 1, 3][..]));
//! # Ok::<(), pegplan::queens::Error>(())
//! ```

mod answer;
mod bits;
pub(crate) mod candidate;
mod count;
mod csplib;
mod enumerate;
mod error;
pub(crate) mod json;
pub(crate) mod notation;
mod options;
mod permutations;
mod picture;
mod placement;
mod problem;
pub(crate) mod records;
mod remainder;
mod repair;
mod search;
pub(crate) mod shuffle;
mod solve;
pub(crate) mod stated;
mod step_counter;
mod symmetry;
pub(crate) mod task;
mod verify;

pub use answer::{Answer, Outcome, Reason, Tally};
pub use error::Error;
pub use options::{Engine, Options};
pub use placement::{Fault, Placement, Square};
pub use problem::Problem;
