//! What the line ends of a text say about where its boards end.
//!
//! People separate boards more clearly than the rows of one board: by a line end where rows have
//! spaces, by an empty line where rows have line ends, and so on. So 64 letters are borne out as a
//! board when no gap inside them is wider than those around them. Other layouts are valid too, so a
//! line end in an odd place only makes boards wait. It is blamed when the text turns out to be wrong.
//! An empty line in an odd place is always an error: 7 rows and 9 would otherwise pass for 8 and 8.

use std::iter::once;
use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::error::{BoardFault, error_at};
use crate::{InputError, board};

const SIDE: u64 = board::SIDE as u64;
const CELLS: u64 = board::CELLS as u64;
/// Lines of these lengths were meant as rows, and as whole boards.
const ABOUT_A_ROW: RangeInclusive<u64> = SIDE - 3..=SIDE + 4;
const ABOUT_A_BOARD: RangeInclusive<u64> = CELLS - SIDE..=CELLS + SIDE;
/// A board with this many lines of exactly one row's length is written in rows.
pub(super) const LINES_THAT_SHOW_ROWS: usize = board::SIDE / 2;
/// Wider gaps count as this wide.
const WIDEST: u8 = 8;

/// Line ends with no letter between them.
#[derive(Clone, Copy)]
struct Gap {
    /// The letters before it, in all boards.
    letters: u64,
    /// The line of the last of them.
    line: u64,
    /// The number of line ends.
    width: u8,
}

/// The gaps since the last board that was borne out.
#[derive(Default)]
pub(super) struct LineGaps {
    gaps: Vec<Gap>,
    widest: u8,
}

/// A gap that may have put the boards after it out of step.
pub(super) struct SuspectGap {
    pub(super) error: InputError,
    /// Most of what follows is whole boards, if they are counted from this gap.
    pub(super) is_borne_out: bool,
}

impl LineGaps {
    pub(super) fn clear(&mut self) {
        self.gaps.clear();
        self.widest = 0;
    }

    /// Notes a line end after `letters`, of which the last is on `line`. Returns whether it bears
    /// out all the boards before it.
    pub(super) fn end_line(&mut self, letters: u64, line: u64) -> bool {
        let width = match self.gaps.pop_if(|gap| gap.letters == letters) {
            Some(gap) => WIDEST.min(gap.width + 1),
            None => 1,
        };
        let is_border = letters.is_multiple_of(CELLS) && self.closes_board(letters, width);
        self.gaps.push(Gap { letters, line, width });
        self.widest = self.widest.max(width);
        is_border
    }

    fn closes_board(&self, end: u64, width: u8) -> bool {
        let inside = self.gaps.iter().rev().take_while(|gap| gap.letters + CELLS > end);
        let (count, inner) =
            inside.fold((0, 0), |(count, inner), gap| (count + 1, gap.width.max(inner)));
        // Out of step, a board still ends on a gap now and then, but does not also start on one.
        let starts_well = self.gaps.iter().nth_back(count).is_none_or(|gap| {
            gap.letters.is_multiple_of(CELLS)
                && (inner == 0 || gap.letters + CELLS == end)
                && gap.width >= inner
        });
        starts_well && (width > inner || width >= self.widest)
    }

    /// An empty line inside the board after `start` letters, unless all its rows are spaced so.
    pub(super) fn empty_line(&self, start: u64) -> Option<InputError> {
        let after = &self.gaps[self.gaps.partition_point(|gap| gap.letters <= start)..];
        let inside = after.iter().take_while(|gap| gap.letters < start + CELLS);
        let width = inside.clone().map(|gap| gap.width).max().filter(|&width| width > 1)?;
        let mut widest = inside.filter(|gap| gap.width == width);
        let row_ends = widest.clone().filter(|gap| gap.letters.is_multiple_of(SIDE)).count();
        let gap = widest.next().filter(|_| row_ends < board::SIDE - 1)?;
        Some(error_at(gap.letters, gap.line, BoardFault::EmptyLine { jewels: gap.letters - start }))
    }

    /// The first wrong row of the board after `start` letters, if its lines all look like rows.
    pub(super) fn wrong_row(&self, start: u64) -> Option<InputError> {
        let starts = once(start).chain(self.gaps.iter().map(|gap| gap.letters));
        let rows =
            starts.zip(&self.gaps).map(|(start, gap)| (start, gap.letters - start, gap.line));
        let rows = rows.take(board::SIDE).collect_vec();
        let is_in_rows = rows.len() >= LINES_THAT_SHOW_ROWS
            && rows.iter().all(|(_, jewels, _)| ABOUT_A_ROW.contains(jewels));
        let &(start, jewels, line) = rows.iter().find(|row| is_in_rows && row.1 != SIDE)?;
        Some(error_at(start, line, BoardFault::RowLength { jewels }))
    }

    /// Where the board after `start` letters seems to end, if not after 64 more.
    pub(super) fn suspect_gap(&self, start: u64) -> Option<SuspectGap> {
        let inside = &self.gaps[..self.gaps.partition_point(|gap| gap.letters <= start + CELLS)];
        let cut = inside.iter().max_by_key(|gap| gap.width).or(self.gaps.first())?;
        let jewels = cut.letters - start;

        let last = self.gaps.last()?.letters;
        let borders = self.gaps.iter().filter(|gap| {
            gap.letters >= cut.letters && (gap.width >= cut.width || gap.letters == last)
        });
        let later = borders.tuple_windows().map(|(a, b)| b.letters - a.letters).collect_vec();
        let whole = later.iter().filter(|&&letters| letters == CELLS).count();
        let is_borne_out = whole > 0 && 2 * whole >= later.len();

        let stands_out = inside.iter().filter(|gap| gap.width == cut.width).count() <= 1
            && (ABOUT_A_BOARD.contains(&jewels) || cut.width > 1 && jewels < CELLS);
        if jewels.is_multiple_of(CELLS) || !(is_borne_out || stands_out) {
            return None;
        }
        let error = if jewels < CELLS {
            error_at(cut.letters, cut.line, BoardFault::ShortBoard { jewels: jewels as usize })
        } else {
            error_at(start + CELLS - 1, cut.line, BoardFault::LongBoard { jewels })
        };
        Some(SuspectGap { error, is_borne_out })
    }
}
