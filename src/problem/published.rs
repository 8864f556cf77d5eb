//! Published counts (OEIS A000170). They check answers; no engine reads them.

use super::Problem;

const COUNTS: [u64; 23] = [
    1,
    0,
    0,
    2,
    10,
    4,
    40,
    92,
    352,
    724,
    2_680,
    14_200,
    73_712,
    365_596,
    2_279_184,
    14_772_512,
    95_815_104,
    666_090_624,
    4_968_057_848,
    39_029_188_884,
    314_666_222_712,
    2_691_008_701_644,
    24_233_937_684_440,
];

/// The published number of solutions, for a plain board that has one.
pub(crate) fn count(problem: &Problem) -> Option<u64> {
    COUNTS.get(problem.n() - 1).copied().filter(|_| problem.is_plain())
}
