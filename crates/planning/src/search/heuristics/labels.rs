//! Labels each atom with those that every relaxed way to it passes (Zhu and Givan 2003).

use std::collections::VecDeque;

use itertools::Itertools;
use pegplan_base::limits::Stop;
use pegplan_base::meter::Meter;

use super::relaxation::Relaxation;
use crate::search::bits;
use crate::search::space::atoms::{Atom, NONE};
use crate::search::space::classical::ClassicalSpace;
use crate::work::{self, MILLISECOND, Work};

const MOST_WORK: Work = 300 * MILLISECOND;

/// For each atom that can be reached, the candidates that every way to it passes.
pub(super) struct Labels {
    words: usize,
    sets: Vec<u64>,
    pub(super) is_reached: Vec<bool>,
}

impl Labels {
    /// `numbers` has each candidate's place in a set of `words` words. `None` means too much work.
    pub(super) fn new(
        space: &ClassicalSpace,
        relaxation: &Relaxation,
        numbers: &[u32],
        words: usize,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let count = relaxation.atom_count;
        let mut labels =
            Self { words, sets: vec![0; words * count], is_reached: vec![false; count] };
        let mut lacking = relaxation.preconditions.iter().map(<[_]>::len).collect_vec();
        let (mut is_waiting, mut waiting) = (vec![false; lacking.len()], VecDeque::new());
        let mut changed = relaxation.given(&space.start).collect_vec();
        let (mut label, most_work) = (vec![0; words], meter.done() + MOST_WORK);
        loop {
            for atom in changed.drain(..).map(|atom| atom as usize) {
                let is_first = !std::mem::replace(&mut labels.is_reached[atom], true);
                if numbers[atom] != NONE {
                    bits::insert(&mut labels.sets[atom * words..], numbers[atom]);
                }
                meter.add(work::label_atom(relaxation.precondition_of[atom].len()));
                for operator in
                    relaxation.precondition_of[atom].iter().map(|&reader| reader as usize)
                {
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
            let (needs, adds) =
                (&relaxation.preconditions[operator], &relaxation.effects[operator]);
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
            meter.spend(work::label_operator(needs.len() + adds.len(), words))?;
            if meter.done() > most_work {
                return Ok(None);
            }
        }
    }

    pub(super) fn of(&self, atom: Atom) -> &[u64] {
        &self.sets[atom as usize * self.words..][..self.words]
    }
}
