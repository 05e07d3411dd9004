//! Finds where a bracket is missing or spare, which is seldom where the count goes wrong.
//!
//! Keywords have fixed depths, so the first one at another depth narrows the search to one part of
//! the file. Within that, indentation tells which list was meant to end.

use pegplan_base::Error;
use pegplan_base::limits::Budget;

use super::source::Source;
use super::syntax::{Node, Tree};

const SECTIONS: [&str; 11] = [
    ":requirements",
    ":types",
    ":constants",
    ":predicates",
    ":functions",
    ":action",
    ":derived",
    ":objects",
    ":init",
    ":goal",
    ":metric",
];
const PARTS_OF_ACTIONS: [&str; 3] = [":parameters", ":precondition", ":effect"];

/// The tree of `source`, if its brackets balance.
pub(super) fn balanced<'a>(source: &'a Source, budget: &Budget) -> Result<Tree<'a>, Error> {
    let tree = Tree::new(source, budget)?;
    let fault = match (tree.stray, tree.unclosed()) {
        (None, None) => return Ok(tree),
        (Some(at), _) => Error::Input(source.point_at(at..at, "this ')' closes nothing")),
        (None, Some(list)) => unclosed(list, "the end"),
    };
    Err(misplaced(&tree).unwrap_or(fault))
}

/// The fault behind the first keyword that is too deep or not deep enough.
pub(super) fn misplaced(tree: &Tree) -> Option<Error> {
    search(tree.top().list, &mut Vec::new())
}

/// `around` holds the lists around the items of `list`, outermost first.
fn search<'a>(list: Node<'a>, around: &mut Vec<Node<'a>>) -> Option<Error> {
    let mut last_list: Option<Node> = None;
    for item in list.items() {
        let keyword = match item.word() {
            Some(word) => PARTS_OF_ACTIONS.contains(&word).then_some((word, 2, ":action")),
            None => item.head().filter(|head| SECTIONS.contains(head)).map(|at| (at, 1, "define")),
        };
        if let Some((keyword, depth, owner)) = keyword {
            let next = || format!("{keyword} on line {}", item.line());
            if let Some(&open) = around.get(depth) {
                return Some(unclosed(open, &next()));
            }
            if let Some(closed) = last_list.filter(|list| list.head() == Some(owner))
                && around.len() < depth
            {
                let cause = "there is a ')' too many here or before";
                let fault = format!("this ends the ({owner} ...) before {}; {cause}", next());
                return Some(closed.fault_at_end(fault));
            }
        }
        if item.word().is_none() {
            // What a spare bracket has cut off follows the list that it was meant for.
            if last_list.is_none() || matches!(item.head(), Some("define" | ":action")) {
                last_list = Some(item);
            }
            around.push(item);
            if let Some(fault) = search(item, around) {
                return Some(fault);
            }
            around.pop();
        }
    }
    None
}

/// The fault that `list`, or a list in it, is still open at `limit`.
fn unclosed(list: Node, limit: &str) -> Error {
    // Margins are found by looking back, which on a file of one line would take for ever.
    let has_layout = list.text().lines().all(|line| line.len() < 1000);
    let culprit = overrun(list, is_list_in_fact)
        .or_else(|| has_layout.then(|| overrun(list, is_outdented)).flatten())
        .unwrap_or(list);
    culprit.fault(format_args!("a ')' is missing before {limit}: this '(' seems not to be closed"))
}

/// The first list, within `list` or itself, that holds an item which cannot be meant for it.
fn overrun<'a>(list: Node<'a>, is_foreign: fn(Node, Node) -> bool) -> Option<Node<'a>> {
    list.items().find_map(|item| {
        is_foreign(list, item).then_some(list).or_else(|| overrun(item, is_foreign))
    })
}

/// Only a fact begins with two words, of which the first is no keyword.
fn is_list_in_fact(list: Node, item: Node) -> bool {
    item.word().is_none()
        && item.head() != Some("either")
        && list.head().is_some_and(|head| !head.starts_with(':'))
        && list.items().nth(1).is_some_and(|second| second.word().is_some())
}

/// Whether `item` begins a line that is indented no further than the one on which `list` begins.
fn is_outdented(list: Node, item: Node) -> bool {
    let indent = list.margin().len() - list.margin().trim_start().len();
    item.margin().trim().is_empty() && item.margin().len() <= indent
}
