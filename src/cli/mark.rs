//! `queens mark`

use super::exit::Exit;
use super::gradebook::{Format, PrintedGradebook};
use super::terminal::Terminal;
use crate::commands::{CommandError, Context, mark};

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:
  queens mark class/ --size 4..8
  queens mark class/ --size 4..8 --timeout 10s --format csv > marks.csv
  queens mark class/*.java --run 'java {file}' --goal first
  queens mark class/ --size 4..6 --rules domination
  queens mark class/ --problem puzzles/  # a puzzle for each student")]
pub(super) struct Args {
    #[command(flatten)]
    pub(super) request: mark::Request,
    /// The output format
    #[arg(short, long, default_value = "text", ignore_case = true)]
    format: Format,
}

impl Args {
    pub(super) fn run(self, context: &Context, terminal: &Terminal) -> Result<Exit, CommandError> {
        let mut gradebook = PrintedGradebook::new(self.format, terminal);
        mark::run(&self.request, context, &mut gradebook)?;
        gradebook.close(Some(!self.request.unconfined))
    }
}
