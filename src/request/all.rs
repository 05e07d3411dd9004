//! Requests for every solution.

use pegplan_base::{Error, units};
use pegplan_solitaire::json::AnswerRecord;
use pegplan_solitaire::setup::Stated;
use pegplan_solitaire::{Answer, Status};

use super::{Job, Keys, json};

/// The keys beside `all`.
pub(super) struct AllKeys {
    limit: Option<usize>,
    distinct: bool,
}

impl AllKeys {
    /// `None` unless the request is for `all`.
    pub(super) fn take(keys: &mut Keys) -> Result<Option<Self>, String> {
        let (all, limit) = (keys.flag("all")?, keys.parsed("limit", units::positive)?);
        match (all, limit, keys.flag("distinct")?) {
            (true, limit, distinct) => Ok(Some(Self { limit, distinct })),
            (false, Some(_), _) => Err("limit needs all".into()),
            (false, _, true) => Err("distinct needs all, or the ask count".into()),
            (false, ..) => Ok(None),
        }
    }

    /// One answer, with all the solved ones under `answers`. It is the first of those, or else the
    /// answer that says why there is none, or why there may be more.
    pub(super) fn reply(self, stated: Stated, job: &Job) -> Result<String, Error> {
        let Stated { problem, note } = stated;
        let (mut verdict, mut listed) = (None::<Answer>, String::new());
        let answers = problem.answers(self.distinct, job.budget.clone());
        for answer in answers.take(self.limit.unwrap_or(usize::MAX)) {
            let answer = answer?;
            if answer.status() != Status::Solved {
                verdict = Some(answer);
                break;
            }
            listed.extend(verdict.as_ref().map(|_| ','));
            listed += &answer.to_json();
            job.can_hold(listed.len())?;
            verdict.get_or_insert(answer);
        }
        let mut head = json(&AnswerRecord::new(&verdict.expect("there is a first answer"), note));
        head.pop();
        listed.insert_str(0, &(head + r#","answers":["#));
        Ok(listed + "]}")
    }
}
