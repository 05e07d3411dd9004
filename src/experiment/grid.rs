//! Grids of recipes: `parallel+at-most-one=*+order=listed|random` stands for every combination.

use std::cell::Cell;
use std::path::Path;

use itertools::Itertools;
use pegplan_base::text::quoted;
use pegplan_planning::Recipe;
use serde::de::value::{Error, MapDeserializer};
use serde::de::{Error as _, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};

const MOST_RECIPES: usize = 10_000;

/// A recipe's name or file, and the changes after it as keys and values.
pub(super) fn split(spec: &str) -> (&str, Vec<(&str, &str)>) {
    let (mut base, mut changes) = (spec, Vec::new());
    while let Some((before, last)) = base.rsplit_once('+')
        && let Some(change) = last.split_once('=')
    {
        changes.insert(0, change);
        base = before;
    }
    (base, changes)
}

/// The recipes that `spec` stands for, the last choice changing fastest.
pub(super) fn expand(spec: &str) -> Result<Vec<Recipe>, String> {
    if !spec.contains(['*', '|']) || Path::new(spec).is_file() {
        return Ok(vec![Recipe::load(spec)?]);
    }
    let (base, changes) = split(spec);
    let mut axes: Vec<Vec<String>> = vec![match base.trim() {
        "*" => Recipe::built_in().iter().map(|recipe| recipe.name.clone()).collect(),
        file if Path::new(file).is_file() => vec![file.to_owned()],
        bases => bases.split('|').map(|base| base.trim().to_owned()).collect(),
    }];
    for (key, values) in changes {
        let key = key.trim().to_ascii_lowercase();
        let values = match values.trim() {
            "*" => values_of(&key)
                .map_err(|fault| format!("encoding `{spec}`, at `{key}=*`: {fault}"))?
                .to_vec(),
            values => values.split('|').map(str::trim).collect(),
        };
        axes.push(values.iter().map(|value| format!("{key}={value}")).collect());
    }
    if axes.iter().map(Vec::len).fold(1, usize::saturating_mul) > MOST_RECIPES {
        return Err(format!("the grid {} has more than {MOST_RECIPES} recipes", quoted(spec)));
    }
    let specs = axes.iter().multi_cartesian_product().map(|parts| parts.iter().join("+"));
    let recipes: Vec<Recipe> = specs.map(|spec| Recipe::load(&spec)).try_collect()?;
    // A value may have two names.
    Ok(recipes.into_iter().unique_by(Recipe::spec).collect())
}

/// Every value of a key. They come from the recipe's own definition, which tells a deserializer
/// what it expects, so a new key or value needs nothing here.
fn values_of(key: &str) -> Result<&'static [&'static str], String> {
    let values = Cell::new(None);
    let entry = std::iter::once((key, ValueProbe(&values)));
    let refusal = Recipe::deserialize(MapDeserializer::<_, Error>::new(entry)).err();
    values.get().ok_or_else(|| refusal.map(|error| error.to_string()).unwrap_or_default())
}

/// Notes which values would be accepted, and gives none.
struct ValueProbe<'a>(&'a Cell<Option<&'static [&'static str]>>);

impl<'de> Deserializer<'de> for ValueProbe<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom("its values cannot be listed; name some, as in 1|2|4"))
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_enum("bool", &["false", "true"], visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.0.set(Some(variants));
        self.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

impl IntoDeserializer<'_, Error> for ValueProbe<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

#[cfg(test)]
#[test]
fn every_key_of_a_recipe_has_a_grid_that_holds_its_own_value() {
    let table: toml::Table = Recipe::default().to_toml().parse().unwrap();
    for (key, _) in table.iter().filter(|(_, value)| value.is_bool() || value.is_str()) {
        let grid = expand(&format!("{}+{key}=*", Recipe::default().name)).unwrap();
        assert!(grid.len() > 1, "{key}");
        assert!(grid.iter().any(|recipe| recipe.spec() == Recipe::default().spec()), "{key}");
    }
}
