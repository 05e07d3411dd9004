//! `plan pddl`: plans for a PDDL problem, or checks a plan.

mod args;

use std::io::Write;
use std::path::Path;
use std::time::Instant;

use args::PddlArgs;
use pegplan_base::Error;
use pegplan_pddl::{Answer, Problem};
use pegplan_planning::UNCONFIRMED;

use super::shared::drawings::DrawingArgs;
use super::shared::driver::{PuzzleCommand, drive};
use super::shared::exit::{Exit, Failure, stop_advice, unless_closed};
use super::shared::files::{self, Output};
use super::shared::session::{NO_TIMEOUT, Session, remark};

impl PuzzleCommand for Problem {
    type Args = PddlArgs;
    /// The file to which a plan goes as well.
    type Style = Option<Output>;

    fn run(args: &PddlArgs, session: &mut Session) -> Result<Exit, Failure> {
        let (options, started) = (args.options()?, Instant::now());
        let (domain, problem) = args.inputs();
        let read =
            session.search(NO_TIMEOUT, |limits| Self::load(domain, problem, &limits.start()));
        let problem = match read {
            Err(Error::Stopped(stop)) if args.check.is_none() => {
                report(&Answer::unread(stop, options.engine, started.elapsed()), session)?;
                return Ok(stop.into());
            }
            read => read?,
        };
        problem.warnings().iter().for_each(|doubt| remark(format_args!("warning: {doubt}")));
        args.guard_outputs(&problem)?;
        match &args.check {
            Some(plan) => check(&problem, plan, session),
            None => {
                drive(problem, options.seed(session.seed), &args.export, &args.planfile, session)
            }
        }
    }

    fn style(drawings: &DrawingArgs) -> Result<Self::Style, Failure> {
        drawings.refuse(&["--show", "--svg", "--html"], "for PDDL").map(|()| None)
    }

    fn print(
        &self,
        answer: &Answer,
        file: &Self::Style,
        session: &mut Session,
    ) -> Result<(), Failure> {
        answer.warnings().iter().for_each(|doubt| remark(format_args!("warning: {doubt}")));
        let file = file.as_ref().filter(|path| !pegplan_base::storage::is_standard_output(path));
        let written = file.zip(answer.outcome().plan()).map_or(Ok(()), |(path, plan)| {
            files::write(path, &mut session.out, |out| write!(out, "{plan}"))
        });
        // A file that cannot be written is no reason to lose the plan.
        unless_closed(report(answer, session))?;
        written
    }
}

fn report(answer: &Answer, session: &mut Session) -> std::io::Result<()> {
    if session.json {
        return session.print_json(&answer.record());
    }
    let plan = answer.outcome().plan();
    let notes = [
        answer.message_with(stop_advice),
        answer.is_unconfirmed().then(|| UNCONFIRMED.into()),
        plan.filter(|plan| plan.is_optimal()).map(|_| "No plan costs less.".into()),
    ];
    notes.iter().flatten().try_for_each(|note| writeln!(session.out, "; {note}"))?;
    plan.map_or(Ok(()), |plan| write!(session.out, "{plan}"))
}

fn check(problem: &Problem, plan: &Path, session: &mut Session) -> Result<Exit, Failure> {
    let found = session.search(NO_TIMEOUT, |limits| problem.check_file(plan, &limits.start()))?;
    unless_closed(if session.json {
        session.print_json(&found)
    } else {
        writeln!(session.out, "{}", found.message())
    })?;
    Ok(if found.is_valid() { Exit::Answered } else { Exit::ProvenNo })
}
