//! Lets methods take turns that are counted in work, so that no clock decides which one answers.

use pegplan_base::limits::Stop;
use pegplan_sat::Halt;

use crate::{ActionId, Engine, Reason};

/// An amount of computing. Each method counts its steps so that a unit takes about a nanosecond.
pub(crate) type Work = u64;

/// What a method ends with.
#[derive(Debug)]
pub(crate) enum Finding {
    Plan(Vec<ActionId>),
    NoPlan(Reason),
}

/// A method that can be put aside and taken up again.
pub(crate) trait Resumable {
    /// Goes on until it has an answer, or has done `until` work in all. It may overshoot.
    ///
    /// One that stops as incomplete or for memory is dropped, and the others go on.
    fn advance(&mut self, until: Work) -> Result<Option<Finding>, Halt>;
}

/// One of the methods that take turns.
pub(crate) struct Member<'a> {
    pub(crate) engine: Engine,
    /// The work that it does while the clock of the turns goes on by 100.
    pub(crate) share: Work,
    /// The time on that clock at which it joins. Until then it should have cost nothing.
    pub(crate) joins_at: Work,
    pub(crate) method: Box<dyn Resumable + 'a>,
}

const SHORTEST_TURN: Work = 200_000;

/// The first answer that a member finds, with its engine and the clock of the turns.
pub(crate) fn take_turns(mut members: Vec<Member>) -> Result<(Finding, Engine, Work), Halt> {
    let (mut clock, mut last_stop) = (0, Stop::Incomplete);
    while !members.is_empty() {
        // Turns grow, so that a member seldom finds the cache full of another's tables.
        clock += SHORTEST_TURN.max(clock / 8);
        let mut place = 0;
        while let Some(member) = members.get_mut(place) {
            let until = clock.saturating_sub(member.joins_at) / 100 * member.share;
            match if until > 0 { member.method.advance(until) } else { Ok(None) } {
                Ok(Some(finding)) => return Ok((finding, member.engine, clock)),
                Ok(None) => place += 1,
                Err(Halt::Stopped(Stop::Incomplete)) => drop(members.remove(place)),
                Err(Halt::Stopped(stop @ Stop::Memory { .. })) => {
                    last_stop = stop;
                    members.remove(place);
                }
                Err(halt) => return Err(halt),
            }
        }
    }
    Err(last_stop.into())
}
