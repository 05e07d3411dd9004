//! What the searches find, in the same form whichever of them found it.

use pegplan_base::Stop;

use crate::{Hole, Jump, Position, position};

/// Says whether a reachable position lies on a solution.
pub(super) type Oracle = Box<dyn Fn(Position) -> bool + Send + Sync>;

/// What [`Problem::count`](crate::Problem::count) found. Mirror images count separately.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counts {
    pub(super) by_pegs: Vec<u64>,
    pub(super) finishes: Vec<Hole>,
    pub(super) solutions: Option<Solutions>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solutions {
    pub(crate) winning: u64,
    /// `u128::MAX` stands for an overflow.
    pub(crate) lines: u128,
}

impl Solutions {
    pub(super) const NONE: Self = Self { winning: 0, lines: 0 };
}

/// Marks the positions that the start leads to.
pub(super) type MarkReachable<'a> = &'a (dyn Fn(&[Position]) -> Vec<bool> + Sync);

impl Counts {
    /// The positions that the start leads to, itself included.
    pub fn reachable(&self) -> u64 {
        self.by_pegs.iter().sum()
    }

    /// The reachable positions with 0, 1, 2... pegs, up to the start's number.
    pub fn by_pegs(&self) -> &[u64] {
        &self.by_pegs
    }

    /// The holes on which a game can end with one peg.
    pub fn finishes(&self) -> &[Hole] {
        &self.finishes
    }

    /// The positions that lie on some solution, if the problem has a goal.
    pub fn winning(&self) -> Option<u64> {
        self.solutions.map(|solutions| solutions.winning)
    }

    /// The sequences of jumps from the start to the goal, if the problem has one.
    pub fn solutions(&self) -> Option<u128> {
        self.solutions.map(|solutions| solutions.lines)
    }
}

/// How many games from a position win, and how likely random play is to be one of them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Odds {
    /// `u128::MAX` stands for that many or more.
    pub(crate) lines: u128,
    pub(crate) chance: f64,
}

/// The best solution known, and what is proved of all others.
#[derive(Clone, Debug)]
pub(crate) struct Shortest {
    pub(crate) jumps: Vec<Jump>,
    pub(crate) lower_bound: usize,
}

impl Shortest {
    pub(crate) fn moves(&self) -> usize {
        position::moves(&self.jumps).count()
    }

    pub(crate) fn is_proved(&self) -> bool {
        self.lower_bound >= self.moves()
    }

    pub(super) fn raise_bound(&mut self, moves: i32) {
        self.lower_bound = self.lower_bound.max(self.moves().min(moves.max(0) as usize));
    }
}

/// The best line known, and what is proved of all others.
#[derive(Clone, Debug)]
pub(crate) struct Greatest {
    pub(crate) jumps: Vec<Jump>,
    /// What is to be greatest, for these jumps.
    pub(super) value: usize,
    pub(crate) upper_bound: usize,
}

impl Greatest {
    pub(super) fn is_proved(&self) -> bool {
        self.upper_bound <= self.value
    }

    pub(super) fn improve(&mut self, jumps: Vec<Jump>, value: usize) {
        (self.jumps, self.value) = (jumps, value);
    }

    /// Notes that no line has `value` or more.
    pub(super) fn rule_out(&mut self, value: usize) {
        self.upper_bound = self.upper_bound.min(value - 1);
    }

    /// Runs `search` unless there is nothing to prove. Also gives the limit that left it unproved.
    pub(super) fn after(
        mut self,
        search: impl FnOnce(&mut Self) -> Result<(), Stop>,
    ) -> (Self, Option<Stop>) {
        let searched = if self.is_proved() { Ok(()) } else { search(&mut self) };
        let stop = searched.err().filter(|_| !self.is_proved());
        (self, stop)
    }
}

/// A step that runs out of memory leaves the problem open for one that may need less.
pub(super) fn unless_out_of_memory<T>(result: Result<Option<T>, Stop>) -> Result<Option<T>, Stop> {
    match result {
        Err(Stop::Memory { .. }) => Ok(None),
        other => other,
    }
}
