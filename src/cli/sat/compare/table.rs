//! Runs and their summary as aligned text.

use std::io::{self, Write};

use crate::experiment::{Row, Status, Summary};
use crate::text::printable;

/// The table of runs. Its widths are fixed first, so that each line can be printed as its run ends.
pub(super) struct RunTable {
    widths: [usize; 3],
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

impl RunTable {
    /// Prints the heading of a table wide enough for `rows`.
    pub(super) fn start(rows: &[Row], out: &mut impl Write) -> io::Result<Self> {
        let widths = [
            width("instance", rows.iter().map(|row| &*row.instance)),
            width("encoding", rows.iter().map(|row| &*row.encoding)),
            width("solver", rows.iter().map(|row| &*row.solver)),
        ];
        let table = Self { widths };
        let figures = ["horizon", "variables", "clauses", "conflicts", "encode s", "solve s"];
        table.line(["instance", "encoding", "solver"], "status", figures.map(String::from), out)?;
        Ok(table)
    }

    pub(super) fn print(&self, row: &Row, out: &mut impl Write) -> io::Result<()> {
        let status = match (row.status, row.cause.as_deref()) {
            (Status::Unknown, Some("time")) => "timeout",
            (Status::Unknown, Some("memory")) => "memory",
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
        out: &mut impl Write,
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
