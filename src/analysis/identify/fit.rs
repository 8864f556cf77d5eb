//! Measures how well a numbering fits a formula: whether the clauses then match the rules' groups
//! and attacks.
//!
//! A wrong order of the squares has a signature that a student's mistakes rarely have. It hides
//! some attacks, and it shows equally many exclusions that are not attacks.

use itertools::Itertools;

use super::propagate::Propagator;
use super::translation::Translation;
use crate::limit::{Flow, Limit, Stop};
use crate::problem::{Rule, Shape, Square};
use crate::sat::Lit;

/// The evidence for and against a numbering.
///
/// An *exclusion* is a piece that keeps another square empty by unit propagation. An attack or a
/// clause is *crossing* if it lies neither within one row nor within one column. Only crossing ones
/// determine the order of the lines.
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
    /// The clauses between rows that do not translate into squares under an order or log numbering.
    /// Any formula with a variable for each square can be read as an order model, but most of its
    /// clauses are then of this kind.
    unexplained_clauses: usize,
    /// The squares that unit clauses decide differently from the puzzle.
    pub(super) false_units: usize,
    /// The crossing attacks among open squares. The next field counts those that are not
    /// exclusions.
    attacks: usize,
    hidden_attacks: usize,
    /// The open squares that occur in something that agrees with the rules. The next two fields
    /// count those in something crossing, and those in an "at least one" clause.
    mentioned: usize,
    crossed: usize,
    offered: usize,
    /// Whether there are clauses with auxiliary variables, whose meaning exclusions may not show.
    is_opaque: bool,
    /// Whether an auxiliary variable excludes squares in a way that only a square would.
    has_strays: bool,
    has_auxiliaries: bool,
    is_direct: bool,
    /// Whether a search found the numbering. A search can arrange a few exclusions as attacks,
    /// whatever they really mean.
    is_made_to_fit: bool,
}

/// What the clauses say about each square.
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
            let is_given = formula.problem.is_given(square);
            let is_possible = formula.is_possible(square);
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
        let geometry = formula.problem.geometry();
        let index = |square| formula.queen_on(square).var().index();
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
                // In an order or log model, a row has one column whatever the clauses say.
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
            // A clause of a real model bounds a group from one side, or lists the squares of a
            // group that one piece leaves free.
            let denied = clause.iter().filter(|lit| !lit.is_positive()).count();
            // If a true variable means an empty square, the clauses bound the groups from the wrong
            // side.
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

    /// Whether the numbering is good enough to judge by. The clauses must mention nearly every
    /// square and mostly agree with the rules, or must put each square in some "at least one"
    /// clause.
    pub(crate) fn speaks_of_the_rules(&self) -> bool {
        let mostly_agree =
            10 * self.mentioned >= 9 * self.open && self.agreeing >= 3 * self.contradicting();
        self.agreeing > 0
            && (mostly_agree
                || 2 * self.offered > self.open && self.agreeing >= 3 * self.false_clauses)
    }

    /// Whether every other order of the squares would fit worse, except for rotations and
    /// reflections.
    pub(crate) fn is_plausible(&self) -> bool {
        // Swapping two squares makes the fit worse by more than this. Swapping two bits of a row
        // may not.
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

    /// Whether the fit is too good to be chance. A few variables of any formula fit a small board,
    /// so more than that is needed, or a complete model that nothing contradicts. A unit clause that
    /// the puzzle does not explain may be a blocked square under another numbering.
    pub(crate) fn is_no_accident(&self) -> bool {
        const FEW: usize = 40;
        let least = if self.is_made_to_fit {
            FEW.max(self.open * self.n / 2)
        } else {
            FEW
        };
        let is_whole_model =
            self.open == self.floor && self.offered == self.open && self.hidden_attacks == 0;
        self.agreeing >= least || is_whole_model && self.is_flawless() && self.false_units == 0
    }

    /// Whether the numbering explains every variable, and there is no evidence against it. A puzzle
    /// may offer no further evidence.
    pub(super) fn explains_all(&self) -> bool {
        self.is_flawless() && !self.has_auxiliaries
    }

    /// Whether there is no evidence against the numbering.
    pub(super) fn is_flawless(&self) -> bool {
        self.contradicting() == 0 && !self.has_strays
    }

    /// Whether the fit is so good that no other numbering needs to be tried.
    pub(crate) fn is_conclusive(&self) -> bool {
        // Counting the columns from 0 instead of 1 preserves every attack. Only unit clauses reveal
        // the difference.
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

/// Whether an auxiliary variable behaves like a square. A real auxiliary variable serves one group,
/// unless it is a copy of a square.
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
