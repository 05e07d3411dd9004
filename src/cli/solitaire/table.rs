//! `plan table`: every game from one vacancy to one peg.

use std::io::{self, Write};

use clap::Args;
use itertools::Itertools;
use pegplan_base::storage::Format;
use pegplan_base::text::counted;
use pegplan_base::{Outcome, storage};
use pegplan_solitaire::notation::written_moves;
use pegplan_solitaire::question::Tabulate;
use pegplan_solitaire::table::{Game, Table};

use crate::cli::shared::exit::{Exit, Failure, refuse_if, stop_advice};
use crate::cli::shared::files::{self, Output};
use crate::cli::shared::session::{Session, remark};

/// The flags of a problem that a table refuses, and so does not list.
const ONE_GAME: [&str; 6] = ["start", "vacant", "start_file", "puzzle", "goal", "goal_file"];

#[derive(Args)]
#[command(
    after_help = "Games that the class rules out are left out, and mirror images are listed once.
A game and its reverse are two.

Examples:
  plan table --board english                    Which of its games can be won
  plan table --board english --minimize moves   And in how few moves
  plan table --board triangle6 --csv games.csv  With a solution for each"
)]
#[command(mut_args = |flag| if ONE_GAME.contains(&flag.get_id().as_str()) { flag.hide(true) } else { flag })]
pub(crate) struct TableArgs {
    /// Write the table as CSV, with a solution for each game
    #[arg(long, value_name = "FILE", value_parser = Output::of(Format::Csv))]
    #[arg(num_args = 0..=1, default_missing_value = "-")]
    csv: Option<Output>,
    #[command(flatten)]
    question: Tabulate,
}

pub(crate) fn run(args: &TableArgs, session: &mut Session) -> Result<Exit, Failure> {
    let is_csv_only = args.csv.as_deref().is_some_and(storage::is_standard_output);
    let fault = "--json and --csv cannot both go to standard output; give --csv a file";
    refuse_if(is_csv_only && session.json, fault)?;
    let table = session.ask(&args.question)?;
    let advice = table.stop().map(|stop| format!("Unknown: {}.", stop_advice(stop)));
    if is_csv_only {
        advice.iter().for_each(remark);
    } else if session.json {
        session.print_reply(&table)?;
    } else {
        write_text(&table, &mut session.out)?;
        advice.iter().try_for_each(|advice| writeln!(session.out, "{advice}"))?;
    }
    if let Some(path) = &args.csv {
        files::write(path, &mut session.out, |out| write_csv(&table, out))?;
    }
    Ok(table.stop().map_or(Exit::Answered, Exit::from))
}

fn write_text(table: &Table, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "On {}, from one vacancy to one peg.", table.board.described())?;
    if table.games.is_empty() {
        return writeln!(out, "The class rules out every such game.");
    }
    writeln!(out, "\nVacant  Goal    Result")?;
    for game in &table.games {
        let moves = counted(game.moves().unwrap_or(0) as u64, "move");
        let result = match (&game.outcome, game.lower_bound) {
            (Outcome::Solved(_), _) if table.has_fewest_moves => moves,
            (Outcome::Solved(_), _) => "solvable".into(),
            (Outcome::Impossible(()), _) => "impossible".into(),
            (Outcome::Unknown { best: None, .. }, _) => "unknown".into(),
            (_, Some(least @ 2..)) => format!("unknown: {least} to {moves}"),
            _ => format!("unknown: at most {moves}"),
        };
        writeln!(out, "{:<7} {:<7} {result}", game.vacant.to_string(), game.goal.to_string())?;
    }
    let games = counted(table.games.len() as u64, "game");
    write!(out, "\nSolvable: {} of the {games} that the class allows", table.solvable())?;
    let is_open = |game: &&Game| matches!(game.outcome, Outcome::Unknown { best: None, .. });
    match table.games.iter().filter(is_open).count() {
        0 => writeln!(out, "."),
        open => writeln!(out, ", with {open} undecided."),
    }
}

fn write_csv(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    // The writer's errors hide a closed pipe, so it writes to memory.
    let mut rows = csv::Writer::from_writer(Vec::new());
    rows.write_record(["vacant", "goal", "status", "moves", "lower_bound", "solution"])?;
    for game in &table.games {
        let holes = [game.vacant, game.goal].map(|hole| hole.to_string());
        let solution = written_moves(game.jumps()).join(" ");
        rows.serialize((holes, game.outcome.status(), game.moves(), game.lower_bound, solution))?;
    }
    out.write_all(&rows.into_inner().map_err(|error| error.into_error())?)
}
