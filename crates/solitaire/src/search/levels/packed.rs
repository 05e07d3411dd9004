//! A board with one bit for each hole and none for the gaps, so that 64 holes fit a machine word
//! whatever their shape. All of it is derived from the board's list of jumps.

use super::patterns::Patterns;
use crate::search::bitboard::{Word, set_bits};
use crate::{Board, Position};

/// Whether jumps are played, or taken back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SearchDirection {
    FromStart,
    FromEnds,
}

impl SearchDirection {
    pub(super) fn opposite(self) -> Self {
        if self == Self::FromStart { Self::FromEnds } else { Self::FromStart }
    }
}

/// A jump by the ranks of its holes.
#[derive(Clone, Copy)]
pub(super) struct PackedJump {
    pub(super) from: usize,
    pub(super) over: usize,
    pub(super) to: usize,
}

impl PackedJump {
    /// The hole that its peg leaves and the one at which it arrives, played in `direction`.
    #[inline(always)]
    pub(super) fn ends(self, direction: SearchDirection) -> (usize, usize) {
        match direction {
            SearchDirection::FromStart => (self.from, self.to),
            SearchDirection::FromEnds => (self.to, self.from),
        }
    }

    /// The two holes that it empties.
    pub(super) fn emptied(self) -> u128 {
        1 << self.from | 1 << self.over
    }

    pub(super) fn flipped(self) -> u128 {
        self.emptied() | 1 << self.to
    }
}

pub(super) struct PackedBoard {
    pub(super) holes: usize,
    pub(super) jumps: Vec<PackedJump>,
    /// For each jump, the three holes that it changes.
    flips: Vec<u128>,
    legal: Patterns,
    all: u128,
    board: Board,
}

impl PackedBoard {
    pub(super) fn new(board: &Board) -> Self {
        let holes = board.holes().len();
        let jumps = board.jumps().iter().map(|jump| {
            let [from, over, to] = [jump.from, jump.over, jump.to].map(|hole| board.rank(hole));
            PackedJump { from, over, to }
        });
        let jumps: Vec<PackedJump> = jumps.collect();
        let needs: Vec<_> = jumps.iter().map(|jump| (jump.emptied(), 1 << jump.to)).collect();
        Self {
            holes,
            flips: jumps.iter().map(|jump| jump.flipped()).collect(),
            jumps,
            legal: Patterns::new(holes, &needs),
            all: u128::MAX >> (128 - holes),
            board: board.clone(),
        }
    }

    pub(super) fn pack(&self, position: Position) -> u128 {
        let holes = self.board.holes().iter().rev();
        holes.fold(0, |pegs, &hole| pegs << 1 | u128::from(position.contains(hole)))
    }

    pub(super) fn unpack(&self, pegs: u128) -> Position {
        set_bits(pegs).map(|rank| self.board.holes()[rank]).collect()
    }

    /// `pegs` as the game in `direction` sees them: to take a jump back is to play it on the
    /// complement.
    #[inline(always)]
    pub(super) fn facing<W: Word>(&self, direction: SearchDirection, pegs: W) -> W {
        match direction {
            SearchDirection::FromStart => pegs,
            SearchDirection::FromEnds => pegs ^ W::from_bits(self.all),
        }
    }

    /// Calls `visit` with the index of each jump that can be played, or taken back, and its result.
    #[inline(always)]
    pub(super) fn for_each_child<W: Word>(
        &self,
        direction: SearchDirection,
        pegs: W,
        mut visit: impl FnMut(usize, W),
    ) {
        self.legal.for_each_match(
            self.facing(direction, pegs),
            #[inline(always)]
            |jump| visit(jump, pegs ^ W::from_bits(self.flips[jump])),
        );
    }
}
