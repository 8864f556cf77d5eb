//! `queens prove`

use super::exit::Exit;
use super::output::{TextOrJson, print, print_json};
use crate::commands::{CommandError, Context, prove};

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:
  queens prove 8 --output proof8
  queens prove 8 --rules domination --model lines      a placement, and that none has fewer
  queens prove 16 --rules domination                   the same, case by case
  rate proof8/problem.cnf proof8/proof.drat    an independent DRAT checker")]
pub(super) struct Args {
    #[command(flatten)]
    pub(super) request: prove::Request,
    /// The output format
    #[arg(short, long, default_value = "text", ignore_case = true)]
    format: TextOrJson,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit, CommandError> {
        let answer = prove::run(&self.request, context)?;
        match self.format {
            TextOrJson::Json => print_json(answer.fields)?,
            TextOrJson::Text => print(&answer.text)?,
        }
        Ok(Exit::Answered)
    }
}
