//! Which of a picture's symbols is a peg, which an empty hole, and which is off the board.

use itertools::{Itertools, iproduct};

use super::at_line;
use super::scan::{Row, is_invisible, is_punctuation};
use crate::solitaire::InputError;
use crate::text::quoted;

/// The one symbol that is always off the board, and makes a picture read exactly as it is drawn.
pub(crate) const FILLER: char = '~';

/// A peg and an empty hole on which all sources agree.
const PAIRS: [(char, char); 8] = [
    ('x', 'o'),
    ('1', '0'),
    ('*', 'o'),
    ('\u{26ab}', '\u{26aa}'),
    ('\u{25cf}', '\u{25cb}'),
    ('\u{2b24}', '\u{25ef}'),
    ('\u{2022}', '\u{25e6}'),
    ('\u{1f534}', '\u{26aa}'),
];

/// These are an empty hole in some sources and off the board in others.
pub(super) const FAINT: &str = ".-_\u{b7}";

pub(super) fn fold(symbol: char) -> char {
    symbol.to_lowercase().next().unwrap_or(symbol)
}

pub(super) fn is_peg(symbol: char) -> bool {
    PAIRS.iter().any(|&(peg, _)| peg == fold(symbol))
}

pub(super) fn is_hole(symbol: char) -> bool {
    PAIRS.iter().any(|&(_, hole)| hole == fold(symbol))
}

/// Whether `legend` names `symbol`, or some source uses it for a peg or a hole.
pub(super) fn is_cell(symbol: char, legend: Option<Legend>) -> bool {
    is_peg(symbol)
        || is_hole(symbol)
        || symbol == '.'
        || legend.is_some_and(|legend| legend.names(symbol))
}

/// The symbols of a picture. A picture of a full or an empty board lacks one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Legend {
    peg: Option<char>,
    hole: Option<char>,
    /// Where it is not given, any one other symbol may be off the board.
    off: Option<char>,
}

impl Legend {
    /// Reads `o.`, `o,.` or `o.#`: a peg, an empty hole and perhaps a cell off the board.
    pub(crate) fn parse(text: &str) -> Result<Self, InputError> {
        let is_symbol =
            |&symbol: &char| !symbol.is_whitespace() && symbol != ',' && !is_invisible(symbol);
        let symbols: Vec<char> = text.chars().filter(is_symbol).collect();
        let usable = symbols.iter().all_unique() && !symbols.iter().copied().any(is_punctuation);
        match symbols[..] {
            [peg, hole, ref rest @ ..] if usable && rest.len() <= 1 => {
                Ok(Self { peg: Some(peg), hole: Some(hole), off: rest.first().copied() })
            }
            _ => Err(InputError::new(format!(
                "{} is not a character for a peg and another for an empty hole, as in 'o.'; a third may stand for cells off the board, and none may be a bracket, quote or separator",
                quoted(text)
            ))),
        }
    }

    pub(super) fn pair((peg, hole): (char, char)) -> Self {
        Self { peg: Some(peg), hole: Some(hole), off: None }
    }

    /// For a picture in which every hole is `symbol`.
    fn only(symbol: char) -> Self {
        let (peg, hole) = if is_peg(symbol) { (Some(symbol), None) } else { (None, Some(symbol)) };
        Self { peg, hole, off: None }
    }

    /// The place of `symbol` among peg, hole and off. Its case counts only where it must.
    fn place(self, symbol: char) -> Option<usize> {
        let places = [self.peg, self.hole, self.off];
        let exact = places.iter().position(|&named| named == Some(symbol));
        exact.or_else(|| places.iter().position(|named| named.map(fold) == Some(fold(symbol))))
    }

    pub(super) fn names(self, symbol: char) -> bool {
        self.place(symbol).is_some()
    }

    /// Whether the hole holds a peg; `None` off the board.
    pub(super) fn peg_at(self, symbol: char) -> Option<bool> {
        self.place(symbol).filter(|&place| place < 2).map(|place| place == 0)
    }

    /// The symbol that fills the cells off the board, once it is clear that it is no slip of the finger.
    pub(super) fn filler(self, rows: &[Row]) -> Result<Option<char>, InputError> {
        let mut others = census(rows);
        others.retain(|other| self.peg_at(other.symbol).is_none());
        // It may stand for the `-1` of an array, so it is never the one to blame.
        let exact = others
            .iter()
            .position(|other| other.symbol == FILLER)
            .map(|place| others.remove(place));
        let named = others.iter().position(|other| self.names(other.symbol));
        let filler = match (named, self.off) {
            (Some(place), _) => Some(others.remove(place)),
            (None, None)
                if exact.is_none() && others.first().is_some_and(|other| other.can_fill(rows)) =>
            {
                Some(others.remove(0))
            }
            (None, _) => None,
        };
        match others.last() {
            Some(stray) => Err(self.refuse(stray, rows)),
            None => Ok(exact.or(filler).map(|filler| filler.symbol)),
        }
    }

    pub(super) fn refuse(self, stray: &Tally, rows: &[Row]) -> InputError {
        let name = |symbol: Option<char>| {
            symbol.map_or(String::new(), |symbol| format!(" ({})", shown(symbol, rows)))
        };
        at_line(
            stray.line,
            format!(
                "{} is neither a peg{} nor an empty hole{}; mend it, or give --glyphs: the characters for a peg, an empty hole and a cell off the board",
                shown(stray.symbol, rows),
                name(self.peg),
                name(self.hole)
            ),
        )
    }
}

/// A symbol of a picture, whatever its case.
pub(super) struct Tally {
    pub(super) symbol: char,
    pub(super) count: usize,
    /// Where it first appears.
    line: usize,
}

impl Tally {
    /// A letter that appears once, or a filler in a picture that also leaves cells out, is more
    /// likely a hole that was mistyped.
    pub(super) fn can_fill(&self, rows: &[Row]) -> bool {
        let indents = rows
            .iter()
            .map(|row| row.text.chars().take_while(|blank| blank.is_whitespace()).count());
        self.symbol == '#'
            || ((self.count > 1 || self.symbol.is_ascii_punctuation()) && { indents }.all_equal())
    }
}

/// The commonest symbol first.
pub(super) fn census(rows: &[Row]) -> Vec<Tally> {
    let symbols = || rows.iter().flat_map(|row| row.symbols().map(|symbol| (symbol, row.line)));
    let counts = symbols().counts_by(|(symbol, _)| fold(symbol));
    symbols()
        .unique_by(|&(symbol, _)| fold(symbol))
        .map(|(symbol, line)| Tally { symbol, count: counts[&fold(symbol)], line })
        .sorted_by_key(|tally| std::cmp::Reverse(tally.count))
        .collect()
}

/// `symbol` in quotes, in the case in which the picture has it.
fn shown(symbol: char, rows: &[Row]) -> String {
    let written = rows.iter().flat_map(Row::symbols).find(|&other| fold(other) == fold(symbol));
    quoted(&written.unwrap_or(symbol).to_string())
}

/// The ways in which a picture's symbols may be meant.
#[derive(Default)]
pub(super) struct Choices {
    /// If exactly one of these gives a known board, it is meant.
    pub(super) likely: Vec<Legend>,
    /// If none does, this one is,
    pub(super) usual: Option<Legend>,
    /// unless one of these gives a known board, on which the pegs cannot be told from the holes.
    pub(super) rivals: Vec<Legend>,
}

impl Choices {
    fn certain(legend: Legend) -> Self {
        Self { usual: Some(legend), ..Self::default() }
    }
}

pub(super) fn choices(rows: &[Row], pegs_matter: bool) -> Choices {
    let mut symbols: Vec<char> = census(rows).iter().map(|tally| fold(tally.symbol)).collect();
    symbols.retain(|&symbol| symbol != FILLER);
    let mut pairs: Vec<(char, char)> = PAIRS
        .into_iter()
        .filter(|(peg, hole)| symbols.contains(peg) && symbols.contains(hole))
        .collect();
    if pairs.is_empty() {
        let among = |is_kind: fn(char) -> bool| {
            symbols.iter().copied().filter(move |&symbol| is_kind(symbol))
        };
        pairs = iproduct!(among(is_peg), among(is_hole)).collect();
    }
    let pairs: Vec<Legend> = pairs.into_iter().map(Legend::pair).collect();
    let any_two = || {
        symbols
            .iter()
            .copied()
            .take(3)
            .array_combinations()
            .map(|[one, other]| Legend::pair((one, other)))
    };
    // `O` for a peg and `o` for a hole is one of the conventions.
    let in_both_cases = rows.iter().flat_map(Row::symbols).unique().count() > census(rows).len();
    match (&symbols[..], &pairs[..]) {
        ([], _) => Choices::certain(Legend::only('o')),
        ([_, _], &[pair]) | ([_, _, _, _, ..], &[pair, ..]) => Choices::certain(pair),
        (_, &[pair, ref more @ ..]) => {
            let usual = more.is_empty().then_some(pair);
            if pegs_matter {
                Choices { likely: pairs, usual, rivals: any_two().collect() }
            } else {
                Choices { likely: any_two().collect(), usual, rivals: Vec::new() }
            }
        }
        _ if pegs_matter && in_both_cases => Choices::default(),
        (&[only], _) if !pegs_matter || is_peg(only) || is_hole(only) => {
            Choices::certain(Legend::only(only))
        }
        (&[peg, '#'] | &['#', peg], _) if is_peg(peg) => Choices::certain(Legend::only(peg)),
        (&[peg, other] | &[other, peg], _)
            if pegs_matter && is_peg(peg) && FAINT.contains(other) =>
        {
            Choices { likely: vec![Legend::pair((peg, other))], ..Choices::default() }
        }
        _ if pegs_matter => Choices::default(),
        _ => {
            let alone = symbols.iter().copied().take(2).map(Legend::only);
            Choices {
                likely: any_two().chain(alone).collect(),
                usual: outline(rows, &symbols),
                rivals: Vec::new(),
            }
        }
    }
}

/// A board drawn in one symbol on a ground of another, which shows in a corner.
fn outline(rows: &[Row], symbols: &[char]) -> Option<Legend> {
    let ends = [rows.first()?, rows.last()?];
    let in_corner = |ground| {
        ends.iter().any(|row| [row.symbols().next(), row.symbols().last()].contains(&Some(ground)))
    };
    match *symbols {
        [hole, ground] | [ground, hole]
            if (is_peg(hole) || is_hole(hole))
                && (ground == '#' || (FAINT.contains(ground) && in_corner(ground))) =>
        {
            Some(Legend::only(hole))
        }
        _ => None,
    }
}
