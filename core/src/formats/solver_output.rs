//! What SAT solvers print, and what people paste: one model or many, with or without a status.

use itertools::Itertools;

use super::text::{InputError, ParseError, Source};
use crate::problem::Square;
use crate::sat::{Clauses, Lit, Numbering, Sink, Var};
use crate::words::quoted;

/// Enough for all models of n = 14.
const MAX_BYTES: u64 = 1 << 30;
/// The limit on the models that are in memory at one time.
const MAX_MODELS: usize = 5_000_000;
const MAX_LITERALS: usize = 150_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    Satisfiable,
    Unsatisfiable,
    Unknown,
    /// PicoSAT's closing line after an enumeration.
    Solutions(u64),
}

/// One model, or the start of one.
#[derive(Clone, Copy, Debug)]
pub struct Assignment<'a> {
    pub line: usize,
    /// The literals, in ascending order of their variables.
    pub literals: &'a [Lit],
    /// Whether the model is on `v` lines that lack the closing 0.
    unfinished: bool,
}

impl Assignment<'_> {
    pub fn true_variables(&self) -> impl Iterator<Item = Var> {
        self.literals
            .iter()
            .filter(|lit| lit.is_positive())
            .map(|lit| lit.var())
    }

    /// Whether the model has negative literals. Some people list only the true variables.
    pub fn has_negatives(&self) -> bool {
        self.literals.iter().any(|lit| !lit.is_positive())
    }

    /// Whether the model makes the literal true, if it names its variable.
    pub fn value(&self, lit: Lit) -> Option<bool> {
        let direct = self
            .literals
            .get(lit.var().index())
            .filter(|own| own.var() == lit.var());
        let found = || {
            self.literals.get(
                self.literals
                    .binary_search_by_key(&lit.var(), |own| own.var())
                    .ok()?,
            )
        };
        direct.or_else(found).map(|&own| own == lit)
    }

    /// The queens, if every variable of the board has a value.
    pub fn queens(&self, numbering: &Numbering) -> Result<Vec<Square>, ParseError> {
        let queens = numbering.queens(self.true_variables());
        if (self.has_negatives() || self.unfinished && queens.len() < numbering.n())
            && let Some(lit) = numbering
                .all_literals()
                .find(|&lit| self.value(lit).is_none())
        {
            let gap = format!(
                "variable {} of {} has no value",
                lit.var().is(true),
                numbering.variables()
            );
            return Err(ParseError::at(
                self.line,
                format!(
                    "the model is incomplete: {gap}. Check that the output is complete and that \
                     the size is right"
                ),
            ));
        }
        Ok(queens)
    }
}

#[derive(Debug, Default)]
pub struct SolverOutput {
    pub name: String,
    models: Models,
    /// The last status. An enumeration may end with "unsatisfiable", and its earlier models are
    /// still valid.
    pub claim: Option<Claim>,
    /// How many models it says that it has found, shown or not.
    pub announced: u64,
    /// The first line that was not understood, for an error message.
    pub first_other_line: Option<String>,
}

impl SolverOutput {
    pub fn models(&self) -> impl Iterator<Item = Assignment<'_>> + Clone {
        self.models.iter()
    }
}

/// Collects literals into models.
#[derive(Debug, Default)]
struct Models {
    done: Clauses,
    /// The first line of each, and whether it is unfinished.
    starts: Vec<(u32, bool)>,
    has_negatives: bool,
    literals: Vec<Lit>,
    line: usize,
    last_line_length: usize,
}

impl Models {
    fn iter(&self) -> impl Iterator<Item = Assignment<'_>> + Clone {
        let models = self.done.iter().zip(&self.starts);
        models.map(|(literals, &(line, unfinished))| Assignment {
            line: line as usize,
            literals,
            unfinished,
        })
    }

    fn line(
        &mut self,
        number: usize,
        values: impl Iterator<Item = Option<Lit>>,
        is_value_line: bool,
    ) -> Result<(), ParseError> {
        let mut values = values.peekable();
        // If there is no 0 between two models, the second is recognised because its variables start
        // again from the beginning.
        if let (Some(Some(first)), Some(start), Some(last)) =
            (values.peek(), self.literals.first(), self.literals.last())
        {
            let only_positives = self.last_line_length > 2 && !self.has_negatives;
            if first.var() == start.var() || only_positives && first.var() <= last.var() {
                self.close(is_value_line)?;
            }
        }
        self.last_line_length = 0;
        for value in values {
            self.last_line_length += 1;
            if self.starts.len() > MAX_MODELS
                || self.done.literals().len() + self.literals.len() > MAX_LITERALS
            {
                return Err(ParseError::at(
                    number,
                    format!(
                        "the output has more than {MAX_MODELS} models or {MAX_LITERALS} \
                         literals; decode one part at a time"
                    ),
                ));
            }
            if self.literals.is_empty() {
                self.line = number;
            }
            match value {
                Some(literal) => {
                    self.has_negatives |= !literal.is_positive();
                    self.literals.push(literal);
                }
                None => self.close(false)?,
            }
        }
        Ok(())
    }

    fn close(&mut self, unfinished: bool) -> Result<(), ParseError> {
        if self.literals.is_empty() {
            return Ok(());
        }
        self.literals.sort_unstable();
        self.literals.dedup();
        if let Some(pair) = self
            .literals
            .windows(2)
            .find(|pair| pair[0] == !pair[1])
            .filter(|_| !unfinished)
        {
            return Err(ParseError::at(
                self.line,
                format!(
                    "variable {} is both true and false; check that this file is a solver's output",
                    pair[0]
                ),
            ));
        }
        self.literals.dedup_by_key(|literal| literal.var());
        self.done.clause(&self.literals);
        self.starts.push((self.line as u32, unfinished));
        self.has_negatives = false;
        self.literals.clear();
        Ok(())
    }
}

fn claim<'a>(words: impl Iterator<Item = &'a str>) -> Option<Claim> {
    let words = words
        .take(3)
        .map(|word| word.trim_end_matches(['.', '!']).to_ascii_lowercase())
        .collect_vec();
    match words.iter().map(String::as_str).collect_vec()[..] {
        ["sat" | "satisfiable"] => Some(Claim::Satisfiable),
        ["unsat" | "unsatisfiable"] => Some(Claim::Unsatisfiable),
        ["unknown" | "indet" | "indeterminate" | "timeout" | "interrupted"] => Some(Claim::Unknown),
        ["solutions", count] => count.parse().ok().map(Claim::Solutions),
        _ => None,
    }
}

/// What `print(solver.solve())` gives.
fn answer_of_pysat(line: &str) -> Option<Claim> {
    let is_satisfiable = line.trim_end().to_lowercase().parse().ok()?;
    Some(if is_satisfiable {
        Claim::Satisfiable
    } else {
        Claim::Unsatisfiable
    })
}

/// Parses the literals. `None` stands for the 0 that ends a model. The error is the first word that
/// is not a literal.
fn values<'a>(
    words: impl Iterator<Item = &'a str> + Clone,
) -> Result<impl Iterator<Item = Option<Lit>>, &'a str> {
    let value = |word: &str| {
        // Pseudo-Boolean solvers write `x1 -x2`.
        let number = word.parse().ok().or_else(|| {
            word.trim_start_matches('-')
                .starts_with('x')
                .then(|| word.replacen('x', "", 1).parse().ok())?
        });
        number.filter(|&number| number == 0 || Lit::from_dimacs(number).is_some())
    };
    match words.clone().find(|word| value(word).is_none()) {
        Some(word) => Err(word),
        None => Ok(words.filter_map(value).map(Lit::from_dimacs)),
    }
}

pub fn read(source: Source<'_>) -> Result<SolverOutput, InputError> {
    read_passing_on(source, None)
}

/// A callback that receives each model, so that the output need not store it.
type ModelReceiver<'a> = &'a mut dyn FnMut(Assignment<'_>) -> Result<(), ParseError>;

/// Reads the output. If `take` is given, it receives the models on `v` lines as they arrive, and
/// they are not stored.
pub fn read_passing_on(
    mut source: Source<'_>,
    mut take: Option<ModelReceiver<'_>>,
) -> Result<SolverOutput, InputError> {
    let name = source.name().to_owned();
    let mut output = SolverOutput {
        name: name.clone(),
        ..SolverOutput::default()
    };
    // Bare numbers count only in an output that has no `v` lines.
    let mut marked = Models::default();
    let mut bare = Models::default();
    let mut is_empty = true;
    let mut has_marked = false;
    let most_bytes = if take.is_some() { u64::MAX } else { MAX_BYTES };
    while let Some((number, line)) = source.next_line(most_bytes)? {
        // A label, as in `Model: [1, -2]`.
        let label = line
            .split_once('[')
            .map(|(label, _)| label.trim())
            .filter(|label| label.ends_with([':', '=']) && !label.starts_with("c "));
        let data = label
            .and_then(|label| line.trim_start().strip_prefix(label))
            .unwrap_or(line);
        let words = data
            .trim_end_matches(" -")
            .split([' ', '\t', ',', ';', '[', ']', '(', ')', '{', '}', '"'])
            .filter(|word| !word.is_empty());
        let Some(first) = words.clone().next() else {
            continue;
        };
        let is = |wanted: &str| first.eq_ignore_ascii_case(wanted);
        let rest = words.clone().skip(1);
        is_empty = false;
        let read = if is("v") {
            has_marked = true;
            values(rest)
                .map_err(|word| {
                    ParseError::at(
                        number,
                        format!(
                            "{} is not a literal; check that this file is a solver's output",
                            quoted(word)
                        ),
                    )
                })
                .and_then(|values| marked.line(number, values, true))
        } else if is("c") {
            output.claim = claim(rest)
                .filter(|&claim| claim == Claim::Unknown)
                .or(output.claim);
            Ok(())
        } else if is("p")
            && rest
                .clone()
                .next()
                .is_some_and(|kind| kind.eq_ignore_ascii_case("cnf"))
        {
            Err(ParseError::at(
                number,
                "this is a formula, not a solver's answer; run a solver on it first",
            ))
        } else if let Ok(values) = values(words.clone()) {
            bare.line(number, values, false).and_then(|()| {
                if line.contains([']', ')']) {
                    bare.close(false)
                } else {
                    Ok(())
                }
            })
        } else if let Some(claim) =
            claim(words.skip(usize::from(is("s") || is("result:") || is("status:"))))
                .or_else(|| answer_of_pysat(line).filter(|_| output.claim.is_none()))
        {
            output.announced = match claim {
                Claim::Satisfiable => output.announced + 1,
                Claim::Solutions(count) => count,
                _ => output.announced,
            };
            output.claim = Some(claim);
            bare.close(false)
        } else {
            output
                .first_other_line
                .get_or_insert_with(|| quoted(line.trim()));
            Ok(())
        };
        read.map_err(|parse_error| parse_error.in_file(&name))?;
        if let Some(take) = take.as_mut().filter(|_| !marked.starts.is_empty()) {
            marked
                .iter()
                .try_for_each(take)
                .map_err(|parse_error| parse_error.in_file(&name))?;
            (marked.done, marked.starts) = Default::default();
        }
    }
    if is_empty && take.is_none() {
        return Err(source.empty());
    }
    marked
        .close(true)
        .and_then(|()| bare.close(false))
        .map_err(|parse_error| parse_error.in_file(&name))?;
    output.models = if has_marked { marked } else { bare };
    Ok(output)
}
