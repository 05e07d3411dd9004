//! The summary as a table: aligned text, Markdown or LaTeX.

use std::io::{self, Write};

use itertools::Itertools;
use pegplan_base::text::printable;

use crate::{Figure, Findings, Summary};

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum TableFormat {
    Text,
    #[cfg_attr(feature = "cli", value(alias = "md"))]
    Markdown,
    #[cfg_attr(feature = "cli", value(alias = "tex"))]
    Latex,
}

/// Beyond this, a name pushes its own line out and not the whole column.
pub(crate) const WIDEST_COLUMN: usize = 200;

struct Table {
    headings: Vec<String>,
    /// How many columns, from the left, hold names and not figures.
    names: usize,
    /// The rows of each group.
    blocks: Vec<Vec<Vec<String>>>,
    notes: Vec<String>,
}

/// With `figures` as further columns. If it `is_matrix`, it has a column for each line instead.
pub fn write(
    findings: &Findings,
    format: TableFormat,
    figures: &[Figure],
    is_matrix: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut table = if is_matrix { Table::matrix } else { Table::of }(findings, figures);
    if is_matrix {
        let names = figures.iter().map(|figure| figure.heading()).join(" / ");
        let cell = if figures.is_empty() { "the median" } else { &names };
        table.notes.insert(0, format!("Each cell is {cell}, or a dash for not solved."));
    }
    if !figures.is_empty() {
        let means = "Sizes, costs and parts of the time are means over the runs that all lines \
                     solved, ignoring lines that solved none.";
        table.notes.push(means.into());
    }
    match format {
        TableFormat::Text => table.write_text(out),
        TableFormat::Markdown => table.write_markdown(out),
        TableFormat::Latex => table.write_latex(out),
    }
}

pub(crate) fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or("-".into(), |value| value.to_string())
}

pub(crate) fn mebibytes(bytes: Option<u64>) -> String {
    or_dash(bytes.map(|bytes| bytes.div_ceil(1 << 20)))
}

/// The least and the most of `values`.
fn range<T: PartialOrd + Copy>(values: Option<Vec<T>>, shown: impl Fn(T) -> String) -> String {
    let ends = values.into_iter().flatten().minmax().into_option();
    or_dash(ends.map(|(least, most)| [shown(least), shown(most)].iter().dedup().join(" to ")))
}

fn figure_cells(summary: &Summary, figures: &[Figure]) -> Vec<String> {
    let cell = |figure: &Figure| or_dash(summary.figures[figure].map(|mean| figure.shown(mean)));
    figures.iter().map(cell).collect()
}

fn grouping_names(findings: &Findings) -> impl Iterator<Item = String> {
    findings.groupings.iter().map(|grouping| format!("{grouping:?}").to_lowercase())
}

impl Table {
    /// A row for each group, and a column for each line.
    fn matrix(findings: &Findings, figures: &[Figure]) -> Self {
        let cell = |summary: &Summary| match figures {
            [] => or_dash(summary.median.map(|median| findings.measure.shown(median))),
            _ => figure_cells(summary, figures).join(" / "),
        };
        let row = |names: &[String], summaries: &[Summary]| {
            names.iter().map(|name| printable(name)).chain(summaries.iter().map(cell)).collect()
        };
        let groups = findings.groups.iter().map(|group| row(&group.names, &group.summary));
        let names = findings.groupings.len();
        let labels = findings.summary.iter().map(|summary| summary.label.clone());
        Self {
            headings: grouping_names(findings).chain(labels).collect(),
            names,
            blocks: vec![
                groups.collect(),
                vec![row(&vec!["all".into(); names], &findings.summary)],
            ],
            notes: notes(findings),
        }
    }

    fn of(findings: &Findings, further: &[Figure]) -> Self {
        let has_unconfirmed = findings.summary.iter().any(|summary| summary.unconfirmed > 0);
        let has_seeds = findings.summary.iter().any(|summary| !summary.seeds.is_empty());
        let shown = |amount: f64| findings.measure.shown(amount);
        let cells = |summary: &Summary| {
            let mut cells =
                vec![summary.label.clone(), format!("{}/{}", summary.solved, summary.runs)];
            cells.extend(has_unconfirmed.then(|| summary.unconfirmed.to_string()));
            cells.extend(
                [summary.median, summary.worst, summary.par2].map(|it| or_dash(it.map(shown))),
            );
            if has_seeds {
                let solved = summary.seeds.iter().map(|seed| Some(seed.solved)).collect();
                cells.push(range(solved, |solved: usize| solved.to_string()));
                cells.push(range(summary.seeds.iter().map(|seed| seed.par2).collect(), shown));
            }
            cells.extend(figure_cells(summary, further));
            cells.push(mebibytes(summary.peak_bytes));
            cells
        };
        let block = |names: &[String], summaries: &[Summary]| {
            let row = |(line, summary): (usize, &Summary)| {
                let names =
                    names.iter().map(|name| if line == 0 { printable(name) } else { "".into() });
                names.chain(cells(summary)).collect()
            };
            summaries.iter().enumerate().map(row).collect()
        };
        let groups = findings.groups.iter().map(|group| block(&group.names, &group.summary));
        let all = block(&vec!["all".into(); findings.groupings.len()], &findings.summary);

        let mut figures = vec!["line", "solved"];
        figures.extend(has_unconfirmed.then_some("unconfirmed"));
        figures.extend(["median", "worst", "PAR-2"]);
        figures.extend(["solved by seed", "PAR-2 by seed"].iter().filter(|_| has_seeds));
        figures.extend(further.iter().map(|figure| figure.heading()));
        figures.push("MiB");
        Self {
            headings: grouping_names(findings)
                .chain(figures.into_iter().map(String::from))
                .collect(),
            names: findings.groupings.len() + 1,
            blocks: groups.chain([all]).collect(),
            notes: notes(findings),
        }
    }

    fn rows(&self) -> impl Iterator<Item = &Vec<String>> {
        std::iter::once(&self.headings).chain(self.blocks.iter().flatten())
    }

    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let width = |column: usize| self.rows().map(|row| row[column].chars().count()).max();
        let widths = (0..self.headings.len()).filter_map(width).collect_vec();
        for row in self.rows() {
            let mut cells = row.iter().enumerate().map(|(column, cell)| {
                let width = widths[column].min(WIDEST_COLUMN);
                if column < self.names {
                    format!("{cell:<width$}")
                } else {
                    format!("{cell:>width$}")
                }
            });
            writeln!(out, "{}", cells.join("  "))?;
        }
        writeln!(out, "\n{}", self.notes.join("\n"))
    }

    fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        for (place, row) in self.rows().enumerate() {
            writeln!(out, "| {} |", row.iter().map(|cell| markdown(cell)).join(" | "))?;
            if place == 0 {
                let figures = self.headings.len() - self.names;
                writeln!(out, "|{}{}", " --- |".repeat(self.names), " ---: |".repeat(figures))?;
            }
        }
        writeln!(out, "\n{}", self.notes.iter().map(|note| markdown(note)).join("\n"))
    }

    /// A `tabular` that needs no package, under the notes as comments from which to write a caption.
    fn write_latex(&self, out: &mut dyn Write) -> io::Result<()> {
        self.notes.iter().try_for_each(|note| writeln!(out, "% {note}"))?;
        let figures = self.headings.len() - self.names;
        writeln!(out, r"\begin{{tabular}}{{{}{}}}", "l".repeat(self.names), "r".repeat(figures))?;
        for block in [&vec![self.headings.clone()]].into_iter().chain(&self.blocks) {
            writeln!(out, r"\hline")?;
            for row in block {
                writeln!(out, r"{} \\", row.iter().map(|cell| latex(cell)).join(" & "))?;
            }
        }
        writeln!(out, "\\hline\n\\end{{tabular}}")
    }
}

fn notes(findings: &Findings) -> Vec<String> {
    let limit = match findings.limits.in_words() {
        Some(limit) => format!(
            "The limit is {limit}, and PAR-2 is the mean with twice the limit for a run not solved."
        ),
        None => "There is no limit, and PAR-2 is the mean.".into(),
    };
    let mut notes = vec![
        format!("Figures are {}. Solved includes proved impossible.", findings.measure.unit()),
        limit,
    ];
    if !findings.shared.is_empty() {
        notes.push(format!("Every SAT line has: {}.", findings.shared));
    }
    notes.extend(findings.warnings.iter().map(|warning| format!("Warning: {warning}")));
    notes
}

fn markdown(text: &str) -> String {
    let escape = |character| r"\`*_[]<>|&~$".contains(character).then_some('\\');
    text.chars().flat_map(|character| escape(character).into_iter().chain([character])).collect()
}

fn latex(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', character]),
            '\\' => escaped.push_str(r"\textbackslash{}"),
            '^' => escaped.push_str(r"\textasciicircum{}"),
            '~' => escaped.push_str(r"\textasciitilde{}"),
            '<' => escaped.push_str(r"\textless{}"),
            '>' => escaped.push_str(r"\textgreater{}"),
            '|' => escaped.push_str(r"\textbar{}"),
            '"' => escaped.push_str(r#"\texttt{"}"#),
            // The `\\` of the row before would take these for its arguments.
            '[' | '*' if escaped.trim().is_empty() => escaped.extend(['{', character, '}']),
            // These would join the character before them in a dash or a quotation mark.
            '-' | '`' | '\'' | ',' if escaped.ends_with([character, '!', '?']) => {
                escaped.extend(['{', '}', character]);
            }
            _ => escaped.push(character),
        }
    }
    escaped
}
