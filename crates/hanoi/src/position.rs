//! Rods, moves and positions, with the plain rules.

use std::fmt;

use pegplan_base::Error;
use pegplan_base::text::{counted, grouped, quoted};

/// The most disks of a position.
const MOST_DISKS: usize = 100_000;

/// The pairs of rods, from 0. Those of three rods come first.
const PAIRS: [(u8, u8); 6] = [(0, 1), (0, 2), (1, 2), (0, 3), (1, 3), (2, 3)];

/// How many rods there are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rods {
    /// A, B and C.
    #[default]
    Three,
    /// A, B, C and D.
    Four,
}

impl Rods {
    /// The number of rods, which is also the number of the last.
    pub fn count(self) -> u8 {
        match self {
            Self::Three => 3,
            Self::Four => 4,
        }
    }

    pub(crate) fn counting(count: u8) -> Option<Self> {
        [Self::Three, Self::Four].into_iter().find(|rods| rods.count() == count)
    }

    pub(super) fn pairs(self) -> &'static [(u8, u8)] {
        match self {
            Self::Three => &PAIRS[..3],
            Self::Four => &PAIRS,
        }
    }

    /// Every move from one rod to another: (1, 2), (2, 1), (1, 3), (3, 1), (2, 3), (3, 2)...
    pub(super) fn moves(self) -> impl Iterator<Item = Move> + Clone {
        self.pairs().iter().flat_map(|&(a, b)| [Move::between(a, b), Move::between(b, a)])
    }
}

/// The top disk of one rod goes to another. It prints as `1,3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// The rod that the disk leaves, from 1.
    pub from: u8,
    /// The rod that it lands on, from 1.
    pub to: u8,
}

impl Move {
    /// From rods counted from 0, as they are everywhere inside this module.
    pub(super) fn between(from: u8, to: u8) -> Self {
        Self { from: from + 1, to: to + 1 }
    }
}

impl From<(u8, u8)> for Move {
    fn from((from, to): (u8, u8)) -> Self {
        Self { from, to }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.from, self.to)
    }
}

/// Each disk's rod as a letter, largest disk first, for 1 to 100,000 disks.
///
/// ```
/// # mod pegplan { pub mod hanoi { pub use pegplan_hanoi::*; pub use pegplan_base::Error as HanoiError; } }
/// use pegplan::hanoi::{Position, Rods};
///
/// let position = Position::parse("aabcb", Rods::Three)?;
/// assert_eq!(position.as_str(), "AABCB");
/// assert_eq!(position.stacks(), [vec![5, 4], vec![3, 1], vec![2]]);
/// # Ok::<(), pegplan::hanoi::HanoiError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Position {
    letters: Vec<u8>,
    rods: Rods,
}

impl Position {
    /// Reads letters in either case. Space around them is ignored.
    pub fn parse(text: &str, rods: Rods) -> Result<Self, Error> {
        let text = text.trim();
        let last = char::from(b'A' + rods.count() - 1);
        let is_rod = |letter: char| ('A'..=last).contains(&letter.to_ascii_uppercase());
        if let Some((place, letter)) = (1..).zip(text.chars()).find(|&(_, c)| !is_rod(c)) {
            let hint = if letter.eq_ignore_ascii_case(&'D') { " (D needs four rods)" } else { "" };
            return Err(Error::Input(format!(
                "letter {place} of {} is {}; give each disk's rod, largest disk first, as a letter \
                 from A to {last}{hint}",
                quoted(text),
                quoted(&letter.to_string()),
            )));
        }
        check_disks(text.len())?;
        Ok(Self { letters: text.to_ascii_uppercase().into_bytes(), rods })
    }

    /// All the disks on one rod, numbered from 1.
    pub fn tower(disks: usize, rod: u8, rods: Rods) -> Result<Self, Error> {
        check_disks(disks)?;
        if !(1..=rods.count()).contains(&rod) {
            let last = rods.count();
            return Err(Error::Input(format!("there is no rod {rod}; give 1 to {last}")));
        }
        Ok(Self { letters: vec![b'A' + rod - 1; disks], rods })
    }

    /// The letters, in capitals.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.letters).expect("rods are ASCII letters")
    }

    /// The number of disks.
    pub fn disks(&self) -> usize {
        self.letters.len()
    }

    /// The rods of the puzzle, whether or not they hold a disk.
    pub fn rods(&self) -> Rods {
        self.rods
    }

    /// The disks on each rod from the bottom up, by size. The smallest is 1.
    pub fn stacks(&self) -> Vec<Vec<usize>> {
        let mut stacks = vec![Vec::new(); self.rods.count().into()];
        for (size, rod) in (1..=self.disks()).rev().zip(self.rod_of_each()) {
            stacks[usize::from(rod)].push(size);
        }
        stacks
    }

    /// Each disk's rod from 0, largest disk first.
    pub(super) fn rod_of_each(&self) -> impl DoubleEndedIterator<Item = u8> {
        self.letters.iter().map(|letter| letter - b'A')
    }

    /// Puts the disk at `place`, counted from the largest, on `rod`, whatever the rules say.
    pub(super) fn put(&mut self, place: usize, rod: u8) {
        self.letters[place] = b'A' + rod;
    }

    /// The place of the disk that the move takes, if it is legal.
    pub(super) fn disk_moved_by(&self, Move { from, to }: Move) -> Option<usize> {
        let exist = [from, to].iter().all(|rod| (1..=self.rods.count()).contains(rod));
        let top = |rod: u8| self.letters.iter().rposition(|&letter| letter == b'A' + rod - 1);
        // A later place is a smaller disk, and `None`, an empty rod, is less than any place.
        (exist && top(from) > top(to)).then(|| top(from))?
    }

    /// Plays the move if it is legal.
    pub(crate) fn play(&mut self, step: Move) -> bool {
        self.disk_moved_by(step).map(|place| self.put(place, step.to - 1)).is_some()
    }

    pub(crate) fn legal_moves(&self) -> impl Iterator<Item = Move> {
        self.rods.moves().filter(|&step| self.disk_moved_by(step).is_some())
    }

    /// Fails unless `target` is a position of the same puzzle.
    pub(crate) fn check_same_puzzle(&self, target: &Self) -> Result<(), Error> {
        if self.rods != target.rods {
            return Err(Error::Input("the two positions have different rods".into()));
        }
        if self.disks() != target.disks() {
            let [start, target] = [self, target].map(|position| {
                let disks = counted(position.disks() as u64, "disk");
                format!("{} has {disks}", quoted(position.as_str()))
            });
            return Err(Error::Input(format!(
                "{start} but {target}; give both positions one rod for each disk, largest disk first"
            )));
        }
        Ok(())
    }
}

fn check_disks(disks: usize) -> Result<(), Error> {
    if (1..=MOST_DISKS).contains(&disks) {
        return Ok(());
    }
    Err(Error::Input(format!(
        "a position has 1 to {} disks, not {}",
        grouped(MOST_DISKS as u128),
        grouped(disks as u128)
    )))
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} on {} rods", self.rods.count())
    }
}
