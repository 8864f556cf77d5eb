//! Requests for a verdict on someone's formula, solver output, placements or programs.

use serde_json::json;

use super::reply::Reply;
use super::request::{InputField, Request, choice, size};
use crate::analysis::identify::{MAX_N, Proposal, ScoredCandidate, likely_size, propose};
use crate::commands::clues::ClueOptions;
use crate::commands::{self, CommandError, Context, Input};
use crate::formats::placement;
use crate::formats::text::Source;
use crate::message::text;
use crate::problem::{BoardSize, Problem};
use crate::sat::Numbering;

fn clues(request: &Request) -> Result<ClueOptions, CommandError> {
    const MAP: &str = "the numbering of the squares";
    // The user gave a function and not a file, so a line number in the error would mean nothing.
    if let Some(Err(error)) = request
        .map
        .as_deref()
        .map(|map| Numbering::read(Source::text(map)))
    {
        return Err(CommandError::input(
            text(MAP) + ": " + error.parse_error().message().clone(),
        ));
    }
    let (problem, additions) = request.optional_problem()?;
    Ok(ClueOptions {
        size: request.size.as_deref().map(size).transpose()?,
        numbering: request
            .numbering
            .as_deref()
            .map(|name| choice("numbering", name))
            .transpose()?,
        map: request.map.as_ref().map(|map| Input::Memory {
            name: MAP.to_owned(),
            bytes: map.as_bytes().into(),
        }),
        problem,
        additions,
    })
}

fn formula(request: &Request) -> Option<Input> {
    request.formula.as_ref().map(InputField::input)
}

/// Returns the only size at which the text consists of complete placements, or else the only size
/// at which it can be read.
fn size_of_placements(request: &Request, context: &Context) -> Result<usize, CommandError> {
    const MAX_TRIED_N: usize = 100;
    let flags = request.rules.options().load(context)?;
    let input = request.input()?;
    let mut readable = Vec::new();
    let mut whole = Vec::new();
    for n in 1..=MAX_TRIED_N {
        let Ok(problem) = flags.apply(Problem::new(n)?) else {
            continue;
        };
        let mut is_on_board = true;
        let mut is_whole = problem.has_one_in_each_row();
        let read = placement::read(
            input.open(&context.limit)?,
            &problem,
            false,
            &mut |_, pieces| {
                is_on_board &= pieces.iter().all(|piece| problem.size().contains(*piece));
                is_whole &= pieces.len() == n;
            },
        );
        if read.is_ok() && is_on_board {
            readable.push(n);
            whole.extend(is_whole.then_some(n));
        }
    }
    match (&whole[..], &readable[..]) {
        ([n], _) | ([], [n]) => Ok(*n),
        _ => Err(CommandError::input(
            "the board size cannot be detected from this text; give the size",
        )),
    }
}

/// A number for a square board, and text such as "4x6" for a rectangle.
fn size_as_json(size: BoardSize) -> serde_json::Value {
    if size.is_square() {
        size.rows.into()
    } else {
        size.to_string().into()
    }
}

/// Without a map, replies with the likely size. With a map, replies with how well the clauses fit
/// it.
pub(super) fn fit(request: &Request, context: &Context) -> Result<Reply, CommandError> {
    if request.input.is_some() {
        return Reply::of(&size_of_placements(request, context)?);
    }
    let limit = &context.limit;
    let file = formula(request)
        .map(|input| input.formula(limit))
        .transpose()?
        .unwrap_or_default();
    let clues = clues(request)?.load(context)?;
    if clues.map.is_none() {
        let unknown =
            || CommandError::input("the board size cannot be detected from the clauses; give n");
        return Reply::of(&size_as_json(
            likely_size(&file, &clues, limit).ok_or_else(unknown)?,
        ));
    }
    let proposal = clues
        .size()
        .is_none_or(|size| size.side() <= MAX_N)
        .then(|| propose(&file, &clues, limit));
    let fit = match proposal {
        Some(Ok(Proposal::Certain(map))) => ScoredCandidate::of(&file, *map, limit)
            .map(|reading| reading.fit)
            .unwrap_or_default(),
        _ => Default::default(),
    };
    Reply::of(&json!({ "score": fit.score(), "is_beyond_doubt": fit.is_conclusive() }))
}

pub(super) fn check(request: &Request, context: &Context) -> Result<Reply, CommandError> {
    let typed = commands::check::Request {
        up_to_symmetry: request.up_to_symmetry,
        timeout: request.timeout()?,
        clues: clues(request)?,
    };
    let formula =
        formula(request).ok_or_else(|| CommandError::input("there is no formula; give one"))?;
    let marking = commands::check::run(&typed, &formula, context)?;
    Reply::drawn(&marking, &marking.account())
}

pub(super) fn decode(request: &Request, context: &Context) -> Result<Reply, CommandError> {
    let typed = commands::decode::Request {
        output: request.input()?,
        cnf: formula(request),
        timeout: request.timeout()?,
        clues: clues(request)?,
    };
    let decoding = commands::decode::run(&typed, context)?;
    Reply::drawn(&decoding, &decoding.account(context.wording))
}

pub(super) fn verify(request: &Request, context: &Context) -> Result<Reply, CommandError> {
    let typed = commands::verify::Request {
        all: request.all,
        up_to_symmetry: request.up_to_symmetry,
        timeout: request.timeout()?,
        problem: request.problem()?,
    };
    let verification = commands::verify::run(&typed, &request.input()?, context)?;
    Reply::drawn(&verification, &verification.account())
}

#[cfg(feature = "host")]
pub(super) fn mark(request: &Request, context: &Context) -> Result<Reply, CommandError> {
    use crate::analysis::grading::Mark;
    use crate::commands::problems::ProblemSource;
    use crate::commands::ranges::Sizes;

    let (problem, additions) = request.optional_problem()?;
    let sizes = |words: &Vec<String>| {
        words
            .iter()
            .map(|word| size(word))
            .collect::<Result<Vec<_>, CommandError>>()
    };
    let typed = commands::mark::Request {
        files: request.submissions.clone(),
        size: request.sizes.as_ref().map(sizes).transpose()?.map(Sizes),
        run: super::request::commands(&request.programs)?.pop(),
        goal: request
            .goal
            .as_deref()
            .map(|goal| choice("goal", goal))
            .transpose()?,
        up_to_symmetry: request.up_to_symmetry,
        timeout: request.timeout()?,
        max_memory: request.engine()?.max_memory,
        allow_read: request.allow_read.clone(),
        unconfined: request.unconfined,
        threads: request.engine()?.threads,
        problem: request
            .problem_path
            .clone()
            .map(|path| ProblemSource::File(Input::Path(path)))
            .or(problem),
        additions,
    };
    let mut marks = Vec::new();
    commands::mark::run(&typed, context, &mut marks)?;
    Reply::drawn(
        &json!({ "confined": !typed.unconfined, "results": marks }),
        &Mark::account(&marks),
    )
}
