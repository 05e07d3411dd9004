//! Two ways to choose patterns: all the small ones in order, and large ones by refinement.

use fastrand::Rng;
use itertools::Itertools;
use pegplan_base::limits::Stop;
use pegplan_base::meter::Meter;
use rustc_hash::FxHashSet;

use super::factors::{Factors, Variable};
use super::projection::{Cost, Projection};
use crate::search::bits;
use crate::search::space::atoms::{Atom, NONE};
use crate::search::space::classical::AtomSet;
use crate::search::space::cursor::Cursor;
use crate::task::ActionId;
use crate::work;

const MOST_LISTED: usize = 50_000;
/// A pattern stops growing when so many variables have proved too much for it.
const MOST_REFUSALS: usize = 3;

fn extended(pattern: &[Variable], variable: Variable) -> Vec<Variable> {
    pattern.iter().copied().merge([variable]).collect()
}

/// The connected patterns that have a goal, smallest first (Pommerening, Röger and Helmert 2013).
pub(super) struct Systematic {
    patterns: Vec<Vec<Variable>>,
    listed: FxHashSet<Vec<Variable>>,
    /// So many of the patterns have had their extensions listed.
    extended: usize,
}

impl Systematic {
    pub(super) fn new(factors: &Factors) -> Self {
        let patterns = factors.goals.iter().map(|&goal| vec![goal]).collect();
        Self { patterns, listed: FxHashSet::default(), extended: 0 }
    }

    pub(super) fn get(
        &mut self,
        place: usize,
        factors: &Factors,
        meter: &mut Meter,
    ) -> Option<&Vec<Variable>> {
        while self.patterns.len() <= place && self.patterns.len() < MOST_LISTED {
            let pattern = self.patterns.get(self.extended)?.clone();
            self.extended += 1;
            for &member in &pattern {
                for other in factors.neighbours(member, meter) {
                    meter.add(work::list_pattern());
                    let larger = extended(&pattern, *other);
                    if !pattern.contains(other) && self.listed.insert(larger.clone()) {
                        self.patterns.push(larger);
                    }
                }
            }
        }
        self.patterns.get(place)
    }

    pub(super) fn bytes(&self) -> usize {
        160 * self.patterns.len()
    }
}

/// Grows a pattern by counterexamples (Rovner, Sievers and Helmert 2019): it takes the projection's
/// cheapest plan in the real task, and adds a variable that makes it fail.
pub(super) struct Refinement<'r, 'a> {
    pub(super) factors: &'r Factors<'a>,
    pub(super) costs: &'r [Cost],
    /// Where the plans begin.
    pub(super) state: &'r AtomSet,
    /// The size that no projection may exceed.
    pub(super) most: usize,
}

impl Refinement<'_, '_> {
    /// A pattern to start from: one variable of a goal that `state` does not meet.
    pub(super) fn seed(&self, random: &mut Rng) -> Option<Vec<Variable>> {
        let unmet = self.factors.space.goal_atoms().filter(|&goal| !bits::has(self.state, goal));
        let variables = self.factors.support(unmet.map(|goal| self.factors.of_atom(goal)));
        random.choice(variables).map(|variable| vec![variable])
    }

    /// Starts from `pattern`, and goes on until the projection is too large, knows `state` to be a dead
    /// end, or has a real plan. It also says whether it stopped for want of flaws.
    pub(super) fn grow(
        &self,
        pattern: Vec<Variable>,
        random: &mut Rng,
        meter: &mut Meter,
    ) -> Result<Option<(Projection, bool)>, Stop> {
        let Self { factors, most, .. } = *self;
        let Some(mut projection) = Projection::new(factors, pattern, most, meter)? else {
            return Ok(None);
        };
        let (mut refused, began) = (Vec::new(), meter.done());
        while refused.len() < MOST_REFUSALS
            && 2 * projection.size() < most
            && meter.done() - began < work::grow_pattern(most) as u64
        {
            let flaws = self.flaws(&projection, &refused, random, meter)?;
            let Some(&flaw) = random.choice(&flaws) else {
                return Ok(Some((projection, refused.is_empty())));
            };
            match Projection::new(factors, extended(&projection.pattern, flaw), most, meter)? {
                Some(larger) => projection = larger,
                None => refused.push(flaw),
            }
        }
        Ok(Some((projection, false)))
    }

    /// The variables for want of which the projection's plan fails.
    fn flaws(
        &self,
        projection: &Projection,
        refused: &[Variable],
        random: &mut Rng,
        meter: &mut Meter,
    ) -> Result<Vec<Variable>, Stop> {
        let (factors, space) = (self.factors, self.factors.space);
        let mut state = projection.state_of(&factors.values(self.state));
        if state == NONE {
            return Ok(Vec::new());
        }
        let label_costs = projection.label_costs(self.costs, meter);
        let mut steps = vec![None; projection.state_count()];
        let on_step = |from: u32, step| steps[from as usize] = Some(step);
        projection.distances_with(&label_costs, state, meter, on_step)?;
        let is_new = |it: &Variable| !projection.pattern.contains(it) && !refused.contains(it);
        let unmet = |atoms: &[Atom], state: &AtomSet| {
            let unmet = atoms.iter().filter(|&&atom| !bits::has(state, atom));
            let mut flaws = factors.support(unmet.map(|&atom| factors.of_atom(atom)));
            flaws.retain(is_new);
            flaws
        };
        let mut cursor = Cursor::new(space);
        cursor.jump_to(self.state);
        while let Some((label, target)) = steps[state as usize] {
            let is_cheapest = |it: &ActionId| self.costs[it.index()] == label_costs[label as usize];
            let actions = projection.labels[label as usize].iter().copied().filter(is_cheapest);
            let lacking = |it: ActionId| {
                space.needs[it.index()].iter().filter(|&&it| !bits::has(&cursor.state, it)).count()
            };
            let action = actions.min_by_key(|&action| (lacking(action), random.u32(..)));
            let action = action.expect("a label costs what one of its actions does");
            meter.spend(work::replay_label(
                projection.labels[label as usize].len(),
                space.atoms.len(),
            ))?;
            let flaws = unmet(&space.needs[action.index()], &cursor.state);
            if !flaws.is_empty() {
                return Ok(flaws);
            }
            cursor.apply(action, meter);
            cursor.derive_next(meter);
            std::mem::swap(&mut cursor.state, &mut cursor.next);
            state = target;
            // The projection has guessed wrongly at the condition of an effect.
            if projection.state_of(&factors.values(&cursor.state)) != target {
                let effects = space.conditional_effects(action).filter(|&(_, effect)| {
                    projection.pattern.contains(&factors.test(effect).variable())
                });
                let conditions = effects.flat_map(|(when, _)| when);
                let mut flaws = factors.support(conditions.map(|&it| factors.test(it).variable()));
                flaws.retain(is_new);
                if !flaws.is_empty() {
                    return Ok(flaws);
                }
            }
        }
        Ok(unmet(&space.goal_atoms().collect_vec(), &cursor.state))
    }
}
