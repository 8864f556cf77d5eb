//! The findings on one file, as JSON fields, as a full account, and as one row.

use itertools::Itertools;
use serde::Serialize;

use crate::analysis::check::{Findings, LostSolution, Reading, Scheme, Search, Verdict};
use crate::formats::dimacs_reader::DimacsFile;
use crate::formats::drawing;
use crate::problem::{Solution, Square};
use crate::words::counted;
use crate::words::wrapped;

const MOST_QUOTED_CLAUSES: usize = 40;
const MOST_QUOTED_LITERALS: usize = 30;

#[derive(Serialize)]
pub(super) struct Marking {
    pub(super) file: String,
    pub(super) verdict: Verdict,
    n: Option<usize>,
    accepts_wrongly: Option<Vec<Square>>,
    missing_rule: Option<String>,
    rejects_wrongly: Option<Solution>,
    lines: Option<Vec<u32>>,
    may_break_symmetry: bool,
    /// What could not be settled, and how far the proof got.
    undecided: Vec<String>,
    /// Flags under which the file is correct.
    suggestion: Option<String>,
    pub(super) warnings: Vec<String>,
    /// Why the file could not be read.
    pub(super) error: Option<String>,
    #[serde(skip)]
    pub(super) text: String,
}

pub(super) fn flags_for(reading: Reading) -> String {
    let numbering = if reading.numbering == Scheme::Digits { "digits" } else { "row-major" };
    format!("--size {} --numbering {numbering}", reading.n)
}

impl Marking {
    pub(super) fn unreadable(file: String, error: String) -> Self {
        Self { error: Some(error), ..Self::blank(file) }
    }

    fn blank(file: String) -> Self {
        Self {
            file,
            verdict: Verdict::Unknown,
            n: None,
            accepts_wrongly: None,
            missing_rule: None,
            rejects_wrongly: None,
            lines: None,
            may_break_symmetry: false,
            undecided: Vec::new(),
            suggestion: None,
            warnings: Vec::new(),
            error: None,
            text: String::new(),
        }
    }

    pub(super) fn new(name: String, file: &DimacsFile, findings: &Findings, better: Option<Reading>) -> Self {
        let (bad, lost) = (findings.loose.found(), findings.tight.found());
        let mut marking = Self {
            verdict: findings.verdict(),
            n: Some(findings.problem.n()),
            accepts_wrongly: bad.map(|bad| bad.queens.clone()),
            missing_rule: bad.map(|bad| bad.gap.to_string()),
            rejects_wrongly: lost.map(|lost| lost.solution.clone()),
            lines: lost
                .map(|lost| lost.clauses.iter().map(|&position| file.lines[position]).dedup().collect()),
            may_break_symmetry: findings.breaks_symmetry,
            suggestion: better.map(flags_for),
            warnings: file.warnings.iter().map(ToString::to_string).collect(),
            ..Self::blank(name)
        };
        if let (Some(first), Verdict::Correct) = (findings.harmless_gaps.first(), marking.verdict) {
            let others = Some(findings.harmless_gaps.len() - 1).filter(|&others| others > 0);
            let others =
                others.map(|others| format!(", nor {}", counted(others, "other pair"))).unwrap_or_default();
            marking.warnings.push(format!(
                "a rule is missing: {first}{others}. That is harmless at this size, but may not be at others"
            ));
        }
        marking.text = marking.account(file, findings);
        marking
    }

    pub(super) fn verdict_name(&self) -> &'static str {
        match self.verdict {
            _ if self.error.is_some() => "unreadable",
            Verdict::Correct => "correct",
            Verdict::TooLoose => "too-loose",
            Verdict::TooTight => "too-tight",
            Verdict::Both => "both",
            Verdict::Unknown => "unknown",
        }
    }

    fn account(&mut self, file: &DimacsFile, findings: &Findings) -> String {
        let problem = &findings.problem;
        let mut paragraphs = Vec::new();
        match &findings.loose {
            Search::Found(bad) => {
                let board = drawing::numbered(problem, &bad.queens, &bad.gap.queens());
                paragraphs.push(format!("Too loose: {}. It accepts this board:\n{board}", bad.gap));
            }
            Search::Absent => paragraphs.push("Every board that it accepts is a solution.\n".to_owned()),
            Search::Undecided(progress) => {
                self.undecided.push(format!("whether it accepts a wrong board: {progress}"))
            }
        }
        match &findings.tight {
            Search::Found(lost) => {
                let board = drawing::numbered(problem, &lost.solution.queens().collect_vec(), &[]);
                let columns = lost.solution.columns().iter().join(",");
                paragraphs.push(format!(
                    "Too tight: it rejects the solution [{columns}].\n{board}{}",
                    quoted_clauses(file, lost)
                ));
                if findings.breaks_symmetry {
                    let remark = "Every rejected solution still has an accepted image, so this may be symmetry breaking; --up-to-symmetry accepts that.";
                    paragraphs.push(wrapped(remark));
                }
            }
            Search::Absent if findings.breaks_symmetry => {
                paragraphs.push("It accepts every solution, up to symmetry.\n".to_owned())
            }
            Search::Absent => paragraphs.push("It accepts every solution.\n".to_owned()),
            Search::Undecided(progress) => {
                self.undecided.push(format!("whether it rejects a solution: {progress}"))
            }
        }
        paragraphs
            .extend(self.undecided.iter().map(|question| wrapped(&format!("It is not known {question}."))));
        paragraphs.extend(self.suggestion.iter().map(|flags| format!("The file is correct with {flags}.\n")));
        let gloss = if self.verdict == Verdict::Both { " too loose and too tight" } else { "" };
        format!(
            "{}: {}{gloss} for n = {}\n{}",
            self.file,
            self.verdict_name(),
            problem.n(),
            paragraphs.concat()
        )
    }

    pub(super) fn row(&self, name_width: usize) -> String {
        let rejection = self.lines.as_ref().map(|lines| match lines[..] {
            [] => "a solution is rejected".to_owned(),
            [line] => format!("line {line} rejects a solution"),
            [first, .., last] => format!("{} lines from {first} to {last} reject a solution", lines.len()),
        });
        let error = self
            .error
            .as_ref()
            .map(|error| error.strip_prefix(&format!("{}: ", self.file)).unwrap_or(error).to_owned());
        let remarks = [
            error,
            self.suggestion.as_ref().map(|flags| format!("correct with {flags}")),
            self.missing_rule.clone(),
            rejection,
            self.may_break_symmetry.then(|| "may be symmetry breaking".to_owned()),
            self.undecided
                .first()
                .map(|question| format!("not known {}", question.split(':').next().unwrap_or_default())),
            Some(self.warnings.len())
                .filter(|&warnings| warnings > 0)
                .map(|warnings| counted(warnings, "warning")),
        ];
        let size = self.n.map(|n| format!("n = {n}")).unwrap_or_default();
        let row = format!(
            "{:name_width$}  {:10}  {size:7}  {}",
            self.file,
            self.verdict_name(),
            remarks.into_iter().flatten().join("; ")
        );
        format!("{}\n", row.trim_end())
    }
}

fn quoted_clauses(file: &DimacsFile, lost: &LostSolution) -> String {
    let mut text = match (lost.clauses.len(), lost.is_minimal) {
        (1, _) => "This clause rejects it:\n",
        (_, true) => "These clauses reject it together, and none of them can be left out:\n",
        (_, false) => "These clauses reject it together; fewer may do, but time ran out:\n",
    }
    .to_owned();
    for &position in lost.clauses.iter().take(MOST_QUOTED_CLAUSES) {
        let clause = file.clauses.get(position);
        let literals = clause.iter().take(MOST_QUOTED_LITERALS).map(|literal| format!("{literal} ")).join("");
        text += &format!(
            "  line {}: {literals}{}0\n",
            file.lines[position],
            if clause.len() > MOST_QUOTED_LITERALS { "... " } else { "" }
        );
    }
    if let Some(more) = lost.clauses.len().checked_sub(MOST_QUOTED_CLAUSES).filter(|&more| more > 0) {
        text += &format!("  and {more} more, which --format json lists\n");
    }
    text
}
