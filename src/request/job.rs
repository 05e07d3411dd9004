//! A request before and after its keys have all been accounted for.

use std::time::Duration;

use pegplan_base::limits::{Budget, NO_TIMEOUT};
use pegplan_base::{Limits, Stop, units};
use pegplan_planning::EngineChoice;
use pegplan_planning::options::Options;

use super::{Caller, Keys, Requested};

/// The most threads that `--threads` takes.
const MOST_THREADS: usize = 1024;

/// A request whose keys are still being taken.
pub(super) struct Request<'a> {
    pub(super) keys: Keys,
    pub(super) caller: &'a Caller<'a>,
    pub(super) domain: &'static str,
    pub(super) ask: &'static str,
}

/// A request with no key left, whose clock is running.
pub(super) struct Job<'a> {
    limits: Limits,
    pub(super) budget: Budget,
    pub(super) seed: u64,
    pub(super) warn: &'a dyn Fn(String),
}

impl<'a> Request<'a> {
    /// Takes the keys that say how to solve.
    pub(super) fn options<D: Requested>(&mut self) -> Result<Options<D::Engine>, String> {
        self.caller.method.overridden::<D>(&mut self.keys)
    }

    /// Takes the keys that every request may have, and refuses any that are left then.
    pub(super) fn start(self, usual_timeout: Duration) -> Result<Job<'a>, String> {
        let Self { mut keys, caller, domain, ask } = self;
        let timeout = keys.parsed("timeout", units::seconds)?.or(caller.timeout);
        let memory = keys.parsed("memory", units::size)?;
        let threads = keys.parsed("threads", threads)?;
        let seed = keys.take("seed")?.unwrap_or(caller.seed);
        keys.finish(format_args!("{ask} for {domain}"))?;

        let timeout = timeout.or((!caller.limits.has_timeout()).then_some(usual_timeout));
        let timeout = timeout.filter(|&timeout| timeout != NO_TIMEOUT);
        let limits = caller.limits.clone().at_most(timeout, memory, threads);
        Ok(Job { budget: limits.start(), limits, seed, warn: caller.warn })
    }
}

impl Job<'_> {
    /// `options` with the request's limits and seed.
    pub(super) fn bind<E: EngineChoice>(&self, options: Options<E>) -> Options<E> {
        options.limits(self.limits.clone()).seed(self.seed)
    }

    /// Fails if a reply of so many bytes would pass the memory limit, with the copy that it takes
    /// to grow or to be handed over.
    pub(super) fn can_hold(&self, bytes: usize) -> Result<(), Stop> {
        self.budget.fits(2 * bytes as u64)
    }
}

fn threads(text: &str) -> Result<usize, String> {
    let threads = text.trim().parse().ok().filter(|count| (1..=MOST_THREADS).contains(count));
    threads.ok_or_else(|| format!("give a number from 1 to {MOST_THREADS}"))
}
