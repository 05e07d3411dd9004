//! Turns the multipliers of a linear programme into whole weights, and checks them exactly.

use super::counts::{Bound, Constraint};
use crate::Jump;
use crate::certificate::{Ends, Weighting};

/// Well within what any reader of JSON holds exactly.
const LARGEST_WEIGHT: f64 = 1e12;

/// The smallest weights found that refute the lines that keep `bounds`.
pub(super) fn whole_weights(
    ends: Ends,
    bounds: &[Bound],
    multipliers: &[(Constraint, f64)],
) -> Option<Weighting> {
    let (mut weights, mut regions) = (vec![0.0; ends.board.holes().len()], Vec::new());
    for &(constraint, times) in multipliers {
        match constraint {
            Constraint::Hole(rank) => weights[rank] = -times,
            Constraint::Region(region, _) => regions.push((region, times)),
            Constraint::Bound(_) => {}
        }
    }
    let exits_of = |&jump: &Jump| -> Vec<usize> {
        (0..regions.len()).filter(|&index| ends.is_exit(regions[index].0, jump)).collect()
    };
    let exits: Vec<_> = ends.jumps().iter().map(exits_of).collect();
    let mut ranges = vec![(0, None); exits.len()];
    for bound in bounds {
        let (least, most) = &mut ranges[bound.jump];
        match i64::from(bound.at_most) {
            count if bound.is_exceeded => *least = count + 1,
            count => *most = Some(count),
        }
    }
    let largest = multipliers.iter().fold(0.0, |largest, used| used.1.abs().max(largest));
    let tops = std::iter::successors(Some(1.0), |top: &f64| Some(top + 1.0 + (top / 16.0).floor()));
    tops.take_while(|&top| top < LARGEST_WEIGHT).find_map(|top| {
        let whole = |real: f64| (real * top / largest).round() as i64;
        let mut weights: Vec<i64> = weights.iter().map(|&weight| whole(weight)).collect();
        let prices: Vec<i64> = regions.iter().map(|region| whole(region.1)).collect();
        let surplus = |(jump, exits): (&Jump, &Vec<usize>)| {
            let [from, over, to] =
                [jump.from, jump.over, jump.to].map(|at| weights[usize::from(at.rank)]);
            from + over - to - exits.iter().map(|&region| prices[region]).sum::<i64>()
        };
        let surpluses: Vec<i64> = ends.jumps().iter().zip(&exits).map(surplus).collect();
        // One more on every hole is one more loss in every jump, which pays for the rounding.
        let unbounded = surpluses.iter().zip(&ranges).filter(|pair| pair.1.1.is_none());
        let raise = unbounded.fold(0, |raise, (surplus, _)| raise.max(-surplus));
        weights.iter_mut().for_each(|weight| *weight += raise);
        let least_surplus = surpluses.iter().zip(&ranges).map(|(surplus, &(least, most))| {
            (surplus + raise) * if surplus + raise < 0 { most.unwrap_or(0) } else { least }
        });
        let priced = regions.iter().map(|region| region.0).zip(prices).filter(|pair| pair.1 > 0);
        let of_exits = priced.clone().map(|(region, price)| region.exits.needed() * price);
        (least_surplus.chain(of_exits).sum::<i64>() > ends.loss(&weights))
            .then(|| Weighting { weights, regions: priced.collect() })
    })
}
