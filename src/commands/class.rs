//! What `check`, `verify` and `mark` share when they judge the files of a whole class.

use std::path::{Path, PathBuf};

use super::context::Context;
use super::error::CommandError;
use super::input::Input;
use super::problems::{Additions, ProblemSource};
use crate::host::files::{skipped_note, submissions};
use crate::host::roster::{Entry, Roster};
use crate::problem::Problem;

/// Receives the rows of a class as they are finished.
pub(crate) trait Gradebook<T> {
    /// Called once, before any row is added.
    fn begin(&mut self, _roster: &Roster) {}

    fn add(&mut self, row: T) -> Result<(), CommandError>;
}

impl<T> Gradebook<T> for Vec<T> {
    fn add(&mut self, row: T) -> Result<(), CommandError> {
        self.push(row);
        Ok(())
    }
}

pub(super) enum Problems<'a> {
    /// Every file is judged on all of these.
    Same(Vec<Problem>),
    /// Each file is judged on the problem in this folder that has its name.
    InFolder(&'a Path, &'a Additions),
}

/// Lists the files to judge, each with its problems. In folders, files with the `skipped`
/// extensions are left out.
pub(super) fn roster(
    paths: &[PathBuf],
    skipped: &'static str,
    problems: Problems<'_>,
    context: &Context,
) -> Result<Roster, CommandError> {
    let (files, left_out) = submissions(paths, skipped)?;
    if let Some(note) = skipped_note(&left_out) {
        context.note(note);
    }
    let roster = match problems {
        Problems::Same(problems) => Roster::with_same_problems(files, problems),
        Problems::InFolder(folder, additions) => {
            // A mistake in the rules is reported once, and not for every student.
            additions.rules.load(context)?;
            let load = &mut |file: &Path| match additions
                .load_one(&ProblemSource::File(Input::Path(file.to_owned())), context)
            {
                Ok((problem, _)) => Ok(problem),
                Err(error) => Err(error.message.worded(context.wording)),
            };
            Roster::with_own_problems(files, paths.iter().any(|path| path.is_dir()), folder, load)?
        }
    };
    if let Some(warning) = &roster.warning {
        context.warn(warning);
    }
    Ok(roster)
}

/// Judges one file after the other, until the work is cancelled.
pub(super) fn judge_each<T>(
    roster: &Roster,
    context: &Context,
    gradebook: &mut dyn Gradebook<T>,
    mut judge: impl FnMut(&Entry) -> T,
) -> Result<(), CommandError> {
    gradebook.begin(roster);
    let mut entries = roster
        .entries
        .iter()
        .take_while(|_| !context.limit.is_reached());
    entries.try_for_each(|entry| gradebook.add(judge(entry)))
}
