//! Says what stands in the way of a problem that has no plan, by solving easier ones.
//!
//! Each of those is the model with a smaller goal or another start, and goes to the planner as any
//! problem does. So numbers, time and constraints need nothing of their own here.

mod goals;
mod repair;

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use pegplan_base::limits::{Budget, Stop};
use pegplan_base::{Error, Limits, Outcome};
use serde::Serialize;

use super::model::Model;
use super::quality::Checked;
use super::{Engine, Options, Plan, Problem};

/// The time for each easier problem in the first round. Some have no end, and most take far less.
const FIRST_SLICE: Duration = Duration::from_millis(100);

/// What [`Problem::why`] finds.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Why {
    /// Parts of the goal that cannot hold together, though they can without any one of them.
    pub conflict: Vec<String>,
    /// The most parts of the goal that can hold together. There are none if no plan was found for any.
    pub most_goals: Option<MostGoals>,
    /// The fewest changes to the start after which there is a plan. None of them states a goal.
    pub repair: Option<Vec<String>>,
    /// Other single changes that would do as well, or slips whose mending would.
    pub other_repairs: Vec<String>,
    /// Those of `conflict`, `most_goals` and `repair` that are not proved smallest or largest.
    pub unproved: Vec<&'static str>,
}

/// Parts of the goal, and a plan for them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MostGoals {
    /// Those that the plan reaches.
    pub goals: Vec<String>,
    /// The others.
    pub left_out: Vec<String>,
    /// Its steps, each as a line of a plan file.
    pub plan: Vec<String>,
}

/// What came of an easier problem.
enum Verdict {
    Plan(Plan),
    NoPlan,
    Unknown,
}

struct Inquiry<'a> {
    problem: &'a Problem,
    budget: &'a Budget,
    slice: Duration,
    /// Some problem was left undecided since this was last taken.
    has_doubt: Cell<bool>,
    /// Some problem ran out of its slice.
    is_hurried: Cell<bool>,
}

impl Problem {
    /// Explains a problem that is known to have no plan. At a limit, it gives what it has found.
    pub fn why(&self, limits: &Limits) -> Result<Why, Error> {
        self.why_within(&limits.start())
    }

    pub(crate) fn why_within(&self, budget: &Budget) -> Result<Why, Error> {
        // The goals get half of the time, and the repair what they leave.
        let half = budget.time_left().map_or(budget.clone(), |time| budget.for_at_most(time / 2));
        let left_out =
            |why: &Why| why.most_goals.as_ref().map_or(usize::MAX, |it| it.left_out.len());
        let goals =
            self.in_rounds(&half, Inquiry::weigh_goals, |it| (it.conflict.len(), left_out(it)))?;
        let size = |why: &Why| (why.repair.as_ref().map_or(usize::MAX, Vec::len), 0);
        let Why { repair, other_repairs, unproved, .. } =
            self.in_rounds(budget, Inquiry::repair, size)?;
        Ok(Why {
            repair,
            other_repairs,
            unproved: [goals.unproved.clone(), unproved].concat(),
            ..goals
        })
    }

    /// Inquires with ever more time for each easier problem, until no doubt matters, and gives the
    /// result of the least `size`.
    fn in_rounds<'a>(
        &'a self,
        budget: &'a Budget,
        inquire: fn(&Inquiry<'a>, &mut Why) -> Result<(), Error>,
        size: impl Fn(&Why) -> (usize, usize),
    ) -> Result<Why, Error> {
        let (mut slice, mut best) = (FIRST_SLICE, None::<Why>);
        loop {
            let (inquiry, mut why) = (
                Inquiry {
                    problem: self,
                    budget,
                    slice,
                    has_doubt: false.into(),
                    is_hurried: false.into(),
                },
                Why::default(),
            );
            inquire(&inquiry, &mut why)?;
            let is_last = why.unproved.is_empty() || !inquiry.is_hurried.get() || inquiry.is_over();
            let why = best.take().filter(|best| size(best) < size(&why)).unwrap_or(why);
            if is_last {
                return Ok(why);
            }
            (slice, best) = (slice.saturating_mul(6), Some(why));
        }
    }
}

impl Inquiry<'_> {
    fn is_over(&self) -> bool {
        self.budget.check().inspect_err(|_| self.has_doubt.set(true)).is_err()
    }

    /// Solves the model as `change` leaves it.
    fn solve(&self, change: impl FnOnce(&mut Model)) -> Result<Verdict, Error> {
        if self.is_over() {
            return Ok(Verdict::Unknown);
        }
        let mut model = Model::clone(&self.problem.model);
        change(&mut model);
        let problem =
            Problem { model: Arc::new(model), scales: Arc::default(), ..self.problem.clone() };
        let options = Options::default().engine(Engine::Greedy);
        match problem
            .solve_within(&Checked::default(), &options, &self.budget.for_at_most(self.slice))
            .map(|it| it.outcome)
        {
            Ok(Outcome::Solved(plan)) => Ok(Verdict::Plan(plan)),
            // A change may have opened a way whose cost is missing, and which is then no way.
            Ok(Outcome::Impossible(_)) | Err(Error::Input(_)) => Ok(Verdict::NoPlan),
            Ok(Outcome::Unknown { stop, .. }) | Err(Error::Stopped(stop)) => {
                // More time helps only those that ran out of it.
                self.is_hurried.set(self.is_hurried.get() || stop == Stop::Time);
                self.has_doubt.set(true);
                Ok(Verdict::Unknown)
            }
            Err(fault) => Err(fault),
        }
    }
}

/// Drops from `items` all that `is_enough` can do without, in runs that halve, so that few items
/// among many take few tests.
fn shrunk<T: Clone>(
    mut items: Vec<T>,
    mut is_enough: impl FnMut(&[T]) -> Result<bool, Error>,
) -> Result<Vec<T>, Error> {
    let mut run = items.len();
    while run > 0 {
        run = run.div_ceil(2);
        let mut end = items.len();
        while end > 0 {
            let start = end.saturating_sub(run);
            let rest = [&items[..start], &items[end..]].concat();
            if is_enough(&rest)? {
                items = rest;
            }
            end = start;
        }
        run -= usize::from(run == 1);
    }
    Ok(items)
}

/// It prints as lines of prose.
impl fmt::Display for Why {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let doubt = |key, text| if self.unproved.contains(&key) { text } else { "" };
        let smaller = doubt("conflict", " Fewer of them may conflict too; that was left unproved.");
        match &self.conflict[..] {
            [] => writeln!(
                f,
                "There is no plan even with no goal at all, so the constraints or the timed facts are at fault."
            ),
            [only] => writeln!(f, "The goal {only} cannot be reached, even alone."),
            all => writeln!(f, "These goals cannot hold together: {}.{smaller}", all.join(" ")),
        }?;
        if let Some(MostGoals { goals, left_out, plan }) =
            self.most_goals.as_ref().filter(|it| !it.goals.is_empty())
        {
            let (count, all) = (goals.len(), goals.len() + left_out.len());
            let more = doubt("most_goals", " More may be; that was left unproved.");
            write!(
                f,
                "{count} of the {all} goals can be met: all but {}.{more}",
                left_out.join(" ")
            )?;
            writeln!(
                f,
                "{}",
                if plan.is_empty() { " They need no step." } else { " This plan meets them:" }
            )?;
            plan.iter().try_for_each(|step| writeln!(f, "  {step}"))?;
        }
        let fewer = doubt("repair", " Fewer changes may do; that was left unproved.");
        match &self.repair {
            Some(repair) => {
                writeln!(f, "There is a plan if you {}.{fewer}", repair.iter().format(", and "))
            }
            None => writeln!(f, "No small change to the :init was found that gives a plan."),
        }?;
        self.other_repairs.iter().try_for_each(|other| writeln!(f, "Another way is to {other}."))
    }
}
