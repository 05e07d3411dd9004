//! Branch and cut on how often each jump is played.

use pegplan_base::Stop;
use pegplan_base::cpu::accelerated;
use pegplan_base::meter::{Meter, Reservation};
use pegplan_planning::lp::Simplex;

use super::regions::{RegionSearch, greatest_first};
use super::rounding::{Bound, Constraint, Depths, whole_weights};
use crate::certificate::{Ends, Exits, ProofNode, ProofTree};

/// Of the regions that fall short, only the worst are added at once.
const REGIONS_PER_ROUND: usize = 8;
const KINDS: [Exits; 3] = [Exits::First, Exits::Last, Exits::Both];

type Tableau = Simplex<f64, Constraint>;

/// A node of a proof, still in floating point.
enum Draft {
    Split(Bound),
    Leaf(Vec<(Constraint, f64)>),
}

/// Proves that no counts of the jumps lead from the start to the goal. It fails with
/// [`Stop::Incomplete`] if some counts fit every rule.
pub(super) fn refute(ends: Ends, meter: &mut Meter) -> Result<ProofTree, Stop> {
    let memory = Reservation::new(meter.budget());
    memory.hold(2 * ends.jumps().len() * ends.board.holes().len() * size_of::<f64>())?;
    let mut search = CountSearch { ends, meter, memory, bounds: Vec::new(), drafts: Vec::new() };
    search.refute_case(search.state_equation())?;
    let mut tree = Vec::new();
    search.round(&mut search.drafts.iter(), &mut Vec::new(), &mut tree).ok_or(Stop::Incomplete)?;
    Ok(tree)
}

struct CountSearch<'a, 'b> {
    ends: Ends<'a>,
    meter: &'a mut Meter<'b>,
    memory: Reservation,
    /// What the present case assumes, from the root down.
    bounds: Vec<Bound>,
    drafts: Vec<Draft>,
}

impl CountSearch<'_, '_> {
    /// Each hole loses as many pegs, less those that land on it, as it has more at the start.
    fn state_equation(&self) -> Tableau {
        let (Ends { board, start, goal }, jumps) = (self.ends, self.ends.jumps());
        // Any point will do, so the costs are random.
        let mut random = fastrand::Rng::with_seed(0);
        let mut tableau = Tableau::with_costs(jumps.iter().map(|_| 1.0 + random.f64()).collect());
        for (rank, hole) in board.holes().iter().enumerate() {
            let on = |holes: u128| f64::from(holes & hole.bit() != 0);
            let loss = |jump: usize| on(jumps[jump].bits()) - 2.0 * on(jumps[jump].to.bit());
            tableau.add_equation(Constraint::Hole(rank), loss, on(start.0) - on(goal.0));
        }
        tableau
    }

    /// Adds regions until none falls short, or no counts fit: then it gives the multipliers.
    fn tighten(&mut self, tableau: &mut Tableau) -> Result<Option<Vec<(Constraint, f64)>>, Stop> {
        let (ends, jumps) = (self.ends, self.ends.jumps());
        let played = || self.bounds.iter().enumerate().filter(|bound| bound.1.is_exceeded);
        let changed = ends.start.0 ^ ends.goal.0;
        let seeds = played().fold(changed, |seeds, (_, bound)| seeds | jumps[bound.jump].bits());
        loop {
            let multipliers = accelerated(
                #[inline(always)]
                || tableau.solve(|size| self.meter.spend(size / 4 + 1)),
            )?;
            if multipliers.is_some() {
                return Ok(multipliers);
            }
            let mut search = RegionSearch::new(ends, tableau.point());
            let short = KINDS.map(|kind| search.short_regions(seeds, kind)).concat();
            self.meter.spend(search.operations + short.len() * 10 * jumps.len())?;
            if short.is_empty() {
                return Ok(None);
            }
            if tableau.size() > 2 * jumps.len() * ends.board.holes().len() {
                tableau
                    .drop_loose(|row, has_room| has_room && matches!(row, Constraint::Region(..)));
            }
            for (region, _) in greatest_first(&short).into_iter().take(REGIONS_PER_ROUND) {
                let touches = |holes: u128| holes & region.holes.0 != 0;
                let witness = played().find(|(_, bound)| touches(jumps[bound.jump].bits()));
                let depths =
                    witness.filter(|_| !touches(changed)).map_or(0, |(depth, _)| 1 << depth);
                let is_exit = |jump: usize| f64::from(ends.is_exit(region, jumps[jump]));
                let needed = region.exits.needed() as f64;
                tableau.add_inequality(Constraint::Region(region, depths), is_exit, needed);
            }
        }
    }

    /// Drafts the proof of the present case, and tells which splits it rests on.
    fn refute_case(&mut self, mut tableau: Tableau) -> Result<Depths, Stop> {
        if let Some(multipliers) = self.tighten(&mut tableau)? {
            let depths = multipliers.iter().fold(0, |all, used| match used.0 {
                Constraint::Hole(_) => all,
                Constraint::Region(_, depths) | Constraint::Bound(depths) => all | depths,
            });
            self.drafts.push(Draft::Leaf(multipliers));
            return Ok(depths);
        }
        let this = Depths::checked_shl(1, self.bounds.len() as u32).ok_or(Stop::Incomplete)?;
        let split = self.choose_split(&tableau).ok_or(Stop::Incomplete)?;
        let first = self.drafts.len();
        self.drafts.push(Draft::Split(split));
        let mut all = 0;
        for is_exceeded in [false, true] {
            let (bound, begun) = (Bound { is_exceeded, ..split }, self.drafts.len());
            let case = self.bounded(&tableau, bound)?;
            self.bounds.push(bound);
            let depths = self.refute_case(case)?;
            self.bounds.pop();
            // A proof that has no use for the bound serves both cases.
            if depths & this == 0 {
                self.drafts.drain(first..begun);
                return Ok(depths);
            }
            all |= depths;
        }
        Ok(all & !this)
    }

    fn bounded(&mut self, tableau: &Tableau, bound: Bound) -> Result<Tableau, Stop> {
        self.meter.spend(tableau.size() / 4)?;
        // Each case above this one keeps its tableau.
        self.memory.hold((self.bounds.len() + 2) * tableau.size() * size_of::<f64>())?;
        let mut case = tableau.clone();
        let at_most = f64::from(bound.at_most);
        let (sign, least) = if bound.is_exceeded { (1.0, at_most + 1.0) } else { (-1.0, -at_most) };
        let factor = |jump: usize| if jump == bound.jump { sign } else { 0.0 };
        case.add_inequality(Constraint::Bound(1 << self.bounds.len()), factor, least);
        Ok(case)
    }

    /// `None` if the counts are whole and no region tells against them.
    fn choose_split(&self, tableau: &Tableau) -> Option<Bound> {
        let (jump, count) =
            tableau.least_whole().or_else(|| Some((self.unfounded(tableau)?, 0.0)))?;
        Some(Bound { jump, at_most: count as u16, is_exceeded: false })
    }

    /// A jump that is played in a region with too few exits. The region ends as it starts, so it
    /// needs them only in the case where the jump is known to be played.
    fn unfounded(&self, tableau: &Tableau) -> Option<usize> {
        let holes_of = |jump: usize| self.ends.jumps()[jump].bits();
        let is_known =
            |jump| self.bounds.iter().any(|bound| bound.jump == jump && bound.is_exceeded);
        let open = || tableau.point().map(|played| played.0).filter(|&jump| !is_known(jump));
        let seeds = open().fold(0, |seeds, jump| seeds | holes_of(jump));
        let mut search = RegionSearch::new(self.ends, tableau.point());
        let (region, _) = KINDS.iter().find_map(|&kind| search.short_regions(seeds, kind).pop())?;
        open().find(|&jump| holes_of(jump) & region.holes.0 != 0)
    }

    /// Moves the next subtree of `drafts` to `tree`, in whole numbers.
    fn round<'d>(
        &self,
        drafts: &mut impl Iterator<Item = &'d Draft>,
        bounds: &mut Vec<Bound>,
        tree: &mut ProofTree,
    ) -> Option<()> {
        match *drafts.next()? {
            Draft::Leaf(ref used) => {
                tree.push(ProofNode::Leaf(whole_weights(self.ends, bounds, used)?))
            }
            Draft::Split(split @ Bound { jump, at_most, .. }) => {
                tree.push(ProofNode::Split { jump: self.ends.jumps()[jump], at_most });
                for is_exceeded in [false, true] {
                    bounds.push(Bound { is_exceeded, ..split });
                    self.round(drafts, bounds, tree)?;
                    bounds.pop();
                }
            }
        }
        Some(())
    }
}
