//! The formats that are written, and the endings by which a file's name promises a format.

use std::path::Path;

/// What [`Format::PddlFolder`] holds.
pub const PDDL_FILES: [&str; 2] = ["domain.pddl", "problem.pddl"];
/// What [`Format::FormulaFolder`] holds beside its formulas.
pub const MANIFEST: &str = "manifest.csv";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Text with no ending of its own.
    Text,
    Svg,
    Html,
    Csv,
    Dimacs,
    Drat,
    PddlFolder,
    FormulaFolder,
}

/// Each format that is written, its name, and its endings with the usual one first. A row with no
/// format lists endings that nothing writes. An ending that is not here promises nothing.
const ENDINGS: &[(Option<Format>, &str, &[&str])] = &[
    (Some(Format::Text), "plain text", &["txt"]),
    (Some(Format::Svg), "SVG", &["svg"]),
    (Some(Format::Html), "HTML", &["html", "htm"]),
    (Some(Format::Csv), "CSV", &["csv"]),
    (Some(Format::Dimacs), "DIMACS", &["cnf", "dimacs", "icnf", "wcnf"]),
    (Some(Format::Drat), "DRAT", &["drat", "drup"]),
    (None, "a compressed file", &["gz", "xz", "bz2", "zst", "lz4", "lzma", "svgz"]),
    (None, "an archive", &["zip", "7z", "tar", "tgz"]),
    (None, "a bitmap", &["png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff"]),
    (None, "a document", &["pdf", "eps", "ps", "tex", "doc", "docx", "odt"]),
    (None, "another kind of table", &["xls", "xlsx", "ods", "tsv", "parquet"]),
    (None, "JSON", &["json", "jsonl"]),
    (None, "another kind of formula", &["qdimacs", "opb", "smt2"]),
    (None, "another kind of proof", &["lrat", "frat"]),
];

/// The ways in which a formula may be compressed.
#[derive(Clone, Copy)]
pub(super) enum Compression {
    Gzip,
    Xz,
}

impl Compression {
    pub(super) fn of(path: &Path) -> Option<Self> {
        match &*ending(path) {
            "gz" => Some(Self::Gzip),
            "xz" => Some(Self::Xz),
            _ => None,
        }
    }
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The ending in lower case, or the one before it if it is that of a [`Compression`].
pub fn inner_ending(path: &Path) -> String {
    Compression::of(path).map_or_else(|| ending(path), |_| ending(&path.with_extension("")))
}

impl Format {
    /// Fails if the ending of `path` promises something else. The message follows a flag's name.
    pub(super) fn check_ending(self, path: &Path) -> Result<(), String> {
        let ending = if self == Self::Dimacs { inner_ending(path) } else { ending(path) };
        let written = ENDINGS.iter().find(|(format, ..)| *format == Some(self));
        let promised = ENDINGS.iter().find(|(_, _, endings)| endings.contains(&&*ending));
        match (written, promised) {
            // Every format is plain text too.
            (_, Some((Some(format), ..))) if [self, Self::Text].contains(format) => Ok(()),
            (Some((_, written, endings)), Some((_, promised, _))) => Err(format!(
                "writes {written}, but a name ending in .{ending} promises {promised}; \
                 end it in .{}, and convert the file afterwards if need be",
                endings[0]
            )),
            _ => Ok(()),
        }
    }
}
