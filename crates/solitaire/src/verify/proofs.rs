//! Checks peg counts, classes and pagoda weights, hole by hole and with none of the search's code.

use std::collections::BTreeSet;

use crate::{Board, Hole, Jump, Position};

/// Bounding the pegs goes through every combination of parities, so there may be only so many.
const MAX_PARITIES: usize = 16;

pub(super) fn peg_count(start: Position, goal: Position) -> Result<(), String> {
    if start != goal && (goal.len() >= start.len() || goal.is_empty()) {
        return Ok(());
    }
    Err(format!("the peg counts, {} and {}, do not rule the goal out", start.len(), goal.len()))
}

/// For each set, whether an odd number of `pegs` lie on it.
pub(super) fn parities(sets: &[Position], pegs: &[Hole]) -> Vec<bool> {
    sets.iter()
        .map(|set| pegs.iter().filter(|&&hole| set.contains(hole)).count() % 2 == 1)
        .collect()
}

pub(super) fn every_jump_keeps(board: &Board, sets: &[Position]) -> Result<(), String> {
    match board
        .jumps()
        .iter()
        .find(|jump| parities(sets, &[jump.from, jump.over, jump.to]).contains(&true))
    {
        Some(jump) => {
            Err(format!("the jump {jump} changes a parity that the class argument needs kept"))
        }
        None => Ok(()),
    }
}

pub(super) fn class_separates(
    board: &Board,
    sets: &[Position],
    start: Position,
    goal: Position,
) -> Result<(), String> {
    every_jump_keeps(board, sets)?;
    if parities(sets, &board.pegs(start)) == parities(sets, &board.pegs(goal)) {
        return Err(
            "the start and the goal have the same parities, so the class argument does not apply"
                .into(),
        );
    }
    Ok(())
}

/// No position of 1 to `pegs - 1` pegs has the start's parities.
pub(super) fn class_bounds(
    board: &Board,
    sets: &[Position],
    start: Position,
    pegs: usize,
) -> Result<(), String> {
    if sets.len() > MAX_PARITIES {
        return Err(format!(
            "the class argument has over {MAX_PARITIES} parities, which no answer of plan has"
        ));
    }
    every_jump_keeps(board, sets)?;
    let class = |pegs: &[Hole]| {
        parities(sets, pegs).into_iter().fold(0u32, |class, odd| 2 * class + u32::from(odd))
    };
    let single: BTreeSet<u32> = board.holes().iter().map(|&hole| class(&[hole])).collect();
    let (mut seen, mut newest) = (BTreeSet::new(), vec![0]);
    for fewer in 1..pegs {
        newest = itertools::iproduct!(newest, &single)
            .map(|(class, peg)| class ^ peg)
            .filter(|&class| seen.insert(class))
            .collect();
        if seen.contains(&class(&board.pegs(start))) {
            return Err(format!(
                "the start's class allows {fewer}, so it does not prove that {pegs} pegs are the fewest"
            ));
        }
    }
    Ok(())
}

/// A weight for each hole of a board.
pub(super) struct Weights<'a>(&'a Board, &'a [i64]);

impl<'a> Weights<'a> {
    pub(super) fn new(board: &'a Board, weights: &'a [i64]) -> Result<Self, String> {
        match (weights.len(), board.holes().len()) {
            (given, holes) if given == holes => Ok(Self(board, weights)),
            (given, holes) => Err(format!("there are {given} weights for {holes} holes")),
        }
    }

    /// Weights that no jump raises.
    pub(super) fn pagoda(board: &'a Board, weights: &'a [i64]) -> Result<Self, String> {
        let weights = Self::new(board, weights)?;
        match board.jumps().iter().find(|&&jump| weights.loss(jump) < 0) {
            Some(jump) => Err(format!(
                "the jump {jump} raises the total weight, so the weights are no pagoda"
            )),
            None => Ok(weights),
        }
    }

    pub(super) fn total(&self, pegs: &[Hole]) -> i128 {
        pegs.iter().map(|&hole| i128::from(self.1[self.0.rank(hole)])).sum()
    }

    pub(super) fn loss(&self, jump: Jump) -> i128 {
        self.total(&[jump.from, jump.over]) - self.total(&[jump.to])
    }
}

pub(super) fn pagoda(
    board: &Board,
    weights: &[i64],
    start: Position,
    goal: Position,
) -> Result<(), String> {
    let weights = Weights::pagoda(board, weights)?;
    match (weights.total(&board.pegs(start)), weights.total(&board.pegs(goal))) {
        (start, goal) if goal > start => Ok(()),
        (start, goal) => {
            Err(format!("the goal weighs {goal}, which is no more than the start's {start}"))
        }
    }
}
