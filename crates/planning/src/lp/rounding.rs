//! From the fractions that a programme finds to whole numbers, which the caller checks exactly.

/// Sums of such weights do not overflow, and any reader of JSON holds them exactly.
const LARGEST_WEIGHT: f64 = 1e12;

/// For each of `multiples` in turn, `reals` scaled so that `unit` becomes that multiple, and then
/// rounded. It skips those that move a number by more than `tolerance`, or make one too large.
pub fn roundings(
    reals: &[f64],
    unit: f64,
    multiples: impl IntoIterator<Item = f64>,
    tolerance: f64,
) -> impl Iterator<Item = Vec<i64>> {
    multiples.into_iter().filter_map(move |multiple| rounded(reals, unit, multiple, tolerance))
}

fn rounded(reals: &[f64], unit: f64, multiple: f64, tolerance: f64) -> Option<Vec<i64>> {
    let scaled = reals.iter().map(|real| real * multiple / unit);
    let fits = |real: f64| real.abs() < LARGEST_WEIGHT && distance_to_whole(real) <= tolerance;
    scaled.clone().all(fits).then(|| scaled.map(nearest).collect())
}

/// The least multiple that makes all of `reals` whole, if each has a small denominator.
pub fn common_denominator(reals: &[f64], tolerance: f64) -> Option<f64> {
    reals.iter().try_fold(1.0, |common, real| {
        let mut multiples = (1..10_000).map(|times| common * f64::from(times));
        multiples.find(|multiple| distance_to_whole(real * multiple) <= tolerance)
    })
}

fn distance_to_whole(real: f64) -> f64 {
    (real - nearest(real) as f64).abs()
}

/// As `f64::round`, which is a call to the system's library on most processors.
fn nearest(real: f64) -> i64 {
    (real + 0.5f64.next_down().copysign(real)) as i64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_roundings_that_are_near_and_small_are_given() {
        let reals = [0.5, -1.0 / 3.0, 2.0];
        let all = |tolerance| roundings(&reals, 1.0, [1.0, 6.0, 6e12], tolerance).collect();
        let (near, any): (Vec<_>, Vec<_>) = (all(1e-5), all(0.5));
        assert_eq!((near, any), (vec![vec![3, -2, 12]], vec![vec![1, 0, 2], vec![3, -2, 12]]));
        assert_eq!(common_denominator(&reals, 1e-5), Some(6.0));
        assert_eq!(roundings(&[f64::NAN], 1.0, [1.0], 0.5).next(), None);
    }
}
