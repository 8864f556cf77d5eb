//! Finds good [`super::prices`] by Sinkhorn scaling.
//!
//! Spread each row's queen over its squares, giving a square a share in proportion to 2^-cost. Raise
//! the price of each column and diagonal that gets more than one queen, lower it where it gets less,
//! and repeat, with Nesterov's momentum. If the linear relaxation is infeasible the prices run away
//! and the slack turns negative. If not, the shares settle on the most even fractional solution, and
//! say which square is likeliest to hold a queen.
//!
//! Nothing here needs to be exact. Loops have fixed lengths so that the compiler vectorizes them.
//! Source: Sinkhorn and Knopp, "Concerning Nonnegative Matrices and Doubly Stochastic Matrices", 1967.

use super::prices::{DEAREST, Excess, LARGEST_N, Node, PerLine, bits, has_bit, window};
use crate::problem::Square;

/// The price that halves a square's share.
const HALVING: f32 = 4096.0;
/// How far a line's factor may move from 1 before the shares are worked out afresh from the prices.
const FACTOR_RANGE: f32 = 1e6;

/// One thread's working space.
#[repr(align(64))]
pub(super) struct Scaler<const W: usize> {
    /// 2^-excess for each square, at the prices of the last assessment.
    base: [[f32; W]; W],
    /// Each square's share, with a row of zeros on both sides, so that a shifted read sums diagonals.
    shares: [[f32; W]; 2 * LARGEST_N + 1],
    pub(super) excess: Excess<W>,
}

impl<const W: usize> Scaler<W> {
    pub(super) fn new() -> Self {
        Self { base: [[0.0; W]; W], shares: [[0.0; W]; _], excess: Excess::new() }
    }

    /// Improves the node's prices by rounds of so many sweeps. False as soon as they refute it.
    #[inline(always)]
    pub(super) fn survives(&mut self, node: &mut Node<W>, rounds: usize, sweeps: usize) -> bool {
        node.forget_dead_lines();
        node.assess(&mut self.excess);
        // Each line's last step, as a factor. It carries the momentum from one round to the next.
        let mut last_step = PerLine::filled(1.0);
        for round in 0..rounds {
            if self.excess.slack < 0 {
                return false;
            }
            self.scale(node, round * sweeps..(round + 1) * sweeps, &mut last_step);
            node.assess(&mut self.excess);
        }
        self.excess.slack >= 0
    }

    #[inline(always)]
    fn scale(&mut self, node: &mut Node<W>, sweeps: std::ops::Range<usize>, last_step: &mut PerLine<f32, W>) {
        for row in bits(node.open_rows) {
            for (base, &excess) in self.base[row].iter_mut().zip(&self.excess.squares[row]) {
                *base = rough_exp2(excess as f32 / -HALVING);
            }
        }
        // A diagonal's price may fall to 0 and no further.
        let mut ceiling = PerLine::<f32, W>::filled(FACTOR_RANGE);
        for (ceiling, &price) in ceiling.all_mut()[W..].iter_mut().zip(&node.prices.all()[W..]) {
            *ceiling = rough_exp2(least(price as f32 / HALVING, 20.0));
        }

        let mut factors = PerLine::<f32, W>::filled(1.0);
        for sweep in sweeps {
            let (before, momentum) = (factors, sweep as f32 / (sweep as f32 + 2.0));
            for ((factor, &step), &ceiling) in
                factors.all_mut().iter_mut().zip(last_step.all()).zip(ceiling.all())
            {
                *factor = within(
                    *factor * (1.0 + momentum * within(step - 1.0, -0.5, 1.0)),
                    1.0 / FACTOR_RANGE,
                    ceiling,
                );
            }
            self.sweep(node.open_rows, &mut factors, &ceiling);
            for ((step, &now), &before) in last_step.all_mut().iter_mut().zip(factors.all()).zip(before.all())
            {
                *step = now / before;
            }
        }

        for (line, (price, &factor)) in node.prices.all_mut().iter_mut().zip(factors.all()).enumerate() {
            let lowest = if line < W { -DEAREST } else { 0 };
            *price = price.wrapping_sub(rounded(rough_log2(factor) * HALVING)).clamp(lowest, DEAREST);
        }
    }

    /// Balances the rows, the columns, and each direction of diagonals, one after the other.
    #[inline(always)]
    fn sweep(&mut self, open_rows: u64, factors: &mut PerLine<f32, W>, ceiling: &PerLine<f32, W>) {
        let shares = &mut self.shares;
        let mut load = [0.0; W];
        for row in bits(open_rows).map(|row| row % W) {
            let [column, falling, rising] = factors.crossing(row);
            let weights = times(times(self.base[row], column), times(falling, rising));
            shares[2 * row + 1] = times(weights, [1.0 / total(weights); W]);
            load = plus(load, shares[2 * row + 1]);
        }

        let mut steps = PerLine::<f32, W>::filled(1.0);
        balance(&mut factors.0[0], &mut steps.0[0], &load, &ceiling.0[0]);
        for direction in 0..2 {
            for row in bits(open_rows).map(|row| row % W) {
                let [column, falling, _] = steps.crossing(row);
                shares[2 * row + 1] =
                    times(shares[2 * row + 1], if direction == 0 { column } else { falling });
            }
            let mut load = [[0.0; W]; 2];
            for row in bits(open_rows).map(|row| row % W) {
                let shift = if direction == 0 { W - 1 - row } else { row };
                let start = (2 * row + 1) * W - shift;
                let all = shares.as_flattened();
                load = [plus(load[0], window(all, start)), plus(load[1], window(all, start + W))];
            }
            for (part, load) in (1 + 2 * direction..).zip(&load) {
                balance(&mut factors.0[part], &mut steps.0[part], load, &ceiling.0[part]);
            }
        }
    }

    /// A possible square with a great share on a tight line. Going by shares alone finds solutions
    /// soon but makes refutations long; going by tightness alone, the other way round.
    #[inline(always)]
    pub(super) fn branching_square(&self, node: &Node<W>) -> Square {
        let tightness = |squares: f32| 1.0 / ((squares * squares) * (squares * squares));
        let possible = |row: usize| -> [f32; W] {
            let mut ones = [0.0; W];
            for (col, one) in ones.iter_mut().enumerate() {
                *one = if has_bit(node.rows[row], col) { 1.0 } else { 0.0 };
            }
            ones
        };
        let mut columns = [0.0; W];
        for row in bits(node.open_rows) {
            columns = plus(columns, possible(row));
        }
        columns.iter_mut().for_each(|squares| *squares = tightness(within(*squares, 1.0, W as f32)));

        let (mut best, mut best_row) = (0, 0);
        for row in bits(node.open_rows) {
            let of_row = tightness(node.rows[row].count_ones() as f32);
            let shares = times(plus(self.shares[2 * row + 1], [0.01; W]), possible(row));
            // A score is not negative, so its bits sort as it does. The lowest six carry the column.
            let mut top = 0;
            for col in 0..W {
                top = top.max((shares[col] * within(columns[col], of_row, 1.0)).to_bits() & !63 | col as u32);
            }
            (best, best_row) = (best, best_row).max((top, row));
        }
        Square::at(best_row, best as usize & 63)
    }
}

/// Scales each line that holds any share towards holding one queen.
#[inline(always)]
fn balance<const W: usize>(
    factors: &mut [f32; W],
    steps: &mut [f32; W],
    load: &[f32; W],
    ceiling: &[f32; W],
) {
    for line in 0..W {
        let wanted = if load[line] > 0.0 { within(1.0 / load[line], 0.1, 10.0) } else { 1.0 };
        let factor = within(factors[line] * wanted, 1.0 / FACTOR_RANGE, ceiling[line]);
        (steps[line], factors[line]) = (factor / factors[line], factor);
    }
}

/// Arrays are passed by value, which tells the compiler that they do not overlap.
#[inline(always)]
fn times<const W: usize>(mut a: [f32; W], b: [f32; W]) -> [f32; W] {
    for i in 0..W {
        a[i] *= b[i];
    }
    a
}

#[inline(always)]
fn plus<const W: usize>(mut a: [f32; W], b: [f32; W]) -> [f32; W] {
    for i in 0..W {
        a[i] += b[i];
    }
    a
}

/// Adds halves onto each other, an order that vectorizes.
#[inline(always)]
fn total<const W: usize>(values: [f32; W]) -> f32 {
    let mut sixteen = [0.0; 16];
    for chunk in values.as_chunks::<16>().0 {
        for (sum, value) in sixteen.iter_mut().zip(chunk) {
            *sum += value;
        }
    }
    let eight: [f32; 8] = std::array::from_fn(|i| sixteen[i] + sixteen[i + 8]);
    let four: [f32; 4] = std::array::from_fn(|i| eight[i] + eight[i + 4]);
    (four[0] + four[2]) + (four[1] + four[3])
}

/// `f32::min` without its care for NaN, which costs instructions.
#[inline(always)]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn within(value: f32, low: f32, high: f32) -> f32 {
    least(if value > low { value } else { low }, high)
}

/// Adding 1.5 * 2^23 leaves the nearest integer in the low bits. For values below 2^22.
#[inline(always)]
fn rounded(value: f32) -> i32 {
    const SHIFT: f32 = 12_582_912.0;
    (value + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()).cast_signed()
}

/// 2^x to about three digits, and 0 for an x so low that products of it would be denormal.
#[inline(always)]
fn rough_exp2(x: f32) -> f32 {
    let whole = rounded(within(x, -40.0, 40.0));
    let part = x - whole as f32;
    let power = 1.0 + part * (0.693_282_9 + part * (0.242_211 + part * 0.055_008_9));
    if x > -40.0 { f32::from_bits(power.to_bits().wrapping_add_signed(whole << 23)) } else { 0.0 }
}

/// log2 x to about four digits, and exactly 0 at 1.
#[inline(always)]
fn rough_log2(x: f32) -> f32 {
    let whole = x.to_bits().wrapping_sub(std::f32::consts::FRAC_1_SQRT_2.to_bits()).cast_signed() >> 23;
    let near_one = f32::from_bits(x.to_bits().wrapping_add_signed(-(whole << 23)));
    let ratio = (near_one - 1.0) / (near_one + 1.0);
    whole as f32 + ratio * (2.885_39 + ratio * ratio * 0.98)
}
