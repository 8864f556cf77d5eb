//! Finds good multipliers for [`super::lagrangian`] by Sinkhorn scaling.
//!
//! Spread each row's queen over its squares, and give each square a *share* that is proportional to
//! 2^-cost. Raise the multiplier of each column and diagonal that gets more than one queen, and
//! lower it where a line gets less. Repeat this, with Nesterov's momentum. If the linear relaxation
//! is infeasible, the multipliers diverge and the slack becomes negative. Otherwise the shares
//! converge to the most even fractional solution, and show which square is most likely to hold a
//! queen.
//!
//! Nothing here needs to be exact. Loops have fixed lengths, so that the compiler vectorizes them.
//! Source: Sinkhorn and Knopp, "Concerning Nonnegative Matrices and Doubly Stochastic Matrices",
//! 1967.

use super::floats::{least, plus, rough_exp2, rough_log2, rounded, times, total, within};
use super::lagrangian::{Excess, MAX_MULTIPLIER, MAX_N, Node, PerLine, bits, has_bit, window};

/// The multiplier that halves a square's share.
const HALVING: f32 = 4096.0;
/// If a line's factor moves further than this from 1, the shares are recomputed from the
/// multipliers.
const FACTOR_RANGE: f32 = 1e6;
/// The number of sweeps in a round. The bound is tested after each round.
const SWEEPS: usize = 10;
/// The fraction of a line's last step that is added to its next step. A high value makes diverging
/// multipliers diverge much sooner.
const MOMENTUM: f32 = 0.995;
/// If no factor changes by more than this in a sweep, the multipliers are not diverging.
const SETTLED: f32 = 0.06;

/// One thread's working space.
#[repr(align(64))]
pub(super) struct Scaler<const W: usize> {
    /// 2^-excess for each square, at the multipliers of the last assessment.
    base: [[f32; W]; W],
    pub(super) shares: PerSquare<W>,
    /// The shares on each falling and each rising diagonal, before it was last balanced.
    pub(super) loads: [[[f32; W]; 2]; 2],
    pub(super) excess: Excess<W>,
    /// The rounds since this was last reset.
    pub(super) rounds: u64,
}

impl<const W: usize> Scaler<W> {
    pub(super) fn new() -> Self {
        Self {
            base: [[0.0; W]; W],
            shares: PerSquare::new(),
            loads: [[[0.0; W]; 2]; 2],
            excess: Excess::new(),
            rounds: 0,
        }
    }

    /// Improves the node's multipliers until they converge, for at most `rounds` rounds. Returns
    /// false as soon as they refute the node.
    #[inline(always)]
    pub(super) fn survives(&mut self, node: &mut Node<W>, rounds: usize) -> bool {
        node.forget_dead_lines();
        node.assess(&mut self.excess);
        // Each line's last step, as a factor. It carries the momentum from one round to the next.
        let mut last_step = PerLine::filled(1.0);
        for _ in 0..rounds {
            if self.excess.slack < 0 {
                break;
            }
            self.scale(node, &mut last_step);
            self.rounds += 1;
            node.assess(&mut self.excess);
            if last_step.all().iter().fold(true, |settled, step| {
                settled & ((step - 1.0).abs() < SETTLED)
            }) {
                break;
            }
        }
        self.excess.slack >= 0
    }

    #[inline(always)]
    fn scale(&mut self, node: &mut Node<W>, last_step: &mut PerLine<f32, W>) {
        for row in bits(node.open_rows) {
            for (base, &excess) in self.base[row].iter_mut().zip(&self.excess.squares[row]) {
                *base = rough_exp2(excess as f32 / -HALVING);
            }
        }
        // The multiplier of a diagonal that may stay empty may fall to 0 and no further.
        let (required, mut ceiling) = (
            node.with_open_columns(node.required),
            PerLine::<f32, W>::filled(0.0),
        );
        for ((ceilings, multipliers), required) in
            ceiling.0.iter_mut().zip(&node.multipliers.0).zip(required)
        {
            for line in 0..W {
                let to_zero = rough_exp2(least(multipliers[line] as f32 / HALVING, 20.0));
                ceilings[line] = if has_bit(required, line) {
                    FACTOR_RANGE
                } else {
                    to_zero
                };
            }
        }

        let mut factors = PerLine::<f32, W>::filled(1.0);
        for _ in 0..SWEEPS {
            let before = factors;
            for ((factor, &step), &ceiling) in factors
                .all_mut()
                .iter_mut()
                .zip(last_step.all())
                .zip(ceiling.all())
            {
                *factor = within(
                    *factor * (1.0 + MOMENTUM * within(step - 1.0, -0.5, 1.0)),
                    1.0 / FACTOR_RANGE,
                    ceiling,
                );
            }
            self.sweep(node.open_rows, &mut factors, &ceiling);
            for ((step, &now), &before) in last_step
                .all_mut()
                .iter_mut()
                .zip(factors.all())
                .zip(before.all())
            {
                *step = now / before;
            }
        }

        for ((multipliers, factors), required) in
            node.multipliers.0.iter_mut().zip(&factors.0).zip(required)
        {
            for line in 0..W {
                let lowest = if has_bit(required, line) {
                    -MAX_MULTIPLIER
                } else {
                    0
                };
                let multiplier =
                    multipliers[line].wrapping_sub(rounded(rough_log2(factors[line]) * HALVING));
                multipliers[line] = multiplier.clamp(lowest, MAX_MULTIPLIER);
            }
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
            *shares.row(row) = times(weights, [1.0 / total(weights); W]);
            load = plus(load, *shares.row(row));
        }

        let mut steps = PerLine::<f32, W>::filled(1.0);
        balance(&mut factors.0[0], &mut steps.0[0], &load, &ceiling.0[0]);
        for direction in 0..2 {
            for row in bits(open_rows).map(|row| row % W) {
                let [column, falling, _] = steps.crossing(row);
                *shares.row(row) = times(
                    *shares.row(row),
                    if direction == 0 { column } else { falling },
                );
            }
            self.loads[direction] = shares.diagonal_sums(open_rows, direction);
            for (part, load) in (1 + 2 * direction..).zip(&self.loads[direction]) {
                balance(
                    &mut factors.0[part],
                    &mut steps.0[part],
                    load,
                    &ceiling.0[part],
                );
            }
        }
    }
}

/// A value for each square, with a row of zeros between any two rows, so that a shifted read sums
/// diagonals.
pub(super) struct PerSquare<const W: usize>([[f32; W]; 2 * MAX_N + 1]);

impl<const W: usize> PerSquare<W> {
    pub(super) fn new() -> Self {
        Self([[0.0; W]; _])
    }

    #[inline(always)]
    pub(super) fn row(&mut self, row: usize) -> &mut [f32; W] {
        &mut self.0[2 * (row % W) + 1]
    }

    /// The sum over these rows of each falling diagonal, for direction 0, or of each rising one.
    #[inline(always)]
    pub(super) fn diagonal_sums(&self, rows: u64, direction: usize) -> [[f32; W]; 2] {
        let all = self.0.as_flattened();
        let mut sums = [[0.0; W]; 2];
        for row in bits(rows).map(|row| row % W) {
            let start = (2 * row + 1) * W - if direction == 0 { W - 1 - row } else { row };
            sums = [
                plus(sums[0], window(all, start)),
                plus(sums[1], window(all, start + W)),
            ];
        }
        sums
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
        let wanted = if load[line] > 0.0 {
            within(1.0 / load[line], 0.1, 10.0)
        } else {
            1.0
        };
        let factor = within(factors[line] * wanted, 1.0 / FACTOR_RANGE, ceiling[line]);
        (steps[line], factors[line]) = (factor / factors[line], factor);
    }
}
