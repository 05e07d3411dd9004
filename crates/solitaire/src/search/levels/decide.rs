//! Finds a line by levels, or proves that there is none.

use pegplan_base::Stop;

use super::level::Level;
use super::meeting::{Crossing, Meeting};
use super::packed::SearchDirection::{FromEnds, FromStart};
use super::words::Words;
use super::{Levels, positions_of};
use crate::search::findings::unless_out_of_memory;
use crate::{Jump, Outcome, Position, Reason, outcome};

const FIRST_ROUND: u64 = if cfg!(test) { 16 } else { 1 << 12 };
const ROUND_GROWTH: u64 = 4;

/// What became of the search for a line to some ends.
pub(super) enum Search {
    Line(Vec<Jump>),
    /// The number of positions that show there is none.
    Exhausted(u64),
    Unfinished,
}

impl Levels<'_> {
    /// Decides a problem that has passed the peg count. `best` is the best line known to the fewest
    /// pegs. `None` if a round has held `most` positions in vain.
    pub(crate) fn decide(&self, best: Vec<Jump>, most: u64) -> Result<Option<Outcome>, Stop> {
        let problem = self.problem;
        let pegs_to_try = match problem.goal.map(Position::len).or(problem.rules.pegs) {
            Some(pegs) => pegs..pegs + 1,
            None => problem.class_bound()..problem.start.len() - best.len(),
        };
        let (mut positions, mut line) = (0, None);
        for pegs in pegs_to_try {
            let Some(ends) = self.listed_ends(pegs)? else { return self.exhaust(most) };
            match self.search(ends, most)? {
                Search::Exhausted(more) => positions += more,
                Search::Unfinished => return Ok(None),
                Search::Line(jumps) => {
                    line = Some(jumps);
                    break;
                }
            }
        }
        let proof = Reason::Exhausted { positions };
        Ok(Some(match problem.goal {
            Some(_) => line.map_or(Outcome::Impossible(proof), outcome::reached),
            None => outcome::fewest(problem, line.unwrap_or(best), proof),
        }))
    }

    /// Nothing tells whether a line or a proof is nearer. So after each round of the exact search,
    /// beams try to cross what is left between its frontiers.
    pub(super) fn search(&self, ends: Level, most: u64) -> Result<Search, Stop> {
        let mut meeting = Meeting::new(self, ends)?;
        let mut out_of_memory = None;
        for positions in rounds(most) {
            match out_of_memory.map_or_else(|| meeting.grow(positions), Err) {
                Ok(true) => {
                    let line = meeting.crossing().map(|crossing| self.line(&crossing));
                    return Ok(line.map_or(Search::Exhausted(meeting.positions), Search::Line));
                }
                Ok(false) => {}
                Err(stop @ Stop::Memory { .. }) => out_of_memory = Some(stop),
                Err(stop) => return Err(stop),
            }
            for direction in [FromStart, FromEnds] {
                let read = &|crossing: &Crossing| self.line(crossing);
                let found = meeting.beam(direction, beam_width(positions), read);
                if let Some(jumps) = unless_out_of_memory(found)? {
                    return Ok(Search::Line(jumps));
                }
            }
            if let Some(stop) = out_of_memory.filter(|_| positions > self.budget.memory()) {
                return Err(stop);
            }
        }
        out_of_memory.map_or(Ok(Search::Unfinished), Err)
    }

    /// The fewest pegs, by going through every position.
    fn exhaust(&self, most: u64) -> Result<Option<Outcome>, Stop> {
        let mut stack = Vec::new();
        let last = self.descend(0, most, &mut |level| {
            stack.push(level);
            Ok(())
        })?;
        let Some(last) = last else { return Ok(None) };
        let (middle, shared) = (stack.len(), last.positions.prefix(1));
        stack.push(last);
        let line = self.line(&Crossing { levels: positions_of(&stack), middle, shared });
        let positions = stack.iter().map(|level| level.len() as u64).sum();
        Ok(Some(outcome::fewest(self.problem, line, Reason::Exhausted { positions })))
    }

    fn line(&self, crossing: &Crossing) -> Vec<Jump> {
        let walk = |direction, levels: &mut dyn Iterator<Item = &&Words>| {
            let mut pegs = crossing.shared.get(0);
            let step = |level: &&Words| {
                let mut found = None;
                self.board.for_each_child(direction, pegs, |jump, child| {
                    let is_kept = || level.find(self.mirrors.least(child)).map(|_| (jump, child));
                    found = found.or_else(is_kept);
                });
                let jump;
                (jump, pegs) = found.expect("the search came this way");
                self.problem.board.jumps()[jump]
            };
            levels.map(step).collect::<Vec<_>>()
        };
        let (before, after) = crossing.levels.split_at(crossing.middle);
        let back = walk(FromEnds, &mut before.iter().rev()).into_iter();
        back.rev().chain(walk(FromStart, &mut after[1..].iter())).collect()
    }
}

/// The positions that a search may hold in each round, up to the first round of `most` or more.
pub(super) fn rounds(most: u64) -> impl Iterator<Item = u64> {
    let next = move |&last: &u64| (last < most).then(|| last.saturating_mul(ROUND_GROWTH));
    std::iter::successors(Some(FIRST_ROUND), next)
}

/// Narrow beams find most lines, so the beams' share of a round falls, though never to nothing.
fn beam_width(positions: u64) -> usize {
    (positions / 64).min((8 * positions.isqrt()).max(positions / 512)).max(1) as usize
}
