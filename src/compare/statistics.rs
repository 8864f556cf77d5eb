//! Confidence intervals and significance tests. All intervals are 95% intervals.

use itertools::Itertools;
use statrs::distribution::{Beta, Binomial, ContinuousCDF, DiscreteCDF};

const TAIL: f64 = 0.025;
const RESAMPLES: usize = 1_000;
/// With fewer units, even the range from the smallest to the largest value would not be a 95%
/// interval.
pub(crate) const MIN_UNITS: usize = 5;

/// The smallest and the largest value that a figure can have. They differ if the figure depends on
/// a run that timed out.
pub(crate) type Bounds = [f64; 2];

/// Returns a quantile, interpolated between its two neighbours as in a spreadsheet. The values must
/// be sorted, and there must be at least one.
pub(super) fn quantile(length: usize, value: impl Fn(usize) -> f64, share: f64) -> f64 {
    let place = share * (length - 1) as f64;
    match (value(place as usize), value(place.ceil() as usize)) {
        (below, above) if below == above => below,
        (below, above) => below + place.fract() * (above - below),
    }
}

/// Computes a percentile bootstrap interval. `statistic` gets the number of times that each unit
/// was drawn. The seed is fixed, so that a report is the same each time.
pub(super) fn bootstrap(units: usize, statistic: impl Fn(&[u32]) -> Bounds) -> Option<Bounds> {
    if units < MIN_UNITS {
        return None;
    }
    let mut rng = fastrand::Rng::with_seed(1);
    let mut drawn = vec![0; units];
    let resample = |_| {
        drawn.fill(0);
        for _ in 0..units {
            drawn[rng.u64(..units as u64) as usize] += 1;
        }
        statistic(&drawn)
    };
    let values = (0..RESAMPLES).map(resample).collect_vec();
    let sorted = |end: usize| {
        values
            .iter()
            .map(move |bounds| bounds[end])
            .sorted_by(f64::total_cmp)
    };
    let outside = (TAIL * RESAMPLES as f64) as usize - 1;
    Some([sorted(0).nth(outside)?, sorted(1).nth_back(outside)?])
}

/// Returns an interval for the mean of values that come in units. Each unit is given as the sum and
/// the number of its values.
pub(super) fn interval_of_mean(units: &[(f64, f64)]) -> Option<Bounds> {
    bootstrap(units.len(), |drawn| {
        let mut total = 0.0;
        let mut number = 0.0;
        for (&times, (sum, size)) in drawn.iter().zip(units) {
            total += f64::from(times) * sum;
            number += f64::from(times) * size;
        }
        [total / number; 2]
    })
}

/// Returns the Clopper-Pearson interval for a share, if the number of successes is only known to be
/// between `least` and `most`.
pub(super) fn interval_of_share(least: usize, most: usize, all: usize) -> Bounds {
    let lower_end = |hits: usize| {
        Beta::new(hits as f64, (all - hits + 1) as f64).map_or(0.0, |beta| beta.inverse_cdf(TAIL))
    };
    [lower_end(least), 1.0 - lower_end(all - most)]
}

/// The two-sided sign test. Returns the probability of a score this uneven between equally good
/// contenders.
pub(super) fn sign_test(wins: usize, losses: usize) -> f64 {
    let tosses = Binomial::new(0.5, (wins + losses) as u64);
    tosses.map_or(1.0, |tosses| {
        (2.0 * tosses.cdf(wins.min(losses) as u64)).min(1.0)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_near(bounds: Bounds, expected: Bounds, tolerance: f64) {
        let is_near = |end: usize| (bounds[end] - expected[end]).abs() < tolerance;
        assert!(is_near(0) && is_near(1), "{bounds:?}");
    }

    #[test]
    fn quartiles_are_those_of_a_spreadsheet() {
        let of = |values: &[f64]| {
            [0.25, 0.5, 0.75].map(|share| quantile(values.len(), |at| values[at], share))
        };
        assert_eq!(of(&[1.0, 2.0, 3.0, 4.0]), [1.75, 2.5, 3.25]);
        assert_eq!(of(&[7.0]), [7.0; 3]);
        assert_eq!(of(&[1.0, 2.0, f64::INFINITY]), [1.5, 2.0, f64::INFINITY]);
    }

    /// The values are those of SciPy's `binomtest`.
    #[test]
    fn shares_and_signs_agree_with_scipy() {
        assert_near(interval_of_share(47, 47, 100), [0.369_405, 0.572_419], 1e-5);
        assert_near(interval_of_share(8, 30, 30), [0.122_795, 1.0], 1e-5);
        assert_near(interval_of_share(0, 0, 6), [0.0, 0.459_258], 1e-5);
        assert_near([sign_test(15, 5), sign_test(0, 0)], [0.041_389, 1.0], 1e-5);
    }

    /// For many values, the interval is that of the normal distribution: 1.96 standard errors on
    /// each side.
    #[test]
    fn the_bootstrap_of_a_mean_agrees_with_the_standard_error() {
        let units = (1..=400).map(|value| (f64::from(value), 1.0)).collect_vec();
        let half = 1.96 * ((400.0_f64.powi(2) - 1.0) / 12.0 / 400.0).sqrt();
        assert_near(
            interval_of_mean(&units).unwrap(),
            [200.5 - half, 200.5 + half],
            1.2,
        );
        assert_eq!(interval_of_mean(&units[..4]), None);
    }
}
