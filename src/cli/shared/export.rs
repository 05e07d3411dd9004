//! `--dimacs`, `--task`, `--pddl`, `--proof` and `--explain`, for any puzzle.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use clap::Args;
use pegplan_base::limits::{Budget, format_size};
use pegplan_base::storage::{Format, PDDL_FILES, PDDL_MARK};
use pegplan_base::text::{counted, shown};
use pegplan_base::{Stop, storage};
use pegplan_planning::{
    Answer, Explanation, Export, ExportOptions, FormulaKind, FormulaSummary, Instance, Recipe,
    StripsExport, Task,
};
use serde::Serialize;

use super::exit::{Exit, Failure, refuse_if, stop_advice, unless_closed};
use super::files::{self, Output};
use super::session::{NO_TIMEOUT, PLAN_TIMEOUT, Session, StandardOutput, remark};

/// A need beyond this is no size to ask of `--memory`.
const LARGEST_MACHINE: u64 = 1 << 40;

#[derive(Args, Clone)]
#[command(next_help_heading = "SAT")]
pub(crate) struct ExportArgs {
    /// Write the formula instead of solving: .cnf, .icnf (incremental) or .wcnf (MaxSAT), then .gz or .xz to compress; `plan decode` reads a solver's answer to it
    #[arg(long, value_name = "FILE", value_parser = Output::of(Format::Dimacs), group = "one_formula")]
    pub(crate) dimacs: Option<Output>,
    /// The formula's horizon, or when solving the longest to try; implies --engine sat [default: one at which unsatisfiable means impossible]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(super) steps: Option<usize>,
    /// With --dimacs, say each variable and each clause in names
    #[arg(long, requires = "dimacs", conflicts_with = "explain")]
    annotate: bool,
    /// With --dimacs FILE.wcnf, write h before hard clauses and no header, as the MaxSAT Evaluations have since 2022
    #[arg(long, requires = "dimacs")]
    pub(super) wcnf_2022: bool,
    /// Write the ground task as JSON instead of solving
    #[arg(long, value_name = "FILE.json", value_parser = Output::of(Format::Task))]
    pub(crate) task: Option<Output>,
    /// Say why no plan fits in --steps, as a minimal set of clauses in names
    #[arg(long, requires = "steps", conflicts_with_all = ["task", "pddl", "proof"], group = "one_formula")]
    pub(crate) explain: bool,
    /// Write domain.pddl and problem.pddl into this folder instead of solving
    #[arg(long, value_name = "DIR", value_parser = Output::of(Format::PddlFolder))]
    pub(crate) pddl: Option<Output>,
    /// If the result is impossible, or no plan fits in --steps, write a DRAT proof for the formula that --dimacs writes
    #[arg(long, value_name = "FILE", value_parser = Output::of(Format::Drat))]
    pub(crate) proof: Option<Output>,
}

#[derive(Serialize)]
struct WrittenRecord {
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    task: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pddl: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dimacs: Option<String>,
    #[serde(flatten)]
    formula: Option<FormulaSummary>,
}

impl ExportArgs {
    /// Whether something is asked for in place of an answer. A proof comes with the answer that the
    /// command would give without it.
    pub(crate) fn is_asked(&self) -> bool {
        (self.dimacs.is_some() || self.writes_task() || self.explain) && self.proof.is_none()
    }

    /// Whether the task itself is to be written, as JSON or as PDDL.
    pub(super) fn writes_task(&self) -> bool {
        self.task.is_some() || self.pddl.is_some()
    }

    pub(crate) fn is_given(&self) -> bool {
        self.is_asked() || self.proof.is_some() || self.steps.is_some()
    }

    pub(crate) fn kind(&self) -> FormulaKind {
        match self.dimacs.as_deref() {
            Some(path) if self.wcnf_2022 && files::is_standard_stream(path) => {
                FormulaKind::Weighted
            }
            path => FormulaKind::of_ending(&path.map(storage::inner_ending).unwrap_or_default()),
        }
    }

    /// Whether a file goes to standard output, which then has no room for the answer.
    pub(super) fn takes_standard_output(&self) -> bool {
        let outputs = [&self.dimacs, &self.task, &self.proof];
        outputs.into_iter().flatten().any(|path| files::is_standard_stream(path))
    }

    /// Writes the formula and the task, if asked, and says so.
    pub(super) fn write(
        &self,
        instance: &dyn Instance,
        recipe: &Recipe,
        session: &mut Session,
    ) -> Result<(), Failure> {
        if self.dimacs.is_none() && !self.writes_task() {
            return Ok(());
        }
        let mut sentences = Vec::new();
        // Ctrl-C is put off so that no draft of a file is left behind.
        let formula = session.search(NO_TIMEOUT, |limits| -> Result<_, Failure> {
            let budget = limits.start();
            let task =
                instance.exported_task(&budget, &|doubt| session.warn(doubt)).map_err(|stop| {
                    Failure::new(stop.into(), format!("nothing was written: {}", stop_advice(stop)))
                })?;
            if let Some(why) = task.obstacle_to_facts() {
                return Err(Failure::new(Exit::GaveUp, format!("nothing was written: {why}")));
            }
            sentences.extend(self.pddl.as_ref().map(|to| write_pddl(&task, to)).transpose()?);
            sentences.extend(self.task.as_ref().map(|to| write_task(&task, to)).transpose()?);
            let Some(path) = &self.dimacs else { return Ok(None) };
            let horizon = self.horizon(&task, recipe).map_err(String::from)?;
            let export = Export::with(self.options(session), &task, recipe, horizon, &budget)
                .map_err(|stop| unbuilt("the formula was not built", stop, horizon))?;
            let content = |out: &mut dyn Write| {
                storage::compressed(path, out, |out| export.write(instance, out))?;
                // Before the formula takes its place, so that the two are never seen together.
                self.proof.iter().try_for_each(|proof| remove_old_proof(proof))
            };
            let summary = export.summary();
            if files::deliver(path, &mut io::BufWriter::new(StandardOutput), content)? {
                export.advice(self.steps.is_none()).into_iter().for_each(remark);
                let name =
                    if files::is_standard_stream(path) { "the formula" } else { &shown(path) };
                sentences.push(format!("Wrote {name}: {summary}"));
            }
            Ok(Some(summary))
        })?;
        if self.proof.is_some() || self.takes_standard_output() {
            sentences.iter().for_each(remark);
        } else if session.json {
            let [task, pddl, dimacs] = [&self.task, &self.pddl, &self.dimacs]
                .map(|path| path.as_ref().map(|path| path.to_string_lossy().into()));
            session.print_json(&WrittenRecord {
                status: "written",
                task,
                pddl,
                dimacs,
                formula,
            })?;
        } else {
            sentences.iter().try_for_each(|sentence| writeln!(session.out, "{sentence}"))?;
        }
        Ok(())
    }

    /// Prints why no plan fits, if asked. `None` leaves the instance to be solved.
    pub(super) fn explain(
        &self,
        instance: &dyn Instance,
        recipe: &Recipe,
        session: &mut Session,
    ) -> Result<Option<Exit>, Failure> {
        let Some(horizon) = self.steps.filter(|_| self.explain) else { return Ok(None) };
        let mut obstacle = None;
        let found = session.search(PLAN_TIMEOUT, |limits| {
            let budget = limits.start();
            let task = instance.task(&budget)?;
            obstacle = task.obstacle_to_facts();
            Explanation::find(&task, recipe, horizon, &budget)
        });
        if let Some(why) = obstacle {
            return Err(Failure::new(Exit::GaveUp, format!("the formula was not built: {why}")));
        }
        if matches!(&found, Ok(Some(explanation)) if explanation.ending().stop().is_none()) {
            session.search(NO_TIMEOUT, |limits| instance.check_denial(&limits.start()))?;
        }
        match &found {
            Ok(None) => {
                remark("note: there is nothing to explain, as a plan fits in so many steps")
            }
            Ok(Some(explanation)) if session.json => session.print_json(explanation)?,
            Ok(Some(explanation)) => write!(session.out, "{explanation}")?,
            Err(_) if session.json => {
                session.print_json(&serde_json::json!({"status": "unknown", "core": null}))?;
            }
            Err(_) => {}
        }
        let found = found.map_err(|stop| unbuilt("no core was found", stop, horizon))?;
        Ok(found.map(|explanation| Exit::of(explanation.ending())))
    }

    /// Writes the proof that `refuted` has no plan; `None` says that the answer refutes nothing.
    pub(super) fn prove(
        &self,
        path: &Path,
        refuted: Option<&dyn Instance>,
        recipe: &Recipe,
        time: Duration,
        session: &mut Session,
    ) -> Result<(), Failure> {
        unless_closed(session.out.flush())?;
        let Some(instance) = refuted else {
            remark("note: no proof was written, as nothing was found impossible");
            return Ok(());
        };
        session.search_for(time, |limits| {
            self.refute(path, instance, recipe, session, &limits.start(), |_, _| ())
        })
    }

    /// Writes the proof that the formula has no model. `then` gets it, and what that amounts to.
    pub(super) fn refute<R>(
        &self,
        path: &Path,
        instance: &dyn Instance,
        recipe: &Recipe,
        session: &Session,
        budget: &Budget,
        then: impl FnOnce(&Export, Answer) -> R,
    ) -> Result<R, Failure> {
        // The answer stands, so running out of time here is a file not written, not an unknown.
        let unwritten = |exit, why| Failure::new(exit, format!("the proof was not written: {why}"));
        let stopped = |stop| {
            let exit = if stop == Stop::Cancelled { Exit::Interrupted } else { Exit::Broken };
            unwritten(exit, stop_advice(stop))
        };
        let task = instance.task(budget).map_err(stopped)?;
        if let Some(why) = task.obstacle_to_sat() {
            return Err(unwritten(Exit::Broken, why));
        }
        let horizon =
            self.horizon(&task, recipe).map_err(|why| unwritten(Exit::Broken, why.into()))?;
        let export =
            Export::with(self.options(session), &task, recipe, horizon, budget).map_err(stopped)?;
        let mut halt = None;
        let written = files::write(path, &mut StandardOutput, |out| {
            export.refute(out, budget)?.map_err(|stop| io::Error::other(*halt.insert(stop)))
        });
        halt.map_or(written, |stop| Err(stopped(stop)))?;
        Ok(then(&export, recipe.steps.refuted(&task, horizon).into()))
    }

    fn horizon(&self, task: &Task, recipe: &Recipe) -> Result<usize, &'static str> {
        let horizon = self.steps.or(recipe.steps.complete_horizon(task));
        horizon.ok_or("no horizon is known to cover every plan here; give one with --steps")
    }

    fn options(&self, session: &Session) -> ExportOptions {
        let shuffle = (session.seed != 0).then_some(session.seed);
        let (annotate, is_headerless) = (self.annotate, self.wcnf_2022);
        ExportOptions { kind: self.kind(), annotate, is_headerless, shuffle }
    }
}

/// It is the proof of some earlier formula, and a new one may never come to replace it.
fn remove_old_proof(path: &Path) -> io::Result<()> {
    let Some(old) = storage::replaced_file(path) else { return Ok(()) };
    std::fs::remove_file(old).map_err(|error| {
        io::Error::other(format!("the old proof {} cannot be removed: {error}", shown(path)))
    })?;
    remark(format!("note: removed the old proof {}, as its formula is rewritten", shown(path)));
    Ok(())
}

fn unbuilt(what: &str, stop: Stop, horizon: usize) -> Failure {
    let advice = match stop {
        Stop::Memory { needed } => format!(
            "there is not enough memory for {}; give fewer with --steps, or raise --memory{}",
            counted(horizon as u64, "step"),
            match needed {
                ..LARGEST_MACHINE => format!(" to about {}", format_size(needed)),
                _ => String::new(),
            }
        ),
        Stop::Incomplete => "no encoding can state derived predicates that are recursive".into(),
        _ => stop_advice(stop),
    };
    Failure::new(stop.into(), format!("{what}: {advice}"))
}

fn write_task(task: &Task, path: &Path) -> Result<String, Failure> {
    files::write(path, &mut StandardOutput, |out| out.write_all(task.to_json().as_bytes()))?;
    let name = if files::is_standard_stream(path) { "the task" } else { &shown(path) };
    let facts = counted(task.fact_count() as u64, "fact");
    Ok(format!("Wrote {name}: {facts} and {}.", counted(task.action_count() as u64, "action")))
}

fn write_pddl(task: &Task, folder: &Path) -> Result<String, Failure> {
    let fault = "--pddl writes two files, so it needs a folder and not -";
    refuse_if(files::is_standard_stream(folder), fault)?;
    let fault =
        "--pddl writes STRIPS, which cannot state this goal, conditional effects or derived facts";
    let pddl = StripsExport::new(task).ok_or_else(|| Failure::bad_input(fault))?;
    std::fs::create_dir_all(folder).map_err(|error| {
        Failure::new(Exit::Broken, format!("cannot make the folder {}: {error}", shown(folder)))
    })?;
    let [domain, problem] = PDDL_FILES.map(|name| folder.join(name));
    let mark = |out: &mut dyn Write| writeln!(out, "{PDDL_MARK}");
    files::write(&domain, &mut io::sink(), |out| mark(out).and_then(|()| pddl.write_domain(out)))?;
    files::write(&problem, &mut io::sink(), |out| {
        mark(out).and_then(|()| pddl.write_problem(out))
    })?;
    Ok(format!("Wrote {} and {}.", shown(&domain), shown(&problem)))
}
