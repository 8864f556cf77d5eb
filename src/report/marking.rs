//! Renders the result of `check`: as a detailed report, as one row, and as JSON.

use std::fmt;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::verdict_report::{Part, VerdictReport};
use crate::analysis::check::{
    Counterexample, Judgement, LostSolution, TRIED, Term, UnjudgedReason,
};
use crate::analysis::identify::Candidate;
use crate::analysis::{Marking, Verdict};
use crate::message::Hint;
use crate::problem::{Solution, Square};
use crate::sat::Numbering;
use crate::words::{counted, sentence};

const MAX_QUOTED_CLAUSES: usize = 40;
const MAX_QUOTED_LITERALS: usize = 30;

/// The JSON names of the bounds of `queens`.
const RULE_NAMES: [&str; 6] = [
    "row_at_least_one",
    "row_at_most_one",
    "column_at_least_one",
    "column_at_most_one",
    "falling_diagonals",
    "rising_diagonals",
];

#[derive(Serialize)]
struct Fields<'a> {
    file: &'a str,
    verdict: Verdict,
    n: Option<usize>,
    width: Option<usize>,
    numbering: Option<&'a str>,
    satisfiable: Option<bool>,
    #[serde(serialize_with = "by_name")]
    rules: Vec<(&'a str, Option<bool>)>,
    accepts_wrongly: Option<&'a [Square]>,
    missing_rule: Option<String>,
    rejects_wrongly: Option<&'a Solution>,
    lines: Option<Vec<u32>>,
    /// The mistake behind those lines, if it is a usual one.
    cause: Option<&'a str>,
    may_break_symmetry: bool,
    /// What could not be settled, and how far the proof got.
    undecided: Vec<String>,
    /// Flags under which the file is correct.
    suggestion: Option<String>,
    warnings: Vec<String>,
    /// Why the file could not be read.
    error: Option<String>,
}

fn by_name<S: Serializer>(
    rules: &[(&str, Option<bool>)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(rules.iter().copied())
}

impl Serialize for Marking {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.fields().serialize(serializer)
    }
}

impl fmt::Display for Marking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.account().fmt(f)
    }
}

impl Marking {
    pub(crate) fn account(&self) -> VerdictReport<'_> {
        let verdict = self.verdict();
        let gloss = if verdict == Verdict::Both {
            " too loose and too tight"
        } else {
            ""
        };
        let size = self
            .size()
            .map(|size| format!(" for {}", size.label()))
            .unwrap_or_default();
        let mut parts = vec![Part::Verdict(format!(
            "{}: {}{gloss}{size}",
            self.file,
            self.verdict_name()
        ))];
        if self.is_satisfiable() == Some(false) {
            let remark = if verdict == Verdict::Correct {
                "and that is right, because there is no solution"
            } else {
                "so a solver will not find any board"
            };
            parts.push(Part::Line(format!(
                "The formula is unsatisfiable, {remark}."
            )));
        }
        parts.extend(
            self.judgement
                .iter()
                .flat_map(|judgement| evidence(judgement, self)),
        );
        parts.extend(
            self.undecided()
                .iter()
                .map(|question| Part::Paragraph(format!("It is not known {question}."))),
        );
        parts.extend(self.suggestion().map(|settings| {
            Part::Line(format!(
                "The file is correct with {}.",
                settings.worded(self.wording)
            ))
        }));
        VerdictReport {
            is_good: (verdict != Verdict::Unknown).then_some(verdict == Verdict::Correct),
            parts,
        }
    }

    /// Returns warnings about the file that do not make it wrong.
    pub fn warnings(&self) -> Vec<String> {
        let gaps = self
            .findings()
            .filter(|_| self.verdict() == Verdict::Correct)
            .and_then(|findings| findings.harmless_gaps.split_first());
        let missing = gaps.map(|(first, others)| {
            let others = if others.is_empty() {
                String::new()
            } else {
                format!(", nor {}", counted(others.len(), "other pair"))
            };
            format!(
                "a rule is missing: {first}{others}. This does no harm at this size, but it may \
                 at other sizes"
            )
        });
        self.file_warnings.iter().cloned().chain(missing).collect()
    }

    pub(crate) fn is_unreadable(&self) -> bool {
        matches!(self.judgement, Err(UnjudgedReason::Unreadable(_)))
    }

    pub(crate) fn verdict_name(&self) -> &'static str {
        if let Err(UnjudgedReason::Unreadable(error)) = &self.judgement {
            return error.label();
        }
        match self.verdict() {
            Verdict::Correct => "correct",
            Verdict::TooLoose => "too-loose",
            Verdict::TooTight => "too-tight",
            Verdict::Both => "both",
            Verdict::Unknown => "unknown",
        }
    }

    fn rules_by_name(&self) -> Vec<(&str, Option<bool>)> {
        if self.rules.are_default() {
            return RULE_NAMES
                .into_iter()
                .zip(self.bounds().map(|(_, is_kept)| is_kept))
                .collect();
        }
        let names = self
            .rules
            .list()
            .iter()
            .map(|rule| rule.name.as_str())
            .dedup();
        names.map(|name| (name, self.obeys_named(name))).collect()
    }

    fn fields(&self) -> Fields<'_> {
        let findings = self.certain_findings();
        Fields {
            file: &self.file,
            verdict: self.verdict(),
            n: self.n(),
            width: self.size().map(|size| size.cols),
            numbering: self
                .judgement
                .as_ref()
                .ok()
                .map(|judgement| judgement.candidate.words.as_str()),
            satisfiable: self.is_satisfiable(),
            rules: self.rules_by_name(),
            accepts_wrongly: self.accepts_wrongly(),
            missing_rule: findings
                .and_then(|findings| findings.loose.found())
                .map(|bad| bad.gap.clone()),
            rejects_wrongly: self.rejects_wrongly(),
            lines: findings
                .and_then(|findings| findings.tight.found())
                .map(|lost| {
                    lost.clauses
                        .iter()
                        .map(|quote| quote.line)
                        .dedup()
                        .collect()
                }),
            cause: findings.and_then(|findings| findings.tight.found()?.cause.as_deref()),
            may_break_symmetry: self
                .findings()
                .is_some_and(|findings| findings.breaks_symmetry),
            undecided: self.undecided(),
            suggestion: self
                .suggestion()
                .map(|settings| settings.worded(self.wording)),
            warnings: self.warnings(),
            error: if let Err(UnjudgedReason::Unreadable(error)) = &self.judgement {
                Some(error.to_string())
            } else {
                None
            },
        }
    }

    fn undecided(&self) -> Vec<String> {
        let which = "which variable stands for which square";
        let [timeout, numbering, map] =
            [Hint::Timeout, Hint::Numbering(None), Hint::Map].map(|hint| (self.wording)(&hint));
        let said = |candidate: &Candidate| in_words(&candidate.words, &candidate.numbering);
        match &self.judgement {
            Ok(Judgement { findings, .. }) => {
                let loose = if let Counterexample::Undecided(progress) = &findings.loose {
                    Some(format!(
                        "whether the formula accepts a wrong board: {progress}"
                    ))
                } else {
                    None
                };
                let tight = if let Counterexample::Undecided(progress) = &findings.tight {
                    Some(format!(
                        "whether the formula rejects a solution: {progress}"
                    ))
                } else {
                    None
                };
                loose.into_iter().chain(tight).collect()
            }
            Err(UnjudgedReason::Unreadable(_)) => Vec::new(),
            Err(UnjudgedReason::OutOfTime) => {
                vec![format!(
                    "what the formula means: the check was stopped too early; a longer {timeout} \
                     may help"
                )]
            }
            Err(UnjudgedReason::NothingFits) => {
                vec![format!(
                    "{which}: no numbering fits the clauses. These numberings were tried: \
                     {TRIED}. Give {map}"
                )]
            }
            Err(UnjudgedReason::Guessed(guess)) => vec![format!(
                "{which}: the clauses do not confirm any numbering. With the most likely one ({}, \
                 {}), {}. Give {numbering}, or {map}",
                guess.candidate.problem.size().label(),
                said(&guess.candidate),
                in_brief(guess)
            )],
            Err(UnjudgedReason::Orientation(pair)) => vec![format!(
                "how the board is oriented: the formula is wrong for this puzzle with the most \
                 usual numbering ({}), but correct if {}. Give {numbering}, or {map}",
                said(&pair[0]),
                samples(&pair[1].numbering)
            )],
        }
    }

    /// The main points, briefly.
    pub(crate) fn remarks(&self) -> String {
        let fields = self.fields();
        let is_empty = fields.satisfiable == Some(false) && fields.verdict != Verdict::Correct;
        let rejection = fields.lines.map(|lines| match lines[..] {
            [] => "a solution is rejected".to_owned(),
            [line] => format!("line {line} rejects a solution"),
            [first, .., last] => format!(
                "{} lines from {first} to {last} reject a solution",
                lines.len()
            ),
        });
        let remarks = [
            if let Err(UnjudgedReason::Unreadable(error)) = &self.judgement {
                Some(error.parse_error().to_string())
            } else {
                None
            },
            is_empty.then(|| "unsatisfiable".to_owned()),
            fields
                .suggestion
                .map(|flags| format!("correct with {flags}")),
            (self.findings().is_some() && self.certain_findings().is_none())
                .then(|| "the example depends on the numbering".to_owned()),
            fields.missing_rule,
            rejection,
            fields.cause.map(str::to_owned),
            fields
                .may_break_symmetry
                .then(|| "may be symmetry breaking".to_owned()),
            fields.undecided.first().map(|question| {
                format!(
                    "not known {}",
                    question.split(':').next().unwrap_or_default()
                )
            }),
            (!fields.warnings.is_empty()).then(|| counted(fields.warnings.len(), "warning")),
        ];
        remarks.into_iter().flatten().join("; ")
    }

    pub(crate) fn row(&self, name_width: usize) -> String {
        let size = self.size().map(|size| size.label()).unwrap_or_default();
        let numbering = self
            .fields()
            .numbering
            .and_then(|words| words.split(':').next())
            .unwrap_or_default()
            .to_owned();
        let row = format!(
            "{:name_width$}  {:10}  {size:7}  {numbering:10}  {}",
            self.file,
            self.verdict_name(),
            self.remarks()
        );
        format!("{}\n", row.trim_end())
    }

    /// A row for each file, for a gradebook.
    pub(crate) fn csv(markings: &[Marking]) -> Result<String, super::RenderError> {
        // Students who have problems of their own may have different rules. A file that was not
        // judged has none.
        let judged = markings
            .iter()
            .filter(|marking| !marking.is_unreadable())
            .pad_using(1, |_| &markings[0]);
        let rules = judged
            .take(markings.len())
            .flat_map(Marking::rules_by_name)
            .map(|(name, _)| name)
            .unique()
            .collect_vec();
        let heading = ["file", "verdict", "n", "numbering", "satisfiable"]
            .into_iter()
            .chain(rules.iter().copied())
            .chain(["remarks"]);
        super::csv::table(
            heading,
            markings.iter().map(|marking| {
                let fields = marking.fields();
                let start = [
                    fields.file.into(),
                    marking.verdict_name().into(),
                    fields.n.into(),
                    fields.numbering.into(),
                    fields.satisfiable.into(),
                ];
                // An unsatisfiable formula breaks no rule, but it must not get credit for that.
                let has_boards = fields.satisfiable != Some(false);
                let is_kept = |name: &&str| {
                    fields
                        .rules
                        .iter()
                        .find(|(own, _)| own == name)?
                        .1
                        .filter(|_| has_boards)
                };
                start
                    .into_iter()
                    .chain(rules.iter().map(|name| is_kept(name).into()))
                    .chain([marking.remarks().into()])
                    .collect()
            }),
        )
    }
}

/// A numbering's name, and a few squares to recognise it by.
pub(super) fn in_words(words: &str, numbering: &Numbering) -> String {
    [words.to_owned(), samples(numbering)]
        .into_iter()
        .filter(|part| !part.is_empty())
        .join("; ")
}

fn samples(numbering: &Numbering) -> String {
    let numbered = || {
        numbering
            .entries()
            .filter(|(_, literals)| !literals.is_empty())
    };
    let next_row = numbered()
        .tuple_windows()
        .find(|(a, b)| a.0.row != b.0.row)
        .map(|(_, entry)| entry);
    numbered()
        .take(2)
        .chain(next_row)
        .dedup()
        .map(|(square, literals)| format!("{square} is {}", literals.iter().format(" and ")))
        .join(", ")
}

fn in_brief(Judgement { findings, .. }: &Judgement) -> String {
    let loose = findings
        .loose
        .found()
        .map(|bad| format!("the formula is too loose ({})", bad.gap));
    let tight = findings.tight.found().map(|lost| {
        let rejection = format!("it rejects {}", lost.solution.listed());
        format!(
            "the formula is too tight ({})",
            lost.cause.as_ref().unwrap_or(&rejection)
        )
    });
    match findings.verdict() {
        Verdict::Correct => "the formula is unsatisfiable, as it should be".to_owned(),
        Verdict::Unknown => "the check ran out of time".to_owned(),
        _ => loose.into_iter().chain(tight).join(" and "),
    }
}

fn evidence<'a>(
    Judgement {
        candidate,
        findings,
        is_certain,
    }: &'a Judgement,
    marking: &Marking,
) -> Vec<Part<'a>> {
    let problem = &candidate.problem;
    let line = |text: &str| Part::Line(text.to_owned());
    let mut parts = vec![Part::Paragraph(format!(
        "Numbering: {}.",
        in_words(&candidate.words, &candidate.numbering)
    ))];
    if !is_certain {
        let remark = "Other numberings also fit the clauses, and give the same verdict. The examples below \
             depend on this numbering.";
        parts.push(Part::Paragraph(remark.to_owned()));
    }
    match &findings.loose {
        Counterexample::Found(bad) => parts.extend([
            Part::Line(format!(
                "Too loose (under-constrained): {}. The formula accepts this board:",
                bad.gap
            )),
            Part::Board(problem, bad.queens.clone(), bad.blamed.clone()),
            Part::Listing(rules(marking)),
        ]),
        Counterexample::Absent if findings.satisfiable != Some(false) => {
            parts.push(line("Every board that the formula accepts is a solution."))
        }
        _ => {}
    }
    match &findings.tight {
        Counterexample::Found(lost) => {
            parts.extend([
                Part::Line(format!(
                    "Too tight (over-constrained): the formula rejects the solution {}.",
                    lost.solution.listed()
                )),
                Part::Board(problem, lost.solution.queens().collect(), Vec::new()),
                Part::Listing(quoted_clauses(lost)),
            ]);
            parts.extend(
                lost.cause
                    .iter()
                    .map(|cause| Part::Paragraph(sentence(cause))),
            );
            if findings.breaks_symmetry {
                let remark = format!(
                    "For every solution that the formula rejects, it accepts a rotation or a \
                     reflection. If this is intended as symmetry breaking, use {}.",
                    (marking.wording)(&Hint::UpToSymmetry)
                );
                parts.push(Part::Paragraph(remark));
            }
        }
        Counterexample::Absent if findings.breaks_symmetry => {
            parts.push(line("The formula accepts every solution, up to symmetry."))
        }
        Counterexample::Absent if findings.satisfiable != Some(false) => {
            parts.push(line("The formula accepts every solution."))
        }
        _ => {}
    }
    parts
}

fn rules(marking: &Marking) -> String {
    let state = |obeys: Option<bool>| {
        obeys.map_or("unknown", |obeys| if obeys { "kept" } else { "broken" })
    };
    marking
        .bounds()
        .map(|(bound, obeys)| format!("  {:8}{}\n", state(obeys), bound.words(&marking.rules)))
        .fold("Rules:\n".to_owned(), |text, line| text + &line)
}

fn quoted_clauses(lost: &LostSolution) -> String {
    let mut text = match (lost.clauses.len(), lost.is_minimal) {
        (0, _) => "No clause rejects it, but the numbering cannot express this board.\n",
        (1, _) => "This clause rejects it:\n",
        (_, true) => "These clauses reject it together. Each of them is needed for that:\n",
        (_, false) => {
            "These clauses reject it together. Time ran out before the list could be made \
             shorter:\n"
        }
    }
    .to_owned();
    let term = |term: &Term| match *term {
        Term::Square(square, is_queen) => format!("{}{square}", if is_queen { "" } else { "not " }),
        Term::Variable(lit) => {
            format!(
                "{}variable {}",
                if lit.is_positive() { "" } else { "not " },
                lit.var().is(true)
            )
        }
    };
    for quote in lost.clauses.iter().take(MAX_QUOTED_CLAUSES) {
        let more = if quote.literals.len() > MAX_QUOTED_LITERALS {
            "... "
        } else {
            ""
        };
        let literals = quote
            .literals
            .iter()
            .take(MAX_QUOTED_LITERALS)
            .map(|literal| format!("{literal} "))
            .join("");
        let meaning = match &quote.meaning[..] {
            [] => "an empty clause, which is never true; 0 ends a clause, so number the variables \
                 from 1"
                .to_owned(),
            terms => terms
                .iter()
                .take(MAX_QUOTED_LITERALS)
                .map(term)
                .join(" or "),
        };
        text += format!(
            "  line {}: {literals}{more}0    {meaning} {more}",
            quote.line
        )
        .trim_end();
        text.push('\n');
    }
    if let Some(more) = lost
        .clauses
        .len()
        .checked_sub(MAX_QUOTED_CLAUSES)
        .filter(|&more| more > 0)
    {
        text += &format!("  and {more} more clauses; the JSON output lists their lines\n");
    }
    text
}
