//! The text of a file, and how a message points at its place there.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use pegplan_base::limits::{Budget, format_size};
use pegplan_base::text::printable;
use pegplan_base::{Error, input, storage};

/// The most bytes in a domain, a problem or a plan.
const LARGEST_FILE: u64 = 256 << 20;
/// The characters of a long line that are shown on each side of the place.
const CONTEXT: usize = 60;

/// A text, and what messages call it.
#[derive(Debug)]
pub(crate) struct Source {
    pub(super) name: String,
    pub(super) text: String,
    /// A request or a saved answer can name any file, so messages repeat only the text of one
    /// that has been recognised.
    pub(super) is_quotable: bool,
}

impl Source {
    /// Comments may be in any encoding, as those of old competition files are.
    pub(crate) fn read(path: &Path, budget: &Budget) -> Result<Self, Error> {
        let name = storage::source_name(path);
        if !storage::is_standard_stream(path) {
            let bytes = path.metadata().map_or(0, |file| file.len());
            refuse_if_large(&name, bytes)?;
            // Every reader makes a copy in small letters.
            budget.fits(2 * bytes)?;
        }
        let bytes = input::read_bytes(storage::open(path)?, LARGEST_FILE)
            .map_err(|cause| storage::unreadable(path, cause))?;
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        Ok(Self { name, is_quotable: begins_as_pddl(&text), text })
    }

    pub(crate) fn of_text(name: &str, text: &str) -> Result<Self, Error> {
        refuse_if_large(name, text.len() as u64)?;
        let text = input::read_text(text.as_bytes(), LARGEST_FILE);
        let text = text.map_err(|cause| Error::Input(format!("cannot read {name}: {cause}")))?;
        Ok(Self { name: name.to_owned(), text, is_quotable: true })
    }

    /// `message` as compilers write it, about the bytes of `span`.
    pub(super) fn point_at(&self, span: Range<usize>, message: impl Display) -> String {
        let (before, after) = self.text.split_at(span.start);
        let line = self.line_of(span.start);
        let before = before.rsplit('\n').next().unwrap_or_default();
        let after = after.split('\n').next().unwrap_or_default();
        let column = before.chars().count() + 1;
        let heading = format!("{}:{line}:{column}: {message}", self.name);
        if !self.is_quotable {
            return heading;
        }
        let shown = |text: String| printable(&text.replace('\t', "    "));
        let skipped = column.saturating_sub(CONTEXT + 1);
        let dots = |is_cut| if is_cut { "..." } else { "" };
        let left = dots(skipped > 0).to_owned() + &shown(before.chars().skip(skipped).collect());
        let right = shown(after.chars().take(CONTEXT).collect());
        let width = after[..after.len().min(span.len())].chars().count().clamp(1, CONTEXT);
        format!(
            "{heading}\n {line} | {left}{right}{}\n {} | {}{}",
            dots(after.chars().nth(CONTEXT).is_some()),
            " ".repeat(line.to_string().len()),
            " ".repeat(left.chars().count()),
            "^".repeat(width),
        )
    }

    pub(super) fn line_of(&self, offset: usize) -> usize {
        self.text[..offset].bytes().filter(|&byte| byte == b'\n').count() + 1
    }
}

fn refuse_if_large(name: &str, bytes: u64) -> Result<(), Error> {
    if bytes <= LARGEST_FILE {
        return Ok(());
    }
    let limit = format_size(LARGEST_FILE);
    Err(Error::Input(format!("cannot read {name}: it is larger than the limit of {limit}")))
}

/// Whether the text begins `(define (domain` or `(define (problem`, comments and a package aside.
fn begins_as_pddl(text: &str) -> bool {
    let code = text.lines().flat_map(|line| line.chars().take_while(|&it| it != ';'));
    let head: String = code.filter(|&it| it.is_ascii_graphic()).take(200).collect();
    let head = head.to_ascii_lowercase();
    let package = head.strip_prefix("(in-package").and_then(|rest| rest.split_once(')'));
    let head = package.map_or(&*head, |(_, rest)| rest);
    head.starts_with("(define(domain") || head.starts_with("(define(problem")
}
