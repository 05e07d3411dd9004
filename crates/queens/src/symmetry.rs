//! One placement for each set of rotations and reflections.

use std::ops::ControlFlow;

use pegplan_base::Error;

use super::{Options, Placement, Problem, Tally};

impl Placement {
    /// The eight rotations and reflections of a legal placement.
    fn images(&self) -> impl Iterator<Item = Self> {
        let n = self.columns.len() as u32;
        (0..8).map(move |symmetry| {
            let flipped = |line, bit: u8| if symmetry & bit == 0 { line } else { n + 1 - line };
            let mut columns = vec![0; n as usize];
            for queen in self.queens() {
                let (row, column) = (flipped(queen.row, 1), flipped(queen.column, 2));
                let (row, column) = if symmetry & 4 == 0 { (row, column) } else { (column, row) };
                columns[row as usize - 1] = column;
            }
            Self { columns }
        })
    }
}

impl Problem {
    /// As [`Problem::for_each`], but of the solutions that are images of each other it visits only
    /// the least. No placement is remembered.
    pub(crate) fn for_each_distinct(
        &self,
        options: &Options,
        mut visit: impl FnMut(&Placement) -> ControlFlow<()>,
    ) -> Result<Tally, Error> {
        let mut distinct = 0;
        let mut counts = self.for_each(options, |placement| {
            // Given queens and blocked squares may rule an image out.
            if placement.images().any(|image| image < *placement && self.check(&image) == Ok(None))
            {
                return ControlFlow::Continue(());
            }
            distinct += 1;
            visit(placement)
        })?;
        counts.distinct = counts.count().map(|_| distinct);
        Ok(counts)
    }

    /// As [`Problem::count`], but up to symmetry on a board that is not empty too.
    pub(crate) fn count_distinct(&self, options: &Options) -> Result<Tally, Error> {
        match self.is_plain() {
            true => self.count(options),
            false => self.for_each_distinct(options, |_| ControlFlow::Continue(())),
        }
    }
}
