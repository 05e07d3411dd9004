//! Chooses the method for a pair of positions.

use std::convert::Infallible;
use std::time::Duration;

use itertools::Itertools;
use pegplan_base::limits::Budget;
use pegplan_base::text::{counted, quoted};
use pegplan_base::{Error, Outcome};
use pegplan_planning::options::Options;
use pegplan_planning::{EngineChoice, FormulaSize};

use super::leg::Leg;
use super::{Length, Position, Rods, Route, frame_stewart, search, three_rods};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// A formula where there is one, and else the exact search.
    #[default]
    Auto,
    Exact,
    Sat,
}

impl EngineChoice for Engine {
    const NAMED: &[(Self, &str)] =
        &[(Self::Auto, "auto"), (Self::Exact, "exact"), (Self::Sat, "sat")];
    const SAT: Self = Self::Sat;
    /// Only one action a step proves a route shortest.
    const ENCODING: Option<&str> = Some("sequential");
}

/// The end of a search.
pub struct RouteAnswer {
    pub(crate) problem: Problem,
    /// Every position can be reached from every other.
    pub outcome: Outcome<Route, Infallible>,
    pub(crate) engine: &'static str,
    pub(crate) formula: Option<FormulaSize>,
    pub elapsed: Duration,
}

impl RouteAnswer {
    /// The route, with a limit as the error.
    pub(crate) fn route(self) -> Result<Route, Error> {
        match self.outcome {
            Outcome::Solved(route) => Ok(route),
            Outcome::Unknown { stop, .. } => Err(stop.into()),
        }
    }
}

/// Two positions of the same puzzle.
#[derive(Clone, Debug)]
pub struct Problem {
    pub start: Position,
    pub(crate) target: Position,
}

impl Problem {
    pub(crate) fn new(start: Position, target: Position) -> Result<Self, Error> {
        start.check_same_puzzle(&target)?;
        Ok(Self { start, target })
    }

    /// The problem as the command line or a suite states it, by any of the number of disks and
    /// the two ends. An end that is left out is a tower on the first rod, or on the last.
    pub fn stated(
        disks: Option<usize>,
        from: Option<&str>,
        to: Option<&str>,
        rods: Rods,
    ) -> Result<Self, Error> {
        let read = |end: &str, text: &str| {
            let wrong = |fault| Error::Input(format!("the {end}: {fault}"));
            let position = Position::read(text, rods).map_err(|error| wrong(error.to_string()))?;
            match disks.filter(|&disks| disks != position.disks()) {
                None => Ok(position),
                Some(disks) => Err(wrong(format!(
                    "{} has {}, not {disks}; leave the number out",
                    quoted(text),
                    counted(position.disks() as u64, "disk"),
                ))),
            }
        };
        let start = from.map(|text| read("start", text)).transpose()?;
        let target = to.map(|text| read("target", text)).transpose()?;
        let disks = disks.or(start.as_ref().or(target.as_ref()).map(Position::disks));
        let disks = disks.ok_or("give a number of disks, or a position to go from or to")?;
        let or_tower = |position: Option<Position>, rod| {
            position.map_or_else(|| Position::tower(disks, rod, rods), Ok)
        };
        Self::new(or_tower(start, 1)?, or_tower(target, rods.count())?)
    }

    /// The rods of the largest disk that is out of place and of all smaller ones, at the start and
    /// at the target. Larger disks need never move: a route stays legal without their moves.
    fn unsettled(&self) -> (Vec<u8>, Vec<u8>) {
        let rods = self.start.rod_of_each().zip(self.target.rod_of_each());
        rods.skip_while(|(start, target)| start == target).unzip()
    }

    pub(super) fn solve(&self, options: &Options<Engine>) -> Result<RouteAnswer, Error> {
        let budget = options.limits.start();
        let known = (options.engine == Engine::Auto).then(|| self.by_formula()).flatten();
        let (engine, route) = match (known, options.engine) {
            (Some(route), _) => ("formula", Ok(route)),
            (None, Engine::Sat) => return self.by_sat(&options.sat_options(), &budget),
            (None, _) => ("exact", self.by_search(&budget)),
        };
        let outcome = match route {
            Err(Error::Stopped(stop)) => stop.into(),
            other => Outcome::Solved(other?),
        };
        let (problem, elapsed) = (self.clone(), budget.elapsed());
        Ok(RouteAnswer { problem, outcome, engine, formula: None, elapsed })
    }

    /// A shortest route, by the fastest method.
    pub(crate) fn shortest(&self, budget: &Budget) -> Result<Route, Error> {
        self.by_formula().map_or_else(|| self.by_search(budget), Ok)
    }

    /// A shortest route, where one is known without a search.
    pub(crate) fn by_formula(&self) -> Option<Route> {
        let (start, target) = self.unsettled();
        let (legs, length) = match self.start.rods() {
            _ if start.is_empty() => Default::default(),
            Rods::Three => three_rods::shortest(&start, &target),
            Rods::Four if start.iter().all_equal() && target.iter().all_equal() => {
                let tower = Leg::FourRodTower { disks: start.len(), from: start[0], to: target[0] };
                (vec![tower], frame_stewart::length(start.len()))
            }
            Rods::Four => return None,
        };
        let Self { start, target } = self.clone();
        Some(Route { start, target, legs, length: Length(length), optimal: true })
    }

    /// A shortest route by breadth-first search.
    pub(crate) fn by_search(&self, budget: &Budget) -> Result<Route, Error> {
        let (start, target) = self.unsettled();
        let moves = match start.len() {
            0 => Vec::new(),
            1..=search::MOST_DISKS => search::shortest(&start, &target, self.start.rods(), budget)?,
            disks => {
                return Err(Error::Input(format!(
                    "this route needs a search over {disks} disks, and the limit is {}; more are \
                     solved by formula on three rods, and from tower to tower on four",
                    search::MOST_DISKS
                )));
            }
        };
        Ok(Route::replayed(&self.start, &self.target, moves, true).expect("the search is sound"))
    }
}
