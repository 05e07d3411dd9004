//! Rechecks a saved route: its moves by playing them, and its length by finding a shortest again.

use num_bigint::BigUint;
use pegplan_base::text::{counted, nth};
use pegplan_base::verify::{Rejection, SavedAnswer, Verifiable, keys, require};
use pegplan_base::{Limits, Status};
use pegplan_planning::Instance;
use serde::Deserialize;

use super::solve::Problem;
use super::{Move, Rods};

/// More digits than the longest route's length has.
const MOST_DIGITS: usize = 40_000;

#[derive(Deserialize)]
struct Claims {
    status: Status,
    rods: u8,
    from: String,
    to: String,
    path: Option<Vec<String>>,
    moves: Option<Vec<[u8; 2]>>,
    length: Option<String>,
    #[serde(default)]
    optimal: bool,
}

struct Saved {
    problem: Problem,
    claims: Claims,
}

impl Verifiable for Problem {
    const MARKS: &[&str] = &["rods"];
    const FORMAT: u64 = 1;

    fn saved(text: &str) -> Result<Box<dyn SavedAnswer>, String> {
        let claims: Claims = keys(text)?;
        let rods = Rods::counting(claims.rods).ok_or("rods: give 3 or 4")?;
        let problem = Problem::stated(None, Some(&claims.from), Some(&claims.to), rods);
        Ok(Box::new(Saved { problem: problem.map_err(|fault| fault.to_string())?, claims }))
    }
}

impl SavedAnswer for Saved {
    fn confirm(&self, limits: &Limits) -> Result<String, Rejection> {
        let Claims { status, path, moves, length, optimal, .. } = &self.claims;
        let has_moves = moves.as_ref().is_some_and(|moves| !moves.is_empty());
        let has_path = path.as_ref().is_some_and(|path| !path.is_empty());
        require(moves.is_some() || !has_path, || "it has a path, but no moves".into())?;
        match status {
            Status::Unknown if !has_moves && !has_path && length.is_none() => {
                return Ok("the answer claims no result".into());
            }
            Status::Impossible => return Err("every position can be reached".to_owned().into()),
            Status::Solved | Status::Unknown => {}
        }
        let length = length.as_ref().filter(|digits| digits.len() <= MOST_DIGITS);
        let length: Option<BigUint> = length.and_then(|digits| digits.parse().ok());
        let length = length.ok_or_else(|| "a route needs a length".to_owned())?;
        let mut confirmed = Vec::new();
        if let Some(moves) = moves {
            self.replay(moves)?;
            require(length == moves.len().into(), || {
                format!("by the moves, length is {}", moves.len())
            })?;
            confirmed.push("the moves are legal and reach the target");
        }
        if *optimal || moves.is_none() {
            let route = self.problem.shortest(&limits.start())?;
            let least = route.length();
            require(length == least.0 || length > least.0 && !optimal, || {
                format!("a shortest route has {} moves", least.abridged())
            })?;
            confirmed.push(if length == least.0 {
                "no route is shorter"
            } else {
                "a route is that short"
            });
        }
        Ok(confirmed.join("; "))
    }

    fn subject(&self) -> String {
        format!(
            "{} on {} rods",
            counted(self.problem.start.disks() as u64, "disk"),
            self.claims.rods
        )
    }

    fn instance(&self) -> String {
        self.problem.to_json()
    }

    fn is_untimed(&self) -> bool {
        false
    }
}

impl Saved {
    fn replay(&self, moves: &[[u8; 2]]) -> Result<(), Rejection> {
        let (mut position, path) = (self.problem.start.clone(), self.claims.path.as_ref());
        let is_on_path = |place: usize, position: &str| {
            let is_stated =
                path.is_none_or(|path| path.get(place).is_some_and(|it| it == position));
            require(is_stated, || {
                format!("by the moves, the path's {} position is {position}", nth(place))
            })
        };
        is_on_path(0, position.as_str())?;
        for (place, &[from, to]) in moves.iter().enumerate() {
            require(position.play(Move { from, to }), || {
                format!("the {} move, {from},{to}, is not legal", nth(place))
            })?;
            is_on_path(place + 1, position.as_str())?;
        }
        require(path.is_none_or(|path| path.len() == moves.len() + 1), || {
            "the path goes on after the last move".into()
        })?;
        require(position == self.problem.target, || {
            format!("the moves end on {}", position.as_str())
        })
    }
}
