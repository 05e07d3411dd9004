//! Lets methods take turns that are counted in work, so that no clock decides which one answers.

use pegplan_base::limits::Stop;
use pegplan_sat::Halt;

use crate::engine::Engine;
use crate::reason::Reason;
use crate::task::ActionId;
use crate::work::Work;

/// What a method ends with.
#[derive(Debug)]
pub(crate) enum Finding {
    Plan(Vec<ActionId>),
    NoPlan(Reason),
}

impl Finding {
    /// That a search has been through all its states.
    pub(super) fn exhausted(states: usize) -> Self {
        Self::NoPlan(Reason::Exhausted { states: states as u64 })
    }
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

/// The first answer that a member finds, with its engine and the clock of the turns. In a round
/// each member has one turn, and `publish` is called after it, however it ends.
pub(crate) fn take_turns(
    mut members: Vec<Member>,
    publish: impl Fn(),
) -> Result<(Finding, Engine, Work), Halt> {
    let (mut clock, mut last_stop) = (0, Stop::Incomplete);
    while !members.is_empty() {
        // Turns grow, so that a member seldom finds the cache full of another's tables.
        clock += SHORTEST_TURN.max(clock / 8);
        let ended = round(&mut members, clock, &mut last_stop);
        publish();
        if let Some((finding, engine)) = ended? {
            return Ok((finding, engine, clock));
        }
    }
    Err(last_stop.into())
}

fn round(
    members: &mut Vec<Member>,
    clock: Work,
    last_stop: &mut Stop,
) -> Result<Option<(Finding, Engine)>, Halt> {
    let mut place = 0;
    while let Some(member) = members.get_mut(place) {
        let until = clock.saturating_sub(member.joins_at) / 100 * member.share;
        match if until > 0 { member.method.advance(until) } else { Ok(None) } {
            Ok(Some(finding)) => return Ok(Some((finding, member.engine))),
            Ok(None) => place += 1,
            Err(Halt::Stopped(Stop::Incomplete)) => drop(members.remove(place)),
            Err(Halt::Stopped(stop @ Stop::Memory { .. })) => {
                *last_stop = stop;
                members.remove(place);
            }
            Err(halt) => return Err(halt),
        }
    }
    Ok(None)
}
