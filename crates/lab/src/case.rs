//! A named instance.

use std::sync::Arc;

use pegplan_planning::Instance;

use crate::row::puzzle_of;
use crate::{Keys, RunStatus, pddl_files};

#[derive(Clone, Debug)]
pub struct Case {
    pub(crate) id: String,
    /// The name that rows of format 1 have for it, if that is another.
    pub(crate) former_id: Option<String>,
    pub(crate) instance: Arc<dyn Instance>,
    /// The instance as JSON.
    pub(crate) problem: String,
    /// The puzzle, or the PDDL domain.
    pub(crate) domain: String,
    pub(crate) tag: String,
    /// Of its files, if it has any.
    pub(crate) checksum: String,
    /// The answer, where the suite knows it.
    pub(crate) expected: Option<RunStatus>,
}

impl Case {
    pub fn new(id: String, instance: Arc<dyn Instance>) -> Self {
        let problem = instance.to_json();
        let (domain, checksum) = pddl_files::describe(&problem).unwrap_or_default();
        let domain = domain.unwrap_or_else(|| puzzle_of(&problem).to_owned());
        Self {
            id,
            former_id: None,
            instance,
            problem,
            domain,
            checksum,
            tag: String::new(),
            expected: None,
        }
    }

    pub fn formerly(self, id: String) -> Self {
        Self { former_id: Some(id), ..self }
    }

    pub(crate) fn keys(&self) -> Keys {
        serde_json::from_str(&self.problem).expect("an instance is a JSON object")
    }
}
