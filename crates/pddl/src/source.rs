//! How a message points at its place in a file.

use std::fmt::Display;

use pegplan_base::text::{printable, quoted};

/// The characters of a long line that are shown on each side of the place.
const CONTEXT: usize = 60;

/// A text, and what messages call it.
pub(crate) struct Source {
    pub(super) name: String,
    pub(super) text: String,
}

impl Source {
    /// `message` as compilers write it, about the bytes from `start` to `end`.
    pub(super) fn point_at(&self, start: usize, end: usize, message: impl Display) -> String {
        let (before, after) = self.text.split_at(start);
        let line = self.line_of(start);
        let before = before.rsplit('\n').next().unwrap_or_default();
        let after = after.split('\n').next().unwrap_or_default();
        let column = before.chars().count() + 1;
        let shown = |text: String| printable(&text.replace('\t', "    "));
        let skipped = column.saturating_sub(CONTEXT + 1);
        let dots = |is_cut| if is_cut { "..." } else { "" };
        let left = dots(skipped > 0).to_owned() + &shown(before.chars().skip(skipped).collect());
        let right = shown(after.chars().take(CONTEXT).collect());
        let width = after[..after.len().min(end - start)].chars().count().clamp(1, CONTEXT);
        format!(
            "{}:{line}:{column}: {message}\n {line} | {left}{right}{}\n {} | {}{}",
            self.name,
            dots(after.chars().nth(CONTEXT).is_some()),
            " ".repeat(line.to_string().len()),
            " ".repeat(left.chars().count()),
            "^".repeat(width),
        )
    }

    pub(super) fn line_of(&self, offset: usize) -> usize {
        self.text[..offset].bytes().filter(|&byte| byte == b'\n').count() + 1
    }
}

/// Says that there is no `kind` called `name`, and offers the nearest of `known`.
pub(super) fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let most = (name.len() / 3).clamp(1, 3);
    let alike = known.filter(|other| name.len() <= 100 && other.len().abs_diff(name.len()) <= most);
    let nearest =
        alike.map(|other| (edit_distance(name.as_bytes(), other.as_bytes()), other)).min();
    match nearest.filter(|&(distance, _)| distance <= most) {
        Some((_, near)) => {
            format!("unknown {kind} {}; did you mean {}?", quoted(name), quoted(near))
        }
        None => format!("unknown {kind} {}", quoted(name)),
    }
}

/// The fewest insertions, deletions, replacements and swaps of neighbours.
fn edit_distance(one: &[u8], other: &[u8]) -> usize {
    let mut rows = vec![(0..=other.len()).collect::<Vec<_>>()];
    for (i, &letter) in one.iter().enumerate() {
        let mut row = vec![i + 1];
        for (j, &other_letter) in other.iter().enumerate() {
            let replaced = rows[i][j] + usize::from(letter != other_letter);
            let mut least = replaced.min(rows[i][j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && letter == other[j - 1] && other_letter == one[i - 1] {
                least = least.min(rows[i - 1][j - 1] + 1);
            }
            row.push(least);
        }
        rows.push(row);
    }
    rows[one.len()][other.len()]
}
