//! Rows as CSV, and rows read back from CSV or from what `plan compare --json` printed.

use std::collections::HashMap;
use std::io::{self, Write};

use csv::StringRecord;
use serde::Deserialize;

use super::Row;
use super::run::check_format;

const HEADER: &str = "instance,encoding,solver,repeat,status,cause,actions,optimal,horizon,\
    variables,clauses,conflicts,encode_seconds,solve_seconds,seconds,timeout,seed,expected,recipe,\
    problem,format";

/// A spreadsheet takes a cell that begins so for a formula, unless an apostrophe comes first.
const NEEDS_APOSTROPHE: [char; 7] = ['=', '+', '-', '@', '\t', '\r', '\''];

fn free_text(row: &mut Row) -> [&mut String; 3] {
    [&mut row.instance, &mut row.encoding, &mut row.solver]
}

pub(crate) fn write_csv(rows: &[Row], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{HEADER}")?;
    rows.iter().try_for_each(|row| append_csv(row, out))
}

/// Writes one line, in one piece.
pub(crate) fn append_csv(row: &Row, out: &mut dyn Write) -> io::Result<()> {
    let mut row = row.clone();
    for text in free_text(&mut row).into_iter().filter(|text| text.starts_with(NEEDS_APOSTROPHE)) {
        text.insert(0, '\'');
    }
    let mut line = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    line.serialize(row)?;
    out.write_all(&line.into_inner().map_err(|error| error.into_error())?)
}

/// Reads either kind of file. A last line cut short, as by a crash, is dropped.
pub(crate) fn read(text: &str) -> Result<Vec<Row>, String> {
    let rows = if text.trim_start().starts_with('{') { read_json(text) } else { read_csv(text) }?;
    for row in &rows {
        check_format(row.format)?;
        let times = [row.seconds, row.timeout, row.encode_seconds, row.solve_seconds];
        if let Some(time) = times.into_iter().find(|time| !(0.0..1e20).contains(time)) {
            return Err(format!("{time} is not a number of seconds"));
        }
    }
    Ok(rows)
}

/// Of several results of one run, keeps the last, in the place of the first.
pub(crate) fn latest(rows: impl IntoIterator<Item = Row>) -> Vec<Row> {
    let (mut kept, mut places) = (Vec::new(), HashMap::new());
    for row in rows {
        match *places.entry(row.identity()).or_insert(kept.len()) {
            place if place == kept.len() => kept.push(row),
            place => kept[place] = row,
        }
    }
    kept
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

pub(crate) fn is_csv(text: &str) -> bool {
    text.trim().is_empty() || delimiter(text).is_some()
}

/// What separates the header's names, which a spreadsheet may have changed.
fn delimiter(text: &str) -> Option<u8> {
    let header = text.trim_start().lines().next()?.to_ascii_lowercase();
    header.contains("solve_seconds").then(|| header.bytes().find(|byte| b",;\t".contains(byte)))?
}

fn read_csv(text: &str) -> Result<Vec<Row>, String> {
    if !is_csv(text) {
        return Err(
            "it is not a table of results: its first line does not name their columns".into()
        );
    }
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter(text).unwrap_or(b','))
        .trim(csv::Trim::All)
        .flexible(true)
        .from_reader(text.as_bytes());
    let header = reader.headers().map_err(|error| error.to_string())?;
    let header: StringRecord = header.iter().map(str::to_ascii_lowercase).collect();
    let is_blank = |record: &csv::Result<StringRecord>| {
        record.as_ref().is_ok_and(|record| record.iter().all(str::is_empty))
    };
    let mut records = reader.records().filter(|record| !is_blank(record)).peekable();
    let mut rows = Vec::new();
    while let Some(record) = records.next() {
        match record
            .map_err(|error| error.to_string())
            .and_then(|record| read_row(&record, &header))
        {
            Ok(row) => rows.push(row),
            Err(_) if records.peek().is_none() && !text.ends_with('\n') => break,
            Err(fault) => return Err(fault),
        }
    }
    Ok(rows)
}

fn read_row(record: &StringRecord, header: &StringRecord) -> Result<Row, String> {
    // Spreadsheets write TRUE and FALSE.
    let cell = |(name, cell): (&str, &str)| {
        if name == "optimal" { cell.to_ascii_lowercase() } else { cell.to_owned() }
    };
    let cells: StringRecord = header.iter().zip(record).map(cell).collect();
    let mut row: Row = cells.deserialize(Some(header)).map_err(|error| {
        let line = record.position().map_or(0, csv::Position::line);
        let csv::ErrorKind::Deserialize { err, .. } = error.kind() else {
            return error.to_string();
        };
        match err.field().and_then(|field| header.get(field as usize)) {
            Some(column) => format!("line {line}, column {column}: {}", err.kind()),
            None => format!("line {line}: {}", err.kind()),
        }
    })?;
    for text in free_text(&mut row).into_iter().filter(|text| text.starts_with('\'')) {
        text.remove(0);
    }
    Ok(row)
}

#[cfg(test)]
#[test]
fn a_table_that_a_spreadsheet_saved_reads_the_same() {
    let stored = include_str!("../../tests/data/sat/runs.csv");
    let saved = stored.replace(",true,", ",TRUE,").replace("instance,", "\"Instance\", ") + ",,,\n";
    assert_eq!(read(&saved).unwrap(), read(stored).unwrap());
    let fault = read(&stored.replace(",true,", ",yes,")).unwrap_err();
    assert!(fault.starts_with("line 2, column optimal"), "{fault}");
}
