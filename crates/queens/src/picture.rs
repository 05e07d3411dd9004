//! Reads a drawn board in two stages: first its grid of cells, then what their symbols mean.
//!
//! A board is square, so a row that was wrongly left aside or taken in shows as an error.

use itertools::Itertools;
use pegplan_base::Error;
use pegplan_base::text::{counted, quoted};

use super::notation::{is_separator, without_declaration};
use super::{Problem, Square};

const QUEENS: &str = "Qq♛♕👑";
const EMPTY: &str = ".·•-_0 □■▢◻◼⬜⬛";
/// Empty squares, unless other symbols are.
const RINGS: &str = "oO";
/// Blocked squares, or queens in a placement that has no other sign for them.
const MARKS: &str = "xX×*#@+";
/// Queens wherever there is no other sign for them.
const ONE: char = '1';
const BARS: [char; 4] = ['|', '│', '┃', '║'];

/// The squares of a board, row by row.
pub(super) struct QueensPicture {
    rows: Vec<Vec<char>>,
    /// A list of columns above the board, as `--show` prints it.
    heading: Option<Vec<u32>>,
    pub(super) notes: Vec<String>,
}

fn is_symbol(cell: char) -> bool {
    cell == ONE || [QUEENS, EMPTY, RINGS, MARKS].iter().any(|symbols| symbols.contains(cell))
}

fn is_box_drawing(character: char) -> bool {
    ('\u{2500}'..='\u{257f}').contains(&character)
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let parts = |character| {
        is_separator(character)
            || BARS.contains(&character)
            || "\u{fe0e}\u{fe0f}".contains(character)
    };
    line.split(parts).filter(|word| !word.is_empty())
}

/// The symbols of a word, which is one cell if it is a value of a programming language.
fn symbols(word: &str) -> &str {
    match word.to_ascii_lowercase().as_str() {
        "true" | "1." | "1.0" => "1",
        "false" | "none" | "null" | "0." | "0.0" => "0",
        _ => word,
    }
}

fn is_sparse_record(line: &str, comma: char) -> bool {
    let is_field = |field: &str| {
        field.is_empty()
            || field
                .chars()
                .exactly_one()
                .is_ok_and(|sign| QUEENS.contains(sign) || MARKS.contains(sign))
    };
    line.matches(comma).count() > 2
        && line.split(comma).all(is_field)
        && line.split(comma).filter(|field| field.is_empty()).count() > 1
}

/// The words of a line. Between bars or in brackets of its own, a blank is a cell too.
fn cells(line: &str) -> Vec<String> {
    let boxed = match line.contains("[ ]") {
        true => line.replace("] [", "][").replace("][", "|").replace(['[', ']'], "|"),
        false => line.replace("' '", ".").replace("\" \"", "."),
    };
    // A spreadsheet leaves empty squares empty.
    if let Some(comma) = [',', ';', '\t'].into_iter().find(|&comma| is_sparse_record(line, comma)) {
        return line.split(comma).map(|field| format!("{field:1}")).collect();
    }
    let parts = boxed.split(BARS).collect_vec();
    let cells = (0..).zip(&parts).flat_map(|(place, part)| {
        let is_inner = place > 0 && place + 1 < parts.len();
        let is_blank = is_inner && !part.is_empty() && words(part).next().is_none();
        words(part).map(symbols).chain(is_blank.then_some(" "))
    });
    cells.map(str::to_owned).collect()
}

/// The rows of a board that is written on one line: nested lists, strings, or a chess FEN.
fn rows_of_one_line(line: &str) -> Vec<String> {
    if line.contains('/') {
        let spelt =
            |sign: char| sign.to_digit(10).map_or(sign.into(), |run| ".".repeat(run as usize));
        let board = line.split_whitespace().next().unwrap_or_default();
        return board.split('/').map(|rank| rank.chars().map(spelt).collect()).collect();
    }
    let lists =
        line.split([']', '}', ')', ';']).filter(|list| words(list).next().is_some()).collect_vec();
    let rows = if lists.len() > 1 { lists } else { words(line).collect() };
    rows.into_iter().map(str::to_owned).collect()
}

/// Whether labels count up or down, in numbers or in letters.
fn is_ruler<'a>(labels: impl Iterator<Item = &'a String>) -> bool {
    let value = |label: &String| {
        let letter = || label.chars().exactly_one().ok().filter(char::is_ascii_alphabetic);
        label.parse::<i64>().ok().or_else(|| letter().map(|letter| letter as i64))
    };
    let Some(values) = labels.filter(|label| *label != " ").map(value).collect::<Option<Vec<_>>>()
    else {
        return false;
    };
    let step = values
        .iter()
        .tuple_windows()
        .map(|(one, next)| next.saturating_sub(*one))
        .all_equal_value();
    values.len() > 2 && matches!(step, Ok(1 | -1))
}

/// Whether a line could be part of a frame.
fn is_rule(cells: &[String]) -> bool {
    cells.concat().chars().all(|sign| "-=_+:".contains(sign) || is_box_drawing(sign))
}

impl QueensPicture {
    /// `None` if no line looks like a row of a board.
    pub(super) fn find(text: &str) -> Option<Result<Self, Error>> {
        let is_drawn = |line: &str| cells(line).concat().chars().all(is_symbol);
        let mut lines = Vec::new();
        for (number, line) in (1..).zip(text.lines()) {
            let line = without_declaration(line.split("//").next().unwrap_or_default());
            let comment = line
                .rfind('#')
                .filter(|&at| line[at..].contains(char::is_alphabetic) && !is_drawn(&line[at..]));
            let line = &line[..comment.unwrap_or(line.len())];
            let is_ours = ["Tries: ", "Legal: ", "Illegal: ", "```"]
                .iter()
                .any(|start| line.starts_with(start));
            if !is_ours && !cells(line).is_empty() {
                lines.push((number, line.to_owned()));
            }
        }
        if let [(number, line)] = &lines[..] {
            lines = rows_of_one_line(line).into_iter().map(|row| (*number, row)).collect();
        }
        let lines = lines.iter().map(|(number, line)| (*number, cells(line)));
        Self::from_lines(
            lines.filter(|(_, cells)| !cells.is_empty() && !is_ruler(cells.iter())).collect(),
        )
    }

    fn from_lines(mut lines: Vec<(usize, Vec<String>)>) -> Option<Result<Self, Error>> {
        let mut picture = Self { rows: Vec::new(), heading: None, notes: Vec::new() };
        let is_caption = |(_, cells): &mut (usize, Vec<String>)| {
            let is_foreign = |sign: &char| sign.is_alphabetic() && !is_symbol(*sign);
            cells.iter().any(|word| word.chars().filter(is_foreign).count() > 1)
        };
        for _ in ["bottom", "top"] {
            while let Some((number, cells)) = lines.pop_if(is_caption) {
                picture.notes.push(format!(
                    "line {number}, {}, is not part of the board",
                    quoted(&cells.join(" "))
                ));
            }
            lines.reverse();
        }
        picture.heading = take_heading(&mut lines);
        drop_row_labels(&mut lines);

        let width_of = |cells: &[String]| cells.concat().chars().count();
        let is_row = |cells: &[String]| !is_rule(cells) && cells.concat().chars().all(is_symbol);
        let width =
            lines.iter().find(|(_, cells)| is_row(cells)).map(|(_, cells)| width_of(cells))?;
        // Dashes are empty squares where the board would otherwise lack rows.
        let may_be_row =
            |cells: &[String]| width_of(cells) == width && cells.concat().chars().all(is_symbol);
        lines.retain(|(_, cells)| !is_rule(cells) || may_be_row(cells));
        if lines.len() > width {
            lines.retain(|(_, cells)| !is_rule(cells));
        }
        Some(checked_rows(&lines, width).map(|rows| Self { rows, ..picture }))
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
        let choices = [QUEENS, &ONE.to_string(), rings].map(|symbols| self.used(symbols));
        choices.into_iter().find(|used| !used.is_empty()).unwrap_or_default()
    }

    /// The queens of a placement. With no sign that is usual for them, they are the rarest mark.
    pub(super) fn queens(&mut self) -> Result<Vec<Square>, Error> {
        let mut symbols = self.queen_symbols();
        if symbols.is_empty() {
            let marks = self.used(MARKS) + &self.used(RINGS);
            let count = |mark: &String| self.squares_with(mark).len();
            symbols = marks.chars().map(String::from).min_by_key(count).unwrap_or_default();
        }
        self.note_unusual(&symbols);
        let queens = self.squares_with(&symbols);
        // A lone number above a board is its size.
        match self.heading.as_ref().filter(|list| list[..] != [self.size() as u32]) {
            Some(list) if !agrees(list, &queens) => Err(Error::Input(
                "the list above the picture has other queens than the picture; give one of them"
                    .into(),
            )),
            _ => Ok(queens),
        }
    }

    /// The board with its queens given and its marked squares blocked.
    pub(super) fn problem(&mut self) -> Result<Problem, Error> {
        let queens = self.queen_symbols();
        self.note_unusual(&queens);
        let marks = self.used(MARKS) + &self.used(&ONE.to_string()).replace(&queens, "");
        let (given, blocked) = (self.squares_with(&queens), self.squares_with(&marks));
        let could_be_queens =
            given.is_empty() && blocked.iter().map(|at| at.row).eq(1..=self.size() as u32);
        if could_be_queens
            || !blocked.is_empty() && given.len() + blocked.len() == self.size().pow(2)
        {
            self.notes.push(format!(
                "{} is read as a blocked square; write Q for a queen and . for an open square",
                quoted(&marks)
            ));
        }
        if self
            .heading
            .as_ref()
            .is_some_and(|list| list[..] != [self.size() as u32] && !agrees(list, &given))
        {
            self.notes.push("the numbers above the board are neither its size nor its queens, and are left aside".into());
        }
        let mut problem = Problem::new(self.size())?;
        problem.given.extend(given);
        problem.blocked.extend(blocked);
        Ok(problem)
    }

    fn note_unusual(&mut self, queens: &str) {
        if !queens.chars().all(|symbol| QUEENS.contains(symbol)) {
            self.notes.push(format!("{} is read as a queen", quoted(queens)));
        }
    }
}

/// Whether `list` has the columns of `queens`, counted from 1 or from 0.
fn agrees(list: &[u32], queens: &[Square]) -> bool {
    [0, 1]
        .iter()
        .any(|less| queens.iter().map(|queen| queen.column - less).eq(list.iter().copied()))
}

/// Takes a first line of numbers that is no row: a list of columns, or a contest file's size, whose
/// closing 0 goes with it.
fn take_heading(lines: &mut Vec<(usize, Vec<String>)>) -> Option<Vec<u32>> {
    let [(_, first), (_, second), ..] = &lines[..] else { return None };
    let numbers: Vec<u32> = first.iter().map(|word| word.parse()).try_collect().ok()?;
    // A size such as 10 is told from a row by its length, and the list 1 by the queen under it.
    let is_size =
        first.len() == 1 && (first[0].len() < second.concat().chars().count() || first[0] == "1");
    if first.concat().chars().all(is_symbol) && !is_size {
        return None;
    }
    lines.remove(0);
    lines.pop_if(|(_, last)| numbers.len() == 1 && last == &["0"]);
    Some(numbers)
}

fn drop_row_labels(lines: &mut [(usize, Vec<String>)]) {
    let mut rows =
        lines.iter_mut().map(|(_, cells)| cells).filter(|cells| !is_rule(cells)).collect_vec();
    for _ in ["right", "left"] {
        if is_ruler(rows.iter().filter_map(|cells| cells.last())) {
            rows.iter_mut().for_each(|cells| drop(cells.pop()));
        }
        rows.iter_mut().for_each(|cells| cells.reverse());
    }
}

fn checked_rows(lines: &[(usize, Vec<String>)], width: usize) -> Result<Vec<Vec<char>>, Error> {
    let mut rows = Vec::new();
    for (number, cells) in lines {
        let row = cells.concat().chars().collect_vec();
        let fault = if let Some(word) = cells.iter().find(|word| !word.chars().all(is_symbol)) {
            format!(
                "{} is not a square; draw one board, with Q for a queen, x for a blocked square and . for an open one",
                quoted(word)
            )
        } else if row.len() != width {
            format!(
                "the row has {}, but the first has {width}",
                counted(row.len() as u64, "square")
            )
        } else {
            rows.push(row);
            continue;
        };
        return Err(Error::Input(fault).within(format!("line {number}")));
    }
    if rows.len() != width {
        let (rows, squares) = (counted(rows.len() as u64, "row"), counted(width as u64, "square"));
        return Err(Error::Input(format!(
            "the picture has {rows} of {squares}; give one board, which is square"
        )));
    }
    Ok(rows)
}
