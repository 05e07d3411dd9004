//! Landmarks: atoms that every plan makes true at some time, and the orders between them.
//!
//! They are the label of the goal. Only what one relaxed plan needs can be in all of them, so labels
//! are short sets of bits. The orders follow Richter and Westphal (2010). They guide the search and
//! prove nothing.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use pegplan_base::limits::Stop;
use pegplan_base::lists::Lists;
use pegplan_base::meter::Meter;

use super::labels::Labels;
use super::relaxation::{Operator, Relaxation};
use crate::graph::components;
use crate::search::bits;
use crate::search::space::atoms::{Atom, NONE};
use crate::search::space::classical::ClassicalSpace;
use crate::work;

/// Past this size for all the labels, the candidates furthest from the goal are left out.
const MOST_LABEL_WORDS: usize = 1 << 21;
/// Orders by interference stop at so many for each landmark, on average.
const ORDERS_PER_LANDMARK: usize = 32;
/// Finding orders reads the relaxed task at most so many times over, and so many atoms more. An
/// action that achieves thousands of landmarks would otherwise be read in full for each.
const MOST_READINGS: usize = 16;
const FREE_ATOMS: usize = 1 << 20;

pub(crate) struct LandmarkGraph {
    atoms: Vec<Atom>,
    /// For each atom of states, its landmark.
    pub(super) numbers: Vec<u32>,
    pub(super) is_landmark: Vec<u64>,
    pub(super) is_goal: FixedBitSet,
    /// A landmark is accepted only after these.
    pub(super) earlier: Lists<u32>,
    /// The landmarks that cannot first be reached unless this one holds.
    pub(super) enabled: Lists<u32>,
}

fn numbered(atoms: &[Atom], count: usize) -> Vec<u32> {
    let mut numbers = vec![NONE; count];
    atoms.iter().zip(0..).for_each(|(&atom, number)| numbers[atom as usize] = number);
    numbers
}

/// The atoms that are in all of `lists`, or none if there are no lists.
fn shared<'a>(mut lists: impl Iterator<Item = &'a [Atom]>) -> Vec<Atom> {
    let first =
        lists.next().unwrap_or_default().iter().copied().sorted_unstable().dedup().collect();
    lists.fold(first, |common: Vec<Atom>, list| {
        let kept = list.iter().copied().filter(|atom| common.binary_search(atom).is_ok());
        kept.sorted_unstable().dedup().collect()
    })
}

impl LandmarkGraph {
    /// Finds them among `subgoals`, which a relaxed plan from the start needs.
    pub(crate) fn new(
        space: &ClassicalSpace,
        relaxation: &Relaxation,
        subgoals: &[Atom],
        spare_bytes: usize,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let count = relaxation.atom_count;
        let most = 64 * (MOST_LABEL_WORDS.min(spare_bytes / 8) / count).max(1);
        let candidates = subgoals.iter().copied().filter(|&atom| relaxation.is_of_states(atom));
        let candidates = candidates.take(most).collect_vec();
        let places = numbered(&candidates, count);
        let labels = Labels::new(space, relaxation, &places, candidates.len().div_ceil(64), meter)?;
        let found = labels.iter().flat_map(|labels| bits::members(labels.of(relaxation.goal)));
        let found = found.map(|place| candidates[place as usize]);
        let atoms = space.goal_atoms().chain(found).sorted().dedup().collect_vec();
        let numbers = numbered(&atoms, count);

        let size = |&operator: &Operator| {
            let action = relaxation.actions[operator as usize];
            let effects = [&space.adds, &space.deletes].map(|lists| lists.get(action.index()));
            let effects: usize = effects.into_iter().flatten().map(<[_]>::len).sum();
            relaxation.preconditions[operator as usize].len() + effects
        };
        let whole: usize = (0..relaxation.actions.len() as Operator).map(|it| size(&it)).sum();
        let mut allowance = FREE_ATOMS + MOST_READINGS * whole;
        // The operators that can be the first to add each landmark.
        let mut first_achievers = Lists::default();
        for &atom in &atoms {
            let (place, achievers) = (places[atom as usize], &relaxation.achievers[atom as usize]);
            let reading = achievers.iter().map(size).sum();
            let Some(left) = allowance.checked_sub(reading) else {
                first_achievers.push([]);
                continue;
            };
            allowance = left;
            meter.spend(work::order_landmark(reading))?;
            let comes_before = |&need: &Atom| {
                labels.as_ref().is_none_or(|labels| {
                    labels.is_reached[need as usize]
                        && (place == NONE || !bits::has(labels.of(need), place))
                })
            };
            let is_first =
                |&by: &Operator| relaxation.preconditions[by as usize].iter().all(comes_before);
            first_achievers.push(achievers.iter().copied().filter(is_first));
        }
        let needed = atoms.iter().zip(first_achievers.iter()).map(|(&atom, achievers)| {
            let achievers = if bits::has(&space.start, atom) { &[] } else { achievers };
            let needs = shared(achievers.iter().map(|&by| &relaxation.preconditions[by as usize]));
            needs.into_iter().map(|need| numbers[need as usize]).filter(|&number| number != NONE)
        });
        let needed: Lists<u32> = needed.collect();
        let mut landmarks = Self {
            is_landmark: bits::of(space.atoms.len(), atoms.iter().copied()),
            is_goal: space.goal_atoms().map(|atom| numbers[atom as usize] as usize).collect(),
            enabled: needed.inverted(atoms.len()),
            earlier: Lists::default(),
            atoms,
            numbers,
        };
        landmarks.order(space, relaxation, &first_achievers, &needed);
        Ok(landmarks)
    }

    /// Puts each goal after the landmarks whose reaching would undo it, unless that makes a cycle.
    fn order(
        &mut self,
        space: &ClassicalSpace,
        relaxation: &Relaxation,
        first_achievers: &Lists<Operator>,
        needed: &Lists<u32>,
    ) {
        let goal_of =
            |atom: Atom| Some(self.numbers[atom as usize]).filter(|&it| self.is_goal[it as usize]);
        let groups = space.task.groups();
        let groups: Lists<Atom> =
            groups.map(|all| all.iter().map(|fact| fact.index() as Atom)).collect();
        let groups_of = groups.inverted(space.atoms.len());
        let goals_in: Lists<u32> =
            groups.iter().map(|atoms| atoms.iter().filter_map(|&atom| goal_of(atom))).collect();
        let mut orders = Vec::new();
        for (landmark, &atom) in self.atoms.iter().enumerate() {
            if bits::has(&space.start, atom) || orders.len() > ORDERS_PER_LANDMARK * self.len() {
                continue;
            }
            let actions =
                first_achievers[landmark].iter().map(|&by| relaxation.actions[by as usize]);
            let by_all = |effects: &Lists<Atom>| {
                shared(actions.clone().map(|by| effects.get(by.index()).unwrap_or_default()))
            };
            let before = needed[landmark].iter().map(|&need| self.atoms[need as usize]);
            let holding = by_all(&space.adds).into_iter().chain(before).chain([atom]);
            let excluded = holding.flat_map(|held| {
                let goals = groups_of[held as usize].iter().flat_map(|&it| &goals_in[it as usize]);
                goals.copied().filter(move |&goal| Some(goal) != goal_of(held))
            });
            let undone = excluded.chain(by_all(&space.deletes).into_iter().filter_map(goal_of));
            orders.extend(undone.sorted().dedup().map(|goal| (goal as usize, landmark as u32)));
        }
        let necessary = needed.iter().enumerate();
        orders.extend(
            necessary.flat_map(|(later, needs)| needs.iter().map(move |&need| (later, need))),
        );
        let mut cycle_of = vec![0; self.len()];
        let cycles = components(&Lists::grouped(self.len(), orders.iter().copied()));
        for (cycle, members) in cycles.iter().enumerate() {
            members.iter().for_each(|&member| cycle_of[member as usize] = cycle);
        }
        orders.retain(|&(later, earlier)| cycle_of[later] != cycle_of[earlier as usize]);
        self.earlier = Lists::grouped(self.len(), orders.into_iter());
    }

    pub(crate) fn len(&self) -> usize {
        self.atoms.len()
    }
}
