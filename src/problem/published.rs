//! Published counts. They check answers; no engine reads them.

use super::Problem;
use super::published_counts::COUNTS;

/// The published number of solutions, for a plain board that has one.
pub(crate) fn count(problem: &Problem) -> Option<u64> {
    COUNTS
        .get(problem.n() - 1)
        .copied()
        .filter(|_| problem.is_plain())
}

#[derive(Debug, thiserror::Error)]
#[error("the engine counted {counted}, but the published count is {expected}")]
pub(crate) struct NotAsPublished {
    counted: u64,
    expected: u64,
}

pub(crate) fn confirm(problem: &Problem, counted: u64) -> Result<(), NotAsPublished> {
    count(problem)
        .filter(|&expected| expected != counted)
        .map_or(Ok(()), |expected| Err(NotAsPublished { counted, expected }))
}
