//! Grows solvable problems backwards from their goals, by a random beam of jumps taken back.
//!
//! Each problem comes from a *round* of its own, so that no two look alike. A round that yields
//! nothing new is followed by a wider one, and a round so wide that it drops nothing holds every
//! problem there is. That is how the supply is known to have run out.
//!
//! Problems that are turned down as too hard make later rounds *lean* to lines that offer few
//! jumps to choose from, and those that are too easy the other way.
//!
//! For symmetric starts, a round gives each goal a symmetry to aim at, and charges a position for
//! each hole in which it differs from its image.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use itertools::Itertools;
use pegplan_base::Stop;
use pegplan_base::cpu::accelerated;
use pegplan_base::limits::Budget;
use rustc_hash::FxHashSet;

use super::beam::score;
use super::bitboard::Bitboard;
use super::uniqueness::Uniqueness;
use crate::symmetry::Symmetry;
use crate::{Board, Jump, Position, Problem};

/// A position and its goal's index, in a hash set that is being moved to a larger table.
const BYTES_PER_KEY: usize = 128;
const NODES_PER_CHECK: usize = 1 << 8;
/// Chance adds up to this to a node's cost, which keeps rounds from repeating each other.
const NOISE: u32 = 1 << 16;
/// What a point of the greedy search's score costs.
const COST_PER_POINT: u32 = NOISE / 8;
/// What a hole costs in which a position differs from its image.
const COST_PER_ASYMMETRY: u32 = NOISE / 16;
/// Starts with so few empty holes are all tried for their class, as most are in another.
const MOST_VACANCIES_TRIED: usize = 2;

/// What a lean of one charges for each doubling of a line's choices.
const COST_PER_DOUBLING: i32 = NOISE as i32 / 32;
const MOST_LEAN: i32 = 64;
/// A line's choices are kept as a logarithm, in so many steps to a doubling.
const STEPS_PER_DOUBLING: u32 = 4;

/// Why a problem was turned down.
#[derive(Clone, Copy)]
pub(crate) enum Miss {
    TooEasy = -1,
    TooHard = 1,
}

/// A goal, and the symmetries that keep it.
struct Root {
    goal: Position,
    mirrors: Vec<Symmetry>,
    /// If starts are to be symmetric, the symmetries that one of the goal's class can have. The
    /// round aims at the first.
    axes: Vec<Symmetry>,
}

/// A position, and the jump from it to a node of the level before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Node {
    /// The cheapest is taken first.
    cost: Reverse<i32>,
    pegs: u128,
    root: u16,
    jump: u16,
    next: u32,
    /// The product of the numbers of legal jumps along its line, as a logarithm.
    choices: u16,
}

#[derive(Default)]
struct Round {
    /// The nodes that were kept, from the goals up.
    levels: Vec<Vec<Node>>,
    /// The nodes of the next level that are still to be looked at.
    open: BinaryHeap<Node>,
    /// No node was dropped for want of width.
    is_complete: bool,
    /// The problems that may still be tried before a wider round is the better bet.
    tries: usize,
}

/// A supply of problems of so many pegs, no two of them mirror images.
pub(crate) struct Growth {
    board: Board,
    bitboard: Bitboard<u128>,
    /// For each jump, the holes that it touches and the one on which it lands.
    masks: Vec<[u128; 2]>,
    pegs: usize,
    roots: Vec<Root>,
    /// The symmetries by which a problem may be turned before it is shown.
    turns: Vec<Symmetry>,
    uniqueness: Option<Uniqueness>,
    random: Rng,
    /// Of the next round.
    width: usize,
    lean: i32,
    round: Round,
    /// The problems that have been looked at.
    seen: FxHashSet<(u128, u16)>,
}

impl Growth {
    /// With no `goal`, each problem ends on some one peg. `pegs` must be more than a goal has.
    pub(crate) fn new(
        board: &Board,
        pegs: usize,
        goal: Option<Position>,
        unique: bool,
        seed: u64,
    ) -> Self {
        let keeping = |start| Problem::on(board, start, None).symmetries();
        let turns = keeping(goal.unwrap_or_default());
        let least_holes = (board.holes().iter())
            .filter(|&&hole| turns.iter().all(|turn| hole <= turn.hole(hole)))
            .map(|hole| Position(hole.bit()));
        let goals = goal.map_or_else(|| least_holes.collect(), |goal| vec![goal]);
        Self {
            board: board.clone(),
            bitboard: Bitboard::new(board),
            masks: board.jumps().iter().map(|jump| [jump.bits(), jump.to.bit()]).collect(),
            pegs,
            roots: goals
                .into_iter()
                .map(|goal| Root { goal, mirrors: keeping(goal), axes: Vec::new() })
                .collect(),
            turns,
            uniqueness: unique.then(|| Uniqueness::new(board)),
            random: Rng::with_seed(seed),
            width: 1,
            lean: 0,
            round: Round::default(),
            seen: FxHashSet::default(),
        }
    }

    /// Only problems whose starts have one of the board's symmetries.
    pub(crate) fn symmetric(mut self) -> Self {
        let all = Problem::on(&self.board, Position::default(), None).symmetries();
        let vacancies = self.board.holes().len() - self.pegs;
        self.roots.retain_mut(|Root { goal, axes, .. }| {
            let is_in_class = |pegs| self.board.classes().separating(*goal, pegs).is_none();
            let has_start = |axis: &Symmetry| {
                let vacant = self.board.holes().iter().copied().combinations(vacancies);
                let starts = vacant.map(|holes| self.board.complement(Position::from_iter(holes)));
                starts
                    .filter(|&start| is_in_class(start))
                    .any(|start| axis.position(start) == start)
            };
            let is_possible = |axis: &&Symmetry| {
                is_in_class(axis.position(*goal))
                    && (vacancies > MOST_VACANCIES_TRIED || has_start(axis))
            };
            axes.extend(all.iter().filter(is_possible).cloned());
            !axes.is_empty()
        });
        self.round.is_complete = self.roots.is_empty();
        self
    }

    /// What `accept` makes of the next problem that it takes, given with a solution. `None` says
    /// that it has been shown every problem. After a stop, that can no longer be said.
    pub(crate) fn next<T>(
        &mut self,
        budget: &Budget,
        mut accept: impl FnMut(Problem, Vec<Jump>) -> Result<Result<T, Miss>, Stop>,
    ) -> Result<Option<T>, Stop> {
        loop {
            while self.round.is_complete || self.round.tries > 0 {
                let Some(node) = self.round.open.pop() else { break };
                self.check(budget)?;
                let (pegs, axes) = (Position(node.pegs), &self.roots[usize::from(node.root)].axes);
                let has_its_shape =
                    axes.is_empty() || axes.iter().any(|it| it.position(pegs) == pegs);
                if !has_its_shape
                    || !self.seen.insert(self.key(node))
                    || !self.admits(node, budget)?
                {
                    continue;
                }
                self.round.tries = self.round.tries.saturating_sub(1);
                let (problem, line) = self.turned(node);
                match accept(problem, line)? {
                    Ok(accepted) => {
                        // The width was doubled in case this round failed. It goes down by a quarter.
                        (self.round.tries, self.width) = (0, (self.width * 3 / 8).max(1));
                        self.lean -= self.lean / 4;
                        return Ok(Some(accepted));
                    }
                    Err(miss) => self.lean = (self.lean + miss as i32).clamp(-MOST_LEAN, MOST_LEAN),
                }
            }
            if self.round.is_complete {
                return Ok(None);
            }
            self.grow(budget)?;
            self.width = self.width.saturating_mul(2);
        }
    }

    /// Begins a round, and takes it as far as the open nodes that have all their pegs.
    fn grow(&mut self, budget: &Budget) -> Result<(), Stop> {
        self.round = Round { is_complete: true, tries: self.width, ..Round::default() };
        for root in 0..self.roots.len() {
            self.random.shuffle(&mut self.roots[root].axes);
            self.offer(self.roots[root].goal, root as u16, 0, 0, 0, 0);
        }
        for _ in self.roots[0].goal.len()..self.pegs {
            let level = self.select(budget)?;
            self.round.open.clear();
            for (next, node) in (0..).zip(&level) {
                if (next as usize).is_multiple_of(NODES_PER_CHECK) {
                    self.check(budget)?;
                }
                accelerated(
                    #[inline(always)]
                    || self.expand(node, next),
                );
            }
            self.round.levels.push(level);
        }
        Ok(())
    }

    /// Opens all that is one jump before `node`, which has the place `next` in its level.
    #[inline(always)]
    fn expand(&mut self, node: &Node, next: u32) {
        let (pegs, root) = (Position(node.pegs), usize::from(node.root));
        let image = self.roots[root].axes.first().map(|axis| axis.position(pegs));
        for index in 0..self.masks.len() {
            let [touched, landing] = self.masks[index];
            if node.pegs & touched == landing {
                let (child, axis) = (node.pegs ^ touched, self.roots[root].axes.first());
                let mirrored = axis.map(|axis| axis.jump(self.board.jumps()[index]));
                let image = image.zip(mirrored).map(|(image, jump)| image.toggled(jump));
                let asymmetry = image.map_or(0, |image| (image.0 ^ child).count_ones());
                self.offer(Position(child), node.root, index as u16, next, node.choices, asymmetry);
            }
        }
    }

    /// Opens a node, at a random cost. Chance alone seldom fills most of a board, so there the
    /// empty holes had better lie together, as the pegs should in a game played forwards.
    #[inline(always)]
    fn offer(
        &mut self,
        Position(pegs): Position,
        root: u16,
        jump: u16,
        next: u32,
        choices: u16,
        asymmetry: u32,
    ) {
        let mut cost = self.random.u32(..NOISE) + COST_PER_ASYMMETRY * asymmetry;
        let is_crowded = 3 * self.pegs > 2 * self.board.holes().len();
        if is_crowded && self.width > 1 && self.uniqueness.is_none() {
            cost += COST_PER_POINT * u32::from(score(&self.bitboard, self.bitboard.holes ^ pegs));
        }
        let mut legal = 0u64;
        if self.lean != 0 {
            self.bitboard.for_each_child(pegs, |_| legal += 1);
        }
        let choices = choices + legal.max(1).pow(STEPS_PER_DOUBLING).ilog2() as u16;
        let leaning =
            self.lean * i32::from(choices) * (COST_PER_DOUBLING / STEPS_PER_DOUBLING as i32);
        let cost = Reverse(cost as i32 + leaning);
        self.round.open.push(Node { cost, pegs, root, jump, next, choices });
    }

    /// Takes open nodes until a level is full.
    fn select(&mut self, budget: &Budget) -> Result<Vec<Node>, Stop> {
        let (mut level, mut seen) = (Vec::new(), FxHashSet::default());
        while level.len() < self.width {
            let Some(node) = self.round.open.pop() else { break };
            budget.check()?;
            budget.fits((seen.len() * BYTES_PER_KEY) as u64)?;
            if seen.insert(self.key(node)) && self.admits(node, budget)? {
                level.push(node);
            }
        }
        self.round.is_complete &= self.round.open.is_empty();
        Ok(level)
    }

    /// A position on the way from a problem with one solution has one too, so a node that has
    /// more is of no use at any level.
    fn admits(&mut self, node: Node, budget: &Budget) -> Result<bool, Stop> {
        if self.uniqueness.is_none() {
            return Ok(true);
        }
        let (line, goal) = (self.line(node), self.roots[usize::from(node.root)].goal);
        self.uniqueness
            .as_mut()
            .map_or(Ok(true), |test| test.holds(Position(node.pegs), &line, goal, budget))
    }

    /// The jumps from an open node to its goal.
    fn line(&self, mut node: Node) -> Vec<Jump> {
        let step = |level: &Vec<Node>| {
            let jump = self.board.jumps()[usize::from(node.jump)];
            node = level[node.next as usize];
            jump
        };
        self.round.levels.iter().rev().map(step).collect()
    }

    /// What a node shares with its mirror images.
    fn key(&self, node: Node) -> (u128, u16) {
        let images = self.roots[usize::from(node.root)].mirrors.iter();
        (
            images.map(|mirror| mirror.position(Position(node.pegs)).0).fold(node.pegs, u128::min),
            node.root,
        )
    }

    /// An open node's problem and its solution, turned at random, as the goals all lie to one side.
    fn turned(&mut self, node: Node) -> (Problem, Vec<Jump>) {
        let turn = self.turns.get(self.random.u32(..=self.turns.len() as u32) as usize);
        let [start, goal] = [Position(node.pegs), self.roots[usize::from(node.root)].goal]
            .map(|pegs| turn.map_or(pegs, |turn| turn.position(pegs)));
        let line = self.line(node).into_iter().map(|jump| turn.map_or(jump, |it| it.jump(jump)));
        (Problem::on(&self.board, start, Some(goal)), line.collect())
    }

    fn check(&self, budget: &Budget) -> Result<(), Stop> {
        let kept: usize = self.round.levels.iter().map(Vec::capacity).sum();
        let nodes = kept + 2 * self.round.open.len();
        budget.fits((nodes * size_of::<Node>() + self.seen.len() * BYTES_PER_KEY) as u64)?;
        budget.check()
    }
}
