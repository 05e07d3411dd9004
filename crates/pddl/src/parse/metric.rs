//! The metric, and the part that each function plays.

use itertools::Itertools;
use pegplan_planning::Number;

use super::formulas::Scope;
use super::{Parsed, Parser};
use crate::model::{Atom, Change, Expression, FunctionRole, Metric, TOTAL_TIME, Update};
use crate::syntax::{Items, Node};

impl<'a> Parser<'a> {
    /// Reads the metric, once all else is known.
    pub(super) fn read_metric(&mut self, section: Option<Items<'a>>) -> Parsed<()> {
        self.find_fluents();
        let place = section.map(|section| self.metric(section)).transpose()?;
        let mut measured = Vec::new();
        self.model
            .metric
            .iter()
            .for_each(|it| it.expression.visit(&mut |it| measured.push(it.clone())));
        for atom in &measured {
            let function = &self.model.functions[atom.symbol];
            let objects = atom.objects(&[]).collect_vec();
            if let Some(place) = place.filter(|_| function.role == FunctionRole::Static)
                && function.at_start(&objects).is_none()
            {
                let name = self.model.applied(&function.name, &objects);
                return Err(place.fault(format_args!(
                    "{name} has no value; add (= {name} NUMBER) to the :init"
                )));
            }
        }
        let is_counter = |symbol: usize| self.model.functions[symbol].role == FunctionRole::Counter;
        let is_idle = |atom: &Atom| {
            let function = &self.model.functions[atom.symbol];
            function.name == TOTAL_TIME
                || !self.increases.iter().any(|it| it.0 == atom.symbol)
                    && function.role != FunctionRole::Fluent
        };
        if let Some((_, place)) = self.increases.iter().find(|it| is_counter(it.0))
            && measured.iter().all(is_idle)
        {
            let counter = place.items().nth(1).map_or("", Node::text);
            self.slips.warnings.push(place.remark(format_args!(
                "no metric uses the costs, so they are ignored; the problem may need \
                 (:metric minimize {})",
                counter.split_whitespace().format(" ")
            )));
        }
        Ok(())
    }

    fn metric(&mut self, mut section: Items<'a>) -> Parsed<Node<'a>> {
        let direction = section.expect("'minimize' or 'maximize'")?;
        let maximizes = match direction.text() {
            "minimize" => false,
            "maximize" => true,
            _ => return Err(direction.fault("expected 'minimize' or 'maximize'")),
        };
        let (measure, mut scope) = (section.expect_last("(total-cost)")?, Scope::default());
        let is_built_in = !self.functions.has(TOTAL_TIME);
        self.declare_function(TOTAL_TIME, Vec::new());
        let time = Atom { symbol: self.functions.numbers[TOTAL_TIME], terms: Vec::new() };
        let expression = self.expression(measure, &mut scope)?;
        if !scope.variables.is_empty() {
            return Err(
                measure.fault("a function in the metric takes objects, not other functions")
            );
        }
        // With no durative actions, a plan's time is its length.
        let is_built_in =
            is_built_in || self.model.functions[time.symbol].role == FunctionRole::Static;
        let is_temporal = self.model.is_temporal();
        if is_built_in
            && !is_temporal
            && !maximizes
            && matches!(&expression, Expression::Function(it) if *it == time)
        {
            return Ok(measure);
        }
        let mut is_timed = false;
        expression.visit(&mut |atom| is_timed |= is_built_in && *atom == time);
        for schema in self.model.schemas.iter_mut().filter(|_| is_timed && !is_temporal) {
            let amount = Expression::Number(Number::ONE);
            let step = Update { change: Change::Increase, function: time.clone(), amount };
            schema.effects[0].updates.push(step);
        }
        if is_timed {
            self.model.functions[time.symbol].role = FunctionRole::Counter;
        }
        self.model.metric = Some(Metric { expression, maximizes });
        Ok(measure)
    }

    /// A counter that something reads is a fluent.
    fn find_fluents(&mut self) {
        let is_read = self.model.functions_read();
        for (function, is_read) in self.model.functions.iter_mut().zip(is_read) {
            if is_read && function.role == FunctionRole::Counter {
                function.role = FunctionRole::Fluent;
            }
        }
    }
}
