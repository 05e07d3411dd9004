//! The landmark count heuristic (Richter and Westphal 2010): the landmarks that the path to a state
//! has not yet accepted, and those that are required again.
//!
//! It depends on the path, so a search tells it where each path goes on from.

use pegplan_base::limits::Stop;
use pegplan_base::lists::Lists;
use pegplan_base::meter::Meter;

use super::Heuristic;
use super::landmarks::LandmarkGraph;
use crate::search::bits;
use crate::search::space::SearchState;
use crate::search::space::atoms::{Atom, NONE};
use crate::search::space::cursor::StateId;
use crate::task::ActionId;
use crate::work;

pub(crate) struct LandmarkCount<'a> {
    graph: &'a LandmarkGraph,
    adds: &'a Lists<Atom>,
    /// The set of the landmarks that the present path has accepted.
    accepted: Vec<u64>,
    /// The same for the path to each registered state.
    all_accepted: Vec<u64>,
}

impl<'a> LandmarkCount<'a> {
    /// `adds` has the atoms that each action makes true.
    pub(crate) fn new(graph: &'a LandmarkGraph, adds: &'a Lists<Atom>) -> Self {
        Self { graph, adds, accepted: bits::empty(graph.len()), all_accepted: Vec::new() }
    }

    pub(crate) fn bytes(&self) -> usize {
        8 * self.all_accepted.len()
    }

    /// Keeps the present path as that of the next state in the registry.
    pub(crate) fn keep_path(&mut self) {
        self.all_accepted.extend_from_slice(&self.accepted);
    }

    /// Goes back to the path to a registered state.
    pub(crate) fn resume_path(&mut self, state: StateId) {
        let words = self.accepted.len();
        self.accepted.copy_from_slice(&self.all_accepted[state.index() * words..][..words]);
    }

    /// Extends the present path by `state`, as an evaluation does too.
    pub(crate) fn extend_path(&mut self, state: &[u64], meter: &mut Meter) {
        for atom in bits::members_of(state, &self.graph.is_landmark, |state, is| state & is) {
            let landmark = self.graph.numbers[atom as usize];
            meter.add(work::accept_landmark());
            if !bits::has(&self.accepted, landmark) && self.is_due(landmark) {
                bits::insert(&mut self.accepted, landmark);
            }
        }
    }

    fn is_due(&self, landmark: u32) -> bool {
        bits::has_all(&self.accepted, &self.graph.earlier[landmark as usize])
    }

    fn is_required_again(&self, landmark: u32) -> bool {
        self.graph.is_goal[landmark as usize]
            || !bits::has_all(&self.accepted, &self.graph.enabled[landmark as usize])
    }
}

impl<State: SearchState> Heuristic<State> for LandmarkCount<'_> {
    fn evaluate(&mut self, state: &State, _: u64, meter: &mut Meter) -> Result<u64, Stop> {
        let (graph, state) = (self.graph, state.atoms());
        self.extend_path(state, meter);
        let lost = bits::members_of(state, &graph.is_landmark, |state, is| !state & is);
        let lost = lost.map(|atom| graph.numbers[atom as usize]);
        let again = lost.filter(|&it| bits::has(&self.accepted, it) && self.is_required_again(it));
        meter.add(work::count_landmarks(graph.len(), state.len()));
        Ok((graph.len() - bits::count(&self.accepted) + again.count()) as u64)
    }

    /// Whether it adds an atom that would lower the count.
    fn is_preferred(&self, state: &State, action: ActionId) -> bool {
        self.adds[action.index()].iter().any(|&atom| {
            let landmark = self.graph.numbers[atom as usize];
            landmark != NONE
                && !bits::has(state.atoms(), atom)
                && if bits::has(&self.accepted, landmark) {
                    self.is_required_again(landmark)
                } else {
                    self.is_due(landmark)
                }
        })
    }
}
