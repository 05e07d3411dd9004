//! A table of games as JSON.

use pegplan_base::text::seconds;
use pegplan_base::{Status, Stop};
use serde::Serialize;

use super::pairs;
use super::problem::BoardRecord;
use crate::position::Label;
use crate::table::{Game, Table};

#[derive(Serialize)]
pub struct TableRecord {
    status: Status,
    #[serde(flatten)]
    board: BoardRecord,
    #[serde(skip_serializing_if = "Option::is_none")]
    minimize: Option<&'static str>,
    games: Vec<Row>,
    solvable: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<Stop>,
    seconds: f64,
}

#[derive(Serialize)]
struct Row {
    vacant: [Label; 1],
    goal: [Label; 1],
    status: Status,
    moves: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_bound: Option<usize>,
    jumps: Vec<[Label; 2]>,
}

impl TableRecord {
    pub fn new(table: &Table) -> Self {
        let row = |game: &Game| Row {
            vacant: [Label(game.vacant)],
            goal: [Label(game.goal)],
            status: game.outcome.status(),
            moves: game.moves(),
            lower_bound: game.lower_bound,
            jumps: pairs(game.jumps()),
        };
        Self {
            status: if table.stop().is_some() { Status::Unknown } else { Status::Solved },
            board: BoardRecord::new(&table.board),
            minimize: table.has_fewest_moves.then_some("moves"),
            games: table.games.iter().map(row).collect(),
            solvable: table.solvable(),
            stopped: table.stop(),
            seconds: seconds(table.elapsed),
        }
    }
}
