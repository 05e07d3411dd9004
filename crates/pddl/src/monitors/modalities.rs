//! What each kind of constraint asks of the actions and of the goal.

use pegplan_planning::{Number, Relation};

use super::{Compiler, Monitor, all, any, compare, not, set, update};
use crate::model::{
    Atom, Change, Constraint, Durative, Expression, Formula, FunctionRole, Modality, Role, Schema,
    Term,
};

impl Compiler<'_> {
    /// The monitor, for where the constraint's variables are numbered from `first`.
    pub(super) fn monitor(&mut self, first: usize) -> Monitor {
        let Constraint { modality, times, formulas, bound, .. } = self.constraint;
        let at = |symbol, first| Atom {
            symbol,
            terms: (first..first + bound.len()).map(Term::Variable).collect(),
        };
        let derived = [self.derived(0), self.derived(formulas.len() - 1)];
        let [one, other] = derived.map(|symbol| move || Formula::Atom(at(symbol, first)));
        let flag = |this: &mut Self, purpose| {
            at(
                this.symbol(purpose, |this, name, types| this.predicate(name, types, Role::Fluent)),
                first,
            )
        };
        let holds = |atom: &Atom| Formula::Atom(atom.clone());
        match modality {
            Modality::AtEnd => Monitor { goal: one(), ..Monitor::default() },
            Modality::Always => Monitor { needs: one(), ..Monitor::default() },
            Modality::HoldDuring | Modality::HoldAfter => {
                let until = times.get(1).map(|until| (until, Relation::Below));
                let [now, last] =
                    [false, true].map(|is_last| self.window(times.first(), until, is_last));
                Monitor {
                    needs: any([not(now), one()]),
                    goal: any([not(last), one()]),
                    effects: Vec::new(),
                }
            }
            Modality::Sometime | Modality::Within => {
                let seen = flag(self, "met");
                let in_time = times
                    .first()
                    .map_or(all([]), |it| self.window(None, Some((it, Relation::AtMost)), false));
                if !self.is_temporal {
                    let now = || all([one(), in_time.clone()]);
                    return Monitor {
                        needs: all([]),
                        goal: any([holds(&seen), now()]),
                        effects: vec![set(now(), seen, true)],
                    };
                }
                // An action that only looks can be timed by itself, and has windows.
                let (needs, effects) = (
                    all([Formula::Atom(at(derived[0], 0)), in_time]),
                    vec![set(all([]), at(seen.symbol, 0), true)],
                );
                self.model.schemas.push(Schema::hidden(
                    self.name.clone(),
                    self.parameters(),
                    needs,
                    effects,
                ));
                Monitor { goal: holds(&seen), ..Monitor::default() }
            }
            Modality::AtMostOnce => {
                let [begun, over] = ["begun", "over"].map(|purpose| flag(self, purpose));
                let effects = vec![
                    set(all([holds(&begun), not(one())]), over.clone(), true),
                    set(one(), begun, true),
                ];
                Monitor { needs: not(all([one(), holds(&over)])), effects, goal: all([]) }
            }
            Modality::SometimeBefore => {
                let seen = flag(self, "met");
                Monitor {
                    needs: any([not(one()), holds(&seen)]),
                    effects: vec![set(other(), seen, true)],
                    goal: all([]),
                }
            }
            Modality::SometimeAfter => {
                let owed = flag(self, "owed");
                let goal = any([other(), not(any([one(), holds(&owed)]))]);
                Monitor {
                    needs: all([]),
                    goal,
                    effects: vec![
                        set(all([one(), not(other())]), owed.clone(), true),
                        set(other(), owed, false),
                    ],
                }
            }
            Modality::AlwaysWithin if self.is_temporal => {
                // A hidden durative action covers each wait, and cannot end before what is waited for.
                let symbol = self.symbol("waiting", |this, name, types| {
                    let symbol = this.predicate(name, types, Role::Fluent);
                    let waits = |value| vec![set(all([]), at(symbol, 0), value)];
                    let bounds = vec![(Relation::AtMost, Expression::Number(times[0].clone()))];
                    let end_condition = Formula::Atom(at(derived[1], 0));
                    let durative = Durative {
                        bounds,
                        invariant: all([]),
                        end_condition,
                        end_effects: waits(false),
                        kept_in: None,
                    };
                    // It starts before the wait does, or else at time 0.
                    let epsilon = this.model.epsilon.clone();
                    let is_early = this.window(None, Some((&epsilon, Relation::Below)), false);
                    let needs = any([
                        not(Formula::Atom(at(derived[0], 0))),
                        Formula::Atom(at(derived[1], 0)),
                        is_early,
                    ]);
                    let schema =
                        Schema::hidden(this.name.clone(), this.parameters(), needs, waits(true));
                    this.model.schemas.push(Schema { durative: Some(durative.into()), ..schema });
                    this.inputs[0].push(symbol);
                    symbol
                });
                let needs = any([not(one()), other(), holds(&at(symbol, first))]);
                Monitor { needs, goal: all([]), effects: Vec::new() }
            }
            Modality::AlwaysWithin => {
                let make = |this: &mut Self, name, types| {
                    this.model.add_function(name, types, FunctionRole::Fluent, Some(Number::ZERO))
                };
                let waited = at(self.symbol("waited", make), first);
                let is_owed = || {
                    all([
                        not(other()),
                        any([one(), compare(waited.clone(), Relation::Above, Number::ZERO)]),
                    ])
                };
                let effects = vec![
                    update(is_owed(), Change::Increase, waited.clone(), 1),
                    update(other(), Change::Assign, waited.clone(), 0),
                ];
                Monitor {
                    goal: not(is_owed()),
                    needs: compare(waited.clone(), Relation::AtMost, times[0].clone()),
                    effects,
                }
            }
        }
    }
}
