//! `plan generate`: makes puzzles.

use std::io::{self, IsTerminal, Write};

use clap::Args;
use pegplan_base::Stop;
use pegplan_base::storage::{Format, is_standard_output};
use pegplan_base::system::cleanup::paused;
use pegplan_base::text::counted;
use pegplan_solitaire::question::Generate;
use pegplan_solitaire::render;

use crate::cli::shared::exit::{Exit, Failure, refuse_if, stop_advice, unless_closed};
use crate::cli::shared::files::{self, Output};
use crate::cli::shared::session::{Session, StandardOutput, remark};

/// More would be too small to read on any paper.
const MOST_PER_SHEET: usize = 1000;

#[derive(Args)]
#[command(
    mut_args = |arg| match arg.get_id().as_str() {
        "start" | "vacant" | "start_file" | "puzzle" => arg.hide(true),
        "goal" => arg.help("End every puzzle on exactly these holes [default: each on one peg, anywhere]"),
        _ => arg,
    },
    after_help = "On a terminal the puzzles are drawn. Otherwise, or with --json, each is a line that `plan batch` reads.
Another --seed gives others.
If fewer exist than were asked for, all are printed and the exit code is 1.

Examples:
  plan generate --board english --pegs 12 --count 50 --unique
  plan generate --board hexagon5 --pegs 30 --symmetric --no-rating
  plan generate --pegs 9 --goal 44 --grade easy | plan batch
  plan generate --board triangle5 --pegs 8 --count 12 --svg sheet.svg"
)]
pub(crate) struct GenerateArgs {
    /// Also draw a printable sheet of the puzzles, with the answers apart at its foot
    #[arg(long, value_name = "FILE", value_parser = Output::of(Format::Svg))]
    svg: Option<Output>,
    /// The heading of the sheet [default: the board]
    #[arg(long, value_name = "TEXT", requires = "svg")]
    title: Option<String>,
    #[command(flatten)]
    question: Generate,
}

pub(crate) fn run(args: &GenerateArgs, session: &mut Session) -> Result<Exit, Failure> {
    let reply = session.ask(&args.question)?;
    let is_drawing_only = args.svg.as_deref().is_some_and(is_standard_output);
    let fault = "--svg and --json cannot both go to standard output; name a file";
    refuse_if(session.json && is_drawing_only, fault)?;
    let most = counted(MOST_PER_SHEET as u64, "puzzle");
    let is_crowded = args.svg.is_some() && reply.wanted() > MOST_PER_SHEET;
    refuse_if(is_crowded, format!("a sheet holds at most {most}; lower --count"))?;

    let (mut found, mut drawn) = (0, Vec::new());
    let stop = session.asking(|asker| -> io::Result<Option<Stop>> {
        for puzzle in reply.puzzles(asker) {
            let puzzle = match puzzle {
                Ok(puzzle) => puzzle,
                Err(stop) => return Ok(Some(stop)),
            };
            found += 1;
            if !is_drawing_only {
                let is_for_a_person = !session.json && io::stdout().is_terminal();
                let text = if is_for_a_person {
                    render::terminal::puzzle(found, &puzzle)
                } else {
                    puzzle.to_json()
                };
                let write = || StandardOutput.write_all((text + "\n").as_bytes());
                // On a terminal, the progress bar makes way.
                let written = if io::stdout().is_terminal() { paused(write) } else { write() };
                // The sheet is still wanted when the reader of the lines has left.
                if args.svg.is_some() { unless_closed(written) } else { written }?;
            }
            drawn.extend(args.svg.is_some().then_some(puzzle));
        }
        Ok(None)
    })?;

    if let (Some(path), Some(first)) = (&args.svg, drawn.first()) {
        let usual = || format!("Puzzles on {}", first.problem().board().described());
        let title = args.title.clone().unwrap_or_else(usual);
        let sheet = render::worksheet(&title, &drawn);
        files::write(path, &mut session.out, |file| file.write_all(sheet.as_bytes()))?;
    }
    let Some(record) = reply.shortfall(found, stop) else { return Ok(Exit::Answered) };
    let so_far = counted(found as u64, "puzzle");
    remark(match stop {
        Some(stop) => format!("Unknown: {}. Found so far: {so_far}.", stop_advice(stop)),
        None => reply.generator.shortfall(found),
    });
    // After puzzles, a line that is none would trip up their reader.
    if session.json && found == 0 {
        session.print_json(&record)?;
    }
    Ok(stop.map_or(Exit::ProvenNo, Exit::from))
}
