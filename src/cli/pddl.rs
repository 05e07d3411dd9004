//! `plan pddl`: plans for a PDDL problem, or checks a plan.

use std::cell::Cell;
use std::io::{self, Write};
use std::path::Path;

use clap::Args;
use pegplan_base::Outcome;
use pegplan_base::storage::{self, Format, Usage, is_standard_output};
use pegplan_base::text::{counted, shown};
use pegplan_pddl::question::{Documents, Extras, Found, Solve, SolveReply};
use pegplan_pddl::{Answer, Problem, Reason};
use pegplan_planning::{Domain, UNCONFIRMED};
use pegplan_question::{Asker, BetterPlan, Reply, excludes};

use super::shared::ask::for_export;
use super::shared::drawings::DrawingArgs;
use super::shared::driver::{PuzzleCommand, drive};
use super::shared::exit::{Exit, Failure, refuse_if, stop_advice, unless_closed};
use super::shared::export::ExportArgs;
use super::shared::files::{self, Output};
use super::shared::session::{NO_TIMEOUT, Session, remark};

const EXAMPLES: &str = "\
It reads ADL, derived predicates, numbers, durative actions and constraints, and prints a plan file.

Examples:
  plan pddl domain.pddl problem.pddl             A plan, or a proof that there is none
  plan pddl problem.pddl --minimize cost         The cheapest; the domain is found beside it
  plan pddl domain.pddl problem.pddl my.plan --improve --timeout 10
                                                 Keep the best plan so far in a file
  plan pddl domain.pddl problem.pddl --check my.plan --show
  plan pddl domain.pddl problem.pddl --why       What stands in the way, if there is no plan
  plan pddl --lint domain.pddl";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(
    override_usage = "plan pddl [OPTIONS] <DOMAIN> <PROBLEM> [PLANFILE]\n       plan pddl [OPTIONS] <PROBLEM>"
)]
#[command(mut_arg("check", |flag| flag.conflicts_with_all(["planfile", "ExportArgs"])))]
#[command(mut_arg("lint", |flag| flag.conflicts_with("planfile")))]
#[command(mut_arg("engine", |flag| flag.help("auto mixes heuristic search (greedy) and SAT; exact is --minimize cost [default: auto]")))]
pub(crate) struct PddlArgs {
    #[command(flatten)]
    question: Solve,
    /// Write the plan here too, if there is one
    planfile: Option<Output>,
    /// If there is no plan, write a proof that `plan verify` checks with no search
    #[arg(long, help_heading = "Understanding a model", value_name = "FILE", value_parser = Output::of(Format::Certificate))]
    certificate: Option<Output>,
    /// Draw the plan: as a timeline if it is temporal, and else as which steps depend on which
    #[arg(long, help_heading = "Understanding a model", value_name = "FILE", value_parser = Output::of(Format::Svg))]
    svg: Option<Output>,
    /// Write a web page that steps through the plan with its state
    #[arg(long, help_heading = "Understanding a model", value_name = "FILE", value_parser = Output::of(Format::Html))]
    html: Option<Output>,
    #[command(flatten)]
    export: ExportArgs,
}

impl PddlArgs {
    fn documents(&self) -> Documents {
        Documents {
            certificate: self.certificate.is_some(),
            svg: self.svg.is_some(),
            html: self.html.is_some(),
        }
    }
}

/// Writes, explains or proves a formula, or solves within a horizon.
fn export(args: &PddlArgs, session: &mut Session) -> Result<Exit, Failure> {
    let PddlArgs { question, planfile, export, .. } = args;
    let others =
        [&question.wishes.flags()[1..], &question.insights.flags(), &args.documents().flags()];
    excludes(("--steps or an export", true), &others.concat())?;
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
    let outputs = [&args.certificate, &args.svg, &args.html];
    let streams = outputs.iter().copied().flatten().filter(|path| is_standard_output(path)).count();
    refuse_if(
        streams + usize::from(session.json) > 1,
        "only one of --certificate, --svg, --html and --json can go to standard output; name a file",
    )?;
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
    let mut reply = session.asking(|asker| {
        let asker = Asker { limits: asker.limits.clone(), on_plan, ..*asker };
        args.question.answer_with(args.documents(), &asker)
    })?;
    let Extras { certificate, svg, html, fault, .. } = &mut reply.extras;
    let (mut written, fault) = (Ok(()), fault.take());
    for (path, text) in outputs.into_iter().zip([certificate, svg, html]) {
        match (path, text.take()) {
            (Some(path), Some(text)) => {
                written = written
                    .and(files::write(path, &mut session.out, |out| out.write_all(text.as_bytes())))
            }
            (Some(path), None) if path.format != Format::Certificate => {
                session.warn(format!("warning: there is no plan to draw in {}", shown(path)))
            }
            (Some(path), None) if fault.is_none() => session.warn(format!(
                "warning: no proof goes to {}, since the answer is not a no",
                shown(path)
            )),
            _ => {}
        }
    }
    let exit = match &reply.found {
        Found::Planned(answer) => {
            written = written.and(write_plans(answer, args.planfile.as_ref(), session));
            Exit::of(Problem::ending(answer))
        }
        Found::Checked(found) if !found.is_valid() => Exit::ProvenNo,
        Found::Linted(found) if !found.errors.is_empty() => Exit::BadInput,
        _ => Exit::Answered,
    };
    // A file that cannot be written is no reason to lose the plan.
    if session.json {
        let json = session.asking(|asker| reply.to_json(asker))?;
        unless_closed(writeln!(session.out, "{json}"))?;
    } else if streams == 0 {
        unless_closed(report(&reply, &mut session.out))?;
    }
    written?;
    fault
        .inspect(|_| remark("No certificate was written."))
        .map_or(Ok(exit), |fault| Err(fault.into()))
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
        let written = write_plans(answer, file.as_ref(), session);
        unless_closed(match session.json {
            true => session.print_json(&answer.record()),
            false => report_answer(answer, &Extras::default(), &mut session.out),
        })?;
        written
    }
}

/// Whether it is a file, and not a stream to which each plan would be added.
fn is_replaceable(path: &Path) -> bool {
    !is_standard_output(path) && !storage::is_written_in_place(path)
}

fn write_plans(
    answer: &Answer,
    file: Option<&Output>,
    session: &mut Session,
) -> Result<(), Failure> {
    let Some(file) = file.filter(|path| !is_standard_output(path)) else { return Ok(()) };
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

fn report(SolveReply { found, extras }: &SolveReply, out: &mut dyn Write) -> io::Result<()> {
    match found {
        Found::Planned(answer) => report_answer(answer, extras, out),
        Found::Checked(found) => {
            report_events(extras, "", out)?;
            writeln!(out, "{}", found.message())
        }
        Found::Linted(found) => {
            found.errors.iter().for_each(|error| remark(format_args!("error: {error}")));
            found.warnings.iter().for_each(|doubt| remark(format_args!("warning: {doubt}")));
            let count = |all: &[String], noun| counted(all.len() as u64, noun);
            writeln!(
                out,
                "{} and {}.",
                count(&found.errors, "error"),
                count(&found.warnings, "warning")
            )
        }
    }
}

/// Each event after `before`, with its changes as comments.
fn report_events(extras: &Extras, before: &str, out: &mut dyn Write) -> io::Result<()> {
    extras.events.iter().flatten().try_for_each(|it| {
        writeln!(out, "{before}{}", it.event)?;
        it.changes.iter().try_for_each(|change| writeln!(out, ";   {change}"))
    })
}

/// All but the steps are comments, so that what is printed is a plan file.
fn report_answer(answer: &Answer, extras: &Extras, out: &mut dyn Write) -> io::Result<()> {
    if let Some(plan) = &extras.popf {
        return write!(out, "{plan}");
    }
    let doubts =
        [answer.message_with(stop_advice), answer.is_unconfirmed().then(|| UNCONFIRMED.into())];
    let why = match (&extras.why, answer.outcome()) {
        (Some(why), _) => why.to_string(),
        (None, Outcome::Impossible(reason)) if !matches!(reason, Reason::MaxCost { .. }) => {
            "--why finds the goals that conflict, and a change to the start that gives a plan."
                .into()
        }
        _ => String::new(),
    };
    let mut notes = doubts
        .into_iter()
        .flatten()
        .chain(answer.assurances())
        .chain(why.lines().map(String::from));
    notes.try_for_each(|note| writeln!(out, "; {note}"))?;
    let several = Some(answer.plans()).filter(|plans| plans.len() > 1);
    let plans = several.or(answer.outcome().plan().map(std::slice::from_ref));
    for (number, plan) in (1..).zip(plans.into_iter().flatten()) {
        several.iter().try_for_each(|all| writeln!(out, "; Plan {number} of {}", all.len()))?;
        writeln!(out, "{}", plan.metric_line())?;
        let mut shown = 0;
        if number == 1 && extras.events.is_some() {
            // The events of a sequential plan are its steps.
            let is_temporal = plan.makespan().is_some();
            report_events(extras, if is_temporal { "; " } else { "" }, out)?;
            shown = if is_temporal { 0 } else { plan.steps().len() };
        }
        plan.to_string().lines().skip(shown).try_for_each(|line| writeln!(out, "{line}"))?;
    }
    Ok(())
}
