//! Rows as CSV, and rows read back from CSV or from what `plan compare --json` printed.

use std::collections::HashMap;
use std::io::{self, Write};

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

/// A spreadsheet may have saved the file with quotes and with another delimiter.
fn delimiter(text: &str) -> Option<u8> {
    let rest = text.trim_start().trim_start_matches('"').strip_prefix("instance")?;
    let header = rest.lines().next().filter(|header| header.contains("solve_seconds"))?;
    header.trim_start_matches('"').bytes().next().filter(|byte| b",;\t".contains(byte))
}

fn read_csv(text: &str) -> Result<Vec<Row>, String> {
    if !is_csv(text) {
        return Err(
            "it is not a table of results: its header should begin `instance,encoding`".into()
        );
    }
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter(text).unwrap_or(b','))
        .from_reader(text.trim_start().as_bytes());
    let mut records = reader.deserialize::<Row>().peekable();
    let mut rows = Vec::new();
    while let Some(record) = records.next() {
        let mut row = match record {
            Ok(row) => row,
            Err(_) if records.peek().is_none() && !text.ends_with('\n') => break,
            Err(error) => return Err(error.to_string()),
        };
        for text in free_text(&mut row).into_iter().filter(|text| text.starts_with('\'')) {
            text.remove(0);
        }
        rows.push(row);
    }
    Ok(rows)
}
