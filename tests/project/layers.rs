//! What Cargo cannot enforce: who may print, which clock is read, and what a command imports.

use std::fs;
use std::path::{Path, PathBuf};

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// Each source file's path, and its code without comments.
fn sources() -> Vec<(PathBuf, String)> {
    let crates = fs::read_dir("crates").unwrap().map(|entry| entry.unwrap().path().join("src"));
    let paths = crates.chain(["src".into()]).flat_map(|folder| files(&folder));
    let sources: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|end| end == "rs"))
        .map(|path| {
            let text = fs::read_to_string(&path).unwrap();
            (path, text.lines().filter(|line| !line.trim_start().starts_with("//")).collect())
        })
        .collect();
    assert!(sources.len() > 100);
    sources
}

#[test]
fn only_the_command_line_prints_or_exits() {
    for (path, code) in sources().into_iter().filter(|(path, _)| !path.starts_with("src/cli")) {
        for call in ["println!", "print!", "io::stdout", "io::stderr", "process::exit"] {
            assert!(!code.contains(call), "{} uses {call}", path.display());
        }
    }
}

/// The standard clock panics in WebAssembly, and nothing but running there would show it.
#[test]
fn what_runs_in_a_browser_reads_the_portable_clock() {
    let never_there = ["cli", "lab", "play", "python", "system", "watchdog.rs"];
    for (path, code) in sources() {
        let mut imports = code.split("std::time::").skip(1);
        let is_clock = |rest: &str| {
            let names =
                if rest.starts_with('{') { rest.split('}').next().unwrap() } else { &rest[..10] };
            names.contains("Instant") || names.contains("SystemTime")
        };
        let is_never_there = path.iter().any(|part| never_there.iter().any(|name| part == *name));
        assert!(
            is_never_there || !imports.any(is_clock),
            "{} must take its clock from web_time",
            path.display()
        );
    }
}

#[test]
fn commands_import_what_is_shared_and_not_each_other() {
    let stem = |part: &std::ffi::OsStr| part.to_str().unwrap().trim_end_matches(".rs").to_owned();
    for (path, code) in sources().into_iter().filter(|(path, _)| path.starts_with("src/cli")) {
        let part = stem(path.iter().nth(2).unwrap());
        let depth = path.iter().count() - 2 - usize::from(path.ends_with("mod.rs"));
        let ways_up = ["crate::cli::".to_owned(), "super::".repeat(depth)];
        if ["mod", "commands"].contains(&&*part) {
            continue;
        }
        for rest in ways_up.iter().flat_map(|up| code.split(up).skip(1)) {
            let is_allowed = rest.starts_with("shared") || rest.starts_with(&part);
            assert!(is_allowed, "{} imports {}", path.display(), &rest[..rest.len().min(20)]);
        }
    }
}

/// A published crate holds only its own folder, so the planner has a copy of the recipes.
#[test]
fn the_built_in_recipes_are_those_of_the_top_folder() {
    let recipes = |folder: &str| {
        let paths = files(folder.as_ref()).into_iter().filter(|path| !path.ends_with("README.md"));
        let read = |path: PathBuf| (path.file_name().unwrap().to_owned(), fs::read(&path).unwrap());
        paths.map(read).collect::<std::collections::BTreeMap<_, _>>()
    };
    assert_eq!(recipes("encodings"), recipes("crates/planning/encodings"));
}
