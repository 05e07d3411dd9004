//! Reads lists of columns and of squares.

use std::fmt;

use itertools::Itertools;
use pegplan_base::Error;
use pegplan_base::text::quoted;
use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::{Problem, Square};

fn is_separator(character: char) -> bool {
    character.is_whitespace() || ",;()[]{}\"'\u{feff}".contains(character)
}

/// Whether `text` holds nothing but numbers and what may stand between them.
pub(super) fn is_list(text: &str) -> bool {
    text.chars().all(|character| character.is_ascii_digit() || is_separator(character))
}

pub(super) fn number(word: &str) -> Result<u32, Error> {
    word.parse().map_err(|_| {
        let is_whole = word.bytes().all(|byte| byte.is_ascii_digit());
        let fault = if is_whole { "is too large" } else { "is not a whole number without a sign" };
        Error::Input(format!("{} {fault}", quoted(word)))
    })
}

fn numbers(text: &str) -> impl Iterator<Item = Result<u32, Error>> {
    text.split(is_separator).filter(|word| !word.is_empty()).map(number)
}

/// Whether a text that is neither a list nor a picture was more likely meant as a list.
pub(super) fn is_mostly_numbers(text: &str) -> bool {
    let signs = || text.chars().filter(|&sign| !is_separator(sign));
    2 * signs().filter(|sign| matches!(sign, '2'..='9')).count() >= signs().count()
}

/// `text` without a start such as `queens =` or `np.array(`.
fn without_declaration(text: &str) -> &str {
    let is_named = |start: &str| {
        start.trim_start().starts_with(char::is_alphabetic) && !start.contains(['\n', '#'])
    };
    let value =
        text.split_once('=').filter(|(start, _)| is_named(start)).map_or(text, |(_, value)| value);
    let call =
        value.split_once('(').filter(|(start, _)| is_named(start) && start.ends_with("array"));
    call.map_or(value, |(_, arguments)| arguments)
}

/// A square as chess names it: `a1` is at the bottom left. Both parts count from 1.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ChessName {
    pub(super) file: u32,
    pub(super) rank: u32,
}

impl ChessName {
    /// Reads `d4`, `D4`, `Qd4` or `♕d4`.
    fn read(word: &str) -> Option<Self> {
        let word = word.trim_end_matches('.');
        let (letters, rank) = word.split_at(word.find(|sign| matches!(sign, '1'..='9'))?);
        let bare = letters.strip_prefix(['Q', 'q', '♕', '♛']).filter(|file| !file.is_empty());
        let file =
            bare.unwrap_or(letters).chars().exactly_one().ok().filter(char::is_ascii_alphabetic)?;
        Some(Self { file: file.to_digit(36)? - 9, rank: rank.parse().ok()? })
    }

    pub(super) fn of(square: Square, n: u32) -> Self {
        Self { file: square.column, rank: n + 1 - square.row }
    }

    pub(super) fn square(self, n: u32) -> Result<Square, Error> {
        if self.file.max(self.rank) > n {
            return Err(Error::Input(format!("{self} is off a board of size {n}")));
        }
        Ok(Square { row: n + 1 - self.rank, column: self.file })
    }
}

impl fmt::Display for ChessName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match char::from_digit(self.file + 9, 36) {
            Some(letter) => write!(f, "{letter}{}", self.rank),
            None => write!(f, "file {}, rank {}", self.file, self.rank),
        }
    }
}

/// `None` unless `text` begins with a chess name.
pub(super) fn chess_names(text: &str) -> Option<Result<Vec<ChessName>, Error>> {
    let lines = text.lines().map(|line| line.split('#').next().unwrap_or_default());
    let mut words = lines
        .flat_map(|line| line.split(is_separator))
        .filter(|word| !matches!(*word, "" | "and"))
        .peekable();
    ChessName::read(words.peek()?)?;
    let mut seen = FxHashSet::default();
    let name = |word| match ChessName::read(word) {
        Some(name) if seen.insert(name) => Ok(name),
        Some(name) => Err(Error::Input(format!("{name} is given twice"))),
        None => Err(Error::Input(format!("{} is not a chess name such as d4", quoted(word)))),
    };
    Some(words.map(name).collect())
}

impl Problem {
    /// Requires a queen on each square that `text` lists, if any.
    pub(crate) fn place_all(self, text: &str) -> Result<Self, Error> {
        squares(text, self.n)?.iter().try_fold(self, |board, at| board.place(at.row, at.column))
    }

    /// Forbids a queen on each square that `text` lists, if any.
    pub(crate) fn block_all(self, text: &str) -> Result<Self, Error> {
        squares(text, self.n)?.iter().try_fold(self, |board, at| board.block(at.row, at.column))
    }
}

/// Reads squares of a board of size `n`, such as `4,4 5,2`, `[[4, 4], [5, 2]]` or `d5 b4`.
fn squares(text: &str, n: u32) -> Result<Vec<Square>, Error> {
    if let Some(names) = chess_names(text) {
        return names?.iter().map(|name| name.square(n)).collect();
    }
    let numbers: Vec<u32> = numbers(text).try_collect()?;
    // Commas bind tighter than spaces, so `1,2,3 4` is not two squares.
    let tight = text.split(',').map(str::trim).join(",");
    let groups = tight.split(|character| character != ',' && is_separator(character));
    let sizes: Vec<usize> = groups.map(|group| self::numbers(group).count()).collect();
    let is_paired = sizes.iter().all(|size| size % 2 == 0) || sizes.iter().all(|&size| size <= 1);
    if numbers.is_empty() && !text.is_empty() || numbers.len() % 2 == 1 || !is_paired {
        return Err(Error::Input(format!(
            "{} is not a list of squares; write each as row,column, such as 4,4, or as in chess",
            quoted(text)
        )));
    }
    Ok(numbers.into_iter().tuples().map(|(row, column)| Square { row, column }).collect())
}

/// Reads a list of columns as they are written, or a JSON answer with the key `columns`.
pub(super) fn columns(text: &str) -> Result<Vec<u32>, Error> {
    if text.trim_start().starts_with('{') && text.contains(':') {
        return from_answer(text);
    }
    let text = without_declaration(text);
    let (mut columns, mut longest_line) = (Vec::new(), 0);
    // `plan queens` follows a shuffled placement with its tries.
    for (line_number, line) in
        (1..).zip(text.lines()).filter(|(_, line)| !line.starts_with("Tries: "))
    {
        let before = columns.len();
        for column in numbers(line.split('#').next().unwrap_or_default()) {
            columns.push(column.map_err(|error| match text.trim().contains('\n') {
                true => error.within(format!("line {line_number}")),
                false => error,
            })?);
        }
        longest_line = longest_line.max(columns.len() - before);
    }
    if columns.is_empty() {
        return Err(Error::Input("there are no columns; give a list such as 2 4 1 3".into()));
    }
    // Read as one, a list of placements would be called illegal, though each may be legal.
    let fits_a_line = |&column: &u32| column as usize <= longest_line;
    if (2..columns.len()).contains(&longest_line) && columns.iter().all(fits_a_line) {
        return Err(Error::Input(
            "each line looks like a placement of its own; give one at a time".into(),
        ));
    }
    let uncommented = text.lines().map(|line| line.split('#').next().unwrap_or_default());
    if uncommented.map(|line| line.matches(['(', '[', '{']).count()).sum::<usize>() > 1
        && text
            .split(['(', ')', '[', ']', '{', '}'])
            .filter(|part| is_list(part) && numbers(part).next().is_some())
            .nth(1)
            .is_some()
    {
        return Err(Error::Input(
            "that is several lists; give one, of each row's column, such as (2 4 1 3)".into(),
        ));
    }
    // On a board of up to nine rows, the digits need nothing between them.
    let digits = text.trim().bytes().map(|digit| u32::from(digit.wrapping_sub(b'0')));
    let is_run = (4..=9).contains(&digits.len()) && digits.clone().all(|digit| digit <= 9);
    Ok(if is_run { digits.collect() } else { columns })
}

fn from_answer(text: &str) -> Result<Vec<u32>, Error> {
    #[derive(Deserialize)]
    struct Saved {
        columns: Option<Vec<u32>>,
    }
    let saved: Saved = serde_json::from_str(text)
        .map_err(|error| Error::Input(format!("the JSON cannot be read: {error}")))?;
    saved.columns.ok_or_else(|| Error::Input("the JSON has no columns".into()))
}
