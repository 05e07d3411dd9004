//! A parsed JSON value that loses nothing the rules of validity need.
//!
//! `serde_json::Value` would drop a repeated key, round a large whole number and refuse a very large
//! one. Its `arbitrary_precision` feature would mend the numbers, but for every crate in a build.
//!
//! The nodes lie in one vector in the order written, each container with the count of nodes to skip
//! to get past it, like simdjson's tape. A move has over a hundred small arrays, and allocating each
//! one cost more than all the rules.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

/// A move is seven levels deep.
pub(super) const MOST_DEPTH: usize = 100;

#[derive(Debug)]
pub struct ParsedJson<'a>(pub(super) Vec<Node<'a>>);

#[derive(Debug)]
pub(super) enum Node<'a> {
    Null,
    Bool(bool),
    Whole(u64),
    /// Any other number, as it was written.
    Number(&'a str),
    String(Cow<'a, str>),
    /// The next `below` nodes are its `length` elements.
    Array {
        length: usize,
        below: usize,
    },
    /// The next `below` nodes are its keys and values in turn, with any repeats.
    Object {
        below: usize,
    },
}

/// The values inside the one that `nodes` is, each as its own nodes.
pub(super) fn children<'a>(nodes: &'a [Node<'a>]) -> impl Iterator<Item = &'a [Node<'a>]> {
    let mut rest = &nodes[1..];
    std::iter::from_fn(move || match rest.first()? {
        Node::Array { below, .. } | Node::Object { below } => rest.split_off(..1 + below),
        _ => rest.split_off(..1),
    })
}

impl<'a> ParsedJson<'a> {
    /// Reads any JSON, and so fails only past [`MOST_DEPTH`].
    pub(super) fn carefully(text: &'a str) -> serde_json::Result<Self> {
        Self::read(&mut serde_json::Deserializer::from_str(text), true)
    }

    fn read<D: Deserializer<'a>>(source: D, is_careful: bool) -> Result<Self, D::Error> {
        // A move has about 450 nodes.
        let mut nodes = Vec::with_capacity(512);
        Appender { nodes: &mut nodes, is_careful, depth: 0 }.deserialize(source)?;
        Ok(Self(nodes))
    }
}

/// The fast way, which fails at any number that is not a `u64`.
impl<'a> de::Deserialize<'a> for ParsedJson<'a> {
    fn deserialize<D: Deserializer<'a>>(source: D) -> Result<Self, D::Error> {
        Self::read(source, false)
    }
}

/// Adds one value's nodes.
struct Appender<'n, 'a> {
    nodes: &'n mut Vec<Node<'a>>,
    /// Takes each value as raw text first, and so sees how numbers are written, at the price of
    /// reading the text again at each level. Otherwise a number that is not a `u64` is an error.
    is_careful: bool,
    /// The containers around the value.
    depth: usize,
}

impl<'a> Appender<'_, 'a> {
    fn inner(&mut self) -> Appender<'_, 'a> {
        Appender { nodes: self.nodes, is_careful: self.is_careful, depth: self.depth }
    }

    /// Keeps a place for a container's own node.
    fn open<E: de::Error>(&mut self) -> Result<usize, E> {
        self.depth += 1;
        self.nodes.push(Node::Null);
        if self.depth > MOST_DEPTH { Err(E::custom("too deep")) } else { Ok(self.nodes.len() - 1) }
    }

    #[inline]
    fn push<E>(self, node: Node<'a>) -> Result<(), E> {
        self.nodes.push(node);
        Ok(())
    }

    #[cold]
    fn push_raw(mut self, text: &'a str) -> serde_json::Result<()> {
        let read = serde_json::Deserializer::from_str(text).deserialize_any(self.inner());
        match text.as_bytes() {
            _ if read.is_ok() => Ok(()),
            b"-0" => self.push(Node::Whole(0)),
            [b'-' | b'0'..=b'9', ..] => self.push(Node::Number(text)),
            // Half a surrogate pair is JSON, though it is not text.
            [b'"', ..] => self.push(Node::String(text.into())),
            _ => read,
        }
    }
}

impl<'a> DeserializeSeed<'a> for Appender<'_, 'a> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'a>>(self, source: D) -> Result<(), D::Error> {
        if !self.is_careful {
            return source.deserialize_any(self);
        }
        let raw: &RawValue = de::Deserialize::deserialize(source)?;
        self.push_raw(raw.get()).map_err(de::Error::custom)
    }
}

impl<'a> Visitor<'a> for Appender<'_, 'a> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("JSON whose numbers are small and whole")
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.push(Node::Null)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<(), E> {
        self.push(Node::Bool(value))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<(), E> {
        self.push(Node::Whole(value))
    }

    fn visit_borrowed_str<E: de::Error>(self, value: &'a str) -> Result<(), E> {
        self.push(Node::String(value.into()))
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<(), E> {
        self.push(Node::String(value.to_owned().into()))
    }

    fn visit_seq<S: SeqAccess<'a>>(mut self, mut source: S) -> Result<(), S::Error> {
        let (head, mut length) = (self.open()?, 0);
        while source.next_element_seed(self.inner())?.is_some() {
            length += 1;
        }
        self.nodes[head] = Node::Array { length, below: self.nodes.len() - head - 1 };
        Ok(())
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut source: M) -> Result<(), M::Error> {
        let head = self.open()?;
        while source.next_key_seed(self.inner())?.is_some() {
            source.next_value_seed(self.inner())?;
        }
        self.nodes[head] = Node::Object { below: self.nodes.len() - head - 1 };
        Ok(())
    }
}
