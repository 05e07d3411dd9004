//! A board without lines, stored as three bitboards.

/// The rows of a board, and its columns.
pub(crate) const SIDE: usize = 8;
pub(crate) const CELLS: usize = SIDE * SIDE;

/// One bit for each cell, at `row * 8 + column`.
pub(super) type Cells = u64;

const FIRST_COLUMN: Cells = 0x0101_0101_0101_0101;

/// The colour of a jewel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Colour {
    Red,
    Orange,
    Yellow,
    Green,
    Blue,
    Purple,
    White,
}

impl Colour {
    pub(super) const ALL: [Self; 7] =
        [Self::Red, Self::Orange, Self::Yellow, Self::Green, Self::Blue, Self::Purple, Self::White];
}

/// Eight rows of eight jewels, with no three of a colour side by side. Get one with [`str::parse`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// Plane `k` holds bit `k` of each cell's colour, so that one pass compares all colours at once.
    planes: [Cells; 3],
}

/// The first three jewels of a line that is there before any swap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ExistingLine {
    pub(super) colour: Colour,
    pub(super) row: usize,
    pub(super) column: usize,
    pub(super) is_across: bool,
}

impl Board {
    /// `jewels` go row by row from the top left.
    #[inline]
    pub(super) fn new(jewels: &[Colour; CELLS]) -> Result<Self, ExistingLine> {
        let mut planes = [0; 3];
        for (row, jewels) in jewels.as_chunks::<SIDE>().0.iter().enumerate() {
            let bytes = u64::from_le_bytes(jewels.map(|colour| colour as u8));
            for (bit, plane) in planes.iter_mut().enumerate() {
                // The product gathers the lowest bit of each byte in the top byte.
                let gathered = (bytes >> bit & FIRST_COLUMN).wrapping_mul(0x0102_0408_1020_4080);
                *plane |= gathered >> 56 << (row * SIDE);
            }
        }
        let board = Self { planes };
        let across = board.matching(0, 1) & board.matching(0, 2);
        let down = board.matching(1, 0) & board.matching(2, 0);
        if across | down == 0 {
            return Ok(board);
        }
        let cell = (across | down).trailing_zeros() as usize;
        let is_across = across >> cell & 1 == 1;
        Err(ExistingLine { colour: jewels[cell], row: cell / SIDE, column: cell % SIDE, is_across })
    }

    /// The jewel in a cell, counted from 0 at the top left; `None` off the board.
    pub fn jewel(&self, row: usize, column: usize) -> Option<Colour> {
        (row < SIDE && column < SIDE).then(|| self.colour_of(row * SIDE + column))
    }

    pub(super) fn colour_of(&self, cell: usize) -> Colour {
        let code = self.planes.iter().rev().fold(0, |code, plane| code << 1 | plane >> cell & 1);
        Colour::ALL[code as usize]
    }

    /// The cells whose jewel has the colour of the one `down` rows and `right` columns away.
    #[inline(always)]
    pub(super) fn matching(&self, down: i32, right: i32) -> Cells {
        let differing = self
            .planes
            .iter()
            .fold(0, |cells, &plane| cells | plane ^ seen_from(plane, down, right));
        !differing & seen_from(Cells::MAX, down, right)
    }
}

/// The cells from which a step of `down` rows and `right` columns lands on one of `cells`.
#[inline(always)]
pub(super) fn seen_from(cells: Cells, down: i32, right: i32) -> Cells {
    let columns_that_stay = if right >= 0 { u8::MAX >> right } else { u8::MAX << -right };
    let distance = down * SIDE as i32 + right;
    let moved = if distance >= 0 { cells >> distance } else { cells << -distance };
    moved & (FIRST_COLUMN * Cells::from(columns_that_stay))
}
