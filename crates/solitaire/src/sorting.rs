//! One sort for all the short lists. The standard library compiles its sorts anew for every type
//! and every key, each at the cost of a few hundred lines of ours.

/// `items` by rising `key`, and among equals in the order given.
pub(crate) fn sorted_by_key<T: Copy>(items: &[T], key: impl Fn(&T) -> u64) -> Vec<T> {
    let mut places: Vec<_> = (0..items.len()).map(|at| (key(&items[at]), at as u128)).collect();
    sort_pairs(&mut places);
    places.iter().map(|&(_, at)| items[at as usize]).collect()
}

#[inline(never)]
pub(crate) fn sort_pairs(pairs: &mut [(u64, u128)]) {
    pairs.sort_unstable();
}
