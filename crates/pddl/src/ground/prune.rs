//! Finds the operators and facts that matter: those that can be reached, and that the goal needs.
//!
//! Both questions are asked of conditions, so that being false is reached and needed as being true
//! is. That settles what the fixpoint passed over: negation, and universal conditions.

use pegplan_base::Stop;
use pegplan_base::lists::Lists;
use pegplan_base::meter::Meter;
use pegplan_planning::{Condition, FactId};

use super::durative::Activity;
use super::numbers::Numeric;
use super::operators::{Operators, Origin};

/// Each round can show more derived facts to be constant. Stopping early only prunes less.
const MOST_ROUNDS: usize = 4;

/// Which actions a task is to have. Each choice keeps the least cost.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kept {
    /// Those that can help to reach the goal, though perhaps only one of several that do the same.
    Needed,
    /// All that can help to reach the goal.
    Relevant,
    /// Those of every plan.
    All,
}

/// What can come about if no condition, once met, is ever lost.
pub(super) struct Reachability {
    conditions: Vec<bool>,
    pub(super) operators: Vec<bool>,
}

impl Reachability {
    pub(super) fn new(
        operators: &Operators,
        start: &[Option<bool>],
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let readers = by_condition(&operators.conditions, operators.fact_count);
        let facts = || (0..operators.fact_count).map(FactId::new);
        // A derived fact is taken to be false somewhere, unless it follows from constants.
        let mut given: Vec<_> = facts().map(|it| it.is(start[it.index()] == Some(true))).collect();
        let mut reach = Self::spread(operators, &readers, given.clone(), false, meter)?;
        for _ in (0..MOST_ROUNDS).take_while(|_| start.contains(&None)) {
            let all = facts().flat_map(|fact| [!fact, fact.into()]);
            let constants = all.filter(|&condition| reach.is_certain(condition)).collect();
            let certain = Self::spread(operators, &readers, constants, true, meter)?;
            let before = given.len();
            given.retain(|&condition| !certain.has(!condition));
            if given.len() == before {
                break;
            }
            reach = Self::spread(operators, &readers, given.clone(), false, meter)?;
        }
        for Activity { parts, .. } in &operators.activities {
            if !parts.iter().all(|&part| reach.operators[part]) {
                parts
                    .iter()
                    .flat_map(|&it| operators.effects_of(it).chain([it]))
                    .for_each(|it| reach.operators[it] = false);
            }
        }
        Ok(reach)
    }

    fn spread(
        operators: &Operators,
        readers: &Lists<u32>,
        mut news: Vec<Condition>,
        only_rules: bool,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let lacks = |(conditions, origin): (&[Condition], &Origin)| match origin {
            Origin::Rule => conditions.len() as u32,
            Origin::Action { .. } | Origin::Comparison => {
                conditions.len() as u32 + u32::from(only_rules)
            }
            Origin::Effect { .. } => conditions.len() as u32 + 1,
        };
        let mut missing: Vec<u32> =
            operators.conditions.iter().zip(&operators.origins).map(lacks).collect();
        let mut ready: Vec<usize> = (0..missing.len()).filter(|&it| missing[it] == 0).collect();
        let mut conditions = vec![false; readers.len()];
        news.iter().for_each(|condition| conditions[condition.index()] = true);
        loop {
            meter.spend(1)?;
            let fired = ready.pop();
            let mut supply = |operator: usize| {
                missing[operator] -= 1;
                ready.extend((missing[operator] == 0).then_some(operator));
            };
            if let Some(operator) = fired {
                operators.effects_of(operator).for_each(supply);
                let is_new =
                    |it: &&Condition| !std::mem::replace(&mut conditions[it.index()], true);
                news.extend(operators.changes[operator].iter().filter(is_new));
            } else if let Some(condition) = news.pop() {
                readers[condition.index()].iter().for_each(|&reader| supply(reader as usize));
            } else {
                return Ok(Self {
                    conditions,
                    operators: missing.iter().map(|&it| it == 0).collect(),
                });
            }
        }
    }

    pub(super) fn has(&self, condition: Condition) -> bool {
        // A comparison that is made later may be true, as any other may.
        self.conditions.get(condition.index()).is_none_or(|&has| has)
    }

    /// Whether it holds in every state that can be reached.
    pub(super) fn is_certain(&self, condition: Condition) -> bool {
        !self.has(!condition)
    }
}

/// What can help to reach the goal. Leaving out the other actions makes no plan invalid or dearer.
pub(super) struct Relevance {
    conditions: Vec<bool>,
    pub(super) operators: Vec<bool>,
}

impl Relevance {
    pub(super) fn new(
        operators: &Operators,
        reach: &Reachability,
        goal: &[Condition],
        numerics: &[Numeric],
        is_timed: impl Fn(Origin) -> bool,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let achievers = by_condition(&operators.changes, operators.fact_count);
        let live = |condition: Condition| {
            achievers[condition.index()]
                .iter()
                .map(|&it| it as usize)
                .filter(|&it| reach.operators[it])
        };
        let mut helps = vec![false; operators.len()];
        let mut harms = vec![false; operators.len()];
        let mut conditions = vec![false; achievers.len()];
        let mut wanted = goal.to_vec();
        // Whatever changes a number or happens by itself is kept, and so is what decides whether it does.
        let matters: Vec<_> = numerics.iter().map(Numeric::matters).collect();
        for (operator, origin) in operators.origins.iter().enumerate() {
            let (action, numeric) = (operators.owner(operator), origin.numeric());
            if reach.operators[operator]
                && (matters[numeric] || action != operator && numeric != 0 || is_timed(*origin))
            {
                for part in operators.whole(action).chain([operator]) {
                    helps[part] = true;
                    wanted.extend(&operators.conditions[part]);
                }
                let own = operators.conditions[operator].iter().filter(|_| action != operator);
                wanted.extend(own.map(|&it| !it));
            }
        }
        while let Some(condition) = wanted.pop() {
            meter.spend(1)?;
            let is_constant = reach.is_certain(condition) || reach.is_certain(!condition);
            if is_constant || std::mem::replace(&mut conditions[condition.index()], true) {
                continue;
            }
            let is_new = |condition: &Condition| !conditions[condition.index()];
            for achiever in live(condition) {
                for operator in
                    [achiever].into_iter().chain(operators.whole(operators.owner(achiever)))
                {
                    if !std::mem::replace(&mut helps[operator], true) {
                        wanted
                            .extend(operators.conditions[operator].iter().copied().filter(is_new));
                    }
                }
            }
            // An action can be left out, but an effect or a rule is only avoided by its conditions.
            for threat in live(!condition) {
                let is_action = matches!(operators.origins[threat], Origin::Action { .. });
                if !is_action && !std::mem::replace(&mut harms[threat], true) {
                    wanted
                        .extend(operators.conditions[threat].iter().map(|&it| !it).filter(is_new));
                }
            }
        }
        let operators = helps.iter().zip(harms).map(|(&helps, harms)| helps || harms).collect();
        Ok(Self { conditions, operators })
    }

    /// All that can be reached and can change, whether it helps or not.
    pub(super) fn of_all(operators: &Operators, reach: &Reachability) -> Self {
        let changes = |fact: FactId| reach.has(fact.into()) && reach.has(!fact);
        let facts = (0..operators.fact_count).map(FactId::new);
        let conditions = facts.flat_map(|fact| [changes(fact); 2]).collect();
        Self { conditions, operators: reach.operators.clone() }
    }

    /// Whether the fact can change, and its value can matter.
    pub(super) fn keeps(&self, fact: FactId) -> bool {
        self.conditions[fact.is(true).index()] || self.conditions[fact.is(false).index()]
    }
}

/// For each condition, the lists that have it.
fn by_condition(lists: &Lists<Condition>, facts: usize) -> Lists<u32> {
    let numbered = lists.iter().zip(0..);
    let pairs = numbered.flat_map(|(list, number)| list.iter().map(move |it| (it.index(), number)));
    Lists::grouped(2 * facts, pairs)
}
