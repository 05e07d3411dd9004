//! The flags of `plan pddl`.

use std::path::{Path, PathBuf};

use clap::Args;
use pegplan_base::storage::Usage;
use pegplan_pddl::{Engine, Options, Problem};

use crate::cli::shared::exit::Failure;
use crate::cli::shared::export::ExportArgs;
use crate::cli::shared::files::{Output, is_standard_stream};
use crate::cli::shared::sat::{SatArgs, engines};

const EXAMPLES: &str = "\
It reads STRIPS, types, ADL, derived predicates and action costs, and prints a competition plan file.

Examples:
  plan pddl domain.pddl problem.pddl             A plan, or a proof that there is none
  plan pddl problem.pddl --minimize cost         The cheapest; the domain is found beside the problem
  plan pddl domain.pddl problem.pddl my.plan     Also write the plan to a file
  plan pddl domain.pddl problem.pddl --check my.plan";

/// Plan for any problem written in PDDL, or check a plan
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(override_usage = "plan pddl [OPTIONS] [DOMAIN] <PROBLEM> [PLANFILE]")]
pub(crate) struct PddlArgs {
    /// The domain. Given alone, it is the problem, and the domain is found beside it
    domain: PathBuf,
    /// The problem
    problem: Option<PathBuf>,
    /// Write the plan here too, if there is one
    pub(super) planfile: Option<Output>,
    /// Validate this plan, from any planner, instead of solving
    #[arg(long, value_name = "PLANFILE", conflicts_with_all = ["planfile", "engine", "minimize", "SatArgs", "ExportArgs"])]
    pub(super) check: Option<PathBuf>,
    /// auto mixes heuristic search (greedy) and SAT; exact is --minimize cost [default: auto]
    #[arg(long, help_heading = "Method", ignore_case = true, value_parser = engines::<Engine>())]
    engine: Option<Engine>,
    /// Find the cheapest plan, and prove it so
    #[arg(long, help_heading = "Method", ignore_case = true, value_name = "WHAT", value_parser = ["cost"])]
    minimize: Option<String>,
    #[command(flatten)]
    sat: SatArgs,
    #[command(flatten)]
    pub(super) export: ExportArgs,
}

impl PddlArgs {
    /// The domain, if it was given, and the problem.
    pub(super) fn inputs(&self) -> (Option<&Path>, &Path) {
        self.problem.as_deref().map_or((None, &self.domain), |it| (Some(&self.domain), it))
    }

    pub(super) fn options(&self) -> Result<Options, Failure> {
        let mut sources = self.problem.iter().chain([&self.domain]);
        if self.check.as_deref().is_some_and(is_standard_stream)
            && sources.any(|it| is_standard_stream(it))
        {
            return Err(Failure::bad_input("only the plan or the PDDL can be standard input"));
        }
        let least_cost = self.minimize.is_some() || self.engine == Some(Engine::Exact);
        Ok(self.sat.options(self.engine, self.export.is_asked())?.least_cost(least_cost))
    }

    /// Refuses to write over a domain that was found, which the check of all arguments cannot know of.
    pub(super) fn guard_outputs(&self, problem: &Problem) -> Result<(), Failure> {
        let mut usage = Usage::default();
        problem.paths.domain_file.iter().for_each(|path| usage.reads("the domain", path.clone()));
        let ExportArgs { dimacs, pddl, proof, .. } = &self.export;
        for (flag, output) in [("--dimacs", dimacs), ("--pddl", pddl), ("--proof", proof)] {
            output.iter().for_each(|output| usage.writes(flag, output, output.format));
        }
        usage.check([None, None, None]).map_err(Failure::bad_input)
    }
}
