//! Guesses at the symmetries of a task, by colour refinement (McKay and Piperno 2014).
//!
//! The task is a graph of facts, actions, conditional effects and rules. A vertex's colour is a hash
//! of its neighbours' colours, again and again, so symmetric vertices keep the same one. To map one
//! fact to another, each is singled out in a colouring of its own, and the two are refined until
//! they match fact for fact. Nothing here need be exact, since every guess is checked.

use itertools::Itertools;
use pegplan_base::limits::Stop;
use pegplan_base::meter::Meter;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::task::{Condition, FactId, Task};
use crate::work;

/// Each fact that moves, with its image, in the order of the facts.
pub(super) type Permutation = Vec<(FactId, FactId)>;

type Colouring = Vec<u64>;

fn mix(colour: u64) -> u64 {
    let colour = (colour ^ colour >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (colour ^ colour >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) ^ 1
}

/// The facts are its first vertices.
struct Graph {
    facts: usize,
    colours: Colouring,
    /// Two vertices, and an odd number for the kind of the edge.
    edges: Vec<(u32, u32, u64)>,
}

impl Graph {
    fn new(task: &Task, goal: &[Condition]) -> Self {
        let colour =
            |fact| u64::from(task.start.holds(fact)) + 2 * u64::from(task.is_derived(fact));
        let colours = task.facts().map(|fact| mix(colour(fact))).collect();
        let mut graph = Self { facts: task.fact_count(), colours, edges: Vec::new() };
        graph.add(4, goal, &[]);
        for (head, body) in task.rules() {
            graph.add(5, body, &[head.into()]);
        }
        for action in task.actions() {
            let vertex = graph.add(7 + action.cost(), action.preconditions(), action.effects());
            for (when, effect) in action.conditional_effects() {
                let effect = graph.add(6, when, &[effect]);
                graph.edges.push((vertex, effect, mix(4) | 1));
            }
        }
        graph
    }

    fn add(&mut self, colour: u64, needs: &[Condition], makes: &[Condition]) -> u32 {
        let vertex = self.colours.len() as u32;
        self.colours.push(mix(colour));
        for (kind, conditions) in [(8, needs), (10, makes)] {
            self.edges.extend(conditions.iter().map(|it| {
                (vertex, it.fact().index() as u32, mix(kind + u64::from(it.value())) | 1)
            }));
        }
        vertex
    }

    /// Refines `colours` until that tells no more facts apart.
    fn refine(&self, mut colours: Colouring, meter: &mut Meter) -> Result<Colouring, Stop> {
        let (mut classes, mut idle) = (0, 0);
        while idle < 3 {
            meter.spend(work::refine_colours(colours.len(), self.edges.len()))?;
            let mut next = colours.clone();
            for &(from, to, kind) in &self.edges {
                for (own, other) in [(from as usize, to as usize), (to as usize, from as usize)] {
                    next[own] = next[own].wrapping_add(colours[other].wrapping_mul(kind));
                }
            }
            colours = next.into_iter().map(mix).collect();
            let count = colours[..self.facts].iter().collect::<FxHashSet<_>>().len();
            idle = if count > classes { 0 } else { idle + 1 };
            classes = count;
        }
        Ok(colours)
    }

    fn single_out(
        &self,
        colours: &[u64],
        fact: usize,
        meter: &mut Meter,
    ) -> Result<Colouring, Stop> {
        let mut colours = colours.to_vec();
        colours[fact] = mix(!colours[fact]);
        self.refine(colours, meter)
    }

    /// The facts of each colour, in the order of their first.
    fn classes(&self, colours: &[u64]) -> Vec<Vec<usize>> {
        let mut classes: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        (0..self.facts).for_each(|fact| classes.entry(colours[fact]).or_default().push(fact));
        classes.into_values().sorted_unstable().collect()
    }

    /// A permutation that turns the colouring `left` into `right`, and moves few facts.
    fn matching(
        &self,
        [mut left, mut right]: [Colouring; 2],
        meter: &mut Meter,
    ) -> Result<Option<Permutation>, Stop> {
        loop {
            if !left[..self.facts]
                .iter()
                .sorted_unstable()
                .eq(right[..self.facts].iter().sorted_unstable())
            {
                return Ok(None);
            }
            let [from, to] = [(&left, &right), (&right, &left)].map(|(own, other)| {
                let moved = (0..self.facts).filter(|&fact| own[fact] != other[fact]);
                moved.sorted_by_key(|&fact| own[fact]).collect_vec()
            });
            let in_doubt = from.windows(2).position(|pair| left[pair[0]] == left[pair[1]]);
            let Some(place) = in_doubt else {
                let pairs = from.into_iter().zip(to).sorted_unstable();
                return Ok(Some(
                    pairs.map(|(from, to)| (FactId::new(from), FactId::new(to))).collect(),
                ));
            };
            left = self.single_out(&left, from[place], meter)?;
            right = self.single_out(&right, to[place], meter)?;
        }
    }
}

/// Offers permutations that seem to keep the start, the `goal`, the actions and the rules.
/// It exchanges neighbours in each class of facts, so that for interchangeable
/// objects the permutations are the steps of a bubble sort.
pub(super) fn guess(
    task: &Task,
    goal: &[Condition],
    meter: &mut Meter,
    mut offer: impl FnMut(Permutation, &mut Meter),
) -> Result<(), Stop> {
    let graph = Graph::new(task, goal);
    let mut colours = graph.refine(graph.colours.clone(), meter)?;
    while let Some(class) = graph.classes(&colours).into_iter().find(|class| class.len() > 1) {
        let fixed = graph.single_out(&colours, class[0], meter)?;
        // Those that stay in one class with an image are reached by way of later permutations.
        let mut reached = FxHashSet::default();
        for &other in &class[1..] {
            if reached.insert(fixed[other]) {
                let moved = graph.single_out(&colours, other, meter)?;
                if let Some(permutation) = graph.matching([fixed.clone(), moved], meter)? {
                    offer(permutation, meter);
                }
            }
        }
        colours = fixed;
    }
    Ok(())
}
