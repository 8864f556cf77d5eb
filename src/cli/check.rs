//! `queens check`

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::clues::ClueArgs;
use super::exit::{Exit, Failure};
use super::gradebook::{Format, Problems, Row, mark_all, only_file, roster};
use super::output::{print, print_json, say};
use super::status_line::StatusLine;
use crate::analysis::identify::likely_size;
use crate::analysis::{Clues, Marking, check, check_up_to_symmetry};
use crate::formats::Dimacs;
use crate::formats::text::{Flaw, InputError};
use crate::formats::typed;
use crate::host::files::{NOT_ANSWERS, name_of, read_within};
use crate::host::signals::listen_for_signals;
use crate::limit::Limit;
use crate::sat::NO_OBJECTIVE;
use crate::search::Status;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens check mine.cnf                        finds the size and the numbering
  queens check mine.cnf --map mine.map         for a numbering that it does not find
  queens check mine.cnf --problem puzzle.txt
  queens check mine.cnf --rules domination --pieces 5 --size 8
  queens check submissions/ --size 8 --format csv > marks.csv")]
pub(super) struct Args {
    /// DIMACS files, plain or gzipped, or folders of them; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Accept a formula that rejects solutions, if it accepts a rotation or reflection of each
    #[arg(long)]
    up_to_symmetry: bool,
    /// The time limit for each file, after which the verdict is `unknown`
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = typed::duration)]
    timeout: Duration,
    /// The form of the answer
    #[arg(short, long, default_value = "text", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    clues: ClueArgs,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let limit = listen_for_signals();
        let own_problems = self.clues.folder_of_problems();
        let clues = match own_problems {
            Some(_) => self.clues.with_problem(None, &limit.within(self.timeout))?,
            None => self.clues.load(&limit.within(self.timeout))?,
        };
        if clues.rules().objective().is_some() {
            return Err(Failure::usage(NO_OBJECTIVE));
        }
        let Some(path) = only_file(&self.files, self.format).filter(|_| own_problems.is_none())
        else {
            let problems = own_problems.unwrap_or(Problems::Same(Vec::new()));
            return mark_all(
                &roster(&self.files, NOT_ANSWERS, problems, &limit)?,
                self.format,
                &limit,
                |entry| {
                    let path = &entry.file;
                    let marking =
                        entry
                            .problems
                            .clone()
                            .and_then(|problems| match problems.first() {
                                None => self.mark(path, &clues, &limit),
                                Some(problem) => {
                                    let own =
                                        self.clues.with_problem(Some(problem.clone()), &limit);
                                    let own = own.map_err(|failure| {
                                        Flaw::general(failure.message).in_file(&name_of(path))
                                    })?;
                                    self.mark(path, &own, &limit)
                                }
                            });
                    marking.unwrap_or_else(|error| Marking::unread(error, &clues))
                },
            );
        };
        let status_line = StatusLine::new(path != Path::new("-"));
        status_line.keep_showing(format!("checking {}", name_of(path)));
        let marking = self.mark(path, &clues, &limit).or_else(|error| {
            if error.was_stopped() {
                Ok(Marking::unread(error, &clues))
            } else {
                Err(error)
            }
        })?;
        drop(status_line);
        marking
            .warnings()
            .iter()
            .for_each(|warning| say("warning", format!("{}: {warning}", marking.file)));
        if self.format == Format::Json {
            print_json(&marking)?
        } else {
            print(&marking.to_string())?
        }
        Ok(Status::at(&limit).map_or(marking.exit(), Exit::from))
    }

    fn mark(&self, path: &Path, clues: &Clues, limit: &Limit) -> Result<Marking, InputError> {
        let (limit, flags, clues) = (
            limit.within(self.timeout),
            self.clues.clone(),
            clues.clone(),
        );
        let (check, own_limit) = (
            if self.up_to_symmetry {
                check_up_to_symmetry
            } else {
                check
            },
            limit.clone(),
        );
        read_within(path, &limit, move |source| {
            let file = Dimacs::read(source)?;
            let clues = flags.complete(&clues, || likely_size(&file, &clues, &own_limit));
            check(
                &file,
                &clues.map_err(|failure| Flaw::general(failure.message).in_file(&file.name))?,
                &own_limit,
            )
        })
    }
}
