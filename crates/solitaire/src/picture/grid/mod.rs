//! The first stage: finds a picture's cells, and the column in which each stands.

mod captions;
mod comments;
mod rulers;
mod source;
mod tokens;

use itertools::Itertools;
use pegplan_base::Error;
use pegplan_base::text::{is_wide, quoted};
pub(super) use tokens::{characters, is_gap, value};
use tokens::{chunks, is_invisible, is_single, offset, symbols};

use super::at_line;
use super::legend::{FILLER, Legend, is_off};

/// The columns that a wide character and a tab may have taken in the writer's editor.
pub(super) const SPACINGS: [(usize, usize); 6] = [(1, 8), (1, 4), (1, 2), (2, 8), (2, 4), (2, 2)];

const SEVERAL: &str = "there are several boards; give one, in a file of its own";

pub(super) struct CellGrid {
    pub(super) rows: Vec<CellRow>,
    /// It is in the very form that `plan show` prints, and so means what it says.
    pub(super) is_shown: bool,
    /// It is `plan show`'s last resort: the lattice's own rows and columns, and its name.
    pub(super) is_array_shown: bool,
}

pub(super) struct CellRow {
    /// From 1.
    pub(super) line: usize,
    pub(super) cells: Vec<Cell>,
    /// An empty line parts it from the row above.
    pub(super) after_gap: bool,
}

#[derive(Clone)]
pub(super) struct Cell {
    /// A character, a word, or a number in its shortest form.
    pub(super) symbol: String,
    /// Its column under each of the [`SPACINGS`]: in the text or, in a table, among the fields.
    pub(super) columns: [usize; SPACINGS.len()],
}

impl CellGrid {
    /// Whether all rows begin in one column and are equally long.
    pub(super) fn is_block(&self) -> bool {
        self.rows.iter().map(|row| (row.cells[0].columns[0], row.cells.len())).all_equal()
    }

    pub(super) fn symbols(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().flat_map(|row| &row.cells).map(|cell| cell.symbol.as_str())
    }
}

/// Text that may hold a row.
#[derive(Clone)]
struct TextLine {
    number: usize,
    text: String,
    after_gap: bool,
}

impl TextLine {
    fn new(number: usize, text: impl Into<String>) -> Self {
        Self { number, text: text.into(), after_gap: false }
    }
}

pub(super) fn find(picture: &str, legend: Legend) -> Result<CellGrid, Error> {
    let picture = picture.replace(is_invisible, "");
    let picture = picture.replace(['−', '–'], "-").replace(['“', '”'], "\"");
    let picture = comments::strip(&picture.replace(['‘', '’'], "'"), legend);
    let lines = match game_id(&picture, legend)? {
        Some(lines) => lines,
        None => source::lines(&picture, legend)?,
    };
    let mut lines = captions::strip(lines, legend)?;
    let is_shown = lines.iter().all(|line| {
        line.text.ends_with(' ') && line.text.split(' ').all(|cell| "X O ~ ⚫ ⚪".contains(cell))
    });
    rulers::strip(&mut lines, legend);
    if let [line] = &lines[..] {
        let mut marks = ["\\n", "/", ";", "|", ","].into_iter().filter(|mark| !legend.knows(mark));
        lines = marks.find_map(|mark| split_rows(line, mark)).unwrap_or(lines);
    }
    let table = [';', '\t', ',', '|'].into_iter().find_map(|separator| fields(&lines, separator));
    let cells = table.unwrap_or_else(|| drawn_cells(&lines, legend));
    let row = |(line, cells): (&TextLine, _)| CellRow {
        line: line.number,
        cells,
        after_gap: line.after_gap,
    };
    let rows = lines.iter().zip(cells).map(row).filter(|row| !row.cells.is_empty()).collect_vec();
    if rows.is_empty() {
        return Err(Error::input(
            "there is no picture; draw the board with X for a peg and O for an empty hole, as `plan show` does",
        ));
    }
    Ok(CellGrid { rows, is_shown, is_array_shown: false })
}

/// The rows of a game ID of Simon Tatham's Pegs, such as `4x3:OPPHPPHPOPPO`.
fn game_id(text: &str, legend: Legend) -> Result<Option<Vec<TextLine>>, Error> {
    let parse = |word: &str| {
        let (size, cells) = word.rsplit('#').next()?.split_once(':')?;
        let (width, height) = size.trim_end_matches(char::is_alphabetic).split_once('x')?;
        let size: (u8, u8) = (width.parse().ok()?, height.parse().ok()?);
        cells.contains(['P', 'H']).then(|| (usize::from(size.0), usize::from(size.1), cells.into()))
    };
    let lines = (1..).zip(text.lines());
    let mut ids = lines.flat_map(|(line, text)| chunks(text).filter_map(parse).zip(line..=line));
    let Some(((width, height, cells), line)): Option<((_, _, String), _)> = ids.next() else {
        return Ok(None);
    };
    if let Some((_, line)) = ids.next() {
        return Err(at_line(line, SEVERAL));
    }
    if cells.len() != width * height || cells.contains(|cell| !"PHO".contains(cell)) {
        let count = width * height;
        let cause = format!("a {width}x{height} game ID needs {count} letters, each P, H or O");
        return Err(at_line(line, format!("{cause}, not {}", quoted(&cells))));
    }
    let (peg, hole) = if legend.peg.is_empty() { ("X", "O") } else { (legend.peg, legend.hole) };
    let cell = |letter: &u8| match letter {
        b'P' => format!("{peg} "),
        b'H' => format!("{hole} "),
        _ => format!("{FILLER} "),
    };
    let row = |letters: &[u8]| TextLine::new(line, letters.iter().map(cell).join(""));
    Ok(Some(cells.as_bytes().chunks(width).map(row).collect()))
}

/// The rows of `XXO/XOX/XXX` or `1 1 0; 1 0 1`.
fn split_rows(line: &TextLine, separator: &str) -> Option<Vec<TextLine>> {
    let text = line.text.trim_start().strip_prefix('|').unwrap_or(&line.text);
    let mut rows = text.split(separator).collect_vec();
    rows.pop_if(|last| chunks(last).next().is_none());
    // In `X/X/O` it parts cells, and in `XX//OX` it stands for them.
    let counts = rows.iter().map(|row| symbols(row).count()).collect_vec();
    let singles = counts.iter().filter(|&&count| count == 1).count();
    let most_singles = if separator == "," { rows.len() / 2 } else { rows.len().saturating_sub(1) };
    if rows.len() < 2 || counts.contains(&0) || singles > most_singles {
        return None;
    }
    let indents = || rows[1..].iter().map(|row| row.len() - row.trim_start_matches(' ').len());
    let is_block = rows.len() > 2 && rows.iter().map(|row| row.chars().count()).all_equal();
    if !is_block && rows.len() > 2 && counts.iter().all_equal() && indents().all_equal() {
        rows.iter_mut().for_each(|row| *row = row.trim_start());
    } else if !is_block && indents().all(|indent| indent > 0) {
        rows[1..].iter_mut().for_each(|row| *row = &row[1..]);
    }
    Some(rows.into_iter().map(|row| TextLine::new(line.number, row)).collect())
}

/// The cells of a table, in which the count of separators places a cell, not its column in the text.
fn fields(lines: &[TextLine], separator: char) -> Option<Vec<Vec<Cell>>> {
    // Spreadsheets may write a decimal comma, and a negative number in brackets.
    let field = |field: &str| field.replace("(1)", "-1").trim_matches(is_gap).replace(',', ".");
    let table = lines.iter().map(|line| line.text.split(separator).map(field).collect_vec());
    let table = table.collect_vec();
    let filled = table.iter().flatten().filter(|field| !field.is_empty());
    let (singles, others): (Vec<_>, Vec<_>) = filled.partition(|field| is_single(field));
    let ends = || table.iter().filter_map(|row| row.iter().rposition(|field| !field.is_empty()));
    let places_cells = if separator == '|' {
        lines.iter().map(|line| line.text.find('|')).all_equal()
    } else {
        let skips = |row: &Vec<String>| !row.is_sorted_by_key(String::is_empty);
        ends().all_equal() || table.iter().any(skips)
    };
    let cells = |row: &Vec<String>| {
        let filled = row.iter().enumerate().filter(|(_, field)| !field.is_empty());
        filled.map(|(column, field)| in_column(column, value(field).unwrap_or(field))).collect()
    };
    let are_cells = singles.len() > 2 * others.len() && !others.iter().join("").contains(is_gap);
    (places_cells && are_cells && ends().any(|end| end > 0))
        .then(|| table.iter().map(cells).collect())
}

pub(super) fn in_column(column: usize, symbol: &str) -> Cell {
    Cell { symbol: symbol.into(), columns: [column; SPACINGS.len()] }
}

/// The cells of a picture in which spaces, if anything, part them.
fn drawn_cells(lines: &[TextLine], legend: Legend) -> Vec<Vec<Cell>> {
    let all = || lines.iter().flat_map(|line| chunks(&line.text));
    // Where cells touch, `-1` and `1.0` are several.
    let is_parted = 3 * all().filter(|chunk| is_single(chunk)).count() > 2 * all().count();
    let is_whole = |chunk: &str| {
        let is_strange =
            |symbol: &str| !legend.knows(symbol) && symbol.contains(char::is_alphabetic);
        legend.named(chunk).is_some()
            || (is_parted && (is_single(chunk) || characters(chunk).any(is_strange)))
    };
    let tokens = |text| {
        let split = |chunk| if is_whole(chunk) { vec![chunk] } else { characters(chunk).collect() };
        chunks(text).flat_map(split).collect_vec()
    };
    let rows = lines.iter().map(|line| tokens(&line.text)).collect_vec();
    let long = rows.iter().flatten().filter(|token| token.chars().count() > 1).collect_vec();
    let is_table = long.iter().any(|token| value(token).is_some_and(is_off))
        || (!long.is_empty() && rows.iter().map(Vec::len).all_equal());
    let cells = |(line, tokens): (&TextLine, Vec<&str>)| {
        let (mut columns, mut passed) = ([0; SPACINGS.len()], 0);
        let cell = |(index, token)| {
            let start = offset(&line.text, token);
            for character in line.text[std::mem::replace(&mut passed, start)..start].chars() {
                for (column, (wide, tab)) in columns.iter_mut().zip(SPACINGS) {
                    let width = if is_wide(character) { wide } else { 1 };
                    *column += if character == '\t' { tab - *column % tab } else { width };
                }
            }
            let symbol = value(token).unwrap_or(token);
            if is_table {
                in_column(index, symbol)
            } else {
                Cell { symbol: symbol.into(), columns }
            }
        };
        tokens.into_iter().enumerate().map(cell).collect()
    };
    lines.iter().zip(rows).map(cells).collect()
}
