//! A printable sheet of puzzles, with their answers apart.

use itertools::Itertools;
use pegplan_base::svg::{Drawing, LEAST_WIDTH, document, escaped};
use pegplan_base::text::wrapped;

use super::figure::{self, Figure};
use super::sheet::{self, RULE, grid};
use crate::Puzzle;
use crate::notation::written_moves;

/// The room on each side of the line at which the answers are folded away.
const FOLD: usize = 48;
const ANSWER_LINE: usize = 26;
const ANSWER_CHARACTER: usize = 10;
/// The room for an answer's number.
const INDENT: usize = 60;
const LEAST_COLUMN_WIDTH: usize = 760;
const STYLE: &str = ".fold{stroke:#8a92a3;stroke-width:1.5;stroke-dasharray:10 8}\
.heading{font-size:22px;font-weight:bold}.answer,.number{font-size:17px}\
.number{font-weight:bold;text-anchor:end}";

/// One or more puzzles of one board as an SVG file: each start with its goal marked, and below a
/// fold the answers.
pub fn worksheet(title: &str, puzzles: &[Puzzle]) -> String {
    let figures = (1..).zip(puzzles).map(|(number, puzzle)| {
        let (problem, caption) = (puzzle.problem(), format!("{number}{}", puzzle.difficulty()));
        let figure = Figure::new(problem.board(), problem.start(), caption);
        Figure { marked: problem.goal().unwrap_or_default(), ..figure }
    });
    let boards = grid(&figures.collect_vec());
    let width = boards.width.max(LEAST_WIDTH);
    let answers = answers(puzzles, width);
    let (left, top) = ((width - boards.width) / 2, boards.height + FOLD);
    let elements = format!(
        "<g transform=\"translate({left} 0)\">\n{}</g>\n<g transform=\"translate(0 {top})\">\n{}</g>\n",
        boards.elements, answers.elements
    );
    let aim = match puzzles[0].problem().goal().unwrap_or_default().len() {
        1 => "Leave just one peg, on the hole that is marked with a square.",
        _ => "Leave pegs on just the holes that are marked with squares.",
    };
    let style = [figure::STYLE, sheet::STYLE, STYLE].concat();
    document(
        title,
        &[RULE, aim],
        &style,
        &Drawing { width, height: top + answers.height, elements },
    )
}

/// The fold, and under it each puzzle's moves, in columns.
fn answers(puzzles: &[Puzzle], width: usize) -> Drawing {
    let mut elements = format!(
        "<path class=\"fold\" d=\"M0 0H{width}\"/><text class=\"heading\" y=\"{FOLD}\">Answers</text>\n"
    );
    let columns = (width / LEAST_COLUMN_WIDTH).max(1);
    let (rows, column_width) = (puzzles.len().div_ceil(columns), width / columns);
    let mut height = 0;
    for (column, puzzles) in puzzles.chunks(rows).enumerate() {
        let (x, mut y) = (column * column_width + INDENT, FOLD + ANSWER_LINE / 2);
        for (number, puzzle) in (column * rows + 1..).zip(puzzles) {
            let (end, top) = (x - ANSWER_CHARACTER, y + ANSWER_LINE);
            elements += &format!("<text class=\"number\" x=\"{end}\" y=\"{top}\">{number}</text>");
            let moves = written_moves(puzzle.solution()).join(", ");
            for line in wrapped(&moves, (column_width - INDENT) / ANSWER_CHARACTER) {
                y += ANSWER_LINE;
                let line = escaped(&line);
                elements += &format!("<text class=\"answer\" x=\"{x}\" y=\"{y}\">{line}</text>\n");
            }
        }
        height = height.max(y);
    }
    Drawing { width, height, elements }
}
