//! The rules that composers add to a start and a goal, and the plain check that a line keeps them.

use std::ops::RangeInclusive;

use itertools::{Either, Itertools};
use pegplan_base::Error;
use pegplan_base::text::counted;

use super::notation::pegs_on;
use super::position::sweep;
use super::{Hole, Jump, Position, Problem};

/// What a solution must do, besides reaching the goal or the fewest pegs. The default is nothing.
///
/// ```
/// # mod pegplan { pub mod solitaire { pub use pegplan_solitaire::*; pub use pegplan_base::Error as InputError; } }
/// use pegplan::solitaire::{ExtraRules, Options, Problem};
///
/// let central = Problem::named("central")?;
/// let mut rules = ExtraRules::default();
/// rules.finalist = Some(central.board().hole("d2")?);
/// assert_eq!(central.with_rules(rules)?.solve(&Options::default())?.jumps().len(), 31);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExtraRules {
    /// The peg that starts here makes the last jump.
    pub finalist: Option<Hole>,
    /// The last move has at least so many jumps.
    pub sweep: usize,
    /// The pegs that start here neither jump nor are taken.
    pub fixed: Position,
    /// These holes may end full or empty, whatever the goal has on them.
    pub free: Position,
    /// In place of a goal: at most so many pegs are left.
    pub pegs: Option<usize>,
    /// For the rest of a game that has begun: the peg that jumped last, and the jumps of its move.
    pub(crate) under_way: Option<(Hole, usize)>,
    pub(crate) is_finalist_taken: bool,
}

impl ExtraRules {
    /// How many of the last jumps must be by one peg.
    #[doc(hidden)]
    pub fn last_jumps(&self) -> usize {
        self.sweep.max(self.finalist.is_some().into())
    }

    /// The rules for what follows `jump`.
    fn after(self, jump: Jump) -> Self {
        let so_far = self.under_way.filter(|&(peg, _)| peg == jump.from).map_or(0, |it| it.1);
        Self {
            finalist: self.finalist.map(|hole| if hole == jump.from { jump.to } else { hole }),
            is_finalist_taken: self.is_finalist_taken || self.finalist == Some(jump.over),
            under_way: (self.last_jumps() > 0).then_some((jump.to, so_far + 1)),
            ..self
        }
    }
}

impl Problem {
    /// The same problem under `rules`, in place of any that it had. Fails if a marked peg is not in
    /// the start, if there are free holes and no goal, or if there is a goal and a number of pegs.
    ///
    /// [`solve`](Self::solve) keeps every rule. Counting, listing and maximizing keep fixed pegs,
    /// and fail under the other rules.
    pub fn with_rules(&self, rules: ExtraRules) -> Result<Self, Error> {
        let (board, finalist) = (&self.board, Position::from_iter(rules.finalist));
        Self::new(board, Position(finalist.0 | rules.fixed.0), Some(rules.free))?;
        for (flag, pegs) in [("--finalist", finalist), ("--fixed", rules.fixed)] {
            if let Some(hole) = board.pegs(Position(pegs.0 & !self.start.0)).first() {
                return Err(Error::input(format!("the start has no peg on {hole}")).within(flag));
            }
        }
        match self.goal {
            Some(_) if rules.pegs.is_some() => {
                Err("--pegs takes the place of a goal; give one or the other".into())
            }
            None if !rules.free.is_empty() => {
                Err("--free names the holes that a goal leaves open, so it needs a --goal".into())
            }
            _ => Ok(Self { board: board.fixing(rules.fixed), rules, ..*self }),
        }
    }

    /// Its extra rules.
    pub fn rules(&self) -> ExtraRules {
        self.rules
    }

    /// With no rule but the fixed pegs, which are a matter for the board. Every line that keeps all
    /// the rules is a line of this problem.
    pub(crate) fn relaxed(&self) -> Self {
        let rules = ExtraRules { fixed: self.rules.fixed, ..ExtraRules::default() };
        Self { rules, ..self.clone() }
    }

    /// Whether it is its own relaxation, which every engine and question can take.
    pub(crate) fn is_plain(&self) -> bool {
        self.rules.last_jumps() == 0 && self.rules.free.is_empty() && self.rules.pegs.is_none()
    }

    /// Refuses `what` unless the problem is plain.
    pub(crate) fn check_plain(&self, what: &str) -> Result<(), String> {
        let fault = || format!("{what} does not go with --finalist, --sweep, --free or --pegs");
        self.is_plain().then_some(()).ok_or_else(fault)
    }

    /// Whether a solution has to leave as few pegs as can be.
    #[doc(hidden)]
    pub fn seeks_fewest(&self) -> bool {
        self.goal.is_none() && self.rules.pegs.is_none()
    }

    /// The goal, if it is one position.
    pub(crate) fn exact_goal(&self) -> Option<Position> {
        self.goal.filter(|_| self.rules.free.is_empty())
    }

    /// The same problem, with at most so many pegs for its aim.
    pub(crate) fn leaving(&self, pegs: Option<usize>) -> Self {
        Self { rules: ExtraRules { pegs, ..self.rules }, ..self.clone() }
    }

    /// What is left of the problem once these legal jumps are played.
    #[doc(hidden)]
    pub fn after(&self, jumps: &[Jump]) -> Self {
        let start = jumps.iter().copied().fold(self.start, Position::toggled);
        let rules = jumps.iter().copied().fold(self.rules, ExtraRules::after);
        Self { start, rules, ..self.clone() }
    }

    /// The holes that the finalist can ever stand on.
    pub(crate) fn finalists_territory(&self) -> Position {
        let Some(hole) = self.rules.finalist else { return Position::default() };
        self.board.territories().into_iter().find(|holes| holes.contains(hole)).unwrap_or_default()
    }

    /// With no goal, the number of pegs at which a search can stop.
    pub(crate) fn enough_pegs(&self) -> usize {
        self.class_bound().max(self.rules.pegs.unwrap_or(0))
    }

    /// The holes on which a solution may leave a peg.
    pub(crate) fn may_end_full(&self) -> Position {
        self.goal.map_or(self.board.full(), |goal| Position(goal.0 | self.rules.free.0))
    }

    /// Whether a solution may end on `position`.
    pub(crate) fn is_end(&self, position: Position) -> bool {
        self.goal.is_none_or(|goal| (goal.0 ^ position.0) & !self.rules.free.0 == 0)
            && self.rules.pegs.is_none_or(|most| position.len() <= most)
    }

    /// The numbers of pegs that a search has to end on. With no rule on the last move, a line to
    /// fewer pegs than are allowed need not be played out.
    pub(crate) fn end_sizes(&self) -> RangeInclusive<usize> {
        let ExtraRules { free, pegs, .. } = self.rules;
        let (least, most) = match (self.goal, pegs) {
            (Some(goal), _) => (Position(goal.0 & !free.0).len(), Position(goal.0 | free.0).len()),
            (None, Some(most)) if self.rules.last_jumps() == 0 => (most, most),
            (None, most) => (self.class_bound(), most.unwrap_or(usize::MAX)),
        };
        least.max(1)..=most.min(self.start.len().saturating_sub(self.rules.last_jumps()))
    }

    /// The positions of so many `pegs` and of the start's class on which a solution may end, and
    /// how many are looked at to list them.
    pub(crate) fn ends(&self, pegs: usize) -> (impl Iterator<Item = Position>, f64) {
        let open = if self.goal.is_some() { self.rules.free } else { self.board.full() };
        let open = open.0 & !self.rules.fixed.0;
        let sure = Position(self.goal.unwrap_or_default().0 & !open | self.rules.fixed.0);
        let Some(more) = pegs.checked_sub(sure.len()) else {
            return (Either::Left(std::iter::empty()), 0.0);
        };
        let holes = self.board.pegs(Position(open));
        let ways = (0..more).map(|had| holes.len().saturating_sub(had) as f64 / (had + 1) as f64);
        let tried = ways.product();
        let all = holes.into_iter().combinations(more).map(Position::from_iter);
        let is_possible = |&end: &Position| {
            self.is_end(end) && self.board.classes().separating(self.start, end).is_none()
        };
        (Either::Right(all.map(move |more| Position(sure.0 | more.0)).filter(is_possible)), tried)
    }

    /// What is wrong with these legal jumps as a solution, in words that follow "but".
    pub(crate) fn breach(&self, jumps: &[Jump]) -> Option<String> {
        let Self { start: end, rules, .. } = self.after(jumps);
        let (last, length) = rules.under_way.unzip();
        Some(match (self.goal, self.rules.finalist) {
            (Some(_), _) if !self.is_end(end) => format!("they miss the goal of {}", self.aim()),
            _ if !self.is_end(end) => {
                format!("they leave {}, and not {}", pegs_on(&self.board, end), self.aim())
            }
            (_, Some(hole)) if rules.is_finalist_taken => format!("they take the peg from {hole}"),
            (_, Some(hole)) if last != rules.finalist => {
                format!("they do not end with a jump by the peg from {hole}")
            }
            _ if length.unwrap_or(0) < rules.sweep => {
                let length = counted(sweep(jumps) as u64, "jump");
                format!("their last move has {length}, and not {} or more", rules.sweep)
            }
            _ => return None,
        })
    }

    /// Why the rules cannot be kept, if that takes no search to see.
    pub(crate) fn obstacle(&self) -> Option<String> {
        let (board, rules, allowed) = (&self.board, self.rules, self.may_end_full().0);
        // A peg stays in its territory, and takes at most one peg from each hole beside it.
        let takes = |holes: &Position| {
            let jumps = board.jumps().iter().filter(|jump| holes.contains(jump.from));
            jumps.map(|jump| jump.over).collect::<Position>().len()
        };
        let longest = || board.territories().iter().map(takes).max().unwrap_or(0);
        let sweep = || format!("a last move of {}", counted(rules.last_jumps() as u64, "jump"));
        Some(match (board.pegs(Position(rules.fixed.0 & !allowed)).first(), rules.finalist) {
            (Some(hole), _) => format!("The peg on {hole} is fixed, and the goal has none there."),
            _ if rules.is_finalist_taken => "The finalist has been taken off the board.".into(),
            (_, Some(hole)) if rules.fixed.contains(hole) => {
                format!("The peg on {hole} is fixed, so it cannot make the last jump.")
            }
            (_, Some(hole)) if self.finalists_territory().0 & allowed == 0 => {
                format!("Jumps of two holes cannot bring the peg on {hole} to a hole of the goal.")
            }
            _ if rules.last_jumps() == 0 || rules.under_way.is_some() => return None,
            _ if rules.last_jumps() > longest() => format!("There is no room for {}.", sweep()),
            _ if self.start.len() < self.end_sizes().start() + rules.last_jumps() => {
                format!("There are too few pegs for {}.", sweep())
            }
            _ => return None,
        })
    }

    /// A sentence for each rule that [`Self::aim`] does not tell, each after a space.
    pub(crate) fn rules_in_words(&self) -> String {
        let ExtraRules { finalist, sweep, fixed, .. } = self.rules;
        let sentences = [
            finalist.map(|hole| format!(" The peg from {hole} must make the last jump.")),
            (sweep > 0).then(|| {
                format!(" The last move must have at least {}.", counted(sweep as u64, "jump"))
            }),
            (!fixed.is_empty())
                .then(|| format!(" No jump may move or take a peg on {}.", self.board.list(fixed))),
        ];
        sentences.into_iter().flatten().collect()
    }
}
