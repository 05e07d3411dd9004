//! Hanoi as a planning task: a fact for each disk and rod, an action for each disk and move.

use itertools::iproduct;
use pegplan_base::Error;
use pegplan_base::limits::{Budget, Stop};
use pegplan_base::outcome::Ending;
use pegplan_planning as planning;
use pegplan_planning::options::Options;
use pegplan_planning::{CnfFile, Domain, FactId, Instance, Plan, SatOptions, Task, Trusted};
use serde_json::{Map, Value};

use super::json::{self, ProblemRecord};
use super::solve::{Engine, Problem, RouteAnswer};
use super::{Move, Route};

impl Instance for Problem {
    fn to_json(&self) -> String {
        planning::tagged(Self::NAME, ProblemRecord::new(self))
    }

    /// Disks are numbered by size, from 0 in indices and from 1 in names.
    fn task(&self, budget: &Budget) -> Result<Task, Stop> {
        let (disks, rods) = (self.start.disks(), self.start.rods().count());
        let places = disks as u64 * u64::from(rods);
        let actions = places * u64::from(rods - 1);
        Task::fits(places, actions, actions * (disks as u64 + 2), budget)?;

        let mut builder = Task::builder(Self::NAME);
        let on =
            |disk: usize, rod: u8| FactId::new(disk * usize::from(rods) + usize::from(rod - 1));
        let ends = self.start.rod_of_each().rev().zip(self.target.rod_of_each().rev());
        for (disk, (start, target)) in ends.enumerate() {
            for rod in 1..=rods {
                builder.fact(format_args!("disk{}-on-{rod}", disk + 1), rod == start + 1);
            }
            builder.at_most_one((1..=rods).map(|rod| on(disk, rod)));
            builder.goal([on(disk, target + 1)]);
        }
        for (disk, Move { from, to }) in iproduct!(0..disks, self.start.rods().moves()) {
            budget.check()?;
            builder
                .action(format_args!("move-disk{}-{from}-{to}", disk + 1))
                .needs(iproduct!(0..disk, [from, to]).map(|(smaller, rod)| !on(smaller, rod)))
                .needs([on(disk, from)])
                .deletes([on(disk, from)])
                .adds([on(disk, to)]);
        }
        let mut task = builder.build().expect("a disk leaves one rod as it comes to another");
        // No lower bound is given, so that "shortest" is the solver's own proof.
        task.knowledge_mut().most_actions = enough_moves(self);
        Ok(task)
    }

    fn can_beat(&self, plan: Option<&Plan>, budget: &Budget) -> Result<bool, Stop> {
        // Every position can be reached from every other.
        let Some(plan) = plan else { return Ok(true) };
        match self.shortest(budget) {
            Ok(route) => Ok(route.length().to_u64() < Some(plan.actions.len() as u64)),
            Err(Error::Stopped(stop)) => Err(stop),
            Err(_) => Err(Stop::Incomplete),
        }
    }
}

impl Domain for Problem {
    const NAME: &str = "hanoi";
    type Engine = Engine;
    type Answer = RouteAnswer;

    fn from_json(keys: Map<String, Value>) -> Result<Self, String> {
        json::problem(keys)
    }

    fn answer(&self, options: &Options<Engine>) -> Result<RouteAnswer, Error> {
        self.solve(options)
    }

    fn decoded(
        &self,
        found: planning::Answer,
        file: &CnfFile,
        budget: &Budget,
    ) -> Result<RouteAnswer, Error> {
        // One formula refutes no shorter horizon, so the direct methods vouch for the length.
        let is_shortest = |plan: &Plan| {
            (plan.is_best || file.steps.hold_one_action())
                && self.can_beat(Some(plan), budget) == Ok(false)
        };
        Ok(self.routed(found, is_shortest, budget))
    }

    fn ending(answer: &RouteAnswer) -> Ending {
        answer.outcome.ending()
    }
}

impl Problem {
    /// Finds a route through SAT. It is proved shortest only under one action a step.
    pub(crate) fn by_sat(
        &self,
        options: &SatOptions,
        budget: &Budget,
    ) -> Result<RouteAnswer, Error> {
        let found = self.plan_by_sat(options, budget)?;
        let is_proof = options.recipe.steps.hold_one_action() && !found.is_unconfirmed;
        // An encoder's refutations prove nothing, so the direct methods vouch for the length.
        let is_shortest = |plan: &Plan| match options.encoder {
            None => is_proof && plan.is_best,
            Some(_) => is_proof && self.can_beat(Some(plan), budget) == Ok(false),
        };
        if found.outcome.reason().is_some() {
            return Err(options.lied("denied a route that exists").into());
        }
        Ok(self.routed(found, is_shortest, budget))
    }

    fn routed(
        &self,
        found: planning::Answer,
        is_shortest: impl Fn(&Plan) -> bool,
        budget: &Budget,
    ) -> RouteAnswer {
        let outcome = found.outcome.map(
            |plan| self.route(&plan, is_shortest(&plan)),
            |_| unreachable!("the cross-check lets no denial of a route pass"),
        );
        let (formula, elapsed) = (found.statistics.formula_size(), budget.elapsed());
        RouteAnswer { problem: self.clone(), outcome, engine: "sat", formula, elapsed }
    }

    /// The route that a valid plan of the task stands for.
    fn route(&self, plan: &Plan, optimal: bool) -> Route {
        let moves: Vec<Move> = self.start.rods().moves().collect();
        let moves = plan.actions.iter().map(|action| moves[action.index() % moves.len()]).collect();
        Route::replayed(&self.start, &self.target, moves, optimal)
            .expect("the task has the puzzle's rules")
    }
}

/// The distance where a formula gives it. No two positions are more than 2^n - 1 moves apart.
fn enough_moves(problem: &Problem) -> Option<usize> {
    match problem.by_formula() {
        Some(route) => route.length().to_u64()?.try_into().ok(),
        None => Some(1usize.checked_shl(problem.start.disks() as u32)? - 1),
    }
}
