//! A benchmark family: each instance and encoding as the two formulas between which it becomes
//! satisfiable, and a manifest.
//!
//! A run tells where to look. Each formula is then solved afresh, from the text of its file, so the
//! manifest's verdict and time are those of that file and owe nothing to the horizons before it.
//! A folder only gains formulas, and its manifest rows.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use itertools::Itertools;
use pegplan_base::storage::{Format, MANIFEST};
use pegplan_base::text::{quoted, seconds, shown};
use pegplan_base::{Error, Limits, Stop, storage, workers};
use pegplan_planning::{Export, Instance, SatOptions, Task};
use pegplan_sat::{Halt, Lit, Solver, dimacs};
use serde::{Deserialize, Serialize};

use crate::comparison::groups;
use crate::limits::duration;
use crate::{Puzzles, Resources, Row, Run, RunLimits, RunStatus, horizons, results};

/// For each formula, where the runs had no limit of time.
const USUAL_TIME: Duration = Duration::from_secs(60);
/// Of the instance and of the encoding, in a file's name.
const LONGEST_NAME: usize = 100;

/// A line of the manifest.
#[derive(Serialize, Deserialize)]
struct Entry {
    file: String,
    instance: String,
    domain: String,
    tag: String,
    encoding: String,
    horizon: usize,
    verdict: String,
    /// Unsatisfiable would mean that the instance has no plan.
    complete: bool,
    variables: usize,
    clauses: usize,
    bytes: usize,
    solver: String,
    seconds: f64,
    conflicts: Option<u64>,
    recipe: String,
}

/// A formula, and what the solver made of it.
struct Probe {
    text: Vec<u8>,
    is_satisfiable: Option<bool>,
    entry: Entry,
}

/// What was written, and why the rest was not.
pub struct Family {
    pub formulas: usize,
    pub gaps: Vec<String>,
    /// The files that could not be written, and the solvers that failed.
    pub faults: Vec<String>,
}

/// Makes the folder and reads its manifest, so that a failure shows before the runs.
pub fn prepare(folder: &Path) -> Result<(), String> {
    let made = fs::create_dir_all(folder);
    made.map_err(|error| format!("cannot make the folder {}: {error}", shown(folder)))?;
    read_manifest(folder).map(drop)
}

/// A file of another kind has no entries. The command has refused to replace it, unless forced.
fn read_manifest(folder: &Path) -> Result<Vec<Entry>, String> {
    let path = folder.join(MANIFEST);
    let bytes = results::old_bytes(&path).map_err(|error| storage::unreadable(&path, error))?;
    let is_manifest = Format::Manifest.recognises(&String::from_utf8_lossy(&bytes));
    let entries =
        csv::Reader::from_reader(if is_manifest { &bytes[..] } else { &[] }).into_deserialize();
    entries.try_collect().map_err(|error| storage::unreadable(&path, error))
}

/// Adds the entries that tell something new: another formula or solver, or a first verdict.
fn add_to_manifest(folder: &Path, new: Vec<Entry>) -> Result<(), String> {
    let all = read_manifest(folder)?.into_iter().chain(new);
    let versions = groups(all, |entry| (entry.file.clone(), entry.solver.clone()));
    save(&folder.join(MANIFEST), |out| {
        let mut table = csv::Writer::from_writer(out);
        for entries in &versions {
            let decided = entries.iter().find(|entry| entry.verdict != horizons::verdict(None));
            table.serialize(decided.unwrap_or(&entries[0]))?;
        }
        table.flush()
    })
}

/// Writes the formulas of `runs`, whose results are `rows`, into `folder`.
pub fn write(
    folder: &Path,
    results: Vec<(&Run, &Row)>,
    limits: RunLimits,
    resources: Resources,
    machine: Limits,
    puzzles: &Puzzles,
) -> Result<Family, Stop> {
    let time = limits.timeout.or(limits.cpu_timeout).map_or(USUAL_TIME, duration);
    let machine = machine.timeout(time).memory(resources.memory_each());
    let by_sat = results.into_iter().filter(|result| result.1.is_sat());
    let members = groups(by_sat, |&(_, row)| (&row.instance, row.subject(), &row.encoding));
    // The run that came nearest to the horizon at which a plan appears.
    let nearest = |results: &Vec<(&'_ Run, &'_ Row)>| {
        results.iter().position_min_by_key(|(_, row)| match row.status {
            RunStatus::Solved | RunStatus::Impossible => (0, horizons::most_telling(row)),
            RunStatus::Unknown => (1, usize::MAX - horizons::most_telling(row)),
            RunStatus::Error => (2, 0),
        })
    };
    let mut taken = HashSet::new();
    let members = members.iter().filter_map(|results| Some(results[nearest(results)?]));
    let members = members.map(|(run, row)| (run, row, file_stem(row, &mut taken))).collect_vec();
    let listed = read_manifest(folder).into_iter().flatten().map(|entry| entry.file).collect();
    let written =
        workers::map(&mut vec![(); resources.side_by_side()], &members, |(), (run, row, stem)| {
            match write_member(run, row, &folder.join(stem), &listed, &machine, puzzles) {
                Err(Error::Stopped(Stop::Cancelled)) => Err(Stop::Cancelled),
                written => Ok(written),
            }
        })?;

    let (mut entries, mut gaps, mut faults) = (Vec::new(), Vec::new(), Vec::new());
    for ((_, row, _), written) in members.iter().zip(written) {
        match written {
            Ok(written) => entries.extend(written),
            Err(Error::Stopped(stop)) => gaps.push(format!(
                "there is no formula of {} under {}: {stop}",
                quoted(&row.instance),
                row.encoding
            )),
            Err(fault) => faults.push(fault.to_string()),
        }
    }
    let formulas = entries.len();
    faults.extend(add_to_manifest(folder, entries).err());
    Ok(Family { formulas, gaps, faults: faults.into_iter().unique().collect() })
}

fn save(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), String> {
    storage::replace(path, content)
        .map_err(|error| format!("cannot write {}: {error}", shown(path)))
}

/// A name that is safe on every system, and that differs from those `taken` by more than its case.
fn file_stem(row: &Row, taken: &mut HashSet<String>) -> String {
    let safe = |name: &str| -> String {
        let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
        words.filter(|word| !word.is_empty()).join("-").chars().take(LONGEST_NAME).collect()
    };
    let stem = format!("{}_{}", safe(&row.instance), safe(&row.encoding));
    numbered(stem)
        .find(|name| taken.insert(name.to_ascii_lowercase()))
        .expect("the names never end")
}

fn numbered(name: String) -> impl Iterator<Item = String> {
    std::iter::once(name.clone()).chain((2..).map(move |copy| format!("{name}_{copy}")))
}

/// `listed` holds the files that the manifest has already.
fn write_member(
    run: &Run,
    row: &Row,
    stem: &Path,
    listed: &HashSet<String>,
    machine: &Limits,
    puzzles: &Puzzles,
) -> Result<Vec<Entry>, Error> {
    let options = run.sat_options().expect("only runs by SAT are members");
    let bounded = row.actions.and_then(|actions| (puzzles.bounded)(run.case.keys(), actions));
    let instance = bounded.map_or(Ok(run.case.instance.clone()), puzzles.read)?;
    let task = instance.task(&machine.start())?;
    let probe = |horizon| probe(&*instance, &task, options, row, horizon, machine);

    // Walks from the run's horizon to where the verdict changes.
    let (mut last, mut before) = (probe(horizons::most_telling(row))?, None);
    let rises = last.is_satisfiable == Some(false);
    loop {
        let Entry { horizon, complete, .. } = last.entry;
        let next = match (rises, last.is_satisfiable) {
            (true, Some(false)) if !complete && row.status != RunStatus::Impossible => horizon + 1,
            (false, Some(true)) if horizon > 0 => horizon - 1,
            (false, None) if horizon > 0 && before.is_none() => horizon - 1,
            _ => break,
        };
        before = Some(std::mem::replace(&mut last, probe(next)?));
        // Where the run itself was stopped, one step further is as far as is worth looking.
        if rises && !row.status.is_decided() {
            break;
        }
    }
    let before = before
        .filter(|before| before.is_satisfiable != Some(true) || last.is_satisfiable != Some(true));
    let probes = before.into_iter().chain([last]).sorted_by_key(|probe| probe.entry.horizon);
    let write = |Probe { text, entry, .. }| {
        let name = stem.file_name().unwrap_or_default().display();
        let is_free = |file: &String| match fs::read(stem.with_file_name(file)) {
            Ok(old) => old == text,
            Err(_) => !listed.contains(file) && !stem.with_file_name(file).exists(),
        };
        let mut files = numbered(format!("{name}_h{}", entry.horizon)).map(|name| name + ".cnf");
        let file = files.find(is_free).expect("the names never end");
        save(&stem.with_file_name(&file), |out| out.write_all(&text))?;
        Ok(Entry { file, ..entry })
    };
    probes.map(write).collect()
}

fn probe(
    instance: &dyn Instance,
    task: &Task,
    options: &SatOptions,
    row: &Row,
    horizon: usize,
    machine: &Limits,
) -> Result<Probe, Error> {
    let mut text = Vec::new();
    let encoding = machine.start();
    let export = Export::new(task, &options.recipe, horizon, &encoding)?;
    export.write(instance, &mut text).map_err(Error::solver)?;
    drop(export);
    let (formula, _) = dimacs::read(&String::from_utf8_lossy(&text), |_| Ok(()))?;

    let budget = machine.start();
    let mut solver = Solver::new(&options.solver, None, None, &budget);
    let is_satisfiable = match solver.solve(&formula, Lit::TRUE) {
        Ok(model) => Some(model.is_some()),
        Err(Halt::Stopped(Stop::Cancelled)) => return Err(Stop::Cancelled.into()),
        Err(Halt::Stopped(_)) => None,
        Err(Halt::Failed(error)) => return Err(error.into()),
    };
    let entry = Entry {
        file: String::new(),
        instance: results::as_text(&row.instance),
        domain: results::as_text(&row.domain),
        tag: results::as_text(&row.tag),
        encoding: results::as_text(&row.encoding),
        horizon,
        verdict: horizons::verdict(is_satisfiable).into(),
        complete: options.recipe.steps.complete_horizon(task).is_some_and(|least| horizon >= least),
        variables: formula.variables(),
        clauses: formula.clause_count(),
        bytes: text.len(),
        solver: results::as_text(&row.solver),
        seconds: seconds(budget.elapsed()),
        conflicts: solver.counts().conflicts,
        recipe: row.recipe.clone(),
    };
    Ok(Probe { text, is_satisfiable, entry })
}
