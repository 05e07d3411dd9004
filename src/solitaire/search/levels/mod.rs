//! Exact search by sets of positions, a level for each number of pegs and one position for each
//! set of mirror images. It works on any board, in memory that grows with the positions reached,
//! and takes over where the sweep's table does not fit.

mod level;
mod mirrors;
mod moves;
mod regions;

use self::level::Level;
use self::mirrors::Mirrors;
pub(crate) use self::moves::Shortest;
use super::bitboard::{Bitboard, Word};
use super::count::{Counts, Solutions};
use super::lines::{line_from, line_to};
use super::memory_share::MemoryShare;
use crate::Stop;
use crate::limits::Budget;
use crate::solitaire::{Outcome, Position, Problem, Reason};

/// Evaluates `$body` with `$levels` bound to the [`Levels`] of the narrowest word that fits.
macro_rules! with_levels {
    ($problem:expr, $budget:expr, |$levels:ident| $body:expr) => {
        if $crate::solitaire::search::bitboard::fits_u64(&$problem.board) {
            let $levels = $crate::solitaire::search::levels::Levels::<u64>::new($problem, $budget);
            $body
        } else {
            let $levels = $crate::solitaire::search::levels::Levels::<u128>::new($problem, $budget);
            $body
        }
    };
}
pub(crate) use with_levels;

pub(crate) struct Levels<'a, W> {
    problem: &'a Problem,
    budget: &'a Budget,
    bitboard: Bitboard<W>,
    mirrors: Mirrors<W>,
    memory: MemoryShare,
}

/// A set of positions: the levels of 0, 1, 2... jumps from a first position.
type LevelStack<W, V = ()> = Vec<Level<W, V>>;

/// The value of `position` in a stack that begins with `top` pegs.
fn look_up<W: Word, V: Copy + Send + Sync>(
    stack: &LevelStack<W, V>,
    top: usize,
    mirrors: &Mirrors<W>,
    position: Position,
) -> Option<V> {
    stack.get(top.checked_sub(position.len())?)?.get(mirrors.least(W::of(position)))
}

fn size<W: Word>(stack: &[Level<W, ()>]) -> u64 {
    stack.iter().map(|level| level.len() as u64).sum()
}

fn last<T>(stack: &[T]) -> &T {
    &stack[stack.len() - 1]
}

impl<'a, W: Word> Levels<'a, W> {
    pub(crate) fn new(problem: &'a Problem, budget: &'a Budget) -> Self {
        Self {
            problem,
            budget,
            bitboard: Bitboard::new(&problem.board),
            mirrors: Mirrors::new(problem),
            memory: MemoryShare::new(budget),
        }
    }

    /// Decides a problem that has passed the peg count, unless that takes over `most` positions.
    pub(crate) fn decide(&self, most: u64) -> Result<Option<Outcome>, Stop> {
        let Problem { ref board, start, goal } = *self.problem;
        if let Some(goal) = goal {
            return self.meet(goal, most);
        }
        let Some(stack) = self.reachable(most)? else { return Ok(None) };
        let end =
            last(&stack).iter().map(|(pegs, ())| pegs).min().expect("no level is empty").position();
        let jumps = line_to(board, start, end, |position| {
            look_up(&stack, start.len(), &self.mirrors, position).is_some()
        });
        Ok(Some(Outcome::fewest(
            self.problem,
            jumps,
            Reason::Exhausted { positions: size(&stack) },
        )))
    }

    /// Grows the smaller of two stacks, one from the start and one from the goal's complement,
    /// until they reach the same number of pegs.
    fn meet(&self, goal: Position, most: u64) -> Result<Option<Outcome>, Stop> {
        let Problem { ref board, start, .. } = *self.problem;
        let reversed = board.complement(goal);
        let (mut down, mut up) = (vec![self.first(start)], vec![self.first(reversed)]);
        let depth = start.len() - goal.len();
        for done in 0..depth {
            self.budget.progress("searching from both ends", done as u64, depth as u64);
            let (stack, aim) = if last(&down).len() <= last(&up).len() {
                (&mut down, goal)
            } else {
                (&mut up, board.complement(start))
            };
            stack.push(self.children(last(stack), aim)?);
            if size(&down) + size(&up) > most {
                return Ok(None);
            }
        }
        let reached = |position| look_up(&down, start.len(), &self.mirrors, position).is_some();
        let wins = |position| {
            look_up(&up, reversed.len(), &self.mirrors, board.complement(position)).is_some()
        };
        let shared = last(&down).derive(
            self.budget,
            |pegs, (), outbox| {
                if wins(pegs.position()) {
                    outbox.push(pegs, ());
                }
            },
            |(), ()| (),
        )?;
        Ok(Some(match shared.iter().map(|(pegs, ())| pegs).min().map(W::position) {
            Some(middle) => Outcome::reached(
                [
                    line_to(board, start, middle, reached),
                    line_from(board, middle, goal.len(), wins),
                ]
                .concat(),
            ),
            None => Outcome::Impossible(Reason::Exhausted { positions: size(&down) + size(&up) }),
        }))
    }

    pub(crate) fn count(&self, with_solutions: bool) -> Result<Counts, Stop> {
        let (start, holes) = (self.problem.start, self.problem.board.holes());
        let mut by_pegs = vec![0; start.len() + 1];
        let (mut stack, mut finishes) = (vec![self.first(start)], Vec::new());
        for pegs in (0..=start.len()).rev() {
            self.budget.progress(
                "counting positions",
                (start.len() - pegs) as u64,
                start.len() as u64,
            );
            let level = last(&stack);
            by_pegs[pegs] = level.sum(self.budget, |pegs| self.mirrors.images(pegs))?;
            if pegs == 1 {
                finishes.extend(holes.iter().filter(|hole| {
                    level.get(self.mirrors.least(W::of(Position(hole.bit())))).is_some()
                }));
            }
            let next = self.children(level, Position::default())?;
            if next.len() == 0 {
                break;
            }
            if !with_solutions {
                stack.clear();
            }
            stack.push(next);
        }
        let solutions = with_solutions.then(|| {
            let winning = self.winning(stack)?;
            let positions = winning
                .iter()
                .map(|level| level.sum(self.budget, |pegs| self.mirrors.images(pegs)))
                .sum::<Result<u64, Stop>>()?;
            Ok(Solutions {
                winning: positions,
                lines: look_up(&winning, start.len(), &self.mirrors, start).unwrap_or(0),
            })
        });
        Ok(Counts { by_pegs, finishes, solutions: solutions.transpose()? })
    }

    /// The pegs that solutions end on, and a test of whether a reachable position lies on one.
    pub(crate) fn into_oracle(self) -> Result<(usize, super::adviser::Oracle), Stop> {
        let top = self.problem.start.len();
        let stack = self.reachable(u64::MAX)?.expect("nothing is over the largest number");
        let pegs = self.problem.goal.map_or(top + 1 - stack.len(), Position::len);
        let (winning, mirrors) = (self.winning(stack)?, self.mirrors);
        Ok((pegs, Box::new(move |position| look_up(&winning, top, &mirrors, position).is_some())))
    }

    /// Every level that is not empty, unless they hold over `most` positions.
    fn reachable(&self, most: u64) -> Result<Option<LevelStack<W>>, Stop> {
        let mut stack = vec![self.first(self.problem.start)];
        while size(&stack) <= most {
            self.budget.progress(
                "searching from the start",
                stack.len() as u64,
                self.problem.start.len() as u64,
            );
            match self.children(last(&stack), self.problem.goal.unwrap_or_default())? {
                next if next.len() == 0 => return Ok(Some(stack)),
                next => stack.push(next),
            }
        }
        Ok(None)
    }

    /// Keeps the positions that lie on a solution, each with its number of ways to finish.
    fn winning(&self, mut stack: LevelStack<W>) -> Result<LevelStack<W, u128>, Stop> {
        let Problem { start, goal, .. } = *self.problem;
        stack.truncate(
            goal.map_or(stack.len(), |goal| (start.len() + 1).saturating_sub(goal.len())),
        );
        let mut winning: LevelStack<W, u128> = Vec::new();
        while let Some(level) = stack.pop() {
            self.budget.progress(
                "counting solutions",
                winning.len() as u64,
                (winning.len() + stack.len() + 1) as u64,
            );
            let ways = |pegs: W| match winning.last() {
                None => u128::from(goal.is_none_or(|goal| pegs == W::of(goal))),
                Some(below) => {
                    let mut ways = 0u128;
                    self.bitboard.for_each_child(pegs, |child| {
                        ways =
                            ways.saturating_add(below.get(self.mirrors.least(child)).unwrap_or(0))
                    });
                    ways
                }
            };
            let kept = level.derive(
                self.budget,
                |pegs, (), outbox| {
                    if let ways @ 1.. = ways(pegs) {
                        outbox.push(pegs, ways);
                    }
                },
                |ways, _| ways,
            )?;
            winning.push(kept);
        }
        winning.reverse();
        Ok(winning)
    }

    /// The symmetries keep the start and the goal, so each is its own least image.
    fn first(&self, position: Position) -> Level<W, ()> {
        Level::of(W::of(position), (), self.memory.beside())
    }

    /// All that is one jump after `level`, less what lacks the pegs to become `aim`.
    fn children(&self, level: &Level<W, ()>, aim: Position) -> Result<Level<W, ()>, Stop> {
        level.derive(
            self.budget,
            #[inline(always)]
            |pegs, (), outbox| {
                self.bitboard.for_each_child(
                    pegs,
                    #[inline(always)]
                    |child| {
                        if self.bitboard.can_supply(child, W::of(aim)) {
                            outbox.push(self.mirrors.least(child), ());
                        }
                    },
                );
            },
            |(), ()| (),
        )
    }
}
