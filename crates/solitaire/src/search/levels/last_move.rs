//! The solution whose last move has the most jumps.
//!
//! One peg's jumps are taken back from the ends, a level for each jump. The level that is one jump
//! longer than the best last move known is made the ends of an ordinary search. If that finds no
//! line the best is proved, as a longer move still would pass through the same level.

use pegplan_base::Stop;
use tracing::debug;

use super::Levels;
use super::decide::Search;
use super::level::{Keep, Level, LineSummary};
use super::packed::SearchDirection::{FromEnds, FromStart};
use super::pagodas::Pagodas;
use super::pruning::Pruner;
use crate::position::sweep;
use crate::search::bitboard::Word;
use crate::search::maximize::Greatest;
use crate::{Jump, Position};

/// The holes of the pegs that can reach an end in one move.
#[derive(Clone, Copy, Default)]
struct Sweepers<W>(W);

impl<W: Word> LineSummary for Sweepers<W> {
    fn merge(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

type Sweeps<W> = Level<W, Sweepers<W>>;

impl<W: Word> Levels<'_, W> {
    /// Improves `best`, which is a solution, until it is proved.
    pub(crate) fn lengthen_last_move(mut self, best: &mut Greatest) -> Result<(), Stop> {
        // With other ends than its goal, no game reads the same from both.
        self.mirrors.reversal = None;
        let (pegs, pagodas) =
            (self.problem.start.len() - best.jumps.len(), &mut Pagodas::default());
        let ends = self.ends(pegs, u64::MAX)?.ok_or(Stop::Incomplete)?;
        let ends = self.thinned(ends, pagodas)?.positions;
        let mut sweeps = vec![Level::of(ends, Sweepers(!W::ZERO), self.memory.beside())?];
        while !best.is_proved() {
            while sweeps.len() <= best.value + 1 {
                self.budget.progress("listing the last moves", 0, 0);
                let opposite = &[&[self.start][..]];
                let mut pruner = Pruner { levels: &self, direction: FromEnds, pagodas, opposite };
                let expand = |parents: &_, keep: Keep<W>| self.longer(parents, keep);
                sweeps.push(pruner.children(&sweeps[sweeps.len() - 1], expand)?);
            }
            let (longest, shorter) = sweeps.split_last().expect("the ends are there");
            debug!(sweep = shorter.len(), ends = longest.len(), "last moves listed");
            match self.search(&longest.positions, u64::MAX)? {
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
    fn longer(&self, sweeps: &Sweeps<W>, keep: Keep<W>) -> Result<Sweeps<W>, Stop> {
        let Levels { board, mirrors, budget, .. } = self;
        sweeps.derive(budget, keep, |(), pegs, Sweepers(sweepers), outbox| {
            let images = mirrors.images(pegs);
            board.for_each_child(FromEnds, pegs, |jump, parent| {
                let (leaves, arrives) = board.jumps[jump].ends(FromEnds);
                if sweepers.bits() >> leaves & 1 == 1 {
                    let (least, marks) = mirrors.least_child_marked(&images, jump, parent, arrives);
                    outbox.push(least, Sweepers(marks));
                }
            });
        })
    }

    /// One move from `pegs` to an end, through the levels of the `shorter` ones.
    fn last_move(&self, mut pegs: W, shorter: &[Sweeps<W>]) -> Vec<Jump> {
        let Levels { board, mirrors, problem, .. } = self;
        let mut sweeper = None;
        let step = |level: &Sweeps<W>| {
            let (images, mut found) = (mirrors.images(pegs), None);
            board.for_each_child(FromStart, pegs, |jump, child| {
                let (leaves, arrives) = board.jumps[jump].ends(FromStart);
                let (least, marks) = mirrors.least_child_marked(&images, jump, child, arrives);
                if sweeper.is_none_or(|hole| hole == leaves)
                    && level.get(least).is_some_and(|sweepers| sweepers.0 & marks != W::ZERO)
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
