//! Fool's solitaire: the most pegs with no jump left.
//!
//! Two methods take turns, each with four times the room of its last. A beam from the start that
//! keeps the positions with the fewest jumps finds lines, and rules out the levels that it holds
//! whole. Below those, the stuck positions of each number of pegs are listed and made the ends of an
//! ordinary search. With many pegs there are few of them, and few jumps to take back.

use pegplan_base::Stop;
use tracing::debug;

use super::decide::Search;
use super::level::Level;
use super::packed::SearchDirection::FromStart;
use super::stuck::StuckPositions;
use super::words::Words;
use super::{Levels, positions_of};
use crate::search::findings::{Greatest, unless_out_of_memory};
use crate::search::lines::line_to;

const FIRST_WIDTH: usize = if cfg!(test) { 1 } else { 1 << 8 };
/// What a turn may spend for each position of the beam's width.
const POSITIONS_PER_WIDTH: usize = 16;
const LISTED_PER_WIDTH: usize = 256;

impl Levels<'_> {
    /// Improves `best`, which is a line to a stuck position, and its bound until they are equal.
    pub(crate) fn strand(&self, best: &mut Greatest) -> Result<(), Stop> {
        let (mut width, mut stuck) = (FIRST_WIDTH, None);
        while !best.is_proved() {
            let beam = self.strand_by_beam(width, best);
            if matches!(beam, Ok(()) | Err(Stop::Memory { .. })) && !best.is_proved() {
                if stuck.is_none() {
                    let (board, most) = (&self.problem.board, width * POSITIONS_PER_WIDTH);
                    let memory = self.memory.beside();
                    let listing =
                        StuckPositions::new(board, &self.board, most, memory, self.budget);
                    stuck = unless_out_of_memory(listing)?;
                }
                if let Some(stuck) = &stuck {
                    // With no room for a wider beam, the search from the ends is all that is left.
                    let room = if beam.is_ok() { width } else { usize::MAX };
                    unless_out_of_memory(self.strand_from_ends(stuck, room, best).map(Some))?;
                }
            }
            beam?;
            debug!(width, pegs = best.value, best.upper_bound, "round finished");
            width = width.saturating_mul(4);
        }
        Ok(())
    }

    fn strand_by_beam(&self, width: usize, best: &mut Greatest) -> Result<(), Stop> {
        let Levels { problem, board, budget, .. } = self;
        let (mut stack, mut is_whole) = (Vec::new(), true);
        let mut level = self.first_level()?;
        let (top, phase) = (problem.start.len(), format!("stranding, {width} positions wide"));
        for pegs in (best.value + 1..=top).rev() {
            budget.progress(&phase, (top - pegs) as u64, (top - best.value) as u64);
            let scratch = self.memory.beside();
            let jumps = self.jump_counts(&level, &scratch)?;
            if let Some(index) = jumps.iter().position(|&count| count == 0) {
                let kept = positions_of(&stack);
                let end = board.unpack(level.positions.get(index));
                let is_kept = &|position| self.is_among(&kept, position);
                best.improve(line_to(&problem.board, problem.start, end, is_kept), pegs);
                break;
            }
            if is_whole {
                best.rule_out(pegs);
            }
            if pegs == best.value + 1 {
                break;
            }
            if level.len() > width {
                is_whole = false;
                level.keep_least(&jumps, width)?;
            }
            drop((jumps, scratch));
            let next = self.children(&level, FromStart, None)?;
            stack.push(std::mem::replace(&mut level, next));
        }
        Ok(())
    }

    /// Lowers the bound, until it is reached or a number of pegs takes more than `width` allows.
    fn strand_from_ends(
        &self,
        stuck: &StuckPositions,
        width: usize,
        best: &mut Greatest,
    ) -> Result<(), Stop> {
        let Levels { problem, board, budget, .. } = self;
        let packed = |holes| board.pack(holes);
        let parities: Vec<u128> =
            problem.board.classes().parities().iter().copied().map(packed).collect();
        let territories: Vec<u128> = problem.board.territories().into_iter().map(packed).collect();
        let start = self.start;
        let may_follow = |end: u128| {
            parities.iter().all(|holes| (holes & (start ^ end)).count_ones().is_multiple_of(2))
                && territories.iter().all(|it| (it & end).count_ones() <= (it & start).count_ones())
        };
        let positions = width.saturating_mul(POSITIONS_PER_WIDTH);
        let most_bytes = budget.memory() as usize / 8;
        while !best.is_proved() {
            let (pegs, mut ends, mut listed) = (best.upper_bound, Words::for_board(board.holes), 0);
            budget.progress(&format!("listing the stuck positions of {pegs} pegs"), 0, 0);
            let is_complete = stuck.visit(pegs, budget, |end| {
                if may_follow(end) && self.mirrors.least(end) == end {
                    ends.push(end);
                }
                listed += 1;
                listed / LISTED_PER_WIDTH < width
                    && ends.len() <= positions
                    && ends.bytes() <= most_bytes
            })?;
            if !is_complete {
                break;
            }
            debug!(pegs, listed, ends = ends.len(), "stuck positions listed");
            ends.sort();
            match self.search(Level::new(ends, self.memory.beside())?, positions as u64)? {
                Search::Line(jumps) => best.improve(jumps, pegs),
                Search::Exhausted(_) => best.rule_out(pegs),
                Search::Unfinished => break,
            }
        }
        Ok(())
    }
}
