//! One board in SVG: numbered holes, pegs, marks and arrows.

use pegplan_base::text::counted;

use crate::{Board, ExtraRules, Hole, Jump, Position};

/// The distance between neighbouring holes.
const PITCH: usize = 44;
const RADIUS: usize = 15;
/// From the outermost holes' centres to the edge, with room for an arrow.
const BORDER: usize = 30;

/// How the classes look on white paper.
pub(super) const STYLE: &str = ".hole circle{fill:#fff;stroke:#8a92a3;stroke-width:1.5}\
.peg circle{fill:#26304a}.mover circle{fill:#c2410c}\
.hole text,.peg text,.mover text{font-size:14px;text-anchor:middle}\
.hole text{fill:#596175}.peg text,.mover text{fill:#fff;font-weight:bold}\
.mark{fill:#fde9b8;stroke:#a16207;stroke-width:1.5}\
.arrow{fill:none;stroke:#c2410c;stroke-width:3.5;stroke-linecap:round}.tip{fill:#c2410c}\
.exit{opacity:.7}.exit .arrow{stroke-width:1.5}";

/// The holes that `rules` speak of, each kind with the stroke of its ring and a key to that.
fn ringed(rules: ExtraRules) -> [(Position, &'static str, &'static str); 3] {
    let finalist = rules.finalist.filter(|_| !rules.is_finalist_taken).into_iter().collect();
    [
        (
            finalist,
            r##"stroke="#d99a00" stroke-width="3""##,
            " A gold ring marks the peg that jumps last.",
        ),
        (
            rules.fixed,
            r##"stroke="#8a92a3" stroke-width="7""##,
            " A thick grey ring marks a fixed peg.",
        ),
        (
            rules.free,
            r##"stroke="#2f6fb5" stroke-width="2" stroke-dasharray="3 4""##,
            " A dotted ring marks a hole that may end full or empty.",
        ),
    ]
}

/// A ring around each hole that `rules` speak of.
pub(super) fn rings(board: &Board, rules: ExtraRules) -> String {
    let ring = |hole, stroke| {
        let (x, y) = centre(board, hole);
        format!(r#"<circle cx="{x}" cy="{y}" r="{}" fill="none" {stroke}/>"#, RADIUS + 4)
    };
    let kinds = ringed(rules).into_iter();
    kinds
        .flat_map(|(holes, stroke, _)| {
            board.pegs(holes).into_iter().map(move |hole| ring(hole, stroke))
        })
        .collect()
}

/// What the rings mean, in sentences that each follow a space.
pub(super) fn key_to_rings(rules: ExtraRules) -> String {
    ringed(rules).into_iter().filter(|kind| !kind.0.is_empty()).map(|kind| kind.2).collect()
}

/// A position with all that is drawn on it.
pub struct Figure<'a> {
    pub(super) board: &'a Board,
    pub(super) pegs: Position,
    pub(super) caption: String,
    /// The text on each hole, in canonical order.
    pub(super) labels: Vec<String>,
    pub(super) marked: Position,
    /// The move about to be made.
    pub(super) jumps: &'a [Jump],
    /// Jumps of which any may be made.
    pub(super) exits: Vec<Jump>,
    pub(super) rules: ExtraRules,
}

impl<'a> Figure<'a> {
    pub(super) fn new(board: &'a Board, pegs: Position, caption: String) -> Self {
        let labels = board.holes().iter().map(Hole::to_string).collect();
        Self {
            board,
            pegs,
            caption,
            labels,
            marked: Position::default(),
            jumps: &[],
            exits: Vec::new(),
            rules: ExtraRules::default(),
        }
    }

    /// A figure whose caption is `name` and the number of pegs.
    pub(super) fn counting(board: &'a Board, pegs: Position, name: &str) -> Self {
        Self::new(board, pegs, format!("{name}: {}", counted(pegs.len() as u64, "peg")))
    }

    pub(super) fn under(self, rules: ExtraRules) -> Self {
        Self { rules, ..self }
    }

    /// The SVG elements, within [`size`] and without the caption.
    pub(super) fn elements(&self) -> String {
        let board = self.board;
        let marks = board.pegs(self.marked).into_iter().map(|hole| {
            let ((x, y), half) = (centre(board, hole), RADIUS + 3);
            let (left, top, side) = (x - half, y - half, 2 * half);
            format!(r#"<rect class="mark" x="{left}" y="{top}" width="{side}" height="{side}"/>"#)
        });
        let class_of = |hole: Hole| match self.jumps.first() {
            Some(jump) if jump.from == hole => "mover",
            _ if self.pegs.contains(hole) => "peg",
            _ => "hole",
        };
        let groups = ["hole", "peg", "mover"].into_iter().map(|class| {
            let holes = board
                .holes()
                .iter()
                .zip(&self.labels)
                .filter(|(hole, _)| class_of(**hole) == class);
            let discs: String = holes.map(|(&hole, label)| disc(board, hole, label)).collect();
            format!("<g class=\"{class}\">{discs}</g>\n")
        });
        let exits = self
            .exits
            .iter()
            .map(|&jump| format!("<g class=\"exit\">{}</g>", arrow(board, jump, 1.0)));
        marks
            .chain([rings(board, self.rules)])
            .chain(groups)
            .chain(arrows(board, self.jumps))
            .chain(exits)
            .collect()
    }
}

pub(super) fn centre(board: &Board, hole: Hole) -> (usize, usize) {
    let [x, y] = board.point(hole).map(|far| BORDER + (far * PITCH as f64).round() as usize);
    (x, y)
}

/// The width and height of a figure of `board`.
pub(super) fn size(board: &Board) -> (usize, usize) {
    let centres = board.holes().iter().map(|&hole| centre(board, hole));
    centres.fold((0, 0), |(width, height), (x, y)| (width.max(x + BORDER), height.max(y + BORDER)))
}

/// A circle with a label, which is a name or a number and so needs no escaping.
pub(super) fn disc(board: &Board, hole: Hole, label: &str) -> String {
    let (x, y) = centre(board, hole);
    let fit = if label.len() > 3 {
        format!(r#" style="font-size:{}px""#, (44 / label.len()).max(1))
    } else {
        String::new()
    };
    format!(
        r#"<circle cx="{x}" cy="{y}" r="{RADIUS}"/><text x="{x}" y="{}"{fit}>{label}</text>"#,
        y + 5
    )
}

/// An arrow for each jump of one move. Each swings to the outside of the peg's turns, so that they
/// do not cross.
pub(super) fn arrows(board: &Board, jumps: &[Jump]) -> impl Iterator<Item = String> {
    let turn_left = |pair: &[Jump]| {
        let [before, after] = [pair[0], pair[1]].map(|jump| heading(board, jump));
        before.1 * after.0 - before.0 * after.1
    };
    (0..jumps.len()).map(move |index| {
        let around = &jumps[index.saturating_sub(1)..jumps.len().min(index + 2)];
        let turning: f64 = around.windows(2).map(turn_left).sum();
        arrow(board, jumps[index], if turning > 0.1 { -1.0 } else { 1.0 })
    })
}

/// The way from the start of `jump` to the peg that it passes, in units of [`PITCH`].
fn heading(board: &Board, jump: Jump) -> (f64, f64) {
    let (from, over) = (centre(board, jump.from), centre(board, jump.over));
    let part = |from: usize, over: usize| (over as f64 - from as f64) / PITCH as f64;
    (part(from.0, over.0), part(from.1, over.1))
}

/// An arc that covers no number: it passes the jumped peg on the left if `side` is 1, and on the
/// right if it is -1.
fn arrow(board: &Board, jump: Jump, side: f64) -> String {
    let (over, (x, y)) = (centre(board, jump.over), heading(board, jump));
    let length = x.hypot(y);
    let (x, y, further) = (x / length, y / length, (length - 1.0) * PITCH as f64);
    let point = |ahead: f64, aside: f64| {
        let (right, down) = (ahead * x + side * aside * y, ahead * y - side * aside * x);
        format!("{:.1} {:.1}", over.0 as f64 + right, over.1 as f64 + down)
    };
    // A diagonal jump is longer, and its ends must keep clear of the holes beside it.
    let end =
        |ahead: f64, aside: f64| point(ahead + further.copysign(ahead), aside - further / 4.0);
    format!(
        "<path class=\"arrow\" d=\"M{}Q{} {}\"/><path class=\"tip\" d=\"M{}L{}L{}Z\"/>\n",
        end(-33.0, 11.0),
        point(-4.0, 30.0),
        end(22.0, 16.5),
        end(33.0, 10.5),
        end(23.5, 23.0),
        end(17.5, 11.5)
    )
}
