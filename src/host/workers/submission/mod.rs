//! What a worker does for `mark`: it runs one submission at one size, reads its boards, and grades them.

mod clingo;
mod kind;
mod minizinc;
mod process;
mod smt;

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub(super) use kind::{FILE, Kind, Sizing};

use crate::analysis::grading::{Boards, Grade, Graded, Key};
use crate::analysis::identify::likely_size;
use crate::analysis::{Clues, check, check_up_to_symmetry};
use crate::formats::placement::{self, Answers};
use crate::formats::text::{InputError, Source};
use crate::formats::{Dimacs, printed};
use crate::problem::{Problem, Solution, Square, StoredProblem};
use crate::search::{Goal, Limit};
use process::first_lines;

/// A model by hand is far smaller.
const MOST_MODEL_BYTES: u64 = 16 << 20;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Order {
    pub(super) file: OsString,
    pub(super) kind: Kind,
    pub(super) command: Vec<String>,
    pub(super) size: Sizing,
    /// All of the assignment, and the size of the one to run.
    pub(super) problems: Vec<StoredProblem>,
    pub(super) n: usize,
    pub(super) goal: Goal,
    pub(super) up_to_symmetry: bool,
    pub(super) timeout: Duration,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Report {
    pub(super) graded: Graded,
    /// The verdict at another size, if a program's boards are solutions of that one.
    pub(super) elsewhere: Option<Graded>,
}

/// Why there are no boards to grade.
enum Ending {
    /// No fault of the student's.
    Ours(String),
    /// A verdict, a remark and details.
    Theirs(Grade, String, String),
}

impl Ending {
    fn new(verdict: Grade, remark: impl ToString) -> Self {
        Self::Theirs(verdict, remark.to_string(), String::new())
    }

    fn unknown(remark: impl ToString) -> Self {
        Self::new(Grade::Unknown, remark)
    }
}

impl From<InputError> for Ending {
    fn from(error: InputError) -> Self {
        Self::unknown(error.flaw())
    }
}

pub(super) fn text_of(file: &Path) -> Result<String, InputError> {
    Ok(Source::open(file)?.whole_or_empty(MOST_MODEL_BYTES)?.0)
}

/// An error is ours, and no mark.
pub(super) fn mark(order: &Order, scratch: &Path, limit: &Limit) -> Result<Report, String> {
    let (mut report, problem) = (
        Report::default(),
        order
            .problem(order.n)
            .ok_or("the problem cannot be posed")?,
    );
    let n = if let Sizing::Fixed(n) = order.size {
        n
    } else {
        Some(order.n)
    };
    let mut attempt = Attempt {
        order,
        scratch,
        problem,
        n,
        text: String::new(),
        limit,
        running: limit.clone(),
    };
    let graded = match order.kind {
        Kind::Cnf => Source::open(&order.file)
            .map_err(Ending::from)
            .and_then(|source| attempt.formula(source)),
        kind if kind.is_model() => attempt.model(),
        _ => attempt.program(&mut report.elsewhere),
    };
    report.graded = match graded {
        Ok(graded) => graded,
        Err(Ending::Theirs(verdict, remark, details)) => Graded {
            details,
            ..Graded::new(verdict, remark)
        },
        Err(Ending::Ours(reason)) => return Err(reason),
    };
    report.graded.n = attempt.n;
    Ok(report)
}

impl Order {
    /// An empty board can have any size.
    fn problem(&self, n: usize) -> Option<Problem> {
        let problems = self
            .problems
            .iter()
            .filter_map(|parts| Problem::from_parts(parts.clone()).ok())
            .collect_vec();
        let plain = problems
            .first()
            .filter(|problem| problem.is_plain() && problem.regions().is_none());
        let resized = || {
            Problem::new(n)
                .ok()?
                .with_rules(plain?.rules().clone())
                .ok()
        };
        problems
            .iter()
            .find(|problem| problem.n() == n)
            .cloned()
            .or_else(resized)
    }
}

struct Attempt<'a> {
    order: &'a Order,
    scratch: &'a Path,
    /// What the command's placeholders stand for.
    problem: Problem,
    /// The size at which it is judged, once that is known.
    n: Option<usize>,
    /// Of a model.
    text: String,
    limit: &'a Limit,
    /// Our own work is not on the submission's clock.
    running: Limit,
}

impl Attempt<'_> {
    fn problem_for(&self, n: usize) -> Result<Problem, Ending> {
        let other = || {
            Ending::new(
                Grade::Wrong,
                format!("it is written for n = {n}, and the puzzle has another size"),
            )
        };
        self.order.problem(n).ok_or_else(other)
    }

    fn key(&mut self, n: usize, goal: Goal) -> Result<Key, Ending> {
        let Order {
            up_to_symmetry,
            timeout,
            ..
        } = *self.order;
        let key = Key::new(
            &self.problem_for(n)?,
            goal,
            up_to_symmetry,
            &self.limit.within(timeout),
        );
        self.running = self.limit.within(timeout);
        key.map_err(Ending::unknown)
    }

    /// `n=8`, if it has a parameter.
    fn size(&self) -> Option<String> {
        let Sizing::Parameter(name) = &self.order.size else {
            return None;
        };
        Some(format!("{name}={}", self.order.n))
    }

    fn folder(&self) -> Option<String> {
        Some(Path::new(&self.order.file).parent()?.to_str()?.to_owned())
    }

    fn answers(&self, output: &str) -> Result<Answers, Ending> {
        let not_read = || {
            Ending::Theirs(
                Grade::Unknown,
                "its solver's output is not understood".to_owned(),
                first_lines(output),
            )
        };
        match Answers::read(output).ok_or_else(not_read)? {
            Answers {
                error: Some(error), ..
            } => Err(Ending::Theirs(
                Grade::Failed,
                "its solver found an error".to_owned(),
                first_lines(&error),
            )),
            answers => Ok(answers),
        }
    }

    /// Without a key, enough answers to tell the size by.
    fn solve(&self, key: Option<&Key>, is_bounded: bool) -> Result<String, Ending> {
        // A model that is too loose may have no end of answers, and a few will show it.
        let most = match key {
            Some(key) if key.goal == Goal::First => Some(1),
            Some(key) => is_bounded.then_some(2_000 + 2 * key.solutions.len()),
            None => Some(100),
        };
        match self.order.kind {
            Kind::MiniZinc => minizinc::solve(self, most),
            Kind::Clingo => clingo::solve(self, most),
            _ => smt::solve(self, key.filter(|key| key.goal == Goal::All)),
        }
    }

    fn model(&mut self) -> Result<Graded, Ending> {
        self.text = text_of(Path::new(&self.order.file))?;
        let n = self.n.map_or_else(|| self.size_of_answers(), Ok)?;
        self.n = Some(n);
        let key = self.key(
            n,
            if self.order.goal == Goal::First {
                Goal::First
            } else {
                Goal::All
            },
        )?;
        let (is_smt, mut graded) = (self.order.kind == Kind::Smt, Graded::default());
        for is_bounded in [true, false] {
            let output = self.solve(Some(&key), is_bounded)?;
            let is_exhaustive = self.answers(&output)?.is_exhausted;
            graded = key.grade(&Boards {
                boards: boards(&output, &key.problem)?,
                has_every_solution: is_exhaustive || is_smt && !output.lines().contains(&"unknown"),
                is_exhaustive,
                may_repeat: true,
            });
            if graded.verdict != Grade::Unknown || is_exhaustive || is_smt {
                break;
            }
        }
        Ok(graded)
    }

    /// The one size at which some board is a solution, or else at which each has the right number of pieces.
    fn size_of_answers(&mut self) -> Result<usize, Ending> {
        self.running = self.limit.within(self.order.timeout);
        let output = self.solve(None, true)?;
        let sizes = self.answers(&output)?.sizes();
        let read = sizes.into_iter().filter_map(|n| {
            let problem = self.order.problem(n)?;
            Some((boards(&output, &problem).ok()?, problem))
        });
        let (solved, others): (Vec<_>, Vec<_>) = read.partition(|(boards, problem)| {
            boards
                .iter()
                .any(|board| Solution::if_valid(problem, board).is_some())
        });
        let fills = |(boards, problem): &(Vec<Vec<Square>>, Problem)| {
            boards
                .iter()
                .all(|board| problem.geometry().pieces() == Some(board.len()))
        };
        let likely = if solved.is_empty() {
            others.into_iter().filter(fills).collect()
        } else {
            solved
        };
        let unknown = |_| Ending::unknown("its size cannot be told; give it a parameter n");
        likely
            .iter()
            .map(|(_, problem)| problem.n())
            .exactly_one()
            .map_err(unknown)
    }

    fn formula(&mut self, source: Source<'_>) -> Result<Graded, Ending> {
        let (file, limit) = (Dimacs::read(source)?, self.limit.within(self.order.timeout));
        let clues = Clues {
            rules: Some(self.problem.rules().clone()),
            ..Clues::default()
        };
        let only = Some(self.order.n).filter(|_| self.order.problems.len() == 1);
        self.n = self
            .n
            .or_else(|| likely_size(&file, &clues, &limit))
            .or(only);
        let n = self
            .n
            .ok_or_else(|| Ending::unknown("its size and numbering cannot be told"))?;
        let check = if self.order.up_to_symmetry {
            check_up_to_symmetry
        } else {
            check
        };
        let marking = check(
            &file,
            &Clues {
                problem: Some(self.problem_for(n)?),
                ..clues
            },
            &limit,
        )?;
        let verdict = Grade::from(marking.verdict());
        Ok(Graded {
            details: marking
                .to_string()
                .split_inclusive('\n')
                .skip(1)
                .filter(|_| verdict != Grade::Correct)
                .collect(),
            accepts_wrongly: marking.accepts_wrongly().map(<[_]>::to_vec),
            rejects_wrongly: marking
                .rejects_wrongly()
                .map(|solution| solution.queens().collect()),
            ..Graded::new(verdict, marking.remarks())
        })
    }

    fn program(&mut self, elsewhere: &mut Option<Graded>) -> Result<Graded, Ending> {
        let (n, goal) = (self.order.n, self.order.goal);
        let key = self.key(n, goal)?;
        let output = self.run(None, &[])?;
        if output
            .lines()
            .find(|line| !line.starts_with('c'))
            .is_some_and(|line| line.starts_with("p cnf"))
        {
            return self.formula(Source::text(&output));
        } else if let Some(count) = printed::count(&output, n).filter(|_| goal == Goal::Count) {
            return Ok(key.grade_count(count));
        }
        let may_repeat = Answers::read(&output).is_some();
        let grade = |key: &Key, boards| {
            key.grade(&Boards {
                boards,
                has_every_solution: true,
                is_exhaustive: true,
                may_repeat,
            })
        };
        let graded = match boards(&output, &key.problem) {
            // One number is a count, and no board.
            Ok(boards)
                if n > 1
                    && boards.len() == 1
                    && output.trim().parse::<u64>().is_ok()
                    && boards[0].len() != n =>
            {
                Err(Ending::unknown(
                    "it prints a count, and no boards; that takes the goal count",
                ))
            }
            Ok(boards) => Ok(grade(&key, boards)),
            Err(error) => Err(Ending::Theirs(
                Grade::Unknown,
                format!("its output is not understood: {}", error.flaw()),
                first_lines(&output),
            )),
        };
        if output.len() < 1 << 20
            && graded
                .as_ref()
                .is_ok_and(|graded| graded.accepts_wrongly.is_some())
            || graded.is_err()
        {
            let solves = |other: usize| {
                let problem = self.order.problem(other).filter(|_| other != n)?;
                let boards = boards(&output, &problem)
                    .ok()
                    .filter(|boards| !boards.is_empty())?;
                boards
                    .iter()
                    .all(|board| Solution::if_valid(&problem, board).is_some())
                    .then_some((other, boards))
            };
            if let Some((other, boards)) = (4..=12).find_map(solves) {
                *elsewhere = self.key(other, goal).ok().map(|key| Graded {
                    n: Some(other),
                    ..grade(&key, boards)
                });
            }
        }
        graded
    }
}

/// Where they could count from 0 or from 1, in the way that makes them valid.
fn boards(output: &str, problem: &Problem) -> Result<Vec<Vec<Square>>, InputError> {
    let mut boards = Vec::new();
    let doubt = placement::read(Source::text(output), problem, true, &mut |_, board| {
        boards.push(board)
    })?;
    for board in &mut boards {
        board
            .iter_mut()
            .for_each(|piece| *piece = doubt.map_or(*piece, |doubt| doubt.settle(*piece)));
        board.sort();
    }
    Ok(boards)
}
