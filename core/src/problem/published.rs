//! Published counts and optima. They are used only to check answers, and no engine reads them.

use super::published_counts::COUNTS;
use super::{Problem, Rules};
use crate::count::Count;

/// OEIS A051906, for the sizes that neither 2 nor 3 divides. Pólya showed that no other size has a
/// solution.
const TORUS: [(usize, u64); 10] = [
    (1, 1),
    (5, 10),
    (7, 28),
    (11, 88),
    (13, 4_524),
    (17, 140_692),
    (19, 820_496),
    (23, 128_850_048),
    (25, 1_957_725_000),
    (29, 605_917_055_356),
];
/// OEIS A051223, from n = 1.
const SUPERQUEENS: [u64; 21] = [
    1,
    0,
    0,
    0,
    0,
    0,
    0,
    0,
    0,
    4,
    44,
    156,
    1_876,
    5_180,
    32_516,
    202_900,
    1_330_622,
    8_924_976,
    64_492_432,
    495_864_256,
    3_977_841_852,
];
/// OEIS A075458 and A002564, from n = 1.
const DOMINATION_NUMBERS: [usize; 38] = [
    1, 1, 1, 2, 3, 3, 4, 5, 5, 5, 5, 6, 7, 8, 9, 9, 9, 9, 10, 11, 11, 12, 12, 13, 13, 14, 14, 15,
    15, 15, 16, 17, 17, 18, 19, 19, 19, 20,
];
const DOMINATION: [u64; 19] = [
    1, 4, 1, 12, 186, 4, 86, 4_860, 114, 8, 2, 8, 288, 4_632, 205_832, 2_968, 124, 16, 84,
];
/// OEIS A075324 and A002568, from n = 1.
const INDEPENDENT_DOMINATION_NUMBERS: [usize; 15] = [1, 1, 1, 3, 3, 4, 4, 5, 5, 5, 5, 7, 7, 8, 9];
const INDEPENDENT_DOMINATION: [u64; 15] =
    [1, 4, 1, 16, 16, 120, 8, 728, 92, 8, 2, 840, 24, 436, 10_188];
/// OEIS A018807, for n = 2, 4, 6 and 8.
const KINGS: [u64; 4] = [4, 79, 3_600, 281_571];

#[derive(Clone, Copy, Debug, Default)]
pub struct Published {
    pub count: Option<u64>,
    /// The best number of pieces, under an objective.
    pub optimum: Option<usize>,
}

/// Returns the published results for a plain square board without walls, if its rules are
/// equivalent to built-in rules.
pub fn of(problem: &Problem) -> Published {
    let n = problem.n();
    let rules = problem.rules();
    let at = |counts: &[u64]| counts.get(n - 1).copied();
    let built_in = || {
        let fingerprint = rules.fingerprint();
        Rules::all().find(|own| own.fingerprint() == fingerprint)
    };
    let known = if rules.are_queens() {
        Some(Rules::default())
    } else {
        built_in()
    };
    let (count, optimum) = match known
        .as_ref()
        .filter(|_| problem.is_plain() && problem.is_regular())
        .map_or("", Rules::name)
    {
        "queens" => (at(&COUNTS), None),
        "torus" if n.is_multiple_of(2) || n.is_multiple_of(3) => (Some(0), None),
        "torus" => (
            TORUS.iter().find(|entry| entry.0 == n).map(|entry| entry.1),
            None,
        ),
        "superqueens" => (at(&SUPERQUEENS), None),
        "rooks" => ((1..=n as u64).try_fold(1, u64::checked_mul), None),
        "independent" if n > 3 => (at(&COUNTS), Some(n)),
        "bishops" if n > 1 => (2_u64.checked_pow(n as u32), Some(2 * n - 2)),
        "knights" if n > 4 => (Some(2 - n as u64 % 2), Some((n * n).div_ceil(2))),
        "kings" if n % 2 == 1 => (Some(1), Some(n.div_ceil(2).pow(2))),
        "kings" => (KINGS.get(n / 2 - 1).copied(), Some(n * n / 4)),
        "domination" => (at(&DOMINATION), DOMINATION_NUMBERS.get(n - 1).copied()),
        "independent-domination" => (
            at(&INDEPENDENT_DOMINATION),
            INDEPENDENT_DOMINATION_NUMBERS.get(n - 1).copied(),
        ),
        _ => (None, None),
    };
    Published { count, optimum }
}

pub fn count(problem: &Problem) -> Option<u64> {
    of(problem).count
}

#[derive(Debug, thiserror::Error)]
#[error("the engine counted {counted}, but the published count is {expected}")]
pub struct NotAsPublished {
    counted: Count,
    expected: u64,
}

pub fn confirm(problem: &Problem, counted: Count) -> Result<(), NotAsPublished> {
    count(problem)
        .filter(|&expected| counted != expected)
        .map_or(Ok(()), |expected| Err(NotAsPublished { counted, expected }))
}
