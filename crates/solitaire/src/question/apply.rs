//! Jumps that are played, or taken back.

use pegplan_base::limits::PLAN_TIMEOUT;
use pegplan_base::{Error, storage};
use pegplan_question::{Asker, Question, Reply, json, values};
use serde::Deserialize;

use super::{StatedProblem, StatedRules};
use crate::Problem;
use crate::applied::Applied;
use crate::setup::Stated;

const MAX_JUMPS_BYTES: u64 = 1 << 16;

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Apply {
    /// 45-65 43-45, d2-d4-f4, 46*44 or [[45,65],[43,45]]; - reads them from standard input
    #[cfg_attr(feature = "cli", arg(long, value_name = "TEXT", num_args = 1.., required = true))]
    #[serde(deserialize_with = "values::words")]
    jumps: Option<Vec<String>>,
    /// Take the jumps back, last first: the start is then the position after them
    #[cfg_attr(feature = "cli", arg(long))]
    pub reverse: bool,
    /// Also name the first jump that put the goal, or the fewest pegs, out of reach, and a better one
    #[cfg_attr(feature = "cli", arg(long))]
    review: bool,
    #[cfg_attr(feature = "cli", command(flatten))]
    position: StatedProblem,
    #[cfg_attr(feature = "cli", command(flatten))]
    rules: StatedRules,
}

pub struct ApplyReply {
    pub stated: Stated,
    pub applied: Applied,
}

impl Apply {
    fn text(&self) -> Result<String, Error> {
        let words =
            self.jumps.as_ref().ok_or("apply needs the key jumps, such as [[45,65],[43,45]]")?;
        if *words != ["-"] {
            Ok(words.join(" "))
        } else if self.position.standard_input_uses() > 0 {
            Err("the jumps and a picture cannot both come from standard input".into())
        } else {
            Ok(storage::read_text("-".as_ref(), MAX_JUMPS_BYTES)?)
        }
    }
}

impl Question for Apply {
    type Reply = ApplyReply;

    fn answer(&self, asker: &Asker) -> Result<ApplyReply, Error> {
        if self.review && self.reverse {
            let why =
                "a review judges jumps as they are played, so it does not go with taking them back";
            return Err(format!("{why}; leave out --reverse").into());
        }
        if self.reverse && self.rules != StatedRules::default() {
            return Err("extra rules judge jumps as they are played; leave out --reverse".into());
        }
        let text = self.text()?;
        let setup = self.position.setup(&format!("{text} {}", self.rules.holes()), asker.warn)?;
        // A puzzle's own goal lies ahead of its start, so going back cannot be meant to reach it.
        let heeds_goal = setup.goal.is_some() || !self.reverse;
        let stated = self.rules.resolve(setup)?;
        let (problem, board) = (&stated.problem, stated.problem.board());
        let pairs = board.parse_jumps(&text).map_err(|error| error.within("--jumps"))?;
        let judged = Problem { goal: problem.goal.filter(|_| heeds_goal), ..problem.clone() };
        let mut applied = Applied::new(&judged, &pairs, self.reverse);
        if self.review {
            applied = applied.reviewed(problem, &asker.budget(PLAN_TIMEOUT));
        }
        Ok(ApplyReply { stated, applied })
    }
}

impl Reply for ApplyReply {
    fn to_json(&self, _: &Asker) -> Result<String, Error> {
        Ok(json(&self.applied))
    }
}
