//! What symbols mean: by custom, or by the legend of one picture.

use itertools::{Itertools, iproduct};
use pegplan_base::Error;
use pegplan_base::grid::{characters, is_gap};
use pegplan_base::text::quoted;

/// The one character that is always off the board, and makes a picture read exactly as it is drawn.
pub(crate) const FILLER: char = '~';

/// What a symbol stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Peg,
    Hole,
    Off,
    /// An empty hole in some sources and off the board in others.
    Faint,
}

const CUSTOMS: [(Role, &str); 4] = [
    (Role::Peg, "x 1 * ⚫ ● ⬤ • 🔴 🔵 true peg marble ball piece stone full filled occupied"),
    (Role::Hole, "o 0 ⚪ ○ ◯ ◦ false hole empty free vacant"),
    (Role::Off, "~ -1 null none nil nan na undefined nothing invalid off out outside wall"),
    (Role::Faint, ". - _ ·"),
];

/// What sources agree that `symbol` stands for.
pub(super) fn custom(symbol: &str) -> Option<Role> {
    let lists = |list: &str| list.split(' ').any(|listed| listed.eq_ignore_ascii_case(symbol));
    CUSTOMS.iter().find(|(_, list)| lists(list)).map(|&(role, _)| role)
}

pub(super) fn is_off(symbol: &str) -> bool {
    custom(symbol) == Some(Role::Off)
}

/// Every legend that accounts for all the `symbols`.
pub(super) fn legends<'a>(symbols: &[&'a str]) -> Vec<Legend<'a>> {
    let choices = || symbols.iter().copied().take(4).chain([""]);
    let legend = |(peg, hole): (&'a str, &'a str)| {
        let rest = symbols.iter().copied().filter(|&it| it != peg && it != hole && !is_off(it));
        let off = rest.at_most_one().ok()?.unwrap_or_default();
        (peg != hole && !is_off(peg)).then_some(Legend { peg, hole, off })
    };
    iproduct!(choices(), choices()).filter_map(legend).collect()
}

/// The symbols of a picture. Those that it lacks are empty.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Legend<'a> {
    pub(super) peg: &'a str,
    pub(super) hole: &'a str,
    pub(super) off: &'a str,
}

impl<'a> Legend<'a> {
    /// Reads `o.`, `o,.`, `o.#` or `1,-1,0`: a peg, an empty hole and perhaps a cell off the board.
    pub(crate) fn parse(text: &'a str) -> Result<Self, Error> {
        let words = text.split([' ', ',']).filter(|word| !word.is_empty()).collect_vec();
        let mut symbols = words.iter().flat_map(|word| characters(word)).collect_vec();
        if words.len() > 1 && (symbols.len() > 3 || words.contains(&"-1")) {
            symbols = words.iter().map(|word| word.strip_suffix(".0").unwrap_or(word)).collect();
        }
        let usable = symbols.iter().all_unique() && !symbols.concat().contains(is_gap);
        match symbols[..] {
            [peg, hole] if usable => Ok(Self { peg, hole, off: "" }),
            [peg, hole, off] if usable => Ok(Self { peg, hole, off }),
            _ => Err(Error::input(format!(
                "{} is not a character for a peg and another for an empty hole, as in 'o.'; a third may stand for cells off the board, words need commas between them, and none may be a bracket, quote or separator",
                quoted(text)
            ))),
        }
    }

    /// The text that [`Legend::parse`] reads, with a spare symbol for a peg or hole that is lacking.
    pub(super) fn glyphs(self) -> String {
        let or_spare = |symbol: &'a str, spares: [&'a str; 3]| {
            let spare = spares.into_iter().find(|spare| self.named(spare).is_none());
            spare.filter(|_| symbol.is_empty()).unwrap_or(symbol)
        };
        let symbols =
            [or_spare(self.peg, ["x", "1", "*"]), or_spare(self.hole, [".", "o", "_"]), self.off];
        let has_word = symbols.iter().any(|symbol| symbol.chars().count() > 1);
        symbols.iter().filter(|symbol| !symbol.is_empty()).join(if has_word { "," } else { "" })
    }

    /// The role that the legend gives to `symbol`, whose case counts only where it must.
    pub(super) fn named(self, symbol: &str) -> Option<Role> {
        let roles = [(self.peg, Role::Peg), (self.hole, Role::Hole), (self.off, Role::Off)];
        let alike = || roles.iter().find(|role| role.0.eq_ignore_ascii_case(symbol));
        roles.iter().find(|role| role.0 == symbol).or_else(alike).map(|role| role.1)
    }

    /// Whether the hole holds a peg; `None` off the board.
    pub(super) fn peg_at(self, symbol: &str) -> Option<bool> {
        self.named(symbol).filter(|&role| role != Role::Off).map(|role| role == Role::Peg)
    }

    /// What the peg and the hole stand for by custom.
    pub(super) fn roles(self) -> [Option<Role>; 2] {
        [self.peg, self.hole].map(custom)
    }

    /// With pegs alone or holes alone, another symbol may be the missing one, so only `#` is off
    /// the board. An `outline` has no need of the missing one.
    pub(super) fn is_customary(self, outline: bool) -> bool {
        let is_plain =
            ["", "#"].contains(&self.off) || (outline && custom(self.off) == Some(Role::Faint));
        match self.roles() {
            [Some(Role::Peg), Some(Role::Hole)] => true,
            [Some(Role::Peg), _] => self.hole.is_empty() && is_plain,
            [_, Some(Role::Hole)] => self.peg.is_empty() && is_plain,
            [role, _] => outline && role != Some(Role::Hole) && [self.hole, self.off] == [""; 2],
        }
    }

    /// Greater for a legend that is closer to custom: `1` goes with `0`, and a circle with a circle.
    pub(super) fn closeness(self) -> impl Ord {
        let kind = |symbol: &str| (symbol.is_ascii(), symbol.parse::<u8>().is_ok());
        let looks_empty = custom(self.peg) == Some(Role::Faint) || ["", "0"].contains(&self.peg);
        let is_pair = self.roles() == [Role::Peg, Role::Hole].map(Some);
        (
            !looks_empty,
            custom(self.peg) == Some(Role::Peg),
            is_pair,
            is_pair && kind(self.peg) == kind(self.hole),
        )
    }
}
