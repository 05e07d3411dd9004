//! A command that reads a formula on standard input, and prints another.

use std::fs::{self, File};
use std::io;
use std::process::Command;

use itertools::Itertools;
use pegplan_base::input;
use pegplan_base::limits::Budget;

use super::backend::SolverFault;
use super::monitor::ResourceMonitor;
use super::{Halt, command, process};

/// How much of standard error a failure repeats: enough for the end of a script's traceback.
const LAST_LINES: usize = 6;
const LONGEST_LINE: usize = 200;

/// It is split into words, limited and cleared away as a solver's command is.
pub struct Filter {
    /// What a message calls it.
    title: String,
    words: Vec<String>,
}

impl Filter {
    pub fn parse(text: &str, title: String) -> Result<Self, String> {
        match command::split(text, cfg!(windows)) {
            Some(words) if words.is_empty() => Err(format!("{title} is empty; give a command")),
            Some(words) => Ok(Self { title, words }),
            None => Err(format!("{title} has an unclosed quote")),
        }
    }

    /// What it prints for `input`. Its environment has one `value`, and the path of a JSON `file`,
    /// each given after the name of its variable.
    pub fn run(
        &self,
        input: &str,
        value: [&str; 2],
        file: [&str; 2],
        budget: &Budget,
    ) -> Result<String, Halt> {
        self.output(input, value, file, budget).map_err(|fault| match fault {
            SolverFault::Stopped(stop) => stop.into(),
            SolverFault::Missing(_) => {
                let mend = "write ./NAME for a script in this folder, and check its #! line";
                Halt::Failed(SolverFault::Lied(format!("was not found: {mend}")).by(&self.title))
            }
            _ => Halt::Failed(fault.by(&self.title)),
        })
    }

    fn output(
        &self,
        input: &str,
        [name, value]: [&str; 2],
        [file_name, content]: [&str; 2],
        budget: &Budget,
    ) -> Result<String, SolverFault> {
        // Files and not pipes, so that a command may leave its input unread, or print first.
        let folder = process::folder()?;
        let [stdin, file, stdout, stderr] =
            ["stdin", "input.json", "stdout", "stderr"].map(|name| folder.0.path().join(name));
        fs::write(&stdin, input)?;
        fs::write(&file, content)?;
        let mut child = Command::new(&self.words[0]);
        child.args(&self.words[1..]).env(name, value).env(file_name, std::path::absolute(file)?);
        child.stdin(File::open(stdin)?).stdout(File::create(&stdout)?);
        child.stderr(File::create(&stderr)?);
        let monitor = ResourceMonitor::new(budget);
        let status = process::run(&mut child, &[&stdout, &stderr], input.len(), &monitor, budget)?;
        let printed = if status.success() { stdout } else { stderr };
        // The text, and the formula that is read from it, are held together.
        budget.fits(4 * fs::metadata(&printed)?.len())?;
        let mut bytes = Vec::new();
        io::copy(&mut input::decoded(File::open(printed)?), &mut bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        if status.success() {
            return Ok(text.into_owned());
        }
        let shown = |line: &str| "\n  ".chars().chain(line.chars().take(LONGEST_LINE)).join("");
        let last_words = text.trim_end().lines().tail(LAST_LINES).map(shown).collect();
        Err(SolverFault::Crashed { status, last_words })
    }
}
