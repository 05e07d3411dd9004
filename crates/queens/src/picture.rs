//! Reads a drawn board: what the symbols in its grid mean.
//!
//! A board is square, so a row that was wrongly left aside or taken in shows as an error.

use itertools::Itertools;
use pegplan_base::Error;
use pegplan_base::grid::{Alphabet, Grid, at_line};
use pegplan_base::text::{counted, quoted};

use super::placement::first_attack;
use super::{Problem, Square};

const QUEENS: &str = "Qq♛♕👑";
const EMPTY: &str = ".·•-_0 □■▢◻◼⬜⬛";
/// Empty squares, unless other symbols are.
const RINGS: &str = "oO";
/// Blocked squares, or queens in a placement that has no other sign for them.
const MARKS: &str = "xX×*#@+";
/// Queens wherever there is no other sign for them.
const ONE: &str = "1";

const KEY: &str =
    "draw one board, with Q for a queen, # for a blocked square and . for an open one";

/// The squares of a board, row by row.
pub(super) struct QueensPicture {
    rows: Vec<Vec<char>>,
    /// A list of columns above the board, as `--show` prints it.
    list: Option<Vec<u32>>,
    pub(super) notes: Vec<String>,
}

/// The character for a cell's symbol, if it is a square.
fn square(symbol: &str) -> Option<char> {
    let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(symbol));
    match symbol.chars().exactly_one() {
        Ok(sign) => {
            [EMPTY, QUEENS, RINGS, MARKS, ONE].iter().any(|it| it.contains(sign)).then_some(sign)
        }
        Err(_) if is_among(&["true"]) => Some('1'),
        Err(_) => is_among(&["", "false", "none", "null"]).then_some(' '),
    }
}

/// `text` without the lines that `plan queens` prints beside a board, and with the forms that only
/// chess has as plain rows: a FEN, rows between spaces, and squares in brackets of their own.
fn plain(text: &str) -> String {
    let words = text.split_whitespace().collect_vec();
    let is_fen = |word: &&&str| {
        word.contains('/') && word.contains(|run| matches!(run, '1'..='9')) && !word.contains('0')
    };
    if let Some(fen) = words.first().filter(is_fen) {
        let spelt =
            |sign: char| sign.to_digit(10).map_or(sign.into(), |run| ".".repeat(run as usize));
        return fen.chars().map(spelt).collect();
    } else if words.iter().all(|word| word.chars().count() == words.len())
        && !text.trim().contains('\n')
    {
        return words.join("\n");
    }
    let is_ours =
        |line: &str| ["Tries: ", "Legal: ", "Illegal: "].iter().any(|it| line.starts_with(it));
    text.lines().map(|line| if is_ours(line) { "" } else { line }).join("\n").replace("[ ]", "[.]")
}

impl QueensPicture {
    /// `None` if no line looks like a row of a board.
    pub(super) fn find(text: &str) -> Result<Option<Self>, Error> {
        let knows = |symbol: &str| square(symbol).is_some();
        let grid = Grid::find(&plain(text), Alphabet(&knows))?;
        let mut rows: Vec<(usize, Vec<char>)> = Vec::new();
        for row in &grid.rows {
            let cells = grid.cells(row).into_iter().map(|cell| {
                square(cell.symbol).ok_or_else(|| {
                    grid.fault(row.line, cell.symbol, format!("is not a square; {KEY}"))
                })
            });
            rows.extend(
                Some((row.line, cells.collect::<Result<Vec<_>, _>>()?))
                    .filter(|row| !row.1.is_empty()),
            );
        }
        // A contest file ends with a size of 0, and dashes or empty fields are no row if there are too many.
        rows.pop_if(|(_, last)| grid.heading.is_some() && last == &['0']);
        let is_rule = |row: &[char]| row.iter().all(|&sign| "-_ ".contains(sign));
        let Some(width) = rows.iter().min_by_key(|row| is_rule(&row.1)).map(|row| row.1.len())
        else {
            return Ok(None);
        };
        if rows.len() > width {
            rows.retain(|(_, row)| !is_rule(row));
        }
        let size = rows.len();
        for (line, row) in &mut rows {
            // A separator may end the row.
            row.pop_if(|&mut last| last == ' ' && width == size + 1);
            if row.len() != size {
                let (rows, squares) =
                    (counted(size as u64, "row"), counted(row.len() as u64, "square"));
                return Err(at_line(
                    *line,
                    format!(
                        "the row has {squares}, but the picture has {rows}; give one board, which is square"
                    ),
                ));
            }
        }
        Ok(Some(Self {
            rows: rows.into_iter().map(|(_, row)| row).collect(),
            list: grid.heading.map(|(_, list)| list).filter(|list| list[..] != [size as u32]),
            notes: grid
                .captions
                .iter()
                .map(|line| format!("line {line} is not part of the board"))
                .collect(),
        }))
    }

    pub(super) fn size(&self) -> usize {
        self.rows.len()
    }

    fn squares_with(&self, symbols: &str) -> Vec<Square> {
        let cells = (1..).zip(&self.rows).flat_map(|(row, cells)| {
            (1..).zip(cells).map(move |(column, &cell)| (Square { row, column }, cell))
        });
        cells.filter(|&(_, cell)| symbols.contains(cell)).map(|(square, _)| square).collect()
    }

    /// Those of `symbols` that are on the board.
    fn used(&self, symbols: &str) -> String {
        symbols.chars().filter(|symbol| self.rows.iter().any(|row| row.contains(symbol))).collect()
    }

    /// The symbols that can only be queens here.
    fn queen_symbols(&self) -> String {
        let rings = if self.used(EMPTY).is_empty() { "" } else { RINGS };
        let choices = [QUEENS, ONE, rings].map(|symbols| self.used(symbols));
        choices.into_iter().find(|used| !used.is_empty()).unwrap_or_default()
    }

    /// The squares with these `symbols`, which must be those of any list above the picture. A symbol
    /// that may mean something else is a queen only if its squares are `plausible` for queens.
    fn as_queens(
        &mut self,
        symbols: &str,
        plausible: impl Fn(&[Square]) -> bool,
    ) -> Result<Vec<Square>, Error> {
        let queens = self.squares_with(symbols);
        if !symbols.chars().all(|symbol| QUEENS.contains(symbol)) {
            if !plausible(&queens) {
                return Err(format!("{} may or may not be a queen; {KEY}", quoted(symbols)).into());
            }
            self.notes.push(format!("{} is read as a queen", quoted(symbols)));
        }
        let agrees = |list: &Vec<u32>| {
            [0, 1]
                .iter()
                .any(|less| queens.iter().map(|queen| queen.column - less).eq(list.iter().copied()))
        };
        let fault =
            "the numbers above the picture are neither its size nor its queens; remove them";
        if self.list.as_ref().is_none_or(agrees) { Ok(queens) } else { Err(fault.into()) }
    }

    /// The queens of a placement. With no sign that is usual for them, they are the rarest mark.
    pub(super) fn queens(&mut self) -> Result<Vec<Square>, Error> {
        let (mut symbols, n) = (self.queen_symbols(), self.size());
        let marks = self.used(MARKS) + &self.used(RINGS);
        // Beside a third symbol, the rarest may as well be a blocked square.
        let has_rival =
            symbols.is_empty() && (marks.clone() + &self.used(EMPTY)).chars().count() > 2;
        if symbols.is_empty() {
            symbols = marks
                .chars()
                .map(String::from)
                .min_set_by_key(|it| self.squares_with(it).len())
                .concat();
        }
        let is_one = symbols.chars().count() == 1;
        self.as_queens(&symbols, |it| {
            is_one && (it.len() == n || !has_rival && 2 * it.len() < n * n)
        })
    }

    /// The board with its queens given and its marked squares blocked.
    pub(super) fn problem(&mut self) -> Result<Problem, Error> {
        let queens = self.queen_symbols();
        let marks = self.used(MARKS) + &self.used(ONE).replace(&queens, "");
        let (n, blocked) = (self.size() as u32, self.squares_with(&marks));
        let given = self.as_queens(&queens, |it| first_attack(n, it.iter().copied()).is_none())?;
        let may_be_queens =
            given.is_empty() && marks != "#" && blocked.iter().map(|at| at.row).eq(1..=n);
        if may_be_queens
            || (!blocked.is_empty() && given.len() + blocked.len() == self.size().pow(2))
        {
            let other =
                if may_be_queens { "a queen, as --check takes it" } else { "an open square" };
            return Err(
                format!("{} may be a blocked square or {other}; {KEY}", quoted(&marks)).into()
            );
        }
        let mut problem = Problem::new(self.size())?;
        problem.given.extend(given);
        problem.blocked.extend(blocked);
        Ok(problem)
    }
}
