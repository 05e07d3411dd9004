//! Solitaire's answers in words.

use std::io::{self, Write};

use itertools::Itertools;
use pegplan_base::Stop;
use pegplan_base::text::{counted, grouped};

use crate::notation::{pegs_on, written_moves};
use crate::position::moves;
use crate::search::Counted;
use crate::tally::Tally;
use crate::{Answer, Engine, Jump, Maximize, Position, Problem, Reason, Status};

const MOVES_PER_LINE: usize = 12;
const MAYBE_FEWER: &str = "Fewer may be possible.";

/// Writes the board, the verdict, the moves and the proof. `advice` puts a limit into words.
pub fn write_answer(
    answer: &Answer,
    advice: fn(Stop) -> String,
    out: &mut impl Write,
) -> io::Result<()> {
    let (problem, jumps) = (answer.problem(), answer.jumps());
    let line =
        format!("{}, leaving {}", length(jumps), pegs_on(problem.board(), answer.final_position()));
    let is_unconfirmed = matches!(answer.reason(), Some(Reason::Unsat { unconfirmed: true, .. }));
    let proved = if is_unconfirmed { "" } else { ", proved" };
    writeln!(out, "{}", problem.heading())?;
    match (answer.stop(), answer.status(), merit(answer)) {
        (Some(stop), ..) => {
            writeln!(out, "Unknown: {}.", advice(stop))?;
            if answer.engine() == Engine::Greedy {
                writeln!(
                    out,
                    "The greedy search is incomplete: that it found nothing better proves nothing."
                )?;
            }
            if !jumps.is_empty() {
                writeln!(out, "The best line so far has {line}.")?;
            }
            if let Some(least @ 1..) = answer.least_moves() {
                let least = counted(least as u64, "move");
                writeln!(out, "Every solution is proved to take at least {least}.")?;
            }
            bound(answer).iter().try_for_each(|bound| writeln!(out, "{bound}"))?;
        }
        (_, Status::Impossible, _) => writeln!(out, "{}", summary(answer))?,
        _ if answer.may_leave_fewer() => writeln!(out, "Solved in {line}. {MAYBE_FEWER}")?,
        (.., Some(merit)) => writeln!(out, "Solved in {line}: {merit}{proved}.")?,
        (.., None) => writeln!(out, "Solved in {line}.")?,
    }
    write_moves(jumps, out)?;
    if let (Status::Solved, Some(explanation)) = (answer.status(), answer.explanation()) {
        writeln!(out, "{explanation}")?;
    }
    let proof = answer.reason().and_then(|reason| reason.picture(problem));
    proof.iter().try_for_each(|picture| write!(out, "\n{picture}"))
}

pub(crate) fn write_moves(jumps: &[Jump], out: &mut impl Write) -> io::Result<()> {
    let moves = written_moves(jumps).collect_vec();
    moves.chunks(MOVES_PER_LINE).try_for_each(|line| writeln!(out, "{}", line.join(" ")))
}

/// The answer in a sentence or two, for the head of a drawing.
pub fn summary(answer: &Answer) -> String {
    let course = course(answer.problem(), answer.jumps());
    let explanation = answer.explanation().map(|text| format!(" {text}")).unwrap_or_default();
    match (answer.stop(), answer.status(), merit(answer)) {
        (Some(stop), ..) if answer.jumps().is_empty() => format!("Unknown: {stop}."),
        (Some(stop), ..) => format!("Unknown: {stop}. The best line so far has {course}."),
        (_, Status::Impossible, _) => format!("Impossible.{explanation}"),
        _ if answer.may_leave_fewer() => format!("Solved in {course}. {MAYBE_FEWER}"),
        (.., Some(merit)) => format!("Solved in {course}: {merit}.{explanation}"),
        (.., None) => format!("Solved in {course}."),
    }
}

/// What a solution was asked to be best at.
fn merit(answer: &Answer) -> Option<String> {
    let sweep =
        || format!("a last move of {}, the longest", counted(answer.sweep() as u64, "jump"));
    Some(match (answer.problem().seeks_fewest(), answer.least_moves(), answer.maximized) {
        (.., Some(Maximize::Pegs)) => "the most with no jump left".into(),
        (false, _, Some(Maximize::Sweep)) => format!("{} possible", sweep()),
        (true, _, Some(Maximize::Sweep)) => format!("the fewest pegs, and {} to so few", sweep()),
        (false, None, None) => return None,
        (false, Some(_), None) => "the fewest moves".into(),
        (true, None, None) => "the fewest possible".into(),
        (true, Some(_), None) => "the fewest pegs, and the fewest moves to so few".into(),
    })
}

/// How far a stopped search for a maximum has come.
fn bound(answer: &Answer) -> Option<String> {
    let most = answer.upper_bound()?;
    Some(match answer.maximized? {
        Maximize::Pegs => format!("It leaves no jump, and no line strands more than {most}."),
        Maximize::Sweep => format!("Its last move has {}.", counted(answer.sweep() as u64, "jump")),
    })
}

/// `3 jumps (2 moves)`.
pub(crate) fn length(jumps: &[Jump]) -> String {
    let moves = counted(moves(jumps).count() as u64, "move");
    format!("{} ({moves})", counted(jumps.len() as u64, "jump"))
}

/// `3 jumps (2 moves), from 4 pegs to 1 peg on 23`.
pub(super) fn course(problem: &Problem, jumps: &[Jump]) -> String {
    let start = counted(problem.start().len() as u64, "peg");
    let end = jumps.iter().copied().fold(problem.start(), Position::toggled);
    format!("{}, from {start} to {}", length(jumps), pegs_on(problem.board(), end))
}

pub fn write_counts(tally: &Tally, out: &mut impl Write) -> io::Result<()> {
    let Some(counted) = &tally.counted else { return Ok(()) };
    let reachable = match counted {
        Counted::All(counts) => grouped(counts.reachable().into()),
        Counted::OnlySolutions(_, Stop::Incomplete) => "not counted, as there are too many".into(),
        Counted::OnlySolutions(_, stop) => format!("not counted, as {stop}"),
    };
    writeln!(out, "Reachable positions: {reachable}")?;
    if let Some(solutions) = counted.solutions() {
        writeln!(out, "Winning positions: {}", grouped(solutions.winning.into()))?;
        writeln!(out, "Solutions: {}", grouped(solutions.lines))?;
    }
    if let Some(distinct) = tally.distinct {
        writeln!(out, "Distinct solutions: {}", grouped(distinct.into()))?;
    }
    if let Some(chance) = tally.chance {
        writeln!(out, "Chance that random play wins: {}", odds(chance))?;
    }
    let Counted::All(counts) = counted else { return Ok(()) };
    match counts.finishes() {
        [] => writeln!(out, "No game ends on one peg.")?,
        holes => writeln!(out, "One peg can end on: {}", holes.iter().join(" "))?,
    }
    writeln!(out, "\nPegs  {:>13}", "Positions")?;
    let levels = counts.by_pegs().iter().enumerate().rev();
    for (pegs, &positions) in levels.filter(|&(_, &positions)| positions > 0) {
        writeln!(out, "{pegs:>4}  {:>13}", grouped(positions.into()))?;
    }
    Ok(())
}

/// `0.0220, or about 1 in 45`.
fn odds(chance: f64) -> String {
    let about = || format!("or about 1 in {}", grouped(chance.recip().round() as u128));
    match chance {
        0.0 | 1.0 => chance.to_string(),
        0.1.. => format!("{chance:.4}"),
        0.001.. => format!("{chance:.4}, {}", about()),
        1e-15.. => format!("{chance:.3e}, {}", about()),
        _ => format!("{chance:.3e}"),
    }
}
