//! Requests from a process that goes on after them, such as Python. The work is stopped at a
//! signal, at its time limit, and before it uses up the memory.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::process::ExitCode;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::listener::ReplyListener;
use super::reply::{self, out_of_memory};
use super::request::{Request, Task};
use super::{dispatch, solving, wording};
use crate::cli::{Launch, run_command_line};
use crate::commands::supervisor::{Runtime, Supervisor};
use crate::commands::{CommandError, Context, ErrorKind, check_complete, solve};
use crate::engines::Engines;
use crate::host::Workers;
use crate::host::whole_file::WholeFile;
use crate::limit::Limit;
use crate::memory::Budget;
use crate::problem::Solution;
use crate::report::solutions::SolutionStream;
use crate::search::lock;

/// Work that has to stop gets this long to end by itself.
const GRACE: Duration = Duration::from_secs(1);

/// Runs the command line, or a worker of a comparison, and returns the exit code.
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

/// Returns the reply in JSON. `poll` is called many times a second; its error stops the work, and
/// is passed on.
pub fn answer<E>(
    request: &str,
    workers: Workers,
    mut poll: impl FnMut() -> Result<(), E>,
) -> Result<String, E> {
    let mut polled = Ok(());
    let reply = answer_until(request, workers, &mut || {
        polled = poll();
        polled.is_err()
    });
    polled.map(|()| reply)
}

fn answer_until(
    request: &str,
    workers: Workers,
    is_interrupted: &mut dyn FnMut() -> bool,
) -> String {
    let request = match Request::parse(request) {
        Ok(request) => request,
        Err(error) => return error_in_json(error),
    };
    let news = Arc::new(ReplyListener::default());
    let context = Context {
        workers: Some(workers),
        ..news.context(Runtime::Embedded, wording::python)
    };
    // In a comparison or a class, the time limit is for each run.
    let timeout = request
        .timeout()
        .ok()
        .flatten()
        .filter(|_| ![Task::Compare, Task::Mark].contains(&request.task));
    let limit = context.limit.within(timeout);
    let supervisor = Supervisor::start(Runtime::Embedded, GRACE, move |_| {
        let answered = panic::catch_unwind(AssertUnwindSafe(|| {
            dispatch::answer(&request, &context, &news)
        }));
        answered.unwrap_or_else(|_| Err(CommandError::new(ErrorKind::Failed, "the engine crashed")))
    });
    let mut budget = Budget::default();
    let mut is_too_large = false;
    let result = supervisor.wait(|| {
        if !limit.is_cancelled() {
            is_too_large = budget.is_spent();
            if is_too_large || is_interrupted() {
                limit.cancel();
            }
        }
        limit.is_reached()
    });
    let result = if is_too_large {
        Err(out_of_memory())
    } else {
        result.unwrap_or_else(|| Err(CommandError::out_of_time()))
    };
    reply::to_json(result, wording::python)
}

fn error_in_json(error: CommandError) -> String {
    reply::to_json(Err(error), wording::python)
}

/// A search that goes on only as its solutions are taken, and ends when it is dropped.
pub struct Solutions {
    state: Mutex<SolutionsState>,
    limit: Limit,
}

struct SolutionsState {
    search: solve::Answer,
    unread: VecDeque<Solution>,
    budget: Budget,
}

/// The next result of a search.
pub enum Next {
    /// The row and the column of each piece, from 1.
    Solution(Vec<(u64, u64)>),
    /// No result yet.
    Pending,
    /// There is no other solution.
    End,
    /// The search ended early, so there may be other solutions. This holds the reason, as a reply
    /// in JSON.
    Error(String),
}

impl Solutions {
    /// Starts the search. An error is a reply in JSON.
    pub fn start(request: &str) -> Result<Self, String> {
        let context =
            Arc::new(ReplyListener::default()).context(Runtime::Embedded, wording::python);
        let search = Request::parse(request)
            .and_then(|request| solving::start_solving(&request, u64::MAX, &context));
        let state = SolutionsState {
            search: search.map_err(error_in_json)?,
            unread: VecDeque::new(),
            budget: Budget::default(),
        };
        Ok(Self {
            state: Mutex::new(state),
            limit: context.limit,
        })
    }

    /// Waits only briefly, so that the caller can look for signals.
    pub fn next(&self) -> Next {
        let mut state = lock(&self.state);
        if state.unread.is_empty() {
            let Some(batch) = state.search.next_batch() else {
                return match check_complete(&state.search.record()) {
                    Ok(()) => Next::End,
                    Err(_) if self.limit.is_cancelled() => {
                        Next::Error(error_in_json(out_of_memory()))
                    }
                    Err(error) => Next::Error(error_in_json(error)),
                };
            };
            if batch.is_empty() && state.budget.is_spent() {
                self.limit.cancel();
            }
            state.unread = batch.into();
        }
        let squares = |solution: Solution| {
            solution
                .queens()
                .map(|square| (square.row.number(), square.col.number()))
                .collect()
        };
        state
            .unread
            .pop_front()
            .map_or(Next::Pending, |solution| Next::Solution(squares(solution)))
    }
}

impl Drop for Solutions {
    fn drop(&mut self) {
        self.limit.cancel();
    }
}
