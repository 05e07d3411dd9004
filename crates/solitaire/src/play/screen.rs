//! What the full-screen game shows. Every mark is a character, so colour only adds to it.

use itertools::Itertools;
use pegplan_base::text::{counted, wrapped};

use super::Console;
use crate::drawing::Glyphs;
use crate::position::moves;
use crate::{Board, Hole, Position};

/// A glyph, a mark on each side of it and a space.
const CELL: usize = 4;
const MARGIN: usize = 1;
const GAP: usize = 4;
const LEAST_WIDTH: usize = 40;
const WIDEST_TEXT: usize = 78;
/// Room enough for the adviser's longest sentence.
const MESSAGE_CHARACTERS: usize = 150;
/// A goal of more pegs is easier to see drawn than listed.
const LISTED_PEGS: usize = 3;
/// They take one column each and follow the colour of the text, unlike the emoji of pictures.
const CIRCLES: Glyphs = Glyphs { peg: '\u{25cf}', hole: '\u{25cb}' };
/// An underscore holds a key and its meaning on one line.
const KEYS: &str = "[_]_cursor, *_can_land, (_)_last_jump, Enter_pick_or_land, Esc_cancel, \
u_undo, r_redo, n_restart, ?_hint, w_can_I_win?, s_solve_the_rest, q_quit";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Strong,
    Faint,
    Cursor,
    Target,
    LastJump,
}

/// Rows of characters, one a column, none of them past the window's edge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Screen {
    pub rows: Vec<Vec<(char, Style)>>,
    width: usize,
}

impl Screen {
    fn blank(width: usize, height: usize) -> Self {
        Self { rows: vec![Vec::new(); height], width }
    }

    fn put(&mut self, column: usize, row: usize, text: &str, style: Style) {
        let Some(row) = self.rows.get_mut(row) else { return };
        for (column, character) in (column..self.width).zip(text.chars()) {
            row.resize(row.len().max(column + 1), (' ', Style::Plain));
            row[column] = (character, style);
        }
    }

    fn put_lines(
        &mut self,
        column: usize,
        top: usize,
        lines: impl IntoIterator<Item = impl AsRef<str>>,
        style: Style,
    ) {
        (top..).zip(lines).for_each(|(row, line)| self.put(column, row, line.as_ref(), style));
    }
}

impl Console {
    /// The game in a window of this size.
    pub fn screen(&self, width: usize, height: usize, unicode: bool) -> Screen {
        let (game, glyphs) = (&self.play.game, if unicode { CIRCLES } else { Glyphs::LETTERS });
        let least_width = (MARGIN + board_width(game.board()) + GAP).max(LEAST_WIDTH);
        let text_width = (width.max(least_width) - 2 * MARGIN).min(WIDEST_TEXT);
        let keys =
            wrapped(KEYS, text_width).iter().map(|line| line.replace('_', " ")).collect_vec();
        let (board_top, message_top) = (4, 5 + game.board().shape().height);
        let message_rows = MESSAGE_CHARACTERS.div_ceil(text_width);
        let prompt = message_top + message_rows;
        let least_height = prompt + 2 + keys.len();

        let mut screen = Screen::blank(width, height);
        if width < least_width || height < least_height {
            let complaint = format!(
                "The window is too small: make it {}x{}, or press q to quit.",
                width.max(least_width),
                height.max(least_height)
            );
            screen.put_lines(0, 0, wrapped(&complaint, width), Style::Plain);
            return screen;
        }
        screen.put(MARGIN, 0, &game.problem.title(), Style::Strong);
        screen.put_lines(
            MARGIN,
            1,
            [shortened(&self.aim(), text_width), self.score()],
            Style::Plain,
        );
        for &hole in game.board().holes() {
            let (cell, style) = self.cell(hole, glyphs);
            let column = MARGIN + indent(game.board(), hole);
            screen.put(column, board_top + usize::from(hole.row), &cell, style);
        }
        self.put_side_boards(&mut screen, board_top, glyphs);
        screen.put_lines(
            MARGIN,
            message_top,
            wrapped(&self.message, text_width).iter().take(message_rows),
            Style::Plain,
        );
        let entry = &self.typed[self.typed.len().saturating_sub(text_width - 8)..];
        screen.put(
            MARGIN,
            prompt,
            &format!("{:>3} > {entry}_", self.cursor.to_string()),
            Style::Strong,
        );
        screen.put_lines(MARGIN, prompt + 2, keys, Style::Faint);
        screen
    }

    fn aim(&self) -> String {
        match (self.play.game.problem.goal(), self.play.analyst.fewest_pegs()) {
            (None, Some(pegs)) => {
                format!("Aim: {}, the fewest possible", counted(pegs as u64, "peg"))
            }
            _ => format!("Aim: {}", self.play.game.problem.aim()),
        }
    }

    fn score(&self) -> String {
        let game = &self.play.game;
        format!(
            "Now: {} after {} ({})",
            counted(game.position().len() as u64, "peg"),
            counted(game.jumps().len() as u64, "jump"),
            counted(moves(game.jumps()).count() as u64, "move")
        )
    }

    fn cell(&self, hole: Hole, glyphs: Glyphs) -> (String, Style) {
        let game = &self.play.game;
        let is_target = self.open_jumps().iter().any(|jump| jump.to == hole);
        let is_last = game.jumps().last().is_some_and(|jump| [jump.from, jump.to].contains(&hole));
        let glyph = if is_target { '*' } else { glyphs.of(game.position(), hole) };
        let (left, right, style) = match hole {
            _ if hole == self.cursor => ('[', ']', Style::Cursor),
            _ if Some(hole) == self.held => ('<', '>', Style::Target),
            _ if is_last => ('(', ')', Style::LastJump),
            _ if is_target => (' ', ' ', Style::Target),
            _ if game.position().contains(hole) => (' ', ' ', Style::Strong),
            _ => (' ', ' ', Style::Faint),
        };
        (format!("{left}{glyph}{right}"), style)
    }

    /// A goal of many pegs and the hole numbers, as far as there is room for them.
    fn put_side_boards(&self, screen: &mut Screen, top: usize, glyphs: Glyphs) {
        let (board, goal) = (self.play.game.board(), self.play.game.problem.goal());
        let drawn_goal =
            |goal: Position| ("Goal", board.draw_labels(|hole| glyphs.of(goal, hole).to_string()));
        let goal = goal.filter(|goal| goal.len() > LISTED_PEGS).map(drawn_goal);
        let mut left = MARGIN + board_width(board) + GAP;
        let mut names = Some(("", board.draw_numbers()));
        // The algebraic names of a large board need only its edges.
        let first = board.holes()[0];
        if first.number().is_none() && first.to_string() == first.algebraic() {
            for hole in board.holes() {
                let name = hole.algebraic();
                let letters = name.trim_end_matches(|digit: char| digit.is_ascii_digit());
                screen.put(MARGIN + indent(board, *hole) + 1, top - 1, letters, Style::Faint);
                screen.put(
                    left - GAP,
                    top + usize::from(hole.row),
                    &name[letters.len()..],
                    Style::Faint,
                );
            }
            names = None;
        }
        for (heading, picture) in goal.into_iter().chain(names) {
            let width = picture.lines().map(|line| line.chars().count()).max().unwrap_or(0);
            if left + width <= screen.width {
                screen.put(
                    left + width.saturating_sub(heading.len()) / 2,
                    top - 1,
                    heading,
                    Style::Plain,
                );
                screen.put_lines(left, top, picture.lines(), Style::Faint);
                left += width + GAP;
            }
        }
    }
}

/// The columns between the board's left edge and the cell of `hole`.
fn indent(board: &Board, hole: Hole) -> usize {
    board.half_columns(hole) * CELL / 2
}

fn board_width(board: &Board) -> usize {
    board.holes().iter().map(|&hole| indent(board, hole) + CELL).max().unwrap_or(0)
}

/// Cut between words, so that no hole's number is cut in two.
fn shortened(text: &str, width: usize) -> String {
    if text.len() <= width { text.into() } else { wrapped(text, width - 3).swap_remove(0) + "..." }
}
