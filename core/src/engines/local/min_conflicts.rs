//! Min-conflicts local search: put a queen in every row. Then repeatedly move an attacked queen to
//! the square of its row that has the fewest attackers. A greedy start leaves only a few dozen
//! attacked queens, even with millions of rows. This search cannot count, and cannot prove that
//! there is no solution. Source: Minton, Johnston, Philips and Laird, "Minimizing Conflicts", 1992.

use fastrand::Rng;

use crate::problem::{Problem, Square};
use crate::search::{About, Counters, Engine, Family, Flow, Goal, Run, Step, Stop};

impl<'a> Repair<'a> {
    fn repair(&mut self, most_moves: usize) -> Flow {
        while let Some(row) = self.pick_attacked_row() {
            if self.moves >= most_moves as u64 {
                return Err(self.run.give_up(format!(
                    "no solution was found in {most_moves} moves; try another --seed or another \
                     engine"
                )));
            }
            self.run.keep_going()?;
            let from = self.columns[row] as usize;
            self.toggle(row, from, false);
            let to = self.best_column(row, Some(from)).unwrap_or(from);
            let attackers = self.attackers(row, to);
            self.put(row, to);
            self.moves += 1;
            self.run.trace(|| Step::Move {
                from: Square::at(row, from),
                to: Square::at(row, to),
                attackers,
            })?;
        }
        self.run.found(
            self.columns
                .iter()
                .enumerate()
                .map(|(row, &col)| Square::at(row, col as usize)),
        )
    }

    /// Gives each row an unused column. It prefers a column whose diagonals are also unused.
    fn start_greedily(&mut self) -> Flow {
        let mut unused = self.open_columns.clone();
        for position in 0..self.open_rows.len() {
            let row = self.open_rows[position] as usize;
            let mut best: Option<(u32, usize)> = None;
            for _ in 0..GREEDY_TRIES {
                let pick = self.rng.u32(..unused.len() as u32) as usize;
                let attackers = self.attackers(row, unused[pick] as usize);
                if attackers < best.map_or(GIVEN, |(fewest, _)| fewest)
                    && self.is_allowed(row, unused[pick] as usize)
                {
                    best = Some((attackers, pick));
                    if attackers == 0 {
                        break;
                    }
                }
            }
            let col = match best {
                Some((_, pick)) => unused.swap_remove(pick) as usize,
                None => self
                    .best_column(row, None)
                    .ok_or_else(|| self.no_square(row))?,
            };
            self.put(row, col);
            self.run.trace(|| Step::Place(Square::at(row, col)))?;
            if position % 4096 == 0 || best.is_none() {
                self.run.keep_going()?;
            }
        }
        Ok(())
    }

    /// Removes a random attacked queen from `suspects`, and returns its row.
    fn pick_attacked_row(&mut self) -> Option<usize> {
        while !self.suspects.is_empty() {
            let row = self
                .suspects
                .swap_remove(self.rng.u32(..self.suspects.len() as u32) as usize)
                as usize;
            // The queen counts itself once on each of its three lines.
            if self.attackers(row, self.columns[row] as usize) > 3 {
                return Some(row);
            }
        }
        None
    }

    /// A random one of the allowed columns with the fewest attackers.
    fn best_column(&mut self, row: usize, except: Option<usize>) -> Option<usize> {
        let at_random = self.rng.u32(..NOISE) == 0;
        let mut fewest = GIVEN - 1;
        let mut best = None;
        let mut ties = 0;
        for position in 0..self.open_columns.len() {
            let col = self.open_columns[position] as usize;
            let attackers = self.attackers(row, col);
            let attackers = if at_random && attackers < GIVEN {
                0
            } else {
                attackers
            };
            if attackers <= fewest && Some(col) != except && self.is_allowed(row, col) {
                ties = if attackers < fewest { 1 } else { ties + 1 };
                fewest = attackers;
                if self.rng.u32(..ties) == 0 {
                    best = Some(col);
                }
            }
        }
        best
    }

    fn attackers(&self, row: usize, col: usize) -> u32 {
        lines_through(row, col, self.problem.n())
            .into_iter()
            .map(|line| self.lines[line].queens)
            .sum()
    }

    fn is_allowed(&self, row: usize, col: usize) -> bool {
        !self.problem.is_blocked(Square::at(row, col))
    }

    fn put(&mut self, row: usize, col: usize) {
        for line in lines_through(row, col, self.problem.n()) {
            if self.lines[line].queens == 1 {
                self.suspects.push(self.lines[line].rows_xor);
            }
        }
        if self.attackers(row, col) > 0 {
            self.suspects.push(row as u32);
        }
        self.columns[row] = col as u32;
        self.toggle(row, col, true);
        self.placements += 1;
    }

    fn toggle(&mut self, row: usize, col: usize, arriving: bool) {
        for line in lines_through(row, col, self.problem.n()) {
            let line = &mut self.lines[line];
            line.queens = if arriving {
                line.queens + 1
            } else {
                line.queens - 1
            };
            line.rows_xor ^= row as u32;
        }
    }

    fn new(problem: &'a Problem, run: &'a Run<'a>) -> Self {
        let n = problem.n();
        let mut columns = vec![u32::MAX; n];
        let mut lines = vec![Occupancy::default(); 5 * n];
        for (row, col) in problem.queens().iter().map(|queen| queen.indices()) {
            columns[row] = col as u32;
            lines_through(row, col, n)
                .into_iter()
                .for_each(|line| lines[line].queens = GIVEN);
        }
        let open_rows = (0..n as u32)
            .filter(|&row| columns[row as usize] == u32::MAX)
            .collect();
        let open_columns = (0..n as u32)
            .filter(|&col| lines[col as usize].queens == 0)
            .collect();
        let rng = run.options().rng();
        let suspects = Vec::new();
        Self {
            problem,
            run,
            rng,
            columns,
            open_rows,
            open_columns,
            lines,
            suspects,
            placements: 0,
            moves: 0,
        }
    }

    fn no_square(&self, row: usize) -> Stop {
        self.run.give_up(format!(
            "row {} has no open square on which to start a queen; use a backtracking engine",
            Square::at(row, 0).row
        ))
    }
}

fn lines_through(row: usize, col: usize, n: usize) -> [usize; 3] {
    [col, 2 * n + col - row, 3 * n + row + col]
}

/// The queens on one line. `rows_xor` is the XOR of their rows, so it is the row itself if there is
/// only one queen.
#[derive(Clone, Copy, Default)]
struct Occupancy {
    queens: u32,
    rows_xor: u32,
}

/// This value of `queens` marks a line with a pre-placed queen. No other queen may ever stand
/// there.
const GIVEN: u32 = 1 << 29;

struct Repair<'a> {
    problem: &'a Problem,
    run: &'a Run<'a>,
    rng: Rng,
    /// The column of each row's queen.
    columns: Vec<u32>,
    open_rows: Vec<u32>,
    open_columns: Vec<u32>,
    /// The columns, then the falling diagonals, then the rising ones.
    lines: Vec<Occupancy>,
    /// Holds the row of every attacked queen, and perhaps some that are no longer attacked.
    suspects: Vec<u32>,
    placements: u64,
    moves: u64,
}

/// The smallest and the largest limit on the number of moves, whatever the size of the board.
const MOVES: std::ops::RangeInclusive<usize> = 2_000..=200_000;
/// The memory for each row: five lines, the lists of rows and columns, and the solution.
const BYTES_PER_ROW: u64 = 66;
/// How many random columns the greedy start tries for a row.
const GREEDY_TRIES: usize = 128;
/// One move in this many goes to a random square, which lets the search escape from local minima.
const NOISE: u32 = 200;

pub(crate) struct MinConflicts {
    /// The search gives up after it has looked at about this many squares.
    patience: usize,
}

impl MinConflicts {
    pub(crate) const PATIENT: Self = Self {
        patience: 100_000_000,
    };
    /// A short attempt, after which `auto` switches to a complete engine.
    pub(crate) const BRIEF: Self = Self {
        patience: 1_000_000,
    };
}

impl Engine for MinConflicts {
    fn about(&self) -> About {
        let about = About::new(
            "min-conflicts",
            "Local search for huge boards. Cannot prove that there is no solution.",
        );
        About {
            goals: &[Goal::First],
            traces: true,
            is_seeded: true,
            family: Family::Local,
            ..about
        }
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        let moves =
            (self.patience / problem.open_rows().max(1)).clamp(*MOVES.start(), *MOVES.end());
        run.needs_memory(BYTES_PER_ROW * problem.n() as u64)?;
        let mut search = Repair::new(problem, run);
        let flow = search.start_greedily().and_then(|()| search.repair(moves));
        let placements = Some(search.placements);
        let backtracks = Some(search.moves);
        run.add_counters(Counters {
            placements,
            backtracks,
            ..Counters::default()
        });
        flow
    }
}
