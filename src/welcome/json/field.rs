//! A JSON value that knows its path, so that every complaint can name it.

use std::fmt::{self, Display};

use super::{InputError, Tree};
use crate::text::{counted, quoted};
use crate::welcome::natural::Natural;

#[derive(Clone, Copy)]
enum Step<'a> {
    Root(&'static str),
    Key(&'a Field<'a>, &'static str),
    Index(&'a Field<'a>, usize),
}

/// The path is a chain of borrowed parents, so it costs nothing until it is shown.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub(super) tree: &'a Tree<'a>,
    step: Step<'a>,
}

impl Display for Step<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root(name) => write!(out, "{name}"),
            Self::Key(parent, key) => write!(out, "{}.{key}", parent.step),
            Self::Index(parent, index) => write!(out, "{}[{index}]", parent.step),
        }
    }
}

impl<'a> Field<'a> {
    pub(super) fn root(tree: &'a Tree<'a>, name: &'static str) -> Self {
        Self { tree, step: Step::Root(name) }
    }

    #[cold]
    pub(super) fn invalid(&self, cause: impl Display) -> InputError {
        InputError::Invalid { path: self.step.to_string(), cause: cause.to_string() }
    }

    #[cold]
    pub(super) fn expected(&self, wanted: impl Display) -> InputError {
        let found = match self.tree {
            Tree::Null => "null".into(),
            Tree::Bool(value) => value.to_string(),
            Tree::Whole(number) => number.to_string(),
            Tree::Number(text) => format!("the number {}", quoted(text)),
            Tree::String(text) => format!("the string {}", quoted(text)),
            Tree::Array(items) => format!("an array of {}", counted(items.len() as u64, "value")),
            Tree::Object(_) => "an object".into(),
        };
        self.invalid(format!("expected {wanted}, found {found}"))
    }

    pub(super) fn as_str(&self) -> Option<&'a str> {
        if let Tree::String(text) = self.tree { Some(text) } else { None }
    }

    pub(super) fn as_small(&self) -> Option<u8> {
        if let Tree::Whole(number) = *self.tree { number.try_into().ok() } else { None }
    }

    pub(super) fn as_natural(&self) -> Option<Natural> {
        match *self.tree {
            Tree::Whole(number) => Some(number.into()),
            Tree::Number(digits) => Natural::from_digits(digits),
            _ => None,
        }
    }

    /// The elements, if this is an array.
    pub(super) fn as_items(&self) -> Option<impl ExactSizeIterator<Item = Field<'_>>> {
        let Tree::Array(items) = self.tree else { return None };
        let field = |(index, tree)| Field { tree, step: Step::Index(self, index) };
        Some(items.iter().enumerate().map(field))
    }

    /// The elements, if this is an array of exactly `N`.
    pub(super) fn as_array<const N: usize>(&self) -> Option<[Field<'_>; N]> {
        let Tree::Array(items) = self.tree else { return None };
        let items: &[Tree; N] = items.as_slice().try_into().ok()?;
        Some(std::array::from_fn(|index| Field {
            tree: &items[index],
            step: Step::Index(self, index),
        }))
    }

    pub(super) fn bool(&self) -> Result<bool, InputError> {
        if let Tree::Bool(value) = *self.tree {
            Ok(value)
        } else {
            Err(self.expected("true or false"))
        }
    }

    pub(super) fn natural(&self) -> Result<Natural, InputError> {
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
        let Tree::Object(entries) = self.tree else {
            return Err(self.expected(format!("an object with the keys {}", keys.join(", "))));
        };
        let mut fields = [*self; N];
        let mut is_seen = [false; N];
        for (key, tree) in entries {
            let name = Field { tree: key, ..*self }.as_str().unwrap_or_default();
            let Some(index) = keys.iter().position(|&key| key == name) else {
                let (name, known) = (quoted(name), keys.join(", "));
                return Err(
                    self.invalid(format!("the key {name} is unknown; the keys are {known}"))
                );
            };
            if std::mem::replace(&mut is_seen[index], true) {
                return Err(self.invalid(format!("the key '{name}' is given twice")));
            }
            fields[index] = Field { tree, step: Step::Key(self, keys[index]) };
        }
        match is_seen.iter().position(|is_seen| !is_seen) {
            Some(index) => Err(self.invalid(format!("the key '{}' is missing", keys[index]))),
            None => Ok(fields),
        }
    }
}
