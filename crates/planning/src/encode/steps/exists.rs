//! Exists-steps, in the linear encoding of Rintanen, Heljanko and Niemelä.
//!
//! A step holds actions that all can be taken in the state before it, agree in their effects, and
//! work in one fixed order: none disables a later one. An action *disables* those that need what it
//! makes false, read what it changes in the condition of an effect, or read a derived fact that may
//! depend on what it changes. The order puts the disabled before the disabler wherever it can, so
//! only actions in one strongly connected component of that graph need clauses to keep them apart.
//!
//! The graph would be quadratic, so it has a node for each *resource* between the actions that
//! spoil it and those that rely on it. A resource is a condition, or a family of derived facts.

use itertools::Itertools;
use pegplan_base::limits::{Budget, Stop};
use pegplan_base::lists::Lists;
use pegplan_sat::{Lit, Precedence, Size};

use super::layer::Layer;
use super::{StepEncoding, StepProperties};
use crate::encode::{Encoder, axioms};
use crate::graph::components;
use crate::task::{Action, ActionId, Condition, Task};

/// An action's part in a resource.
#[derive(Clone, Copy, Default)]
struct Link {
    action: ActionId,
    /// The place, among its different effects, of one that spoils it; `None` if it relies on it.
    spoiler: Option<u32>,
}

/// For each resource and component, the links in playing order, from the first that spoils the
/// resource to the last that relies on it.
pub(super) struct ExistsStep(Lists<Link>);

impl ExistsStep {
    /// Sorts `order` by component, and leaves it as it is within each.
    pub(super) fn new(task: &Task, order: &mut [ActionId], budget: &Budget) -> Result<Self, Stop> {
        let resources = Resources::new(task);
        let mut links = Lists::default();
        for action in task.actions() {
            if action.id.index().is_multiple_of(1024) {
                budget.check()?;
            }
            links.push(resources.links(action));
        }
        let component = component_of_each_action(&links, resources.count());
        budget.check()?;
        order.sort_by_key(|action| component[action.index()]);

        let in_order = order.iter().flat_map(|action| &links[action.index()]).copied();
        let mut chains = Lists::default();
        for links in Lists::grouped(resources.count(), in_order).iter() {
            let together =
                |a: &Link, b: &Link| component[a.action.index()] == component[b.action.index()];
            for links in links.chunk_by(together) {
                let first = links.iter().position(|link| link.spoiler.is_some());
                let last = links.iter().rposition(|link| link.spoiler.is_none());
                if let Some((first, last)) = first.zip(last).filter(|(first, last)| first < last) {
                    chains.push(links[first..=last].iter().copied());
                }
            }
        }
        Ok(Self(chains))
    }
}

/// Numbers the components so that no action disables one of a later component.
fn component_of_each_action(links: &Lists<(usize, Link)>, resources: usize) -> Vec<u32> {
    let actions = links.len();
    let edges = links.items().iter().map(|&(resource, link)| match link.spoiler {
        Some(_) => (link.action.index(), (actions + resource) as u32),
        None => (actions + resource, link.action.index() as u32),
    });
    numbered(&components(&Lists::grouped(actions + resources, edges)))
}

/// The number of each node's component.
fn numbered(components: &Lists<u32>) -> Vec<u32> {
    let mut numbers = vec![0; components.items().len()];
    for (number, nodes) in (0..).zip(components.iter()) {
        nodes.iter().for_each(|&node| numbers[node as usize] = number);
    }
    numbers
}

/// First come the conditions, and then the families.
struct Resources<'a> {
    task: &'a Task,
    /// For each fact. The derived facts that actions read, and all that those depend on, are in
    /// one family wherever a rule joins them. Any other fact is alone.
    families: Vec<u32>,
}

impl<'a> Resources<'a> {
    fn new(task: &'a Task) -> Self {
        let is_read = task.facts().map(|fact| !task.index().readers(fact).is_empty());
        let (mut is_read, mut edges) = (is_read.collect_vec(), Vec::new());
        for (head, body) in task.rules().collect_vec().into_iter().rev() {
            if is_read[head.index()] {
                for input in body.iter().map(|need| need.fact().index()) {
                    is_read[input] = true;
                    edges.extend([(head.index(), input as u32), (input, head.index() as u32)]);
                }
            }
        }
        let edges = Lists::grouped(task.fact_count(), edges.iter().copied());
        Self { task, families: numbered(&components(&edges)) }
    }

    fn count(&self) -> usize {
        3 * self.task.fact_count()
    }

    fn family(&self, condition: Condition) -> usize {
        2 * self.task.fact_count() + self.families[condition.fact().index()] as usize
    }

    /// What `action` relies on, and then what it spoils.
    fn links(&self, action: Action) -> impl Iterator<Item = (usize, Link)> {
        let rules = &self.task.rules;
        let link = move |resource, spoiler| (resource, Link { action: action.id, spoiler });
        // An effect must find its conditions as they were, whether they held or not. Only where it
        // would be the action's sole effect on its fact may an earlier action do its work for it.
        let of_effects = action.conditional_effects().flat_map(|(when, effect)| {
            let is_sole = self.task.index().setters(!effect).binary_search(&action.id).is_err();
            when.iter().flat_map(|&is| [is, !is]).filter(move |&is| !(is_sole && is == !effect))
        });
        let relied_on = action
            .preconditions()
            .iter()
            .copied()
            .chain(of_effects)
            .map(|is| if rules.is_derived(is.fact()) { self.family(is) } else { is.index() });
        let effects = action.all_effects().map(|(_, effect)| effect).dedup().zip(0..);
        let spoiled = effects.flat_map(move |(effect, place)| {
            let family = rules.read(effect.fact()).then(|| self.family(effect));
            family.into_iter().chain([(!effect).index()]).map(move |it| link(it, Some(place)))
        });
        relied_on.sorted_unstable().dedup().map(move |it| link(it, None)).chain(spoiled)
    }
}

impl StepEncoding for ExistsStep {
    /// It keeps each action of the step from disabling a later one.
    fn add_step(&self, encoder: &mut Encoder) -> Result<(), Stop> {
        let Layer { actions, effects, .. } = Layer::add_with_frame(encoder)?;
        let mut spoilers = Precedence::default();
        encoder.formula.under(axioms::DISABLING, |formula| {
            for links in self.0.iter() {
                spoilers.clear();
                for (place, link) in (1..).zip(links) {
                    let (action, is_last) = (link.action.index(), place == links.len());
                    match link.spoiler {
                        _ if actions[action] == Lit::FALSE => {}
                        Some(effect) => spoilers.push(effects[action][effect as usize].1),
                        None => spoilers.exclude(actions[action], is_last, formula),
                    }
                }
            }
        });
        Ok(())
    }
}

impl StepProperties for ExistsStep {
    fn size(&self, encoder: &Encoder) -> Size {
        let size = |links: &[Link]| {
            let spoilers = links.iter().filter(|link| link.spoiler.is_some()).count();
            Precedence::size(spoilers, links.len() - spoilers)
        };
        Layer::size_with_frame(encoder.task) + self.0.iter().map(size).sum()
    }

    fn excuses(&self, now: Lit, before: Lit) -> [Lit; 2] {
        [now, before]
    }
}
