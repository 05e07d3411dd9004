//! Tells column labels and row numbers from cells, which may be digits too.

use itertools::Itertools;

use super::legend::{Legend, is_cell, is_hole, is_peg};
use super::scan::{Row, is_gap};

/// No row or column of cells counts this far, so a ruler as long needs no other evidence.
const SURE_LENGTH: usize = 4;

/// The labels of `a b c` or `1 2 3`.
pub(super) fn column_labels(text: &str) -> Option<Vec<char>> {
    let labels: Vec<char> = text.chars().filter(|&label| !is_gap(label)).collect();
    let is_ruler = labels.len() > 1
        && "aA01".contains(labels[0])
        && labels.iter().tuple_windows().all(|(&left, &right)| left as u32 + 1 == right as u32);
    is_ruler.then_some(labels)
}

pub(super) fn is_long_ruler(text: &str) -> bool {
    column_labels(text).is_some_and(|labels| labels.len() >= SURE_LENGTH)
}

fn cells(row: &Row) -> impl Iterator<Item = char> {
    row.symbols().filter(|&symbol| !is_gap(symbol))
}

/// Whether a short run of `labels` cannot be cells of a picture that also has the symbols `beside`.
fn are_labels(labels: &[char], beside: &[char], legend: Option<Legend>) -> bool {
    if let Some(legend) = legend {
        return labels.iter().any(|&label| !legend.names(label))
            && (labels.iter().all(|&label| !legend.names(label) && !beside.contains(&label))
                || are_labels(labels, beside, None));
    }
    // One of them might fill a cell off the board, but not two.
    let strangers = labels.iter().filter(|&&label| !is_cell(label, None)).count();
    let has = |is_kind: fn(char) -> bool| beside.iter().any(|&symbol| is_kind(symbol));
    strangers > 1
        || (!has(|symbol| symbol.is_ascii_digit())
            && ((strangers == 1 && has(|symbol| is_cell(symbol, None)))
                || (has(is_peg) && has(is_hole))))
}

/// Removes a short ruler from above and below the rows, and tells how many columns it labels.
pub(super) fn drop_short_rulers(rows: &mut Vec<Row>, legend: Option<Legend>) -> Option<usize> {
    let others = rows.iter().filter(|row| column_labels(&row.text).is_none());
    // A row's first digit may be its number.
    let beside = others
        .flat_map(|row| cells(row).enumerate())
        .filter_map(|(place, symbol)| (place > 0 || !symbol.is_ascii_digit()).then_some(symbol))
        .collect_vec();
    let width = |row: &Row| {
        let labels = column_labels(&row.text)?;
        (!beside.is_empty() && are_labels(&labels, &beside, legend)).then_some(labels.len())
    };
    let below = width(rows.last()?).inspect(|_| drop(rows.pop()));
    width(rows.first()?).inspect(|_| drop(rows.remove(0))).or(below)
}

/// Puts spaces over numbers that count up or down the left edge, beside `columns` labelled columns.
pub(super) fn blank_row_numbers(rows: &mut [Row], columns: Option<usize>, legend: Option<Legend>) {
    let number = |row: &Row| {
        let start = row.text.find(|character| !is_gap(character))?;
        let digits = row.text[start..].bytes().take_while(u8::is_ascii_digit).count();
        let value: u8 = row.text[start..start + digits].parse().ok()?;
        Some((i32::from(value), start..start + digits))
    };
    let Some(numbers) = rows.iter().map(number).collect::<Option<Vec<_>>>() else { return };
    let steps = numbers.iter().tuple_windows().map(|(above, below)| below.0 - above.0);
    let are_short_labels = || {
        let labels = rows.iter().filter_map(|row| cells(row).next()).collect_vec();
        let beside = rows.iter().flat_map(|row| cells(row).skip(1)).collect_vec();
        let outside_ruler = |row| columns.is_some_and(|columns| cells(row).count() > columns);
        numbers.iter().all(|(_, digits)| digits.len() == 1)
            && (rows.iter().any(outside_ruler)
                || (rows.len() > 1 && !beside.is_empty() && are_labels(&labels, &beside, legend)))
    };
    if matches!(steps.dedup().collect_vec()[..], [] | [1 | -1])
        && (rows.len() >= SURE_LENGTH || are_short_labels())
    {
        for (row, (_, digits)) in rows.iter_mut().zip(numbers) {
            row.text.replace_range(digits.clone(), &" ".repeat(digits.len()));
        }
    }
}
