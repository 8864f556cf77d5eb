//! Worker processes, seen from the comparison.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, ExitCode, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::command::SolverCommand;
use super::encoder::TIME_FOR_NUMBERING;
use super::protocol::{Greeting, REPLY_MARK, WORKER_ARGUMENT};
use super::system::first_line;
use super::{system, worker};
use crate::compare::Sweep;
use crate::compare::brief::{Brief, Request, Runner};
use crate::compare::sample::Sample;
use crate::compare::schedule::{Executor, Session};
use crate::engines::Engines;
use crate::search::{Limit, Status};

/// How long past the time limit a worker may stay silent. It keeps the limit itself, so this is a last resort.
const SILENCE: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(20);

/// How a comparison starts a process for each row: a crash then costs one row, the time limit always
/// holds, and memory is measured.
///
/// The process gets one more argument, and must call [`Workers::serve`] with the same engines and
/// encodings. `examples/own_encoding.rs` does so.
#[derive(Clone, Debug)]
pub struct Workers {
    /// `None` for this very program.
    program: Option<OsString>,
    arguments: Vec<OsString>,
}

impl Workers {
    /// Starts the running program again.
    pub fn this_program() -> Self {
        Self {
            program: None,
            arguments: Vec::new(),
        }
    }

    /// Starts another program, such as `queens` itself, or an interpreter with a script.
    pub fn command(
        program: impl Into<OsString>,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Self {
        Self {
            program: Some(program.into()),
            arguments: arguments.into_iter().map(Into::into).collect(),
        }
    }

    /// If this process was started as a worker, does that work, and gives the code to exit with at once.
    /// Call it first thing in `main`.
    #[must_use]
    pub fn serve(engines: &Engines) -> Option<ExitCode> {
        let is_worker = std::env::args_os()
            .skip(1)
            .next_back()
            .is_some_and(|last| last == WORKER_ARGUMENT);
        is_worker.then(|| worker::serve(engines).map_or(ExitCode::from(2), |()| ExitCode::SUCCESS))
    }

    fn start_one(&self) -> io::Result<Command> {
        // A program that never calls `serve` would start workers of its own, and those more, without end.
        if std::env::args_os().any(|word| word == WORKER_ARGUMENT) {
            return Err(io::Error::other(
                "this is one already; call Workers::serve first thing in main",
            ));
        }
        let mut command = Command::new(
            self.program
                .clone()
                .map_or_else(|| std::env::current_exe().map(Into::into), Ok)?,
        );
        command.args(&self.arguments).arg(WORKER_ARGUMENT);
        Ok(command)
    }
}

impl Sweep {
    /// Runs each row in a process of its own.
    pub fn workers(mut self, workers: Workers) -> Self {
        self.executor = Box::new(workers);
        self
    }

    /// Adds another solver, as `compare --solver` does. It needs [`Self::workers`].
    pub fn solver(mut self, command: &SolverCommand) -> Self {
        self.solvers.push((
            Runner::Solver(command.text.clone()),
            command.reads_clauses(),
        ));
        self
    }

    /// Adds a program that prints a count or a placement, as `compare --program` does. It needs [`Self::workers`].
    pub fn program(mut self, command: &SolverCommand) -> Self {
        self.solvers.push((
            Runner::Program(command.text.clone()),
            command.languages().contains(&"cnf"),
        ));
        self
    }

    /// Adds a program that prints a CNF, as `compare --encoder` does. It needs [`Self::workers`].
    pub fn encoder(mut self, command: &SolverCommand) -> Self {
        self.encoders.push(command.text.clone());
        self
    }
}

impl Executor for Workers {
    fn start(&self, brief: Brief, limit: &Limit) -> Result<Box<dyn Session>, String> {
        match self
            .start_one()
            .and_then(|command| Process::start(command, brief, limit.clone()))
        {
            Ok(process) => Ok(Box::new(process)),
            Err(error) => Err(format!("cannot start a worker process: {error}")),
        }
    }
}

struct Process {
    /// `None` once it has been ended.
    child: Option<Child>,
    replies: mpsc::Receiver<Sample>,
    complaint: Option<JoinHandle<String>>,
    patience: Duration,
    limit: Limit,
    _scratch: Option<TempDir>,
}

impl Process {
    fn start(mut command: Command, brief: Brief, limit: Limit) -> io::Result<Self> {
        let scratch = (!brief.runner.is_ours() || brief.encoder.is_some())
            .then(|| TempDir::with_prefix("queens-"))
            .transpose()?;
        let greeting = Greeting {
            brief,
            scratch: scratch
                .as_ref()
                .map(|folder| folder.path().to_owned())
                .unwrap_or_default(),
        };
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = system::in_own_group(&mut command).spawn()?;
        let (stdout, stderr) = child
            .stdout
            .take()
            .zip(child.stderr.take())
            .ok_or(io::ErrorKind::BrokenPipe)?;

        let (sender, replies) = mpsc::channel();
        let patience = greeting
            .brief
            .timeout
            .saturating_add(SILENCE + TIME_FOR_NUMBERING);
        let mut process = Self {
            child: Some(child),
            replies,
            complaint: None,
            patience,
            limit,
            _scratch: scratch,
        };
        thread::Builder::new().spawn(move || {
            let lines = BufReader::new(stdout).split(b'\n').map_while(Result::ok);
            let mut samples = lines.filter_map(|line| {
                serde_json::from_slice(line.strip_prefix(REPLY_MARK.as_bytes())?).ok()
            });
            samples.all(|sample| sender.send(sample).is_ok())
        })?;
        process.complaint = Some(thread::Builder::new().spawn(|| first_line(stderr))?);
        process.send(&greeting)?;
        Ok(process)
    }

    fn send(&mut self, message: &impl serde::Serialize) -> io::Result<()> {
        let stdin = self
            .child
            .as_mut()
            .and_then(|child| child.stdin.as_mut())
            .ok_or(io::ErrorKind::BrokenPipe)?;
        stdin.write_all((serde_json::to_string(message)? + "\n").as_bytes())
    }

    /// Closing its input asks the worker to end its solvers and leave; then it is made sure of.
    fn end(&mut self) -> Option<ExitStatus> {
        let mut child = self.child.take()?;
        drop(child.stdin.take());
        while self.replies.recv_timeout(Duration::from_secs(2)).is_ok() {}
        system::end_group(&mut child)
    }

    fn crash(&mut self) -> Sample {
        let status = self
            .end()
            .map(|status| format!(" ({status})"))
            .unwrap_or_default();
        thread::sleep(POLL);
        let complaint = self
            .complaint
            .take()
            .filter(JoinHandle::is_finished)
            .and_then(|reader| reader.join().ok());
        Sample::failure(format!(
            "it crashed{status}{}",
            complaint.unwrap_or_default()
        ))
    }
}

impl Session for Process {
    fn sample(&mut self, request: Request) -> Sample {
        if self.send(&request).is_err() {
            return self.crash();
        }
        let started = Instant::now();
        loop {
            match self.replies.recv_timeout(POLL) {
                Ok(sample) => return sample,
                Err(RecvTimeoutError::Disconnected) => return self.crash(),
                Err(_) if self.limit.is_reached() => {
                    return Sample::without_answer(Status::Interrupted, None);
                }
                Err(_) if started.elapsed() > self.patience => {
                    return Sample::failure("its worker process stopped answering");
                }
                Err(_) => {}
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}
