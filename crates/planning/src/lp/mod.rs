//! Linear programmes. They only suggest weights: every proof rests on a check in whole numbers.
//!
//! A pagoda programme is solved once, and may be large, so it goes to a sparse solver
//! (`pagoda.rs`). The programmes of a search are small and change thousands of times, so they keep a
//! dense tableau (`simplex.rs`). `rounding.rs` makes whole numbers of what either finds.

mod pagoda;
mod rounding;
mod simplex;

pub use pagoda::{PagodaProgramme, Scale, Terms};
pub use rounding::{common_denominator, roundings};
pub use simplex::Simplex;
