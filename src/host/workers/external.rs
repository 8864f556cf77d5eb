//! Runs another solver on our model.
//!
//! Its time is that of its processes, start and parsing included, plus the time to write the model.

use std::collections::HashSet;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::answers::{Answers, Drained};
use super::solver_habits::{Habit, SolverCommand};
use super::system::{self, first_line};
use crate::compare::bench::Bench;
use crate::compare::brief::Brief;
use crate::compare::sample::{Sample, Setup};
use crate::formats::dimacs_writer;
use crate::formats::language::{self, Statement};
use crate::formats::solver_output::Claim;
use crate::formats::text::Source;
use crate::problem::symmetry::Group;
use crate::problem::{Problem, Solution};
use crate::sat::{Clauses, Formula, Sink};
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
        Err(error) => return Sample::without_answer(Status::Unsupported, Some(error.cause().to_owned())),
    };
    let formula = model.as_ref().map(|model| (model.numbering().variables(), model.size()));
    let enumerates = brief.goal == Goal::Count
        && match command.habit() {
            Habit::Standard | Habit::Minisat => false,
            Habit::Picosat => choices.helpers_are_determined(),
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
    let encoding = formula.and(choices.used_encoding()).map(|encoding| encoding.name().to_owned());
    let sample = Sample {
        count: Some(if brief.goal == Goal::First { count.min(1) } else { count }),
        seconds: (attempt.writing + attempt.running).as_secs_f64(),
        encode_seconds: Some(attempt.writing.as_secs_f64()),
        formula,
        setup: Some(Setup {
            engine: command.text.clone(),
            model: formula.map(|_| choices.model.name().to_owned()),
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

/// After the solver's time is up, what it printed is read for this much longer.
const READING_TIME: Duration = Duration::from_millis(300);

/// What one process left behind.
struct Finished {
    answers: Answers,
    /// `None` if it was killed at the time limit.
    exit: Option<ExitStatus>,
    complaint: String,
}

impl Finished {
    /// Whether the solver says that there are no more boards. It is an error if it gives neither.
    fn is_exhausted(&self) -> Result<bool, Halt> {
        let Self { answers, exit, complaint } = self;
        let failed = |reason: &dyn Display| Err(Halt::Failed(format!("{reason}{complaint}")));
        match (answers.invalid, exit.map(|exit| (exit, exit.code())), &answers.garbled, answers.claim) {
            (Some(fault), ..) => Err(Halt::InvalidBoard(fault.to_string())),
            (_, None, ..) => Err(Halt::Timeout),
            (_, Some((exit, code)), ..) if !matches!(code, Some(0 | 10 | 20 | 30)) => {
                failed(&format!("it ended with {exit}"))
            }
            (.., Some(error), _) if error.was_stopped() => Err(Halt::Timeout),
            (.., Some(error), _) => failed(error),
            (.., Some(Claim::Unsatisfiable | Claim::Solutions(_))) => Ok(true),
            // clasp ends a finished enumeration with "satisfiable", and says so by its exit code.
            (_, Some((_, code)), ..) if !answers.boards.is_empty() => Ok(code == Some(30)),
            (.., Some(Claim::Unknown)) => Err(Halt::GaveUp),
            (.., Some(Claim::Satisfiable)) => failed(&"it said \"satisfiable\" but printed no model"),
            (.., None) => failed(&"it printed no board and no verdict"),
        }
    }
}

impl Attempt<'_> {
    fn solve(&mut self, enumerates: bool) -> Result<(), Halt> {
        let mut blocking = Clauses::default();
        loop {
            let path = self.write_model(&blocking)?;
            let finished = self.run(&path, enumerates)?;
            let (is_exhausted, known) = (finished.is_exhausted(), self.boards.len());
            for solution in finished.answers.boards {
                if let Some(model) =
                    self.model.as_ref().filter(|_| !enumerates && !self.boards.contains(&solution))
                {
                    blocking.clause(&model.numbering().forbidding(solution.queens()));
                }
                self.boards.insert(solution);
            }
            if is_exhausted? || self.brief.goal == Goal::First {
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
            None => language::ALL[0].write(
                &mut file,
                &Statement {
                    problem: self.problem,
                    is_compact: false,
                    break_symmetry: !self.group.is_trivial(),
                    known: &[],
                },
            ),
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
        let (stdout, complainer) =
            (Drained::start(stdout)?, thread::Builder::new().spawn(|| first_line(stderr))?);
        let (problem, numbering) = (self.problem, self.model.as_ref().map(Formula::numbering));
        let reading = Limit::default().within(self.limit.time_left().map(|left| left + READING_TIME));
        let read = |output: &mut dyn Read| {
            Answers::read(Source::new("its output", output).within(&reading), problem, numbering)
        };

        let (exit, time, mut answers) = thread::scope(|scope| {
            let reader = thread::Builder::new().spawn_scoped(scope, || read(&mut { stdout }));
            let exit = reader.is_ok().then(|| wait(&mut child, started, &self.limit)).flatten();
            let time = started.elapsed();
            let _ = child.kill().and_then(|()| child.wait());
            system::end_children();
            reader.map(|reader| (exit, time, reader.join().unwrap_or_default()))
        })?;
        self.running += time;
        if self.command.habit() == Habit::Minisat {
            answers = File::open(&result_file).map(|mut file| read(&mut file)).unwrap_or_default();
        }
        if let Some(numbering) = numbering.filter(|_| exit.is_some()) {
            answers.finish(problem, numbering);
        }
        Ok(Finished { answers, exit, complaint: complainer.join().unwrap_or_default() })
    }
}

/// `None` if the limit comes first.
fn wait(child: &mut Child, started: Instant, limit: &Limit) -> Option<ExitStatus> {
    loop {
        match child.try_wait().ok()? {
            None if !limit.is_reached() => {}
            exit => return exit,
        }
        // Looking this often makes the time wrong by half a percent at most.
        thread::sleep((started.elapsed() / 200).min(Duration::from_millis(10)));
    }
}
