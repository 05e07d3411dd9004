//! Jewelry Tips by making every swap and scanning the board: the tests' oracle and the baseline.

use fastrand::Rng;

pub type Grid = [[u8; 8]; 8];

const LETTERS: &[u8] = b"ROYGBPW";
const DIRECTIONS: [(&str, isize, isize); 4] =
    [("LT", 0, -1), ("UP", -1, 0), ("RT", 0, 1), ("DN", 1, 0)];

/// The lengths of the lines through a cell, across and down; 0 where there is none.
fn lines_through(grid: &Grid, row: usize, column: usize) -> [usize; 2] {
    let run = |cells: [u8; 8], place: usize| {
        let same = |other: &&u8| **other == cells[place];
        let length = cells[..place].iter().rev().take_while(same).count()
            + cells[place..].iter().take_while(same).count();
        if length >= 3 { length } else { 0 }
    };
    [run(grid[row], column), run(grid.map(|cells| cells[column]), row)]
}

/// Every tip as (class, row, column, direction), best first.
pub fn ranked(grid: &Grid) -> Vec<(usize, usize, usize, usize)> {
    let mut tips = Vec::new();
    for (row, column, direction) in itertools::iproduct!(0..8usize, 0..8usize, 0..4) {
        let (_, down, right) = DIRECTIONS[direction];
        let (to_row, to_column) =
            (row.wrapping_add_signed(down), column.wrapping_add_signed(right));
        if to_row >= 8 || to_column >= 8 {
            continue;
        }
        let mut swapped = *grid;
        swapped[row][column] = grid[to_row][to_column];
        swapped[to_row][to_column] = grid[row][column];
        let own = lines_through(&swapped, to_row, to_column);
        if own != [0, 0] {
            let class = match (own, lines_through(&swapped, row, column)) {
                ([3, 0] | [0, 3], [0, 0]) => 0,
                ([4, 0] | [0, 4], [0, 0]) => 1,
                _ => 2,
            };
            tips.push((class, row, column, direction));
        }
    }
    tips.sort_unstable();
    tips
}

pub fn spelled(
    grid: &Grid,
    (class, row, column, direction): (usize, usize, usize, usize),
) -> String {
    let (class, colour) = (["Norm", "Good", "Excl"][class], char::from(grid[row][column]));
    format!("{class}: {colour}.{}@{row},{column}", DIRECTIONS[direction].0)
}

/// The line that the contest expects.
pub fn answer(grid: &Grid) -> String {
    ranked(grid).first().map_or("Game Over".into(), |&tip| spelled(grid, tip))
}

pub fn text(grid: &Grid) -> String {
    grid.iter().flat_map(|row| row.iter().chain(b"\n")).map(|&byte| char::from(byte)).collect()
}

/// Gives a cell one of the first `colours` colours, such that no line passes through it.
fn recolour(grid: &mut Grid, row: usize, column: usize, colours: usize, random: &mut Rng) {
    loop {
        grid[row][column] = LETTERS[random.usize(..colours)];
        if lines_through(grid, row, column) == [0, 0] {
            return;
        }
    }
}

/// A board without lines. Fewer `colours` (3 at least) give more and longer lines to make.
pub fn random_grid(colours: usize, random: &mut Rng) -> Grid {
    let mut grid = [[0; 8]; 8];
    for (row, column) in itertools::iproduct!(0..8, 0..8) {
        recolour(&mut grid, row, column, colours, random);
    }
    grid
}

/// A board with no tip of the first `classes` classes, which chance alone almost never gives.
///
/// It recolours one cell at a time, and keeps each change that adds no such tip.
pub fn grid_without(classes: usize, random: &mut Rng) -> Grid {
    let unwanted = |grid: &Grid| ranked(grid).iter().filter(|tip| tip.0 < classes).count();
    let mut grid = random_grid(random.usize(4..=7), random);
    let mut left = unwanted(&grid);
    while left > 0 {
        let mut changed = grid;
        recolour(&mut changed, random.usize(..8), random.usize(..8), 7, random);
        let count = unwanted(&changed);
        if count <= left {
            (grid, left) = (changed, count);
        }
    }
    grid
}
