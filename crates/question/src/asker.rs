//! What whoever asks brings to every question: limits, a seed, and an ear for warnings.

use std::time::Duration;

use itertools::Itertools;
use pegplan_base::limits::{Budget, NO_TIMEOUT};
use pegplan_base::{Error, Limits, Stop};
use pegplan_planning::Printer;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Keys, values};

/// The fields that every question may have.
#[derive(Clone, Copy, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct StatedLimits {
    /// Give up after this long; 0 for never [default: 30 to find a plan]
    #[cfg_attr(feature = "cli", arg(long, global = true, value_name = "SECONDS", value_parser = pegplan_base::units::seconds, allow_negative_numbers = true))]
    #[serde(deserialize_with = "values::seconds")]
    pub timeout: Option<Duration>,
    /// Use at most this much, such as 512M or 8G [default: half of the machine's]
    #[cfg_attr(feature = "cli", arg(long, global = true, value_name = "SIZE", value_parser = pegplan_base::units::size, allow_negative_numbers = true))]
    #[serde(deserialize_with = "values::size")]
    memory: Option<u64>,
    /// Use at most this many threads; the answer is the same [default: all cores]
    #[cfg_attr(feature = "cli", arg(long, global = true, value_name = "N", value_parser = values::thread_count, allow_negative_numbers = true))]
    #[serde(deserialize_with = "values::threads")]
    threads: Option<usize>,
    /// Start any random choices from this number [default: 0]
    #[cfg_attr(feature = "cli", arg(long, global = true, value_name = "N"))]
    pub seed: Option<u64>,
}

impl StatedLimits {
    /// `limits` with no more memory or threads than these. The timeout waits for the question.
    pub fn tighten(&self, limits: Limits) -> Limits {
        limits.at_most(None, self.memory, self.threads)
    }
}

/// A batch's flags, for requests that leave their keys out. Only this can name a command. A puzzle
/// that has no such engine or measure passes it over.
pub struct Defaults {
    pub(crate) engine: Option<&'static str>,
    pub(crate) encoding: Option<String>,
    pub(crate) solver: Option<String>,
    pub(crate) encoder: Option<Printer>,
    pub(crate) trust_solver: bool,
    pub fewest_moves: bool,
}

impl Defaults {
    pub const NONE: &Self = &Self {
        engine: None,
        encoding: None,
        solver: None,
        encoder: None,
        trust_solver: false,
        fewest_moves: false,
    };

    pub fn of_encoder(encoder: Option<Printer>) -> Self {
        Self { engine: None, encoding: None, solver: None, encoder, ..*Self::NONE }
    }
}

pub struct Asker<'a> {
    /// No question can loosen them.
    pub limits: Limits,
    /// It replaces the question's usual one; zero is no limit.
    pub timeout: Option<Duration>,
    pub seed: u64,
    pub defaults: &'a Defaults,
    /// Is told of each doubt about how input was read.
    pub warn: &'a dyn Fn(String),
    /// Is told of the first plan for a task, and of each cheaper one.
    pub on_plan: Option<&'a dyn Fn(BetterPlan)>,
}

/// The best plan so far.
pub struct BetterPlan {
    /// As a plan file.
    pub text: String,
    /// With the keys `plan` and `cost`.
    pub json: String,
}

impl<'a> Asker<'a> {
    pub fn new(limits: Limits, warn: &'a dyn Fn(String)) -> Self {
        Self { limits, timeout: None, seed: 0, defaults: Defaults::NONE, warn, on_plan: None }
    }

    pub fn tell_of_plan(&self, text: impl ToString, record: &impl serde::Serialize) {
        let text = text.to_string();
        self.on_plan
            .inspect(|tell| tell(BetterPlan { text, json: serde_json::json!(record).to_string() }));
    }

    /// The limits of a search that gets `usual_timeout` where nobody has said otherwise.
    pub fn limits(&self, usual_timeout: Duration) -> Limits {
        let timeout = self.timeout.or((!self.limits.has_timeout()).then_some(usual_timeout));
        self.limits.clone().at_most(timeout.filter(|&time| time != NO_TIMEOUT), None, None)
    }

    pub fn budget(&self, usual_timeout: Duration) -> Budget {
        self.limits(usual_timeout).start()
    }

    /// Fails if a reply of so many bytes would pass the memory limit, with the copy that it takes
    /// to grow or to be handed over.
    pub fn can_hold(&self, bytes: usize) -> Result<(), Stop> {
        self.limits.start().fits(2 * bytes as u64)
    }

    /// Makes a `Q` of a request's keys, and gives it to `work` under the request's limits. A key
    /// that is left over is refused first, so that a mistyped one costs no work and is never taken
    /// for a missing one.
    pub fn with_keys<Q: DeserializeOwned, T>(
        &self,
        mut keys: Keys,
        work: impl FnOnce(Q, &Asker) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (question, stated): (Q, StatedLimits) = (keys.take_fields()?, keys.take_fields()?);
        let known = keys.finish()?;
        let asker = Asker {
            limits: stated.tighten(self.limits.clone()),
            timeout: stated.timeout.or(self.timeout),
            seed: stated.seed.unwrap_or(self.seed),
            defaults: self.defaults,
            on_plan: self.on_plan,
            warn: &|doubt| (self.warn)(naming_keys(&doubt, &known)),
        };
        work(question, &asker).map_err(|error| match error {
            Error::Input(message) => Error::Input(naming_keys(&message, &known)),
            other => other,
        })
    }
}

/// `message` with each flag that stands for one of `keys` spelt as that key.
fn naming_keys(message: &str, keys: &[&str]) -> String {
    let respell = |word: &str| {
        let flag = word.strip_prefix("--")?;
        let end = flag.find(|next: char| next != '-' && !next.is_ascii_lowercase());
        let (name, rest) = flag.split_at(end.unwrap_or(flag.len()));
        let key = name.replace('-', "_");
        keys.contains(&key.as_str()).then(|| key + rest)
    };
    message.split(' ').map(|word| respell(word).unwrap_or_else(|| word.into())).join(" ")
}

#[cfg(test)]
#[test]
fn only_flags_that_are_keys_are_respelt() {
    let message = naming_keys(
        "--start-file: '--goal' is no hole; try --goal, or --svg",
        &["start_file", "goal"],
    );
    assert_eq!(message, "start_file: '--goal' is no hole; try goal, or --svg");
}
