//! The keys that state a problem, which batch lines, saved answers and CNF comments share.

use pegplan_base::Error;
use pegplan_base::text::quoted;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::labels;
use crate::catalog::CUSTOM;
use crate::position::Label;
use crate::question::StatedRules;
use crate::setup::{Holes, Setup, Start, Stated};
use crate::shape::Shape;
use crate::{Board, Lattice, Position, Problem};

const HOLE: char = 'O';
const OFF_BOARD: char = '.';

/// A problem as it is written. It needs nothing else to be read back.
#[derive(Serialize)]
pub struct ProblemRecord {
    #[serde(flatten)]
    board: BoardRecord,
    start: Vec<Label>,
    goal: Option<Vec<Label>>,
    #[serde(flatten)]
    rules: Map<String, Value>,
}

/// The rules that have one key in a request and another in an answer, where `pegs` and `sweep` tell
/// what its jumps do.
const IN_ANSWERS: [(&str, &str); 2] = [("pegs", "most_pegs"), ("sweep", "least_sweep")];

fn as_in_answers(mut keys: Map<String, Value>) -> Map<String, Value> {
    for (asked, answered) in IN_ANSWERS {
        let value = keys.remove(asked);
        keys.extend(value.map(|value| (answered.into(), value)));
    }
    keys
}

#[derive(Serialize)]
pub(super) struct BoardRecord {
    board: String,
    /// Unless the board's name implies it.
    #[serde(skip_serializing_if = "Option::is_none")]
    lattice: Option<&'static str>,
    /// The rows of a custom board.
    #[serde(skip_serializing_if = "Option::is_none")]
    shape: Option<Vec<String>>,
}

impl ProblemRecord {
    pub fn new(problem: &Problem) -> Self {
        let (board, rules) = (&problem.board, problem.rules);
        let list = |holes: Position| (!holes.is_empty()).then(|| json!(labels(board, holes)));
        let rules = [
            ("finalist", rules.finalist.map(|hole| json!(Label(hole)))),
            ("sweep", (rules.sweep > 0).then(|| json!(rules.sweep))),
            ("fixed", list(rules.fixed)),
            ("free", list(rules.free)),
            ("pegs", rules.pegs.map(|pegs| json!(pegs))),
        ];
        Self {
            board: BoardRecord::new(board),
            start: labels(board, problem.start),
            goal: problem.goal.map(|goal| labels(board, goal)),
            rules: rules.into_iter().filter_map(|(key, it)| Some((key.into(), it?))).collect(),
        }
    }

    pub(super) fn in_answer(self) -> Self {
        Self { rules: as_in_answers(self.rules), ..self }
    }
}

impl BoardRecord {
    pub(super) fn new(board: &Board) -> Self {
        let row = |row| {
            (0..board.shape().width)
                .map(|column| board.hole_at(row, column).map_or(OFF_BOARD, |_| HOLE))
                .collect()
        };
        Self {
            board: board.name().to_owned(),
            lattice: board.stated_lattice().map(Lattice::name),
            shape: (board.name() == CUSTOM).then(|| (0..board.shape().height).map(row).collect()),
        }
    }
}

/// A problem as it is read. Other keys are ignored, so that a larger record can be read as this.
#[derive(Debug, Default, Deserialize)]
pub struct ProblemKeys {
    pub board: Option<String>,
    pub(crate) lattice: Option<String>,
    pub(crate) shape: Option<Vec<String>>,
    pub(crate) start: Option<Value>,
    pub(crate) vacant: Option<Value>,
    pub(crate) puzzle: Option<String>,
    pub(crate) goal: Option<Value>,
    finalist: Option<Value>,
    least_sweep: Option<usize>,
    fixed: Option<Value>,
    free: Option<Value>,
    most_pegs: Option<usize>,
}

impl ProblemKeys {
    /// Reads a request's keys. Those of an answer are read by serde.
    pub fn of_request(keys: Map<String, Value>) -> Result<Self, String> {
        for (asked, _) in IN_ANSWERS {
            let number = keys.get(asked).map(Option::<usize>::deserialize).transpose();
            number.map_err(|error| format!("{asked}: {error}"))?;
        }
        serde_json::from_value(as_in_answers(keys).into()).map_err(|error| error.to_string())
    }

    /// The problem, on a built-in board or on its `shape`.
    pub fn resolve(self) -> Result<Stated, Error> {
        let lattice = self.lattice.as_deref().map(str::parse).transpose()?;
        let board = match (self.shape, self.board.as_deref()) {
            (Some(rows), name) => Some(board_of_shape(&rows, name)?),
            (None, name) => name.map(Board::named).transpose()?,
        };
        let start = match (self.start, self.vacant, self.puzzle) {
            (None, None, None) => None,
            (Some(pegs), None, None) => Some(Start::Pegs(holes("start", pegs)?)),
            (None, Some(vacant), None) => Some(Start::Vacant(holes("vacant", vacant)?)),
            (None, None, Some(name)) => Some(Start::Puzzle(name)),
            _ => return Err(Error::input("give only one of start, vacant and puzzle")),
        };
        let goal = self.goal.map(|goal| holes("goal", goal)).transpose()?;
        let words = |place, value: Option<Value>| {
            value.map(|value| holes(place, value).map(|holes| vec![holes.text])).transpose()
        };
        let rules = StatedRules {
            finalist: words("finalist", self.finalist)?,
            sweep: self.least_sweep,
            fixed: words("fixed", self.fixed)?,
            free: words("free", self.free)?,
            pegs: self.most_pegs,
        };
        rules.resolve(Setup { board, lattice, start, goal })
    }
}

fn holes(place: &'static str, value: Value) -> Result<Holes, Error> {
    match value {
        Value::String(text) => Ok(Holes { place, text }),
        Value::Array(_) | Value::Number(_) => Ok(Holes { place, text: value.to_string() }),
        _ => Err(Error::input(format!(
            "{} is not a list of holes, such as [35, 45]",
            quoted(&value.to_string())
        ))
        .within(place)),
    }
}

/// The board of the key `shape`, beside which the key `board` held `name`.
pub(crate) fn board_of_shape(rows: &[String], name: Option<&str>) -> Result<Board, Error> {
    if let Some(name) = name.filter(|&name| name != CUSTOM) {
        return Err(
            format!("shape goes with the board '{CUSTOM}', not with {}", quoted(name)).into()
        );
    }
    board_of_rows(rows).map_err(|error| error.within("shape"))
}

fn board_of_rows(rows: &[String]) -> Result<Board, Error> {
    if let Some(row) =
        rows.iter().find(|row| row.contains(|cell| cell != HOLE && cell != OFF_BOARD))
    {
        return Err(Error::input(format!(
            "{} is not a row of '{HOLE}' for holes and '{OFF_BOARD}' for other cells",
            quoted(row)
        )));
    }
    let width = rows.iter().map(String::len).max().unwrap_or(0);
    let is_hole = |row: usize, column: usize| rows[row].chars().nth(column) == Some(HOLE);
    Shape::new(Lattice::Square, width, rows.len(), is_hole).map(Board::from_shape)
}
