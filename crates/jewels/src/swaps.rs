//! Finds and classes all 224 moves of a board at once, without making any of them.
//!
//! A jewel that moves one cell can only line up with six others: the two straight ahead of where it
//! lands, and two on each side. Behind it is the jewel it swapped with, and a third ahead or to one
//! side would have been a line already. "Has my colour at this offset" is a few shifts for the whole
//! board, so each class is a Boolean formula over six bitboards. Equal neighbours need no special
//! case: swapping them changes nothing, and the board has no line.

use super::board::{Cells, SIDE, seen_from};
use super::{Board, Class, Direction, Tip};

/// What the jewels of a board would make for themselves by moving one way.
#[derive(Clone, Copy)]
struct Landing {
    any_line: Cells,
    four_or_more: Cells,
    five_or_two_lines: Cells,
}

impl Board {
    /// The first of [`Board::tips`]; `None` when the game is over.
    pub fn best_tip(&self) -> Option<Tip> {
        let movers = self.movers();
        Class::ALL.into_iter().find_map(|class| self.first_tip(class, &movers[class as usize]))
    }

    /// Every tip, best first: by class (weakest first), then row, column and direction.
    ///
    /// A swap in which both jewels line up gives two tips.
    pub fn tips(&self) -> Vec<Tip> {
        let mut tips = Vec::new();
        for (class, mut movers) in Class::ALL.into_iter().zip(self.movers()) {
            while let Some(tip) = self.first_tip(class, &movers) {
                movers[tip.direction as usize] ^= 1 << (tip.row * SIDE + tip.column);
                tips.push(tip);
            }
        }
        tips
    }

    #[inline(always)]
    fn first_tip(&self, class: Class, movers: &[Cells; 4]) -> Option<Tip> {
        let cell = movers.iter().fold(0, |all, cells| all | cells).trailing_zeros();
        let directions = movers
            .iter()
            .rev()
            .try_fold(0, |bits, cells| Some(bits << 1 | cells.checked_shr(cell)? & 1))?;
        let direction = Direction::ALL[directions.trailing_zeros() as usize];
        let cell = cell as usize;
        let colour = self.colour_of(cell);
        Some(Tip { class, row: cell / SIDE, column: cell % SIDE, direction, colour })
    }

    /// For each class and direction, the jewels that have such a tip.
    #[inline(always)]
    fn movers(&self) -> [[Cells; 4]; 3] {
        let landings = [
            self.landing(Direction::Left),
            self.landing(Direction::Up),
            self.landing(Direction::Right),
            self.landing(Direction::Down),
        ];
        let mut movers = [[0; 4]; 3];
        for direction in Direction::ALL {
            let (down, right) = direction.step();
            let own = landings[direction as usize];
            let partner = seen_from(landings[direction.opposite() as usize].any_line, down, right);
            let excellent = own.five_or_two_lines | own.any_line & partner;
            let good = own.four_or_more & !excellent;
            let normal = own.any_line & !good & !excellent;
            for (of_class, cells) in movers.iter_mut().zip([normal, good, excellent]) {
                of_class[direction as usize] = cells;
            }
        }
        movers
    }

    #[inline(always)]
    fn landing(&self, direction: Direction) -> Landing {
        let (down, right) = direction.step();
        let ahead = self.matching(2 * down, 2 * right) & self.matching(3 * down, 3 * right);
        let one_before = self.matching(down - right, right - down);
        let one_after = self.matching(down + right, right + down);
        let two_before = one_before & self.matching(down - 2 * right, right - 2 * down);
        let two_after = one_after & self.matching(down + 2 * right, right + 2 * down);
        let crosswise = two_before | one_before & one_after | two_after;
        Landing {
            any_line: ahead | crosswise,
            four_or_more: two_before & one_after | one_before & two_after,
            five_or_two_lines: two_before & two_after | ahead & crosswise,
        }
    }
}
