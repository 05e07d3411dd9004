//! The fewest moves: beams shorten the best line while exact searches raise the bound below it.

use tracing::debug;

use super::Levels;
use super::decide::rounds;
use super::level::{Keep, Level};
use super::meeting::{Crossing, Meeting};
use super::move_limit::{Cheapest, MoveBounds, MoveLimit};
use super::packed::SearchDirection::FromStart;
use super::pruning::Expansion;
use crate::Stop;
use crate::solitaire::search::bitboard::Word;
use crate::solitaire::search::lines::cheapest_line;
use crate::solitaire::{Jump, position};

/// In each round a beam is one position wide for so many that the exact search may hold. It is
/// wider while the line is far above the bound, as a better line is then likelier than a proof.
const POSITIONS_A_WIDTH: u64 = 256;
const POSITIONS_A_WIDTH_WHILE_FAR: u64 = 32;
const FAR_MOVES: usize = 3;
/// Searches below this size say little about how the next will grow.
const POSITIONS_THAT_TELL: u64 = if cfg!(test) { 16 } else { 100_000 };
const SLOW_GROWTH: u64 = 4;

/// The best solution known, and what is proved of all others.
#[derive(Clone, Debug)]
pub(crate) struct Shortest {
    pub(crate) jumps: Vec<Jump>,
    pub(crate) lower_bound: usize,
}

impl Shortest {
    pub(crate) fn moves(&self) -> usize {
        position::moves(&self.jumps).count()
    }

    pub(crate) fn is_proved(&self) -> bool {
        self.lower_bound >= self.moves()
    }

    /// Takes in the result of an exact search for the shortest line of at most `most` moves.
    fn settle(&mut self, found: Option<Vec<Jump>>, most: usize) {
        self.lower_bound = most + 1;
        if let Some(jumps) = found {
            self.jumps = jumps;
            self.lower_bound = self.moves();
        }
    }
}

/// Exact searches with a rising limit on the moves.
struct Proof<'a, W: Word> {
    bounds: &'a MoveBounds<'a, W>,
    ends: &'a [W],
    /// The search that is under way, with its limit.
    search: Option<(Meeting<'a, W, MoveLimit<'a, W>>, usize)>,
    /// The positions that each finished search took.
    sizes: Vec<u64>,
}

impl<'a, W: Word> Proof<'a, W> {
    /// Goes on until `best` is proved, or a search holds over `positions` positions.
    fn advance(
        &mut self,
        levels: &'a Levels<'a, W>,
        best: &mut Shortest,
        positions: u64,
    ) -> Result<(), Stop> {
        let bounds = self.bounds;
        while !best.is_proved() {
            let (mut meeting, most) =
                match self.search.take().filter(|(_, most)| *most < best.moves()) {
                    Some(search) => search,
                    None => {
                        let most = self.next_limit(best);
                        (Meeting::new(levels, MoveLimit { bounds, most }, self.ends)?, most)
                    }
                };
            if !meeting.grow(positions)? {
                self.search = Some((meeting, most));
                break;
            }
            let found =
                meeting.crossing().map(|crossing| levels.shortest_through(crossing, bounds));
            best.settle(found.transpose()?, most);
            debug!(most, meeting.positions, "searched with a limit on the moves");
            self.sizes.push(meeting.positions);
        }
        Ok(())
    }

    /// One move more than the last. But once that hardly adds to the work, the searches on the way
    /// to the last one would cost more than they could save.
    fn next_limit(&self, best: &Shortest) -> usize {
        match self.sizes[..] {
            [.., before, last] if last > POSITIONS_THAT_TELL && last < SLOW_GROWTH * before => {
                best.moves() - 1
            }
            _ => best.lower_bound,
        }
    }
}

impl<W: Word> Levels<'_, W> {
    /// Improves `best` and its bound until they are equal, or a round has held `most` positions.
    pub(crate) fn shorten(&self, best: &mut Shortest, most: u64) -> Result<(), Stop> {
        let pegs = self.problem.start.len() - best.jumps.len();
        let Some(ends) = self.ends(pegs, most)? else { return Ok(()) };
        let bounds = &MoveBounds::new(self, &ends);
        best.lower_bound = best.lower_bound.max(bounds.at_start());
        let mut proof = Proof { bounds, ends: &ends, search: None, sizes: Vec::new() };
        let mut out_of_memory = None;
        for positions in rounds(most) {
            if best.is_proved() {
                break;
            }
            let beams = self.beam_for_moves(best, bounds, &ends, positions);
            match (beams, out_of_memory) {
                (Ok(()) | Err(Stop::Memory { .. }), None) => {}
                (Ok(()), Some(_)) if positions <= self.budget.memory() => continue,
                (Ok(()) | Err(Stop::Memory { .. }), Some(stop)) | (Err(stop), _) => {
                    return Err(stop);
                }
            }
            match proof.advance(self, best, positions) {
                Err(stop @ Stop::Memory { .. }) => {
                    (out_of_memory, proof.search) = (Some(stop), None)
                }
                other => other?,
            }
            debug!(positions, moves = best.moves(), best.lower_bound, "round for moves finished");
        }
        Ok(())
    }

    /// Looks for a shorter line, in a share of the time that `positions` take.
    fn beam_for_moves(
        &self,
        best: &mut Shortest,
        bounds: &MoveBounds<W>,
        ends: &[W],
        positions: u64,
    ) -> Result<(), Stop> {
        let is_far = best.moves() >= best.lower_bound + FAR_MOVES;
        let width =
            1 + positions / if is_far { POSITIONS_A_WIDTH_WHILE_FAR } else { POSITIONS_A_WIDTH };
        let most = best.moves() - 1;
        let mut meeting = Meeting::new(self, MoveLimit { bounds, most }, ends)?;
        let read = |crossing: Crossing<W>| self.shortest_through(crossing, bounds);
        if meeting.grow(4 * width)? {
            best.settle(meeting.crossing().map(read).transpose()?, most);
        } else if let Some(jumps) = meeting.beam(FromStart, width as usize, read)? {
            best.jumps = jumps;
        }
        Ok(())
    }

    /// A line of the least cost that `crossing` has found.
    fn shortest_through(
        &self,
        mut crossing: Crossing<W>,
        bounds: &MoveBounds<W>,
    ) -> Result<Vec<Jump>, Stop> {
        // The levels have forgotten their moves, but few of their positions lead through this one.
        crossing.shared.truncate(1);
        let corridor = self.corridor(&crossing)?;
        let (any, top) = (MoveLimit { bounds, most: usize::MAX }, self.problem.start.len());
        let mut stack =
            vec![Level::of(vec![self.start], Cheapest::default(), self.memory.beside())?];
        for (depth, level) in corridor.into_iter().skip(1).enumerate() {
            stack.push(any.children(&stack[depth], FromStart, Keep::Within(&level.positions))?);
        }
        let last = &stack[stack.len() - 1];
        let ends = last.positions.iter().zip(&last.values);
        let (&end, _) = ends.min_by_key(|(_, line)| line.moves).expect("there is a solution");
        Ok(cheapest_line(&self.problem.board, self.board.unpack(end), |position| {
            let level = stack.get(top.checked_sub(position.len())?)?;
            level.get(self.least(position)).map(|line| line.moves)
        }))
    }
}
