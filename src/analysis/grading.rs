//! Compares the boards from a student's program or model with the solutions.

use std::collections::HashSet;
use std::ops::ControlFlow;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Verdict;
use crate::Count;
use crate::engines::auto::Auto;
use crate::formats::text::{InputError, Source};
use crate::formats::{drawing, placement};
use crate::limit::Limit;
use crate::message::{Message, Wording, command_line};
use crate::problem::symmetry::Symmetries;
use crate::problem::{BoardSize, Problem, Solution, Square, validate};
use crate::search::{Goal, Job};
use crate::words::counted;

/// This is more than the number of solutions for n = 13.
const MAX_SOLUTIONS: usize = 100_000;

/// A submission that is written for one size below this cannot be judged reliably at that size.
pub(crate) const MIN_FIXED_SIZE: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Grade {
    Correct,
    TooLoose,
    TooTight,
    Both,
    /// A count is wrong, or a solution is printed twice.
    Wrong,
    Failed,
    Timeout,
    #[default]
    Unknown,
}

impl Grade {
    pub(crate) fn name(self) -> &'static str {
        [
            "correct",
            "too-loose",
            "too-tight",
            "both",
            "wrong",
            "failed",
            "timeout",
            "unknown",
        ][self as usize]
    }

    pub(crate) fn is_wrong(self) -> bool {
        !matches!(self, Self::Correct | Self::Unknown)
    }
}

impl From<Verdict> for Grade {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Correct => Self::Correct,
            Verdict::TooLoose => Self::TooLoose,
            Verdict::TooTight => Self::TooTight,
            Verdict::Both => Self::Both,
            Verdict::Unknown => Self::Unknown,
        }
    }
}

/// The verdict on one run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Graded {
    pub(crate) size: Option<BoardSize>,
    pub(crate) verdict: Grade,
    pub(crate) remark: Message,
    /// Whole lines: a drawn board, or the submission's own message.
    pub(crate) details: String,
    pub(crate) accepts_wrongly: Option<Vec<Square>>,
    pub(crate) rejects_wrongly: Option<Vec<Square>>,
}

impl Graded {
    pub(crate) fn new(verdict: Grade, remark: impl Into<Message>) -> Self {
        Self {
            verdict,
            remark: remark.into(),
            ..Self::default()
        }
    }

    pub(crate) fn at(self, size: BoardSize) -> Self {
        Self {
            size: Some(size),
            ..self
        }
    }

    pub(crate) fn with_details(self, details: String) -> Self {
        Self { details, ..self }
    }

    pub(crate) fn with_remark(mut self, remark: Option<impl Into<Message>>) -> Self {
        if let Some(remark) = remark {
            let separator = if self.remark.is_empty() { "" } else { "; " };
            self.remark = self.remark + separator + remark;
        }
        self
    }
}

/// One submission, with a verdict for each size at which it ran, the smallest first.
pub(crate) struct Mark {
    pub(crate) file: String,
    pub(crate) runs: Vec<Graded>,
    /// Whether the submission is written for only one size.
    pub(crate) is_fixed: bool,
    /// Why the file was not run.
    pub(crate) error: Option<InputError>,
    /// How remarks name the settings that they suggest.
    pub(crate) wording: Wording,
}

impl Mark {
    /// The mark of a file that could not be read, or that has no problem.
    pub(crate) fn unread(error: InputError) -> Self {
        Self {
            file: error.file().to_owned(),
            runs: vec![Graded::new(Grade::Unknown, error.parse_error().located())],
            is_fixed: false,
            wording: command_line,
            error: Some(error),
        }
    }
}

/// The boards in an output. If they could count from 0 or from 1, they are read in the way that
/// makes them valid.
pub(crate) fn read_boards(output: &str, problem: &Problem) -> Result<Vec<Vec<Square>>, InputError> {
    let mut boards = Vec::new();
    let doubt = placement::read(Source::text(output), problem, true, &mut |_, board| {
        boards.push(board)
    })?
    .doubt;
    for board in &mut boards {
        if let Some(doubt) = doubt {
            board
                .iter_mut()
                .for_each(|piece| *piece = doubt.settle(*piece));
        }
        board.sort();
    }
    Ok(boards)
}

/// The boards that a submission produced.
pub(crate) struct Boards {
    /// The squares of each board are sorted.
    pub(crate) boards: Vec<Vec<Square>>,
    /// Whether a solution that is not among the boards counts as rejected.
    pub(crate) has_every_solution: bool,
    /// Whether the submission is known to have no wrong board if none of these boards is wrong.
    pub(crate) is_exhaustive: bool,
    /// A model may have one board many times, with other values of its auxiliary variables.
    pub(crate) may_repeat: bool,
}

/// The right answers.
pub(crate) struct AnswerKey {
    /// The problem, with the best number of pieces in place of an objective.
    pub(crate) problem: Problem,
    pub(crate) goal: Goal,
    /// As many solutions as the goal needs.
    pub(crate) solutions: Vec<Solution>,
    count: Count,
    /// A board also stands for its images under these symmetries.
    symmetries: Symmetries,
}

impl AnswerKey {
    pub(crate) fn new(
        problem: &Problem,
        goal: Goal,
        up_to_symmetry: bool,
        limit: &Limit,
    ) -> Result<Self, &'static str> {
        let mut solutions = Vec::new();
        let job = Job::new(problem)
            .goal(goal)
            .limit(limit)
            .on_solution(|solution| {
                solutions.push(solution);
                if solutions.len() < MAX_SOLUTIONS {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            });
        let outcome = if up_to_symmetry && goal == Goal::Count {
            job.up_to_symmetry()
        } else {
            job
        }
        .run(&Auto);
        if solutions.len() == MAX_SOLUTIONS {
            return Err(
                "there are too many solutions to compare; use a smaller size or another --goal",
            );
        }
        let count = outcome
            .count_exact()
            .map_err(|_| "time ran out while computing the right answer; use a smaller size")?;
        let best = problem
            .rules()
            .objective()
            .map(|_| problem.with_total(outcome.pieces().map(|best| (best, best))));
        Ok(Self {
            symmetries: if up_to_symmetry {
                Symmetries::of(problem)
            } else {
                Symmetries::trivial(problem.size())
            },
            problem: best.unwrap_or_else(|| problem.clone()),
            goal,
            solutions,
            count,
        })
    }

    pub(crate) fn grade_count(&self, count: &Count) -> Graded {
        if *count == self.count {
            Graded::new(Grade::Correct, "")
        } else {
            Graded::new(
                Grade::Wrong,
                format!("it counts {count}, but the right answer is {}", self.count),
            )
        }
    }

    /// A list does not say which of its indices is the row. That matters only in a puzzle.
    pub(crate) fn grade(&self, given: &Boards) -> Graded {
        let graded = self.grade_as_read(given, &given.boards);
        let transposed = |board: &Vec<Square>| {
            board
                .iter()
                .map(|piece| Square::at(piece.col.index(), piece.row.index()))
                .sorted()
                .collect()
        };
        if graded.verdict.is_wrong()
            && !Symmetries::of(&self.problem).has_transposition()
            && self
                .grade_as_read(given, &given.boards.iter().map(transposed).collect_vec())
                .verdict
                == Grade::Correct
        {
            return Graded::new(
                Grade::Unknown,
                "it is right only if rows and columns are swapped",
            );
        }
        graded
    }

    fn grade_as_read(&self, given: &Boards, boards: &[Vec<Square>]) -> Graded {
        let problem = &self.problem;
        let mut classes = HashSet::new();
        let class = |board: &[Square]| self.symmetries.class_of(board).swap_remove(0);
        let mut wrong = None;
        for board in boards {
            match Solution::if_valid(problem, board) {
                Some(_) => _ = classes.insert(class(board)),
                None => wrong = wrong.or(Some(board)),
            }
        }
        let is_wanted = given.has_every_solution && (self.goal == Goal::All || boards.is_empty());
        let solutions = self
            .solutions
            .iter()
            .filter(|_| is_wanted)
            .map(|solution| solution.queens().collect_vec());
        let missing = solutions
            .filter(|solution| !classes.contains(&class(solution)))
            .collect_vec();

        let mut remarks = Vec::new();
        let mut details = String::new();
        if let Some(board) = wrong {
            let violations = validate::violations(problem, board, 1);
            remarks.push(format!(
                "a board is not a solution: {}",
                violations.iter().join("")
            ));
            details += &drawing::numbered(
                problem,
                board,
                &violations
                    .iter()
                    .flat_map(|violation| violation.queens())
                    .collect_vec(),
            );
        }
        if let Some(solution) = missing.first() {
            remarks.push(match self.goal {
                Goal::All => format!(
                    "it misses {} of {}",
                    missing.len(),
                    counted(self.solutions.len(), "solution")
                ),
                _ => "it gives no solution".to_owned(),
            });
            details += &format!(
                "It misses this solution:\n{}",
                drawing::numbered(problem, solution, &[])
            );
        }
        let repeated = boards
            .iter()
            .filter(|_| !given.may_repeat)
            .duplicates()
            .next();
        let verdict = match (wrong, missing.first()) {
            (Some(_), Some(_)) => Grade::Both,
            (Some(_), None) => Grade::TooLoose,
            (None, Some(_)) => Grade::TooTight,
            _ if self.goal == Goal::First && !boards.is_empty() => Grade::Correct,
            _ if !given.is_exhaustive => {
                return Graded::new(Grade::Unknown, "its solver did not list all its answers");
            }
            _ if repeated.is_some() => {
                details.extend(repeated.map(|board| drawing::numbered(problem, board, &[])));
                remarks.push("it prints a solution twice".to_owned());
                Grade::Wrong
            }
            _ if self.goal == Goal::Count => {
                return self.grade_count(&Count::from(classes.len() as u64));
            }
            _ => Grade::Correct,
        };
        Graded {
            details,
            accepts_wrongly: wrong.cloned(),
            rejects_wrongly: missing.into_iter().next(),
            ..Graded::new(verdict, remarks.join("; "))
        }
    }
}
