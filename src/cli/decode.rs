//! `queens decode`

use super::exit::Exit;
use super::output::{TextOrJson, print_json, stream};
use crate::commands::{CommandError, Context, decode};

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:
  queens decode result.txt --cnf queens8.cnf  # also checks the model against the formula
  queens export 8 | cadical | queens decode -
  queens decode result.txt --size 8")]
pub(super) struct Args {
    #[command(flatten)]
    pub(super) request: decode::Request,
    /// The output format
    #[arg(short, long, default_value = "text", ignore_case = true)]
    format: TextOrJson,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit, CommandError> {
        let decoding = decode::run(&self.request, context)?;
        match self.format {
            TextOrJson::Json => print_json(&decoding)?,
            TextOrJson::Text => stream(None, |out| write!(out, "{decoding}"))?,
        }
        Ok(decoding.verdict().into())
    }
}
