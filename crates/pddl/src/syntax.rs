//! Text as words and bracketed lists, each of which knows its place.

use std::fmt::Display;
use std::ops::Range;

use pegplan_base::Error;
use pegplan_base::limits::Budget;

use super::source::Source;

/// Brackets nest at most so deep, which bounds every recursion over a formula.
pub(super) const DEEPEST_NESTING: usize = 200;
/// Nodes between two looks at the limits.
const STRIDE: usize = 1 << 14;

/// The nodes lie in the order of the text. The first is a list of all that the file holds.
pub(super) struct Tree<'a> {
    pub(super) source: &'a Source,
    /// The text in small letters, with every byte in its place.
    folded: String,
    spans: Vec<Span>,
    /// The place of the first ')' that closes nothing.
    pub(super) stray: Option<usize>,
    /// The innermost list that is never closed.
    unclosed: Option<usize>,
}

#[derive(Clone, Copy)]
struct Span {
    start: u32,
    end: u32,
    /// The first node that is not part of this one.
    after: u32,
}

/// A word or a list.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    tree: &'a Tree<'a>,
    index: u32,
}

/// What is left of a list.
#[derive(Clone)]
pub(super) struct Items<'a> {
    pub(super) list: Node<'a>,
    next: u32,
}

impl<'a> Tree<'a> {
    /// Its brackets need not balance.
    pub(super) fn new(source: &'a Source, budget: &Budget) -> Result<Self, Error> {
        let folded = source.text.to_ascii_lowercase();
        let fault = |at, text: &str| Error::Input(source.point_at(at..at, text));
        let whole = Span { start: 0, end: folded.len() as u32, after: 0 };
        let (mut spans, mut open, mut stray) = (vec![whole], Vec::new(), None);
        let mut at = 0;
        while let Some(first) = folded[at..].chars().next() {
            let (start, next) = (at, spans.len());
            at += first.len_utf8();
            match first {
                '(' if open.len() == DEEPEST_NESTING => {
                    let text = format!("brackets nest deeper than the limit of {DEEPEST_NESTING}");
                    return Err(fault(start, &text));
                }
                '(' => open.push(next),
                ')' => {
                    match open.pop() {
                        Some(list) => {
                            (spans[list].end, spans[list].after) = (at as u32, next as u32)
                        }
                        None => stray = stray.or(Some(start)),
                    }
                    continue;
                }
                ';' => {
                    at += folded[at..].find('\n').unwrap_or(folded.len() - at);
                    continue;
                }
                _ if is_blank(first) => continue,
                char::REPLACEMENT_CHARACTER => {
                    return Err(fault(start, "this is not UTF-8 text; save the file as UTF-8"));
                }
                _ if first.is_control() => return Err(fault(start, "this character is not text")),
                _ => at += folded[at..].find(ends_word).unwrap_or(folded.len() - at),
            }
            spans.push(Span { start: start as u32, end: at as u32, after: next as u32 + 1 });
            if next % STRIDE == 0 {
                budget.check()?;
                budget.fits((2 * folded.len() + 64 * next) as u64)?;
                budget.progress("reading", at as u64, folded.len() as u64);
            }
        }
        for &list in open.iter().chain(&[0]) {
            (spans[list].end, spans[list].after) = (whole.end, spans.len() as u32);
        }
        Ok(Self { source, folded, spans, stray, unclosed: open.pop() })
    }

    pub(super) fn unclosed(&'a self) -> Option<Node<'a>> {
        self.unclosed.map(|list| self.node(list as u32))
    }

    fn node(&'a self, index: u32) -> Node<'a> {
        Node { tree: self, index }
    }

    /// What stands outside all brackets.
    pub(super) fn top(&'a self) -> Items<'a> {
        self.node(0).items()
    }
}

/// Also what editors leave unseen: marks of no width, and the end-of-file mark of DOS.
pub(super) fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{1a}' | '\u{200b}' | '\u{feff}')
}

fn ends_word(character: char) -> bool {
    match character {
        'a'..='z' | '0'..='9' | '-' | '_' => false,
        '(' | ')' | ';' | '?' | char::REPLACEMENT_CHARACTER => true,
        _ => is_blank(character) || character.is_control(),
    }
}

impl<'a> Node<'a> {
    fn span(self) -> Span {
        self.tree.spans[self.index as usize]
    }

    /// Its bytes in the source.
    pub(super) fn range(self) -> Range<usize> {
        self.span().start as usize..self.span().end as usize
    }

    /// All of it, in small letters.
    pub(super) fn text(self) -> &'a str {
        &self.tree.folded[self.range()]
    }

    pub(super) fn word(self) -> Option<&'a str> {
        Some(self.text()).filter(|text| !text.starts_with('('))
    }

    /// A word has none.
    pub(super) fn items(self) -> Items<'a> {
        Items { list: self, next: self.index + 1 }
    }

    /// The word with which a list begins.
    pub(super) fn head(self) -> Option<&'a str> {
        self.items().next()?.word()
    }

    pub(super) fn line(self) -> usize {
        self.tree.source.line_of(self.span().start as usize)
    }

    /// What stands before it on its line.
    pub(super) fn margin(self) -> &'a str {
        self.tree.folded[..self.span().start as usize].rsplit('\n').next().unwrap_or_default()
    }

    /// `message`, with this place and its line.
    pub(super) fn remark(self, message: impl Display) -> String {
        self.tree.source.point_at(self.range(), message)
    }

    pub(super) fn fault(self, message: impl Display) -> Error {
        Error::Input(self.remark(message))
    }

    /// A fault at the bracket that ends a list.
    pub(super) fn fault_at_end(self, message: impl Display) -> Error {
        let end = self.span().end as usize - usize::from(self.text().ends_with(')'));
        Error::Input(self.tree.source.point_at(end..end, message))
    }

    pub(super) fn expect_word(self, what: &str) -> Result<&'a str, Error> {
        self.word().ok_or_else(|| self.fault(format_args!("expected {what}, not a list")))
    }

    pub(super) fn expect_list(self, what: &str) -> Result<Items<'a>, Error> {
        match self.word() {
            None => Ok(self.items()),
            Some(_) => Err(self.fault(format_args!("expected {what} in brackets"))),
        }
    }
}

impl<'a> Items<'a> {
    pub(super) fn expect(&mut self, what: &str) -> Result<Node<'a>, Error> {
        self.next().ok_or_else(|| self.list.fault_at_end(format_args!("expected {what} here")))
    }

    /// The next item, which must be the last.
    pub(super) fn expect_last(mut self, what: &str) -> Result<Node<'a>, Error> {
        let last = self.expect(what)?;
        let Some(extra) = self.next() else { return Ok(last) };
        let mend = if extra.word().is_none() { "; join several with (and ...)" } else { "" };
        Err(extra.fault(format_args!("expected ')' after {what}{mend}")))
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        let item = (self.next < self.list.span().after).then(|| self.list.tree.node(self.next))?;
        self.next = item.span().after;
        Some(item)
    }
}
