//! Requests for puzzles.

use pegplan_base::limits::PLAN_TIMEOUT;
use pegplan_base::{Error, Status, units};
use pegplan_solitaire::json::{PuzzleRecord, ShortfallRecord};
use pegplan_solitaire::{Generator, Grade};
use serde::Serialize;

use super::position::PositionKeys;
use super::{Request, json};

/// The command's first line, which is all that it prints by default, and beside it all its lines.
#[derive(Serialize)]
struct Reply<'a> {
    #[serde(flatten)]
    ending: Ending,
    #[serde(flatten)]
    first: Option<&'a PuzzleRecord>,
    problems: &'a [PuzzleRecord],
}

#[derive(Serialize)]
#[serde(untagged)]
enum Ending {
    Whole { status: Status },
    Short(ShortfallRecord),
}

pub(super) fn generate(mut request: Request) -> Result<String, Error> {
    let keys = &mut request.keys;
    let position = PositionKeys::take(keys)?;
    let (pegs, count) =
        (keys.parsed("pegs", units::positive)?, keys.parsed("count", units::positive)?);
    let (unique, grade) = (keys.flag("unique")?, keys.take::<String>("grade")?);
    let job = request.start(PLAN_TIMEOUT)?;
    let pegs = pegs.ok_or("generate needs the key pegs, for how many each puzzle starts with")?;
    let grade: Option<Grade> = grade.as_deref().map(str::parse).transpose()?;
    let generator = Generator::stated(position.setup("", &job)?, pegs)?;
    let generator =
        grade.into_iter().fold(generator, Generator::grade).unique(unique).seed(job.seed);

    let (mut problems, mut bytes) = (Vec::new(), 0);
    let wanted = count.unwrap_or(1);
    let made = generator.puzzles_within(job.budget.clone()).take(wanted).try_for_each(|puzzle| {
        let record = PuzzleRecord::new(&puzzle?);
        // A record takes about twice the room of its text.
        bytes += 3 * json(&record).len();
        problems.push(record);
        job.can_hold(bytes)
    });
    let ending = match made {
        Err(stop) => Ending::Short(ShortfallRecord::stopped(stop)),
        Ok(()) if problems.len() < wanted => {
            Ending::Short(ShortfallRecord::exhausted(generator.shortfall(problems.len())))
        }
        Ok(()) if count.is_none() => return Ok(json(&problems[0])),
        Ok(()) => Ending::Whole { status: Status::Solved },
    };
    Ok(json(&Reply { ending, first: problems.first(), problems: &problems }))
}
