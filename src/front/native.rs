//! Requests from a process that must outlive them: the work has a thread of its own, and is stopped at a
//! signal, at its time limit, and before it uses up the memory.

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::Venue;
use super::reply::{self, Kind, Refusal};
use super::request::{Request, Task};
use super::solving::Query;
use crate::cli::{Launch, run_command_line};
use crate::engines::Engines;
use crate::host::Workers;
use crate::host::supervise::TICK;
use crate::host::watchdog::unless_overdue;
use crate::host::whole_file::WholeFile;
use crate::limit::Limit;
use crate::memory::Budget;
use crate::problem::Solution;
use crate::search::threads::STACK_BYTES;
use crate::search::{Goal, lock};

/// Work that has to stop has this long to end by itself.
const GRACE: Duration = Duration::from_secs(1);
/// A search for solutions runs ahead of their reader by so many queens.
const QUEENS_AHEAD: usize = 1 << 11;

/// Runs the command line, or a worker of a comparison, and gives the exit code.
pub fn main(words: Vec<OsString>, workers: Workers) -> u8 {
    let engines = Engines::default();
    match Workers::serve(&engines) {
        Some(code) => u8::from(code != ExitCode::SUCCESS),
        None => run_command_line(engines, Launch { words, workers }),
    }
}

/// Writes a file whole or not at all.
pub fn write_file(path: &Path, text: &str) -> Result<(), String> {
    WholeFile::create(path)
        .and_then(|file| file.write_whole(text.as_bytes()))
        .map_err(|error| error.to_string())
}

/// The reply in JSON. `poll` is called many times a second; an error of it stops the work, and is passed on.
pub fn answer<E>(
    request: &str,
    workers: Workers,
    mut poll: impl FnMut() -> Result<(), E>,
) -> Result<String, E> {
    let (request, venue) = match Request::parse(request) {
        Ok(request) => (
            request,
            Venue {
                workers: Some(workers),
                ..Venue::default()
            },
        ),
        Err(refusal) => return Ok(reply::to_json(Err(refusal))),
    };
    // The limit of a comparison, or of a class, is on each of its runs.
    let limit = venue.limit.within(
        request
            .timeout()
            .ok()
            .flatten()
            .filter(|_| ![Task::Compare, Task::Mark].contains(&request.task)),
    );
    let (mut budget, mut polled, mut is_too_large) = (Budget::default(), Ok(()), false);
    let is_due = || {
        if !limit.is_cancelled() {
            (polled, is_too_large) = (poll(), budget.is_spent());
        }
        if polled.is_err() || is_too_large {
            limit.cancel();
        }
        limit.is_reached()
    };
    let result = unless_overdue(is_due, GRACE, STACK_BYTES, move || {
        guarded(|| venue.answer(&request))
    });
    polled?;
    let result = if is_too_large {
        Err(Refusal::out_of_memory())
    } else {
        result.unwrap_or_else(|| Err(Refusal::out_of_time()))
    };
    Ok(reply::to_json(result))
}

fn guarded<T>(work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    panic::catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Refusal::new(Kind::Fault, "the engine crashed")))
}

/// A search that goes on only as its solutions are taken, and ends when it is dropped.
pub struct Solutions {
    found: Mutex<Receiver<Result<Solution, Refusal>>>,
    budget: Mutex<Budget>,
    limit: Limit,
}

/// What a search has for its reader.
pub enum Next {
    /// The row and the column of each piece, from 1.
    Solution(Vec<(u64, u64)>),
    /// Nothing as yet.
    Pending,
    /// There is no other solution.
    End,
    /// There may be others. It holds the reason, as a reply in JSON.
    Refusal(String),
}

impl Solutions {
    /// An error is a reply in JSON.
    pub fn start(request: &str) -> Result<Self, String> {
        Request::parse(request)
            .and_then(|request| Self::of(&request))
            .map_err(refusal_in_json)
    }

    fn of(request: &Request) -> Result<Self, Refusal> {
        let venue = Venue::default();
        let limit = venue.limit.within(request.timeout()?);
        let search = Query::of(request, Goal::All, &venue, &limit)?;
        let ((sender, found), own_limit) = (
            mpsc::sync_channel(QUEENS_AHEAD / search.problem.n()),
            limit.clone(),
        );
        let work = move || {
            let pass_on = |solution| {
                sender
                    .send(Ok(solution))
                    .map_or(ControlFlow::Break(()), ControlFlow::Continue)
            };
            if let Err(refusal) =
                guarded(|| Refusal::unless_complete(&search.list(&own_limit, pass_on)))
            {
                let _ = sender.send(Err(refusal));
            }
        };
        std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(work)
            .map_err(|_| Refusal::out_of_memory())?;
        Ok(Self {
            found: Mutex::new(found),
            budget: Mutex::default(),
            limit,
        })
    }

    /// Waits only briefly, so that the caller can look for signals.
    pub fn next(&self) -> Next {
        let received = lock(&self.found).recv_timeout(TICK);
        match received {
            Ok(Ok(solution)) => Next::Solution(
                solution
                    .queens()
                    .map(|square| (square.row.number(), square.col.number()))
                    .collect(),
            ),
            Ok(Err(_)) if self.limit.is_cancelled() => {
                Next::Refusal(refusal_in_json(Refusal::out_of_memory()))
            }
            Ok(Err(refusal)) => Next::Refusal(refusal_in_json(refusal)),
            Err(RecvTimeoutError::Disconnected) => Next::End,
            Err(RecvTimeoutError::Timeout) => {
                if lock(&self.budget).is_spent() {
                    self.limit.cancel();
                }
                Next::Pending
            }
        }
    }
}

fn refusal_in_json(refusal: Refusal) -> String {
    reply::to_json(Err(refusal))
}

impl Drop for Solutions {
    fn drop(&mut self) {
        self.limit.cancel();
    }
}
