//! Reads DIMACS CNF as students and their programs write it. If the header disagrees with the
//! clauses, the clauses are believed. No memory is allocated by variable number, so a huge number
//! does no harm.

use super::comments::Remarks;
use super::text::{InputError, ParseError, Source};
use crate::sat::{Clauses, Lit, Sink, Var};
use crate::words::{is_letter, quoted};

/// The pairwise model of n = 300 has 0.7 GB and 90 million literals.
const MAX_BYTES: u64 = 1 << 30;
const MAX_LITERALS: usize = 100_000_000;

/// A CNF formula from any source, for `check` and `decode`.
#[derive(Clone, Debug, Default)]
pub struct Dimacs {
    #[doc(hidden)]
    pub name: String,
    /// The clauses. If there are several empty clauses, only the first is kept.
    pub clauses: Clauses,
    /// The line on which each clause starts.
    #[doc(hidden)]
    pub lines: Vec<u32>,
    /// The highest variable that a clause uses.
    pub variables: usize,
    #[doc(hidden)]
    pub remarks: Remarks,
    pub warnings: Vec<ParseError>,
}

impl Dimacs {
    /// Reads DIMACS CNF.
    pub fn read(mut source: Source<'_>) -> Result<Self, InputError> {
        let mut reader = Reader::default();
        let mut has_text = false;
        while let Some((number, line)) = source.next_line(MAX_BYTES)? {
            let line = line.trim();
            has_text |= !line.is_empty();
            // The files of SATLIB end with `%` and a `0`, which is not a clause.
            if line == "%" && reader.found > 0 {
                break;
            }
            reader
                .line(number, line)
                .map_err(|parse_error| parse_error.in_file(source.name()))?;
        }
        if !has_text {
            return Err(source.empty());
        }
        let file = reader
            .finish()
            .map_err(|parse_error| parse_error.in_file(source.name()))?;
        Ok(Self {
            name: source.name().to_owned(),
            ..file
        })
    }

    /// Creates a formula from clauses that are already in memory. Messages call the first clause
    /// "line 1".
    pub fn from_clauses(clauses: impl IntoIterator<Item = impl AsRef<[Lit]>>) -> Self {
        let mut file = Self {
            name: "the formula".to_owned(),
            ..Self::default()
        };
        for (line, clause) in (1..).zip(clauses) {
            file.add(line, clause.as_ref());
        }
        file
    }

    /// Like [`Self::from_clauses`], with literals written as DIMACS numbers.
    #[doc(hidden)]
    pub fn from_numbers(clauses: &[Vec<i64>]) -> Result<Self, InputError> {
        let mut file = Self::from_clauses([[]; 0]);
        for (line, numbers) in (1..).zip(clauses) {
            let literal = |&number: &i64| {
                Lit::from_dimacs(number).ok_or_else(|| ParseError::at(line, format!("{number} is not a valid literal. Variables are numbered from 1 to {}; leave \
                     out the 0 at the end of a list", Var::MAX)))
            };
            let clause: Result<Vec<Lit>, ParseError> = numbers.iter().map(literal).collect();
            file.add(
                line,
                &clause.map_err(|parse_error| parse_error.in_file(&file.name))?,
            );
        }
        Ok(file)
    }

    fn add(&mut self, line: usize, clause: &[Lit]) {
        self.variables = clause
            .iter()
            .map(|lit| lit.var().index() + 1)
            .fold(self.variables, usize::max);
        self.lines.push(line as u32);
        self.clauses.clause(clause);
    }
}

struct Header {
    line: usize,
    variables: u64,
    clauses: u64,
}

#[derive(Default)]
struct Reader {
    file: Dimacs,
    header: Option<Header>,
    /// The clause being read, and the lines on which it starts and ends so far.
    clause: Vec<Lit>,
    first_line: usize,
    last_line: usize,
    /// The number of clauses so far.
    found: u64,
    has_empty_clause: bool,
}

fn starts_comment(word: &str) -> bool {
    word.starts_with(['c', 'C', '#', '%']) || word.starts_with("//")
}

impl Reader {
    fn line(&mut self, number: usize, line: &str) -> Result<(), ParseError> {
        let mut words = line
            .split([' ', '\t', ',', ';', '"'])
            .filter(|word| !word.is_empty())
            .peekable();
        let Some(&first) = words.peek() else {
            return Ok(());
        };
        let before_clauses = self.found == 0 && self.clause.is_empty();
        if starts_comment(first) {
            self.file
                .remarks
                .note(line.get(1..).unwrap_or_default().trim_start());
            return Ok(());
        }
        if first.eq_ignore_ascii_case("p") {
            return self.header(number, &words.take(8).collect::<Vec<_>>());
        }
        let is_prose = |word: &str| word.len() > 2 && word.chars().all(is_letter);
        if before_clauses
            && self.header.is_none()
            && line.split([' ', ':', ',', ';', '-']).any(is_prose)
        {
            self.file.warnings.push(ParseError::at(
                number,
                "this line was skipped as a title; start a comment with 'c'",
            ));
            return Ok(());
        }

        let mut has_bare_zero = false;
        for word in words {
            match word.parse::<i64>() {
                Ok(0) => {
                    has_bare_zero |= self.clause.is_empty() || word.starts_with('-');
                    self.end_clause(number);
                }
                Ok(literal) => self.literal(
                    number,
                    Lit::from_dimacs(literal).ok_or_else(|| too_large(number, word))?,
                ),
                Err(_)
                    if word
                        .trim_start_matches('-')
                        .parse::<f64>()
                        .is_ok_and(|value| value > 1e18) =>
                {
                    return Err(too_large(number, word));
                }
                Err(_) if starts_comment(word) && self.clause.is_empty() => break,
                Err(_) => {
                    let advice =
                        "write each variable as a whole number, such as (row-1)*n + column";
                    return Err(ParseError::at(
                        number,
                        format!("{} is not a literal; {advice}", quoted(word)),
                    ));
                }
            }
            if has_bare_zero && self.last_line == number {
                let cause = "there is a 0 in place of a variable. In DIMACS, 0 ends a clause, so number \
                     the variables from 1";
                return Err(ParseError::at(number, cause));
            }
            if self.file.clauses.literals().len() + self.clause.len() > MAX_LITERALS {
                return Err(ParseError::at(
                    number,
                    format!(
                        "the formula has more than the limit of {MAX_LITERALS} literals; use a \
                         smaller board"
                    ),
                ));
            }
        }
        Ok(())
    }

    fn header(&mut self, line: usize, words: &[&str]) -> Result<(), ParseError> {
        if let Some(first) = &self.header {
            return Err(ParseError::at(
                line,
                format!(
                    "this is a second header, after the header on line {}; put only one formula \
                     in a file",
                    first.line
                ),
            ));
        }
        match words {
            [_, kind, counts @ ..] if kind.eq_ignore_ascii_case("cnf") => {
                match counts
                    .iter()
                    .map_while(|count| count.parse().ok())
                    .collect::<Vec<u64>>()[..]
                {
                    [variables, clauses] => {
                        self.header = Some(Header {
                            line,
                            variables,
                            clauses,
                        })
                    }
                    _ => self.file.warnings.push(ParseError::at(
                        line,
                        "the header was ignored, because it does not give the numbers of \
                         variables and clauses",
                    )),
                }
                Ok(())
            }
            _ => Err(ParseError::at(
                line,
                "the header must be 'p cnf VARIABLES CLAUSES'; other kinds of DIMACS file are not \
                 supported",
            )),
        }
    }

    fn literal(&mut self, line: usize, literal: Lit) {
        if self.clause.is_empty() {
            self.first_line = line;
        }
        self.last_line = line;

        self.clause.push(literal);
    }

    fn end_clause(&mut self, line: usize) {
        self.found += 1;
        if !self.clause.is_empty() {
            self.file.add(self.first_line, &self.clause);
        } else if !std::mem::replace(&mut self.has_empty_clause, true) {
            self.file.add(line, &[]);
        }
        self.clause.clear();
    }

    fn finish(mut self) -> Result<Dimacs, ParseError> {
        if !self.clause.is_empty() {
            if self.file.clauses.len() == 0 && self.last_line > self.first_line {
                return Err(ParseError::at(
                    self.first_line,
                    "no clause ends with 0; put a 0 at the end of each clause",
                ));
            }
            self.file.warnings.push(ParseError::at(
                self.last_line,
                "the last clause does not end with 0; check whether the file is complete",
            ));
            self.end_clause(self.last_line);
        }
        let used = self.file.variables as u64;
        let found = self.found;
        let Some(Header {
            line,
            variables,
            clauses,
        }) = self.header
        else {
            if found == 0 {
                return Err(ParseError::general(
                    "the file has no header and no clauses; a DIMACS file starts with 'p cnf'",
                ));
            }
            self.file.warnings.push(ParseError::at(
                self.file.lines[0] as usize,
                format!("the header is missing; most solvers need the line 'p cnf {used} {found}'"),
            ));
            return Ok(self.file);
        };
        if variables < used {
            self.file.warnings.push(ParseError::at(
                line,
                format!("the header declares {variables} variables, but {used} are used"),
            ));
        }
        if clauses != found {
            let hint = if clauses > found {
                "; check whether the file is complete"
            } else {
                ""
            };
            self.file.warnings.push(ParseError::at(
                line,
                format!("the header declares {clauses} clauses, but there are {found}{hint}"),
            ));
        }
        Ok(self.file)
    }
}

fn too_large(line: usize, word: &str) -> ParseError {
    ParseError::at(
        line,
        format!(
            "variable {} is too large; DIMACS allows variables up to {}",
            quoted(word),
            Var::MAX
        ),
    )
}
