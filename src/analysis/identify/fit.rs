//! How well a numbering fits a formula: whether its clauses then speak of the rules' groups and attacks.
//!
//! A wrong order of the squares has a mark that mistakes rarely have: it hides attacks, and it shows
//! as many exclusions that are none.

use itertools::Itertools;

use super::propagate::Propagator;
use super::translation::Translation;
use crate::limit::{Flow, Limit, Stop};
use crate::problem::{Rule, Shape, Square};
use crate::sat::Lit;

/// An exclusion is a piece that, by unit propagation, keeps another square empty. An attack or a clause
/// is crossing if it stays within no row and no column: only those fix the order of the lines.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fit {
    n: usize,
    /// The squares of the board that are not walls.
    floor: usize,
    /// The squares that the puzzle or the formula leaves open.
    open: usize,
    /// Exclusions that are attacks, and clauses of squares that stay within a group.
    agreeing: usize,
    false_attacks: usize,
    false_clauses: usize,
    /// Clauses between rows that a ladder or a group of bits does not turn into squares. Any formula with a
    /// variable for each square can be read as ladders, but then most of its clauses are like this.
    unexplained_clauses: usize,
    /// Squares that unit clauses decide otherwise than the puzzle does.
    pub(super) false_units: usize,
    /// The crossing attacks among open squares, and those of them that are no exclusions.
    attacks: usize,
    hidden_attacks: usize,
    /// The open squares of which something agreeing speaks; something crossing; an "at least one".
    mentioned: usize,
    crossed: usize,
    offered: usize,
    /// Whether there are clauses with auxiliary variables, whose meaning exclusions may not show.
    is_opaque: bool,
    /// Whether an auxiliary variable excludes squares as only a square does.
    has_strays: bool,
    has_auxiliaries: bool,
    is_direct: bool,
    /// A search can lay a few exclusions out as attacks, whatever they mean.
    is_made_to_fit: bool,
}

/// What is said of each square.
#[derive(Clone, Copy, Default)]
struct Marks {
    is_open: bool,
    is_mentioned: bool,
    is_crossed: bool,
    is_offered: bool,
}

impl Fit {
    pub(super) fn of(
        formula: &Translation,
        is_made_to_fit: bool,
        limit: &Limit,
    ) -> Result<Self, Stop> {
        let mut fit = Self {
            n: formula.n,
            floor: formula.squares() - formula.problem.walls().len(),
            is_direct: formula.is_direct(),
            is_made_to_fit,
            ..Self::default()
        };
        let mut propagator = Propagator::shallow(formula, |_| true);
        let mut marks = vec![
            Marks {
                is_open: true,
                ..Marks::default()
            };
            formula.squares()
        ];
        for (&lit, square) in propagator
            .fixed
            .iter()
            .filter_map(|lit| Some((lit, formula.square_of(*lit)?)))
        {
            let (is_given, is_possible) = (
                formula.problem.is_given(square),
                formula.is_possible(square),
            );
            marks[lit.var().index()].is_open = is_possible && !is_given;
            fit.false_units += usize::from(if lit.is_positive() {
                !is_given
            } else {
                is_possible
            });
        }
        fit.weigh_exclusions(formula, &mut propagator, &mut marks, limit)?;
        fit.weigh_clauses(formula, &mut marks, limit)?;
        for auxiliary in formula.auxiliaries() {
            limit.check()?;
            fit.has_auxiliaries = true;
            fit.has_strays = fit.has_strays || is_stray(auxiliary, formula, &mut propagator);
        }
        for marks in marks.iter().filter(|marks| marks.is_open) {
            fit.open += 1;
            fit.mentioned += usize::from(marks.is_mentioned);
            fit.crossed += usize::from(marks.is_crossed);
            fit.offered += usize::from(marks.is_offered);
        }
        Ok(fit)
    }

    fn weigh_exclusions(
        &mut self,
        formula: &Translation,
        propagator: &mut Propagator<'_>,
        marks: &mut [Marks],
        limit: &Limit,
    ) -> Flow {
        let (geometry, index) = (formula.problem.geometry(), |square| {
            formula.queen_on(square).var().index()
        });
        let mut attacked_by = vec![None; marks.len()];
        for square in formula.problem.size().squares() {
            limit.check()?;
            if !marks[index(square)].is_open {
                continue;
            }
            let crosses = |other: Square| other.row != square.row && other.col != square.col;
            for rule in geometry
                .rules
                .list()
                .iter()
                .filter(|rule| rule.at_most <= 1)
            {
                geometry.groups_through(&rule.shape, square, |group| {
                    for other in geometry.squares_of(&rule.shape, group) {
                        let is_new = attacked_by[index(other)].replace(square) != Some(square);
                        let counts =
                            usize::from(is_new && marks[index(other)].is_open && crosses(other));
                        (self.attacks, self.hidden_attacks) =
                            (self.attacks + counts, self.hidden_attacks + counts);
                    }
                });
            }
            for other in excluded(&propagator.consequences(formula.queen_on(square)), formula) {
                // A ladder or a group of bits has one value, whatever the clauses say.
                if !marks[index(other)].is_open || !formula.is_direct() && other.row == square.row {
                } else if attacked_by[index(other)] == Some(square) {
                    self.agreeing += 1;
                    self.hidden_attacks -= usize::from(crosses(other));
                    marks[index(square)].is_mentioned = true;
                    marks[index(square)].is_crossed |= crosses(other);
                } else {
                    self.false_attacks += 1;
                }
            }
        }
        Ok(())
    }

    fn weigh_clauses(&mut self, formula: &Translation, marks: &mut [Marks], limit: &Limit) -> Flow {
        let is_exclusion =
            |clause: &[Lit]| clause.len() == 2 && clause.iter().all(|lit| !lit.is_positive());
        for clause in formula
            .clauses
            .iter()
            .take(formula.own_clauses)
            .filter(|clause| clause.len() > 1)
        {
            if clause.iter().any(|&lit| formula.square_of(lit).is_none()) {
                self.is_opaque = true;
                self.unexplained_clauses += usize::from(formula.links_parts_of_rows(clause));
                continue;
            } else if is_exclusion(clause) {
                continue;
            }
            limit.check()?;
            let squares = clause
                .iter()
                .filter_map(|&lit| formula.square_of(lit))
                .collect_vec();
            let rule = formula
                .problem
                .geometry()
                .common_group(&squares)
                .map(|(rule, _)| rule);
            let shape = rule.map(|rule| &rule.shape);
            // A clause of a model bounds a group from one side, or says what one piece leaves of a group.
            let denied = clause.iter().filter(|lit| !lit.is_positive()).count();
            // If a true variable means an empty square, the clauses bound the groups from the wrong side.
            let is_one_sided = if denied == 0 {
                clause.len() > 2 || formula.is_true_in_all_solutions(clause)
            } else {
                denied == clause.len() && rule.is_some_and(|rule| rule.at_most != Rule::UNBOUNDED)
            };
            let is_in_group = is_one_sided && shape.is_some_and(|shape| *shape != Shape::Board);
            if !is_in_group && (denied > 1 || !formula.is_true_in_all_solutions(clause)) {
                self.false_clauses += usize::from(shape != Some(&Shape::Board));
                continue;
            }
            let crosses = !squares.iter().map(|square| square.row).all_equal()
                && !squares.iter().map(|square| square.col).all_equal();
            self.agreeing += 1;
            for lit in clause {
                let marks = &mut marks[lit.var().index()];
                marks.is_mentioned = true;
                marks.is_crossed |= crosses;
                marks.is_offered |= formula.is_at_least_one(clause);
            }
        }
        Ok(())
    }

    pub(crate) fn score(&self) -> i64 {
        (self.agreeing + self.offered) as i64 - self.contradicting() as i64
    }

    fn contradicting(&self) -> usize {
        self.false_attacks + self.false_clauses
    }

    /// The reading is worth judging by: the clauses speak of nearly every square, and mostly agree, or
    /// they offer each to some group.
    pub(crate) fn speaks_of_the_rules(&self) -> bool {
        let mostly_agree =
            10 * self.mentioned >= 9 * self.open && self.agreeing >= 3 * self.contradicting();
        self.agreeing > 0
            && (mostly_agree
                || 2 * self.offered > self.open && self.agreeing >= 3 * self.false_clauses)
    }

    /// Another order of the squares would fit worse, unless it turns the board or changes nothing.
    pub(crate) fn is_plausible(&self) -> bool {
        // Exchanging two squares does more harm than this. Exchanging two bits of a row may not.
        let slack = if self.is_direct {
            self.open / self.n
        } else {
            0
        };
        let shows_the_attacks =
            self.attacks > 0 && self.hidden_attacks <= slack && self.false_attacks <= self.agreeing;
        let shows_little_else = self.false_attacks <= slack && 2 * self.false_clauses <= self.n;
        let hides_no_order =
            2 * self.crossed >= self.open || !self.is_opaque && self.contradicting() == 0;
        self.speaks_of_the_rules()
            && self.is_no_accident()
            && !self.has_strays
            && 10 * self.unexplained_clauses <= self.agreeing
            && (shows_the_attacks
                || shows_little_else && hides_no_order && self.mentioned == self.open)
    }

    /// A few variables of any formula fit a small board. It takes more than that, or a whole model.
    pub(crate) fn is_no_accident(&self) -> bool {
        const FEW: usize = 40;
        let least = if self.is_made_to_fit {
            FEW.max(self.open * self.n / 2)
        } else {
            FEW
        };
        let is_whole_model =
            self.open == self.floor && self.offered == self.open && self.hidden_attacks == 0;
        self.agreeing >= least || is_whole_model && self.is_flawless()
    }

    /// It has a meaning for every variable, and nothing speaks against it. A puzzle may leave no more evidence.
    pub(super) fn explains_all(&self) -> bool {
        self.is_flawless() && !self.has_auxiliaries
    }

    /// Nothing speaks against it.
    pub(super) fn is_flawless(&self) -> bool {
        self.contradicting() == 0 && !self.has_strays
    }

    /// No other numbering needs to be tried.
    pub(crate) fn is_conclusive(&self) -> bool {
        // Counting the columns from 0 instead of 1 keeps every attack, and only unit clauses show it.
        let may_be_shifted = !self.is_direct && self.false_units > 0;
        self.is_plausible()
            && self.is_flawless()
            && !may_be_shifted
            && (self.hidden_attacks == 0 || self.mentioned == self.open && self.false_units == 0)
    }
}

fn excluded(consequences: &[Lit], formula: &Translation) -> Vec<Square> {
    let denied = consequences.iter().filter(|lit| !lit.is_positive());
    denied.filter_map(|&lit| formula.square_of(lit)).collect()
}

/// An auxiliary variable serves one group, unless it is a copy of a square.
fn is_stray(auxiliary: Lit, formula: &Translation, propagator: &mut Propagator<'_>) -> bool {
    let consequences = propagator.consequences(auxiliary);
    let squares = excluded(&consequences, formula);
    let mut implied = consequences
        .iter()
        .filter(|&&lit| lit.is_positive() && formula.square_of(lit).is_some());
    squares.len() > 1
        && formula.problem.geometry().common_group(&squares).is_none()
        && !implied.any(|&square| propagator.consequences(square).contains(&auxiliary))
}
