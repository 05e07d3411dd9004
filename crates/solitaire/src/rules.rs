//! The plain rules, by which every plan is replayed before anyone sees it.

use super::{Board, Hole, Jump, Position};

/// The first jump of a list that the rules do not allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("jump {} ({from}-{to}) is illegal: {cause}", .index + 1)]
pub struct IllegalJump {
    index: usize,
    from: Hole,
    to: Hole,
    pub(crate) cause: Cause,
}

impl IllegalJump {
    /// Its place in the list, from 0.
    pub fn index(&self) -> usize {
        self.index
    }
}

/// What is wrong with a jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Cause {
    #[error("a jump goes two holes along a line, over the hole between")]
    NotInLine,
    #[error("there is no peg on {0} to move")]
    NoPeg(Hole),
    #[error("there is no peg on {0} to jump over")]
    NothingToJumpOver(Hole),
    #[error("{0} already holds a peg")]
    Occupied(Hole),
    #[error("the peg on {0} is fixed")]
    Fixed(Hole),
}

impl Board {
    /// The jumps that `position` allows, in canonical order of start, then of landing.
    pub fn legal_jumps(&self, position: Position) -> Vec<Jump> {
        self.jumps().iter().copied().filter(|jump| jump.is_legal_in(position)).collect()
    }

    /// The position after the jumps, given as (from, to) pairs or as [`Jump`]s, such
    /// as [`Answer::jumps`](super::Answer::jumps) gives.
    ///
    /// ```
    /// # mod pegplan { pub mod solitaire { pub use pegplan_solitaire::*; pub use pegplan_base::Error as InputError; } }
    /// use pegplan::solitaire::Board;
    ///
    /// let board = Board::french();
    /// let end = board.play(board.position("35 45 34 44")?, &board.parse_jumps("35-33 45-43-23")?)?;
    /// assert_eq!(end, board.position("23")?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn play(
        &self,
        start: Position,
        jumps: &[impl Copy + Into<(Hole, Hole)>],
    ) -> Result<Position, IllegalJump> {
        Ok(self.trace(start, &ends(jumps))?.last().map_or(start, |&(_, end)| end))
    }

    /// The position before the jumps, which are listed as they were played and undone last first.
    pub fn take_back(
        &self,
        end: Position,
        jumps: &[impl Copy + Into<(Hole, Hole)>],
    ) -> Result<Position, IllegalJump> {
        Ok(self.trace_back(end, &ends(jumps))?.last().map_or(end, |&(_, start)| start))
    }

    /// Each jump with the position after it.
    pub(crate) fn trace(
        &self,
        start: Position,
        jumps: &[(Hole, Hole)],
    ) -> Result<Vec<(Jump, Position)>, IllegalJump> {
        self.walk(start, jumps.iter().enumerate(), |jump| {
            [
                (jump.from, true, Cause::NoPeg(jump.from)),
                (jump.over, true, Cause::NothingToJumpOver(jump.over)),
                (jump.to, false, Cause::Occupied(jump.to)),
            ]
        })
    }

    /// Each jump, last first, with the position once it is undone.
    pub(crate) fn trace_back(
        &self,
        end: Position,
        jumps: &[(Hole, Hole)],
    ) -> Result<Vec<(Jump, Position)>, IllegalJump> {
        self.walk(end, jumps.iter().enumerate().rev(), |jump| {
            [
                (jump.to, true, Cause::NoPeg(jump.to)),
                (jump.over, false, Cause::Occupied(jump.over)),
                (jump.from, false, Cause::Occupied(jump.from)),
            ]
        })
    }

    /// Why the board has no jump between these holes.
    fn lacking(&self, from: Hole, to: Hole) -> Cause {
        let jump = self.fixing(Position::default()).jump_between(from, to);
        let touched = self.pegs(Position(jump.map_or(0, Jump::bits) & self.fixed().0));
        touched.first().map_or(Cause::NotInLine, |&hole| Cause::Fixed(hole))
    }

    /// `needs` gives, for each hole of a jump, whether it must hold a peg and what to say if not so.
    fn walk<'a>(
        &self,
        mut position: Position,
        jumps: impl Iterator<Item = (usize, &'a (Hole, Hole))>,
        needs: impl Fn(Jump) -> [(Hole, bool, Cause); 3],
    ) -> Result<Vec<(Jump, Position)>, IllegalJump> {
        jumps
            .map(|(index, &(from, to))| {
                let illegal = |cause| IllegalJump { index, from, to, cause };
                let jump =
                    self.jump_between(from, to).ok_or_else(|| illegal(self.lacking(from, to)))?;
                if let Some((_, _, cause)) =
                    needs(jump).into_iter().find(|&(hole, peg, _)| position.contains(hole) != peg)
                {
                    return Err(illegal(cause));
                }
                position = position.toggled(jump);
                Ok((jump, position))
            })
            .collect()
    }
}

/// The (from, to) pairs of `jumps`.
pub(crate) fn ends(jumps: &[impl Copy + Into<(Hole, Hole)>]) -> Vec<(Hole, Hole)> {
    jumps.iter().map(|&jump| jump.into()).collect()
}
