//! Drives the game object: sets up six pegs, asks for a solution and draws each jump.

use pegplan::solitaire::{GameError, Solitaire};

fn main() -> Result<(), GameError> {
    let mut game = Solitaire::new();
    game.set_configuration(&[46, 35, 45, 55, 44, 43])?;
    println!("{}", game.display_configuration());
    let jumps = game.generated_sequence_of_jumps(Some(&[44]))?;
    println!("{}", game.display_jumps(&jumps)?);
    println!("{jumps:?} leaves {:?}", game.get_configuration());
    Ok(())
}
