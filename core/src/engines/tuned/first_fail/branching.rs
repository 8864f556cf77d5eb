//! What to branch on, going by the shares that [`super::scaling`] gives the squares.

use super::floats::{least, most, plus, times, within};
use super::lagrangian::{Diagonals, Node, PerLine, bits, has_bit};
use super::scaling::{PerSquare, Scaler};
use crate::problem::Square;

/// A diagonal whose load is nearer than this to 0 or 1 is as good as decided.
const DOUBT: f32 = 0.005;

/// A diagonal of which it is in doubt whether it has a queen, and whether that is the likelier.
///
/// Outer ones come first. The squares of the queens' distances from the two long diagonals have the
/// same sum in every solution, so it is the outer diagonals that leave the others no room.
pub(super) fn doubtful_diagonal<const W: usize>(
    node: &Node<W>,
    scaler: &Scaler<W>,
    n: usize,
) -> Option<(Diagonals, bool)> {
    let (mut best, mut best_score) = (None, 0.0);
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

/// A possible square with a great share on a tight line. Going by shares alone finds solutions
/// soon but makes refutations long; going by tightness alone, the other way round.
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

    let (mut best, mut best_row) = (0, 0);
    for row in bits(node.open_rows) {
        let of_row = tightness(node.rows[row].count_ones() as f32);
        let shares = times(plus(*shares.row(row), [0.01; W]), *possible.row(row));
        let [column, falling, rising] = lines.crossing(row);
        // A score is not negative, so its bits sort as it does. The lowest six carry the column.
        let mut top = 0;
        for col in 0..W {
            let tightest = most(most(of_row, column[col]), most(falling[col], rising[col]));
            top = top.max((shares[col] * tightest).to_bits() & !63 | col as u32);
        }
        (best, best_row) = (best, best_row).max((top, row));
    }
    Square::at(best_row, best as usize & 63)
}
