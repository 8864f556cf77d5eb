//! `queens count`

use std::io::IsTerminal;

use super::exit::Exit;
use super::output::{TextOrJson, print, print_json, say};
use crate::commands::{CommandError, Context, check_complete, count, unproved};
use crate::compare::Record;
use crate::message::text;
use crate::report::figures::duration;
use crate::words::counted;

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:
  queens count 12
  queens count 4..10                                   a line for each size
  queens count 8 --queen b4 --queen d5
  queens count 21 --checkpoint n21.checkpoint          the same command resumes it
  queens count 22 --shard 3/16 --format json > 3.json  then `queens merge` adds the shards up")]
pub(super) struct Args {
    #[command(flatten)]
    pub(super) request: count::Request,
    /// The form of the answer
    #[arg(short, long, default_value = "text", ignore_case = true, help_heading = None::<&str>)]
    format: TextOrJson,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit, CommandError> {
        if self.request.problem.source.is_range() {
            return self.run_range(context);
        }
        let count::Answer { problem, record } = count::run(&self.request, context)?;
        if let Err(mut error) = check_complete(&record) {
            record
                .counters
                .iter()
                .for_each(|counters| say(&record.engine, counters));
            if record.reason.is_none() && unproved(&record).is_none() {
                error.message = error.message
                    + match self.request.checkpoint {
                        Some(_) => {
                            ". The checkpoint is saved; the same command goes on from there."
                        }
                        None => ". With --checkpoint FILE a count can be resumed.",
                    };
            }
            return Err(error);
        }
        if self.format == TextOrJson::Json {
            return print_json(record).map(|()| Exit::Answered);
        }
        if let Some((objective, pieces)) = problem.rules().objective().zip(record.pieces) {
            say(
                "note",
                format!(
                    "each solution has {}, and no placement has {}",
                    counted(pieces, "piece"),
                    objective.comparative()
                ),
            );
        }
        print(&format!("{}\n", record.count.unwrap_or_default()))?;
        if record.counters.is_some() || std::io::stderr().is_terminal() {
            let counters = record
                .counters
                .map(|counters| format!("; {counters}"))
                .unwrap_or_default();
            say(
                &record.engine,
                duration(record.seconds.unwrap_or_default()) + &counters,
            );
        }
        if let Some(shard) = self.request.shard {
            say(
                "note",
                format!(
                    "that is shard {shard} alone; `queens merge` reads what --format json prints"
                ),
            );
        }
        Ok(Exit::Answered)
    }

    /// Prints a line for each size as it is finished, or one JSON document at the end.
    fn run_range(&self, context: &Context) -> Result<Exit, CommandError> {
        #[derive(serde::Serialize)]
        struct Results {
            results: Vec<Record>,
        }

        let mut results = Vec::new();
        let ended = count::run_range(
            &self.request,
            context,
            &mut |count::Answer { record, .. }| {
                let size = &record.subject.problem;
                let complete = check_complete(&record).map_err(|error| CommandError {
                    message: text(format!("size {size}: ")) + error.message,
                    ..error
                });
                if let Some(count) = record.count().filter(|_| self.format == TextOrJson::Text) {
                    print(&format!("{size} {count}\n"))?;
                    record
                        .counters
                        .iter()
                        .for_each(|counters| say(&record.engine, counters));
                }
                results.push(record);
                complete
            },
        );
        if self.format == TextOrJson::Json && !results.is_empty() {
            print_json(Results { results })?;
        }
        ended.map(|()| Exit::Answered)
    }
}
