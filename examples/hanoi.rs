//! Plays a shortest route on which the largest disk moves twice, then measures a very long one.

use pegplan::hanoi::{Hanoi, HanoiError, Position, Rods};

fn main() -> Result<(), HanoiError> {
    let mut game = Hanoi::at(Position::parse("ABB", Rods::Three)?);
    println!("     {game}");
    for step in game.route_to("BAA")?.moves() {
        game.play(step);
        println!("{step}  {game}");
    }
    let route = Hanoi::new(64)?.route_to(&"C".repeat(64))?;
    println!("A tower of 64 disks takes {} moves.", route.length());
    Ok(())
}
