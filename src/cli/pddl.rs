//! `plan pddl`: plans for a PDDL problem, or checks a plan.

use std::cell::Cell;
use std::io::Write;
use std::path::Path;

use clap::Args;
use pegplan_base::storage::{self, Usage, is_standard_output};
use pegplan_base::text::shown;
use pegplan_pddl::question::{Solve, SolveReply};
use pegplan_pddl::{Answer, Problem};
use pegplan_planning::{Domain, UNCONFIRMED};
use pegplan_question::{Asker, BetterPlan, Question, excludes};

use super::shared::ask::for_export;
use super::shared::drawings::DrawingArgs;
use super::shared::driver::{PuzzleCommand, drive};
use super::shared::exit::{Exit, Failure, stop_advice, unless_closed};
use super::shared::export::ExportArgs;
use super::shared::files::{self, Output};
use super::shared::session::{NO_TIMEOUT, Session};

const EXAMPLES: &str = "\
It reads STRIPS, types, ADL, derived predicates, numbers and metrics, and prints a competition plan file.

Examples:
  plan pddl domain.pddl problem.pddl             A plan, or a proof that there is none
  plan pddl problem.pddl --minimize cost         The cheapest; the domain is found beside the problem
  plan pddl domain.pddl problem.pddl my.plan --improve --timeout 10
                                                 Keep the best plan so far in a file
  plan pddl domain.pddl problem.pddl --check my.plan";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(
    override_usage = "plan pddl [OPTIONS] <DOMAIN> <PROBLEM> [PLANFILE]\n       plan pddl [OPTIONS] <PROBLEM>"
)]
#[command(mut_arg("check", |flag| flag.conflicts_with_all(["planfile", "ExportArgs"])))]
#[command(mut_arg("engine", |flag| flag.help("auto mixes heuristic search (greedy) and SAT; exact is --minimize cost [default: auto]")))]
pub(crate) struct PddlArgs {
    #[command(flatten)]
    question: Solve,
    /// Write the plan here too, if there is one
    planfile: Option<Output>,
    #[command(flatten)]
    export: ExportArgs,
}

/// Writes, explains or proves a formula, or solves within a horizon.
fn export(args: &PddlArgs, session: &mut Session) -> Result<Exit, Failure> {
    let PddlArgs { question, planfile, export } = args;
    excludes(("--steps or an export", true), &question.wishes.flags()[1..])?;
    let options = for_export(session.asking(|asker| question.options(asker))?, export)?;
    let problem =
        session.asking(|asker| question.statement.problem(asker, &asker.budget(NO_TIMEOUT)))?;
    // The check of all arguments cannot know of a domain that was found and not named.
    let mut usage = Usage::default();
    problem.paths.domain_file.iter().for_each(|path| usage.reads("the domain", path.clone()));
    let ExportArgs { dimacs, task, pddl, proof, .. } = export;
    let outputs = [("--dimacs", dimacs), ("--task", task), ("--pddl", pddl), ("--proof", proof)];
    for (flag, output) in outputs {
        output.iter().for_each(|output| usage.writes(flag, output, output.format));
    }
    usage.check([None, None, None])?;
    drive(problem, options, export, planfile, session)
}

pub(crate) fn run(args: &PddlArgs, session: &mut Session) -> Result<Exit, Failure> {
    if args.export.is_given() {
        return export(args, session);
    }
    let [_, (_, improves), ..] = args.question.wishes.flags();
    let minimizes =
        || session.asking(|asker| args.question.options(asker)).is_ok_and(|it| it.least_cost);
    let file = args.planfile.as_ref().filter(|it| is_replaceable(it) && (improves || minimizes()));
    let has_failed = Cell::new(false);
    let keep = |plan: BetterPlan| {
        let Some(path) = file else { return };
        if let Err(error) = storage::replace(path, |out| out.write_all(plan.text.as_bytes()))
            && !has_failed.replace(true)
        {
            session.warn(format!(
                "warning: cannot keep the best plan so far in {}: {error}",
                shown(path)
            ));
        }
    };
    let on_plan = file.and(Some(&keep as &dyn Fn(_)));
    let reply = session.asking(|asker| {
        args.question.answer(&Asker { limits: asker.limits.clone(), on_plan, ..*asker })
    });
    match reply? {
        SolveReply::Planned(answer) => {
            print(&answer, args.planfile.as_ref(), session)?;
            Ok(Exit::of(Problem::ending(&answer)))
        }
        SolveReply::Checked(found) => {
            unless_closed(match session.json {
                true => session.print_json(&found),
                false => writeln!(session.out, "{}", found.message()),
            })?;
            Ok(if found.is_valid() { Exit::Answered } else { Exit::ProvenNo })
        }
    }
}

impl PuzzleCommand for Problem {
    /// The file to which a plan goes as well.
    type Style = Option<Output>;

    fn style(drawings: &DrawingArgs) -> Result<Self::Style, Failure> {
        drawings.refuse(&["--show", "--svg", "--html"], "for PDDL").map(|()| None)
    }

    fn print(
        &self,
        answer: &Answer,
        file: &Self::Style,
        session: &mut Session,
    ) -> Result<(), Failure> {
        print(answer, file.as_ref(), session)
    }
}

/// Whether it is a file, and not a stream to which each plan would be added.
fn is_replaceable(path: &Path) -> bool {
    !is_standard_output(path) && !storage::is_written_in_place(path)
}

fn print(answer: &Answer, file: Option<&Output>, session: &mut Session) -> Result<(), Failure> {
    let file = file.filter(|path| !is_standard_output(path));
    let written = file.map_or(Ok(()), |file| write_plans(answer, file, session));
    // A file that cannot be written is no reason to lose the plan.
    unless_closed(report(answer, session))?;
    written
}

fn write_plans(answer: &Answer, file: &Output, session: &mut Session) -> Result<(), Failure> {
    let listed = if is_replaceable(file) { answer.plans() } else { &[] };
    let next = file.numbered(listed.len() + 1);
    if !listed.is_empty() && next.exists() {
        session.warn(format!("warning: {} is left from another run", shown(&next)));
    }
    let best = answer.outcome().plan().map(|plan| (file.to_path_buf(), plan));
    let mut all = best.into_iter().chain((1..).map(|number| file.numbered(number)).zip(listed));
    all.try_for_each(|(path, plan)| {
        files::write(&path, &mut session.out, |out| write!(out, "{plan}"))
    })
}

fn report(answer: &Answer, session: &mut Session) -> std::io::Result<()> {
    if session.json {
        return session.print_json(&answer.record());
    }
    let doubts =
        [answer.message_with(stop_advice), answer.is_unconfirmed().then(|| UNCONFIRMED.into())];
    let mut notes = doubts.into_iter().flatten().chain(answer.assurances());
    notes.try_for_each(|note| writeln!(session.out, "; {note}"))?;
    match answer.plans() {
        [] | [_] => answer.outcome().plan().map_or(Ok(()), |plan| write!(session.out, "{plan}")),
        plans => (1..).zip(plans).try_for_each(|(number, plan)| {
            write!(session.out, "; Plan {number} of {}\n{plan}", plans.len())
        }),
    }
}
