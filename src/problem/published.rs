//! Published counts. They check answers; no engine reads them.

use super::Problem;
use super::published_counts::COUNTS;

/// The published number of solutions, for a plain board that has one.
pub(crate) fn count(problem: &Problem) -> Option<u64> {
    COUNTS.get(problem.n() - 1).copied().filter(|_| problem.is_plain())
}
