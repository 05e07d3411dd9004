//! Landmarks: atoms that every plan makes true at some time, and a count of those still to come.
//!
//! They are the label of the goal. Only what one relaxed plan needs can be in all of them, so labels
//! are short sets of bits. The count and its orders follow Richter and Westphal (2010). They guide
//! the search and prove nothing.

use itertools::Itertools;
use pegplan_base::limits::Stop;
use pegplan_base::lists::Lists;

use super::atoms::{Atom, NONE};
use super::labels::Labels;
use super::relaxation::Relaxation;
use super::space::StateSpace;
use super::spending::Spending;
use super::{bits, inverted};
use crate::graph::components;

/// Past this size for all the labels, the candidates furthest from the goal are left out.
const MOST_LABEL_WORDS: usize = 1 << 21;
/// Orders by interference stop at so many for each landmark, on average.
const ORDERS_EACH: usize = 32;

pub(super) struct Landmarks {
    atoms: Vec<Atom>,
    /// For each atom of states, its landmark.
    numbers: Vec<u32>,
    is_landmark: Vec<u64>,
    is_goal: Vec<u64>,
    /// A landmark counts as reached only after these.
    earlier: Lists<u32>,
    /// The landmarks that cannot first be reached unless this one holds.
    enabled: Lists<u32>,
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

impl Landmarks {
    /// Finds them among `subgoals`, which a relaxed plan from the start needs.
    pub(super) fn new(
        space: &StateSpace,
        relaxation: &Relaxation,
        subgoals: &[Atom],
        spending: &mut Spending,
    ) -> Result<Self, Stop> {
        let count = relaxation.atom_count;
        let most = 64 * (MOST_LABEL_WORDS.min(spending.spare_bytes() / 8) / count).max(1);
        let candidates = subgoals.iter().copied().filter(|&atom| relaxation.is_of_states(atom));
        let candidates = candidates.take(most).collect_vec();
        let places = numbered(&candidates, count);
        let labels =
            Labels::new(space, relaxation, &places, candidates.len().div_ceil(64), spending)?;
        let found = labels.iter().flat_map(|labels| bits::members(labels.of(relaxation.goal)));
        let found = found.map(|place| candidates[place as usize]);
        let atoms = space.goal_atoms().chain(found).sorted().dedup().collect_vec();
        let numbers = numbered(&atoms, count);

        // The operators that can be the first to add a landmark.
        let first_adders = |&atom: &Atom| {
            let place = places[atom as usize];
            let comes_before = |&need: &Atom| {
                labels.as_ref().is_none_or(|labels| {
                    labels.is_reached[need as usize]
                        && (place == NONE || !bits::has(labels.of(need), place))
                })
            };
            let adders = relaxation.adders[atom as usize].iter().copied();
            adders
                .filter(|&by| relaxation.needs[by as usize].iter().all(comes_before))
                .collect_vec()
        };
        let first_adders: Lists<u32> = atoms.iter().map(first_adders).collect();
        let needed = atoms.iter().zip(first_adders.iter()).map(|(&atom, adders)| {
            let adders = if bits::has(&space.start, atom) { &[] } else { adders };
            let needs = shared(adders.iter().map(|&by| &relaxation.needs[by as usize]));
            needs.into_iter().map(|need| numbers[need as usize]).filter(|&number| number != NONE)
        });
        let needed: Lists<u32> = needed.collect();
        let mut landmarks = Self {
            is_landmark: bits::of(space.atoms.len(), atoms.iter().copied()),
            is_goal: bits::of(atoms.len(), space.goal_atoms().map(|atom| numbers[atom as usize])),
            enabled: inverted(&needed, atoms.len()),
            earlier: Lists::default(),
            atoms,
            numbers,
        };
        landmarks.order(space, relaxation, &first_adders, &needed);
        Ok(landmarks)
    }

    /// Puts each goal after the landmarks whose reaching would undo it, unless that makes a cycle.
    fn order(
        &mut self,
        space: &StateSpace,
        relaxation: &Relaxation,
        first_adders: &Lists<u32>,
        needed: &Lists<u32>,
    ) {
        let goal_of = |atom: Atom| {
            Some(self.numbers[atom as usize])
                .filter(|&it| it != NONE && bits::has(&self.is_goal, it))
        };
        let groups = space.task.groups.iter().map(|group| &group.facts);
        let groups: Lists<Atom> =
            groups.map(|all| all.iter().map(|fact| fact.index() as Atom)).collect();
        let groups_of = inverted(&groups, space.atoms.len());
        let goals_in: Lists<u32> =
            groups.iter().map(|atoms| atoms.iter().filter_map(|&atom| goal_of(atom))).collect();
        let mut orders = Vec::new();
        for (landmark, &atom) in self.atoms.iter().enumerate() {
            if bits::has(&space.start, atom) || orders.len() > ORDERS_EACH * self.len() {
                continue;
            }
            let actions = first_adders[landmark].iter().map(|&by| relaxation.actions[by as usize]);
            let by_all = |effects: &Lists<Atom>| {
                shared(
                    actions.clone().map(|by| if by == NONE { &[] } else { &effects[by as usize] }),
                )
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

    pub(super) fn len(&self) -> usize {
        self.atoms.len()
    }

    /// The set of the landmarks that are reached before the start.
    pub(super) fn none(&self) -> Vec<u64> {
        bits::empty(self.len())
    }

    /// Adds to `reached` what `state` reaches.
    pub(super) fn reach(&self, reached: &mut [u64], state: &[u64], spending: &mut Spending) {
        for atom in bits::members_of(state, &self.is_landmark, |state, is| state & is) {
            let landmark = self.numbers[atom as usize];
            spending.add(2);
            if !bits::has(reached, landmark) && self.is_due(reached, landmark) {
                bits::insert(reached, landmark);
            }
        }
    }

    fn is_due(&self, reached: &[u64], landmark: u32) -> bool {
        bits::has_all(reached, &self.earlier[landmark as usize])
    }

    fn is_needed_again(&self, reached: &[u64], landmark: u32) -> bool {
        bits::has(&self.is_goal, landmark)
            || !bits::has_all(reached, &self.enabled[landmark as usize])
    }

    /// How many are not yet reached, or have to be reached again.
    pub(super) fn count(&self, reached: &[u64], state: &[u64], spending: &mut Spending) -> usize {
        let lost = bits::members_of(state, &self.is_landmark, |state, is| !state & is);
        let lost = lost.map(|atom| self.numbers[atom as usize]);
        let again = lost.filter(|&it| bits::has(reached, it) && self.is_needed_again(reached, it));
        spending.add(2 * self.len() + state.len());
        self.len() - bits::count(reached) + again.count()
    }

    /// Whether making `atom` true would lower the count.
    pub(super) fn is_wanted(&self, reached: &[u64], state: &[u64], atom: Atom) -> bool {
        let landmark = self.numbers[atom as usize];
        landmark != NONE
            && !bits::has(state, atom)
            && if bits::has(reached, landmark) {
                self.is_needed_again(reached, landmark)
            } else {
                self.is_due(reached, landmark)
            }
    }
}
