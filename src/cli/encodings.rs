//! `plan encodings`: lists the built-in recipes, or prints one to start a file from.

use std::io::Write;

use clap::Args;
use pegplan_planning::Recipe;
use serde_json::json;

use crate::cli::shared::exit::{Exit, Failure};
use crate::cli::shared::session::Session;

const CHANGES: &str = "
Change a key with +KEY=VALUE, as in --encoding parallel+at-most-one=ladder, or save a recipe with
`plan encodings parallel > mine.toml`, edit it, and give --encoding mine.toml.";
const SWITCHES: &str =
    "reachability, invariants, pagoda, landmarks, symmetry, earliest, incremental    true, false";

#[derive(Args)]
pub(crate) struct EncodingsArgs {
    /// Print this recipe as TOML
    #[arg(value_name = "NAME|FILE")]
    encoding: Option<String>,
}

pub(crate) fn run(args: &EncodingsArgs, session: &mut Session) -> Result<Exit, Failure> {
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
