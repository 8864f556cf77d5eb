//! Intervals and tests. Every interval is of 95%.

use itertools::Itertools;
use statrs::distribution::{Beta, Binomial, ContinuousCDF, DiscreteCDF};

const TAIL: f64 = 0.025;
const RESAMPLES: usize = 1_000;
/// With fewer, even the least and the greatest value would be no such interval.
pub(crate) const FEWEST_UNITS: usize = 5;

/// The least and the greatest that a figure can be. They differ where a run that was cut off bears on it.
pub(crate) type Bounds = [f64; 2];

/// Between its two neighbours, as in a spreadsheet. There is at least one value, and they ascend.
pub(super) fn quantile(length: usize, value: impl Fn(usize) -> f64, share: f64) -> f64 {
    let place = share * (length - 1) as f64;
    match (value(place as usize), value(place.ceil() as usize)) {
        (below, above) if below == above => below,
        (below, above) => below + place.fract() * (above - below),
    }
}

/// The percentile bootstrap. `statistic` is told how often each unit was drawn. The seed is fixed, so
/// that a report is the same each time.
pub(super) fn bootstrap(units: usize, statistic: impl Fn(&[u32]) -> Bounds) -> Option<Bounds> {
    if units < FEWEST_UNITS {
        return None;
    }
    let (mut rng, mut drawn) = (fastrand::Rng::with_seed(1), vec![0; units]);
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

/// For the mean of values that come in units: each has their sum, and their number.
pub(super) fn interval_of_mean(units: &[(f64, f64)]) -> Option<Bounds> {
    bootstrap(units.len(), |drawn| {
        let (mut total, mut number) = (0.0, 0.0);
        for (&times, (sum, size)) in drawn.iter().zip(units) {
            total += f64::from(times) * sum;
            number += f64::from(times) * size;
        }
        [total / number; 2]
    })
}

/// Clopper and Pearson's, for a share of which at least `least` and at most `most` are known.
pub(super) fn interval_of_share(least: usize, most: usize, all: usize) -> Bounds {
    let lower_end = |hits: usize| {
        Beta::new(hits as f64, (all - hits + 1) as f64).map_or(0.0, |beta| beta.inverse_cdf(TAIL))
    };
    [lower_end(least), 1.0 - lower_end(all - most)]
}

/// The two-sided sign test: how likely so uneven a score is between equals.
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

    /// Of many values it is that of the normal distribution: 1.96 standard errors each way.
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
