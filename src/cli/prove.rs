//! `queens prove`

use super::exit::Exit;
use super::output::{TextOrJson, print, print_json};
use crate::commands::{CommandError, Context, prove};

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:
  queens prove 8 --output proof8      # prove that there are exactly 92 solutions
  queens prove 8 --rules domination   # prove the smallest number of queens
  queens prove 16 --rules domination  # a larger board is proved case by case

Check a proof with any DRAT checker, for example: rate proof8/problem.cnf proof8/proof.drat")]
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
