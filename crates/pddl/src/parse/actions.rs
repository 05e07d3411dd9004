//! Actions.

use pegplan_base::text::quoted;

use super::declarations::name;
use super::effects::Effects;
use super::formulas::Scope;
use super::{Parsed, Parser, unsupported};
use crate::model::{Formula, Schema};
use crate::spelling::unknown;
use crate::syntax::Items;

const INSTANT_PARTS: &[&str] = &[":parameters", ":precondition", ":effect"];
const DURATIVE_PARTS: &[&str] = &[":parameters", ":condition", ":effect", ":duration"];

impl<'a> Parser<'a> {
    pub(super) fn read_actions(&mut self, sections: Vec<(bool, Items<'a>)>) -> Parsed<()> {
        for (done, (is_durative, section)) in sections.iter().enumerate() {
            self.budget.check()?;
            self.budget.progress("reading actions", done as u64, sections.len() as u64);
            let schema = self.action(section.clone(), *is_durative).map(Some);
            let schema = self.recover(schema)?;
            self.model.schemas.extend(schema);
        }
        Ok(())
    }

    fn action(&mut self, mut items: Items<'a>, is_durative: bool) -> Parsed<Schema> {
        let title = items.expect("the action's name")?;
        let name = name(title, "the action's name")?;
        if self.actions.has(name) {
            return Err(title.fault(format_args!("this is the second action {}", quoted(name))));
        }
        self.actions.declare(name);
        self.slips.actions.push(title.range());
        let (keys, mut parts) =
            (if is_durative { DURATIVE_PARTS } else { INSTANT_PARTS }, [None; 4]);
        while let Some(key) = items.next() {
            let word = key.word().ok_or_else(|| {
                key.fault(format_args!(
                    "expected :parameters, {} or :effect; join lists with (and ...)",
                    keys[1]
                ))
            })?;
            let part = keys.iter().position(|&part| part == word).ok_or_else(|| match word {
                ":vars" | ":expansion" => unsupported(key, "the extensions of PDDL 1.2"),
                ":duration" => key.fault("only a :durative-action has a :duration"),
                _ => key.fault(unknown("part of an action", word, keys.iter().copied())),
            })?;
            if parts[part].replace(items.expect("a list")?).is_some() {
                return Err(key.fault(format_args!("this is the action's second {word}")));
            }
        }
        let [parameters, precondition, effect, duration] = parts;
        if is_durative && duration.is_none() {
            return Err(title.fault("this durative action has no :duration"));
        }
        let mut scope = Scope::default();
        if let Some(parameters) = parameters {
            self.bind(parameters.expect_list("parameters")?, &mut scope)?;
        }
        let arity = scope.variables.len();
        let (precondition, Effects { effects, mut needs, .. }, durative) = if is_durative {
            let (precondition, effects, durative) =
                self.durative([duration, precondition, effect], &mut scope)?;
            (Some(precondition), effects, Some(durative.into()))
        } else {
            let precondition =
                precondition.map(|node| self.formula(node, &mut scope)).transpose()?;
            (precondition, self.effects(effect.as_slice(), None, &mut scope)?, None)
        };
        needs.splice(..0, precondition);
        let precondition = if needs.len() == 1 { needs.remove(0) } else { Formula::And(needs) };
        let (name, variables) = (name.to_owned(), scope.variables);
        Ok(Schema { name, variables, arity, precondition, effects, durative, time: None })
    }
}
