//! Grades a CNF formula that was submitted, or that a submitted program printed.

use super::order::{MarkingJob, Report, RunError};
use crate::analysis::grading::{Grade, Graded};
use crate::analysis::identify::likely_size;
use crate::analysis::{Clues, check, check_up_to_symmetry};
use crate::formats::Dimacs;
use crate::formats::text::Source;
use crate::problem::Problem;

/// Grades a formula. It is written for one size, which can usually be detected from its clauses.
pub(super) fn grade_file(order: &MarkingJob) -> Result<Report, RunError> {
    let formula = Dimacs::read(Source::open(&order.file)?)?;
    let first = &order.problems[0];
    let clues = Clues {
        rules: Some(first.rules().clone()),
        ..Clues::default()
    };
    // Only the size of a square board can be detected from the clauses.
    let only_size = (order.problems.len() == 1).then(|| first.size());
    let are_regular = order.problems.iter().all(Problem::is_regular);
    let size = if are_regular {
        likely_size(&formula, &clues, &order.limit())
    } else {
        formula.remarks.size
    };
    let size = size.or(only_size).ok_or_else(|| {
        RunError::unknown("its size and its variable numbering cannot be detected from its clauses")
    })?;
    let graded = grade(order, &formula, &order.problem_for_fixed_size(size)?)?;
    Ok(Report::of_fixed_size(size, graded))
}

pub(super) fn grade(
    order: &MarkingJob,
    formula: &Dimacs,
    problem: &Problem,
) -> Result<Graded, RunError> {
    let clues = Clues {
        rules: Some(problem.rules().clone()),
        problem: Some(problem.clone()),
        ..Clues::default()
    };
    let check = if order.up_to_symmetry {
        check_up_to_symmetry
    } else {
        check
    };
    let marking = check(formula, &clues, &order.limit())?;
    let mut graded = Graded::new(marking.verdict().into(), marking.remarks());
    if graded.verdict != Grade::Correct {
        // The first line only repeats the verdict.
        graded.details = marking.to_string().split_inclusive('\n').skip(1).collect();
    }
    graded.accepts_wrongly = marking.accepts_wrongly().map(<[_]>::to_vec);
    graded.rejects_wrongly = marking
        .rejects_wrongly()
        .map(|solution| solution.queens().collect());
    Ok(graded)
}
