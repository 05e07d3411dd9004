//! PDDL problems as a suite, from files and from folders of any depth.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use pegplan_base::storage;
use pegplan_base::text::shown;

use crate::pddl_files::{FILE_KEYS, Heading, files_of, with_full_paths};
use crate::{Case, Keys, Puzzles};

fn is_pddl_file(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pddl"))
}

pub(crate) fn is_pddl(path: &Path) -> bool {
    path.is_dir() || is_pddl_file(path)
}

/// Every problem among `paths`, and in the folders among them. A problem takes the one domain of
/// its name that is itself in `paths`, or else the one beside it.
pub(crate) fn read(paths: &[&Path], puzzles: &Puzzles) -> Result<Vec<Case>, String> {
    let given = paths.iter().map(|&path| (path, Heading::of(path)));
    let given = given.filter(|file| file.1.is_domain_alone()).collect_vec();
    let (mut files, mut cases) = (Vec::new(), Vec::new());
    paths.iter().try_for_each(|path| gather(path, &mut Vec::new(), &mut files))?;
    for file in files {
        let heading = Heading::of(&file);
        if !heading.is_domain_alone() {
            let domain = given.iter().filter(|domain| domain.1.domain == heading.needs);
            cases.push(case(domain.exactly_one().ok().map(|domain| domain.0), &file, puzzles)?);
        }
    }
    match paths.first() {
        Some(path) if cases.is_empty() => Err(format!("{} holds no PDDL problem", shown(path))),
        _ => Ok(cases),
    }
}

/// `above` holds the folders that are being read, to which a link may lead back.
fn gather(path: &Path, above: &mut Vec<PathBuf>, files: &mut Vec<PathBuf>) -> Result<(), String> {
    let unreadable = |error| storage::unreadable(path, error);
    if !path.is_dir() {
        files.extend(is_pddl_file(path).then(|| path.to_owned()));
        return Ok(());
    }
    let folder = path.canonicalize().map_err(unreadable)?;
    if above.contains(&folder) {
        return Ok(());
    }
    let entries = fs::read_dir(path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let names = entries.map_err(unreadable)?.into_iter().map(|entry| entry.file_name());
    let names = names.filter(|name| !name.as_encoded_bytes().starts_with(b"."));
    above.push(folder);
    for name in names.sorted_by_cached_key(|name| with_padded_numbers(&name.to_string_lossy())) {
        gather(&path.join(name), above, files)?;
    }
    above.pop();
    Ok(())
}

/// For sorting `p2` before `p10`.
fn with_padded_numbers(name: &str) -> String {
    let runs = name.chars().chunk_by(char::is_ascii_digit);
    let padded = runs.into_iter().map(|(is_number, run)| match is_number {
        true => format!("{:0>20}", run.collect::<String>()),
        false => run.collect(),
    });
    padded.collect()
}

/// The problem is named from the folder that holds both of its files, however they were reached.
fn case(domain: Option<&Path>, problem: &Path, puzzles: &Puzzles) -> Result<Case, String> {
    let mut keys = Keys::from_iter([("domain".to_owned(), "pddl".into())]);
    for (key, path) in FILE_KEYS.into_iter().zip([domain, Some(problem)]) {
        keys.extend(path.map(|path| (key.to_owned(), path.to_string_lossy().into())));
    }
    let mut case = Case::new(String::new(), (puzzles.read)(with_full_paths(keys))?);
    let [domain, problem] =
        files_of(&case.row.problem).expect("it was read from files").map(in_real_folder);
    let folder = problem.ancestors().skip(1).find(|folder| domain.starts_with(folder));
    let folder = folder.filter(|folder| folder.parent().is_some()).or(problem.parent());
    let below = folder.and_then(Path::parent).and_then(|top| problem.strip_prefix(top).ok());
    let id = below.unwrap_or(&problem).with_extension("");
    case.row.instance = id.iter().map(|part| part.to_string_lossy()).join("/");
    case.row.tag = folder.and_then(Path::file_name).unwrap_or_default().to_string_lossy().into();
    Ok(case)
}

/// The file itself may be a link, whose name is the one that its user knows.
fn in_real_folder(path: PathBuf) -> PathBuf {
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    folder.zip(path.file_name()).map_or_else(|| path.clone(), |(folder, name)| folder.join(name))
}
