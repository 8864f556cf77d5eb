//! `queens solve`

use std::io::{self, BufWriter, IsTerminal};
use std::num::NonZeroU64;
use std::sync::Arc;

use super::arguments::{EngineArgs, ModelArgs, PartArgs, engine_for};
use super::exit::{Exit, Failure};
use super::output::{say, unless_unread};
use super::problems::ProblemArgs;
use super::status_line::{StatusLine, in_words, unproved};
use crate::engines::Engines;
use crate::host::signals::listen_for_signals;
use crate::host::solve::{Solve, goal_for};
use crate::host::supervise::Progress;
use crate::report::solutions::{Feed, Layout, Listing, ListingError};
use crate::search::{Options, Status};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens solve 8
  queens solve 8 --unique                      the 12 classes, each with its size
  queens solve 12 --all --format lines | head
  queens solve regions.txt --stars 2           Star Battle; it says whether the solution is the only one
  queens solve 8 --engine board --queen 2,1 --stats
  queens solve 42 --inference arc --variable mrv-middle --value middle --stats
  queens solve 1000000 --engine min-conflicts > million.txt")]
pub(super) struct Args {
    /// Show every solution
    #[arg(short, long)]
    all: bool,
    /// Show at most K solutions
    #[arg(short, long, value_name = "K")]
    limit: Option<NonZeroU64>,
    /// Show one solution of each symmetry class, with the size of the class
    #[arg(long)]
    unique: bool,
    #[command(flatten)]
    engine: EngineArgs,
    /// Seed the random choices; with it `auto` finds a random solution of a plain board
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The form of the solutions
    #[arg(short, long, default_value = "boards", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    parts: PartArgs,
    #[command(flatten)]
    model: ModelArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Drawn boards; above n = 60, lines
    #[value(aliases = ["board", "text"])]
    Boards,
    /// One line for each solution: the column in each row, or else the squares
    #[value(aliases = ["line", "list"])]
    Lines,
    /// One object, with the solutions and what was run
    Json,
    /// A picture for slides
    Svg,
}

impl Args {
    pub(super) fn timeout(&self) -> Option<std::time::Duration> {
        self.engine.timeout
    }

    pub(super) fn run(self, engines: &Engines) -> Result<Exit, Failure> {
        let limit = listen_for_signals().within(self.engine.timeout);
        let (problem, subject) = self.problem.load(&limit)?;
        let (problem, unique) = (Arc::new(problem), self.unique);
        let most = self.limit.map_or(
            if self.all || unique { u64::MAX } else { 1 },
            NonZeroU64::get,
        );
        let options = Options {
            seed: self.seed,
            ..self.engine.options(&self.model, &self.parts, engines)?
        };
        let engine = engine_for(
            engines,
            &self.engine.engine,
            &problem,
            goal_for(most),
            &options,
        )?;
        let layout = match self.format {
            Format::Boards => Layout::Boards,
            Format::Lines => Layout::Lines,
            Format::Json => Layout::Json,
            Format::Svg => Layout::Svg,
        };
        let listing = Listing::new(&problem, layout, unique).map_err(Failure::usage)?;

        // A stream of boards on the terminal is progress enough.
        let status_line = StatusLine::new(most == 1 || !io::stdout().is_terminal());
        let watch = &|progress: &Progress| match progress.has_ended {
            true => status_line.clear(),
            false => status_line.show(|| in_words(progress)),
        };
        let solve = Solve {
            engine,
            problem: Arc::clone(&problem),
            subject,
            options,
            most,
            unique,
            watch,
        };
        let mut feed = solve.start(&limit);
        match listing.write(&mut feed, BufWriter::with_capacity(1 << 16, io::stdout())) {
            Ok(()) => {}
            Err(ListingError::Write(error)) => {
                return unless_unread(Err(error)).map(|()| {
                    if feed.record().count() == Some(0) {
                        Exit::No
                    } else {
                        Exit::Answered
                    }
                });
            }
            Err(error) => return Err(Failure::usage(error)),
        }

        let record = feed.record();
        if listing.layout != Layout::Boards {
            listing
                .no_solution(&record)
                .into_iter()
                .chain(listing.remarks(&record).filter(|_| layout != Layout::Json))
                .for_each(|message| say("queens", message));
        }
        // Below drawn boards they are in the last line, unless there is nothing to show.
        let has_last_line = listing.layout == Layout::Boards
            && (record.status == Status::Complete || record.count > Some(0));
        if let Some(counters) = record.counters
            && !has_last_line
            && layout != Layout::Json
        {
            say(&record.engine, counters);
        }
        let shown = record.count.unwrap_or_default();
        let so_far = if shown == 0 {
            unproved(&record).unwrap_or("before any solution was found".to_owned())
        } else {
            format!("after {shown} solutions; there may be more")
        };
        match (record.status, record.reason) {
            (Status::Complete, _) => Ok(if shown == 0 { Exit::No } else { Exit::Answered }),
            (_, Some(reason)) if record.wrong_answer => Err(Failure::new(
                Exit::Disagreement,
                format!("{}: {reason}", record.engine),
            )),
            (status, Some(reason)) => Err(Failure::new(
                status.into(),
                format!("{}: {reason}", record.engine),
            )),
            (Status::Timeout, None) => Err(Failure::new(
                Exit::NoAnswer,
                format!("time ran out {so_far}"),
            )),
            (status, None) => Err(Failure::new(status.into(), format!("interrupted {so_far}"))),
        }
    }
}
