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

pub use pegplan_jewels::{Board, Class, Colour, Direction, InputError, Tip};
