//! One placement, found or checked, for people or as JSON.

use std::io::Write;

use pegplan_queens::question::{Checked, SolveReply};
use pegplan_queens::records::PlacementRecord;
use pegplan_queens::{Answer, Outcome, Problem};

use super::drawing::ChessboardArgs;
use crate::cli::shared::drawings::DrawingArgs;
use crate::cli::shared::driver::PuzzleCommand;
use crate::cli::shared::exit::{Exit, Failure, stop_advice};
use crate::cli::shared::session::Session;

const LEGAL: &str = "Legal: no two queens attack each other.";

impl PuzzleCommand for Problem {
    type Style = ChessboardArgs;

    fn style(drawings: &DrawingArgs) -> Result<ChessboardArgs, Failure> {
        drawings.refuse(&["--html"], "for queens; use --svg")?;
        let DrawingArgs { show, unicode, svg, .. } = drawings.clone();
        Ok(ChessboardArgs { show, unicode, svg })
    }

    fn print(
        &self,
        answer: &Answer,
        args: &ChessboardArgs,
        session: &mut Session,
    ) -> Result<(), Failure> {
        let record = PlacementRecord::new(self, answer);
        let summary = match answer.outcome() {
            Outcome::Solved(_) => LEGAL.into(),
            Outcome::Impossible(reason) => format!("Impossible. {reason}"),
            Outcome::Unknown(stop) => format!("Unknown: {stop}."),
        };
        if session.json {
            session.print_json(&record)?;
        } else if !args.takes_standard_output() {
            match answer.outcome() {
                Outcome::Solved(placement) => writeln!(session.out, "{placement}")?,
                Outcome::Impossible(_) => writeln!(session.out, "{summary}")?,
                Outcome::Unknown(stop) => {
                    writeln!(session.out, "Unknown: {}.", stop_advice(*stop))?
                }
            }
            record.tries_line().map_or(Ok(()), |line| writeln!(session.out, "{line}"))?;
        }
        args.draw(self, answer.placement(), &summary, session)
    }
}

/// Prints whether `candidate` solves `problem`, and returns the exit code for that.
pub(super) fn print_check(
    reply: &SolveReply,
    Checked { candidate, placement, fault }: &Checked,
    args: &ChessboardArgs,
    session: &mut Session,
) -> Result<Exit, Failure> {
    let problem = &reply.problem;
    let summary = fault
        .map_or(LEGAL.into(), |fault| format!("Illegal: {}.", candidate.describe(fault, problem)));
    if session.json {
        session.print_reply(reply)?;
    } else if !args.takes_standard_output() {
        writeln!(session.out, "{summary}")?;
    }
    args.draw(problem, placement.as_ref(), &summary, session)?;
    Ok(if fault.is_some() { Exit::ProvenNo } else { Exit::Answered })
}
