//! The limit on the text of a whole route or graph.

use num_bigint::BigUint;
use pegplan_base::Error;
use pegplan_base::limits::format_size;

use super::Length;

/// The most text that a route or a graph may take when it is given whole and not as a stream.
const MOST_TEXT_BYTES: u64 = 256 << 20;

/// Refuses a `whole` of `count` `parts`, each so many bytes long, that is too large to give whole.
/// Otherwise it gives the bytes of all.
pub(super) fn check_text_size(
    whole: &str,
    count: &BigUint,
    parts: &str,
    bytes_each: usize,
) -> Result<usize, Error> {
    let text = match u64::try_from(count * bytes_each) {
        Ok(bytes @ ..=MOST_TEXT_BYTES) => return Ok(bytes as usize),
        Ok(bytes) => format!("{} of text", format_size(bytes)),
        Err(_) => "more text than any machine holds".into(),
    };
    Err(Error::Input(format!(
        "the {whole} has {} {parts}, which is {text}; the limit is {}",
        Length(count.clone()).abridged(),
        format_size(MOST_TEXT_BYTES)
    )))
}
