//! Numeric fluents: exact numbers, expressions over them, and what can be known of their values.

pub(crate) mod expression;
mod finite;
pub(crate) mod number;
pub(crate) mod ranges;
mod stock;
