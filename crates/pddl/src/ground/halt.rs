//! Says where a limit stopped the grounder.

use pegplan_base::Stop;
use pegplan_base::text::{counted, quoted};

use super::database::Database;

/// A limit that stopped the grounder.
#[derive(Debug)]
pub(crate) struct Halt {
    pub(crate) stop: Stop,
    /// What it was doing, as in "grounding the action 'move'".
    pub(crate) during: String,
}

/// The part of the domain that is being grounded.
#[derive(Clone, Copy)]
pub(super) enum Subject {
    Schema(usize),
    Axiom(usize),
}

impl Halt {
    /// Where no one part is to blame, it names the action with the most instances.
    pub(super) fn overall(stop: Stop, database: &Database) -> Self {
        let instances = |&schema: &usize| database.relations[database.of_schema(schema)].len();
        match (0..database.model.schemas.len()).max_by_key(instances).filter(|it| instances(it) > 0)
        {
            Some(largest) => Self::within(stop, Subject::Schema(largest), database),
            None => Self { stop, during: "grounding".into() },
        }
    }

    pub(super) fn within(stop: Stop, subject: Subject, database: &Database) -> Self {
        let model = database.model;
        let (kind, name, relation) = match subject {
            Subject::Schema(it) => ("action", &model.schemas[it].name, database.of_schema(it)),
            Subject::Axiom(number) => {
                let predicate = model.axioms[number].head.symbol;
                ("derived predicate", &model.predicates[predicate].name, predicate)
            }
        };
        let found = counted(database.relations[relation].len().into(), "instance");
        Self { stop, during: format!("grounding the {kind} {}, with {found} found", quoted(name)) }
    }
}
