//! The list of runs, whose widths are fixed first so that each line can be printed as its run ends.

use std::io::{self, Write};

use pegplan_base::text::printable;

use crate::table::{WIDEST_COLUMN, mebibytes, or_dash};
use crate::{Lines, Measure, Row, RunStatus, results};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RowFormat {
    Aligned,
    Csv,
    Nothing,
}

pub struct Listing<'a> {
    format: RowFormat,
    lines: Lines<'a>,
    widths: [usize; 2],
}

fn width<'a>(heading: &'a str, cells: impl Iterator<Item = &'a str>) -> usize {
    cells.chain([heading]).map(|cell| cell.chars().count()).max().unwrap_or(0).min(WIDEST_COLUMN)
}

impl<'a> Listing<'a> {
    /// A list for the runs of `rows`.
    pub fn new(format: RowFormat, rows: &'a [Row]) -> Self {
        let lines = Lines::of(rows);
        let widths = [
            width("instance", rows.iter().map(|row| &*row.instance)),
            width("line", lines.labels.iter().map(String::as_str)),
        ];
        Self { format, lines, widths }
    }

    pub fn write_heading(&self, out: &mut dyn Write) -> io::Result<()> {
        let figures = ["horizon", "variables", "clauses", "conflicts", "seconds", "cpu s", "MiB"];
        match self.format {
            RowFormat::Aligned => {
                self.line(["instance", "line"], "status", figures.map(String::from), out)
            }
            RowFormat::Csv => results::write_csv(&[], out),
            RowFormat::Nothing => Ok(()),
        }
    }

    pub fn write<'r>(
        &self,
        rows: impl IntoIterator<Item = &'r Row>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut rows = rows.into_iter();
        match self.format {
            RowFormat::Aligned => rows.try_for_each(|row| self.aligned(row, out)),
            RowFormat::Csv => results::write_lines(rows.map(Row::printable), out),
            RowFormat::Nothing => Ok(()),
        }
    }

    fn aligned(&self, row: &Row, out: &mut dyn Write) -> io::Result<()> {
        let status = match (row.status, row.cause.as_deref()) {
            (RunStatus::Unknown, Some("time" | "cpu-time")) => "timeout",
            (RunStatus::Unknown, Some(cause @ ("memory" | "conflicts"))) => cause,
            (status, _) => status.name(),
        };
        let of_formula = |figure: usize| or_dash(row.is_sat().then_some(figure));
        let mark = if row.partial_counts { "+" } else { "" };
        let figures = [
            of_formula(row.horizon),
            of_formula(row.variables),
            of_formula(row.clauses),
            or_dash(row.conflicts.map(|conflicts| format!("{conflicts}{mark}"))),
            Measure::Seconds.shown(row.seconds),
            or_dash(row.cpu_seconds.map(|seconds| Measure::CpuSeconds.shown(seconds))),
            mebibytes(row.peak_bytes),
        ];
        let label = &self.lines.labels[self.lines.place(row)];
        self.line([&printable(&row.instance), label], status, figures, out)
    }

    fn line(
        &self,
        names: [&str; 2],
        status: &str,
        figures: [String; 7],
        out: &mut dyn Write,
    ) -> io::Result<()> {
        for (name, width) in names.into_iter().zip(self.widths) {
            write!(out, "{name:<width$}  ")?;
        }
        write!(out, "{status:<10}")?;
        figures.iter().try_for_each(|figure| write!(out, " {figure:>9}"))?;
        writeln!(out)
    }
}
