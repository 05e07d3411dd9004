//! Unrolls a task into a formula, one step at a time (Kautz and Selman's planning as SAT).
//!
//! Variables say "this fact holds after this step" and "this action happens in this step". Only
//! the goal depends on the horizon, and it hangs on a literal that the solver assumes, so the same
//! formula and everything learnt from it serve every horizon.

mod allowance;
pub(super) mod axioms;
mod earliest;
mod effects;
mod goal;
mod landmarks;
mod size;
mod steps;

use std::sync::Arc;

use allowance::Allowance;
use pegplan_base::limits::{Budget, Stop};
use pegplan_sat::{Axiom, Counter, Formula, Lit, Model, Size};
pub use steps::StepEncoding;
use steps::StepProperties;

use super::pagoda;
use super::recipe::{Order, Recipe};
use super::task::{Action, ActionId, Condition, FactId, Task};

/// A task's formula as it grows, to which a [`StepEncoding`] adds each step.
#[derive(Clone)]
pub struct Encoder<'a> {
    task: &'a Task,
    pub(super) recipe: &'a Recipe,
    budget: &'a Budget,
    pub(super) formula: Formula,
    /// The actions in the order in which a step plays them.
    order: Vec<ActionId>,
    encoding: Arc<dyn StepProperties>,
    /// The literal of each fact after the last step.
    state: Vec<Lit>,
    /// An action of the step under way has changed a fact that a rule reads.
    rules_outdated: Lit,
    /// For each step, the literal of each action; false for one that cannot fire.
    steps: Vec<Vec<Lit>>,
    /// The same for the step under way.
    taken: Vec<Lit>,
    /// How many variables there were before each step.
    pub(super) step_starts: Vec<usize>,
    /// The count of the goal's facts in `state`, once it has been asked for, and its top.
    counter: Option<(Arc<Counter>, usize)>,
    allowances: Vec<Allowance>,
    /// For each landmark, that the steps so far have met it once, and twice.
    landmarks_met: Vec<[Lit; 2]>,
    /// A pagoda or a clash at the start has made the formula unsatisfiable at every horizon.
    pub(super) refuted: bool,
    /// `state` as it was before each step.
    history: Vec<Vec<Lit>>,
    step_size: Size,
}

impl<'a> Encoder<'a> {
    /// The formula of horizon 0, written into an empty `formula` that may keep notes. A `foreign`
    /// step takes the place of the recipe's. Recursive rules, fluents and times are [`Stop::Incomplete`].
    pub(super) fn new(
        formula: Formula,
        task: &'a Task,
        recipe: &'a Recipe,
        foreign: Option<Arc<dyn StepEncoding>>,
        budget: &'a Budget,
    ) -> Result<Self, Stop> {
        if task.rules.is_recursive() || !task.numbers.is_empty() || task.timing.is_some() {
            return Err(Stop::Incomplete);
        }
        let mut order = action_order(task, recipe.order);
        let encoding = match foreign {
            None => steps::encoding(recipe.steps, task, &mut order, budget)?,
            Some(foreign) => {
                order.sort_by_cached_key(|&action| foreign.rank(task.action(action)));
                Arc::new(steps::Foreign(foreign))
            }
        };
        let mut encoder = Self {
            task,
            recipe,
            budget,
            formula,
            order,
            encoding,
            state: task.facts().map(|fact| Lit::constant(task.start.holds(fact))).collect(),
            rules_outdated: Lit::FALSE,
            steps: Vec::new(),
            taken: Vec::new(),
            step_starts: Vec::new(),
            counter: None,
            allowances: Vec::new(),
            landmarks_met: Vec::new(),
            refuted: task.play(&[]).is_err(),
            history: Vec::new(),
            step_size: Size::default(),
        };
        let refutation = if encoder.refuted { axioms::CLASH } else { axioms::OUTWEIGHED };
        if recipe.pagoda {
            let pagodas = pagoda::find(task, encoder.landmarks(), budget)?;
            encoder.refuted |= pagodas.iter().any(|pagoda| pagoda.margin < 0);
            encoder.allowances = pagodas.into_iter().filter_map(Allowance::new).collect();
        }
        encoder.step_size = encoder.foresee_step();
        if !recipe.reachability {
            for (lit, fact) in encoder.state.iter_mut().zip(task.facts()) {
                *lit = encoder.formula.new_lit();
                encoder.formula.add_as(axioms::START, [lit.is(task.start.holds(fact))]);
            }
        }
        if encoder.refuted {
            encoder.formula.add_as(refutation, []);
        }
        budget.check().map(|()| encoder)
    }

    pub(super) fn horizon(&self) -> usize {
        self.steps.len()
    }

    /// Whether all actions read the state before their step.
    pub(super) fn is_layered(&self) -> bool {
        self.encoding.is_layered()
    }

    /// Adds steps up to `horizon`, or none if they would not all fit in memory.
    pub(super) fn extend_to(&mut self, horizon: usize) -> Result<(), Stop> {
        self.check_room(horizon)?;
        (self.horizon()..horizon).try_for_each(|_| self.add_step())
    }

    /// Fails if the formula of `horizon` would not fit in memory.
    pub(super) fn check_room(&self, horizon: usize) -> Result<(), Stop> {
        self.afford(self.foresee(horizon))
    }

    /// Fails if a formula of `size` is too large.
    pub(super) fn afford(&self, size: Size) -> Result<(), Stop> {
        if size.variables > Lit::MAX_VARIABLES as f64 {
            return Err(Stop::Memory { needed: size.bytes() });
        }
        self.budget.fits(size.bytes())
    }

    /// For each step, the literal of each action.
    pub(super) fn steps(&self) -> &[Vec<Lit>] {
        &self.steps
    }

    /// The literal of each fact after the last step.
    pub(super) fn state(&self) -> &[Lit] {
        &self.state
    }

    /// The literal of each fact at the start and after each step.
    pub(super) fn states(&self) -> impl Iterator<Item = &Vec<Lit>> {
        self.history.iter().chain([&self.state])
    }

    /// The step from 1, the action and the literal of every action that can fire, in playing order.
    pub(super) fn timed_actions(&self) -> impl Iterator<Item = (usize, ActionId, Lit)> {
        let steps = (1..).zip(&self.steps);
        let all = steps
            .flat_map(|(step, lits)| self.order.iter().map(move |&a| (step, a, lits[a.index()])));
        all.filter(|&(_, _, lit)| lit != Lit::FALSE)
    }

    /// The actions that `model` takes in the first `horizon` steps.
    pub(super) fn decode(&self, model: &Model, horizon: usize) -> Vec<ActionId> {
        let within = self.timed_actions().take_while(|&(step, _, _)| step <= horizon);
        let taken = within.filter(|&(_, _, lit)| model.holds(lit));
        taken.map(|(_, action, _)| action).collect()
    }

    fn add_step(&mut self) -> Result<(), Stop> {
        self.budget.check()?;
        self.counter = None;
        self.history.push(self.state.clone());
        self.step_starts.push(self.formula.variables());
        self.taken = vec![Lit::FALSE; self.task.action_count()];
        self.encoding.clone().add_step(self)?;
        let actions = std::mem::take(&mut self.taken);
        self.derive();
        for facts in self.task.constraints.iter() {
            self.at_most_one_fact(axioms::CONSTRAINT, facts)?;
        }
        // Parities say little until most of a state is known, so only the goal states them.
        for group in self.task.groups.iter().filter(|_| self.recipe.invariants) {
            self.at_most_one_fact(axioms::INVARIANT, &group.facts)?;
            if group.is_exact {
                let lits = group.facts.iter().map(|fact| self.state[fact.index()]);
                self.formula.add_as(axioms::INVARIANT, lits);
            }
        }
        let (task, step) = (self.task, self.horizon() + 1);
        for (pagoda, allowance) in (1..).zip(&mut self.allowances) {
            let in_order = self.order.iter().map(|&a| (a, actions[a.index()]));
            let name = |action, level| {
                format!("pagoda{pagoda}-lost>{level}@{step}/{}", task.action_name(action))
            };
            self.formula.under(axioms::PAGODA, |formula| allowance.charge(in_order, name, formula));
        }
        self.count_landmarks(&actions);
        if self.keeps_earliest() && !self.steps.is_empty() {
            self.forbid_late_actions(&actions)?;
        }
        if self.recipe.symmetry && self.steps.is_empty() {
            self.forbid_mirrored_openings(&actions);
        }
        self.steps.push(actions);
        Ok(())
    }

    /// The task that is being encoded.
    pub fn task(&self) -> &'a Task {
        self.task
    }

    /// Its actions, in the order in which a step plays them.
    pub fn actions(&self) -> Vec<Action<'a>> {
        self.order.iter().map(|&action| self.task.action(action)).collect()
    }

    /// A new variable.
    pub fn new_lit(&mut self) -> Lit {
        self.formula.new_lit()
    }

    /// Demands that one of these literals holds.
    pub fn add_clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.formula.add(lits);
    }

    /// Makes `lit` stand for `fact` in the present state. Derived facts are set by the encoder.
    pub fn set(&mut self, fact: FactId, lit: Lit) {
        self.state[fact.index()] = lit;
    }

    /// The variable that says that this step takes `action`. It implies the preconditions in the
    /// present state. It is [`Lit::FALSE`] if the action is known to be of no use here.
    pub fn action_lit(&mut self, action: Action) -> Result<Lit, Stop> {
        if action.id.index().is_multiple_of(1024) {
            self.budget.check()?;
        }
        let needs = action.preconditions();
        let too_dear = self.allowances.iter().any(|allowance| allowance.forbids(action.id));
        if too_dear || needs.iter().any(|&need| self.holds(need) == Lit::FALSE) {
            return Ok(Lit::FALSE);
        }
        let step = self.horizon() + 1;
        let taken = self.formula.new_named(|| format!("{}@{step}", action.name()));
        for &need in needs {
            self.formula.add_as(axioms::PRECONDITION, [!taken, self.holds(need)]);
        }
        self.guard_derived_facts(action, taken);
        self.taken[action.id.index()] = taken;
        Ok(taken)
    }

    /// The literal of `condition` in the present state.
    pub fn holds(&self, condition: impl Into<Condition>) -> Lit {
        let condition = condition.into();
        self.state[condition.fact().index()].is(condition.value())
    }

    fn at_most_one_fact(&mut self, axiom: &'static Axiom, facts: &[FactId]) -> Result<(), Stop> {
        self.at_most_one(axiom, facts.iter().map(|fact| self.state[fact.index()]).collect())
    }

    fn at_most_one(&mut self, axiom: &'static Axiom, lits: Vec<Lit>) -> Result<(), Stop> {
        let (way, budget) = (self.recipe.at_most_one, self.budget);
        self.formula.under(axiom, |formula| way.encode(lits, formula, budget))
    }

    /// Symmetry breaking. Some mirror image of any plan opens with an action that comes before all
    /// its own images, so a first step that holds any action may be made to hold such a one.
    fn forbid_mirrored_openings(&mut self, actions: &[Lit]) {
        let (symmetries, rank) = (&self.task.knowledge.symmetries, self.ranks());
        let opens = |action: &Action| self.task.start.holds_all(action.preconditions());
        let leads = |&a: &usize| symmetries.iter().all(|image| rank[a] <= rank[image[a].index()]);
        let (leaders, images): (Vec<usize>, Vec<usize>) =
            self.task.actions().filter(opens).map(|action| action.id.index()).partition(leads);
        if images.is_empty() {
            return;
        }
        let led = self.formula.new_named(|| "least-opening@1".into());
        self.formula.under(axioms::SYMMETRY, |formula| {
            formula.add(leaders.iter().map(|&leader| actions[leader]).chain([!led]));
            images.iter().for_each(|&image| formula.add([!actions[image], led]));
        });
    }

    /// Each action's place in `order`.
    fn ranks(&self) -> Vec<usize> {
        let mut ranks = vec![0; self.order.len()];
        self.order.iter().enumerate().for_each(|(rank, &action)| ranks[action.index()] = rank);
        ranks
    }
}

fn action_order(task: &Task, order: Order) -> Vec<ActionId> {
    let listed = || task.actions().map(|action| action.id).collect();
    let advised = &task.knowledge.order;
    let mut actions: Vec<ActionId> =
        if advised.is_empty() || order == Order::Listed { listed() } else { advised.clone() };
    match order {
        Order::Puzzle | Order::Listed => {}
        Order::Reverse => actions.reverse(),
        Order::Random => fastrand::Rng::with_seed(0).shuffle(&mut actions),
    }
    actions
}
