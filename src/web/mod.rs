//! What the game in `web/` asks, so that it holds no board, rule or proof of its own.
//!
//! These are not requests, whose other puzzles would make the page half as large again. The game and
//! the library are built together, so these questions may change in any release.

mod layout;

use std::time::Duration;

use itertools::Itertools;
use pegplan_base::{Error, Limits};
use pegplan_solitaire::applied::Applied;
use pegplan_solitaire::json::{AnswerRecord, ProblemKeys, PuzzleRecord};
use pegplan_solitaire::render::{Story, listings};
use pegplan_solitaire::{Board, Generator, Grade, Options, render};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use self::layout::LayoutRecord;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
enum GameQuestion {
    /// The built-in boards and puzzles.
    Catalog,
    /// One board, on its own lattice or another.
    Layout { board: String, lattice: Option<String> },
    /// A puzzle that ends on one peg, or the limit that `stopped` it, or a `lack` in words.
    Generate {
        board: String,
        lattice: Option<String>,
        pegs: usize,
        grade: Option<String>,
        seed: u64,
        seconds: f64,
    },
    /// A problem's answer, with its reason in words and figures, which would otherwise take a second search.
    /// It is about what is left once the jumps of the text `played` are made.
    Judge { problem: Map<String, Value>, played: Option<String>, seconds: f64 },
}

/// Answers the browser's game. It is no part of the library's interface.
pub fn reply_to_game(question: &str, limits: &Limits) -> Result<String, Error> {
    let reply = reply(question, limits).map_err(|error| Error::Input(error.to_string()))?;
    Ok(reply.to_string())
}

fn reply(question: &str, limits: &Limits) -> Result<Value, Box<dyn std::error::Error>> {
    let within =
        |seconds| Duration::try_from_secs_f64(seconds).map(|time| limits.clone().timeout(time));
    Ok(match serde_json::from_str(question)? {
        GameQuestion::Catalog => {
            let boards: Vec<_> =
                listings::built_in_boards()?.iter().map(LayoutRecord::new).try_collect()?;
            json!({ "boards": boards, "puzzles": listings::puzzles(None)? })
        }
        GameQuestion::Layout { board, lattice } => {
            json!(LayoutRecord::new(&board_on(&board, lattice)?)?)
        }
        GameQuestion::Generate { board, lattice, pegs, grade, seed, seconds } => {
            let grade: Option<Grade> = grade.as_deref().map(str::parse).transpose()?;
            let generator = Generator::new(&board_on(&board, lattice)?, pegs, None)?.seed(seed);
            let generator = grade.into_iter().fold(generator, Generator::grade);
            match generator.puzzles(&within(seconds)?).next() {
                Some(Ok(puzzle)) => json!(PuzzleRecord::new(&puzzle)),
                Some(Err(stop)) => json!({ "stopped": stop }),
                None => json!({ "lack": generator.shortfall(0) }),
            }
        }
        GameQuestion::Judge { problem, played, seconds } => {
            let options = Options::default().limits(within(seconds)?);
            let problem = ProblemKeys::of_request(problem)?.resolve()?.problem;
            let played = played.map(|text| problem.board().parse_jumps(&text)).transpose()?;
            let applied = Applied::new(&problem, &played.unwrap_or_default(), false);
            let answer =
                problem.after(&applied.jumps.ok_or("a jump is illegal")?).solve(&options)?;
            let mut reply = json!(AnswerRecord::new(&answer, None));
            reply["explanation"] = json!(answer.explanation());
            if let Some((figures, key)) = render::proof(&Story::answered(&answer, String::new())) {
                reply["proof"] = json!({ "figures": figures, "key": key });
            }
            reply
        }
    })
}

fn board_on(name: &str, lattice: Option<String>) -> Result<Board, Error> {
    let board = Board::named(name)?;
    let lattice = lattice.map_or(Ok(board.lattice()), |name| name.parse())?;
    Ok(board.with_lattice(lattice))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ask(question: Value) -> Result<Value, Error> {
        let reply = reply_to_game(&question.to_string(), &Limits::default())?;
        Ok(serde_json::from_str(&reply).unwrap())
    }

    #[test]
    fn every_jump_is_drawn_over_the_point_between_its_ends() {
        let catalog = ask(json!({ "ask": "catalog" })).unwrap();
        let diagonal = ask(json!({ "ask": "layout", "board": "rect3x3", "lattice": "diagonal" }));
        assert_eq!(diagonal.as_ref().unwrap()["jumps"].as_array().unwrap().len(), 16);
        for board in catalog["boards"].as_array().unwrap().iter().chain(&diagonal) {
            let holes = board["holes"].as_array().unwrap();
            assert_eq!(board["start"].as_array().unwrap().len(), holes.len() - 1);
            for (jump, axis) in
                board["jumps"].as_array().unwrap().iter().cartesian_product(["x", "y"])
            {
                let at =
                    |end: &str| holes[jump[end].as_u64().unwrap() as usize][axis].as_f64().unwrap();
                assert!((at("from") + at("to") - 2.0 * at("over")).abs() < 1e-9, "{jump}");
            }
        }
    }

    #[test]
    fn an_impossible_goal_comes_with_words_and_figures() {
        let problem = json!({ "vacant": [44], "goal": [44] });
        let reply = ask(json!({ "ask": "judge", "problem": problem, "seconds": 60 })).unwrap();
        assert_eq!(reply["status"], "impossible");
        assert!(reply["explanation"].as_str().unwrap().contains("different classes"));
        assert_eq!(reply["proof"]["figures"].as_str().unwrap().matches("<figure>").count(), 2);
    }

    #[test]
    fn a_move_under_way_counts_toward_the_sweep() {
        let problem = json!({ "start": [35, 45, 34, 44], "goal": [23], "sweep": 2 });
        for (played, status) in [("35-33 45-43", "solved"), ("45-43 35-33", "impossible")] {
            let question =
                json!({ "ask": "judge", "problem": problem, "played": played, "seconds": 60 });
            assert_eq!(ask(question).unwrap()["status"], status);
        }
    }

    #[test]
    fn a_puzzle_has_the_pegs_and_the_grade_that_were_asked_for_or_its_lack_is_told() {
        let generate = |pegs: usize, grade: &str| {
            let question = json!({
                "ask": "generate", "board": "triangle5", "pegs": pegs, "grade": grade,
                "seed": 1, "seconds": 60,
            });
            ask(question).unwrap()
        };
        let puzzle = generate(5, "easy");
        assert_eq!(puzzle["start"].as_array().unwrap().len(), 5);
        assert_eq!(puzzle["rating"]["grade"], "easy");
        assert!(generate(3, "expert")["lack"].as_str().unwrap().starts_with("There is no expert"));
    }

    #[test]
    fn a_board_that_is_not_built_in_is_refused_by_name() {
        let refusal = ask(json!({ "ask": "layout", "board": "round" })).unwrap_err();
        assert!(refusal.to_string().starts_with("there is no board named 'round'"), "{refusal}");
    }
}
