//! What the portfolio needs of a search space beyond its states: the heuristics that suit it.

use pegplan_base::Stop;

use super::algorithms::astar::AStar;
use super::analysis::Analysis;
use super::exact::PrunedAStar;
use super::heuristics::abstractions::Abstractions;
use super::heuristics::ff::FfHeuristic;
use super::heuristics::goal_costs::GoalCosts;
use super::heuristics::goal_gaps::GoalGaps;
use super::heuristics::lm_cut::LmCut;
use super::heuristics::numeric_ff::NumericFf;
use super::heuristics::{Admissible, OnPart, RelaxedPlanning};
use super::portfolio::{self, Made, Method};
use super::space::SearchSpace;
use super::space::classical::{AtomSet, ClassicalSpace};
use super::space::numeric::{NumericSpace, NumericState};
use super::space::temporal::TemporalSpace;

/// A space whose states have the atoms of an [`Analysis`], and so its relaxation and landmarks.
pub(crate) trait Guided<'a>: SearchSpace + Sized + 'a {
    type Ff: RelaxedPlanning<Self::State> + 'a;

    /// The heuristic that `ff`, which knows only atoms, makes here.
    fn ff(&'a self, ff: FfHeuristic<'a>) -> Self::Ff;

    /// A lower bound that is quick enough to be asked about every successor.
    fn quick_bound(&'a self, analysis: &'a Analysis<'a>) -> impl Admissible<Self::State> + 'a;

    fn lm_cut(analysis: &'a Analysis<'a>) -> impl Admissible<Self::State> + 'a;

    /// The methods that find any plan, or that there is none.
    fn satisficing(&self) -> Vec<Method<'a, Self>>;

    /// The space in which those search.
    fn for_first_plan(&self) -> &Self {
        self
    }

    /// A* with these heuristics, and with whatever pruning the space allows.
    fn astar(
        analysis: &'a Analysis<'a>,
        space: &'a Self,
        quick: impl Admissible<Self::State> + 'a,
        heuristic: impl Admissible<Self::State> + 'a,
    ) -> Made<'a> {
        portfolio::tightening(analysis, AStar::new(space, &analysis.shared, quick, heuristic))
    }

    /// A* with abstractions, which gives up at once where there are none.
    fn by_abstractions(_: &'a Analysis<'a>) -> Made<'a> {
        Err(Stop::Incomplete)
    }
}

impl<'a> Guided<'a> for ClassicalSpace<'a> {
    type Ff = FfHeuristic<'a>;

    fn ff(&'a self, ff: FfHeuristic<'a>) -> Self::Ff {
        ff
    }

    fn quick_bound(&'a self, analysis: &'a Analysis<'a>) -> impl Admissible<Self::State> + 'a {
        GoalCosts::new(self, &analysis.relaxation)
    }

    fn lm_cut(analysis: &'a Analysis<'a>) -> impl Admissible<Self::State> + 'a {
        LmCut::new(&analysis.space, &analysis.relaxation)
    }

    fn satisficing(&self) -> Vec<Method<'a, Self>> {
        portfolio::classical()
    }

    fn astar(
        analysis: &'a Analysis<'a>,
        _: &'a Self,
        quick: impl Admissible<Self::State> + 'a,
        heuristic: impl Admissible<Self::State> + 'a,
    ) -> Made<'a> {
        portfolio::tightening(analysis, PrunedAStar::new(analysis, quick, heuristic))
    }

    fn by_abstractions(analysis @ Analysis { space, shared, .. }: &'a Analysis<'a>) -> Made<'a> {
        let abstractions = Abstractions::new(space, shared, analysis.random(4))?;
        Self::astar(analysis, space, space.quick_bound(analysis), abstractions)
    }
}

impl<'a> Guided<'a> for NumericSpace<'a> {
    type Ff = NumericFf<'a>;

    fn ff(&'a self, ff: FfHeuristic<'a>) -> Self::Ff {
        NumericFf::new(self, ff)
    }

    fn quick_bound(&'a self, analysis: &'a Analysis<'a>) -> impl Admissible<Self::State> + 'a {
        GoalGaps::new(self, &analysis.relaxation)
    }

    fn lm_cut(analysis: &'a Analysis<'a>) -> impl Admissible<Self::State> + 'a {
        OnPart::<_, AtomSet>::new(ClassicalSpace::lm_cut(analysis))
    }

    fn satisficing(&self) -> Vec<Method<'a, Self>> {
        portfolio::numeric()
    }
}

impl<'a> Guided<'a> for TemporalSpace<'a> {
    type Ff = OnPart<NumericFf<'a>, NumericState>;

    fn ff(&'a self, ff: FfHeuristic<'a>) -> Self::Ff {
        OnPart::new(self.numeric.ff(ff))
    }

    fn quick_bound(&'a self, analysis: &'a Analysis<'a>) -> impl Admissible<Self::State> + 'a {
        OnPart::<_, NumericState>::new(self.numeric.quick_bound(analysis))
    }

    fn lm_cut(analysis: &'a Analysis<'a>) -> impl Admissible<Self::State> + 'a {
        OnPart::<_, NumericState>::new(NumericSpace::lm_cut(analysis))
    }

    fn satisficing(&self) -> Vec<Method<'a, Self>> {
        if self.numeric.classical.task.numbers.is_empty() {
            portfolio::classical()
        } else {
            portfolio::numeric()
        }
    }

    fn for_first_plan(&self) -> &Self {
        self.merged.as_deref().unwrap_or(self)
    }
}
