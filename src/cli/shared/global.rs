//! The flags that every command takes.

use std::time::Duration;

use clap::{ArgAction, Args};
use pegplan_base::units;

#[derive(Args)]
#[command(next_help_heading = "Everywhere")]
pub(crate) struct GlobalArgs {
    /// Print one JSON object on one line
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Give up after this long; 0 for never [default: 30 to find a plan, none to count or minimize moves]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = units::seconds, allow_negative_numbers = true)]
    pub(crate) timeout: Option<Duration>,
    /// Use at most this much, such as 512M or 8G [default: half of the machine's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = units::size, allow_negative_numbers = true)]
    pub(crate) memory: Option<u64>,
    /// Use at most this many threads; the answer is the same [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), allow_negative_numbers = true)]
    pub(crate) threads: Option<u16>,
    /// Start any random choices from this number
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    pub(crate) seed: u64,
    /// Let an output replace a file that is neither empty nor of the kind that it writes
    #[arg(long, global = true)]
    pub(crate) force: bool,
    /// Log to standard error; -vv logs more, and RUST_LOG overrides both
    #[arg(short, long, global = true, action = ArgAction::Count)]
    pub(crate) verbose: u8,
}
