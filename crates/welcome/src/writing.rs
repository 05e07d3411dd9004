//! Verdicts and lists of moves, as text or JSON.

use std::fmt::Display;
use std::io::{self, Write};

use serde_json::Value;

use super::{PlayerState, Turn};

#[derive(Clone, Copy)]
pub struct Wording {
    pub json: bool,
    /// Whether each answer comes with its move or its broken rule.
    pub explain: bool,
}

impl Wording {
    pub fn write_verdict(
        self,
        legal: bool,
        why: &dyn Display,
        out: &mut impl Write,
    ) -> io::Result<()> {
        match (self.json, self.explain) {
            (true, _) => writeln!(out, r#"{{"legal":{legal},"why":{}}}"#, json_string(why)),
            (false, true) => writeln!(out, "{legal}\t{why}"),
            (false, false) => writeln!(out, "{legal}"),
        }
    }
}

fn json_string(text: &dyn Display) -> Value {
    text.to_string().into()
}

/// There can be millions of moves, so even the JSON object is written as they are found.
pub struct MoveWriter<W> {
    wording: Wording,
    out: W,
    count: u64,
}

impl<W: Write> MoveWriter<W> {
    pub fn open(wording: Wording, mut out: W) -> io::Result<Self> {
        if wording.json {
            write!(out, r#"{{"moves":["#)?;
        }
        Ok(Self { wording, out, count: 0 })
    }

    pub fn write(&mut self, after: &PlayerState, turn: &Turn) -> io::Result<()> {
        let (out, state) = (&mut self.out, after.to_json());
        let comma = if self.count == 0 { "" } else { "," };
        self.count += 1;
        match (self.wording.json, self.wording.explain) {
            (false, false) => writeln!(out, "{state}"),
            (false, true) => writeln!(out, "{state}\t{turn}"),
            (true, false) => write!(out, "{comma}{state}"),
            (true, true) => {
                write!(out, r#"{comma}{{"state":{state},"why":{}}}"#, json_string(turn))
            }
        }
    }

    /// Returns the number of moves.
    pub fn close(mut self, is_complete: bool) -> io::Result<u64> {
        if self.wording.json {
            writeln!(self.out, r#"],"count":{},"complete":{is_complete}}}"#, self.count)?;
        }
        Ok(self.count)
    }
}
