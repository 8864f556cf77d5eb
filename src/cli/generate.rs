//! `queens generate`

use std::path::{Path, PathBuf};

use super::exit::Exit;
use super::output::{folder, say, stream, stream_into};
use crate::analysis::Instance;
use crate::commands::{CommandError, Context, generate};
use crate::host::files::name_of;
use crate::report::puzzle_picture;
use crate::words::counted;

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:
  queens generate regions 8 --output puzzle.txt           # a puzzle with coloured regions
  queens generate blocked 28 --seed 7 | queens solve -
  queens generate completion 10 --solutions one
  queens generate regions 9 --seed 1..30 --output class/  # a puzzle for each student
  queens generate regions 10 --stars 2
  queens generate diagonals 14 --count 20 --seed 1..100 --output family/")]
pub(super) struct Args {
    #[command(flatten)]
    pub(super) request: generate::Request,
    /// Write to this file. For ranges, name a folder. FILE.svg is a picture
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit, CommandError> {
        let output = self.output.as_deref();
        let names_folder =
            output.is_some_and(|path| path.is_dir() || path.to_string_lossy().ends_with('/'));
        if !self.request.has_range() && !names_folder {
            generate::run(&self.request, context, &mut |instance, _| {
                write_one(&instance, output)
            })?;
            return Ok(Exit::Answered);
        }
        let folder = folder(output)?;
        let mut files = 0;
        generate::run(&self.request, context, &mut |instance, name| {
            files += 1;
            stream_into(&folder.join(name), |out| write!(out, "{instance}"))
        })?;
        say(
            "note",
            format!("wrote {} to {}", counted(files, "file"), name_of(folder)),
        );
        Ok(Exit::Answered)
    }
}

/// Writes a problem as text, or as a picture if the file's name ends in `.svg`.
fn write_one(instance: &Instance, output: Option<&Path>) -> Result<(), CommandError> {
    let extension = output.and_then(Path::extension).unwrap_or_default();
    let text = if extension.eq_ignore_ascii_case("svg") {
        puzzle_picture(&instance.problem())?
    } else {
        instance.to_string()
    };
    stream(output, |out| out.write_all(text.as_bytes()))
}
