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
    /// The caller limits the nesting of `text`.
    pub(super) fn parse(text: &'a str) -> serde_json::Result<Self> {
        // A move has about 450 nodes.
        let mut nodes = Vec::with_capacity(512);
        if append(text, &mut nodes, false).is_err() {
            nodes.clear();
            append(text, &mut nodes, true)?;
        }
        Ok(Self(nodes))
    }
}

fn append<'a>(
    text: &'a str,
    nodes: &mut Vec<Node<'a>>,
    is_careful: bool,
) -> serde_json::Result<()> {
    let mut source = serde_json::Deserializer::from_str(text);
    Appender { nodes, is_careful }.deserialize(&mut source)?;
    source.end()
}

/// Adds one value's nodes.
struct Appender<'n, 'a> {
    nodes: &'n mut Vec<Node<'a>>,
    /// Takes each value as raw text first, and so sees how numbers are written, at the price of
    /// reading the text again at each level. Otherwise a number that is not a `u64` is an error.
    is_careful: bool,
}

impl<'a> Appender<'_, 'a> {
    fn inner(&mut self) -> Appender<'_, 'a> {
        Appender { nodes: self.nodes, is_careful: self.is_careful }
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
        let (head, mut length) = (self.nodes.len(), 0);
        self.nodes.push(Node::Null);
        while source.next_element_seed(self.inner())?.is_some() {
            length += 1;
        }
        self.nodes[head] = Node::Array { length, below: self.nodes.len() - head - 1 };
        Ok(())
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut source: M) -> Result<(), M::Error> {
        let head = self.nodes.len();
        self.nodes.push(Node::Null);
        while source.next_key_seed(self.inner())?.is_some() {
            source.next_value_seed(self.inner())?;
        }
        self.nodes[head] = Node::Object { below: self.nodes.len() - head - 1 };
        Ok(())
    }
}
