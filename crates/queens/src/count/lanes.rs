//! The few operations that the scan needs, on one, eight or sixteen masks at once.

/// The most masks that any [`Lanes`] holds.
pub(super) const WIDEST: usize = 16;

/// Several 32-bit masks side by side. A selection has one bit for each.
///
/// # Safety
///
/// Every method needs the processor to have the instructions of its type. `load` and
/// `store_selected` also need room for `WIDTH` masks at their pointer.
pub(super) trait Lanes: Copy {
    const WIDTH: usize;
    unsafe fn splat(mask: u32) -> Self;
    unsafe fn load(from: *const u32) -> Self;
    unsafe fn or(self, other: Self) -> Self;
    unsafe fn without(self, other: Self) -> Self;
    unsafe fn minus(self, other: Self) -> Self;
    /// Shifts by less than 32.
    unsafe fn left(self, by: Self) -> Self;
    unsafe fn right(self, by: Self) -> Self;
    /// Those of the lanes `among` that are not zero.
    unsafe fn nonzero(self, among: u16) -> u16;
    /// Writes the selected masks without gaps. What follows them may be overwritten.
    unsafe fn store_selected(self, selection: u16, to: *mut u32);
}

/// Writes the methods of [`Lanes`], each of which is one expression that must be inlined.
macro_rules! methods {
    ($(fn $name:ident($($parameters:tt)*) $(-> $result:ty)? $body:block)*) => {$(
        #[inline(always)]
        #[allow(unused_unsafe, reason = "most of the portable methods are safe")]
        unsafe fn $name($($parameters)*) $(-> $result)? {
            // SAFETY: the caller vouches for the instructions and the pointers.
            unsafe { $body }
        }
    )*};
}

/// The portable twin. It has no branch to mispredict, so it too outruns plain backtracking.
impl Lanes for u32 {
    const WIDTH: usize = 1;
    methods! {
        fn splat(mask: u32) -> Self { mask }
        fn load(from: *const u32) -> Self { from.read() }
        fn or(self, other: Self) -> Self { self | other }
        fn without(self, other: Self) -> Self { self & !other }
        fn minus(self, other: Self) -> Self { self.wrapping_sub(other) }
        fn left(self, by: Self) -> Self { self << by }
        fn right(self, by: Self) -> Self { self >> by }
        fn nonzero(self, among: u16) -> u16 { u16::from(self != 0) & among }
        fn store_selected(self, _selection: u16, to: *mut u32) { to.write(self) }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::Lanes;

    /// For each selection of eight lanes, their numbers in order. AVX2 cannot compress by itself.
    static SELECTED: [[u8; 8]; 256] = {
        let mut table = [[0; 8]; 256];
        let mut selection = 0usize;
        while selection < 256 {
            let (mut rest, mut place) = (selection, 0);
            while rest != 0 {
                table[selection][place] = rest.trailing_zeros() as u8;
                (rest, place) = (rest & (rest - 1), place + 1);
            }
            selection += 1;
        }
        table
    };

    impl Lanes for __m256i {
        const WIDTH: usize = 8;
        methods! {
            fn splat(mask: u32) -> Self { _mm256_set1_epi32(mask as i32) }
            fn load(from: *const u32) -> Self { _mm256_loadu_si256(from.cast()) }
            fn or(self, other: Self) -> Self { _mm256_or_si256(self, other) }
            fn without(self, other: Self) -> Self { _mm256_andnot_si256(other, self) }
            fn minus(self, other: Self) -> Self { _mm256_sub_epi32(self, other) }
            fn left(self, by: Self) -> Self { _mm256_sllv_epi32(self, by) }
            fn right(self, by: Self) -> Self { _mm256_srlv_epi32(self, by) }
            fn nonzero(self, among: u16) -> u16 {
                let zero = _mm256_cmpeq_epi32(self, _mm256_setzero_si256());
                among & !(_mm256_movemask_ps(_mm256_castsi256_ps(zero)) as u16)
            }
            fn store_selected(self, selection: u16, to: *mut u32) {
                let numbers = _mm_loadl_epi64(SELECTED[usize::from(selection as u8)].as_ptr().cast());
                let packed = _mm256_permutevar8x32_epi32(self, _mm256_cvtepu8_epi32(numbers));
                _mm256_storeu_si256(to.cast(), packed)
            }
        }
    }

    impl Lanes for __m512i {
        const WIDTH: usize = 16;
        methods! {
            fn splat(mask: u32) -> Self { _mm512_set1_epi32(mask as i32) }
            fn load(from: *const u32) -> Self { _mm512_loadu_si512(from.cast()) }
            fn or(self, other: Self) -> Self { _mm512_or_si512(self, other) }
            fn without(self, other: Self) -> Self { _mm512_andnot_si512(other, self) }
            fn minus(self, other: Self) -> Self { _mm512_sub_epi32(self, other) }
            fn left(self, by: Self) -> Self { _mm512_sllv_epi32(self, by) }
            fn right(self, by: Self) -> Self { _mm512_srlv_epi32(self, by) }
            fn nonzero(self, among: u16) -> u16 { _mm512_mask_test_epi32_mask(among, self, self) }
            fn store_selected(self, selection: u16, to: *mut u32) {
                // Compressing straight to memory is very slow on Zen 4, and the zeroing form has a
                // false dependency on Zen 4 and 5.
                _mm512_storeu_si512(to.cast(), _mm512_mask_compress_epi32(self, selection, self))
            }
        }
    }
}
