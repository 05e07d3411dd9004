//! What a level knows of the lines to each of its positions: nothing, or their fewest moves.

use super::regions::PackingCache;
use crate::search::bitboard::Word;

pub(super) trait LineSummary<W: Copy>: Copy + Default + Send + Sync {
    /// What a thread keeps at hand while it makes summaries.
    type Scratch: Default + Send;
    /// The summary of both sets of lines. It must not depend on their order, or on repeats.
    fn merge(self, other: Self) -> Self;
    fn cheapest(self) -> Option<Cheapest<W>>;
}

impl<W: Word> LineSummary<W> for () {
    type Scratch = ();

    fn merge(self, (): Self) {}

    fn cheapest(self) -> Option<Cheapest<W>> {
        None
    }
}

/// The fewest moves between one end and a position, and the holes of the pegs whose move such a
/// line leaves open. Dearer lines need not be kept: at best they save the move that they are behind.
#[derive(Clone, Copy, Default)]
#[repr(C, packed)]
pub(super) struct Cheapest<W: Copy> {
    pub(super) open: W,
    pub(super) moves: u8,
    /// The least that any of the lines can have (`waste.rs`).
    pub(super) waste: u8,
}

impl<W: Word> Cheapest<W> {
    /// The moves of such a line once it has gone on with the peg on one of `holes`.
    #[inline(always)]
    pub(super) fn moves_after(self, holes: W) -> u8 {
        self.moves + u8::from(self.open & holes == W::ZERO)
    }
}

impl<W: Word> LineSummary<W> for Cheapest<W> {
    type Scratch = PackingCache;

    #[inline(always)]
    fn merge(self, other: Self) -> Self {
        let moves = self.moves.min(other.moves);
        let open =
            |line: Self| std::hint::select_unpredictable(line.moves == moves, line.open, W::ZERO);
        Self { open: open(self) | open(other), moves, waste: self.waste.min(other.waste) }
    }

    fn cheapest(self) -> Option<Self> {
        Some(self)
    }
}
