//! True hints: which positions can still win, and which jumps keep it so.

use itertools::Itertools;

use super::ladder::{search, search_briefly, sweep_or, unless_cramped};
use super::levels::with_levels;
use super::lines::line_from;
use super::sweep::{self, Sweep};
use crate::Stop;
use crate::limits::Budget;
use crate::solitaire::outcome::settle_at_once;
use crate::solitaire::{Board, Engine, Jump, Outcome, Position, Problem};

/// Says whether a reachable position lies on a solution.
pub(super) type Oracle = Box<dyn Fn(Position) -> bool + Send + Sync>;

/// The final positions of so few pegs are few enough to list.
const MOST_PEGS_LISTED: usize = 3;

/// Answers at once for every position reachable from a problem's start. To win is to reach the
/// goal or, if there is none, the fewest pegs that the start allows.
pub(crate) struct Adviser {
    board: Board,
    pegs: usize,
    wins: Oracle,
}

impl Adviser {
    pub(crate) fn new(problem: &Problem, budget: &Budget) -> Result<Self, Stop> {
        let board = problem.board.clone();
        let known = brief_answer(problem, budget)?;
        if let (Some(Outcome::Impossible(_)), Some(goal)) = (&known, problem.goal) {
            return Ok(Self { board, pegs: goal.len(), wins: Box::new(|_| false) });
        }
        let fewest = known.and_then(|outcome| pegs_left(problem, &outcome));
        let by_levels = || with_levels!(problem, budget, |levels| levels.into_oracle());
        let (pegs, wins) =
            sweep_or(problem, budget, 2, |sweep| by_sweep(problem, sweep, fewest), by_levels)?;
        Ok(Self { board, pegs, wins })
    }

    /// The pegs that a win leaves.
    pub(crate) fn pegs(&self) -> usize {
        self.pegs
    }

    pub(crate) fn can_win(&self, position: Position) -> bool {
        (self.wins)(position)
    }

    /// Jumps that win from `position`, if there are any.
    pub(crate) fn finish(&self, position: Position) -> Option<Vec<Jump>> {
        self.can_win(position).then(|| line_from(&self.board, position, self.pegs, &self.wins))
    }
}

fn by_sweep(
    problem: &Problem,
    sweep: &Sweep,
    fewest: Option<usize>,
) -> Result<(usize, Oracle), Stop> {
    let Problem { ref board, start, goal } = *problem;
    let ends = goal.map(|goal| vec![goal]).or_else(|| {
        let positions = board
            .holes()
            .iter()
            .copied()
            .combinations(fewest.filter(|&pegs| pegs <= MOST_PEGS_LISTED)?)
            .map(Position::from_iter);
        Some(positions.filter(|&end| board.classes().separating(start, end).is_none()).collect())
    });
    // From a dense start nearly everything is reachable, and knowing what is would not pay.
    if let Some(ends) = ends.filter(|_| 3 * start.len() > 2 * board.holes().len()) {
        return Ok((ends[0].len(), Box::new(sweep.leading_to(&ends)?)));
    }
    let winning = sweep.winning()?;
    let pegs = goal.or(winning.ends.first().copied()).unwrap_or_default().len();
    Ok((pegs, Box::new(move |position| winning.contains(position))))
}

/// What is known of the legal jumps from a problem's start, each list in canonical order.
pub(crate) struct Hints {
    pub(crate) winning: Vec<Jump>,
    /// The jumps that `stop` left open.
    pub(crate) undecided: Vec<Jump>,
    pub(crate) stop: Option<Stop>,
}

/// The jumps that keep the goal, or the fewest pegs, in reach.
pub(crate) fn winning_jumps(problem: &Problem, budget: &Budget) -> Hints {
    let mut hints = Hints {
        winning: Vec::new(),
        undecided: problem.board.legal_jumps(problem.start),
        stop: None,
    };
    hints.stop = hints.settle(problem, budget).err().filter(|_| !hints.undecided.is_empty());
    hints.winning.sort_by_key(|jump| (jump.from, jump.to));
    hints
}

impl Hints {
    /// Brief searches first, then one table for all that is left, or else a search for each jump.
    fn settle(&mut self, problem: &Problem, budget: &Budget) -> Result<(), Stop> {
        self.judge(problem, |problem| brief_answer(problem, budget))?;
        if self.undecided.is_empty() {
            return Ok(());
        }
        if sweep::table_bytes(&problem.board).is_some()
            && let Some(adviser) = unless_cramped(Adviser::new(problem, budget).map(Some))?
        {
            self.winning.extend(
                self.undecided
                    .drain(..)
                    .filter(|&jump| adviser.can_win(problem.start.toggled(jump))),
            );
            return Ok(());
        }
        self.judge(problem, |problem| {
            match settle_at_once(problem).unwrap_or_else(|| search(problem, Engine::Auto, budget).0)
            {
                Outcome::Unknown { stop, .. } => Err(stop),
                outcome => Ok(Some(outcome)),
            }
        })
    }

    /// Sorts out the jumps for which `answer` has an outcome.
    fn judge(
        &mut self,
        problem: &Problem,
        answer: impl Fn(&Problem) -> Result<Option<Outcome>, Stop>,
    ) -> Result<(), Stop> {
        let aim = match (problem.goal, answer(problem)?) {
            (_, Some(Outcome::Impossible(_))) => {
                self.undecided.clear();
                return Ok(());
            }
            (Some(goal), _) => Some(goal.len()),
            (None, Some(outcome)) => pegs_left(problem, &outcome),
            (None, None) => return Ok(()),
        };
        for jump in self.undecided.clone() {
            let after = problem.starting_at(problem.start.toggled(jump));
            if let Some(outcome) = answer(&after)? {
                self.undecided.retain(|&other| other != jump);
                self.winning.extend((pegs_left(&after, &outcome) == aim).then_some(jump));
            }
        }
        Ok(())
    }
}

fn brief_answer(problem: &Problem, budget: &Budget) -> Result<Option<Outcome>, Stop> {
    settle_at_once(problem)
        .map_or_else(|| search_briefly(problem, budget), |outcome| Ok(Some(outcome)))
}

fn pegs_left(problem: &Problem, outcome: &Outcome) -> Option<usize> {
    match outcome {
        Outcome::Solved { jumps, .. } => Some(problem.start.len() - jumps.len()),
        _ => None,
    }
}
