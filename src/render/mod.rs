//! Drawings of boards, solutions and proofs: for a terminal, as SVG and as a web page.

mod figure;
pub(crate) mod listings;
mod page;
pub(crate) mod prose;
pub(crate) mod queens;
pub(crate) mod queens_list;
mod sheet;
mod story;
mod svg;
pub(crate) mod text;
mod worksheet;

pub(crate) use page::page;
#[cfg(any(feature = "web", test))]
pub(crate) use page::proof;
pub(crate) use sheet::{puzzle_sheet, sheet};
pub(crate) use story::Story;
pub(crate) use worksheet::worksheet;
