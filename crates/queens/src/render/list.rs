//! Placements as they are found: a line or a board for each, or one JSON object for all.

use std::io::{self, BufWriter, Write};
use std::time::Duration;

use web_time::Instant;

use super::board::write_text;
use crate::records::PlacementList;
use crate::{Placement, Problem, Tally};

/// Placements that come at least this far apart are passed on at once.
const SLOW: Duration = Duration::from_millis(2);

#[derive(Clone, Copy, PartialEq)]
pub enum ListForm {
    Lines,
    Boards { unicode: bool },
    Json,
}

pub struct PlacementWriter<'a, W: Write> {
    problem: &'a Problem,
    form: ListForm,
    out: BufWriter<W>,
    json: PlacementList,
    last_written: Instant,
}

impl<'a, W: Write> PlacementWriter<'a, W> {
    pub fn new(problem: &'a Problem, form: ListForm, out: W) -> Self {
        let out = BufWriter::with_capacity(1 << 16, out);
        Self { problem, form, out, json: PlacementList::default(), last_written: Instant::now() }
    }

    pub fn write(&mut self, placement: &Placement) -> io::Result<()> {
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

    pub fn close(mut self, counts: &Tally) -> io::Result<()> {
        if self.form == ListForm::Json {
            self.json.close(self.problem, counts, &mut self.out)?;
        }
        self.out.flush()
    }
}
