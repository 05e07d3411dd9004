//! `plan encodings`: lists the built-in recipes, prints one to start a file from, or tests an encoder.

use std::io::Write;

use clap::Args;
use pegplan_base::units;
use pegplan_planning::{EncoderTest, Printer, Recipe};
use serde_json::json;

use crate::cli::shared::exit::{Exit, Failure};
use crate::cli::shared::session::{NO_TIMEOUT, Session};

const CHANGES: &str = "
Change a key with +KEY=VALUE, as in --encoding parallel+at-most-one=ladder, or save a recipe with
`plan encodings parallel > mine.toml`, edit it, and give --encoding mine.toml.";
const SWITCHES: &str =
    "reachability, invariants, pagoda, landmarks, symmetry, earliest, incremental    true, false";

#[derive(Args)]
pub(crate) struct EncodingsArgs {
    /// Print this recipe as TOML; with --test, give the encoder its formulas [default: sequential]
    #[arg(value_name = "NAME|FILE")]
    encoding: Option<String>,
    /// Try this encoder on small random tasks against plain search, and show the smallest that it gets wrong
    #[arg(long, value_name = "COMMAND")]
    test: Option<String>,
    /// Try so many tasks
    #[arg(long, value_name = "N", requires = "test", default_value_t = 60, value_parser = units::positive)]
    tasks: usize,
    /// Try only tasks with no conditional effects, derived facts, constraints, or goals that count or choose
    #[arg(long, requires = "test")]
    strips: bool,
}

fn test(command: &str, args: &EncodingsArgs, session: &mut Session) -> Result<Exit, Failure> {
    let printer = Printer::of_command(command)?;
    let test = EncoderTest {
        printer: &printer.ok_or(Failure::bad_input("--test needs a command, such as cat"))?,
        recipe: &Recipe::load(args.encoding.as_deref().unwrap_or("sequential"))?,
        tasks: args.tasks,
        is_strips: args.strips,
        seed: session.seed,
    };
    let report = session.search(NO_TIMEOUT, |limits| test.run(&limits.start()))?;
    match session.json {
        true => session.print_json(&report)?,
        false => write!(session.out, "{report}")?,
    }
    Ok(if report.passed { Exit::Answered } else { Exit::ProvenNo })
}

pub(crate) fn run(args: &EncodingsArgs, session: &mut Session) -> Result<Exit, Failure> {
    if let Some(command) = &args.test {
        return test(command, args, session);
    }
    let one = args.encoding.as_deref().map(Recipe::load).transpose()?;
    let recipes = one.as_ref().map_or(Recipe::built_in(), std::slice::from_ref);
    if session.json {
        let records: Vec<_> = recipes.iter().map(Recipe::record).collect();
        session.print_json(&json!({ "encodings": records }))?;
    } else if let Some(recipe) = &one {
        write!(session.out, "{}", recipe.to_toml())?;
    } else {
        for recipe in recipes {
            writeln!(session.out, "{:<12}{}", recipe.name, recipe.description)?;
        }
        writeln!(session.out, "{CHANGES}")?;
        for (key, values) in Recipe::CHOICES {
            writeln!(session.out, "  {key:<14}{}", values.join(", "))?;
        }
        writeln!(session.out, "  {SWITCHES}")?;
    }
    Ok(Exit::Answered)
}
