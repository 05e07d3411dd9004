//! A parsed JSON value that loses nothing the rules of validity need.
//!
//! `serde_json::Value` would drop a repeated key, round a large whole number and refuse a very large
//! one. Its `arbitrary_precision` feature would mend the numbers, but for every crate in a build.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

#[derive(Debug)]
pub(crate) enum Tree<'a> {
    Null,
    Bool(bool),
    Whole(u64),
    /// Any other number, as it was written.
    Number(&'a str),
    String(Cow<'a, str>),
    Array(Vec<Tree<'a>>),
    /// In the order written, with any repeats.
    Object(Vec<(Tree<'a>, Tree<'a>)>),
}

impl<'a> Tree<'a> {
    /// The caller limits the nesting of `text`.
    pub(super) fn parse(text: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(text).or_else(|_| Self::from_raw(serde_json::from_str(text)?))
    }

    /// The slow way, which reads the text again at each level and so sees how numbers are written.
    fn from_raw(raw: &'a RawValue) -> serde_json::Result<Self> {
        let text = raw.get();
        Ok(match text.as_bytes().first() {
            Some(b'[') => {
                let items: Vec<&RawValue> = serde_json::from_str(text)?;
                Self::Array(items.into_iter().map(Self::from_raw).collect::<Result<_, _>>()?)
            }
            Some(b'{') => {
                let entries =
                    serde_json::Deserializer::from_str(text).deserialize_map(RawEntries)?;
                let entry = |(key, value)| Ok((Self::from_raw(key)?, Self::from_raw(value)?));
                Self::Object(entries.into_iter().map(entry).collect::<serde_json::Result<_>>()?)
            }
            // Half a surrogate pair is JSON, though it is not text.
            Some(b'"') => serde_json::from_str(text).unwrap_or(Self::String(text.into())),
            _ if text == "-0" => Self::Whole(0),
            _ => serde_json::from_str(text).unwrap_or(Self::Number(text)),
        })
    }
}

fn entries<'a, T: Deserialize<'a>, M: MapAccess<'a>>(mut map: M) -> Result<Vec<(T, T)>, M::Error> {
    std::iter::from_fn(|| map.next_entry().transpose()).collect()
}

struct RawEntries;

impl<'a> Visitor<'a> for RawEntries {
    type Value = Vec<(&'a RawValue, &'a RawValue)>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, map: M) -> Result<Self::Value, M::Error> {
        entries(map)
    }
}

/// The fast way, in one pass. It fails on a number that is not a `u64`.
impl<'a> Deserialize<'a> for Tree<'a> {
    fn deserialize<D: Deserializer<'a>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_any(OnePass)
    }
}

struct OnePass;

impl<'a> Visitor<'a> for OnePass {
    type Value = Tree<'a>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("JSON whose numbers are small and whole")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Tree<'a>, E> {
        Ok(Tree::Null)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Tree<'a>, E> {
        Ok(Tree::Bool(value))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Tree<'a>, E> {
        Ok(Tree::Whole(value))
    }

    fn visit_borrowed_str<E: de::Error>(self, value: &'a str) -> Result<Tree<'a>, E> {
        Ok(Tree::String(value.into()))
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Tree<'a>, E> {
        Ok(Tree::String(value.to_owned().into()))
    }

    fn visit_seq<S: SeqAccess<'a>>(self, mut source: S) -> Result<Tree<'a>, S::Error> {
        let mut items = Vec::new();
        while let Some(item) = source.next_element()? {
            items.push(item);
        }
        Ok(Tree::Array(items))
    }

    fn visit_map<M: MapAccess<'a>>(self, map: M) -> Result<Tree<'a>, M::Error> {
        entries(map).map(Tree::Object)
    }
}
