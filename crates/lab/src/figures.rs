//! What a summary can show of a line beside its rank: sizes, costs and the parts of its time.

use serde::Serialize;

use crate::{Measure, Row};

/// It has the name of the row's column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
pub enum Figure {
    Variables,
    Clauses,
    Cost,
    #[cfg_attr(feature = "cli", value(alias = "encode_seconds"))]
    EncodeSeconds,
    #[cfg_attr(feature = "cli", value(alias = "solve_seconds"))]
    SolveSeconds,
}

impl Figure {
    pub(crate) const ALL: [Self; 5] =
        [Self::Variables, Self::Clauses, Self::Cost, Self::EncodeSeconds, Self::SolveSeconds];

    pub(crate) fn of(self, row: &Row) -> Option<f64> {
        match self {
            Self::Cost => row.cost,
            _ if !row.is_sat() => None,
            Self::Variables => Some(row.variables as f64),
            Self::Clauses => Some(row.clauses as f64),
            Self::EncodeSeconds => Some(row.encode_seconds),
            Self::SolveSeconds => Some(row.solve_seconds),
        }
    }

    pub(crate) fn heading(self) -> &'static str {
        ["variables", "clauses", "cost", "encode s", "solve s"][self as usize]
    }

    pub(crate) fn shown(self, amount: f64) -> String {
        match self {
            Self::Variables | Self::Clauses => format!("{amount:.0}"),
            Self::Cost => ((amount * 100.0).round() / 100.0).to_string(),
            Self::EncodeSeconds | Self::SolveSeconds => Measure::Seconds.shown(amount),
        }
    }
}
