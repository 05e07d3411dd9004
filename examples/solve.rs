//! Solves the French game from one vacancy, and shows why the central game cannot be won.

use pegplan::solitaire::{Board, Options, Problem, Status};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let board = Board::french();
    for (vacant, goal) in [("37", "57"), ("44", "44")] {
        let start = board.complement(board.position(vacant)?);
        let problem = Problem::new(&board, start, Some(board.position(goal)?))?;
        let answer = problem.solve(&Options::default())?;
        println!("From vacancy {vacant} to one peg on {goal}:");
        match answer.status() {
            Status::Solved => answer.jumps().iter().for_each(|jump| print!("{jump} ")),
            Status::Impossible => print!("{}", answer.explanation().unwrap_or_default()),
            Status::Unknown => print!("gave up: {:?}", answer.stop()),
        }
        println!("\n");
    }
    Ok(())
}
