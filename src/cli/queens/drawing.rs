//! A placement as a board of letters or chess signs.

use std::io::{self, Write};

use itertools::Itertools;

use crate::queens::{Placement, Problem, Square};

/// The most rows that are drawn.
pub(super) const LARGEST_DRAWN: usize = 100;

pub(super) fn draw(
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
