//! The stages of solving a task: a first plan, a quick polish, and then whatever else was asked for.

use std::time::Duration;

use pegplan_base::limits::{Budget, Stop};
use pegplan_base::{Outcome, SolverError};
use pegplan_sat::Halt;
use tracing::debug;

use super::algorithms::top_k::PlanList;
use super::analysis::Analysis;
use super::bounds::CostBounds;
use super::guided::Guided;
use super::h2::H2Mutexes;
use super::heuristics::ff::FfHeuristic;
use super::heuristics::lm_cut::LmCut;
use super::heuristics::{Heuristic, INFINITE};
use super::portfolio::{self, Method};
use super::shared::{Shared, locked};
use super::space::graph::StateGraph;
use super::space::numeric::NumericSpace;
use super::space::temporal::TemporalSpace;
use super::turns::{Finder, Finding, Member, Resumable, Turns};
use crate::work::{self, MILLISECOND, Work};
use crate::{ActionId, Answer, Engine, Plan, Quality, Reason, Task};

/// Exact search takes so long that it pays to spend this much on finding dead ends first.
const BEFORE_EXACT_SEARCH: Work = 300 * MILLISECOND;
/// A better plan waits no longer than a round to reach the user and the other methods.
const LONGEST_TURN_WITH_A_PLAN: Work = 25 * MILLISECOND;
/// A hasty plan that is at most so many times as long as the relaxed one is taken as it is.
const FAIR_EXCESS: f64 = 1.5;
/// Otherwise the other searches go on, for at most so many times as long as it took.
const LONGEST_SECOND_OPINION: f64 = 8.0;
/// However well polishing pays, it goes on for at most so much longer than usual.
const LONGEST_EXTENSION: Work = 200 * MILLISECOND;
/// A list of plans grows from at most so many, each from a search of its own.
const MOST_SEEDS: usize = 32;

/// What is asked of the search.
pub(crate) struct Aim<'a> {
    pub(crate) quality: &'a Quality<'a>,
    /// A plan to start from, and the engine that counts as having found it.
    pub(crate) first_plan: Option<(Vec<ActionId>, Engine)>,
    pub(crate) least_cost: bool,
    /// The only one with which to prove the least cost.
    pub(crate) heuristic: Option<crate::Heuristic>,
    pub(crate) seed: u64,
}

impl Aim<'_> {
    fn wants_cheaper(&self) -> bool {
        self.least_cost || self.quality.improves
    }

    /// Whether `plan` is not yet all that is asked for.
    pub(crate) fn goes_on_from(&self, plan: &Plan) -> bool {
        let Quality { max_cost, plans, .. } = self.quality;
        self.wants_cheaper() || plans.is_some() || max_cost.is_some_and(|most| plan.cost > most)
    }
}

/// Solves `task` by the methods of this module, with `others` taking turns among them.
pub(crate) fn solve(
    task: &Task,
    aim: Aim,
    others: Vec<Member>,
    budget: &Budget,
) -> Result<Answer, SolverError> {
    let analysis = match Analysis::new(task, aim.seed, Shared::new(budget, aim.quality)) {
        Ok(Ok(analysis)) => analysis,
        Ok(Err(reason)) => {
            return Ok(Answer { engine: Engine::Greedy, ..Outcome::Impossible(reason).into() });
        }
        Err(stop) => {
            return Ok(Answer { lower_bound: aim.wants_cheaper().then_some(0), ..stop.into() });
        }
    };
    if task.numbers.is_empty() && task.timing.is_none() {
        return solve_in(&analysis, &analysis.space, aim, others);
    }
    match (NumericSpace::new(&analysis.space, analysis.shared.reservation()), &task.timing) {
        (Ok(space), None) => solve_in(&analysis, &space, aim, others),
        (Ok(space), Some(timing)) => {
            solve_in(&analysis, &TemporalSpace::new(&space, timing), aim, others)
        }
        (Err(stop), _) => Ok(stop.into()),
    }
}

fn solve_in<'a, 'o: 'a, S: Guided<'a>>(
    analysis: &'a Analysis<'a>,
    space: &'a S,
    aim: Aim<'a>,
    others: Vec<Member<'o>>,
) -> Result<Answer, SolverError> {
    let (task, &Quality { plans, max_cost, .. }) = (analysis.space.task, aim.quality);
    let mut stages = Stages {
        analysis,
        space,
        list: plans.map(|count| PlanList::new(task, count, max_cost, &analysis.shared)),
        aim,
        finder: Finder::SEARCH,
        announced: INFINITE,
        has_every_plan: false,
    };
    match (stages.run(others), space.loss()) {
        (Ok(Some(reason)), None) => {
            Ok(Answer { engine: stages.finder.engine, ..Outcome::Impossible(reason).into() })
        }
        (Ok(_), loss) => Ok(stages.answer(loss)),
        (Err(Halt::Stopped(stop)), _) => Ok(stages.answer(Some(stop))),
        (Err(Halt::Failed(error)), _) => Err(error),
    }
}

struct Stages<'a, S> {
    space: &'a S,
    analysis: &'a Analysis<'a>,
    aim: Aim<'a>,
    /// Who found the first plan, or the proof.
    finder: Finder,
    /// The cost of the last plan of which the caller was told.
    announced: u64,
    list: Option<PlanList<'a>>,
    has_every_plan: bool,
}

impl<'a, S: Guided<'a>> Stages<'a, S> {
    /// Goes through the stages, and gives the reason if there is no plan.
    fn run<'o: 'a>(&mut self, others: Vec<Member<'o>>) -> Result<Option<Reason>, Halt> {
        let (space, shared) = (self.space, &self.analysis.shared);
        let first_plan = self.aim.first_plan.take();
        let mut bounds = shared.bounds();
        first_plan.iter().for_each(|(plan, _)| bounds.offer(space.cost_of(plan), plan));
        if self.aim.heuristic.is_none() {
            let mut quick = space.quick_bound(self.analysis);
            bounds.lower = quick.evaluate(space.start(), INFINITE, &mut shared.meter())?;
        }
        self.adopt(bounds);
        match first_plan {
            Some((_, engine)) => {
                self.finder.engine = engine;
            }
            None => {
                if let Some(reason) = self.find_good_plan(others)? {
                    return Ok(Some(reason));
                }
            }
        }
        self.polish()?;
        if !shared.bounds().has_answer() {
            self.tighten(portfolio::improving(self.aim.heuristic), INFINITE, None)?;
        }
        if !shared.bounds().has_answer() {
            return Ok(Some(Reason::MaxCost {}));
        }
        if self.aim.least_cost {
            self.tighten(portfolio::optimal(self.aim.heuristic), 0, None)?;
        } else if self.aim.quality.improves {
            let for_list = shared.budget.time_left().filter(|_| self.list.is_some());
            match self.tighten(portfolio::improving(None), 0, for_list.map(|time| time / 4)) {
                Err(Halt::Stopped(Stop::Memory { .. })) => {}
                ended => ended?,
            }
        }
        self.list_plans()?;
        Ok(None)
    }

    fn members(&self, methods: Vec<Method<'a, S>>) -> Vec<Member<'a>> {
        methods.into_iter().map(|method| method.member(self.analysis, self.space)).collect()
    }

    /// Makes `bounds` all that is known, and tells the caller if their plan is news.
    fn adopt(&mut self, bounds: CostBounds) {
        self.analysis.shared.reset(bounds);
        self.announce();
    }

    fn announce(&mut self) {
        let shared = &self.analysis.shared;
        let bounds = shared.bounds();
        if bounds.has_answer() && bounds.upper() < self.announced {
            self.announced = bounds.upper();
            debug!(cost = bounds.upper(), seconds = shared.budget.elapsed().as_secs_f64());
            self.aim.quality.on_plan.inspect(|tell| tell(&self.replayed(bounds.plan().to_vec())));
        }
    }

    /// Gives each member a turn, and then lets all see what they found.
    fn round(&mut self, turns: &mut Turns) -> Result<Option<Finding>, Halt> {
        let (space, Analysis { shared, new_dead_ends, .. }) = (self.space, self.analysis);
        let ended = turns.round(shared.budget);
        let Ok(Some((finding, finder))) = ended else {
            self.analysis.publish();
            self.announce();
            return ended.map(|_| None);
        };
        // What the others found in this round may depend on the threads, and so is dropped.
        locked(new_dead_ends).take();
        let mut bounds = shared.bounds();
        if bounds.upper() == INFINITE {
            self.finder = finder;
        }
        match &finding {
            Finding::Plan(plan) => bounds.offer(space.cost_of(plan), plan),
            Finding::Settled(settled) => bounds = settled.clone(),
            Finding::NoPlan(_) => {}
        }
        self.adopt(bounds);
        Ok(Some(finding))
    }

    /// A round of methods that can be done without. Gives whether they are still searching.
    fn goes_on(&mut self, turns: &mut Turns) -> Result<bool, Halt> {
        match self.round(turns) {
            Err(Halt::Stopped(Stop::Incomplete | Stop::Memory { .. })) => Ok(false),
            ended => ended.map(|finding| finding.is_none()),
        }
    }

    /// Finds a plan, or gives the reason why there is none.
    fn find_good_plan<'o: 'a>(&mut self, others: Vec<Member<'o>>) -> Result<Option<Reason>, Halt> {
        let (methods, space) = (self.space.satisficing().into_iter(), self.space.for_first_plan());
        let mut members: Vec<_> = methods.map(|it| it.member(self.analysis, space)).collect();
        if self.aim.quality.max_cost.is_some() {
            members.extend(self.members(portfolio::exact(35, self.aim.heuristic)));
        } else if self.aim.least_cost {
            members.extend(self.members(portfolio::before_a_plan(self.aim.heuristic)));
        }
        others.into_iter().for_each(|other| members.push(other));
        let mut turns = Turns::new(members, Work::MAX);
        loop {
            match self.round(&mut turns)? {
                Some(Finding::NoPlan(reason)) => return Ok(Some(reason)),
                Some(_) => break,
                None => {}
            }
        }
        let work = *self.analysis.first_work.get_or_init(|| turns.clock);
        if !self.finder.is_hasty {
            return Ok(None);
        }
        let Analysis { space: facts, relaxation, shared, .. } = self.analysis;
        let mut ff = self.space.ff(FfHeuristic::new(facts, relaxation));
        let relaxed_length = ff.evaluate(self.space.start(), INFINITE, &mut shared.meter())?;
        let excess = shared.bounds().plan().len() as f64 / relaxed_length.max(1) as f64;
        // The further a hasty plan is from the relaxed one, the longer the others get to beat it.
        if excess > FAIR_EXCESS {
            turns.drop_hasty();
            let until = work as f64 * excess.min(LONGEST_SECOND_OPINION);
            while (turns.clock as f64) < until && self.goes_on(&mut turns)? {}
        }
        Ok(None)
    }

    /// From now on, a plan of the cost `enough` need not be beaten. Gives whether one is needed.
    fn aim_at(&mut self, enough: u64) -> bool {
        let bounds = self.analysis.shared.bounds().aimed_at(enough);
        let is_open = !bounds.are_settled();
        self.adopt(bounds);
        is_open
    }

    /// Improves the first plan for a part of the time that it took, and longer while that pays.
    fn polish(&mut self) -> Result<(), Halt> {
        let Analysis { space, shared, .. } = self.analysis;
        if !self.aim_at(0) {
            return Ok(());
        }
        let first = shared.bounds().upper() as f64;
        let grounding = work::ground_action() * space.task.action_count();
        let usual = MILLISECOND / 2 + (self.analysis.first_work() + grounding as Work) / 4;
        let gain = || 1.0 - shared.bounds().upper() as f64 / first;
        let mut turns = Turns::new(self.members(portfolio::polishing()), LONGEST_TURN_WITH_A_PLAN);
        let extension = || ((10.0 * gain() * usual as f64) as Work).min(LONGEST_EXTENSION);
        while turns.clock < usual + extension() && self.goes_on(&mut turns)? {}
        Ok(())
    }

    /// Lets `methods` tighten the bounds until they meet, a plan costs no more than `enough`,
    /// or only the time that is `reserved` is left.
    fn tighten(
        &mut self,
        methods: Vec<Method<'a, S>>,
        enough: u64,
        reserved: Option<Duration>,
    ) -> Result<(), Halt> {
        let Analysis { space, relaxation, shared, .. } = self.analysis;
        if !self.aim_at(enough) {
            return Ok(());
        }
        // It can only give up, since there is a plan, and a limit will stop what follows as well.
        if let Ok(mut h2) = H2Mutexes::new(self.analysis) {
            let _ = h2.advance(BEFORE_EXACT_SEARCH);
            h2.contribute();
        }
        self.analysis.publish();
        let mut bounds = shared.bounds();
        if self.aim.least_cost && self.aim.heuristic.is_none() {
            let mut lm_cut = LmCut::new(space, relaxation);
            // If a limit stops it, the cuts so far are a bound all the same.
            let _ = lm_cut.evaluate(&space.start, bounds.upper(), &mut shared.meter());
            bounds.lower = bounds.lower.max(lm_cut.sum_of_cuts());
        }
        self.adopt(bounds);
        let mut turns = Turns::new(self.members(methods), LONGEST_TURN_WITH_A_PLAN);
        let has_time =
            || reserved.is_none_or(|reserved| shared.budget.time_left() > Some(reserved));
        while !shared.bounds().are_settled() && has_time() {
            // Where the provers have run out of memory, the others can still use the time that is left.
            if self.aim.least_cost || shared.budget.time_left().is_none() {
                turns.can_end()?;
            }
            self.round(&mut turns)?;
        }
        Ok(())
    }

    fn list_plans(&mut self) -> Result<(), Halt> {
        let (space, Analysis { shared, seed, .. }) = (self.space, self.analysis);
        let Some(list) = &mut self.list else { return Ok(()) };
        let (mut graph, meter) =
            (StateGraph::new(space, shared.reservation()), &mut shared.meter());
        let best = graph.add_path(shared.bounds().plan(), meter);
        list.offer(space.cost_of(&best), best)?;
        if self.aim.least_cost {
            self.has_every_plan =
                list.fill_with_cheapest(graph, S::lm_cut(self.analysis), shared)?;
            return Ok(());
        }
        // Plans from other searches differ by more than a detour.
        let work = 2 * (MILLISECOND + self.analysis.first_work());
        for number in
            (1..self.aim.quality.plans.unwrap_or(0).min(MOST_SEEDS) as u64).map(|it| it << 32)
        {
            let mut search = portfolio::lazy_greedy(self.analysis, space, false, seed ^ number);
            if let Some(Finding::Plan(plan)) = search.advance(work)? {
                let plan = graph.add_path(&plan, meter);
                list.offer(space.cost_of(&plan), plan)?;
            }
        }
        self.has_every_plan = list.fill_from_neighbourhood(graph, 4 * work, shared)?;
        Ok(())
    }

    fn replayed(&self, actions: Vec<ActionId>) -> Plan {
        let task = self.analysis.space.task;
        task.validate(&actions).expect("the search takes only legal actions, and ends at a goal");
        let plan = Plan::new(task, actions, false);
        Plan { is_optimal: plan.cost <= self.lower_bound(), ..plan }
    }

    fn lower_bound(&self) -> u64 {
        self.space.loss().map_or_else(|| self.analysis.shared.bounds().lower, |_| 0)
    }

    /// The answer when the stages have ended, or `stop` has ended them.
    fn answer(mut self, stop: Option<Stop>) -> Answer {
        let (space, shared) = (self.space, &self.analysis.shared);
        let mut bounds = shared.bounds();
        bounds.lower = self.lower_bound();
        self.has_every_plan &= space.loss().is_none();
        let best = bounds.has_answer().then(|| bounds.plan().to_vec());
        let mut plans = Vec::new();
        if let Some((mut list, best)) = self.list.take().zip(best.as_ref()) {
            let best =
                StateGraph::new(space, shared.reservation()).add_path(best, &mut shared.meter());
            // It keeps the plan even if that takes it past the limit on memory.
            let _ = list.offer(space.cost_of(&best), best);
            plans.extend(list.into_plans().map(|plan| self.replayed(plan)));
        }
        let best = plans.first().cloned().or_else(|| best.map(|plan| self.replayed(plan)));
        let is_cut_short = |stop: &Stop| match self.aim.least_cost {
            true => !plans.is_empty() || !bounds.are_tight(),
            false => *stop == Stop::Cancelled && self.aim.goes_on_from(&Plan::default()),
        };
        let outcome = match (best, stop) {
            (Some(plan), stop) if stop.filter(is_cut_short).is_none() => Outcome::Solved(plan),
            (best, stop) => Outcome::Unknown { stop: stop.unwrap_or(Stop::Incomplete), best },
        };
        let lower_bound = self.aim.wants_cheaper().then_some(bounds.lower);
        let Self { finder: Finder { engine, .. }, has_every_plan, .. } = self;
        Answer { engine, lower_bound, plans, has_every_plan, ..outcome.into() }
    }
}
