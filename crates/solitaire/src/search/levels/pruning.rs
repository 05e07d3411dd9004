//! Makes a level without the positions that pagodas kill, and decides how much to spend on those.

use pegplan_base::Stop;
use pegplan_base::cpu::accelerated;

use super::Levels;
use super::level::{Keep, Level, LineSummary, map_chunks};
use super::packed::SearchDirection;
use super::pagodas::{Candidates, Lesson, Pagodas};
use crate::search::bitboard::Word;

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
pub(super) struct Pruner<'a, W> {
    pub(super) levels: &'a Levels<'a, W>,
    pub(super) direction: SearchDirection,
    pub(super) pagodas: &'a mut Pagodas,
    pub(super) opposite: &'a [&'a [W]],
}

impl<W: Word> Pruner<'_, W> {
    /// The children of `parents` that may be on a solution, of those that `expand` makes.
    pub(super) fn children<V: LineSummary>(
        &mut self,
        parents: &Level<W, V>,
        expand: impl Fn(&Level<W, V>, Keep<W>) -> Result<Level<W, V>, Stop>,
    ) -> Result<Level<W, V>, Stop> {
        if parents.len() < PARENTS_WORTH_LEARNING {
            return expand(parents, None);
        }
        let wanted = (parents.len() / PARENTS_PER_SAMPLE).clamp(SMALLEST_SAMPLE, LARGEST_SAMPLE);
        let children = expand(&parents.sample(wanted), None)?;
        if children.len() == 0 {
            return expand(parents, None);
        }
        expand(parents, Some(&self.learn(&children.sample(wanted).positions, parents.len())?))
    }

    /// The same for a level without values.
    pub(super) fn next_level(&mut self, parents: &Level<W>) -> Result<Level<W>, Stop> {
        let (levels, direction) = (self.levels, self.direction);
        self.children(parents, |parents, keep| levels.children(parents, direction, keep))
    }

    /// Drops the dead positions of `level` itself.
    pub(super) fn thin(&mut self, level: &mut Level<W>) -> Result<(), Stop> {
        let sample = &level.positions[..level.len().min(LARGEST_SAMPLE)];
        let marks = self.learn(sample, PARENTS_PER_END * sample.len())?(&level.positions);
        level.retain(|index| marks[index]);
        Ok(())
    }

    /// Learns to kill `sample`, and returns a function that marks the positions that live.
    fn learn(
        &mut self,
        sample: &[W],
        stake: usize,
    ) -> Result<impl Fn(&[W]) -> Vec<bool> + Sync, Stop> {
        let (Levels { board, mirrors, budget, candidates, .. }, direction) =
            (self.levels, self.direction);
        let facing = move |pegs: W| board.facing(direction, pegs).bits();
        let with_images = |level: &[W]| -> Vec<u128> {
            level.iter().flat_map(|&pegs| mirrors.orbit(pegs)).map(facing).collect()
        };
        let deepest_within = |most: usize| {
            let fits = |level: &&[W]| level.len() * mirrors.order() <= most;
            self.opposite.iter().rposition(fits).unwrap_or(0)
        };
        let targets = deepest_within(MOST_TARGETS);
        let lesson = Lesson {
            board,
            candidates: candidates.get_or_init(|| Candidates::new(board)),
            sample: &sample.iter().copied().map(facing).collect::<Vec<_>>(),
            targets: &with_images(self.opposite[targets]),
            // Each further pagoda kills less, so the attempts grow more slowly than the level.
            attempts: (LEAST_ATTEMPTS + stake.isqrt() / 2).min(MOST_ATTEMPTS),
        };
        self.pagodas.learn(&lesson, budget)?;
        let mut sieve = self.pagodas.sieve(board);
        // A deeper level gives higher bounds, but to weigh it must cost little beside the children.
        let frontier = self.opposite[deepest_within(stake / 2).max(targets)];
        let least = map_chunks(frontier, budget, |part| {
            accelerated(
                #[inline(always)]
                || sieve.least_totals(&with_images(part)),
            )
        })?;
        self.pagodas.tighten(&mut sieve, &least);
        Ok(move |positions: &[W]| {
            let mut marks = vec![false; positions.len()];
            accelerated(
                #[inline(always)]
                || {
                    for (mark, &pegs) in marks.iter_mut().zip(positions) {
                        *mark = sieve.passes(facing(pegs));
                    }
                },
            );
            marks
        })
    }
}
