//! The built-in boards and named puzzles.

use itertools::Itertools;

use super::board::{Grid, Shape};
use super::notation::pegs_on;
use super::{Board, Hole, InputError, Position, Problem};
use crate::text::counted;

/// The name of a board that is not built in.
pub(crate) const CUSTOM: &str = "custom";

pub(crate) const TRIANGLE_SIDES: std::ops::RangeInclusive<usize> = 4..=10;

/// A heading lists the empty holes if there are no more than this.
const LISTED_VACANCIES: usize = 3;

/// A built-in board on a square grid.
pub(crate) struct NamedBoard {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    side: usize,
    /// The row and column of the centre, or of the crossing of the arms: the customary vacancy.
    centre: (usize, usize),
    /// Whether the cell this many rows and columns from the centre is a hole.
    is_hole: fn(usize, usize) -> bool,
}

fn on_cross(rows: usize, columns: usize) -> bool {
    rows.min(columns) <= 1
}

pub(crate) const BOARDS: [NamedBoard; 5] = [
    NamedBoard {
        name: "french",
        about: "The octagon, also called European",
        side: 7,
        centre: (3, 3),
        is_hole: |rows, columns| rows + columns <= 4,
    },
    NamedBoard { name: "english", about: "The cross", side: 7, centre: (3, 3), is_hole: on_cross },
    NamedBoard {
        name: "wiegleb",
        about: "The cross with arms three long, also called German",
        side: 9,
        centre: (4, 4),
        is_hole: on_cross,
    },
    NamedBoard {
        name: "diamond41",
        about: "Every cell within four steps of the centre",
        side: 9,
        centre: (4, 4),
        is_hole: |rows, columns| rows + columns <= 4,
    },
    NamedBoard {
        name: "asymmetric39",
        about: "A cross with longer top and right arms",
        side: 8,
        centre: (4, 3),
        is_hole: on_cross,
    },
];

/// Other names of built-in boards.
const ALIASES: [(&str, &str); 2] = [("european", "french"), ("german", "wiegleb")];

impl NamedBoard {
    pub(crate) fn shape(&self) -> Shape {
        let is_hole = |row: usize, column: usize| {
            (self.is_hole)(row.abs_diff(self.centre.0), column.abs_diff(self.centre.1))
        };
        Shape::new(Grid::Square, self.side, self.side, is_hole).expect("built-in boards fit")
    }
}

impl Board {
    /// The French board of 37 holes.
    pub fn french() -> Self {
        Self::new(BOARDS[0].name, BOARDS[0].shape())
    }

    /// A built-in board: `french` (or `european`), `english`, `wiegleb` (or `german`), `diamond41`,
    /// `asymmetric39`, `triangle4` to `triangle10`, or a rectangle of up to 128 holes such as
    /// `rect6x5` (columns by rows).
    pub fn named(name: &str) -> Result<Self, InputError> {
        Self::built_in(name).unwrap_or_else(|| {
            let names = BOARDS.iter().map(|board| board.name).join(", ");
            Err(InputError::new(format!(
                "there is no board named {}; use {names}, triangle4 to triangle10, or a rectangle such as rect6x6",
                crate::text::quoted(name)
            )))
        })
    }

    /// `None` if `name` does not have the form of a built-in board's name.
    pub(crate) fn built_in(name: &str) -> Option<Result<Self, InputError>> {
        let name = name.trim().to_ascii_lowercase();
        let name = ALIASES.iter().find(|alias| alias.0 == name).map_or(&*name, |alias| alias.1);
        let shape = if let Some(board) = BOARDS.iter().find(|board| board.name == name) {
            Ok(board.shape())
        } else if let Some(side) = name.strip_prefix("triangle") {
            triangle(side.parse().ok()?)
        } else {
            let (width, height) = name.strip_prefix("rect")?.split_once('x')?;
            Shape::new(Grid::Square, width.parse().ok()?, height.parse().ok()?, |_, _| true)
        };
        Some(shape.map(Self::from_shape).map_err(|error| error.within(name)))
    }

    /// The board of this shape, under its built-in name if it has one.
    pub(crate) fn from_shape(shape: Shape) -> Self {
        let name = match BOARDS.iter().find(|board| board.shape() == shape) {
            Some(board) => board.name.to_owned(),
            None if shape.grid == Grid::Triangular => format!("triangle{}", shape.height),
            None if shape.holes.count_ones() as usize == shape.width * shape.height => {
                format!("rect{}x{}", shape.width, shape.height)
            }
            None => CUSTOM.to_owned(),
        };
        Self::new(&name, shape)
    }

    /// The full board less its customary vacancy. Rectangles and custom boards have none.
    pub(crate) fn customary_start(&self) -> Option<Position> {
        let vacancy = match self.shape().grid {
            Grid::Triangular => self.holes()[0],
            Grid::Square => self.catalogued().and(self.centre())?,
        };
        Some(self.complement(Position(vacancy.bit())))
    }

    pub(crate) fn catalogued(&self) -> Option<&'static NamedBoard> {
        BOARDS.iter().find(|board| board.name == self.name())
    }

    /// The hole in the middle, if there is one.
    pub(crate) fn centre(&self) -> Option<Hole> {
        let (down, across) = (self.shape().height - 1, self.shape().width - 1);
        let (row, column) = match (self.catalogued(), self.shape().grid) {
            (Some(board), _) => board.centre,
            (_, Grid::Square) if down % 2 == 0 && across % 2 == 0 => (down / 2, across / 2),
            (_, Grid::Triangular) if down % 3 == 0 => (2 * down / 3, down / 3),
            _ => return None,
        };
        self.hole_at(row, column)
    }

    /// `the French board`, or `a board of 30 holes`.
    fn called(&self) -> String {
        match self.name() {
            CUSTOM => format!("a board of {}", counted(self.holes().len() as u64, "hole")),
            name @ ("french" | "english" | "wiegleb") => {
                format!("the {}{} board", name[..1].to_uppercase(), &name[1..])
            }
            name => format!("the {name} board"),
        }
    }

    /// `the French board of 37 holes`, by which a reader sees which board was understood.
    pub(crate) fn described(&self) -> String {
        let name = if self.name() == CUSTOM { "a custom board".into() } else { self.called() };
        format!("{name} of {}", counted(self.holes().len() as u64, "hole"))
    }
}

/// The shape of the triangle with `side` holes along each edge.
pub(crate) fn triangle(side: usize) -> Result<Shape, InputError> {
    if !TRIANGLE_SIDES.contains(&side) {
        let (least, most) = TRIANGLE_SIDES.into_inner();
        return Err(InputError::new(format!(
            "a triangle's side is {least} to {most} holes, not {side}"
        )));
    }
    Shape::new(Grid::Triangular, side, side, |row, column| column <= row)
}

/// Which holes a list names.
#[derive(Clone, Copy)]
enum CatalogEntry {
    Pegs(&'static str),
    Vacant(&'static str),
}

/// A start with a name, on its board.
pub(crate) struct Puzzle {
    pub(crate) name: &'static str,
    board: &'static str,
    start: CatalogEntry,
    goal: Option<&'static str>,
}

impl Puzzle {
    pub(crate) fn problem(&self) -> Result<Problem, InputError> {
        let board = Board::named(self.board)?;
        let start = match self.start {
            CatalogEntry::Pegs(holes) => board.position(holes)?,
            CatalogEntry::Vacant(holes) => board.complement(board.position(holes)?),
        };
        let goal = self.goal.map(|holes| board.position(holes)).transpose()?;
        Problem::new(&board, start, goal)
    }
}

const fn english(name: &'static str, start: CatalogEntry) -> Puzzle {
    Puzzle { name, board: "english", start, goal: Some("44") }
}

/// The puzzle that the French board starts from when no start is given.
pub(crate) const DEFAULT_PUZZLE: &str = "square";

pub(crate) const PUZZLES: [Puzzle; 8] = [
    Puzzle {
        name: DEFAULT_PUZZLE,
        board: "french",
        start: CatalogEntry::Pegs("35 45 34 44"),
        goal: None,
    },
    english("cross", CatalogEntry::Pegs("46 35 45 55 44 43")),
    english("plus", CatalogEntry::Pegs("46 45 24 34 44 54 64 43 42")),
    english("fireplace", CatalogEntry::Pegs("37 47 57 36 46 56 35 45 55 34 54")),
    english("pyramid", CatalogEntry::Pegs("46 35 45 55 24 34 44 54 64 13 23 33 43 53 63 73")),
    english("arrow", CatalogEntry::Pegs("47 36 46 56 25 35 45 55 65 44 43 32 42 52 31 41 51")),
    english("diamond", CatalogEntry::Vacant("37 57 15 75 13 73 31 51 44")),
    english("central", CatalogEntry::Vacant("44")),
];

impl Problem {
    /// A named puzzle, with its board and, if it has one, its goal. `plan puzzles` lists them.
    pub fn named(name: &str) -> Result<Self, InputError> {
        let puzzle = PUZZLES
            .iter()
            .find(|puzzle| puzzle.name.eq_ignore_ascii_case(name.trim()))
            .ok_or_else(|| {
                let names = PUZZLES.iter().map(|puzzle| puzzle.name).join(", ");
                InputError::new(format!(
                    "there is no puzzle named {}; use one of {names}",
                    crate::text::quoted(name)
                ))
            })?;
        puzzle.problem()
    }

    /// A heading: the board, and the built-in puzzle if this is one.
    pub(crate) fn title(&self) -> String {
        let board = self.board.called();
        match PUZZLES.iter().find(|puzzle| puzzle.problem().as_ref() == Ok(self)) {
            Some(puzzle) => format!("The puzzle '{}' on {board}", puzzle.name),
            None => format!("Peg solitaire on {board}"),
        }
    }

    /// The line above a text answer: the board, and the start in brief.
    pub(crate) fn heading(&self) -> String {
        let (board, vacant) = (&self.board, self.board.complement(self.start));
        let pegs = counted(self.start.len() as u64, "peg");
        let start = match vacant.len() {
            1..=LISTED_VACANCIES if vacant.len() < self.start.len() => {
                format!("{pegs} with {} vacant", board.list(vacant))
            }
            _ => pegs,
        };
        format!("On {}, from {start}.", board.described())
    }

    /// `1 peg on 57`, or the wish for few.
    pub(crate) fn aim(&self) -> String {
        self.goal.map_or("as few pegs as possible".into(), |goal| pegs_on(&self.board, goal))
    }
}
