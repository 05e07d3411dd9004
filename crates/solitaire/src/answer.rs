//! A result whose jumps have been replayed.

use std::time::Duration;

use pegplan_base::{Error, Status, Stop};
use pegplan_planning::FormulaSize;

use super::position::{moves, sweep};
use super::rules::ends;
use super::{Engine, Jump, Maximize, Outcome, Position, Problem, Reason};

/// What [`Problem::solve`] found. Its jumps are legal: they were replayed by the plain rules.
#[derive(Clone, Debug)]
pub struct Answer {
    problem: Problem,
    pub(crate) outcome: Outcome,
    end: Position,
    pub(crate) least_moves: Option<usize>,
    pub(crate) maximized: Option<Maximize>,
    upper_bound: Option<usize>,
    pub(crate) formula: Option<FormulaSize>,
    engine: Engine,
    elapsed: Duration,
}

impl Answer {
    /// The only way to an answer, so that no plan escapes the replay.
    pub(crate) fn new(
        problem: &Problem,
        outcome: Outcome,
        engine: Engine,
        elapsed: Duration,
    ) -> Result<Self, Error> {
        let false_plan =
            |fault| Error::solver(format!("the {engine} engine's plan is wrong: {fault}"));
        let mut answer = Self {
            problem: problem.clone(),
            outcome,
            end: problem.start,
            least_moves: None,
            maximized: None,
            upper_bound: None,
            formula: None,
            engine,
            elapsed,
        };
        answer.end = problem
            .board
            .play(problem.start, &ends(answer.jumps()))
            .map_err(|illegal| false_plan(illegal.to_string()))?;
        if answer.status() == Status::Solved
            && let Some(breach) = problem.breach(answer.jumps())
        {
            return Err(false_plan(format!("its jumps are legal, but {breach}")));
        }
        Ok(answer)
    }

    pub(super) fn maximizing(self, what: Maximize, upper_bound: Option<usize>) -> Self {
        Self { maximized: Some(what), upper_bound, ..self }
    }

    /// The problem that was asked.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// Solved, impossible or unknown.
    pub fn status(&self) -> Status {
        self.outcome.status()
    }

    /// The solution, the best line so far if the status is unknown, or none if it is impossible.
    pub fn jumps(&self) -> &[Jump] {
        self.outcome.plan().map_or(&[], |line| &line.jumps)
    }

    /// The number of moves in the jumps, a move being one or more jumps in a row by the same peg.
    pub fn moves(&self) -> usize {
        moves(self.jumps()).count()
    }

    /// If the fewest moves were asked for, a number that no solution is below. It equals
    /// [`moves`](Self::moves) when the status is solved, and is 0 if no solution was found.
    pub fn least_moves(&self) -> Option<usize> {
        self.least_moves
    }

    /// The number of jumps in the last move.
    pub fn sweep(&self) -> usize {
        sweep(self.jumps())
    }

    /// From [`Problem::maximize`], a number of pegs or jumps that no line is above. It is this line's
    /// own when the status is solved, and `None` for a sweep if no solution was found.
    pub fn upper_bound(&self) -> Option<usize> {
        self.upper_bound
    }

    /// Whether a number of pegs was enough for it, and nothing else was to be least.
    pub(crate) fn may_leave_fewer(&self) -> bool {
        self.problem.rules.pegs.is_some() && self.least_moves.is_none()
    }

    /// The position after the jumps.
    pub fn final_position(&self) -> Position {
        self.end
    }

    /// Why the goal is impossible, or why the fewest pegs are more than one.
    pub fn reason(&self) -> Option<&Reason> {
        match &self.outcome {
            Outcome::Solved(line) => line.reason.as_ref(),
            Outcome::Impossible(reason) => Some(reason),
            Outcome::Unknown { .. } => None,
        }
    }

    /// The [`reason`](Self::reason) as a sentence.
    pub fn explanation(&self) -> Option<String> {
        let fewest = self.problem.rules.pegs.map_or(self.end.len(), |most| most.saturating_add(1));
        self.reason().map(|reason| reason.sentence(&self.problem, fewest))
    }

    /// The limit that left the status unknown.
    pub fn stop(&self) -> Option<Stop> {
        self.outcome.stop()
    }

    /// The engine that had the last word. It is never [`Engine::Auto`].
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// How long solving took.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }
}
