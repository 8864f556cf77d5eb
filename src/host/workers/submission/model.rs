//! Grades a model in any solver's language.
//!
//! To run a model at each size we have to change it: we set a constant, and ask for all solutions.
//! The student must not be blamed for what those changes cause. So a guess at which constant is the
//! size counts only once the solver has returned boards of that size, and an error counts only if
//! the unchanged file has one too.

use super::order::{Report, RunError};
use super::runner::{Output, Runner, first_lines};
use crate::analysis::grading::{AnswerKey, Boards, Grade, Graded, MIN_FIXED_SIZE, read_boards};
use crate::formats::placement::Answers;
use crate::message::text;
use crate::problem::{BoardSize, Problem, Solution};
use crate::search::Goal;
use crate::words::quoted;

/// A model that is too loose may have a huge number of answers. Reading this many more than there
/// are solutions is enough to reveal that.
const EXTRA_ANSWERS: usize = 2_000;
/// The size of a model that has no solution is searched for up to this value.
const MAX_PROBED_SIZE: usize = 15;

/// A constant of a model that may be the size of the board.
pub(super) struct SizeConstant {
    pub(super) name: String,
    /// Where the model gives it a value, if it does.
    pub(super) value_at: Option<std::ops::Range<usize>>,
    /// Whether that value is written in other places too, which setting the constant does not
    /// change.
    pub(super) is_repeated: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Question<'a> {
    /// The boards, up to a number if there is one.
    Boards(&'a AnswerKey, Option<usize>),
    /// A few boards, to detect their size.
    Sample,
    /// The answers of the model without its constraints. They show the size even if there is no
    /// solution.
    Shape,
}

pub(super) trait Model {
    /// The constants that may be the size, the most likely first.
    fn size_constants(&self) -> &[SizeConstant];

    /// Runs the solver, with `size` set to the size of the problem, and returns what it prints.
    fn ask(
        &self,
        question: Question<'_>,
        problem: &Problem,
        size: Option<&SizeConstant>,
    ) -> Result<String, RunError>;

    /// Runs the solver on the file as the student wrote it. `None` if the file cannot run without
    /// our data.
    fn run_unchanged(&self) -> Option<Result<String, RunError>>;

    /// Whether an output that is not exhaustive still has every solution that the model accepts.
    fn has_every_solution(&self, _output: &str) -> bool {
        false
    }

    /// The size that the model is written for, if its declarations show it.
    fn declared_size(&self) -> Option<BoardSize> {
        None
    }

    /// Whether we know that the model's board has the number of columns that the problem has.
    fn knows_width(&self) -> bool;
}

/// The verdict at one size, and what it shows about the size of the model's boards.
struct Run {
    graded: Graded,
    /// `None` if no board came back.
    has_right_size: Option<bool>,
}

pub(super) fn grade(runner: &Runner<'_>, model: &dyn Model) -> Result<Report, RunError> {
    let grader = Grader { runner, model };
    let mut report = match grader.at_each_size()? {
        Some(report) => report,
        None => grader.at_its_own_size()?,
    };
    if report.runs.iter().any(|run| run.verdict == Grade::Failed) && grader.own_error()?.is_none() {
        for run in report
            .runs
            .iter_mut()
            .filter(|run| run.verdict == Grade::Failed)
        {
            run.verdict = Grade::Unknown;
            run.remark = run.remark.clone()
                + "; this happens only when `mark` sets its data or asks for all its solutions";
        }
    }
    Ok(report)
}

struct Grader<'a> {
    runner: &'a Runner<'a>,
    model: &'a dyn Model,
}

impl Grader<'_> {
    /// Grades the model at each size. Returns `None` if no constant is confirmed to be the size.
    fn at_each_size(&self) -> Result<Option<Report>, RunError> {
        let constants = self.model.size_constants();
        let Some(likeliest) = constants.first() else {
            return Ok(None);
        };
        let mut runs = self.runs_with(likeliest)?;
        if !confirm(likeliest, &runs) {
            let mut complete = constants.iter().filter(|constant| !constant.is_repeated);
            match complete.find(|constant| self.changes_the_shape(constant)) {
                Some(constant) if constant.name == likeliest.name => {}
                Some(constant) => runs = self.runs_with(constant)?,
                None => return Ok(None),
            }
        }
        Ok(Some(Report::of_sizes(
            runs.into_iter().map(|run| run.graded).collect(),
        )))
    }

    fn runs_with(&self, size: &SizeConstant) -> Result<Vec<Run>, RunError> {
        self.runner
            .order
            .problems
            .iter()
            .map(|problem| self.run(problem, Some(size)))
            .collect()
    }

    /// Whether the board has the size that the constant is set to, at two sizes.
    fn changes_the_shape(&self, size: &SizeConstant) -> bool {
        let assigned = &self.runner.order.problems[0];
        let n = assigned.n().max(MIN_FIXED_SIZE);
        [n, n + 1].into_iter().all(|n| {
            let Some(problem) = empty_board_like(assigned, n) else {
                return false;
            };
            self.answers_to(Question::Shape, &problem, Some(size))
                .is_some_and(|answers| answers.have_size(&problem))
        })
    }

    fn answers_to(
        &self,
        question: Question<'_>,
        problem: &Problem,
        size: Option<&SizeConstant>,
    ) -> Option<Answers> {
        read_answers(&self.model.ask(question, problem, size).ok()?).ok()
    }

    fn at_its_own_size(&self) -> Result<Report, RunError> {
        let Some(size) = self.model.declared_size().or_else(|| self.size_of_boards()) else {
            let remark = match self.model.size_constants().first() {
                Some(constant) => format!(
                    "its board size cannot be set, because changing {} does not give boards of \
                     that size",
                    quoted(&constant.name)
                ),
                None => "its board size cannot be set; give it a parameter n".to_owned(),
            };
            return Err(self
                .own_error()?
                .unwrap_or_else(|| Graded::new(Grade::Unknown, remark))
                .into());
        };
        let problem = self.runner.order.problem_for_fixed_size(size)?;
        Ok(Report::of_fixed_size(
            size,
            self.run(&problem, None)?.graded,
        ))
    }

    /// The one size at which some board is a solution, or else the one size that the answers have.
    fn size_of_boards(&self) -> Option<BoardSize> {
        let assigned = &self.runner.order.problems[0];
        if !assigned.size().is_square() {
            return (self.runner.order.problems.len() == 1).then(|| assigned.size());
        }
        let output = self.model.ask(Question::Sample, assigned, None).ok()?;
        let answers = read_answers(&output).ok()?;
        let problems = |sizes: Vec<usize>| {
            sizes
                .into_iter()
                .filter_map(|n| empty_board_like(assigned, n))
        };
        let is_solved = |problem: &Problem| {
            let boards = read_boards(&output, problem).unwrap_or_default();
            boards
                .iter()
                .any(|board| Solution::if_valid(problem, board).is_some())
        };
        let mut likely: Vec<Problem> = problems(answers.sizes()).filter(is_solved).collect();
        // A few boards need not reach the edge, unless every row has a piece.
        if likely.is_empty() || !assigned.has_one_in_each_row() {
            let shape = self
                .answers_to(Question::Shape, assigned, None)
                .unwrap_or_default();
            let mut sizes = answers.sizes();
            sizes.extend(MIN_FIXED_SIZE..=MAX_PROBED_SIZE);
            sizes.sort_unstable();
            sizes.dedup();
            let evidence = if problems(sizes.clone()).any(|problem| shape.have_size(&problem)) {
                &shape
            } else {
                &answers
            };
            likely = problems(sizes)
                .filter(|problem| evidence.have_size(problem))
                .collect();
        }
        match &likely[..] {
            [only] => Some(only.size()),
            _ => None,
        }
    }

    /// The verdict on the unchanged file, if the solver finds an error in it.
    fn own_error(&self) -> Result<Option<Graded>, RunError> {
        let Some(output) = self.model.run_unchanged() else {
            return Ok(None);
        };
        match output.and_then(|output| read_answers(&output)) {
            Ok(_) => Ok(None),
            Err(RunError::Verdict(graded)) if graded.verdict == Grade::Timeout => Ok(None),
            Err(RunError::Verdict(graded)) if graded.verdict == Grade::Failed => Ok(Some(*graded)),
            Err(error) => Err(error),
        }
    }

    fn run(&self, problem: &Problem, size: Option<&SizeConstant>) -> Result<Run, RunError> {
        let mut run = match self.run_to_verdict(problem, size) {
            Ok(run) => run,
            Err(error) => Run {
                graded: error.into_verdict().map_err(RunError::Setup)?,
                has_right_size: None,
            },
        };
        let may_be_other_board = !problem.size().is_square() && !self.model.knows_width();
        if may_be_other_board
            && matches!(
                run.graded.verdict,
                Grade::TooLoose | Grade::TooTight | Grade::Both | Grade::Wrong
            )
        {
            let remark = format!(
                "it has no parameter 'width', so its board may not have size {}. If it does, then ",
                problem.size()
            );
            run.graded = Graded::new(Grade::Unknown, text(remark) + run.graded.remark)
                .with_details(run.graded.details);
        }
        run.graded.size = Some(problem.size());
        Ok(run)
    }

    fn run_to_verdict(
        &self,
        problem: &Problem,
        size: Option<&SizeConstant>,
    ) -> Result<Run, RunError> {
        let order = self.runner.order;
        let key = order.key(
            problem,
            if order.goal == Goal::First {
                Goal::First
            } else {
                Goal::All
            },
        )?;
        let enough = if key.goal == Goal::First {
            1
        } else {
            EXTRA_ANSWERS + 2 * key.solutions.len()
        };
        let (run, is_cut_short) = self.compare(&key, problem, size, Some(enough))?;
        if !is_cut_short || run.graded.verdict != Grade::Unknown {
            return Ok(run);
        }
        // Unconstrained auxiliary variables repeat each board, perhaps too often to list. That is
        // not a mistake.
        Ok(self
            .compare(&key, problem, size, None)
            .map_or(run, |(run, _)| run))
    }

    /// Grades up to `limit` answers, and says whether the solver stopped at that number.
    fn compare(
        &self,
        key: &AnswerKey,
        problem: &Problem,
        size: Option<&SizeConstant>,
        limit: Option<usize>,
    ) -> Result<(Run, bool), RunError> {
        let output = self
            .model
            .ask(Question::Boards(key, limit), problem, size)?;
        let answers = read_answers(&output)?;
        let graded = match read_boards(&output, &key.problem) {
            Ok(boards) => key.grade(&Boards {
                boards,
                has_every_solution: answers.is_exhausted || self.model.has_every_solution(&output),
                is_exhaustive: answers.is_exhausted,
                may_repeat: true,
            }),
            Err(error) => Graded::new(Grade::Unknown, error.parse_error().located()),
        };
        let has_right_size = (answers.len() > 0)
            .then(|| graded.verdict == Grade::Correct || answers.have_size(problem));
        let is_cut_short = !answers.is_exhausted && has_right_size == Some(true);
        Ok((
            Run {
                graded,
                has_right_size,
            },
            is_cut_short,
        ))
    }
}

/// Whether the boards of these runs confirm that the constant is the size.
fn confirm(constant: &SizeConstant, runs: &[Run]) -> bool {
    let right = runs
        .iter()
        .filter(|run| run.has_right_size == Some(true))
        .count();
    if runs.iter().all(|run| run.graded.verdict == Grade::Correct) {
        return right > 0;
    }
    // A constant that has a value of its own may mean something else, and the size may match by
    // chance.
    let needed = if constant.value_at.is_some() { 2 } else { 1 };
    right >= needed
        && !constant.is_repeated
        && runs.iter().all(|run| run.has_right_size != Some(false))
}

/// A board of `n` rows with the rules of `assigned`, and for a rectangle with its width.
/// If those need regions, each row is one.
fn empty_board_like(assigned: &Problem, n: usize) -> Option<Problem> {
    let board = match assigned.regions() {
        _ if n == assigned.n() => return Some(assigned.emptied()),
        Some(_) if n <= 2 * assigned.n().max(MAX_PROBED_SIZE) => Problem::of_regions(
            &(0..n)
                .map(|row| vec![row.to_string(); n])
                .collect::<Vec<_>>(),
        ),
        _ if !assigned.size().is_square() => Problem::rectangle(n, assigned.width()),
        _ => Problem::new(n),
    };
    board.ok()?.with_rules(assigned.rules().clone()).ok()
}

pub(super) fn read_answers(output: &str) -> Result<Answers, RunError> {
    let graded = match Answers::read(output) {
        Some(Answers {
            error: Some(error), ..
        }) => Graded::new(Grade::Failed, "its solver reported an error")
            .with_details(first_lines(&error)),
        Some(answers) => return Ok(answers),
        None => Graded::new(Grade::Unknown, "its solver's output was not understood")
            .with_details(first_lines(output)),
    };
    Err(graded.into())
}

/// What a solver printed, if it ended with one of the exit codes with which it answers.
pub(super) fn solver_text(output: Output, answer_codes: &[i32]) -> Result<String, RunError> {
    if output
        .status
        .code()
        .is_some_and(|code| answer_codes.contains(&code))
    {
        Ok(output.text)
    } else {
        Err(output.failure().into())
    }
}
