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
    /// A word that can be left out.
    Filler,
    Comma,
    /// A semicolon, or a word that begins a move.
    Then,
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
        ';' => Kind::Then,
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
            None => word(rest, last.is_some_and(|it| it.kind == Kind::Name && !it.is_before_space)),
        };
        let (written, after) = rest.split_at(length);
        match kind {
            Kind::Open => closers.push(match first {
                '[' => ']',
                '(' => ')',
                _ => '}',
            }),
            Kind::Close if closers.last() == Some(&first) => drop(closers.pop()),
            Kind::Close if first == ')' && last.and_then(Token::number).is_some() => {
                kind = Kind::Stop;
            }
            Kind::Close => return Err(malformed(text, "its brackets do not match")),
            Kind::Comma if last.is_none_or(|it| matches!(it.kind, Kind::Comma | Kind::Open)) => {
                return Err(malformed(text, "nothing stands before a comma"));
            }
            _ => {}
        }
        let after = if kind == Kind::Name { without_zero_fraction(after) } else { after };
        rest = after.trim_start_matches(is_space);
        let space = &after[..after.len() - rest.len()];
        tokens.push(Token { kind, text: written, is_before_space: !space.is_empty() });
        if space.contains('\n') && closers.is_empty() && !rest.is_empty() {
            tokens.push(Token { kind: Kind::LineEnd, text: "\n", is_before_space: true });
        }
    }
    if closers.is_empty() { Ok(tokens) } else { Err(malformed(text, "a bracket is not closed")) }
}

/// The kind and length of the word that `text` begins with. `d2xd4` is three words.
fn word(text: &str, follows_name: bool) -> (Kind, usize) {
    let end = text.find(|next| is_space(next) || punctuation(next).is_some());
    let word = &text[..end.unwrap_or(text.len())];
    let link = word.match_indices('x').find(|&(at, _)| word[..at].ends_with(char::is_numeric));
    if follows_name && word.starts_with('x') {
        return (Kind::To, 1);
    } else if let Some((at, _)) = link {
        return (Kind::Name, at);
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
