//! `queens explain`

use std::sync::Arc;
use std::time::Duration;

use super::exit::{Exit, Failure};
use super::output::{TextOrJson, print_json, stream};
use super::problems::ProblemArgs;
use super::status_line::StatusLine;
use crate::analysis::{Explanation, Finding, explain_with_progress};
use crate::formats::typed;
use crate::host::signals::listen_for_signals;
use crate::host::watchdog;
use crate::search::Options;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens explain 8 --queen 1,1 --queen 2,3 --queen 3,5 --queen 4,2 --queen 5,4
  queens explain blocked.param --timeout 30s")]
pub(super) struct Args {
    /// After this long, give the smallest reason so far, as Ctrl-C does [default: no limit]
    #[arg(long, value_name = "TIME", value_parser = typed::duration)]
    timeout: Option<Duration>,
    /// The form of the answer
    #[arg(short, long, default_value = "text", ignore_case = true)]
    format: TextOrJson,
    #[command(flatten)]
    problem: ProblemArgs,
}

impl Args {
    pub(super) fn timeout(&self) -> Option<Duration> {
        self.timeout
    }

    pub(super) fn run(self) -> Result<Exit, Failure> {
        let limit = listen_for_signals().within(self.timeout);
        let ((problem, _), status_line) =
            (self.problem.load(&limit)?, Arc::new(StatusLine::new(true)));
        status_line.keep_showing("looking for a solution".to_owned());
        let (own, own_limit, shown) = (problem.clone(), limit.clone(), Arc::clone(&status_line));
        let explanation = watchdog::within(&limit, move || {
            let progress = |size| {
                shown.show(|| {
                    format!("no solution; {size} queens and blocks in the reason so far (Ctrl-C shows it)")
                })
            };
            explain_with_progress(
                &own,
                &Options {
                    threads: typed::all_cores(),
                    ..Options::default()
                },
                &own_limit,
                &progress,
            )
        });
        let explanation = explanation.unwrap_or(Explanation {
            problem,
            finding: Finding::Unknown,
            rules: Vec::new(),
        });
        status_line.clear();
        match self.format {
            TextOrJson::Json => print_json(&explanation)?,
            TextOrJson::Text => stream(None, |out| write!(out, "{explanation}"))?,
        }
        Ok(match explanation.finding {
            _ if limit.is_cancelled() => Exit::Interrupted,
            Finding::Unknown => Exit::NoAnswer,
            _ => Exit::Answered,
        })
    }
}
