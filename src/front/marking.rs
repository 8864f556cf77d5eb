//! Requests for a verdict on someone's formula, solver output or placements.

use itertools::Itertools;
use serde_json::json;

use super::Venue;
use super::reply::{Refusal, Reply};
use super::request::{self, Request};
use crate::analysis::identify::{LARGEST_N, Proposal, Reading, likely_size, propose};
use crate::analysis::verify::{Wanted, verify_against};
use crate::analysis::{self, Clues, Scheme};
use crate::formats::text::Source;
use crate::formats::{Dimacs, placement};
use crate::limit::Limit;
use crate::problem::{Problem, Rules};
use crate::sat::Numbering;
use crate::search::Options;
use crate::words::quoted;

fn clues(request: &Request, limit: &Limit) -> Result<Clues, Refusal> {
    let named = |name: &String| {
        Scheme::ALL
            .into_iter()
            .find(|scheme| scheme.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                let known = Scheme::ALL.map(Scheme::name).iter().join(", ");
                Refusal::input(format!(
                    "there is no numbering {}; choose from {known}",
                    quoted(name)
                ))
            })
    };
    // The user wrote no file, so its name and lines would mean nothing.
    let read = |map: &String| {
        Numbering::read(Source::text(map)).map_err(|error| {
            Refusal::input(format!(
                "the numbering of the squares: {}",
                error.flaw().message()
            ))
        })
    };
    let flags = request.rules.flags(limit)?;
    let has_rules = flags.rules.is_some() || flags.stars.is_some() || flags.pieces.is_some();
    let clues = Clues {
        rules: has_rules
            .then(|| flags.resolve(&Rules::default()))
            .transpose()?,
        n: request.size.as_deref().map(request::size).transpose()?,
        scheme: request
            .numbering
            .as_ref()
            .map(named)
            .transpose()?
            .unwrap_or_default(),
        map: request.map.as_ref().map(read).transpose()?,
        problem: request
            .problems
            .first()
            .map(|_| request.problem(limit))
            .transpose()?,
    };
    clues
        .contradiction()
        .map_or(Ok(clues), |cause| Err(Refusal::input(cause)))
}

fn formula(request: &Request, limit: &Limit) -> Result<Dimacs, Refusal> {
    request
        .formula(limit)?
        .ok_or_else(|| Refusal::input("there is no formula"))
}

/// The one size at which the text is whole placements, or else the only one at which it can be read.
fn size_of_placements(request: &Request, limit: &Limit) -> Result<usize, Refusal> {
    const LARGEST_TRIED: usize = 100;
    let (flags, mut readable, mut whole) = (request.rules.flags(limit)?, Vec::new(), Vec::new());
    for n in 1..=LARGEST_TRIED {
        let Ok(problem) = flags.apply(Problem::new(n)?) else {
            continue;
        };
        let (mut is_on_board, mut is_whole) = (true, problem.rules().has_one_in_each_row());
        let read = placement::read(request.input(limit)?, &problem, false, &mut |_, pieces| {
            is_on_board &= pieces.iter().all(|piece| piece.is_on_board(n));
            is_whole &= pieces.len() == n;
        });
        if read.is_ok() && is_on_board {
            readable.push(n);
            whole.extend(is_whole.then_some(n));
        }
    }
    match (&whole[..], &readable[..]) {
        ([n], _) | ([], [n]) => Ok(*n),
        _ => Err(Refusal::input(
            "the board size cannot be told from this text; give the size",
        )),
    }
}

/// Without a map, the likely size. With one, how well the clauses bear it out.
pub(super) fn fit(request: &Request, limit: &Limit) -> Result<Reply, Refusal> {
    if request.input.is_some() {
        return Reply::of(&size_of_placements(request, limit)?);
    }
    let (file, clues) = (
        request.formula(limit)?.unwrap_or_default(),
        clues(request, limit)?,
    );
    if clues.map.is_none() {
        let unknown = || Refusal::input("the board size cannot be told from the clauses; give n");
        return Reply::of(&likely_size(&file, &clues, limit).ok_or_else(unknown)?);
    }
    let proposal = clues
        .size()
        .is_none_or(|n| n <= LARGEST_N)
        .then(|| propose(&file, &clues, limit));
    let fit = match proposal {
        Some(Ok(Proposal::Certain(map))) => Reading::of(&file, map, limit)
            .map(|reading| reading.fit)
            .unwrap_or_default(),
        _ => Default::default(),
    };
    Reply::of(&json!({ "score": fit.score(), "is_beyond_doubt": fit.is_conclusive() }))
}

pub(super) fn check(request: &Request, venue: &Venue, limit: &Limit) -> Result<Reply, Refusal> {
    let check = if request.up_to_symmetry {
        analysis::check_up_to_symmetry
    } else {
        analysis::check
    };
    let marking = check(&formula(request, limit)?, &clues(request, limit)?, limit)?;
    let (mut fields, reword) = (json!(marking), |text: &str| venue.reworded(text));
    for question in fields["undecided"].as_array_mut().into_iter().flatten() {
        *question = json!(question.as_str().map(reword));
    }
    Ok(Reply {
        warnings: marking.warnings(),
        ..Reply::drawn(&fields, &marking.account().reworded(reword))?
    })
}

pub(super) fn decode(request: &Request, venue: &Venue, limit: &Limit) -> Result<Reply, Refusal> {
    let (formula, clues) = (request.formula(limit)?, clues(request, limit)?);
    let decoding = analysis::decode(request.input(limit)?, formula.as_ref(), &clues, limit)?;
    Ok(Reply {
        warnings: Vec::from_iter(decoding.repeats()),
        ..Reply::drawn(
            &decoding,
            &decoding.account().reworded(|text| venue.reworded(text)),
        )?
    })
}

pub(super) fn verify(request: &Request, limit: &Limit) -> Result<Reply, Refusal> {
    let (problem, placements) = (request.problem(limit)?, request.input(limit)?);
    let up_to_symmetry = request.up_to_symmetry;
    let wanted = match request.all {
        true => Wanted::all(
            &problem,
            up_to_symmetry,
            &Options::default(),
            &limit.first_half(),
        ),
        false => Wanted {
            up_to_symmetry,
            ..Wanted::default()
        },
    };
    let verification = verify_against(&problem, placements, wanted, limit)?;
    Ok(Reply {
        warnings: verification.notes.clone(),
        ..Reply::drawn(&verification, &verification.account())?
    })
}

#[cfg(feature = "host")]
pub(super) fn mark(request: &Request, venue: &Venue) -> Result<Reply, Refusal> {
    use crate::analysis::grading::Mark;
    use crate::host::roster::Roster;
    use crate::host::{Assignment, DEFAULT_SIZES, Workers, files};
    use crate::search::Goal;

    let (name, limit) = (request.goal.as_deref().unwrap_or("all"), &venue.limit);
    let goal = [Goal::All, Goal::First, Goal::Count]
        .into_iter()
        .find(|goal| goal.name() == name);
    let (files, passed_over) =
        files::submissions(&request.submissions, files::NOT_PROGRAMS).map_err(Refusal::input)?;
    let flags = request.rules.flags(limit)?;
    let roster = if let Some(folder) = request.problem_path.as_ref().filter(|path| path.is_dir()) {
        let load = &mut |file: &std::path::Path| {
            let file =
                Source::open(file).and_then(|source| crate::ProblemFile::read_with(source, &flags));
            file.and_then(|file| file.problem(None))
                .map_err(|error| error.to_string())
        };
        let is_whole_class = request.submissions.iter().any(|path| path.is_dir());
        Roster::with_own_problems(files, is_whole_class, folder, load).map_err(Refusal::input)?
    } else if request.problems.is_empty() {
        Roster::with_same_problems(
            files,
            DEFAULT_SIZES
                .map(|n| flags.apply(Problem::plain(n)))
                .try_collect()?,
        )
    } else {
        let problems = request
            .problems
            .iter()
            .map(|puzzle| puzzle.load(limit).map(|(problem, _)| problem));
        Roster::with_same_problems(files, problems.try_collect()?)
    };
    let assignment = Assignment {
        sizes_are_chosen: !request.problems.is_empty() || request.problem_path.is_some(),
        problem_path: request.problem_path.clone(),
        is_confined: !request.unconfined,
        allow_read: request.allow_read.clone(),
        max_memory: request.max_memory()?,
        run: request
            .programs
            .first()
            .map(|text| text.parse())
            .transpose()
            .map_err(Refusal::input)?,
        goal: goal.ok_or_else(|| {
            Refusal::input(format!(
                "there is no goal {}; choose from all, first, count",
                quoted(name)
            ))
        })?,
        up_to_symmetry: request.up_to_symmetry,
        timeout: request
            .timeout()?
            .ok_or_else(|| Refusal::input("each run needs a time limit"))?,
        threads: request.common_options()?.threads,
        workers: venue.workers.clone().unwrap_or_else(Workers::this_program),
    };
    let mut marks = Vec::new();
    let add = |mut mark: Mark| {
        mark.runs
            .iter_mut()
            .for_each(|run| run.remark = venue.reworded(&run.remark));
        marks.push(mark);
        std::ops::ControlFlow::Continue(())
    };
    assignment
        .mark(&roster.entries, limit, add)
        .map_err(|error| venue.in_own_terms(Refusal::input(error)))?;
    Ok(Reply {
        warnings: files::passing_over(&passed_over)
            .into_iter()
            .chain(roster.warning)
            .collect(),
        ..Reply::drawn(
            &json!({ "confined": assignment.is_confined, "results": marks }),
            &Mark::account(&marks),
        )?
    })
}
