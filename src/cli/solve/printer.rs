//! Validates solutions and prints them as they come.

use std::io::{self, BufWriter, Stdout, Write};
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

use crate::analysis::explain::in_words;
use crate::cli::exit::{Exit, Failure};
use crate::cli::output::say;
use crate::compare::{Record, SCHEMA};
use crate::formats::drawing::{self, LARGEST_DRAWN};
use crate::problem::symmetry::Group;
use crate::problem::{Problem, Solution, Square};
use crate::report::pages;
use crate::search::{Flow, Status, Stop};
use crate::words::counted;

const LARGEST_PICTURE: usize = 200;
const MOST_PICTURES: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    /// Drawn boards; above n = 60, lines
    #[value(aliases = ["board", "text"])]
    Boards,
    /// One line for each solution: the queen's column in each row
    #[value(aliases = ["line", "list"])]
    Lines,
    /// One object, with the solutions and what was run
    Json,
    /// A picture for slides
    Svg,
}

pub(super) struct Printer {
    out: BufWriter<Stdout>,
    problem: Arc<Problem>,
    format: Format,
    most: u64,
    /// With `--unique`.
    group: Option<Group>,
    shown: u64,
    class_sizes: Vec<usize>,
    pictures: Vec<(Solution, String)>,
    failure: Option<Failure>,
}

impl Printer {
    pub(super) fn new(
        problem: Arc<Problem>,
        format: Format,
        most: u64,
        unique: bool,
    ) -> Result<Self, Failure> {
        if format == Format::Svg && problem.n() > LARGEST_PICTURE {
            return Err(Failure::usage(format!(
                "a picture goes up to n = {LARGEST_PICTURE}; use --format lines"
            )));
        }
        let format =
            if format == Format::Boards && problem.n() > LARGEST_DRAWN { Format::Lines } else { format };
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout());
        if format == Format::Json {
            write!(out, "{{\"schema\":{SCHEMA},\"solutions\":[")?;
        }
        let group = unique.then(|| Group::of(&problem));
        Ok(Self {
            out,
            problem,
            format,
            most,
            group,
            shown: 0,
            class_sizes: Vec::new(),
            pictures: Vec::new(),
            failure: None,
        })
    }

    /// An `Err` tells the engine that no more solutions are wanted.
    pub(super) fn show(&mut self, queens: &[Square]) -> Flow {
        let is_wanted = |printer: &Self| printer.shown < printer.most && printer.failure.is_none();
        if is_wanted(self) {
            self.failure = self.write(queens).err();
        }
        if is_wanted(self) { Ok(()) } else { Err(Stop(())) }
    }

    fn write(&mut self, queens: &[Square]) -> Result<(), Failure> {
        let solution = Solution::new(&self.problem, queens).map_err(|fault| {
            Failure::new(Exit::Disagreement, format!("the engine returned an invalid board: {fault}"))
        })?;
        // A class is shown by its least member. A lone solution stands for its class as it is.
        let class_size = match &self.group {
            None => None,
            Some(group) if self.most == 1 => Some(group.class_of(queens).len()),
            Some(group) => match group.spread_if_least(queens) {
                Some(images) => Some(images.len()),
                None => return Ok(()),
            },
        };
        self.shown += 1;
        let class = class_size.map(|size| format!(" (class of {size})")).unwrap_or_default();
        match self.format {
            Format::Boards => {
                let board = drawing::plain(&self.problem, solution.columns());
                writeln!(
                    self.out,
                    "Solution {}{class}: [{}]\n{board}",
                    self.shown,
                    solution.columns().iter().format(",")
                )?;
            }
            Format::Lines => writeln!(self.out, "{solution}{class}")?,
            Format::Json => {
                self.class_sizes.extend(class_size);
                write!(
                    self.out,
                    "{}[{}]",
                    if self.shown > 1 { "," } else { "" },
                    solution.columns().iter().format(",")
                )?;
            }
            Format::Svg if self.pictures.len() == MOST_PICTURES => {
                return Err(Failure::usage(format!(
                    "a picture holds up to {MOST_PICTURES} boards; add --limit"
                )));
            }
            Format::Svg => {
                let name = if self.problem.n() <= 10 {
                    solution.to_string()
                } else {
                    format!("Solution {}", self.shown)
                };
                self.pictures.push((solution, name + &class));
            }
        }
        Ok(())
    }

    pub(super) fn flush(&mut self) -> Result<(), Failure> {
        Ok(self.out.flush()?)
    }

    /// Closes the output, and corrects the record to what was shown.
    pub(super) fn finish(&mut self, record: &mut Record) -> Result<(), Failure> {
        self.most = 0;
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        }
        (record.count, record.unique) = (Some(self.shown), self.group.is_some());
        let has_none = self.shown == 0 && record.status == Status::Complete;
        let why = has_none.then(|| in_words(&self.problem).filter(|_| !self.problem.is_plain())).flatten();
        let no_solution = has_none
            .then(|| format!("No solution{}.", why.map(|why| format!(": {why}")).unwrap_or_default()));
        let counters = record.counters.map(|counters| counters.to_string());

        match self.format {
            Format::Boards => {
                let noun = if self.group.is_some() { "distinct solution" } else { "solution" };
                let tally = no_solution
                    .clone()
                    .unwrap_or_else(|| format!("{} shown.", counted(self.shown as usize, noun)));
                let counters = counters.as_ref().map(|words| format!(": {words}")).unwrap_or_default();
                if self.shown > 0 || has_none {
                    writeln!(self.out, "{tally} Engine {}{counters}.", record.engine)?;
                }
                return self.flush();
            }
            Format::Lines => {}
            Format::Svg => self.out.write_all(pages::boards(&self.problem, &self.pictures)?.as_bytes())?,
            Format::Json => self.close_json(record)?,
        }
        self.flush()?;
        no_solution.into_iter().for_each(|message| say("queens", message));
        counters
            .filter(|_| self.format != Format::Json)
            .into_iter()
            .for_each(|words| say(&record.engine, words));
        Ok(())
    }

    fn close_json(&mut self, record: &Record) -> io::Result<()> {
        #[derive(Serialize)]
        struct Rest<'a> {
            class_sizes: Option<&'a [usize]>,
            #[serde(flatten)]
            record: &'a Record,
        }
        let rest = serde_json::to_string(&Rest {
            class_sizes: self.group.as_ref().map(|_| &self.class_sizes[..]),
            record,
        })?;
        writeln!(self.out, "],{}", rest.trim_start_matches('{'))
    }
}
