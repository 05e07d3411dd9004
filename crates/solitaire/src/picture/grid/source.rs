//! Takes the rows out of source code, in any language that writes them in brackets or quotes.
//!
//! A *literal* is a string, or an innermost pair of brackets. Literals under one name, at one depth
//! and in the same marks are a family, and the family that holds cells is the picture.

use itertools::Itertools;
use pegplan_base::Error;

use super::captions::no_cell;
use super::rulers::is_long_ruler;
use super::tokens::{ASIDE, chunks, is_single, is_word, offset, symbols};
use super::{SEVERAL, TextLine};
use crate::picture::at_line;
use crate::picture::legend::{FILLER, Legend};

struct Literal<'a> {
    inside: &'a str,
    /// The name, the depth and the opening mark.
    family: (&'a str, usize, char),
    /// Where the bracket around it opens.
    parent: Option<usize>,
}

/// The rows of the array in `text`; or, if it is no array, its lines.
pub(super) fn lines(text: &str, legend: Legend) -> Result<Vec<TextLine>, Error> {
    let literals = literals(text);
    let families = literals.iter().into_group_map_by(|literal| literal.family).into_values();
    let families = families.filter(|family| holds_cells(family, legend));
    let mut families = families.sorted_by_key(|family| family[0].inside.as_ptr()).collect_vec();
    // Pairs beside a board are holes or directions.
    let is_wide = |family: &Vec<&Literal>| family.iter().any(|row| symbols(row.inside).count() > 2);
    if families.iter().any(is_wide) {
        families.retain(is_wide);
    }
    let mut outside = text.to_owned();
    for Literal { inside, .. } in families.iter().flatten().rev() {
        let start = offset(text, inside);
        outside.replace_range(start..start + inside.len(), &" ".repeat(inside.len()));
    }
    let is_row = |line: &str| {
        let cells = || symbols(line.trim_end_matches('.')).filter(|&symbol| symbol != "+");
        (cells().count() > 2 || cells().any(|symbol| legend.knows(symbol)))
            && !is_long_ruler(line)
            && !chunks(line).any(|chunk| is_word(chunk, legend) || chunk.contains(['=', '<', ':']))
    };
    if families.is_empty() || outside.lines().any(is_row) {
        let is_cut = |line: &str| line.replace(' ', "").contains("],[") && is_row(line);
        return match text.lines().position(is_cut) {
            Some(index) => Err(at_line(index + 1, "there are cells outside the brackets of a row")),
            None => {
                Ok((1..).zip(text.lines()).map(|(line, text)| TextLine::new(line, text)).collect())
            }
        };
    }
    let family = &families[0];
    let arrays = family.chunk_by(|above, below| above.parent == below.parent).collect_vec();
    let next_array = arrays.get(1).filter(|_| arrays.len() < family.len()).map(|array| array[0]);
    if let Some(second) = families.get(1).map(|family| family[0]).or(next_array) {
        return Err(at_line(line_of(text, second.inside), SEVERAL));
    }
    // A string of several characters hides the row that it is in.
    let (name, depth, mark) = family[0].family;
    let is_in_row = |string: &&Literal| {
        (string.family.0, string.family.1) == (name, depth + 1)
            && string.parent.is_some_and(|parent| text[parent..].starts_with(mark))
    };
    if let Some(Literal { inside, .. }) =
        literals.iter().filter(is_in_row).find(|it| !is_single(it.inside))
    {
        return Err(no_cell(&TextLine::new(line_of(text, inside), ""), inside));
    }
    let rows = rows(text, family);
    let word = |row: &TextLine| {
        chunks(&row.text).find(|chunk| is_word(chunk, legend)).map(|word| no_cell(row, word))
    };
    rows.iter().filter(|_| family.len() > 1).find_map(word).map_or(Ok(rows), Err)
}

fn line_of(text: &str, part: &str) -> usize {
    1 + text[..offset(text, part)].matches('\n').count()
}

fn literals(text: &str) -> Vec<Literal<'_>> {
    let mut found: Vec<Literal> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    let (mut name, mut glue, mut next) = ("", 0, 0);
    for (at, mark) in text.char_indices().filter(|&(_, mark)| "[({})]\"'`".contains(mark)) {
        let follows_name = text[..at].ends_with(char::is_alphanumeric);
        if at < next || (mark == '\'' && follows_name) {
            continue;
        }
        next = at + 1;
        if "])}".contains(mark) {
            glue = next;
            let Some(start) = open.pop() else { continue };
            let first = found.partition_point(|literal| offset(text, literal.inside) < start);
            let is_cell = |child: &Literal| is_quote(child.family.2) && is_single(child.inside);
            let (inside, opener) = (&text[start + 1..at], char::from(text.as_bytes()[start]));
            let is_index = opener == '[' && text[..start].ends_with(char::is_alphanumeric);
            let is_type = text[..start].trim_end_matches(['[', '&', ' ']).ends_with(':')
                && inside.starts_with(char::is_alphabetic)
                && !inside.contains(',');
            if found[first..].iter().all(is_cell) && !is_index && !is_type {
                found.truncate(first);
                let family = (name, open.len(), opener);
                found.push(Literal { inside, family, parent: open.last().copied() });
            }
            continue;
        }
        let declared = text[glue..at].rsplit_once(['=', ':']).map(|(left, _)| left);
        let words = declared.or(open.is_empty().then_some(&text[glue..at])).unwrap_or_default();
        name = words.split(|c: char| !c.is_alphabetic()).rfind(|w| !w.is_empty()).unwrap_or(name);
        glue = next;
        if !is_quote(mark) {
            open.push(at);
            continue;
        }
        let is_triple = text[at..].starts_with(&mark.to_string().repeat(3));
        let quote = &text[at..at + if is_triple { 3 } else { 1 }];
        let string = text[at + quote.len()..].split_once(quote).map(|(inside, _)| inside);
        let Some(inside) = string.filter(|inside| quote != "'" || !inside.contains('\n')) else {
            continue;
        };
        next = at + inside.len() + 2 * quote.len();
        // A key is the name of what follows it.
        if !text[next..].starts_with(':') {
            glue = next;
            let family = (name, open.len(), mark);
            found.push(Literal { inside, family, parent: open.last().copied() });
        }
    }
    found
}

fn is_quote(mark: char) -> bool {
    "\"'`".contains(mark)
}

/// Whether a family has nothing but customary cells, or else few symbols, often repeated.
fn holds_cells(family: &[&Literal], legend: Legend) -> bool {
    let rows = family.iter().map(|literal| literal.inside.replace("\\n", " ")).collect_vec();
    let cells = rows.iter().flat_map(|row| chunks(row)).flat_map(|chunk| {
        let is_whole = is_word(chunk, legend) || legend.knows(chunk);
        if is_whole { vec![chunk] } else { symbols(chunk).collect() }
    });
    let cells = cells.collect_vec();
    let are_known = cells.len() > 1 && cells.iter().all(|cell| legend.knows(cell));
    let (_, depth, mark) = family[0].family;
    // `[X] [X] [O]` is a row, but `[[1], [1], [0]]` is a column.
    if rows.iter().all(|row| is_single(row.trim_matches(super::is_gap))) {
        return are_known && depth > 0 && !is_quote(mark);
    }
    are_known || cells.len() >= 2 * cells.iter().unique().count().max(2)
}

fn rows(text: &str, family: &[&Literal]) -> Vec<TextLine> {
    let (_, depth, mark) = family[0].family;
    let is_blank = |row: &str| chunks(row).next().is_none();
    let mut parts: Vec<&str> = family.iter().map(|literal| literal.inside).collect();
    if is_quote(mark) {
        let lines = parts.into_iter().flat_map(|part| part.split_inclusive('\n'));
        let lines = lines.map(|line| line.trim_end_matches(['\n', '\\']));
        let split =
            |line| if is_blank(line) { vec![line] } else { line.split_terminator("\\n").collect() };
        let empty = family.iter().map(|literal| literal.inside).filter(|inside| inside.is_empty());
        parts = lines.flat_map(split).chain(empty).sorted_by_key(|part| part.as_ptr()).collect();
    } else if let [only] = parts[..] {
        let semicolons_part_rows = only.split([';', '\n']).any(|row| chunks(row).count() > 1);
        let rows = only.split(|mark| mark == '\n' || (mark == ';' && semicolons_part_rows));
        let rows = rows.map(|row| row.strip_suffix(" ...").unwrap_or(row));
        parts = rows.filter(|row| !is_blank(row) && *row != "...").collect();
    }
    let margin = |part: &str| text[..offset(text, part)].rsplit('\n').next().unwrap_or_default();
    let is_even = parts.iter().map(|part| symbols(part).count()).all_equal();
    let is_block = parts.iter().map(|part| part.chars().count()).all_equal();
    let is_indented = !is_even && parts.iter().all(|part| margin(part).trim().len() <= 1);
    let row = |(index, &part): (usize, &&str)| {
        let row = match part.replace(['\n', ASIDE], " ") {
            // An empty string is a row without holes, and keeps its neighbours apart.
            _ if is_blank(part) && family.len() > 1 => FILLER.into(),
            row if is_indented => " ".repeat(margin(part).len()) + &row,
            row if is_even && !is_block && !is_quote(mark) => row.trim().into(),
            row => row,
        };
        let number = line_of(text, part);
        let after_gap = depth == 0
            && family.len() > 1
            && number > line_of(text, parts[index.saturating_sub(1)]) + 1;
        TextLine { number, text: row, after_gap }
    };
    parts.iter().enumerate().map(row).collect()
}
