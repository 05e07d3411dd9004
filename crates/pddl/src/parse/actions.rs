//! Actions.

use pegplan_base::text::quoted;

use super::declarations::name;
use super::effects::Effects;
use super::formulas::Scope;
use super::{Parsed, Parser, unsupported};
use crate::model::{Formula, Schema};
use crate::spelling::unknown;
use crate::syntax::Items;

const PARTS: [&str; 3] = [":parameters", ":precondition", ":effect"];

impl<'a> Parser<'a> {
    pub(super) fn read_actions(&mut self, sections: Vec<Items<'a>>) -> Parsed<()> {
        for (done, section) in sections.iter().enumerate() {
            self.budget.check()?;
            self.budget.progress("reading actions", done as u64, sections.len() as u64);
            let schema = self.action(section.clone())?;
            self.model.schemas.push(schema);
        }
        Ok(())
    }

    fn action(&mut self, mut items: Items<'a>) -> Parsed<Schema> {
        let title = items.expect("the action's name")?;
        let name = name(title, "the action's name")?;
        if self.actions.declare(name) < self.model.schemas.len() {
            return Err(title.fault(format_args!("this is the second action {}", quoted(name))));
        }
        let mut parts = [None; PARTS.len()];
        while let Some(key) = items.next() {
            let word = key.word().ok_or_else(|| {
                key.fault(
                    "expected :parameters, :precondition or :effect; join lists with (and ...)",
                )
            })?;
            let part = PARTS.iter().position(|&part| part == word).ok_or_else(|| match word {
                ":vars" | ":expansion" => unsupported(key, "the extensions of PDDL 1.2"),
                _ => key.fault(unknown("part of an action", word, PARTS.into_iter())),
            })?;
            if parts[part].replace(items.expect("a list")?).is_some() {
                return Err(key.fault(format_args!("this is the action's second {word}")));
            }
        }
        let [parameters, precondition, effect] = parts;
        let mut scope = Scope::default();
        if let Some(parameters) = parameters {
            self.bind(parameters.expect_list("parameters")?, &mut scope)?;
        }
        let arity = scope.variables.len();
        let precondition = precondition.map(|node| self.formula(node, &mut scope)).transpose()?;
        let Effects { effects, mut needs } = self.effects(effect.as_slice(), &mut scope)?;
        needs.splice(..0, precondition);
        let precondition = if needs.len() == 1 { needs.remove(0) } else { Formula::And(needs) };
        Ok(Schema {
            name: name.to_owned(),
            variables: scope.variables,
            arity,
            precondition,
            effects,
        })
    }
}
