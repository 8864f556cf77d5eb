//! Requests for a comparison.

use std::num::NonZeroUsize;

use super::reply::Reply;
use super::request::{Request, choice, setting};
use crate::commands::compare::Journal;
use crate::commands::ranges::Values;
use crate::commands::supervisor::Runtime;
use crate::commands::{self, CommandError, Context, ErrorKind};
use crate::compare::design::{Case, Design};
use crate::compare::resume::Kept;
use crate::compare::{Comparison, Environment};
use crate::report::{Format, Selection};
use crate::words::quoted;

const MAX_ROWS_IN_BROWSER: usize = 300;

/// Refuses a comparison that has more rows than this.
struct MaxRows(usize);

impl Journal for MaxRows {
    fn begin(
        &mut self,
        design: &Design,
        cases: &[Case],
        _: &Environment,
    ) -> Result<Kept, CommandError> {
        let rows = design.contenders.len() * cases.len();
        if rows > self.0 {
            return Err(CommandError::new(
                ErrorKind::TooLarge,
                format!("the race has {rows} rows, which is too much for a browser"),
            ));
        }
        Ok(Kept::default())
    }
}

pub(super) fn compare(request: &Request, context: &Context) -> Result<Reply, CommandError> {
    request.puzzle()?;
    let mut cases = Vec::new();
    for puzzle in &request.problems {
        let (problem, subject) = puzzle.options()?.load(context)?;
        cases.push(Case {
            encoded: puzzle.encoded.clone(),
            ..Case::new(subject, Ok(problem), puzzle.range)
        });
    }
    let selection = request.selection()?;
    let engine = request.engine()?;
    let runs = |text: &str| {
        text.parse::<NonZeroUsize>()
            .map_err(|_| "write a positive whole number".to_owned())
    };
    let typed = commands::compare::Request {
        cases,
        engines: request.engines.clone(),
        goal: request
            .goal
            .as_deref()
            .map(|goal| choice("goal", goal))
            .transpose()?,
        no_symmetry: request.no_symmetry,
        runs: setting("runs", &request.runs, runs)?,
        timeout: engine.timeout,
        threads: engine.threads,
        max_memory: engine.max_memory,
        stats: request.stats || selection.measure.is_counter(),
        seed: Some(Values::of(request.seeds.iter().copied())),
        #[cfg(feature = "host")]
        others: commands::compare::OtherPrograms {
            solvers: super::request::commands(&request.solvers)?,
            programs: super::request::commands(&request.programs)?,
            encoders: Vec::new(),
        },
        encoded_by: request.encoders.clone(),
        parts: request.parts.clone(),
        models: request.models.clone(),
        encodings: request.encodings.clone(),
        cardinalities: request.cardinalities.clone(),
        switches: request.model().switches,
        ..Default::default()
    };
    let max_rows = if context.runtime == Runtime::Browser {
        MAX_ROWS_IN_BROWSER
    } else {
        usize::MAX
    };
    reply(
        &commands::compare::run(typed, context, &mut MaxRows(max_rows))?,
        format(request)?,
        &selection,
    )
}

fn format(request: &Request) -> Result<Format, CommandError> {
    let name = request.format.as_deref().unwrap_or("table");
    Format::named(name).ok_or_else(|| {
        CommandError::input(format!(
            "there is no format {}; choose from txt, md, csv, json, tex, pgf, svg, html",
            quoted(name)
        ))
    })
}

pub(super) fn report(request: &Request, context: &Context) -> Result<Reply, CommandError> {
    let format = format(request)?;
    reply(
        &commands::report::run(&[request.input()?], context)?,
        format,
        &request.selection()?,
    )
}

fn reply(
    comparison: &Comparison,
    format: Format,
    selection: &Selection,
) -> Result<Reply, CommandError> {
    Ok(Reply {
        text: comparison.render_part(format, selection)?,
        html: comparison.fragment(selection)?,
        ..Reply::of(comparison)?
    })
}
