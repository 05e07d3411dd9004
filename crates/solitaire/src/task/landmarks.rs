//! The exits of regions, as landmarks for the planner.
//!
//! There are far too many regions to state them all. Those of a proof by exits are the ones that
//! help, so a problem that has a solution gets none, and its formula is no larger.

use itertools::Itertools;
use pegplan_planning::{ActionId, Landmark};

use crate::Problem;
use crate::certificate::{Ends, Exits, Region};
use crate::outcome::settle_at_once;
use crate::search::exits;

pub(super) fn landmarks(problem: &Problem) -> Vec<Landmark> {
    // A goal of another class can take all the effort, and the parities refute it anyway.
    let (Some(goal), None) = (problem.exact_goal(), settle_at_once(problem)) else {
        return Vec::new();
    };
    let ends = Ends { board: &problem.board, start: problem.start, goal };
    exits::telling_regions(problem, ends)
        .into_iter()
        .map(|region| landmark(ends, region))
        .unique()
        .collect()
}

fn landmark(ends: Ends, region: Region) -> Landmark {
    let exits = ends.jumps().iter().positions(|&jump| ends.is_exit(region, jump));
    Landmark { actions: exits.map(ActionId::new).collect(), is_twice: region.exits == Exits::Both }
}

#[cfg(test)]
mod tests {
    use pegplan_base::{Limits, Status};
    use pegplan_planning::sat_options::SatOptions;
    use pegplan_planning::{Trusted, find_plan};

    use super::*;
    use crate::{Board, Position};

    #[test]
    fn true_landmarks_keep_every_plan_and_a_false_one_keeps_none() {
        let (board, mut random) = (Board::named("rect4x4").unwrap(), fastrand::Rng::with_seed(0));
        let status = |task: &_, encoding: &str| {
            let options = SatOptions::new(Some(encoding), None).unwrap();
            find_plan(task, &options, &Limits::default().start()).unwrap().outcome.status()
        };
        for round in 0..60 {
            let start = Position(random.u128(..1 << 16) | random.u128(..1 << 16));
            let mut goal = start;
            for _ in 0..5 {
                goal =
                    random.choice(board.legal_jumps(goal)).map_or(goal, |jump| goal.toggled(jump));
            }
            let ends = Ends { board: &board, start, goal };
            let mut task = super::super::task(&Problem::new(&board, start, Some(goal)).unwrap(), 0);
            for exits in [Exits::First, Exits::Last, Exits::Both].repeat(4) {
                let holes = Position(random.u128(..1 << 16));
                // One jump changes three holes at most.
                if Position(holes.0 & (start.0 ^ goal.0)).len() > 3 {
                    task.knowledge_mut().landmarks.push(landmark(ends, Region { holes, exits }));
                }
            }
            let steps = ["chained", "parallel", "sequential"][round % 3];
            let encoding = format!("{steps}+landmarks=true+pagoda={}", round % 2 == 0);
            assert_eq!(status(&task, &encoding), Status::Solved, "round {round}");
        }

        let [start, goal] = ["11 21", "31"].map(|pegs| board.position(pegs).unwrap());
        let mut task = super::super::task(&Problem::new(&board, start, Some(goal)).unwrap(), 0);
        let actions = (0..board.jumps().len()).map(ActionId::new).collect();
        task.knowledge_mut().landmarks.push(Landmark { actions, is_twice: true });
        assert_eq!(status(&task, "chained+pagoda=false"), Status::Impossible);
        assert_eq!(status(&task, "chained+landmarks=false"), Status::Solved);
    }
}
