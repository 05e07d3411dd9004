//! Takes off what stands around the cells: captions, frames, labels and a line of numbers.

use itertools::Itertools;

use super::tokens::{Alphabet, characters, chunks, is_gap, offset};
use super::{Grid, Row};

impl Grid<'_> {
    /// Drops frames and, unless the rows are an array's, the words above and below them.
    pub(super) fn drop_captions(&mut self, is_array: bool) {
        let alphabet = self.alphabet;
        self.rows.retain(|row| !is_frame(&row.text));
        let plain = || self.rows.iter().filter(|row| !alphabet.has_word(&row.text));
        let drawn = plain().flat_map(|row| alphabet.symbols(&row.text));
        let drawn = drawn.unique().filter(|symbol| alphabet.knows(symbol)).collect_vec();
        let is_rule = |text: &str, mark| {
            let is_ruled = |text: &str| text.trim().trim_matches(mark).is_empty();
            is_ruled(text) && plain().all(|row| is_ruled(&row.text) || !row.text.contains(mark))
        };
        let is_outside = |Row { text, .. }: &Row| match alphabet.has_word(text) {
            true => !is_array && !is_damaged_row(text, &drawn, alphabet),
            false => {
                let rules = ["-", "=", "_"].into_iter().filter(|mark| !alphabet.knows(mark));
                chunks(text).next().is_none()
                    || rules.flat_map(str::chars).any(|mark| is_rule(text, mark))
            }
        };
        let top = self.rows.iter().take_while(|row| is_outside(row)).count();
        let bottom = self.rows[top..].iter().rev().take_while(|row| is_outside(row)).count();
        // A line of separators may be a row of empty fields, so those beside the rows stay.
        let top = self.rows[..top].iter().rposition(Row::is_filled).map_or(0, |last| last + 1);
        let below = &self.rows[(self.rows.len() - bottom)..];
        let end =
            self.rows.len() - bottom + below.iter().take_while(|row| !row.is_filled()).count();
        let outside = self.rows.split_off(end).into_iter().chain(self.rows.drain(..top));
        self.captions = outside
            .filter(|row| alphabet.has_word(&row.text))
            .map(|row| row.line)
            .sorted()
            .collect();
    }

    /// Blanks the bars at the ends of the rows, if all rows have their first bar in one column.
    pub(super) fn drop_outer_bars(&mut self) -> bool {
        let mut firsts = self.rows.iter().filter_map(|row| row.text.find('|'));
        let has_bars = firsts.all_equal_value().is_ok();
        for Row { text, .. } in self.rows.iter_mut().filter(|_| has_bars) {
            if text.trim_start().starts_with('|') {
                *text = text.replacen('|', " ", 1);
            }
            text.truncate(text.trim_end().strip_suffix('|').unwrap_or(text).len());
        }
        has_bars
    }

    /// Drops the labels of the columns, and blanks those of the rows.
    pub(super) fn drop_labels(&mut self) {
        let alphabet = self.alphabet;
        let filled = self.rows.iter().positions(Row::is_filled).collect_vec();
        let [top, .., bottom] = filled[..] else { return };
        let size = |row: &Row| alphabet.symbols(&row.text).count();
        // `0 1 2` may be cells beside rows of digits, unless each of those is longer by a label.
        let has_digits =
            alphabet.symbols(&self.rows[filled[1]].text).skip(1).any(|it| "01".contains(it));
        let are_cells = |labels: &[&str]| {
            labels
                .iter()
                .flat_map(|label| characters(label))
                .all(|it| alphabet.knows(it) || (has_digits && it == "2"))
        };
        let ruler = |index: usize| {
            let mut labels = chunks(&self.rows[index].text).collect_vec();
            if let [tight] = labels[..] {
                labels = characters(tight).collect();
            }
            let overhangs =
                |&other: &usize| other == index || size(&self.rows[other]) > labels.len();
            let is_ruler = labels.len() > 1 && counts(&labels) && "01aA".contains(labels[0]);
            let heads_table = labels.len() > 2 && index == top && filled.iter().all(overhangs);
            (is_ruler && (heads_table || !are_cells(&labels))).then_some((index, labels.len()))
        };
        let rulers = [top, bottom].into_iter().filter_map(ruler).collect_vec();
        rulers.iter().for_each(|&(index, _)| self.rows[index].text.clear());
        for is_left in [true, false] {
            let label = |text| if is_left { chunks(text).next() } else { chunks(text).last() };
            let labels = self.rows.iter().filter_map(|row| label(&row.text)).collect_vec();
            let overhangs =
                |&(_, width): &(_, usize)| self.rows.iter().any(|row| size(row) > width);
            let are_labels =
                is_left && rulers.iter().any(overhangs) || labels.len() > 1 && !are_cells(&labels);
            if are_labels && counts(&labels) {
                self.rows.iter_mut().for_each(|row| drop_label(&mut row.text, is_left));
            }
        }
    }

    pub(super) fn take_heading(&mut self) {
        let Some(top) = self.rows.iter().position(Row::is_filled) else { return };
        let (Row { line, text }, rest) = (&self.rows[top], &self.rows[top + 1..]);
        let is_used = |digit| rest.iter().any(|row| row.text.contains(digit));
        let is_foreign = |digit| !self.alphabet.knows(digit) && !is_used(digit);
        let numbers =
            text.split([' ', 'x']).filter(|it| !it.is_empty()).map(str::parse).try_collect();
        if let Ok(numbers) = numbers
            && text.trim().ends_with(|last: char| last.is_ascii_digit())
            && rest.iter().any(Row::is_filled)
            && (text.matches(char::is_numeric).any(is_foreign) || !characters("012").any(is_used))
        {
            self.heading = Some((*line, numbers));
            self.rows.drain(..=top);
        }
    }
}

/// Blanks the first chunk or cuts off the last, with the separator between it and the cells.
fn drop_label(text: &mut String, is_left: bool) {
    const SEPARATORS: [char; 4] = [',', ';', '|', '\t'];
    let Some(label) = (if is_left { chunks(text).next() } else { chunks(text).last() }) else {
        return;
    };
    let (before, after) =
        (&text[..offset(text, label)], &text[offset(text, label) + label.len()..]);
    *text = match after.trim_start_matches([' ', '"']).strip_prefix(SEPARATORS).unwrap_or(after) {
        cells if is_left => " ".repeat(offset(text, cells)) + cells,
        _ => before.trim_end_matches(' ').strip_suffix(SEPARATORS).unwrap_or(before).into(),
    };
}

/// Whether `labels` count up or down, in numbers or in letters.
pub(super) fn counts(labels: &[&str]) -> bool {
    let rank = |label: &&str| match label.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(1000 * i64::from(*letter)),
        _ => label.parse::<u32>().ok().map(i64::from),
    };
    let Some(ranks) = labels.iter().map(rank).collect::<Option<Vec<_>>>() else { return false };
    let steps = || ranks.iter().tuple_windows().map(|(one, next)| next - one);
    steps().all_equal() && steps().all(|step| [1, 1000].contains(&step.abs()))
}

/// A border such as `+---+`.
fn is_frame(text: &str) -> bool {
    let is_ruled = ["-+", "+-", "--", ":-"].iter().any(|rule| text.contains(rule))
        && text.contains(['+', '|']);
    (is_ruled || text.contains(['─', '━', '═']))
        && text.chars().all(|mark| is_gap(mark) || "+-:".contains(mark))
}

/// Whether a line with a word is a row all the same, by the symbols that are `drawn` in the others.
fn is_damaged_row(text: &str, drawn: &[&str], alphabet: Alphabet) -> bool {
    let is_cell = |chunk: &&str| {
        2 * alphabet.symbols(chunk).filter(|it| drawn.contains(it)).count()
            > alphabet.symbols(chunk).count()
    };
    // A title may have a number such as 10.
    let is_run = |chunk: &&str| {
        alphabet.symbols(chunk).count() > 1 + usize::from(chunk.parse::<u8>().is_ok())
    };
    let (cells, words): (Vec<_>, Vec<_>) = chunks(text).partition(is_cell);
    let is_record = !text.trim().contains(' ') && (!cells.is_empty() || !words.iter().all_unique());
    is_record
        || cells.iter().any(is_run)
        || chunks(text).tuple_windows().any(|(one, next)| is_cell(&one) && is_cell(&next))
        || (words.len() == 1 && chunks(text).next().as_ref().is_some_and(is_cell))
}
