//! Tells the labels of columns and rows from cells, which may be digits too.

use itertools::Itertools;

use super::TextLine;
use super::tokens::{characters, chunks, offset, symbols, value};
use crate::picture::legend::{Legend, Role, custom};

/// No row or column of cells counts this far, so a ruler as long needs no other evidence.
const SURE_LENGTH: usize = 4;

/// Where a label such as `3`, `3:`, `V3` or `c` comes in a count.
fn rank(label: &str) -> Option<i32> {
    let label = label.trim_end_matches([':', '.']);
    let letter = || label.chars().exactly_one().ok().filter(char::is_ascii_alphabetic);
    let number = label.trim_start_matches(char::is_alphabetic).parse::<u8>().ok().map(i32::from);
    number.or_else(|| letter().map(|letter| letter.to_ascii_lowercase() as i32 - 'a' as i32))
}

/// Whether `labels` count up from the beginning, or down to it.
fn count(labels: &[&str]) -> bool {
    let ranks: Option<Vec<i32>> = labels.iter().map(|label| rank(label)).collect();
    ranks.is_some_and(|ranks| {
        let steps = ranks.iter().tuple_windows().map(|(one, next)| next - one).dedup();
        matches!(steps.collect_vec()[..], [] | [1 | -1]) && ranks.iter().any(|&rank| rank <= 1)
    })
}

/// The labels of `a b c` or `123`.
pub(super) fn column_labels(text: &str) -> Option<Vec<&str>> {
    let labels = chunks(text).collect_vec();
    let labels = if let [only] = labels[..] { characters(only).collect() } else { labels };
    (labels.len() > 1 && count(&labels) && rank(labels[0]) <= Some(1)).then_some(labels)
}

pub(super) fn is_long_ruler(text: &str) -> bool {
    column_labels(text).is_some_and(|labels| labels.len() >= SURE_LENGTH)
}

/// Whether a run of `labels` cannot be cells of a picture that also has the symbols `beside`.
fn are_labels(labels: &[&str], beside: &[&str], legend: Legend) -> bool {
    let strangers =
        labels.iter().filter(|label| !legend.knows(value(label).unwrap_or(label))).count();
    let role = |symbol| legend.named(symbol).or(custom(symbol));
    let has = |wanted| beside.iter().any(|&symbol| role(symbol) == Some(wanted));
    let has_digit = beside.iter().any(|symbol| symbol.parse::<i8>().is_ok());
    let is_drawn = strangers == 1 && beside.iter().any(|symbol| legend.knows(symbol));
    // One stranger might fill a cell off the board, but not two.
    let are_apart =
        strangers > 1 || (!has_digit && (is_drawn || (has(Role::Peg) && has(Role::Hole))));
    let are_named = labels.iter().all(|label| legend.named(label).is_some());
    labels.len() >= SURE_LENGTH || (are_apart && !are_named && !beside.is_empty())
}

/// Removes the rulers above and below the rows, and puts spaces over the labels at their ends.
pub(super) fn strip(rows: &mut Vec<TextLine>, legend: Legend) {
    let others = rows.iter().filter(|row| column_labels(&row.text).is_none());
    // A row's first symbol may be its label.
    let beside = others.flat_map(|row| symbols(&row.text).skip(1)).collect_vec();
    let width = |row: Option<&TextLine>| {
        let labels = column_labels(&row?.text)?;
        let is_numbered = |row: &TextLine| symbols(&row.text).count() == labels.len() + 1;
        let heads_table = labels.len() > 2 && rows.len() > 1 && rows[1..].iter().all(is_numbered);
        (heads_table || are_labels(&labels, &beside, legend)).then_some(labels.len())
    };
    let (above, below) = (width(rows.first()), width(rows.last().filter(|_| rows.len() > 1)));
    rows.truncate(rows.len() - usize::from(below.is_some()));
    rows.drain(..usize::from(above.is_some()));
    for pick in
        [|text| first_label(text), |text| chunks(text).last()] as [fn(&str) -> Option<&str>; 2]
    {
        let labels: Option<Vec<&str>> = rows.iter().map(|row| pick(&row.text)).collect();
        let Some(labels) = labels.filter(|labels| count(labels)) else { continue };
        let spans =
            rows.iter().zip(&labels).map(|(row, label)| (offset(&row.text, label), label.len()));
        let mut bare = rows.clone();
        for (row, (start, length)) in bare.iter_mut().zip(spans) {
            row.text.replace_range(start..start + length, &" ".repeat(length));
        }
        let beside = bare.iter().flat_map(|row| symbols(&row.text)).collect_vec();
        let overhangs = |width| rows.iter().any(|row| symbols(&row.text).count() > width);
        if above.or(below).is_some_and(overhangs)
            || (rows.len() > 1 && are_labels(&labels, &beside, legend))
        {
            *rows = bare;
        }
    }
}

/// The first chunk, or the number that opens it, as in `1XXO`.
fn first_label(text: &str) -> Option<&str> {
    let chunk = chunks(text).next()?;
    let digits = chunk.bytes().take_while(u8::is_ascii_digit).count();
    Some(if rank(chunk).is_none() { &chunk[..digits] } else { chunk })
}
