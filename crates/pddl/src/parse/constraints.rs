//! PDDL 3's hard constraints.

use pegplan_planning::Number;

use super::formulas::Scope;
use super::{Parsed, Parser, unsupported};
use crate::model::{Constraint, Modality};
use crate::spelling::unknown;
use crate::syntax::Node;

impl<'a> Parser<'a> {
    pub(super) fn constraint(&mut self, node: Node<'a>, scope: &mut Scope) -> Parsed<()> {
        self.budget.check()?;
        let mut items = node.expect_list("a constraint")?;
        let Some(head) = items.next() else { return Ok(()) };
        let keyword = match head.expect_word("a word such as 'always'")? {
            "and" => return self.each(items, |this, part| this.constraint(part, scope)),
            "forall" => {
                let bound =
                    self.bind(items.expect("variables")?.expect_list("variables")?, scope)?;
                self.constraint(items.expect_last("a constraint")?, scope)?;
                scope.leave(&bound);
                return Ok(());
            }
            "preference" => return Err(unsupported(head, "preferences")),
            "at" if items.next().is_some_and(|it| it.text() == "end") => "at end",
            word => word,
        };
        let known = Modality::ALL.iter().find(|it| it.1 == keyword);
        let missing = || {
            head.fault(unknown("kind of constraint", keyword, Modality::ALL.iter().map(|it| it.1)))
        };
        let &(modality, _, times, formulas) = known.ok_or_else(missing)?;
        let times =
            (0..times).map(|_| self.time(items.expect("a time")?)).collect::<Parsed<_>>()?;
        let mut nodes: Vec<_> =
            (1..formulas).map(|_| items.expect("a condition")).collect::<Parsed<_>>()?;
        nodes.push(items.expect_last("a condition")?);
        // The variables of its neighbours are dropped again, or a long list would take quadratic room.
        let (bound, outer) = (scope.visible().to_vec(), scope.variables.len());
        let formulas =
            nodes.into_iter().map(|it| self.formula(it, scope)).collect::<Parsed<_>>()?;
        let variables = scope.variables.clone();
        scope.variables.truncate(outer);
        self.model.constraints.push(Constraint { modality, times, formulas, variables, bound });
        Ok(())
    }

    pub(super) fn time(&self, node: Node) -> Parsed<Number> {
        let time: Number = node.text().parse().map_err(|fault| node.fault(fault))?;
        let is_in_range = time.sign().is_ge() && time <= 1_000_000_000.into();
        if is_in_range { Ok(time) } else { Err(node.fault("a time is from 0 to 1000000000")) }
    }
}
