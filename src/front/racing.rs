//! Requests for a comparison.

use serde_json::json;

use super::Venue;
use super::reply::{Refusal, Reply};
use super::request::Request;
use crate::compare::design::Case;
use crate::compare::resume::Kept;
use crate::compare::schedule::Audience;
use crate::compare::{Comparison, Environment, Record, Sweep};
use crate::limit::Limit;
use crate::report::{Format, Selection};
use crate::search::Goal;
use crate::words::quoted;

pub(super) fn sweep(request: &Request, venue: &Venue) -> Result<Sweep, Refusal> {
    let goal = match request.goal.as_deref().unwrap_or("count") {
        "count" => Goal::Count,
        "first" => Goal::First,
        other => {
            return Err(Refusal::input(format!(
                "there is no goal {}; choose from count, first",
                quoted(other)
            )));
        }
    };
    let mut sweep = Sweep::new(&venue.engines)
        .goal(goal)
        .engines(&request.engines)
        .models(&request.models)
        .encodings(&request.encodings)
        .cardinalities(&request.cardinalities)
        .strategies(request.parts.combinations()?)
        .options(&request.common_options()?)
        .seeds(request.seeds.iter().copied())
        .runs(request.runs()?)
        .limit(&venue.limit);
    if let Some(timeout) = request.timeout()? {
        sweep = sweep.timeout(timeout);
    }
    request.puzzle()?;
    for puzzle in &request.problems {
        let problem = puzzle.load(&venue.limit)?.0;
        let case = Case::new(puzzle.subject(&problem), Ok(problem), puzzle.range);
        sweep.cases.push(Case {
            encoded: puzzle.encoded.clone(),
            ..case
        });
    }
    // The interpreter's command line says nothing of the comparison.
    sweep.command.clear();
    #[cfg(feature = "host")]
    if let Some(workers) = &venue.workers {
        let command = |text: &String| text.parse().map_err(Refusal::input);
        for text in &request.solvers {
            sweep = sweep.solver(&command(text)?);
        }
        for text in &request.programs {
            sweep = sweep.program(&command(text)?);
        }
        sweep.encoders.clone_from(&request.encoders);
        sweep = sweep.workers(workers.clone());
    }
    Ok(sweep)
}

pub(super) fn compare(request: &Request, venue: &Venue) -> Result<Reply, Refusal> {
    let sweep = sweep(request, venue)?;
    let design = sweep.design()?;
    let environment = sweep.environment(&design);
    let total = design.contenders.len() * sweep.cases.len() * design.seeds.len();
    let mut reporter = Reporter {
        tell: venue.tell,
        environment: environment.clone(),
        rows: Vec::new(),
        total,
    };
    reply(
        &sweep.run_before(&design, environment, Kept::default(), &mut reporter),
        Format::Table,
        &request.selection()?,
    )
}

pub(super) fn report(request: &Request, limit: &Limit) -> Result<Reply, Refusal> {
    let name = request.format.as_deref().unwrap_or("table");
    let format = Format::named(name).ok_or_else(|| {
        Refusal::input(format!(
            "there is no format {}; choose from txt, md, csv, json, tex, pgf, svg, html",
            quoted(name)
        ))
    })?;
    reply(
        &Comparison::read(request.input(limit)?)?,
        format,
        &request.selection()?,
    )
}

fn reply(comparison: &Comparison, format: Format, selection: &Selection) -> Result<Reply, Refusal> {
    Ok(Reply {
        text: comparison
            .render_part(format, selection)
            .map_err(Refusal::input)?,
        html: comparison.fragment(selection).map_err(Refusal::input)?,
        ..Reply::of(comparison)?
    })
}

/// Tells of each row. A browser can only stop a race by ending its worker, so it also gets the rows so far.
struct Reporter {
    tell: Option<fn(&str)>,
    environment: Environment,
    rows: Vec<Record>,
    total: usize,
}

impl Audience for Reporter {
    fn about_to_run(&mut self, row: &Record) {
        let Some(tell) = self.tell else { return };
        let words = format!("{} on n = {}", row.engine, row.subject.problem);
        tell(&json!({ "words": words, "done": self.rows.len(), "total": self.total }).to_string());
    }

    fn finished(&mut self, row: &Record) {
        let Some(tell) = self.tell else { return };
        self.rows.push(row.clone());
        let so_far = Comparison::new(self.environment.clone(), self.rows.clone(), false);
        tell(&json!({ "so_far": so_far.render(Format::Json).ok() }).to_string());
    }
}
