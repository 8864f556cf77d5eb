//! Starts and controls worker processes, for a comparison or for marking a class.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, ExitCode, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use tempfile::TempDir;

use super::command::SolverCommand;
use super::encoder::TIME_FOR_NUMBERING;
use super::protocol::{Greeting, REPLY_MARK, WORKER_ARGUMENT, Work};
use super::submission::{MarkingJob, Report};
use super::system::{first_line, start_of};
use super::{system, worker};
use crate::analysis::grading::{Grade, Graded};
use crate::compare::Sweep;
use crate::compare::row_spec::{RowSpec, Runner, SampleRequest};
use crate::compare::sample::Sample;
use crate::compare::schedule::{Executor, Session};
use crate::engines::Engines;
use crate::search::{Limit, Status};

/// How long a worker may stay silent after the time limit. The worker enforces the limit itself, so
/// this is a last resort.
const SILENCE: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(20);

/// Says how a comparison starts a process for each row. With separate processes, a crash affects
/// only one row, the time limit always holds, and memory can be measured.
///
/// The process gets one extra argument, and must call [`Workers::serve`] with the same engines and
/// encodings. `examples/own_encoding.rs` shows how.
#[derive(Clone, Debug)]
pub struct Workers {
    /// `None` means the running program.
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

    /// If this process was started as a worker, does the work and returns the exit code. Call this
    /// at the start of `main`, and exit at once if it returns a code.
    #[must_use]
    pub fn serve(engines: &Engines) -> Option<ExitCode> {
        let is_worker = std::env::args_os()
            .skip(1)
            .next_back()
            .is_some_and(|last| last == WORKER_ARGUMENT);
        is_worker.then(|| worker::serve(engines).map_or(ExitCode::from(2), |()| ExitCode::SUCCESS))
    }

    fn start_one(&self) -> io::Result<Command> {
        // A program that never calls `serve` would start its own workers, which would start more,
        // without end.
        if std::env::args_os().any(|word| word == WORKER_ARGUMENT) {
            return Err(io::Error::other(
                "this process is itself a worker; call Workers::serve at the start of main",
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
        self.files.extend(command.file_digests());
        self.solvers.push((
            Runner::Solver(command.text.clone()),
            command.reads_clauses(),
        ));
        self
    }

    /// Adds a program that prints a count or a placement, as `compare --program` does. It needs
    /// [`Self::workers`].
    pub fn program(mut self, command: &SolverCommand) -> Self {
        self.files.extend(command.file_digests());
        self.solvers.push((
            Runner::Program(command.text.clone()),
            command.languages().contains(&"cnf"),
        ));
        self
    }

    /// Adds a program that prints a CNF, as `compare --encoder` does. It needs [`Self::workers`].
    pub fn encoder(mut self, command: &SolverCommand) -> Self {
        self.files.extend(command.file_digests());
        self.encoders.push(command.text.clone());
        self
    }
}

impl Executor for Workers {
    fn start(&self, spec: RowSpec, limit: &Limit) -> Result<Box<dyn Session>, String> {
        let time = spec.timeout;
        let has_scratch = !spec.runner.is_ours() || spec.encoder.is_some();
        Ok(Box::new(self.launch::<Sample>(
            Work::Row(Box::new(spec)),
            has_scratch,
            time,
            limit,
        )?))
    }
}

impl Workers {
    /// Runs a submission. An error means that marking failed, and must not become a student's mark.
    pub(super) fn run(&self, order: &MarkingJob, limit: &Limit) -> Result<Report, String> {
        // Each step has the time limit: a few at each size, and some more to confirm a model's
        // size.
        let steps = u32::try_from(12 * order.problems.len() + 20).unwrap_or(u32::MAX);
        let time = order.timeout.saturating_mul(steps);
        let mut process =
            self.launch(Work::Submission(Box::new(order.clone())), true, time, limit)?;
        process.reply().unwrap_or_else(|lost| {
            let remark = format!(
                "the worker process gave no verdict: {}",
                lost.unwrap_or_default()
            );
            Ok(Report::of_sizes(vec![
                Graded::new(Grade::Unknown, remark).at(order.problems[0].size()),
            ]))
        })
    }

    /// `time` is how long an answer may take.
    fn launch<R: DeserializeOwned + Send + 'static>(
        &self,
        work: Work,
        has_scratch: bool,
        time: Duration,
        limit: &Limit,
    ) -> Result<Process<R>, String> {
        let started = self
            .start_one()
            .and_then(|command| Process::start(command, work, has_scratch, time, limit.clone()));
        started.map_err(|error| format!("cannot start a worker process: {error}"))
    }
}

struct Process<R> {
    /// `None` after the worker has been ended.
    child: Option<Child>,
    replies: mpsc::Receiver<R>,
    complaint: Option<JoinHandle<String>>,
    patience: Duration,
    limit: Limit,
    _scratch: Option<TempDir>,
}

impl<R> Process<R> {
    fn start(
        mut command: Command,
        work: Work,
        has_scratch: bool,
        time: Duration,
        limit: Limit,
    ) -> io::Result<Self>
    where
        R: DeserializeOwned + Send + 'static,
    {
        let scratch = has_scratch
            .then(|| TempDir::with_prefix("queens-"))
            .transpose()?;
        let greeting = Greeting {
            work,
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
        let patience = time.saturating_add(SILENCE + TIME_FOR_NUMBERING);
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
        process.complaint = Some(thread::Builder::new().spawn(|| first_line(&start_of(stderr)))?);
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

    /// Ends the worker. Closing its input asks it to end its solvers and exit. After that it is
    /// killed, to be sure.
    fn end(&mut self) -> Option<ExitStatus> {
        let mut child = self.child.take()?;
        drop(child.stdin.take());
        while self.replies.recv_timeout(Duration::from_secs(2)).is_ok() {}
        system::end_group(&mut child)
    }

    fn crash(&mut self) -> String {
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
        format!("it crashed{status}{}", complaint.unwrap_or_default())
    }

    /// Waits for the next reply. The error says why there is none, unless the limit was reached.
    fn reply(&mut self) -> Result<R, Option<String>> {
        let started = Instant::now();
        loop {
            match self.replies.recv_timeout(POLL) {
                Ok(reply) => return Ok(reply),
                Err(RecvTimeoutError::Disconnected) => return Err(Some(self.crash())),
                Err(_) if self.limit.is_reached() => return Err(None),
                Err(_) if started.elapsed() > self.patience => {
                    return Err(Some("its worker process stopped answering".to_owned()));
                }
                Err(_) => {}
            }
        }
    }
}

impl Session for Process<Sample> {
    fn sample(&mut self, request: SampleRequest) -> Sample {
        let reply = self
            .send(&request)
            .map_err(|_| Some(self.crash()))
            .and_then(|()| self.reply());
        reply.unwrap_or_else(|lost| {
            lost.map_or(
                Sample::without_answer(Status::Interrupted, None),
                Sample::failure,
            )
        })
    }
}

impl<R> Drop for Process<R> {
    fn drop(&mut self) {
        self.end();
    }
}
