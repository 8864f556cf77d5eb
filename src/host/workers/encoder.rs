//! Runs a program that prints a CNF, so that our solvers and others can be given that formula.

use std::path::Path;
use std::time::Duration;

use super::child::{self, ProgramError};
use super::command::SolverCommand;
use super::inputs::Inputs;
use super::program::ProcessUsage;
use crate::analysis::{Clues, numbering_of};
use crate::compare::bench::Bench;
use crate::compare::row_spec::Encoded;
use crate::compare::sample::Sample;
use crate::formats::Dimacs;
use crate::sat::{Formula, NoFormula};

/// Finding the numbering is our work, and so is not timed.
pub(super) const TIME_FOR_NUMBERING: Duration = Duration::from_secs(30);

/// Runs the encoder, stores its formula in the bench, and subtracts the encoder's time from the
/// time limit of each run.
pub(super) fn prepare(
    encoder: &str,
    bench: &mut Bench,
    scratch: &Path,
) -> Result<ProcessUsage, Box<Sample>> {
    let mut spent = ProcessUsage::default();
    if bench.problem.rules().objective().is_some() {
        return Err(Box::new(
            ProgramError::Unsupported(NoFormula::objective().to_string())
                .mark(spent.sample(Duration::ZERO)),
        ));
    }
    let file = match bench.spec.encoded.take() {
        Some(encoded) => take_over(&encoded, bench.spec.timeout, &mut spent),
        None => run(
            &encoder.parse().map_err(Sample::failure)?,
            bench,
            scratch,
            &mut spent,
        ),
    };
    match file.and_then(|file| identify(file, bench)) {
        Ok(formula) => {
            bench.options.foreign_formula = Some(formula);
            bench.spec.timeout = bench.spec.timeout.saturating_sub(spent.time);
            Ok(spent)
        }
        Err(program_error) => {
            let sample = program_error.mark(spent.sample(Duration::ZERO));
            Err(Box::new(Sample {
                reason: sample
                    .reason
                    .map(|reason| format!("the encoder had a problem: {reason}")),
                ..sample
            }))
        }
    }
}

fn take_over(
    encoded: &Encoded,
    timeout: Duration,
    spent: &mut ProcessUsage,
) -> Result<Dimacs, ProgramError> {
    spent.time = Duration::try_from_secs_f64(encoded.seconds).unwrap_or_default();
    spent.cpu_time = Some(spent.time);
    if spent.time >= timeout {
        return Err(ProgramError::Timeout);
    }
    Dimacs::from_numbers(&encoded.clauses)
        .map_err(|error| ProgramError::Failed(error.parse_error().to_string()))
}

fn run(
    command: &SolverCommand,
    bench: &Bench,
    scratch: &Path,
    spent: &mut ProcessUsage,
) -> Result<Dimacs, ProgramError> {
    let Bench {
        spec,
        problem,
        options,
        limit,
        ..
    } = bench;
    let mut inputs = Inputs::new(problem, options, scratch, limit.within(spec.timeout));
    let (finished, file) =
        child::run(&mut inputs.for_program(command)?, &inputs.limit, |source| {
            Some(Dimacs::read(source))
        })?;
    spent.add(&finished);
    finished.code(&[])?;
    match file {
        Some(Ok(file)) => Ok(file),
        Some(Err(error)) if error.was_stopped() => Err(ProgramError::Timeout),
        Some(Err(error)) => {
            Err(finished.not_understood(&format!("no CNF ({})", error.parse_error())))
        }
        None => Err(finished.not_understood("no CNF")),
    }
}

fn identify(file: Dimacs, Bench { problem, limit, .. }: &Bench) -> Result<Formula, ProgramError> {
    let clues = Clues {
        problem: Some(problem.clone()),
        ..Clues::default()
    };
    let numbering = numbering_of(&file, &clues, &limit.within(TIME_FOR_NUMBERING)).ok_or_else(|| {
        ProgramError::Failed("its output was not understood, because the variable numbering cannot be detected; \
             run `queens check` on it for details".to_owned())
    })?;
    Ok(Formula::foreign(
        problem,
        &numbering,
        file.clauses,
        file.variables,
    ))
}
