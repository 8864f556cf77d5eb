//! Handles requests from the playground: rejects what is too large for a browser, and builds the
//! equivalent command line.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::json;

use super::listener::ReplyListener;
use super::request::{InputField, Request, Task};
use super::{dispatch, reply, wording};
use crate::commands::supervisor::Runtime;
use crate::commands::{CommandError, Context, ErrorKind};
use crate::engines::more_solutions_than;
use crate::words::as_word;

const MAX_DRAWN_N: usize = 32;
const MAX_RACED: usize = 100;

/// The name of the regions file in the equivalent command line.
const REGIONS: &str = "puzzle.txt";
const MAX_BYTES: usize = 20 << 20;
/// The limit on a low estimate of the number of solutions. The plain board of n = 18 is below it,
/// and n = 19 is above.
const MAX_SOLUTIONS: f64 = 5e7;

/// Answers a request on this thread. `tell` receives the equivalent command line and the progress,
/// as JSON.
pub fn answer(request: &str, tell: fn(&str)) -> String {
    let news = Arc::new(ReplyListener::for_page(tell));
    let context = news.context(Runtime::Browser, wording::playground);
    let result = Request::parse(request).and_then(|request| {
        // The command comes first, so that the page has it even if the work is stopped.
        tell(&json!({ "command": command(&request) }).to_string());
        admit(&request, &context)?;
        // The problems are read again, and would repeat their warnings.
        news.take_warnings();
        dispatch::answer(&request, &context, &news)
    });
    reply::to_json(result, context.wording)
}

/// Refuses a request that is too large for a browser.
fn admit(request: &Request, context: &Context) -> Result<(), CommandError> {
    let refuse = |what: String| {
        Err(CommandError::new(
            ErrorKind::TooLarge,
            format!("{what}, which is too much for a browser"),
        ))
    };
    let length = |input: &InputField| match input {
        InputField::Text { text, .. } => text.len(),
        InputField::Bytes { bytes, .. } => bytes.len(),
        _ => 0,
    };
    if request
        .formula
        .iter()
        .chain(&request.input)
        .any(|input| length(input) > MAX_BYTES)
    {
        return refuse(format!("the file has over {} MB", MAX_BYTES >> 20));
    }
    let largest = match request.task {
        Task::Check | Task::Decode | Task::Verify => return Ok(()),
        Task::Compare => MAX_RACED,
        _ => MAX_DRAWN_N,
    };
    for puzzle in &request.problems {
        let problem = puzzle.options()?.load(context)?.0;
        if problem.size().side() > largest {
            return refuse(format!("the board is larger than n = {largest}"));
        }
        if let Some(exponent) =
            more_solutions_than(&problem, MAX_SOLUTIONS).filter(|_| request.task == Task::Count)
        {
            return refuse(format!(
                "there are likely to be over 10^{exponent} solutions to count"
            ));
        }
    }
    Ok(())
}

fn command(request: &Request) -> String {
    let verb = match request.task {
        Task::Engines => "engines",
        Task::Rules => "rules",
        Task::Problem | Task::Scene | Task::Judge | Task::Solve => "solve",
        Task::Count => "count",
        Task::Explain => "explain",
        Task::Trace => "trace",
        Task::Clauses | Task::Size | Task::Export | Task::Comment => "export",
        Task::Fit | Task::Check => "check",
        Task::Decode => "decode",
        Task::Verify => "verify",
        Task::Compare => "compare",
        Task::Report => "report",
        Task::Generate => "generate",
        #[cfg(feature = "host")]
        Task::Prove => "prove",
        #[cfg(feature = "host")]
        Task::Mark => "mark",
    };
    let puzzle = request.problems.first();
    let has_regions = puzzle.is_some_and(|puzzle| puzzle.regions.is_some());
    let sizes = match &request.problems[..] {
        _ if has_regions => vec![REGIONS.to_owned()],
        [] => Vec::from_iter(request.size.clone()),
        [first, .., last] if !first.n.contains('x') => vec![format!("{}..{}", first.n, last.n)],
        all => all.iter().map(|puzzle| puzzle.n.clone()).collect(),
    };
    let size = sizes.first().cloned();
    let file = |input: &Option<InputField>| Some(input.as_ref()?.name()?.to_owned());
    let problem_flag = if has_regions { "--problem" } else { "--size" };
    let list = |names: &[String]| Some(names.join(",")).filter(|list| !list.is_empty());
    let formula = file(&request.formula);
    let input = file(&request.input);
    let (operands, mut flags) = match request.task {
        Task::Check => (Vec::from_iter(formula), vec![(problem_flag, size)]),
        Task::Decode => (
            Vec::from_iter(input),
            vec![("--cnf", formula), (problem_flag, size)],
        ),
        _ => (sizes.into_iter().chain(input).collect(), Vec::new()),
    };
    flags.extend(
        puzzle
            .map_or(&request.rules, |puzzle| &puzzle.rules)
            .words(),
    );
    if let Some(puzzle) = puzzle {
        flags.extend(
            puzzle
                .queens
                .iter()
                .map(|square| ("--queen", Some(square.clone()))),
        );
        flags.extend(
            puzzle
                .walls
                .iter()
                .map(|square| ("--wall", Some(square.clone()))),
        );
        flags.extend(
            puzzle
                .blocks
                .iter()
                .map(|square| ("--block", Some(square.clone()))),
        );
    }
    flags.extend([
        ("--engine", list(&request.engines)),
        ("--model", list(&request.models)),
        ("--encoding", list(&request.encodings)),
        ("--cardinality", list(&request.cardinalities)),
        ("--inference", list(&request.parts.inference)),
        ("--variable", list(&request.parts.variable)),
        ("--value", list(&request.parts.value)),
        ("--restarts", list(&request.parts.restarts)),
        ("--goal", request.goal.clone()),
        ("--by", request.by.clone()),
        (
            "--seed",
            request
                .seeds
                .first()
                .filter(|_| request.random)
                .map(u64::to_string),
        ),
        (
            "--timeout",
            request
                .timeout
                .clone()
                .filter(|_| request.task == Task::Compare),
        ),
        ("--runs", request.runs.clone()),
        (
            "--max-memory",
            request
                .max_memory
                .clone()
                .filter(|_| request.task == Task::Compare),
        ),
        (
            "--output",
            (request.task == Task::Trace).then(|| "trace.html".to_owned()),
        ),
    ]);
    let switches = [
        ("--all", request.all),
        ("--random", request.random),
        ("--up-to-symmetry", request.up_to_symmetry),
    ];
    let words = (operands.iter().map(|word| as_word(word)))
        .chain(
            flags
                .into_iter()
                .filter_map(|(flag, value)| Some(format!("{flag} {}", as_word(&value?)))),
        )
        .chain(
            switches
                .into_iter()
                .filter(|(_, is_set)| *is_set)
                .map(|(flag, _)| flag.to_owned()),
        );
    ["queens".to_owned(), verb.to_owned()]
        .into_iter()
        .chain(words)
        .join(" ")
}
