//! The dense search's inner loop: plays one jump on every position of a run.

use pegplan_base::cpu::prefetch;

use super::block::{Block, CODES, Shift};
use super::links::{Pair, Pairs};

/// One jump's share in filling a run.
#[derive(Clone, Copy)]
pub(super) struct Gather<'a> {
    pub(super) source: &'a [Block],
    pub(super) pairs: &'a Pairs,
    pub(super) shift: Option<&'a Shift>,
}

/// The cache lines that the next run will read. Runs are too short for the processor to see them
/// coming, so the loop asks for them, spread evenly over its own work.
pub(super) type Upcoming<'a> = std::slice::Iter<'a, *const Block>;

/// Which instructions the inner loop uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Kernel {
    avx2: bool,
}

impl Kernel {
    pub(super) const PORTABLE: Self = Self { avx2: false };

    /// The fastest that the processor has. Setting `PEGPLAN_PORTABLE` rules AVX2 out.
    pub(super) fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        if pegplan_base::cpu::has_avx2() && std::env::var_os("PEGPLAN_PORTABLE").is_none() {
            return Self { avx2: true };
        }
        Self::PORTABLE
    }

    /// ORs each paired block of the source, moved by the shift, into `target`, whose row has `row_code`.
    #[inline]
    pub(super) fn gather(
        self,
        target: &mut [Block],
        gather: Gather,
        row_code: u8,
        upcoming: &mut Upcoming,
    ) {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            // SAFETY: `avx2` is only set where the processor has it.
            return unsafe { gather_avx2(target, gather, row_code, upcoming) };
        }
        let (source, pairs) = (gather.source, gather.pairs.between(target, gather.source));
        let Some(shift) = gather.shift else {
            return for_each(pairs, upcoming, |pair| {
                target[pair.target()] = target[pair.target()] | source[pair.source()]
            });
        };
        let shifted =
            [gather_shifted::<0>, gather_shifted::<1>, gather_shifted::<2>, gather_shifted::<3>];
        shifted[shift.flipped >> 6](target, source, pairs, shift, row_code, upcoming);
    }
}

/// Visits every pair, and asks for one upcoming cache line to every two.
#[inline(always)]
fn for_each(pairs: &[Pair], upcoming: &mut Upcoming, mut visit: impl FnMut(Pair)) {
    let (cache_lines, later) = upcoming.as_slice().split_at(upcoming.len().min(pairs.len() / 2));
    let (paced, rest) = pairs.split_at(2 * cache_lines.len());
    for (&[first, second], &cache_line) in paced.as_chunks().0.iter().zip(cache_lines) {
        prefetch(cache_line);
        visit(first);
        visit(second);
    }
    for &pair in rest {
        visit(pair);
    }
    *upcoming = later.iter();
}

/// [`Shift::apply`] with the exchange of lanes known to the compiler, which can then vectorise it.
fn gather_shifted<const LANES: usize>(
    target: &mut [Block],
    source: &[Block],
    pairs: &[Pair],
    shift: &Shift,
    row_code: u8,
    upcoming: &mut Upcoming,
) {
    let (left, right) = (shift.distance.max(0), (-shift.distance).max(0));
    for_each(
        pairs,
        upcoming,
        #[inline(always)]
        |pair| {
            let lanes = &source[pair.source()].0;
            let moved = Block(std::array::from_fn(|lane| lanes[lane ^ LANES] << left >> right));
            let block = &mut target[pair.target()];
            *block = *block | moved & shift.arrivals[(pair.code() ^ usize::from(row_code)) % CODES];
        },
    );
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn gather_avx2(target: &mut [Block], gather: Gather, row_code: u8, upcoming: &mut Upcoming) {
    use std::arch::x86_64::*;

    let pairs = gather.pairs.between(target, gather.source);
    let (target, source) =
        (target.as_mut_ptr().cast::<__m256i>(), gather.source.as_ptr().cast::<__m256i>());
    let Some(shift) = gather.shift else {
        return for_each(pairs, upcoming, |pair| {
            let [to, from, _] = pair.byte_offsets();
            // SAFETY: `between` vouches for the offsets, and a block is laid out as a vector.
            unsafe {
                *target.byte_add(to) = _mm256_or_si256(*target.byte_add(to), *source.byte_add(from))
            };
        });
    };
    let halves = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    let exchange = _mm256_xor_si256(halves, _mm256_set1_epi32((shift.flipped >> 6 << 1) as i32));
    let left = _mm256_set1_epi64x(shift.distance.max(0).into());
    let right = _mm256_set1_epi64x((-shift.distance).max(0).into());
    let arrivals: [Block; CODES] =
        std::array::from_fn(|code| shift.arrivals[(code ^ usize::from(row_code)) % CODES]);
    for_each(pairs, upcoming, |pair| {
        let [to, from, code] = pair.byte_offsets();
        // SAFETY: as above, and a pair's code is below `CODES`.
        unsafe {
            let moved = _mm256_permutevar8x32_epi32(*source.byte_add(from), exchange);
            let moved = _mm256_srlv_epi64(_mm256_sllv_epi64(moved, left), right);
            let arrived =
                _mm256_and_si256(moved, *arrivals.as_ptr().cast::<__m256i>().byte_add(code));
            *target.byte_add(to) = _mm256_or_si256(*target.byte_add(to), arrived);
        }
    });
}
