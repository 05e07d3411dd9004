//! Which build of the planner and of a solver gave a result.

use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use pegplan_base::storage::{self, files_in_command};
use pegplan_base::system::child::ProcessTree;
use pegplan_planning::SatOptions;

pub(crate) const PLANNER: &str = env!("CARGO_PKG_VERSION");

/// The solvers that are built in from other crates.
const CRATES: [(&str, &str); 2] = [("varisat", "0.2.2"), ("batsat", "0.6.0")];
/// The programs that are known to answer `--version`. Another might take it for anything.
const TELL_THEIR_VERSION: [&str; 4] = ["cadical", "kissat", "picosat", "cryptominisat"];
/// The endings of files that an interpreter runs with no `#!` line.
const SCRIPTS: [&str; 8] = ["awk", "jar", "jl", "js", "pl", "py", "rb", "sh"];
const PATIENCE: Duration = Duration::from_secs(2);
const MOST_BYTES_HASHED: u64 = 64 << 20;

/// What the solver says, or else a checksum of the files that its command names.
pub(crate) fn of_solver(options: &SatOptions) -> String {
    let name = options.solver.to_string();
    if options.solver.is_built_in() {
        return CRATES.iter().find(|known| known.0 == name).map_or(PLANNER, |known| known.1).into();
    }
    // The usual name of this solver is not that of its program.
    let files = files_in_command(&format!("{name} ").replace("cryptominisat ", "cryptominisat5 "));
    let told = files.last().and_then(|program| asked(program));
    told.or_else(|| checksum_of_programs(&files)).unwrap_or_default()
}

/// A checksum of the scripts and programs that an encoder's command names by their paths. One that
/// is found on the `PATH`, as an interpreter is, may differ between the machines of an experiment.
pub(crate) fn of_encoder(command: &str) -> String {
    let mut files = files_in_command(command);
    files.retain(|file| command.contains(&*file.to_string_lossy()));
    checksum_of_programs(&files).unwrap_or_default()
}

fn asked(program: &Path) -> Option<String> {
    let name = program.file_stem()?.to_str()?.trim_end_matches('5');
    TELL_THEIR_VERSION.contains(&name).then_some(())?;
    let mut output = tempfile::tempfile().ok()?;
    let mut command = Command::new(program);
    command.arg("--version").stdin(Stdio::null()).stderr(Stdio::null());
    let mut child = ProcessTree::spawn(command.stdout(output.try_clone().ok()?)).ok()?;
    let started = Instant::now();
    while child.status().ok()?.is_none() && started.elapsed() < PATIENCE {
        thread::sleep(Duration::from_micros(500));
    }
    child.status().ok()??.success().then_some(())?;
    output.rewind().ok()?;
    let text = std::io::read_to_string(output.take(1024)).ok()?;
    Some(text.lines().next()?.split_whitespace().last()?.to_owned())
}

/// Of those files that are programs or scripts: a log that the solver writes is no part of it.
fn checksum_of_programs(files: &[PathBuf]) -> Option<String> {
    const MARKS: [&[u8]; 5] = [b"#!", b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
    let is_small = |file: &&PathBuf| {
        file.metadata().is_ok_and(|file| file.is_file() && file.len() <= MOST_BYTES_HASHED)
    };
    let program = |file: &PathBuf| {
        let is_script = SCRIPTS.iter().any(|&ending| file.extension() == Some(ending.as_ref()));
        let is_marked = |bytes: &Vec<u8>| MARKS.iter().any(|mark| bytes.starts_with(mark));
        fs::read(file).ok().filter(|bytes| is_script || is_marked(bytes))
    };
    let programs: Vec<Vec<u8>> = files.iter().filter(is_small).filter_map(program).collect();
    (!programs.is_empty()).then(|| checksum(programs.into_iter().flatten()))
}

/// The name in front keeps a spreadsheet from taking it for a number.
pub(crate) fn checksum(bytes: impl Iterator<Item = u8>) -> String {
    format!("fnv-{:016x}", storage::checksum(bytes))
}

#[cfg(test)]
#[test]
fn the_versions_of_the_built_in_solvers_are_those_that_are_locked() {
    let lock = include_str!("../../../Cargo.lock").replace('\r', "");
    for (name, version) in CRATES {
        assert!(lock.contains(&format!("name = \"{name}\"\nversion = \"{version}\"")), "{name}");
    }
}
