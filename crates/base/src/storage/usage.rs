//! All that one command reads and writes, checked as a whole before any of it is touched.

use std::path::{Path, PathBuf};

use itertools::{Itertools, iproduct};

use super::replace::is_open_stream;
use super::{Format, Identity, MANIFEST, PDDL_FILES, is_standard_output, is_standard_stream};
use crate::text::shown;

/// The files of a command, each with the flag that names it.
#[derive(Default)]
pub struct Usage {
    inputs: Vec<(String, PathBuf)>,
    outputs: Vec<(String, PathBuf, Format)>,
}

/// A file, and what a message calls it.
type Named = (String, Identity);

impl Usage {
    /// `path` may be only a guess at a file: one that does not exist cannot be lost.
    pub fn reads(&mut self, flag: &str, path: PathBuf) {
        self.inputs.push((flag.to_owned(), path));
    }

    pub fn writes(&mut self, flag: &str, path: &Path, format: Format) {
        self.outputs.push((flag.to_owned(), path.to_owned(), format));
        if format == Format::PddlFolder {
            PDDL_FILES.iter().for_each(|name| self.writes(flag, &path.join(name), Format::Pddl));
        }
        if format == Format::FormulaFolder {
            self.writes(flag, &path.join(MANIFEST), Format::Manifest);
        }
    }

    /// Fails if an output is also an input or another output, or if its name promises another
    /// format. The argument holds the files to which the three standard streams are redirected.
    pub fn check(&self, [input, output, error]: [Option<Identity>; 3]) -> Result<(), String> {
        let mut printed = self.outputs.iter().filter(|(_, path, _)| is_standard_output(path));
        if let Some(((one, ..), (other, ..))) = printed.next_tuple() {
            return Err(format!(
                "only one of {one} and {other} can go to standard output; name a file"
            ));
        }
        let stream = |name: &str, file: Option<Identity>| Some((format!("standard {name}"), file?));
        let (input, output, error) =
            (stream("input", input), stream("output", output), stream("error", error));
        let read = self.inputs.iter().filter_map(|(flag, path)| match is_standard_stream(path) {
            true => input.clone(),
            false => named(flag, path).filter(|_| path.is_file()),
        });
        let read: Vec<Named> = read.collect();
        let (mut written, mut replaced) = (Vec::new(), Vec::new());
        for (flag, path, _) in self.outputs.iter().filter(|(_, path, _)| !is_standard_stream(path))
        {
            written.extend(named(flag, path));
            // Naming a stream is a way to add to its file, and takes nothing from it.
            replaced.extend(named(flag, path).filter(|_| !is_open_stream(path)));
        }

        let mut pairs = iproduct!(written.iter().chain(&output), &read)
            .chain(written.iter().array_combinations().map(|[one, other]| (one, other)))
            .chain(iproduct!(&replaced, output.iter().chain(&error)));
        if let Some(((one, _), (other, _))) = pairs.find(|(one, other)| one.1 == other.1) {
            return Err(format!(
                "{one} and {other} are the same file; give each output a file of its own"
            ));
        }
        self.outputs.iter().try_for_each(|(flag, path, format)| {
            format.check_ending(path).map_err(|fault| format!("{flag} {fault}"))
        })
    }

    /// Fails if an output would replace a file that is neither empty nor of the kind that it is.
    #[cfg(feature = "command")]
    pub fn check_replaced(&self) -> Result<(), String> {
        for (flag, path, format) in &self.outputs {
            if let Some(old) = super::replace::replaced_file(path)
                && !super::compression::head(&old).is_ok_and(|head| {
                    head.is_none_or(|lines| {
                        format.recognises(&lines)
                            && (*format != Format::Drat || is_refutation(&old))
                    })
                })
            {
                let (path, kind) = (shown(path), format.described().0);
                return Err(format!(
                    "{flag} would replace {path}, which is not {kind}; name another, or give --force"
                ));
            }
        }
        Ok(())
    }
}

/// A table of numbers can begin as a proof does, but does not end with the empty clause.
#[cfg(feature = "command")]
fn is_refutation(path: &Path) -> bool {
    use std::io::{Seek, SeekFrom, read_to_string};
    let tail = std::fs::File::open(path).and_then(|mut file| {
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(64)))?;
        read_to_string(file)
    });
    tail.is_ok_and(|tail| tail.trim_end().lines().next_back() == Some("0"))
}

fn named(flag: &str, path: &Path) -> Option<Named> {
    Some((format!("{flag} {}", shown(path)), Identity::of_path(path)?))
}
