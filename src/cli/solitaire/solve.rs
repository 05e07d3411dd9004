//! Plain `plan`: finds the jumps.

use clap::Args;

use super::export::SolitaireExportArgs;
use super::method::MethodArgs;
use super::position::PositionArgs;
use super::report::{self, ReportArgs};
use crate::cli::exit::{Exit, Failure};
use crate::cli::session::Session;

#[derive(Args)]
pub(in crate::cli) struct SolveArgs {
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    method: MethodArgs,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    export: SolitaireExportArgs,
}

pub(in crate::cli) fn run(args: &SolveArgs, session: &mut Session) -> Result<Exit, Failure> {
    let stated = args.position.resolve()?;
    // A clash between outputs is refused before the search, not after it.
    args.report.drawings.takes_standard_output(session)?;
    if args.export.is_asked() {
        return args.export.run(stated, &args.method, &args.report, session);
    }
    let options = args.method.options()?;
    let answer = session.search(args.method.default_timeout(), |limits| {
        stated.problem.solve(&options.limits(limits))
    })?;
    report::print(&answer, stated.note, &args.report, session)
}
