//! Completes Nauck's puzzle of 1850, and counts the placements on a chessboard.

use std::ops::ControlFlow;

use pegplan::queens::{Error, Options, Outcome, Problem};

fn main() -> Result<(), Error> {
    let options = Options::default();
    let nauck = Problem::new(8)?.place(4, 4)?.place(5, 2)?;
    nauck.for_each(&options, |placement| {
        println!("{placement}");
        ControlFlow::Continue(())
    })?;

    // Both of those have a queen in column 5 of the top row.
    match nauck.block(1, 5)?.solve(&options)?.outcome() {
        Outcome::Solved(placement) => println!("{placement}"),
        Outcome::Impossible(reason) => println!("Impossible. {reason}"),
        Outcome::Unknown(stop) => println!("Unknown: {stop}."),
    }

    let tally = Problem::new(8)?.count(&options)?;
    if let (Some(all), Some(distinct)) = (tally.count(), tally.distinct()) {
        println!("An empty board has {all} placements, {distinct} up to symmetry.");
    }
    Ok(())
}
