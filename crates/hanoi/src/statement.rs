//! A problem as users state it, by flags or by JSON keys.

use pegplan_base::Error;
use serde::Deserialize;

use crate::Rods;
use crate::solve::Problem;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(next_help_heading = "Positions"))]
pub struct Statement {
    /// The number of disks, up to 100,000; needed unless a position gives it
    #[cfg_attr(feature = "cli", arg(value_name = "N", allow_negative_numbers = true, value_parser = disks))]
    disks: Option<usize>,
    /// The start, largest disk first, such as AABCB or 11232 [default: all on the first rod]
    #[cfg_attr(feature = "cli", arg(long, value_name = "POSITION"))]
    from: Option<String>,
    /// The target [default: all on the last rod]
    #[cfg_attr(feature = "cli", arg(long, value_name = "POSITION"))]
    pub(crate) to: Option<String>,
    /// The number of rods [default: 3]
    #[cfg_attr(feature = "cli", arg(long, value_name = "3|4", allow_negative_numbers = true))]
    #[cfg_attr(feature = "cli", arg(value_parser = |text: &str| text.trim().parse::<u8>().map_err(|_| "give 3 or 4")))]
    rods: Option<u8>,
}

#[cfg(feature = "cli")]
fn disks(text: &str) -> Result<usize, &'static str> {
    let mend = "give a number of disks from 1 to 100,000, or a position with --from or --to";
    text.trim().parse().map_err(|_| mend)
}

impl Statement {
    /// The problem, which has `disks` if these fields give no number.
    pub fn problem(&self, disks: Option<usize>) -> Result<Problem, Error> {
        let refusal = |rods| format!("--rods: {rods} will not do; give 3 or 4");
        let rods = self
            .rods
            .map_or(Ok(Rods::Three), |rods| Rods::counting(rods).ok_or_else(|| refusal(rods)))?;
        let (from, to) = (self.from.as_deref(), self.to.as_deref());
        let disks = self.disks.or(disks.filter(|_| from.is_none()));
        if disks.is_none() && from.or(to).is_none() {
            let mend =
                "give a number of disks, as in 'plan hanoi 3', or positions with --from or --to";
            return Err(mend.into());
        }
        Problem::stated(disks, from, to, rods)
    }
}
