//! Splits lists of holes and of jumps into names, words and punctuation.

use pegplan_base::Error;
use pegplan_base::text::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A number, or a word with no meaning of its own: a hole, a move's number or a mistake.
    Name,
    /// A dash, an arrow or "to": the peg goes on to the next hole.
    To,
    /// The next hole is jumped over.
    Over,
    /// A word that begins a move.
    Then,
    /// A word that can be left out.
    Filler,
    Comma,
    Semicolon,
    /// A full stop, a colon, or the lone bracket of `1)`.
    Stop,
    /// Outside brackets only.
    LineEnd,
    Open,
    Close,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    pub(super) text: &'a str,
    pub(super) is_before_space: bool,
}

impl Token<'_> {
    pub(super) fn number(&self) -> Option<u32> {
        self.text.parse().ok().filter(|_| !self.text.starts_with('+'))
    }

    /// Whether a bracket after it can be that of `1)` or `1.)`.
    fn can_end_a_number(&self) -> bool {
        self.number().is_some() || self.text == "."
    }

    /// Whether it is a name that the next token touches.
    pub(super) fn is_glued_name(&self) -> bool {
        self.kind == Kind::Name && !self.is_before_space
    }
}

const WORDS: [(Kind, &str); 4] = [
    (Kind::To, "to into onto x jumps hops lands landing"),
    (Kind::Over, "over via remove removes removing capture captures capturing"),
    (Kind::Then, "from then next finally jump hop move take step solution"),
    (Kind::Filler, "and the at in on peg marble ball pin hole position moves jumping"),
];

fn is_space(character: char) -> bool {
    // Quotes count as space, so that JSON and code read too.
    character.is_whitespace()
        || "\"'`#|\u{2018}\u{2019}\u{201c}\u{201d}\u{2022}\u{200b}\u{feff}".contains(character)
}

/// Dashes, and all that arrows which point right are made of.
fn is_dash(character: char) -> bool {
    matches!(character, '-' | '*' | '>' | '=' | '/' | '\u{2010}'..='\u{2015}' | '\u{2794}'..='\u{27be}')
        || "\u{d7}\u{2212}\u{2192}\u{21a6}\u{21d2}\u{21e8}\u{27f6}\u{27f9}\u{2b95}\u{fe0f}"
            .contains(character)
}

fn punctuation(character: char) -> Option<Kind> {
    Some(match character {
        ',' => Kind::Comma,
        ';' => Kind::Semicolon,
        '.' | ':' | '!' => Kind::Stop,
        '[' | '(' | '{' => Kind::Open,
        ']' | ')' | '}' => Kind::Close,
        _ if is_dash(character) => Kind::To,
        _ => return None,
    })
}

pub(super) fn malformed(text: &str, cause: &str) -> Error {
    Error::input(format!("{} is malformed: {cause}", quoted(text.trim())))
}

/// Splits `text`, and checks its brackets and commas.
pub(super) fn tokens(text: &str) -> Result<Vec<Token<'_>>, Error> {
    let (mut tokens, mut closers) = (Vec::<Token>::new(), Vec::new());
    let mut rest = text.trim_start_matches(is_space);
    while let Some(first) = rest.chars().next() {
        let last = tokens.last();
        let (mut kind, length) = match punctuation(first) {
            Some(Kind::To) => (Kind::To, rest.find(|next| !is_dash(next)).unwrap_or(rest.len())),
            Some(kind) => (kind, first.len_utf8()),
            None => word(rest, last.is_some_and(Token::is_glued_name)),
        };
        let (written, after) = rest.split_at(length);
        match kind {
            Kind::Open => closers.push(match first {
                '[' => ']',
                '(' => ')',
                _ => '}',
            }),
            Kind::Close if closers.last() == Some(&first) => drop(closers.pop()),
            Kind::Close if first == ')' && last.is_some_and(Token::can_end_a_number) => {
                kind = Kind::Stop;
            }
            Kind::Close => return Err(malformed(text, "its brackets do not match")),
            Kind::Comma | Kind::Semicolon
                if last.is_none_or(|last| {
                    matches!(last.kind, Kind::Comma | Kind::Semicolon | Kind::Open)
                }) =>
            {
                return Err(malformed(text, "nothing stands before a comma"));
            }
            _ => {}
        }
        let after = if kind == Kind::Name { without_zero_fraction(after) } else { after };
        rest = after.trim_start_matches(is_space);
        let space = &after[..after.len() - rest.len()];
        // Markdown's bold is no link, though `*` is one.
        if written != "**" {
            tokens.push(Token { kind, text: written, is_before_space: !space.is_empty() });
        }
        if space.contains('\n') && closers.is_empty() && !rest.is_empty() {
            tokens.push(Token { kind: Kind::LineEnd, text: "\n", is_before_space: true });
        }
    }
    if closers.is_empty() { Ok(tokens) } else { Err(malformed(text, "a bracket is not closed")) }
}

/// The kind and length of the word that `text` begins with. `d2d4` is two words, and `d2xd4` three.
fn word(text: &str, follows_name: bool) -> (Kind, usize) {
    let end = text.find(|next| is_space(next) || punctuation(next).is_some());
    let word = &text[..end.unwrap_or(text.len())];
    let is_digit = |character: char| character.is_ascii_digit();
    let is_name = |text: &str| text.chars().take(2).any(is_digit);
    let glue = |text: &str| {
        ["x", "to"].into_iter().find(|link| text.starts_with(link)).map_or(0, str::len)
    };
    if follows_name && glue(word) > 0 {
        return (Kind::To, glue(word));
    }
    let rest = word.trim_start_matches(|next| !is_digit(next)).trim_start_matches(is_digit);
    if is_name(word) {
        let next = &rest[glue(rest)..];
        return (Kind::Name, word.len() - if is_name(next) { rest.len() } else { 0 });
    }
    let has_word = |words: &str| words.split(' ').any(|known| known.eq_ignore_ascii_case(word));
    let kind = WORDS.iter().find(|(_, words)| has_word(words)).map(|&(kind, _)| kind);
    (kind.unwrap_or(Kind::Name), word.len())
}

/// Drops the `.0` with which programs write whole numbers in lists.
fn without_zero_fraction(text: &str) -> &str {
    let rest = text.strip_prefix(".0").map(|rest| rest.trim_start_matches('0'));
    rest.filter(|rest| rest.is_empty() || rest.trim_start().starts_with([',', ']', ')', '}']))
        .unwrap_or(text)
}
