//! Marks a class: every submission at every size, each run in a worker of its own, several at a time.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use itertools::Itertools;

use super::submission::{FILE, Kind, Order, Report, Sizing, text_of};
use super::{SolverCommand, Workers};
use crate::analysis::grading::{Grade, Graded, Mark};
use crate::formats::text::Source;
use crate::host::files::name_of;
use crate::problem::Problem;
use crate::search::{Goal, Limit};
use crate::words::quoted;

pub(crate) struct Assignment {
    /// One for each size.
    pub(crate) problems: Vec<Problem>,
    pub(crate) run: Option<SolverCommand>,
    pub(crate) goal: Goal,
    pub(crate) up_to_symmetry: bool,
    /// For each run.
    pub(crate) timeout: Duration,
    pub(crate) threads: NonZeroUsize,
    pub(crate) workers: Workers,
}

/// The class cannot be marked here. It is no student's fault.
#[derive(Debug, thiserror::Error)]
pub(crate) enum MarkError {
    #[error("the command does not name the submission; put {FILE} in it")]
    NoFile,
    #[error("{0}")]
    CannotRun(String),
    #[error(
        "{} fails on a submission that is right ({remark}); repair it, or give another command\n{details}",
        quoted(program)
    )]
    Broken {
        program: String,
        remark: String,
        details: String,
    },
}

impl Assignment {
    /// Passes on the marks in the order of the files, until `each` breaks or the limit is reached.
    pub(crate) fn mark(
        &self,
        files: &[PathBuf],
        limit: &Limit,
        mut each: impl FnMut(Mark) -> ControlFlow<()>,
    ) -> Result<(), MarkError> {
        let run = self.run.as_ref().map(words_of).transpose()?;
        let plans = files
            .iter()
            .map(|file| self.orders(file, run.as_deref()))
            .collect_vec();
        let orders = plans.iter().flatten().flatten().cloned().collect_vec();
        self.try_solvers(&orders, limit)?;
        self.with_reports(&orders, limit, |reports| {
            for (file, plan) in files.iter().zip(plans) {
                let mark = match plan {
                    Ok(orders) => {
                        let own = reports.take(orders.len()).collect::<Result<Vec<_>, _>>();
                        mark_of(file, &orders[0], own.map_err(MarkError::CannotRun)?)
                    }
                    Err(mark) => mark,
                };
                if limit.is_reached() || each(mark).is_break() {
                    break;
                }
            }
            Ok(())
        })
    }

    /// The runs of a file, or its mark if it has none.
    fn orders(&self, file: &Path, run: Option<&[String]>) -> Result<Vec<Order>, Mark> {
        let unrun = |remark: String, error| Mark {
            file: name_of(file),
            runs: vec![Graded::new(Grade::Unknown, remark)],
            is_fixed: false,
            error,
        };
        let unreadable =
            |error: crate::InputError| unrun(error.flaw().to_string(), Some(error.to_string()));
        Source::open(file).map_err(unreadable)?;
        let no_way = || {
            unrun(
                "there is no usual way to run such a file; give a command".to_owned(),
                None,
            )
        };
        let (kind, command) = Kind::of(file, run).ok_or_else(no_way)?;
        let size = kind.size(&if kind.is_model() {
            text_of(file).map_err(unreadable)?
        } else {
            String::new()
        });
        let sizes = self.problems.iter().map(Problem::n).sorted().dedup();
        let order = |n| Order {
            file: std::path::absolute(file).unwrap_or(file.to_owned()).into(),
            kind,
            command: command.clone(),
            size: size.clone(),
            problems: self
                .problems
                .iter()
                .map(|problem| problem.parts().clone())
                .collect(),
            n,
            goal: self.goal,
            up_to_symmetry: self.up_to_symmetry,
            timeout: self.timeout,
        };
        Ok(sizes
            .take(if matches!(size, Sizing::Fixed(_)) {
                1
            } else {
                usize::MAX
            })
            .map(order)
            .collect())
    }

    /// Each solver has to get a right submission right, before it may judge any other.
    fn try_solvers(&self, orders: &[Order], limit: &Limit) -> Result<(), MarkError> {
        let cannot = |error: std::io::Error| {
            MarkError::CannotRun(format!("cannot write a temporary file: {error}"))
        };
        let (folder, mut samples) = (tempfile::tempdir().map_err(cannot)?, Vec::new());
        for order in orders.iter().unique_by(|order| order.kind) {
            let Some((name, text)) = order.kind.sample() else {
                continue;
            };
            std::fs::write(folder.path().join(name), text).map_err(cannot)?;
            samples.push(Order {
                file: folder.path().join(name).into(),
                size: order.kind.size(text),
                problems: vec![Problem::plain(1).parts().clone()],
                n: 1,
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
                } = report.map_err(MarkError::CannotRun)?.graded;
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

    /// `take` gets the reports in order. Once it returns, no more runs start.
    fn with_reports<T>(
        &self,
        orders: &[Order],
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
                // With fewer threads it only takes longer.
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

/// Each run is in a folder of its own, so the files that the command names get their whole paths.
fn words_of(command: &SolverCommand) -> Result<Vec<String>, MarkError> {
    command
        .text
        .contains(FILE)
        .then_some(())
        .ok_or(MarkError::NoFile)?;
    let whole = |(position, word): (usize, &String)| {
        let is_file =
            Path::new(word).is_file() && (position > 0 || word.contains(std::path::is_separator));
        let path = is_file.then(|| {
            std::path::absolute(word)
                .ok()?
                .into_os_string()
                .into_string()
                .ok()
        });
        path.flatten().unwrap_or_else(|| word.clone())
    };
    Ok([&command.program]
        .into_iter()
        .chain(&command.arguments)
        .enumerate()
        .map(whole)
        .collect())
}

/// A program that solves one and the same size, whatever it is asked for, is written for that size.
fn mark_of(file: &Path, order: &Order, reports: Vec<Report>) -> Mark {
    let solved = reports
        .iter()
        .map(|report| report.elsewhere.as_ref().unwrap_or(&report.graded));
    let only = solved
        .clone()
        .next()
        .filter(|_| reports.len() > 1 && solved.map(|graded| graded.n).all_equal())
        .cloned();
    Mark {
        file: name_of(file),
        is_fixed: only.is_some() || matches!(order.size, Sizing::Fixed(_)),
        runs: only.map_or_else(
            || reports.into_iter().map(|report| report.graded).collect(),
            |only| vec![only],
        ),
        error: None,
    }
}
