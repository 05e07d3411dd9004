//! The jumps played, and those taken back that can be played again.

use pegplan_base::text::counted;

use crate::{Board, Hole, IllegalJump, Jump, Position, Problem};

#[derive(Clone)]
pub struct Game {
    pub(crate) problem: Problem,
    /// Legal from the start. Those past `played` are there to be redone.
    line: Vec<Jump>,
    played: usize,
}

impl Game {
    pub(super) fn new(problem: &Problem) -> Self {
        Self { problem: problem.clone(), line: Vec::new(), played: 0 }
    }

    pub fn board(&self) -> &Board {
        self.problem.board()
    }

    pub fn jumps(&self) -> &[Jump] {
        &self.line[..self.played]
    }

    pub fn position(&self) -> Position {
        self.position_after(self.played)
    }

    pub(super) fn position_after(&self, jumps: usize) -> Position {
        self.line[..jumps].iter().copied().fold(self.problem.start(), Position::toggled)
    }

    pub(super) fn legal_jumps(&self) -> Vec<Jump> {
        self.board().legal_jumps(self.position())
    }

    /// Plays all of the jumps, or none.
    pub(super) fn play(&mut self, pairs: &[(Hole, Hole)]) -> Result<&[Jump], IllegalJump> {
        self.queue(pairs)?;
        self.played += pairs.len();
        Ok(&self.line[self.played - pairs.len()..self.played])
    }

    /// Makes these the next jumps to be redone.
    pub(super) fn queue(&mut self, pairs: &[(Hole, Hole)]) -> Result<(), IllegalJump> {
        let steps = self.board().trace(self.position(), pairs)?;
        let jumps: Vec<Jump> = steps.into_iter().map(|(jump, _)| jump).collect();
        if !self.line[self.played..].starts_with(&jumps) {
            self.line.splice(self.played.., jumps);
        }
        Ok(())
    }

    /// Takes back up to `count` jumps, and returns them as they were played.
    pub(super) fn undo(&mut self, count: usize) -> &[Jump] {
        let before = self.played;
        self.played = before.saturating_sub(count);
        &self.line[self.played..before]
    }

    /// Plays up to `count` jumps again, and returns them.
    pub(super) fn redo(&mut self, count: usize) -> &[Jump] {
        let before = self.played;
        self.played = before.saturating_add(count).min(self.line.len());
        &self.line[before..self.played]
    }

    /// Returns how many jumps can then be redone.
    pub(super) fn restart(&mut self) -> usize {
        self.played = 0;
        self.line.len()
    }

    /// Whether the game is won for a reason that takes no search.
    pub(super) fn is_plainly_won(&self) -> bool {
        let position = self.position();
        self.problem
            .goal()
            .map_or_else(|| position.len() <= self.problem.class_bound(), |goal| goal == position)
    }

    /// What to say once the game is over.
    pub(super) fn ending(&self) -> Option<String> {
        if self.is_plainly_won() {
            return Some(self.victory());
        }
        let pegs = counted(self.position().len() as u64, "peg");
        self.legal_jumps().is_empty().then(|| format!("No jump is left, with {pegs} on the board."))
    }

    pub(super) fn victory(&self) -> String {
        match (self.problem.goal(), self.position().len()) {
            (Some(_), _) => "Won: that is the goal.".into(),
            (None, 1) => "Won: one peg is left.".into(),
            (None, pegs) => format!("Won: {pegs} pegs are the fewest possible."),
        }
    }
}
