//! How well a numbering fits a formula: whether its clauses then speak of lines and attacks.

use std::collections::HashMap;

use itertools::Itertools;

use super::propagate::Propagator;
use super::translation::Translation;
use crate::limit::{Limit, Stop};
use crate::problem::{Direction, Line, Square};
use crate::sat::Lit;

/// An exclusion is a queen that, by unit propagation, keeps another square empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fit {
    n: usize,
    /// Exclusions that are attacks, and those that are not.
    agreeing: usize,
    contradicting: usize,
    /// Exclusions along diagonals, and how many there could be.
    on_diagonals: usize,
    diagonal_pairs: usize,
    /// How many exclusions there could be in all.
    attacking_pairs: usize,
    /// Squares that no unit clause decides, and those of them that exclude none that they attack.
    free: usize,
    silent: usize,
    /// The rows, or the columns, that are made to hold a queen.
    stated_lines: usize,
    /// Whether some "at least one" of squares is not within a line.
    has_crooked_clause: bool,
    /// Whether there are clauses whose meaning exclusions may not show.
    has_opaque_clauses: bool,
    is_direct: bool,
    /// Whether some helper excludes squares as only a square does.
    pub(crate) has_strays: bool,
    /// Whether such helpers also need a queen among them, so that they are part of the board.
    has_stray_line: bool,
    /// Whether unit clauses put a queen where none is given, or rule out an open square.
    pub(crate) states_another_puzzle: bool,
    /// Whether the comments of `export` say that this is the numbering.
    is_stated: bool,
}

impl Fit {
    pub(super) fn of(formula: &Translation, is_stated: bool, limit: &Limit) -> Result<Self, Stop> {
        let n = formula.n;
        let mut fit = Self {
            n,
            is_stated,
            is_direct: formula.is_direct(),
            ..Self::default()
        };
        let mut propagator = Propagator::shallow(formula, |_| true);
        let mut values = vec![None; formula.squares()];
        propagator
            .fixed
            .iter()
            .for_each(|lit| values[lit.var().index()] = Some(lit.is_positive()));
        let value = |square: Square| values[formula.queen_on(square).var().index()];
        let is_free = |square: &Square| value(*square).is_none();
        let excluded = |consequences: &[Lit]| {
            consequences
                .iter()
                .filter(|lit| !lit.is_positive())
                .filter_map(|&lit| formula.square_of(lit))
                .filter(is_free)
                .collect_vec()
        };

        let is_foreign = |square: Square| {
            value(square).is_some_and(|is_queen| {
                if is_queen {
                    !formula.problem.is_given(square)
                } else {
                    formula.is_possible(square)
                }
            })
        };
        fit.states_another_puzzle = Square::all(n).any(is_foreign);

        let lengths = Direction::ALL.map(|direction| {
            Square::all(n)
                .filter(is_free)
                .counts_by(|square| direction.index_of(square, n))
        });
        let pairs = |lengths: &[HashMap<usize, usize>]| {
            lengths
                .iter()
                .flat_map(HashMap::values)
                .map(|length| length * (length - 1))
                .sum()
        };
        (fit.attacking_pairs, fit.diagonal_pairs) = (
            pairs(&lengths),
            pairs(&lengths[Direction::Falling as usize..]),
        );
        for square in Square::all(n).filter(is_free) {
            limit.check()?;
            let before = fit.agreeing;
            for other in excluded(&propagator.consequences(formula.queen_on(square))) {
                match Direction::between(square, other, n) {
                    // A ladder or a group of bits has one value, whatever the clauses say.
                    Some(Direction::Row) if !fit.is_direct => {}
                    Some(direction) => {
                        fit.agreeing += 1;
                        fit.on_diagonals += usize::from(direction.is_diagonal());
                    }
                    None => fit.contradicting += 1,
                }
            }
            fit.free += 1;
            let attacks_any = || {
                Direction::ALL
                    .iter()
                    .zip(&lengths)
                    .filter(|&(&direction, _)| fit.is_direct || direction != Direction::Row)
                    .any(|(direction, lengths)| lengths[&direction.index_of(square, n)] > 1)
            };
            fit.silent += usize::from(fit.agreeing == before && attacks_any());
        }
        let mut needs_a_queen = |line: Line| {
            let empty = line
                .squares(n)
                .map(|square| !formula.queen_on(square))
                .collect_vec();
            let all_but = |spared: usize| {
                empty
                    .iter()
                    .enumerate()
                    .filter(move |&(place, _)| place != spared)
                    .map(|(_, &lit)| lit)
            };
            let mut free = line.squares(n).positions(|square| is_free(&square));
            line.squares(n).any(|square| value(square) == Some(true))
                || propagator.refutes(all_but(n))
                    && [free.next(), free.last()]
                        .into_iter()
                        .flatten()
                        .all(|spared| !propagator.refutes(all_but(spared)))
        };
        if fit.is_direct {
            fit.stated_lines = [Line::row, Line::column]
                .map(|line| (0..n).filter(|&index| needs_a_queen(line(index))).count())
                .into_iter()
                .max()
                .unwrap_or(0);
        }

        let mut strays = Vec::new();
        for helper in formula.helpers() {
            limit.check()?;
            let consequences = propagator.consequences(helper);
            if !is_straight(&excluded(&consequences), n) {
                let mut implied = consequences
                    .iter()
                    .filter(|&&lit| lit.is_positive() && formula.square_of(lit).is_some());
                let is_a_copy =
                    implied.any(|&square| propagator.consequences(square).contains(&helper));
                strays.extend((!is_a_copy).then_some(helper));
            }
        }
        fit.has_strays = !strays.is_empty();
        for clause in formula
            .clauses
            .iter()
            .take(formula.own_clauses)
            .filter(|clause| clause.len() > 1)
        {
            let squares = || clause.iter().filter_map(|&lit| formula.square_of(lit));
            let is_square_or_stray = |lit: &Lit| {
                lit.is_positive()
                    && (formula.square_of(*lit).is_some() || strays.binary_search(lit).is_ok())
            };
            fit.has_stray_line |= fit.has_strays
                && !formula.is_at_least_one(clause)
                && clause.iter().all(is_square_or_stray);
            match formula.is_at_least_one(clause) {
                true => fit.has_crooked_clause |= !is_straight(&squares().collect_vec(), n),
                false => {
                    fit.has_opaque_clauses |= clause.len() > 2
                        || clause.iter().any(|lit| lit.is_positive())
                        || squares().count() < 2
                }
            }
        }
        Ok(fit)
    }

    pub(crate) fn score(&self) -> i64 {
        (self.agreeing + self.stated_lines * self.n) as i64 - self.contradicting as i64
    }

    pub(super) fn rank(&self) -> (bool, i64) {
        (self.is_plausible(), self.score())
    }

    /// Nearly every square excludes others, and nearly all exclusions are attacks.
    pub(crate) fn is_convincing(&self) -> bool {
        10 * self.silent <= self.free
            && self.agreeing >= 3 * self.contradicting
            && (self.agreeing > 0 || self.stated_lines == self.n || self.is_stated)
    }

    /// Unit clauses decide every square, so any variables that have such clauses would fit as well.
    pub(crate) fn is_vacuous(&self) -> bool {
        self.free == 0 && !self.is_stated
    }

    /// A search can lay a few exclusions out as attacks whatever they mean, but not so many.
    pub(crate) fn is_dense(&self) -> bool {
        5 * self.agreeing >= self.attacking_pairs
    }

    /// The clauses speak of this board's lines.
    pub(crate) fn is_plausible(&self) -> bool {
        (2 * self.stated_lines > self.n || self.is_convincing()) && !self.has_stray_line
    }

    /// No other order of the same variables fits, but for turning the board. Exchanging two squares
    /// would already contradict more than this allows.
    pub(crate) fn is_pinned(&self) -> bool {
        self.is_direct
            && self.is_convincing()
            && self.contradicting < 2 * self.n
            && !self.has_crooked_clause
            && !self.has_strays
            && (!self.has_opaque_clauses || 3 * self.on_diagonals >= self.diagonal_pairs)
    }

    /// No other numbering needs to be tried.
    pub(crate) fn is_conclusive(&self) -> bool {
        let shows_every_attack =
            self.is_convincing() && !self.has_strays && self.on_diagonals == self.diagonal_pairs;
        self.contradicting == 0 && (self.is_pinned() || !self.is_direct && shows_every_attack)
    }
}

fn is_straight(squares: &[Square], n: usize) -> bool {
    Direction::ALL.into_iter().any(|direction| {
        squares
            .iter()
            .map(|&square| direction.index_of(square, n))
            .all_equal()
    })
}
