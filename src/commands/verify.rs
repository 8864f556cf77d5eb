//! `verify`: whether placements solve the problem.

use std::time::Duration;

use super::context::Context;
use super::error::CommandError;
use super::input::Input;
use super::problems::ProblemOptions;
use crate::analysis::Verification;
use crate::analysis::verify::{Requirements, verify_against};
use crate::formats::text::InputError;
use crate::formats::typed;
use crate::problem::Problem;
use crate::search::Options;

#[derive(clap::Args)]
pub(crate) struct Request {
    /// Require that each file lists every solution exactly once
    #[arg(short, long)]
    pub(crate) all: bool,
    /// With --all, require one solution from each symmetry class
    #[arg(long)]
    pub(crate) up_to_symmetry: bool,
    /// The time limit for each file [default: none, or 60s with --all]
    #[arg(long, value_name = "TIME", default_value_if("all", "true", "60s"), value_parser = typed::duration)]
    pub(crate) timeout: Option<Duration>,
    #[command(flatten)]
    pub(crate) problem: ProblemOptions,
}

pub(crate) fn run(
    request: &Request,
    placements: &Input,
    context: &Context,
) -> Result<Verification, CommandError> {
    let context = &context.within(request.timeout);
    let (problem, _) = request.problem.load(context)?;
    Ok(judge(
        placements,
        &problem,
        wanted(request, &problem, context),
        context,
    )?)
}

/// Verifies the placements of a class, and adds a row for each file to the gradebook.
#[cfg(feature = "host")]
pub(crate) fn run_class(
    request: &Request,
    files: &[std::path::PathBuf],
    context: &Context,
    gradebook: &mut dyn super::class::Gradebook<crate::report::Submission>,
) -> Result<(), CommandError> {
    use super::class::{self, Problems};

    // If the class shares one problem, its solutions are counted only once.
    let mut shared = None;
    let loading = &context.within(request.timeout);
    let problems = match request.problem.source.folder() {
        Some(folder) => Problems::InFolder(folder, &request.problem.additions),
        None => {
            let (problem, _) = request.problem.load(loading)?;
            shared = Some(wanted(request, &problem, loading));
            Problems::Same(vec![problem])
        }
    };
    let roster = class::roster(files, crate::host::files::NOT_ANSWERS, problems, context)?;
    class::judge_each(&roster, context, gradebook, |entry| {
        let is_alone = files == [entry.file.clone()];
        let context = &if is_alone {
            loading.clone()
        } else {
            context.within(request.timeout)
        };
        let verification =
            entry
                .problems
                .as_ref()
                .map_err(InputError::clone)
                .and_then(|problems| {
                    let wanted = shared
                        .clone()
                        .unwrap_or_else(|| wanted(request, &problems[0], context));
                    judge(
                        &Input::Path(entry.file.clone()),
                        &problems[0],
                        wanted,
                        context,
                    )
                });
        crate::report::Submission::of(verification.as_ref())
    })
}

fn wanted(request: &Request, problem: &Problem, context: &Context) -> Requirements {
    if request.all {
        let options = Options {
            threads: typed::all_cores(),
            ..Options::default()
        };
        Requirements::all(
            problem,
            request.up_to_symmetry,
            &options,
            &context.limit.first_half(),
        )
    } else {
        Requirements {
            up_to_symmetry: request.up_to_symmetry,
            ..Requirements::default()
        }
    }
}

fn judge(
    placements: &Input,
    problem: &Problem,
    wanted: Requirements,
    context: &Context,
) -> Result<Verification, InputError> {
    let problem = problem.clone();
    let verification = placements.read(context, move |input, limit| {
        verify_against(&problem, input.open(limit)?, &wanted, limit)
    })?;
    for note in &verification.notes {
        context.note(format!("{}: {note}", verification.file));
    }
    Ok(verification)
}
