//! Makes a plan cheaper (Nakhost and Müller 2010): action elimination leaves out what it can do
//! without, and plan neighbourhood graph search finds the cheapest way through the states around it.

use pegplan_base::limits::Stop;
use pegplan_base::meter::Meter;

use crate::search::bounds::{CostBounds, Tightening};
use crate::search::shared::Shared;
use crate::search::space::SearchSpace;
use crate::search::space::cursor::Cursor;
use crate::search::space::graph::StateGraph;
use crate::work::Work;

const FIRST_ROUND: Work = 200_000;

/// Improves the best plan in rounds, which grow while they gain nothing.
pub(crate) struct Shortening<'a, S> {
    space: &'a S,
    shared: &'a Shared<'a>,
    meter: Meter<'a>,
    round: Work,
    /// The cost of the last plan in which no action was spare.
    lean_cost: Option<u64>,
}

impl<'a, S: SearchSpace> Shortening<'a, S> {
    pub(crate) fn new(space: &'a S, shared: &'a Shared<'a>) -> Self {
        Self { space, shared, meter: shared.meter(), round: FIRST_ROUND, lean_cost: None }
    }

    /// Leaves out each action in turn, with all that then cannot be taken, if the goal is still met.
    fn eliminate_actions(&mut self, bounds: &mut CostBounds, until: Work) -> Result<(), Stop> {
        let (space, meter) = (self.space, &mut self.meter);
        let mut plan = bounds.plan().to_vec();
        let (mut before, mut trial) = (Cursor::new(space), Cursor::new(space));
        let (mut place, mut kept) = (0, Vec::new());
        while place < plan.len() && meter.done() < until {
            meter.spend(0)?;
            trial.jump_to(&before.state);
            kept.clear();
            kept.extend(plan[place + 1..].iter().filter(|&&action| trial.take(action, meter)));
            if space.is_goal(&trial.state) {
                plan.splice(place.., kept.iter().copied());
                bounds.offer(space.cost_of(&plan), &plan);
            } else {
                before.take(plan[place], meter);
                place += 1;
            }
        }
        self.lean_cost = (place == plan.len()).then(|| bounds.upper());
        Ok(())
    }

    /// Expands states breadth first from all those of the plan, and offers the best way through
    /// them. Returns whether those were all the states there are.
    fn search_neighbourhood(&mut self, bounds: &mut CostBounds, until: Work) -> Result<bool, Stop> {
        let mut graph = StateGraph::new(self.space, self.shared.reservation());
        graph.add_path(bounds.plan(), &mut self.meter);
        graph.expand_breadth_first(until, &mut self.meter)?;
        if let Some(plan) = graph.cheapest_plan(&mut self.meter)? {
            bounds.offer(self.space.cost_of(&plan), &plan);
        }
        Ok(graph.is_complete())
    }
}

impl<S: SearchSpace> Tightening for Shortening<'_, S> {
    fn tighten(&mut self, bounds: &mut CostBounds, until: Work) -> Result<(), Stop> {
        while self.meter.done() < until && !bounds.are_settled() {
            if self.lean_cost != Some(bounds.upper()) {
                self.eliminate_actions(bounds, until.max(self.meter.done() + self.round))?;
            }
            // A round cannot be put aside, so it waits until it has the work that it needs.
            let (before, end) = (bounds.upper(), self.meter.done() + self.round);
            if end > until {
                break;
            }
            if self.search_neighbourhood(bounds, end)? {
                bounds.lower = bounds.upper();
            } else if bounds.upper() == before {
                self.round *= 3;
            }
        }
        Ok(())
    }
}
