//! Small random problems, solvable and not.

use fastrand::Rng;
use pegplan::solitaire::{Board, Jump, Position, Problem};

/// Square and triangular, in one word and in two, and some that barely have jumps.
pub const BOARDS: [&str; 12] = [
    "french",
    "english",
    "wiegleb",
    "diamond41",
    "asymmetric39",
    "triangle5",
    "triangle10",
    "rect4x4",
    "rect5x4",
    "rect11x11",
    "rect9x1",
    "rect6x2",
];

fn flipped(board: &Board, position: Position, jump: &Jump) -> Position {
    let touched = [jump.from, jump.over, jump.to];
    board
        .holes()
        .iter()
        .copied()
        .filter(|hole| position.contains(*hole) != touched.contains(hole))
        .collect()
}

/// Plays up to `count` random jumps of those that `allowed` accepts.
fn wander(
    board: &Board,
    mut position: Position,
    count: usize,
    random: &mut Rng,
    allowed: impl Fn(Position, &Jump) -> bool,
) -> Position {
    for _ in 0..count {
        let jumps: Vec<&Jump> =
            board.jumps().iter().filter(|jump| allowed(position, jump)).collect();
        position = random.choice(jumps).map_or(position, |jump| flipped(board, position, jump));
    }
    position
}

/// A start of at most `most_pegs` pegs, grown backwards from a few so that it has long games.
pub fn start(board: &Board, most_pegs: usize, random: &mut Rng) -> Position {
    let seeds: Position =
        (0..random.usize(1..=3)).map(|_| *random.choice(board.holes()).unwrap()).collect();
    let undoable = |pegs: Position, jump: &Jump| {
        pegs.contains(jump.to) && !pegs.contains(jump.over) && !pegs.contains(jump.from)
    };
    let grown = wander(board, seeds, random.usize(most_pegs / 3..=most_pegs - 3), random, undoable);
    // Dropping a peg spoils the way back.
    let dropped = random.choice(board.pegs(grown)).filter(|_| random.bool());
    board.pegs(grown).into_iter().filter(|&hole| Some(hole) != dropped).collect()
}

/// A third each: the fewest pegs, a reachable goal, and a goal that only shares the start's class.
pub fn problem(board: &Board, most_pegs: usize, seed: u64) -> Problem {
    let random = &mut Rng::with_seed(seed);
    let start = start(board, most_pegs, random);
    let legal = |pegs: Position, jump: &Jump| {
        pegs.contains(jump.from) && pegs.contains(jump.over) && !pegs.contains(jump.to)
    };
    let reached = wander(board, start, random.usize(1..=most_pegs), random, legal);
    let goal = match random.u8(0..3) {
        0 => None,
        1 => Some(reached),
        _ => {
            let grown = wander(board, reached, 1, random, |pegs, jump| {
                pegs.contains(jump.to) && flipped(board, pegs, jump).len() > pegs.len()
            });
            Some(wander(board, grown, 2, random, |pegs, jump| {
                flipped(board, pegs, jump).len() < pegs.len()
            }))
        }
    };
    Problem::new(board, start, goal).unwrap()
}
