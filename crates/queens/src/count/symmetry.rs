//! Counts one placement in eight, by opening with the queens of the middle rows and columns.
//!
//! Every symmetry of the board maps those lines onto each other, so it maps an opening onto an
//! opening with just as many placements. Only the least of each such set is searched, and its
//! count is multiplied. The same then holds for the next four lines outwards, under the symmetries
//! that keep the opening in place. The edges would serve too, but queens in the middle attack more
//! squares, which makes the search half as large.

use super::board::{SmallBoard, Taken, ones};

/// A row and a column.
type Queen = (u32, u32);

/// Bit `s` stands for the symmetry `s` of [`image`]; this is the set of the identity alone.
const IDENTITY: u8 = 1;

fn image(symmetry: u32, n: u32, (row, column): Queen) -> Queen {
    let row = if symmetry & 1 == 0 { row } else { n - 1 - row };
    let column = if symmetry & 2 == 0 { column } else { n - 1 - column };
    if symmetry & 4 == 0 { (row, column) } else { (column, row) }
}

/// Some queens placed ahead of the scan.
#[derive(Clone, Copy)]
pub(super) struct Opening {
    pub(super) taken: Taken,
    /// The number of openings that this one stands for.
    pub(super) images: u64,
    /// The symmetries that map it onto itself.
    symmetries: u8,
    /// The number of extensions so far.
    rings: u32,
}

impl Opening {
    pub(super) fn new(board: &SmallBoard, is_symmetric: bool) -> Self {
        let symmetries = if is_symmetric { u8::MAX } else { IDENTITY };
        Self { taken: board.given, images: 1, symmetries, rings: 0 }
    }

    /// Whether sweeping it as it is would do the same work four times or more.
    pub(super) fn is_very_symmetric(&self) -> bool {
        self.symmetries.count_ones() >= 4
    }

    /// The ways to fill the next two rows and two columns from the middle, up to symmetry. Some
    /// row must be free.
    pub(super) fn extensions(&self, board: &SmallBoard) -> Vec<Self> {
        let inner = (board.n - 1) / 2 - self.rings;
        let lines = 1 << inner | 1 << (board.n - 1 - inner);
        let mut extensions = Vec::new();
        fill(board, lines, self.taken, &mut Vec::new(), &mut |taken, queens| {
            if let Some(symmetries) = self.symmetries_if_least(board.n, queens) {
                let images = self.symmetries.count_ones() / symmetries.count_ones();
                let images = self.images * u64::from(images);
                extensions.push(Self { taken, images, symmetries, rings: self.rings + 1 });
            }
        });
        extensions
    }

    /// The symmetries that also keep the new `queens` in place, or `None` if one gives a lesser set.
    fn symmetries_if_least(&self, n: u32, queens: &[Queen]) -> Option<u8> {
        let key = |symmetry| {
            let mut squares = [0; 4];
            for (square, &queen) in squares.iter_mut().zip(queens) {
                let (row, column) = image(symmetry, n, queen);
                *square = row * n + column;
            }
            squares.sort_unstable();
            squares
        };
        let own = key(0);
        ones(u32::from(self.symmetries & !IDENTITY)).try_fold(IDENTITY, |kept, symmetry| {
            let other = key(symmetry);
            (own <= other).then_some(kept | u8::from(own == other) << symmetry)
        })
    }
}

/// Calls `visit` with each way to give a queen to all the rows and columns in `lines`.
fn fill(
    board: &SmallBoard,
    lines: u32,
    taken: Taken,
    queens: &mut Vec<Queen>,
    visit: &mut impl FnMut(Taken, &[Queen]),
) {
    let (rows, columns) = match (ones(lines & !taken.rows).next(), lines & !taken.columns) {
        (Some(row), _) => (1 << row, u32::MAX),
        (None, 0) => return visit(taken, queens),
        (None, columns) => (u32::MAX, 1 << columns.trailing_zeros()),
    };
    for row in ones(rows & u32::MAX >> (32 - board.n) & !taken.rows) {
        for column in ones(board.open(taken, row) & columns) {
            queens.push((row, column));
            fill(board, lines, taken.with(row, column), queens, visit);
            queens.pop();
        }
    }
}

/// The placements of an empty board up to symmetry, given their `total`.
///
/// By Burnside's lemma this is the mean number that a symmetry keeps in place. Past one queen, no
/// reflection keeps any, and those that a rotation keeps are few and quickly counted.
pub(crate) fn classes(n: u32, total: u64) -> u64 {
    const HALF_TURN: u32 = 3;
    const QUARTER_TURN: u32 = 5;
    if n == 1 {
        return total;
    }
    let kept = |turn| kept_by(turn, &SmallBoard::empty(n), Taken::default());
    (total + kept(HALF_TURN) + 2 * kept(QUARTER_TURN)) / 8
}

/// The ways to complete `taken` such that `turn` maps the queens onto themselves.
fn kept_by(turn: u32, board: &SmallBoard, taken: Taken) -> u64 {
    let Some(row) = board.free_rows(taken).next() else { return 1 };
    let with_images = |first: Queen| {
        let (mut taken, mut queen) = (taken, first);
        loop {
            taken = taken.with(queen.0, queen.1);
            queen = image(turn, board.n, queen);
            if queen == first {
                return Some(taken);
            }
            if taken.rows >> queen.0 & 1 == 1 || board.open(taken, queen.0) >> queen.1 & 1 == 0 {
                return None;
            }
        }
    };
    let orbits = ones(board.open(taken, row)).filter_map(|column| with_images((row, column)));
    orbits.map(|taken| kept_by(turn, board, taken)).sum()
}
