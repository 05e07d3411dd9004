//! `--dimacs`, `--pddl` and `--proof`, for any puzzle.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use clap::Args;
use serde_json::{Map, Value, json};

use crate::Stop;
use crate::cli::exit::{Exit, Failure, stop_advice};
use crate::cli::files::{self, Output};
use crate::cli::session::{NO_TIMEOUT, PLAN_TIMEOUT, Session, StandardOutput, remark};
use crate::cli::stream::time_left;
use crate::experiment::Instance;
use crate::limits::format_size;
use crate::planning::{Export, Pddl, Recipe, SatOptions, Task};
use crate::storage::{Format, PDDL_FILES};
use crate::text::{counted, shown};

/// Steps that hold many actions seldom need more than this many of them.
const AMPLE_HORIZON: usize = 8;

/// A need beyond this is no size to ask of `--memory`.
const LARGEST_MACHINE: u64 = 1 << 40;

#[derive(Args, Clone)]
#[command(next_help_heading = "SAT")]
pub(in crate::cli) struct ExportArgs {
    /// Write the formula instead of solving; `plan decode` reads a solver's answer to it
    #[arg(long, value_name = "FILE", value_parser = Output::of(Format::Dimacs))]
    pub(in crate::cli) dimacs: Option<Output>,
    /// The formula's horizon [default: one at which unsatisfiable means impossible]
    #[arg(long, value_name = "N", requires = "dimacs", allow_negative_numbers = true)]
    steps: Option<usize>,
    /// Write domain.pddl and problem.pddl into this folder instead of solving
    #[arg(long, value_name = "DIR", value_parser = Output::of(Format::PddlFolder))]
    pub(in crate::cli) pddl: Option<Output>,
    /// If the result is impossible, write a DRAT proof for the formula that --dimacs writes
    #[arg(long, value_name = "FILE", value_parser = Output::of(Format::Drat))]
    pub(in crate::cli) proof: Option<Output>,
}

impl ExportArgs {
    pub(in crate::cli) fn is_asked(&self) -> bool {
        self.dimacs.is_some() || self.pddl.is_some() || self.proof.is_some()
    }

    /// Whether a file goes to standard output, which then has no room for the answer.
    pub(in crate::cli) fn takes_standard_output(&self) -> bool {
        [&self.dimacs, &self.proof]
            .into_iter()
            .flatten()
            .any(|path| files::is_standard_stream(path))
    }

    /// Writes the formula and the PDDL, if asked. Returns the exit code if that is all there is to
    /// do, and `None` if the puzzle is to be solved.
    pub(in crate::cli) fn write(
        &self,
        instance: &Instance,
        options: &SatOptions,
        session: &mut Session,
    ) -> Result<Option<Exit>, Failure> {
        if self.dimacs.is_none() && self.pddl.is_none() {
            return Ok(None);
        }
        let mut report = Map::from_iter([("status".into(), "written".into())]);
        // Ctrl-C is put off so that no draft of a file is left behind.
        let sentences = session.search(NO_TIMEOUT, |limits| -> Result<_, Failure> {
            let budget = limits.start();
            let task = instance.task(&budget).map_err(|stop| {
                Failure::new(stop.into(), format!("nothing was written: {}", stop_advice(stop)))
            })?;
            let mut sentences = Vec::new();
            if let Some(folder) = &self.pddl {
                sentences.push(write_pddl(&task, folder)?);
                report.insert("pddl".into(), folder.to_string_lossy().into());
            }
            if let Some(path) = &self.dimacs {
                let recipe = &options.recipe;
                let horizon = self.horizon(&task, recipe)?;
                let export = Export::new(&task, recipe, horizon, &budget)
                    .map_err(|stop| unbuilt(stop, horizon))?;
                let content = |out: &mut dyn Write| export.write(&instance.to_json(), out);
                if files::deliver(path, &mut io::BufWriter::new(StandardOutput), content)? {
                    sentences.push(self.describe(
                        path,
                        &task,
                        recipe,
                        horizon,
                        &export,
                        &mut report,
                    ));
                }
            }
            Ok(sentences)
        })?;
        if self.proof.is_some() || self.takes_standard_output() {
            sentences.iter().for_each(remark);
        } else if session.json {
            session.print_json(&report)?;
        } else {
            sentences.iter().try_for_each(|sentence| writeln!(session.out, "{sentence}"))?;
        }
        Ok(self.proof.is_none().then_some(Exit::Answered))
    }

    /// Writes the proof, if asked, that `impossible` has no plan; `None` says that the answer was
    /// something else. The search before it took `spent` of the timeout.
    pub(in crate::cli) fn prove(
        &self,
        impossible: Option<&Instance>,
        options: &SatOptions,
        spent: Duration,
        session: &mut Session,
    ) -> Result<(), Failure> {
        let Some(path) = &self.proof else { return Ok(()) };
        crate::cli::exit::unless_closed(session.out.flush())?;
        let Some(instance) = impossible else {
            remark("note: no proof was written, as nothing was found impossible");
            return Ok(());
        };
        let timeout = time_left(session.timeout_or(PLAN_TIMEOUT), spent);
        // The answer stands, so running out of time here is a file not written, not an unknown.
        let unwritten = |stop| {
            let exit = if stop == Stop::Cancelled { Exit::Interrupted } else { Exit::Broken };
            Failure::new(exit, format!("the proof was not written: {}", stop_advice(stop)))
        };
        session.search_for(timeout, |limits| {
            let budget = limits.start();
            let task = instance.task(&budget).map_err(unwritten)?;
            let horizon = self.horizon(&task, &options.recipe)?;
            let export =
                Export::new(&task, &options.recipe, horizon, &budget).map_err(unwritten)?;
            let mut stopped = None;
            let written = files::write(path, &mut StandardOutput, |out| {
                match export.refute(out, &budget)? {
                    Ok(true) => Ok(()),
                    Ok(false) => Err(io::Error::other("the formula is satisfiable")),
                    Err(stop) => Err(io::Error::other(*stopped.insert(stop))),
                }
            });
            stopped.map_or(written, |stop| Err(unwritten(stop)))
        })
    }

    fn horizon(&self, task: &Task, recipe: &Recipe) -> Result<usize, Failure> {
        self.steps.or(recipe.steps.complete_horizon(task)).ok_or_else(|| {
            Failure::bad_input(
                "no horizon is known to cover every plan here; give one with --steps",
            )
        })
    }

    /// Says what was written, in a sentence and in `report`, and remarks on a poor horizon.
    fn describe(
        &self,
        path: &Path,
        task: &Task,
        recipe: &Recipe,
        horizon: usize,
        export: &Export,
        report: &mut Map<String, Value>,
    ) -> String {
        let complete = recipe.steps.complete_horizon(task).is_some_and(|least| horizon >= least);
        if self.steps.is_none() && horizon > AMPLE_HORIZON && !recipe.steps.hold_one_action() {
            remark(format!(
                "note: {horizon} steps make unsatisfiable a proof, but a plan is far easier to find with the fewest --steps that allow one; solving with -vv shows how many that is"
            ));
        }
        let (variables, clauses) = (export.formula().variables(), export.formula().clause_count());
        let keys = json!({
            "dimacs": path.to_string_lossy(), "encoding": recipe.name, "horizon": horizon,
            "complete": complete, "variables": variables, "clauses": clauses,
        });
        report.extend(keys.as_object().cloned().unwrap_or_default());
        format!(
            "Wrote {}: {} and {} for {}. Unsatisfiable would {}.",
            if files::is_standard_stream(path) { "the formula".into() } else { shown(path) },
            counted(variables as u64, "variable"),
            counted(clauses as u64, "clause"),
            counted(horizon as u64, &format!("{} step", recipe.name)),
            if complete { "mean impossible" } else { "prove nothing, as a plan may need more" },
        )
    }
}

fn unbuilt(stop: Stop, horizon: usize) -> Failure {
    let advice = match stop {
        Stop::Memory { needed } => format!(
            "there is not enough memory for {}; give fewer with --steps, or raise --memory{}",
            counted(horizon as u64, "step"),
            match needed {
                ..LARGEST_MACHINE => format!(" to about {}", format_size(needed)),
                _ => String::new(),
            }
        ),
        _ => stop_advice(stop),
    };
    Failure::new(stop.into(), format!("the formula was not built: {advice}"))
}

fn write_pddl(task: &Task, folder: &Path) -> Result<String, Failure> {
    if files::is_standard_stream(folder) {
        return Err(Failure::bad_input("--pddl writes two files, so it needs a folder and not -"));
    }
    let pddl = Pddl::new(task).ok_or_else(|| Failure::bad_input("PDDL cannot state this goal"))?;
    std::fs::create_dir_all(folder).map_err(|error| {
        Failure::new(Exit::Broken, format!("cannot make the folder {}: {error}", shown(folder)))
    })?;
    let [domain, problem] = PDDL_FILES.map(|name| folder.join(name));
    files::write(&domain, &mut io::sink(), |out| pddl.write_domain(out))?;
    files::write(&problem, &mut io::sink(), |out| pddl.write_problem(out))?;
    Ok(format!("Wrote {} and {}.", shown(&domain), shown(&problem)))
}
