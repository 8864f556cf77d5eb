//! Refuses a CNF file that is too large to be meant, before any of it is made.

use super::at_most_one::Encoding;
use super::formula::Formula;
use super::literal::Var;
use super::model::Choices;
use crate::problem::Problem;

/// The pairwise model of n = 391, about 1.6 GB.
const MOST_CLAUSES: u64 = 100_000_000;
/// Beyond these even `--force` does not help: variables outgrow 31 bits, or the board the memory.
const LARGEST_N: usize = 46_000;
const MOST_OPEN_ROWS: usize = 5_000;

/// A formula would be too large. It prints as its size, and a way round.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{size}; {way_round}")]
pub struct TooLarge {
    pub(crate) size: String,
    way_round: &'static str,
}

impl Formula {
    /// The formula that `export` writes, unless it has over 100 million clauses.
    pub fn new(problem: &Problem, choices: Choices) -> Result<Self, TooLarge> {
        Self::within_limits(problem, choices, false, false)
    }

    /// As [`Self::new`], but only the open squares have variables, as in `export --compact`.
    pub fn compact(problem: &Problem, choices: Choices) -> Result<Self, TooLarge> {
        Self::within_limits(problem, choices, true, false)
    }

    pub(crate) fn within_limits(
        problem: &Problem,
        choices: Choices,
        compact: bool,
        force: bool,
    ) -> Result<Self, TooLarge> {
        let (n, open_rows) = (problem.n(), problem.open_rows());
        let too_large = |clauses: f64, shown: String, way_round| {
            // A short clause takes about this many bytes.
            let gigabytes = clauses * (4.0 * (n as f64).log10() + 6.0) / 1e9;
            let gigabytes =
                if gigabytes < 1e6 { format!("{gigabytes:.1}") } else { format!("{gigabytes:.1e}") };
            TooLarge {
                size: format!("this CNF would have {shown} clauses and take about {gigabytes} GB"),
                way_round,
            }
        };
        let beyond_dimacs =
            "that is beyond DIMACS with any --encoding; use --format minizinc, or `queens solve`";
        let numbered_rows = if compact { open_rows } else { n };
        if numbered_rows > LARGEST_N || open_rows > MOST_OPEN_ROWS {
            let clauses = rough_size(open_rows, choices.encoding) + (numbered_rows as f64).powi(2)
                - (open_rows as f64).powi(2);
            let way_round = if open_rows > MOST_OPEN_ROWS {
                beyond_dimacs
            } else {
                "use --compact, which numbers only the open squares"
            };
            return Err(too_large(clauses, format!("about {clauses:.1e}"), way_round));
        }
        let formula = if compact {
            Self::of_open_squares(problem, choices)
        } else {
            Self::of_whole_board(problem, choices)
        };
        let size = formula.size();
        let is_shorter =
            |other: Encoding| rough_size(open_rows, other) < rough_size(open_rows, choices.encoding);
        let way_round = match () {
            () if formula.numbering().variables() as u64 + size.helpers > Var::MOST => beyond_dimacs,
            () if force || size.clauses <= MOST_CLAUSES => return Ok(formula),
            () if !compact && open_rows < n / 2 => {
                "use --compact, which numbers only the open squares, or --force to write it anyway"
            }
            () if Encoding::all().any(is_shorter) => {
                "use --encoding product or sequential, which need far fewer, or --force to write it anyway"
            }
            () => "use --format minizinc, or --force to write it anyway",
        };
        Err(too_large(size.clauses as f64, size.clauses.to_string(), way_round))
    }
}

/// Roughly the number of clauses of a plain board, for one too large to look at.
fn rough_size(n: usize, encoding: Encoding) -> f64 {
    const SAMPLES: usize = 100;
    let clauses = |k: usize| encoding.size(k).clauses as f64;
    let lengths = (0..SAMPLES).map(|step| ((step as f64 + 0.5) * n as f64 / SAMPLES as f64) as usize);
    let mean_diagonal = lengths.map(clauses).sum::<f64>() / SAMPLES as f64;
    n as f64 * (2.0 * clauses(n) + 4.0 * mean_diagonal)
}
