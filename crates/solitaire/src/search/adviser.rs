//! True hints: which positions can still win, and which jumps keep it so.

use pegplan_base::Stop;
use pegplan_base::limits::Budget;

use super::dense::{self, DenseSearch};
use super::findings::{Oracle, unless_out_of_memory};
use super::levels::Levels;
use super::lines::line_from;
use super::portfolio::{
    full_answer, levels_or_dense, positions_worth_a_table, reaches_briefly, search_briefly,
};
use crate::outcome::settle_at_once;
use crate::{Board, Jump, Outcome, Position, Problem, outcome};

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
        let known = match problem.goal {
            Some(_) => brief_answer(problem, budget)?,
            None => Some(full_answer(problem, budget)?),
        };
        if let (Some(Outcome::Impossible(_)), Some(goal)) = (&known, problem.goal) {
            return Ok(Self {
                board: problem.board.clone(),
                pegs: goal.len(),
                wins: Box::new(|_| false),
            });
        }
        let fewest = known.and_then(|outcome| outcome::pegs_left(&outcome, problem));
        Self::knowing(problem, problem.goal.map(Position::len).or(fewest).unwrap_or(0), budget)
    }

    /// `problem`'s goal must be of the start's class, and a win must leave `pegs` pegs.
    pub(super) fn knowing(problem: &Problem, pegs: usize, budget: &Budget) -> Result<Self, Stop> {
        let wins = levels_or_dense(
            problem,
            budget,
            2,
            positions_worth_a_table(problem),
            |most| Levels::new(problem, budget).into_oracle(pegs, most),
            |dense| by_table(problem, dense, pegs),
        )?;
        Ok(Self { board: problem.board.clone(), pegs, wins })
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
        self.can_win(position).then(|| line_from(&self.board, position, self.pegs, &*self.wins))
    }
}

/// From a crowded start nearly everything is reachable, and a table of what is would not pay.
fn is_crowded(problem: &Problem) -> bool {
    3 * problem.start.len() > 2 * problem.board.holes().len()
}

fn by_table(problem: &Problem, dense: &DenseSearch, pegs: usize) -> Result<Oracle, Stop> {
    // From a crowded start the ends alone are enough, if they can be listed.
    let listed = || (pegs <= MOST_PEGS_LISTED).then(|| problem.ends(pegs).0.collect());
    let ends = problem.goal.map(|goal| vec![goal]).or_else(listed);
    dense.oracle(ends.filter(|_| is_crowded(problem)))
}

/// What is known of the legal jumps from a problem's start, each list in canonical order.
pub struct Hints {
    pub winning: Vec<Jump>,
    /// The jumps that `stop` left open.
    pub undecided: Vec<Jump>,
    pub stop: Option<Stop>,
}

/// The jumps that keep the goal, or the fewest pegs, in reach.
pub(crate) fn winning_jumps(problem: &Problem, budget: &Budget) -> Hints {
    let mut hints = Hints {
        winning: Vec::new(),
        undecided: problem.board.legal_jumps(problem.start),
        stop: None,
    };
    hints.stop = hints.settle(problem, budget).err().filter(|_| !hints.undecided.is_empty());
    hints.winning =
        problem.board.jumps().iter().copied().filter(|it| hints.winning.contains(it)).collect();
    hints
}

impl Hints {
    /// Brief searches first, then one table for all that is left, or else a search for each jump.
    fn settle(&mut self, problem: &Problem, budget: &Budget) -> Result<(), Stop> {
        let pegs = match problem.goal {
            Some(goal) => (!matches!(brief_answer(problem, budget)?, Some(Outcome::Impossible(_))))
                .then_some(goal.len()),
            None => outcome::pegs_left(&full_answer(problem, budget)?, problem),
        };
        let Some(pegs) = pegs else {
            self.undecided.clear();
            return Ok(());
        };
        self.judge(problem, |after| match settle_at_once(after) {
            Some(outcome) => Ok(Some(outcome::pegs_left(&outcome, after) == Some(pegs))),
            None => reaches_briefly(after, pegs, budget),
        })?;
        if !self.undecided.is_empty()
            && dense::table_bytes(&problem.board).is_some_and(|bytes| budget.fits(bytes).is_ok())
            && let Some(adviser) =
                unless_out_of_memory(Adviser::knowing(problem, pegs, budget).map(Some))?
        {
            self.judge(problem, |after| Ok(Some(adviser.can_win(after.start))))?;
        }
        self.judge(problem, |after| {
            Ok(Some(outcome::pegs_left(&full_answer(after, budget)?, after) == Some(pegs)))
        })
    }

    /// Sorts out the jumps for which `wins` has an answer, given the problem after the jump.
    fn judge(
        &mut self,
        problem: &Problem,
        wins: impl Fn(&Problem) -> Result<Option<bool>, Stop>,
    ) -> Result<(), Stop> {
        for jump in self.undecided.clone() {
            if let Some(wins) = wins(&problem.starting_at(problem.start.toggled(jump)))? {
                self.undecided.retain(|&other| other != jump);
                self.winning.extend(wins.then_some(jump));
            }
        }
        Ok(())
    }
}

/// The answer, if it takes little work.
pub(crate) fn brief_answer(problem: &Problem, budget: &Budget) -> Result<Option<Outcome>, Stop> {
    settle_at_once(problem)
        .map_or_else(|| search_briefly(problem, budget), |outcome| Ok(Some(outcome)))
}
