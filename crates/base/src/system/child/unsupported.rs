//! Where there are no processes, as in a browser, no family can be made.

use std::io;
use std::process::{Child, Command};

use crate::system::cleanup::Leftover;

#[derive(Clone)]
pub(super) enum Family {}

impl Family {
    pub(super) fn spawn(_: &mut Command) -> io::Result<(Child, Self)> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(super) fn memory(&self) -> u64 {
        match *self {}
    }
}

impl Leftover for Family {
    fn clear(&self) {}
}

pub(super) fn has_ended(_: &mut Child) -> io::Result<bool> {
    Ok(true)
}
