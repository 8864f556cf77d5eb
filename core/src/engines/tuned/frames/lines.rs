//! Searches for the set of occupied lines, from the frame inwards. As soon as an empty row crosses
//! an empty column, the search decides which diagonal covers that square. Counting the squares of
//! the border prunes the search.

use super::STEPS_BETWEEN_REPORTS;
use super::bits::{DiagonalMap, Diagonals, members};
use super::queens::{Demand, QueenSearch};
use crate::engines::domination::{Frame, Framing};
use crate::problem::Square;
use crate::search::{Counters, Flow, Run};

const EVEN: u128 = u128::MAX / 3;

/// The lines that are known to be empty or occupied. A line in neither set is undecided.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Lines {
    /// Rows, then columns.
    pub(super) empty: [u64; 2],
    pub(super) occupied: [u64; 2],
    pub(super) used: Diagonals,
    pub(super) unused: Diagonals,
}

pub(super) struct LineSearch<'a> {
    framing: &'a Framing,
    frame: Frame,
    slant: DiagonalMap,
    all: u64,
    /// The axis and the number of each line inside the frame, the outermost first.
    pub(super) order: Vec<(usize, usize)>,
    steps: u64,
    run: &'a Run<'a>,
    each: &'a mut dyn FnMut(&[Square]) -> Flow,
}

impl<'a> LineSearch<'a> {
    pub(super) fn new(
        framing: &'a Framing,
        frame: Frame,
        run: &'a Run<'a>,
        each: &'a mut dyn FnMut(&[Square]) -> Flow,
    ) -> Self {
        let n = framing.board.n;
        let mut order = Vec::new();
        let spans = [(0, frame.top, frame.bottom), (1, frame.left, frame.right)];
        for depth in 1..=n / 2 {
            let near = spans
                .iter()
                .filter(|(_, first, last)| first + 2 * depth <= *last);
            order.extend(near.map(|&(axis, first, _)| (axis, first + depth)));
            let far = spans
                .iter()
                .filter(|(_, first, last)| first + 2 * depth < *last);
            order.extend(far.map(|&(axis, _, last)| (axis, last - depth)));
        }
        Self {
            framing,
            frame,
            slant: DiagonalMap(n),
            all: u64::MAX >> (64 - n),
            order,
            steps: 0,
            run,
            each,
        }
    }

    /// Returns what follows from the frame and the pre-placed queens.
    pub(super) fn start(&self) -> Lines {
        let Frame {
            top,
            bottom,
            left,
            right,
        } = self.frame;
        let outside =
            |first: usize, last: usize| self.all & !(u64::MAX << first & u64::MAX >> (63 - last));
        let mut lines = Lines {
            empty: [1 << top | 1 << bottom, 1 << left | 1 << right],
            occupied: [outside(top, bottom), outside(left, right)],
            ..Lines::default()
        };
        for (row, col) in self
            .framing
            .board
            .standing()
            .iter()
            .map(|queen| queen.indices())
        {
            let [falling, rising] = self.slant.of_row(1 << col, row);
            lines.occupied = [lines.occupied[0] | 1 << row, lines.occupied[1] | 1 << col];
            lines.used = [lines.used[0] | falling, lines.used[1] | rising];
        }
        lines
    }

    /// Searches, and then reports the remaining steps. Setting up the search counts as a few steps.
    pub(super) fn search_and_report(mut self, lines: Lines) -> Flow {
        self.search(lines)?;
        self.run.count_steps(self.steps % STEPS_BETWEEN_REPORTS + 4)
    }

    pub(super) fn search(&mut self, mut lines: Lines) -> Flow {
        loop {
            self.steps += 1;
            if self.steps.is_multiple_of(STEPS_BETWEEN_REPORTS) {
                self.run.count_steps(STEPS_BETWEEN_REPORTS)?;
            }
            if !self.run.backend().vectorize(
                #[inline(always)]
                || self.propagate(&mut lines),
            ) {
                return Ok(());
            }
            let is_undecided = |&&(axis, line): &&(usize, usize)| {
                (lines.empty[axis] | lines.occupied[axis]) >> line & 1 == 0
            };
            let mut first = lines;
            if let Some((row, col)) = self.uncovered_square(&lines) {
                let [falling, _] = self.slant.of_row(1 << col, row);
                first.used[0] |= falling;
                lines.unused[0] |= falling;
            } else if let Some(&(axis, line)) = self.order.iter().find(is_undecided) {
                first.empty[axis] |= 1 << line;
                lines.occupied[axis] |= 1 << line;
            } else {
                return self.place_queens(&lines);
            }
            self.search(first)?;
        }
    }

    /// Returns a square that needs a diagonal, preferably one on the border.
    fn uncovered_square(&self, lines: &Lines) -> Option<(usize, usize)> {
        let Frame {
            top,
            bottom,
            left,
            right,
        } = self.frame;
        let in_row = |row| {
            Some((
                row,
                members(lines.empty[1] & !self.slant.covered_in_row(lines.used, row)).next()?,
            ))
        };
        let in_column = |col| {
            Some((
                members(lines.empty[0] & !self.slant.covered_in_column(lines.used, col)).next()?,
                col,
            ))
        };
        let on_border = in_row(top)
            .or_else(|| in_row(bottom))
            .or_else(|| in_column(left))
            .or_else(|| in_column(right));
        on_border.or_else(|| members(lines.empty[0]).find_map(in_row))
    }

    /// Propagates the decisions. Returns false at a contradiction.
    #[inline(always)]
    fn propagate(&self, lines: &mut Lines) -> bool {
        loop {
            let before = *lines;
            if !self.count_lines(lines) || !self.count_border(lines) {
                return false;
            }
            // Each square has an occupied line through it.
            for row in members(self.all & !lines.occupied[0]) {
                let [no_falling, no_rising] = self.slant.in_row(lines.unused, row);
                if lines.empty[0] >> row & 1 == 1 {
                    lines.occupied[1] |= no_falling & no_rising & self.all;
                    lines.used[0] |= self.slant.of_row(lines.empty[1] & no_rising, row)[0];
                    lines.used[1] |= self.slant.of_row(lines.empty[1] & no_falling, row)[1];
                } else if lines.empty[1] & no_falling & no_rising != 0 {
                    lines.occupied[0] |= 1 << row;
                }
            }
            if lines.used[0] & lines.unused[0] | lines.used[1] & lines.unused[1] != 0 {
                return false;
            } else if *lines == before {
                return true;
            }
        }
    }

    /// Uses the facts that there are k queens, and that the two diagonals of a queen have the same
    /// colour.
    #[inline(always)]
    fn count_lines(&self, lines: &mut Lines) -> bool {
        let k = self.framing.k as u32;
        for axis in 0..2 {
            let occupied = lines.occupied[axis].count_ones();
            if occupied > k || lines.empty[axis] & lines.occupied[axis] != 0 {
                return false;
            } else if occupied == k {
                lines.empty[axis] = self.all & !lines.occupied[axis];
            }
        }
        let white = [if self.slant.0 % 2 == 1 { EVEN } else { !EVEN }, EVEN];
        let colours = [white, [!white[0], !white[1]]];
        let mut used = [[0; 2]; 2];
        for (used, colour) in used.iter_mut().zip(colours) {
            *used = [
                (lines.used[0] & colour[0]).count_ones(),
                (lines.used[1] & colour[1]).count_ones(),
            ];
        }
        let queens = used[0][0].max(used[0][1]) + used[1][0].max(used[1][1]);
        if queens == k {
            for (used, colour) in used.into_iter().zip(colours) {
                for kind in 0..2 {
                    if used[kind] >= used[1 - kind] {
                        lines.unused[kind] |= colour[kind] & !lines.used[kind];
                    }
                }
            }
        }
        queens <= k
    }

    /// Checks that the chosen diagonals and the remaining diagonals together can cover all border
    /// squares that need one. If they barely can, it rules out the choices that would waste
    /// coverage.
    #[inline(always)]
    fn count_border(&self, lines: &mut Lines) -> bool {
        let (
            Frame {
                top,
                bottom,
                left,
                right,
            },
            slant,
        ) = (self.frame, self.slant);
        let n = slant.0 as i32;
        let k = self.framing.k as i32;
        let used = lines.used;
        let (rows, columns) = (self.all & !lines.occupied[0], self.all & !lines.occupied[1]);
        // For both sides of each axis: the lines that may be empty, and whose square on that side
        // is covered.
        let covered = [
            [
                rows & slant.covered_in_column(used, left),
                rows & slant.covered_in_column(used, right),
            ],
            [
                columns & slant.covered_in_row(used, top),
                columns & slant.covered_in_row(used, bottom),
            ],
        ];
        // The diagonals through the border squares that are not yet covered.
        let useful = [
            [
                slant.of_column(rows & !covered[0][0], left),
                slant.of_column(rows & !covered[0][1], right),
            ],
            [
                slant.of_row(columns & !covered[1][0], top),
                slant.of_row(columns & !covered[1][1], bottom),
            ],
        ];
        let to_come = 2 * k - (used[0].count_ones() + used[1].count_ones()) as i32;
        let mut lacking = [0; 2];
        for axis in 0..2 {
            let empty = (lines.empty[axis].count_ones() as i32).max(n - k);
            lacking[axis] =
                2 * empty - (covered[axis][0].count_ones() + covered[axis][1].count_ones()) as i32;
        }

        // On the whole border a diagonal covers two squares. The corners are in two sides each.
        let corners = 1 << top | 1 << bottom;
        let open_corners =
            (corners & !covered[0][0]).count_ones() + (corners & !covered[0][1]).count_ones();
        let slack = 2 * to_come - lacking[0] - lacking[1] + open_corners as i32;
        if slack < 0 {
            return false;
        }
        for kind in 0..2 {
            let upper = useful[1][0][kind] | useful[0][kind][kind];
            let lower = useful[1][1][kind] | useful[0][1 - kind][kind];
            lines.unused[kind] |= !used[kind] & wasteful(slack, upper, lower);
            lines.empty[kind] |= needed(slack, covered[kind]);
        }

        // On the two sides that are furthest apart, a diagonal covers one square, unless it joins
        // two corners.
        let apart = [self.frame.width(), self.frame.height()];
        for axis in 0..2 {
            if apart[axis] < apart[1 - axis] {
                continue;
            }
            let ([one, other], mut slack) = (useful[axis], to_come - lacking[axis]);
            for kind in 0..2 {
                slack += i32::from(one[kind] & other[kind] & !lines.unused[kind] != 0);
            }
            if slack < 0 {
                return false;
            }
            for kind in 0..2 {
                if slack == 0 {
                    lines.unused[kind] |= !(used[kind] | one[kind] | other[kind]);
                }
            }
            lines.empty[axis] |= needed(slack, covered[axis]);
        }
        true
    }

    fn place_queens(&mut self, lines: &Lines) -> Flow {
        let board = &self.framing.board;
        let slant = self.slant;
        let mut demand = Demand {
            lines: lines.occupied,
            diagonals: lines.used,
            queens: self.framing.k as u32,
        };
        for queen in board.standing() {
            demand = demand.after(queen.row.index(), queen.col.index(), slant);
        }
        let mut allowed = [0; 64];
        for row in members(lines.occupied[0]) {
            let open = if board.squares.len() == board.n.pow(2) {
                self.all
            } else {
                board
                    .row(row)
                    .iter()
                    .map(|square| 1 << square.col.index())
                    .sum()
            };
            allowed[row] = open & lines.occupied[1] & !slant.covered_in_row(lines.unused, row);
        }
        let mut search = QueenSearch {
            slant,
            queens: Vec::new(),
            steps: &mut self.steps,
            run: self.run,
            each: self.each,
        };
        search.search(demand, lines.occupied[0], &allowed)
    }
}

/// Returns the diagonals that would waste more than the slack. `upper` and `lower` are the
/// diagonals that are useful at each end.
#[inline(always)]
fn wasteful(slack: i32, upper: u128, lower: u128) -> u128 {
    match slack {
        0 => !(upper & lower),
        1 => !(upper | lower),
        _ => 0,
    }
}

/// Returns the lines that must be empty. If they were occupied, their covered squares would waste
/// more than the slack.
#[inline(always)]
fn needed(slack: i32, [one, other]: [u64; 2]) -> u64 {
    match slack {
        0 => one | other,
        1 => one & other,
        _ => 0,
    }
}

impl Drop for LineSearch<'_> {
    fn drop(&mut self) {
        self.run.add_counters(Counters {
            steps: Some(self.steps),
            ..Counters::default()
        });
    }
}
