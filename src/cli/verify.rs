//! `queens verify`

use std::path::{Path, PathBuf};

use super::exit::Exit;
use super::gradebook::{Format, PrintedGradebook, only_file};
use super::output::{print, print_json};
use super::terminal::Terminal;
use crate::commands::problems::ProblemSource;
use crate::commands::{CommandError, Context, verify};

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:
  queens verify 8 board.txt
  echo 1 5 8 6 3 7 2 4 | queens verify 8 -
  queens verify 8 proof/solutions.txt --all
  queens verify 8 homework/ --all --format csv > marks.csv")]
pub(super) struct Args {
    #[command(flatten)]
    pub(super) request: verify::Request,
    /// The output format
    #[arg(short, long, default_value = "text", ignore_case = true)]
    format: Format,
    /// A folder with a problem for each student, instead of PROBLEM. ada.txt is checked against the
    /// problem named ada
    #[arg(long = "problem", value_name = "DIR")]
    named_problem: Option<ProblemSource>,
    /// Files or folders with one or more placements. Use - for standard input
    #[arg(value_name = "FILE", required_unless_present = "named_problem")]
    files: Vec<PathBuf>,
}

impl Args {
    pub(super) fn run(
        mut self,
        context: &Context,
        terminal: &Terminal,
    ) -> Result<Exit, CommandError> {
        let source = &mut self.request.problem.source;
        // With --problem, the first argument is a file of placements too.
        if let Some(problem) = self.named_problem
            && let ProblemSource::Word(first) = std::mem::replace(source, problem)
        {
            self.files.insert(0, first);
        }
        if source.path().is_some_and(|path| path == Path::new("-"))
            && self.files.contains(&"-".into())
        {
            return Err(CommandError::input(
                "the problem and the placement cannot both come from standard input; put one of \
                 them in a file",
            ));
        }
        let Some(file) = only_file(&self.files, self.format).filter(|_| source.folder().is_none())
        else {
            let mut gradebook = PrintedGradebook::new(self.format, terminal);
            verify::run_class(&self.request, &self.files, context, &mut gradebook)?;
            return gradebook.close(None);
        };
        let verification = verify::run(&self.request, &file, context)?;
        if self.format == Format::Json {
            print_json(&verification)?
        } else {
            print(&verification.to_string())?
        }
        Ok(Exit::from(verification.verdict()).unless_interrupted())
    }
}
