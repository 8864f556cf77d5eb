//! Turns a SAT solver's models into boards, and validates them.

use std::collections::HashSet;

use itertools::Itertools;

use super::check::{TRIED, judge};
use super::identify::{
    Candidate, Clues, MAX_N, Proposal, Scheme, last_variable, plainest, propose, with_preplaced,
};
use super::verify::{Invalid, Validity};
use crate::formats::Dimacs;
use crate::formats::solver_output::{self, Assignment, Claim, SolverOutput};
use crate::formats::text::{InputError, ParseError, Source};
use crate::limit::Limit;
use crate::message::{Hint, text};
use crate::problem::{BoardSize, OpenBoard, Problem, Solution, Square};
use crate::sat::{Lit, Numbering, Var};

/// The largest board whose squares DIMACS can number.
pub(crate) const MAX_DECODED_N: usize = 46_340;

/// Later invalid boards are only counted.
const MAX_INVALID: usize = 1_000;

/// What [`decode`] found.
#[derive(Clone, Debug)]
pub struct Decoding {
    pub(crate) verdict: Validity,
    pub(crate) size: Option<BoardSize>,
    /// If there are models: the problem, the numbering and its description.
    pub(crate) reading: Option<(Problem, Numbering, String)>,
    /// Whether the numbering was only assumed, because neither a formula nor the user gave it.
    pub(crate) is_assumed: bool,
    pub(crate) models: usize,
    /// The distinct boards. Only the first [`MAX_INVALID`] invalid boards are kept.
    pub(crate) boards: Vec<Decoded>,
    /// Whether there was a formula to check the models against.
    pub(crate) has_formula: bool,
    pub(crate) invalid: usize,
    pub(crate) satisfies_formula: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Decoded {
    Valid(Solution),
    /// An invalid board, with the line of a clause that the model makes false, if there is one.
    Invalid(Box<Invalid>, Option<u32>),
}

impl Decoding {
    /// The verdict on the whole output.
    pub fn verdict(&self) -> Validity {
        self.verdict
    }

    /// The distinct valid boards, in the order in which they came.
    pub fn solutions(&self) -> impl Iterator<Item = &Solution> {
        self.boards.iter().filter_map(|board| {
            if let Decoded::Valid(solution) = board {
                Some(solution)
            } else {
                None
            }
        })
    }

    /// The number of distinct boards, valid or not.
    pub(crate) fn distinct(&self) -> usize {
        self.solutions().count() + self.invalid
    }

    /// The numbering by which the models were read.
    pub fn numbering(&self) -> Option<&Numbering> {
        self.reading.as_ref().map(|(_, numbering, _)| numbering)
    }
}

/// Reads a solver's output. If the formula that was solved is given, the numbering is detected from
/// it, and its unit clauses give the pre-placed queens and blocked squares. Otherwise the row-major
/// numbering is assumed.
///
/// ```
/// use queens::analysis::{Clues, decode};
/// use queens::{Limit, Source};
///
/// let decoding = decode(Source::text("s SATISFIABLE\nv 2 8 9 15 0"), None, &Clues::default(), &Limit::default())?;
/// assert_eq!(decoding.solutions().next().ok_or("none")?.to_string(), "2 4 1 3");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn decode(
    output: Source<'_>,
    formula: Option<&Dimacs>,
    clues: &Clues,
    limit: &Limit,
) -> Result<Decoding, InputError> {
    of_output(&solver_output::read(output)?, formula, clues, limit)
}

pub(crate) fn of_output(
    output: &SolverOutput,
    formula: Option<&Dimacs>,
    clues: &Clues,
    limit: &Limit,
) -> Result<Decoding, InputError> {
    let stated = formula.and_then(|formula| formula.remarks.size);
    let contradiction = match (clues.size(), stated) {
        (Some(size), Some(stated)) if size != stated => Some(
            text(format!("the formula is for {}; leave out ", stated.label()))
                + Hint::Size(Some(size.to_string())),
        ),
        (Some(size), _)
            if size.side() > MAX_DECODED_N && clues.map.is_none() && stated.is_none() =>
        {
            Some(text(format!(
                "decode supports sizes up to n = {MAX_DECODED_N}"
            )))
        }
        (Some(size), _)
            if size.side() > MAX_N && ![Scheme::Auto, Scheme::RowMajor].contains(&clues.scheme) =>
        {
            Some(text(format!(
                "this numbering supports sizes up to n = {MAX_N}"
            )))
        }
        _ => clues.contradiction().or_else(|| clues.misfit(formula?)),
    };
    let is_queens = clues.are_of_queens() && stated.is_none_or(BoardSize::is_square);
    let completed = match output
        .models()
        .next()
        .filter(|_| contradiction.is_none() && !is_queens)
    {
        Some(first) => Some(
            with_problem(first, formula, clues)
                .map_err(|parse_error| parse_error.in_file(&output.name))?,
        ),
        None => None,
    };
    let clues = completed.as_ref().unwrap_or(clues);
    let decoded = match (contradiction, output.models().next(), formula) {
        (Some(cause), ..) => Err(ParseError::general(cause)),
        (None, None, _) => without_models(output).map(|verdict| Decoding {
            verdict,
            size: clues.size(),
            reading: None,
            is_assumed: false,
            models: 0,
            boards: Vec::new(),
            has_formula: false,
            invalid: 0,
            satisfies_formula: true,
        }),
        (None, Some(first), None) => {
            assumed(first, clues).and_then(|said| read_by(said, output, None, clues))
        }
        (None, Some(first), Some(formula)) => by_formula(output, first, formula, clues, limit),
    };
    decoded.map_err(|parse_error| parse_error.in_file(&output.name))
}

/// Completes the clues with their problem. Under rules other than N-queens, a model rarely reveals
/// the board size. It does so only if it solves exactly one size, and either the number of pieces
/// is fixed or all its variables are squares.
fn with_problem(
    model: Assignment<'_>,
    formula: Option<&Dimacs>,
    clues: &Clues,
) -> Result<Clues, ParseError> {
    const MAX_TRIED_N: usize = 100;
    let last = model.literals.last().map_or(0, |lit| lit.var().index() + 1);
    let solves = |&n: &usize| {
        clues.problem_for(n.into()).is_ok_and(|problem| {
            let is_telling = n > 3 && problem.geometry().pieces().is_some()
                || model.has_negatives() && n * n == last;
            let queens = || model.queens(&plainest(clues.scheme, n.into()).0);
            is_telling
                && queens().is_ok_and(|queens| Solution::if_valid(&problem, &queens).is_some())
        })
    };
    let told = clues
        .size()
        .or(clues.map.as_ref().map(Numbering::size))
        .or_else(|| formula?.remarks.size);
    let size = told.or_else(|| {
        (1..=MAX_TRIED_N.min(last.isqrt() + 1))
            .filter(solves)
            .exactly_one()
            .ok()
            .map(BoardSize::from)
    });
    let problem = clues
        .problem_for(size.ok_or_else(unknown_size)?)
        .map_err(ParseError::general)?;
    Ok(Clues {
        problem: Some(problem),
        ..clues.clone()
    })
}

fn unknown_size() -> ParseError {
    ParseError::general(
        text("the board size cannot be detected from this output; add ")
            + Hint::Size(None)
            + " or "
            + Hint::Formula,
    )
}

/// The verdict on an output that has no model.
fn without_models(output: &SolverOutput) -> Result<Validity, ParseError> {
    match (output.claim, &output.first_other_line) {
        (Some(Claim::Unsatisfiable | Claim::Solutions(0)), _) if output.announced == 0 => {
            Ok(Validity::Unsatisfiable)
        }
        (Some(Claim::Unknown), _) | (None, None) => Ok(Validity::Unknown),
        (Some(_), _) => Err(ParseError::general(
            "the output says \"satisfiable\", but has no model with numbered variables. Make the \
             solver print its model (give minisat a result file). If the variables have names, \
             use `queens verify`",
        )),
        (None, Some(line)) => Err(ParseError::general(format!(
            "the output has no status and no model, only lines such as {line}; check that this \
             file is a solver's output"
        ))),
    }
}

/// Chooses the numbering if there is no formula to detect it from.
fn assumed(model: Assignment<'_>, clues: &Clues) -> Result<(Numbering, String), ParseError> {
    if let Some(map) = &clues.map {
        let problem = clues.problem_of_size(clues.size().unwrap_or(map.size()));
        return Ok((
            with_preplaced(&problem, map.entries()),
            "as the map says".to_owned(),
        ));
    }
    let said = clues
        .size()
        .or_else(|| size_of(model, clues.scheme).map(BoardSize::from))
        .map(|size| plainest(clues.scheme, size));
    let solves = |(numbering, _): &(Numbering, String)| {
        model.queens(numbering).is_ok_and(|queens| {
            Solution::new(&clues.problem_of_size(numbering.size()), &queens).is_ok()
        })
    };
    // An order or log model is recognised if the output has exactly its number of variables and is
    // a solution. That is unlikely to happen by chance.
    let other = || {
        let sizes = [Scheme::Order, Scheme::Log]
            .into_iter()
            .filter_map(|scheme| Some((scheme, size_of(model, scheme)?)));
        sizes
            .filter(|&(_, n)| n > 3 && clues.size().is_none_or(|size| size == n.into()))
            .map(|(scheme, n)| plainest(scheme, n.into()))
            .find(solves)
    };
    let is_settled = clues.scheme != Scheme::Auto || said.as_ref().is_some_and(solves);
    (!is_settled)
        .then(other)
        .flatten()
        .or(said)
        .ok_or_else(unknown_size)
}

/// The board size, where the model leaves no doubt.
fn size_of(model: Assignment<'_>, scheme: Scheme) -> Option<usize> {
    let true_variables = model.true_variables().collect_vec();
    let queens = true_variables.len();
    let last = model.literals.last()?.var().index() + 1;
    if ![Scheme::Auto, Scheme::RowMajor].contains(&scheme) {
        return (1..=MAX_N).find(|&n| last_variable(scheme, n) == last);
    }
    let squares = queens.saturating_mul(queens);
    if queens > 0
        && if model.has_negatives() {
            last == squares
        } else {
            (squares - queens + 1..=squares).contains(&last)
        }
    {
        return Some(queens);
    }
    // If there are auxiliary variables, the board is the only prefix of the variables that is a
    // solution. Below size 4, that could happen by chance.
    let fills_prefix = |&n: &usize| true_variables.partition_point(|var| var.index() < n * n) == n;
    let is_solution = |&n: &usize| {
        model
            .queens(&Numbering::row_major(n))
            .is_ok_and(|queens| Solution::new(&Problem::plain(n), &queens).is_ok())
    };
    (4..=queens.min(MAX_DECODED_N))
        .filter(fills_prefix)
        .filter(is_solution)
        .exactly_one()
        .ok()
}

/// Decodes with the help of the formula. Valid boards confirm a likely numbering. Invalid boards
/// are reported only under a numbering that `check` trusts.
fn by_formula(
    output: &SolverOutput,
    first: Assignment<'_>,
    formula: &Dimacs,
    clues: &Clues,
    limit: &Limit,
) -> Result<Decoding, ParseError> {
    let read = |said| read_by(said, output, Some(formula), clues);
    let is_valid = |decoding: &Decoding| decoding.verdict == Validity::Valid;
    let stated = Candidate::stated(formula).filter(|_| !clues.names_the_numbering());
    if clues.map.is_some()
        || clues
            .size()
            .or(formula.remarks.size)
            .is_some_and(|size| size.side() > MAX_N)
    {
        let clues = Clues {
            n: clues.n.or(formula.remarks.size.map(|size| size.rows)),
            ..clues.clone()
        };
        return read(stated.map_or_else(|| assumed(first, &clues), Ok)?);
    }
    let is_queens = clues.are_of_queens();
    if let Some(decoding) = stated.and_then(|said| read(said).ok()).filter(is_valid) {
        return Ok(decoding);
    }
    let out_of_time = |_| {
        ParseError::general(
            text("time ran out while detecting the formula's numbering; give ") + Hint::Map,
        )
    };
    let likely = match propose(formula, clues, limit).map_err(out_of_time)? {
        Proposal::Certain(said) => return read((said.numbering, said.words)),
        Proposal::Guesses(guesses) => guesses
            .into_iter()
            .filter(|guess| guess.fit.is_plausible() && !guess.candidate.is_turned),
    };
    if let Some(decoding) = likely
        .filter_map(|reading| read((reading.candidate.numbering, reading.candidate.words)).ok())
        .find(is_valid)
    {
        return Ok(decoding);
    }
    match judge(formula, clues, false, limit).map_err(out_of_time)? {
        Ok(judgement) => read((judgement.candidate.numbering, judgement.candidate.words)),
        Err(_) if !is_queens => Err(ParseError::general(
            text(format!(
                "the variable numbering of {} cannot be detected under these rules. Give ",
                formula.name
            )) + Hint::Numbering(None)
                + ", or "
                + Hint::Map,
        )),
        Err(_) => Err(ParseError::general(
            text(format!(
                "the variable numbering of {} cannot be detected from its clauses. These \
                 numberings were tried: {TRIED}. Give ",
                formula.name
            )) + Hint::Map
                + "; for a puzzle, give "
                + Hint::Problem,
        )),
    }
}

fn read_by(
    (numbering, words): (Numbering, String),
    output: &SolverOutput,
    formula: Option<&Dimacs>,
    clues: &Clues,
) -> Result<Decoding, ParseError> {
    let problem = clues.problem.clone().unwrap_or_else(|| {
        let plain = clues.problem_of_size(numbering.size());
        formula.map_or(plain.clone(), |formula| {
            problem_of(formula, &numbering, plain)
        })
    });
    let is_listed_in_part =
        formula.is_some() && output.models().any(|model| !model.has_negatives());
    let on_board: HashSet<Var> = numbering
        .all_literals()
        .take_while(|_| is_listed_in_part)
        .map(Lit::var)
        .collect();
    let mut seen = HashSet::new();
    let mut boards = Vec::new();
    let mut models = 0;
    let mut invalid = 0;
    let mut satisfies_formula = true;
    for model in output.models() {
        let queens = model.queens(&numbering)?;
        let false_clause = formula.and_then(|formula| false_clause(formula, model, &on_board));
        (models, satisfies_formula) = (models + 1, satisfies_formula && false_clause.is_none());
        if seen.insert((queens.clone(), false_clause.is_some())) {
            match Solution::if_valid(&problem, &queens).filter(|_| false_clause.is_none()) {
                Some(solution) => boards.push(Decoded::Valid(solution)),
                _ => {
                    invalid += 1;
                    boards.extend((invalid <= MAX_INVALID).then(|| {
                        Decoded::Invalid(
                            Box::new(Invalid::new(&problem, invalid, model.line, queens)),
                            false_clause,
                        )
                    }));
                }
            }
        }
    }
    let is_assumed = formula.is_none() && !clues.names_the_numbering();
    // An assumed numbering is confirmed by a valid board, or by models that have exactly its
    // variables.
    let has_others = |model: Assignment<'_>| {
        model
            .literals
            .last()
            .is_some_and(|lit| lit.var().index() >= numbering.variables())
    };
    let verdict = match invalid {
        0 => Validity::Valid,
        _ if is_assumed && seen.len() == invalid && output.models().any(has_others) => {
            Validity::Unknown
        }
        _ => Validity::Invalid,
    };
    Ok(Decoding {
        verdict,
        size: Some(problem.size()),
        reading: Some((problem, numbering, words)),
        is_assumed,
        models,
        boards,
        has_formula: formula.is_some(),
        invalid,
        satisfies_formula,
    })
}

/// The line of a clause that the model makes false. A list of true variables may leave out the
/// auxiliary variables.
fn false_clause(formula: &Dimacs, model: Assignment<'_>, on_board: &HashSet<Var>) -> Option<u32> {
    let is_false = |&lit: &Lit| {
        model.value(lit).map_or_else(
            || lit.is_positive() && on_board.contains(&lit.var()),
            |value| !value,
        )
    };
    formula
        .clauses
        .iter()
        .position(|clause| clause.iter().all(is_false))
        .map(|position| formula.lines[position])
}

/// Returns the problem that a formula's unit clauses state: true squares are pre-placed queens, and
/// false squares are blocked.
fn problem_of(formula: &Dimacs, numbering: &Numbering, plain: Problem) -> Problem {
    let units: HashSet<Lit> = formula
        .clauses
        .iter()
        .filter(|clause| clause.len() == 1)
        .map(|clause| clause[0])
        .collect();

    let queens = numbering
        .entries()
        .filter(|(_, literals)| literals.iter().all(|lit| units.contains(lit)));
    let problem = plain.with(queens.map(|(square, _)| square), []);
    // `export` also rules out the squares that the pre-placed queens attack. Those squares are not
    // blocked.
    let open = OpenBoard::new(&problem).squares;
    let is_attacked = |square: Square| open.binary_search(&square).is_err();
    let denied = numbering
        .entries()
        .filter(|(_, literals)| literals.iter().any(|&lit| units.contains(&!lit)))
        .map(|(square, _)| square);
    let blocks = denied
        .filter(|&square| problem.is_given(square) || !is_attacked(square))
        .collect_vec();
    problem.with([], blocks)
}
