//! Explains why a problem has no solution, by finding a minimal set of pre-placed queens and
//! blocked squares that already makes it impossible.
//!
//! Removing any of them can only add solutions. So they are removed in turn, in large groups first,
//! and are left out whenever the problem stays impossible without them.

use std::collections::HashSet;
use std::time::Duration;

use itertools::Itertools;

use super::conflict::{self, Conflict};
use crate::engines::{Answer, find_one};
use crate::message::{Hint, Message, text};
use crate::problem::{
    Direction, Group, OpenBoard, Problem, Rule, Shape, Solution, Square, Violation,
};
use crate::search::{Limit, Options};
use crate::words::counted;

/// What [`explain`] found.
#[derive(Clone, Debug)]
pub struct Explanation {
    pub(crate) problem: Problem,
    pub(crate) finding: Finding,
    /// If the problem is impossible even without its pre-placed pieces and blocked squares, some
    /// rules that already conflict.
    pub(crate) rules: Vec<Rule>,
    /// A few groups that cannot all be satisfied, if there is no simpler reason.
    pub(crate) conflict: Option<Conflict>,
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

    /// Some of the pre-placed queens and blocked squares, which already leave no solution.
    pub fn reason(&self) -> Option<&Problem> {
        if let Finding::Impossible { reason, .. } = &self.finding {
            Some(reason)
        } else {
            None
        }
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
const MAX_WIDTH: usize = 3_000;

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

/// Like [`explain`], and reports the current size of the reason to `progress`.
pub(crate) fn explain_with_progress(
    problem: &Problem,
    options: &Options,
    limit: &Limit,
    progress: &dyn Fn(usize),
) -> Explanation {
    let finding = find(problem, options, limit, progress);
    let rules = match &finding {
        Finding::Impossible { reason, .. } if reason.is_plain() && !problem.is_default() => {
            conflict::fewest_rules(reason, options, limit)
                .rules()
                .list()
                .to_vec()
        }
        _ => Vec::new(),
    };
    let conflict = match &finding {
        Finding::Impossible { reason, .. } if in_words(reason).is_none() => {
            conflict::find(reason, options, limit)
        }
        _ => None,
    };
    Explanation {
        problem: problem.clone(),
        finding,
        rules,
        conflict,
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

    // Whether there is any solution does not depend on the objective.
    let relaxed = problem.emptied().with_total(None);
    let mut needed: HashSet<Cause> = HashSet::new();
    // A hard question is postponed, so that easy questions can shrink the reason first.
    let mut group_size = causes.len().div_ceil(2).max(1);
    let mut patience = Duration::from_millis(100);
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
            match find_one(&problem_of(&rest, &relaxed), options, &turn) {
                Answer::No => causes = rest,
                Answer::Yes(_) => needed.extend(group.iter().filter(|_| group.len() == 1)),
                Answer::Unknown => is_stuck &= !turn.is_reached(),
            }
        }
        let is_minimal = needed.len() == causes.len();
        // If the search is stuck, the engines gave up on the remaining questions, and more time
        // would not help.
        if is_minimal || limit.is_reached() || group_size == 1 && is_stuck {
            return Finding::Impossible {
                reason: problem_of(&causes, problem),
                is_minimal,
            };
        }
        if group_size == 1 {
            patience = patience.saturating_mul(4);
        }
        group_size = group_size.div_ceil(2);
    }
}

fn problem_of(causes: &[Cause], whole: &Problem) -> Problem {
    let (queens, blocks): (Vec<Square>, Vec<Square>) =
        causes.iter().partition_map(|&cause| match cause {
            Cause::Queen(square) => itertools::Either::Left(square),
            Cause::Block(square) => itertools::Either::Right(square),
        });
    whole.emptied().with(queens, blocks)
}

/// Returns sorted causes that obviously make the problem impossible. People prefer these to a
/// subtle reason.
fn simple_causes(problem: &Problem) -> Option<Vec<Cause>> {
    let causes = match problem.contradiction() {
        Some(Violation::Blocked(square)) => vec![Cause::Block(square), Cause::Queen(square)],
        Some(violation) => violation.queens().into_iter().map(Cause::Queen).collect(),
        None => {
            let (geometry, (rule, group)) = (
                problem.geometry(),
                tightest(problem).filter(|(_, group)| is_starved(group))?,
            );
            let cause = |square: Square| {
                let attacker = problem
                    .queens()
                    .iter()
                    .find(|&&queen| geometry.clash(queen, square).is_some());
                attacker
                    .map(|&queen| Cause::Queen(queen))
                    .or(problem.is_blocked(square).then_some(Cause::Block(square)))
            };
            geometry
                .squares_of(&rule.shape, group.number)
                .into_iter()
                .map(cause)
                .collect::<Option<_>>()?
        }
    };
    Some(causes.into_iter().sorted().dedup().collect())
}

fn is_starved(group: &Group<Square>) -> bool {
    group.members.len() < group.at_least
}

/// Among the groups that need a piece, returns the first with the fewest spare squares. On a very
/// large board, it finds only a row that is completely blocked.
fn tightest(problem: &Problem) -> Option<(&Rule, Group<Square>)> {
    let mut lower_bounded = problem
        .rules()
        .list()
        .iter()
        .filter(|rule| rule.at_least > 0);
    if problem.open_rows() > MAX_WIDTH {
        let rows = problem
            .blocked_squares()
            .unique()
            .counts_by(|square| square.row.index());
        let number = rows
            .into_iter()
            .filter(|&(_, blocked)| blocked == problem.n())
            .map(|(row, _)| row)
            .min()?;
        return Some((
            lower_bounded.find(|rule| rule.shape == Shape::ROW)?,
            Group {
                number,
                members: Vec::new(),
                at_least: 1,
                at_most: 0,
            },
        ));
    }
    let board = OpenBoard::new(problem);
    let groups = lower_bounded.flat_map(|rule| {
        board
            .groups(rule, board.squares.iter().copied())
            .map(move |group| (rule, group))
    });
    groups
        .filter(|(_, group)| group.at_least > 0)
        .min_by_key(|(_, group)| group.members.len() as isize - group.at_least as isize)
}

/// Suggests other rules, if N-queens cannot have a solution because of the shape of the board.
pub(crate) fn advice_on_rules(problem: &Problem) -> Option<Message> {
    let (least, most) = problem.geometry().total();
    (problem.rules().are_queens() && least > most).then(|| {
        text("For the most queens that do not attack each other, use ")
            + Hint::IndependentRules
            + "."
    })
}

/// Why the problem has no solution, if a sentence can say it.
pub(crate) fn in_words(problem: &Problem) -> Option<String> {
    let geometry = problem.geometry();
    let piece = problem.rules().piece().name();
    let (least, most) = geometry.total();
    if let Some(violation) = problem.contradiction() {
        return Some(violation.about_preplaced());
    } else if problem.is_plain() && problem.is_queens() {
        return Some(format!("no board of size {} has a solution", problem.n()));
    } else if least > most && problem.rules().are_queens() {
        let [rows, cols] = [Direction::Row, Direction::Column]
            .map(|direction| geometry.parts(&Shape::Line(direction)));
        let lines = if problem.walls().is_empty() {
            format!(
                "the board has {} and {}",
                counted(rows, "row"),
                counted(cols, "column")
            )
        } else {
            format!("the walls cut the board into {rows} horizontal and {cols} vertical runs")
        };
        if rows != cols {
            return Some(format!(
                "these rules ask for one {piece} in every row and every column, and {lines}"
            ));
        }
    }
    if least > most {
        return Some(format!(
            "the rules ask for {} in total, but leave room for only {most}",
            counted(least, piece)
        ));
    }

    // A short chain of forced moves is still easy to follow.
    let mut rest = problem.clone();
    let mut steps = Vec::new();
    while steps.len() <= 4 {
        let (rule, group) = tightest(&rest)?;
        let name = geometry.name_of(rule, group.number) + &rule.citation();
        if is_starved(&group) {
            let lack = match group.members.len() {
                0 if rule.is_cover() => format!(
                    "no {piece} can cover {}",
                    problem.size().square_at(group.number)
                ),
                0 => format!("{name} has no square left"),
                left => format!(
                    "{name} needs {} and has {} left",
                    counted(group.at_least, piece),
                    counted(left, "square")
                ),
            };
            return Some(if steps.is_empty() {
                lack
            } else {
                format!("{}, and then {lack}", steps.join(", then "))
            });
        } else if group.members.len() > group.at_least {
            return None;
        }
        steps.push(format!("{name} needs a {piece} on {}", group.members[0]));
        rest = rest.with([group.members[0]], []);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Line;
    use crate::testing::{naive_solutions, random_problem};

    #[test]
    fn a_reason_is_part_of_the_problem_impossible_and_minimal() {
        let mut rng = fastrand::Rng::with_seed(9);
        let mut reasons = 0;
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
                            !naive_solutions(&problem_of(&rest, &problem)).is_empty(),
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
