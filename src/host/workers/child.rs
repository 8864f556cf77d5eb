//! Runs another program once, under a limit, and leaves no process of it behind.

use std::ffi::{OsStr, OsString};
use std::io::{self, Cursor, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use super::system::{self, first_line, start_of};
use crate::compare::sample::Sample;
use crate::formats::text::Source;
use crate::search::{Limit, Status, lock};
use crate::words::quoted;

/// Held while a program is being started.
pub(super) static STARTING: Mutex<()> = Mutex::new(());

/// After a program's time is up, what it printed is read for this much longer.
const READING_TIME: Duration = Duration::from_millis(300);
/// So much of each end of the output is kept. Banners and statistics are there.
const KEPT: usize = 64 << 10;

/// Why another program's run ended without a complete answer.
pub(super) enum Halt {
    Timeout,
    GaveUp(String),
    Unsupported(String),
    Failed(String),
    InvalidBoard(String),
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Self {
        Self::Failed(format!("cannot run it: {error}"))
    }
}

impl Halt {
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
            Self::GaveUp(reason) => because(Status::GaveUp, reason, sample.count),
            Self::Unsupported(reason) => because(Status::Unsupported, reason, None),
            Self::Failed(reason) => because(Status::Failed, reason, None),
            Self::InvalidBoard(fault) => {
                sample.discredited(format!("it returned an invalid board: {fault}"))
            }
        }
    }
}

/// What one process left behind.
pub(super) struct Finished {
    /// `None` if it was killed at the time limit.
    pub(super) exit: Option<ExitStatus>,
    pub(super) time: Duration,
    pub(super) cpu_time: Option<Duration>,
    /// The two ends of its output, which for a short one are both all of it.
    pub(super) head: String,
    pub(super) tail: String,
    /// The start of its standard error.
    pub(super) errors: String,
}

impl Finished {
    /// The exit code, if it is one of those with which programs answer, or among `also`.
    pub(super) fn code(&self, also: &[i32]) -> Result<i32, Halt> {
        let exit = self.exit.ok_or(Halt::Timeout)?;
        let code = exit
            .code()
            .filter(|code| [0, 10, 20, 30].contains(code) || also.contains(code));
        code.ok_or_else(|| self.failure(format!("it ended with {exit}")))
    }

    pub(super) fn failure(&self, reason: impl std::fmt::Display) -> Halt {
        Halt::Failed(format!("{reason}{}", first_line(&self.errors)))
    }

    pub(super) fn not_understood(&self, lack: &str) -> Halt {
        match self
            .head
            .lines()
            .map(str::trim)
            .find(|line| !line.is_empty())
        {
            Some(line) => Halt::Failed(format!(
                "its output is not understood: it has {lack}, and starts with {}",
                quoted(line)
            )),
            None => self.failure(format!(
                "its output is not understood: it is empty, with {lack}"
            )),
        }
    }
}

/// Runs the program to its end. `read` takes its output.
pub(super) fn run<T: Default + Send>(
    program: impl AsRef<OsStr>,
    arguments: Vec<OsString>,
    input: Stdio,
    limit: &Limit,
    read: impl FnOnce(Source<'_>) -> T + Send,
) -> Result<(Finished, T), Halt> {
    let mut command = Command::new(program);
    command
        .args(arguments)
        .stdin(input)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let (cpu_before, started) = (system::cpu_time(true), Instant::now());
    let spawned = (lock(&STARTING), command.spawn()).1;
    let mut child = spawned.map_err(|error| {
        Halt::Failed(format!(
            "cannot start it ({error}); install it, or give its path"
        ))
    })?;
    let (stdout, stderr) = child
        .stdout
        .take()
        .zip(child.stderr.take())
        .ok_or(io::Error::from(io::ErrorKind::BrokenPipe))?;
    let (mut stdout, (is_open, closing)) = (Drained::start(stdout)?, mpsc::channel::<()>());
    let complainer = thread::Builder::new().spawn(|| (start_of(stderr), drop(is_open)).0)?;
    let reading = Limit::default().within(limit.time_left().map(|left| left + READING_TIME));
    let read = move || {
        let value = read(Source::new("its output", &mut stdout).within(&reading));
        (
            value,
            [stdout.head, stdout.tail].map(|bytes| String::from_utf8_lossy(&bytes).into_owned()),
        )
    };
    let (exit, time, (value, [head, tail])) = thread::scope(|scope| {
        let reader = thread::Builder::new().spawn_scoped(scope, read);
        let exit = reader
            .is_ok()
            .then(|| wait(&mut child, &closing, started, limit))
            .flatten();
        let time = started.elapsed();
        let _ = child.kill().and_then(|()| child.wait());
        system::end_children();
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
            errors: complainer.join().unwrap_or_default(),
        },
        value,
    ))
}

/// `None` if the limit comes first. `closing` hangs up with the child's standard error.
fn wait(
    child: &mut Child,
    closing: &Receiver<()>,
    started: Instant,
    limit: &Limit,
) -> Option<ExitStatus> {
    loop {
        match child.try_wait().ok()? {
            None if !limit.is_reached() => {}
            exit => return exit,
        }
        // A process closes that as it ends, so until then there is little need to look. After that,
        // looking this often makes the time wrong by half a percent at most.
        let pause = |share: u32| (started.elapsed() / share).min(Duration::from_millis(10));
        if closing.try_recv() == Err(mpsc::TryRecvError::Disconnected) {
            thread::sleep(pause(200));
        } else {
            let _ = closing.recv_timeout(pause(10));
        }
    }
}

/// Output up to this size is read only once the solver has ended, so that reading cannot slow it down.
const HELD_BACK: u64 = 16 << 20;
const CHUNK: u64 = 1 << 20;
const MOST_CHUNKS_WAITING: usize = 16;

/// A stream that is emptied by a thread of its own.
struct Drained {
    chunks: Receiver<Vec<u8>>,
    current: Cursor<Vec<u8>>,
    head: Vec<u8>,
    tail: Vec<u8>,
}

impl Drained {
    fn start(mut stream: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, chunks) = mpsc::sync_channel(MOST_CHUNKS_WAITING);
        thread::Builder::new().spawn(move || {
            for size in [HELD_BACK].into_iter().chain(std::iter::repeat(CHUNK)) {
                let mut chunk = Vec::new();
                if stream
                    .by_ref()
                    .take(size)
                    .read_to_end(&mut chunk)
                    .unwrap_or(0)
                    == 0
                {
                    return;
                }
                // If nobody reads on, the solver is still left to end by itself.
                let _ = sender.send(chunk);
            }
        })?;
        Ok(Self {
            chunks,
            current: Cursor::default(),
            head: Vec::new(),
            tail: Vec::new(),
        })
    }
}

impl Read for Drained {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            let chunk = self.chunks.recv().unwrap_or_default();
            self.head.extend(chunk.iter().take(KEPT - self.head.len()));
            self.tail.extend(&chunk[chunk.len().saturating_sub(KEPT)..]);
            self.tail.drain(..self.tail.len().saturating_sub(KEPT));
            self.current = Cursor::new(chunk);
        }
        self.current.read(buffer)
    }
}
