//! The order in which methods are tried: cheapest first, stopping at the first proof.

use tracing::info;

use super::greedy::Greedy;
use super::levels::with_levels;
use super::sweep::{self, Sweep};
use super::{exits, pagoda};
use crate::Stop;
use crate::limits::Budget;
use crate::solitaire::{Engine, Outcome, Problem, Reason};

/// Beams up to this width solve most problems, and together cost less than the linear programme.
const WIDTH_BEFORE_PAGODA: usize = 64;
/// About a tenth of a second, though an attempt that cannot succeed mostly ends far sooner.
const EXITS_EFFORT: u64 = 50_000;
const BRIEF_WIDTH: usize = 256;
/// A beam of one position for so many bytes of table takes a few hundredths of a full sweep.
const TABLE_BYTES_A_BEAM_POSITION: u64 = 1 << 18;
/// The exact search by levels gets about the time of the beam that it alternates with.
const LEVEL_POSITIONS_A_BEAM_POSITION: u64 = 16;

/// Decides a problem that has passed the peg count and class checks, and names the engine that did.
pub(crate) fn search(problem: &Problem, engine: Engine, budget: &Budget) -> (Outcome, Engine) {
    let mut portfolio = Portfolio::new(problem, budget);
    let outcome = match engine {
        Engine::Greedy => portfolio.beam(usize::MAX).and_then(decided),
        Engine::Exact => portfolio.exact(|_| {
            with_levels!(problem, budget, |levels| levels.decide(u64::MAX)).and_then(decided)
        }),
        _ => portfolio.escalate(),
    };
    match outcome {
        Ok(outcome) => (outcome, portfolio.engine),
        Err(stop) => (
            Outcome::stopped(stop, portfolio.greedy.best()),
            if engine == Engine::Greedy { engine } else { Engine::Exact },
        ),
    }
}

/// The steps that cost little beside a sweep. `None` leaves the problem open.
pub(super) fn search_briefly(problem: &Problem, budget: &Budget) -> Result<Option<Outcome>, Stop> {
    Portfolio::new(problem, budget).first_steps(BRIEF_WIDTH)
}

/// Whether the goal, or else as few as `pegs` pegs, can be reached, if those steps can tell.
pub(super) fn reaches_briefly(
    problem: &Problem,
    pegs: usize,
    budget: &Budget,
) -> Result<Option<bool>, Stop> {
    let mut portfolio = Portfolio::new(problem, budget);
    Ok(match portfolio.first_steps(BRIEF_WIDTH)? {
        Some(outcome) => Some(outcome.pegs_left(problem).is_some_and(|left| left <= pegs)),
        None => (problem.goal.is_none()
            && problem.start.len() - portfolio.greedy.best().len() <= pegs)
            .then_some(true),
    })
}

fn decided(outcome: Option<Outcome>) -> Result<Outcome, Stop> {
    outcome.ok_or(Stop::Incomplete)
}

/// Answers `by_sweep`, or `otherwise` if the board or the memory limit rules the sweep out. If
/// that fails too, the stop names the memory for `tables` tables, as that is the surest mend.
pub(super) fn sweep_or<T>(
    problem: &Problem,
    budget: &Budget,
    tables: u64,
    by_sweep: impl FnOnce(&Sweep) -> Result<T, Stop>,
    otherwise: impl FnOnce() -> Result<T, Stop>,
) -> Result<T, Stop> {
    let Some(sweep) = Sweep::new(problem, budget) else { return otherwise() };
    let most = sweep.most_bytes(tables);
    let needed = match by_sweep(&sweep) {
        // Past the tables' own size, how much more was needed is not known.
        Err(Stop::Memory { needed }) if needed > most => needed + needed / 2,
        Err(Stop::Memory { .. }) => most,
        finished => return finished,
    };
    drop(sweep);
    info!(needed, "the sweep does not fit; trying what does");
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
        if let Some(outcome) = self.first_steps(WIDTH_BEFORE_PAGODA)? {
            return Ok(outcome);
        }
        let table_bytes = sweep::table_bytes(&self.problem.board).unwrap_or(0);
        if let Some(outcome) =
            unless_out_of_memory(self.beam((table_bytes / TABLE_BYTES_A_BEAM_POSITION) as usize))?
        {
            return Ok(outcome);
        }
        self.exact(Self::alternate)
    }

    /// Narrow beams, pagoda weights, and beams up to `widest`.
    fn first_steps(&mut self, widest: usize) -> Result<Option<Outcome>, Stop> {
        if let Some(outcome) = unless_out_of_memory(self.beam(WIDTH_BEFORE_PAGODA))? {
            return Ok(Some(outcome));
        }
        if let Some(weights) = self.problem.goal.and_then(|goal| pagoda::refute(self.problem, goal))
        {
            self.engine = Engine::Exact;
            return Ok(Some(Outcome::Impossible(Reason::Pagoda { weights })));
        }
        if let Some(reason) = exits::refute(self.problem, EXITS_EFFORT, self.budget)? {
            self.engine = Engine::Exact;
            return Ok(Some(Outcome::Impossible(reason)));
        }
        unless_out_of_memory(self.beam(widest))
    }

    fn beam(&mut self, widest: usize) -> Result<Option<Outcome>, Stop> {
        (self.engine, self.has_tried_beams) = (Engine::Greedy, true);
        self.greedy.widen_to(widest, self.budget)
    }

    fn exact(
        &mut self,
        otherwise: impl FnOnce(&mut Self) -> Result<Outcome, Stop>,
    ) -> Result<Outcome, Stop> {
        self.engine = Engine::Exact;
        let best = self.has_tried_beams.then(|| self.greedy.best());
        sweep_or(self.problem, self.budget, 1, |sweep| sweep.decide(best), || otherwise(self))
    }

    /// Where there is no sweep, nothing tells whether a plan or a proof is nearer. So beams and
    /// exact searches take turns, each four times the last, until both are out of memory.
    fn alternate(&mut self) -> Result<Outcome, Stop> {
        let (mut beam_stop, mut levels_stop) = (None, None);
        let mut width = 4 * WIDTH_BEFORE_PAGODA;
        while beam_stop.and(levels_stop).is_none() {
            for (is_beam, stopped) in [(true, &mut beam_stop), (false, &mut levels_stop)] {
                let result = match (stopped.is_some(), is_beam) {
                    (true, _) => continue,
                    (_, true) => self.beam(width),
                    (_, false) => {
                        self.engine = Engine::Exact;
                        let most = (width as u64).saturating_mul(LEVEL_POSITIONS_A_BEAM_POSITION);
                        with_levels!(self.problem, self.budget, |levels| levels.decide(most))
                    }
                };
                match result {
                    Ok(Some(outcome)) => return Ok(outcome),
                    Ok(None) => {}
                    Err(stop @ Stop::Memory { .. }) => *stopped = Some(stop),
                    Err(stop) => return Err(stop),
                }
            }
            width = width.saturating_mul(4);
        }
        Err(levels_stop.unwrap_or(Stop::Incomplete))
    }
}

/// A step that runs out of memory leaves the problem open for one that may need less.
pub(super) fn unless_out_of_memory<T>(result: Result<Option<T>, Stop>) -> Result<Option<T>, Stop> {
    match result {
        Err(Stop::Memory { .. }) => Ok(None),
        other => other,
    }
}
