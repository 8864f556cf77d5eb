//! N-queens as clauses: one variable for each square, true where a queen stands.
//!
//! At least one queen in each row and column; at most one in each row, column and diagonal.

use super::{Cnf, Encoding, Lit, Sink, Size, Var, lex_leader};
use crate::problem::symmetry::{Group, Symmetry};
use crate::problem::{Direction, Fault, Line, OpenBoard, Problem, Square};

/// The modelling choices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Choices {
    pub(crate) encoding: Encoding,
    /// Leave out the at-least-one clauses on columns. They follow from the rest, but only by a
    /// pigeonhole argument, which a SAT solver is bad at.
    pub(crate) rows_only: bool,
    pub(crate) break_symmetry: bool,
}

/// A formula, ready to be measured or written.
pub(crate) struct Model<'a> {
    board: OpenBoard,
    choices: Choices,
    /// The symmetries to break.
    group: Group,
    /// In a file every square has a variable, and unit clauses state this problem. In a solver of
    /// ours only the open squares have one.
    whole: Option<&'a Problem>,
}

impl<'a> Model<'a> {
    /// The model for a file: square (r, c) is variable `(r-1)*n + c`.
    pub(crate) fn of_whole_board(problem: &'a Problem, choices: Choices) -> Self {
        Self { whole: Some(problem), ..Self::of_open_squares(problem, choices) }
    }

    /// The model for a solver: the i-th open square is variable i. Given queens must be consistent.
    pub(crate) fn of_open_squares(problem: &Problem, choices: Choices) -> Self {
        let mut model = Self::of_part(OpenBoard::new(problem), choices);
        if choices.break_symmetry {
            model.group = Group::of(problem);
        }
        model
    }

    /// As [`Self::of_open_squares`], for a sub-problem, which has no symmetry to break.
    pub(crate) fn of_part(board: OpenBoard, choices: Choices) -> Self {
        Self { group: Group::trivial(board.n), board, choices, whole: None }
    }

    pub(crate) fn choices(&self) -> Choices {
        self.choices
    }

    /// The symmetries that the formula breaks.
    pub(crate) fn broken_symmetries(&self) -> &Group {
        &self.group
    }

    pub(crate) fn board_variables(&self) -> usize {
        match self.whole {
            Some(problem) => problem.n() * problem.n(),
            None => self.board.squares.len(),
        }
    }

    /// The literal "a queen stands here".
    pub(crate) fn queen_on(&self, square: Square) -> Lit {
        match self.whole {
            Some(problem) => Var::of_square(square, problem.n()).is(true),
            None => Var::from_index(self.board.squares.partition_point(|&open| open < square)).is(true),
        }
    }

    /// The square of a variable; `None` for a helper.
    pub(crate) fn square_of(&self, var: Var) -> Option<Square> {
        match self.whole {
            Some(problem) => var.square(problem.n()),
            None => self.board.squares.get(var.index()).copied(),
        }
    }

    /// The clause "not this solution again". The queens suffice: they fix every other square.
    pub(crate) fn blocking_clause(&self, queens: &[Square]) -> Vec<Lit> {
        queens.iter().map(|&queen| !self.queen_on(queen)).collect()
    }

    /// Streams the clauses into `sink`.
    pub(crate) fn write(&self, sink: &mut dyn Sink) -> Size {
        let mut cnf = Cnf::new(sink, self.board_variables());
        if let Some(problem) = self.whole.filter(|problem| !problem.is_plain()) {
            self.write_givens_and_blocks(problem, &mut cnf);
        }
        self.write_at_least_one(&mut cnf);
        self.write_at_most_one(&mut cnf);
        self.write_symmetry_breaking(&mut cnf);
        cnf.size
    }

    fn write_givens_and_blocks(&self, problem: &Problem, cnf: &mut Cnf<'_>) {
        cnf.sink.section("given queens");
        for &queen in problem.queens() {
            cnf.clause(&[self.queen_on(queen)]);
        }
        if let Some(fault) = problem.contradiction() {
            cnf.sink.section(&format!("the given queens break a rule: {fault}"));
            cnf.clause(&self.blocking_clause(&Fault::queens(fault)));
        }
        cnf.sink.section("squares that are blocked, or attacked by a given queen");
        for square in Square::all(problem.n()) {
            if !problem.is_given(square) && self.board.squares.binary_search(&square).is_err() {
                cnf.clause(&[!self.queen_on(square)]);
            }
        }
    }

    fn write_at_least_one(&self, cnf: &mut Cnf<'_>) {
        let mut direction = None;
        for line in self.lines_that_need_a_queen() {
            if direction.replace(line.direction) != Some(line.direction) {
                cnf.sink.section(&format!("at least one queen in each {}", line.direction.noun()));
            }
            let clause: Vec<Lit> = match self.whole {
                Some(problem) => line.squares(problem.n()).map(|square| self.queen_on(square)).collect(),
                None => self.board.squares_on(line).map(|square| self.queen_on(square)).collect(),
            };
            cnf.clause(&clause);
        }
    }

    fn write_at_most_one(&self, cnf: &mut Cnf<'_>) {
        for direction in Direction::ALL {
            cnf.sink.section(match direction {
                Direction::Row => "at most one queen in each row",
                Direction::Column => "at most one queen in each column",
                Direction::Falling => "at most one queen on each falling diagonal (\\)",
                Direction::Rising => "at most one queen on each rising diagonal (/)",
            });
            let line_of = |square: &Square| direction.index_of(*square, self.board.n);
            let mut squares = self.board.squares.clone();
            squares.sort_unstable_by_key(|square| (line_of(square), *square));
            for line in squares.chunk_by(|a, b| line_of(a) == line_of(b)) {
                if cnf.sink.is_closed() {
                    return;
                }
                let literals: Vec<Lit> = line.iter().map(|&square| self.queen_on(square)).collect();
                self.choices.encoding.encode(&literals, cnf);
            }
        }
    }

    fn write_symmetry_breaking(&self, cnf: &mut Cnf<'_>) {
        for &symmetry in &self.group.members()[1..] {
            cnf.sink.section("symmetry breaking: the board comes no later than one of its images");
            let literals = |(own, image)| (self.queen_on(own), self.queen_on(image));
            lex_leader::encode(&self.moved_by(symmetry).map(literals).collect::<Vec<_>>(), cnf);
        }
    }

    fn lines_that_need_a_queen(&self) -> Vec<Line> {
        let mut lines = self.board.needy_lines();
        lines.retain(|line| !self.choices.rows_only || line.direction == Direction::Row);
        lines
    }

    /// Each open square that the symmetry moves, with its image.
    fn moved_by(&self, symmetry: Symmetry) -> impl Iterator<Item = (Square, Square)> {
        let pairs =
            self.board.squares.iter().map(move |&square| (square, symmetry.apply(square, self.board.n)));
        pairs.filter(|(own, image)| own != image)
    }

    /// What [`Self::write`] would return, without making a clause.
    pub(crate) fn size(&self) -> Size {
        let n = self.board.n;
        let mut size = Size::new(0, self.lines_that_need_a_queen().len());
        if let Some(problem) = self.whole {
            let contradictions = usize::from(problem.contradiction().is_some());
            size = size + Size::new(0, n * n - self.board.squares.len() + contradictions);
        }
        for direction in Direction::ALL {
            let mut lengths = vec![0_u32; 2 * n];
            for &square in &self.board.squares {
                lengths[direction.index_of(square, n)] += 1;
            }
            size = lengths.into_iter().fold(size, |size, k| size + self.choices.encoding.size(k as usize));
        }
        let breaking = self.group.members()[1..].iter().map(|&symmetry| self.moved_by(symmetry).count());
        breaking.fold(size, |size, pairs| size + lex_leader::size(pairs))
    }
}

/// Roughly the size of the model of a plain board, for one too large to look at.
pub(crate) fn rough_size(n: usize, encoding: Encoding) -> f64 {
    const SAMPLES: usize = 100;
    let clauses = |k: usize| encoding.size(k).clauses as f64;
    let lengths = (0..SAMPLES).map(|step| (2 * step + 1) * n / (2 * SAMPLES));
    let mean_diagonal = lengths.map(clauses).sum::<f64>() / SAMPLES as f64;
    n as f64 * (2.0 * clauses(n) + 4.0 * mean_diagonal)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sat::Clauses;
    use crate::testing::random_problem;

    #[test]
    fn the_size_is_known_in_advance() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let problem = random_problem(&mut rng, 9);
            for encoding in Encoding::all() {
                let choices = Choices { encoding, rows_only: rng.bool(), break_symmetry: rng.bool() };
                for model in
                    [Model::of_whole_board(&problem, choices), Model::of_open_squares(&problem, choices)]
                {
                    assert_eq!(model.size(), model.write(&mut Clauses::default()), "{problem:?} {choices:?}");
                }
            }
        }
    }

    #[test]
    fn the_textbook_model_of_size_eight_has_744_clauses() {
        let problem = Problem::new(8).unwrap();
        assert_eq!(Model::of_whole_board(&problem, Choices::default()).size(), Size::new(0, 744));
    }
}
