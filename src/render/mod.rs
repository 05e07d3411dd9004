//! Drawings of boards, solutions and proofs: for a terminal, as SVG and as a web page.

pub(crate) mod text;
