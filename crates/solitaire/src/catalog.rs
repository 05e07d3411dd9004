//! The built-in boards and named puzzles.

mod families;

use std::fmt;

use families::BoardFamily;
pub(crate) use families::FAMILIES;
use itertools::Itertools;
use pegplan_base::Error;
use pegplan_base::text::counted;

use super::notation::{Notation, pegs_on};
use super::shape::Shape;
use super::{Board, Hole, Lattice, Position, Problem};

/// The name of a board that is not built in.
pub(crate) const CUSTOM: &str = "custom";

/// The French board cannot be cleared from its centre, so its game starts from a corner.
pub const FRENCH_VACANCY: &str = "c1";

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
        Shape::new(Lattice::Square, self.side, self.side, is_hole).expect("built-in boards fit")
    }
}

/// The shape of every built-in board but the rectangles.
pub(crate) fn built_in_shapes() -> impl Iterator<Item = Shape> {
    let members =
        |family: &'static BoardFamily| family.sides.clone().flat_map(|side| family.shape(side));
    BOARDS.iter().map(NamedBoard::shape).chain(FAMILIES.iter().flat_map(members))
}

impl Board {
    /// The French board of 37 holes.
    pub fn french() -> Self {
        Self::new(BOARDS[0].name, BOARDS[0].shape(), Notation::default())
    }

    /// A built-in board: `french` (or `european`), `english`, `wiegleb` (or `german`), `diamond41`,
    /// `asymmetric39`, `triangle4` to `triangle10`, `hexagon3` to `hexagon6`, `rhombus4` to
    /// `rhombus8`, or a rectangle of up to 128 holes such as `rect6x5` (columns by rows).
    pub fn named(name: &str) -> Result<Self, Error> {
        Self::built_in(name).unwrap_or_else(|| {
            let families = FAMILIES.iter().map(|BoardFamily { name, sides, .. }| {
                format!("{name}{} to {name}{}", sides.start(), sides.end())
            });
            let names = BOARDS.iter().map(|board| board.name.into()).chain(families).join(", ");
            Err(Error::input(format!(
                "there is no board named {}; use {names}, or a rectangle such as rect6x6",
                pegplan_base::text::quoted(name)
            )))
        })
    }

    /// `None` if `name` does not have the form of a built-in board's name.
    #[doc(hidden)]
    pub fn built_in(name: &str) -> Option<Result<Self, Error>> {
        let name = name.trim().to_ascii_lowercase();
        let name = ALIASES.iter().find(|alias| alias.0 == name).map_or(&*name, |alias| alias.1);
        let shape = if let Some(board) = BOARDS.iter().find(|board| board.name == name) {
            Ok(board.shape())
        } else if let Some((family, side)) = BoardFamily::of(name) {
            family.shape(side.parse().ok()?)
        } else {
            let (width, height) = name.strip_prefix("rect")?.split_once('x')?;
            Shape::new(Lattice::Square, width.parse().ok()?, height.parse().ok()?, |_, _| true)
        };
        Some(shape.map(Self::from_shape).map_err(|error| error.within(name)))
    }

    /// The board of this shape, under its built-in name if it has one. The square lattice's boards
    /// keep their names on the others.
    pub(crate) fn from_shape(shape: Shape) -> Self {
        let is_it = |board: &&NamedBoard| {
            [shape.width, shape.height] == [board.side; 2] && board.shape().cells() == shape.cells()
        };
        let name = (FAMILIES.iter().find_map(|family| family.name_of(&shape)))
            .or_else(|| BOARDS.iter().find(is_it).map(|it| it.name.into()))
            .or_else(|| shape.is_full().then(|| format!("rect{}x{}", shape.width, shape.height)));
        Self::new(name.as_deref().unwrap_or(CUSTOM), shape, Notation::default())
    }

    /// The same rows and columns of holes, with the jumps of `lattice`. The holes are numbered as
    /// that lattice numbers them, and keep their algebraic names.
    ///
    /// ```
    /// # mod pegplan { pub mod solitaire { pub use pegplan_solitaire::*; pub use pegplan_base::Error as InputError; } }
    /// use pegplan::solitaire::{Board, Lattice};
    ///
    /// let board = Board::named("rect3x3")?;
    /// assert_eq!(board.jumps().len(), 12);
    /// assert_eq!(board.with_lattice(Lattice::Diagonal).jumps().len(), 16);
    /// assert_eq!(Board::named("rect4x4")?.with_lattice(Lattice::Triangular).name(), "rhombus4");
    /// # Ok::<(), pegplan::solitaire::InputError>(())
    /// ```
    #[must_use]
    pub fn with_lattice(&self, lattice: Lattice) -> Self {
        if lattice == self.lattice() {
            self.clone()
        } else {
            Self::from_shape(self.shape().on(lattice)).in_notation(self.notation())
        }
    }

    /// The lattice, unless the board's name implies it.
    pub(crate) fn stated_lattice(&self) -> Option<Lattice> {
        let is_implied =
            self.lattice() == Lattice::Square || BoardFamily::of(self.name()).is_some();
        (!is_implied).then(|| self.lattice())
    }

    /// What follows the board's name in a sentence, such as ` on the diagonal lattice`.
    pub(crate) fn lattice_suffix(&self) -> String {
        self.stated_lattice().map_or_else(String::new, |it| format!(" on the {it} lattice"))
    }

    /// The full board less its customary vacancy. Rectangles and custom boards have none.
    #[doc(hidden)]
    pub fn customary_start(&self) -> Option<Position> {
        let vacancy = match BoardFamily::of(self.name()) {
            Some((family, _)) if family.starts_at_centre => self.centre()?,
            Some(_) => self.holes()[0],
            None => self.catalogued().and(self.centre())?,
        };
        Some(self.complement(Position(vacancy.bit())))
    }

    pub(crate) fn catalogued(&self) -> Option<&'static NamedBoard> {
        BOARDS.iter().find(|board| board.name == self.name())
    }

    /// The hole in the middle, if there is one.
    pub(crate) fn centre(&self) -> Option<Hole> {
        let (shape, holes) = (self.shape(), self.holes());
        let share = |sum: usize, parts: usize| sum.is_multiple_of(parts).then(|| sum / parts);
        let mean = |pick: fn(&Hole) -> u8| {
            share(holes.iter().map(|hole| usize::from(pick(hole))).sum(), holes.len())
        };
        let (row, column) = match (self.catalogued(), shape.lattice) {
            (Some(board), _) => board.centre,
            // A triangle's middle is not that of the rectangle around it.
            (_, Lattice::Triangular) => (mean(|hole| hole.row)?, mean(|hole| hole.column)?),
            _ => (share(shape.height - 1, 2)?, share(shape.width - 1, 2)?),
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
    #[doc(hidden)]
    pub fn described(&self) -> String {
        let name = if self.name() == CUSTOM { "a custom board".into() } else { self.called() };
        format!("{name} of {}{}", counted(self.holes().len() as u64, "hole"), self.lattice_suffix())
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board({}{})", self.name(), self.lattice_suffix())
    }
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
    pub(crate) fn problem(&self) -> Result<Problem, Error> {
        self.on(&Board::named(self.board)?)
    }

    /// The problem on its board, which the caller has at hand.
    fn on(&self, board: &Board) -> Result<Problem, Error> {
        let start = match self.start {
            CatalogEntry::Pegs(holes) => board.position(holes)?,
            CatalogEntry::Vacant(holes) => board.complement(board.position(holes)?),
        };
        let goal = self.goal.map(|holes| board.position(holes)).transpose()?;
        Problem::new(board, start, goal)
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
    pub fn named(name: &str) -> Result<Self, Error> {
        let puzzle = PUZZLES
            .iter()
            .find(|puzzle| puzzle.name.eq_ignore_ascii_case(name.trim()))
            .ok_or_else(|| {
                let names = PUZZLES.iter().map(|puzzle| puzzle.name).join(", ");
                Error::input(format!(
                    "there is no puzzle named {}; use one of {names}",
                    pegplan_base::text::quoted(name)
                ))
            })?;
        puzzle.problem()
    }

    /// A heading: the board, and the built-in puzzle if this is one.
    #[doc(hidden)]
    pub fn title(&self) -> String {
        let board = self.board.called() + &self.board.lattice_suffix();
        let plain = &self.board.in_notation(Default::default());
        let is_it = |puzzle: &&Puzzle| {
            (puzzle.board, Lattice::Square) == (plain.name(), plain.lattice())
                && puzzle.on(plain).is_ok_and(|it| (it.start, it.goal) == (self.start, self.goal))
        };
        match PUZZLES.iter().find(is_it) {
            Some(puzzle) => format!("The puzzle '{}' on {board}", puzzle.name),
            None => format!("Peg solitaire on {board}"),
        }
    }

    /// The line above a text answer: the board, and the start in brief.
    #[doc(hidden)]
    pub fn heading(&self) -> String {
        let (board, vacant) = (&self.board, self.board.complement(self.start));
        let pegs = counted(self.start.len() as u64, "peg");
        let start = match vacant.len() {
            1..=LISTED_VACANCIES if vacant.len() < self.start.len() => {
                format!("{pegs} with {} vacant", board.list(vacant))
            }
            _ => pegs,
        };
        format!("On {}, from {start}.{}", board.described(), self.demands())
    }

    /// The extra rules in sentences, each after a space.
    pub(crate) fn demands(&self) -> String {
        let is_loose = self.rules.pegs.is_some() || !self.rules.free.is_empty();
        let aim = is_loose.then(|| format!(" The aim is {}.", self.aim()));
        aim.unwrap_or_default() + &self.rules_in_words()
    }

    /// `1 peg on 57`, or the wish for few.
    pub(crate) fn aim(&self) -> String {
        let (board, free) = (&self.board, self.rules.free);
        match (self.goal, self.rules.pegs) {
            (Some(goal), _) if free.is_empty() => pegs_on(board, goal),
            (Some(goal), _) => {
                let sure = pegs_on(board, Position(goal.0 & !free.0));
                format!("{sure}, with or without pegs on {}", board.list(free))
            }
            (None, Some(most)) => format!("at most {}", counted(most as u64, "peg")),
            (None, None) => "as few pegs as possible".into(),
        }
    }
}
