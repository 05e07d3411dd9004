//! Readers of one field's value: from a key, for `deserialize_with`, and from a flag.
//!
//! Every name of a file in a request passes through here.

use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;
use pegplan_base::storage::is_standard_stream;
use pegplan_base::text::{quoted, shown};
use pegplan_base::units;
use pegplan_planning::Heuristic;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

pub(crate) const HAS_FILES: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));
const MOST_THREADS: usize = 1024;

/// What a key holds, if it is there.
pub type Read<'de, T, D> = Result<Option<T>, <D as Deserializer<'de>>::Error>;

/// A value that users give by one of a few names.
pub trait Choice: Copy + Send + Sync + 'static {
    const CHOICES: &[Self];
    const NAME: fn(Self) -> &'static str;

    fn parse(text: &str) -> Result<Self, String> {
        let choices = || Self::CHOICES.iter().copied();
        let found = choices().find(|&it| Self::NAME(it).eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| format!("use one of {}", choices().map(Self::NAME).join(", ")))
    }

    /// The `value_parser` of its flag.
    #[cfg(feature = "cli")]
    fn flag() -> clap::builder::ValueParser {
        use clap::builder::{PossibleValuesParser, TypedValueParser};
        let names = Self::CHOICES.iter().copied().map(Self::NAME);
        PossibleValuesParser::new(names).try_map(|name| Self::parse(&name)).into()
    }
}

impl Choice for Heuristic {
    const CHOICES: &[Self] = Self::ALL;
    const NAME: fn(Self) -> &'static str = Self::name;
}

/// A value as it would be typed after its flag: text as it stands, and a list or a number as JSON.
fn typed(value: Value) -> Result<String, String> {
    match value {
        Value::String(text) if text == "-" => {
            Err("a request cannot read standard input; name a file".into())
        }
        Value::String(text) => Ok(text),
        Value::Array(items) if items.is_empty() => Ok(String::new()),
        Value::Array(_) | Value::Number(_) => Ok(value.to_string()),
        _ => Err(format!("{} is no text, number or list", quoted(&value.to_string()))),
    }
}

/// A key's value, read as a `T` and then by `read`.
pub fn checked<'de, D: Deserializer<'de>, T: Deserialize<'de>, U>(
    key: D,
    read: impl FnOnce(T) -> Result<U, String>,
) -> Read<'de, U, D> {
    Option::deserialize(key)?.map(read).transpose().map_err(Error::custom)
}

/// A key's value, read by its flag's `parser`, whose error is the mend.
pub fn parsed<'de, D: Deserializer<'de>, T>(
    key: D,
    parser: fn(&str) -> Result<T, String>,
) -> Read<'de, T, D> {
    checked(key, |value| {
        let text = typed(value)?;
        parser(&text).map_err(|mend| format!("{} will not do; {mend}", quoted(&text)))
    })
}

/// For a flag that takes any number of words.
pub fn words<'de, D: Deserializer<'de>>(key: D) -> Read<'de, Vec<String>, D> {
    checked(key, |value| Ok(vec![typed(value)?]))
}

pub fn choice<'de, D: Deserializer<'de>, T: Choice>(key: D) -> Read<'de, T, D> {
    parsed(key, T::parse)
}

pub fn positive<'de, D: Deserializer<'de>>(key: D) -> Read<'de, usize, D> {
    parsed(key, units::positive)
}

pub(crate) fn seconds<'de, D: Deserializer<'de>>(key: D) -> Read<'de, Duration, D> {
    parsed(key, units::seconds)
}

pub(crate) fn size<'de, D: Deserializer<'de>>(key: D) -> Read<'de, u64, D> {
    parsed(key, units::size)
}

pub(crate) fn threads<'de, D: Deserializer<'de>>(key: D) -> Read<'de, usize, D> {
    parsed(key, thread_count)
}

pub(crate) fn thread_count(text: &str) -> Result<usize, String> {
    let threads = text.trim().parse().ok().filter(|count| (1..=MOST_THREADS).contains(count));
    threads.ok_or_else(|| format!("give a number from 1 to {MOST_THREADS}"))
}

/// For a flag that takes the name of something built in, or of a file.
pub fn name<'de, D: Deserializer<'de>>(key: D) -> Read<'de, String, D> {
    checked(key, |name| typed(Value::String(name)))
}

pub fn file<'de, D: Deserializer<'de>>(key: D) -> Read<'de, PathBuf, D> {
    checked(key, |path: PathBuf| check_file(&path).map(|()| path))
}

/// Refuses a file that cannot be opened here, or that is standard input, from which the next
/// request may come.
pub fn check_file(path: &Path) -> Result<(), String> {
    if !HAS_FILES {
        Err(format!("cannot read {}: there are no files here", shown(path)))
    } else if is_standard_stream(path) {
        Err("a request cannot read standard input; name a file".into())
    } else {
        Ok(())
    }
}
