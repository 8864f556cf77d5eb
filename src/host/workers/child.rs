//! Runs another program once, with a time limit, and leaves none of its processes behind.

use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use super::pipe::{Pipe, Reader};
use super::system::{self, first_line};
use crate::compare::sample::Sample;
use crate::formats::text::Source;
use crate::search::{Limit, Status, lock};
use crate::words::quoted;

/// Held while a program is being started.
pub(super) static STARTING: Mutex<()> = Mutex::new(());

/// After a program's time is up, what it printed is read for this much longer.
const READING_TIME: Duration = Duration::from_millis(300);
/// How long a program's pipes may stay open after it has ended. Only on Linux are its children
/// certain to end with it.
const LINGERING: Duration = Duration::from_millis(if cfg!(target_os = "linux") {
    10_000
} else {
    100
});

/// Why another program's run ended without a complete answer.
pub(super) enum ProgramError {
    Timeout,
    GaveUp(String),
    Unsupported(String),
    Failed(String),
    InvalidBoard(String),
}

impl From<io::Error> for ProgramError {
    fn from(error: io::Error) -> Self {
        Self::Failed(format!("it cannot be run: {error}"))
    }
}

impl ProgramError {
    pub(super) fn mark(self, sample: Sample) -> Sample {
        let because = |status, reason, count| Sample {
            status,
            reason: Some(reason),
            count,
            ..sample.clone()
        };
        match self {
            Self::Timeout => Sample {
                status: Status::Timeout,
                ..sample
            },
            Self::GaveUp(reason) => because(Status::GaveUp, reason, sample.count.clone()),
            Self::Unsupported(reason) => because(Status::Unsupported, reason, None),
            Self::Failed(reason) => because(Status::Failed, reason, None),
            Self::InvalidBoard(violation) => {
                sample.discredited(format!("it returned an invalid board: {violation}"))
            }
        }
    }
}

/// The result of one process.
pub(super) struct Finished {
    /// `None` if it was killed at the time limit.
    pub(super) exit: Option<ExitStatus>,
    pub(super) time: Duration,
    pub(super) cpu_time: Option<Duration>,
    /// The start of the output. The next field is its end. For a short output, both are the whole
    /// text.
    pub(super) head: String,
    pub(super) tail: String,
    /// The start of its standard error.
    pub(super) errors: String,
}

impl Finished {
    /// Returns the exit code if it is one that solvers use for an answer, or one of `also`.
    pub(super) fn code(&self, also: &[i32]) -> Result<i32, ProgramError> {
        let exit = self.exit.ok_or(ProgramError::Timeout)?;
        let code = exit
            .code()
            .filter(|code| [0, 10, 20, 30].contains(code) || also.contains(code));
        code.ok_or_else(|| self.failure(format!("it ended with {exit}")))
    }

    pub(super) fn failure(&self, reason: impl std::fmt::Display) -> ProgramError {
        ProgramError::Failed(format!("{reason}{}", first_line(&self.errors)))
    }

    pub(super) fn not_understood(&self, lack: &str) -> ProgramError {
        match self
            .head
            .lines()
            .map(str::trim)
            .find(|line| !line.is_empty())
        {
            Some(line) => ProgramError::Failed(format!(
                "its output was not understood: it has {lack}, and starts with {}",
                quoted(line)
            )),
            None => self.failure(format!(
                "its output was not understood: it is empty, with {lack}"
            )),
        }
    }
}

/// Runs the program until it ends. `read` receives its output.
pub(super) fn run<T: Default + Send>(
    command: &mut Command,
    limit: &Limit,
    read: impl FnOnce(Source<'_>) -> T + Send,
) -> Result<(Finished, T), ProgramError> {
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let cpu_before = system::cpu_time(true);
    let started = Instant::now();
    let spawned = (lock(&STARTING), command.spawn()).1;
    let mut child = spawned.map_err(|error| {
        ProgramError::Failed(format!(
            "it cannot be started ({error}); install it, or give its path"
        ))
    })?;
    let (stdout, stderr) = child
        .stdout
        .take()
        .zip(child.stderr.take())
        .ok_or(io::Error::from(io::ErrorKind::BrokenPipe))?;
    let stdout = Pipe::of_output(stdout)?;
    let stderr = Pipe::of_errors(stderr)?;
    let mut reader = Reader::new(stdout.clone());
    let reading = Limit::default().within(limit.time_left().map(|left| left + READING_TIME));
    let read = move || {
        let value = read(Source::new("its output", &mut reader).within(&reading));
        (value, reader.ends())
    };
    let (exit, time, (value, [head, tail])) = thread::scope(|scope| {
        let reader = thread::Builder::new().spawn_scoped(scope, read);
        let exit = reader
            .is_ok()
            .then(|| wait(&mut child, &stderr, started, limit))
            .flatten();
        let time = started.elapsed();
        let _ = child.kill().and_then(|()| child.wait());
        system::end_children();
        stdout.close(LINGERING);
        stderr.close(LINGERING);
        reader.map(|reader| (exit, time, reader.join().unwrap_or_default()))
    })?;
    let cpu_time = system::cpu_time(true)
        .zip(cpu_before)
        .map(|(after, before)| after.saturating_sub(before));
    Ok((
        Finished {
            exit,
            time,
            cpu_time,
            head,
            tail,
            errors: String::from_utf8_lossy(&stderr.take()).into_owned(),
        },
        value,
    ))
}

/// Waits for the program. Returns `None` if the limit is reached first.
fn wait(child: &mut Child, stderr: &Pipe, started: Instant, limit: &Limit) -> Option<ExitStatus> {
    loop {
        match child.try_wait().ok()? {
            None if !limit.is_reached() => {}
            exit => return exit,
        }
        // A process closes its standard error when it ends, so there is little need to poll before
        // that. Afterwards, polling this often makes the measured time wrong by at most half a
        // percent.
        let pause = |share: u32| (started.elapsed() / share).min(Duration::from_millis(10));
        if stderr.closes_within(Duration::ZERO) {
            thread::sleep(pause(200));
        } else {
            stderr.closes_within(pause(10));
        }
    }
}
