//! `queens explain`

use std::time::Duration;

use itertools::Itertools;
use serde_json::json;

use super::arguments::{self, all_cores};
use super::exit::{Exit, Failure};
use super::output::{TextOrJson, print, print_json};
use super::problems::ProblemArgs;
use super::supervise::{StatusLine, listen_for_signals};
use crate::analysis::explain::{Explanation, explain, in_words};
use crate::formats::drawing::{self, LARGEST_DRAWN};
use crate::problem::{Problem, Square};
use crate::search::{Options, Status};
use crate::words::{counted, noun_for};
use crate::words::{sentence, wrapped};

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
        let explanation =
            explain(&problem, &Options { threads: all_cores(), ..Options::default() }, &limit, &progress);
        drop(status_line);

        let (fields, text) = match &explanation {
            Explanation::Solvable(solution) => {
                let drawn = if problem.n() <= LARGEST_DRAWN {
                    drawing::plain(&problem, solution.columns())
                } else {
                    String::new()
                };
                let text =
                    format!("The problem is solvable: [{}]\n{drawn}", solution.columns().iter().join(","));
                (
                    json!({ "solvable": true, "queens": [], "blocks": [], "minimal": null, "solutions": [solution] }),
                    text,
                )
            }
            Explanation::Impossible { reason, is_minimal } => {
                let (blocks, words) = (reason.blocked_squares().collect_vec(), in_words(reason));
                let text = account(reason, &blocks, words.as_deref(), *is_minimal);
                (
                    json!({ "solvable": false, "queens": reason.queens(), "blocks": blocks, "minimal": is_minimal, "sentence": words }),
                    text,
                )
            }
            Explanation::Unknown => {
                let text = "Unknown: the search ended before it could tell whether there is a solution.\n"
                    .to_owned();
                (json!({ "solvable": null, "queens": [], "blocks": [], "minimal": null }), text)
            }
        };
        match self.format {
            TextOrJson::Json => print_json(fields)?,
            TextOrJson::Text => print(&text)?,
        }
        Ok(match explanation {
            _ if Status::at(&limit) == Some(Status::Interrupted) => Exit::Interrupted,
            Explanation::Unknown => Exit::NoAnswer,
            _ => Exit::Answered,
        })
    }
}

fn account(reason: &Problem, blocks: &[Square], words: Option<&str>, is_minimal: bool) -> String {
    let words = words.map(|words| wrapped(&sentence(words))).unwrap_or_default();
    if reason.is_plain() {
        return format!("No solution, whatever is given or blocked.\n{words}");
    }
    let parts = [(reason.queens(), "given queen"), (blocks, "blocked square")];
    let parts = parts.into_iter().filter(|(squares, _)| !squares.is_empty());
    let sizes = parts.clone().map(|(squares, noun)| counted(squares.len(), noun)).join(" and ");
    // A long list says less than the drawing, if there is one.
    let listed = parts.filter(|(squares, _)| squares.len() <= 20 || reason.n() > LARGEST_DRAWN);
    let lists = listed
        .map(|(squares, noun)| format!("The {}: {}", noun_for(squares.len(), noun), squares.iter().join(" ")))
        .map(|list| wrapped(&list))
        .join("");
    let minimal = match is_minimal {
        true => "This reason is minimal: without any one of them there is a solution.",
        false => "This is the smallest reason found in the time; it may not be minimal.",
    };
    format!(
        "No solution. It is already impossible with {sizes}:\n{}{lists}{words}{minimal}\n",
        drawing::numbered(reason, reason.queens(), &[])
    )
}
