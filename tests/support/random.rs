//! Random boards on every lattice, and small problems on them, solvable and not.

use fastrand::Rng;
use pegplan_solitaire::{Board, Jump, Lattice, Position, Problem};

/// Square and triangular, in one word and in two, and some that barely have jumps.
pub const BOARDS: [&str; 14] = [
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
    "hexagon3",
    "hexagon6",
];

pub const LATTICES: [Lattice; 3] = [Lattice::Square, Lattice::Diagonal, Lattice::Triangular];

/// The board whose holes are the cells (row, column) that `is_hole` accepts.
pub fn board_of(
    lattice: Lattice,
    [width, height]: [usize; 2],
    mut is_hole: impl FnMut(usize, usize) -> bool,
) -> Board {
    let mut picture = String::from("lattice: square\n");
    for row in 0..height {
        picture.extend((0..width).map(|column| if is_hole(row, column) { 'O' } else { '~' }));
        picture.push_str("~\n");
    }
    Board::from_picture(&picture, None).unwrap().0.with_lattice(lattice)
}

/// A rectangle of up to 7 by 5 cells with some left out, on any lattice. One in four also has a
/// hole so far off that its rectangle has more cells than a position has bits.
pub fn small_board(seed: u64) -> Board {
    let mut random = Rng::with_seed(seed);
    let (width, height) = (random.usize(3..=7), random.usize(2..=5));
    let lattice = LATTICES[random.usize(..3)];
    let far = if random.u8(..4) == 0 { (11, 11) } else { (0, 0) };
    let size = [width.max(far.1 + 1), height.max(far.0 + 1)];
    board_of(lattice, size, |row, column| {
        [(0, 0), far].contains(&(row, column))
            || (row < height && column < width && random.u8(..6) > 0)
    })
}

/// A board of any kind: built in, on its own lattice or another; small; or wide with few holes.
pub fn board(seed: u64) -> Board {
    let mut random = Rng::with_seed(!seed);
    let named = Board::named(BOARDS[random.usize(..BOARDS.len())]).unwrap();
    let (lattice, reach) = (LATTICES[random.usize(..3)], random.usize(6..=7));
    match random.u8(..8) {
        0..3 => named,
        3..5 => named.with_lattice(lattice),
        5..7 => small_board(seed),
        _ => board_of(lattice, [2 * reach + 1; 2], |row, column| {
            row.abs_diff(reach).min(column.abs_diff(reach)) <= 1
                && (reach == 6 || random.u8(..8) > 0)
        }),
    }
}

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
    // With eight directions, fewer pegs give as many positions.
    let spared = if board.lattice() == Lattice::Diagonal { most_pegs / 4 } else { 0 };
    let most_pegs = most_pegs - spared;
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
