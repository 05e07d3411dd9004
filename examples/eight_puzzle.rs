//! Poses the 8-puzzle to the planner, which knows nothing about it.

use pegplan::Outcome;
use pegplan::planning::{FactId, Options, Task};

/// The tile on each cell, row by row; 0 is the gap.
const START: [usize; 9] = [4, 1, 3, 7, 2, 6, 0, 5, 8];
const GOAL: [usize; 9] = [1, 2, 3, 4, 5, 6, 7, 8, 0];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut task = Task::builder("eight-puzzle");
    // at[tile][cell]
    let at: [[FactId; 9]; 9] = std::array::from_fn(|tile| {
        std::array::from_fn(|cell| task.fact(format!("{tile} on {cell}"), START[cell] == tile))
    });
    for (from, to) in (0..81_usize).map(|pair| (pair / 9, pair % 9)) {
        if (from / 3).abs_diff(to / 3) + (from % 3).abs_diff(to % 3) != 1 {
            continue;
        }
        for tile in 1..9 {
            let before = [at[tile][from], at[0][to]];
            task.action(format!("slide {tile} from cell {from} to cell {to}"))
                .needs(before)
                .deletes(before)
                .adds([at[tile][to], at[0][from]]);
        }
    }
    for index in 0..9 {
        task.goal([at[GOAL[index]][index]]);
        // Two optional hints, which are checked: a tile is on one cell, and a cell has one tile.
        task.at_most_one(at[index]);
        task.at_most_one(at.map(|cells| cells[index]));
    }
    let task = task.build()?;

    match task.solve(&Options::default())?.outcome() {
        Outcome::Solved(plan) => {
            plan.actions().iter().for_each(|&action| println!("{}", task.action_name(action)));
        }
        Outcome::Impossible(reason) => println!("Impossible. {reason}"),
        Outcome::Unknown { stop, .. } => println!("Unknown: {stop}."),
    }
    Ok(())
}
