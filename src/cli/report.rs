//! `queens report`

use std::path::PathBuf;

use itertools::Itertools;

use super::destination::Destination;
use super::exit::{Exit, Failure};
use super::output::{say, spare, stream};
use crate::compare::Comparison;
use crate::compare::join::join;
use crate::formats::text::Source;
use crate::host::files::with_folders_opened;
use crate::report::{Format, missing_parts};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens compare --output run.json
  queens report run.json --output run.html
  queens report shards/ --output all.json
  queens report laptop.json server.json --format markdown")]
pub(super) struct Args {
    /// What `compare` saved as JSON, or the FILE.partial of a sweep that was killed, or a folder of them; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let files = with_folders_opened(&self.files).map_err(Failure::usage)?;
        spare(self.destination.path(), files.iter().map(PathBuf::as_path))?;
        let format = self.destination.format()?;
        let files = files.iter().unique().collect_vec();
        let stems_differ = files.iter().map(|path| path.file_stem()).all_unique();
        let mut named = Vec::new();
        for path in files {
            let name = path
                .file_stem()
                .filter(|_| stems_differ)
                .unwrap_or(path.as_os_str());
            named.push((
                name.to_string_lossy().into_owned(),
                Comparison::read(Source::open(path)?)?,
            ));
        }
        let comparison = join(named).ok_or_else(|| Failure::usage("name a file"))?;
        if let Some(missing) = missing_parts(&comparison)
            .filter(|_| self.destination.path().is_some() || format != Format::Table)
        {
            say("warning", missing);
        }
        let text = comparison.render(format)?;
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
