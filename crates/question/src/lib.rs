//! The one path from a question to its reply, for the command, batches, Python and JavaScript.
//!
//! A [`Question`] is a struct with a field for each flag. clap fills it from a command line, and
//! serde from the [`Keys`] of a request, so a new field is at once a flag and a key. Rules between
//! fields are checked in [`Question::answer`], where both meet. Messages name flags, as in
//! `--start-file`; those for a request are rewritten to name keys.

mod asker;
mod keys;
mod method;
pub mod values;

pub use asker::{Asker, BetterPlan, Defaults, StatedLimits};
pub use keys::{Keys, object_in};
pub use method::Method;
use pegplan_base::Error;
use pegplan_planning::Domain;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Something that users can ask, as they stated it.
pub trait Question: DeserializeOwned {
    type Reply: Reply;

    /// Checks the fields, reads any files and searches. A list is not made here, but as the reply
    /// is read, so that the command can print it as it comes.
    fn answer(&self, asker: &Asker) -> Result<Self::Reply, Error>;
}

pub trait Reply {
    /// One JSON object, on one line.
    fn to_json(&self, asker: &Asker) -> Result<String, Error>;
}

/// A puzzle as users meet it.
pub trait Puzzle: Domain {
    /// What can be asked about it. The first is the default.
    const ASKS: &[Ask];
    /// The fields that state one of its problems.
    type Statement: DeserializeOwned;

    fn stated(statement: &Self::Statement, asker: &Asker) -> Result<Self, Error>;

    /// The reply that holds `answer`, as JSON.
    fn answer_to_json(self, answer: Self::Answer, asker: &Asker) -> Result<String, Error>;
}

/// A value of a request's key `ask`, with the question that the other keys then make.
pub struct Ask {
    pub name: &'static str,
    pub reply: fn(Keys, &Asker) -> Result<String, Error>,
}

impl Ask {
    pub const fn of<Q: Question>(name: &'static str) -> Self {
        Self {
            name,
            reply: |keys, asker| {
                asker.with_keys(keys, |question: Q, asker| question.answer(asker)?.to_json(asker))
            },
        }
    }
}

/// A flag's name, and whether it was given.
pub type Flag = (&'static str, bool);

/// Fails if `flag` was given beside any of the `others`.
pub fn excludes((flag, is_given): Flag, others: &[Flag]) -> Result<(), Error> {
    match others.iter().find(|other| is_given && other.1) {
        Some((other, _)) => Err(format!("{other} does not go with {flag}").into()),
        None => Ok(()),
    }
}

/// Fails if `flag` was given without `other`.
pub fn needs((flag, is_given): Flag, (other, is_there): Flag) -> Result<(), Error> {
    if is_given && !is_there { Err(format!("{flag} needs {other}").into()) } else { Ok(()) }
}

pub fn json(record: &impl Serialize) -> String {
    serde_json::to_string(record).expect("a record has only text keys")
}

/// `text` with the rest of a reply, which `write` ends with a line break as the command does.
pub fn text_of<T>(
    mut text: Vec<u8>,
    write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<T>,
) -> String {
    write(&mut text).expect("memory takes every write");
    text.pop();
    String::from_utf8(text).expect("JSON is UTF-8")
}
