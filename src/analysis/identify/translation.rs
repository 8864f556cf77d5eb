//! A formula that is rewritten so that its first variables are the squares, whatever its numbering.
//!
//! A variable that stands for one square is renamed. If a square is several literals, it gets a new
//! variable that is defined by them. A clause that contains the negations of all those literals
//! then contains the negated square instead.

use std::collections::HashMap;

use itertools::Itertools;

use crate::formats::Dimacs;
use crate::limit::{Limit, Stop};
use crate::problem::{OpenBoard, Problem, Row, Rule, Square};
use crate::sat::solver::Solver;
use crate::sat::{Clauses, Lit, Numbering, Sink, Var};

pub(crate) struct Translation {
    /// The length of the board's longer side.
    pub(crate) n: usize,
    pub(crate) problem: Problem,
    /// The clauses, each sorted. The file's clauses come first, in their order, followed by the
    /// clauses that define squares.
    pub(crate) clauses: Clauses,
    /// The number of clauses that come from the file.
    pub(crate) own_clauses: usize,
    /// The variables that occur in the numbering.
    pub(crate) deciding: Vec<Var>,
    /// The file's name for each variable after the squares.
    originals: Vec<Var>,
    /// The row of each variable that is one of several literals of a square.
    row_of_code: HashMap<Var, Row>,
    /// For each square, whether it is open or has a pre-placed piece.
    is_possible: Vec<bool>,
}

/// Maps the file's variables to new ones. A huge variable number needs no extra memory.
struct Renaming {
    near: Vec<Option<Lit>>,
    far: HashMap<Var, Option<Lit>>,
}

impl Renaming {
    fn of(&mut self, var: Var) -> &mut Option<Lit> {
        self.near
            .get_mut(var.index())
            .unwrap_or_else(|| self.far.entry(var).or_default())
    }
}

impl Translation {
    pub(super) fn new(
        file: &Dimacs,
        numbering: &Numbering,
        problem: &Problem,
        limit: &Limit,
    ) -> Result<Self, Stop> {
        let mut formula = Self {
            n: problem.n().max(problem.width()),
            problem: problem.clone(),
            clauses: Clauses::default(),
            own_clauses: file.clauses.len(),
            deciding: Vec::new(),
            originals: Vec::new(),
            row_of_code: HashMap::new(),
            is_possible: vec![false; problem.size().area()],
        };
        for &square in OpenBoard::new(problem)
            .squares
            .iter()
            .chain(problem.queens())
        {
            let index = formula.queen_on(square).var().index();
            formula.is_possible[index] = true;
        }
        let mut renaming = Renaming {
            near: vec![None; file.variables.min(file.clauses.literals().len())],
            far: HashMap::new(),
        };
        let mentions = numbering.all_literals().counts_by(Lit::var);
        let mut defined: Vec<(Lit, Vec<Lit>)> = Vec::new();
        for (square, literals) in numbering.entries() {
            let queen = formula.queen_on(square);
            match literals[..] {
                [own] if mentions[&own.var()] == 1 => {
                    *renaming.of(own.var()) = Some(queen.var().is(own.is_positive()))
                }
                _ => defined.push((
                    queen,
                    literals
                        .iter()
                        .map(|&lit| formula.rename(lit, &mut renaming))
                        .collect(),
                )),
            }
        }
        formula.deciding = mentions
            .keys()
            .map(|var| formula.rename(var.is(true), &mut renaming).var())
            .sorted()
            .collect();

        let mut by_first_literal = vec![Vec::new(); 2 * formula.variables()];
        for entry in &defined {
            entry
                .1
                .first()
                .into_iter()
                .for_each(|first| by_first_literal[first.index()].push(entry));
        }
        let mut clause = Vec::new();
        for (position, original) in file.clauses.iter().enumerate() {
            if position % 4096 == 0 {
                limit.check()?;
            }
            clause.clear();
            clause.extend(
                original
                    .iter()
                    .map(|&lit| formula.rename(lit, &mut renaming)),
            );
            clause.sort_unstable();
            if !defined.is_empty() {
                deny_squares(&mut clause, &by_first_literal);
            }
            clause.dedup();
            formula.clauses.clause(&clause);
        }
        formula.define(&defined, numbering);
        Ok(formula)
    }

    fn rename(&mut self, lit: Lit, renaming: &mut Renaming) -> Lit {
        let renamed = *renaming.of(lit.var()).get_or_insert_with(|| {
            self.originals.push(lit.var());
            Var::from_index(self.variables() - 1).is(true)
        });
        if lit.is_positive() { renamed } else { !renamed }
    }

    fn define(&mut self, defined: &[(Lit, Vec<Lit>)], numbering: &Numbering) {
        for (queen, literals) in defined {
            literals
                .iter()
                .for_each(|&lit| self.clauses.clause(&[!*queen, lit]));
            let row = self.square_of(*queen).map(|square| square.row);
            self.row_of_code
                .extend(literals.iter().filter_map(|lit| Some((lit.var(), row?))));
            self.clauses.clause(
                &literals
                    .iter()
                    .map(|&lit| !lit)
                    .chain([*queen])
                    .sorted()
                    .dedup()
                    .collect_vec(),
            );
        }
        for square in self
            .problem
            .size()
            .squares()
            .filter(|&square| numbering.literals(square).is_none())
        {
            self.clauses.clause(&[!self.queen_on(square)]);
        }
    }

    pub(crate) fn squares(&self) -> usize {
        self.problem.size().area()
    }

    pub(crate) fn variables(&self) -> usize {
        self.squares() + self.originals.len()
    }

    /// Whether each square is one variable of the file.
    pub(crate) fn is_direct(&self) -> bool {
        self.deciding
            .last()
            .is_none_or(|var| var.index() < self.squares())
    }

    /// The file's variables that do not occur in the numbering.
    pub(crate) fn auxiliaries(&self) -> impl Iterator<Item = Lit> + use<> {
        let first = self
            .deciding
            .last()
            .map_or(0, |var| var.index() + 1)
            .max(self.squares());
        (first..self.variables()).map(|index| Var::from_index(index).is(true))
    }

    /// Whether the clause links the order variables or bits of several rows, without identifying
    /// any squares.
    pub(crate) fn links_parts_of_rows(&self, clause: &[Lit]) -> bool {
        let row_of = |&lit: &Lit| {
            self.square_of(lit)
                .map(|square| square.row)
                .or_else(|| self.row_of_code.get(&lit.var()).copied())
        };
        clause.iter().all(|lit| row_of(lit).is_some()) && !clause.iter().map(row_of).all_equal()
    }

    /// Returns the file's name for a literal that is not a square.
    pub(crate) fn original(&self, lit: Lit) -> Option<Lit> {
        Some(
            self.originals
                .get(lit.var().index().checked_sub(self.squares())?)?
                .is(lit.is_positive()),
        )
    }

    pub(crate) fn queen_on(&self, square: Square) -> Lit {
        Var::from_index(self.problem.size().index_of(square)).is(true)
    }

    pub(crate) fn square_of(&self, lit: Lit) -> Option<Square> {
        let index = lit.var().index();
        (index < self.squares()).then(|| self.problem.size().square_at(index))
    }

    /// Whether the square is neither blocked nor attacked by a pre-placed queen.
    pub(crate) fn is_possible(&self, square: Square) -> bool {
        self.is_possible[self.queen_on(square).var().index()]
    }

    pub(crate) fn is_at_least_one(&self, clause: &[Lit]) -> bool {
        clause
            .iter()
            .all(|lit| lit.is_positive() && lit.var().index() < self.squares())
    }

    /// Whether the clause is obviously true in every solution. That is so if it forbids two pieces
    /// that conflict. It is also so if its negative literals leave some group only squares that the
    /// clause lists as positive literals.
    pub(crate) fn is_true_in_all_solutions(&self, clause: &[Lit]) -> bool {
        let squares = |value| {
            clause
                .iter()
                .filter(move |lit| lit.is_positive() == value)
                .filter_map(|&lit| self.square_of(lit))
        };
        let geometry = self.problem.geometry();
        let clash = |a: Square, b: Square| a != b && geometry.clash(a, b).is_some();
        let is_offered = |square: Square| {
            !self.is_possible(square)
                || clause.binary_search(&self.queen_on(square)).is_ok()
                || squares(false).any(|queen| clash(queen, square))
        };
        let offers_a_group = |(square, rule): (Square, &Rule)| {
            let mut offers = false;
            geometry.groups_through(&rule.shape, square, |group| {
                let others = geometry
                    .squares_of(&rule.shape, group)
                    .into_iter()
                    .filter(|&square| !is_offered(square));
                offers |= others.take(rule.at_least).count() < rule.at_least;
            });
            offers
        };
        let lower_bounded = geometry
            .rules
            .list()
            .iter()
            .filter(|rule| rule.at_least > 0);
        // Among any n + 1 squares two share a row, so the search for a pair ends early in a long
        // clause.
        let mut forbidden = squares(false).enumerate().take(self.n + 1);
        forbidden.any(|(earlier, square)| {
            !self.is_possible(square)
                || squares(false)
                    .take(earlier)
                    .any(|other| clash(other, square))
        }) || clause.windows(2).any(|pair| pair[0] == !pair[1])
            || squares(true)
                .take(1)
                .cartesian_product(lower_bounded)
                .any(offers_a_group)
    }

    /// A literal for each square: true for these queens, false for the rest.
    pub(crate) fn board(&self, queens: impl IntoIterator<Item = Square>) -> Vec<Lit> {
        let mut board = (0..self.squares())
            .map(|index| Var::from_index(index).is(false))
            .collect_vec();
        for queen in queens.into_iter().map(|queen| self.queen_on(queen)) {
            board[queen.var().index()] = queen;
        }
        board
    }

    /// The board of the model that the solver has just found.
    pub(crate) fn queens(&self, solver: &Solver<'_>) -> Vec<Square> {
        solver
            .true_variables()
            .filter_map(|var| self.square_of(var.is(true)))
            .collect()
    }

    pub(crate) fn solver(&self, limit: &Limit) -> Solver<'static> {
        Solver::holding(self.clauses.iter(), limit)
    }
}

/// Replaces the negated literals of a square by the negated square.
fn deny_squares(clause: &mut Vec<Lit>, by_first_literal: &[Vec<&(Lit, Vec<Lit>)>]) {
    let candidates = clause
        .iter()
        .filter_map(|&lit| by_first_literal.get((!lit).index()))
        .flatten();
    let denied = candidates
        .filter(|(_, literals)| {
            literals
                .iter()
                .all(|&lit| clause.binary_search(&!lit).is_ok())
        })
        .collect_vec();
    for (queen, literals) in denied {
        clause.retain(|&lit| !literals.contains(&!lit));
        clause.push(!*queen);
    }
    clause.sort_unstable();
}
