//! The sweep's inner loop: plays one jump on every position of a run.

use super::block::{Block, CODES, Shift};
use super::links::Pairs;

/// Which instructions the inner loop uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Kernel {
    avx2: bool,
}

impl Kernel {
    pub(super) const PORTABLE: Self = Self { avx2: false };

    /// The fastest that the processor has. Setting `PEGPLAN_PORTABLE` rules vector code out.
    pub(super) fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        if crate::cpu::has_avx2() && std::env::var_os("PEGPLAN_PORTABLE").is_none() {
            return Self { avx2: true };
        }
        Self::PORTABLE
    }

    /// ORs each paired block of `source`, moved by `shift`, into `target`, whose row has `row_code`.
    #[inline]
    pub(super) fn gather(
        self,
        target: &mut [Block],
        source: &[Block],
        pairs: &Pairs,
        shift: Option<&Shift>,
        row_code: u8,
    ) {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            // SAFETY: `avx2` is only set where the processor has it.
            return unsafe { gather_avx2(target, source, pairs, shift, row_code) };
        }
        match shift.map(|shift| (shift, shift.flipped >> 6)) {
            None => pairs.between(target, source).iter().for_each(|pair| {
                let block = &mut target[usize::from(pair.target)];
                *block = *block | source[usize::from(pair.source)];
            }),
            Some((shift, 0)) => gather_shifted::<0>(target, source, pairs, shift, row_code),
            Some((shift, 1)) => gather_shifted::<1>(target, source, pairs, shift, row_code),
            Some((shift, 2)) => gather_shifted::<2>(target, source, pairs, shift, row_code),
            Some((shift, _)) => gather_shifted::<3>(target, source, pairs, shift, row_code),
        }
    }
}

/// [`Shift::apply`] with the exchange of lanes known to the compiler, which can then vectorise it.
fn gather_shifted<const LANES: usize>(
    target: &mut [Block],
    source: &[Block],
    pairs: &Pairs,
    shift: &Shift,
    row_code: u8,
) {
    let (left, right) = (shift.distance.max(0), (-shift.distance).max(0));
    for pair in pairs.between(target, source) {
        let lanes = &source[usize::from(pair.source)].0;
        let moved = Block(std::array::from_fn(|lane| lanes[lane ^ LANES] << left >> right));
        let block = &mut target[usize::from(pair.target)];
        *block = *block | moved & shift.arrivals[usize::from(pair.code ^ row_code) % CODES];
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn gather_avx2(
    target: &mut [Block],
    source: &[Block],
    pairs: &Pairs,
    shift: Option<&Shift>,
    row_code: u8,
) {
    use std::arch::x86_64::*;

    let pairs = pairs.between(target, source);
    let (target, source) =
        (target.as_mut_ptr().cast::<__m256i>(), source.as_ptr().cast::<__m256i>());
    let Some(shift) = shift else {
        for pair in pairs {
            // SAFETY: `between` vouches for the places, and a block is laid out as a vector.
            unsafe {
                let block = target.add(pair.target.into());
                *block = _mm256_or_si256(*block, *source.add(pair.source.into()));
            }
        }
        return;
    };
    let halves = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    let exchange = _mm256_xor_si256(halves, _mm256_set1_epi32((shift.flipped >> 6 << 1) as i32));
    let left = _mm256_set1_epi64x(shift.distance.max(0).into());
    let right = _mm256_set1_epi64x((-shift.distance).max(0).into());
    let arrivals: [Block; CODES] =
        std::array::from_fn(|code| shift.arrivals[(code ^ usize::from(row_code)) % CODES]);
    for pair in pairs {
        // SAFETY: as above, and the mask's index is reduced to its table's length.
        unsafe {
            let moved = _mm256_permutevar8x32_epi32(*source.add(pair.source.into()), exchange);
            let moved = _mm256_srlv_epi64(_mm256_sllv_epi64(moved, left), right);
            let mask = *arrivals.as_ptr().cast::<__m256i>().add(usize::from(pair.code) % CODES);
            let block = target.add(pair.target.into());
            *block = _mm256_or_si256(*block, _mm256_and_si256(moved, mask));
        }
    }
}
