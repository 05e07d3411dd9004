//! Estimates the solutions of a puzzle, and the chance that random play finds one, by sampling.
//!
//! The exact count goes through every level, and adds up for each position the lines to it and the
//! chance of arriving there. This does the same, but thins a level that is too wide: it keeps each
//! position with some probability, and divides the sums of those that it keeps by that probability.
//! The result is right on average whatever the probabilities are (Horvitz and Thompson). It varies
//! least if they are high where many solutions pass, so they favour heavy sums and positions that
//! look promising to the greedy search. A known solution is always kept, so the estimate is never zero.

use fastrand::Rng;
use pegplan_base::Stop;
use pegplan_base::limits::Budget;
use rustc_hash::FxHashMap;

use super::beam::score;
use super::bitboard::Bitboard;
use crate::{Jump, Position, Problem};

/// An entry of a hash table that is being moved to a larger one, and its copy in a list.
const BYTES_PER_POSITION: usize = 160;
/// A position is kept so much less often for each point of the greedy search's score, on a lattice
/// of two axes. Flatter wastes the sample on lost positions, and steeper misses many solutions.
const STEEPNESS: f64 = 0.17;
/// Past so many jumps it is steeper in proportion, or the sample would lose its way before the end.
const LONG_GAME: f64 = 25.0;

/// Sums over the lines from the start to one position.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sums {
    pub(crate) lines: f64,
    pub(crate) chance: f64,
}

/// The sums at the goal, to which `solution` leads, from about `jumps` jumps in all. Also says
/// whether that was enough to leave nothing out.
pub(crate) fn estimate(
    problem: &Problem,
    solution: &[Jump],
    jumps: usize,
    budget: &Budget,
) -> Result<(Sums, bool), Stop> {
    let (bitboard, random) = (Bitboard::<u128>::new(&problem.board), &mut Rng::with_seed(0));
    let goal = solution.iter().copied().fold(problem.start, Position::toggled).0;
    let mut level = vec![(problem.start.0, Sums { lines: 1.0, chance: 1.0 })];
    let (mut known, mut next, mut children) = (problem.start, FxHashMap::default(), Vec::new());
    let axes = problem.board.lattice().axes().len() as f64;
    let steepness = STEEPNESS * (solution.len() as f64 / LONG_GAME).max(1.0);
    let per_point = (-2.0 * steepness / axes).exp();
    let (mut jumps_left, mut is_whole) = (jumps, true);
    for (done, &jump) in solution.iter().enumerate() {
        budget.check()?;
        let mut played = 0;
        for &(pegs, Sums { lines, chance }) in &level {
            bitboard.for_each_child(pegs, |child| children.push(child));
            let chance = chance / children.len() as f64;
            played += children.len();
            for child in children.drain(..).filter(|&child| bitboard.can_supply(child, goal)) {
                let sums: &mut Sums = next.entry(child).or_default();
                (sums.lines, sums.chance) = (sums.lines + lines, sums.chance + chance);
            }
            budget.fits((next.len() * BYTES_PER_POSITION) as u64)?;
        }
        (known, jumps_left) = (known.toggled(jump), jumps_left.saturating_sub(played));
        let width = 1 + jumps_left / (solution.len() - done) * level.len() / played;
        level.clear();
        level.extend(next.drain());
        if level.len() > width {
            let scores: Vec<u16> = level.iter().map(|it| score(&bitboard, it.0 ^ goal)).collect();
            let merits = merits(&level, &scores, per_point);
            thin(&mut level, &merits, width, known.0, random);
            is_whole = false;
        }
    }
    let end = level.into_iter().find(|entry| entry.0 == goal).expect("the solution is kept");
    Ok((end.1, is_whole))
}

/// Each position's share of the level's lines and of its chance, when each point of its score
/// multiplies them by `per_point`.
fn merits(level: &[(u128, Sums)], scores: &[u16], per_point: f64) -> Vec<f64> {
    let least = scores.iter().copied().min().unwrap_or(0);
    let weighed = |((_, sums), &score): (&(u128, Sums), &u16)| {
        [sums.lines, sums.chance].map(|sum| sum * per_point.powi((score - least).into()))
    };
    let weights: Vec<[f64; 2]> = level.iter().zip(scores).map(weighed).collect();
    let totals = [0, 1].map(|sum| weights.iter().map(|own| own[sum]).sum::<f64>());
    weights.iter().map(|own| own[0] / totals[0] + own[1] / totals[1]).collect()
}

/// Keeps about `width` positions and `known`, each with a probability that follows its merit.
fn thin(
    level: &mut Vec<(u128, Sums)>,
    merits: &[f64],
    width: usize,
    known: u128,
    random: &mut Rng,
) {
    // No probability can be over 1, and what the best cannot use goes to the others.
    let mut scale = width as f64 / merits.iter().sum::<f64>();
    for _ in 0..4 {
        scale *= width as f64 / merits.iter().map(|merit| (merit * scale).min(1.0)).sum::<f64>();
    }
    let mut merits = merits.iter();
    level.retain_mut(|(pegs, sums)| {
        let by_merit = merits.next().map_or(1.0, |merit| (merit * scale).min(1.0));
        let probability = if *pegs == known { 1.0 } else { by_merit };
        (sums.lines, sums.chance) = (sums.lines / probability, sums.chance / probability);
        random.f64() < probability
    });
}

#[cfg(test)]
mod tests {
    use pegplan_base::Limits;

    use super::*;
    use crate::{Board, Generator};

    #[test]
    fn a_whole_sample_is_the_count_and_a_thinned_one_is_near_it() {
        let limits = &Limits::default();
        for (name, pegs) in [("english", 17), ("triangle6", 14), ("rect8x8", 15)] {
            let generator = Generator::new(&Board::named(name).unwrap(), pegs, None).unwrap();
            for puzzle in generator.puzzles(limits).take(2).map(Result::unwrap) {
                assert!(!puzzle.rating().unwrap().is_estimate());
                for (jumps, error) in [(1 << 30, 1e-9), (50_000, 1.0)] {
                    let (sums, is_whole) =
                        estimate(puzzle.problem(), puzzle.solution(), jumps, &limits.start())
                            .unwrap();
                    assert_eq!(is_whole, error < 1.0, "{name}");
                    for ratio in
                        [sums.lines / puzzle.solutions() as f64, sums.chance / puzzle.chance()]
                    {
                        assert!(ratio.ln().abs() < error, "{name}: {ratio}");
                    }
                }
            }
        }
    }
}
