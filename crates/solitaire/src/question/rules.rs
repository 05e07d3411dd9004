//! The fields that state a problem's extra rules.

use itertools::Itertools;
use pegplan_base::Error;
use pegplan_question::values;
use serde::Deserialize;

use crate::setup::{Setup, Stated};
use crate::{ExtraRules, Position};

#[derive(Default, Deserialize, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(next_help_heading = "Extra rules"))]
pub struct StatedRules {
    /// End with a jump by the peg that starts on this hole
    #[cfg_attr(feature = "cli", arg(long, value_name = "HOLE"))]
    #[serde(deserialize_with = "values::words")]
    pub(crate) finalist: Option<Vec<String>>,
    /// End with a move of at least N jumps
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = pegplan_base::units::positive, allow_negative_numbers = true))]
    #[serde(deserialize_with = "values::positive")]
    pub(crate) sweep: Option<usize>,
    /// Neither move nor take the pegs that start on these holes
    #[cfg_attr(feature = "cli", arg(long, value_name = "HOLES", num_args = 1..))]
    #[serde(deserialize_with = "values::words")]
    pub(crate) fixed: Option<Vec<String>>,
    /// Reach the goal with these holes full or empty, whichever suits
    #[cfg_attr(feature = "cli", arg(long, value_name = "HOLES", num_args = 1..))]
    #[serde(deserialize_with = "values::words")]
    pub(crate) free: Option<Vec<String>>,
    /// In place of a goal, leave at most K pegs
    #[cfg_attr(feature = "cli", arg(long, value_name = "K", allow_negative_numbers = true))]
    pub(crate) pegs: Option<usize>,
}

impl StatedRules {
    /// The holes that were typed, which have a say in the notation.
    pub(crate) fn holes(&self) -> String {
        [&self.finalist, &self.fixed, &self.free].into_iter().flatten().flatten().join(" ")
    }

    /// The problem of `setup` under these rules. A number of pegs sets a puzzle's own goal aside.
    pub(crate) fn resolve(&self, setup: Setup) -> Result<Stated, Error> {
        let heeds_goal = self.pegs.is_none() || setup.goal.is_some();
        let Stated { mut problem, note } = setup.resolve()?;
        problem.goal = problem.goal.filter(|_| heeds_goal);
        let read = |flag, words: &Option<Vec<String>>| match words {
            Some(words) => problem.board.position(&words.join(" ")).map_err(|it| it.within(flag)),
            None => Ok(Position::default()),
        };
        let finalists = problem.board.pegs(read("--finalist", &self.finalist)?);
        if self.finalist.is_some() && finalists.len() != 1 {
            return Err("--finalist: one peg makes the last jump, so give one hole".into());
        }
        let rules = ExtraRules {
            finalist: finalists.first().copied(),
            sweep: self.sweep.unwrap_or(0),
            fixed: read("--fixed", &self.fixed)?,
            free: read("--free", &self.free)?,
            pegs: self.pegs,
            ..ExtraRules::default()
        };
        Ok(Stated { problem: problem.with_rules(rules)?, note })
    }
}
