//! Estimates for N-queens: how many solutions a board has, and whether `colours` or `simd` counts
//! them sooner.
//!
//! Each estimated time is a power of two, fitted to random puzzles with 13 to 18 open rows. Nothing
//! is timed at run time, so every machine makes the same choice.

use crate::problem::symmetry::Symmetries;
use crate::problem::{OpenBoard, Problem, Square};

const PROBES: usize = 128;

pub(super) fn colours_is_faster(board: &OpenBoard, symmetries: &Symmetries) -> bool {
    // `simd` gains from any symmetry, but by less than the number of symmetries. `colours` gains
    // only if the board has all eight.
    let for_symmetry = match symmetries.members().len() {
        8 => 0.0,
        fewer => (fewer as f64).log2() / 2.0,
    };
    let simd = 0.93 * tree_size(board).log2() - for_symmetry - 28.0;
    let (lanes, cells) = table_size(board);
    let colours = 0.46 * lanes.log2() + 0.44 * cells.log2() + 1.3 * board.density().log2() - 22.5;
    colours < simd
}

/// Estimates the number of nodes in a search that goes row by row. It follows random paths,
/// multiplies the numbers of choices along each, and takes the mean. Source: Knuth, "Estimating the
/// Efficiency of Backtrack Programs", 1975.
fn tree_size(board: &OpenBoard) -> f64 {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut nodes = 0.0;
    let allowed = |&row: &usize| {
        (
            row,
            board
                .row(row)
                .iter()
                .map(|square| 1 << square.col.index())
                .sum::<u32>(),
        )
    };
    let rows = Vec::from_iter(board.rows.iter().map(allowed));
    for _ in 0..PROBES {
        let mut queens = Vec::<Square>::new();
        let mut paths = 1.0;
        for &(row, mut safe) in &rows {
            for (above, col) in queens.iter().map(|queen| queen.indices()) {
                safe &= !board.classic().attacked_columns(col, row - above, board.n);
            }
            if safe == 0 {
                break;
            }
            paths *= f64::from(safe.count_ones());
            nodes += paths;
            (0..rng.u32(..safe.count_ones())).for_each(|_| safe &= safe - 1);
            queens.push(Square::at(row, safe.trailing_zeros() as usize));
        }
    }
    nodes / PROBES as f64
}

/// Counts the ways to choose the rows of the queens on white squares together with their even
/// columns, and together with all their columns.
fn table_size(board: &OpenBoard) -> (f64, f64) {
    let by_parity = |lines: &[usize]| {
        [0, 1].map(|parity| lines.iter().filter(|&line| line % 2 == parity).count())
    };
    let ([even_rows, odd_rows], [even_columns, odd_columns]) =
        (by_parity(&board.rows), by_parity(&board.cols));
    let choose = |n: usize, k: usize| {
        (0..k)
            .map(|i| n.saturating_sub(i) as f64 / (i + 1) as f64)
            .product::<f64>()
    };
    let mut lanes = 0.0;
    let mut cells = 0.0;
    for even in even_rows.saturating_sub(odd_columns)..=even_rows {
        let odd = odd_columns + even - even_rows;
        let sets = choose(even_rows, even) * choose(odd_rows, odd) * choose(even_columns, even);
        lanes += sets;
        cells += sets * choose(odd_columns, odd);
    }
    (lanes, cells)
}

/// No estimate is made from the squares of a board with more open rows than this.
const MAX_WIDTH: usize = 3_000;

/// If the problem probably has more than `solutions` solutions, returns a low estimate of their
/// number as a power of ten.
///
/// A plain board has about (0.143 n)^n solutions, and every known count is larger than that. On
/// other boards, each queen must also land on an open square. Source: Simkin, "The Number of
/// n-Queens Configurations", 2021.
pub fn more_solutions_than(problem: &Problem, solutions: f64) -> Option<u64> {
    let within_reach = solutions.log10();
    let rows = problem.open_rows() as f64;
    let exponent = |density: f64| rows * (0.143 * rows * density).log10();
    if !problem.is_queens() || exponent(1.0) < within_reach || problem.contradiction().is_some() {
        return None;
    }
    let board =
        (!problem.is_plain() && problem.open_rows() <= MAX_WIDTH).then(|| OpenBoard::new(problem));
    let has_empty_line = board
        .as_ref()
        .and_then(OpenBoard::tightest_line)
        .is_some_and(|(_, squares)| squares.is_empty());
    Some(exponent(board.map_or(1.0, |board| board.density())))
        .filter(|&exponent| exponent >= within_reach && !has_empty_line)
        .map(|exponent| exponent as u64)
}
