//! Jewelry Tips (ECOO 2012): the weakest swap that lines up three jewels on an 8 by 8 board.
//!
//! ```
//! use pegplan::jewels::{Board, Class};
//!
//! let board: Board = "
//!     RRGRBPWO
//!     GBPWOYRG
//!     PWOYRGBP
//!     OYRGBPWO
//!     RGBPWOYR
//!     BPWOYRGB
//!     WOYRGBPW
//!     YRGBPWOY"
//!     .parse()?;
//! let tip = board.best_tip().expect("a red jewel can join the two in the corner");
//! assert_eq!((tip.class, tip.row, tip.column), (Class::Normal, 0, 3));
//! assert_eq!(tip.to_string(), "Norm: R.LT@0,3");
//! # Ok::<(), pegplan::jewels::InputError>(())
//! ```

mod board;
mod drawing;
mod error;
pub(crate) mod listing;
mod notation;
pub(crate) mod reader;
mod swaps;
mod tip;

pub use board::{Board, Colour};
pub use error::InputError;
pub use tip::{Class, Direction, Tip};
