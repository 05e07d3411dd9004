//! What can be asked about N-queens, and the replies.

use std::ops::ControlFlow;
use std::path::PathBuf;

use pegplan_base::Error;
use pegplan_base::limits::{NO_TIMEOUT, PLAN_TIMEOUT};
use pegplan_question::{
    Ask, Asker, Method, Puzzle, Question, Reply, excludes, json, needs, text_of, values,
};
use serde::Deserialize;

use crate::candidate::Candidate;
use crate::records::{PlacementCountRecord, PlacementList, PlacementRecord, check_record};
use crate::stated::StatedBoard;
use crate::{Answer, Engine, Fault, Options, Placement, Problem, Tally};

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Statement {
    /// The number of rows, columns and queens, up to 100000000
    #[cfg_attr(feature = "cli", arg(value_name = "N", allow_negative_numbers = true, value_parser = size))]
    n: Option<usize>,
    /// Require a queen on these squares
    #[cfg_attr(feature = "cli", arg(long, value_name = "ROW,COLUMN", num_args = 1.., help_heading = "Board"))]
    #[serde(deserialize_with = "values::words")]
    place: Option<Vec<String>>,
    /// Forbid a queen on these squares
    #[cfg_attr(feature = "cli", arg(long, value_name = "ROW,COLUMN", num_args = 1.., help_heading = "Board"))]
    #[serde(deserialize_with = "values::words")]
    block: Option<Vec<String>>,
    /// Read the board from a picture (Q a queen, x blocked, . open) or a CSPLib file
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE", help_heading = "Board"))]
    #[serde(deserialize_with = "values::file")]
    file: Option<PathBuf>,
    /// Exclude only the first D of the file's diagonals [default: all]
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "D", allow_negative_numbers = true, help_heading = "Board")
    )]
    #[cfg_attr(feature = "cli", arg(value_parser = |text: &str| text.parse().map(Diagonals::OfFile)))]
    diagonals: Option<Diagonals>,
}

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "give a list such as [[3, 0]], or with a file how many of its own")]
enum Diagonals {
    OfFile(usize),
    Listed(Vec<[u32; 2]>),
}

#[cfg(feature = "cli")]
fn size(text: &str) -> Result<usize, &'static str> {
    text.trim().parse().map_err(|_| "give the number of queens, from 1 to 100000000")
}

impl Statement {
    /// The board, which has `size` rows if these fields give no number.
    fn problem(&self, size: Option<usize>, asker: &Asker) -> Result<Problem, Error> {
        let (diagonals, listed) = match &self.diagonals {
            Some(Diagonals::OfFile(count)) => (Some(*count), &[][..]),
            Some(Diagonals::Listed(listed)) => (None, &listed[..]),
            None => (None, &[][..]),
        };
        needs(
            ("a number of --diagonals", diagonals.is_some()),
            ("a --file that lists them", self.file.is_some()),
        )?;
        let [place, block] =
            [&self.place, &self.block].map(|words| words.as_deref().unwrap_or_default().join(" "));
        let board =
            StatedBoard { size: self.n.or(size), place, block, file: self.file.clone(), diagonals };
        let mend =
            "give the board's size as n, or a --file; on a command line, give the size first";
        let problem = board.read("--", asker.warn)?.ok_or(mend)?;
        problem.exclude_all(listed).map_err(|error| error.within("diagonals"))
    }
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Solve {
    #[cfg_attr(feature = "cli", command(flatten))]
    statement: Statement,
    /// List every placement, one a line
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Question"))]
    all: bool,
    /// Count the placements, in all and up to symmetry
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Question"))]
    count: bool,
    /// With --all or --count, take rotations and reflections of a placement as one
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Question"))]
    distinct: bool,
    /// Check a placement, such as '2 4 1 3', 'b4 d3 a2 c1' or a picture, or the one in a file
    #[cfg_attr(feature = "cli", arg(long, value_name = "LIST|FILE", num_args = 1.., allow_negative_numbers = true, help_heading = "Question"))]
    #[serde(deserialize_with = "values::words")]
    check: Option<Vec<String>>,
    /// Any file reads as a faulty list, whose error quotes it, so a request cannot name one.
    #[cfg_attr(feature = "cli", arg(skip = true))]
    #[serde(skip)]
    may_check_file: bool,
    #[cfg_attr(feature = "cli", command(flatten))]
    method: Method<Engine>,
}

pub struct SolveReply {
    pub problem: Problem,
    pub found: Found,
}

#[allow(clippy::large_enum_variant, reason = "there is one value for a question")]
pub enum Found {
    One(Answer),
    Count(Tally),
    /// The placements are found as [`Listing::for_each`] hands them out.
    All(Listing),
    Checked(Checked),
}

pub struct Checked {
    pub candidate: Candidate,
    pub placement: Option<Placement>,
    pub fault: Option<Fault>,
}

pub struct Listing {
    options: Options,
    distinct: bool,
}

impl Solve {
    /// The board, the options and any placement to check, once the fields are known to go together.
    pub fn pose(&self, asker: &Asker) -> Result<(Problem, Options, Option<Candidate>), Error> {
        let (all, count) = (("--all", self.all), ("--count", self.count));
        let (check, many) =
            (("--check", self.check.is_some()), ("--all or --count", self.all || self.count));
        excludes(all, &[count])?;
        excludes(check, &[all, count])?;
        excludes(check, &self.method.flags())?;
        needs(("--distinct", self.distinct), many)?;
        // A horizon bounds the search for one placement, and would make a list or a count wrong.
        excludes(many, &[("--steps", self.method.steps.is_some())])?;
        let candidate = self.check.as_deref().map(|words| match words {
            [name] if self.may_check_file && (name == "-" || Candidate::names_a_file(name)) => {
                Candidate::in_file(name.as_ref(), asker.warn)
            }
            words => Candidate::stated(&words.join(" "), "--check", asker.warn),
        });
        let candidate = candidate.transpose()?;
        let problem = self.statement.problem(candidate.as_ref().map(Candidate::size), asker)?;
        Ok((problem, self.method.options(asker)?, candidate))
    }

    /// Answers for what [`Self::pose`] gave.
    pub fn answer_posed(
        &self,
        (problem, options, candidate): (Problem, Options, Option<Candidate>),
        asker: &Asker,
    ) -> Result<SolveReply, Error> {
        let found = if let Some(candidate) = candidate {
            let (placement, fault) = candidate.check(&problem)?;
            Found::Checked(Checked { candidate, placement, fault })
        } else if self.all {
            Found::All(Listing { options, distinct: self.distinct })
        } else if self.count {
            let count = if self.distinct { Problem::count_distinct } else { Problem::count };
            Found::Count(count(&problem, &options.limits(asker.limits(NO_TIMEOUT)))?)
        } else {
            Found::One(problem.solve(&options.limits(asker.limits(PLAN_TIMEOUT)))?)
        };
        Ok(SolveReply { problem, found })
    }
}

impl Question for Solve {
    type Reply = SolveReply;

    fn answer(&self, asker: &Asker) -> Result<SolveReply, Error> {
        self.answer_posed(self.pose(asker)?, asker)
    }
}

impl Listing {
    pub fn for_each(
        &self,
        problem: &Problem,
        asker: &Asker,
        visit: &mut dyn FnMut(&Placement) -> ControlFlow<()>,
    ) -> Result<Tally, Error> {
        let for_each = if self.distinct { Problem::for_each_distinct } else { Problem::for_each };
        for_each(problem, &self.options.clone().limits(asker.limits(NO_TIMEOUT)), visit)
    }
}

impl Reply for SolveReply {
    fn to_json(&self, asker: &Asker) -> Result<String, Error> {
        let problem = &self.problem;
        Ok(match &self.found {
            Found::One(answer) => json(&PlacementRecord::new(problem, answer)),
            Found::Count(tally) => json(&PlacementCountRecord::of_count(problem, tally)),
            Found::Checked(checked) => json(&check_record(problem, checked.fault)),
            Found::All(listing) => {
                let (mut list, mut text, mut room) = (PlacementList::default(), Vec::new(), Ok(()));
                let tally = listing.for_each(problem, asker, &mut |placement| {
                    list.write(placement, &mut text).expect("memory takes every write");
                    room = asker.can_hold(text.len());
                    if room.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                })?;
                room?;
                text_of(text, |text| list.close(problem, &tally, text))
            }
        })
    }
}

impl Puzzle for Problem {
    const ASKS: &[Ask] = &[
        Ask::of::<Solve>("solve"),
        Ask {
            name: "count",
            reply: |keys, asker| {
                asker.with_keys(keys, |solve: Solve, asker| {
                    Solve { count: true, ..solve }.answer(asker)?.to_json(asker)
                })
            },
        },
    ];
    type Statement = Statement;

    fn stated(statement: &Statement, asker: &Asker) -> Result<Self, Error> {
        statement.problem(None, asker)
    }

    fn answer_to_json(self, answer: Answer, asker: &Asker) -> Result<String, Error> {
        SolveReply { problem: self, found: Found::One(answer) }.to_json(asker)
    }
}
