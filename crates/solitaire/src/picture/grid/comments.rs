//! Removes the comments of common languages, whose marks may be cells too.

use itertools::Itertools;

use super::rulers::column_labels;
use super::tokens::{ASIDE, chunks, is_gap, is_name, is_word};
use crate::picture::legend::Legend;

/// `text` without its comments and code fences. Every cell keeps its line and its column.
pub(super) fn strip(text: &str, legend: Legend) -> String {
    let mut code = text.to_owned();
    // On a picture's only line, `/` may part rows of `*`.
    let is_one_drawn_line = text.trim().lines().count() == 1 && !text.contains(['[', '{', '(']);
    for (start, _) in text.match_indices("/*").filter(|_| !is_one_drawn_line) {
        if text[..start].chars().next_back().is_none_or(is_gap)
            && let Some(length) = text[start + 2..].find("*/")
        {
            let comment = start..start + length + 4;
            let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
            code.replace_range(comment.clone(), &text[comment].bytes().map(blank).join(""));
        }
    }
    let line = |(line, whole): (&str, &str)| {
        let marks = ["//", "%", "#", "--"].into_iter().flat_map(|mark| line.match_indices(mark));
        let mut marks = marks.filter(|(_, mark)| legend.peg_at(&mark[..1]).is_none()).sorted();
        let comment =
            marks.find(|&(at, mark)| opens_comment(&line[..at], mark, &line[at..], legend));
        let code = comment.map_or(line, |(at, _)| &line[..at]);
        let is_aside = code.trim().is_empty() && !whole.trim().is_empty();
        if is_aside || line.trim_start().starts_with("```") {
            ASIDE.into()
        } else {
            code.to_owned()
        }
    };
    code.lines().zip(text.lines()).map(line).join("\n")
}

fn opens_comment(before: &str, mark: &str, comment: &str, legend: Legend) -> bool {
    let rest = comment.trim_start_matches(|character| mark.contains(character));
    let is_quoted = ['"', '\''].iter().any(|&quote| before.matches(quote).count() % 2 == 1);
    if is_quoted || !before.chars().next_back().is_none_or(is_gap) {
        return false;
    }
    let code = before.trim_end_matches([',', ';', '+', '.', ' ', '\t']);
    let follows_row = code.ends_with([']', '}', ')', '"', '\'']) && !rest.starts_with(',');
    let follows_list = before.ends_with(", ") && rest.starts_with(' ') && !rest.contains(',');
    let hides_row = code.is_empty() && rest.trim_start().starts_with(['[', '{', '"']);
    // `#REF!` is a cell gone wrong, and `# # o o top` a row with a remark.
    let is_prose = (rest.starts_with([' ', '\t']) || matches!(mark, "//" | "%"))
        && (chunks(rest).position(|chunk| is_word(chunk, legend) || is_name(chunk)))
            .is_some_and(|cells| cells < 2 || rest.contains([',', ':', '=']));
    let is_ruler = column_labels(rest).is_some_and(|labels| labels.len() > 2);
    follows_row || follows_list || hides_row || is_prose || is_ruler
}
