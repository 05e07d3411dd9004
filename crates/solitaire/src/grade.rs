//! How hard a problem is.

use std::fmt;
use std::str::FromStr;

use pegplan_base::Error;
use pegplan_base::text::quoted;

/// How hard a puzzle is, by the [chance](super::Problem::chance) that random play solves it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Grade {
    /// One game in 100 wins, or more.
    Easy,
    /// Fewer, down to one in 1,000.
    Medium,
    /// Fewer, down to one in 10,000.
    Hard,
    /// Fewer still.
    Expert,
}

impl Grade {
    pub(crate) const ALL: [Self; 4] = [Self::Easy, Self::Medium, Self::Hard, Self::Expert];

    pub(super) fn of(chance: f64) -> Self {
        match chance {
            1e-2.. => Self::Easy,
            1e-3.. => Self::Medium,
            1e-4.. => Self::Hard,
            _ => Self::Expert,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
            Self::Expert => "expert",
        }
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Grade {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            Error::input(format!("there is no grade {}; use one of {names}", quoted(name)))
        })
    }
}
