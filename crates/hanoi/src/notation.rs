//! Reads positions and moves as people write them.

use itertools::Itertools;
use pegplan_base::Error;
use pegplan_base::text::{counted, quoted};

use super::{Move, Position, Rods};

const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];

fn is_separator(character: char) -> bool {
    character.is_whitespace() || ",;[](){}\"'\u{feff}".contains(character)
}

/// The rod, from 1, that a letter or digit names.
fn rod_named(name: char, rods: Rods) -> Option<u8> {
    let first = if name.is_ascii_digit() { b'1' } else { b'A' };
    let index = u8::try_from(name.to_ascii_uppercase()).ok()?.checked_sub(first)?;
    (index < rods.count()).then_some(index + 1)
}

impl Position {
    /// Reads each disk's rod, as in `ABB`, `122` or `[1, 2, 2]`, or each rod's disks from the bottom
    /// up, as in `[3]-[2, 1]-[]`, `[[3], [2, 1], []]` or `3 | 2 1 |`.
    pub(crate) fn read(text: &str, rods: Rods) -> Result<Self, Error> {
        let text = text.trim();
        let stacks = match bracketed(text) {
            stacks if stacks.len() > 1 => stacks,
            _ if text.contains(['|', '/']) => {
                text.split(['|', '/']).map(|disks| ("", disks)).collect()
            }
            _ => return Self::parse(&letters_of_rods(text, rods)?, rods),
        };
        let letters = letters_of_stacks(&stacks, rods);
        Self::parse(&letters.map_err(|fault| format!("{}: {fault}", quoted(text)))?, rods)
    }
}

/// What is inside each innermost pair of brackets, after the text that leads up to it. Anything
/// that is left unclosed counts as one more.
fn bracketed(text: &str) -> Vec<(&str, &str)> {
    let parts = text
        .split(CLOSING)
        .filter(|part| !part.chars().all(is_separator) || part.contains(OPENING));
    parts.map(|part| part.rsplit_once(OPENING).unwrap_or(("", part))).collect()
}

fn letters_of_rods(text: &str, rods: Rods) -> Result<String, String> {
    let names = text.chars().filter(|&character| !is_separator(character)).collect_vec();
    let (count, last) = (rods.count(), char::from(b'A' + rods.count() - 1));
    if text.starts_with(OPENING)
        && names.len() > 1
        && names.iter().rev().copied().eq(('1'..).take(names.len()))
    {
        return Err(format!(
            "{} could be one stack or each disk's rod; give every stack, as in [2, 1]-[]-[], or \
             the rods without brackets, largest disk first",
            quoted(text)
        ));
    }
    let letter = |(place, &name): (usize, &char)| {
        rod_named(name, rods).map(|rod| char::from(b'A' + rod - 1)).ok_or_else(|| {
            let hint = match name {
                'D' | 'd' | '4' => format!(" ({} needs four rods)", name.to_ascii_uppercase()),
                '0' => " (rods count from 1)".into(),
                _ => String::new(),
            };
            format!(
                "{} {place} of {} is {}; give each disk's rod, largest disk first, as a letter \
                 from A to {last} or a digit from 1 to {count}{hint}",
                if name.is_ascii_digit() { "digit" } else { "letter" },
                quoted(text),
                quoted(&name.to_string()),
            )
        })
    };
    let letters = (1..).zip(&names).map(letter).try_collect()?;
    // `A3 B2` means something, but not four disks.
    if !names.iter().map(char::is_ascii_digit).all_equal() {
        return Err(format!(
            "{} mixes letters and digits; give each disk's rod in one of them, largest disk first",
            quoted(text)
        ));
    }
    Ok(letters)
}

/// A stack may follow its rod's name, and the first may follow the rest of a line of `--show`.
fn letters_of_stacks(stacks: &[(&str, &str)], rods: Rods) -> Result<String, String> {
    if stacks.len() != usize::from(rods.count()) {
        return Err(format!(
            "there are {} for {} rods; write an empty rod as [], and give the number of rods if it is 4",
            counted(stacks.len() as u64, "stack"),
            rods.count()
        ));
    }
    let mut rod_of_disk = Vec::new();
    for (letter, (_, disks)) in ('A'..).zip(stacks) {
        let words = disks.split(is_separator).filter(|word| !word.is_empty());
        let size = |word: &str| {
            word.parse::<usize>().map_err(|_| format!("{} is not the size of a disk", quoted(word)))
        };
        let sizes: Vec<usize> = words.map(size).try_collect()?;
        if let Some((below, above)) =
            sizes.iter().tuple_windows().find(|(below, above)| below < above)
        {
            return Err(format!(
                "disk {above} lies on disk {below}; write each stack from the bottom up, largest disk first"
            ));
        }
        rod_of_disk.extend(sizes.into_iter().map(|size| (size, letter)));
    }
    rod_of_disk.sort_unstable();
    if let Some((due, &(size, _))) = (1..).zip(&rod_of_disk).find(|(due, (size, _))| due != size) {
        return Err(match size {
            0 => "there is a disk 0; the smallest disk is 1".into(),
            _ if size < due => format!("disk {size} is there twice"),
            _ => format!("disk {due} is missing"),
        });
    }
    let letters: String = rod_of_disk.iter().rev().map(|&(_, letter)| letter).collect();
    for (rod, (label, _)) in (1..).zip(stacks) {
        let Some(name) = words(label).last() else { continue };
        let names_rod = name.chars().last().and_then(|last| rod_named(last, rods)) == Some(rod);
        if !(names_rod && name.len() <= 2 || rod == 1 && name == letters) {
            return Err(format!(
                "{} stands before the stack of rod {rod}; give the stacks in the order of their rods",
                quoted(name)
            ));
        }
    }
    Ok(letters)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Reads two rods, as in `1,3`, `A C`, `ac`, `1->3` or `move from A to C`. The error is a sentence.
pub(super) fn read_move(line: &str, rods: Rods) -> Result<Move, String> {
    let line = line.trim().to_ascii_lowercase();
    let is_filler = |word: &&str| ["move", "from", "to", "rod", "peg"].contains(word);
    let names = words(&line).filter(|word| !is_filler(word)).flat_map(str::chars);
    let is_negative = line.starts_with('-') || line.replace(' ', "").contains(",-");
    let Some((from, to)) =
        names.collect_tuple().filter(|_| !is_negative && !line.contains(['<', '←']))
    else {
        return Err(
            "A move is two rods, such as 1,3 or A C. Type help for the other commands.".into()
        );
    };
    let rod = |name: char| {
        let (count, last) = (rods.count(), char::from(b'A' + rods.count() - 1));
        rod_named(name, rods).ok_or_else(|| {
            format!(
                "There is no rod {}; give 1 to {count}, or A to {last}.",
                name.to_ascii_uppercase()
            )
        })
    };
    Ok(Move { from: rod(from)?, to: rod(to)? })
}
