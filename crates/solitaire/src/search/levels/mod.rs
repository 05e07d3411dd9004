//! Search by sets of positions: a *level* for each number of pegs, with one position for each set
//! of mirror images. It works on any board, in memory that grows with the positions that it keeps.
//!
//! Levels grow from the start and from the *ends*, which are the goal or all positions of the fewest
//! pegs, until they meet (`meeting.rs`). Pagodas that are learnt on the way (`pagodas/`) leave out
//! most of what is on no solution. `decide.rs` finds a line or proves that there is none,
//! `winning.rs` advises, `counts.rs` counts, `moves.rs` finds the fewest moves, `strand.rs` the most
//! pegs with no jump left, `last_move.rs` the longest sweep, and `ruled.rs` a line under extra rules.

mod counts;
mod decide;
mod facing;
mod index;
mod last_move;
mod level;
mod meeting;
mod mirrors;
mod moves;
mod outbox;
mod packed;
mod pagodas;
mod patterns;
mod pruning;
mod quarters;
mod regions;
mod ruled;
mod shard_table;
mod strand;
mod stuck;
mod summary;
#[cfg(test)]
mod tests;
mod waste;
mod winning;
mod words;

use std::sync::OnceLock;

use pegplan_base::Stop;
use pegplan_base::cpu::accelerated;
use pegplan_base::limits::Budget;
use pegplan_base::meter::Reservation;

use self::level::{Level, fill_parts};
use self::mirrors::{HoleMap, MirrorTables, Mirrors, reversal, with_tables};
pub(crate) use self::packed::has_room_for_finalist;
use self::packed::{PackedBoard, SearchDirection};
use self::pagodas::{Candidates, Pagodas};
use self::pruning::Pruner;
use self::words::{Keep, Listed, Words, with_words};
use super::beam::score;
use super::bitboard::{Bitboard, Word};
use crate::{Position, Problem};

/// The positions of a number of pegs are listed only if there are no more than this in all classes.
const MOST_ENDS_TRIED: f64 = 8e5;

/// Searches by levels for one problem.
pub(crate) struct Levels<'a> {
    problem: &'a Problem,
    budget: &'a Budget,
    board: PackedBoard,
    /// The symmetries keep it, so it is its own least image.
    start: u128,
    mirrors: Mirrors,
    /// Only if the game reads the same from both ends.
    reversal: Option<HoleMap<u128>>,
    candidates: OnceLock<Candidates>,
    memory: Reservation,
}

impl<'a> Levels<'a> {
    pub(crate) fn new(problem: &'a Problem, budget: &'a Budget) -> Self {
        let board = PackedBoard::new(&problem.board, problem.finalists_territory());
        Self {
            problem,
            budget,
            start: board.start_of(problem),
            mirrors: Mirrors::new(problem, &board),
            reversal: reversal(problem, &board),
            board,
            candidates: OnceLock::new(),
            memory: Reservation::new(budget),
        }
    }

    /// The same for a problem that may have a finalist.
    pub(crate) fn under_rules(problem: &'a Problem, budget: &'a Budget) -> Result<Self, Stop> {
        has_room_for_finalist(problem).then(|| Self::new(problem, budget)).ok_or(Stop::Incomplete)
    }

    /// The position that stands for `position` in a level.
    fn least(&self, position: Position) -> u128 {
        self.mirrors.least(self.board.pack(position))
    }

    /// The level that stands for `positions`, which have one number of pegs.
    fn level_of(&self, positions: &mut dyn Iterator<Item = Position>) -> Result<Level, Stop> {
        self.level_of_words(&mut positions.flat_map(|position| self.board.markings(position)))
    }

    fn level_of_words(&self, positions: &mut dyn Iterator<Item = u128>) -> Result<Level, Stop> {
        let (mut words, listing) = (Words::for_board(self.board.bits), self.memory.beside());
        for pegs in positions {
            words.push(self.mirrors.least(pegs));
            listing.hold(words.bytes())?;
        }
        words.sort();
        Level::new(words, listing)
    }

    fn first_level(&self) -> Result<Level, Stop> {
        self.level_of_words(&mut [self.start].into_iter())
    }

    /// Whether `position` is in `levels`, which begin with the start's.
    fn is_among(&self, levels: &[&Words], position: Position) -> bool {
        let depth = self.problem.start.len().checked_sub(position.len());
        depth.and_then(|depth| levels.get(depth)?.find(self.least(position))).is_some()
    }

    /// All the ends of `pegs` pegs that the class allows, unless they are too many.
    fn listed_ends(&self, pegs: usize) -> Result<Option<Level>, Stop> {
        let (mut ends, tried) = self.problem.ends(pegs);
        (tried <= MOST_ENDS_TRIED).then(|| self.level_of(&mut ends)).transpose()
    }

    /// `ends` without those that pagodas keep the start from reaching.
    fn thinned(&self, mut ends: Level, pagodas: &mut Pagodas) -> Result<Level, Stop> {
        if ends.len() > 1 {
            let (direction, start) = (SearchDirection::FromEnds, self.first_level()?);
            Pruner { levels: self, direction, pagodas, opposite: &[&start.positions] }
                .thin(&mut ends)?;
        }
        Ok(ends)
    }

    /// The positions on which solutions may end, given how many pegs they leave. `None` if it takes
    /// over `most` positions to find them.
    fn ends(&self, pegs: usize, most: u64) -> Result<Option<Level>, Stop> {
        match self.listed_ends(pegs)? {
            None => self.reachable_ends(pegs, most),
            listed => Ok(listed),
        }
    }

    /// The same, by going through all that the start leads to.
    fn reachable_ends(&self, pegs: usize, most: u64) -> Result<Option<Level>, Stop> {
        let Some(mut last) = self.descend(pegs, most, &mut |_| Ok(()))? else { return Ok(None) };
        let ends = last.positions.iter().map(|end| self.board.unpack(end));
        let marks: Vec<_> = ends.map(|end| end.len() == pegs && self.problem.is_end(end)).collect();
        last.retain(&marks).map(|()| Some(last))
    }

    /// Goes through all that the start leads to, down to `pegs` pegs and with no pruning. Returns the
    /// last level and hands the others to `visit`, unless there are over `most` positions.
    fn descend(
        &self,
        pegs: usize,
        most: u64,
        visit: &mut dyn FnMut(Level) -> Result<(), Stop>,
    ) -> Result<Option<Level>, Stop> {
        let (mut level, mut positions, mut depth) = (self.first_level()?, 1, 0);
        while positions <= most {
            if depth as usize + pegs >= self.problem.start.len() {
                return Ok(Some(level));
            }
            self.budget.progress("searching from the start", depth, self.start.count().into());
            let next = self.children(&level, SearchDirection::FromStart, None)?;
            if next.len() == 0 {
                return Ok(Some(level));
            }
            (positions, depth) = (positions + next.len() as u64, depth + 1);
            visit(std::mem::replace(&mut level, next))?;
        }
        Ok(None)
    }

    /// All that is one jump beyond `level`, less what `keep` leaves out.
    fn children(
        &self,
        level: &Level,
        direction: SearchDirection,
        keep: Keep,
    ) -> Result<Level, Stop> {
        with_tables!(&self.mirrors, |tables| level.derive(
            self.budget,
            keep,
            &|part, outbox, ()| {
                accelerated(
                    #[inline(always)]
                    || {
                        for &pegs in &Listed::list(&level.positions)[part] {
                            self.for_each_least_child(
                                tables,
                                direction,
                                pegs,
                                #[inline(always)]
                                |child| outbox.push(child, ()),
                            );
                        }
                    },
                );
            }
        ))
    }

    /// Calls `visit` with the least image of each position one jump beyond `pegs`.
    #[inline(always)]
    fn for_each_least_child<W: Word>(
        &self,
        tables: &MirrorTables<W>,
        direction: SearchDirection,
        pegs: W,
        mut visit: impl FnMut(W),
    ) {
        let images = tables.images(pegs);
        self.board.for_each_child(
            direction,
            pegs,
            #[inline(always)]
            |jump, child| visit(tables.least_child(&images, jump, child)),
        );
    }

    /// The number of legal jumps in each position.
    fn jump_counts(&self, level: &Level, memory: &Reservation) -> Result<Vec<u32>, Stop> {
        let mut counts = memory.filled(level.len(), 0)?;
        fill_parts(&mut counts, self.budget, &|part, counts| {
            with_words!(
                &level.positions,
                |list| for (&pegs, count) in list[part].iter().zip(counts) {
                    self.board.for_each_child(SearchDirection::FromStart, pegs, |_, _| *count += 1);
                }
            );
        })?;
        Ok(counts)
    }

    /// In a game that reads the same from both ends, what `pegs` is from the other end.
    fn reverse(&self, pegs: u128) -> u128 {
        let reversal = self.reversal.as_ref().expect("the caller has seen that there is one");
        self.mirrors.least(reversal.apply(self.board.facing(SearchDirection::FromEnds, pegs)))
    }

    fn reversed(&self, level: &Level) -> Result<Level, Stop> {
        fn by_words<W: Listed>(levels: &Levels, level: &Level, list: &[W]) -> Result<Level, Stop> {
            level.derive::<W, ()>(levels.budget, None, &|part, outbox, ()| {
                for pegs in &list[part] {
                    outbox.push(W::from_bits(levels.reverse(pegs.bits())), ());
                }
            })
        }
        with_words!(&level.positions, |list| by_words(self, level, list))
    }

    /// Keeps the `width` entries with the least penalties, and among equals the best greedy scores.
    /// Returns the least penalty of those that it drops, of which there must be one.
    fn keep_most_promising(
        &self,
        level: &mut Level,
        direction: SearchDirection,
        penalty: impl Fn(&Level, usize) -> u8,
        width: usize,
    ) -> Result<u8, Stop> {
        let memory = self.memory.beside();
        let mut ranks = self.scores(level, direction, &memory)?;
        for (index, rank) in ranks.iter_mut().enumerate() {
            *rank |= u32::from(penalty(level, index)) << 16;
        }
        Ok((level.keep_least(&ranks, width)? >> 16) as u8)
    }

    fn scores(
        &self,
        level: &Level,
        direction: SearchDirection,
        memory: &Reservation,
    ) -> Result<Vec<u32>, Stop> {
        let aim = match direction {
            SearchDirection::FromStart => self.problem.goal.unwrap_or_default(),
            SearchDirection::FromEnds => self.problem.start,
        };
        let bitboard = Bitboard::<u128>::new(&self.problem.board);
        let cells = HoleMap::<u128>::new(&self.board, &|peg| peg.0);
        let mut scores = memory.filled(level.len(), 0)?;
        fill_parts(&mut scores, self.budget, &|part, scores| {
            accelerated(
                #[inline(always)]
                || {
                    for (index, place) in part.zip(scores) {
                        let pegs = cells.apply(self.board.unmarked(level.positions.get(index)));
                        *place = score(&bitboard, pegs ^ aim.0).into();
                    }
                },
            );
        })?;
        Ok(scores)
    }
}

/// The positions of each of `levels`.
fn positions_of(levels: &[Level]) -> Vec<&Words> {
    levels.iter().map(|level| &level.positions).collect()
}
