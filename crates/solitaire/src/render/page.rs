//! A web page that replays a line of play. It is one file, and asks the network for nothing.

use itertools::Itertools;
use pegplan_base::svg::{self, escaped};

use super::Story;
use super::figure::{self, Figure};
use crate::notation::written_moves;
use crate::position::moves;
use crate::{Board, ExtraRules, Jump, Position};

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

/// The story as an HTML file.
pub fn page(story: &Story) -> String {
    let (board, start) = (story.problem.board(), story.problem.start());
    let content = match proof(story) {
        Some((figures, key)) => format!("<p>{}</p>\n<main>{figures}</main>", escaped(&key)),
        None if story.jumps.is_empty() => {
            let figure = Figure::counting(board, start, "Start").under(story.problem.rules);
            format!("<main>{}</main>", still(&figure))
        }
        None => replay(story),
    };
    svg::page(&story.title, &story.introduction(), &format!("{}\n{STYLE}", figure::STYLE), &content)
}

/// The figures of the story's proof as HTML, and their key as plain text.
pub fn proof(story: &Story) -> Option<(String, String)> {
    story.proof().map(|(figures, key)| (figures.iter().map(still).join("\n"), key))
}

fn inline_svg(board: &Board, label: &str, elements: &str) -> String {
    let (width, height) = figure::size(board);
    format!(
        "<svg viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"{}\">\n{elements}</svg>",
        escaped(label)
    )
}

fn still(figure: &Figure) -> String {
    let label = format!("Pegs on {}", figure.board.list(figure.pegs));
    let svg = inline_svg(figure.board, &label, &figure.elements());
    format!("<figure><figcaption>{}</figcaption>{svg}</figure>", escaped(&figure.caption))
}

/// Every hole, every peg that there can be and every arrow; the script says which of them show.
fn replay(story: &Story) -> String {
    let (board, start, jumps) = (story.problem.board(), story.problem.start(), story.jumps);
    let (none, at_rest) =
        (Position::default(), ExtraRules { finalist: None, ..story.problem.rules });
    let hidden = |is_shown: bool| if is_shown { "" } else { " gone" };
    let pegs = board.holes().iter().map(|&hole| {
        let disc = figure::disc(board, hole, &hole.to_string());
        format!(
            "<g class=\"peg{}\" data-hole=\"{hole}\">{disc}</g>\n",
            hidden(start.contains(hole))
        )
    });
    let arrows =
        moves(jumps).flat_map(|run| figure::arrows(board, run)).zip(jumps).enumerate().map(
            |(index, (arrow, jump))| {
                let Jump { from, over, to } = jump;
                // The finalist moves, so its ring is drawn anew with each arrow.
                let now = story.problem.after(&jumps[..index]).rules;
                let ring = figure::rings(board, ExtraRules { fixed: none, free: none, ..now });
                format!(
                    r#"<g class="jump{}" data-holes="{from} {over} {to}">{ring}{arrow}</g>"#,
                    hidden(index == 0)
                )
            },
        );
    let holes = Figure::new(board, none, String::new()).under(at_rest).elements();
    let elements: String = [holes].into_iter().chain(pegs).chain(arrows).collect();
    format!(
        r#"<main>
<section id="player">
{svg}
<p id="status" aria-live="polite">The arrow shows the next jump.</p>
<input id="slider" type="range" min="0" max="{length}" value="0" autocomplete="off" aria-label="Jumps played">
<div id="buttons"><button id="first">Start</button><button id="back">&larr; Back</button><button id="play">Play</button><button id="next">Next &rarr;</button><button id="last">End</button></div>
<p id="keys">Keys: &larr; &rarr; step, Home and End, space plays or pauses.</p>
</section>
<ol id="moves" aria-label="Moves">
{moves}</ol>
</main>
<script>
{SCRIPT}</script>"#,
        svg = inline_svg(board, &format!("Pegs on {}", board.list(start)), &elements),
        length = jumps.len(),
        moves = move_list(jumps)
    )
}

/// A button for each move, which knows how many jumps come before it.
fn move_list(jumps: &[Jump]) -> String {
    let mut before = 0;
    let item = |(run, written): (&[Jump], String)| {
        let item = format!("<li><button data-step=\"{before}\">{written}</button></li>\n");
        before += run.len();
        item
    };
    moves(jumps).zip(written_moves(jumps)).map(item).collect()
}
