//! What the test files share.
#![allow(dead_code, reason = "each test file uses its own part")]

pub mod plain;
pub mod random;

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

/// What one run of `plan` did.
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    /// Standard output as one JSON object on one line.
    pub fn json(&self) -> Value {
        assert_eq!(self.out.lines().count(), 1, "{}{}", self.out, self.err);
        serde_json::from_str(&self.out).unwrap()
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// Runs `plan` with arguments split as a shell would split them.
pub fn plan(arguments: &str) -> Run {
    plan_with_input(arguments, "")
}

pub fn plan_with_input(arguments: &str, input: impl Into<Vec<u8>>) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_plan"));
    command.args(shlex::split(arguments).unwrap()).env_remove("RUST_LOG");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (mut pipe, input) = (child.stdin.take().unwrap(), input.into());
    // `plan` may print before it has read all, or end without reading.
    std::thread::spawn(move || pipe.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

/// Runs `plan` on `input` that is never closed, so that only a limit can end it. With `interrupt`,
/// Ctrl-C is pressed once it has begun to print.
#[cfg(unix)]
pub fn plan_with_open_input(arguments: &str, input: &str, interrupt: bool) -> Run {
    use std::io::{BufRead, BufReader, read_to_string};

    let mut command = Command::new(env!("CARGO_BIN_EXE_plan"));
    command.args(shlex::split(arguments).unwrap());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut open = child.stdin.take().unwrap();
    open.write_all(input.as_bytes()).unwrap();
    let mut out = BufReader::new(child.stdout.take().unwrap());
    if interrupt {
        out.fill_buf().unwrap();
        // SAFETY: `kill` takes no pointers, and the child has not been waited for.
        unsafe { libc::kill(child.id() as i32, libc::SIGINT) };
    }
    let out = read_to_string(out).unwrap();
    let err = read_to_string(child.stderr.take().unwrap()).unwrap();
    Run { code: child.wait().unwrap().code().unwrap(), out, err }
}

/// Property tests that draw the same cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(37);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
