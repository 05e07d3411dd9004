//! A problem's symmetries as byte tables, to pick one position for each set of mirror images.

use super::packed::PackedBoard;
use crate::search::bitboard::Word;
use crate::{Position, Problem};

/// A hexagon has the most symmetries, of which one is the identity.
const MOST_MIRRORS: usize = 11;

/// A map of holes to bits, applied to a position a byte at a time.
pub(super) struct HoleMap<W>(Vec<[W; 256]>);

impl<W: Word> HoleMap<W> {
    /// `image` says what becomes of a position of one peg.
    pub(super) fn new(board: &PackedBoard, image: impl Fn(Position) -> W) -> Self {
        let table = |byte: usize| {
            let mut images = [W::ZERO; 256];
            for value in 1..1usize << (board.holes - 8 * byte).min(8) {
                images[value] = match value & (value - 1) {
                    0 => image(board.unpack((value as u128) << (8 * byte))),
                    rest => images[rest] | images[value ^ rest],
                };
            }
            images
        };
        Self((0..board.holes.div_ceil(8)).map(table).collect())
    }

    #[inline(always)]
    pub(super) fn apply(&self, mut pegs: impl Word) -> W {
        let mut image = W::ZERO;
        for table in &self.0 {
            image = image | table[usize::from(pegs.bits() as u8)];
            pegs = pegs >> 8;
        }
        image
    }
}

/// The symmetries, other than the identity, that keep the start and the goal.
pub(super) struct Mirrors<W> {
    maps: Vec<HoleMap<W>>,
    /// For each jump, the images of the holes that it changes.
    flips: Vec<Images<W>>,
    /// For each hole, its images.
    holes: Vec<Images<W>>,
    /// A symmetry that maps the start's complement to the goal and the goal's to the start. The
    /// game then reads the same from both ends.
    pub(super) reversal: Option<HoleMap<W>>,
}

pub(super) type Images<W> = [W; MOST_MIRRORS];

impl<W: Word> Mirrors<W> {
    pub(super) fn new(problem: &Problem, board: &PackedBoard) -> Self {
        let symmetries = problem.symmetries();
        let maps = symmetries
            .iter()
            .map(|symmetry| HoleMap::new(board, |peg| board.pack(symmetry.position(peg))));
        let reversal = reversal(problem, board);
        let mut mirrors = Self { maps: maps.collect(), flips: vec![], holes: vec![], reversal };
        let images = |holes: u128| mirrors.images(W::from_bits(holes));
        (mirrors.flips, mirrors.holes) = (
            board.jumps.iter().map(|jump| images(jump.flipped())).collect(),
            (0..board.holes).map(|hole| images(1 << hole)).collect(),
        );
        mirrors
    }

    /// The number of symmetries, with the identity.
    pub(super) fn order(&self) -> usize {
        self.maps.len() + 1
    }

    #[inline(always)]
    pub(super) fn images(&self, pegs: W) -> Images<W> {
        let mut images = [W::ZERO; MOST_MIRRORS];
        for (image, map) in images.iter_mut().zip(&self.maps) {
            *image = map.apply(pegs);
        }
        images
    }

    /// `pegs` and its images, with repeats.
    #[inline(always)]
    pub(super) fn orbit(&self, pegs: W) -> impl Iterator<Item = W> {
        std::iter::once(pegs).chain(self.maps.iter().map(move |map| map.apply(pegs)))
    }

    /// The least image, which stands for all of them.
    #[inline(always)]
    pub(super) fn least(&self, pegs: W) -> W {
        self.orbit(pegs).fold(pegs, W::min)
    }

    /// The least image of `child`, which `jump` makes of a position with the images `parent`.
    #[inline(always)]
    pub(super) fn least_child(&self, parent: &Images<W>, jump: usize, child: W) -> W {
        #[inline(always)]
        fn least_of<const COUNT: usize, W: Word>(parent: &[W], flips: &[W], child: W) -> W {
            (0..COUNT).fold(child, |least, map| least.min(parent[map] ^ flips[map]))
        }
        // The usual groups get a loop of known length, which the compiler unrolls.
        let flips = &self.flips[jump];
        match self.maps.len() {
            0 => child,
            1 => least_of::<1, W>(parent, flips, child),
            3 => least_of::<3, W>(parent, flips, child),
            7 => least_of::<7, W>(parent, flips, child),
            count => (0..count).fold(child, |least, map| least.min(parent[map] ^ flips[map])),
        }
    }

    /// The same, and everywhere that `hole` can be in that image.
    #[inline(always)]
    pub(super) fn least_child_marked(
        &self,
        parent: &Images<W>,
        jump: usize,
        child: W,
        hole: usize,
    ) -> (W, W) {
        let least = self.least_child(parent, jump, child);
        let mut marks = if child == least { W::from_bits(1) << hole as u32 } else { W::ZERO };
        let images = parent.iter().zip(&self.flips[jump]).zip(&self.holes[hole]);
        for ((&image, &flips), &mark) in images.take(self.maps.len()) {
            marks = marks | if image ^ flips == least { mark } else { W::ZERO };
        }
        (least, marks)
    }

    /// The number of different positions that those of `level` stand for.
    pub(super) fn positions(&self, level: &[W]) -> u64 {
        let keeping = |pegs: W| self.orbit(pegs).filter(|&image| image == pegs).count();
        level.iter().map(|&pegs| (self.order() / keeping(pegs)) as u64).sum()
    }
}

fn reversal<W: Word>(problem: &Problem, packed: &PackedBoard) -> Option<HoleMap<W>> {
    let Problem { ref board, start, goal } = *problem;
    let goal = goal?;
    if board.complement(start) == goal {
        return Some(HoleMap::new(packed, |peg| packed.pack(peg)));
    }
    let bare = Problem { board: board.clone(), start: Position::default(), goal: None };
    let symmetry = bare.symmetries().into_iter().find(|symmetry| {
        symmetry.position(board.complement(start)) == goal
            && symmetry.position(board.complement(goal)) == start
    })?;
    Some(HoleMap::new(packed, |peg| packed.pack(symmetry.position(peg))))
}
