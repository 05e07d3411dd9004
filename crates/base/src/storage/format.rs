//! The kinds of file that are written: the endings that promise each, and how each is recognised.

use std::path::Path;

/// What [`Format::PddlFolder`] holds.
pub const PDDL_FILES: [&str; 2] = ["domain.pddl", "problem.pddl"];
/// The first line of both. Nothing else tells them from PDDL that a person wrote.
pub const PDDL_MARK: &str = "; Written by plan --pddl, which may replace a file that begins so.";
/// How a [`Format::Task`] begins.
pub const TASK_MARK: &str = r#"{"kind":"pegplan-task","#;
/// What [`Format::FormulaFolder`] holds beside its formulas.
pub const MANIFEST: &str = "manifest.csv";

/// What one flag writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Plan,
    Svg,
    Plot,
    Html,
    /// The games of `plan table`.
    Csv,
    Runs,
    Horizons,
    Manifest,
    Dimacs,
    Drat,
    Task,
    Certificate,
    Pddl,
    PddlFolder,
    FormulaFolder,
}

/// A language of files, and its endings with the usual one first.
pub(super) type Language = (&'static str, &'static [&'static str]);

const TEXT: Language = ("plain text", &["txt"]);
const SVG: Language = ("SVG", &["svg"]);
const HTML: Language = ("HTML", &["html", "htm"]);
const CSV: Language = ("CSV", &["csv"]);
const DIMACS: Language = ("DIMACS", &["cnf", "dimacs", "icnf", "wcnf"]);
const JSON: Language = ("JSON", &["json", "jsonl"]);
const DRAT: Language = ("DRAT", &["drat", "drup"]);

/// An ending that is not here promises nothing, and every format is plain text too.
const PROMISES: &[Language] = &[
    SVG,
    HTML,
    CSV,
    DIMACS,
    DRAT,
    ("a compressed file", &["gz", "xz", "bz2", "zst", "lz4", "lzma", "svgz"]),
    ("an archive", &["zip", "7z", "tar", "tgz"]),
    ("a bitmap", &["png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff"]),
    ("a document", &["pdf", "eps", "ps", "tex", "doc", "docx", "odt"]),
    ("another kind of table", &["xls", "xlsx", "ods", "tsv", "parquet"]),
    JSON,
    ("another kind of formula", &["qdimacs", "opb", "smt2"]),
    ("another kind of proof", &["lrat", "frat"]),
];

pub(super) fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The ending in lower case, or the one before it if it is that of a compressed formula.
pub fn inner_ending(path: &Path) -> String {
    let is_compressed = matches!(&*ending(path), "gz" | "xz");
    if is_compressed { ending(&path.with_extension("")) } else { ending(path) }
}

impl Format {
    /// What a message calls such a file, and its language.
    pub(super) fn described(self) -> (&'static str, Language) {
        match self {
            Self::Plan => ("a plan", TEXT),
            Self::Svg => ("a drawing by this program", SVG),
            Self::Plot => ("a plot of runs", SVG),
            Self::Html => ("a page by this program", HTML),
            Self::Csv => ("a table of games", CSV),
            Self::Runs => ("a table of runs", CSV),
            Self::Horizons => ("a table of horizons", CSV),
            Self::Manifest => ("a manifest of formulas", CSV),
            Self::Dimacs => ("a formula by this program", DIMACS),
            Self::Drat => ("a DRAT proof", DRAT),
            Self::Task => ("a task by this program", JSON),
            Self::Certificate => ("a certificate", JSON),
            Self::Pddl => ("PDDL marked as this program's", TEXT),
            Self::PddlFolder | Self::FormulaFolder => ("a folder", TEXT),
        }
    }

    /// Whether a file that begins with these whole lines is of this kind.
    pub fn recognises(self, head: &str) -> bool {
        let lines = || head.lines().map(str::trim).filter(|line| !line.is_empty());
        let first = lines().next().unwrap_or_default();
        // A table with a column added holds the user's work.
        let has_columns = |start, end| first.starts_with(start) && first.ends_with(end);
        match self {
            Self::Plan => {
                let code = lines().filter_map(|line| line.split(';').next()).map(str::trim);
                let mut steps = code.filter(|step| !step.is_empty()).peekable();
                (steps.peek().is_some()
                    || first.starts_with("; cost = ")
                    || first.starts_with("; Makespan: "))
                    && steps.all(is_step)
            }
            Self::Svg => first.starts_with("<svg xmlns=") && head.contains(crate::svg::STYLE),
            Self::Plot => first.starts_with("<svg width=") && head.contains(r#"dy="0.76em""#),
            Self::Html => head.contains(r#"img-src data:">"#) && head.contains(r#"href="data:,""#),
            Self::Csv => has_columns("vacant,goal,", ",lower_bound,solution"),
            Self::Horizons => [",propagations,solve_seconds", ",solve_seconds,checksum,encoder"]
                .into_iter()
                .any(|end| has_columns("instance,encoding,", end)),
            Self::Manifest => has_columns("file,instance,", ",conflicts,recipe"),
            // It is read and added to, so a spreadsheet may have saved it, after a line of its own.
            Self::Runs => {
                let mut headers = lines().take(2).map(str::to_ascii_lowercase);
                headers.any(|header| header.contains("encode_seconds"))
            }
            Self::Dimacs => first.starts_with("c pegplan-cnf "),
            Self::Drat => !first.is_empty() && lines().all(is_lemma),
            Self::Task => first.starts_with(TASK_MARK),
            Self::Certificate => first.starts_with(r#"{"kind":"pegplan-certificate","#),
            Self::Pddl => first == PDDL_MARK,
            Self::PddlFolder | Self::FormulaFolder => false,
        }
    }

    /// Fails if the ending of `path` promises something else. The message follows a flag's name.
    pub(super) fn check_ending(self, path: &Path) -> Result<(), String> {
        let ending = match self {
            Self::PddlFolder | Self::FormulaFolder => return Ok(()),
            Self::Dimacs => inner_ending(path),
            _ => ending(path),
        };
        let (written, endings) = self.described().1;
        match PROMISES.iter().find(|(_, endings)| endings.contains(&&*ending)) {
            Some(&(promised, _)) if promised != written => Err(format!(
                "writes {written}, but a name ending in .{ending} promises {promised}; \
                 end it in .{}, and convert the file afterwards if need be",
                endings[0]
            )),
            _ => Ok(()),
        }
    }
}

/// It may have a time before it and a duration after it.
fn is_step(line: &str) -> bool {
    let is_numeric = |it: char| it.is_ascii_digit() || ".:[] ".contains(it);
    let inside =
        line.trim_matches(is_numeric).strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    inside.is_some_and(|words| !words.contains(['(', ')']))
}

fn is_lemma(line: &str) -> bool {
    let literals = line.trim_start_matches("d ").strip_suffix('0').map(str::split_whitespace);
    (line == "0" || line.ends_with(" 0"))
        && literals.is_some_and(|mut all| all.all(|lit| lit.parse::<i32>().is_ok_and(|it| it != 0)))
}
