//! What a person at a terminal is shown besides, and a pipe is not.

use itertools::Itertools;
use pegplan_base::Status;
use pegplan_base::limits::Budget;

use super::text::numbered;
use crate::drawing::Glyphs;
use crate::notation::pegs_on;
use crate::search::brief_answer;
use crate::{Answer, Position, Problem, Puzzle};

/// The start and the finish, or the goal where no line reaches it, with the holes' numbers.
pub fn start_and_finish(answer: &Answer, glyphs: Glyphs) -> String {
    let problem = answer.problem();
    let end = match answer.status() {
        Status::Solved => Some(("Finish", answer.final_position())),
        _ => problem.goal().map(|goal| ("Goal", goal)),
    };
    let draw = |(name, position)| {
        format!("\n{name}\n{}", numbered(problem.board(), position, None, glyphs))
    };
    [("Start", problem.start())].into_iter().chain(end).map(draw).collect()
}

/// A sentence on the holes where a single peg can end, as far as brief searches tell.
pub fn single_finishes(problem: &Problem, budget: &Budget) -> Option<String> {
    problem.check_plain("a brief search").ok()?;
    let (mut reached, mut is_complete) = (Vec::new(), true);
    for &hole in problem.board().holes() {
        let other = Problem { goal: Some(Position::from_iter([hole])), ..problem.clone() };
        match brief_answer(&other, budget).ok().flatten() {
            Some(outcome) if outcome.status() == Status::Impossible => {}
            Some(outcome) if outcome.status() == Status::Solved => {
                // Like any other plan, it counts only once it has been replayed.
                Answer::new(&other, outcome, Default::default(), Default::default()).ok()?;
                reached.push(hole);
            }
            _ => is_complete = false,
        }
    }
    match (reached.iter().join(" "), is_complete) {
        (holes, true) if holes.is_empty() => {
            Some("No game from this start ends on a single peg.".into())
        }
        (holes, false) if holes.is_empty() => None,
        (holes, true) => Some(format!("A single peg can end on {holes}, and nowhere else.")),
        (holes, false) => Some(format!("A single peg can end on {holes}, and perhaps elsewhere.")),
    }
}

/// A generated puzzle under its `number`.
pub fn puzzle(number: usize, puzzle: &Puzzle) -> String {
    let (problem, board) = (puzzle.problem(), puzzle.problem().board());
    let goal = problem.goal().map_or("one peg".into(), |goal| pegs_on(board, goal));
    let picture = numbered(board, problem.start(), None, Glyphs::new(false));
    format!("Puzzle {number}{}: leave {goal}.\n{picture}", puzzle.difficulty())
}
