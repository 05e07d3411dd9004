//! Someone's jumps, played or taken back, and judged.

use pegplan_base::Stop;
use pegplan_base::limits::Budget;
use pegplan_base::text::counted;
use serde::Serialize;

use super::json::labels;
use super::position::Label;
use super::search::{Review, review};
use super::{Board, Hole, Jump, Position, Problem};

/// What came of them. It serialises as `plan apply --json` prints it.
#[derive(Serialize)]
pub struct Applied {
    status: &'static str,
    r#final: Vec<Label>,
    pegs: usize,
    /// Why they are illegal, or that they miss the goal or break a rule.
    #[serde(rename = "message", skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// In the order in which they were played or taken back; `None` if one is illegal.
    #[serde(skip)]
    pub jumps: Option<Vec<Jump>>,
    #[serde(skip)]
    pub end: Position,
    #[serde(flatten)]
    review: Option<ReviewRecord>,
    /// The limit that left a review unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Stop>,
}

#[derive(Serialize)]
struct ReviewRecord {
    verdict: &'static str,
    lost_at: Option<usize>,
    instead: Option<[Label; 2]>,
    #[serde(skip)]
    sentence: String,
}

impl ReviewRecord {
    fn new(jumps: &[Jump], review: Review, fewest: Option<usize>) -> Self {
        let aim = match fewest {
            None => "the goal".to_owned(),
            Some(pegs) => {
                format!("a finish on {}, the fewest possible,", counted(pegs as u64, "peg"))
            }
        };
        let (verdict, lost_at, instead, sentence) = match review {
            Review::Won => ("won", None, None, "No jump was a mistake: the game is won.".into()),
            Review::Open { next } => {
                let sentence =
                    format!("No jump was a mistake: {aim} is still in reach, by {next}.");
                ("open", None, None, sentence)
            }
            Review::Lost { index, instead } => {
                let mend = instead.map_or("The goal had been reached before it.".into(), |jump| {
                    format!("{jump} would have kept it.")
                });
                let (number, jump) = (index + 1, jumps[index]);
                let sentence = format!("Jump {number} ({jump}) put {aim} out of reach. {mend}");
                ("lost", Some(number), instead, sentence)
            }
            Review::Hopeless => {
                let sentence = "The goal was out of reach from the start.".into();
                ("hopeless", jumps.first().map(|_| 1), None, sentence)
            }
        };
        let instead = instead.map(|jump| [Label(jump.from), Label(jump.to)]);
        Self { verdict, lost_at, instead, sentence }
    }
}

impl Applied {
    /// Plays all of the jumps from the start of `problem`, or none. `reverse` takes them back.
    pub fn new(problem: &Problem, pairs: &[(Hole, Hole)], reverse: bool) -> Self {
        let (board, start) = (problem.board(), problem.start());
        let steps = if reverse { Board::trace_back } else { Board::trace }(board, start, pairs);
        let end = steps.iter().flatten().last().map_or(start, |&(_, end)| end);
        let jumps = steps.map(|steps| steps.into_iter().map(|(jump, _)| jump).collect::<Vec<_>>());
        let (status, fault) = match jumps.as_ref().map(|jumps| problem.breach(jumps)) {
            Err(illegal) => ("illegal", Some(format!("Nothing was played, because {illegal}."))),
            Ok(Some(breach)) => ("missed", Some(format!("The jumps are legal, but {breach}."))),
            Ok(None) => ("applied", None),
        };
        let jumps = jumps.ok();
        let (r#final, pegs) = (labels(board, end), end.len());
        Self { status, r#final, pegs, fault, jumps, end, review: None, stopped: None }
    }

    /// Also finds where the game was lost, if its jumps were played and are legal.
    pub(crate) fn reviewed(self, problem: &Problem, budget: &Budget) -> Self {
        let Some(jumps) = &self.jumps else { return self };
        match review(problem, jumps, budget) {
            Ok((review, pegs)) => {
                Self { review: Some(ReviewRecord::new(jumps, review, pegs)), ..self }
            }
            Err(stop) => Self { status: "unknown", stopped: Some(stop), ..self },
        }
    }

    /// What the review found, in a sentence or two.
    pub fn verdict(&self) -> Option<&str> {
        self.review.as_ref().map(|review| review.sentence.as_str())
    }
}
