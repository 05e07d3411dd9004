//! Looks for a pagoda under which a position is lighter than every one of some targets.
//!
//! There is one unless the position can become a mixture of the targets by fractional numbers of
//! jumps, with enough exits from each region for the fullness that it must lose. That programme
//! starts small: a region joins it when a solution gives it too few exits, and a target when it is
//! too light for a pagoda that was found without it.

use pegplan_base::cpu::accelerated;

use super::super::packed::PackedBoard;
use super::candidates::Candidates;
use super::pagoda::{Pagoda, fullness};
use super::simplex::{Feasibility, Simplex};
use super::weighing::PositionLanes;

/// The programme is set up afresh after so many pivots, or with so many targets.
const MOST_PIVOTS: usize = 1500;
const MOST_TARGETS: usize = 96;
/// How often the programme may grow for one position.
const MOST_ADDITIONS: usize = 24;
/// Exits are counted in parts of this size.
const PARTS: f32 = 64.0;

#[derive(Clone, Copy)]
enum Amount {
    Jump(usize),
    /// An index into the targets that have joined.
    Target(usize),
}

#[derive(Clone, Copy)]
enum Balance {
    Hole(usize),
    /// The targets' shares add up to one.
    Shares,
    /// An index into the candidates.
    Region(usize),
}

pub(super) struct Separator<'a> {
    board: &'a PackedBoard,
    candidates: &'a Candidates,
    targets: &'a [u128],
    target_lanes: &'a PositionLanes,
    /// The targets in the programme, each with the fullness of every candidate.
    joined: Vec<(u128, Vec<i8>)>,
    simplex: Simplex<Balance, Amount>,
}

impl<'a> Separator<'a> {
    /// There must be a target.
    pub(super) fn new(
        board: &'a PackedBoard,
        candidates: &'a Candidates,
        targets: &'a [u128],
        target_lanes: &'a PositionLanes,
    ) -> Self {
        let simplex = Simplex::new(std::iter::empty());
        let mut new = Self { board, candidates, targets, target_lanes, joined: vec![], simplex };
        new.set_up(vec![targets[0]]);
        new
    }

    fn set_up(&mut self, targets: Vec<u128>) {
        let jumps = &self.board.jumps;
        self.simplex = Simplex::new((0..jumps.len()).map(Amount::Jump));
        for hole in 0..self.board.holes {
            self.simplex.add_equation(Balance::Hole(hole), |amount| match amount {
                Amount::Jump(jump) if jumps[jump].to == hole => -1.0,
                Amount::Jump(jump) if jumps[jump].from == hole || jumps[jump].over == hole => 1.0,
                _ => 0.0,
            });
        }
        self.simplex.add_equation(Balance::Shares, |_| 0.0);
        self.joined.clear();
        targets.into_iter().for_each(|target| self.join(target));
    }

    /// Keeps only the newest targets.
    fn start_afresh(&mut self) {
        let newest = self.joined.iter().rev().take(MOST_TARGETS / 2).rev();
        self.set_up(newest.map(|&(target, _)| target).collect());
    }

    #[inline(always)]
    fn join(&mut self, target: u128) {
        let name = Amount::Target(self.joined.len());
        self.simplex.add_unknown(name, |balance| measure(self.candidates, balance, target));
        self.joined.push((target, self.candidates.fullness(target)));
    }

    /// Such a pagoda, with the total of the lightest target, if one is found.
    pub(super) fn separate(&mut self, pegs: u128) -> Option<(Pagoda, i16)> {
        if self.simplex.pivots > MOST_PIVOTS || self.joined.len() > MOST_TARGETS {
            self.start_afresh();
        }
        self.simplex.drop_loose_bounds();
        accelerated(
            #[inline(always)]
            || self.search(pegs),
        )
    }

    #[inline(always)]
    fn search(&mut self, pegs: u128) -> Option<(Pagoda, i16)> {
        let own_fullness = self.candidates.fullness(pegs);
        let own_lanes = PositionLanes::new(self.board.holes, &[pegs]);
        for _ in 0..MOST_ADDITIONS {
            match self.simplex.solve(|balance| measure(self.candidates, balance, pegs)) {
                Feasibility::Feasible => self.add_regions(&own_fullness)?,
                Feasibility::Infeasible(multiples) => {
                    let pagoda = self.pagoda(&multiples)?;
                    let totals = self.target_lanes.totals(&pagoda);
                    let least = totals.iter().copied().min()?;
                    if own_lanes.totals(&pagoda)[0] < least {
                        return Some((pagoda, least));
                    }
                    let lightest = self.targets[totals.iter().position(|&total| total == least)?];
                    if self.joined.iter().any(|&(target, _)| target == lightest) {
                        return None;
                    }
                    self.join(lightest);
                }
                Feasibility::GaveUp => {
                    self.start_afresh();
                    return None;
                }
            }
        }
        None
    }

    /// Adds the regions that the solution leaves most short of exits. `None` if it leaves none so.
    #[inline(always)]
    fn add_regions(&mut self, own_fullness: &[i8]) -> Option<()> {
        let Self { candidates, joined, simplex, .. } = self;
        let column = |amount| match amount {
            Amount::Jump(jump) => &candidates.losses[jump],
            Amount::Target(target) => &joined[target].1,
        };
        let mut shortfalls: Vec<i16> =
            own_fullness.iter().map(|&full| i16::from(full) * PARTS as i16).collect();
        for (amount, value) in simplex.solution() {
            let parts = (value * PARTS + 0.5) as i16;
            for (shortfall, &factor) in shortfalls.iter_mut().zip(column(amount)) {
                *shortfall = shortfall.wrapping_sub(parts.wrapping_mul(factor.into()));
            }
        }
        let mut short: Vec<usize> =
            (0..shortfalls.len()).filter(|&index| shortfalls[index] > PARTS as i16 / 8).collect();
        short.sort_unstable_by_key(|&index| (-shortfalls[index], index));
        // Regions that overlap mostly say the same.
        let mut covered = 0;
        for index in short {
            if candidates.regions[index] & covered == 0 {
                covered |= candidates.regions[index];
                simplex.add_lower_bound(Balance::Region(index), |by| column(by)[index].into());
            }
        }
        (covered != 0).then_some(())
    }

    #[inline(always)]
    fn pagoda(&self, multiples: &[(Balance, f32)]) -> Option<Pagoda> {
        let (mut weights, mut regions) = (vec![0.0; self.board.holes], Vec::new());
        for &(balance, multiple) in multiples {
            match balance {
                Balance::Hole(hole) => weights[hole] = -multiple,
                Balance::Region(index) => regions.push((self.candidates.regions[index], multiple)),
                Balance::Shares => {}
            }
        }
        Pagoda::rounded(self.board, &weights, &regions)
    }
}

/// What a position puts on one side of a balance.
#[inline(always)]
fn measure(candidates: &Candidates, balance: Balance, pegs: u128) -> f32 {
    match balance {
        Balance::Hole(hole) => f32::from((pegs >> hole) as u8 & 1),
        Balance::Shares => 1.0,
        Balance::Region(index) => fullness(candidates.regions[index], pegs).into(),
    }
}
