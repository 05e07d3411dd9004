//! New puzzles.

use pegplan_base::limits::PLAN_TIMEOUT;
use pegplan_base::{Error, Status, Stop};
#[cfg(feature = "cli")]
use pegplan_question::values::Choice;
use pegplan_question::{Asker, Question, Reply, excludes, json, values};
use serde::{Deserialize, Serialize};

use super::StatedProblem;
use crate::json::{PuzzleRecord, ShortfallRecord};
use crate::setup::{Holes, Start};
use crate::{Generator, Grade, Puzzle};

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Generate {
    /// The pegs that each puzzle starts with
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", required = true, value_parser = pegplan_base::units::positive, allow_negative_numbers = true))]
    #[serde(deserialize_with = "values::positive")]
    pegs: Option<usize>,
    /// How many puzzles to make, no two of them mirror images [default: 1]
    #[cfg_attr(feature = "cli", arg(long, value_name = "K", value_parser = pegplan_base::units::positive, allow_negative_numbers = true))]
    #[serde(deserialize_with = "values::positive")]
    count: Option<usize>,
    /// Only puzzles whose solutions are all the same jumps, in one order or another
    #[cfg_attr(feature = "cli", arg(long))]
    unique: bool,
    /// Only starts that a turn or a reflection of the board maps onto themselves
    #[cfg_attr(feature = "cli", arg(long))]
    symmetric: bool,
    /// Leave out how hard each puzzle is, which takes most of the time
    #[cfg_attr(feature = "cli", arg(long))]
    no_rating: bool,
    /// Only puzzles that random play solves at least 1 time in 100, in 1,000, in 10,000, or less often
    #[cfg_attr(feature = "cli", arg(long, ignore_case = true, value_parser = Grade::flag()))]
    #[serde(deserialize_with = "values::choice")]
    grade: Option<Grade>,
    #[cfg_attr(feature = "cli", command(flatten))]
    position: StatedProblem,
}

/// The puzzles, which are made as they are read.
pub struct GenerateReply {
    pub generator: Generator,
    count: Option<usize>,
}

impl Question for Generate {
    type Reply = GenerateReply;

    fn answer(&self, asker: &Asker) -> Result<GenerateReply, Error> {
        let pegs =
            self.pegs.ok_or("generate needs the key pegs, for how many each puzzle starts with")?;
        excludes(("--no-rating", self.no_rating), &[("--grade", self.grade.is_some())])?;
        let mut setup = self.position.setup("", asker.warn)?;
        let no_pegs = Start::Pegs(Holes { place: "start", text: String::new() });
        if setup.start.replace(no_pegs).is_some() {
            let fault =
                "generate makes the starts itself; give only a board and, if wanted, a goal";
            return Err(fault.into());
        }
        let problem = setup.resolve()?.problem;
        let generator = Generator::new(&problem.board, pegs, problem.goal)?;
        let generator = self.grade.into_iter().fold(generator, Generator::grade);
        Ok(GenerateReply {
            generator: generator
                .unique(self.unique)
                .symmetric(self.symmetric)
                .rated(!self.no_rating)
                .seed(asker.seed),
            count: self.count,
        })
    }
}

impl GenerateReply {
    pub fn wanted(&self) -> usize {
        self.count.unwrap_or(1)
    }

    /// As many as are wanted, unless fewer exist or a limit is reached.
    pub fn puzzles(&self, asker: &Asker) -> impl Iterator<Item = Result<Puzzle, Stop>> {
        let (limits, wanted) = (asker.limits(PLAN_TIMEOUT), self.wanted());
        let budget = limits.start();
        let mut puzzles = self.generator.puzzles(&limits.on_progress(|_| ()));
        (0..wanted).map_while(move |made| {
            budget.progress(
                &format!("making puzzle {} of {wanted}", made + 1),
                made as u64,
                wanted as u64,
            );
            puzzles.next()
        })
    }

    /// Why there are only `found` puzzles, if more were wanted.
    pub fn shortfall(&self, found: usize, stop: Option<Stop>) -> Option<ShortfallRecord> {
        let exhausted = || ShortfallRecord::exhausted(self.generator.shortfall(found));
        stop.map(ShortfallRecord::stopped).or_else(|| (found < self.wanted()).then(exhausted))
    }
}

impl Reply for GenerateReply {
    /// The command's first line, which is all that it prints by default, and beside it all its lines.
    fn to_json(&self, asker: &Asker) -> Result<String, Error> {
        #[derive(Serialize)]
        struct Record<'a> {
            #[serde(skip_serializing_if = "Option::is_none")]
            status: Option<Status>,
            #[serde(flatten)]
            shortfall: Option<ShortfallRecord>,
            #[serde(flatten)]
            first: Option<&'a PuzzleRecord>,
            problems: &'a [PuzzleRecord],
        }
        let (mut problems, mut bytes) = (Vec::new(), 0);
        let made = self.puzzles(asker).try_for_each(|puzzle| {
            let record = PuzzleRecord::new(&puzzle?);
            // A record takes about twice the room of its text.
            bytes += 3 * json(&record).len();
            problems.push(record);
            asker.can_hold(bytes)
        });
        let shortfall = self.shortfall(problems.len(), made.err());
        let status = shortfall.is_none().then_some(Status::Solved);
        if status.is_some() && self.count.is_none() {
            return Ok(json(&problems[0]));
        }
        Ok(json(&Record { status, shortfall, first: problems.first(), problems: &problems }))
    }
}
