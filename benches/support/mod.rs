//! Timing for the benchmarks, which print Markdown tables.
#![allow(dead_code, reason = "each benchmark uses its own part")]

use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::Instant;

/// The French problems from one vacancy to one peg, up to symmetry, as (vacancy, goal).
pub const ONE_VACANCY: [(&str, &str); 10] = [
    ("37", "57"),
    ("37", "51"),
    ("37", "24"),
    ("37", "54"),
    ("46", "45"),
    ("46", "42"),
    ("46", "15"),
    ("45", "46"),
    ("45", "43"),
    ("45", "13"),
];

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The median seconds of `runs` calls.
pub fn seconds<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    let once = |_| {
        let began = Instant::now();
        black_box(work());
        began.elapsed().as_secs_f64()
    };
    median((0..runs).map(once).collect())
}

/// What runs of the whole `plan` command cost.
pub struct Cost {
    /// The median, from starting the process to its exit.
    pub seconds: f64,
    /// The most resident memory of any run; 0 where the system does not tell.
    pub mebibytes: f64,
    pub output: String,
}

/// Runs `plan` with `arguments`, which are split at spaces.
pub fn command(runs: usize, arguments: &str) -> Cost {
    command_of_words(runs, &arguments.split(' ').collect::<Vec<_>>())
}

/// Runs `plan` with these arguments.
pub fn command_of_words(runs: usize, arguments: &[&str]) -> Cost {
    let (mut mebibytes, mut output) = (0f64, String::new());
    let seconds = seconds(runs, || {
        let mut plan = Command::new(env!("CARGO_BIN_EXE_plan"));
        let cost = run_once(plan.args(arguments));
        (mebibytes, output) = (mebibytes.max(cost.mebibytes), cost.output);
    });
    Cost { seconds, mebibytes, output }
}

/// Runs any command once.
pub fn run_once(command: &mut Command) -> Cost {
    let began = Instant::now();
    let mut child = command.stdout(Stdio::piped()).spawn().expect("the command starts");
    let output = std::io::read_to_string(child.stdout.take().expect("piped")).expect("it is text");
    let mebibytes = wait_for_peak_memory(child);
    Cost { seconds: began.elapsed().as_secs_f64(), mebibytes, output }
}

/// Runs `plan` with `arguments` on a file that holds `copies` of `text`.
///
/// The answers are dropped unread, so that this process stays small however many there are.
pub fn stream(runs: usize, arguments: &str, text: &str, copies: usize) -> std::io::Result<Cost> {
    let mut file = tempfile::NamedTempFile::new()?;
    (0..copies).try_for_each(|_| std::io::Write::write_all(&mut file, text.as_bytes()))?;
    let mut plan = Command::new(env!("CARGO_BIN_EXE_plan"));
    plan.args(arguments.split(' ')).arg(file.path()).stdout(Stdio::null());
    assert!(plan.status()?.success(), "plan {arguments} failed");
    let mut mebibytes = 0f64;
    let seconds = seconds(runs, || {
        mebibytes = mebibytes.max(wait_for_peak_memory(plan.spawn().expect("plan starts")));
    });
    Ok(Cost { seconds, mebibytes, output: String::new() })
}

/// A child's figure is never below this process's own peak, so measure commands before large baselines.
#[cfg(target_os = "linux")]
fn wait_for_peak_memory(child: std::process::Child) -> f64 {
    // SAFETY: `rusage` is plain data, and both pointers outlive the call.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::wait4(child.id() as i32, &mut 0, 0, &mut usage);
        usage
    };
    usage.ru_maxrss as f64 / 1024.0
}

#[cfg(not(target_os = "linux"))]
fn wait_for_peak_memory(mut child: std::process::Child) -> f64 {
    child.wait().expect("plan exits");
    0.0
}
