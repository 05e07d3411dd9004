//! Numbers of moves, and the limit on the text of a whole route or graph.

use std::fmt;

use num_bigint::BigUint;
use pegplan_base::Error;
use pegplan_base::limits::format_size;
use pegplan_base::text::grouped;

/// The most text that a route or a graph may take when it is given whole and not as a stream.
const MOST_TEXT_BYTES: u64 = 256 << 20;

/// An exact number of moves, however large. It prints in decimal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Length(pub(super) BigUint);

impl Length {
    /// The number, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.0).ok()
    }

    /// Refuses a `whole` of this many `parts`, each so many bytes long, that is too large to give whole.
    /// Otherwise it gives the bytes of all.
    pub(super) fn text_size(
        &self,
        whole: &str,
        parts: &str,
        bytes_each: usize,
    ) -> Result<usize, Error> {
        let text = match u64::try_from(&self.0 * bytes_each) {
            Ok(bytes @ ..=MOST_TEXT_BYTES) => return Ok(bytes as usize),
            Ok(bytes) => format!("{} of text", format_size(bytes)),
            Err(_) => "more text than any machine holds".into(),
        };
        Err(Error::Input(format!(
            "the {whole} has {} {parts}, which is {text}; the limit is {}",
            self.abridged(),
            format_size(MOST_TEXT_BYTES)
        )))
    }

    /// For messages: `1,023`, or `over 1.071e301` where the digits would fill lines.
    pub(crate) fn abridged(&self) -> String {
        u128::try_from(&self.0).map(grouped).unwrap_or_else(|_| {
            let digits = self.to_string();
            format!("over {}.{}e{}", &digits[..1], &digits[1..4], digits.len() - 1)
        })
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
