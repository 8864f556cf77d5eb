//! Solutions, written as they come.

use std::cell::RefCell;
use std::io::{self, Write};

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::error::RenderError;
use super::pages::{self, MAX_PICTURE_N};
use crate::analysis::{advice_on_rules, in_words};
use crate::compare::Record;
use crate::formats::drawing::can_draw;
use crate::formats::json::Document;
use crate::formats::placement::ListComment;
use crate::problem::symmetry::Symmetries;
use crate::problem::{Problem, Solution};
use crate::search::Status;
use crate::words::counted;

const MAX_PICTURES: usize = 1_000;

/// A search under way.
pub(crate) trait SolutionStream {
    /// Waits only briefly, so a batch may be empty. `None` once the search has ended.
    fn next_batch(&mut self) -> Option<Vec<Solution>>;
    fn record(&self) -> Record;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Boards,
    Lines,
    Json,
    Svg,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ListingError {
    #[error("a picture supports sizes up to n = {MAX_PICTURE_N}; use --format lines")]
    TooLarge,
    #[error("a picture can show up to {MAX_PICTURES} boards; add --limit")]
    TooMany,
    #[error(transparent)]
    Render(#[from] RenderError),
    #[error(transparent)]
    Write(#[from] io::Error),
}

pub(crate) struct Listing<'a> {
    problem: &'a Problem,
    pub(crate) layout: Layout,
    /// The symmetries, if each solution stands for its class.
    group: Option<Symmetries>,
}

impl<'a> Listing<'a> {
    pub(crate) fn new(
        problem: &'a Problem,
        layout: Layout,
        unique: bool,
    ) -> Result<Self, ListingError> {
        let layout = match layout {
            Layout::Svg if problem.size().side() > MAX_PICTURE_N => {
                return Err(ListingError::TooLarge);
            }
            Layout::Boards if !can_draw(problem) => Layout::Lines,
            layout => layout,
        };
        Ok(Self {
            problem,
            layout,
            group: unique.then(|| Symmetries::of(problem)),
        })
    }

    pub(crate) fn write(
        &self,
        feed: &mut dyn SolutionStream,
        out: impl Write,
    ) -> Result<(), ListingError> {
        let feed = RefCell::new(feed);
        let shared = RefCell::new(out);
        let mut out = Shared(&shared);
        // If a flush fails here, the final flush below also fails and reports it.
        let batches = std::iter::from_fn(|| {
            Shared(&shared)
                .flush()
                .ok()
                .and_then(|()| feed.borrow_mut().next_batch())
        });
        let solutions = batches.flatten().map(|solution| {
            (
                self.group.as_ref().map(|group| group.class_size(&solution)),
                solution,
            )
        });
        let class = |size: Option<usize>| {
            size.map(|size| format!(" (class of {size})"))
                .unwrap_or_default()
        };
        match self.layout {
            Layout::Boards => {
                for (number, (size, solution)) in (1_u64..).zip(solutions) {
                    let listed = solution.listed();
                    let board = solution.draw(self.problem);
                    writeln!(out, "Solution {number}{}: {listed}\n{board}", class(size))?;
                }
                out.write_all(self.tally(&feed.borrow().record()).as_bytes())?;
            }
            Layout::Lines => {
                let mut note = ListComment::default();
                for (size, solution) in solutions {
                    note.see(&solution, self.problem);
                    writeln!(out, "{solution}{}", class(size))?;
                }
                if let Some(comment) = note.text(self.problem) {
                    writeln!(out, "{comment}")?;
                }
            }
            Layout::Svg => {
                let captioned = (1..).zip(solutions).map(|(number, (size, solution))| {
                    let name = if self.problem.n() <= 10 && self.problem.has_one_in_each_row() {
                        solution.to_string()
                    } else {
                        format!("Solution {number}")
                    };
                    (solution, name + &class(size))
                });
                let pictures = captioned.take(MAX_PICTURES + 1).collect_vec();
                if pictures.len() > MAX_PICTURES {
                    return Err(ListingError::TooMany);
                }
                out.write_all(pages::picture(self.problem, &pictures)?.as_bytes())?;
            }
            Layout::Json => {
                let sizes = RefCell::new(Vec::new());
                let problem = self.problem;
                let streamed = RefCell::new(Vec::new());
                let solutions = RefCell::new(solutions.map(|(size, solution)| {
                    sizes.borrow_mut().extend(size.map(|size| size as u8));
                    solution
                }));
                let next = || solutions.borrow_mut().next();
                // The same solutions are listed a second time later, so they must be kept in
                // memory.
                let columns = std::iter::from_fn(next).inspect(|solution| {
                    streamed
                        .borrow_mut()
                        .extend((!problem.is_default()).then(|| solution.clone()))
                });
                let again = std::iter::once(())
                    .flat_map(|()| streamed.take())
                    .chain(std::iter::from_fn(next));
                let squares = again.map(|solution| solution.queens().collect_vec());
                let fields = Fields {
                    solutions: problem
                        .has_one_in_each_row()
                        .then(|| Streamed(RefCell::new(columns))),
                    squares: (!problem.is_default()).then(|| Streamed(RefCell::new(squares))),
                    class_sizes: self.group.as_ref().map(|_| &sizes),
                    record: Last(|| feed.borrow().record()),
                };
                serde_json::to_writer(&mut out, &Document::new(fields)).map_err(io::Error::from)?;
                writeln!(out)?;
            }
        }
        Ok(out.flush()?)
    }

    /// "No solution", and why, if the search showed that there is none.
    pub(crate) fn no_solution(&self, record: &Record) -> Option<String> {
        (record.count() == Some(0)).then(|| {
            let why = (!self.problem.is_plain() || !self.problem.is_queens())
                .then(|| in_words(self.problem))
                .flatten();
            let advice = advice_on_rules(self.problem)
                .map(|advice| format!(" {advice}"))
                .unwrap_or_default();
            format!(
                "No solution{}.{advice}",
                why.map(|why| format!(": {why}")).unwrap_or_default()
            )
        })
    }

    fn tally(&self, record: &Record) -> String {
        let shown = record.found() as usize;
        if shown == 0 && record.status != Status::Complete {
            return String::new();
        }
        let noun = if self.group.is_some() {
            "distinct solution"
        } else {
            "solution"
        };
        let tally = self
            .no_solution(record)
            .unwrap_or_else(|| format!("{} shown.", counted(shown, noun)));
        let counters = record
            .counters
            .map(|counters| format!(": {counters}"))
            .unwrap_or_default();
        let remarks = self
            .remarks(record)
            .map(|remark| format!(" {remark}"))
            .join("");
        format!("{tally}{remarks} Engine {}{counters}.\n", record.engine)
    }

    /// What is known besides the boards: the optimum, and whether a puzzle has just one solution.
    pub(crate) fn remarks(&self, record: &Record) -> impl Iterator<Item = String> {
        let rules = self.problem.rules();
        let has_board = record.found() > 0;
        let optimum = rules
            .objective()
            .zip(record.pieces)
            .map(|(objective, pieces)| {
                format!(
                    "No placement has {} than {}.",
                    objective.comparative(),
                    counted(pieces, rules.piece().name())
                )
            });
        let is_only = self
            .problem
            .regions()
            .and_then(|_| match record.only_solution {
                Some(true) => Some("It is the only solution."),
                Some(false) if record.found() == 1 => Some("It is not the only solution."),
                None if record.found() == 1 && !record.unique => {
                    Some("It is not known whether this is the only solution.")
                }
                _ => None,
            });
        optimum
            .into_iter()
            .chain(is_only.map(str::to_owned))
            .filter(move |_| has_board)
    }
}

/// The fields are written in this order, so the later ones are complete when their turn comes.
#[derive(Serialize)]
struct Fields<'a, S, T, R> {
    solutions: S,
    #[serde(skip_serializing_if = "Option::is_none")]
    squares: Option<T>,
    class_sizes: Option<&'a RefCell<Vec<u8>>>,
    #[serde(flatten)]
    record: R,
}

struct Streamed<I>(RefCell<I>);

impl<I: Iterator<Item: Serialize>> Serialize for Streamed<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(&mut *self.0.borrow_mut())
    }
}

struct Last<F>(F);

impl<F: Fn() -> Record> Serialize for Last<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0().serialize(serializer)
    }
}

/// Lets the output be flushed between batches, while a serializer holds it.
struct Shared<'a, W>(&'a RefCell<W>);

impl<W: Write> Write for Shared<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.borrow_mut().write_all(bytes)
    }

    fn write_fmt(&mut self, text: std::fmt::Arguments<'_>) -> io::Result<()> {
        self.0.borrow_mut().write_fmt(text)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.borrow_mut().flush()
    }
}
