//! Placements as text and as SVG.

pub mod board;
pub mod list;
