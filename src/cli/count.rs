//! `queens count`

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

use super::arguments::{EngineArgs, ModelArgs, PartArgs, engine_for};
use super::exit::{Exit, Failure};
use super::output::{TextOrJson, print, print_json, say};
use super::problems::ProblemArgs;
use super::status_line::{StatusLine, in_words, unproved};
use crate::analysis::in_words as in_words_why;
use crate::compare::Record;
use crate::engines::Engines;
use crate::host::count::{Count, CountError};
use crate::host::signals::listen_for_signals;
use crate::long_run::outlook::hopeless;
use crate::long_run::shard::Shard;
use crate::report::figures::duration;
use crate::search::{Goal, Options, Status};
use crate::words::counted;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens count 12
  queens count 8 --queen b4 --queen d5
  queens count 21 --checkpoint n21.checkpoint          the same command resumes it
  queens count 22 --shard 3/16 --format json > 3.json  then `queens merge` adds the shards up")]
pub(super) struct Args {
    #[command(flatten)]
    engine: EngineArgs,
    /// Count classes of solutions, under the symmetries that map the problem onto itself
    #[arg(long)]
    unique: bool,
    /// Let the engine use no symmetry, as for a fair race with another program
    #[arg(long, conflicts_with = "break_symmetry")]
    no_symmetry: bool,
    /// Save progress in this file every second, and resume from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Count only part I of K balanced parts
    #[arg(long, value_name = "I/K")]
    shard: Option<Shard>,
    /// The form of the answer
    #[arg(short, long, default_value = "text", ignore_case = true)]
    format: TextOrJson,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    parts: PartArgs,
    #[command(flatten)]
    model: ModelArgs,
}

impl Args {
    pub(super) fn timeout(&self) -> Option<std::time::Duration> {
        self.engine.timeout
    }

    pub(super) fn run(self, engines: &Engines) -> Result<Exit, Failure> {
        let limit = listen_for_signals().within(self.engine.timeout);
        let (problem, subject) = self.problem.load(&limit)?;
        let options = Options {
            no_symmetry: self.no_symmetry,
            ..self.engine.options(&self.model, &self.parts, engines)?
        };
        let engine = engine_for(
            engines,
            &self.engine.engine,
            &problem,
            Goal::Count,
            &options,
        )?;
        let is_evident = problem.contradiction().is_some() || !problem.rules().is_queens();
        if let Some(reason) = is_evident.then(|| in_words_why(&problem)).flatten() {
            say("note", format!("there is no solution: {reason}"));
        }
        let objective = problem.rules().objective();
        let cores = options.threads.get() as f64 * self.shard.map_or(1.0, |shard| shard.of.into());
        if let Some(exponent) = hopeless(&problem, &engine.about(), cores) {
            let likely = if problem.is_plain() { "" } else { "probably " };
            say(
                "note",
                format!(
                    "this board {likely}has over 10^{exponent} solutions, so the count cannot finish in a lifetime; --timeout gives a lower bound, and `queens solve` one solution"
                ),
            );
        }
        let status_line = StatusLine::new(true);
        let count = Count {
            engines,
            engine,
            problem: Arc::new(problem),
            subject,
            options,
            unique: self.unique,
            shard: self.shard,
            checkpoint: self.checkpoint.clone(),
            limit,
            watch: &|progress| status_line.show(|| in_words(progress)),
        };
        let record = count.run().map_err(|error| match error {
            CountError::NotAsPublished(_) => Failure::new(Exit::Disagreement, error),
            _ => Failure::usage(error),
        })?;
        drop(status_line);
        if record.status != Status::Complete {
            return Err(self.unfinished(record));
        }
        if let (Some((objective, pieces)), TextOrJson::Text) =
            (objective.zip(record.pieces), self.format)
        {
            say(
                "note",
                format!(
                    "each solution has {}, and no placement has {}",
                    counted(pieces, "piece"),
                    objective.comparative()
                ),
            );
        }
        self.print(&record)
    }

    fn print(&self, record: &Record) -> Result<Exit, Failure> {
        if self.format == TextOrJson::Json {
            return print_json(record).map(|()| Exit::Answered);
        }
        print(&format!("{}\n", record.count.unwrap_or_default()))?;
        if record.counters.is_some() || std::io::stderr().is_terminal() {
            say(
                &record.engine,
                std::iter::once(duration(record.seconds.unwrap_or_default()))
                    .chain(record.counters.map(|counters| counters.to_string()))
                    .join("; "),
            );
        }
        if let Some(shard) = self.shard {
            say(
                "note",
                format!(
                    "that is shard {shard} alone; `queens merge` reads what --format json prints"
                ),
            );
        }
        Ok(Exit::Answered)
    }

    fn unfinished(&self, record: Record) -> Failure {
        record
            .counters
            .iter()
            .for_each(|counters| say(&record.engine, counters));
        let how = if record.status == Status::Timeout {
            "time ran out"
        } else {
            "interrupted"
        };
        let next = match self.checkpoint {
            Some(_) => "The checkpoint is saved; the same command goes on from there",
            None => "With --checkpoint FILE a count can be resumed",
        };
        let progress = match unproved(&record) {
            Some(known) => format!("{how} {known}"),
            None => format!(
                "{how}; there are at least {} solutions. {next}.",
                record.count.unwrap_or_default()
            ),
        };
        Failure::new(record.status.into(), record.reason.unwrap_or(progress))
    }
}
