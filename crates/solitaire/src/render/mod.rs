//! Drawings of boards, solutions and proofs: for a terminal, as SVG and as a web page.

mod figure;
pub mod listings;
mod page;
pub mod prose;
mod sheet;
mod story;
pub mod text;
mod worksheet;

pub use page::{page, proof};
pub use sheet::{puzzle_sheet, sheet};
pub use story::Story;
pub use worksheet::worksheet;
