//! Requests for our formulas.

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::Venue;
use super::reply::{Kind, Refusal, Reply};
use super::request::Request;
use crate::analysis::commentary::Commentary;
use crate::formats::dimacs_writer::Comments;
use crate::formats::language::ExportFormat;
use crate::limit::Limit;
use crate::report::figures::grouped;
use crate::sat::{Formula, Lit, Sink};
use crate::words::quoted;

/// As Python's lists, so many short clauses take about 1.5 GB.
const MOST_CLAUSES: u64 = 10_000_000;

fn formula(request: &Request, venue: &Venue, limit: &Limit) -> Result<Formula, Refusal> {
    let formula = Formula::new(
        &request.problem(limit)?,
        request.options(&venue.engines)?.choices(),
    )?;
    if formula.weight() > MOST_CLAUSES {
        let clauses = grouped(formula.size().clauses);
        let message = format!(
            "this CNF has {clauses} clauses, which is too much to hold as lists; take the direct model with the sequential encoding, or write a file with `queens export`"
        );
        return Err(Refusal::new(Kind::TooLarge, message));
    }
    Refusal::unless_there_is_room(2 * formula.weight() as usize)?;
    Ok(match request.shuffle {
        Some(seed) => formula.shuffled(seed),
        None => formula,
    })
}

fn numbers(literals: &[Lit]) -> Vec<i64> {
    literals.iter().map(|lit| lit.to_dimacs()).collect()
}

pub(super) fn clauses(request: &Request, venue: &Venue, limit: &Limit) -> Result<Reply, Refusal> {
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
    let formula = formula(request, venue, limit)?;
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
    limit.check().map_err(|_| Refusal::out_of_time())?;
    Reply::of(&lists)
}

pub(super) fn export(request: &Request, venue: &Venue, limit: &Limit) -> Result<Reply, Refusal> {
    let (comments, mut bytes) = (
        Comments {
            projection: None,
            annotate: request.annotate,
        },
        Vec::new(),
    );
    let name = request.format.as_deref().unwrap_or("cnf").to_lowercase();
    let format =
        ExportFormat::all().find(|format| [format.word(), format.extension()].contains(&&*name));
    let format = format.ok_or_else(|| {
        let known = ExportFormat::all().map(ExportFormat::word).join(", ");
        Refusal::input(format!(
            "there is no format {}; choose from {known}",
            quoted(&name)
        ))
    })?;
    let written = match format.0 {
        None => formula(request, venue, limit)?.write_dimacs(limit.guard(&mut bytes), comments),
        Some(language) => language.export(&request.problem(limit)?, limit.guard(&mut bytes)),
    };
    written.map_err(|error| {
        if limit.is_reached() {
            Refusal::out_of_time()
        } else {
            Refusal::input(error)
        }
    })?;
    Ok(Reply {
        text: String::from_utf8_lossy(&bytes).into_owned(),
        ..Reply::default()
    })
}

#[cfg(feature = "host")]
pub(super) fn prove(request: &Request, venue: &Venue, limit: &Limit) -> Result<Reply, Refusal> {
    use crate::analysis::ProveError::{Disagreement, Stopped};
    use crate::host::{Certificate, CertificateError};

    let (problem, options) = (request.problem(limit)?, request.options(&venue.engines)?);
    let folder = std::path::Path::new(request.folder.as_deref().unwrap_or("proof"));
    let engine = request.engines.first().map(String::as_str);
    let certificate = Certificate::write(&problem, engine, &options, folder, limit).map_err(
        |error| match error {
            CertificateError::Prove(Stopped) => Refusal::out_of_time(),
            CertificateError::Prove(Disagreement(_)) => Refusal::new(Kind::Fault, error),
            _ => Refusal::input(error),
        },
    )?;
    Reply::of(&certificate.fields(&request.puzzle()?.subject(&problem).problem))
}

pub(super) fn comment(request: &Request, venue: &Venue, limit: &Limit) -> Result<Reply, Refusal> {
    let choices = request.options(&venue.engines)?.choices();
    let problem = request.problem(limit)?;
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
