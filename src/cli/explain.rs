//! `queens explain`

use std::time::Duration;

use super::arguments::{self, all_cores};
use super::exit::{Exit, Failure};
use super::output::{TextOrJson, print, print_json};
use super::problems::ProblemArgs;
use super::status_line::StatusLine;
use crate::analysis::{Finding, explain_with_progress};
use crate::host::signals::listen_for_signals;
use crate::search::Options;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens explain 8 --queen 1,1 --queen 2,3 --queen 3,5 --queen 4,2 --queen 5,4
  queens explain blocked.param --timeout 30s")]
pub(super) struct Args {
    /// After this long, give the smallest reason so far, as Ctrl-C does [default: no limit]
    #[arg(long, value_name = "TIME", value_parser = arguments::duration)]
    timeout: Option<Duration>,
    /// The form of the answer
    #[arg(short, long, default_value = "text", ignore_case = true)]
    format: TextOrJson,
    #[command(flatten)]
    problem: ProblemArgs,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let (problem, _) = self.problem.load()?;
        let (limit, status_line) = (listen_for_signals().within(self.timeout), StatusLine::new(true));
        status_line.keep_showing("looking for a solution".to_owned());
        let progress = |size| {
            status_line.show(|| {
                format!("no solution; {size} queens and blocks in the reason so far (Ctrl-C shows it)")
            })
        };
        let explanation = explain_with_progress(
            &problem,
            &Options { threads: all_cores(), ..Options::default() },
            &limit,
            &progress,
        );
        drop(status_line);

        match self.format {
            TextOrJson::Json => print_json(&explanation)?,
            TextOrJson::Text => print(&explanation.to_string())?,
        }
        Ok(match explanation.finding {
            _ if limit.is_cancelled() => Exit::Interrupted,
            Finding::Unknown => Exit::NoAnswer,
            _ => Exit::Answered,
        })
    }
}
