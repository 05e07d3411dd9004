//! Every solution in turn, in memory that does not grow with their number.
//!
//! The walk is depth first, and an [`Adviser`] keeps it off every dead end. It begins on a known
//! solution, the *spine*, and so needs advice only for as far back as it has come: the first
//! solutions of a game cost little, even where its whole table would be out of reach.

use pegplan_base::Stop;
use pegplan_base::limits::Budget;
use pegplan_base::meter::Meter;

use super::Adviser;
use super::portfolio::full_answer;
use super::reordering::Reorderings;
use crate::{Jump, Outcome, Position, Problem};

/// The first adviser covers so many of the spine's last jumps, and each later one so many more.
const FIRST_JUMPS_ADVISED: usize = if cfg!(test) { 2 } else { 12 };
const MORE_JUMPS_ADVISED: usize = if cfg!(test) { 2 } else { 4 };
const STEPS_PER_CHECK: u64 = 1 << 6;
const SOLUTIONS_PER_REPORT: u64 = 1000;

/// The solutions of a problem, in the order of a dictionary. Its alphabet is the canonical order
/// of jumps, except that on the spine the spine's own jump comes first.
pub(crate) struct Listing {
    problem: Problem,
    spine: Vec<Jump>,
    line: Vec<Jump>,
    /// Where the line leads.
    position: Position,
    /// How many jumps the line shares with the spine.
    shared: usize,
    /// It knows all that follows so many jumps of the spine.
    adviser: Option<(usize, Adviser)>,
    /// Only if reorderings count once.
    reorderings: Option<Reorderings>,
}

impl Listing {
    /// Stands on `spine`, which solves `problem` and is its first solution. If `distinct`, only the
    /// first ordering of each multiset of jumps is listed.
    pub(crate) fn new(problem: &Problem, spine: &[Jump], distinct: bool) -> Self {
        let mut listing = Self {
            problem: problem.clone(),
            spine: spine.to_vec(),
            line: Vec::new(),
            position: problem.start,
            shared: spine.len(),
            adviser: None,
            reorderings: distinct.then(Reorderings::default),
        };
        spine.iter().for_each(|&jump| listing.push(jump));
        listing
    }

    /// The next solution, if there is one. It must not be asked again after none, or after a stop.
    pub(crate) fn next(&mut self, budget: &Budget) -> Result<Option<&[Jump]>, Stop> {
        let Some(mut first) = self.back() else { return Ok(None) };
        let mut meter = Meter::new(budget, STEPS_PER_CHECK);
        loop {
            meter.spend(1)?;
            first = match self.extend(first, budget)? {
                true if self.line.len() == self.spine.len() => break,
                true => 0,
                false => match self.back() {
                    Some(first) => first,
                    None => return Ok(None),
                },
            };
        }
        Ok(Some(&self.line))
    }

    /// Takes the last jump back, and says where among the board's jumps to go on from.
    fn back(&mut self) -> Option<usize> {
        let jump = self.pop()?;
        if self.line.len() < self.shared {
            self.shared = self.line.len();
            return Some(0);
        }
        let jumps = self.problem.board.jumps();
        Some(jumps.partition_point(|other| (other.from, other.to) <= (jump.from, jump.to)))
    }

    /// Plays the first jump that will do, from the board's jump of index `first` on.
    fn extend(&mut self, first: usize, budget: &Budget) -> Result<bool, Stop> {
        let done = (self.line.len() == self.shared).then(|| self.spine[self.shared]);
        for index in first..self.problem.board.jumps().len() {
            let jump = self.problem.board.jumps()[index];
            if jump.is_legal_in(self.position) && done != Some(jump) && self.wins(jump, budget)? {
                self.push(jump);
                if self.is_first_ordering(budget)? {
                    return Ok(true);
                }
                self.pop();
            }
        }
        Ok(false)
    }

    fn wins(&mut self, jump: Jump, budget: &Budget) -> Result<bool, Stop> {
        let advised = match self.adviser {
            Some((depth, ref adviser)) if depth <= self.shared => {
                return Ok(adviser.can_win(self.position.toggled(jump)));
            }
            Some((depth, _)) => depth.saturating_sub(MORE_JUMPS_ADVISED),
            None => self.spine.len().saturating_sub(FIRST_JUMPS_ADVISED),
        };
        self.adviser = None;
        let (depth, start) = (advised.min(self.shared), self.problem.start);
        let from = self.spine[..depth].iter().copied().fold(start, Position::toggled);
        let pegs = start.len() - self.spine.len();
        let adviser = Adviser::knowing(&self.problem.starting_at(from), pegs, budget)?;
        self.adviser = Some((depth, adviser));
        self.wins(jump, budget)
    }

    /// Any ordering of a line leads to the same position. So if a line is not the first ordering
    /// of its jumps, nor is any that begins with it, and the walk can turn back at once.
    fn is_first_ordering(&mut self, budget: &Budget) -> Result<bool, Stop> {
        let Self { line, spine, shared, position, reorderings: Some(reorderings), .. } = self
        else {
            return Ok(true);
        };
        let is_earlier = |depth: usize, jump: Jump| {
            (jump.from, jump.to) < (line[depth].from, line[depth].to)
                || (depth == *shared && jump == spine[depth])
        };
        reorderings.departs(line, *position, *shared, is_earlier, budget).map(|departs| !departs)
    }

    fn push(&mut self, jump: Jump) {
        self.toggle(jump);
        self.line.push(jump);
    }

    fn pop(&mut self) -> Option<Jump> {
        self.line.pop().inspect(|&jump| self.toggle(jump))
    }

    fn toggle(&mut self, jump: Jump) {
        self.position = self.position.toggled(jump);
        self.reorderings.iter_mut().for_each(|it| it.toggle(self.line.len(), jump));
    }
}

/// How many multisets of jumps solve `problem`.
pub(crate) fn count_distinct(problem: &Problem, budget: &Budget) -> Result<u64, Stop> {
    let Outcome::Solved(first) = full_answer(problem, budget)? else { return Ok(0) };
    let (mut listing, mut count) = (Listing::new(problem, &first.jumps, true), 1);
    while listing.next(budget)?.is_some() {
        count += 1;
        if count % SOLUTIONS_PER_REPORT == 0 {
            budget.progress("distinct solutions so far", count, 0);
        }
    }
    Ok(count)
}
