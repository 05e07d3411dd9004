//! A printable sheet: one small board a move.

use pegplan_base::svg::{Drawing, document, escaped};
use pegplan_base::text::wrapped;

use super::Story;
use super::figure::{self, Figure};
use crate::notation::written_moves;
use crate::position::moves;
use crate::{ExtraRules, Problem};

/// The height of upright paper, less the heading, in widths.
const PAPER: f64 = 1.3;
/// A few boards read better side by side than in the shape of the paper.
const LEAST_COLUMNS: usize = 5;
const LEAST_PANEL_WIDTH: usize = 250;
const GAP: usize = 24;
const CAPTION_LINE: usize = 24;
const CAPTION_CHARACTER: usize = 11;
pub(super) const RULE: &str =
    "Filled circles are pegs. A peg jumps over a neighbour, which is removed, into an empty hole.";
pub(super) const STYLE: &str = ".caption{font-size:19px;font-weight:bold;text-anchor:middle}\
.panel{fill:none;stroke:#d3d7df;stroke-width:1.5}";

/// The story as an SVG file.
pub fn sheet(story: &Story) -> String {
    let (figures, key) = match story.proof() {
        Some(proof) => proof,
        None if story.jumps.is_empty() => (line_of_play(story), "Filled circles are pegs.".into()),
        None => (
            line_of_play(story),
            "Filled circles are pegs. Each board is shown before its move.".into(),
        ),
    };
    page_of(&story.title, &[&story.introduction(), &key], &figures)
}

/// The start, and the goal if there is one, as an SVG file that gives nothing away.
pub fn puzzle_sheet(title: &str, problem: &Problem) -> String {
    let figure = |name, pegs| Figure::counting(problem.board(), pegs, name);
    let (rules, at_the_end) = (problem.rules, ExtraRules { finalist: None, ..problem.rules });
    let mut figures = vec![figure("Start", problem.start()).under(rules)];
    figures.extend(problem.goal().map(|goal| figure("Goal", goal).under(at_the_end)));
    let task = format!("Leave {}.{}", problem.aim(), problem.rules_in_words());
    page_of(title, &[&task, &(RULE.to_owned() + &figure::key_to_rings(rules))], &figures)
}

fn page_of(title: &str, paragraphs: &[&str], figures: &[Figure]) -> String {
    document(title, paragraphs, &[figure::STYLE, STYLE].concat(), &grid(figures))
}

/// The board before each move, and at the end.
fn line_of_play<'a>(story: &'a Story) -> Vec<Figure<'a>> {
    let (board, mut rest) = (story.problem.board(), story.problem.clone());
    let mut figures = Vec::new();
    for (number, (jumps, written)) in (1..).zip(moves(story.jumps).zip(written_moves(story.jumps)))
    {
        let figure = Figure::new(board, rest.start, format!("{number}. {written}"));
        figures.push(Figure { jumps, ..figure.under(rest.rules) });
        rest = rest.after(jumps);
    }
    let name = if figures.is_empty() { "Start" } else { "End" };
    figures.push(Figure::counting(board, rest.start, name).under(rest.rules));
    figures
}

/// One or more figures of one board, each in a panel under its caption.
pub(super) fn grid(figures: &[Figure]) -> Drawing {
    let (board_width, board_height) = figure::size(figures[0].board);
    let width = board_width.max(LEAST_PANEL_WIDTH);
    let upright =
        (figures.len() as f64 * board_height as f64 / width as f64 / PAPER).sqrt().ceil() as usize;
    let rows = figures.len().div_ceil(upright.max(LEAST_COLUMNS));
    let columns = figures.len().div_ceil(rows);
    let (mut elements, mut top) = (String::new(), 0);
    for row in figures.chunks(columns) {
        let captions: Vec<_> = row
            .iter()
            .map(|figure| caption_lines(&figure.caption, width / CAPTION_CHARACTER))
            .collect();
        let above =
            captions.iter().map(Vec::len).max().unwrap_or(1) * CAPTION_LINE + CAPTION_LINE / 2;
        let height = above + board_height;
        for (column, (figure, caption)) in row.iter().zip(captions).enumerate() {
            elements += &format!(
                "<g transform=\"translate({} {top})\"><rect class=\"panel\" width=\"{width}\" height=\"{height}\" rx=\"12\"/>\n",
                column * (width + GAP)
            );
            for (line, text) in (1..).zip(caption) {
                let (x, y) = (width / 2, line * CAPTION_LINE + 4);
                elements += &format!(
                    "<text class=\"caption\" x=\"{x}\" y=\"{y}\">{}</text>\n",
                    escaped(&text)
                );
            }
            let left = (width - board_width) / 2;
            elements += &format!(
                "<g transform=\"translate({left} {above})\">{}</g></g>\n",
                figure.elements()
            );
        }
        top += height + GAP;
    }
    Drawing { width: columns * (width + GAP) - GAP, height: top - GAP, elements }
}

/// A long move breaks after a dash.
fn caption_lines(caption: &str, width: usize) -> Vec<String> {
    if caption.len() <= width {
        return vec![caption.into()];
    }
    wrapped(&caption.replace('-', "- "), width).iter().map(|line| line.replace("- ", "-")).collect()
}
