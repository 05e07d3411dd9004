//! A board as the game draws it and plays on it.

use pegplan_base::Error;
use pegplan_solitaire::catalog::FRENCH_VACANCY;
use pegplan_solitaire::json::labels;
use pegplan_solitaire::position::Label;
use pegplan_solitaire::{Board, Position};
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct LayoutRecord {
    name: String,
    lattice: &'static str,
    holes: Vec<PlacedHole>,
    jumps: Vec<IndexedJump>,
    /// The pegs of the board's usual game.
    start: Vec<Label>,
}

/// The holes of a row are 1 apart.
#[derive(Serialize)]
struct PlacedHole {
    name: Label,
    x: f64,
    y: f64,
}

/// Each hole by its place in canonical order.
#[derive(Serialize)]
struct IndexedJump {
    from: usize,
    over: usize,
    to: usize,
}

impl LayoutRecord {
    pub(super) fn new(board: &Board) -> Result<Self, Error> {
        let holes = board.holes().iter().map(|&hole| {
            let [x, y] = board.point(hole);
            PlacedHole { name: Label(hole), x, y }
        });
        let jumps = board.jumps().iter().map(|jump| {
            let [from, over, to] = [jump.from, jump.over, jump.to].map(|hole| board.rank(hole));
            IndexedJump { from, over, to }
        });
        let start = match board.customary_start() {
            _ if board.name() == "french" => board.complement(board.position(FRENCH_VACANCY)?),
            Some(start) => start,
            None => board.complement(Position::from_iter(board.holes().first().copied())),
        };
        Ok(Self {
            name: board.name().to_owned(),
            lattice: board.lattice().name(),
            holes: holes.collect(),
            jumps: jumps.collect(),
            start: labels(board, start),
        })
    }
}
