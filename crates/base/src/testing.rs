//! What the tests of every crate share.

use std::fmt::Debug;

use crate::{Limits, Stop};

/// Asks `ask` under each of many limits. It gives `None` for unknown, and must otherwise give what
/// it gives with no limit, which is returned. Some limit must stop it, or nothing was tested.
#[track_caller]
pub fn is_never_wrong<T: PartialEq + Debug>(ask: impl Fn(Limits) -> Option<T>) -> T {
    let truth = ask(Limits::default()).expect("with no limit there is an answer");
    let mut stops = 0;
    let mut is_decided = |limits: Limits| {
        let answer = ask(limits.clone());
        assert!(answer.as_ref().is_none_or(|answer| *answer == truth), "{answer:?} {limits:?}");
        stops += usize::from(answer.is_none());
        answer.is_some()
    };
    for stop in [Stop::Time, Stop::Cancelled] {
        let mut checks = std::iter::successors(Some(0), |checks| Some(checks + 1 + checks / 4));
        checks.find(|&checks| is_decided(Limits::default().stop_after_checks(checks, stop)));
    }
    (8..27).for_each(|bits| _ = is_decided(Limits::default().memory(1 << bits)));
    assert!(stops > 0, "no limit stopped the way to {truth:?}");
    truth
}
