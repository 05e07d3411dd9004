//! Drawings of boards, solutions and proofs: for a terminal, as SVG and as a web page.

mod figure;
pub mod listings;
mod page;
pub mod prose;
mod reply;
mod sheet;
mod story;
pub mod terminal;
pub mod text;
mod worksheet;

pub use page::{page, proof};
pub use reply::sheet_of_reply;
pub use sheet::{puzzle_sheet, sheet};
pub use story::Story;
pub use worksheet::worksheet;
