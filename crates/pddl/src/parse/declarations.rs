//! Types, objects, predicates and functions.

use itertools::Itertools;
use pegplan_base::text::{counted, quoted};
use rustc_hash::FxHashSet;
use unicode_ident::is_xid_continue;

use super::{Parsed, Parser};
use crate::model::{ANY_TYPE, FunctionRole, Object, Predicate, Role, Type};
use crate::syntax::{Items, Node};

/// The name of a type and its place: one, several for `(either ...)`, or none if it is left out.
type TypeNames<'a> = Vec<(&'a str, Node<'a>)>;

/// Reads `a b - type c - (either one other) d` as runs of items, each with its type.
pub(super) fn typed_list(mut items: Items<'_>) -> Parsed<Vec<(Vec<Node<'_>>, TypeNames<'_>)>> {
    let (mut runs, mut run) = (Vec::new(), Vec::new());
    while let Some(item) = items.next() {
        let names = match item.word().and_then(|word| word.strip_prefix('-')) {
            None => {
                run.push(item);
                continue;
            }
            Some("") => type_names(items.expect("a type after '-'")?)?,
            Some(joined) => vec![(spelt(joined, item)?, item)],
        };
        runs.push((std::mem::take(&mut run), names));
    }
    runs.push((run, Vec::new()));
    Ok(runs)
}

fn type_names(node: Node<'_>) -> Parsed<TypeNames<'_>> {
    match node.word() {
        Some(_) => Ok(vec![(name(node, "a type")?, node)]),
        None if node.head() == Some("either") && node.items().count() > 1 => {
            node.items().skip(1).map(|item| Ok((name(item, "a type")?, item))).collect()
        }
        None => Err(node.fault("expected a type, or (either TYPE ...)")),
    }
}

/// A word that is neither a variable nor a keyword.
pub(super) fn name<'a>(node: Node<'a>, what: &str) -> Parsed<&'a str> {
    match node.expect_word(what)? {
        word if word.starts_with(['?', ':']) || word == "-" => {
            Err(node.fault(format_args!("expected {what}, not {}", quoted(word))))
        }
        word => spelt(word, node),
    }
}

/// Refuses a stray character in a name that is being declared. It would otherwise pass for one more
/// name, or join two.
fn spelt<'a>(word: &'a str, place: Node) -> Parsed<&'a str> {
    let has_letter = word.chars().any(char::is_alphanumeric);
    let fits = |&(at, character): &(usize, char)| {
        has_letter && is_xid_continue(character) || at > 0 && "-.+*/'@".contains(character)
    };
    let Some((_, stray)) = word.char_indices().find(|it| !fits(it)) else { return Ok(word) };
    let mend = match stray {
        '-' | '\u{2010}'..='\u{2015}' | '\u{2212}' => "a type has one plain '-' before it",
        ',' => "names are separated by spaces alone",
        '#' | '/' | '%' => "a comment begins with ';'",
        _ => "a name is made of letters, digits, '-' and '_'",
    };
    Err(place.fault(format_args!("stray character '{}'; {mend}", stray.escape_debug())))
}

pub(super) fn variable_name(node: Node<'_>) -> Parsed<&str> {
    match node.expect_word("a variable")? {
        "?" => Err(node.fault("expected a variable's name right after '?'")),
        word @ "?_" => Ok(word),
        word if word.starts_with('?') => spelt(&word[1..], node).and(Ok(word)),
        word if !word.starts_with(is_xid_continue) => spelt(word, node),
        word => Err(node.fault(format_args!(
            "expected a variable, such as {}; a type needs ' - ' before it",
            quoted(&format!("?{word}"))
        ))),
    }
}

impl<'a> Parser<'a> {
    pub(super) fn declare_types_and_objects(
        &mut self,
        types: impl Iterator<Item = Items<'a>>,
        objects: impl Iterator<Item = Items<'a>>,
    ) -> Parsed<()> {
        self.declare_type("object");
        let (mut subtypes, mut declared) = (Vec::new(), FxHashSet::from_iter([ANY_TYPE]));
        for section in types {
            for (children, parents) in typed_list(section)? {
                let parents =
                    parents.iter().map(|it| (self.declare_type(it.0), it.1)).collect_vec();
                self.undeclared.extend(&parents);
                for child in children {
                    let child = self.declare_type(name(child, "a type")?);
                    subtypes.extend(parents.iter().map(|parent| (child, parent.0)));
                    declared.insert(child);
                }
            }
        }
        self.undeclared.retain(|parent| declared.insert(parent.0));
        let mut parents = vec![vec![ANY_TYPE]; self.model.types.len()];
        for (child, parent) in subtypes {
            parents[child].push(parent);
            self.model.types[parent].subtypes.push(child);
        }
        let mut memberships = 0;
        for section in objects {
            for (names, types) in typed_list(section)? {
                let types = self.with_ancestors(&types, &parents)?;
                memberships += (names.len() * types.len()) as u64;
                self.budget.fits(8 * memberships).and_then(|()| self.budget.check())?;
                for node in names {
                    let object = self.objects.declare(name(node, "an object")?);
                    if object == self.model.objects.len() {
                        self.model.objects.push(node.text().to_owned());
                    }
                    types
                        .iter()
                        .for_each(|&of| self.model.types[of].members.push(object as Object));
                }
            }
        }
        for Type { members, .. } in &mut self.model.types {
            members.sort_unstable();
            members.dedup();
        }
        Ok(())
    }

    fn declare_type(&mut self, name: &'a str) -> usize {
        let number = self.types.declare(name);
        if number == self.model.types.len() {
            self.model.types.push(Type { name: name.to_owned(), ..Type::default() });
        }
        number
    }

    fn types_named(&mut self, names: &TypeNames) -> Parsed<Vec<usize>> {
        names.iter().map(|&(name, place)| self.recover(self.types.look_up(name, place))).collect()
    }

    fn with_ancestors(&mut self, names: &TypeNames, parents: &[Vec<usize>]) -> Parsed<Vec<usize>> {
        let mut open = [self.types_named(names)?, vec![ANY_TYPE]].concat();
        let mut found = std::collections::BTreeSet::new();
        while let Some(next) = open.pop() {
            if found.insert(next) {
                open.extend(&parents[next]);
            }
        }
        Ok(found.into_iter().collect())
    }

    /// The type of a variable.
    pub(super) fn union_of(&mut self, names: &TypeNames<'a>) -> Parsed<usize> {
        let parts = self.types_named(names)?;
        if parts.len() <= 1 {
            return Ok(parts.first().copied().unwrap_or(ANY_TYPE));
        }
        let name = format!("(either {})", names.iter().map(|it| it.0).format(" "));
        let types = &mut self.model.types;
        Ok(types.iter().position(|known| known.name == name).unwrap_or_else(|| {
            let members = parts.iter().map(|&part| &types[part].members).kmerge().dedup();
            let members = members.copied().collect();
            types.push(Type { name, members, subtypes: parts });
            types.len() - 1
        }))
    }

    /// The types of the arguments in a declaration, whose names mean nothing and may repeat.
    fn argument_types(&mut self, items: Items<'a>) -> Parsed<Vec<usize>> {
        let mut types = Vec::new();
        for (variables, names) in typed_list(items)? {
            variables.iter().try_for_each(|&variable| variable_name(variable).map(drop))?;
            types.extend(std::iter::repeat_n(self.union_of(&names)?, variables.len()));
        }
        Ok(types)
    }

    pub(super) fn declare_predicates(&mut self, all: impl Iterator<Item = Node<'a>>) -> Parsed<()> {
        self.predicates.declare("=");
        let equality = Predicate::new("=".into(), vec![ANY_TYPE; 2], Role::Static);
        self.model.predicates.push(equality);
        self.each(all, |this, declaration| this.declare_predicate(declaration).map(drop))
    }

    /// It may be declared again with as many arguments, which then take either's types.
    pub(super) fn declare_predicate(&mut self, declaration: Node<'a>) -> Parsed<usize> {
        let mut items = declaration.expect_list("a predicate")?;
        let title = items.expect("a predicate's name")?;
        let name = match title.text() {
            sign @ ("=" | "<" | "<=" | ">" | ">=") => sign,
            _ => name(title, "a predicate's name")?,
        };
        let types = self.argument_types(items)?;
        let number = self.predicates.declare(name);
        self.slips.predicates.push((number, title.range()));
        match self.model.predicates.get(number) {
            Some(known) if known.types.len() != types.len() => {
                let arguments = counted(known.types.len() as u64, "argument");
                let fault = format!("{} is already declared with {arguments}", quoted(name));
                return Err(declaration.fault(fault));
            }
            Some(known) => {
                for (argument, (old, new)) in known.types.clone().into_iter().zip(types).enumerate()
                {
                    if !self.overlap(old, new) {
                        self.model.predicates[number].types[argument] = ANY_TYPE;
                    }
                }
            }
            None => self.model.predicates.push(Predicate::new(name.into(), types, Role::Static)),
        }
        Ok(number)
    }

    pub(super) fn declare_functions(&mut self, section: Items<'a>) -> Parsed<()> {
        for (declarations, result) in typed_list(section)? {
            let is_number = |name| matches!(name, "number" | "int" | "integer" | "float" | "real");
            let is_numeric = result.iter().all(|it| is_number(it.0));
            let result = (!is_numeric).then(|| self.union_of(&result)).transpose()?;
            for declaration in declarations {
                let mut items = declaration.expect_list("a function")?;
                let name = name(items.expect("a function's name")?, "a function's name")?;
                let mut types = self.argument_types(items)?;
                let Some(result) = result else {
                    self.declare_function(name, types);
                    continue;
                };
                // No predicate can have this name, which has its brackets.
                let number = self.predicates.declare(declaration.text());
                if *self.object_functions.entry(name).or_insert(number)
                    != self.model.predicates.len()
                {
                    return Err(
                        declaration.fault(format_args!("{} is already declared", quoted(name)))
                    );
                }
                types.push(result);
                let (name, role) = (name.into(), Role::Static);
                self.model
                    .predicates
                    .push(Predicate { is_function: true, ..Predicate::new(name, types, role) });
            }
        }
        Ok(())
    }

    pub(super) fn declare_function(&mut self, name: &'a str, types: Vec<usize>) {
        if !self.functions.has(name) {
            let number =
                self.model.add_function(name.to_owned(), types, FunctionRole::Static, None);
            self.functions.numbers.insert(name, number);
        }
    }
}
