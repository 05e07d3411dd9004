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

pub use pegplan_base::Error;
pub use pegplan_queens::{
    Answer, Engine, Fault, Options, Outcome, Placement, Problem, Reason, Square, Tally,
};
