//! A board with one bit for each hole and none for the gaps, so that 64 holes fit a machine word
//! whatever their shape. All of it is derived from the board's list of jumps.
//!
//! Above the holes, a position may have a *mark* for each hole that the finalist can reach, of which
//! one is set. A jump carries the mark along with its peg, and none may pass over it.

use super::patterns::Patterns;
use crate::search::bitboard::{Word, set_bits};
use crate::{Board, Position, Problem};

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
    /// The holes and the marks.
    pub(super) bits: usize,
    /// For each hole its mark, or 0.
    marks: Vec<u128>,
    /// For each jump, the marks of its two ends. It is empty if there is no finalist.
    carried: Vec<u128>,
    pub(super) jumps: Vec<PackedJump>,
    /// For each jump, the three holes that it changes.
    flips: Vec<u128>,
    legal: Patterns,
    all: u128,
    board: Board,
}

/// Whether the marks fit a word beside the holes, as they do on boards of up to 100 holes or so.
pub(crate) fn has_room_for_finalist(problem: &Problem) -> bool {
    problem.board.holes().len() + problem.finalists_territory().len() <= u128::BITS as usize
}

impl PackedBoard {
    /// The holes of `territory` get marks.
    pub(super) fn new(board: &Board, territory: Position) -> Self {
        let holes = board.holes().len();
        let mut marks = vec![0; holes];
        for (place, hole) in board.pegs(territory).into_iter().enumerate() {
            marks[board.rank(hole)] = 1 << (holes + place);
        }
        let jumps = board.jumps().iter().map(|jump| {
            let [from, over, to] = [jump.from, jump.over, jump.to].map(|hole| board.rank(hole));
            PackedJump { from, over, to }
        });
        let jumps: Vec<PackedJump> = jumps.collect();
        let needs = |jump: &PackedJump| (jump.emptied(), 1 << jump.to | marks[jump.over]);
        let carried = jumps.iter().map(|jump| marks[jump.from] | marks[jump.to]);
        let bits = holes + territory.len();
        Self {
            holes,
            bits,
            carried: carried.filter(|_| bits > holes).collect(),
            flips: jumps.iter().map(|jump| jump.flipped()).collect(),
            legal: Patterns::new(bits, &jumps.iter().map(needs).collect::<Vec<_>>()),
            jumps,
            marks,
            all: u128::MAX >> (128 - holes),
            board: board.clone(),
        }
    }

    pub(super) fn pack(&self, position: Position) -> u128 {
        let holes = self.board.holes().iter().rev();
        holes.fold(0, |pegs, &hole| pegs << 1 | u128::from(position.contains(hole)))
    }

    pub(super) fn unpack(&self, pegs: u128) -> Position {
        set_bits(self.unmarked(pegs)).map(|rank| self.board.holes()[rank]).collect()
    }

    #[inline(always)]
    pub(super) fn unmarked(&self, pegs: u128) -> u128 {
        pegs & self.all
    }

    /// The start of `problem`, with its finalist marked.
    pub(super) fn start_of(&self, problem: &Problem) -> u128 {
        let mark = problem.rules.finalist.map_or(0, |hole| self.marks[self.board.rank(hole)]);
        self.pack(problem.start) | mark
    }

    /// `position` with each peg marked that can be the finalist, or as it is if there is none.
    pub(super) fn markings(&self, position: Position) -> impl Iterator<Item = u128> {
        let pegs = self.pack(position);
        let marks = set_bits(pegs).map(|hole| self.marks[hole]).filter(|&mark| mark != 0);
        marks.chain((self.bits == self.holes).then_some(0)).map(move |mark| pegs | mark)
    }

    /// The holes of the pegs that may have made the last jump.
    pub(super) fn last_to_jump(&self, pegs: u128) -> u128 {
        self.marks.iter().position(|mark| pegs & mark != 0).map_or(u128::MAX, |hole| 1 << hole)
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
            |jump| {
                let mut flips = self.flips[jump];
                if let Some(&marks) = self.carried.get(jump) {
                    flips |= if pegs.bits() & marks == 0 { 0 } else { marks };
                }
                visit(jump, pegs ^ W::from_bits(flips));
            },
        );
    }
}
