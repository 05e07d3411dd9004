//! Runs as they end, and their summary, on standard output.

use std::io::{self, Write};

use crate::experiment::{Row, RunStatus, Summary, results};
use crate::storage::unless_reader_left;
use crate::text::printable;

#[derive(Clone, Copy)]
pub(super) enum RowFormat {
    Table,
    Csv,
    Nothing,
}

/// The list of runs. Its widths are fixed first, so that each line can be printed as its run ends.
pub(super) struct Listing {
    layout: RowFormat,
    widths: [usize; 3],
    pub(super) reader_left: bool,
}

fn width<'a>(heading: &'a str, cells: impl Iterator<Item = &'a str>) -> usize {
    cells.chain([heading]).map(|cell| printable(cell).chars().count()).max().unwrap_or(0).min(200)
}

fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or("-".into(), |value| value.to_string())
}

fn seconds(time: f64) -> String {
    format!("{time:.3}")
}

impl Listing {
    /// Prints the heading of a list wide enough for `rows`.
    pub(super) fn start(layout: RowFormat, rows: &[Row], out: &mut dyn Write) -> io::Result<Self> {
        let widths = [
            width("instance", rows.iter().map(|row| &*row.instance)),
            width("encoding", rows.iter().map(|row| &*row.encoding)),
            width("solver", rows.iter().map(|row| &*row.solver)),
        ];
        let mut listing = Self { layout, widths, reader_left: false };
        let names = ["instance", "encoding", "solver"];
        let figures = ["horizon", "variables", "clauses", "conflicts", "encode s", "solve s"];
        listing.reader_left = !unless_reader_left(out, |out| match layout {
            RowFormat::Table => listing.line(names, "status", figures.map(String::from), out),
            RowFormat::Csv => results::write_csv(&[], out),
            RowFormat::Nothing => Ok(()),
        })?;
        Ok(listing)
    }

    pub(super) fn print(&mut self, row: &Row, out: &mut dyn Write) -> io::Result<()> {
        self.reader_left |= !unless_reader_left(out, |out| match self.layout {
            RowFormat::Table => self.aligned(row, out),
            RowFormat::Csv => results::append_csv(&row.printable(), out),
            RowFormat::Nothing => Ok(()),
        })?;
        Ok(())
    }

    fn aligned(&self, row: &Row, out: &mut dyn Write) -> io::Result<()> {
        let status = match (row.status, row.cause.as_deref()) {
            (RunStatus::Unknown, Some("time")) => "timeout",
            (RunStatus::Unknown, Some("memory")) => "memory",
            (status, _) => status.name(),
        };
        let figures = [
            row.horizon.to_string(),
            row.variables.to_string(),
            row.clauses.to_string(),
            or_dash(row.conflicts),
            seconds(row.encode_seconds),
            seconds(row.solve_seconds),
        ];
        self.line([&row.instance, &row.encoding, &row.solver], status, figures, out)
    }

    fn line(
        &self,
        names: [&str; 3],
        status: &str,
        figures: [String; 6],
        out: &mut dyn Write,
    ) -> io::Result<()> {
        for (name, width) in names.into_iter().zip(self.widths) {
            write!(out, "{:<width$}  ", printable(name))?;
        }
        write!(out, "{status:<10}")?;
        figures.iter().try_for_each(|figure| write!(out, " {figure:>9}"))?;
        writeln!(out)
    }
}

pub(super) fn print_summary(summaries: &[Summary], out: &mut impl Write) -> io::Result<()> {
    let first = width("encoding", summaries.iter().map(|summary| &*summary.encoding));
    let second = width("solver", summaries.iter().map(|summary| &*summary.solver));
    let heading = ["encoding", "solver", "solved", "median s", "slowest s", "PAR-2 s"];
    let cells = |summary: &Summary| {
        [
            printable(&summary.encoding),
            printable(&summary.solver),
            format!("{}/{}", summary.solved, summary.runs),
            or_dash(summary.median.map(seconds)),
            or_dash(summary.times.get(summary.runs - 1).copied().map(seconds)),
            or_dash(summary.par2.map(seconds)),
        ]
    };
    writeln!(out)?;
    for [encoding, solver, figures @ ..] in
        [heading.map(String::from)].into_iter().chain(summaries.iter().map(cells))
    {
        write!(out, "{encoding:<first$}  {solver:<second$}")?;
        figures.iter().try_for_each(|figure| write!(out, " {figure:>10}"))?;
        writeln!(out)?;
    }
    writeln!(
        out,
        "\nSolved includes proved impossible. PAR-2 is the mean time, with twice the timeout for a run not solved."
    )
}
