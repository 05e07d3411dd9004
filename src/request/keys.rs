//! The keys of a request, which are taken out as they are understood.

use std::fmt;

use itertools::Itertools;
use pegplan_base::text::quoted;
use serde::de::value::MapDeserializer;
use serde::de::{DeserializeOwned, Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::domains;

/// The `id` is echoed apart, and the others are there so that a suite's lines can be asked.
const PASSED_OVER: [&str; 4] = ["id", "expect", "tag", "rating"];

pub(super) struct Keys {
    left: domains::Keys,
    /// All that were looked for, which is the list to show beside an unknown one.
    known: Vec<&'static str>,
}

/// `request` without what may surround it, if it is an object.
pub(super) fn object_in(request: &str) -> Result<&str, String> {
    let text = request.trim_start_matches('\u{feff}').trim();
    let sample = r#"{"vacant":[37],"goal":[57]}"#;
    let refusal = || format!("this is not a JSON object, such as {sample}");
    text.starts_with('{').then_some(text).ok_or_else(refusal)
}

impl Keys {
    pub(super) fn parse(request: &str) -> Result<Self, String> {
        serde_json::from_str(object_in(request)?).map_err(|error| {
            let message = error.to_string().replace(" at line 1 column ", " at column ");
            message.replace(" at line ", " at its line ")
        })
    }

    /// The entry of `table` for the key `domain`.
    pub(super) fn take_domain<T: Copy>(&mut self, table: &[(&str, T)]) -> Result<T, String> {
        let domain = self.take_value("domain").map(|name| ("domain".to_owned(), name));
        domains::look_up(&mut domain.into_iter().collect(), table)
    }

    /// A null is a key that was left out, and `8.0` is 8.
    fn take_value(&mut self, key: &'static str) -> Option<Value> {
        self.known.push(key);
        let value = self.left.remove(key).filter(|value| !value.is_null())?;
        let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() < 2f64.powi(53);
        Some(value.as_f64().filter(is_whole).map_or(value, |whole| (whole as i64).into()))
    }

    pub(super) fn take<T: DeserializeOwned>(
        &mut self,
        key: &'static str,
    ) -> Result<Option<T>, String> {
        let value = self.take_value(key).map(serde_json::from_value);
        value.transpose().map_err(|error| format!("{key}: {error}"))
    }

    /// A key that stands for a flag without a value.
    pub(super) fn flag(&mut self, key: &'static str) -> Result<bool, String> {
        Ok(self.take(key)?.unwrap_or(false))
    }

    /// A value as it would be typed after its flag: text as it stands, and a list or a number as JSON.
    pub(super) fn typed(&mut self, key: &'static str) -> Result<Option<String>, String> {
        let typed = self.take_value(key).map(|value| match value {
            Value::String(text) => Ok(text),
            Value::Array(items) if items.is_empty() => Ok(String::new()),
            Value::Array(_) | Value::Number(_) => Ok(value.to_string()),
            _ => Err(format!("{key}: {} is no text, number or list", quoted(&value.to_string()))),
        });
        typed.transpose()
    }

    /// The same, read by its flag's `parser`, whose error is the mend.
    pub(super) fn parsed<T>(
        &mut self,
        key: &'static str,
        parser: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>, String> {
        let parse = |text: String| {
            parser(&text).map_err(|mend| format!("{key}: {} will not do; {mend}", quoted(&text)))
        };
        self.typed(key)?.map(parse).transpose()
    }

    /// The keys that are fields of the struct `T`, whichever those are.
    pub(super) fn take_fields<T: DeserializeOwned>(&mut self) -> Result<T, String> {
        T::deserialize(Fields(self)).map_err(|error| error.to_string())
    }

    /// Refuses a key that nothing has taken. `taker` names what was asked.
    pub(super) fn finish(self, taker: fmt::Arguments) -> Result<(), String> {
        let Some(key) = self.left.keys().next() else { return Ok(()) };
        let known = self.known.iter().unique().join(", ");
        Err(format!("{taker} takes no key {}; its keys are id, {known}", quoted(key)))
    }
}

/// A key may be spelt as its flag is, with `-` for `_`. None may come twice.
impl<'de> Deserialize<'de> for Keys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self { left: domains::Keys::new(), known: Vec::new() })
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

/// Gives a struct the keys that it names, and puts the key before a complaint about its value.
struct Fields<'a>(&'a mut Keys);

impl<'de> Deserializer<'de> for Fields<'_> {
    type Error = serde_json::Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        let mut latest = None;
        let entries = fields.iter().filter_map(|&key| Some((key, self.0.take_value(key)?)));
        let read =
            visitor.visit_map(MapDeserializer::new(entries.inspect(|it| latest = Some(it.0))));
        read.map_err(|error| match latest {
            Some(key) => Error::custom(format_args!("{key}: {error}")),
            None => error,
        })
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(Error::custom("only a struct with no flattened field can name its keys"))
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
