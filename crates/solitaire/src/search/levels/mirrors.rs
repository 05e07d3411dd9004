//! A problem's symmetries as byte tables, to pick one position for each set of mirror images.

use super::packed::PackedBoard;
use super::words::Words;
use crate::search::bitboard::Word;
use crate::{Position, Problem};

/// A hexagon has the most symmetries, of which one is the identity.
const MOST_MIRRORS: usize = 11;

/// A map of holes to bits, applied to a position a byte at a time.
pub(super) struct HoleMap<W>(Vec<[W; 256]>);

impl<W: Word> HoleMap<W> {
    /// `image` says what becomes of a position of one peg.
    pub(super) fn new(board: &PackedBoard, image: &dyn Fn(Position) -> u128) -> Self {
        let table = |byte: usize| {
            let mut images = [W::ZERO; 256];
            for value in 1..1usize << (board.holes - 8 * byte).min(8) {
                images[value] = match value & (value - 1) {
                    0 => W::from_bits(image(board.unpack((value as u128) << (8 * byte)))),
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
pub(super) enum Mirrors {
    Narrow(MirrorTables<u64>),
    Wide(MirrorTables<u128>),
}

/// Evaluates `$body` with `$tables` bound to the [`MirrorTables`] of some [`Mirrors`].
macro_rules! with_tables {
    ($mirrors:expr, |$tables:ident| $body:expr) => {
        match $mirrors {
            Mirrors::Narrow($tables) => $body,
            Mirrors::Wide($tables) => $body,
        }
    };
}
pub(super) use with_tables;

impl Mirrors {
    pub(super) fn new(problem: &Problem, board: &PackedBoard) -> Self {
        match Words::for_board(board.bits) {
            Words::Narrow(_) => Self::Narrow(MirrorTables::new(problem, board)),
            Words::Wide(_) => Self::Wide(MirrorTables::new(problem, board)),
        }
    }

    /// The number of symmetries, with the identity.
    pub(super) fn order(&self) -> usize {
        with_tables!(self, |tables| tables.maps.len() + 1)
    }

    /// Calls `visit` with `pegs` and with its images, repeats included.
    #[inline]
    pub(super) fn for_each_image(&self, pegs: u128, mut visit: impl FnMut(u128)) {
        visit(pegs);
        with_tables!(self, |tables| for image in
            &tables.images(Word::from_bits(pegs))[..tables.maps.len()]
        {
            visit(image.bits());
        });
    }

    /// The least image, which stands for all of them.
    pub(super) fn least(&self, pegs: u128) -> u128 {
        with_tables!(self, |tables| tables.least(Word::from_bits(pegs)).bits())
    }

    /// The number of different positions that `pegs` stands for.
    pub(super) fn orbit_size(&self, pegs: u128) -> u64 {
        let mut keeping = 0;
        self.for_each_image(pegs, |image| keeping += u32::from(image == pegs));
        (self.order() as u32 / keeping).into()
    }

    /// As [`MirrorTables::least_child_marked`], for one child of `parent`.
    pub(super) fn marked(&self, parent: u128, jump: usize, child: u128, hole: usize) -> [u128; 2] {
        with_tables!(self, |tables| {
            let [parent, child] = [parent, child].map(Word::from_bits);
            let (least, marks) =
                tables.least_child_marked(&tables.images(parent), jump, child, hole);
            [least.bits(), marks.bits()]
        })
    }
}

pub(super) struct MirrorTables<W> {
    maps: Vec<HoleMap<W>>,
    /// For each jump, the images of the holes that it changes.
    flips: Vec<Images<W>>,
    /// For each hole, its images.
    holes: Vec<Images<W>>,
}

pub(super) type Images<W> = [W; MOST_MIRRORS];

impl<W: Word> MirrorTables<W> {
    fn new(problem: &Problem, board: &PackedBoard) -> Self {
        let mut tables = Self { maps: vec![], flips: vec![], holes: vec![] };
        for symmetry in &problem.symmetries() {
            tables.maps.push(HoleMap::new(board, &|peg| board.pack(symmetry.position(peg))));
        }
        for jump in &board.jumps {
            tables.flips.push(tables.images(W::from_bits(jump.flipped())));
        }
        for hole in 0..board.holes {
            tables.holes.push(tables.images(W::from_bits(1 << hole)));
        }
        tables
    }

    #[inline(always)]
    pub(super) fn images(&self, pegs: W) -> Images<W> {
        let mut images = [W::ZERO; MOST_MIRRORS];
        for (image, map) in images.iter_mut().zip(&self.maps) {
            *image = map.apply(pegs);
        }
        images
    }

    #[inline(always)]
    pub(super) fn least(&self, pegs: W) -> W {
        self.maps.iter().fold(pegs, |least, map| least.min(map.apply(pegs)))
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
}

/// A symmetry that maps the start's complement to the goal and the goal's to the start. The game
/// then reads the same from both ends.
pub(super) fn reversal(problem: &Problem, packed: &PackedBoard) -> Option<HoleMap<u128>> {
    let Problem { ref board, start, goal, .. } = *problem;
    let goal = goal.filter(|_| problem.is_plain())?;
    if board.complement(start) == goal {
        return Some(HoleMap::new(packed, &|peg| packed.pack(peg)));
    }
    let bare = Problem::on(board, Position::default(), None);
    let symmetry = bare.symmetries().into_iter().find(|symmetry| {
        symmetry.position(board.complement(start)) == goal
            && symmetry.position(board.complement(goal)) == start
    })?;
    Some(HoleMap::new(packed, &|peg| packed.pack(symmetry.position(peg))))
}
