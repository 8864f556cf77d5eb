//! `queens check`

use std::path::PathBuf;

use super::exit::Exit;
use super::gradebook::{Format, PrintedGradebook, Row, only_file};
use super::output::{print, print_json};
use super::terminal::Terminal;
use crate::commands::problems::ProblemSource;
use crate::commands::{CommandError, Context, check};

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:
  queens check mine.cnf                 # detects the size and the numbering
  queens check mine.cnf --map mine.map  # if it cannot detect the numbering
  queens check mine.cnf --problem puzzle.txt
  queens check mine.cnf --rules domination --pieces 5 --size 8
  queens check submissions/ --size 8 --format csv > marks.csv")]
pub(super) struct Args {
    /// DIMACS files, which may be gzipped, or folders of them. Use - for standard input
    #[arg(value_name = "FILE", required = true)]
    pub(super) files: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) request: check::Request,
    /// The output format
    #[arg(short, long, default_value = "text", ignore_case = true)]
    format: Format,
}

impl Args {
    pub(super) fn run(self, context: &Context, terminal: &Terminal) -> Result<Exit, CommandError> {
        let has_own_problems = self
            .request
            .clues
            .problem
            .as_ref()
            .and_then(ProblemSource::folder)
            .is_some();
        let Some(file) = only_file(&self.files, self.format).filter(|_| !has_own_problems) else {
            let mut gradebook = PrintedGradebook::new(self.format, terminal);
            check::run_class(&self.request, &self.files, context, &mut gradebook)?;
            return gradebook.close(None);
        };
        let marking = check::run(&self.request, &file, context)?;
        if self.format == Format::Json {
            print_json(&marking)?
        } else {
            print(&marking.to_string())?
        }
        Ok(marking.exit().unless_interrupted())
    }
}
