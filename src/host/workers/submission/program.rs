//! Grades a program at one size, by what it prints.

use std::path::Path;

use super::formula;
use super::order::{MarkingJob, Report, RunError};
use super::runner::{Output, Runner, first_lines};
use crate::analysis::grading::{AnswerKey, Boards, Grade, Graded, MIN_FIXED_SIZE, read_boards};
use crate::formats::placement::Answers;
use crate::formats::text::Source;
use crate::formats::{Dimacs, printed};
use crate::message::{Hint, Message};
use crate::problem::{Problem, Solution, Square};
use crate::search::Goal;

/// A program that ignores its input is recognised up to this size, if it prints no more than this.
const MAX_FIXED_SIZE: usize = 12;
const MAX_FIXED_OUTPUT: usize = 1 << 20;

/// What runtimes print when a program reads past the end of its input.
const END_OF_INPUT: [&str; 4] = [
    "EOF",
    "NoSuchElementException",
    "end of file",
    "End_of_file",
];
/// What a shell prints when a signal kills the program that it started.
const SIGNALS: [&str; 5] = [
    "Segmentation fault",
    "Aborted",
    "Killed",
    "Floating point exception",
    "Bus error",
];

/// The verdict on an output.
struct GradedOutput {
    graded: Graded,
    /// How many of its boards are solutions.
    solutions: usize,
    /// Whether it has a board, a count, a formula, or the statement that there is no solution.
    has_answer: bool,
    says_none: bool,
}

pub(super) fn grade(runner: &Runner<'_>) -> Result<Report, RunError> {
    let order = runner.order;
    let problem = &order.problems[0];
    let mut report = Report::default();
    let graded = order.key(problem, order.goal).and_then(|key| {
        let output = runner.run(&order.command, Path::new(&order.file), problem)?;
        let text = printed::without_colours(&output.text);
        let mut reading = read_output(order, &key, problem, &text)?;
        if reading.solutions == 0 && reading.graded.verdict != Grade::Correct {
            report.at_other_size = grade_at_other_size(order, &text);
        }
        if let Some(other) = report.at_other_size.take() {
            reading = GradedOutput {
                graded: wrong_size(order, other.size.map_or(0, |size| size.rows)),
                has_answer: true,
                ..reading
            };
            report.at_other_size = Some(with_ending(
                GradedOutput {
                    graded: other,
                    ..reading
                },
                &output,
            ));
        }
        Ok(with_ending(reading, &output))
    });
    let graded = match graded {
        Ok(graded) => graded,
        Err(error) => error.into_verdict().map_err(RunError::Setup)?,
    };
    report.runs.push(graded.at(problem.size()));
    Ok(report)
}

/// Grades the output. It tries the text both with and without a prompt before the first answer, and
/// uses whichever has more solutions.
fn read_output(
    order: &MarkingJob,
    key: &AnswerKey,
    problem: &Problem,
    text: &str,
) -> Result<GradedOutput, RunError> {
    let merit = |reading: &GradedOutput| {
        (
            reading.graded.verdict == Grade::Correct,
            reading.solutions,
            reading.has_answer,
        )
    };
    let mut best = read_text(order, key, problem, text)?;
    for shorter in printed::without_prompt(text) {
        if best.graded.verdict == Grade::Correct && best.has_answer {
            break;
        }
        let other = read_text(order, key, problem, &shorter)?;
        if other.has_answer && merit(&other) > merit(&best) {
            best = other;
        }
    }
    Ok(best)
}

fn read_text(
    order: &MarkingJob,
    key: &AnswerKey,
    problem: &Problem,
    text: &str,
) -> Result<GradedOutput, RunError> {
    let answer = |graded| GradedOutput {
        graded,
        solutions: 0,
        has_answer: true,
        says_none: false,
    };
    let count = printed::count(text, problem.n());
    if text
        .lines()
        .find(|line| !line.starts_with('c'))
        .is_some_and(|line| line.starts_with("p cnf"))
    {
        return Ok(answer(formula::grade(
            order,
            &Dimacs::read(Source::text(text))?,
            problem,
        )?));
    } else if let Some(count) = count.filter(|_| key.goal == Goal::Count) {
        return Ok(GradedOutput {
            says_none: count == 0,
            ..answer(key.grade_count(&count))
        });
    }
    let not_understood = |remark: String| {
        let graded =
            Graded::new(Grade::Unknown, remark).with_details(first_lines(text) + plain_form(key));
        GradedOutput {
            has_answer: false,
            ..answer(graded)
        }
    };
    Ok(match read_boards(text, &key.problem) {
        Ok(boards) if is_one_number(text, &boards, problem.n()) => not_understood(
            "it prints a count but no boards; use --goal count to mark it".to_owned(),
        ),
        Ok(boards) => {
            let says_none = boards.is_empty() && !text.trim().is_empty();
            GradedOutput {
                solutions: boards
                    .iter()
                    .filter(|board| Solution::if_valid(&key.problem, board).is_some())
                    .count(),
                has_answer: says_none || !boards.is_empty(),
                says_none,
                graded: key.grade(&all_boards(boards, text)),
            }
        }
        Err(error) => not_understood(format!(
            "its output was not understood: {}",
            error.parse_error()
        )),
    })
}

fn is_one_number(text: &str, boards: &[Vec<Square>], n: usize) -> bool {
    n > 1 && text.trim().parse::<u64>().is_ok() && matches!(boards, [only] if only.len() != n)
}

fn all_boards(boards: Vec<Vec<Square>>, text: &str) -> Boards {
    Boards {
        boards,
        has_every_solution: true,
        is_exhaustive: true,
        may_repeat: Answers::read(text).is_some(),
    }
}

/// Tells the student a form of output that is always understood.
fn plain_form(key: &AnswerKey) -> &'static str {
    if key.goal == Goal::Count {
        "This form is always understood: only the count, as in 92\n"
    } else if key.problem.has_one_in_each_row() {
        "This form is always understood: one line for each solution, with the column of each \
         row's queen, as in [2, 4, 1, 3]. If there is no solution, print: No solution\n"
    } else {
        "This form is always understood: one line for each solution, with its squares, as in \
         (1,2) (3,4). If there is no solution, print: No solution\n"
    }
}

/// If the output has only solutions of another size, its verdict at that size.
fn grade_at_other_size(order: &MarkingJob, text: &str) -> Option<Graded> {
    let sizes = (MIN_FIXED_SIZE..=MAX_FIXED_SIZE).filter(|&n| n != order.problems[0].n());
    sizes
        .take_while(|_| text.len() < MAX_FIXED_OUTPUT)
        .find_map(|n| {
            let problem = order
                .problem_of_size(n.into())
                .filter(Problem::is_regular)?;
            let boards = read_boards(text, &problem)
                .ok()
                .filter(|boards| !boards.is_empty())?;
            if boards
                .iter()
                .any(|board| Solution::if_valid(&problem, board).is_none())
            {
                return None;
            }
            Some(
                order
                    .key(&problem, order.goal)
                    .ok()?
                    .grade(&all_boards(boards, text))
                    .at(n.into()),
            )
        })
}

fn wrong_size(order: &MarkingJob, other: usize) -> Graded {
    let remark = Message::from(format!("it prints solutions for n = {other} instead; use "))
        + Hint::MarkAtSize(other.to_string())
        + " to mark it at that size";
    if order
        .command
        .iter()
        .any(|word| word.contains("{n}") || word.contains("{problem}"))
    {
        Graded::new(Grade::Wrong, remark)
    } else {
        Graded::new(
            Grade::Unknown,
            remark + ", or put {n} in " + Hint::Run + " to pass the size as an argument",
        )
    }
}

/// Takes into account how the process ended.
fn with_ending(reading: GradedOutput, output: &Output) -> Graded {
    let GradedOutput {
        graded,
        has_answer,
        says_none,
        ..
    } = reading;
    let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| output.errors.contains(phrase));
    let was_killed = output
        .status
        .code()
        .is_none_or(|code| code > 128 && mentions(&SIGNALS));
    let is_correct = graded.verdict == Grade::Correct;
    // Many programs end with 1 to say that there is no solution.
    let is_normal = output.status.success() || says_none && output.status.code() == Some(1);
    let is_harmless = output.errors.trim().is_empty() || mentions(&END_OF_INPUT);
    let stands = is_normal
        || has_answer && is_correct
        || is_harmless && !is_correct && !output.text.trim().is_empty();
    if was_killed || !stands || output.denial.is_some() && !is_correct {
        return output.failure();
    }
    let ending = if is_normal {
        None
    } else if mentions(&END_OF_INPUT) {
        Some("it then read past the end of its input".to_owned())
    } else {
        Some(format!("it then ended with {}", output.status))
    };
    graded
        .with_remark(ending)
        .with_remark(output.denial.clone())
}
