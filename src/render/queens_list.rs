//! Placements as they are found: a line or a board for each, or one JSON object for all.

use std::io::{self, BufWriter, Write};
use std::time::Duration;

use web_time::Instant;

use super::queens::write_text;
use crate::queens::records::PlacementList;
use crate::queens::{Placement, Problem, Tally};

/// Placements that come at least this far apart are passed on at once.
const SLOW: Duration = Duration::from_millis(2);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ListForm {
    Lines,
    Boards { unicode: bool },
    Json,
}

pub(crate) struct PlacementWriter<'a, W: Write> {
    problem: &'a Problem,
    form: ListForm,
    out: BufWriter<W>,
    json: PlacementList,
    last_written: Instant,
}

impl<'a, W: Write> PlacementWriter<'a, W> {
    pub(crate) fn new(problem: &'a Problem, form: ListForm, out: W) -> Self {
        let out = BufWriter::with_capacity(1 << 16, out);
        Self { problem, form, out, json: PlacementList::default(), last_written: Instant::now() }
    }

    pub(crate) fn write(&mut self, placement: &Placement) -> io::Result<()> {
        let out = &mut self.out;
        match self.form {
            ListForm::Lines => writeln!(out, "{placement}")?,
            ListForm::Boards { unicode } => {
                writeln!(out, "{placement}")?;
                write_text(self.problem, placement, unicode, out)?;
                writeln!(out)?;
            }
            ListForm::Json => self.json.write(placement, out)?,
        }
        let before = std::mem::replace(&mut self.last_written, Instant::now());
        if self.last_written - before >= SLOW { out.flush() } else { Ok(()) }
    }

    pub(crate) fn close(mut self, counts: &Tally) -> io::Result<()> {
        if self.form == ListForm::Json {
            self.json.close(self.problem, counts, &mut self.out)?;
        }
        self.out.flush()
    }
}
