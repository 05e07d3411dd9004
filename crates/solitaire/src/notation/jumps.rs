//! Reads lists of jumps as people publish them.
//!
//! The moves' numbers are left aside, and the holes are cut into moves by what joins them. Within a
//! move the board tells a hole that is jumped over from one that is landed on, since only the first
//! is a neighbour.

use itertools::Itertools;
use pegplan_base::Error;

use super::tokens::{Kind, Token, malformed, tokens};
use crate::{Board, Hole};

type HolePairs = Vec<(Hole, Hole)>;

/// What stands before a hole, from the closest tie to the loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Joint {
    Over,
    To,
    /// `4,1 6,4`
    Comma,
    Space,
    /// `4 1, 6 4`
    SpacedComma,
    Break,
}

impl Board {
    /// Reads `45-65 43-45`, `d2-d4-f4`, `46*44`, `[[45,65],[43,45]]`, `1. 45 to 65.` or the
    /// from-over-to triple `(45,55,65)` as (from, to) pairs for [`Board::play`], which judges
    /// whether they are legal.
    pub fn parse_jumps(&self, text: &str) -> Result<Vec<(Hole, Hole)>, Error> {
        let tokens = without_move_numbers(&without_fillers(&tokens(text)?));
        let read = |tokens: &[Token]| self.pairs(&self.joined_holes(tokens, text)?);
        let plain = read(&tokens);
        // A first column of 1, 2, 3... can also be holes; then only one reading may give jumps.
        let are_jumps = |pairs: &HolePairs| {
            pairs.iter().all(|&(from, to)| self.jump_between(from, to).is_some())
        };
        match without_first_column(&tokens).map(|tokens| read(&tokens)) {
            Some(Ok(pairs)) if are_jumps(&pairs) && plain.as_ref().is_ok_and(are_jumps) => {
                Err(malformed(
                    text,
                    "its first column may be holes or the moves' numbers; put a full stop after each number, or dashes between the holes",
                ))
            }
            Some(Ok(pairs)) if are_jumps(&pairs) || plain.is_err() => Ok(pairs),
            _ => plain,
        }
    }

    fn joined_holes(&self, tokens: &[Token], text: &str) -> Result<Vec<(Joint, Hole)>, Error> {
        let loose_link = || {
            let cause =
                format!("a dash or 'to' needs a hole on each side, as in {}", self.sample_jump());
            Err(malformed(text, &cause))
        };
        let has_dashes = tokens.iter().any(|token| token.kind == Kind::To && token.text != "/");
        let (mut holes, mut joint, mut rest) = (Vec::new(), Joint::Break, tokens);
        while let Some(first) = rest.first() {
            if let Some((hole, length)) = self.leading_hole(rest) {
                holes.push((std::mem::replace(&mut joint, Joint::Space), hole?));
                rest = &rest[length..];
                continue;
            }
            joint = match first.kind {
                // `4-1 / 6-4`
                Kind::To if first.text == "/" && has_dashes && joint > Joint::To => Joint::Break,
                Kind::To | Kind::Over if joint == Joint::Break => return loose_link(),
                Kind::To => Joint::To,
                Kind::Over => Joint::Over,
                Kind::LineEnd if joint <= Joint::To => joint,
                _ if joint <= Joint::To => return loose_link(),
                Kind::Comma if first.is_before_space => joint.max(Joint::SpacedComma),
                Kind::Comma if joint == Joint::Space => Joint::Comma,
                _ => Joint::Break,
            };
            rest = &rest[1..];
        }
        if joint <= Joint::To { loose_link() } else { Ok(holes) }
    }

    /// Between two breaks, the closest tie joins the holes of a move, and any looser one parts moves.
    fn pairs(&self, holes: &[(Joint, Hole)]) -> Result<HolePairs, Error> {
        let mut pairs = Vec::new();
        for phrase in holes.chunk_by(|_, next| next.0 != Joint::Break) {
            let closest = phrase.iter().map(|&(joint, _)| joint.max(Joint::To)).min();
            for run in phrase.chunk_by(|_, next| Some(next.0) <= closest) {
                self.add_move(run, &mut pairs)?;
            }
        }
        Ok(pairs)
    }

    /// Adds the jumps of one peg.
    fn add_move(&self, run: &[(Joint, Hole)], pairs: &mut HolePairs) -> Result<(), Error> {
        let (passed, visited): (Vec<_>, Vec<_>) =
            run[1..].iter().partition(|it| it.0 == Joint::Over);
        let (first, mut at) = (pairs.len(), run[0].1);
        // `4 1 6 4` could be one move or two.
        let is_unclear = run.len() > 3 && run[1].0 > Joint::To;
        if visited.is_empty() || is_unclear {
            return Err(Error::input(format!(
                "jump {} starts on {at} and has no {}landing hole; write jumps as {}",
                first + 1,
                if is_unclear { "dash before its " } else { "" },
                self.sample_jump()
            )));
        }
        let over = |from, to| self.jump_between(from, to).map(|jump| jump.over);
        let mut visited = visited.into_iter().map(|(_, hole)| hole).peekable();
        while let Some(next) = visited.next() {
            let to = visited.next_if(|&landing| over(at, landing) == Some(next)).unwrap_or(next);
            pairs.push((std::mem::replace(&mut at, to), to));
        }
        let taken = pairs[first..].iter().filter_map(|&(from, to)| over(from, to)).collect_vec();
        match passed.iter().find(|(_, hole)| !taken.contains(hole)) {
            Some((_, hole)) => Err(Error::input(format!(
                "the move from {} cannot pass over {hole}; a jump goes two holes along a line",
                run[0].1
            ))),
            None => Ok(()),
        }
    }

    /// A jump to show in a message.
    pub(crate) fn sample_jump(&self) -> String {
        self.jumps().first().map_or("45-65".into(), ToString::to_string)
    }
}

/// Leaves out fillers, the colon after a word, and all that begins a line and parts nothing.
fn without_fillers<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let (mut kept, mut after_word) = (Vec::<Token>::new(), false);
    for &token in tokens {
        let is_first = kept.last().is_none_or(|last| last.kind == Kind::LineEnd);
        let is_idle = token.kind == Kind::Filler
            || (is_first && matches!(token.kind, Kind::Then | Kind::LineEnd));
        kept.extend(Some(token).filter(|_| !(is_idle || after_word && token.text == ":")));
        after_word = token.kind != Kind::Name && token.text.starts_with(char::is_alphabetic);
    }
    kept
}

/// Turns `1.`, `1)`, `1:` or `(1)` into a break, in a list that begins with one. Within a line the
/// numbers must count on, as in `1. 6 to 1. 2. 7 to 2.` holes are followed by stops too.
fn without_move_numbers<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let (mut kept, mut last, mut rest) = (Vec::<Token>::new(), None, tokens);
    while let Some(&first) = rest.first() {
        let before = kept.last().map(|token| token.kind);
        let (closer, inner) =
            if first.text == "(" { (Kind::Close, &rest[1..]) } else { (Kind::Stop, rest) };
        if let [number, mark, after @ ..] = inner
            && let Some(number) =
                number.number().filter(|_| mark.kind == closer && !after.is_empty())
            && match (before, last) {
                (None, _) => closer == Kind::Stop || number == 1,
                (Some(Kind::To | Kind::Over), _) | (_, None) => false,
                (_, Some((last, text))) => {
                    text == mark.text
                        && (before == Some(Kind::LineEnd) || number.wrapping_sub(last) == 1)
                }
            }
        {
            (last, rest) = (Some((number, mark.text)), after);
            kept.push(Token { kind: Kind::Stop, ..*mark });
        } else {
            kept.push(first);
            rest = &rest[1..];
        }
    }
    kept
}

/// `tokens` less their first column, if that counts the lines from 1 or from 0.
fn without_first_column<'a>(tokens: &[Token<'a>]) -> Option<Vec<Token<'a>>> {
    let start = tokens.first()?.number().filter(|&start| start <= 1)?;
    let lines = tokens.split_inclusive(|token| token.kind == Kind::LineEnd).collect_vec();
    let counts = (start..).zip(&lines).all(|(number, line)| line[0].number() == Some(number));
    // A dash and a space may follow the number.
    let has_dash =
        |line: &[Token]| line.get(1).is_some_and(|it| it.text == "-" && it.is_before_space);
    let rest = lines.iter().flat_map(|line| &line[1 + usize::from(has_dash(line))..]);
    let is_table = lines.len() > 1
        || tokens.get(3).is_some_and(|it| it.kind == Kind::Name && tokens[2].kind == Kind::To);
    (counts && is_table).then(|| rest.copied().collect())
}
