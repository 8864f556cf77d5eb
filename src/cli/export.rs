//! `queens export`

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::exit::Exit;
use super::output::{file_path, folder, say, spare, stream, stream_into};
use super::terminal::Terminal;
use crate::commands::export::{self, Answer, Exporter};
use crate::commands::problems::{ProblemOptions, ProblemSource};
use crate::commands::{CommandError, Context, ErrorKind, Listener, Progress};
use crate::formats::language::ExportFormat;
use crate::host::files::{extension_among, name_of};
use crate::report::figures::grouped;
use crate::words::counted;

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:
  queens export 8 --output queens8.cnf
  queens export 50 --encoding sequential | cadical | queens decode -
  queens export 8 --encoding binary --projection show  # for a model counter
  queens export 8 --format lp
  queens export 8 --rules domination --pieces 5 --model lines --cardinality modulo
  queens export 10..50:10 --output cnf/")]
pub(super) struct Args {
    /// Write to this file. For several problems, name a folder
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    pub(super) request: export::Request,
    #[command(flatten, next_help_heading = None)]
    problem: ProblemOptions,
}

/// A file with one of these extensions is expected to hold something that is not DIMACS.
const OTHER_FORMATS: &str = "7z aag aig bz2 csv drat eprime fzn gz htm html ipynb jpg json md mps \
    param pb pdf pl png py smt svg tex tsv wcnf xlsx xml xz yaml zip zst";

/// Writing a larger formula shows progress.
const MANY_CLAUSES: u64 = 10_000_000;

impl Args {
    pub(super) fn run(mut self, context: &Context) -> Result<Exit, CommandError> {
        let ProblemOptions {
            source, additions, ..
        } = &self.problem;
        additions.rules.load(context)?;
        let is_many = source.is_range() || source.folder().is_some() || additions.has_range();
        if !is_many {
            spare(self.output.as_deref(), self.problem.files())?;
            self.request.format = Some(self.format()?);
        }
        let exporter = Exporter::new(&self.request, context)?;
        let is_cnf = self.request.format.is_none_or(|format| format.0.is_none());
        let declares_variables = is_cnf
            && self.request.projection.is_none()
            && !exporter.options.choices().auxiliaries_are_determined();
        if declares_variables && io::stderr().is_terminal() {
            say(
                "note",
                "the file declares the board's variables for model counters, in lines that Sat4j, \
                 GLPK and some newer counters reject. For those programs, add --projection none, \
                 ind or show",
            );
        }
        if is_many {
            return self.write_each(&exporter, folder(self.output.as_deref())?, context);
        }
        let (problem, _) = self.problem.load(context)?;
        exporter.give_tips(&problem, context);
        let answer = exporter.run(&problem)?;
        stream(self.output.as_deref(), |out| self.write(&answer, out)).map(|()| Exit::Answered)
    }

    fn format(&self) -> Result<ExportFormat, CommandError> {
        let output = self.output.as_deref();
        let by_extension = output.and_then(|path| ExportFormat::named(path.extension()?.to_str()?));
        match (
            self.request.format.or(by_extension),
            output.and_then(|path| extension_among(path, OTHER_FORMATS)),
        ) {
            (None, Some(extension)) => Err(CommandError::input(format!(
                "export cannot write .{extension} files; end the name with one of .{}, or add \
                 --format dimacs to keep this name",
                ExportFormat::all()
                    .map(ExportFormat::extension)
                    .unique()
                    .join(", .")
            ))),
            (format, _) => Ok(format.unwrap_or(ExportFormat::DIMACS)),
        }
    }

    fn write(&self, answer: &Answer<'_>, out: &mut dyn Write) -> io::Result<()> {
        let clauses = if let Answer::Formula(formula, _) = answer {
            formula.size().clauses
        } else {
            0
        };
        let fills_screen =
            file_path(self.output.as_deref()).is_none() && io::stdout().is_terminal();
        let terminal = Terminal::new(clauses > MANY_CLAUSES && !fills_screen);
        terminal.progress(Progress::Activity(&format!(
            "Writing {} clauses",
            grouped(clauses)
        )));
        let written = answer.write(out);
        terminal.progress(Progress::Done);
        written
    }

    /// Writes a file for each problem. A bad problem does not keep the others from being written.
    fn write_each(
        &self,
        exporter: &Exporter<'_>,
        folder: &Path,
        context: &Context,
    ) -> Result<Exit, CommandError> {
        let additions = &self.problem.additions;
        let sources = self.problem.source.expand()?;
        let inputs = || sources.iter().filter_map(ProblemSource::path);
        let stems_differ = inputs().map(|path| path.with_extension("")).all_unique();
        let rules = additions.rules.load(context)?.rules.unwrap_or_default();
        let prefix = rules
            .name()
            .replace(|sign: char| !sign.is_alphanumeric(), "-");
        let extension = self
            .request
            .format
            .unwrap_or(ExportFormat::DIMACS)
            .extension();
        let mut written = 0;
        let mut exit = Exit::Answered;
        for source in &sources {
            let stem = match source.path().map(|path| self.relative(path)) {
                None => format!("{prefix}-{}", source.name()).into(),
                Some(path) if stems_differ => path.with_extension(""),
                Some(path) => path.to_owned(),
            };
            let mut write = || -> Result<(), CommandError> {
                for (problem, subject) in additions.load(source, context)? {
                    let diagonals = subject
                        .diagonals
                        .filter(|_| additions.has_range())
                        .map(|count| format!("-d{count}"));
                    let mut name = stem.clone().into_os_string();
                    name.push(format!("{}.{extension}", diagonals.unwrap_or_default()));
                    let path = folder.join(name);
                    spare(
                        Some(&path),
                        inputs().filter(|input| input.file_name() == path.file_name()),
                    )?;
                    let answer = exporter.run(&problem)?;
                    stream_into(&path, |out| self.write(&answer, out))?;
                    written += 1;
                }
                Ok(())
            };
            match write() {
                Err(error) if error.kind == ErrorKind::Input => {
                    let size = if source.path().is_none() {
                        format!("size {}: ", source.name())
                    } else {
                        String::new()
                    };
                    say("error", format!("{size}{}", error.message));
                    exit = Exit::BadInput;
                }
                other => other?,
            }
        }
        say(
            "note",
            format!("wrote {} to {}", counted(written, "file"), name_of(folder)),
        );
        Ok(exit)
    }

    /// The path of a problem below the folder that the user named, or else just its file name.
    fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        let below_folder = self
            .problem
            .source
            .folder()
            .and_then(|folder| path.strip_prefix(folder).ok());
        below_folder
            .or(path.file_name().map(Path::new))
            .unwrap_or(path)
    }
}
