//! A state of local search: a queen in every row. Its cost is the number of pairs that attack each
//! other.

use fastrand::Rng;

use crate::problem::{Direction, OpenBoard, Problem, Square};
use crate::search::{About, Family, Flow, Goal, Observer, Run, Stop};
use crate::words::counted;

pub(super) struct State {
    /// The squares that a queen may move to: those that are neither blocked nor attacked by a
    /// pre-placed queen.
    pub(super) squares: Vec<Square>,
    pub(super) cost: u32,
    n: usize,
    /// The queen of each row, or `None` for a row with a pre-placed queen.
    queens: Vec<Option<Square>>,
    /// The number of queens on each column, falling diagonal and rising diagonal.
    on_line: [Vec<u32>; 3],
}

const ACROSS_ROWS: [Direction; 3] = [Direction::Column, Direction::Falling, Direction::Rising];

impl State {
    pub(super) fn random(
        problem: &Problem,
        rng: &mut Rng,
        run: &Run<'_>,
        observer: &mut impl Observer,
    ) -> Result<Self, Stop> {
        let board = OpenBoard::new(problem);
        let n = problem.n();
        let mut state = Self {
            squares: board.squares.clone(),
            cost: 0,
            n,
            queens: vec![None; n],
            on_line: [(); 3].map(|()| vec![0; 2 * n]),
        };
        for &row in &board.rows {
            let queen = pick(board.row(row), rng).ok_or_else(|| {
                run.give_up(format!(
                    "row {} has no open square on which to start a queen; use a backtracking \
                     engine",
                    Square::at(row, 0).row
                ))
            })?;
            state.put(queen);
            observer.place(queen)?;
        }
        Ok(state)
    }

    /// Returns the change in cost if the queen of that row moves to the square, or `None` if it is
    /// already there.
    pub(super) fn change(&self, to: Square) -> Option<i64> {
        let from = self.queens[to.row.index()].filter(|&from| from != to)?;
        // The queen counts itself once on each of its three lines.
        Some(i64::from(self.queens_in_line(to)) - i64::from(self.queens_in_line(from) - 3))
    }

    pub(super) fn move_to(&mut self, to: Square, observer: &mut impl Observer) -> Flow {
        let Some(from) = self.queens[to.row.index()] else {
            return Ok(());
        };
        self.lift(from);
        observer.shift(from, to, self.queens_in_line(to))?;
        self.put(to);
        Ok(())
    }

    /// The cost, in words.
    pub(super) fn attacking_pairs(&self) -> String {
        counted(self.cost as usize, "attacking pair")
    }

    pub(super) fn queens(&self) -> impl Iterator<Item = Square> {
        self.queens.iter().flatten().copied()
    }

    fn queens_in_line(&self, square: Square) -> u32 {
        ACROSS_ROWS
            .iter()
            .zip(&self.on_line)
            .map(|(direction, queens)| queens[direction.index_of(square, self.n)])
            .sum()
    }

    fn put(&mut self, queen: Square) {
        self.cost += self.queens_in_line(queen);
        ACROSS_ROWS
            .iter()
            .zip(&mut self.on_line)
            .for_each(|(direction, queens)| queens[direction.index_of(queen, self.n)] += 1);
        self.queens[queen.row.index()] = Some(queen);
    }

    fn lift(&mut self, queen: Square) {
        ACROSS_ROWS
            .iter()
            .zip(&mut self.on_line)
            .for_each(|(direction, queens)| queens[direction.index_of(queen, self.n)] -= 1);
        self.cost -= self.queens_in_line(queen);
    }
}

/// Picks a random square. It draws only 32-bit numbers, so that a seed gives the same search on
/// every machine.
pub(super) fn pick(squares: &[Square], rng: &mut Rng) -> Option<Square> {
    (!squares.is_empty()).then(|| squares[rng.u32(..squares.len() as u32) as usize])
}

pub(super) fn about(name: &'static str, summary: &'static str) -> About {
    About {
        goals: &[Goal::First],
        family: Family::Local,
        most_open_rows: Some(1_000),
        is_seeded: true,
        ..About::new(name, summary).traceable().up_to(10_000)
    }
}
