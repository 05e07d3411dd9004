//! A named instance.

use std::sync::Arc;

use pegplan_planning::Instance;

use crate::row::puzzle_of;
use crate::{Keys, Row, pddl_files};

#[derive(Clone, Debug)]
pub struct Case {
    /// The cells that all of its rows have.
    pub(crate) row: Row,
    /// The name that rows of format 1 have for it, if that is another.
    pub(crate) former_id: Option<String>,
    pub(crate) instance: Arc<dyn Instance>,
}

impl Case {
    pub fn new(id: String, instance: Arc<dyn Instance>) -> Self {
        let problem = instance.to_json();
        let (domain, checksum) = pddl_files::describe(&problem).unwrap_or_default();
        let domain = domain.unwrap_or_else(|| puzzle_of(&problem).to_owned());
        let row = Row { instance: id, problem, domain, checksum, ..Row::default() };
        Self { row, former_id: None, instance }
    }

    pub fn formerly(self, id: String) -> Self {
        Self { former_id: Some(id), ..self }
    }

    pub(crate) fn keys(&self) -> Keys {
        serde_json::from_str(&self.row.problem).expect("an instance is a JSON object")
    }
}
