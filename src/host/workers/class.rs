//! Marks a class: every submission at every size, each run in a worker of its own, several at a
//! time.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use itertools::Itertools;

use super::command::SolverCommand;
use super::process::Workers;
use super::submission::{FILE, Installations, MarkingJob, Report, SubmissionKind, check_support};
use crate::analysis::grading::{Grade, Graded, MIN_FIXED_SIZE, Mark};
use crate::formats::text::Source;
use crate::host::files::{extension_among, name_of};
use crate::host::roster::Entry;
use crate::message::{Hint, Message, command_line, text};
use crate::problem::Problem;
use crate::search::{Goal, Limit};
use crate::words::quoted;

pub(crate) struct Assignment {
    /// Whether the user chose the sizes, or a puzzle. If not, a submission for one size is judged
    /// at that size.
    pub(crate) sizes_are_chosen: bool,
    /// The file or the folder that holds the problems. Submissions may not read it.
    pub(crate) problem_path: Option<PathBuf>,
    pub(crate) is_confined: bool,
    /// What confined submissions may read besides their own files.
    pub(crate) allow_read: Vec<PathBuf>,
    /// The memory limit for each run, in bytes.
    pub(crate) max_memory: u64,
    pub(crate) run: Option<SolverCommand>,
    pub(crate) goal: Goal,
    pub(crate) up_to_symmetry: bool,
    /// The time limit for each run.
    pub(crate) timeout: Duration,
    pub(crate) threads: NonZeroUsize,
    pub(crate) workers: Workers,
}

/// The class cannot be marked on this machine. No student is at fault.
#[derive(Debug)]
pub(crate) enum MarkError {
    NoFile,
    CannotRun(String),
    CannotConfine(&'static str),
    NothingToAllow(PathBuf),
    Broken {
        program: String,
        remark: Message,
        details: String,
    },
}

impl MarkError {
    pub(crate) fn message(self) -> Message {
        match self {
            Self::NoFile => text(format!(
                "the command does not name the submission; put {FILE} in it"
            )),
            Self::CannotRun(cause) => text(cause),
            Self::CannotConfine(cause) => {
                text(format!(
                    "submissions cannot be confined here, because {cause}, so none was run. Mark them on Linux 6.2 or later. Or add "
                )) + Hint::Unconfined
                    + " to run them with your full rights, which is safe only in a container or virtual machine that holds nothing else"
            }
            Self::NothingToAllow(path) => {
                text(format!("{} does not exist; check ", name_of(&path))) + Hint::AllowRead
            }
            Self::Broken {
                program,
                remark,
                details,
            } => {
                let cause = text(quoted(&program))
                    + " fails on a submission that is known to be correct ("
                    + remark
                    + ")";
                cause
                    + "; repair it, give another command, or use "
                    + Hint::AllowRead
                    + format!(" if it needs more files\n{details}")
            }
        }
    }
}

impl Assignment {
    /// Passes on the marks in the order of the files, until `each` breaks or the limit is reached.
    pub(crate) fn mark(
        &self,
        entries: &[Entry],
        limit: &Limit,
        mut each: impl FnMut(Mark) -> ControlFlow<()>,
    ) -> Result<(), MarkError> {
        let run = self.run.as_ref().map(words_of).transpose()?;
        let mut plans = entries
            .iter()
            .map(|entry| self.orders(entry, run.as_deref()))
            .collect_vec();
        if self.is_confined {
            self.confine(entries, plans.iter_mut().flatten().flatten())?;
        }
        let orders = plans.iter().flatten().flatten().cloned().collect_vec();
        self.try_solvers(&orders, limit)?;
        self.with_reports(&orders, limit, |reports| {
            for (entry, plan) in entries.iter().zip(plans) {
                let mark = match plan {
                    Ok(orders) => {
                        let own = reports.take(orders.len()).collect::<Result<Vec<_>, _>>();
                        self.mark_of(&entry.file, own.map_err(MarkError::CannotRun)?)
                    }
                    Err(mark) => *mark,
                };
                if limit.is_reached() || each(mark).is_break() {
                    break;
                }
            }
            Ok(())
        })
    }

    /// Returns the work for one file, or its mark if it cannot be run. The sizes of a program run
    /// in parallel. The sizes of a model run one after the other, because together they confirm
    /// which of its constants is the size.
    fn orders(&self, entry: &Entry, run: Option<&[String]>) -> Result<Vec<MarkingJob>, Box<Mark>> {
        let file = &entry.file;
        let problems = entry
            .problems
            .as_ref()
            .map_err(|error| Mark::unread(error.clone()))?;
        Source::open(file).map_err(Mark::unread)?;
        let Some((kind, command)) = SubmissionKind::of(
            file,
            run,
            problems.iter().any(|problem| !problem.size().is_square()),
        ) else {
            let remark =
                text("queens does not know how to run this kind of file; give a command with ")
                    + Hint::Run;
            return Err(self
                .mark_of(
                    file,
                    vec![Report::of_sizes(vec![Graded::new(Grade::Unknown, remark)])],
                )
                .into());
        };
        let order = |problems: &[Problem]| MarkingJob {
            file: std::path::absolute(file).unwrap_or(file.to_owned()).into(),
            kind,
            command: command.clone(),
            problems: problems.to_vec(),
            sizes_are_chosen: self.sizes_are_chosen,
            goal: self.goal,
            up_to_symmetry: self.up_to_symmetry,
            timeout: self.timeout,
            max_memory: self.max_memory,
            confinement: None,
        };
        Ok(problems
            .chunks(if kind.is_program() { 1 } else { usize::MAX })
            .map(order)
            .collect())
    }

    fn confine<'a>(
        &self,
        entries: &[Entry],
        orders: impl Iterator<Item = &'a mut MarkingJob>,
    ) -> Result<(), MarkError> {
        let real = |path: &PathBuf| {
            path.canonicalize()
                .map_err(|_| MarkError::NothingToAllow(path.clone()))
        };
        let allowed: Vec<PathBuf> = self.allow_read.iter().map(real).try_collect()?;
        let problems = self
            .problem_path
            .iter()
            .map(|path| {
                if path.is_dir() {
                    path.join("any")
                } else {
                    path.clone()
                }
            })
            .collect_vec();
        let class = entries.iter().map(|entry| &entry.file).chain(&problems);
        let mut installations = Installations::new(class.map(PathBuf::as_path), &allowed);
        // A formula is only read, so it needs no confinement.
        for order in orders.filter(|order| order.kind != SubmissionKind::Cnf) {
            check_support().map_err(MarkError::CannotConfine)?;
            order.confinement =
                Some(installations.confine(&mut order.command, Path::new(&order.file)));
        }
        Ok(())
    }

    /// Combines the reports into a mark. If a program always solves the same size, it is judged at
    /// that size, unless the user chose the sizes.
    fn mark_of(&self, file: &Path, reports: Vec<Report>) -> Mark {
        let solved = reports
            .iter()
            .filter_map(|report| report.at_other_size.as_ref().or(report.runs.first()));
        let only_size = solved
            .clone()
            .map(|graded| graded.size)
            .all_equal_value()
            .ok()
            .flatten();
        let ignores_size = reports.len() > 1
            && only_size.is_some_and(|size| size.side() >= MIN_FIXED_SIZE)
            && !self.sizes_are_chosen;
        let runs = if ignores_size {
            solved.take(1).cloned().collect()
        } else {
            reports
                .iter()
                .flat_map(|report| report.runs.clone())
                .collect()
        };
        let is_fixed = ignores_size || reports.iter().any(|report| report.is_fixed);
        Mark {
            file: name_of(file),
            runs,
            is_fixed,
            error: None,
            wording: command_line,
        }
    }

    /// Tests each solver on a model that is known to be correct, before any submission is marked
    /// with it.
    fn try_solvers(&self, orders: &[MarkingJob], limit: &Limit) -> Result<(), MarkError> {
        let cannot = |error: std::io::Error| {
            MarkError::CannotRun(format!("cannot write a temporary file: {error}"))
        };
        let folder = tempfile::tempdir().map_err(cannot)?;
        let mut samples = Vec::new();
        for order in orders.iter().unique_by(|order| order.kind) {
            let Some((name, text)) = order.kind.sample() else {
                continue;
            };
            std::fs::write(folder.path().join(name), text).map_err(cannot)?;
            // The data files of the user's command are for the students' models.
            let is_data = |word: &&String| {
                extension_among(Path::new(word), "dzn json mzn lp asp facts").is_some()
            };
            samples.push(MarkingJob {
                file: folder.path().join(name).into(),
                command: order
                    .command
                    .iter()
                    .filter(|word| !is_data(word))
                    .cloned()
                    .collect(),
                problems: vec![Problem::plain(1)],
                goal: Goal::All,
                timeout: self.timeout.max(Duration::from_secs(30)),
                ..order.clone()
            });
        }
        self.with_reports(&samples, limit, |reports| {
            for (sample, report) in samples.iter().zip(reports) {
                let Graded {
                    verdict,
                    remark,
                    details,
                    ..
                } = report
                    .map_err(MarkError::CannotRun)?
                    .runs
                    .pop()
                    .unwrap_or_default();
                if verdict != Grade::Correct && !limit.is_reached() {
                    return Err(MarkError::Broken {
                        program: sample.command[0].clone(),
                        remark,
                        details,
                    });
                }
            }
            Ok(())
        })
    }

    /// Runs the orders, and passes their reports to `take` in order. After `take` returns, no more
    /// runs start.
    fn with_reports<T>(
        &self,
        orders: &[MarkingJob],
        limit: &Limit,
        take: impl FnOnce(&mut dyn Iterator<Item = Result<Report, String>>) -> T,
    ) -> T {
        let (next, (sender, receiver)) = (&AtomicUsize::new(0), mpsc::channel());
        thread::scope(|scope| {
            for sender in vec![sender; self.threads.get().min(orders.len())] {
                let work = move || {
                    let taken = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                    let mut own = taken
                        .take_while(|&position| position < orders.len() && !limit.is_reached());
                    own.all(|position| {
                        sender
                            .send((position, self.workers.run(&orders[position], limit)))
                            .is_ok()
                    })
                };
                // If a thread cannot be started, the work only takes longer.
                let _ = thread::Builder::new().spawn_scoped(scope, work);
            }
            let mut early = BTreeMap::new();
            let taken = take(&mut (0..orders.len()).map_while(|wanted| {
                while !early.contains_key(&wanted) {
                    early.extend([receiver.recv().ok()?]);
                }
                early.remove(&wanted)
            }));
            next.store(orders.len(), Relaxed);
            taken
        })
    }
}

/// Returns the words of the command. Each run is in its own folder, so file names are replaced by
/// absolute paths.
fn words_of(command: &SolverCommand) -> Result<Vec<String>, MarkError> {
    command
        .text
        .contains(FILE)
        .then_some(())
        .ok_or(MarkError::NoFile)?;
    let whole = |(position, word): (usize, &String)| {
        let (option, value) = word.split_at(word.find('=').map_or(0, |sign| sign + 1));
        let path = Path::new(value);
        // A bare word is a program on the search path, or a solver's name, unless a file has that
        // name.
        let is_path = if value.contains(std::path::is_separator) {
            path.exists()
        } else {
            position > 0 && path.is_file()
        };
        match std::path::absolute(path) {
            Ok(absolute) if is_path => format!("{option}{}", absolute.display()),
            _ => word.clone(),
        }
    };
    Ok([&command.program]
        .into_iter()
        .chain(&command.arguments)
        .enumerate()
        .map(whole)
        .collect())
}
