//! Turns the multipliers of a linear programme into whole weights, and checks them exactly.

use pegplan_planning::lp::roundings;

use crate::Jump;
use crate::certificate::{Ends, Region, Weighting};

/// A set of the splits above a case, by depth.
pub(super) type Depths = u64;

/// One side of a split on the count of a jump.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    pub(super) jump: usize,
    pub(super) at_most: u16,
    pub(super) is_exceeded: bool,
}

/// A row of the linear programme.
#[derive(Clone, Copy)]
pub(super) enum Constraint {
    /// The state equation of the hole of this rank.
    Hole(usize),
    /// With the split, if it takes one, by which some jump is known to touch it.
    Region(Region, Depths),
    Bound(Depths),
}

/// The smallest weights found that refute the lines that keep `bounds`.
pub(super) fn whole_weights(
    ends: Ends,
    bounds: &[Bound],
    multipliers: &[(Constraint, f64)],
) -> Option<Weighting> {
    let (mut reals, mut regions) = (vec![0.0; ends.board.holes().len()], Vec::new());
    for &(constraint, times) in multipliers {
        match constraint {
            Constraint::Hole(rank) => reals[rank] = -times,
            Constraint::Region(region, _) => {
                regions.push(region);
                reals.push(times);
            }
            Constraint::Bound(_) => {}
        }
    }
    let exits_of = |&jump: &Jump| -> Vec<usize> {
        (0..regions.len()).filter(|&index| ends.is_exit(regions[index], jump)).collect()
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
    roundings(&reals, largest, tops.take_while(|&top| top < 1e12), 0.5).find_map(|mut weights| {
        let prices = weights.split_off(ends.board.holes().len());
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
        let priced = regions.iter().copied().zip(prices).filter(|pair| pair.1 > 0);
        let of_exits = priced.clone().map(|(region, price)| region.exits.needed() * price);
        (least_surplus.chain(of_exits).sum::<i64>() > ends.loss(&weights))
            .then(|| Weighting { weights, regions: priced.collect() })
    })
}
