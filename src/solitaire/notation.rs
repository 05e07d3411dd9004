//! Holes, lists of holes and jumps as people type them.

use itertools::Itertools;

use super::position::moves;
use super::{Board, Hole, InputError, Jump, Position};
use crate::text::quoted;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token<'a> {
    Word(&'a str),
    Comma,
    /// Joins the two ends of a jump.
    Dash,
    Open(char),
    /// Holds the bracket that it closes.
    Close(char),
}

fn punctuation(character: char) -> Option<Token<'static>> {
    Some(match character {
        ',' | ';' => Token::Comma,
        '-' | '*' | '>' | '\u{2013}' | '\u{2014}' | '\u{2192}' | '\u{2212}' => Token::Dash,
        '[' | '(' | '{' => Token::Open(character),
        ']' => Token::Close('['),
        ')' => Token::Close('('),
        '}' => Token::Close('{'),
        _ => return None,
    })
}

/// Splits `text` and checks its brackets and commas. Quotes count as space, so JSON reads too.
fn tokens(text: &str) -> Result<Vec<Token<'_>>, InputError> {
    let is_space =
        |character: char| character.is_whitespace() || matches!(character, '"' | '\'' | '\u{feff}');
    let malformed =
        |cause: &str| Err(InputError::new(format!("{} is malformed: {cause}", quoted(text))));
    let (mut tokens, mut open) = (Vec::new(), Vec::new());
    let mut rest = text.trim_start_matches(is_space);
    while let Some(first) = rest.chars().next() {
        let (token, length) = match punctuation(first) {
            Some(token) => (token, if rest.starts_with("->") { 2 } else { first.len_utf8() }),
            None => {
                let length = rest
                    .find(|next| is_space(next) || punctuation(next).is_some())
                    .unwrap_or(rest.len());
                (Token::Word(&rest[..length]), length)
            }
        };
        match (tokens.last(), token) {
            (_, Token::Open(bracket)) => open.push(bracket),
            (_, Token::Close(bracket)) if open.pop() != Some(bracket) => {
                return malformed("its brackets do not match");
            }
            (None | Some(Token::Comma | Token::Open(_)), Token::Comma) => {
                return malformed("nothing stands before a comma");
            }
            _ => {}
        }
        tokens.push(token);
        rest = rest[length..].trim_start_matches(is_space);
    }
    if open.is_empty() { Ok(tokens) } else { malformed("a bracket is not closed") }
}

impl Board {
    /// The hole with this number (`44`) or algebraic name (`d4`).
    pub fn hole(&self, name: &str) -> Result<Hole, InputError> {
        let name = name.trim();
        let found = if name.bytes().all(|byte| byte.is_ascii_digit()) {
            name.parse().ok().and_then(|number| self.hole_numbered(number))
        } else {
            self.holes().iter().copied().find(|hole| hole.algebraic().eq_ignore_ascii_case(name))
        };
        found.ok_or_else(|| {
            let holes = self.holes();
            InputError::new(format!(
                "{} is not a hole of the {} board, whose holes run from {} at the top to {} at the bottom (`plan boards` draws them)",
                quoted(name),
                self.name(),
                holes[0],
                holes[holes.len() - 1]
            ))
        })
    }

    /// Pegs on the listed holes: `35,45`, `35 45` or `[35, 45]`. Order and repeats do not matter.
    pub fn position(&self, holes: &str) -> Result<Position, InputError> {
        let hole = |token| match token {
            Token::Word(name) => Some(self.hole(name)),
            Token::Dash => Some(Err(InputError::new(format!(
                "{} is malformed: separate holes with commas or spaces, as in 35,45",
                quoted(holes)
            )))),
            _ => None,
        };
        let tokens = tokens(holes)?;
        if tokens.iter().filter(|token| matches!(token, Token::Open(_))).count() > 1 {
            return Err(InputError::new(format!(
                "{} is malformed: give one flat list, as in [35, 45]",
                quoted(holes)
            )));
        }
        tokens.into_iter().filter_map(hole).collect()
    }

    /// Reads `45-65 43-45`, `d2-d4-f4`, `46*44` or `[[45,65],[43,45]]` as (from, to) pairs for
    /// [`Board::play`], which judges whether they are legal.
    pub fn parse_jumps(&self, text: &str) -> Result<Vec<(Hole, Hole)>, InputError> {
        let tokens = tokens(text)?;
        let mut pairs = Vec::new();
        let mut rest = &tokens[..];
        while let Some(first) = rest.first() {
            let (words, length) = match first {
                Token::Word(_) => dashed_run(rest),
                Token::Open(_) => bracketed_run(rest),
                Token::Dash => {
                    return Err(InputError::new(format!(
                        "{} is malformed: a dash needs a hole on each side, as in 45-65",
                        quoted(text)
                    )));
                }
                _ => (Vec::new(), 1),
            };
            let holes: Vec<Hole> = words.iter().map(|word| self.hole(word)).try_collect()?;
            if let [alone] = holes[..] {
                return Err(InputError::new(format!(
                    "jump {} starts on {alone} and has no landing hole; write jumps as 45-65",
                    pairs.len() + 1
                )));
            }
            pairs.extend(holes.into_iter().tuple_windows::<(_, _)>());
            rest = &rest[length..];
        }
        Ok(pairs)
    }

    /// The pegs of `position`, separated by spaces.
    pub(crate) fn list(&self, position: Position) -> String {
        self.pegs(position).iter().join(" ")
    }
}

/// The words of `45-65-63` at the front of `tokens`, and the number of tokens that they take.
fn dashed_run<'a>(tokens: &[Token<'a>]) -> (Vec<&'a str>, usize) {
    let mut words = Vec::new();
    for pair in tokens.chunks(2) {
        let Token::Word(word) = pair[0] else { break };
        words.push(word);
        if pair.get(1) != Some(&Token::Dash) {
            break;
        }
    }
    let length = 2 * words.len() - 1;
    (words, length)
}

/// The same for `[45, 65]`. A bracket that holds dashes or more brackets is only skipped.
fn bracketed_run<'a>(tokens: &[Token<'a>]) -> (Vec<&'a str>, usize) {
    let mut words = Vec::new();
    for (index, token) in tokens.iter().enumerate().skip(1) {
        match *token {
            Token::Word(word) => words.push(word),
            Token::Comma => {}
            Token::Close(_) => return (words, index + 1),
            Token::Dash | Token::Open(_) => break,
        }
    }
    (Vec::new(), 1)
}

/// Each move of `jumps` as the holes that its peg visits: `46-44`, `75-73-53`.
pub(crate) fn written_moves(jumps: &[Jump]) -> impl Iterator<Item = String> {
    moves(jumps).map(|run| format!("{}-{}", run[0].from, run.iter().map(|jump| jump.to).join("-")))
}
