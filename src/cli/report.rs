//! `queens report`

use std::path::PathBuf;

use itertools::Itertools;

use super::destination::Destination;
use super::exit::Exit;
use super::output::{print, say, spare, stream};
use crate::commands::{CommandError, Context, Input, report};
use crate::host::files::with_folders_opened;
use crate::report::terminal::lay_out;
use crate::report::{Format, caveats, missing_parts};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens report run.json --output run.html  # run.json is from `compare --output run.json`
  queens report run.json --list             # list its tables and plots
  queens report shards/ --output all.json
  queens report laptop.json server.json --format markdown
  queens report run.json --only sizes --measure conflicts --output table.tex
  queens report run.json --only pair --contender sat,cadical")]
pub(super) struct Args {
    /// JSON files that `compare` saved, or folders of them. Use - for standard input
    ///
    /// The FILE.partial of a comparison that was killed can be read too.
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// List the tables and plots that are available for these results
    #[arg(long, conflicts_with_all = ["only", "output", "format"])]
    list: bool,
    /// Show only these contenders, named as in the tables or by their engines
    #[arg(long = "contender", value_name = "A,B")]
    contenders: Vec<String>,
    #[command(flatten)]
    destination: Destination,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit, CommandError> {
        let files = with_folders_opened(&self.files)?;
        spare(self.destination.path(), files.iter().map(PathBuf::as_path))?;
        let format = self.destination.format()?;
        let comparison = report::run(&files.into_iter().map(Input::Path).collect_vec(), context)?;
        let selection = self.destination.selection(&self.contenders);
        if self.list {
            return print(&lay_out(&comparison.items(&selection)?)).map(|()| Exit::Answered);
        }
        if self.destination.path().is_some() || format != Format::Table {
            // A single table or plot has no notes of its own.
            let warnings = if selection.only.is_empty() {
                Vec::from_iter(missing_parts(&comparison))
            } else {
                caveats(&comparison, true)
            };
            warnings.iter().for_each(|warning| say("warning", warning));
        }
        let text = comparison.render_part(format, &selection)?;
        stream(self.destination.path(), |out| {
            out.write_all(text.as_bytes())
        })?;
        Ok(if comparison.has_wrong_answer() {
            Exit::Disagreement
        } else {
            Exit::Answered
        })
    }
}
