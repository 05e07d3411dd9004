//! Takes comments off, and the rows out of source code.
//!
//! A *literal* is the inside of a string, or of an innermost pair of brackets. An *array* is a run
//! of literals that hold cells, with no declaration and no end of a list between them.

use itertools::Itertools;

use super::margins::counts;
use super::tokens::{Alphabet, chunks, is_gap, offset};
use super::{Row, SEVERAL, at_line};
use crate::Error;

/// The rows of the array in `text`, or else its lines; and whether all of them must be rows.
pub(super) fn rows(text: &str, alphabet: Alphabet) -> Result<(Vec<Row>, bool), Error> {
    let text = &without_comments(text, alphabet).replace("\"\"\"", "`").replace("'''", "`");
    let span = |array: &[&str]| offset(text, array[0])..end(text, array[array.len() - 1]);
    let mut arrays = find_arrays(text, &strings(text), "=:]}", alphabet);
    let strings = arrays.iter().map(|array| span(array)).collect_vec();
    let lists = find_arrays(text, &brackets(text), "=:]})", alphabet).into_iter();
    arrays.extend(lists.filter(|list| !strings.iter().any(|it| span(list).contains(&it.start))));

    let has_cells = |line: &str| {
        !alphabet.has_word(line) && alphabet.symbols(line).any(|symbol| alphabet.knows(symbol))
    };
    let bounds = arrays.iter().flatten().flat_map(|it| [offset(text, it), end(text, it)]).sorted();
    let outside = [0].into_iter().chain(bounds).chain([text.len()]).tuples();
    let mut outside = outside.flat_map(|(start, end)| text[start..end.max(start)].lines());
    let is_balanced =
        text.matches(['[', '{', '(']).count() == text.matches([']', '}', ')']).count();
    let is_code = !arrays.is_empty() && is_balanced && !outside.any(has_cells);
    let line_of = |part| 1 + text[..offset(text, part)].matches('\n').count();
    let is_nested = |line: &str| line.contains("[[") || line.contains("{{");
    let parts = match &arrays[..] {
        [array] if is_code => array.clone(),
        [_, second, ..] if is_code => return Err(at_line(line_of(second[0]), SEVERAL)),
        _ => match text.lines().find(|line| is_nested(line) && (has_cells(line) || !is_balanced)) {
            Some(line) => {
                return Err(at_line(
                    line_of(line),
                    "a bracket is missing, or there are cells outside the brackets of a row",
                ));
            }
            None => vec![text.as_str()],
        },
    };
    let is_list = is_code && text[..offset(text, parts[0])].ends_with(['[', '{', '(']);
    let is_array = parts.len() > 1;
    // One of several lists is a row, on however many lines it is written.
    let lines =
        parts.into_iter().flat_map(|part| part.split(|c| c == '\n' && !(is_list && is_array)));
    let lines =
        lines.flat_map(|line| line.trim_end_matches('\\').trim_end_matches("\\n").split("\\n"));
    let lines = lines.collect_vec();

    // Rows of several lengths are placed by their margins, and those of one length by nothing.
    let filled = || lines.iter().filter(|line| chunks(line).next().is_some());
    let margin = |line| text[..offset(text, line)].rsplit('\n').next().unwrap_or_default();
    let is_even = filled().map(|line| alphabet.symbols(line).count()).all_equal();
    let is_indented = !is_even && lines.iter().all(|line| margin(line).trim().len() <= 1);
    let is_loose = is_list && is_even && !filled().map(|line| line.chars().count()).all_equal();
    let (mut line, mut passed) = (1, 0);
    let rows = lines.iter().map(|&part| {
        let start = offset(text, part);
        line += text[std::mem::replace(&mut passed, start)..start].matches('\n').count();
        let indent = " ".repeat(if is_indented { margin(part).len() } else { 0 });
        Row { line, text: indent + &(if is_loose { part.trim() } else { part }).replace('\n', " ") }
    });
    Ok((rows.collect(), is_array))
}

fn end(text: &str, part: &str) -> usize {
    offset(text, part) + part.len()
}

/// The runs of `literals` with none of the `breaks` between them, if they hold cells.
fn find_arrays<'a>(
    text: &str,
    literals: &[&'a str],
    breaks: &str,
    alphabet: Alphabet,
) -> Vec<Vec<&'a str>> {
    let are_joined = |above: &&str, below: &&str| {
        let between = text[end(text, above) + 1..offset(text, below)].replace("[]", "");
        !between.contains(|mark| breaks.contains(mark))
            && (between.starts_with(',') || !between.contains("\n\n"))
    };
    let holds_cells = |run: &&[&str]| {
        let rows = || run.iter().filter(|row| !alphabet.has_word(&row.replace("\\n", " ")));
        let known = rows().flat_map(|row| alphabet.symbols(row)).filter(|it| alphabet.knows(it));
        known.count() > 1 && rows().any(|row| alphabet.symbols(row).count() > 1)
    };
    literals.chunk_by(are_joined).filter(holds_cells).map(<[_]>::to_vec).collect()
}

/// The insides of the strings, but for keys.
fn strings(text: &str) -> Vec<&str> {
    let (mut found, mut next) = (Vec::new(), 0);
    for (at, quote) in text.match_indices(['"', '\'', '`']) {
        let is_apostrophe = quote == "'" && text[..at].ends_with(char::is_alphanumeric);
        if at >= next
            && !is_apostrophe
            && let Some((inside, after)) = text[at + 1..].split_once(quote)
            && (quote != "'" || !inside.contains('\n'))
        {
            next = offset(text, after);
            found.extend((!after.starts_with(':')).then_some(inside));
        }
    }
    found
}

/// The insides of the innermost brackets, but for those of `int[7][7]` and `start()`.
fn brackets(text: &str) -> Vec<&str> {
    let marks = text.match_indices(['[', '{', '(', ']', '}', ')']).tuple_windows();
    let pairs = marks.filter(|((start, open), (end, close))| {
        let is_type =
            text[..*start].ends_with(|last: char| last.is_alphanumeric() || "]?".contains(last));
        "[{(".contains(open)
            && "]})".contains(close)
            && !(is_type && (*open == "[" || end - start == 1))
    });
    pairs.map(|((start, _), (end, _))| &text[start + 1..end]).collect()
}

/// `text` without comments and code fences. Every cell keeps its line and its column.
fn without_comments(text: &str, alphabet: Alphabet) -> String {
    let (mut code, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once("/*")
        && before.chars().next_back().is_none_or(is_gap)
        && let Some((comment, after)) = after.split_once("*/")
        && alphabet.has_word(comment)
    {
        let blank = comment.chars().map(|character| if character == '\n' { '\n' } else { ' ' });
        code.extend(before.chars().chain("    ".chars()).chain(blank));
        rest = after;
    }
    code += rest;
    // The marks may be cells too, so words or labels must follow them, or a row stand beside them.
    let opens_comment = |line: &str, at: usize, mark: &str| {
        let before = line[..at].trim_end_matches([',', ';', '+', ' ', '\t']);
        let after = line[at..].trim_start_matches(|character| mark.contains(character));
        let words = || chunks(after).take(if mark == "//" { usize::MAX } else { 1 });
        (after.starts_with([' ', '[', '{']) || mark == "//")
            && (before.ends_with([']', '}', ')', '"'])
                || (before.is_empty() && after.contains(['[', '{', '"']))
                || words().any(|word| alphabet.is_word(word))
                || chunks(after).next_array::<3>().is_some_and(|labels| counts(&labels)))
    };
    let line = |line: &str| {
        let marks = ["//", "#", "%", "--"].into_iter().flat_map(|mark| line.match_indices(mark));
        let marks = marks.filter(|&(at, _)| line[..at].chars().next_back().is_none_or(is_gap));
        let comment = marks.filter(|&(at, mark)| opens_comment(line, at, mark)).min();
        let fence = line.trim_start().starts_with("```").then_some(0);
        line[..fence.or(comment.map(|(at, _)| at)).unwrap_or(line.len())].to_owned()
    };
    code.lines().map(line).join("\n")
}
