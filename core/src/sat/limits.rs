//! Rejects a formula that is unreasonably large, before any of it is generated.

use super::at_most_one::Encoding;
use super::formula::Formula;
use super::literal::Var;
use super::model::{Choices, Model};
use crate::message::{Hint, Message, text};
use crate::problem::Problem;

/// The pairwise model of n = 391, about 1.6 GB. A clause of more than two literals counts as
/// several.
const MAX_CLAUSES: u64 = 100_000_000;
/// Even `--force` cannot exceed these limits, because the variables would not fit in 31 bits or the
/// board would not fit in memory.
const MAX_N: usize = 46_000;
const MAX_OPEN_ROWS: usize = 5_000;
/// In models where a square is several literals, all those literals are stored in a table.
const MAX_CODED_SQUARES: usize = 4_000_000;

/// The error for a formula that would be too large, or for choices that cannot be combined. It
/// prints as the cause and a remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NoFormula(Message);

impl NoFormula {
    /// The error for rules that have an objective.
    #[doc(hidden)]
    pub fn objective() -> Self {
        Self(
            text("a CNF formula cannot express \"the most\" or \"the fewest\" pieces; add ")
                + Hint::Pieces
                + " to ask for placements of exactly K pieces",
        )
    }

    #[doc(hidden)]
    pub fn message(&self) -> Message {
        self.0.clone()
    }

    /// The cause without the remedy, which names the flags of `export`.
    #[doc(hidden)]
    pub fn cause(&self) -> String {
        self.to_string().split(';').take(1).collect()
    }
}

impl Formula {
    /// The formula that `export` writes, unless it has over 100 million clauses.
    pub fn new(problem: &Problem, choices: Choices) -> Result<Self, NoFormula> {
        Self::within_limits(problem, choices, false, false)
    }

    /// Like [`Self::new`], but only the open squares have variables, as in `export --compact`.
    #[doc(hidden)]
    pub fn compact(problem: &Problem, choices: Choices) -> Result<Self, NoFormula> {
        Self::within_limits(problem, choices, true, false)
    }

    #[doc(hidden)]
    pub fn within_limits(
        problem: &Problem,
        choices: Choices,
        compact: bool,
        force: bool,
    ) -> Result<Self, NoFormula> {
        if problem.rules().objective().is_some() {
            return Err(NoFormula::objective());
        }
        choices
            .unsupported_reason(problem.geometry())
            .map_or(Ok(()), |cause| Err(NoFormula(text(cause))))?;
        let n = problem.size().side();
        let open_rows = problem.open_rows();
        let length = choices.model.rough_size(open_rows as f64).1;
        let too_large = |clauses: f64, shown: String, remedy: &str| {
            let gigabytes = clauses * (length * (2.0 * (n as f64).log10() + 2.0) + 2.0) / 1e9;
            let gigabytes = if gigabytes < 1e6 {
                format!("{gigabytes:.1}")
            } else {
                format!("{gigabytes:.1e}")
            };
            NoFormula(text(format!(
                "this CNF would have {shown} clauses and take about {gigabytes} GB; {remedy}"
            )))
        };
        let beyond_dimacs =
            "DIMACS cannot number that many variables, so use --format minizinc or `queens solve`";
        let numbered_rows = if compact { open_rows } else { n };
        if numbered_rows > MAX_N
            || open_rows > MAX_OPEN_ROWS
            || !choices.model.can_number(numbered_rows, n)
        {
            let clauses = rough_clauses(open_rows, choices) + (numbered_rows as f64).powi(2)
                - (open_rows as f64).powi(2);
            let remedy = if open_rows > MAX_OPEN_ROWS {
                beyond_dimacs
            } else if !choices.model.can_number(open_rows, n) {
                "use --model direct"
            } else {
                "use --compact, which gives variables only to the open squares"
            };
            return Err(too_large(clauses, format!("about {clauses:.1e}"), remedy));
        }
        let formula = if compact {
            Self::of_open_squares(problem, choices)
        } else {
            Self::of_whole_board(problem, choices)
        };
        let size = formula.size();
        let is_shorter = |encoding| {
            rough_clauses(
                open_rows,
                Choices {
                    encoding,
                    ..choices
                },
            ) < rough_clauses(open_rows, choices)
        };
        let remedy = if formula.numbering().variables() as u64 + size.auxiliaries > Var::MAX {
            beyond_dimacs
        } else if force || formula.weight() <= MAX_CLAUSES {
            return Ok(formula);
        } else if !compact && open_rows < n / 2 {
            "use --compact, which gives variables only to the open squares, or --force to write \
             it anyway"
        } else if length > 2.0 {
            "use --model direct, whose clauses are short, or --force to write it anyway"
        } else if Encoding::all().any(is_shorter) {
            "use --encoding product or sequential, which need far fewer clauses, or --force to \
             write it anyway"
        } else {
            "use --format minizinc, or --force to write it anyway"
        };
        Err(too_large(
            size.clauses as f64,
            size.clauses.to_string(),
            remedy,
        ))
    }

    /// Returns the number of two-literal clauses that would take as much space as this formula.
    #[doc(hidden)]
    pub fn weight(&self) -> u64 {
        let side = (self.open_squares().len() as f64).sqrt();
        let scale = if self.choices().model.code.is_some() {
            self.numbering().size().cols as f64
        } else {
            side
        };
        (self.size().clauses as f64 * self.choices().model.rough_size(scale).1 / 2.0) as u64
    }
}

impl Model {
    /// Whether the numbering of `rows` rows of a board of size `n` fits in memory.
    #[doc(hidden)]
    pub fn can_number(self, rows: usize, n: usize) -> bool {
        self.code.is_none() || rows.saturating_mul(n) <= MAX_CODED_SQUARES
    }
}

/// Estimates the number of clauses for a plain board that is too large to measure.
fn rough_clauses(n: usize, choices: Choices) -> f64 {
    const SAMPLES: usize = 100;
    let clauses = |k: usize| {
        choices
            .used_encoding()
            .map_or(0.0, |encoding| encoding.size(k).clauses as f64)
    };
    let lengths =
        (0..SAMPLES).map(|step| ((step as f64 + 0.5) * n as f64 / SAMPLES as f64) as usize);
    let mean_diagonal = lengths.map(clauses).sum::<f64>() / SAMPLES as f64;
    choices.model.rough_size(n as f64).0 + n as f64 * (2.0 * clauses(n) + 4.0 * mean_diagonal)
}
