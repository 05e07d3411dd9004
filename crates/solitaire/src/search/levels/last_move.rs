//! The last move: the longest that a solution can have, or one that the rules ask for.
//!
//! One peg's jumps are taken back from the ends, a level for each jump. The level that is one jump
//! longer than the best last move known is made the ends of an ordinary search. If that finds no
//! line the best is proved, as a longer move still would pass through the same level. These levels
//! note for each position, as its open holes, the pegs that can reach an end in one move.

use pegplan_base::Stop;
use tracing::debug;

use super::Levels;
use super::decide::Search;
use super::level::Level;
use super::mirrors::{MirrorTables, Mirrors, with_tables};
use super::packed::SearchDirection::{FromEnds, FromStart};
use super::pagodas::Pagodas;
use super::pruning::Pruner;
use super::summary::Cheapest;
use super::words::{Keep, Listed};
use crate::Jump;
use crate::position::sweep;
use crate::search::findings::Greatest;

impl Levels<'_> {
    /// Improves `best`, which is a solution, until it is proved.
    pub(crate) fn lengthen_last_move(mut self, best: &mut Greatest) -> Result<(), Stop> {
        // With other ends than its goal, no game reads the same from both.
        self.reversal = None;
        let (pegs, pagodas) =
            (self.problem.start.len() - best.jumps.len(), &mut Pagodas::default());
        let ends = self.ends(pegs, u64::MAX)?.ok_or(Stop::Incomplete)?;
        let mut sweeps = vec![self.thinned(ends, pagodas)?.counting_moves(|_| u128::MAX)?];
        while !best.is_proved() {
            while sweeps.len() <= best.value + 1 {
                sweeps.push(self.longer_sweeps(&sweeps[sweeps.len() - 1], pagodas)?);
            }
            let (longest, shorter) = sweeps.split_last().expect("the ends are there");
            debug!(sweep = shorter.len(), ends = longest.len(), "last moves listed");
            let ends = Level::new(longest.positions.clone(), self.memory.beside())?;
            match self.search(ends, u64::MAX)? {
                Search::Line(jumps) => {
                    let jumps = self.with_last_move(jumps, shorter);
                    let length = sweep(&jumps);
                    best.improve(jumps, length);
                }
                Search::Exhausted(_) => best.rule_out(shorter.len()),
                Search::Unfinished => return Err(Stop::Incomplete),
            }
        }
        Ok(())
    }

    /// The levels from `ends` back through the last jumps that the rules give to one peg, and
    /// whether they are whole: only the most promising `width` positions of each are kept.
    pub(super) fn last_moves(&self, ends: Level, width: usize) -> Result<(Vec<Level>, bool), Stop> {
        let (length, pagodas) = (self.problem.rules.last_jumps(), &mut Pagodas::default());
        let open = |pegs| if length > 0 { self.board.last_to_jump(pegs) } else { 0 };
        let (mut sweeps, mut is_whole) =
            (vec![self.thinned(ends, pagodas)?.counting_moves(open)?], true);
        for shorter in 0..length {
            let mut longer = self.longer_sweeps(&sweeps[shorter], pagodas)?;
            if longer.len() > width {
                self.keep_most_promising(&mut longer, FromEnds, |_, _| 0, width)?;
                is_whole = false;
            }
            sweeps.push(longer);
        }
        Ok((sweeps, is_whole))
    }

    /// The positions from which the last move has one jump more, less those that pagodas rule out.
    fn longer_sweeps(&self, sweeps: &Level, pagodas: &mut Pagodas) -> Result<Level, Stop> {
        self.budget.progress("listing the last moves", 0, 0);
        let start = self.first_level()?;
        let expand = |parents: &_, keep: Keep| {
            with_tables!(&self.mirrors, |tables| self.longer(tables, parents, keep))
        };
        Pruner { levels: self, direction: FromEnds, pagodas, opposite: &[&start.positions] }
            .children(sweeps, &expand)
    }

    fn longer<W: Listed>(
        &self,
        tables: &MirrorTables<W>,
        sweeps: &Level,
        keep: Keep,
    ) -> Result<Level, Stop> {
        sweeps.derive::<W, Cheapest<W>>(self.budget, keep, &|part, outbox, _| {
            for index in part {
                let (pegs, line) = (W::list(&sweeps.positions)[index], sweeps.line::<W>(index));
                let images = tables.images(pegs);
                self.board.for_each_child(FromEnds, pegs, |jump, parent| {
                    let (leaves, arrives) = self.board.jumps[jump].ends(FromEnds);
                    if line.open.bits() >> leaves & 1 == 1 {
                        let (least, open) =
                            tables.least_child_marked(&images, jump, parent, arrives);
                        outbox.push(least, Cheapest { open, moves: 1, waste: 0 });
                    }
                });
            }
        })
    }

    /// `jumps`, and then one move to an end, through the levels of the `shorter` ones.
    pub(super) fn with_last_move(&self, jumps: Vec<Jump>, shorter: &[Level]) -> Vec<Jump> {
        let Levels { board, mirrors, problem, .. } = self;
        let (mut pegs, mut sweeper) = (board.start_of(&problem.after(&jumps)), None);
        let step = |level: &Level| {
            let mut found = None;
            board.for_each_child(FromStart, pegs, |jump, child| {
                let (leaves, arrives) = board.jumps[jump].ends(FromStart);
                let [least, marks] = mirrors.marked(pegs, jump, child, arrives);
                if sweeper.is_none_or(|hole| hole == leaves)
                    && level.line_to(least).is_some_and(|line| line.open & marks != 0)
                {
                    found = Some((jump, child, Some(arrives)));
                }
            });
            let jump;
            (jump, pegs, sweeper) = found.expect("it was made by taking such a jump back");
            problem.board.jumps()[jump]
        };
        jumps.into_iter().chain(shorter.iter().rev().map(step)).collect()
    }
}
