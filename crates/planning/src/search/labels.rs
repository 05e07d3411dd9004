//! Labels each atom with those that every relaxed way to it passes (Zhu and Givan 2003).

use std::collections::VecDeque;

use itertools::Itertools;
use pegplan_base::limits::Stop;

use super::atoms::{Atom, NONE};
use super::bits;
use super::relaxation::Relaxation;
use super::space::StateSpace;
use super::spending::Spending;
use super::turns::Work;

const MOST_WORK: Work = 300_000_000;

/// For each atom that can be reached, the candidates that every way to it passes.
pub(super) struct Labels {
    words: usize,
    sets: Vec<u64>,
    pub(super) is_reached: Vec<bool>,
}

impl Labels {
    /// `numbers` has each candidate's place in a set of `words` words. `None` means too much work.
    pub(super) fn new(
        space: &StateSpace,
        relaxation: &Relaxation,
        numbers: &[u32],
        words: usize,
        spending: &mut Spending,
    ) -> Result<Option<Self>, Stop> {
        let count = relaxation.atom_count;
        let mut labels =
            Self { words, sets: vec![0; words * count], is_reached: vec![false; count] };
        let mut lacking = relaxation.needs.iter().map(<[_]>::len).collect_vec();
        let (mut is_waiting, mut waiting) = (vec![false; lacking.len()], VecDeque::new());
        let mut changed = relaxation.given(&space.start).collect_vec();
        let (mut label, most_work) = (vec![0; words], spending.work + MOST_WORK);
        loop {
            for atom in changed.drain(..).map(|atom| atom as usize) {
                let is_first = !std::mem::replace(&mut labels.is_reached[atom], true);
                if numbers[atom] != NONE {
                    bits::insert(&mut labels.sets[atom * words..], numbers[atom]);
                }
                spending.add(3 * relaxation.readers[atom].len());
                for operator in relaxation.readers[atom].iter().map(|&reader| reader as usize) {
                    lacking[operator] -= usize::from(is_first);
                    if lacking[operator] == 0 && !std::mem::replace(&mut is_waiting[operator], true)
                    {
                        waiting.push_back(operator);
                    }
                }
            }
            let Some(operator) = waiting.pop_front() else { return Ok(Some(labels)) };
            is_waiting[operator] = false;
            label.fill(0);
            let (needs, adds) = (&relaxation.needs[operator], &relaxation.adds[operator]);
            needs.iter().for_each(|&need| bits::combine(&mut label, labels.of(need), |a, b| a | b));
            for &atom in adds {
                let set = &mut labels.sets[atom as usize * words..][..words];
                if !labels.is_reached[atom as usize] {
                    set.copy_from_slice(&label);
                    changed.push(atom);
                } else if bits::members_of(set, &label, |old, new| old & !new)
                    .any(|lost| lost != numbers[atom as usize])
                {
                    bits::combine(set, &label, |old, new| old & new);
                    changed.push(atom);
                }
            }
            spending.add((needs.len() + adds.len()) * (4 + words / 2));
            if spending.check()? && spending.work > most_work {
                return Ok(None);
            }
        }
    }

    pub(super) fn of(&self, atom: Atom) -> &[u64] {
        &self.sets[atom as usize * self.words..][..self.words]
    }
}
