//! The search tree: at each position, a queen stands on the chosen square or the square is closed.

use pegplan_base::limits::{Budget, Stop};
use pegplan_base::meter::Meter;

use super::lines::{BYTES_PER_SQUARE, Crossing, LineLists};
use super::weights::Weights;
use crate::count::{MOST_ROWS, Quota, RowScan};
use crate::{Placement, STEPS_PER_CHECK};

/// On a small board, a position with at most this many rows left is handed to the vector scan,
/// which goes through ten thousand positions in the time that it takes to weigh one. To tell
/// whether there is a placement, it gets about a millisecond.
const TO_DECIDE: (usize, Quota) = (20, Quota { batches: 20_000, placements: 1 });

/// A count that runs out of its quota is lost, so it starts later and gets longer.
const TO_COUNT: (usize, Quota) = (18, Quota { batches: 500_000, placements: u64::MAX });

/// What visiting a position came to.
pub(super) enum TreeStep {
    Solved(Placement),
    Failed,
    /// A queen was placed by choice, and the other way is kept for later.
    Branched,
}

/// A position to come back to, with its chosen square closed.
#[derive(Clone)]
struct Choice {
    open: usize,
    queens: usize,
    scales: Vec<f64>,
}

#[derive(Clone)]
pub(super) struct Tree<'a> {
    lines: &'a LineLists<'a>,
    budget: &'a Budget,
    /// The first `open` squares are open. Closing one moves it behind them, so that restoring
    /// `open` undoes any number of steps.
    squares: Vec<Crossing>,
    open: usize,
    queens: Vec<Crossing>,
    /// The open squares of each line.
    counts: Vec<u32>,
    weights: Weights,
    choices: Vec<Choice>,
    scan: RowScan,
    /// If set, placements that the scan can count are added here and not visited.
    pub(super) scanned: Option<u64>,
    /// The present position has been dealt with.
    spent: bool,
    pub(super) positions: u64,
}

impl<'a> Tree<'a> {
    pub(super) fn new(
        lines: &'a LineLists<'a>,
        squares: Vec<Crossing>,
        budget: &'a Budget,
    ) -> Self {
        Self {
            lines,
            budget,
            open: squares.len(),
            squares,
            queens: Vec::new(),
            counts: vec![0; lines.len()],
            weights: Weights::new(lines),
            choices: Vec::new(),
            scan: RowScan::default(),
            scanned: None,
            spent: false,
            positions: 0,
        }
    }

    /// The memory that the tree takes with so many choices to come back to.
    pub(super) fn bytes(&self, choices: usize) -> u64 {
        let tables = (choices + 4) * self.lines.len() * size_of::<f64>();
        BYTES_PER_SQUARE * self.squares.len() as u64 + tables as u64
    }

    /// The next placement, or `None` once the tree is exhausted. Gives [`Stop::Incomplete`] when
    /// `goes_on`, which is told the positions visited, says no.
    pub(super) fn next_placement(
        &mut self,
        goes_on: impl Fn(u64) -> bool,
    ) -> Result<Option<Placement>, Stop> {
        while !self.spent || self.back_up() {
            if !goes_on(self.positions) {
                return Err(Stop::Incomplete);
            }
            if let TreeStep::Solved(placement) = self.step()? {
                return Ok(Some(placement));
            }
        }
        Ok(None)
    }

    /// The two sides of the only choice made so far, as trees of their own.
    pub(super) fn split(mut self) -> [Self; 2] {
        self.positions = 0;
        let mut closed = self.clone();
        closed.back_up();
        self.choices.clear();
        [self, closed]
    }

    /// Visits the present position: places the queens that are forced, and then one by choice.
    pub(super) fn step(&mut self) -> Result<TreeStep, Stop> {
        self.positions += 1;
        self.spent = true;
        let mut meter = Meter::new(self.budget, STEPS_PER_CHECK);
        loop {
            meter.spend(self.open + self.lines.len())?;
            let left = self.lines.remainder.len() - self.queens.len();
            if left == 0 {
                return Ok(TreeStep::Solved(self.lines.placement(&self.queens)));
            }
            if !self.count_squares(left) {
                return Ok(TreeStep::Failed);
            }
            let is_last = |line: &u32| self.counts[*line as usize] == 1;
            match self.squares[..self.open].iter().find(|square| square[..2].iter().any(is_last)) {
                Some(&forced) => self.place(forced),
                None => break,
            }
        }
        let open = &mut self.squares[..self.open];
        let Some(kept) = self.weights.prune(self.lines, &self.counts, open, &mut meter)? else {
            return Ok(TreeStep::Failed);
        };
        self.open = kept;
        if self.is_swept_away() {
            return Ok(TreeStep::Failed);
        }
        let chosen = self.weights.choose(&self.counts, &self.squares[..kept]);
        self.open -= 1;
        self.squares.swap(chosen, self.open);
        let scales = self.weights.scales.clone();
        self.choices.push(Choice { open: self.open, queens: self.queens.len(), scales });
        self.budget.fits(self.bytes(self.choices.len()))?;
        self.place(self.squares[self.open]);
        self.spent = false;
        Ok(TreeStep::Branched)
    }

    /// Whether the scan shows that there is no placement to visit from here.
    fn is_swept_away(&mut self) -> bool {
        let remainder = self.lines.remainder;
        let (most_rows, quota) = if self.scanned.is_some() { TO_COUNT } else { TO_DECIDE };
        if remainder.problem.size() > MOST_ROWS || remainder.len() - self.queens.len() > most_rows {
            return false;
        }
        let mut open = [0; MOST_ROWS];
        for square in self.squares[..self.open].iter().map(|square| self.lines.square(square)) {
            open[square.row as usize - 1] |= 1 << (square.column - 1);
        }
        // Pruning leaves each free row its heaviest square, so the rows with none are the filled ones.
        let rows = (0..).zip(open).filter(|&(_, open)| open != 0);
        let count = self.scan.count_within(rows, quota);
        match (count, &mut self.scanned) {
            (Some(count), Some(scanned)) => {
                *scanned += count;
                true
            }
            _ => count == Some(0),
        }
    }

    /// Counts each line's open squares, and tells whether all `left` rows and columns have one.
    fn count_squares(&mut self, left: usize) -> bool {
        self.counts.fill(0);
        self.squares[..self.open]
            .iter()
            .flatten()
            .for_each(|&line| self.counts[line as usize] += 1);
        self.counts[..self.lines.directions[1].end].iter().filter(|&&count| count > 0).count()
            == 2 * left
    }

    fn place(&mut self, queen: Crossing) {
        let mut kept = 0;
        for index in 0..self.open {
            let square = self.squares[index];
            self.squares.swap(index, kept);
            kept += usize::from((0..4).fold(true, |safe, way| safe & (square[way] != queen[way])));
        }
        self.open = kept;
        self.queens.push(queen);
    }

    /// Goes to the other side of the latest choice, if one is left.
    fn back_up(&mut self) -> bool {
        let Some(choice) = self.choices.pop() else { return false };
        self.queens.truncate(choice.queens);
        (self.open, self.weights.scales, self.spent) = (choice.open, choice.scales, false);
        true
    }
}
