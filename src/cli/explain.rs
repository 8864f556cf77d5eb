//! `queens explain`

use super::exit::Exit;
use super::output::{TextOrJson, print_json, stream};
use crate::analysis::Finding;
use crate::commands::{CommandError, Context, explain};

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:
  queens explain 8 --queen 1,1 --queen 2,3 --queen 3,5 --queen 4,2 --queen 5,4
  queens explain blocked.param --timeout 30s")]
pub(super) struct Args {
    #[command(flatten)]
    pub(super) request: explain::Request,
    /// The output format
    #[arg(short, long, default_value = "text", ignore_case = true)]
    format: TextOrJson,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit, CommandError> {
        let explanation = explain::run(&self.request, context)?;
        match self.format {
            TextOrJson::Json => print_json(&explanation)?,
            TextOrJson::Text => stream(None, |out| write!(out, "{explanation}"))?,
        }
        let exit = if matches!(explanation.finding, Finding::Unknown) {
            Exit::NoAnswer
        } else {
            Exit::Answered
        };
        Ok(exit.unless_interrupted())
    }
}
