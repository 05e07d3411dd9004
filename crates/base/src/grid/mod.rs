//! Finds the cells of a drawn board in a text, whatever they mean.
//!
//! The rows are those of the one array in the text, or else its lines. Comments, captions, frames
//! and labels are taken off. Whatever might be a damaged row is refused, never dropped.

mod code;
mod margins;
mod tokens;

use itertools::Itertools;
pub use tokens::{Alphabet, characters, is_gap};
use tokens::{chunks, offset};

use crate::Error;
use crate::text::{columns, quoted};

/// What is said of a text with more than one picture.
pub const SEVERAL: &str = "there are several boards; give one, in a file of its own";

pub struct Grid<'a> {
    /// Empty lines are among them.
    pub rows: Vec<Row>,
    /// A first line of numbers that is no row, such as the board's size.
    pub heading: Option<(usize, Vec<u32>)>,
    /// The lines of words above and below the rows.
    pub captions: Vec<usize>,
    /// Whether it is surely a picture. A request may name any file, so only then is text quoted.
    pub is_recognised: bool,
    alphabet: Alphabet<'a>,
    placing: Placing,
}

pub struct Row {
    /// From 1.
    pub line: usize,
    pub text: String,
}

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    /// A character, a word, a number in its shortest form, or nothing for an empty field.
    pub symbol: &'a str,
    /// Its place in its row, where a wide character counts as one column, and where as two.
    pub columns: [usize; 2],
}

impl<'a> Cell<'a> {
    pub fn at((column, symbol): (usize, &'a str)) -> Self {
        Self { symbol, columns: [column; 2] }
    }
}

/// What gives a cell its column.
#[derive(Clone, Copy)]
enum Placing {
    /// The count of these separators before it.
    Fields(char),
    /// The count of cells before it, as values such as `-1` differ in width.
    Values,
    /// The count of characters before it.
    Drawn,
}

impl<'a> Grid<'a> {
    /// It has no rows if the text holds no picture.
    pub fn find(text: &str, alphabet: Alphabet<'a>) -> Result<Self, Error> {
        let (rows, is_array) = code::rows(&tokens::plain(text), alphabet)?;
        let (heading, captions, placing) = (None, Vec::new(), Placing::Drawn);
        let mut grid = Self { rows, heading, captions, is_recognised: false, alphabet, placing };
        grid.drop_captions(is_array);
        grid.split_only_line();
        let symbols = grid.rows.iter().flat_map(|row| alphabet.symbols(&row.text));
        let votes = symbols.map(|symbol| match symbol.contains(char::is_alphanumeric) {
            _ if symbol == "-" => 0,
            _ if alphabet.knows(symbol) => 1,
            is_text => -isize::from(is_text),
        });
        grid.is_recognised = votes.sum::<isize>() > 0 && grid.filled().nth(1).is_some();
        for Row { line, text } in &grid.rows {
            if let Some(word) = chunks(text).find(|chunk| alphabet.is_word(chunk)) {
                let mend = "give one board, with any words above or below it";
                return Err(grid.fault(*line, word, format!("is a word among the cells; {mend}")));
            }
        }
        let has_bars = grid.drop_outer_bars();
        grid.drop_labels();
        grid.take_heading();
        grid.placing = grid.placing(has_bars)?;
        Ok(grid)
    }

    /// An error about `text`, which is on `line`.
    pub fn fault(&self, line: usize, text: &str, cause: impl std::fmt::Display) -> Error {
        let text = if self.is_recognised { quoted(text) } else { "something here".into() };
        at_line(line, format!("{text} {cause}"))
    }

    pub fn cells<'r>(&self, Row { text, .. }: &'r Row) -> Vec<Cell<'r>> {
        match self.placing {
            _ if text.trim_matches(' ').is_empty() => Vec::new(),
            Placing::Fields(separator) => {
                let fields = text.split(separator).map(|field| self.alphabet.field(field));
                fields.enumerate().map(Cell::at).collect()
            }
            Placing::Values => self.alphabet.symbols(text).enumerate().map(Cell::at).collect(),
            Placing::Drawn => {
                let (mut passed, mut place) = (0, [0; 2]);
                let cell = |symbol| {
                    let start = offset(text, symbol);
                    let between = text[std::mem::replace(&mut passed, start)..start].chars();
                    place = [place[0] + between.clone().count(), place[1] + columns(between)];
                    Cell { symbol, columns: place }
                };
                chunks(text).flat_map(characters).map(cell).collect()
            }
        }
    }

    fn filled(&self) -> impl Iterator<Item = &Row> + Clone {
        self.rows.iter().filter(|row| row.is_filled())
    }

    /// Cuts `XXO/XOX/XXX` or `1 1 0; 1 0 1` into rows. In `X,X,O` the mark only parts cells.
    fn split_only_line(&mut self) {
        let Ok(Row { line, text }) = self.filled().exactly_one() else { return };
        let size = |row: &&str| self.alphabet.symbols(row).count();
        let split = |mark| {
            let rows = text.trim_start_matches('|').split_terminator(mark).collect_vec();
            let long = rows.iter().filter(|row| size(row) > 1).count();
            let are_rows =
                rows.len() > 1 && 2 * long >= rows.len() && !rows.iter().map(size).contains(&0);
            (are_rows && !self.alphabet.knows(mark)).then_some(rows)
        };
        let Some(rows) = ["/", ";", "|", ","].into_iter().find_map(split) else { return };
        // Unless spaces pad the rows to one length, one after every mark belongs to it.
        let is_padded = rows.len() > 2 && rows.iter().map(|row| row.chars().count()).all_equal();
        let is_spaced = !is_padded && rows[1..].iter().all(|row| row.starts_with(' '));
        let is_even = !is_padded && rows.len() > 2 && rows.iter().map(size).all_equal();
        let row = |(index, row): (usize, &str)| {
            let row = &row[usize::from(is_spaced && index > 0)..];
            Row {
                line: *line,
                text: if is_even && index == 0 { row.trim_start() } else { row }.into(),
            }
        };
        self.rows = rows.into_iter().enumerate().map(row).collect();
    }

    fn placing(&self, has_bars: bool) -> Result<Placing, Error> {
        let (alphabet, texts) = (self.alphabet, || self.filled().map(|row| row.text.as_str()));
        let is_mostly_single = |pieces: &mut dyn Iterator<Item = &str>| {
            pieces.map(|piece| if alphabet.value(piece).is_some() { 1 } else { -2 }).sum::<i64>()
                > 0
        };
        let parts_fields = |&separator: &char| {
            let fields = |text| str::split(text, separator).map(|field| alphabet.field(field));
            let ends = texts().map(|text| fields(text).positions(|it| !it.is_empty()).last());
            // Rows of several lengths with no empty field are placed by their indentation.
            let is_table = ends.clone().all_equal()
                || texts().any(|text| !fields(text).is_sorted_by_key(str::is_empty));
            texts().any(|text| text.contains(separator))
                && if separator == '|' { has_bars } else { is_table && ends.max() > Some(Some(0)) }
                && !texts().flat_map(fields).any(|field| field.contains(is_gap))
                && is_mostly_single(&mut texts().flat_map(fields).filter(|it| !it.is_empty()))
        };
        if let Some(separator) = [';', '\t', ',', '|'].into_iter().find(parts_fields) {
            return Ok(Placing::Fields(separator));
        }
        let is_long = |chunk: &str| chunk.chars().count() > 1 && alphabet.value(chunk).is_some();
        let has_values = texts().flat_map(chunks).any(is_long)
            && is_mostly_single(&mut texts().flat_map(chunks));
        let indent = |text: &str| text.len() - text.trim_start().len();
        let is_placed = match has_values {
            true => {
                texts().map(|text| chunks(text).count()).all_equal()
                    || texts().all(|it| indent(it) < 2)
            }
            false => {
                texts().map(|text| &text[..text.rfind('\t').map_or(0, |at| at + 1)]).all_equal()
            }
        };
        match self.filled().find(|row| indent(&row.text) > 0).or(self.rows.first()) {
            Some(row) if !is_placed => Err(at_line(
                row.line,
                "tabs or long cells leave it open how the rows line up; put commas between the cells, or draw them with single characters and spaces",
            )),
            _ => Ok(if has_values { Placing::Values } else { Placing::Drawn }),
        }
    }
}

impl Row {
    fn is_filled(&self) -> bool {
        chunks(&self.text).next().is_some()
    }
}

pub fn at_line(line: usize, cause: impl Into<String>) -> Error {
    Error::input(cause).within(format_args!("line {line}"))
}
