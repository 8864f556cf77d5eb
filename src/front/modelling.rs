//! Requests for our formulas.

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::reply::{Reply, check_room_for};
use super::request::Request;
use crate::analysis::commentary::Commentary;
use crate::commands::export::{self, Answer, Exporter};
use crate::commands::{CommandError, Context};
use crate::formats::language::ExportFormat;
use crate::problem::Problem;
use crate::sat::{Lit, Sink};
use crate::words::quoted;

/// As Python lists, this many short clauses take about 1.5 GB.
const MAX_CLAUSES: u64 = 10_000_000;

fn exported<'a>(
    request: &Request,
    problem: &'a Problem,
    context: &Context,
) -> Result<Answer<'a>, CommandError> {
    let format = |name: &str| {
        ExportFormat::named(name).ok_or_else(|| {
            let known = ExportFormat::all().map(ExportFormat::word).join(", ");
            CommandError::input(format!(
                "there is no format {}; choose from {known}",
                quoted(name)
            ))
        })
    };
    let typed = export::Request {
        format: request.format.as_deref().map(format).transpose()?,
        annotate: request.annotate,
        shuffle: request.shuffle,
        model: request.model(),
        max_clauses: Some(MAX_CLAUSES),
        ..Default::default()
    };
    let answer = Exporter::new(&typed, context)?.run(problem)?;
    if let Answer::Formula(formula, _) = &answer {
        check_room_for(2 * formula.weight() as usize)?;
    }
    Ok(answer)
}

fn numbers(literals: &[Lit]) -> Vec<i64> {
    literals.iter().map(|lit| lit.to_dimacs()).collect()
}

pub(super) fn clauses(request: &Request, context: &Context) -> Result<Reply, CommandError> {
    #[derive(Serialize)]
    struct Lists {
        nv: u64,
        /// The literals of each square, row by row.
        squares: Vec<Vec<i64>>,
        clauses: Vec<Vec<i64>>,
    }
    impl Sink for Lists {
        fn clause(&mut self, literals: &[Lit]) {
            self.clauses.push(numbers(literals));
        }
    }
    let problem = request.load_problem(context)?;
    let Answer::Formula(formula, _) = exported(request, &problem, context)? else {
        return Err(CommandError::input(
            "only a CNF formula has clauses; leave out the format",
        ));
    };
    let squares = formula
        .numbering()
        .entries()
        .map(|(_, literals)| numbers(&literals))
        .collect();
    let mut lists = Lists {
        nv: formula.variables(),
        squares,
        clauses: Vec::new(),
    };
    formula.write(&mut lists);
    context
        .limit
        .check()
        .map_err(|_| CommandError::out_of_time())?;
    Reply::of(&lists)
}

pub(super) fn export(request: &Request, context: &Context) -> Result<Reply, CommandError> {
    let problem = request.load_problem(context)?;
    let mut bytes = Vec::new();
    // Writing to memory fails only at the time limit.
    exported(request, &problem, context)?
        .write(&mut context.limit.guard(&mut bytes))
        .map_err(|_| CommandError::out_of_time())?;
    Ok(Reply {
        text: String::from_utf8_lossy(&bytes).into_owned(),
        ..Reply::default()
    })
}

#[cfg(feature = "host")]
pub(super) fn prove(request: &Request, context: &Context) -> Result<Reply, CommandError> {
    let typed = crate::commands::prove::Request {
        engine: request.engines.first().cloned(),
        output: request.folder.clone().map(Into::into),
        timeout: request.timeout()?,
        problem: request.problem()?,
        model: request.model().names,
    };
    Reply::of(&crate::commands::prove::run(&typed, context)?.fields)
}

pub(super) fn comment(request: &Request, context: &Context) -> Result<Reply, CommandError> {
    let choices = request.model().options(context)?.choices();
    let problem = request.load_problem(context)?;
    let commentary = Commentary::of(&problem, choices)?;
    let chosen = commentary
        .groups
        .get(request.group)
        .map(|(_, group)| group.clone())
        .unwrap_or_default();
    let groups = commentary
        .groups
        .iter()
        .map(|(section, group)| json!({ "name": section, "clauses": group.len() }));
    let clauses = commentary
        .comments(chosen.clone(), request.skip)
        .take(request.most)
        .collect_vec();
    Reply::of(&json!({
        "variables": commentary.variables,
        "uses_encoding": choices.model.uses_encoding,
        "uses_cardinality": problem.rules().needs_cardinality() && choices.model.code.is_none(),
        "groups": groups.collect_vec(),
        "meanings": commentary.variables_of(chosen, &clauses),
        "squares": commentary.literals_of_squares(),
        "clauses": clauses,
    }))
}
