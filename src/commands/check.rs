//! `check`: whether a CNF models the problem.

use std::time::Duration;

use super::clues::ClueOptions;
use super::context::{Context, Progress};
use super::error::CommandError;
use super::input::Input;
use crate::analysis::identify::likely_size;
use crate::analysis::{Clues, Marking, check, check_up_to_symmetry};
use crate::formats::text::{InputError, ParseError};
use crate::formats::typed;
use crate::sat::NoFormula;

#[derive(clap::Args)]
pub(crate) struct Request {
    /// Accept a formula that breaks symmetry
    ///
    /// The formula may reject a solution if it accepts a rotation or reflection of it.
    #[arg(long)]
    pub(crate) up_to_symmetry: bool,
    /// The time limit for each file. If it is reached, the verdict is `unknown`
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = typed::duration)]
    pub(crate) timeout: Option<Duration>,
    #[command(flatten)]
    pub(crate) clues: ClueOptions,
}

pub(crate) fn run(
    request: &Request,
    formula: &Input,
    context: &Context,
) -> Result<Marking, CommandError> {
    let clues = without_objective(request.clues.load(&context.within(request.timeout))?)?;
    context.progress(Progress::Activity(&format!("Checking {}", formula.name())));
    let judged = judge(request, formula, &clues, context);
    context.progress(Progress::Done);
    let mut marking = match judged {
        Err(error) if error.was_stopped() => Marking::unread(error, &clues),
        judged => judged?,
    };
    marking.wording = context.wording;
    for warning in marking.warnings() {
        context.warn(format!("{}: {warning}", marking.file));
    }
    Ok(marking)
}

/// Checks the formulas of a class, and adds a row for each to the gradebook.
#[cfg(feature = "host")]
pub(crate) fn run_class(
    request: &Request,
    files: &[std::path::PathBuf],
    context: &Context,
    gradebook: &mut dyn super::class::Gradebook<Marking>,
) -> Result<(), CommandError> {
    use super::class::{self, Problems};

    let options = &request.clues;
    let loading = &context.within(request.timeout);
    let (clues, problems) = match options.problem.as_ref().and_then(|source| source.folder()) {
        Some(folder) => (
            options.with_problem(None, loading)?,
            Problems::InFolder(folder, &options.additions),
        ),
        None => (options.load(loading)?, Problems::Same(Vec::new())),
    };
    let clues = without_objective(clues)?;
    let roster = class::roster(files, crate::host::files::NOT_ANSWERS, problems, context)?;
    class::judge_each(&roster, context, gradebook, |entry| {
        let formula = Input::Path(entry.file.clone());
        let marking = entry
            .problems
            .clone()
            .and_then(|mut problems| match problems.pop() {
                None => judge(request, &formula, &clues, context),
                own => {
                    let own_clues = options.with_problem(own, context).map_err(|error| {
                        ParseError::general(error.message).in_file(&formula.name())
                    })?;
                    judge(request, &formula, &own_clues, context)
                }
            });
        marking.unwrap_or_else(|error| Marking::unread(error, &clues))
    })
}

fn without_objective(clues: Clues) -> Result<Clues, NoFormula> {
    if clues.rules().objective().is_some() {
        Err(NoFormula::objective())
    } else {
        Ok(clues)
    }
}

fn judge(
    request: &Request,
    formula: &Input,
    clues: &Clues,
    context: &Context,
) -> Result<Marking, InputError> {
    let context = context.within(request.timeout);
    let check = if request.up_to_symmetry {
        check_up_to_symmetry
    } else {
        check
    };
    let options = request.clues.clone();
    let clues = clues.clone();
    formula.read(&context.clone(), move |formula, limit| {
        let file = formula.formula(limit)?;
        let clues = options.complete(&clues, || likely_size(&file, &clues, limit), &context);
        check(
            &file,
            &clues.map_err(|error| ParseError::general(error.message).in_file(&file.name))?,
            limit,
        )
    })
}
