//! A JSON value that knows its path, so that every complaint can name it.

use std::fmt::{self, Display};

use itertools::Itertools;
use num_bigint::BigUint;
use pegplan_base::text::{counted, quoted};

use super::tree::{Node, children};
use super::{InputError, ParsedJson};

#[derive(Clone, Copy)]
enum PathSegment<'a> {
    Root(&'static str),
    Key(&'a Field<'a>, &'static str),
    Index(&'a Field<'a>, usize),
}

/// The path is a chain of borrowed parents, so it costs nothing until it is shown.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    /// The value's own node, and then all below it.
    nodes: &'a [Node<'a>],
    step: PathSegment<'a>,
}

impl Display for PathSegment<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root(name) => write!(out, "{name}"),
            Self::Key(parent, key) => write!(out, "{}.{key}", parent.step),
            Self::Index(parent, index) => write!(out, "{}[{index}]", parent.step),
        }
    }
}

impl<'a> Field<'a> {
    pub(super) fn root(tree: &'a ParsedJson<'a>, name: &'static str) -> Self {
        Self { nodes: &tree.0, step: PathSegment::Root(name) }
    }

    /// The same value as the start of a path.
    pub(super) fn named(self, name: &'static str) -> Self {
        Self { step: PathSegment::Root(name), ..self }
    }

    pub(super) fn node(&self) -> &'a Node<'a> {
        &self.nodes[0]
    }

    #[cold]
    pub(super) fn invalid(&self, cause: impl Display) -> InputError {
        InputError::Invalid { path: self.step.to_string(), cause: cause.to_string() }
    }

    #[cold]
    pub(super) fn expected(&self, wanted: impl Display) -> InputError {
        let found = match self.node() {
            Node::Null => "null".into(),
            Node::Bool(value) => value.to_string(),
            Node::Whole(number) => number.to_string(),
            Node::Number(text) => format!("the number {}", quoted(text)),
            Node::String(text) => format!("the string {}", quoted(text)),
            Node::Array { length, .. } => {
                format!("an array of {}", counted(*length as u64, "value"))
            }
            Node::Object { .. } => "an object".into(),
        };
        self.invalid(format!("expected {wanted}, found {found}"))
    }

    pub(super) fn as_str(&self) -> Option<&'a str> {
        if let Node::String(text) = self.node() { Some(text) } else { None }
    }

    pub(super) fn as_small(&self) -> Option<u8> {
        if let Node::Whole(number) = *self.node() { number.try_into().ok() } else { None }
    }

    pub(super) fn as_natural(&self) -> Option<BigUint> {
        match *self.node() {
            Node::Whole(number) => Some(number.into()),
            Node::Number(digits) => digits.parse().ok(),
            _ => None,
        }
    }

    /// How many elements there are and the elements, if this is an array.
    pub(super) fn as_items(&self) -> Option<(usize, impl Iterator<Item = Field<'_>>)> {
        let Node::Array { length, .. } = *self.node() else { return None };
        let field = |(index, nodes)| Field { nodes, step: PathSegment::Index(self, index) };
        Some((length, children(self.nodes).enumerate().map(field)))
    }

    /// The elements, if this is an array of exactly `N`.
    #[inline]
    pub(super) fn as_array<const N: usize>(&self) -> Option<[Field<'_>; N]> {
        self.as_items().filter(|(length, _)| *length == N)?.1.next_array()
    }

    /// The keys and values, if this is an object.
    pub(super) fn as_entries(&self) -> Option<impl Iterator<Item = (&'a str, &'a [Node<'a>])>> {
        let Node::Object { .. } = self.node() else { return None };
        let name = |nodes| Field { nodes, ..*self }.as_str().unwrap_or_default();
        Some(children(self.nodes).tuples().map(move |(key, value)| (name(key), value)))
    }

    pub(super) fn bool(&self) -> Result<bool, InputError> {
        if let Node::Bool(value) = *self.node() {
            Ok(value)
        } else {
            Err(self.expected("true or false"))
        }
    }

    pub(super) fn natural(&self) -> Result<BigUint, InputError> {
        self.as_natural().ok_or_else(|| self.expected("a whole number from 0"))
    }

    /// Reads an array of exactly `N` elements; `read` also gets each one's index.
    pub(super) fn each<const N: usize, T>(
        &self,
        read: impl Fn(usize, &Field) -> Result<T, InputError>,
    ) -> Result<[T; N], InputError> {
        let wrong_length = || self.expected(format!("an array of {N} values"));
        let items = self.as_array::<N>().ok_or_else(wrong_length)?;
        let mut values = Vec::with_capacity(N);
        for (index, item) in items.iter().enumerate() {
            values.push(read(index, item)?);
        }
        values.try_into().map_err(|_| wrong_length())
    }

    /// The values of an object that has exactly these keys, once each.
    pub(super) fn object<const N: usize>(
        &self,
        keys: [&'static str; N],
    ) -> Result<[Field<'_>; N], InputError> {
        let Some(entries) = self.as_entries() else {
            return Err(self.expected(format!("an object with the keys {}", keys.join(", "))));
        };
        let mut fields = [*self; N];
        let mut is_seen = [false; N];
        for (name, nodes) in entries {
            let Some(index) = keys.iter().position(|&key| key == name) else {
                let (name, known) = (quoted(name), keys.join(", "));
                return Err(
                    self.invalid(format!("the key {name} is unknown; the keys are {known}"))
                );
            };
            if std::mem::replace(&mut is_seen[index], true) {
                return Err(self.invalid(format!("the key '{name}' is given twice")));
            }
            fields[index] = Field { nodes, step: PathSegment::Key(self, keys[index]) };
        }
        match is_seen.iter().position(|is_seen| !is_seen) {
            Some(index) => Err(self.invalid(format!("the key '{}' is missing", keys[index]))),
            None => Ok(fields),
        }
    }
}
