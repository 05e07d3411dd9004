//! The solution whose last move has the most jumps.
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
use crate::position::sweep;
use crate::search::findings::Greatest;
use crate::{Jump, Position};

impl Levels<'_> {
    /// Improves `best`, which is a solution, until it is proved.
    pub(crate) fn lengthen_last_move(mut self, best: &mut Greatest) -> Result<(), Stop> {
        // With other ends than its goal, no game reads the same from both.
        self.reversal = None;
        let (pegs, pagodas) =
            (self.problem.start.len() - best.jumps.len(), &mut Pagodas::default());
        let ends = self.ends(pegs, u64::MAX)?.ok_or(Stop::Incomplete)?;
        let mut sweeps = vec![self.thinned(ends, pagodas)?.counting_moves(u128::MAX)?];
        let start = self.first_level()?;
        while !best.is_proved() {
            while sweeps.len() <= best.value + 1 {
                self.budget.progress("listing the last moves", 0, 0);
                let opposite = &[&start.positions];
                let mut pruner = Pruner { levels: &self, direction: FromEnds, pagodas, opposite };
                let expand = |parents: &_, keep: Keep| {
                    with_tables!(&self.mirrors, |tables| self.longer(tables, parents, keep))
                };
                sweeps.push(pruner.children(&sweeps[sweeps.len() - 1], &expand)?);
            }
            let (longest, shorter) = sweeps.split_last().expect("the ends are there");
            debug!(sweep = shorter.len(), ends = longest.len(), "last moves listed");
            let ends = Level::new(longest.positions.clone(), self.memory.beside())?;
            match self.search(ends, u64::MAX)? {
                Search::Line(mut jumps) => {
                    let from = jumps.iter().copied().fold(self.problem.start, Position::toggled);
                    jumps.extend(self.last_move(self.board.pack(from), shorter));
                    let length = sweep(&jumps);
                    best.improve(jumps, length);
                }
                Search::Exhausted(_) => best.rule_out(shorter.len()),
                Search::Unfinished => return Err(Stop::Incomplete),
            }
        }
        Ok(())
    }

    /// The positions from which the last move has one jump more.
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
                        outbox.push(least, Cheapest { open, ..line });
                    }
                });
            }
        })
    }

    /// One move from `pegs` to an end, through the levels of the `shorter` ones.
    fn last_move(&self, mut pegs: u128, shorter: &[Level]) -> Vec<Jump> {
        let Levels { board, mirrors, problem, .. } = self;
        let mut sweeper = None;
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
        shorter.iter().rev().map(step).collect()
    }
}
