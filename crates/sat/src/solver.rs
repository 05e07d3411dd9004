//! One interface over every solver: feed it a growing formula and ask for models.

use std::fmt;

use pegplan_base::SolverError;
use pegplan_base::limits::Budget;

use super::backend::{Backend, Halt, Query, SolverFault, TurnEnd};
use super::builtin::{Batsat, Varisat};
use super::command::SolverCommand;
use super::external::External;
use super::guided::Guided;
use super::{Counts, Feed, Formula, Guide, Lit, Model};

/// Which solver to use.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum SolverKind {
    #[default]
    Varisat,
    Batsat,
    Guided,
    #[cfg(feature = "cadical")]
    Cadical,
    External(SolverCommand),
}

impl SolverKind {
    /// Reads a built-in name, or else a command.
    pub fn parse(text: &str) -> Result<Self, String> {
        match text.trim().to_ascii_lowercase().as_str() {
            "varisat" => Ok(Self::Varisat),
            "batsat" => Ok(Self::Batsat),
            "guided" => Ok(Self::Guided),
            #[cfg(feature = "cadical")]
            "libcadical" => Ok(Self::Cadical),
            #[cfg(not(feature = "cadical"))]
            "libcadical" => {
                let mend = "build it with `--features cadical`, or name the command, `cadical`";
                Err(format!("this build has no libcadical: {mend}"))
            }
            _ => SolverCommand::parse(text).map(Self::External),
        }
    }

    pub fn is_built_in(&self) -> bool {
        !matches!(self, Self::External(_))
    }

    /// The conflicts of a turn at a question that has had `spent`, so that pauses cost little.
    pub fn worthwhile_turn(&self, spent: u64) -> u64 {
        match self {
            Self::Guided => 60 + spent / 16,
            // It begins afresh after each pause.
            Self::Varisat => 1000 + spent,
            _ => 100 + spent / 4,
        }
    }

    /// The error for an answer of this solver that a later check has shown to be false.
    pub fn lied(&self, how: impl fmt::Display) -> SolverError {
        SolverFault::Lied(how.to_string()).of(self)
    }
}

impl fmt::Display for SolverKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Varisat => f.write_str("varisat"),
            Self::Batsat => f.write_str("batsat"),
            Self::Guided => f.write_str("guided"),
            #[cfg(feature = "cadical")]
            Self::Cadical => f.write_str("libcadical"),
            Self::External(command) => command.fmt(f),
        }
    }
}

/// A solver that follows one growing formula, and keeps what it has learnt if it is built in.
pub struct Solver {
    backend: Box<dyn Backend>,
    budget: Budget,
    shuffle: Option<u64>,
    feed: Option<Feed>,
    is_incremental: bool,
}

impl Solver {
    /// With a seed, the solver sees the variables, clauses and literals in a shuffled order.
    /// With an effort, a built-in solver stops as incomplete after about so many conflicts in all.
    pub fn new(
        kind: &SolverKind,
        shuffle: Option<u64>,
        effort: Option<u64>,
        budget: &Budget,
    ) -> Self {
        let backend: Box<dyn Backend> = match kind {
            SolverKind::Varisat => Box::new(Varisat::new(effort, budget)),
            SolverKind::Batsat => Box::new(Batsat::new(effort, budget)),
            SolverKind::Guided => Box::new(Guided::new(effort, budget)),
            #[cfg(feature = "cadical")]
            SolverKind::Cadical => Box::new(super::cadical::Cadical::new(effort, budget)),
            SolverKind::External(command) => Box::new(External::new(command.clone(), budget)),
        };
        Self { backend, budget: budget.clone(), shuffle, feed: None, is_incremental: true }
    }

    /// Makes it take the formula as it is at the first turn, with the assumption as a clause, just
    /// as an external solver does. Later turns must ask the same.
    pub fn for_one_question(self) -> Self {
        Self { is_incremental: false, ..self }
    }

    /// A model of `formula` in which `assumed` holds, or `None` if there is none.
    ///
    /// `formula` must extend the one of the call before.
    pub fn solve(&mut self, formula: &Formula, assumed: Lit) -> Result<Option<Model>, Halt> {
        Ok(self.take_turn(formula, formula.variables(), assumed, None, None)?.settled()?)
    }

    /// Looks for a model of `formula` in which `assumed` holds, for about so many conflicts.
    ///
    /// `formula` must extend the one of the call before. The model covers only the first so many
    /// `variables`, which must be all that the formula had at this call or an earlier one.
    pub fn take_turn(
        &mut self,
        formula: &Formula,
        variables: usize,
        assumed: Lit,
        conflicts: Option<u64>,
        guide: Option<&mut dyn Guide>,
    ) -> Result<TurnEnd<Model>, Halt> {
        self.budget.check()?;
        if assumed == Lit::FALSE {
            return Ok(TurnEnd::Refuted);
        }
        self.feed.take_if(|_| self.backend.is_blank());
        let is_first = self.feed.is_none();
        let feed = self.feed.get_or_insert_with(|| Feed::new(self.shuffle));
        if is_first || self.is_incremental {
            self.backend.declare(formula.variables());
            feed.catch_up(formula, &self.budget, |_, clause| self.backend.add(clause))?;
        }
        let mut assumed = (assumed != Lit::TRUE).then(|| feed.rename(assumed));
        if let Some(unit) = assumed.take_if(|_| !self.is_incremental).filter(|_| is_first) {
            self.backend.add(&[unit]);
        }
        let query = Query { assumed, variables, conflicts, guide, renamed: feed.renaming() };
        Ok(match self.backend.solve(query)? {
            TurnEnd::Found(model) => {
                let lits = (1..=variables).map(|variable| Lit::new(variable, true));
                let held = lits.filter(|&lit| model.holds(feed.rename(lit)));
                TurnEnd::Found(Model::new(variables, held))
            }
            other => other,
        })
    }

    /// The work of all calls so far.
    pub fn counts(&self) -> Counts {
        self.backend.counts()
    }

    /// The guided solver's count of its work so far; 0 for the others.
    pub fn ticks(&self) -> u64 {
        self.backend.ticks()
    }
}
