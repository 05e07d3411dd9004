//! Saved answers of any puzzle: reading a file of them, and the verdict on each.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::text::{counted, nth};
use crate::{Error, Limits, Status, Stop};

/// Why a claim was not confirmed.
pub enum Rejection {
    False(String),
    Stopped(Stop),
    /// The answer holds too little to tell whether it is true.
    Undecidable(String),
    /// An engine failed.
    Failed(String),
}

impl From<String> for Rejection {
    fn from(why: String) -> Self {
        Self::False(why)
    }
}

impl From<Stop> for Rejection {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

pub fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), Rejection> {
    if holds { Ok(()) } else { Err(otherwise().into()) }
}

impl From<Error> for Rejection {
    fn from(error: Error) -> Self {
        match error {
            Error::Stopped(stop) => Self::Stopped(stop),
            Error::Input(fault) => Self::Undecidable(fault),
            other => Self::Failed(other.to_string()),
        }
    }
}

/// An answer that has been read, and not yet checked.
pub trait SavedAnswer {
    /// Says how it was confirmed, or why it was not.
    fn confirm(&self, limits: &Limits) -> Result<String, Rejection>;

    /// What it is about, so that nobody takes it for the answer to something else.
    fn subject(&self) -> String;

    /// Its problem, as a text that is the same only for the same problem.
    fn instance(&self) -> String;

    /// Whether checking it repeats a search that has no timeout by default.
    fn is_untimed(&self) -> bool;
}

/// A puzzle whose answers `plan verify` reads.
pub trait Verifiable {
    /// An answer is this puzzle's if it has one of these keys.
    const MARKS: &[&str];
    /// The newest value of the key `format`.
    const FORMAT: u64;

    fn saved(text: &str) -> Result<Box<dyn SavedAnswer>, String>;
}

/// One row of the table of puzzles.
pub struct AnswerReader {
    marks: &'static [&'static str],
    format: u64,
    read: fn(&str) -> Result<Box<dyn SavedAnswer>, String>,
}

impl AnswerReader {
    pub fn of<P: Verifiable>() -> Self {
        Self { marks: P::MARKS, format: P::FORMAT, read: P::saved }
    }
}

pub const NOT_AN_ANSWER: &str = "it is not a solitaire answer, which is an object with \
    status, start and jumps, nor one of queens, Hanoi or PDDL";

/// Reads the keys of one answer.
pub fn keys<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, String> {
    // Its line and column would count from the answer's start, not the file's.
    let cause = |error: String| error.split(" at line ").next().unwrap_or_default().to_owned();
    serde_json::from_str(text).map_err(|error| cause(error.to_string()))
}

/// An answer, with the line on which it begins.
pub type NumberedAnswer = (usize, Envelope);

/// Every answer in `text`.
pub fn read_all(text: &str, readers: &[AnswerReader]) -> Result<Vec<NumberedAnswer>, String> {
    let (mut answers, mut line, mut counted_to) = (Vec::new(), 1, 0);
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    while let Some(value) = values.next() {
        let value =
            value.map_err(|error| format!("not an answer saved by `plan --json`: {error}"))?;
        let begins = values.byte_offset() - value.get().len();
        line += text[counted_to..begins].matches('\n').count();
        counted_to = begins;
        let answer = read(value.get(), readers);
        let answer = answer.map_err(|fault| format!("the answer at line {line}: {fault}"))?;
        answers.extend(answer.map(|answer| (line, answer)));
    }
    if answers.is_empty() {
        return Err("it is empty of answers; save one with `plan --json`".into());
    }
    Ok(answers)
}

/// `None` for a batch's error line.
fn read(text: &str, readers: &[AnswerReader]) -> Result<Option<Envelope>, String> {
    /// Read first, so that an answer of another version is not blamed for its other keys.
    #[derive(Deserialize)]
    struct Header<'a> {
        format: Option<u64>,
        optimal: Option<bool>,
        #[serde(borrow)]
        answers: Option<Vec<&'a RawValue>>,
    }
    // No message repeats a value until this has been recognised as an answer.
    let mut present: BTreeMap<String, &RawValue> = keys(text).or(Err(NOT_AN_ANSWER))?;
    let status = present.get("status").ok_or(NOT_AN_ANSWER)?.get();
    if status == r#""error""# {
        return Ok(None);
    }
    let status = keys(status).or(Err(NOT_AN_ANSWER))?;
    let is_marked =
        |reader: &&AnswerReader| reader.marks.iter().any(|&it| present.contains_key(it));
    let reader = readers.iter().find(is_marked).ok_or(NOT_AN_ANSWER)?;
    let Header { format, optimal, answers } = keys(text)?;
    if let Some(format) = format.filter(|&format| format > reader.format) {
        let newest = reader.format;
        return Err(format!(
            "it has format {format}, and this version reads up to {newest}; upgrade plan"
        ));
    }
    let listed = answers.into_iter().flatten().enumerate().map(|(place, answer)| {
        // The look for a list within it bounds the recursion.
        let is_flat = keys::<Header>(answer.get()).is_ok_and(|it| it.answers.is_none());
        let answer = if is_flat { read(answer.get(), readers) } else { Ok(None) };
        let answer = answer.and_then(|answer| answer.ok_or(NOT_AN_ANSWER.into()));
        answer.map_err(|fault| in_list(place, &fault))
    });
    present.retain(|key, _| !["seconds", "engine", "answers"].contains(&&**key));
    let content = present.values().map(|value| value.get()).join(",");
    let (own, listed) = ((reader.read)(text)?, listed.try_collect()?);
    Ok(Some(Envelope { status, optimal, content, own, listed }))
}

fn in_list(place: usize, fault: &str) -> String {
    format!("in the {} of its answers, {fault}", nth(place))
}

/// A puzzle's answer, with the keys that mean the same for every puzzle.
pub struct Envelope {
    status: Status,
    optimal: Option<bool>,
    /// Its values, less those that tell how it was found.
    content: String,
    own: Box<dyn SavedAnswer>,
    /// The solutions under `answers`.
    listed: Vec<Envelope>,
}

impl Envelope {
    fn confirm(&self, limits: &Limits) -> Result<String, Rejection> {
        let budget = limits.start();
        let how = self.own.confirm(limits)?;
        require(self.status == Status::Solved || self.optimal != Some(true), || {
            "only a solved answer can be optimal".into()
        })?;
        if self.listed.is_empty() {
            return Ok(how);
        }
        let instance = self.own.instance();
        for (place, answer) in self.listed.iter().enumerate() {
            budget.check()?;
            let is_solution = answer.status == Status::Solved && answer.optimal != Some(false);
            require(answer.own.instance() == instance, || "the problem is another".into())
                .and(require(is_solution, || "the problem is not solved".into()))
                .and_then(|()| answer.confirm(limits))
                .map_err(|rejection| match rejection {
                    Rejection::False(why) => in_list(place, &why).into(),
                    other => other,
                })?;
        }
        let is_unique = self.listed.iter().map(|answer| &answer.content).all_unique();
        require(is_unique, || "one of its answers is listed twice".into())?;
        let answers = counted(self.listed.len() as u64, "answer");
        Ok(format!("{how}; its list of {answers} was checked too"))
    }

    /// Whether checking it repeats a search that has no timeout by default.
    pub fn is_untimed(&self) -> bool {
        self.own.is_untimed()
    }
}

/// The verdict on a saved answer, as it is printed.
#[derive(Serialize)]
pub struct Checked {
    status: &'static str,
    /// Null if the check could not be finished.
    pub valid: Option<bool>,
    line: usize,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Stop>,
    /// The message with the answer's subject.
    #[serde(skip)]
    pub text: String,
}

impl Checked {
    /// Checks an answer. `advice` puts a limit into words. The error is an engine's failure.
    pub fn new(
        (line, answer): &NumberedAnswer,
        advice: fn(Stop) -> String,
        limits: &Limits,
    ) -> Result<Self, String> {
        let unknown = |why, stop| ("unknown", None, format!("Unknown: {why}."), Some(stop));
        let (status, valid, message, stopped) = match answer.confirm(limits) {
            Ok(how) => ("verified", Some(true), format!("Verified: {how}."), None),
            Err(Rejection::False(why)) => ("false", Some(false), format!("False: {why}."), None),
            Err(Rejection::Stopped(stop)) => unknown(advice(stop), stop),
            Err(Rejection::Undecidable(why)) => unknown(why, Stop::Incomplete),
            Err(Rejection::Failed(fault)) => return Err(fault),
        };
        let text = format!("{message} The answer is about {}.", answer.own.subject());
        Ok(Self { status, valid, line: *line, message, stopped, text })
    }
}
