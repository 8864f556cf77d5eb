//! The complete result of checking one formula.

use itertools::Itertools;

use super::bounds::{Bound, Rule};
use super::findings::{Findings, Verdict};
use crate::analysis::identify::{Candidate, Clues, Scheme};
use crate::formats::Dimacs;
use crate::formats::text::InputError;
use crate::message::{Hint, Message, Wording, command_line, text};
use crate::problem::{BoardSize, Rules, Solution, Square};
use crate::sat::Numbering;

/// What [`check`](super::check) found.
#[derive(Clone, Debug)]
pub struct Marking {
    pub(crate) file: String,
    pub(crate) judgement: Result<Judgement, UnjudgedReason>,
    asked_size: Option<BoardSize>,
    pub(crate) rules: Rules,
    /// Another size or numbering, under which the file is correct.
    pub(crate) better: Option<Candidate>,
    pub(crate) file_warnings: Vec<String>,
    /// Whether the file has a clause with no literal.
    pub(crate) has_empty_clause: bool,
    /// How messages name the settings that they suggest.
    pub(crate) wording: Wording,
}

#[derive(Clone, Debug)]
pub(crate) struct Judgement {
    pub(crate) candidate: Candidate,
    pub(crate) findings: Findings,
    /// Whether the counterexamples hold under every plausible numbering, and not only under this
    /// one.
    pub(crate) is_certain: bool,
}

/// Why a formula was not judged.
#[derive(Clone, Debug)]
pub(crate) enum UnjudgedReason {
    Unreadable(InputError),
    OutOfTime,
    NothingFits,
    /// No numbering is plausible, or the plausible ones disagree. This is the verdict under the
    /// most likely one.
    Guessed(Box<Judgement>),
    /// The formula is wrong under the first numbering, and correct under the second, which is a
    /// rotation or reflection of the first.
    Orientation(Box<[Candidate; 2]>),
}

/// The numberings that were tried, for a message.
pub(crate) const TRIED: &str = "row-major, digits, names in comments, strides and offsets, order of first use, order and log \
     models, and arbitrary orders";

impl Marking {
    pub(super) fn new(
        file: &Dimacs,
        clues: &Clues,
        judgement: Result<Judgement, UnjudgedReason>,
        better: Option<Candidate>,
    ) -> Self {
        let file_warnings = file.warnings.iter().map(ToString::to_string).collect_vec();
        let has_empty_clause = file.clauses.iter().any(<[_]>::is_empty);
        Self {
            file: file.name.clone(),
            judgement,
            asked_size: clues.size(),
            rules: clues.rules(),
            better,
            file_warnings,
            has_empty_clause,
            wording: command_line,
        }
    }

    /// The marking of a file that could not be read, or could not be read in time.
    pub(crate) fn unread(error: InputError, clues: &Clues) -> Self {
        let file = Dimacs {
            name: error.file().to_owned(),
            ..Dimacs::default()
        };
        let rules = Some(clues.rules());
        Self::new(
            &file,
            &Clues {
                rules,
                ..Clues::default()
            },
            Err(if error.was_stopped() {
                UnjudgedReason::OutOfTime
            } else {
                UnjudgedReason::Unreadable(error)
            }),
            None,
        )
    }

    /// Says that the board size could not be detected, and what to do.
    pub(super) fn unknown_size_message(&self, scheme: Scheme) -> Message {
        let unknown_size = text("the board size cannot be detected with this numbering; ");
        match (self.suggestion(), scheme) {
            (Some(settings), _) => unknown_size + "the formula is correct with " + settings,
            (None, Scheme::Auto) if self.rules.are_queens() => {
                let cause = text(format!(
                    "the size and the variable numbering cannot be detected from the clauses. \
                     These numberings were tried: {TRIED}."
                ));
                cause + " Give " + Hint::Map + "; for a puzzle, give " + Hint::Problem
            }
            (None, _) => unknown_size + "add " + Hint::Size(None),
        }
    }

    /// Other settings, under which the file is correct.
    pub(crate) fn suggestion(&self) -> Option<Message> {
        let better = self.better.as_ref()?;
        let scheme = [Scheme::RowMajor, Scheme::Digits]
            .into_iter()
            .find(|scheme| scheme.name() == better.words)
            .unwrap_or_default();
        Some(
            Message::from(Hint::Size(Some(better.problem.size().to_string())))
                + Hint::Numbering(Some(scheme.name().to_owned())),
        )
    }

    pub(crate) fn findings(&self) -> Option<&Findings> {
        self.judgement
            .as_ref()
            .ok()
            .map(|judgement| &judgement.findings)
    }

    /// The findings, if their counterexamples do not depend on a guess at the numbering.
    pub(crate) fn certain_findings(&self) -> Option<&Findings> {
        self.judgement
            .as_ref()
            .ok()
            .filter(|judgement| judgement.is_certain)
            .map(|judgement| &judgement.findings)
    }

    /// The verdict.
    pub fn verdict(&self) -> Verdict {
        self.findings().map_or(Verdict::Unknown, Findings::verdict)
    }

    /// The number of rows that was given or found.
    pub fn n(&self) -> Option<usize> {
        self.size().map(|size| size.rows)
    }

    pub(crate) fn size(&self) -> Option<BoardSize> {
        self.numbering().map(Numbering::size).or(self.asked_size)
    }

    /// The numbering under which the formula was judged.
    pub fn numbering(&self) -> Option<&Numbering> {
        self.judgement
            .as_ref()
            .ok()
            .map(|judgement| &judgement.candidate.numbering)
    }

    /// Whether the formula is satisfiable, if that was decided.
    pub(crate) fn is_satisfiable(&self) -> Option<bool> {
        self.findings()
            .map_or(self.has_empty_clause.then_some(false), |findings| {
                findings.satisfiable
            })
    }

    /// Whether every board that the formula accepts obeys the rule, if the problem has it and that
    /// was decided.
    pub fn obeys(&self, rule: Rule) -> Option<bool> {
        self.bounds().find(|&(bound, _)| rule.is(bound))?.1
    }

    /// Like [`Self::obeys`], for the rule with this name in the problem's [`Rules`].
    pub(crate) fn obeys_named(&self, name: &str) -> Option<bool> {
        let own = self
            .bounds()
            .filter(|(bound, _)| bound.rule.name == name)
            .map(|(_, is_kept)| is_kept)
            .collect_vec();
        if own.contains(&Some(false)) {
            Some(false)
        } else {
            own.into_iter().min().flatten()
        }
    }

    pub(crate) fn bounds(&self) -> impl Iterator<Item = (Bound<'_>, Option<bool>)> {
        let is_kept = |position: usize| *self.findings()?.rules.get(position)?;
        Bound::all(&self.rules)
            .enumerate()
            .map(move |(position, bound)| (bound, is_kept(position)))
    }

    /// The queens of a board that the formula accepts, although it is not a solution.
    pub fn accepts_wrongly(&self) -> Option<&[Square]> {
        Some(&self.certain_findings()?.loose.found()?.queens)
    }

    /// A solution that the formula rejects.
    pub fn rejects_wrongly(&self) -> Option<&Solution> {
        Some(&self.certain_findings()?.tight.found()?.solution)
    }
}
