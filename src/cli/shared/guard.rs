//! Refuses a command line that would lose a file.

use std::io;
use std::path::PathBuf;

use clap::{ArgMatches, FromArgMatches};
use pegplan_base::storage::{Identity, Usage, files_in_command, files_in_name};
use pegplan_base::text::comma_separated;
use pegplan_lab::design::is_built_in_name;
use pegplan_pddl::question::GivenPlan;
use pegplan_planning::MOST_PLANS;
use pegplan_solitaire::Board;

use super::files::Output;
use super::global::GlobalArgs;

pub(crate) fn check_files(command: &clap::Command, matches: &ArgMatches) -> Result<(), String> {
    let usage = files_named(command, matches);
    usage.check([
        Identity::of_stream(io::stdin()),
        Identity::of_stream(io::stdout()),
        Identity::of_stream(io::stderr()),
    ])?;
    let is_forced = GlobalArgs::from_arg_matches(matches).is_ok_and(|global| global.force);
    if is_forced { Ok(()) } else { usage.check_replaced() }
}

/// Finds every command's files from how its arguments are declared. An [`Output`] is written and a
/// `PathBuf` is read. Text is read if it is `-`, or if its value name offers a FILE or a COMMAND.
fn files_named(command: &clap::Command, matches: &ArgMatches) -> Usage {
    if let Some((name, matches)) = matches.subcommand() {
        return files_named(command.find_subcommand(name).expect("it was parsed"), matches);
    }
    let mut usage = Usage::default();
    for argument in command.get_arguments() {
        let id = argument.get_id().as_str();
        let flag = argument.get_long().map_or(format!("the {id}"), |long| format!("--{long}"));
        for output in values::<Output>(matches, id) {
            usage.writes(&flag, output, output.format);
            // A count past the limit is refused later, and must not take long here.
            let count = values::<usize>(matches, "plans").next().filter(|&&it| it <= MOST_PLANS);
            let numbered = (1..=count.copied().unwrap_or(0)).map(|it| output.numbered(it));
            numbered
                .filter(|it| it.exists())
                .for_each(|it| usage.writes(&flag, &it, output.format));
        }
        for plan in values::<GivenPlan>(matches, id) {
            if let GivenPlan::File(path) = plan {
                usage.reads(&flag, path.clone());
            }
        }
        values::<PathBuf>(matches, id).for_each(|path| usage.reads(&flag, path.clone()));
        let offers =
            |word| argument.get_value_names().unwrap_or(&[]).iter().any(|name| name.contains(word));
        let texts = values::<String>(matches, id);
        for text in texts.flat_map(|text| comma_separated(text).chain([text.as_str()])) {
            let paths = match text {
                "-" => vec![text.into()],
                _ if offers("COMMAND") => files_in_command(text),
                _ if offers("FILE") => files_in_name(text),
                _ => break,
            };
            for path in paths {
                // Looking for the file first spares most commands the building of a board.
                let hides = |name| is_built_in_name(name) || Board::built_in(name).is_some();
                if !(path.exists() && path.to_str().is_some_and(hides)) {
                    usage.reads(&flag, path);
                }
            }
        }
    }
    usage
}

/// An argument's values, or none if they are of another type.
fn values<'a, T: Clone + Send + Sync + 'static>(
    matches: &'a ArgMatches,
    id: &str,
) -> impl Iterator<Item = &'a T> {
    matches.try_get_many(id).into_iter().flatten().flatten()
}
