//! The order in which methods are tried: cheapest first, stopping at the first proof.

use pegplan_base::Stop;
use pegplan_base::limits::Budget;
use tracing::info;

use super::dense::{self, DenseSearch};
use super::findings::unless_out_of_memory;
use super::greedy::{Greedy, NARROW_WIDTH};
use super::levels::Levels;
use super::{exits, pagoda, search};
use crate::outcome::settle_at_once;
use crate::{Engine, Outcome, Problem, Reason, outcome};

/// About a tenth of a second, though an attempt that cannot succeed mostly ends far sooner.
const EXITS_EFFORT: u64 = 50_000;
/// The same for all the finishes of the fewest pegs, where a failure is not seen early.
const FINISHES_EFFORT: u64 = 10_000;
const BRIEF_WIDTH: usize = 256;
const WIDTH_BEFORE_EXITS: usize = 1 << 10;
/// Past this width, or one position for so many bytes of the dense table, a beam does better
/// with pagodas.
const WIDTH_BEFORE_LEVELS: u64 = 1 << 12;
const TABLE_BYTES_PER_BEAM_POSITION: u64 = 1 << 18;
/// The positions that a brief search by levels may hold.
const BRIEF_POSITIONS: u64 = 1 << 14;
/// Levels of one position for so many bytes of table take about as long as a dense search.
const TABLE_BYTES_PER_POSITION: u64 = 1 << 10;

/// Decides a problem that has passed the peg count and class checks, and names the engine that did.
/// It may have fixed pegs, and a number of pegs that is few enough, but no other rule.
pub(super) fn search_plainly(
    problem: &Problem,
    engine: Engine,
    budget: &Budget,
) -> (Outcome, Engine) {
    let mut portfolio = Portfolio::new(problem, budget);
    let outcome = match engine {
        Engine::Greedy => portfolio.beam(usize::MAX).and_then(decided),
        Engine::Exact => portfolio.exact(),
        _ => portfolio.escalate(),
    };
    match outcome {
        Ok(outcome) => (outcome, portfolio.engine),
        Err(stop) => (
            outcome::stopped(stop, portfolio.greedy.best()),
            if engine == Engine::Greedy { engine } else { Engine::Exact },
        ),
    }
}

/// The proved answer to any problem.
pub(crate) fn full_answer(problem: &Problem, budget: &Budget) -> Result<Outcome, Stop> {
    match settle_at_once(problem).unwrap_or_else(|| search(problem, Engine::Auto, budget).0) {
        Outcome::Unknown { stop, .. } => Err(stop),
        outcome => Ok(outcome),
    }
}

/// The steps that cost little beside a dense search. `None` leaves the problem open.
pub(super) fn search_briefly(problem: &Problem, budget: &Budget) -> Result<Option<Outcome>, Stop> {
    Portfolio::new(problem, budget).brief_steps()
}

/// Whether the goal, or else as few as `pegs` pegs, can be reached, if those steps can tell.
pub(super) fn reaches_briefly(
    problem: &Problem,
    pegs: usize,
    budget: &Budget,
) -> Result<Option<bool>, Stop> {
    let mut portfolio = Portfolio::new(problem, budget);
    Ok(match portfolio.brief_steps()? {
        Some(outcome) => {
            Some(outcome::pegs_left(&outcome, problem).is_some_and(|left| left <= pegs))
        }
        None => (problem.goal.is_none()
            && problem.start.len() - portfolio.greedy.best().len() <= pegs)
            .then_some(true),
    })
}

pub(super) fn decided<T>(answer: Option<T>) -> Result<T, Stop> {
    answer.ok_or(Stop::Incomplete)
}

/// Answers by levels, which `by_levels` may give up once they hold a given number of positions, or
/// by the dense search. The levels mostly cost far less, but only the dense search has a known
/// worst case. So they get a turn of `positions` first if `tables` dense tables fit, and otherwise
/// all they need.
pub(super) fn levels_or_dense<T>(
    problem: &Problem,
    budget: &Budget,
    tables: u64,
    positions: u64,
    mut by_levels: impl FnMut(u64) -> Result<Option<T>, Stop>,
    by_table: impl FnOnce(&DenseSearch) -> Result<T, Stop>,
) -> Result<T, Stop> {
    let table = dense::table_bytes(&problem.board);
    let table_fits = table.is_some_and(|bytes| budget.fits(tables * bytes).is_ok());
    let turn = if table_fits { positions } else { u64::MAX };
    let out_of_memory = match if turn > 0 { by_levels(turn) } else { Ok(None) } {
        Ok(Some(answer)) => return Ok(answer),
        Ok(None) => None,
        Err(stop @ Stop::Memory { .. }) => Some(stop),
        Err(stop) => return Err(stop),
    };
    dense_or(problem, budget, tables, by_table, || match out_of_memory {
        Some(stop) => Err(stop),
        None => by_levels(u64::MAX).and_then(decided),
    })
}

/// The positions that levels go through in about the time of one dense search of the problem's board.
pub(super) fn positions_worth_a_table(problem: &Problem) -> u64 {
    dense::table_bytes(&problem.board).map_or(u64::MAX, |bytes| bytes / TABLE_BYTES_PER_POSITION)
}

/// Answers `by_table`, or `otherwise` if the board or the memory limit rules the dense search out. If
/// that fails too, the stop names the memory for `tables` tables, as that is the surest mend.
pub(super) fn dense_or<T>(
    problem: &Problem,
    budget: &Budget,
    tables: u64,
    by_table: impl FnOnce(&DenseSearch) -> Result<T, Stop>,
    otherwise: impl FnOnce() -> Result<T, Stop>,
) -> Result<T, Stop> {
    let Some(dense) = DenseSearch::new(problem, budget) else { return otherwise() };
    let most = dense.most_bytes(tables);
    let needed = match by_table(&dense) {
        // Past the tables' own size, how much more was needed is not known.
        Err(Stop::Memory { needed }) if needed > most => needed + needed / 2,
        Err(Stop::Memory { .. }) => most,
        finished => return finished,
    };
    drop(dense);
    info!(needed, "the dense search does not fit; trying what does");
    otherwise().map_err(|stop| if stop == Stop::Cancelled { stop } else { Stop::Memory { needed } })
}

struct Portfolio<'a> {
    problem: &'a Problem,
    budget: &'a Budget,
    greedy: Greedy<'a>,
    /// The engine that ran last.
    engine: Engine,
    has_tried_beams: bool,
}

impl<'a> Portfolio<'a> {
    fn new(problem: &'a Problem, budget: &'a Budget) -> Self {
        Self {
            problem,
            budget,
            greedy: Greedy::new(problem),
            engine: Engine::Greedy,
            has_tried_beams: false,
        }
    }

    fn escalate(&mut self) -> Result<Outcome, Stop> {
        // Laying out the dense search costs more than the narrow beams do.
        if let Some(outcome) = unless_out_of_memory(self.beam(NARROW_WIDTH))? {
            return Ok(outcome);
        }
        let table_bytes = dense::table_bytes(&self.problem.board).unwrap_or(u64::MAX);
        let widest =
            (table_bytes / TABLE_BYTES_PER_BEAM_POSITION).min(WIDTH_BEFORE_LEVELS) as usize;
        if let Some(outcome) = self.quick_proofs(widest.min(WIDTH_BEFORE_EXITS))? {
            return Ok(outcome);
        }
        if let Some(outcome) = unless_out_of_memory(self.beam(widest))? {
            return Ok(outcome);
        }
        self.refute_fewer_pegs()?.map_or_else(|| self.exact(), Ok)
    }

    /// With no goal, tries to prove by exits that the best line so far cannot be bettered.
    fn refute_fewer_pegs(&mut self) -> Result<Option<Outcome>, Stop> {
        let Problem { start, goal: None, .. } = *self.problem else { return Ok(None) };
        self.engine = Engine::Exact;
        let best = self.greedy.best();
        let fewer = start.len() - best.len() - 1;
        let proof = exits::refute_pegs(self.problem, fewer, FINISHES_EFFORT, self.budget)?;
        Ok(proof.map(|proof| outcome::fewest(self.problem, best, proof)))
    }

    fn brief_steps(&mut self) -> Result<Option<Outcome>, Stop> {
        if let Some(outcome) = unless_out_of_memory(self.beam(NARROW_WIDTH))? {
            return Ok(Some(outcome));
        }
        match self.quick_proofs(BRIEF_WIDTH)? {
            None => unless_out_of_memory(self.levels(BRIEF_POSITIONS)),
            decided => Ok(decided),
        }
    }

    /// Pagoda weights, beams up to `widest`, and exits.
    fn quick_proofs(&mut self, widest: usize) -> Result<Option<Outcome>, Stop> {
        if let Some(weights) = self.problem.goal.and_then(|goal| pagoda::refute(self.problem, goal))
        {
            self.engine = Engine::Exact;
            return Ok(Some(Outcome::Impossible(Reason::Pagoda { weights })));
        }
        if let Some(outcome) = unless_out_of_memory(self.beam(widest))? {
            return Ok(Some(outcome));
        }
        self.engine = Engine::Exact;
        Ok(exits::refute(self.problem, EXITS_EFFORT, self.budget)?.map(Outcome::Impossible))
    }

    fn beam(&mut self, widest: usize) -> Result<Option<Outcome>, Stop> {
        (self.engine, self.has_tried_beams) = (Engine::Greedy, true);
        self.greedy.widen_to(widest, self.budget)
    }

    fn exact(&mut self) -> Result<Outcome, Stop> {
        let (problem, budget) = (self.problem, self.budget);
        self.engine = Engine::Exact;
        let best = self.has_tried_beams.then(|| self.greedy.best());
        let positions = positions_worth_a_table(problem);
        levels_or_dense(
            problem,
            budget,
            1,
            positions,
            |most| self.levels(most),
            |dense| dense.decide(best),
        )
    }

    /// The search by levels, until a round of it has held `most` positions.
    fn levels(&mut self, most: u64) -> Result<Option<Outcome>, Stop> {
        self.engine = Engine::Exact;
        let best = self.greedy.best();
        Levels::new(self.problem, self.budget).decide(best, most)
    }
}
