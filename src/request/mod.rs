//! One request as JSON text, and its reply: what `plan batch`, Python and JavaScript all ask through.
//!
//! A request is answered in two phases. First the function of its `ask` takes the [`Keys`] that it
//! knows, and [`Request::start`] refuses any that are left. Only then are files read and searches
//! run, so that a mistyped key costs no work and is never taken for a missing one.

mod all;
#[cfg(feature = "cli")]
pub(crate) mod batch;
mod files;
#[cfg(feature = "python")]
mod formula;
mod generate;
mod hanoi;
mod job;
mod keys;
mod method;
mod pddl;
#[cfg(feature = "python")]
mod posed;
mod position;
mod queens;
mod solitaire;

use std::io;
use std::time::Duration;

use itertools::Itertools;
use job::{Job, Request};
use keys::Keys;
pub(crate) use method::Method;
use pegplan_base::text::quoted;
use pegplan_base::{Error, Limits};
use pegplan_planning::Domain;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::domains::with_domains;

/// Answers a request: one JSON object, as a line of `plan batch` is. The reply is the object that
/// the command prints with `--json`. `docs/reference/requests.md` lists the keys.
///
/// The request's `timeout`, `memory` and `threads` can tighten `limits`, but not loosen them. Where
/// neither has a timeout, it is the command's: 30 seconds to find a plan. Reaching a limit is no
/// error, but a reply whose `status` is `unknown`. Doubts about how input was read, if there are
/// any, are listed under the key `warnings`.
///
/// A request runs no command and writes no file, but **it may read any file that it names**.
///
/// ```
/// use pegplan::{Limits, RequestError, reply_to};
///
/// let reply = reply_to(r#"{"ask": "jumps", "start": [35, 45]}"#, &Limits::default())?;
/// assert_eq!(reply, r#"{"jumps":[[35,55],[45,25]]}"#);
///
/// let refused = reply_to(r#"{"domain": "queens", "n": 8, "solver": "sh"}"#, &Limits::default());
/// assert!(matches!(refused, Err(RequestError::Input(_))));
/// # Ok::<(), RequestError>(())
/// ```
pub fn reply_to(request: &str, limits: &Limits) -> Result<String, Error> {
    let warnings = std::cell::RefCell::new(Vec::new());
    let warn = |warning| warnings.borrow_mut().push(warning);
    let mut reply = Caller::new(limits.clone(), &warn).reply_to(request)?;
    let warnings = warnings.into_inner();
    if !warnings.is_empty() {
        reply.pop();
        reply += &format!(r#","warnings":{}}}"#, json(&warnings));
    }
    Ok(reply)
}

/// What the program that passes a request on has to say about it.
pub(crate) struct Caller<'a> {
    /// No request can loosen them.
    pub(crate) limits: Limits,
    /// For requests that give none; zero is no limit.
    pub(crate) timeout: Option<Duration>,
    /// For requests that leave its keys out. Only this can name a command.
    pub(crate) method: Method,
    pub(crate) seed: u64,
    /// Is told of each doubt about how input was read.
    pub(crate) warn: &'a dyn Fn(String),
}

impl<'a> Caller<'a> {
    pub(crate) fn new(limits: Limits, warn: &'a dyn Fn(String)) -> Self {
        Self { limits, timeout: None, method: Method::default(), seed: 0, warn }
    }

    pub(crate) fn reply_to(&self, request: &str) -> Result<String, Error> {
        macro_rules! table {
            ($default:ty; $($command:ident: $domain:ty,)*) => {
                [entry::<$default>(), $(entry::<$domain>()),*]
            };
        }
        self.reply_among(&with_domains!(table), request)
    }

    /// The reply to a request that poses a task of its own.
    #[cfg(feature = "python")]
    pub(crate) fn reply_about_task(&self, request: &str) -> Result<String, Error> {
        self.reply_among(&[entry::<posed::PosedTask>()], request)
    }

    fn reply_among(&self, domains: &[Entry], request: &str) -> Result<String, Error> {
        settle(self.dispatch(domains, request)).map(|reply| with_id_of(request, reply))
    }

    fn dispatch(&self, domains: &[Entry], request: &str) -> Result<String, Error> {
        let mut keys = Keys::parse(request)?;
        let (domain, asks) = keys.take_domain(domains)?;
        let asked = keys.take::<String>("ask")?.unwrap_or_else(|| "solve".into());
        let found = asks.iter().find(|ask| ask.0.eq_ignore_ascii_case(asked.trim()));
        let (ask, answer) = found.ok_or_else(|| {
            let (asked, asks) = (quoted(&asked), asks.iter().map(|ask| ask.0).join(", "));
            format!("ask: {domain} has no {asked}; it has {asks}")
        })?;
        answer(Request { keys, caller: self, domain, ask })
    }
}

/// A value of the key `ask`, and the function that answers it.
type Ask = (&'static str, fn(Request) -> Result<String, Error>);

/// A value of the key `domain`, with itself and its asks as what it looks up.
type Entry = (&'static str, (&'static str, &'static [Ask]));

fn entry<D: Requested>() -> Entry {
    (D::NAME, (D::NAME, D::ASKS))
}

/// A puzzle's side of a request.
trait Requested: Domain {
    const ASKS: &[Ask];
    /// The values of `minimize`. The first asks for the least cost, and any other for nothing new.
    const MINIMIZES: &[&str] = &[];
    /// The keys that state a problem, not yet made sense of.
    type Stated;

    fn take(keys: &mut Keys) -> Result<Self::Stated, String>;

    fn resolve(stated: Self::Stated, job: &Job) -> Result<Self, Error>;
}

/// The reply, which is all that is known if a limit left no answer.
pub(crate) fn settle(result: Result<String, Error>) -> Result<String, Error> {
    result.or_else(|error| match error {
        Error::Stopped(stop) => {
            Ok(serde_json::json!({ "status": "unknown", "stopped": stop }).to_string())
        }
        error => Err(error),
    })
}

fn json(record: &impl Serialize) -> String {
    serde_json::to_string(record).expect("a record has only text keys")
}

/// `text` with the rest of a reply, which `write` ends with a line break as the command does.
fn text_of<T>(mut text: Vec<u8>, write: impl FnOnce(&mut Vec<u8>) -> io::Result<T>) -> String {
    write(&mut text).expect("memory takes every write");
    text.pop();
    String::from_utf8(text).expect("JSON is UTF-8")
}

/// `reply`, which has keys, with the `id` of `request` before them, as it was written.
fn with_id_of(request: &str, mut reply: String) -> String {
    /// Read apart from the rest, so that a bad request's `id` is echoed too.
    #[derive(Deserialize)]
    struct Identity<'a> {
        #[serde(borrow)]
        id: Option<&'a RawValue>,
    }
    if let Ok(object) = keys::object_in(request)
        && let Ok(Identity { id: Some(id) }) = serde_json::from_str(object)
    {
        // An `id` of several lines must not break the reply's one.
        reply.insert_str(1, &format!(r#""id":{},"#, id.get().replace(['\n', '\r'], " ")));
    }
    reply
}
