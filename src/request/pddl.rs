//! Requests about PDDL.

use std::path::PathBuf;

use pegplan_base::Error;
use pegplan_base::limits::NO_TIMEOUT;
use pegplan_pddl::{Answer, Engine, Problem, ProblemKeys};
use pegplan_planning::Domain;
use serde::Deserialize;

use super::{Ask, Job, Keys, Request, Requested, files, json};

impl Requested for Problem {
    const ASKS: &[Ask] = &[("solve", solve)];
    const MINIMIZES: &[&str] = &["cost"];
    type Stated = ProblemKeys;

    fn take(keys: &mut Keys) -> Result<ProblemKeys, String> {
        let stated: ProblemKeys = keys.take_fields()?;
        stated.files().try_for_each(|(key, path)| files::check(key, Some(path)))?;
        Ok(stated)
    }

    fn resolve(stated: ProblemKeys, job: &Job) -> Result<Self, Error> {
        let problem = stated.resolve(&job.budget)?;
        problem.warnings().iter().for_each(|doubt| (job.warn)(format!("warning: {doubt}")));
        Ok(problem)
    }
}

/// A plan that is to be checked.
#[derive(Deserialize)]
#[serde(untagged, expecting = "give the path of a plan file, or a list of its lines")]
enum StatedPlan {
    File(PathBuf),
    Lines(Vec<String>),
}

fn solve(mut request: Request) -> Result<String, Error> {
    let stated = Problem::take(&mut request.keys)?;
    if let Some(plan) = request.keys.take("check")? {
        return check(stated, &plan, Request { ask: "check", ..request });
    }
    let mut options = request.options::<Problem>()?;
    options.least_cost |= options.engine == Engine::Exact;
    let job = request.start(Problem::usual_timeout(&options))?;
    let answer = match Problem::resolve(stated, &job) {
        Err(Error::Stopped(stop)) => Answer::unread(stop, options.engine, job.budget.elapsed()),
        read => read?.solve_within(&job.bind(options), &job.budget)?,
    };
    answer.warnings().iter().for_each(|doubt| (job.warn)(format!("warning: {doubt}")));
    Ok(json(&answer.record()))
}

fn check(stated: ProblemKeys, plan: &StatedPlan, request: Request) -> Result<String, Error> {
    let job = request.start(NO_TIMEOUT)?;
    let problem = Problem::resolve(stated, &job)?;
    let found: Result<_, Error> = match plan {
        StatedPlan::File(path) => {
            files::check("check", Some(path))?;
            problem.check_file(path, &job.budget)
        }
        StatedPlan::Lines(lines) => problem.check_text(&lines.join("\n"), &job.budget),
    };
    Ok(json(&found?))
}
