//! Worker processes, seen from `compare`. The worker is this very program, so that a user's own
//! engines are isolated just as ours are: a crash costs one row, and memory is measured for each.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::protocol::{Job, REPLY_MARK, Request, Runner, Sample, WORKER_COMMAND};
use super::schedule::{Executor, Session};
use super::system;
use crate::search::{Limit, Status};
use crate::words::printable;

/// How long past the time limit a worker may stay silent. It keeps the limit itself, but it may have a
/// gigabyte of a solver's output to read.
const SILENCE: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(20);

pub(crate) struct Processes {
    pub(crate) limit: Limit,
}

impl Executor for Processes {
    fn start(&self, job: Job) -> Result<Box<dyn Session>, String> {
        match Process::start(job, self.limit.clone()) {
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
    fn start(mut job: Job, limit: Limit) -> io::Result<Self> {
        let scratch =
            matches!(job.runner, Runner::Solver(_)).then(|| TempDir::with_prefix("queens-")).transpose()?;
        job.scratch = scratch.as_ref().map(|folder| folder.path().to_owned()).unwrap_or_default();
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(WORKER_COMMAND).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = system::in_own_group(&mut command).spawn()?;
        let (stdout, stderr) =
            child.stdout.take().zip(child.stderr.take()).ok_or(io::ErrorKind::BrokenPipe)?;

        let (sender, replies) = mpsc::channel();
        let patience = job.timeout.saturating_add(SILENCE);
        let mut process =
            Self { child: Some(child), replies, complaint: None, patience, limit, _scratch: scratch };
        thread::Builder::new().spawn(move || {
            let lines = BufReader::new(stdout).split(b'\n').map_while(Result::ok);
            let mut samples = lines
                .filter_map(|line| serde_json::from_slice(line.strip_prefix(REPLY_MARK.as_bytes())?).ok());
            samples.all(|sample| sender.send(sample).is_ok())
        })?;
        process.complaint = Some(thread::Builder::new().spawn(|| first_line(stderr))?);
        process.send(&job)?;
        Ok(process)
    }

    fn send(&mut self, message: &impl serde::Serialize) -> io::Result<()> {
        let stdin =
            self.child.as_mut().and_then(|child| child.stdin.as_mut()).ok_or(io::ErrorKind::BrokenPipe)?;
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
        let status = self.end().map(|status| format!(" ({status})")).unwrap_or_default();
        thread::sleep(POLL);
        let complaint =
            self.complaint.take().filter(JoinHandle::is_finished).and_then(|reader| reader.join().ok());
        Sample::failure(format!("it crashed{status}{}", complaint.unwrap_or_default()))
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

/// Reads a stream to its end, and returns its first line as the tail of a sentence, or nothing.
pub(super) fn first_line(mut stream: impl Read) -> String {
    let mut start = Vec::new();
    let _ = stream
        .by_ref()
        .take(200)
        .read_to_end(&mut start)
        .and_then(|_| io::copy(&mut stream, &mut io::sink()));
    let start = String::from_utf8_lossy(&start);
    start
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty())
        .map(|line| format!(": {}", printable(line)))
        .unwrap_or_default()
}
