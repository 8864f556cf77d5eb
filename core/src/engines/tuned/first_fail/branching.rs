//! Chooses what to branch on, using the shares that [`super::scaling`] gives to the squares.

use super::floats::{least, most, plus, times, within};
use super::lagrangian::{Diagonals, Node, PerLine, bits, has_bit};
use super::scaling::{PerSquare, Scaler};
use crate::problem::Square;

/// A diagonal whose load is closer than this to 0 or 1 is treated as decided.
const DOUBT: f32 = 0.005;

/// Returns a diagonal that may or may not have a queen, and whether a queen is the more likely
/// case.
///
/// Outer diagonals come first. In every solution, the squared distances of the queens from the two
/// long diagonals have the same sum. So the outer diagonals constrain the others the most.
pub(super) fn doubtful_diagonal<const W: usize>(
    node: &Node<W>,
    scaler: &Scaler<W>,
    n: usize,
) -> Option<(Diagonals, bool)> {
    let mut best = None;
    let mut best_score = 0.0;
    for (direction, longest) in [W - 1, n - 1].into_iter().enumerate() {
        for (number, &load) in scaler.loads[direction].as_flattened().iter().enumerate() {
            let doubt = least(load, 1.0 - load);
            let score = doubt * (1.0 + number.abs_diff(longest) as f32).powi(6);
            if doubt > DOUBT && score > best_score && node.required[direction] >> number & 1 == 0 {
                let mut diagonal = [0; 2];
                diagonal[direction] = 1 << number;
                (best, best_score) = (Some((diagonal, load > 0.5)), score);
            }
        }
    }
    best
}

/// Returns a possible square that has a large share and lies on a line with few squares. Using only
/// the shares finds solutions quickly, but makes refutations long. Using only the number of squares
/// does the opposite.
#[inline(always)]
pub(super) fn likely_square<const W: usize>(
    node: &Node<W>,
    shares: &mut PerSquare<W>,
    possible: &mut PerSquare<W>,
) -> Square {
    let tightness = |squares: f32| 1.0 / ((squares * squares) * (squares * squares));
    let mut lines = PerLine::<f32, W>::filled(0.0);
    for row in bits(node.open_rows) {
        for (col, one) in possible.row(row).iter_mut().enumerate() {
            *one = if has_bit(node.rows[row], col) {
                1.0
            } else {
                0.0
            };
        }
        lines.0[0] = plus(lines.0[0], *possible.row(row));
    }
    [lines.0[1], lines.0[2]] = possible.diagonal_sums(node.open_rows, 0);
    [lines.0[3], lines.0[4]] = possible.diagonal_sums(node.open_rows, 1);
    for (lines, required) in lines
        .0
        .iter_mut()
        .zip(node.with_open_columns(node.required))
    {
        for (line, squares) in lines.iter_mut().enumerate() {
            *squares = if has_bit(required, line) {
                tightness(within(*squares, 1.0, W as f32))
            } else {
                0.0
            };
        }
    }

    let mut best = 0;
    let mut best_row = 0;
    for row in bits(node.open_rows) {
        let of_row = tightness(node.rows[row].count_ones() as f32);
        let shares = times(plus(*shares.row(row), [0.01; W]), *possible.row(row));
        let [column, falling, rising] = lines.crossing(row);
        // A score is not negative, so its bits have the same order as its value. The lowest six
        // bits hold the column.
        let mut top = 0;
        for col in 0..W {
            let tightest = most(most(of_row, column[col]), most(falling[col], rising[col]));
            top = top.max((shares[col] * tightest).to_bits() & !63 | col as u32);
        }
        (best, best_row) = (best, best_row).max((top, row));
    }
    Square::at(best_row, best as usize & 63)
}
