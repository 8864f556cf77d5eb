//! Runs a program that solves the problem in its own way, and prints a count, a placement or all of
//! them.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use super::child::{self, Finished, ProgramError};
use super::command::SolverCommand;
use super::inputs::Inputs;
use crate::Count;
use crate::compare::bench::Bench;
use crate::compare::sample::{Sample, Setup};
use crate::engines::auto::Auto;
use crate::formats::placement;
use crate::formats::printed;
use crate::formats::text::Source;
use crate::problem::{Problem, Solution, Violation};
use crate::search::Pieces;
use crate::search::{Counters, Goal, Job, Status, Techniques};

pub(super) fn measure(command: &SolverCommand, bench: &Bench, scratch: &Path) -> Sample {
    let Bench {
        spec,
        problem,
        options,
        limit,
        ..
    } = bench;
    let mut inputs = Inputs::new(problem, options, scratch, limit.within(spec.timeout));
    let mut spent = ProcessUsage::default();
    let mut pieces = Pieces::default();
    let answer = inputs.for_program(command).and_then(|mut program| {
        let (finished, text) = child::run(&mut program, &inputs.limit, read_to_end)?;
        spent.add(&finished);
        let board = text
            .as_ref()
            .filter(|_| spec.goal == Goal::First)
            .and_then(|text| placed(Source::text(text), problem));
        // Under an objective, printing a placement claims that it is the best.
        pieces.pieces = board.clone().and_then(Result::ok);
        pieces.bound = problem.rules().objective().and(pieces.pieces);
        if spec.goal == Goal::First {
            verdict(&finished, board).map(Count::from)
        } else {
            count(&finished, text.as_deref(), bench)
        }
    });
    let choices = command
        .languages()
        .contains(&"cnf")
        .then(|| options.choices());
    let setup = spent.setup(command, "its own search").solving(choices);
    let sample = Sample {
        setup: Some(setup),
        encode_seconds: None,
        ..spent.sample(inputs.writing)
    };
    match answer {
        Ok(count) => Sample {
            count: Some(count),
            pieces,
            ..sample
        },
        Err(program_error) => program_error.mark(sample),
    }
}

/// Returns the output, unless it is too long to keep or is incomplete.
fn read_to_end(mut source: Source<'_>) -> Option<String> {
    const MAX_BYTES: usize = 256 << 20;
    let mut text = Some(String::new());
    while let Some((_, line)) = source.next_line(u64::MAX).ok()? {
        text = text
            .map(|text| text + line + "\n")
            .filter(|text| text.len() < MAX_BYTES);
    }
    text
}

/// Returns the number of pieces, if all boards in the output are valid. If the rules fix that
/// number, output with another number is probably not a board at all.
fn placed(source: Source<'_>, problem: &Problem) -> Option<Result<usize, Violation>> {
    let mut verdict = None;
    let read = placement::read(source, problem, true, &mut |_, queens| {
        if problem
            .geometry()
            .pieces()
            .is_none_or(|pieces| pieces == queens.len())
            && verdict.as_ref().is_none_or(Result::is_ok)
        {
            verdict = Some(Solution::new(problem, &queens).map(|solution| solution.len()));
        }
    });
    read.ok()
        .filter(|remarks| remarks.doubt.is_none())
        .and(verdict)
}

fn verdict(
    finished: &Finished,
    board: Option<Result<usize, Violation>>,
) -> Result<u64, ProgramError> {
    let says_none = printed::says_none(&finished.tail);
    finished.code(if says_none { &[1] } else { &[] })?;
    match board {
        Some(Ok(_)) => Ok(1),
        _ if says_none => Ok(0),
        Some(Err(violation)) => Err(ProgramError::InvalidBoard(violation.to_string())),
        None if printed::gives_up(&finished.tail) => {
            Err(ProgramError::GaveUp("it found no answer".to_owned()))
        }
        None => Err(finished.not_understood("no placement and no \"no solution\"")),
    }
}

fn count(finished: &Finished, text: Option<&str>, bench: &Bench) -> Result<Count, ProgramError> {
    let count = printed::count(&finished.tail, bench.problem.n());
    finished.code(if count == Some(Count::default()) {
        &[1]
    } else {
        &[]
    })?;
    match count {
        // A count that the program gave up on is not an answer.
        _ if printed::gives_up(&finished.tail) => Err(ProgramError::GaveUp(
            "its output mentions a limit or giving up".to_owned(),
        )),
        Some(count) => Ok(count),
        None => text
            .and_then(|text| listed(text, bench))
            .ok_or_else(|| finished.not_understood("no single count, and no list of solutions"))?
            .map(Count::from),
    }
}

/// Returns the number of boards, if the text is a list of them. A text with fewer than two boards
/// may be something else, such as one solution, so it counts only if it is right.
fn listed(text: &str, bench: &Bench) -> Option<Result<u64, ProgramError>> {
    let problem = &bench.problem;
    let limit = &bench.limit.within(bench.spec.timeout);
    let mut boards = 0;
    let mut solutions = HashSet::new();
    let mut violation = None;
    let read = placement::read(Source::text(text), problem, true, &mut |_, queens| {
        boards += 1;
        match Solution::new(problem, &queens) {
            Ok(solution) => _ = solutions.insert(solution),
            Err(wrong) => _ = violation.get_or_insert(wrong),
        }
    });
    read.ok().filter(|remarks| remarks.doubt.is_none())?;
    let is_right = || {
        let mut found = 0;
        let job = Job::new(problem)
            .goal(Goal::All)
            .limit(limit)
            .on_solution(|_| {
                found += 1;
                if found > boards {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
        job.run(&Auto).status() == Status::Complete && found == boards
    };
    match violation {
        Some(violation) => {
            (!solutions.is_empty()).then(|| Err(ProgramError::InvalidBoard(violation.to_string())))
        }
        None if boards > solutions.len() as u64 => Some(Err(ProgramError::Failed(
            "it lists a solution twice".to_owned(),
        ))),
        None => (boards > 1 || is_right()).then_some(Ok(boards)),
    }
}

/// The time that the processes of one sample took, and what they reported.
#[derive(Default)]
pub(super) struct ProcessUsage {
    pub(super) time: Duration,
    pub(super) cpu_time: Option<Duration>,
    pub(super) counters: Option<Counters>,
    pub(super) version: Option<String>,
}

impl ProcessUsage {
    pub(super) fn add(&mut self, finished: &Finished) {
        self.time += finished.time;
        self.cpu_time = finished
            .cpu_time
            .map(|time| time + self.cpu_time.unwrap_or_default());
        self.version = self
            .version
            .take()
            .or_else(|| printed::version(&finished.head, false));
        if let Some(counters) = printed::counters(&finished.tail) {
            self.counters.get_or_insert_default().add(counters);
        }
    }

    pub(super) fn setup(&self, command: &SolverCommand, method: &str) -> Setup {
        Setup {
            strategy: Default::default(),
            engine: command.text.clone(),
            model: None,
            encoding: None,
            threads: None,
            uses: Techniques::default(),
            method: Some(method.to_owned()),
            version: self.version.clone(),
        }
    }

    /// Builds the sample. `writing` is the time that writing its input files took.
    pub(super) fn sample(&self, writing: Duration) -> Sample {
        Sample {
            seconds: (writing + self.time).as_secs_f64(),
            cpu_seconds: self.cpu_time.map(|time| (writing + time).as_secs_f64()),
            encode_seconds: Some(writing.as_secs_f64()),
            counters: self.counters,
            ..Sample::without_answer(Status::Complete, None)
        }
    }
}
