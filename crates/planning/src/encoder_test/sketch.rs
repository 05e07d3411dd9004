//! A small task as a list of parts, any of which can be left out.

use fastrand::Rng;
use itertools::Itertools;

use super::reachable;
use crate::task::Group;
use crate::{Condition, FactId, Goal, Task};

/// The facts that actions change. The two after them are derived.
const BASIC_FACTS: usize = 6;
const NAMES: [&str; BASIC_FACTS + 2] = ["p", "q", "r", "s", "t", "u", "x", "y"];

/// What a part says of its conditions. Actions have numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Start,
    Needs(usize),
    /// The first condition is the effect, and any others are those under which it takes place.
    Effect(usize),
    /// The first is the derived fact.
    Rule,
    Constraint,
    Goal,
    GoalOneOf,
    /// It counts the facts of all such parts.
    GoalAtMost(usize),
}

impl Role {
    fn action(self) -> Option<usize> {
        if let Self::Needs(action) | Self::Effect(action) = self { Some(action) } else { None }
    }
}

#[derive(Clone)]
pub(super) struct Sketch(Vec<(Role, Vec<Condition>)>);

impl Sketch {
    /// One that `is_rich` may have all that a task can hold, but for recursive rules.
    pub(super) fn random(random: &mut Rng, actions: usize, is_rich: bool) -> Self {
        let basic = random.usize(2..=BASIC_FACTS.min(actions + 1));
        let [has_rules, has_when, has_constraint] = [(); 3].map(|()| is_rich && random.bool());
        let derived = (BASIC_FACTS..NAMES.len()).filter(|_| has_rules);
        let facts = (0..basic).chain(derived).map(FactId::new).collect_vec();
        let any = |random: &mut Rng, among| facts[random.usize(..among)].is(random.bool());
        let mut parts = Vec::new();
        for (place, &fact) in facts.iter().enumerate() {
            if place >= basic {
                let rule =
                    |_| (Role::Rule, vec![fact.into(), any(random, place), any(random, place)]);
                parts.extend((0..2).map(rule));
            } else if random.bool() && !(has_constraint && place < 2) {
                parts.push((Role::Start, vec![fact.into()]));
            }
        }
        if has_constraint {
            parts.push((Role::Constraint, vec![facts[0].into(), facts[1].into()]));
        }
        for action in 0..actions {
            let needs = (0..random.usize(..3)).map(|_| any(random, facts.len())).collect_vec();
            parts.extend(needs.into_iter().map(|need| (Role::Needs(action), vec![need])));
            for _ in 0..random.usize(1..=3) {
                let (effect, when) = (any(random, basic), any(random, facts.len()));
                // No action may delete a fact of a constraint.
                let effect =
                    effect.fact().is(effect.value() || has_constraint && effect.index() < 4);
                let when = (has_when && random.bool()).then_some(when);
                parts.push((Role::Effect(action), [effect].into_iter().chain(when).collect()));
                // An action that uses up what it needs makes the order of actions matter.
                parts.extend((random.u8(..3) == 0).then(|| (Role::Needs(action), vec![!effect])));
            }
        }
        let mut sketch = Self(parts);
        sketch.add_goal(random, is_rich);
        sketch
    }

    /// Random goals are mostly met at once or never, so most are taken from the farthest state.
    fn add_goal(&mut self, random: &mut Rng, is_rich: bool) {
        let (task, facts) = (self.task(), self.facts());
        let (far, _) = reachable(&task).pop().expect("the start is reached");
        let (kind, is_far) = (random.u8(..4), random.u8(..4) > 0);
        for (own, &fact) in task.facts().zip(&facts) {
            let (value, other) = (far.holds(own) == is_far, facts[random.usize(..facts.len())]);
            self.0.push(match kind {
                _ if random.u8(..4) == 0 => continue,
                0 if is_rich => (Role::GoalOneOf, vec![fact.into(), other.into()]),
                1 if is_rich => (Role::GoalAtMost(facts.len() / 3), vec![fact.into()]),
                _ => (Role::Goal, vec![fact.is(value)]),
            });
        }
    }

    /// All that lack one action, one fact, one part, or one condition of an effect or a rule.
    pub(super) fn smaller(&self) -> Vec<Self> {
        let without = |goes: &dyn Fn(usize, Role, &[Condition]) -> bool| {
            let kept = self.0.iter().enumerate().filter(|(at, (role, all))| !goes(*at, *role, all));
            Self(kept.map(|(_, part)| part.clone()).collect())
        };
        let actions = self.actions().map(|it| without(&|_, role, _| role.action() == Some(it)));
        let facts = self.facts().into_iter();
        let facts = facts.map(|fact| without(&|_, _, all| all.iter().any(|is| is.fact() == fact)));
        let parts = (0..self.0.len()).map(|place| without(&|at, _, _| at == place));
        let shorter = self.0.iter().positions(|(_, all)| all.len() > 1).map(|place| {
            let mut shorter = self.clone();
            shorter.0[place].1.pop();
            shorter
        });
        actions.chain(facts).chain(parts).chain(shorter).collect()
    }

    fn facts(&self) -> Vec<FactId> {
        self.0.iter().flat_map(|(_, all)| all).map(|is| is.fact()).sorted().dedup().collect()
    }

    fn actions(&self) -> impl Iterator<Item = usize> {
        self.0.iter().filter_map(|(role, _)| role.action()).dedup()
    }

    /// The task, which has only the facts and actions that some part mentions.
    pub(super) fn task(&self) -> Task {
        let (mut builder, facts) = (Task::builder("random"), self.facts());
        for &fact in &facts {
            let at_start = self.0.contains(&(Role::Start, vec![fact.into()]));
            match fact.index() {
                basic @ ..BASIC_FACTS => builder.fact(NAMES[basic], at_start),
                derived => builder.derived_fact(NAMES[derived]),
            };
        }
        let own = |is: &Condition| {
            FactId::new(facts.partition_point(|&it| it < is.fact())).is(is.value())
        };
        let parts = |wanted: Role| {
            let parts = self.0.iter().filter(move |(role, _)| *role == wanted);
            parts.map(|(_, all)| all.iter().map(own).collect_vec())
        };
        let lists = |role| parts(role).map(|all| all.into_iter().map(Condition::fact).unique());
        for (number, action) in (1..).zip(self.actions()) {
            let stated =
                builder.action(format!("a{number}")).needs(parts(Role::Needs(action)).concat());
            parts(Role::Effect(action))
                .fold(stated, |it, all| it.when(all[1..].to_vec(), [all[0]]));
        }
        parts(Role::Rule).for_each(|all| builder.rule(all[0].fact(), all[1..].to_vec()));
        lists(Role::Constraint).for_each(|facts| builder.constrain(facts));
        builder.goal(parts(Role::Goal).concat());
        let mut task = builder.build().expect("the parts go together");
        // The goal's parts come last, and are all of one kind.
        match self.0.last().map(|&(role, _)| role) {
            Some(role @ Role::GoalOneOf) => task.goal = Goal::OneOfEach(lists(role).collect()),
            Some(role @ Role::GoalAtMost(count)) => {
                task.goal = Goal::AtMost { facts: lists(role).flatten().collect(), count };
            }
            _ => {}
        }
        let pairs = task.facts().combinations(2);
        task.groups = pairs.filter_map(|pair| Group::proved(&task, pair).ok()).collect();
        task
    }

    /// The task as an encoder sees it, in a few indented lines.
    pub(super) fn in_words(&self) -> String {
        let task = self.task();
        let all = |conditions: &[Condition]| {
            let sign = |is: &Condition| if is.value() { "" } else { "not " };
            let mut words =
                conditions.iter().map(|is| sign(is).to_owned() + task.fact_name(is.fact()));
            if conditions.is_empty() { "nothing".into() } else { words.join(" and ") }
        };
        let list = |facts: &[FactId]| facts.iter().map(|&fact| task.fact_name(fact)).join(", ");
        let start = task.facts().map(|fact| fact.is(task.start.holds(fact))).collect_vec();
        let mut lines = vec![format!("start: {}", all(&start))];
        lines.extend(task.actions().map(|action| {
            let mut effects = action.all_effects().map(|(when, effect)| match when {
                [] => all(&[effect]),
                _ => format!("{} (if {})", all(&[effect]), all(when)),
            });
            let effects = Some(effects.join(" and ")).filter(|words| !words.is_empty());
            let (needs, effects) = (all(action.preconditions()), effects.unwrap_or(all(&[])));
            format!("action {}: needs {needs}; brings about {effects}", action.name())
        }));
        lines.extend(
            task.rules().map(|(it, body)| format!("rule: {} needs {}", list(&[it]), all(body))),
        );
        lines.extend(
            task.constraints().map(|facts| format!("constraint: at most one of {}", list(facts))),
        );
        lines.extend(task.groups().map(|facts| format!("known: at most one of {}", list(facts))));
        lines.push(match &task.goal {
            Goal::All(conditions) => format!("goal: {}", all(conditions)),
            Goal::OneOfEach(lists) => {
                format!("goal: one of {}", lists.iter().map(list).join(" and one of "))
            }
            Goal::AtMost { facts, count } => format!("goal: at most {count} of {}", list(facts)),
        });
        lines.iter().map(|line| format!("  {line}")).join("\n")
    }
}
