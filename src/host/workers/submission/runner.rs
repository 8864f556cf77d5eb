//! Runs one process of a submission or its solver, confined, with limits on time, memory and
//! output.

use std::cell::Cell;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use itertools::Itertools;

use super::confinement::Rights;
use super::kind::FILE;
use super::memory_watch::{MAX_PROCESSES, MemoryWatch};
use super::order::{MarkingJob, RunError};
use crate::analysis::grading::{Grade, Graded};
use crate::formats::text::Source;
use crate::host::workers::child::{self, ProgramError};
use crate::host::workers::command::SolverCommand;
use crate::host::workers::inputs::Inputs;
use crate::limit::Limit;
use crate::message::{Hint, Message, text};
use crate::problem::Problem;
use crate::search::Options;
use crate::words::memory_in_words;
use crate::words::{printable, quoted};

const MAX_OUTPUT_BYTES: u64 = 64 << 20;
const MEMORY_CHECK_INTERVAL: Duration = Duration::from_millis(10);

/// What programs print when Landlock denies them something. The kernel itself does not tell us.
const DENIALS: [&str; 5] = [
    "permission denied",
    "permissionerror",
    "accessdenied",
    "operation not permitted",
    "eacces",
];
/// What Python, MiniZinc and clingo print when they cannot read a file that a submission includes.
const MISSING_INCLUDES: [&str; 3] = ["No module named", "Cannot open file", "could not be opened"];

pub(super) struct Runner<'a> {
    pub(super) order: &'a MarkingJob,
    /// Holds the folder of inputs, and a scratch folder for each run.
    folder: &'a Path,
    runs: Cell<usize>,
}

/// What a process printed, and how it ended.
pub(super) struct Output {
    pub(super) text: String,
    pub(super) errors: String,
    pub(super) status: ExitStatus,
    /// A remark, if the process seems to have been denied something.
    pub(super) denial: Option<Message>,
}

impl<'a> Runner<'a> {
    pub(super) fn new(order: &'a MarkingJob, folder: &'a Path) -> Self {
        Self {
            order,
            folder,
            runs: Cell::new(0),
        }
    }

    /// Submissions may only read this folder. Otherwise one could leave a link in it for us to
    /// write through.
    fn inputs_folder(&self) -> Result<PathBuf, RunError> {
        new_folder(self.folder.join("inputs"))
    }

    /// Writes a file that the next run may read, and returns its path.
    pub(super) fn write_input(&self, name: &str, text: &str) -> Result<PathBuf, RunError> {
        let path = self.inputs_folder()?.join(name);
        fs::write(&path, text).map_err(setup_error)?;
        Ok(path)
    }

    /// Runs a command to its end. Its placeholders stand for `file` and for the parts of `problem`.
    pub(super) fn run(
        &self,
        words: &[String],
        file: &Path,
        problem: &Problem,
    ) -> Result<Output, RunError> {
        let limit = self.order.limit();
        let mut command = self.command(words, file, problem, &limit)?;
        let read = |mut source: Source<'_>| {
            let text = source.whole_or_empty(MAX_OUTPUT_BYTES);
            if text.as_ref().is_err_and(|error| !error.was_stopped()) {
                limit.cancel();
            }
            Some(text)
        };
        let (ran, excess) =
            self.watching_memory(&limit, || child::run(&mut command, &limit, read))?;
        let (finished, text) =
            ran.map_err(|program_error| self.cannot_start(&words[0], program_error))?;
        match (excess, text, finished.exit) {
            (Some(remark), ..) => Err(Graded::new(Grade::Failed, remark).into()),
            (_, Some(Err(error)), _) if !error.was_stopped() => {
                Err(Graded::new(Grade::Failed, error.message()).into())
            }
            (_, Some(Ok(text)), Some(status)) => Ok(Output {
                denial: self.denial(&finished.errors, &finished.head),
                errors: finished
                    .errors
                    .replace(&*file.to_string_lossy(), &self.order.file.to_string_lossy()),
                text: text.0,
                status,
            }),
            _ => Err(self.timeout()),
        }
    }

    fn command(
        &self,
        words: &[String],
        file: &Path,
        problem: &Problem,
        limit: &Limit,
    ) -> Result<Command, RunError> {
        let template = SolverCommand::of_words(words);
        let inputs_folder = self.inputs_folder()?;
        let options = Options::default();
        let mut inputs = Inputs::new(problem, &options, &inputs_folder, limit.clone());
        let (arguments, input) = inputs
            .with_size(&template)
            .map_err(|program_error| self.cannot_start(&words[0], program_error))?;
        let with_file = |word: OsString| match word.to_str() {
            Some(word) => {
                Itertools::intersperse(word.split(FILE).map(OsString::from), file.into()).collect()
            }
            None => word,
        };
        let scratch = new_folder(
            self.folder
                .join(format!("run-{}", self.runs.replace(self.runs.get() + 1))),
        )?;
        let mut command = Command::new(with_file(template.program.into()));
        command
            .args(arguments.into_iter().map(with_file))
            .stdin(input)
            .current_dir(&scratch);
        if let Some(confinement) = &self.order.confinement {
            let rights = Rights {
                also_readable: [file, &inputs_folder],
                scratch: &scratch,
                max_file_bytes: self.order.max_memory,
            };
            confinement
                .apply(&mut command, &rights)
                .map_err(setup_error)?;
        }
        Ok(command)
    }

    /// Runs `work`, and cancels `limit` if its processes use too much memory. In that case it also
    /// returns a remark.
    fn watching_memory<T>(
        &self,
        limit: &Limit,
        work: impl FnOnce() -> T,
    ) -> Result<(T, Option<Message>), RunError> {
        let max_memory = self.order.max_memory;
        let mut watch = MemoryWatch::new();
        let (running, has_ended) = mpsc::channel::<()>();
        let keep_watch = move || {
            while has_ended.recv_timeout(MEMORY_CHECK_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let usage = watch.usage();
                if usage.bytes > max_memory {
                    limit.cancel();
                    let allowed = memory_in_words(max_memory);
                    return Some(
                        text(format!("it used more than {allowed} of memory; "))
                            + Hint::MaxMemory
                            + " allows more",
                    );
                } else if usage.processes > MAX_PROCESSES {
                    limit.cancel();
                    return Some(text(format!(
                        "it ran more than {MAX_PROCESSES} processes at once"
                    )));
                }
            }
            None
        };
        thread::scope(|scope| {
            let watcher = thread::Builder::new()
                .spawn_scoped(scope, keep_watch)
                .map_err(setup_error)?;
            let result = work();
            drop(running);
            Ok((result, watcher.join().unwrap_or_default()))
        })
    }

    fn denial(&self, errors: &str, output: &str) -> Option<Message> {
        self.order.confinement.as_ref()?;
        let printed = format!("{errors}{output}").to_lowercase();
        let is_beside_submission = |name: &str| {
            let path = Path::new(&self.order.file).with_file_name("").join(name);
            !name.is_empty() && (path.exists() || path.with_extension("py").exists())
        };
        let names_hidden_file = MISSING_INCLUDES.iter().any(|phrase| {
            let name = errors
                .split_once(phrase)
                .and_then(|(_, rest)| rest.trim_start_matches(':').split_whitespace().next());
            name.is_some_and(|name| {
                is_beside_submission(name.trim_end_matches('.').trim_matches('\''))
            })
        });
        if errors.contains("File too large") {
            Some(
                text("it wrote a file larger than the memory limit; ")
                    + Hint::MaxMemory
                    + " allows more",
            )
        } else if names_hidden_file || DENIALS.iter().any(|phrase| printed.contains(phrase)) {
            Some(
                text("it was denied access outside its scratch folder; ")
                    + Hint::AllowRead
                    + " lets it read a file, and "
                    + Hint::Unconfined
                    + " lets it do anything",
            )
        } else {
            None
        }
    }

    fn cannot_start(&self, program: &str, program_error: ProgramError) -> RunError {
        match program_error {
            ProgramError::Timeout => self.timeout(),
            // It may be compiled for another system, or name an interpreter that it may not read.
            ProgramError::Failed(_) if program == FILE => RunError::unknown(
                text("this file cannot be started here; ")
                    + Hint::Run
                    + " gives a command for it, and "
                    + Hint::AllowRead
                    + " lets it read its interpreter",
            ),
            ProgramError::Unsupported(reason) => RunError::unknown(reason),
            ProgramError::Failed(reason)
            | ProgramError::GaveUp(reason)
            | ProgramError::InvalidBoard(reason) => {
                RunError::Setup(format!("{}: {reason}", quoted(program)))
            }
        }
    }

    fn timeout(&self) -> RunError {
        let limit = humantime::format_duration(self.order.timeout);
        Graded::new(Grade::Timeout, format!("it did not finish within {limit}")).into()
    }
}

impl Output {
    /// The verdict on a run that ended with an error. It is `unknown` if this machine may be the
    /// cause.
    pub(super) fn failure(&self) -> Graded {
        let message = if self.errors.trim().is_empty() {
            &self.text
        } else {
            &self.errors
        };
        let graded = if let Some(denial) = self.denial.clone() {
            Graded::new(Grade::Unknown, denial)
        } else if self.errors.contains("ModuleNotFoundError") {
            Graded::new(
                Grade::Unknown,
                "it needs a module that is not installed here",
            )
        } else {
            Graded::new(Grade::Failed, format!("it ended with {}", self.status))
        };
        graded.with_details(first_lines(message))
    }
}

fn new_folder(path: PathBuf) -> Result<PathBuf, RunError> {
    fs::create_dir_all(&path).map_err(setup_error)?;
    Ok(path)
}

fn setup_error(error: std::io::Error) -> RunError {
    RunError::Setup(format!("cannot prepare a run: {error}"))
}

/// The first lines of a message, and its last line, where a traceback has the cause.
pub(super) fn first_lines(message: &str) -> String {
    let mut lines = message
        .lines()
        .filter(|line| !line.trim().is_empty())
        .collect_vec();
    if lines.len() > 7 {
        lines.splice(5..lines.len() - 1, ["..."]);
    }
    let shorten = |line: &&str| {
        printable(
            &line
                .replace('\t', "  ")
                .chars()
                .take(200)
                .collect::<String>(),
        ) + "\n"
    };
    lines.iter().map(shorten).collect()
}
