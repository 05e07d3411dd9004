//! Builds the formula of one horizon, and writes it with its comments.

mod legend;

use std::io::{self, Write};

pub(super) use legend::Legend;
use pegplan_base::limits::{Budget, Stop};
use pegplan_sat as sat;
use pegplan_sat::dimacs::Demand;
use pegplan_sat::{Feed, Formula, Lit, dimacs};

use super::{FORMAT, FormulaKind, VERSION, digest, unlike_header};
use crate::encode::{Encoder, axioms};
use crate::{Goal, Instance, Recipe, Task, horizons};

#[derive(Clone, Copy, Default)]
pub struct ExportOptions {
    pub kind: FormulaKind,
    /// Say each variable and each clause in names.
    pub annotate: bool,
    /// Write a WCNF as the MaxSAT Evaluations have since 2022.
    pub is_headerless: bool,
    /// The seed with which to shuffle it as a solver would be given it.
    pub shuffle: Option<u64>,
}

/// The whole formula of one horizon, goal included.
pub struct Export<'a> {
    pub(super) task: &'a Task,
    pub(super) recipe: &'a Recipe,
    pub(super) options: ExportOptions,
    pub(super) encoder: Encoder<'a>,
    /// The horizons of an iCNF, and the literal that asks for the goal at each.
    pub(super) goals: Vec<(usize, Lit)>,
    /// The literals for which a WCNF charges, and how much.
    pub(super) costs: Vec<(Lit, u64)>,
    shuffled: Option<Shuffled>,
}

/// The formula as it is written under a seed.
struct Shuffled {
    feed: Feed,
    formula: Formula,
    /// The index that each clause has in the encoder's formula.
    origins: Vec<usize>,
}

impl<'a> Export<'a> {
    pub fn new(
        task: &'a Task,
        recipe: &'a Recipe,
        horizon: usize,
        budget: &'a Budget,
    ) -> Result<Self, Stop> {
        Self::with(ExportOptions::default(), task, recipe, horizon, budget)
    }

    pub fn with(
        options: ExportOptions,
        task: &'a Task,
        recipe: &'a Recipe,
        horizon: usize,
        budget: &'a Budget,
    ) -> Result<Self, Stop> {
        let formula = if options.annotate { Formula::with_notes() } else { Formula::default() };
        let encoder = Encoder::new(formula, task, recipe, None, budget)?;
        encoder.check_room(horizon)?;
        let shuffled = options.shuffle.map(|seed| Shuffled {
            feed: Feed::new(Some(seed)),
            formula: Formula::default(),
            origins: Vec::new(),
        });
        let mut export = Self { shuffled, ..Self::around(encoder, options) };
        let earlier = horizons::in_order(task, recipe).take_while(|&earlier| earlier < horizon);
        match options.kind {
            FormulaKind::Plain => {
                // A solver is fed one horizon at a time, and each piece is shuffled by itself.
                for earlier in earlier.take_while(|_| options.shuffle.is_some()) {
                    let reached = export.reach(earlier, &task.goal, budget)?;
                    export.encoder.formula.add_as(axioms::PASSED_GOAL, [!reached]);
                }
                let reached = export.reach(horizon, &task.goal, budget)?;
                export.shuffle_new_clauses(budget)?;
                export.encoder.formula.add_as(axioms::GOAL, [reached]);
            }
            FormulaKind::Incremental => {
                for horizon in earlier.chain([horizon]) {
                    let reached = export.reach(horizon, &task.goal, budget)?;
                    export.goals.push((horizon, reached));
                }
            }
            FormulaKind::Weighted => export.weigh(horizon, budget)?,
        }
        export.shuffle_new_clauses(budget).map(|()| export)
    }

    fn around(encoder: Encoder<'a>, options: ExportOptions) -> Self {
        let (task, recipe, (goals, costs)) = (encoder.task(), encoder.recipe, Default::default());
        Self { task, recipe, options, encoder, goals, costs, shuffled: None }
    }

    /// The annotated formula that asks for `goal` after the steps of `encoder`, which keeps notes.
    pub(super) fn annotated(mut encoder: Encoder<'a>, goal: &Goal) -> Result<Self, Stop> {
        let reached = encoder.goal_lit(goal)?;
        encoder.formula.add_as(axioms::GOAL, [reached]);
        Ok(Self::around(encoder, ExportOptions { annotate: true, ..ExportOptions::default() }))
    }

    /// Adds the steps up to `horizon`, and gives the literal that asks for `goal` there.
    fn reach(&mut self, horizon: usize, goal: &Goal, budget: &Budget) -> Result<Lit, Stop> {
        self.encoder.extend_to(horizon)?;
        let reached = self.encoder.goal_lit(goal)?;
        if self.recipe.incremental {
            self.shuffle_new_clauses(budget)?;
        }
        Ok(reached)
    }

    /// Charges for each fact that a counting goal counts, with no bound, or else for each action.
    fn weigh(&mut self, horizon: usize, budget: &Budget) -> Result<(), Stop> {
        let (task, anything) = (self.task, Goal::All(Vec::new()));
        let goal = if self.counts_facts() { &anything } else { &task.goal };
        let reached = self.reach(horizon, goal, budget)?;
        self.encoder.formula.add_as(axioms::GOAL, [reached]);
        if let Goal::AtMost { facts, .. } = &task.goal {
            for &fact in facts {
                let mut lit = self.encoder.state()[fact.index()];
                // It gets a variable, so that a model's cost is the count itself.
                if lit == Lit::TRUE {
                    let formula = &mut self.encoder.formula;
                    lit = formula.new_named(|| format!("{}@{horizon}", task.fact_name(fact)));
                    formula.add_as(axioms::UNTOUCHED, [lit]);
                }
                self.costs.extend((lit != Lit::FALSE).then_some((lit, 1)));
            }
        } else {
            let all =
                self.encoder.timed_actions().map(|(_, id, lit)| (lit, task.action(id).cost()));
            self.costs.extend(all.filter(|&(_, cost)| cost > 0));
        }
        Ok(())
    }

    pub(super) fn counts_facts(&self) -> bool {
        matches!(self.task.goal, Goal::AtMost { .. })
    }

    fn shuffle_new_clauses(&mut self, budget: &Budget) -> Result<(), Stop> {
        let Some(Shuffled { feed, formula, origins }) = &mut self.shuffled else { return Ok(()) };
        formula.declare(self.encoder.formula.variables());
        feed.catch_up(&self.encoder.formula, budget, |origin, clause| {
            formula.add(clause.iter().copied());
            origins.push(origin);
        })
    }

    /// The formula as it is written.
    fn formula(&self) -> &Formula {
        self.shuffled.as_ref().map_or(&self.encoder.formula, |shuffled| &shuffled.formula)
    }

    /// One of the encoder's literals as it is written.
    fn written(&self, lit: Lit) -> Lit {
        self.shuffled.as_ref().map_or(lit, |shuffled| shuffled.feed.rename(lit))
    }

    /// Writes the file, with all that it takes to build the task of `instance` again.
    pub fn write(&self, instance: &dyn Instance, out: &mut dyn Write) -> io::Result<()> {
        self.write_about(Some(&unlike_header(&instance.to_standalone_json())), out)
    }

    /// Without a `problem`, the file cannot be decoded by itself.
    pub(super) fn write_about(&self, problem: Option<&str>, out: &mut dyn Write) -> io::Result<()> {
        let (steps, horizon, formula) = (self.recipe.steps, self.encoder.horizon(), self.formula());
        let demand = match self.options.kind {
            FormulaKind::Plain => Demand::Any,
            FormulaKind::Incremental => {
                Demand::Assuming(self.goals.iter().map(|&(_, lit)| self.written(lit)).collect())
            }
            FormulaKind::Weighted => Demand::Cheapest(
                self.costs.iter().map(|&(lit, cost)| (self.written(lit), cost)).collect(),
            ),
        };
        writeln!(out, "c {FORMAT} {VERSION}")?;
        problem.iter().try_for_each(|problem| writeln!(out, "c problem {problem}"))?;
        writeln!(out, "c encoding {}", self.recipe.spec())?;
        writeln!(out, "c horizon {horizon}")?;
        if let Some(problem) = problem {
            writeln!(out, "c digest {}", digest(problem, steps, horizon, formula, &demand))?;
        }
        self.options.shuffle.iter().try_for_each(|seed| writeln!(out, "c seed {seed}"))?;
        self.write_literals(out)?;
        let ExportOptions { annotate, is_headerless, .. } = self.options;
        if !annotate {
            return dimacs::write_demand(formula, &demand, is_headerless, |_, _| Ok(()), out);
        }
        let legend = Legend::new(self);
        for variable in 1..=formula.variables() {
            let lit = Lit::new(variable, true);
            let (number, name) = (self.written(lit).to_dimacs(), legend.literal(lit));
            writeln!(out, "c variable {number} {}", unlike_header(&name))?;
        }
        let mut annotate = legend.annotator();
        let origin = |index| Some(*self.shuffled.as_ref()?.origins.get(index)?);
        let comment = |index, out: &mut dyn Write| annotate(origin(index).unwrap_or(index), out);
        dimacs::write_demand(formula, &demand, is_headerless, comment, out)
    }

    /// Writes which literal stands for each goal, action and fact.
    fn write_literals(&self, out: &mut dyn Write) -> io::Result<()> {
        let number = |lit| self.written(lit).to_dimacs();
        for &(horizon, lit) in &self.goals {
            writeln!(out, "c goal {} {horizon}", number(lit))?;
        }
        for (step, action, lit) in self.encoder.timed_actions() {
            let name = unlike_header(self.task.action_name(action));
            writeln!(out, "c action {} {step} {name}", number(lit))?;
        }
        for (step, state) in self.encoder.states().enumerate() {
            for (fact, &lit) in self.task.facts().zip(state) {
                let name = unlike_header(self.task.fact_name(fact));
                if lit.is_constant() {
                    writeln!(out, "c fact {} {step} {name}", lit == Lit::TRUE)?;
                } else {
                    writeln!(out, "c fact {} {step} {name}", number(lit))?;
                }
            }
        }
        Ok(())
    }

    /// Writes a DRAT proof that the formula is unsatisfiable. It is an error if it is not.
    pub fn refute(&self, proof: &mut dyn Write, budget: &Budget) -> io::Result<Result<(), Stop>> {
        match sat::refute(self.formula(), proof, budget)? {
            Ok(false) => Err(io::Error::other("the formula is satisfiable")),
            refuted => Ok(refuted.map(drop)),
        }
    }
}
