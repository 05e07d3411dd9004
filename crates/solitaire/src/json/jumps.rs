//! A list of legal or winning jumps as JSON.

use pegplan_base::{Status, Stop};
use serde::Serialize;

use super::pairs;
use crate::Jump;
use crate::position::Label;
use crate::search::Hints;

/// It has only `jumps`, unless a limit left some of them open.
#[derive(Serialize)]
pub struct JumpsRecord {
    jumps: Vec<[Label; 2]>,
    #[serde(flatten)]
    open: Option<OpenJumps>,
}

#[derive(Serialize)]
struct OpenJumps {
    status: Status,
    stopped: Stop,
    undecided: Vec<[Label; 2]>,
}

impl JumpsRecord {
    pub fn new(jumps: &[Jump]) -> Self {
        Self { jumps: pairs(jumps), open: None }
    }

    pub fn of_hints(hints: &Hints) -> Self {
        let undecided = pairs(&hints.undecided);
        let open =
            hints.stop.map(|stopped| OpenJumps { status: Status::Unknown, stopped, undecided });
        Self { jumps: pairs(&hints.winning), open }
    }
}
