//! What `decode` and `verify` found, in words and as JSON.

use std::fmt;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::marking::in_words;
use super::verdict_report::{Part, VerdictReport};
use crate::Count;
use crate::analysis::decode::Decoded;
use crate::analysis::verify::Invalid;
use crate::analysis::{Decoding, Validity, Verification};
use crate::formats::text::InputError;
use crate::message::{Hint, Wording, command_line};
use crate::problem::{Problem, Solution, Square, Violation};
use crate::words::counted;

#[derive(Serialize)]
struct Conflict {
    text: String,
    queens: Vec<Square>,
    /// Under any rules except `queens`, the name of the broken rule. The next field has the squares
    /// of its group.
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<Vec<Square>>,
}

/// Solutions in JSON. They are given as a column for each row if the rules allow that, and as
/// squares under any rules except `queens`.
#[derive(Serialize)]
pub(super) struct SolutionFields<'a> {
    solutions: Option<Vec<&'a Solution>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    squares: Option<Vec<Vec<Square>>>,
}

impl<'a> SolutionFields<'a> {
    pub(super) fn of(problem: &Problem, solutions: Vec<&'a Solution>) -> Self {
        Self {
            squares: (!problem.is_default()).then(|| {
                solutions
                    .iter()
                    .map(|solution| solution.queens().collect())
                    .collect()
            }),
            solutions: problem.has_one_in_each_row().then_some(solutions),
        }
    }
}

/// A note that only the rules were checked, and not the objective.
fn unjudged_objective(problem: &Problem) -> Option<Part<'static>> {
    let better = problem.rules().objective()?.comparative();
    Some(Part::Paragraph(format!(
        "Only the rules were checked, not the objective. A placement with {better} pieces may \
         exist."
    )))
}

fn conflicts(invalid: &Invalid, false_clause: Option<u32>) -> Vec<Conflict> {
    let violations = invalid.violations.iter().map(|violation| {
        let breach = if let Violation::GroupViolation(breach) = violation {
            Some(breach)
        } else {
            None
        };
        Conflict {
            text: violation.to_string(),
            queens: violation.queens(),
            rule: breach.map(|breach| breach.rule.clone()),
            group: breach.map(|breach| breach.group.clone()),
        }
    });
    let clause = false_clause.map(|line| Conflict {
        text: format!("the model does not satisfy the formula: its clause on line {line} is false"),
        queens: Vec::new(),
        rule: None,
        group: None,
    });
    clause.into_iter().chain(violations).collect()
}

/// The board with the offending queens marked, and a line for each violation.
fn violations<'a>(
    problem: &'a Problem,
    invalid: &Invalid,
    false_clause: Option<u32>,
) -> Vec<Part<'a>> {
    let blamed = invalid
        .violations
        .iter()
        .flat_map(|violation| violation.queens())
        .collect_vec();
    let more = (invalid.violations.len() == Invalid::MAX_VIOLATIONS)
        .then(|| "There may be more violations, but the list stops here.".to_owned());
    let lines = conflicts(invalid, false_clause)
        .into_iter()
        .map(|conflict| conflict.text)
        .chain(more);
    [Part::Board(problem, invalid.queens.clone(), blamed)]
        .into_iter()
        .chain(lines.map(Part::Line))
        .collect()
}

fn is_good(validity: Validity) -> Option<bool> {
    matches!(validity, Validity::Valid | Validity::Invalid).then_some(validity == Validity::Valid)
}

impl fmt::Display for Decoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.account(command_line).fmt(f)
    }
}

impl Decoding {
    pub(crate) fn account(&self, wording: Wording) -> VerdictReport<'_> {
        let is_good = is_good(self.verdict);
        let Some((problem, numbering, words)) = &self.reading else {
            let verdict = match self.verdict {
                Validity::Unsatisfiable => {
                    "Unsatisfiable: the solver says that there is no solution."
                }
                _ => "Unknown: the solver gave no answer, so there may or may not be a solution.",
            };
            return VerdictReport {
                is_good,
                parts: vec![Part::Verdict(verdict.to_owned())],
            };
        };
        let (how, advice) = if self.is_assumed {
            (
                "Assumed",
                format!(
                    " Pass the formula with {} to detect its numbering.",
                    wording(&Hint::Formula)
                ),
            )
        } else {
            ("Numbering", String::new())
        };
        let reading = format!(
            "{how}: {}, {}.{advice}",
            problem.size().label(),
            in_words(words, numbering)
        );
        let mut parts = vec![Part::Paragraph(reading)];
        for (number, board) in (1..).zip(&self.boards) {
            match board {
                Decoded::Valid(solution) => parts.extend([
                    Part::Line(format!("Board {number} is valid: {}", solution.listed())),
                    Part::Solution(problem, solution),
                ]),
                Decoded::Invalid(invalid, clause) => {
                    let condition = if is_good.is_none() {
                        " with this numbering"
                    } else {
                        ""
                    };
                    parts.push(Part::Line(format!("Board {number} is invalid{condition}.")));
                    parts.extend(violations(problem, invalid, *clause));
                }
            }
            parts.push(Part::Gap);
        }
        parts.extend(unjudged_objective(problem));
        parts.push(Part::Verdict(match self.invalid {
            0 => format!("{} verified.", counted(self.distinct(), "board")),
            _ if is_good.is_none() => {
                "Unknown: the model has more variables than the board has squares, so \
                             it may use another numbering."
                    .to_owned()
            }
            invalid => format!(
                "Invalid: {invalid} of {}.",
                counted(self.distinct(), "board")
            ),
        }));
        VerdictReport { is_good, parts }
    }

    /// A remark, if some models are the same board.
    pub(crate) fn repeats(&self) -> Option<String> {
        let models = self.models;
        let boards = counted(self.distinct(), "board");
        (self.distinct() < models).then(|| {
            format!(
                "the {models} models give {boards}, because some models differ only in auxiliary \
                 variables"
            )
        })
    }
}

impl Serialize for Decoding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct BoardFields {
            verdict: Validity,
            conflicts: Vec<Conflict>,
        }
        #[derive(Serialize)]
        struct Fields<'a> {
            verdict: Validity,
            n: Option<usize>,
            width: Option<usize>,
            numbering: Option<&'a str>,
            satisfies_formula: Option<bool>,
            #[serde(flatten)]
            boards: SolutionFields<'a>,
            invalid: Vec<BoardFields>,
        }
        let invalid = self.boards.iter().filter_map(|board| {
            if let Decoded::Invalid(invalid, clause) = board {
                Some((invalid, *clause))
            } else {
                None
            }
        });
        let fields = Fields {
            verdict: self.verdict,
            n: self.size.map(|size| size.rows),
            width: self.size.map(|size| size.cols),
            numbering: self.reading.as_ref().map(|(.., words)| words.as_str()),
            satisfies_formula: self.has_formula.then_some(self.satisfies_formula),
            boards: SolutionFields::of(
                self.reading
                    .as_ref()
                    .map_or(&Problem::plain(1), |(problem, ..)| problem),
                self.solutions().collect(),
            ),
            invalid: invalid
                .map(|(invalid, clause)| BoardFields {
                    verdict: Validity::Invalid,
                    conflicts: conflicts(invalid, clause),
                })
                .collect(),
        };
        fields.serialize(serializer)
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.account().fmt(f)
    }
}

impl Verification {
    pub(crate) fn account(&self) -> VerdictReport<'_> {
        let is_single = self.placements == 1 && !self.wants_all;
        if let Some(doubt) = self.doubt {
            let verdict = Part::Verdict(
                "Unknown: it is not clear whether the file counts from 0 or from 1.".to_owned(),
            );
            let advice = format!(
                "The placement is valid only if it counts from {}. Draw the board, or add a line \
                 \"# from 0\" or \"# from 1\".",
                doubt.valid_from
            );
            return VerdictReport {
                is_good: None,
                parts: vec![verdict, Part::Paragraph(advice)],
            };
        }
        let rules = self.problem.rules();
        let every = if self.up_to_symmetry {
            "class of solutions"
        } else {
            "solution"
        };
        let mut parts = vec![Part::Verdict(match self.verdict() {
            Validity::Valid if is_single && self.problem.is_default() => {
                "Valid: the placement solves the problem.".to_owned()
            }
            Validity::Valid if is_single => format!(
                "Valid: the placement of {} satisfies the rules.",
                counted(self.pieces().unwrap_or(0), rules.piece().name())
            ),
            _ if is_single => "Invalid.".to_owned(),
            Validity::Valid if self.placements == 0 => "Valid: there is no solution.".to_owned(),
            Validity::Valid if self.wants_all => {
                format!(
                    "Valid: {}. Every {every} is listed exactly once.",
                    counted(self.placements, "placement")
                )
            }
            Validity::Valid => format!("Valid: {}.", self.tally()),
            Validity::Invalid => format!("Invalid: {}.", self.tally()),
            _ => format!(
                "Unknown: {}; the solutions could not be counted in time.",
                self.tally()
            ),
        })];
        let first_valid = self
            .first_valid
            .as_ref()
            .filter(|_| self.valid == self.placements);
        parts.extend(first_valid.map(|solution| Part::Illustration(&self.problem, solution)));
        for invalid in &self.invalid {
            if !is_single {
                parts.push(Part::Line(format!(
                    "Placement {}, on line {}:",
                    invalid.number, invalid.line
                )));
            }
            parts.extend(violations(&self.problem, invalid, None));
        }
        let remarks = [
            (self.placements - self.valid > self.invalid.len())
                .then(|| "The other invalid placements are not shown.".to_owned()),
            self.first_repeated
                .as_ref()
                .map(|(line, solution)| format!("Line {line} repeats {}.", solution.listed())),
            self.first_missing
                .as_ref()
                .map(|solution| format!("{} is missing.", solution.listed())),
        ];
        parts.extend(remarks.into_iter().flatten().map(Part::Line));
        parts.extend(unjudged_objective(&self.problem).filter(|_| self.valid > 0));
        VerdictReport {
            is_good: is_good(self.verdict()),
            parts,
        }
    }

    fn tally(&self) -> String {
        if self.doubt.is_some() {
            return "the verdict depends on whether it counts from 0 or from 1".to_owned();
        }
        let extras = [
            (Count::from(self.repeated as u64), "repeated"),
            (self.missing.clone().unwrap_or_default(), "missing"),
        ];
        let extras = extras
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, word)| format!(", {count} {word}"));
        format!(
            "{}, {} valid{}",
            counted(self.placements, "placement"),
            self.valid,
            extras.format("")
        )
    }
}

impl Serialize for Verification {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Submission::of(Ok(self)).serialize(serializer)
    }
}

/// The result for one file of placements, which may have been unreadable.
#[derive(Serialize)]
pub(crate) struct Submission {
    file: String,
    pub(crate) verdict: Validity,
    placements: Option<usize>,
    valid: Option<usize>,
    repeated: Option<usize>,
    missing: Option<Count>,
    pieces: Option<usize>,
    /// The violations of the first invalid placement.
    conflicts: Vec<Conflict>,

    pub(crate) error: Option<String>,
    #[serde(skip)]
    remarks: String,
    #[serde(skip)]
    error_label: Option<&'static str>,
}

impl Submission {
    pub(crate) fn of(result: Result<&Verification, &InputError>) -> Self {
        let found = result.ok();
        let judged = found.filter(|found| found.doubt.is_none());
        let unjudged = judged
            .and_then(|found| found.problem.rules().objective())
            .map(|_| "objective not checked".to_owned());
        let conflicts = found
            .and_then(|found| found.invalid.first())
            .map(|invalid| conflicts(invalid, None))
            .unwrap_or_default();

        let tally =
            result.map_or_else(|error| error.parse_error().to_string(), Verification::tally);
        let error = result.err().filter(|error| !error.was_stopped());
        let extras = conflicts.first().map(|conflict| conflict.text.clone());
        Self {
            file: result
                .map_or_else(InputError::file, |found| &found.file)
                .to_owned(),
            verdict: found.map_or(Validity::Unknown, Verification::verdict),
            placements: found.map(Verification::placements),
            valid: judged.map(Verification::valid),
            repeated: judged.map(Verification::repeated),
            pieces: found.and_then(Verification::pieces),
            missing: found.and_then(|found| found.missing.clone()),
            remarks: [tally].into_iter().chain(extras).chain(unjudged).join("; "),
            conflicts,
            error: error.map(ToString::to_string),
            error_label: error.map(InputError::label),
        }
    }

    pub(crate) fn verdict_name(&self) -> &'static str {
        self.error_label.unwrap_or(match self.verdict {
            Validity::Valid => "valid",
            Validity::Invalid => "invalid",
            _ => "unknown",
        })
    }

    pub(crate) fn row(&self, name_width: usize) -> String {
        format!(
            "{:name_width$}  {:10}  {}\n",
            self.file,
            self.verdict_name(),
            self.remarks
        )
    }

    /// A row for each file, for a gradebook.
    pub(crate) fn csv(submissions: &[Submission]) -> Result<String, super::RenderError> {
        let row = |own: &Submission| {
            vec![
                own.file.as_str().into(),
                own.verdict_name().into(),
                own.placements.into(),
                own.valid.into(),
                own.repeated.into(),
                own.missing.as_ref().map(Count::to_string).into(),
                own.remarks.as_str().into(),
            ]
        };
        super::csv::table(
            [
                "file",
                "verdict",
                "placements",
                "valid",
                "repeated",
                "missing",
                "remarks",
            ],
            submissions.iter().map(row),
        )
    }
}
