//! An outside solver's command line, and what the well-known solvers need added to it.

use std::fmt;
use std::path::Path;

const FORMULA_MARK: &str = "{cnf}";
const RESULT_MARK: &str = "{result}";

/// A solver's command line, split into words. No shell ever sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SolverCommand {
    text: String,
    words: Vec<String>,
}

impl SolverCommand {
    /// Splits `text` and adds what the well-known solvers need. The formula's file goes where
    /// `{cnf}` stands, or else last; the answer is read from `{result}`, or else standard output.
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        Self::parse_for(text, cfg!(windows))
    }

    fn parse_for(text: &str, windows: bool) -> Result<Self, String> {
        let mut words = split(text, windows)
            .ok_or_else(|| format!("the solver command `{text}` has an unclosed quote"))?;
        let Some(program) = words.first_mut().filter(|program| !program.is_empty()) else {
            return Err("the solver is empty: give varisat, batsat or a command".into());
        };
        if matches!(program.as_str(), "cryptominisat" | "cryptominisat.exe") {
            program.insert("cryptominisat".len(), '5');
        }
        let file = program.rsplit(['/', '\\']).next().unwrap_or_default().to_ascii_lowercase();
        let needed: &[&str] = match file.strip_suffix(".exe").unwrap_or(&file) {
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

    /// Whether the answer is in the result file, and not on standard output.
    pub(super) fn writes_result(&self) -> bool {
        self.words.iter().any(|word| word.contains(RESULT_MARK))
    }

    /// The process that solves the formula in `cnf`.
    pub(super) fn process(&self, cnf: &Path, result: &Path) -> std::process::Command {
        let mut process = std::process::Command::new(&self.words[0]);
        process.args(self.words[1..].iter().map(|word| {
            let word = word.replace(FORMULA_MARK, &cnf.to_string_lossy());
            word.replace(RESULT_MARK, &result.to_string_lossy())
        }));
        process
    }
}

impl fmt::Display for SolverCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The words of a command, unless it has an unclosed quote.
pub(super) fn split(text: &str, windows: bool) -> Option<Vec<String>> {
    shlex::split(&if windows { with_plain_backslashes(text) } else { text.to_owned() })
}

/// Doubles each backslash that splitting would take for an escape: all but those in single quotes.
fn with_plain_backslashes(text: &str) -> String {
    let (mut escaped, mut quote) = (String::new(), None);
    for character in text.chars() {
        match character {
            '\\' if quote != Some('\'') => escaped.push('\\'),
            '\'' | '"' if quote.is_none() => quote = Some(character),
            _ if quote == Some(character) => quote = None,
            _ => {}
        }
        escaped.push(character);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_keep_their_backslashes_and_name_their_solver() {
        for (text, words) in [
            (r"C:\sat\MiniSat.EXE", r"C:\sat\MiniSat.EXE|{cnf}|{result}"),
            (r#""C:\O'Neil's files\picosat.exe""#, r"C:\O'Neil's files\picosat.exe|-v|{cnf}"),
            (r#"'\\host\a b\x.exe' "-d=C:\t\""#, r"\\host\a b\x.exe|-d=C:\t\|{cnf}"),
            ("cryptominisat.exe", "cryptominisat5.exe|{cnf}"),
        ] {
            assert_eq!(SolverCommand::parse_for(text, true).unwrap().words.join("|"), words);
        }
    }

    #[test]
    fn elsewhere_a_backslash_escapes() {
        let command = SolverCommand::parse_for(r"my\ solvers/minisat.exe", false).unwrap();
        assert_eq!(command.words, ["my solvers/minisat.exe", "{cnf}", "{result}"]);
    }
}
