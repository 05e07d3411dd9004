//! The facts and actions of a task: a fact for each hole and an action for each jump, and more of
//! both under a rule on the last move.
//!
//! The finalist has a fact for each hole that it can reach, and jumps of its own that carry the
//! fact along. The last jumps, which one peg must make, have a copy of the actions each. The first
//! of them shuts off all other jumps, each hands the turn to the next, and the last one finishes.

use pegplan_planning::{FactId, Task};

use crate::{Hole, Jump, Problem};

/// In what capacity an action plays its jump.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Plain,
    ByFinalist,
    /// Among the last jumps, from 1.
    Last(usize),
}

/// More last jumps than there are pegs are as impossible as that many.
fn last_jumps(problem: &Problem) -> usize {
    problem.rules.last_jumps().min(problem.start.len().max(1))
}

/// Each action, with the index of its jump. The plain ones come first, in the board's order.
pub(super) fn actions(problem: &Problem) -> Vec<(Role, usize)> {
    let (jumps, territory) = (problem.board.jumps(), problem.finalists_territory());
    let is_finalists = |&jump: &usize| territory.contains(jumps[jump].from);
    let may_be_last = (0..jumps.len()).filter(|jump| territory.is_empty() || is_finalists(jump));
    // Only jumps from which the move can go on, over other holes, to a hole that may end full.
    let (mut last, mut later) = (Vec::new(), None::<Vec<usize>>);
    for step in (1..=last_jumps(problem)).rev() {
        let leads_on = |&jump: &usize| match (&later, jumps[jump]) {
            (None, Jump { to, .. }) => problem.may_end_full().contains(to),
            (Some(later), Jump { to, over, .. }) => {
                later.iter().any(|&next| jumps[next].from == to && jumps[next].over != over)
            }
        };
        let own: Vec<usize> = may_be_last.clone().filter(leads_on).collect();
        last.splice(..0, own.iter().map(|&jump| (Role::Last(step), jump)));
        later = Some(own);
    }
    let plain = (0..jumps.len()).map(|jump| (Role::Plain, jump));
    let by_finalist = (0..jumps.len()).filter(is_finalists).map(|jump| (Role::ByFinalist, jump));
    plain.chain(by_finalist).chain(last).collect()
}

/// The task without its goal. Its first facts are the pegs, in canonical order. Under a rule on the
/// last move it also has so many `copies` of a fact that holds until the last jump, which it returns.
pub(super) fn unfinished_task(problem: &Problem, copies: usize) -> (Task, Vec<FactId>) {
    // The names are stored in formulas, so they do not follow the notation.
    let board = &problem.board.in_notation(Default::default());
    let (length, territory) = (last_jumps(problem), problem.finalists_territory());
    let mut builder = Task::builder("peg-solitaire");
    let mut on_holes = |name: &str, exists: &dyn Fn(Hole) -> bool, holds: &dyn Fn(Hole) -> bool| {
        let fact =
            |&hole| exists(hole).then(|| builder.fact(format!("{name}-{hole}"), holds(hole)));
        board.holes().iter().map(fact).collect::<Vec<_>>()
    };
    let pegs = on_holes("peg", &|_| true, &|hole| problem.start.contains(hole));
    let is_finalist = |hole| problem.rules.finalist == Some(hole);
    let finalist = on_holes("finalist", &|hole| territory.contains(hole), &is_finalist);
    let can_sweep = |hole| territory.is_empty() || territory.contains(hole);
    let turns: Vec<_> =
        (1..length).map(|done| on_holes(&format!("swept{done}"), &can_sweep, &|_| false)).collect();
    let early = (length > 0).then(|| builder.fact("before-last-move", true));
    let copies = 1..=if length > 0 { copies } else { 0 };
    let unfinished: Vec<_> =
        copies.map(|copy| builder.fact(format_args!("unfinished-{copy}"), true)).collect();
    for (role, jump) in actions(problem) {
        let jump = board.jumps()[jump];
        let [from, over, to] = [jump.from, jump.over, jump.to].map(|hole| board.rank(hole));
        let (name, mut spent, mut made) = match role {
            Role::Plain => ("jump".into(), vec![], vec![]),
            Role::ByFinalist => ("finalist".into(), vec![finalist[from]], vec![finalist[to]]),
            Role::Last(1) => ("last1".into(), vec![finalist[from], early], vec![]),
            Role::Last(step) => (format!("last{step}"), vec![turns[step - 2][from]], vec![]),
        };
        let mut action = builder.action(format_args!("{name}-{}-{}", jump.from, jump.to));
        match role {
            Role::Last(step) if step < length => made.push(turns[step - 1][to]),
            Role::Last(_) => spent.extend(unfinished.iter().copied().map(Some)),
            Role::ByFinalist => action = action.needs(early),
            Role::Plain => {
                let marks = [finalist[from], finalist[over]].into_iter().flatten();
                action = action.needs(early).needs(marks.map(|mark| !mark));
            }
        }
        let spent = [pegs[from], pegs[over]].into_iter().chain(spent).flatten();
        let made = [pegs[to]].into_iter().chain(made).flatten();
        action.needs(spent.clone()).needs(made.clone().map(|fact| !fact)).deletes(spent).adds(made);
    }
    (builder.build().expect("the facts are the task's own"), unfinished)
}
