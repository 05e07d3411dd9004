//! Questions about a problem or a board as a whole: its start, jumps, counts and games.

use pegplan_base::limits::{NO_TIMEOUT, PLAN_TIMEOUT};
use pegplan_base::{Error, Status, Stop};
#[cfg(feature = "cli")]
use pegplan_question::values::Choice;
use pegplan_question::{Asker, Question, Reply, json, values};
use serde::{Deserialize, Serialize};

use super::{Minimize, StatedProblem, StatedRules};
use crate::Board;
use crate::json::{CountRecord, ProblemRecord, TableRecord, pairs};
use crate::position::Label;
use crate::search::{Hints, winning_jumps};
use crate::setup::Stated;
use crate::table::Table;
use crate::tally::{Tally, Wanted};

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Show {
    #[cfg_attr(feature = "cli", command(flatten))]
    position: StatedProblem,
    #[cfg_attr(feature = "cli", command(flatten))]
    rules: StatedRules,
}

impl Question for Show {
    type Reply = Stated;

    fn answer(&self, asker: &Asker) -> Result<Stated, Error> {
        self.position.under(&self.rules, asker)
    }
}

impl Reply for Stated {
    fn to_json(&self, _: &Asker) -> Result<String, Error> {
        Ok(json(&ProblemRecord::new(&self.problem)))
    }
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Jumps {
    /// List only the jumps that keep the goal, or the fewest pegs, in reach
    #[cfg_attr(feature = "cli", arg(long))]
    winning: bool,
    #[cfg_attr(feature = "cli", command(flatten))]
    position: StatedProblem,
}

pub struct JumpsReply {
    pub stated: Stated,
    /// The winning jumps, if only those were asked for.
    pub hints: Option<Hints>,
}

impl Question for Jumps {
    type Reply = JumpsReply;

    fn answer(&self, asker: &Asker) -> Result<JumpsReply, Error> {
        let stated = self.position.resolve(asker)?;
        let hints =
            self.winning.then(|| winning_jumps(&stated.problem, &asker.budget(PLAN_TIMEOUT)));
        Ok(JumpsReply { stated, hints })
    }
}

impl Reply for JumpsReply {
    /// It has only `jumps`, unless a limit left some of them open.
    fn to_json(&self, _: &Asker) -> Result<String, Error> {
        #[derive(Serialize)]
        struct Open {
            jumps: Vec<[Label; 2]>,
            status: Status,
            stopped: Stop,
            undecided: Vec<[Label; 2]>,
        }
        let problem = &self.stated.problem;
        let jumps = match &self.hints {
            Some(hints) => pairs(&hints.winning),
            None => pairs(&problem.board().legal_jumps(problem.start())),
        };
        Ok(match &self.hints {
            Some(Hints { stop: Some(stopped), undecided, .. }) => {
                let undecided = pairs(undecided);
                json(&Open { jumps, status: Status::Unknown, stopped: *stopped, undecided })
            }
            _ => json(&serde_json::json!({ "jumps": jumps })),
        })
    }
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Count {
    /// With no goal, also count the lines to the fewest pegs
    #[cfg_attr(feature = "cli", arg(long))]
    solutions: bool,
    /// Also count the multisets of jumps that solve it, so that reorderings count once
    #[cfg_attr(feature = "cli", arg(long))]
    distinct: bool,
    /// Also give the probability that jumps drawn evenly from the legal ones solve it
    #[cfg_attr(feature = "cli", arg(long))]
    chance: bool,
    #[cfg_attr(feature = "cli", command(flatten))]
    position: StatedProblem,
}

pub struct CountReply {
    pub stated: Stated,
    pub tally: Tally,
}

impl Question for Count {
    type Reply = CountReply;

    fn answer(&self, asker: &Asker) -> Result<CountReply, Error> {
        let Self { solutions, distinct, chance, .. } = *self;
        let (stated, wanted) =
            (self.position.resolve(asker)?, Wanted { solutions, distinct, chance });
        Ok(CountReply {
            tally: Tally::of(&stated.problem, wanted, &asker.budget(NO_TIMEOUT)),
            stated,
        })
    }
}

impl Reply for CountReply {
    fn to_json(&self, _: &Asker) -> Result<String, Error> {
        Ok(json(&CountRecord::new(&self.stated.problem, &self.tally)))
    }
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Tabulate {
    /// Prove the fewest moves of each game, a move being a run of jumps by one peg
    #[cfg_attr(feature = "cli", arg(long, value_name = "WHAT", ignore_case = true, value_parser = Minimize::flag()))]
    #[serde(deserialize_with = "values::choice")]
    minimize: Option<Minimize>,
    #[cfg_attr(feature = "cli", command(flatten))]
    position: StatedProblem,
}

impl Question for Tabulate {
    type Reply = Table;

    fn answer(&self, asker: &Asker) -> Result<Table, Error> {
        let setup = self.position.setup("", asker.warn)?;
        if setup.start.is_some() || setup.goal.is_some() {
            return Err(Error::input(
                "a table has every vacancy and every goal, so it takes a board and no start or goal",
            ));
        }
        let board = setup.board.unwrap_or_else(Board::french);
        let board = board.with_lattice(setup.lattice.unwrap_or(board.lattice()));
        let fewest_moves = Minimize::is_moves(self.minimize, asker);
        // The default for the whole table is that for one game.
        let timeout = if fewest_moves { NO_TIMEOUT } else { PLAN_TIMEOUT };
        Table::new(&board, fewest_moves, &asker.budget(timeout))
    }
}

impl Reply for Table {
    fn to_json(&self, _: &Asker) -> Result<String, Error> {
        Ok(json(&TableRecord::new(self)))
    }
}
