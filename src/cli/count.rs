//! `queens count`

use std::io::IsTerminal;
use std::path::PathBuf;

use super::exit::Exit;
use super::output::{by_extension, file_path, print, say, spare, stream, write_json};
use crate::commands::count::{self, Answer, By};
use crate::commands::{CommandError, Context, check_complete, unproved};
use crate::message::text;
use crate::report::breakdown;
use crate::report::figures::duration;
use crate::search::Breakdown;
use crate::words::counted;

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:
  queens count 12
  queens count 8 --engine recursive --stats            # with the counters of textbook backtracking
  queens count 4..10                                   # one line for each size
  queens count 8 --queen b4 --queen d5
  queens count 8 --rules kings --pieces any --by pieces
  queens count 8 --by square --output heat.svg
  queens count 21 --checkpoint n21.checkpoint          # run it again to resume
  queens count 22 --shard 3/16 --format json > 3.json  # `queens merge` adds up the shards")]
pub(super) struct Args {
    #[command(flatten)]
    pub(super) request: count::Request,
    /// The output format [default: from the name of --output, or else text]
    #[arg(short, long, ignore_case = true)]
    format: Option<Format>,
    /// Write to this file. With --by square, FILE.svg is a heat map
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[value(aliases = ["table", "txt"])]
    Text,
    Json,
    /// A heat map, for --by square
    Svg,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit, CommandError> {
        let format = self.format()?;
        spare(
            self.output.as_deref(),
            self.request
                .problem
                .files()
                .chain(self.request.checkpoint.as_deref()),
        )?;
        if self.request.problem.source.is_range() {
            return self.run_range(format, context);
        }
        let answer = count::run(&self.request, context, |problem| match format {
            Format::Svg => Ok(breakdown::check_drawable(problem)?),
            _ => Ok(()),
        })?;
        let Answer {
            problem,
            record,
            breakdown,
        } = &answer;
        if let Err(mut error) = check_complete(record) {
            record
                .counters
                .iter()
                .for_each(|counters| say(&record.engine, counters));
            if record.reason.is_none()
                && unproved(record).is_none()
                && (record.found() > 0 || self.request.checkpoint.is_some())
                && self.request.by.is_none()
            {
                error.message = error.message
                    + match self.request.checkpoint {
                        Some(_) => {
                            ". The checkpoint is saved; run the same command again to resume."
                        }
                        None => ". Add --checkpoint FILE to be able to resume a count.",
                    };
            }
            return Err(error);
        }
        let output = self.output.as_deref();
        if format == Format::Json {
            return stream(output, |out| write_json(out, &answer)).map(|()| Exit::Answered);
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
        let total = record.count.clone().unwrap_or_default();
        let shown = match breakdown {
            Some(Breakdown::BySquare(counts)) if format == Format::Svg => {
                breakdown::heat_map(problem, counts, &total)?
            }
            Some(breakdown) => breakdown::table(breakdown),
            None => format!("{total}\n"),
        };
        stream(output, |out| out.write_all(shown.as_bytes()))?;
        if breakdown.is_some() {
            say("note", format!("the number of all solutions is {total}"));
        }
        if record.counters.is_some() || std::io::stderr().is_terminal() {
            let counters = record
                .counters
                .map(|counters| format!(" Its counters: {counters}."))
                .unwrap_or_default();
            let time = duration(record.seconds.unwrap_or_default());
            say(
                "queens",
                format!("The engine {} took {time}.{counters}", record.engine),
            );
        }
        if record.counters.is_some() && record.auto {
            let textbook = if problem.is_queens() {
                "recursive"
            } else {
                "groups"
            };
            if record.engine != textbook {
                say(
                    "note",
                    format!(
                        "{} was chosen for its speed. For the counters of textbook backtracking, add --engine {textbook}.",
                        record.engine
                    ),
                );
            }
        }
        if let Some(shard) = self.request.shard {
            say(
                "note",
                format!(
                    "this is the count of shard {shard} only. To add up the shards, save each \
                     with --format json and run `queens merge`"
                ),
            );
        }
        Ok(Exit::Answered)
    }

    fn format(&self) -> Result<Format, CommandError> {
        let path = file_path(self.output.as_deref()).filter(|path| path.extension().is_some());
        let format = match self.format.or_else(|| by_extension(path)) {
            None if path.is_some() => {
                return Err(CommandError::input(
                    "the extension of --output is not a format of `count`; use .txt, .json or .svg, or add --format",
                ));
            }
            format => format.unwrap_or(Format::Text),
        };
        if format == Format::Svg
            && (self.request.by != Some(By::Square) || self.request.problem.source.is_range())
        {
            return Err(CommandError::input(
                "a heat map shows the counts for each square of one board; give one size or file, and add --by square",
            ));
        }
        Ok(format)
    }

    /// Prints the text for each size as soon as it is counted. JSON and files are written at the
    /// end.
    fn run_range(&self, format: Format, context: &Context) -> Result<Exit, CommandError> {
        #[derive(serde::Serialize)]
        struct Results {
            results: Vec<Answer>,
        }
        let output = file_path(self.output.as_deref());
        let mut results = Vec::new();
        let ended = count::run_range(&self.request, context, &mut |answer| {
            let record = &answer.record;
            let complete = check_complete(record).map_err(|error| CommandError {
                message: text(format!("size {}: ", record.subject.problem)) + error.message,
                ..error
            });
            if format == Format::Text && complete.is_ok() {
                if output.is_none() {
                    print(&in_range(&answer))?;
                }
                record
                    .counters
                    .iter()
                    .for_each(|counters| say(&record.engine, counters));
            }
            results.push(answer);
            complete
        });
        if format == Format::Json && !results.is_empty() {
            stream(output, |out| write_json(out, Results { results }))?;
        } else if output.is_some() && !results.is_empty() {
            stream(output, |out| {
                results
                    .iter()
                    .try_for_each(|answer| out.write_all(in_range(answer).as_bytes()))
            })?;
        }
        ended.map(|()| Exit::Answered)
    }
}

/// The size and its count, and then the table if the count is broken down. It is empty for an
/// incomplete count.
fn in_range(answer: &Answer) -> String {
    let table = answer
        .breakdown
        .as_ref()
        .map(|breakdown| breakdown::table(breakdown) + "\n")
        .unwrap_or_default();
    let line = |count| format!("{} {count}\n{table}", answer.record.subject.problem);
    answer.record.count_exact().map(line).unwrap_or_default()
}
