//! Rows as CSV, and rows read back from CSV or from what `plan compare --json` printed.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use csv::StringRecord;
use pegplan_base::{input, storage};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::Row;
use crate::row::{check_format, puzzle_of};

pub const LARGEST_FILE: u64 = 1 << 30;

const HEADER: &str = "instance,encoding,solver,repeat,status,cause,actions,optimal,horizon,\
    variables,clauses,conflicts,encode_seconds,solve_seconds,seconds,timeout,seed,expected,recipe,\
    problem,engine,domain,tag,checksum,cost,cpu_seconds,peak_bytes,decisions,propagations,\
    partial_counts,cpu_timeout,max_conflicts,max_bytes,threads,solver_version,planner_version,\
    horizons,encoder,encoder_version,format";

/// A spreadsheet takes a cell that begins so for a formula, unless an apostrophe comes first.
const NEEDS_APOSTROPHE: [char; 7] = ['=', '+', '-', '@', '\t', '\r', '\''];

/// True and false, as spreadsheets save them in the languages that most often have decimal commas.
const TRUTHS: [&str; 10] =
    ["true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "prawda", "sant", "истина"];
const FALSEHOODS: [&str; 8] =
    ["false", "falsch", "faux", "falso", "onwaar", "fałsz", "falskt", "ложь"];

/// `text` as a cell that no spreadsheet takes for a formula.
pub(crate) fn as_text(text: &str) -> String {
    if text.starts_with(NEEDS_APOSTROPHE) { format!("'{text}") } else { text.to_owned() }
}

/// What the table at `path` holds before it is replaced, which is nothing if it is new or a stream.
pub(crate) fn old_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let Some(old) = storage::replaced_file(path) else { return Ok(Vec::new()) };
    input::read_bytes(std::fs::File::open(old)?, LARGEST_FILE)
}

pub(crate) fn write_csv(rows: &[Row], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{HEADER}")?;
    write_lines(rows.iter().cloned(), out)
}

pub(crate) fn write_lines(rows: impl Iterator<Item = Row>, out: &mut dyn Write) -> io::Result<()> {
    let mut lines = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    for mut row in rows {
        for text in row.free_text().into_iter().filter(|text| text.starts_with(NEEDS_APOSTROPHE)) {
            *text = as_text(text);
        }
        lines.serialize(row)?;
    }
    lines.flush()
}

/// Reads either kind of file. A last line cut short, as by a crash, is dropped.
pub fn read(text: &str) -> Result<Vec<Row>, String> {
    let mut rows =
        if text.trim_start().starts_with('{') { read_json(text) } else { read_csv(text) }?;
    for row in &mut rows {
        check_format(row.format)?;
        if row.domain.is_empty() {
            row.domain = puzzle_of(&row.problem).to_owned();
        }
        let times = [row.seconds, row.timeout, row.encode_seconds, row.solve_seconds];
        let mut times = times.into_iter().chain(row.cpu_seconds).chain(row.cpu_timeout);
        if let Some(time) = times.find(|time| !(0.0..1e20).contains(time)) {
            return Err(format!("{time} is not a number of seconds"));
        }
    }
    Ok(rows)
}

/// Of several results of one run, keeps the last of those that tell most, in the place of the
/// first. Opposite verdicts both stay, as either may be the true one. The rest come second.
pub(crate) fn best(rows: Vec<Row>) -> (Vec<Row>, Vec<Row>) {
    let (mut kept, mut places) = (Vec::<usize>::new(), FxHashMap::<_, Vec<usize>>::default());
    places.reserve(rows.len());
    for (index, row) in rows.iter().enumerate() {
        let places = places.entry(row.identity()).or_default();
        let opposes = |old: &Row| {
            old.status.is_decided() && row.status.is_decided() && old.status != row.status
        };
        match places.iter().find(|&&place| !opposes(&rows[kept[place]])) {
            Some(&place) if row.can_replace(&rows[kept[place]]) => kept[place] = index,
            Some(_) => {}
            None => {
                places.push(kept.len());
                kept.push(index);
            }
        }
    }
    if kept.len() == rows.len() {
        return (rows, Vec::new());
    }
    let mut rows: Vec<Option<Row>> = rows.into_iter().map(Some).collect();
    let best = kept.into_iter().filter_map(|index| rows[index].take()).collect();
    (best, rows.into_iter().flatten().collect())
}

fn read_json(text: &str) -> Result<Vec<Row>, String> {
    #[derive(Deserialize)]
    struct Printed {
        runs: Vec<Row>,
    }
    let mut rows = Vec::new();
    for printed in serde_json::Deserializer::from_str(text).into_iter::<Printed>() {
        match printed {
            Ok(printed) => rows.extend(printed.runs),
            Err(error) if error.is_eof() && !rows.is_empty() => break,
            Err(error) => {
                return Err(format!("it is not the output of `plan compare --json`: {error}"));
            }
        }
    }
    Ok(rows)
}

/// The table without the line `sep=;` that some spreadsheets put first.
fn without_hint(text: &str) -> &str {
    match text.split_once('\n') {
        Some((first, _)) if first.starts_with("sep=") => &text[first.len()..],
        _ => text,
    }
}

/// What separates the header's names, which a spreadsheet may have changed.
fn delimiter(text: &str) -> Option<u8> {
    let header = without_hint(text).trim_start().lines().next()?.to_ascii_lowercase();
    header.contains("solve_seconds").then(|| header.bytes().find(|byte| b",;\t".contains(byte)))?
}

fn csv_reader(text: &str) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter(text).unwrap_or(b','))
        .trim(csv::Trim::Headers)
        .flexible(true)
        .from_reader(without_hint(text).as_bytes())
}

/// The name of a column that no row has a place for.
pub(crate) fn added_column(text: &str) -> Option<String> {
    let is_ours = |name: &str| HEADER.split(',').any(|ours| ours.eq_ignore_ascii_case(name));
    let mut reader = csv_reader(text);
    reader.headers().ok()?.iter().find(|name| !name.is_empty() && !is_ours(name)).map(String::from)
}

fn read_csv(text: &str) -> Result<Vec<Row>, String> {
    if !text.trim().is_empty() && delimiter(text).is_none() {
        return Err(
            "it is not a table of results: its first line does not name their columns".into()
        );
    }
    let mut reader = csv_reader(text);
    let header = reader.headers().map_err(|error| error.to_string())?;
    let header: StringRecord = header.iter().map(str::to_ascii_lowercase).collect();
    let is_blank = |record: &csv::Result<StringRecord>| {
        record.as_ref().is_ok_and(|record| record.iter().all(|cell| cell.trim().is_empty()))
    };
    let mut records = reader.records().filter(|record| !is_blank(record)).peekable();
    let (mut rows, mut cells) = (Vec::new(), StringRecord::new());
    while let Some(record) = records.next() {
        let record = record.map_err(|error| error.to_string())?;
        let lacks_its_end = record.get(header.len() - 1).is_none_or(|end| end.trim().is_empty());
        cells.clear();
        cells.extend(header.iter().zip(&record).map(plain_cell));
        cells.set_position(record.position().cloned());
        match read_row(&cells, &header) {
            Ok(row) => rows.push(row),
            Err(_) if lacks_its_end && records.peek().is_none() && !text.ends_with('\n') => break,
            Err(fault) => return Err(fault),
        }
    }
    Ok(rows)
}

/// A cell as it was before a spreadsheet saved it in its own language.
fn plain_cell<'a>((column, cell): (&str, &'a str)) -> Cow<'a, str> {
    let cell = cell.trim();
    match column {
        "optimal" | "partial_counts" if !matches!(cell, "true" | "false") => {
            match &*cell.to_lowercase() {
                word if TRUTHS.contains(&word) => "true".into(),
                word if FALSEHOODS.contains(&word) => "false".into(),
                _ => cell.into(),
            }
        }
        // The last mark is the decimal one, and the other kind groups the thousands.
        "encode_seconds" | "solve_seconds" | "seconds" | "timeout" | "cpu_seconds"
        | "cpu_timeout" | "cost" => match cell.rfind(',') {
            None => cell.into(),
            comma if comma > cell.rfind('.') => cell.replace('.', "").replace(',', ".").into(),
            Some(_) => cell.replace(',', "").into(),
        },
        // Three zeros after the mark could be a thousand, and are left to be refused.
        "repeat" | "actions" | "horizon" | "variables" | "clauses" | "conflicts" | "seed"
        | "peak_bytes" | "decisions" | "propagations" | "max_conflicts" | "max_bytes"
        | "threads" | "format" => match cell.split_once([',', '.']) {
            Some((whole, "0" | "00")) => whole.into(),
            _ => cell.into(),
        },
        _ => cell.into(),
    }
}

fn read_row(cells: &StringRecord, header: &StringRecord) -> Result<Row, String> {
    let mut row: Row = cells.deserialize(Some(header)).map_err(|error| {
        let line = cells.position().map_or(0, csv::Position::line);
        let csv::ErrorKind::Deserialize { err, .. } = error.kind() else {
            return error.to_string();
        };
        match err.field().and_then(|field| header.get(field as usize)) {
            Some(column) => format!("line {line}, column {column}: {}", err.kind()),
            None => format!("line {line}: {}", err.kind()),
        }
    })?;
    for text in row.free_text().into_iter().filter(|text| text.starts_with('\'')) {
        text.remove(0);
    }
    Ok(row)
}

#[cfg(test)]
#[test]
fn a_table_that_a_spreadsheet_saved_reads_the_same() {
    let stored = include_str!("../../../tests/data/sat/runs.csv");
    let saved = stored.replace(",true,", ",TRUE,").replace("instance,", "\"Instance\", ") + ",,,\n";
    assert_eq!(read(&saved).unwrap(), read(stored).unwrap());
    let fault = read(&stored.replace(",true,", ",yes,")).unwrap_err();
    assert!(fault.starts_with("line 2, column optimal"), "{fault}");
    assert!(read(stored.replace(",true,", ",yes,").trim_end()).is_err());

    for (hint, delimiter) in [("", b','), ("", b';'), ("", b'\t'), ("sep=;\n", b';')] {
        let mut saved = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::from(hint));
        let mut table = csv::ReaderBuilder::new().has_headers(false).from_reader(stored.as_bytes());
        for record in table.records().map(Result::unwrap) {
            let cells = record.iter().map(|cell| match cell {
                "true" => "WAHR".into(),
                "0.000074" => "7,40E-05".into(),
                "55" => "55,00".into(),
                _ => cell.replace('.', ","),
            });
            saved.write_record(cells).unwrap();
        }
        let saved = String::from_utf8(saved.into_inner().unwrap()).unwrap();
        assert_eq!(read(&saved).unwrap(), read(stored).unwrap(), "{saved}");
    }
}
