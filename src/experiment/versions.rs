//! Which build of the planner and of a solver gave a result.

use std::fs::File;
use std::hash::Hasher;
use std::io::{Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crate::planning::SatOptions;
use crate::storage::files_in_command;
use crate::system::child::ProcessTree;

pub(super) const PLANNER: &str = env!("CARGO_PKG_VERSION");

/// The solvers that are built in from other crates.
const CRATES: [(&str, &str); 2] = [("varisat", "0.2.2"), ("batsat", "0.6.0")];
/// The programs that are known to answer `--version`. Another might take it for anything.
const TELL_THEIR_VERSION: [&str; 4] = ["cadical", "kissat", "picosat", "cryptominisat"];
const PATIENCE: Duration = Duration::from_secs(2);
const MOST_BYTES_HASHED: u64 = 64 << 20;

/// What the solver says, or else a checksum of the files that its command names.
pub(super) fn of_solver(options: &SatOptions) -> String {
    let name = options.solver.to_string();
    if options.solver.is_built_in() {
        return CRATES.iter().find(|known| known.0 == name).map_or(PLANNER, |known| known.1).into();
    }
    // The usual name of this solver is not that of its program.
    let files = files_in_command(&format!("{name} ").replace("cryptominisat ", "cryptominisat5 "));
    let told = files.last().and_then(|program| asked(program));
    told.or_else(|| checksum(files.iter().filter(|file| file.is_file()))).unwrap_or_default()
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
fn checksum(files: impl Iterator<Item = impl AsRef<Path>>) -> Option<String> {
    let mut hasher = None;
    for file in files {
        let mut bytes = Vec::new();
        File::open(file).ok()?.take(MOST_BYTES_HASHED).read_to_end(&mut bytes).ok()?;
        let marks: [&[u8]; 5] =
            [b"#!", b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
        if marks.iter().any(|mark| bytes.starts_with(mark)) {
            hasher.get_or_insert_with(rustc_hash::FxHasher::default).write(&bytes);
        }
    }
    hasher.map(|hasher| format!("checksum {:08x}", hasher.finish() as u32))
}

#[cfg(test)]
#[test]
fn the_versions_of_the_built_in_solvers_are_those_that_are_locked() {
    let lock = include_str!("../../Cargo.lock").replace('\r', "");
    for (name, version) in CRATES {
        assert!(lock.contains(&format!("name = \"{name}\"\nversion = \"{version}\"")), "{name}");
    }
}
