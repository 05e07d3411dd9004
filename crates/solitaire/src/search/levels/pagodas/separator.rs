//! Looks for a pagoda under which a position is lighter than every one of some targets.
//!
//! There is one unless the position can become a mixture of the targets by fractional numbers of
//! jumps, with enough exits from each region for the fullness that it must lose. That programme
//! starts small: a region joins it when a solution gives it too few exits, and a target when it is
//! too light for a pagoda that was found without it.

use pegplan_base::cpu::accelerated;
use pegplan_planning::lp::Simplex;

use super::super::packed::{PackedBoard, PackedJump};
use super::candidates::Candidates;
use super::pagoda::{Pagoda, fullness};
use super::weighing::PositionLanes;
use crate::sorting::sort_pairs;

/// The programme is set up afresh after so many pivots, or with so many targets.
const MOST_PIVOTS: usize = 1500;
const MOST_TARGETS: usize = 96;
const MOST_PIVOTS_PER_SOLVE: usize = 250;
/// How often the programme may grow for one position.
const MOST_ADDITIONS: usize = 24;
/// Exits are counted in parts of this size.
const PARTS: f32 = 64.0;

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
    /// Its unknowns are the counts of the jumps, and then the shares of those targets.
    simplex: Simplex<f32, Balance>,
    /// Rounding errors grow with these.
    pivots: usize,
}

impl<'a> Separator<'a> {
    /// There must be a target.
    pub(super) fn new(
        board: &'a PackedBoard,
        candidates: &'a Candidates,
        targets: &'a [u128],
        target_lanes: &'a PositionLanes,
    ) -> Self {
        let simplex = Simplex::new(0);
        let mut new =
            Self { board, candidates, targets, target_lanes, joined: vec![], simplex, pivots: 0 };
        new.set_up(vec![targets[0]]);
        new
    }

    fn set_up(&mut self, targets: Vec<u128>) {
        let jumps = &self.board.jumps;
        (self.simplex, self.pivots) = (Simplex::new(jumps.len()), 0);
        for hole in 0..self.board.holes {
            let loss = |jump: usize| {
                let PackedJump { from, over, to } = jumps[jump];
                f32::from(from == hole || over == hole) - f32::from(to == hole)
            };
            self.simplex.add_equation(Balance::Hole(hole), loss, 0.0);
        }
        self.simplex.add_equation(Balance::Shares, |_| 0.0, 0.0);
        self.joined.clear();
        targets.into_iter().for_each(|target| self.join(target));
    }

    /// The memory that it holds, with the totals of the targets under one pagoda.
    pub(super) fn bytes(&self) -> usize {
        self.simplex.size() * size_of::<f32>()
            + self.joined.len() * self.candidates.regions.len()
            + self.targets.len() * size_of::<i16>()
    }

    /// Keeps only the newest targets.
    fn start_afresh(&mut self) {
        let newest = self.joined.iter().rev().take(MOST_TARGETS / 2).rev();
        self.set_up(newest.map(|&(target, _)| target).collect());
    }

    #[inline(always)]
    fn join(&mut self, target: u128) {
        let index = self.board.jumps.len() + self.joined.len();
        self.simplex.add_unknown(index, |balance| measure(self.candidates, balance, target));
        self.joined.push((target, self.candidates.fullness(target)));
    }

    /// Such a pagoda, with the total of the lightest target, if one is found.
    pub(super) fn separate(&mut self, pegs: u128) -> Option<(Pagoda, i16)> {
        if self.pivots > MOST_PIVOTS || self.joined.len() > MOST_TARGETS {
            self.start_afresh();
        }
        self.simplex.drop_loose(|_, _| true);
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
            self.simplex.set_bounds(|balance| measure(self.candidates, balance, pegs));
            let most = self.pivots + MOST_PIVOTS_PER_SOLVE;
            let pay = |_| {
                self.pivots += 1;
                if self.pivots <= most { Ok(()) } else { Err(()) }
            };
            match self.simplex.solve(pay) {
                Ok(None) => self.add_regions(&own_fullness)?,
                Ok(Some(multiples)) => {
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
                Err(()) => {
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
        let column = |unknown: usize| match unknown.checked_sub(candidates.losses.len()) {
            None => &candidates.losses[unknown],
            Some(target) => &joined[target].1,
        };
        let mut shortfalls: Vec<i16> =
            own_fullness.iter().map(|&full| i16::from(full) * PARTS as i16).collect();
        for (amount, value) in simplex.point() {
            let parts = (value * PARTS + 0.5) as i16;
            for (shortfall, &factor) in shortfalls.iter_mut().zip(column(amount)) {
                *shortfall = shortfall.wrapping_sub(parts.wrapping_mul(factor.into()));
            }
        }
        let mut short = Vec::new();
        for (index, &shortfall) in shortfalls.iter().enumerate() {
            if shortfall > PARTS as i16 / 8 {
                short.push((!(shortfall as u64), index as u128));
            }
        }
        sort_pairs(&mut short);
        // Regions that overlap mostly say the same.
        let mut covered = 0;
        for index in short.iter().map(|&(_, index)| index as usize) {
            if candidates.regions[index] & covered == 0 {
                covered |= candidates.regions[index];
                simplex.add_inequality(Balance::Region(index), |by| column(by)[index].into(), 0.0);
            }
        }
        (covered != 0).then_some(())
    }

    fn pagoda(&self, multiples: &[(Balance, f32)]) -> Option<Pagoda> {
        let (mut weights, mut regions) = (vec![0.0; self.board.holes], Vec::new());
        for &(balance, multiple) in multiples {
            match balance {
                Balance::Hole(hole) => weights[hole] = -f64::from(multiple),
                Balance::Region(index) => {
                    regions.push(self.candidates.regions[index]);
                    weights.push(multiple.into());
                }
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
