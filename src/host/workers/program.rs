//! Runs a program that solves the problem in its own way, and prints a count or a placement.

use std::path::Path;
use std::time::Duration;

use super::child::{self, Finished, Halt};
use super::command::SolverCommand;
use super::inputs::Inputs;
use crate::compare::bench::Bench;
use crate::compare::sample::{Sample, Setup};
use crate::formats::placement;
use crate::formats::printed;
use crate::formats::text::Source;
use crate::problem::{Fault, Problem, Solution};
use crate::search::optimum::Pieces;
use crate::search::{Counters, Goal, Status, Techniques};

pub(super) fn measure(command: &SolverCommand, bench: &Bench, scratch: &Path) -> Sample {
    let Bench {
        brief,
        problem,
        options,
        limit,
        ..
    } = bench;
    let (mut inputs, mut spent) = (
        Inputs::new(problem, options, scratch, limit.within(brief.timeout)),
        Spent::default(),
    );
    let mut pieces = Pieces::default();
    let answer = inputs.for_program(command).and_then(|(arguments, input)| {
        let read = |source: Source<'_>| match brief.goal {
            Goal::First => placed(source, problem),
            _ => read_to_end(source),
        };
        let (finished, board) =
            child::run(&command.program, arguments, input, &inputs.limit, read)?;
        spent.add(&finished);
        // Under an objective, to show a placement is to claim that it is the best.
        pieces.pieces = board.clone().and_then(Result::ok);
        pieces.bound = problem.rules().objective().and(pieces.pieces);
        if brief.goal == Goal::First {
            verdict(&finished, board)
        } else {
            count(&finished, problem.n())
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
        Err(halt) => halt.mark(sample),
    }
}

fn read_to_end(mut source: Source<'_>) -> Option<Result<usize, Fault>> {
    while let Ok(Some(_)) = source.next_line(u64::MAX) {}
    None
}

/// The number of pieces, if the output's boards are all valid. Where the rules fix that number, what
/// has another is likely no board at all.
fn placed(source: Source<'_>, problem: &Problem) -> Option<Result<usize, Fault>> {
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
    read.ok().filter(Option::is_none).and(verdict)
}

fn verdict(finished: &Finished, board: Option<Result<usize, Fault>>) -> Result<u64, Halt> {
    let says_none = printed::says_none(&finished.tail);
    finished.code(if says_none { &[1] } else { &[] })?;
    match board {
        Some(Ok(_)) => Ok(1),
        _ if says_none => Ok(0),
        Some(Err(fault)) => Err(Halt::InvalidBoard(fault.to_string())),
        None if printed::gives_up(&finished.tail) => {
            Err(Halt::GaveUp("it found no answer".to_owned()))
        }
        None => Err(finished.not_understood("no placement and no \"no solution\"")),
    }
}

fn count(finished: &Finished, n: usize) -> Result<u64, Halt> {
    let count = printed::count(&finished.tail, n);
    finished.code(if count == Some(0) { &[1] } else { &[] })?;
    match count {
        // What it has counted so far is no answer.
        _ if printed::gives_up(&finished.tail) => Err(Halt::GaveUp(
            "it speaks of a limit, or of giving up".to_owned(),
        )),
        Some(count) => Ok(count),
        None => Err(finished.not_understood("no single count")),
    }
}

/// What the processes of one sample took, and said of themselves.
#[derive(Default)]
pub(super) struct Spent {
    pub(super) time: Duration,
    pub(super) cpu_time: Option<Duration>,
    pub(super) counters: Option<Counters>,
    pub(super) version: Option<String>,
}

impl Spent {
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
            engine: command.text.clone(),
            model: None,
            encoding: None,
            threads: None,
            uses: Techniques::default(),
            method: Some(method.to_owned()),
            version: self.version.clone(),
        }
    }

    /// `writing` is the time that its input files took.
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
