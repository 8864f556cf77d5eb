//! Why a problem has no solution: a minimal set of given queens and blocks that is already too much.
//!
//! Taking any of them away can only add solutions. So they are tried in turn, in large groups first,
//! and dropped for good whenever the problem stays impossible without them.

use std::collections::HashSet;
use std::time::Duration;

use itertools::Itertools;

use crate::engines::{Answer, find_one};
use crate::problem::{Fault, Line, OpenBoard, Problem, Solution, Square};
use crate::search::{Limit, Options};

/// What [`explain`] found.
#[derive(Clone, Debug)]
pub struct Explanation {
    pub(crate) problem: Problem,
    pub(crate) finding: Finding,
}

impl Explanation {
    /// A solution, if there is one after all.
    pub fn solution(&self) -> Option<&Solution> {
        if let Finding::Solvable(solution) = &self.finding {
            Some(solution)
        } else {
            None
        }
    }

    /// Some of the given queens and blocks, which already leave no solution.
    pub fn reason(&self) -> Option<&Problem> {
        if let Finding::Impossible { reason, .. } = &self.finding {
            Some(reason)
        } else {
            None
        }
    }

    /// Whether there is a reason, and without any one part of it there would be a solution.
    pub fn is_minimal(&self) -> bool {
        matches!(
            self.finding,
            Finding::Impossible {
                is_minimal: true,
                ..
            }
        )
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Finding {
    Solvable(Solution),
    Impossible { reason: Problem, is_minimal: bool },
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Cause {
    Block(Square),
    Queen(Square),
}

/// Above this many open rows the board is not looked at square by square.
const WIDEST: usize = 3_000;

/// Finds a minimal reason why the problem has no solution; at the limit, the smallest so far.
///
/// ```
/// use queens::{Limit, Options, Problem, Square};
///
/// let queens = [Square::at(0, 0), Square::at(1, 2), Square::at(2, 4)];
/// let problem = Problem::new(8)?.with_queens(queens)?;
/// let explanation = queens::analysis::explain(&problem, &Options::default(), &Limit::default());
/// assert_eq!(explanation.reason().ok_or("solvable")?.queens(), &queens[..2]);
/// println!("{explanation}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn explain(problem: &Problem, options: &Options, limit: &Limit) -> Explanation {
    explain_with_progress(problem, options, limit, &|_| ())
}

/// `progress` hears the size of the reason so far.
pub(crate) fn explain_with_progress(
    problem: &Problem,
    options: &Options,
    limit: &Limit,
    progress: &dyn Fn(usize),
) -> Explanation {
    Explanation {
        problem: problem.clone(),
        finding: find(problem, options, limit, progress),
    }
}

fn find(problem: &Problem, options: &Options, limit: &Limit, progress: &dyn Fn(usize)) -> Finding {
    let mut causes = match simple_causes(problem) {
        Some(causes) => causes,
        None => match find_one(problem, options, limit) {
            Answer::Yes(solution) => return Finding::Solvable(solution),
            Answer::Unknown => return Finding::Unknown,
            Answer::No => {
                let blocks = problem.blocked_squares().sorted().dedup().map(Cause::Block);
                blocks
                    .chain(problem.queens().iter().copied().map(Cause::Queen))
                    .collect()
            }
        },
    };

    let mut needed: HashSet<Cause> = HashSet::new();
    // A hard question is put off, so that easy ones shrink the reason first.
    let (mut group_size, mut patience) =
        (causes.len().div_ceil(2).max(1), Duration::from_millis(100));
    loop {
        let mut is_stuck = true;
        let open = causes
            .iter()
            .copied()
            .filter(|cause| !needed.contains(cause))
            .collect_vec();
        for group in open.chunks(group_size).take_while(|_| !limit.is_reached()) {
            progress(causes.len());
            let rest = causes
                .iter()
                .copied()
                .filter(|cause| group.binary_search(cause).is_err())
                .collect_vec();
            let turn = limit.within(Some(patience));
            match find_one(&problem_of(&rest, problem.n()), options, &turn) {
                Answer::No => causes = rest,
                Answer::Yes(_) => needed.extend(group.iter().filter(|_| group.len() == 1)),
                Answer::Unknown => is_stuck &= !turn.is_reached(),
            }
        }
        let is_minimal = needed.len() == causes.len();
        // Stuck: the engines gave up on what is left, and more time would not help.
        if is_minimal || limit.is_reached() || group_size == 1 && is_stuck {
            return Finding::Impossible {
                reason: problem_of(&causes, problem.n()),
                is_minimal,
            };
        }
        if group_size == 1 {
            patience = patience.saturating_mul(4);
        }
        group_size = group_size.div_ceil(2);
    }
}

fn problem_of(causes: &[Cause], n: usize) -> Problem {
    let (queens, blocks): (Vec<Square>, Vec<Square>) =
        causes.iter().partition_map(|&cause| match cause {
            Cause::Queen(square) => itertools::Either::Left(square),
            Cause::Block(square) => itertools::Either::Right(square),
        });
    Problem::plain(n).with(queens, blocks)
}

/// Ascending causes that are enough at a glance, which people prefer to a subtle reason.
fn simple_causes(problem: &Problem) -> Option<Vec<Cause>> {
    let causes = match problem.contradiction() {
        Some(Fault::Blocked(square)) => vec![Cause::Block(square), Cause::Queen(square)],
        Some(fault) => fault.queens().into_iter().map(Cause::Queen).collect(),
        None => {
            let cause = |square: Square| {
                let attacker = problem
                    .queens()
                    .iter()
                    .find(|queen| queen.in_line_with(square));
                attacker.map_or(Cause::Block(square), |&queen| Cause::Queen(queen))
            };
            empty_line(problem)?
                .squares(problem.n())
                .map(cause)
                .collect()
        }
    };
    Some(causes.into_iter().sorted().dedup().collect())
}

fn empty_line(problem: &Problem) -> Option<Line> {
    if problem.open_rows() > WIDEST {
        let rows = problem
            .blocked_squares()
            .unique()
            .counts_by(|square| square.row.index());
        return rows
            .into_iter()
            .filter(|&(_, blocked)| blocked == problem.n())
            .map(|(row, _)| Line::row(row))
            .min();
    }
    OpenBoard::new(problem)
        .tightest_line()
        .filter(|(_, squares)| squares.is_empty())
        .map(|(line, _)| line)
}

/// Why the problem has no solution, if a sentence can say it.
pub(crate) fn in_words(problem: &Problem) -> Option<String> {
    if let Some(fault) = problem.contradiction() {
        return Some(fault.as_given());
    }
    if problem.is_plain() {
        return Some(format!("no board of size {} has a solution", problem.n()));
    }
    if let Some(line) = empty_line(problem) {
        return Some(format!("{line} has no square left"));
    }

    // A short chain of forced moves is still easy to follow.
    let mut board = (problem.open_rows() <= WIDEST).then(|| OpenBoard::new(problem))?;
    let mut steps = Vec::new();
    while steps.len() <= 4 {
        match board.tightest_line()? {
            (line, squares) if squares.is_empty() => {
                return Some(format!(
                    "{}, and then {line} has no square left",
                    steps.join(", then ")
                ));
            }
            (line, squares) if squares.len() == 1 => {
                steps.push(format!("{line} must take {}", squares[0]));
                board = board.after(&squares);
            }
            _ => return None,
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{naive_solutions, random_problem};

    #[test]
    fn a_reason_is_part_of_the_problem_impossible_and_minimal() {
        let (mut rng, mut reasons) = (fastrand::Rng::with_seed(9), 0);
        for _ in 0..400 {
            let problem = random_problem(&mut rng, 7);
            match find(&problem, &Options::default(), &Limit::default(), &|_| ()) {
                Finding::Solvable(solution) => {
                    assert!(naive_solutions(&problem).contains(&solution.queens().collect()))
                }
                Finding::Impossible { reason, is_minimal } => {
                    assert!(
                        is_minimal && naive_solutions(&reason).is_empty(),
                        "{problem:?}"
                    );
                    assert!(
                        reason.queens().iter().all(|&queen| problem.is_given(queen))
                            && reason
                                .blocked_squares()
                                .all(|block| problem.is_blocked(block))
                    );
                    let causes = reason
                        .blocked_squares()
                        .map(Cause::Block)
                        .chain(reason.queens().iter().copied().map(Cause::Queen))
                        .collect_vec();
                    for left_out in &causes {
                        let rest = causes
                            .iter()
                            .copied()
                            .filter(|cause| cause != left_out)
                            .collect_vec();
                        assert!(
                            !naive_solutions(&problem_of(&rest, problem.n())).is_empty(),
                            "{problem:?}"
                        );
                    }
                    reasons += 1;
                }
                Finding::Unknown => panic!("{problem:?}"),
            }
        }
        assert!(reasons > 100);
    }

    #[test]
    fn out_of_time_the_reason_is_not_called_minimal() {
        let walled = Problem::plain(8)
            .with_blocks(Line::row(4).squares(8))
            .unwrap();
        let expired = Limit::default().within(Some(Duration::ZERO));
        assert!(matches!(
            find(&walled, &Options::default(), &expired, &|_| ()),
            Finding::Impossible {
                is_minimal: false,
                ..
            }
        ));
        assert_eq!(in_words(&walled).unwrap(), "row 5 has no square left");
    }
}
