//! `queens merge`

use std::path::PathBuf;

use super::exit::Exit;
use super::output::{TextOrJson, print, print_json};
use crate::commands::{CommandError, ErrorKind};
use crate::compare::merge::{MergeError, merge};
use crate::formats::text::Source;
use crate::host::files::with_folders_opened;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens merge 1.json 2.json
  queens merge shards/  # all files in a folder

Make each file with a command such as: queens count 16 --shard 1/2 --format json > 1.json")]
pub(super) struct Args {
    /// The output of `count --shard I/K --format json` for each shard, or a folder of such files
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The output format
    #[arg(short, long, default_value = "text", ignore_case = true)]
    format: TextOrJson,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, CommandError> {
        let whole = merge(
            with_folders_opened(&self.files)?
                .iter()
                .map(|path| Source::open(path)),
        )
        .map_err(|error| match error {
            MergeError::Unfit(_) => CommandError::input(error.to_string()),
            MergeError::NotAsPublished { .. } => {
                CommandError::new(ErrorKind::WrongAnswer, error.to_string())
            }
        })?;
        match self.format {
            TextOrJson::Json => print_json(whole)?,
            TextOrJson::Text => print(&format!("{}\n", whole.found()))?,
        }
        Ok(Exit::Answered)
    }
}
