//! Refuses a CNF file that is too large to be meant, before any of it is made.

use crate::problem::Problem;
use crate::sat::Var;
use crate::sat::model::{Choices, Model, rough_size};

/// The pairwise model of n = 391, about 1.6 GB.
const MOST_CLAUSES: u64 = 100_000_000;
/// Beyond these even `--force` does not help: variables outgrow 31 bits, or the board the memory.
const LARGEST_N: usize = 46_000;
const MOST_OPEN_ROWS: usize = 5_000;

#[derive(Debug, thiserror::Error)]
#[error("{size}; {way_round}")]
pub(crate) struct TooLarge {
    pub(crate) size: String,
    way_round: &'static str,
}

pub(crate) fn model_within_limits(
    problem: &Problem,
    choices: Choices,
    force: bool,
) -> Result<Model<'_>, TooLarge> {
    let too_large = |clauses: f64, shown: String, way_round| {
        // A short clause takes about this many bytes.
        let gigabytes = clauses * (4.0 * (problem.n() as f64).log10() + 6.0) / 1e9;
        let gigabytes = if gigabytes < 1e6 { format!("{gigabytes:.1}") } else { format!("{gigabytes:.1e}") };
        TooLarge {
            size: format!("this CNF would have {shown} clauses and take about {gigabytes} GB"),
            way_round,
        }
    };
    let (n, open_rows) = (problem.n(), problem.open_rows());
    let beyond_dimacs = "that is beyond DIMACS with any --encoding; use --format minizinc, or `queens solve`";
    if n > LARGEST_N || open_rows > MOST_OPEN_ROWS {
        let clauses =
            rough_size(open_rows, choices.encoding) + (n as f64).powi(2) - (open_rows as f64).powi(2);
        return Err(too_large(clauses, format!("about {clauses:.1e}"), beyond_dimacs));
    }
    let model = Model::of_whole_board(problem, choices);
    let size = model.size();
    let way_round = match () {
        () if model.board_variables() as u64 + size.helpers > Var::MOST => beyond_dimacs,
        () if force || size.clauses <= MOST_CLAUSES => return Ok(model),
        () if choices.encoding.name() == "product" => "use --format minizinc, or --force to write it anyway",
        () => "use --encoding product or sequential, which need far fewer, or --force to write it anyway",
    };
    Err(too_large(size.clauses as f64, size.clauses.to_string(), way_round))
}
