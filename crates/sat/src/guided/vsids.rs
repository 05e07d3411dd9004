//! VSIDS (Chaff, as in MiniSat): the variables by how much they took part in recent conflicts.

const ABSENT: u32 = u32::MAX;
/// Each conflict counts for this much more than the one before.
const INVERSE_DECAY: f64 = 1.0 / 0.95;
const LARGEST: f64 = 1e200;

/// A binary heap with the most active variable on top.
pub(super) struct Vsids {
    pub(super) scores: Vec<f64>,
    increment: f64,
    heap: Vec<u32>,
    /// Each variable's place in `heap`.
    places: Vec<u32>,
}

impl Vsids {
    /// Variable 0 stands for the constants, and is never offered.
    pub(super) fn new() -> Self {
        Self { scores: vec![0.0], increment: 1.0, heap: Vec::new(), places: vec![ABSENT] }
    }

    /// Adds the variables up to `last`.
    pub(super) fn grow(&mut self, last: usize) {
        let first = self.scores.len();
        self.scores.resize(last + 1, 0.0);
        self.places.extend((self.heap.len() as u32..).take(last + 1 - first));
        self.heap.extend(first as u32..=last as u32);
    }

    pub(super) fn insert(&mut self, variable: usize) {
        if self.places[variable] == ABSENT {
            self.heap.push(variable as u32);
            self.rise(variable, self.heap.len() - 1);
        }
    }

    pub(super) fn bump(&mut self, variable: usize) {
        self.scores[variable] += self.increment;
        if self.places[variable] != ABSENT {
            self.rise(variable, self.places[variable] as usize);
        }
    }

    pub(super) fn decay(&mut self) {
        self.increment *= INVERSE_DECAY;
        if self.increment > LARGEST {
            self.scores.iter_mut().for_each(|score| *score /= LARGEST);
            self.increment /= LARGEST;
        }
    }

    pub(super) fn pop(&mut self) -> Option<usize> {
        let last = self.heap.pop()? as usize;
        let top = self.heap.first().map_or(last, |&top| top as usize);
        if top != last {
            self.sink(last);
        }
        self.places[top] = ABSENT;
        Some(top)
    }

    fn score_at(&self, place: usize) -> f64 {
        self.scores[self.heap[place] as usize]
    }

    fn put(&mut self, variable: usize, place: usize) {
        self.heap[place] = variable as u32;
        self.places[variable] = place as u32;
    }

    fn rise(&mut self, variable: usize, mut place: usize) {
        while place > 0 && self.score_at((place - 1) / 2) < self.scores[variable] {
            let parent = (place - 1) / 2;
            self.put(self.heap[parent] as usize, place);
            place = parent;
        }
        self.put(variable, place);
    }

    /// Puts `variable` in place of the top.
    fn sink(&mut self, variable: usize) {
        let mut place = 0;
        while 2 * place + 1 < self.heap.len() {
            let (left, right) = (2 * place + 1, 2 * place + 2);
            let takes_right = right < self.heap.len() && self.score_at(right) > self.score_at(left);
            let child = if takes_right { right } else { left };
            if self.score_at(child) <= self.scores[variable] {
                break;
            }
            self.put(self.heap[child] as usize, place);
            place = child;
        }
        self.put(variable, place);
    }
}
