//! Makes a level without the positions that pagodas kill, and decides how much to spend on those.

use std::ops::Range;
use std::sync::Mutex;

use pegplan_base::Stop;

use super::Levels;
use super::level::{Level, for_each_part};
use super::packed::SearchDirection;
use super::pagodas::{Candidates, Lesson, Pagodas, Sieve};
use super::words::{Keep, Words};
use crate::search::findings::unless_out_of_memory;
use crate::search::parallel::locked;

/// Smaller levels cost less than one linear programme.
const PARENTS_WORTH_LEARNING: usize = if cfg!(test) { 2 } else { 16 };
const PARENTS_PER_SAMPLE: usize = 16;
const SMALLEST_SAMPLE: usize = 1 << 9;
const LARGEST_SAMPLE: usize = 1 << 13;
/// An end that is dropped saves as much as this many parents of a later level.
const PARENTS_PER_END: usize = 32;
/// The programmes aim at the deepest level of the other end that is no larger than this.
const MOST_TARGETS: usize = 128;
const LEAST_ATTEMPTS: usize = 4;
const MOST_ATTEMPTS: usize = 2000;

/// The pagodas of one end, and the levels of the other end, from that end on.
pub(super) struct Pruner<'a> {
    pub(super) levels: &'a Levels<'a>,
    pub(super) direction: SearchDirection,
    pub(super) pagodas: &'a mut Pagodas,
    pub(super) opposite: &'a [&'a Words],
}

impl<'a> Pruner<'a> {
    /// The children of `parents` that may be on a solution, of those that `expand` makes.
    pub(super) fn children(
        &mut self,
        parents: &Level,
        expand: &dyn Fn(&Level, Keep) -> Result<Level, Stop>,
    ) -> Result<Level, Stop> {
        if parents.len() < PARENTS_WORTH_LEARNING {
            return expand(parents, None);
        }
        let wanted = (parents.len() / PARENTS_PER_SAMPLE).clamp(SMALLEST_SAMPLE, LARGEST_SAMPLE);
        let sample = expand(&parents.sample(wanted), None)?.positions.prefix(wanted);
        if sample.len() == 0 {
            return expand(parents, None);
        }
        let (sieve, flip) = (self.sieve(&sample, parents.len())?, self.flip());
        expand(parents, Some(&|positions| sieve.marks(positions, flip)))
    }

    /// The same for a level that counts no moves.
    pub(super) fn next_level(&mut self, parents: &Level) -> Result<Level, Stop> {
        let (levels, direction) = (self.levels, self.direction);
        self.children(parents, &|parents, keep| levels.children(parents, direction, keep))
    }

    /// Drops the dead positions of `level` itself.
    pub(super) fn thin(&mut self, level: &mut Level) -> Result<(), Stop> {
        let sample = level.positions.prefix(LARGEST_SAMPLE);
        let sieve = self.sieve(&sample, PARENTS_PER_END * sample.len())?;
        level.retain(&sieve.marks(&level.positions, self.flip()))
    }

    /// The holes to flip, to see a position as the game in this direction does.
    fn flip(&self) -> u128 {
        self.levels.board.facing(self.direction, 0)
    }

    /// Learns to kill `sample`, for the sake of `stake` parents.
    fn sieve(&mut self, sample: &Words, stake: usize) -> Result<Sieve, Stop> {
        let Levels { board, budget, memory, .. } = self.levels;
        // With no room to learn more, the pagodas of the levels before still hold.
        unless_out_of_memory(self.learn(sample, stake).map(Some))?;
        let mut sieve = self.pagodas.sieve(board, memory.beside())?;
        // A deeper level gives higher bounds, but to weigh it must cost little beside the children.
        let frontier = self.deepest_within(MOST_TARGETS.max(stake / 2));
        let parts = Mutex::new(Vec::new());
        for_each_part(frontier.len(), budget, &|part| {
            let least = sieve.least_totals(&self.images(frontier, part));
            locked(&parts).push(least);
        })?;
        self.pagodas.tighten(&mut sieve, &locked(&parts));
        Ok(sieve)
    }

    fn learn(&mut self, sample: &Words, stake: usize) -> Result<(), Stop> {
        let Levels { board, mirrors, budget, candidates, memory, .. } = self.levels;
        if candidates.get().is_none() {
            let _ = candidates.set(Candidates::new(board, memory.beside())?);
        }
        let (targets, memory) = (self.deepest_within(MOST_TARGETS), memory.beside());
        memory.charge((sample.len() + targets.len() * mirrors.order()) * size_of::<u128>())?;
        let lesson = Lesson {
            board,
            candidates: candidates.get().expect("they have been made"),
            sample: &sample
                .iter()
                .map(|pegs| board.unmarked(pegs) ^ self.flip())
                .collect::<Vec<_>>(),
            targets: &self.images(targets, 0..targets.len()),
            // Each further pagoda kills less, so the attempts grow more slowly than the level.
            attempts: (LEAST_ATTEMPTS + stake.isqrt() / 2).min(MOST_ATTEMPTS),
        };
        self.pagodas.learn(&lesson, &memory, budget)
    }

    /// The deepest level of the other end that stands for `most` positions at most, or its first.
    fn deepest_within(&self, most: usize) -> &'a Words {
        let fits = |level: &&Words| level.len() * self.levels.mirrors.order() <= most;
        self.opposite[self.opposite.iter().rposition(fits).unwrap_or(0)]
    }

    /// All the mirror images of a `part` of a level, as this direction sees them.
    fn images(&self, level: &Words, part: Range<usize>) -> Vec<u128> {
        let (Levels { board, mirrors, .. }, flip) = (self.levels, self.flip());
        let mut images = Vec::with_capacity(part.len() * mirrors.order());
        for index in part {
            mirrors.for_each_image(board.unmarked(level.get(index)), |image| {
                images.push(image ^ flip)
            });
        }
        images
    }
}
