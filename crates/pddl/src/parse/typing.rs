//! Arguments that break their declared types.
//!
//! Such an atom has a meaning, and competition files have some. A variable of a wider type than
//! was declared is usual, and is not counted.

use std::collections::BTreeSet;

use pegplan_base::text::{nth, quoted};

use super::{Parsed, Parser};
use crate::model::{ANY_TYPE, Atom, Term, Variable};
use crate::spelling::nearest;
use crate::syntax::Node;

/// An atom with an argument that cannot have the type that was declared for it.
pub(super) struct Misfit<'a> {
    place: Node<'a>,
    argument: usize,
    declared: usize,
    /// The type of the argument, if that is a variable.
    given: Option<usize>,
    atom: Atom,
}

/// What a term can stand for.
#[derive(Clone, Copy)]
enum Values {
    Object(u32),
    OfType(usize),
}

fn values(term: Term, variables: &[Variable]) -> Values {
    match term {
        Term::Object(object) => Values::Object(object),
        Term::Variable(variable) => Values::OfType(variables[variable].of_type),
    }
}

impl<'a> Parser<'a> {
    /// Whether one object could have both types.
    pub(super) fn overlap(&mut self, one: usize, other: usize) -> bool {
        let types = &self.model.types;
        let below = |top: usize| {
            let (mut found, mut open) = (BTreeSet::new(), vec![top]);
            while let Some(next) = open.pop() {
                if found.insert(next) {
                    open.extend(&types[next].subtypes);
                }
            }
            found
        };
        one == other
            || [one, other].contains(&ANY_TYPE)
            || *self.overlaps.entry((one, other)).or_insert_with(|| {
                types[one].members.iter().any(|&object| types[other].has(object))
                    || !below(one).is_disjoint(&below(other))
            })
    }

    /// Notes the first argument of `atom` that does not fit `types`.
    pub(super) fn check_types(
        &mut self,
        atom: &Atom,
        types: &[usize],
        variables: &[Variable],
        place: Node<'a>,
    ) {
        for (argument, (&term, &declared)) in atom.terms.iter().zip(types).enumerate() {
            let given = match values(term, variables) {
                Values::Object(object) if !self.model.types[declared].has(object) => None,
                Values::OfType(given) if !self.overlap(given, declared) => Some(given),
                _ => continue,
            };
            let misfit = Misfit { place, argument, declared, given, atom: atom.clone() };
            return self.misfits.push(misfit);
        }
    }

    /// Refuses a value that cannot be of its function's type.
    pub(super) fn refuse_misfit_value(
        &mut self,
        value: Term,
        declared: usize,
        variables: &[Variable],
        place: Node,
    ) -> Parsed<()> {
        let fits = match values(value, variables) {
            Values::Object(object) => self.model.types[declared].has(object),
            Values::OfType(given) => self.overlap(given, declared),
        };
        let wanted = quoted(&self.model.types[declared].name);
        if fits {
            Ok(())
        } else {
            Err(place.fault(format_args!("this is not of the type {wanted}")))
        }
    }

    /// Refuses those of the goal's misfits, which begin at `first`, that can never be true.
    pub(super) fn refuse_unmatched_goals(&self, first: usize) -> Parsed<()> {
        for misfit in &self.misfits[first..] {
            self.budget.check()?;
            if !self.can_match(&misfit.atom) {
                let cause = "no fact of the :init and no effect matches this goal";
                return Err(misfit.place.fault(format_args!("{}; {cause}", self.describe(misfit))));
            }
        }
        Ok(())
    }

    fn can_match(&self, goal: &Atom) -> bool {
        let (model, types) = (&self.model, &self.model.types);
        let meet = |(&wanted, other): (&Term, Values)| match (
            values(wanted, &model.goal_variables),
            other,
        ) {
            (Values::Object(one), Values::Object(other)) => one == other,
            (Values::Object(object), Values::OfType(of))
            | (Values::OfType(of), Values::Object(object)) => types[of].has(object),
            (Values::OfType(one), Values::OfType(other)) => {
                types[one].members.iter().any(|&object| types[other].has(object))
            }
        };
        let effects = model.schemas.iter().flat_map(|schema| {
            let changes = schema.all_effects().flat_map(|effect| &effect.changes);
            changes.filter(|change| change.1).map(|change| (&change.0, &schema.variables))
        });
        let heads = model.axioms.iter().map(|rule| (&rule.head, &rule.variables));
        let mut made = effects.chain(heads).filter(|(atom, _)| atom.symbol == goal.symbol);
        let mut stated = model.init.iter().filter(|fact| fact[0] as usize == goal.symbol);
        made.any(|(atom, variables)| {
            goal.terms.iter().zip(atom.terms.iter().map(|&it| values(it, variables))).all(meet)
        }) || stated.any(|fact| {
            goal.terms.iter().zip(fact[1..].iter().map(|&it| Values::Object(it))).all(meet)
        })
    }

    pub(super) fn warn_of_types(&mut self) {
        // A parent need not be declared, but one that nothing uses and that is nearly another is a slip.
        let model = &self.model;
        let variables = model.schemas.iter().flat_map(|it| &it.variables).map(|it| it.of_type);
        let used: BTreeSet<_> =
            variables.chain(model.predicates.iter().flat_map(|it| it.types.clone())).collect();
        for (parent, place) in
            self.undeclared.iter().filter(|it| !used.contains(&it.0)).take(self.most_warnings())
        {
            let name = &model.types[*parent].name;
            let others =
                used.iter().map(|&it| &model.types[it]).filter(|it| !it.subtypes.contains(parent));
            self.slips.warnings.extend(nearest(name, others.map(|it| &*it.name)).map(|near| {
                place.remark(format_args!(
                    "the type {} is neither declared nor used; did you mean {}?",
                    quoted(name),
                    quoted(near)
                ))
            }));
        }
        for misfit in self.misfits.iter().take(self.most_warnings()) {
            let fault = self.describe(misfit);
            let cause = "as it is written the problem has no plan, and this may be why";
            let error = || misfit.place.remark(format_args!("{fault}; {cause}"));
            self.slips.type_error.get_or_insert_with(error);
            self.slips.warnings.push(misfit.place.remark(fault));
        }
    }

    fn describe(&self, misfit: &Misfit) -> String {
        let word = |index| quoted(misfit.place.items().nth(index).map_or("", Node::text));
        let name = |of: usize| quoted(&self.model.types[of].name);
        let given = word(misfit.argument + 1);
        let contrast = match misfit.given {
            Some(of) => format!("but {given} has the type {}", name(of)),
            None => format!("which {given} is not"),
        };
        let (argument, declared) = (nth(misfit.argument), name(misfit.declared));
        format!("the {argument} argument of {} is declared as {declared}, {contrast}", word(0))
    }
}
