//! The keys of a request, which are taken out as they are understood.

use std::fmt;

use itertools::Itertools;
use pegplan_base::text::quoted;
use serde::de::{DeserializeOwned, DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

/// The `id` is echoed apart. The others are there so that a suite's lines, and those that
/// `plan generate` prints, can be asked.
const PASSED_OVER: [&str; 5] = ["id", "expect", "tag", "rating", "warnings"];

#[derive(Default)]
pub struct Keys {
    left: Map<String, Value>,
    /// All that were looked for, which is the list to show beside an unknown one.
    known: Vec<&'static str>,
    /// What was asked, in words.
    pub subject: String,
}

/// `request` without what may surround it, if it is an object.
pub fn object_in(request: &str) -> Result<&str, String> {
    let text = request.trim_start_matches('\u{feff}').trim();
    let sample = r#"{"vacant":[37],"goal":[57]}"#;
    let refusal = || format!("this is not a JSON object, such as {sample}");
    text.starts_with('{').then_some(text).ok_or_else(refusal)
}

impl Keys {
    pub fn parse(request: &str) -> Result<Self, String> {
        serde_json::from_str(object_in(request)?).map_err(|error| {
            let message = error.to_string().replace(" at line 1 column ", " at column ");
            message.replace(" at line ", " at its line ")
        })
    }

    /// A null is a key that was left out, and `8.0` is 8.
    pub fn take(&mut self, key: &'static str) -> Option<Value> {
        self.known.push(key);
        let value = self.left.remove(key).filter(|value| !value.is_null())?;
        let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() < 2f64.powi(53);
        Some(value.as_f64().filter(is_whole).map_or(value, |whole| (whole as i64).into()))
    }

    /// Fills the struct `T` as clap would from flags: a field that is a struct takes its own fields
    /// from the same keys, and a `bool` that is left out is false.
    pub(crate) fn take_fields<T: DeserializeOwned>(&mut self) -> Result<T, String> {
        T::deserialize(Field { keys: self, name: "" }).map_err(|error| error.to_string())
    }

    /// Refuses a key that nothing has taken, and otherwise gives all that were looked for.
    pub(crate) fn finish(self) -> Result<Vec<&'static str>, String> {
        let Some(key) = self.left.keys().next() else { return Ok(self.known) };
        let known = self.known.iter().unique().join(", ");
        Err(format!("{} takes no key {}; its keys are id, {known}", self.subject, quoted(key)))
    }
}

/// A key may be spelt as its flag is, with `-` for `_`. None may come twice.
impl<'de> Deserialize<'de> for Keys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Keys {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some(key) = entries.next_key::<String>()? {
            let key = key.replace('-', "_");
            let value = if PASSED_OVER.contains(&key.as_str()) {
                entries.next_value::<&RawValue>().map(|_| Value::Null)
            } else {
                entries.next_value()
            };
            if self.left.contains_key(&key) {
                return Err(Error::custom(format_args!("duplicate field `{key}`")));
            }
            self.left.insert(key, value?);
        }
        self.left.retain(|key, _| !PASSED_OVER.contains(&key.as_str()));
        Ok(self)
    }
}

/// One field of a question.
struct Field<'a> {
    keys: &'a mut Keys,
    name: &'static str,
}

impl<'de> Deserializer<'de> for Field<'_> {
    type Error = serde_json::Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        visitor.visit_seq(Fields { keys: self.keys, names: fields.iter() })
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        self.keys.take(self.name).unwrap_or(false.into()).deserialize_bool(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        self.keys.take(self.name).unwrap_or_default().deserialize_option(visitor)
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(Error::custom("a field of a question is an option, a bool or a struct of those"))
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

struct Fields<'a> {
    keys: &'a mut Keys,
    names: std::slice::Iter<'static, &'static str>,
}

impl<'de> SeqAccess<'de> for Fields<'_> {
    type Error = serde_json::Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Self::Error> {
        let Some(&name) = self.names.next() else { return Ok(None) };
        let first = self.keys.known.len();
        seed.deserialize(Field { keys: self.keys, name }).map(Some).map_err(|error| {
            // A struct's own field has put its key before the complaint already.
            let is_key = self.keys.known[first..] == [name] && !error.to_string().starts_with(name);
            if is_key { Error::custom(format_args!("{name}: {error}")) } else { error }
        })
    }
}
