//! A problem's symmetries as byte tables, to pick one position for each set of mirror images.

use crate::solitaire::search::bitboard::Word;
use crate::solitaire::{Position, Problem};

pub(super) struct Mirrors<W> {
    /// For each symmetry but the identity, and each byte of a word, the image of each value.
    tables: Vec<Vec<[W; 256]>>,
}

impl<W: Word> Mirrors<W> {
    /// The symmetries that keep the start and the goal.
    pub(super) fn new(problem: &Problem) -> Self {
        let bytes = problem.board.shape().holes.ilog2() / 8 + 1;
        let tables = problem.symmetries().into_iter().map(|symmetry| {
            let table = |byte: u32| {
                let mut images = [W::ZERO; 256];
                for value in 1..256usize {
                    images[value] = match value & (value - 1) {
                        0 => W::of(symmetry.position(Position((value as u128) << (8 * byte)))),
                        rest => images[rest] | images[value ^ rest],
                    };
                }
                images
            };
            (0..bytes).map(table).collect()
        });
        Self { tables: tables.collect() }
    }

    #[inline(always)]
    fn image(table: &[[W; 256]], pegs: W) -> W {
        table
            .iter()
            .zip(pegs.position().0.to_le_bytes())
            .fold(W::ZERO, |image, (images, byte)| image | images[usize::from(byte)])
    }

    /// The least image, which stands for all of them.
    #[inline(always)]
    pub(super) fn least(&self, pegs: W) -> W {
        self.tables.iter().fold(pegs, |least, table| least.min(Self::image(table, pegs)))
    }

    /// The least image of `pegs`, and all the holes that `marked` can be at in that image.
    #[inline(always)]
    pub(super) fn least_marked(&self, pegs: W, marked: W) -> (W, W) {
        self.tables.iter().fold((pegs, marked), |(least, marks), table| {
            match Self::image(table, pegs) {
                image if image < least => (image, Self::image(table, marked)),
                image if image == least => (least, marks | Self::image(table, marked)),
                _ => (least, marks),
            }
        })
    }

    /// The number of different images, `pegs` itself included.
    pub(super) fn images(&self, pegs: W) -> u64 {
        let keeping = self.tables.iter().filter(|table| Self::image(table, pegs) == pegs).count();
        ((self.tables.len() + 1) / (keeping + 1)) as u64
    }
}
