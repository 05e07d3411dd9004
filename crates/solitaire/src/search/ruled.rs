//! Problems with extra rules, reduced to those that the engines solve.

#[cfg(test)]
mod tests;

use pegplan_base::Stop;
use pegplan_base::limits::Budget;

use super::levels::Levels;
use super::portfolio::search_plainly;
use crate::{Engine, Jump, Line, Outcome, Problem, Reason, outcome};

/// Decides a problem that is not settled at once, and names the engine that did.
pub(crate) fn search(problem: &Problem, engine: Engine, budget: &Budget) -> (Outcome, Engine) {
    if problem.is_plain() {
        return search_plainly(problem, engine, budget);
    }
    if let (Some(most), 0) = (problem.rules.pegs, problem.rules.last_jumps()) {
        // The search for the fewest pegs stops at the bound, or else proves that more are left.
        let (outcome, engine) = search_plainly(problem, engine, budget);
        let Outcome::Solved(Line { jumps, reason }) = outcome else { return (outcome, engine) };
        let outcome = match jumps.get(..problem.start.len() - most) {
            Some(enough) => outcome::reached(enough.to_vec()),
            None => Outcome::Impossible(reason.expect("more than one peg is left")),
        };
        return (outcome, engine);
    }
    // Without the rules there are more methods, and their proofs are easier to check.
    if problem.exact_goal().is_some() {
        match search_plainly(&problem.relaxed(), engine, budget) {
            (Outcome::Solved(line), _) if problem.breach(&line.jumps).is_some() => {}
            decided => return decided,
        }
    }
    let mut best = None;
    let searched = go_on(problem, &mut Vec::new(), &mut best, budget)
        .and_then(|()| Levels::under_rules(problem, budget)?.obey(&mut best));
    let outcome = match (searched.map(|positions| Reason::Exhausted { positions }), best) {
        (Err(stop), best) => outcome::stopped(stop, best.unwrap_or_default()),
        (Ok(proof), None) => Outcome::Impossible(proof),
        (Ok(proof), Some(jumps)) if problem.seeks_fewest() => {
            outcome::fewest(problem, jumps, proof)
        }
        (Ok(_), Some(jumps)) => outcome::reached(jumps),
    };
    (outcome, Engine::Exact)
}

/// In a game that has begun, the move under way may be the last. Tries every way to go on from
/// `line` with it, and keeps the longest solution.
fn go_on(
    problem: &Problem,
    line: &mut Vec<Jump>,
    best: &mut Option<Vec<Jump>>,
    budget: &Budget,
) -> Result<(), Stop> {
    let rest = problem.after(line);
    let Some((peg, _)) = rest.rules.under_way else { return Ok(()) };
    budget.check()?;
    if best.as_ref().is_none_or(|best| best.len() < line.len()) && problem.breach(line).is_none() {
        *best = Some(line.clone());
    }
    for jump in rest.board.legal_jumps(rest.start).into_iter().filter(|jump| jump.from == peg) {
        line.push(jump);
        go_on(problem, line, best, budget)?;
        line.pop();
    }
    Ok(())
}
