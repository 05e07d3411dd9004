//! The game object: a position that moves change, and the routes from it.

use std::fmt;

use itertools::Itertools;
use pegplan_base::{Error, Limits};
use pegplan_planning::sat_options::SatOptions;

use super::graph::Graph;
use super::solve::Problem;
use super::{Move, Position, Rods, Route};

/// A game in progress. It prints its rods from the bottom up, as `[5, 4]-[3, 1]-[2]`.
///
/// ```
/// # mod pegplan { pub mod hanoi { pub use pegplan_hanoi::*; pub use pegplan_base::Error as HanoiError; } }
/// use pegplan::hanoi::Hanoi;
///
/// let mut game = Hanoi::new(3)?;
/// assert!(game.play((1, 3)));
/// assert!(!game.play((1, 3)));
/// assert_eq!(game.position().as_str(), "AAC");
///
/// let route = game.route_to("CCC")?;
/// assert_eq!(route.length().to_u64(), Some(6));
/// assert!(route.moves().all(|step| game.play(step)));
/// assert_eq!(game.to_string(), "[]-[]-[3, 2, 1]");
/// # Ok::<(), pegplan::hanoi::HanoiError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Hanoi {
    position: Position,
    limits: Limits,
}

impl Hanoi {
    /// Three rods, with 1 to 100,000 disks on the first.
    pub fn new(disks: usize) -> Result<Self, Error> {
        Position::tower(disks, 1, Rods::Three).map(Self::at)
    }

    /// A game that starts from any position, on that position's rods.
    pub fn at(position: Position) -> Self {
        Self { position, limits: Limits::default() }
    }

    /// Keeps each search within these limits. By default there is no timeout.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Where the disks are.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Plays a move. It returns false and changes nothing if a rod does not exist, the two rods are
    /// the same, the first is empty, or the second has a smaller disk.
    pub fn play(&mut self, step: impl Into<Move>) -> bool {
        self.position.play(step.into())
    }

    /// The legal moves, in the order (1, 2), (2, 1), (1, 3), (3, 1), (2, 3), (3, 2), and then
    /// likewise between rods 1, 2 and 3 and rod 4.
    pub fn possible_moves(&self) -> Vec<Move> {
        self.position.legal_moves().collect()
    }

    /// A shortest route to `target`, which is letters as for [`Position::parse`], digits such as `122`,
    /// or stacks as the game prints them. The game is not changed.
    ///
    /// On four rods, unless it leads from tower to tower, this takes a search that a limit may stop.
    pub fn route_to(&self, target: &str) -> Result<Route, Error> {
        self.problem(target)?.shortest(&self.limits.start())
    }

    /// A route to `target` found by a SAT solver. It is a shortest one if the encoding has one
    /// action a step.
    ///
    /// ```
    /// # mod pegplan { pub mod hanoi { pub use pegplan_hanoi::*; pub use pegplan_base::Error as HanoiError; } pub use pegplan_planning::sat_options::*; }
    /// let options = pegplan::SatOptions::new(Some("sequential"), None)?;
    /// let route = pegplan::hanoi::Hanoi::new(3)?.route_by_sat("CCC", &options)?;
    /// assert_eq!((route.moves().count(), route.is_optimal()), (7, true));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn route_by_sat(&self, target: &str, options: &SatOptions) -> Result<Route, Error> {
        self.problem(target)?.by_sat(options, &self.limits.start())?.route()
    }

    /// All positions and the moves between them, in Graphviz's DOT language. With `weights`, each
    /// name ends in its distance from the game's position, as in `AAC(1.0)`.
    ///
    /// A graph of more than 256 MiB is refused.
    pub fn graph_of_positions(&self, weights: bool) -> Result<String, Error> {
        Ok(Graph::new(&self.position, weights, &self.limits.start())?.dot(|_| true).to_string())
    }

    fn problem(&self, target: &str) -> Result<Problem, Error> {
        Problem::new(self.position.clone(), Position::read(target, self.position.rods())?)
    }
}

impl fmt::Display for Hanoi {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stacks = self.position.stacks();
        write!(f, "{:?}", stacks.iter().format("-"))
    }
}
