//! A placement of queens on a chessboard, as text and in SVG.

use std::io::{self, Write};

use itertools::{Itertools, iproduct};
use pegplan_base::svg::{Drawing, document};
use pegplan_base::text::counted;

use crate::{Placement, Problem, Square};

/// The most rows that are drawn as text.
pub const MOST_TEXT_ROWS: usize = 100;
/// Past this, a square is too small to see.
pub const MOST_ROWS: usize = 1000;
/// The most numbers along an edge.
const MOST_LABELS: usize = 20;
/// The board's side on the sheet, and the room for the numbers beside it.
const SIDE: usize = 720;
const RULER: usize = 44;

const STYLE: &str = ".ruler{font-size:16px;text-anchor:middle;fill:#596175}\
.given{fill:#fde9b8;stroke:#a16207;stroke-width:.04}.dark{stroke:#dde1e9;stroke-width:1;stroke-dasharray:1}\
.blocked{stroke:#7b8394;stroke-width:1}\
.attack{stroke:#c2410c;stroke-width:.1;stroke-dasharray:.2 .12}";

/// A square is one unit here. The crown is a shape because fonts may lack the chess sign.
const CROWN: &str = r##"<defs><path id="queen" fill="#26304a" d="M.28.68.14.3.34.5.37.2.5.47.63.2.66.5.86.3.72.68ZM.27.72h.46v.1H.27Z"/></defs>
"##;

/// The board in letters or chess signs.
pub fn write_text(
    problem: &Problem,
    placement: &Placement,
    unicode: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    let [queen, blocked, empty] = if unicode { ['♛', '×', '·'] } else { ['Q', 'x', '.'] };
    placement.queens().try_for_each(|standing| {
        let squares = (1..=problem.size() as u32).map(|column| Square { column, ..standing });
        let mut signs = squares.map(|square| match square {
            _ if square == standing => queen,
            _ if problem.is_blocked(square) => blocked,
            _ => empty,
        });
        writeln!(out, "{}", signs.join(" "))
    })
}

/// The board of `problem`, with the queens of `placement` if there is one, as an SVG file.
pub fn sheet(problem: &Problem, placement: Option<&Placement>, summary: &str) -> String {
    let size = problem.size();
    let lines = || 1..=size as u32;
    let squares = iproduct!(lines(), lines()).map(|(row, column)| Square { row, column });
    let given = squares.filter(|&square| problem.is_given(square)).collect_vec();
    let queens = placement.map_or(given.clone(), |placement| placement.queens().collect());
    // A row's dark squares are the dashes of one thick line.
    let dark: String = lines().map(|row| format!("M{} {}.5H{size}", row % 2, row - 1)).collect();
    let blocked: String = lines().map(|row| blocked_runs(problem, row)).collect();

    let scale = SIDE as f64 / size as f64;
    let mut elements = format!(
        "{CROWN}{}<g transform=\"translate({RULER} {RULER}) scale({scale})\">\n\
         <path class=\"dark\" d=\"{dark}\"/><path class=\"blocked\" d=\"{blocked}\"/>\n\
         <rect width=\"{size}\" height=\"{size}\" fill=\"none\" stroke=\"#596175\" stroke-width=\"{}\"/>\n",
        rulers(size, scale),
        1.5 / scale
    );
    for Square { row, column } in &given {
        elements += &format!(
            "<circle class=\"given\" cx=\"{}.5\" cy=\"{}.5\" r=\".46\"/>\n",
            column - 1,
            row - 1
        );
    }
    if let Some(pair) = placement.and_then(Placement::attack) {
        let [from, to] = pair.map(|square| format!("{}.5 {}.5", square.column - 1, square.row - 1));
        elements += &format!("<path class=\"attack\" d=\"M{from}L{to}\"/>\n");
    }
    for Square { row, column } in &queens {
        elements += &format!("<use href=\"#queen\" x=\"{}\" y=\"{}\"/>\n", column - 1, row - 1);
    }
    elements += "</g>\n";
    let keys = [
        (!given.is_empty(), "Given queens are in circles."),
        (!blocked.is_empty(), "The darkest squares are blocked."),
    ];
    let key = keys.iter().filter_map(|&(applies, key)| applies.then_some(key)).join(" ");
    let drawing = Drawing { width: RULER + SIDE, height: RULER + SIDE, elements };
    document(&counted(size as u64, "queen"), &[summary, &key], STYLE, &drawing)
}

/// The blocked squares of a row, as a thick line for each run of them.
fn blocked_runs(problem: &Problem, row: u32) -> String {
    let runs =
        (1..=problem.size() as u32).chunk_by(|&column| problem.is_blocked(Square { row, column }));
    let blocked =
        runs.into_iter().filter_map(|(is_blocked, run)| is_blocked.then(|| run.collect_vec()));
    blocked.map(|run| format!("M{} {}.5h{}", run[0] - 1, row - 1, run.len())).collect()
}

fn rulers(size: usize, scale: f64) -> String {
    let step = [1, 2, 5, 10, 20].into_iter().find(|step| size / step <= MOST_LABELS).unwrap_or(50);
    let labels = (step..=size).step_by(step).map(|number| {
        let along = RULER as f64 + (number as f64 - 0.5) * scale;
        let label = |x: f64, y: f64| {
            format!("<text class=\"ruler\" x=\"{x:.1}\" y=\"{y:.1}\">{number}</text>")
        };
        label(along, RULER as f64 - 12.0) + &label(RULER as f64 / 2.0, along + 6.0) + "\n"
    });
    labels.collect()
}
