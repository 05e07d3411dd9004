//! Finds a file's `(define ...)`, and sorts out its sections.

use pegplan_base::Error;

use super::{Parsed, unsupported};
use crate::spelling::unknown;
use crate::syntax::{Items, Node, Tree};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Domain,
    Problem,
}

impl Kind {
    fn word(self) -> &'static str {
        if self == Self::Domain { "domain" } else { "problem" }
    }

    fn sections(self) -> &'static [&'static str] {
        match self {
            Self::Domain => &[
                ":requirements",
                ":types",
                ":constants",
                ":predicates",
                ":functions",
                ":action",
                ":durative-action",
                ":derived",
                ":constraints",
            ],
            Self::Problem => &[
                ":requirements",
                ":domain",
                ":objects",
                ":init",
                ":goal",
                ":constraints",
                ":metric",
                ":length",
            ],
        }
    }
}

/// Each `(define (KIND ...) ...)` of the file.
fn definitions<'a>(tree: &'a Tree, kind: Kind) -> impl Iterator<Item = Node<'a>> {
    tree.top().filter(move |form| {
        form.head() == Some("define")
            && form.items().nth(1).and_then(Node::head) == Some(kind.word())
    })
}

/// The first of them.
pub(crate) fn definition<'a>(tree: &'a Tree, kind: Kind) -> Option<Node<'a>> {
    definitions(tree, kind).next()
}

pub(super) struct Sections<'a> {
    pub(super) whole: Node<'a>,
    pub(super) name: &'a str,
    /// Each keyword, with what follows it.
    sections: Vec<(&'a str, Items<'a>)>,
}

impl<'a> Sections<'a> {
    /// A section that is not known is left out if `excuse` passes it.
    pub(super) fn new(
        tree: &'a Tree,
        kind: Kind,
        mut excuse: impl FnMut(Error) -> Parsed<()>,
    ) -> Parsed<Self> {
        let expected = format!("expected (define ({} NAME) ...)", kind.word());
        let is_known = |form: &Node| matches!(form.head(), Some("define" | "in-package"));
        if let Some(stray) = tree.top().find(|form| !is_known(form)) {
            return Err(stray.fault(format_args!("{expected}, and nothing outside it")));
        }
        if let Some(second) = definitions(tree, kind).nth(1) {
            return Err(second.fault(format_args!("this is the file's second {}", kind.word())));
        }
        let Some(whole) = definition(tree, kind) else {
            let other = if kind == Kind::Domain { Kind::Problem } else { Kind::Domain };
            return Err(match definition(tree, other) {
                Some(found) => found.fault(format_args!(
                    "{expected}, but this is a {}; give the domain first and then the problem",
                    other.word()
                )),
                None => tree.top().last().unwrap_or(tree.top().list).fault(expected),
            });
        };
        let mut items = whole.items();
        let mut title = items.nth(1).expect("it was found by its title").items();
        title.next();
        let name = title.expect_last("a name")?.expect_word("a name")?;
        let sections = items.filter_map(|it| {
            Self::open(it, kind).map(Some).or_else(|fault| excuse(fault).map(|()| None)).transpose()
        });
        let sections = sections.collect::<Parsed<_>>()?;
        Ok(Self { whole, name, sections })
    }

    fn open(section: Node<'a>, kind: Kind) -> Parsed<(&'a str, Items<'a>)> {
        let mut items = section.expect_list("a section")?;
        let keyword = items.expect("a section's keyword")?;
        let feature = match keyword.expect_word("a section's keyword")? {
            word if kind.sections().contains(&word) => return Ok((word, items)),
            ":process" | ":event" => "processes and events",
            ":task" | ":method" | ":htn" => "task hierarchies",
            ":axiom" | ":safety" | ":timeless" | ":extends" | ":domain-variables"
            | ":situation" => "the extensions of PDDL 1.2",
            word => {
                let what = format!("{} section", kind.word());
                return Err(keyword.fault(unknown(&what, word, kind.sections().iter().copied())));
            }
        };
        Err(unsupported(keyword, feature))
    }

    pub(super) fn all(&self, keyword: &'static str) -> impl Iterator<Item = Items<'a>> {
        self.sections.iter().filter(move |section| section.0 == keyword).map(|it| it.1.clone())
    }

    /// Each action, after whether it is durative.
    pub(super) fn actions(&self) -> impl Iterator<Item = (bool, Items<'a>)> {
        let actions = self.sections.iter().filter(|section| section.0.ends_with("action"));
        actions.map(|section| (section.0 != ":action", section.1.clone()))
    }

    pub(super) fn single(&self, keyword: &'static str) -> Parsed<Option<Items<'a>>> {
        match self.all(keyword).nth(1) {
            Some(second) => Err(second.list.fault(format_args!("this is the second {keyword}"))),
            None => Ok(self.all(keyword).next()),
        }
    }
}
