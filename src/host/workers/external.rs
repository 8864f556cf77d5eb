//! Runs another solver on our model, and believes none of its boards unseen.
//!
//! Its time is that of its processes, start and parsing included, plus the time to write the model.
//! Its output is only read afterwards.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufWriter, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::solver_habits::{Habit, SolverCommand};
use super::system::{self, first_line};
use crate::compare::bench::Bench;
use crate::compare::brief::Brief;
use crate::compare::sample::{Sample, Setup};
use crate::formats::solver_output::{self, Claim};
use crate::formats::text::Source;
use crate::formats::{dimacs_writer, minizinc};
use crate::problem::symmetry::Group;
use crate::problem::{Problem, Solution, Square};
use crate::sat::{Clauses, Formula, Numbering, Sink};
use crate::search::{Goal, Limit, Status, Techniques, lock};

/// Held while a solver is being started.
pub(super) static STARTING: Mutex<()> = Mutex::new(());

/// Why a solver's run ended without a complete answer.
enum Halt {
    Timeout,
    GaveUp,
    Failed(String),
    InvalidBoard(String),
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Self {
        Self::Failed(format!("cannot run it: {error}"))
    }
}

pub(super) fn measure(command: &str, bench: &Bench, scratch: &Path) -> Sample {
    let Bench { brief, problem, options, limit: session, .. } = bench;
    let command = &match command.parse::<SolverCommand>() {
        Ok(command) => command,
        Err(error) => return Sample::failure(error),
    };
    let choices = options.choices();
    let model = match command.reads_clauses().then(|| Formula::new(problem, choices)).transpose() {
        Ok(model) => model,
        Err(error) => return Sample::without_answer(Status::Unsupported, Some(error.size)),
    };
    let formula = model.as_ref().map(|model| (model.numbering().variables(), model.size()));
    let enumerates = brief.goal == Goal::Count
        && match command.habit() {
            Habit::Standard | Habit::Minisat => false,
            Habit::Picosat => choices.encoding.helpers_are_determined,
            Habit::Cryptominisat | Habit::Clasp | Habit::Minizinc => true,
        };
    let method = match (brief.goal, enumerates) {
        (Goal::Count, true) => "its own enumeration",
        (Goal::Count, false) => "reruns with blocking clauses",
        _ => "one run",
    };

    let group = if options.break_symmetry { Group::of(problem) } else { Group::trivial(problem.n()) };
    let limit = session.within(Some(brief.timeout));
    let mut attempt = Attempt {
        command,
        problem,
        brief,
        scratch,
        model,
        group,
        limit,
        boards: HashSet::new(),
        writing: Duration::ZERO,
        running: Duration::ZERO,
    };
    let ending = attempt.solve(enumerates);
    let class_size = |board: &Solution| attempt.group.class_of(&board.queens().collect_vec()).len() as u64;
    let count: u64 = attempt.boards.iter().map(class_size).sum();

    let uses = Techniques { symmetry: !attempt.group.is_trivial(), ..Techniques::default() };
    let encoding = formula.map(|_| choices.encoding.name().to_owned());
    let sample = Sample {
        count: Some(if brief.goal == Goal::First { count.min(1) } else { count }),
        seconds: (attempt.writing + attempt.running).as_secs_f64(),
        encode_seconds: Some(attempt.writing.as_secs_f64()),
        formula,
        setup: Some(Setup {
            engine: command.text.clone(),
            encoding,
            threads: 1,
            uses,
            method: Some(method.to_owned()),
        }),
        ..Sample::without_answer(Status::Complete, None)
    };
    match ending {
        Ok(()) => sample,
        Err(Halt::Timeout) => Sample { status: Status::Timeout, ..sample },
        Err(Halt::GaveUp) => {
            Sample { status: Status::GaveUp, reason: Some("it answered \"unknown\"".to_owned()), ..sample }
        }
        Err(Halt::Failed(reason)) => {
            Sample { status: Status::Failed, reason: Some(reason), count: None, ..sample }
        }
        Err(Halt::InvalidBoard(fault)) => {
            sample.discredited(format!("it returned an invalid board: {fault}"))
        }
    }
}

struct Attempt<'a> {
    command: &'a SolverCommand,
    problem: &'a Problem,
    brief: &'a Brief,
    scratch: &'a Path,
    /// `None` for MiniZinc.
    model: Option<Formula>,
    /// The symmetries that the model breaks.
    group: Group,
    limit: Limit,
    boards: HashSet<Solution>,
    writing: Duration,
    running: Duration,
}

/// What one process left behind.
struct Finished {
    output: Vec<u8>,
    /// `None` if it was killed at the time limit.
    exit_code: Option<i32>,
    complaint: String,
}

impl Attempt<'_> {
    fn solve(&mut self, enumerates: bool) -> Result<(), Halt> {
        let mut blocking = Clauses::default();
        loop {
            let path = self.write_model(&blocking)?;
            let finished = self.run(&path, enumerates)?;
            let (boards, is_exhausted) = self.read(&finished)?;
            let known = self.boards.len();
            for queens in &boards {
                let solution = Solution::new(self.problem, queens)
                    .map_err(|fault| Halt::InvalidBoard(fault.to_string()))?;
                if let (true, Some(model)) =
                    (self.boards.insert(solution), self.model.as_ref().filter(|_| !enumerates))
                {
                    blocking.clause(&model.numbering().forbidding(queens.iter().copied()));
                }
            }
            if finished.exit_code.is_none() {
                return Err(Halt::Timeout);
            } else if is_exhausted || self.brief.goal == Goal::First {
                return Ok(());
            } else if enumerates {
                return Err(Halt::Failed(format!(
                    "its enumeration stopped early, after {} boards",
                    self.boards.len()
                )));
            } else if self.boards.len() == known {
                return Err(Halt::Failed("it returned a board that a blocking clause forbids".to_owned()));
            }
        }
    }

    fn write_model(&mut self, blocking: &Clauses) -> Result<PathBuf, Halt> {
        let started = Instant::now();
        let path = self.scratch.join(if self.model.is_some() { "queens.cnf" } else { "queens.mzn" });
        let mut file = BufWriter::new(self.limit.guard(File::create(&path)?));
        let written = match &self.model {
            Some(model) => dimacs_writer::write(&mut file, model, self.command.projection().into(), blocking),
            None => minizinc::write(&mut file, self.problem, !self.group.is_trivial()),
        };
        self.writing += started.elapsed();
        self.limit.check().map_err(|_| Halt::Timeout)?;
        Ok(written.map(|()| path)?)
    }

    fn run(&mut self, model: &Path, enumerates: bool) -> Result<Finished, Halt> {
        let result_file = self.scratch.join("result.txt");
        let _ = std::fs::remove_file(&result_file);
        let mut command = Command::new(&self.command.program);
        command.args(self.command.arguments(enumerates, model, &result_file));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());

        let started = Instant::now();
        let spawned = (lock(&STARTING), command.spawn()).1;
        let mut child = spawned.map_err(|error| {
            Halt::Failed(format!("cannot start it ({error}); install it, or give its path"))
        })?;
        let (stdout, stderr) =
            child.stdout.take().zip(child.stderr.take()).ok_or(io::Error::from(io::ErrorKind::BrokenPipe))?;
        let reader = thread::Builder::new().spawn(move || {
            let mut output = Vec::new();
            stdout.take(solver_output::MOST_BYTES).read_to_end(&mut output).map(|_| output)
        })?;
        let complainer = thread::Builder::new().spawn(|| first_line(stderr))?;
        let mut status = child.try_wait()?;
        while status.is_none() && !self.limit.is_reached() {
            // Looking this often makes the time wrong by half a percent at most.
            thread::sleep((started.elapsed() / 200).min(Duration::from_millis(10)));
            status = child.try_wait()?;
        }
        self.running += started.elapsed();
        let _ = child.kill().and_then(|()| child.wait());
        system::end_children();

        let mut output = reader.join().unwrap_or_else(|_| Ok(Vec::new()))?;
        let complaint = complainer.join().unwrap_or_default();
        if output.len() as u64 == solver_output::MOST_BYTES {
            return Err(Halt::Failed(format!(
                "it printed more than {} MB, the limit",
                solver_output::MOST_BYTES >> 20
            )));
        }
        if self.command.habit() == Habit::Minisat {
            output = std::fs::read(&result_file).unwrap_or_default();
        }
        match status {
            Some(status) if !matches!(status.code(), Some(0 | 10 | 20 | 30)) => {
                Err(Halt::Failed(format!("it ended with {status}{complaint}")))
            }
            Some(status) => Ok(Finished { output, exit_code: status.code(), complaint }),
            None => {
                output.truncate(output.iter().rposition(|&byte| byte == b'\n').unwrap_or(0));
                Ok(Finished { output, exit_code: None, complaint })
            }
        }
    }

    /// The boards, and whether the solver says that there are no more. A finished solver that gives
    /// neither is an error. One that was killed may have stopped anywhere.
    fn read(&self, finished: &Finished) -> Result<(Vec<Vec<Square>>, bool), Halt> {
        let was_killed = finished.exit_code.is_none();
        let read = match &self.model {
            Some(model) => read_models(finished, model.numbering()),
            None => read_minizinc(&finished.output),
        };
        match read {
            Err(_) if was_killed => Err(Halt::Timeout),
            Ok((boards, false)) if boards.is_empty() && !was_killed => {
                Err(Halt::Failed(format!("it printed no board and no verdict{}", finished.complaint)))
            }
            read => read,
        }
    }
}

fn read_models(finished: &Finished, numbering: &Numbering) -> Result<(Vec<Vec<Square>>, bool), Halt> {
    let garbled = |error: &dyn std::fmt::Display| Halt::Failed(format!("{error}{}", finished.complaint));
    if finished.output.trim_ascii().is_empty() {
        return Ok((Vec::new(), false));
    }
    let read = solver_output::read(Source::new("its output", finished.output.as_slice()));
    let output = read.map_err(|error| garbled(&error))?;
    let boards = output.models().map(|model| model.queens(numbering));
    let boards: Vec<Vec<Square>> = match finished.exit_code {
        Some(_) => boards.try_collect().map_err(|flaw| garbled(&flaw.in_file("its output")))?,
        None => boards.map_while(Result::ok).collect(),
    };
    match output.claim {
        Some(Claim::Unknown) if boards.is_empty() => Err(Halt::GaveUp),
        Some(Claim::Satisfiable) if boards.is_empty() => {
            Err(garbled(&"it said \"satisfiable\" but printed no model"))
        }
        Some(Claim::Unsatisfiable | Claim::Solutions(_)) => Ok((boards, true)),
        // clasp ends a finished enumeration with "satisfiable", and says so by its exit code.
        _ if boards.is_empty() => Ok((boards, false)),
        _ => Ok((boards, finished.exit_code == Some(30))),
    }
}

fn read_minizinc(output: &[u8]) -> Result<(Vec<Vec<Square>>, bool), Halt> {
    let (mut boards, mut is_exhausted) = (Vec::new(), false);
    for line in String::from_utf8_lossy(output).lines() {
        match line.trim() {
            "==========" | "=====UNSATISFIABLE=====" => is_exhausted = true,
            "=====UNKNOWN=====" => return Err(Halt::GaveUp),
            list => {
                boards.extend(serde_json::from_str(list).ok().map(|columns: Vec<crate::problem::Col>| {
                    columns.into_iter().enumerate().map(|(row, col)| Square::at(row, col.index())).collect()
                }))
            }
        }
    }
    Ok((boards, is_exhausted))
}
