//! `decode`: a SAT solver's output as verified boards.

use std::time::Duration;

use super::clues::ClueOptions;
use super::context::Context;
use super::error::CommandError;
use super::input::Input;
use crate::analysis::identify::likely_size;
use crate::analysis::{Decoding, decode};
use crate::formats::{solver_output, typed};

#[derive(clap::Args)]
pub(crate) struct Request {
    /// The solver's output. Use - for standard input
    #[arg(value_name = "FILE")]
    pub(crate) output: Input,
    /// The formula that was solved, for detecting the variable numbering
    ///
    /// Its unit clauses give the pre-placed queens and the blocked squares.
    #[arg(long, value_name = "FILE")]
    pub(crate) cnf: Option<Input>,
    /// The time limit for detecting the formula's numbering
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = typed::duration)]
    pub(crate) timeout: Option<Duration>,
    #[command(flatten)]
    pub(crate) clues: ClueOptions,
}

pub(crate) fn run(request: &Request, context: &Context) -> Result<Decoding, CommandError> {
    let clues = request.clues.load(context)?;
    let output = solver_output::read(request.output.open(&context.limit)?)?;
    let formula = request
        .cnf
        .as_ref()
        .map(|cnf| cnf.formula(&context.limit))
        .transpose()?;
    // The time starts only now, so that a solver at the other end of a pipe does not use it up.
    let limit = &context.limit.within(request.timeout);
    let clues = request.clues.complete(
        &clues,
        || likely_size(formula.as_ref()?, &clues, limit),
        context,
    )?;
    let decoding = decode::of_output(&output, formula.as_ref(), &clues, limit)?;
    if let Some(remark) = decoding.repeats() {
        context.note(remark);
    }
    Ok(decoding)
}
