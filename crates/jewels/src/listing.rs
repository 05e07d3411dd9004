//! The best tip of a board, or all its tips, as text or JSON.

use std::io::{self, Write};

use super::Board;
use super::drawing::draw;
use super::notation::{GAME_OVER, spelled};

/// Writes a line for each tip, and with `show` the board under it.
pub fn write_text(
    board: &Board,
    all: bool,
    show: bool,
    is_first: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    if (all || show) && !is_first {
        writeln!(out)?;
    }
    let best = board.best_tip();
    let others = if all { board.tips() } else { Vec::new() };
    for tip in std::iter::once(best.as_ref()).chain(others.iter().skip(1).map(Some)) {
        match tip {
            Some(tip) => out.write_all(&spelled(tip))?,
            None => out.write_all(GAME_OVER.as_bytes())?,
        }
        out.write_all(b"\n")?;
        if show {
            out.write_all(draw(board, tip).as_bytes())?;
        }
    }
    Ok(())
}

/// Writes one more element of `tips`, so that the object is never held whole. The caller closes it.
pub fn write_json(
    board: &Board,
    all: bool,
    is_first: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    out.write_all(if is_first { br#"{"tips":["# } else { b"," })?;
    if all {
        let tips: Vec<String> = board.tips().iter().map(ToString::to_string).collect();
        Ok(serde_json::to_writer(out, &tips)?)
    } else if let Some(tip) = board.best_tip() {
        write!(out, "\"{tip}\"")
    } else {
        write!(out, "\"{GAME_OVER}\"")
    }
}
