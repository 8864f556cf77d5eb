//! `queens compare`

use std::path::Path;

use super::destination::Destination;
use super::exit::Exit;
use super::output::{print, say, spare};
use crate::commands::compare::{self, Journal};
use crate::commands::problems::ProblemSource;
use crate::commands::{CommandError, Context};
use crate::compare::design::{Case, Design};
use crate::compare::resume::{self, Kept};
use crate::compare::{Comparison, Environment, Record};
use crate::host::files::name_of;
use crate::host::saving::Saving;
use crate::report::{Format, Selection};
use crate::words::counted;

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:
  queens compare
  queens compare 8..14 --engine bitmask,simd,sat-cubes --output race.html
  queens compare 4..8 --rules domination
  queens compare 10 --encoding all
  queens compare 8 --model all --engine dpll --stats
  queens compare 12 --goal first --inference all --variable top,mrv --stats
  queens compare 8..11 --engine sat --solver clasp --solver minizinc
  queens compare instances/ --goal first --engine first-fail,sat --timeout 1m
  queens compare 8..12 --engine bitmask --program './my-queens {N}'
  queens compare 20..60:20 --goal first --engine cdcl --seed 1..20 --output run.json --resume

The command of another program is not run by a shell. In it, {N} and {width} stand for the numbers
of rows and columns, and {seed} for the seed. {problem}, {cnf}, {lp}, {opb}, {asp}, {smt2} and {mzn}
stand for files that hold the problem in that format.")]
pub(super) struct Args {
    #[command(flatten)]
    pub(super) request: compare::Request,
    #[command(flatten, next_help_heading = None)]
    destination: Destination,
    /// Continue from the rows that are already saved in --output
    #[arg(long, requires = "output")]
    resume: bool,
}

impl Args {
    pub(super) fn run(mut self, context: &Context) -> Result<Exit, CommandError> {
        let path = self.destination.path();
        let format = self.destination.format()?;
        let selection = self.destination.selection(&[]);
        self.request.stats |= selection.measure.is_counter();
        for word in self.request.problems.iter().filter(|_| path.is_some()) {
            spare(path, word.expand()?.iter().filter_map(ProblemSource::path))?;
        }
        spare(path, self.request.additions.rules.file())?;

        let mut output = Output {
            path,
            format,
            resume: self.resume,
            context,
            saving: None,
            has_failed: false,
        };
        let comparison = compare::run(self.request, context, &mut output)?;
        let text = match output.saving {
            Some(_) => comparison.render_part(
                Format::Table,
                &Selection {
                    only: Vec::new(),
                    ..selection.clone()
                },
            ),
            None => comparison.render_part(format, &selection),
        };
        let saved = output
            .saving
            .map_or(Ok(None), |saving| saving.finish(&comparison, &selection));
        saved.iter().flatten().for_each(|note| say("note", note));
        // Only now is it known whether the requested tables exist. If they do not, the rows are
        // shown instead.
        let shown = match text {
            Ok(text) => print(&text),
            Err(error) => print(&comparison.render(Format::Table)?).and(Err(error.into())),
        };
        saved?;
        shown.map(|()| exit_code(&comparison))
    }
}

fn exit_code(comparison: &Comparison) -> Exit {
    let rows = &comparison.results;
    if !comparison.finished {
        Exit::Interrupted
    } else if comparison.has_wrong_answer() {
        Exit::Disagreement
    } else if !rows.is_empty() && rows.iter().all(|row| row.subject.n.is_none()) {
        Exit::BadInput
    } else {
        Exit::Answered
    }
}

/// Saves the rows to `--output` as they are finished.
struct Output<'a> {
    path: Option<&'a Path>,
    format: Format,
    resume: bool,
    context: &'a Context,
    saving: Option<Saving>,
    has_failed: bool,
}

impl Journal for Output<'_> {
    fn begin(
        &mut self,
        design: &Design,
        cases: &[Case],
        environment: &Environment,
    ) -> Result<Kept, CommandError> {
        let Some(path) = self.path else {
            return Ok(Kept::default());
        };
        let saving = self.saving.insert(Saving::claim(path, self.format)?);
        let mut kept = None;
        if self.resume {
            if let Some((file, saved)) = saving.earlier()? {
                let file = name_of(&file);
                let rows = resume::keep(saved, design, cases, environment).map_err(|cause| {
                    CommandError::input(format!(
                        "cannot resume from {file}: {cause}. Run the command that wrote the file, \
                         or leave out --resume"
                    ))
                })?;
                self.context.note(format!(
                    "resuming from {} in {file}",
                    counted(rows.rows.len(), "row")
                ));
                kept = Some(rows);
            } else {
                self.context.note(format!(
                    "no rows are saved for {}, so the comparison starts from the beginning",
                    name_of(path)
                ));
            }
        }
        if let Some(note) = saving.begin(environment, kept.as_ref())? {
            self.context.note(note);
        }
        Ok(kept.unwrap_or_default())
    }

    fn keep(&mut self, row: &Record) {
        if let Some(saving) = &mut self.saving
            && !self.has_failed
            && let Err(error) = saving.keep(row)
        {
            self.context.warn(error.to_string());
            self.has_failed = true;
        }
    }
}
