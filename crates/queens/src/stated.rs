//! A board as users state it, by flags or by the keys of a request.

use std::path::{Path, PathBuf};

use pegplan_base::{Error, storage};

use super::Problem;
use super::candidate::Candidate;
use super::picture::QueensPicture;

/// Enough for the list of the largest board.
const LARGEST_FILE: u64 = 1 << 30;

/// Is told what was assumed in reading.
type Warn<'a> = &'a dyn Fn(String);

pub struct StatedBoard {
    pub size: Option<usize>,
    /// Lists of squares.
    pub place: String,
    pub block: String,
    /// A picture or a CSPLib file.
    pub file: Option<PathBuf>,
    /// How many of the file's diagonals are excluded.
    pub diagonals: Option<usize>,
}

impl StatedBoard {
    /// The board, or `None` if nothing gives its size. Messages put `prefix` before `place` and
    /// `block`, as a flag has.
    pub fn read(&self, prefix: &str, warn: Warn) -> Result<Option<Problem>, Error> {
        let problem = match (&self.file, self.size) {
            (Some(path), _) => self.read_file(path, warn)?,
            (None, Some(size)) => Problem::new(size)?,
            (None, None) => return Ok(None),
        };
        let within = |key: &'static str| move |error: Error| error.within(format!("{prefix}{key}"));
        let problem = problem.place_all(&self.place).map_err(within("place"))?;
        problem.block_all(&self.block).map(Some).map_err(within("block"))
    }

    fn read_file(&self, path: &Path, warn: Warn) -> Result<Problem, Error> {
        let (text, name) = (read_text(path)?, storage::source_name(path));
        let (problem, notes) = board(&text, self.diagonals).map_err(|e| e.within(&name))?;
        notes.iter().for_each(|note| warn(format!("note: {name}: {note}")));
        match self.size {
            Some(size) if size != problem.size() => Err(Error::Input(format!(
                "{name} has n = {}, not {size}; leave the size out",
                problem.size()
            ))),
            _ => Ok(problem),
        }
    }
}

impl Candidate {
    /// The queens in `text`, which messages call `source`.
    pub fn stated(text: &str, source: &str, warn: Warn) -> Result<Self, Error> {
        let candidate = Self::read(text).map_err(|error| error.within(source))?;
        candidate.notes.iter().for_each(|note| warn(format!("note: {source}: {note}")));
        Ok(candidate)
    }

    pub fn in_file(path: &Path, warn: Warn) -> Result<Self, Error> {
        Self::stated(&read_text(path)?, &storage::source_name(path), warn)
    }
}

/// Reads a board from a CSPLib file or a picture, with notes on what was assumed.
fn board(text: &str, diagonals: Option<usize>) -> Result<(Problem, Vec<String>), Error> {
    let code = text.lines().filter_map(|line| line.split(['#', '$']).next());
    let mut words = code.flat_map(|code| code.split(|sign: char| !sign.is_alphabetic()));
    let is_csplib = words
        .any(|word| ["init", "blocks", "diags"].iter().any(|it| it.eq_ignore_ascii_case(word)));
    match if is_csplib { None } else { QueensPicture::find(text)? } {
        None => Ok((Problem::from_csplib(text, diagonals)?, Vec::new())),
        Some(_) if diagonals.is_some() => Err("a picture lists no diagonals to choose from".into()),
        Some(mut picture) => Ok((picture.problem()?, picture.notes)),
    }
}

fn read_text(path: &Path) -> Result<String, Error> {
    storage::read_text(path, LARGEST_FILE).map_err(Error::Input)
}
