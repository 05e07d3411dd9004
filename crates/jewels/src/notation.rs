//! The contest's letters for colours, and its line for a tip.

use std::fmt;

use super::{Colour, Tip};

/// What is printed for a board with no tip.
pub(crate) const GAME_OVER: &str = "Game Over";

const LETTERS: [u8; 7] = *b"ROYGBPW";

/// The colour that a byte stands for, in either letter case.
pub(super) static COLOUR_OF_BYTE: [Option<Colour>; 256] = {
    let mut table = [None; 256];
    let mut index = 0;
    while index < LETTERS.len() {
        table[LETTERS[index] as usize] = Some(Colour::ALL[index]);
        table[LETTERS[index].to_ascii_lowercase() as usize] = Some(Colour::ALL[index]);
        index += 1;
    }
    table
};

pub(super) fn letter(colour: Colour) -> char {
    LETTERS[colour as usize].into()
}

/// A tip as ASCII. Going through `fmt` for each board would cost more than finding the tip.
pub(crate) fn spelled(tip: &Tip) -> [u8; 14] {
    let mut text = *b"cccc: j.dd@r,c";
    text[..4].copy_from_slice([b"Norm", b"Good", b"Excl"][tip.class as usize]);
    text[6] = LETTERS[tip.colour as usize];
    text[8..10].copy_from_slice([b"LT", b"UP", b"RT", b"DN"][tip.direction as usize]);
    text[11] = b'0'.wrapping_add(tip.row as u8);
    text[13] = b'0'.wrapping_add(tip.column as u8);
    text
}

impl fmt::Display for Tip {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&String::from_utf8_lossy(&spelled(self)))
    }
}
