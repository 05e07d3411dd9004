//! A route, held as a short description from which its moves are streamed.

use pegplan_base::Error;

use super::leg::Leg;
use super::moves::Moves;
use super::{Length, Move, Position};

/// A way from one position to another. Its memory grows with the disks, not with the moves.
///
/// ```
/// # mod pegplan { pub mod hanoi { pub use pegplan_hanoi::*; pub use pegplan_base::Error as HanoiError; } }
/// use pegplan::hanoi::{Hanoi, Move};
///
/// let route = Hanoi::new(64)?.route_to(&"C".repeat(64))?;
/// assert_eq!(route.length().to_string(), "18446744073709551615");
/// assert_eq!(route.moves().next(), Some(Move { from: 1, to: 2 }));
/// # Ok::<(), pegplan::hanoi::HanoiError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Route {
    pub(super) start: Position,
    pub(super) target: Position,
    pub(super) legs: Vec<Leg>,
    pub(super) length: Length,
    pub(super) optimal: bool,
}

impl Route {
    /// The route of these moves, if they are legal and end on the target.
    pub(super) fn replayed(
        start: &Position,
        target: &Position,
        moves: Vec<Move>,
        optimal: bool,
    ) -> Option<Self> {
        let mut position = start.clone();
        (moves.iter().all(|&step| position.play(step)) && position == *target).then(|| Self {
            start: start.clone(),
            target: position,
            length: Length(moves.len().into()),
            legs: moves.into_iter().map(Leg::Single).collect(),
            optimal,
        })
    }

    /// The number of moves.
    pub fn length(&self) -> &Length {
        &self.length
    }

    /// Whether no shorter route exists. Only a route found by SAT can leave that unproved.
    pub fn is_optimal(&self) -> bool {
        self.optimal
    }

    /// The moves, each checked against the rules before it is returned.
    pub fn moves(&self) -> impl Iterator<Item = Move> + use<> {
        Moves::along(&self.legs, &self.start, &self.target)
    }

    /// The positions from the start to the target, both included.
    pub fn path(&self) -> impl Iterator<Item = Position> + use<> {
        let mut moves = Moves::along(&self.legs, &self.start, &self.target);
        let later = std::iter::from_fn(move || moves.next().map(|_| moves.position().clone()));
        std::iter::once(self.start.clone()).chain(later)
    }

    /// The bytes that it takes to write it out with all its positions, unless that is too many.
    #[doc(hidden)]
    pub fn text_size(&self) -> Result<usize, Error> {
        let bytes_each = self.start.disks() + r#""",[1,3],"#.len();
        self.length.text_size("route", "moves", bytes_each)
    }
}
