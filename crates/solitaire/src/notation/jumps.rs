//! Reads lists of jumps as people publish them.
//!
//! The first stage finds the holes, each with what joins it to the one before, and leaves the
//! moves' numbers aside. The second cuts the holes into moves. Within a move the board tells a hole
//! that is jumped over from one that is landed on, since only the first is a neighbour.

use itertools::Itertools;
use pegplan_base::Error;

use super::tokens::{Kind, Token, malformed, tokens};
use crate::{Board, Hole};

type HolePairs = Vec<(Hole, Hole)>;

/// What stands between two holes, from the closest tie to the loosest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

#[derive(Clone, Copy)]
struct Visit {
    joint: Joint,
    hole: Hole,
    is_in_brackets: bool,
}

impl Visit {
    fn is_linked(&self) -> bool {
        self.joint <= Joint::To
    }
}

impl Board {
    /// Reads `45-65 43-45`, `d2-d4-f4`, `46*44`, `[[45,65],[43,45]]`, `1. 45 to 65.` or the
    /// from-over-to triple `(45,55,65)` as (from, to) pairs for [`Board::play`], which judges
    /// whether they are legal.
    pub fn parse_jumps(&self, text: &str) -> Result<Vec<(Hole, Hole)>, Error> {
        let tokens = without_prose(without_heading(&tokens(text)?));
        let read = |tokens: &[Token]| self.pairs(&self.visits(tokens, text)?);
        let plain = read(&tokens);
        // A first column of 1, 2, 3... can also be holes, so it goes only if jumps remain.
        let is_in_line = |&(from, to): &(Hole, Hole)| self.jump_between(from, to).is_some();
        let has_lines = tokens.iter().any(|token| token.kind == Kind::LineEnd);
        match without_line_numbers(&tokens).map(|tokens| read(&tokens)) {
            Some(Ok(pairs)) if has_lines && (plain.is_err() || pairs.iter().all(is_in_line)) => {
                Ok(pairs)
            }
            Some(Ok(pairs)) if plain.is_err() && pairs.len() == 1 => Ok(pairs),
            _ => plain,
        }
    }

    fn visits(&self, tokens: &[Token], text: &str) -> Result<Vec<Visit>, Error> {
        let loose_link = |link: &Token| {
            let name =
                if link.text.starts_with(char::is_alphabetic) { link.text } else { "a dash" };
            let cause = format!("{name} needs a hole on each side, as in {}", self.sample_jump());
            malformed(text, &cause)
        };
        let has_other_links =
            tokens.iter().any(|token| token.kind == Kind::To && token.text != "/");
        let (mut visits, mut numbers) = (Vec::<Visit>::new(), MoveNumbers::default());
        let (mut joint, mut link, mut depth, mut rest) = (Joint::Break, None, 0, tokens);
        while let Some(first) = rest.first() {
            let mut length = 1;
            if let Some(taken) = numbers.take(rest, &visits, joint) {
                (joint, length) = (Joint::Break, taken);
            } else if let Some((hole, taken)) = self.leading_hole(rest) {
                let (hole, next) = (hole?, rest.get(taken).map(|next| next.kind));
                // `4-1 (2)` names the peg that was removed.
                let is_aside = first.kind == Kind::Open
                    && joint == Joint::Space
                    && next != Some(Kind::To)
                    && visits.last().is_some_and(Visit::is_linked);
                let before = if is_aside { Joint::Over } else { joint };
                visits.push(Visit { joint: before, hole, is_in_brackets: depth > 0 });
                let is_glued = rest[taken - 1].is_glued_name() && next == Some(Kind::Name);
                joint = if is_glued { Joint::To } else { Joint::Space };
                (link, length) = (None, taken);
            } else {
                joint = match (first.kind, link) {
                    // `4-1 (over 2)`
                    (Kind::Over, None) if depth > 0 && !visits.is_empty() => {
                        link = Some(first);
                        Joint::Over
                    }
                    // `4-1 / 6-4`
                    (Kind::To, None) if first.text == "/" && has_other_links => Joint::Break,
                    (Kind::To | Kind::Over, _) if joint == Joint::Break => {
                        return Err(loose_link(first));
                    }
                    (Kind::To | Kind::Over, _) => {
                        link = Some(first);
                        if first.kind == Kind::Over { Joint::Over } else { Joint::To }
                    }
                    (Kind::LineEnd, Some(_)) => joint,
                    (_, Some(link)) => return Err(loose_link(link)),
                    (Kind::Comma, _) if first.is_before_space => joint.max(Joint::SpacedComma),
                    (Kind::Comma, _) if joint == Joint::Space => Joint::Comma,
                    (Kind::Stop, _) if first.text == ":" && !first.is_before_space => Joint::To,
                    _ => Joint::Break,
                };
                depth += i32::from(first.kind == Kind::Open) - i32::from(first.kind == Kind::Close);
            }
            rest = &rest[length..];
        }
        link.map_or(Ok(visits), |link| Err(loose_link(link)))
    }

    fn pairs(&self, visits: &[Visit]) -> Result<HolePairs, Error> {
        let mut pairs = Vec::new();
        for phrase in visits.chunk_by(|_, next| next.joint != Joint::Break) {
            // With several kinds of joint, the loosest parts the moves; dashes outdo all others.
            let joints = || phrase[1..].iter().map(|visit| visit.joint);
            let parting = match joints().min().zip(joints().max()) {
                Some((Joint::Over | Joint::To, _)) => Joint::Comma,
                Some((closest, loosest)) if closest < loosest && !phrase[0].is_in_brackets => {
                    loosest
                }
                _ => Joint::Break,
            };
            for run in phrase.chunk_by(|_, next| next.joint < parting) {
                self.add_move(run, &mut pairs)?;
            }
        }
        Ok(pairs)
    }

    /// Adds the jumps of one peg.
    fn add_move(&self, run: &[Visit], pairs: &mut HolePairs) -> Result<(), Error> {
        let (mut at, mut rest) = (run[0].hole, &run[1..]);
        // `4 1 6 4` could be one move or two.
        let is_unclear = rest.len() > 2 && !rest[0].is_linked() && !run[0].is_in_brackets;
        if rest.is_empty() || is_unclear {
            return Err(Error::input(format!(
                "jump {} starts on {at} and has no {}landing hole; write jumps as {}",
                pairs.len() + 1,
                if is_unclear { "dash before its " } else { "" },
                self.sample_jump()
            )));
        }
        let mut removed = Vec::new();
        while let [next, later @ ..] = rest {
            rest = later;
            let over_next =
                self.jumps().iter().find(|jump| (jump.from, jump.over) == (at, next.hole));
            let to = match (next.joint, over_next, later.first()) {
                (Joint::Over, ..) if removed.contains(&next.hole) => continue,
                (_, Some(jump), Some(landing)) if jump.to == landing.hole => {
                    rest = &later[1..];
                    jump.to
                }
                (Joint::Over, Some(jump), None) if removed.is_empty() => jump.to,
                (Joint::Over, ..) => {
                    return Err(Error::input(format!(
                        "the move {} cannot pass over {}; a jump goes two holes along a line",
                        run.iter()
                            .filter(|visit| visit.joint != Joint::Over)
                            .map(|visit| visit.hole)
                            .join("-"),
                        next.hole
                    )));
                }
                _ => next.hole,
            };
            removed.extend(self.jump_between(at, to).map(|jump| jump.over));
            pairs.push((std::mem::replace(&mut at, to), to));
        }
        Ok(())
    }

    /// A jump to show in a message.
    pub(crate) fn sample_jump(&self) -> String {
        self.jumps().first().map_or("45-65".into(), ToString::to_string)
    }
}

/// Follows the numbers of the moves: `1.`, `1)`, `1:` or `(1)`.
#[derive(Default)]
struct MoveNumbers<'a> {
    /// The last number, and the mark after it.
    last: Option<(u32, &'a str)>,
}

impl<'a> MoveNumbers<'a> {
    /// How many of `tokens` are a move's number. In `6 to 1. 4 to 6.` none are, so a number counts
    /// only between moves, before another, and in a list that is numbered from its beginning.
    fn take(&mut self, tokens: &[Token<'a>], visits: &[Visit], joint: Joint) -> Option<usize> {
        let is_bracketed = tokens[0].kind == Kind::Open;
        let [number, mark, after @ ..] = &tokens[usize::from(is_bracketed)..] else { return None };
        let number = number.number()?;
        let is_marked = mark.kind == if is_bracketed { Kind::Close } else { Kind::Stop };
        let stops = after.iter().take_while(|token| token.kind == Kind::Stop).count();
        let is_before_move = after.get(stops).is_some_and(|next| next.kind != Kind::To);
        // These marks also stand round a hole, or between two: `(4) (1)`, `4:1`.
        let is_plain_mark = !is_bracketed && (mark.text != ":" || mark.is_before_space);
        let is_before_link = after.get(1).is_some_and(|next| next.kind == Kind::To);
        if !is_plain_mark && !is_bracketed && after.first()?.kind == Kind::Name && !is_before_link {
            return None;
        }
        let is_between_moves = joint == Joint::Break || visits.last().is_some_and(Visit::is_linked);
        let fits = match self.last {
            None => visits.is_empty() && (is_plain_mark || number == 1),
            Some((_, last_mark)) if last_mark != mark.text => false,
            Some((last, _)) => {
                last.checked_add(1) == Some(number)
                    || is_plain_mark && is_between_moves && number >= last
            }
        };
        (is_marked && is_before_move && fits && joint > Joint::To).then(|| {
            self.last = Some((number, mark.text));
            tokens.len() - after.len() + stops
        })
    }
}

/// Leaves out the first lines while they hold no name, as `From To` and a table's rule do.
fn without_heading<'a, 'b>(tokens: &'b [Token<'a>]) -> &'b [Token<'a>] {
    let first_name = tokens.iter().position(|token| token.kind == Kind::Name).unwrap_or(0);
    let heading = &tokens[..first_name];
    // A table that has "to" before "from" would be read backwards, and so is refused later.
    let is_backwards = heading
        .iter()
        .skip_while(|token| token.kind != Kind::To)
        .any(|token| token.kind == Kind::Then);
    let end = heading.iter().rposition(|token| token.kind == Kind::LineEnd);
    &tokens[end.filter(|_| !is_backwards).map_or(0, |end| end + 1)..]
}

/// Leaves out what says nothing of the jumps: fillers, bullets, a heading's colon, `(18 moves)`.
fn without_prose<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let is_word =
        |token: &Token| token.kind != Kind::Name && token.text.starts_with(char::is_alphabetic);
    let (mut kept, mut rest) = (Vec::<Token>::new(), tokens);
    while let Some(first) = rest.first() {
        let is_first = kept.last().is_none_or(|last| last.kind == Kind::LineEnd);
        let (is_kept, length) = match rest {
            [_, count, noun, close, ..]
                if (first.kind, close.kind) == (Kind::Open, Kind::Close)
                    && count.number().is_some()
                    && ["moves", "jumps"].contains(&noun.text) =>
            {
                (false, 4)
            }
            [_, next, ..] if first.kind == Kind::Then && next.text == "to" && !is_first => {
                (false, 1)
            }
            [_, mark, ..] if is_word(first) && [":", "=", "-"].contains(&mark.text) => {
                (!is_first, 2)
            }
            _ if is_first && first.kind == Kind::To && !is_word(first) => {
                (!first.is_before_space, 1)
            }
            _ => (!(is_first && matches!(first.kind, Kind::Then | Kind::LineEnd)), 1),
        };
        kept.extend(Some(first).filter(|first| is_kept && first.kind != Kind::Filler));
        rest = &rest[length..];
    }
    kept
}

/// `tokens` less their first column, if that counts the lines from 1 or from 0.
fn without_line_numbers<'a>(tokens: &[Token<'a>]) -> Option<Vec<Token<'a>>> {
    let start = tokens.first()?.number().filter(|&start| start <= 1)?;
    let mut kept = Vec::new();
    for (expected, line) in
        (start..).zip(tokens.split_inclusive(|token| token.kind == Kind::LineEnd))
    {
        let [number, mark, rest @ ..] = line else { return None };
        // The dash of `1 - 4 to 1` is unlike the line's other links.
        let look = |link: &Token<'a>| (link.text, link.is_before_space);
        let mut links = rest.iter().filter(|token| token.kind == Kind::To).map(look).peekable();
        let is_mark = match mark.kind {
            Kind::To => {
                mark.is_before_space && links.peek().is_some() && !links.contains(&look(mark))
            }
            kind => kind == Kind::Comma,
        };
        if number.number() != Some(expected) || mark.kind == Kind::Stop {
            return None;
        }
        kept.extend(&line[1 + usize::from(is_mark)..]);
    }
    Some(kept)
}
