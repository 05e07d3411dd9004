//! Makes a level without the positions that pagodas kill, and decides how much to spend on those.

use super::Levels;
use super::level::{Keep, Level, LineSummary, map_chunks};
use super::packed::SearchDirection;
use super::pagodas::{Candidates, Lesson, Pagodas};
use crate::Stop;
use crate::cpu::accelerated;
use crate::solitaire::search::bitboard::Word;

/// Smaller levels cost less than one linear programme.
const PARENTS_WORTH_LEARNING: usize = if cfg!(test) { 2 } else { 16 };
const PARENTS_A_SAMPLE: usize = 16;
const SMALLEST_SAMPLE: usize = 1 << 9;
const LARGEST_SAMPLE: usize = 1 << 13;
/// An end that is dropped saves as much as this many parents of a later level.
const PARENTS_AN_END: usize = 32;
/// The programmes aim at the deepest level of the other end that is no larger than this.
const MOST_TARGETS: usize = 128;
const LEAST_ATTEMPTS: usize = 4;
const MOST_ATTEMPTS: usize = 2000;

/// How a search plays jumps, and what it remembers of its lines.
pub(super) trait Expansion<W: Word> {
    type Summary: LineSummary;

    /// All that is one jump beyond `level`, less what `keep` leaves out.
    fn children(
        &self,
        level: &Level<W, Self::Summary>,
        direction: SearchDirection,
        keep: Keep<W>,
    ) -> Result<Level<W, Self::Summary>, Stop>;
}

/// The pagodas of one end, and the levels of the other end, from that end on.
pub(super) struct Pruner<'a, W> {
    pub(super) levels: &'a Levels<'a, W>,
    pub(super) direction: SearchDirection,
    pub(super) pagodas: &'a mut Pagodas,
    pub(super) opposite: &'a [&'a [W]],
}

impl<W: Word> Pruner<'_, W> {
    /// The children of `level` that may be on a solution. Learning is worth as much as it would be
    /// for `stake` parents.
    pub(super) fn children<E: Expansion<W>>(
        &mut self,
        expansion: &E,
        level: &Level<W, E::Summary>,
        stake: usize,
    ) -> Result<Level<W, E::Summary>, Stop> {
        let (Levels { board, mirrors, .. }, direction) = (self.levels, self.direction);
        if stake < PARENTS_WORTH_LEARNING {
            return expansion.children(level, direction, Keep::All);
        }
        // One child of each parent, and more only where the parents are few.
        let wanted = (stake / PARENTS_A_SAMPLE).clamp(SMALLEST_SAMPLE, LARGEST_SAMPLE);
        let (mut sample, mut children) = (Vec::new(), Vec::new());
        for &pegs in level.positions.iter().take(wanted) {
            children.clear();
            board.for_each_child(direction, pegs, |_, child| children.push(mirrors.least(child)));
            children.sort_unstable_by_key(|child| (*child ^ pegs << 1).mixed());
            sample.extend(children.iter().take(wanted.div_ceil(level.len())));
        }
        sample.sort_unstable_by_key(|child: &W| child.mixed());
        sample.dedup();
        let marks = self.learn(&sample, stake)?;
        expansion.children(level, direction, Keep::Marked(&marks))
    }

    /// Drops the dead positions of `level` itself.
    pub(super) fn thin<V: LineSummary>(&mut self, level: &mut Level<W, V>) -> Result<(), Stop> {
        let sample = &level.positions[..level.len().min(LARGEST_SAMPLE)];
        let marks = self.learn(sample, PARENTS_AN_END * sample.len())?(&level.positions);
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
        let facing = move |pegs: W| board.facing(direction, pegs);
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
