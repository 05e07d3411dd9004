//! Recipes: every choice that goes into an encoding, read from TOML.

use std::path::Path;
use std::sync::LazyLock;

use itertools::Itertools;
use pegplan_base::input;
use pegplan_sat::AtMostOne;
use serde::{Deserialize, Serialize};

use super::Task;

/// The files of `encodings/`. The first is the default.
const FILES: [(&str, &str); 5] = [
    ("chained", include_str!("../encodings/chained.toml")),
    ("parallel", include_str!("../encodings/parallel.toml")),
    ("sequential", include_str!("../encodings/sequential.toml")),
    ("classical", include_str!("../encodings/classical.toml")),
    ("exists", include_str!("../encodings/exists.toml")),
];

const LARGEST_FILE: u64 = 1 << 16;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Recipe {
    /// What the user called it.
    #[serde(skip)]
    pub name: String,
    #[serde(default = "first_version", skip_serializing)]
    version: u32,
    #[serde(default, skip_serializing)]
    pub description: String,
    pub steps: Steps,
    #[serde(default)]
    pub(crate) at_most_one: AtMostOne,
    #[serde(default)]
    pub(crate) order: Order,
    #[serde(default)]
    pub(crate) schedule: Schedule,
    /// Leave out the actions that cannot fire yet, and the facts whose value is known.
    #[serde(default)]
    pub(crate) reachability: bool,
    /// State the task's invariants.
    #[serde(default)]
    pub(crate) invariants: bool,
    /// Bound the weight that the actions may lose under a few pagoda functions.
    #[serde(default)]
    pub pagoda: bool,
    /// State the task's landmarks, and count them in the pagodas.
    #[serde(default)]
    pub(crate) landmarks: bool,
    /// Of first actions that mirror each other, allow one.
    #[serde(default)]
    pub(crate) symmetry: bool,
    /// Of plans that differ only in the timing of independent actions, allow the earliest.
    #[serde(default)]
    pub(crate) earliest: bool,
    /// Keep one solver, with what it has learnt, for all horizons.
    #[serde(default = "is_on")]
    pub(crate) incremental: bool,
}

fn is_on() -> bool {
    true
}

fn first_version() -> u32 {
    1
}

/// What may happen in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Steps {
    Sequential,
    Classical,
    Parallel,
    Chained,
    Exists,
}

/// The order of the actions within a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Order {
    /// The order that the puzzle recommends.
    #[default]
    Puzzle,
    /// The opposite of that.
    Reverse,
    /// The order in which the task lists them.
    Listed,
    /// A fixed shuffle.
    Random,
}

/// The horizons to try.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Schedule {
    #[default]
    Linear,
    Doubling,
    /// The complete horizon at once; doubling for a task that has none.
    Complete,
    /// Several at once, of lengths that grow geometrically.
    Interleaved,
}

impl Steps {
    pub fn hold_one_action(self) -> bool {
        matches!(self, Self::Sequential | Self::Classical)
    }

    /// The horizon at which UNSAT proves that `task` has no plan, if one is known. Every kind of
    /// step can hold a single action or none, so the longest plan needed is always enough.
    pub fn complete_horizon(self, task: &Task) -> Option<usize> {
        let most = task.knowledge.most_actions;
        let one_step = task.knowledge.order_is_irrelevant && !self.hold_one_action();
        if one_step { Some(1) } else { most }
    }
}

impl Default for Recipe {
    fn default() -> Self {
        Self::built_in()[0].clone()
    }
}

impl Recipe {
    pub fn built_in() -> &'static [Self] {
        static RECIPES: LazyLock<Vec<Recipe>> = LazyLock::new(|| {
            let read = |(name, text): &(&str, &str)| Recipe {
                name: (*name).to_owned(),
                ..Recipe::parse(text).expect("the built-in recipes are tested")
            };
            FILES.iter().map(read).collect()
        });
        &RECIPES
    }

    /// The built-in recipe of a kind of step.
    pub(super) fn of(steps: Steps) -> &'static Self {
        let recipe = Self::built_in().iter().find(|recipe| recipe.steps == steps);
        recipe.expect("each kind of step has a recipe")
    }

    /// The keys that are not true or false, each with its values.
    pub const CHOICES: [(&str, &[&str]); 4] = [
        ("steps", &["sequential", "classical", "parallel", "chained", "exists"]),
        ("at-most-one", &["pairwise", "ladder", "commander", "bitwise", "product", "blocks"]),
        ("order", &["puzzle", "reverse", "listed", "random"]),
        ("schedule", &["linear", "doubling", "complete", "interleaved"]),
    ];

    /// A recipe's name or file, and the changes after it as keys and values.
    pub fn split(spec: &str) -> (&str, Vec<(&str, &str)>) {
        let (mut base, mut changes) = (spec, Vec::new());
        while let Some((before, last)) = base.rsplit_once('+')
            && let Some(change) = last.split_once('=')
            && !Path::new(base).is_file()
        {
            changes.insert(0, change);
            base = before;
        }
        (base, changes)
    }

    /// Reads `NAME` or `FILE`, with any `+key=value` after it.
    pub fn load(spec: &str) -> Result<Self, String> {
        let spec = spec.trim();
        let (base, changes) = Self::split(spec);
        let mut recipe = match Self::built_in().iter().find(|r| r.name.eq_ignore_ascii_case(base)) {
            Some(recipe) => recipe.clone(),
            None => Self::read_file(base)?,
        };
        for (key, value) in changes {
            recipe = recipe
                .with(&key.trim().to_ascii_lowercase(), &value.trim().to_ascii_lowercase())
                .map_err(|fault| format!("encoding `{spec}`, at `{key}={value}`: {fault}"))?;
        }
        Ok(Self { name: spec.to_owned(), ..recipe })
    }

    fn read_file(path: &str) -> Result<Self, String> {
        let read = std::fs::File::open(path).and_then(|file| input::read_text(file, LARGEST_FILE));
        let text = read.map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => format!(
                "unknown encoding `{path}`: give one of {}, or the path of a recipe file",
                Self::built_in().iter().map(|recipe| &recipe.name).join(", ")
            ),
            _ => format!("cannot read the recipe {path}: {error}"),
        })?;

        Self::parse(&text).map_err(|fault| format!("recipe {path}: {fault}"))
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        // Lower case is the second try, so that the description and any message keep theirs.
        let read = toml::from_str(text)
            .or_else(|error| toml::from_str(&text.to_ascii_lowercase()).or(Err(error)));
        let recipe: Self = read.map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or("");
            // A request can name any file, so nothing is quoted from one that may be no recipe.
            let mut keys = text.lines().filter_map(|line| line.split('=').next());
            let fault = match keys.any(|key| key.trim().eq_ignore_ascii_case("steps")) {
                true => error.message(),
                false => "missing field `steps`, so this is no recipe",
            };
            format!("line {}: {fault}", before.matches('\n').count() + 1)
        })?;
        match recipe.version {
            1 => Ok(recipe),
            version => Err(format!("its version is {version}, and this program reads version 1")),
        }
    }

    fn with(&self, key: &str, value: &str) -> Result<Self, String> {
        let mut table = self.table();
        let value = value.parse().map_or_else(|_| value.into(), toml::Value::Boolean);
        table.insert(key.to_owned(), value);
        table.try_into().map_err(|error: toml::de::Error| error.message().to_owned())
    }

    /// The text of a recipe file with every choice spelt out.
    pub fn to_toml(&self) -> String {
        format!(
            "version = {}\n{}",
            self.version,
            toml::to_string(self).expect("a recipe is a flat table")
        )
    }

    /// Its name, its description and its choices, for JSON.
    pub fn record(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct RecipeRecord<'a> {
            name: &'a str,
            description: &'a str,
            #[serde(flatten)]
            choices: &'a Recipe,
        }
        RecipeRecord { name: &self.name, description: &self.description, choices: self }
    }

    fn table(&self) -> toml::Table {
        toml::Table::try_from(self).expect("a recipe is a flat table")
    }

    /// A text from which [`Self::load`] makes the same choices, and which needs no file.
    pub fn spec(&self) -> String {
        let base = Self::of(self.steps);
        let (ours, theirs) = (self.table(), base.table());
        let changes =
            ours.iter().filter(|&(key, value)| theirs[key] != *value).map(|(key, value)| {
                format!(
                    "+{key}={}",
                    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
                )
            });
        std::iter::once(base.name.clone()).chain(changes).collect()
    }
}

#[cfg(test)]
#[test]
fn the_listed_choices_are_all_that_there_are() {
    let recipe = Recipe::default();
    for (key, _) in recipe.table().iter().filter(|(_, value)| !value.is_bool()) {
        let (_, values) = Recipe::CHOICES.iter().find(|choice| choice.0 == key).unwrap();
        let expected = recipe.with(key, "?").unwrap_err();
        let accepted = expected.split('`').skip(3).step_by(2).filter(|word| word != key);
        let spec = |value: &str| recipe.with(key, value).unwrap().spec();
        let listed = values.iter().copied().map(spec).sorted().collect_vec();
        assert_eq!(accepted.map(spec).unique().sorted().collect_vec(), listed);
    }
}
