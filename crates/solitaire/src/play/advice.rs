//! What the adviser makes of a game, and how it says so.

use pegplan_base::text::counted;

use super::analyst::{Analyst, Prospect};
use super::{AdviceRequest, Game, Play, Reply};
use crate::Jump;

/// Where a game was lost. Jumps count from 1.
enum Blame {
    Start,
    Jump {
        number: usize,
        instead: Option<Jump>,
    },
    /// Of the position before this jump it is not known whether it could be won.
    ByJump(usize),
    StillSought,
}

impl Play {
    /// The answer, or `None` while the analysis runs. Ask again to learn whether it is done.
    pub(crate) fn ask(&mut self, question: AdviceRequest) -> Option<Reply> {
        let Self { game, analyst } = self;
        let prospect = match game.is_plainly_won() {
            true => Prospect::Winnable(Vec::new()),
            false => analyst.verdict(game.position())?,
        };
        let leaving = |line: &[Jump]| counted((game.position().len() - line.len()) as u64, "peg");
        let mut is_partial = false;
        let (text, line) = match prospect {
            Prospect::Winnable(line) if line.is_empty() => (game.victory(), line),
            Prospect::Winnable(line) => {
                let jumps = counted(line.len() as u64, "more jump");
                let text = match question {
                    AdviceRequest::Hint => format!("Hint: {} keeps the game winnable.", line[0]),
                    AdviceRequest::CanWin => format!(
                        "Yes, the game can still be won: {jumps} can leave {}.",
                        leaving(&line)
                    ),
                    AdviceRequest::Finish => format!("Finishing in {jumps}."),
                };
                (text, line)
            }
            Prospect::Lost => {
                let blame = Blame::in_lost(game, analyst);
                is_partial = matches!(blame, Blame::StillSought);
                (blame.sentence(game), Vec::new())
            }
            Prospect::Unknown(stop, line) => {
                let best = line.first().map_or(String::new(), |first| {
                    format!(
                        " The best line found starts with {first} and leaves {}.",
                        leaving(&line)
                    )
                });
                (format!("It is unknown whether the game can be won: {stop}.{best}"), line)
            }
        };
        Some(Reply { text, is_partial, line })
    }
}

impl Blame {
    /// Every position after a lost one is lost, so going back meets the last winnable one first.
    fn in_lost(game: &Game, analyst: &mut Analyst) -> Self {
        for number in (1..=game.jumps().len()).rev() {
            match analyst.verdict(game.position_after(number - 1)) {
                Some(Prospect::Lost) => {}
                Some(Prospect::Winnable(line)) => {
                    return Self::Jump { number, instead: line.first().copied() };
                }
                Some(Prospect::Unknown(..)) => return Self::ByJump(number),
                None => return Self::StillSought,
            }
        }
        Self::Start
    }

    fn sentence(&self, game: &Game) -> String {
        let jumps = game.jumps();
        let cause = match *self {
            Self::Start => "The goal could not be reached from the start.".into(),
            Self::Jump { number, instead } => format!(
                "Jump {number} ({}) lost it; {}. Undo {} to get back there.",
                jumps[number - 1],
                instead.map_or("the goal was on the board".into(), |jump| format!(
                    "{jump} would have kept it"
                )),
                counted((jumps.len() + 1 - number) as u64, "jump")
            ),
            Self::ByJump(number) => {
                format!(
                    "It was lost by jump {number} ({}); whether before that is unknown.",
                    jumps[number - 1]
                )
            }
            Self::StillSought => "Looking for the jump that lost it...".into(),
        };
        format!("The game cannot be won. {cause}")
    }
}
