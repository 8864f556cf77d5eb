//! What SAT solvers print, and what people paste: one model or many, with or without a status.

use super::text::{Flaw, InputError, Source};
use crate::problem::Square;
use crate::sat::{Clauses, Lit, Numbering, Sink, Var};
use crate::words::quoted;

/// Enough for all models of n = 14.
pub(crate) const MOST_BYTES: u64 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    Satisfiable,
    Unsatisfiable,
    Unknown,
    /// PicoSAT's closing line after an enumeration.
    Solutions(u64),
}

/// One model, or the start of one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Assignment<'a> {
    pub(crate) line: usize,
    /// Ascending.
    pub(crate) literals: &'a [Lit],
    /// It is on `v` lines, and lacks their closing 0.
    unfinished: bool,
}

impl Assignment<'_> {
    pub(crate) fn true_variables(&self) -> impl Iterator<Item = Var> {
        self.literals.iter().filter(|lit| lit.is_positive()).map(|lit| lit.var())
    }

    /// Some people list the true variables alone.
    pub(crate) fn has_negatives(&self) -> bool {
        self.literals.iter().any(|lit| !lit.is_positive())
    }

    /// Whether the model makes the literal true, if it names its variable.
    pub(crate) fn value(&self, lit: Lit) -> Option<bool> {
        let direct = self.literals.get(lit.var().index()).filter(|own| own.var() == lit.var());
        let found =
            || self.literals.get(self.literals.binary_search_by_key(&lit.var(), |own| own.var()).ok()?);
        direct.or_else(found).map(|&own| own == lit)
    }

    /// The queens, if every variable of the board has a value.
    pub(crate) fn queens(&self, numbering: &Numbering) -> Result<Vec<Square>, Flaw> {
        let queens = numbering.queens(self.true_variables());
        if (self.has_negatives() || self.unfinished && queens.len() < numbering.n())
            && let Some(lit) = numbering.all_literals().find(|&lit| self.value(lit).is_none())
        {
            let gap =
                format!("it has no value for variable {} of {}", lit.var().is(true), numbering.variables());
            return Err(Flaw::at(
                self.line,
                format!("the model is incomplete: {gap}; the output is cut short, or the size is wrong"),
            ));
        }
        Ok(queens)
    }
}

#[derive(Debug, Default)]
pub(crate) struct SolverOutput {
    pub(crate) name: String,
    models: Models,
    /// The last status. An enumeration may end with "unsatisfiable"; its models still stand.
    pub(crate) claim: Option<Claim>,
    /// The first line that means nothing here, for a message.
    pub(crate) first_other_line: Option<String>,
}

impl SolverOutput {
    pub(crate) fn models(&self) -> impl Iterator<Item = Assignment<'_>> + Clone {
        let models = self.models.done.iter().zip(&self.models.starts);
        models.map(|(literals, &(line, unfinished))| Assignment { line: line as usize, literals, unfinished })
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
    fn line(&mut self, number: usize, values: &[Option<Lit>], is_value_line: bool) -> Result<(), Flaw> {
        // With no 0 between them, a new model shows by starting over.
        if let (Some(Some(first)), Some(start), Some(last)) =
            (values.first(), self.literals.first(), self.literals.last())
        {
            let only_positives = self.last_line_length > 2 && !self.has_negatives;
            if first.var() == start.var() || only_positives && first.var() <= last.var() {
                self.close(is_value_line)?;
            }
        }
        self.last_line_length = values.len();
        for value in values {
            if self.literals.is_empty() {
                self.line = number;
            }
            match value {
                Some(literal) => {
                    self.has_negatives |= !literal.is_positive();
                    self.literals.push(*literal);
                }
                None => self.close(false)?,
            }
        }
        Ok(())
    }

    fn close(&mut self, unfinished: bool) -> Result<(), Flaw> {
        if self.literals.is_empty() {
            return Ok(());
        }
        self.literals.sort_unstable();
        self.literals.dedup();
        if let Some(pair) = self.literals.windows(2).find(|pair| pair[0] == !pair[1]).filter(|_| !unfinished)
        {
            return Err(Flaw::at(
                self.line,
                format!("variable {} is both true and false; is this a solver's output?", pair[0]),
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

fn claim(words: &[&str]) -> Option<Claim> {
    match words.iter().map(|word| word.trim_end_matches(['.', '!'])).collect::<Vec<_>>()[..] {
        ["sat" | "satisfiable" | "true"] => Some(Claim::Satisfiable),
        ["unsat" | "unsatisfiable" | "false"] => Some(Claim::Unsatisfiable),
        ["unknown" | "indet" | "indeterminate" | "timeout" | "interrupted"] => Some(Claim::Unknown),
        ["solutions", count] => count.parse().ok().map(Claim::Solutions),
        _ => None,
    }
}

/// `None` stands for the 0 that ends a model.
fn values<'a>(words: &[&'a str]) -> Result<Vec<Option<Lit>>, &'a str> {
    let value = |&word: &&'a str| match word.parse() {
        Ok(0) => Ok(None),
        Ok(number) => Lit::from_dimacs(number).map(Some).ok_or(word),
        Err(_) => Err(word),
    };
    words.iter().map(value).collect()
}

pub(crate) fn read(mut source: Source<'_>) -> Result<SolverOutput, InputError> {
    let name = source.name().to_owned();
    let mut output = SolverOutput { name: name.clone(), ..SolverOutput::default() };
    // Bare numbers count only in an output that has no `v` lines.
    let (mut marked, mut bare) = (Models::default(), Models::default());
    let mut is_empty = true;
    while let Some((number, original)) = source.next_line(MOST_BYTES)? {
        let line = original.to_ascii_lowercase();
        let mut words: Vec<&str> = line
            .split([' ', '\t', ',', ';', '[', ']', '(', ')', '{', '}', '"'])
            .filter(|word| !word.is_empty())
            .collect();
        is_empty &= words.is_empty();
        // A label, as in `Model: [1, -2]`.
        if words.len() > 1
            && words[0] != "c"
            && (words[0].ends_with(':') || words[1] == "=")
            && line.contains('[')
        {
            words.drain(..if words[1] == "=" { 2 } else { 1 });
        }
        let read = match &words[..] {
            [] => Ok(()),
            ["c", rest @ ..] => {
                output.claim = claim(rest).filter(|&claim| claim == Claim::Unknown).or(output.claim);
                Ok(())
            }
            ["p", "cnf", ..] => {
                Err(Flaw::at(number, "this is a formula, not a solver's answer; run a solver on it first"))
            }
            ["v", rest @ ..] => match values(rest.strip_suffix(&["-"]).unwrap_or(rest)) {
                Ok(values) => marked.line(number, &values, true),
                Err(word) => Err(Flaw::at(number, format!("{} is not a literal", quoted(word)))),
            },
            ["s" | "result:" | "status:", rest @ ..] | rest if claim(rest).is_some() => {
                output.claim = claim(rest);
                bare.close(false)
            }
            _ => match values(&words) {
                Ok(values) if line.contains([']', ')']) => {
                    bare.line(number, &values, false).and_then(|()| bare.close(false))
                }
                Ok(values) => bare.line(number, &values, false),
                Err(_) => {
                    output.first_other_line.get_or_insert_with(|| quoted(original.trim()));
                    Ok(())
                }
            },
        };
        read.map_err(|flaw| flaw.in_file(&name))?;
    }
    if is_empty {
        return Err(source.empty());
    }
    marked.close(true).and_then(|()| bare.close(false)).map_err(|flaw| flaw.in_file(&name))?;
    output.models = if marked.starts.is_empty() { bare } else { marked };
    Ok(output)
}
