//! The memory behind a table: pieces that belong to one tier each, and are used again once that
//! tier is forgotten. Fresh memory is dear, on a virtual machine dearer than the dense search itself.

use std::ptr::NonNull;
use std::sync::Mutex;

#[cfg(not(target_family = "wasm"))]
use memmap2::MmapMut;
#[cfg(target_family = "wasm")]
use pegplan_base::system::mapping::MmapMut;

use super::block::Block;

/// In blocks. It is several times the longest run, so little is left over at a piece's end.
const PIECE: usize = 1 << 13;
const PIECE_BYTES: usize = PIECE * size_of::<Block>();
/// Mappings double from one piece to this, so a small table touches little.
const LAST_MAPPING: usize = 1 << 25;
/// Huge pages save most of the cost of page faults, but would waste memory on a small table.
#[cfg(target_os = "linux")]
const HUGE_PAGES_FROM: usize = 1 << 22;

/// The start of [`PIECE`] blocks within a mapping.
#[derive(Clone, Copy)]
struct Piece(NonNull<Block>);

// SAFETY: a piece is only an address; the table decides who may use the memory there.
unsafe impl Send for Piece {}

/// One thread's memory. Threads map their own, so that two never wait on one huge page.
#[derive(Default)]
struct Writer {
    mappings: Vec<MmapMut>,
    fresh: Vec<Piece>,
    /// The pieces handed out, each with its tier. The last is being filled.
    held: Vec<(usize, Piece)>,
    filled: usize,
}

impl Writer {
    fn fresh_piece(&mut self) -> Option<Piece> {
        if self.fresh.is_empty() {
            let bytes =
                self.mappings.last().map_or(PIECE_BYTES, |last| LAST_MAPPING.min(2 * last.len()));
            let mut mapping = MmapMut::map_anon(bytes).ok()?;
            #[cfg(target_os = "linux")]
            if bytes >= HUGE_PAGES_FROM {
                // Without huge pages it is only slower.
                let _ = mapping.advise(memmap2::Advice::HugePage);
            }
            let pieces = mapping.chunks_exact_mut(PIECE_BYTES).rev();
            self.fresh.extend(pieces.map(|piece| Piece(NonNull::from(piece).cast())));
            self.mappings.push(mapping);
        }
        self.fresh.pop()
    }
}

pub(super) struct Store {
    writers: Vec<Mutex<Writer>>,
    released: Mutex<Vec<Piece>>,
}

impl Store {
    pub(super) fn new(writers: usize) -> Self {
        Self {
            writers: (0..writers).map(|_| Mutex::default()).collect(),
            released: Mutex::default(),
        }
    }

    /// Room for `length` blocks, starting on a cache line. Nothing else is given that room until
    /// `tier` is released, and it lasts as long as the store. `None` if the system has no more.
    pub(super) fn take(&self, writer: usize, tier: usize, length: usize) -> Option<NonNull<Block>> {
        assert!(length <= PIECE);
        let mut writer = self.writers[writer].lock().expect("taking does not panic");
        if writer.filled + length > PIECE
            || writer.held.last().is_none_or(|&(last, _)| last != tier)
        {
            let released = self.released.lock().expect("taking does not panic").pop();
            let piece = released.or_else(|| writer.fresh_piece())?;
            writer.held.push((tier, piece));
            writer.filled = 0;
        }
        let (offset, &(_, piece)) = (writer.filled, writer.held.last()?);
        writer.filled += length.next_multiple_of(2);
        // SAFETY: the offset lies within the piece.
        Some(unsafe { piece.0.add(offset) })
    }

    pub(super) fn release(&mut self, tier: usize) {
        let released = self.released.get_mut().expect("taking does not panic");
        for writer in &mut self.writers {
            let writer = writer.get_mut().expect("taking does not panic");
            released.extend(
                writer.held.extract_if(.., |&mut (own, _)| own == tier).map(|(_, piece)| piece),
            );
            writer.filled = PIECE;
        }
    }
}
