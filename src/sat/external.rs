//! Any solver that reads a DIMACS file, run as a child process.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::{self, Child, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use super::answer::{self, Answer};
use super::solver::{Backend, Fault};
use super::watch::Watch;
use super::{Formula, Halt, Lit, Model, SolverError, dimacs};
use crate::limits::{Budget, Stop};

const FORMULA_MARK: &str = "{cnf}";
const RESULT_MARK: &str = "{result}";

/// A solver's command line, split into words. No shell ever sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Command {
    text: String,
    words: Vec<String>,
}

impl Command {
    /// Splits `text` and adds what the well-known solvers need. The formula's file goes where
    /// `{cnf}` stands, or else last; the answer is read from `{result}`, or else standard output.
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let mut words = shlex::split(text)
            .ok_or_else(|| format!("the solver command `{text}` has an unclosed quote"))?;
        let Some(program) = words.first_mut().filter(|program| !program.is_empty()) else {
            return Err("the solver is empty: give varisat, batsat or a command".into());
        };
        if program == "cryptominisat" {
            program.push('5');
        }
        let name = Path::new(program).file_name().unwrap_or_default().to_string_lossy();
        let needed: &[&str] = match &*name {
            "minisat" | "minisat2" | "minisat_static" => &[FORMULA_MARK, RESULT_MARK],
            "picosat" => &["-v", FORMULA_MARK],
            name if name.starts_with("glucose") => &["-model", FORMULA_MARK],
            _ => &[FORMULA_MARK],
        };
        if !words.iter().any(|word| word.contains(FORMULA_MARK)) {
            words.extend(needed.iter().map(|&word| word.to_owned()));
        }
        Ok(Self { text: text.trim().to_owned(), words })
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Runs the command afresh on the whole formula at every call.
pub(super) struct External {
    command: Command,
    budget: Budget,
    formula: Formula,
    conflicts: Option<u64>,
}

impl External {
    pub(super) fn new(command: Command, budget: &Budget) -> Self {
        Self { command, budget: budget.clone(), formula: Formula::default(), conflicts: None }
    }

    /// The outer error is the solver's fault, the inner one the budget's.
    fn run(&mut self, assumed: Option<Lit>) -> Result<Result<Answer, Stop>, Fault> {
        // Declared before the child, so that it is removed after the child is dead.
        let folder = tempfile::Builder::new().prefix("pegplan-").tempdir()?;
        let [cnf, result, stdout, stderr] =
            ["formula.cnf", "result", "stdout", "stderr"].map(|name| folder.path().join(name));
        let mut file = Timed { file: File::create(&cnf)?, budget: &self.budget };
        let written = dimacs::write(&self.formula, assumed, &mut file);
        if let Err(stop) = self.budget.check() {
            return Ok(Err(stop));
        }
        written?;

        let mut child =
            self.spawn(&cnf, &result, [File::create(&stdout)?, File::create(&stderr)?])?;
        let status = match self.wait(&mut child.0, [&result, &stdout, &stderr])? {
            Ok(status) => status,
            Err(stop) => return Ok(Err(stop)),
        };
        let read = |path| String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
        let output = read(&stdout);
        // 10 and 20 are the verdicts; cryptominisat gives up with 15, the others with 0.
        if !matches!(status.code(), Some(0 | 10 | 15 | 20)) {
            let errors = read(&stderr);
            let last = output.lines().chain(errors.lines()).rfind(|line| !line.trim().is_empty());
            let last_words = last.map(|line| format!(", saying {:?}", answer::excerpt(line)));
            return Err(Fault::Crashed { status, last_words: last_words.unwrap_or_default() });
        }
        if let Some(conflicts) = answer::conflicts(&output) {
            *self.conflicts.get_or_insert(0) += conflicts;
        }
        let uses_result = self.command.words.iter().any(|word| word.contains(RESULT_MARK));
        let text = if uses_result { read(&result) } else { output };
        match (answer::read(&text, &self.formula, assumed)?, status.code()) {
            (Answer::Unsatisfiable, Some(code @ 10))
            | (Answer::Satisfiable(_), Some(code @ 20)) => Err(Fault::Inconsistent(code)),
            (answer, _) => Ok(Ok(answer)),
        }
    }

    fn spawn(&self, cnf: &Path, result: &Path, [out, err]: [File; 2]) -> Result<Running, Fault> {
        let arguments = self.command.words[1..].iter().map(|word| {
            let word = word.replace(FORMULA_MARK, &cnf.to_string_lossy());
            OsString::from(word.replace(RESULT_MARK, &result.to_string_lossy()))
        });
        let mut command = process::Command::new(&self.command.words[0]);
        command.args(arguments).stdin(Stdio::null()).stdout(out).stderr(err);
        isolate(&mut command);
        command.spawn().map(Running).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Fault::Missing,
            _ => Fault::Io(error),
        })
    }

    fn wait(
        &self,
        child: &mut Child,
        files: [&Path; 3],
    ) -> Result<Result<ExitStatus, Stop>, Fault> {
        let most_output = (256 << 20) + 16 * self.formula.variables() as u64;
        let (watch, started) = (Watch::child(child.id(), &self.budget), Instant::now());
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(Ok(status));
            }
            if let Err(stop) = watch.check() {
                return Ok(Err(stop));
            }
            if files.iter().flat_map(fs::metadata).any(|file| file.len() > most_output) {
                return Err(Fault::Flood);
            }
            // Looking at 2% of the time so far keeps short runs well timed and long ones cheap.
            let pause = started.elapsed() / 50;
            thread::sleep(pause.clamp(Duration::from_micros(200), Duration::from_millis(10)));
        }
    }
}

impl Backend for External {
    fn add(&mut self, clause: &[Lit]) {
        self.formula.add(clause.iter().copied());
    }

    fn solve(&mut self, variables: usize, assumed: Option<Lit>) -> Result<Option<Model>, Halt> {
        self.formula.declare(variables);
        let solver = self.command.to_string();
        match self.run(assumed).map_err(|fault| Halt::Failed(SolverError { solver, fault }))?? {
            Answer::Satisfiable(model) => Ok(Some(model)),
            Answer::Unsatisfiable => Ok(None),
            Answer::Unknown => Err(Stop::Incomplete.into()),
        }
    }

    fn conflicts(&self) -> Option<u64> {
        self.conflicts
    }
}

/// A file that takes no more once the time is up.
struct Timed<'a> {
    file: File,
    budget: &'a Budget,
}

impl Write for Timed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.budget.check().map_err(io::Error::other)?;
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// A child that is killed, with all that it started, when this is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        if !matches!(self.0.try_wait(), Ok(None)) {
            return;
        }
        #[cfg(unix)]
        // SAFETY: `killpg` takes no pointers. The child leads its own group and has not been
        // waited for, so the number cannot have passed to another process.
        unsafe {
            libc::killpg(self.0.id() as libc::pid_t, libc::SIGKILL);
        }
        // Both fail only if the child is gone already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Gives the child a process group of its own, so that a wrapper script dies with its solver, and
/// on Linux has it die with this process however that ends.
fn isolate(command: &mut process::Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(target_os = "linux")]
    // SAFETY: the closure makes one system call, which is safe between fork and exec.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
    #[cfg(not(unix))]
    let _ = command;
}
