//! WebAssembly maps no memory, so this takes what `memmap2` would map from the heap.

use std::collections::TryReserveError;
use std::ops::{Deref, DerefMut};

/// As a cache line's, which is all that users of a mapping count on.
const ALIGNMENT: usize = 64;

/// Zeroed bytes that stay where they are.
pub struct MmapMut {
    bytes: Vec<u8>,
    start: usize,
}

impl MmapMut {
    pub fn map_anon(length: usize) -> Result<Self, TryReserveError> {
        let mut bytes = Vec::<u8>::new();
        bytes.try_reserve_exact(length + ALIGNMENT)?;
        let start = bytes.as_ptr().addr().wrapping_neg() % ALIGNMENT;
        bytes.resize(start + length, 0);
        Ok(Self { bytes, start })
    }
}

impl Deref for MmapMut {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[self.start..]
    }
}

impl DerefMut for MmapMut {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[self.start..]
    }
}
