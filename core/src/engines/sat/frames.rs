//! Builds a small formula for each frame of a domination problem. `domination.rs` explains frames.
//!
//! A case also fixes how many rows, columns, falling diagonals and rising diagonals are occupied.
//! Its formula has the clauses of the `lines` model, those four numbers, and bounds on *waste*.
//! Waste is a place where an occupied diagonal could cover a new square of the border, but does
//! not. The bounds follow from the other clauses, but only by counting, which SAT solvers do badly.

use std::fmt;

use itertools::{Itertools, iproduct};

use super::blocking::solver_for;
use crate::engines::domination::{self, Cases, Frame, Framing};
use crate::problem::{Direction, Line, Problem, Square};
use crate::sat::{Choices, Cnf, Numbering, Sink, Size};
use crate::search::{About, Engine, Family, Flow, Goal, Options, Run, Stop};

const DIRECTIONS: [Direction; 4] = [
    Direction::Row,
    Direction::Column,
    Direction::Falling,
    Direction::Rising,
];

#[derive(Clone, Copy)]
pub struct Case {
    position: usize,
    frame: Frame,
    /// The number of occupied lines in each direction.
    occupied: [usize; 4],
}

/// Some squares of the border, how many of them each diagonal can cover, and how many of them need
/// a diagonal.
struct Sides {
    squares: Vec<Square>,
    due: usize,
    needing: usize,
}

impl Case {
    /// Returns two sets of squares. The first is the whole border, of which a diagonal can cover
    /// two squares. The second is the two sides that are furthest apart, of which a diagonal can
    /// cover one square, unless it joins two corners.
    fn sides(&self, n: usize) -> Vec<Sides> {
        let Frame {
            top,
            bottom,
            left,
            right,
        } = self.frame;
        let upright = iproduct!(top..=bottom, [left, right]).map(|(row, col)| Square::at(row, col));
        let level = iproduct!([top, bottom], left..=right).map(|(row, col)| Square::at(row, col));
        let [in_rows, in_columns] = [0, 1].map(|direction| 2 * (n - self.occupied[direction]));
        let border = upright.clone().chain(level.clone()).unique().collect();
        let mut sides = vec![Sides {
            squares: border,
            due: 2,
            needing: in_rows + in_columns - 4,
        }];
        if self.frame.width() >= self.frame.height() {
            sides.push(Sides {
                squares: upright.collect(),
                due: 1,
                needing: in_rows,
            });
        }
        if self.frame.height() >= self.frame.width() {
            sides.push(Sides {
                squares: level.collect(),
                due: 1,
                needing: in_columns,
            });
        }
        sides
    }

    /// Returns how many more squares the diagonals can cover than is needed, or `None` if they
    /// cannot cover enough.
    fn slack(&self, sides: &Sides) -> Option<usize> {
        let is_square = self.frame.width() == self.frame.height();
        let corner_to_corner = if sides.due == 1 && is_square { 2 } else { 0 };
        let diagonals = self.occupied[2] + self.occupied[3];
        (sides.due * diagonals + corner_to_corner).checked_sub(sides.needing)
    }

    fn write(&self, framing: &Framing, choices: Choices, cnf: &mut Cnf<'_>) {
        let board = &framing.board;
        let n = framing.board.n;
        let queens_on =
            |squares: &mut dyn Iterator<Item = Square>| Numbering::row_major(n).placing(squares);
        for square in Square::all(n).filter(|square| board.squares.binary_search(square).is_err()) {
            let queen = queens_on(&mut [square].into_iter())[0];
            cnf.clause(&[if board.standing().contains(&square) {
                queen
            } else {
                !queen
            }]);
        }

        // A line is occupied if and only if it holds a queen. If k lines of one direction are
        // occupied, none of them holds two queens.
        let lines = [n, n, 2 * n - 1, 2 * n - 1].map(|count| cnf.auxiliaries(count));
        for (kind, direction) in DIRECTIONS.into_iter().enumerate() {
            for (index, &is_occupied) in lines[kind].iter().enumerate() {
                let queens = queens_on(&mut Line { direction, index }.squares(n));
                for &queen in &queens {
                    cnf.implies(queen, is_occupied);
                }
                cnf.clause(&[&[!is_occupied], &queens[..]].concat());
                if self.occupied[kind] == framing.k {
                    choices.bounds().at_most(1, &queens, cnf);
                }
            }
            choices
                .bounds()
                .at_least(self.occupied[kind], &lines[kind], cnf);
            choices
                .bounds()
                .at_most(self.occupied[kind], &lines[kind], cnf);
        }
        if !self.occupied.contains(&framing.k) {
            let all = queens_on(&mut Square::all(n));
            choices.bounds().at_least(framing.k, &all, cnf);
            choices.bounds().at_most(framing.k, &all, cnf);
        }
        let through =
            |square| [0, 1, 2, 3].map(|kind| lines[kind][DIRECTIONS[kind].index_of(square, n)]);
        for square in Square::all(n) {
            cnf.clause(&through(square));
        }

        // The frame's own lines are empty, and those outside it are occupied.
        let Frame {
            top,
            bottom,
            left,
            right,
        } = self.frame;
        for (lines, first, last) in [(&lines[0], top, bottom), (&lines[1], left, right)] {
            cnf.clause(&[!lines[first]]);
            cnf.clause(&[!lines[last]]);
            for &outside in lines[..first].iter().chain(&lines[last + 1..]) {
                cnf.clause(&[outside]);
            }
        }

        for sides in self.sides(n) {
            let mut waste = Vec::new();
            // There is waste if an occupied diagonal meets too few of the squares, or if a diagonal
            // that meets more than the usual number is not used.
            let diagonals = sides
                .squares
                .iter()
                .flat_map(|&square| through(square).into_iter().skip(2));
            let met = diagonals.counts();
            for &diagonal in lines[2].iter().chain(&lines[3]) {
                let met = met.get(&diagonal).copied().unwrap_or(0);
                let wasted = if met > sides.due { !diagonal } else { diagonal };
                waste.extend(vec![wasted; met.abs_diff(sides.due)]);
            }
            // There is waste if both diagonals cover a square, or if a diagonal covers a square
            // that its row or column already covers.
            for &square in &sides.squares {
                let [row, column, falling, rising] = through(square);
                let twice = cnf.auxiliary();
                let needlessly = cnf.auxiliary();
                cnf.clause(&[!falling, !rising, twice]);
                for (line, diagonal) in iproduct!([row, column], [falling, rising]) {
                    cnf.clause(&[!line, !diagonal, needlessly]);
                }
                waste.extend([twice, needlessly]);
            }
            choices
                .bounds()
                .at_most(self.slack(&sides).unwrap_or(0), &waste, cnf);
        }
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Frame {
            top,
            bottom,
            left,
            right,
        } = self.frame;
        let [rows, columns, falling, rising] = self.occupied;
        write!(
            f,
            "the outermost empty rows are {} and {}, ",
            top + 1,
            bottom + 1
        )?;
        write!(f, "and columns {} and {}; ", left + 1, right + 1)?;
        write!(
            f,
            "{rows} rows, {columns} columns, {falling} falling and {rising} rising diagonals are occupied"
        )
    }
}

/// All cases in which the diagonals are enough for the border.
pub struct Formulas {
    framing: Framing,
    pub cases: Vec<Case>,
}

impl Formulas {
    pub fn of(framing: Framing) -> Self {
        let n = framing.board.n;
        let k = framing.k;
        let mut cases = Vec::new();
        // The count on the whole border limits how far the four numbers together can fall below k.
        let most_missing = (4 * k + 2).saturating_sub(2 * n);
        let numbers = k.saturating_sub(most_missing).max(1)..=k;
        let all = iproduct!(numbers.clone(), numbers.clone(), numbers.clone(), numbers)
            .map(<[usize; 4]>::from);
        let all = all
            .filter(|occupied| 4 * k - occupied.iter().sum::<usize>() <= most_missing)
            .collect_vec();
        for (position, &(frame, _)) in framing.frames.iter().enumerate() {
            let sides = |occupied| {
                Case {
                    position,
                    frame,
                    occupied,
                }
                .sides(n)
            };
            for &occupied in all.iter().rev() {
                let case = Case {
                    position,
                    frame,
                    occupied,
                };
                let has_room =
                    n - frame.height() - 1 <= occupied[0] && n - frame.width() - 1 <= occupied[1];
                if has_room
                    && sides(occupied)
                        .iter()
                        .all(|sides| case.slack(sides).is_some())
                {
                    cases.push(case);
                }
            }
        }
        Self { framing, cases }
    }

    /// Square (r, c) is variable `(r-1)*n + c`.
    pub fn write(&self, case: &Case, choices: Choices, sink: &mut dyn Sink) -> Size {
        let mut cnf = Cnf::new(sink, self.framing.board.n.pow(2));
        case.write(&self.framing, choices, &mut cnf);
        cnf.size()
    }
}

impl Cases for Formulas {
    const SCHEME: &'static str = "frames-occupied/1";

    fn about() -> About {
        let about = domination::about::<Self>(
            "sat-frames",
            "For domination. Runs varisat on a small formula for each case of frames.",
        );
        About {
            family: Family::Sat,
            model: "lines".parse().ok(),
            ..about
        }
    }

    fn new(framing: Framing) -> Self {
        Self::of(framing)
    }

    fn framing(&self) -> &Framing {
        &self.framing
    }

    fn len(&self) -> usize {
        self.cases.len()
    }

    fn frame_of(&self, case: usize) -> usize {
        self.cases[case].position
    }

    fn solve(&self, case: usize, run: &Run<'_>, each: &mut dyn FnMut(&[Square]) -> Flow) -> Flow {
        let board = &self.framing.board;
        let mut solver = solver_for(run);
        let numbering = Numbering::row_major(board.n);
        self.write(&self.cases[case], run.options().choices(), &mut solver);
        while solver
            .solve()
            .map_err(|error| run.keep_going().err().unwrap_or_else(|| run.fail(error)))?
        {
            let mut queens = numbering.queens(solver.true_variables());
            queens.retain(|queen| !board.standing().contains(queen));
            solver.clause(&numbering.forbidding(queens.iter().copied()));
            each(&queens)?;
        }
        Ok(())
    }
}

pub(crate) struct SatFrames;

impl Engine for SatFrames {
    fn about(&self) -> About {
        Formulas::about()
    }

    fn declines(&self, _: &Problem, _: Goal, options: &Options) -> Option<String> {
        let is_another = options.foreign_formula.is_some() || options.break_symmetry;
        is_another.then(|| {
            "builds its own formula for each frame, so it does not support --encoder or \
             --break-symmetry"
                .to_owned()
        })
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        domination::search::<Formulas>(problem, run)
    }
}
