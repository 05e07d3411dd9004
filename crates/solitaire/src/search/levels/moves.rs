//! The fewest moves, by passes of growing width from the start and from the ends in turn.
//!
//! A pass goes through all the levels, and keeps in each the positions with the least waste
//! (`waste.rs`). Where it meets a position of the pass before it, there is a solution. It also
//! notes the least waste that it has dropped, so a solution that two passes have missed has at
//! least the waste of both notes. That is the lower bound, and what makes the method fast: as each
//! unit of waste multiplies the positions about tenfold, two passes that share the waste between
//! them are far smaller than two that each carry all of it to the middle.
//!
//! Where the rules give the last jumps to one peg, the passes from the ends begin with the levels of
//! those jumps. These are whole, so no pass from the start goes beyond them.

use std::sync::Mutex;

use pegplan_base::Stop;
use pegplan_base::cpu::accelerated;
use tracing::{debug, trace};

use super::facing::{Facing, Junction};
use super::level::Level;
use super::mirrors::{MirrorTables, Mirrors, with_tables};
use super::packed::SearchDirection::{self, FromEnds, FromStart};
use super::pagodas::Pagodas;
use super::pruning::Pruner;
use super::summary::Cheapest;
use super::waste::{Sequels, WasteGauge};
use super::words::{Keep, Listed, Words, with_words};
use super::{Levels, positions_of};
use crate::Jump;
use crate::search::findings::Shortest;
use crate::search::parallel::locked;

const FIRST_WIDTH: usize = if cfg!(test) { 1 } else { 1 << 6 };
/// How many times its width a level may be, to keep a waste whole.
const STRETCH: usize = if cfg!(test) { 2 } else { 16 };
/// While the proof is two moves away or more, time is better spent on width, which finds lines.
const MOST_STRETCHED_FAR_FROM_PROOF: usize = 1 << 17;

/// The levels from one end.
struct Pass {
    direction: SearchDirection,
    levels: Vec<Level>,
    /// For each level, the least waste that a solution shorter than the best can have there if the
    /// level does not hold it. `None` if it holds them all.
    dropped: Vec<Option<u8>>,
    pagodas: Pagodas,
}

impl Pass {
    fn new(direction: SearchDirection, levels: Vec<Level>) -> Self {
        Self { direction, dropped: vec![None; levels.len()], levels, pagodas: Pagodas::default() }
    }

    /// The number of levels from which nothing is missing.
    fn whole_levels(&self) -> usize {
        self.dropped.iter().take_while(|waste| waste.is_none()).count()
    }

    /// Before the first pass from an end, any waste is possible. After a pass has died out, its
    /// last note holds, as waste only grows.
    fn dropped_at(&self, depth: usize) -> Option<u8> {
        let last = self.levels.len() - 1;
        if depth > last && self.levels[last].len() > 0 {
            Some(0)
        } else {
            self.dropped[depth.min(last)]
        }
    }
}

/// How many of a level to keep: `width`, or up to `most` if that keeps a waste whole. Only one of
/// which nothing has been `dropped` adds to the proof.
fn room_for(level: &Level, dropped: Option<u8>, width: usize, most: usize) -> usize {
    let mut counts = [0; 256];
    (0..level.len()).for_each(|index| counts[usize::from(level.waste(index))] += 1);
    let whole = &counts[..dropped.map_or(counts.len(), usize::from)];
    let totals = whole.iter().scan(0, |total, count| {
        *total += count;
        Some(*total)
    });
    totals.filter(|&total| total <= most).fold(width, usize::max)
}

struct MoveSearch<'a> {
    levels: &'a Levels<'a>,
    gauge: WasteGauge,
    /// The jumps of a solution.
    length: usize,
}

impl Levels<'_> {
    /// Improves `best` and its bound until they are equal, among the lines that leave `pegs` pegs.
    pub(crate) fn shorten(&self, best: &mut Shortest, pegs: usize) -> Result<(), Stop> {
        let length = self.problem.start.len() - pegs;
        let ends = self.ends(pegs, u64::MAX)?.ok_or(Stop::Incomplete)?;
        let (sweeps, _) = self.last_moves(ends, usize::MAX)?;
        let (longest, shorter) = sweeps.split_last().expect("the ends are there");
        if longest.len() == 0 || shorter.len() == length {
            if longest.positions.find(self.start).is_some() {
                best.jumps = self.with_last_move(Vec::new(), shorter);
            }
            best.lower_bound = best.moves();
            return Ok(());
        }
        let gauge = WasteGauge::new(self, &sweeps[0].positions)?;
        let search = MoveSearch { levels: self, gauge, length };
        best.raise_bound(search.gauge.moves_with(0));
        let mut own = Pass::new(FromStart, vec![self.first_level()?.counting_moves(|_| 0)?]);
        let mut opposite = Pass::new(FromEnds, sweeps);
        let mut width = FIRST_WIDTH;
        while !best.is_proved() {
            search.pass(&mut own, &opposite, width, best)?;
            let positions: usize = own.levels.iter().map(Level::len).sum();
            debug!(?own.direction, width, positions, moves = best.moves(), best.lower_bound, "pass finished");
            (own, opposite, width) = (opposite, own, width.saturating_mul(2));
        }
        Ok(())
    }
}

impl MoveSearch<'_> {
    /// The most waste that a solution of fewer than `moves` moves can have.
    fn spare_waste(&self, moves: usize) -> i32 {
        moves as i32 - 1 - self.gauge.moves_with(0)
    }

    /// Makes `own` again, from its last whole level on.
    fn pass(
        &self,
        own: &mut Pass,
        opposite: &Pass,
        width: usize,
        best: &mut Shortest,
    ) -> Result<(), Stop> {
        let (levels, direction) = (self.levels, own.direction);
        // Pagodas are bounded by whole levels of the other end, and must never be used beyond them.
        // They are not: a pass ends at the first of those, and a level that is whole stays so.
        own.levels.truncate(own.whole_levels());
        own.dropped.truncate(own.levels.len());
        let whole = positions_of(&opposite.levels[..opposite.whole_levels()]);
        // It faces the levels that the opposite pass did not reach.
        let empty = opposite.levels[0].sample(0);
        let mut stretched = width.saturating_mul(STRETCH);
        if best.moves() > best.lower_bound + 1 {
            stretched = stretched.min(MOST_STRETCHED_FAR_FROM_PROOF);
        }
        let (mut cut, mut least_missed) = (None, i32::MAX);
        while let Some(parents) = own.levels.last().filter(|level| level.len() > 0) {
            let (depth, phase) = (own.levels.len(), format!("shortening, {width} positions wide"));
            levels.budget.progress(&phase, depth as u64, self.length as u64);
            let (facing, beyond) = (self.length - depth, opposite.dropped_at(self.length - depth));
            let spare = self.spare_waste(best.moves());
            let wanted = beyond.map_or(-1, |waste| spare - i32::from(waste));
            // After a level that was cut, more waste than it kept would only be cut again.
            let most_waste = wanted.min(cut.map_or(wanted, i32::from));
            let junction = &Mutex::new((best.moves() as u8, 0, 0));
            let facing =
                Facing::new(opposite.levels.get(facing).unwrap_or(&empty), levels.memory.beside())?;
            let expand = |parents: &_, keep: Keep| {
                with_tables!(&levels.mirrors, |tables| self.children(
                    tables,
                    parents,
                    direction,
                    most_waste,
                    (&facing, junction),
                    keep
                ))
            };
            let pagodas = &mut own.pagodas;
            let mut next = Pruner { levels, direction, pagodas, opposite: &whole }
                .children(parents, &expand)?;
            // Those that were kept are looked up only now, once each and in the order of the level.
            let mut junction = *locked(junction);
            with_words!(&next.positions, |list| for (index, &pegs) in list.iter().enumerate() {
                let joined = facing.join(pegs, next.line(index), spare);
                junction = joined.map_or(junction, |joined| joined.min(junction));
            });
            if usize::from(junction.0) < best.moves() {
                best.jumps = self.line(junction, own, opposite);
            }
            cut = None;
            let room = room_for(&next, own.dropped[depth - 1], width, stretched);
            if next.len() > room {
                cut = Some(levels.keep_most_promising(&mut next, direction, Level::waste, room)?);
            }
            trace!(depth, positions = next.len(), most_waste, ?cut, ?beyond, "level made");
            if let (Some(before), Some(after)) = (cut, beyond) {
                least_missed = least_missed.min(i32::from(before) + i32::from(after));
            }
            own.dropped.push(own.dropped[depth - 1].into_iter().chain(cut).min());
            own.levels.push(next);
        }
        best.raise_bound(self.gauge.moves_with(least_missed.min(u16::MAX.into())));
        Ok(())
    }

    /// The children with at most `most_waste`. Any other that makes a better solution with the
    /// level `facing` it replaces `junction`.
    fn children<W: Listed>(
        &self,
        tables: &MirrorTables<W>,
        parents: &Level,
        direction: SearchDirection,
        most_waste: i32,
        (facing, junction): (&Facing, &Mutex<Junction>),
        keep: Keep,
    ) -> Result<Level, Stop> {
        let Levels { board, budget, .. } = self.levels;
        let (to_beat, sequels) = (locked(junction).0, Sequels::new(board, direction));
        let spare = self.spare_waste(to_beat.into());
        parents.derive::<W, Cheapest<W>>(budget, keep, &|part, outbox, cache| {
            accelerated(
                #[inline(always)]
                || {
                    for index in part {
                        let pegs = W::list(&parents.positions)[index];
                        let (line, images) = (parents.line(index), tables.images(pegs));
                        board.for_each_child(
                            direction,
                            pegs,
                            #[inline(always)]
                            |jump, child| {
                                let (leaves, arrives) = board.jumps[jump].ends(direction);
                                let moves = line.moves_after(W::from_bits(1) << leaves as u32);
                                let (least, open) =
                                    tables.least_child_marked(&images, jump, child, arrives);
                                let is_open = sequels.is_open(child, arrives);
                                let waste = self.gauge.waste(
                                    direction,
                                    (child, arrives),
                                    is_open,
                                    moves,
                                    cache,
                                );
                                let line = Cheapest { open, moves, waste };
                                if i32::from(waste) <= most_waste {
                                    outbox.push(least, line);
                                } else if let Some(joined) = facing.join(least, line, spare)
                                    && joined.0 < to_beat
                                {
                                    let mut best = locked(junction);
                                    *best = joined.min(*best);
                                }
                            },
                        );
                    }
                },
            );
        })
    }

    /// The solution through a junction that lies just beyond the last level of `own`.
    fn line(&self, (_, pegs, hole): Junction, own: &Pass, opposite: &Pass) -> Vec<Jump> {
        let depth = own.levels.len();
        let near = self.retrace(own, depth, pegs, hole);
        let far = self.retrace(opposite, self.length - depth, pegs, hole);
        let (first, second) = if own.direction == FromStart { (near, far) } else { (far, near) };
        first.into_iter().rev().chain(second).collect()
    }

    /// The jumps from `pegs`, which is at `depth` in `pass`, back to that pass's origin. They have the
    /// fewest moves, counting none for a move of the peg on `hole`.
    fn retrace(&self, pass: &Pass, depth: usize, mut pegs: u128, mut hole: usize) -> Vec<Jump> {
        let Levels { board, mirrors, problem, .. } = self.levels;
        let swept = if pass.direction == FromEnds { problem.rules.last_jumps() } else { 0 };
        let step_back = |(depth, level): (usize, &Level)| {
            let mut options = Vec::new();
            board.for_each_child(pass.direction.opposite(), pegs, |jump, parent| {
                let (leaves, arrives) = board.jumps[jump].ends(pass.direction);
                let [least, marks] = mirrors.marked(pegs, jump, parent, leaves);
                let moves =
                    |line: Cheapest<u128>| line.moves_after(marks) + u8::from(arrives != hole);
                let line =
                    level.line_to(least).filter(|line| depth >= swept || line.open & marks != 0);
                options.extend(line.map(|line| (moves(line), jump, parent, leaves)));
            });
            let jump;
            (_, jump, pegs, hole) =
                options.into_iter().min().expect("it has a parent that was kept");
            problem.board.jumps()[jump]
        };
        pass.levels[..depth].iter().enumerate().rev().map(step_back).collect()
    }
}
