//! The cells of a picture, from the forms that only peg solitaire has and from any grid.

use std::cmp::Reverse;

use itertools::Itertools;
use pegplan_base::Error;
use pegplan_base::grid::{Alphabet, Cell, Grid, SEVERAL, at_line, is_gap};

use super::legend::{Legend, Role, custom, is_off};
use crate::{Board, Lattice};

/// The word that begins a line such as `lattice: diagonal`.
pub(crate) const LATTICE_KEY: &str = "lattice";

const GIVE_GLYPHS: &str =
    "give --glyphs with the symbols for a peg, an empty hole and any cell off the board";

/// The grid in `text`, and the lattice that a line of it names.
pub(super) fn find<'a>(
    text: &str,
    legend: Legend,
    alphabet: Alphabet<'a>,
) -> Result<(Grid<'a>, Option<Lattice>), Error> {
    let (text, mut stated) = (text.replace("\r\n", "\n"), None);
    let mut lines = text.split(['\n', '\r']).collect_vec();
    for (number, line) in (1..).zip(&mut lines) {
        let has_digit = |part: &str| part.contains(|digit: char| digit.is_ascii_digit());
        // `plan show --numbers` prints the names of the holes beside them.
        if let Some((cells, names)) = line.split_once(" |  ")
            && !has_digit(cells)
            && has_digit(names)
        {
            *line = cells;
        }
        let Some((key, name)) = line.split_once([':', '=']) else { continue };
        let [key, name] = [key, name].map(|word| word.trim_matches(|c: char| !c.is_alphabetic()));
        if key.eq_ignore_ascii_case(LATTICE_KEY) && name.chars().all(char::is_alphabetic) {
            let unknown = |_| at_line(number, "the lattice must be square, diagonal or triangular");
            let lattice = name.parse().map_err(unknown)?;
            if stated.replace(lattice).is_some_and(|earlier| earlier != lattice) {
                return Err(at_line(number, "an earlier line names another lattice; remove one"));
            }
            *line = "";
        }
    }
    let text = game_id(&lines, legend)?.unwrap_or_else(|| lines.join("\n"));
    Ok((Grid::find(&text, alphabet)?, stated))
}

/// The picture for a game ID of Simon Tatham's Pegs, such as `4x3:OPPHPPHPOPPO`.
fn game_id(lines: &[&str], legend: Legend) -> Result<Option<String>, Error> {
    fn parse(word: &str) -> Option<(usize, usize, &str)> {
        let (size, cells) = word.rsplit('#').next()?.split_once(':')?;
        let (width, height) = size.trim_end_matches(char::is_alphabetic).split_once('x')?;
        let size: (u8, u8) = (width.parse().ok()?, height.parse().ok()?);
        cells.contains(['P', 'H']).then_some((size.0.into(), size.1.into(), cells))
    }
    let mut ids = (1..)
        .zip(lines)
        .flat_map(|(line, text)| text.split(is_gap).filter_map(parse).zip(line..=line));
    let Some(((width, height, cells), line)) = ids.next() else { return Ok(None) };
    if let Some((_, line)) = ids.next() {
        return Err(at_line(line, SEVERAL));
    }
    if cells.len() != width * height || cells.contains(|cell| !"PHO".contains(cell)) {
        return Err(at_line(
            line,
            format!("the game ID needs {} letters, each P, H or O", width * height),
        ));
    }
    let (peg, hole) = if legend.peg.is_empty() { ("X", "O") } else { (legend.peg, legend.hole) };
    let cell = |letter: &u8| match letter {
        b'P' => format!("{peg} "),
        b'H' => format!("{hole} "),
        _ => "~ ".into(),
    };
    Ok(Some(cells.as_bytes().chunks(width).map(|row| row.iter().map(cell).join("")).join("\n")))
}

pub(super) struct Picture<'a> {
    pub(super) grid: &'a Grid<'a>,
    /// There is at least one, and none is empty.
    pub(super) rows: Vec<CellRow<'a>>,
    /// It is in the very form that `plan show` prints, and so means what it says.
    pub(super) is_shown: bool,
    /// It is `plan show`'s last resort: the lattice's own rows and columns, and its name.
    pub(super) is_array_shown: bool,
}

pub(super) struct CellRow<'a> {
    pub(super) line: usize,
    pub(super) cells: Vec<Cell<'a>>,
    /// An empty line parts it from the row above.
    pub(super) after_gap: bool,
}

impl<'a> Picture<'a> {
    pub(super) fn new(
        grid: &'a Grid<'a>,
        names_lattice: bool,
        expected: Option<&Board>,
    ) -> Result<Self, Error> {
        let (mut rows, mut after_gap, mut is_shown) = (Vec::new(), false, true);
        for row in &grid.rows {
            let cells =
                grid.cells(row).into_iter().filter(|cell| !cell.symbol.is_empty()).collect_vec();
            let after_gap = std::mem::replace(&mut after_gap, cells.is_empty());
            if !cells.is_empty() {
                is_shown &= row.text.ends_with(' ')
                    && row
                        .text
                        .split(' ')
                        .all(|cell| ["", "X", "O", "~", "⚫", "⚪"].contains(&cell));
                rows.push(CellRow { line: row.line, cells, after_gap });
            }
        }
        let (height, Some(width)) = (rows.len(), rows.iter().map(|row| row.cells.len()).max())
        else {
            return Err(Error::input(format!(
                "there is no picture; draw the board with X for a peg and O for an empty hole, as `plan show` does, or {GIVE_GLYPHS}"
            )));
        };
        if let Some((line, numbers)) = &grid.heading {
            let size = numbers.iter().map(|&number| number as usize).collect_vec();
            let fits = [&[1][..], &[height, width], &[width, height]].contains(&&size[..]);
            if !fits && (size != [height] || height != width) {
                let cause =
                    "this is neither a row nor the board's size; several boards need a file each";
                return Err(at_line(*line, cause));
            }
        }
        let is_block =
            rows.iter().map(|row| (row.cells[0].columns[0], row.cells.len())).all_equal();
        let mut picture =
            Self { grid, rows, is_shown, is_array_shown: is_shown && names_lattice && is_block };
        if let Some(board) =
            expected.filter(|it| height.min(width) == 1 && height != it.shape().height)
        {
            picture.fold(board)?;
        }
        Ok(picture)
    }

    /// Breaks a flat list of the holes of `board`, or of its bounding rectangle, into its rows.
    fn fold(&mut self, board: &Board) -> Result<(), Error> {
        let (line, width, holes) = (self.rows[0].line, board.shape().width, board.holes());
        let (list, mut table) =
            (self.symbols().collect_vec(), vec!["~"; width * board.shape().height]);
        if list.len() == holes.len() {
            for (hole, symbol) in holes.iter().zip(list) {
                table[usize::from(hole.row) * width + usize::from(hole.column)] = symbol;
            }
        } else if list.len() == table.len() {
            table = list;
        } else {
            let (name, holes, cells) = (board.name(), holes.len(), list.len());
            return Err(at_line(
                line,
                format!(
                    "a list of {cells} cells has a different shape from the {name} board, which has {holes} holes"
                ),
            ));
        }
        let cells = |row: &[&'a str]| row.iter().copied().enumerate().map(Cell::at).collect();
        self.rows = table
            .chunks(width)
            .map(|row| CellRow { line, cells: cells(row), after_gap: false })
            .collect();
        Ok(())
    }

    pub(super) fn symbols(&self) -> impl Iterator<Item = &'a str> {
        self.rows.iter().flat_map(|row| &row.cells).map(|cell| cell.symbol)
    }

    /// The symbols, commonest first. `O` and `o` are two only where one of them must be the peg.
    pub(super) fn census(&self) -> Vec<&'a str> {
        let counts = self.symbols().counts();
        let symbols = self.symbols().unique().filter(|&symbol| symbol != "~");
        let symbols = symbols.sorted_by_key(|symbol| Reverse(counts[symbol])).collect_vec();
        let has = |role| symbols.iter().any(|symbol| custom(symbol) == Some(role));
        let folds = symbols.len() > 3 || (has(Role::Peg) && has(Role::Hole));
        let key = |symbol: &&str| if folds { symbol.to_lowercase() } else { symbol.to_string() };
        symbols.into_iter().unique_by(key).collect()
    }

    /// Whether the legend's symbol for cells off the board is no slip and no hole: it is `#`, or it
    /// fills a corner of a picture without blank margins. A letter or a digit must also be repeated,
    /// and leave no corner to an empty hole.
    pub(super) fn can_fill(&self, Legend { hole, off, .. }: Legend) -> bool {
        let ends = [&self.rows[0], &self.rows[self.rows.len() - 1]].map(|row| &row.cells);
        let corners = ends.map(|row| [row[0].symbol, row[row.len() - 1].symbol]).concat();
        let is_repeated = self.symbols().filter(|&symbol| symbol == off).count() > 1;
        let is_mark =
            !off.contains(char::is_alphanumeric) || (is_repeated && !corners.contains(&hole));
        let is_flush = self.rows.iter().map(|row| row.cells[0].columns[0]).all_equal();
        ["", "#"].contains(&off)
            || (corners.contains(&off) && is_mark && is_flush && off.chars().count() == 1)
    }

    /// `legend` with the one other symbol, if any, off the board.
    pub(super) fn with_filler(&self, mut legend: Legend<'a>) -> Result<Legend<'a>, Error> {
        for off in self.census().into_iter().filter(|symbol| !is_off(symbol)) {
            if legend.named(off).is_none() {
                if !legend.off.is_empty()
                    || self.symbols().any(is_off)
                    || !self.can_fill(Legend { off, ..legend })
                {
                    return Err(self.stray(off));
                }
                legend.off = off;
            }
        }
        Ok(legend)
    }

    /// The error for symbols that no legend accounts for.
    pub(super) fn unreadable(&self) -> Error {
        match self.census().into_iter().filter(|symbol| !is_off(symbol)).collect_vec()[..] {
            [] => Error::input("the picture has no peg and no empty hole"),
            [_, rare, last] if custom(last) == Some(Role::Hole) => self.stray(rare),
            [_, _, .., rarest] => self.stray(rarest),
            _ => at_line(
                self.rows[0].line,
                format!("this is no picture in the usual symbols; {GIVE_GLYPHS}"),
            ),
        }
    }

    fn stray(&self, symbol: &str) -> Error {
        let row = self.rows.iter().find(|row| row.cells.iter().any(|cell| cell.symbol == symbol));
        let cause = format!("is neither a peg nor an empty hole; mend it, or {GIVE_GLYPHS}");
        self.grid.fault(row.map_or(1, |row| row.line), symbol, cause)
    }
}
