//! Unfolds a route's legs into single moves, and replays each before handing it out.
//!
//! A tower on three rods needs no recursion. Its move number `i`, from 1, takes a disk from rod
//! `(i & (i - 1)) % 3` to rod `((i | (i - 1)) + 1) % 3`: the disk is the one of `i`'s lowest set
//! bit, and each disk keeps circling the rods in a direction that depends on its parity. The tower
//! ends on rod 2 if its height is odd, else on rod 1.

use std::ops::Range;

use super::leg::Leg;
use super::{Move, Position, frame_stewart};

/// Taller towers are split, so that a move's number fits in 32 bits.
const TALLEST_COUNTED_TOWER: usize = 31;

/// Stands for the floor under a rod, on which any disk may lie.
const FLOOR: u32 = u32::MAX;

pub(super) struct Moves {
    /// The legs still to come, the next one last.
    pending: Vec<Leg>,
    /// The numbers of the moves left in the tower under way, and the rods that play 0, 1 and 2.
    numbers: Range<u32>,
    roles: [u8; 3],
    /// The top disk of each rod, and what lies under each disk. The smallest disk is 0.
    top: [u32; 4],
    under: Vec<u32>,
    position: Position,
    target: Position,
}

impl Moves {
    pub(super) fn along(legs: &[Leg], start: &Position, target: &Position) -> Self {
        let (mut top, mut under) = ([FLOOR; 4], vec![FLOOR; start.disks()]);
        for (disk, rod) in (0..under.len()).rev().zip(start.rod_of_each()) {
            under[disk] = std::mem::replace(&mut top[usize::from(rod)], disk as u32);
        }
        Self {
            pending: legs.iter().rev().copied().collect(),
            numbers: 0..0,
            roles: [0; 3],
            top,
            under,
            position: start.clone(),
            target: target.clone(),
        }
    }

    /// Where the moves so far have led.
    pub(super) fn position(&self) -> &Position {
        &self.position
    }

    #[inline]
    fn next_in_tower(&mut self) -> Option<Move> {
        let number = self.numbers.next()?;
        let rod = |role: u32| self.roles[(role % 3) as usize];
        Some(Move::between(rod(number & (number - 1)), rod((number | (number - 1)) + 1)))
    }

    /// Takes legs apart until one gives a move.
    fn next_from_legs(&mut self) -> Option<Move> {
        while let Some(leg) = self.pending.pop() {
            let parts = match leg {
                Leg::Single(step) => return Some(step),
                Leg::Tower { disks: 0, .. } | Leg::FourRodTower { disks: 0, .. } => continue,
                Leg::Tower { disks: disks @ ..=TALLEST_COUNTED_TOWER, from, to, via } => {
                    self.numbers = 1..1 << disks;
                    self.roles = if disks % 2 == 1 { [from, via, to] } else { [from, to, via] };
                    return self.next_in_tower();
                }
                Leg::Tower { disks, from, to, via } => [
                    Leg::Tower { disks: disks - 1, from, to: via, via: to },
                    Leg::single(from, to),
                    Leg::Tower { disks: disks - 1, from: via, to, via: from },
                ],
                Leg::FourRodTower { disks, from, to } => frame_stewart::split(disks, from, to),
            };
            self.pending.extend(parts.into_iter().rev());
        }
        assert_eq!(self.position, self.target, "a route ends on its target");
        None
    }

    #[inline]
    fn replay(&mut self, step: Move) {
        let (from, to) = (usize::from(step.from - 1), usize::from(step.to - 1));
        let disk = self.top[from];
        assert!(disk < self.top[to], "a route's moves are legal");
        self.top[from] = std::mem::replace(&mut self.under[disk as usize], self.top[to]);
        self.top[to] = disk;
        self.position.put(self.under.len() - 1 - disk as usize, step.to - 1);
    }
}

impl Iterator for Moves {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        let step = self.next_in_tower().or_else(|| self.next_from_legs())?;
        self.replay(step);
        Some(step)
    }
}
