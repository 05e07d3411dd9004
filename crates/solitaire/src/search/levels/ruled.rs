//! A line that keeps the extra rules, by ordinary searches between the start and a list of ends.
//!
//! Free holes, or a bound on the pegs, make several positions ends. A rule on the last move is kept
//! by taking one peg's jumps back from those (`last_move.rs`), and searching for where that leads.
//! The finalist's hole is a part of every position (`packed.rs`).
//!
//! Ends of different numbers of pegs are different searches. Any of them can be far harder than the
//! others, so they take turns, with room for more positions in each round.

use pegplan_base::Stop;
use tracing::debug;

use super::Levels;
use super::decide::{Search, rounds};
use super::level::Level;
use crate::Jump;

/// To try a position as an end costs about this many times less than to search one.
const ENDS_TRIED_PER_POSITION: f64 = 16.0;

impl Levels<'_> {
    /// Finds a solution, and where the fewest pegs are sought one that leaves them. `best` holds
    /// the best so far. Returns the number of positions that rule out all that is better.
    pub(crate) fn obey(&self, best: &mut Option<Vec<Jump>>) -> Result<u64, Stop> {
        let problem = self.problem;
        let (mut open, mut positions) = (Vec::from_iter(problem.end_sizes()), 0);
        for most in rounds(u64::MAX) {
            let mut next = 0;
            loop {
                if let Some(left) = best.as_ref().map(|line| problem.start.len() - line.len()) {
                    open.retain(|&pegs| problem.seeks_fewest() && pegs < left);
                }
                let Some(&pegs) = open.get(next) else { break };
                match self.search_leaving(pegs, most, open.len() == 1)? {
                    Search::Line(jumps) => *best = Some(jumps),
                    Search::Unfinished => next += 1,
                    Search::Exhausted(more) => {
                        positions += more;
                        open.remove(next);
                    }
                }
            }
            if open.is_empty() {
                return Ok(positions);
            }
        }
        Err(Stop::Incomplete)
    }

    /// One turn of about `most` positions, or all that it takes if no other search is waiting.
    fn search_leaving(&self, pegs: usize, most: u64, is_alone: bool) -> Result<Search, Stop> {
        let ends = match self.problem.ends(pegs) {
            (mut ends, tried) if tried <= most as f64 * ENDS_TRIED_PER_POSITION => {
                let mut in_time = ends.by_ref().take_while(|_| self.budget.check().is_ok());
                Some(
                    self.level_of(&mut in_time)
                        .and_then(|ends| self.budget.check().map(|()| ends))?,
                )
            }
            _ => self.reachable_ends(pegs, most)?,
        };
        let Some(ends) = ends else { return Ok(Search::Unfinished) };
        let (sweeps, is_whole) = self.last_moves(ends, most.try_into().unwrap_or(usize::MAX))?;
        let listed: u64 = sweeps.iter().map(|level| level.len() as u64).sum();
        let (longest, shorter) = sweeps.split_last().expect("the ends are there");
        debug!(
            pegs,
            most,
            ends = sweeps[0].len(),
            targets = longest.len(),
            is_whole,
            "turn begins"
        );
        let targets = Level::new(longest.positions.clone(), self.memory.beside())?;
        Ok(match self.search(targets, if is_alone && is_whole { u64::MAX } else { most })? {
            Search::Line(jumps) => Search::Line(self.with_last_move(jumps, shorter)),
            Search::Exhausted(positions) if is_whole => Search::Exhausted(listed + positions),
            _ => Search::Unfinished,
        })
    }
}
