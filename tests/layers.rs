//! Imports run one way through the layers, and only the command line prints or exits.

use std::fs;
use std::path::{Path, PathBuf};

/// A module may import from earlier layers only, except that the game draws through `render`.
/// Modules that are not listed are for all to use.
const LAYERS: [&[&str]; 7] = [
    &["sat"],
    &["planning"],
    &["solitaire", "queens", "hanoi", "pddl", "jewels", "welcome"],
    &["domains"],
    &["experiment", "render", "play"],
    &["request"],
    &["cli", "python", "web", "stop_tests"],
];

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|modules| modules.contains(&module))
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// Each source file's path, its top module, and its code without comments.
fn sources() -> Vec<(PathBuf, String, String)> {
    let rust = files(Path::new("src"))
        .into_iter()
        .filter(|path| path.extension().is_some_and(|end| end == "rs"));
    let sources: Vec<_> = rust
        .map(|path| {
            let module = Path::new(path.iter().nth(1).unwrap())
                .file_stem()
                .unwrap()
                .to_str()
                .unwrap()
                .to_owned();
            let text = fs::read_to_string(&path).unwrap();
            (
                path,
                module,
                text.lines().filter(|line| !line.trim_start().starts_with("//")).collect(),
            )
        })
        .collect();
    assert!(sources.len() > 100);
    sources
}

#[test]
fn imports_follow_the_layers() {
    for (path, module, code) in sources() {
        for rest in code.split("crate::").skip(1) {
            let end = if rest.starts_with('{') {
                rest.find(';')
            } else {
                rest.find(|next: char| !next.is_alphanumeric())
            };
            for imported in rest[..end.unwrap()].split(|next: char| !next.is_alphanumeric()) {
                let allowed = imported == module
                    || layer(imported).is_none()
                    || layer(imported) < layer(&module)
                    || (&*module, imported) == ("play", "render");
                assert!(allowed, "{} imports {imported}", path.display());
            }
        }
    }
}

#[test]
fn only_the_command_line_prints_or_exits() {
    for (path, _, code) in sources().into_iter().filter(|(_, module, _)| module != "cli") {
        for call in ["println!", "print!", "io::stdout", "io::stderr", "process::exit"] {
            assert!(!code.contains(call), "{} uses {call}", path.display());
        }
    }
}

/// The standard clock panics in WebAssembly, and nothing but running there would show it.
#[test]
fn what_runs_in_a_browser_reads_the_portable_clock() {
    let never_there = ["cli", "experiment", "play", "python", "system"];
    for (path, module, code) in sources() {
        let mut imports = code.split("std::time::").skip(1);
        let is_clock = |rest: &str| {
            let names =
                if rest.starts_with('{') { rest.split('}').next().unwrap() } else { &rest[..10] };
            names.contains("Instant") || names.contains("SystemTime")
        };
        assert!(
            never_there.contains(&&*module) || !imports.any(is_clock),
            "{} must take its clock from web_time",
            path.display()
        );
    }
}

#[test]
fn commands_import_what_is_shared_and_not_each_other() {
    let stem = |part: &std::ffi::OsStr| part.to_str().unwrap().trim_end_matches(".rs").to_owned();
    let mut sources = sources();
    sources.retain(|(_, module, _)| module == "cli");
    let parts: Vec<String> =
        sources.iter().map(|file| stem(file.0.iter().nth(2).unwrap())).collect();
    for ((path, _, code), part) in sources.iter().zip(&parts) {
        let depth = path.iter().count() - 2 - usize::from(path.ends_with("mod.rs"));
        let ways_up = ["crate::cli::".to_owned(), "super::".repeat(depth)];
        if ["mod", "commands"].contains(&&**part) {
            continue;
        }
        for rest in ways_up.iter().flat_map(|up| code.split(up).skip(1)) {
            let is_allowed = rest.starts_with("shared") || rest.starts_with(part);
            assert!(is_allowed, "{} imports {}", path.display(), &rest[..rest.len().min(20)]);
        }
    }
}
