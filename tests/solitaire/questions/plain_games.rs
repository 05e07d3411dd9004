//! Every game, played out in full, and every mirror image, found by geometry.

use std::collections::{BTreeSet, HashMap};

use itertools::{Itertools, iproduct};
use pegplan::solitaire::{Board, Hole, Jump, Lattice, Position, Problem};

use crate::support::plain::Plain;

/// The solutions, and the chance that random play is one of them.
pub struct Games {
    pub lines: Vec<Vec<Jump>>,
    pub chance: f64,
}

impl Games {
    /// `None` if there are over `most` solutions.
    pub fn of(problem: &Problem, most: u128) -> Option<Self> {
        let (board, start) = (problem.board(), problem.start());
        let plain = Plain::new(board);
        let left = problem.goal().map_or_else(|| plain.fewest_pegs(start), Position::len);
        let goal = problem.goal().map(|goal| plain.pegs(goal));
        let winning = plain.winning(start, |pegs| {
            pegs.count_ones() as usize == left && goal.is_none_or(|goal| goal == pegs)
        });
        let Some(&lines) = winning.get(&plain.pegs(start)) else {
            return Some(Self { lines: Vec::new(), chance: 0.0 });
        };
        let steps = |&pegs| {
            let legal = board.legal_jumps(plain.position(pegs));
            (pegs, legal.into_iter().zip(plain.children(pegs)).collect_vec())
        };
        let steps: HashMap<_, _> = (lines <= most).then(|| winning.keys().map(steps).collect())?;
        let mut games = Self { lines: Vec::new(), chance: 0.0 };
        let mut open = vec![(plain.pegs(start), Vec::new(), 1.0)];
        while let Some((pegs, line, chance)) = open.pop() {
            if pegs.count_ones() as usize == left {
                games.lines.push(line);
                games.chance += chance;
                continue;
            }
            let chance = chance / steps[&pegs].len() as f64;
            let won = steps[&pegs].iter().filter(|(_, child)| winning.contains_key(child));
            open.extend(won.map(|&(jump, child)| (child, [&line[..], &[jump]].concat(), chance)));
        }
        Some(games)
    }

    pub fn multisets(&self) -> BTreeSet<Vec<Jump>> {
        self.lines.iter().map(|line| multiset(line)).collect()
    }

    pub fn has_chance(&self, chance: f64) -> bool {
        (chance - self.chance).abs() <= 1e-9 * self.chance
    }
}

pub fn multiset(line: &[Jump]) -> Vec<Jump> {
    line.iter().copied().sorted().collect()
}

/// A board's turns and reflections, each as the image of every hole.
pub struct Mirrors(Vec<HashMap<Hole, Hole>>);

impl Mirrors {
    /// They are the integer matrices that keep the lattice's distances and the set of holes.
    pub fn of(board: &Board) -> Self {
        let slant = i32::from(board.lattice() == Lattice::Triangular);
        let length = |(x, y): (i32, i32)| x * x + y * y - slant * x * y;
        let cell = |hole: &Hole| {
            let name = hole.algebraic();
            (i32::from(name.as_bytes()[0] - b'a'), name[1..].parse::<i32>().unwrap())
        };
        let placed = |(a, b, c, d): (i32, i32, i32, i32)| {
            let cells = board.holes().iter().map(cell).map(|(x, y)| (a * x + b * y, c * x + d * y));
            let first = cells.clone().min().unwrap();
            cells.map(|(x, y)| (x - first.0, y - first.1)).collect_vec()
        };
        let home: HashMap<_, _> = placed((1, 0, 0, 1)).into_iter().zip(board.holes()).collect();
        let matrices = iproduct!(-1..=1, -1..=1, -1..=1, -1..=1).filter(|&(a, b, c, d)| {
            [(a, c), (b, d), (a + b, c + d)].map(length) == [(1, 0), (0, 1), (1, 1)].map(length)
        });
        let images = |matrix| {
            let pairs = board.holes().iter().zip(placed(matrix));
            pairs.map(|(&hole, cell)| Some((hole, **home.get(&cell)?))).collect()
        };
        Self(matrices.filter_map(images).collect())
    }

    /// Whether any but the identity maps `pegs` onto themselves.
    pub fn keep(&self, pegs: Position) -> bool {
        let moves_a_hole = |mirror: &&HashMap<Hole, Hole>| mirror.iter().any(|(a, b)| a != b);
        let mut others = self.0.iter().filter(moves_a_hole);
        others.any(|mirror| mirror.iter().all(|(&a, &b)| pegs.contains(a) == pegs.contains(b)))
    }

    /// What a problem with a goal shares with its mirror images.
    pub fn key(&self, problem: &Problem) -> [Vec<Hole>; 2] {
        let ends = [problem.start(), problem.goal().unwrap()].map(|it| problem.board().pegs(it));
        let image = |mirror: &HashMap<Hole, Hole>| {
            ends.each_ref().map(|pegs| pegs.iter().map(|hole| mirror[hole]).sorted().collect_vec())
        };
        self.0.iter().map(image).min().unwrap()
    }
}
