//! One request as JSON text, and its reply: what `plan batch`, Python and JavaScript all ask through.

#[cfg(feature = "cli")]
pub(crate) mod batch;
#[cfg(feature = "python")]
pub(crate) mod formula;
#[cfg(feature = "python")]
mod posed;

use std::cell::RefCell;

use itertools::Itertools;
use pegplan_base::text::quoted;
use pegplan_base::{Error, Limits};
use pegplan_question::{Asker, Keys, Puzzle, json, object_in};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::domains::{each_puzzle, look_up};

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
    reply_for(&Asker::new(limits.clone(), &drop), request)
}

pub(crate) fn reply_for(asker: &Asker, request: &str) -> Result<String, Error> {
    reply_among(&each_puzzle!(asks), asker, request)
}

/// The reply to a request that poses a task of its own.
#[cfg(feature = "python")]
pub(crate) fn reply_about_task(asker: &Asker, request: &str) -> Result<String, Error> {
    reply_among(&[("task", asks::<posed::PosedTask>)], asker, request)
}

type Dispatch = fn(Keys, &Asker) -> Result<String, Error>;

fn reply_among(
    puzzles: &[(&str, Dispatch)],
    asker: &Asker,
    request: &str,
) -> Result<String, Error> {
    let reply = settled(asker, |asker| {
        let mut keys = Keys::parse(request)?;
        look_up(keys.take("domain"), puzzles)?(keys, asker)
    });
    reply.map(|reply| with_id_of(request, reply))
}

/// Hands `keys` to the question of `P` that their `ask` names.
fn asks<P: Puzzle>(mut keys: Keys, asker: &Asker) -> Result<String, Error> {
    let (domain, asks) = (P::NAME, P::ASKS);
    let asked = keys.take("ask").map(String::deserialize).transpose();
    let asked = asked.map_err(|error| format!("ask: {error}"))?.unwrap_or(asks[0].name.into());
    let ask =
        asks.iter().find(|ask| ask.name.eq_ignore_ascii_case(asked.trim())).ok_or_else(|| {
            let names = asks.iter().map(|ask| ask.name).join(", ");
            format!("ask: {domain} has no {}; it has {names}", quoted(&asked))
        })?;
    keys.subject = format!("{} for {domain}", ask.name);
    (ask.reply)(keys, asker)
}

/// The reply that `work` gives, with its warnings. If a limit left it none, that is the reply.
fn settled(
    asker: &Asker,
    work: impl FnOnce(&Asker) -> Result<String, Error>,
) -> Result<String, Error> {
    let warnings = RefCell::new(Vec::new());
    let warn = |warning: String| {
        warnings.borrow_mut().push(warning.clone());
        (asker.warn)(warning);
    };
    let mut reply = match work(&Asker { limits: asker.limits.clone(), warn: &warn, ..*asker }) {
        Err(Error::Stopped(stop)) => {
            json(&serde_json::json!({ "status": "unknown", "stopped": stop }))
        }
        reply => reply?,
    };
    let warnings = warnings.into_inner();
    if !warnings.is_empty() {
        reply.pop();
        reply += &format!(r#","warnings":{}}}"#, json(&warnings));
    }
    Ok(reply)
}

/// `reply`, which has keys, with the `id` of `request` before them, as it was written.
fn with_id_of(request: &str, mut reply: String) -> String {
    /// Read apart from the rest, so that a bad request's `id` is echoed too.
    #[derive(Deserialize)]
    struct Identity<'a> {
        #[serde(borrow)]
        id: Option<&'a RawValue>,
    }
    if let Ok(object) = object_in(request)
        && let Ok(Identity { id: Some(id) }) = serde_json::from_str(object)
    {
        // An `id` of several lines must not break the reply's one.
        reply.insert_str(1, &format!(r#""id":{},"#, id.get().replace(['\n', '\r'], " ")));
    }
    reply
}
