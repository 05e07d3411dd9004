//! Reads lists of columns and of squares.

use std::str::FromStr;

use itertools::Itertools;
use serde::Deserialize;

use super::{Error, Placement, Square};
use crate::text::quoted;

fn is_separator(character: char) -> bool {
    character.is_whitespace() || ",;()[]{}\"'\u{feff}".contains(character)
}

/// Whether `text` holds nothing but numbers and what may stand between them.
pub(crate) fn is_list(text: &str) -> bool {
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

/// Reads `4,4`, or several squares such as `4,4 5,2` and `[[4, 4], [5, 2]]`.
pub(crate) fn squares(text: &str) -> Result<Vec<Square>, Error> {
    let numbers: Vec<u32> = numbers(text).try_collect()?;
    // Commas bind tighter than spaces, so `1,2,3 4` is not two squares.
    let tight = text.split(',').map(str::trim).join(",");
    let groups = tight.split(|character| character != ',' && is_separator(character));
    let sizes: Vec<usize> = groups.map(|group| self::numbers(group).count()).collect();
    let is_paired = sizes.iter().all(|size| size % 2 == 0) || sizes.iter().all(|&size| size <= 1);
    if numbers.is_empty() || numbers.len() % 2 == 1 || !is_paired {
        return Err(Error::Input(format!(
            "{} is not a list of squares; write each as row,column, such as 4,4",
            quoted(text)
        )));
    }
    Ok(numbers.into_iter().tuples().map(|(row, column)| Square { row, column }).collect())
}

impl FromStr for Placement {
    type Err = Error;

    /// Reads a list of columns, or a JSON answer with the key `columns`. `#` begins a comment.
    fn from_str(text: &str) -> Result<Self, Error> {
        if text.trim_start().starts_with('{') && text.contains(':') {
            return from_answer(text);
        }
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
        Self::new(columns)
    }
}

fn from_answer(text: &str) -> Result<Placement, Error> {
    #[derive(Deserialize)]
    struct Saved {
        columns: Option<Vec<u32>>,
    }
    let saved: Saved = serde_json::from_str(text)
        .map_err(|error| Error::Input(format!("the JSON cannot be read: {error}")))?;
    Placement::new(saved.columns.ok_or_else(|| Error::Input("the JSON has no columns".into()))?)
}
