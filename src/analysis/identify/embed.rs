//! Assigns variables to squares, so that any two variables that exclude each other attack each
//! other.
//!
//! This is a subgraph isomorphism problem, which is solved by forward checking. Squares in the
//! middle of the board attack the most squares. So the variables with the most neighbours have the
//! fewest possible places, and are assigned first.

use std::cmp::Reverse;

use itertools::Itertools;

use super::propagate::Propagator;
use super::translation::Translation;
use crate::limit::Limit;
use crate::problem::{Direction, Square};

/// If the search needs more than a few tries for each variable, it will not succeed.
const SPARE_STEPS: usize = 20_000;

/// Returns the square of each variable. `formula` must have the variables on `squares`, in any
/// order.
pub(super) fn find(
    formula: &Translation,
    squares: &[Square],
    limit: &Limit,
) -> Option<Vec<Square>> {
    let mut index_of = vec![None; formula.squares()];
    squares.iter().enumerate().for_each(|(index, &square)| {
        index_of[formula.queen_on(square).var().index()] = Some(index)
    });
    let on_lines = |square: Square| {
        let in_line = Direction::ALL
            .into_iter()
            .flat_map(|direction| direction.line_through(square, formula.n).squares(formula.n));
        in_line
            .filter(|&other| other != square)
            .filter_map(|other| index_of[formula.queen_on(other).var().index()])
            .map(|index| index as u32)
            .collect_vec()
    };
    let neighbours = neighbours(formula, squares, &index_of, limit)?;
    let attacked = squares.iter().map(|&square| on_lines(square)).collect_vec();
    let mut search = Embedding {
        squares,
        neighbours: &neighbours,
        attacked: &attacked,
        domains: vec![None; squares.len()],
        places: vec![None; squares.len()],
        is_taken: vec![false; squares.len()],
    };
    search.run(limit)?;
    search
        .places
        .into_iter()
        .map(|place| Some(squares[place? as usize]))
        .collect()
}

/// For each variable, those that it excludes or shares an at-least-one clause with.
fn neighbours(
    formula: &Translation,
    squares: &[Square],
    index_of: &[Option<usize>],
    limit: &Limit,
) -> Option<Vec<Vec<u32>>> {
    let mut neighbours = vec![Vec::new(); squares.len()];
    let index = |lit: &crate::sat::Lit| *index_of.get(lit.var().index())?;
    let mut join = |a: usize, b: usize| {
        neighbours[a].push(b as u32);
        neighbours[b].push(a as u32);
    };
    let mut propagator = Propagator::shallow(formula, |_| true);
    for (own, &square) in squares.iter().enumerate() {
        limit.check().ok()?;
        let excluded = propagator
            .consequences(formula.queen_on(square))
            .into_iter()
            .filter(|lit| !lit.is_positive())
            .filter_map(|lit| index(&lit))
            .collect_vec();
        if excluded.len() > 4 * formula.n {
            return None;
        }
        excluded.into_iter().for_each(|other| join(own, other));
    }
    let lines = formula.clauses.iter().filter(|clause| {
        (2..=formula.n).contains(&clause.len()) && formula.is_at_least_one(clause)
    });
    for line in lines.unique().take(6 * formula.n) {
        line.iter()
            .filter_map(index)
            .array_combinations()
            .for_each(|[a, b]| join(a, b));
    }
    Some(
        neighbours
            .into_iter()
            .map(|list| list.into_iter().sorted_unstable().dedup().collect())
            .collect(),
    )
}

/// The squares where a variable may go; `None` until a neighbour is placed.
type Domain = Option<Vec<u32>>;

struct Embedding<'a> {
    squares: &'a [Square],
    neighbours: &'a [Vec<u32>],
    attacked: &'a [Vec<u32>],
    domains: Vec<Domain>,
    places: Vec<Option<u32>>,
    is_taken: Vec<bool>,
}

struct Choice {
    variable: usize,
    untried: Vec<u32>,
    narrowed: Vec<(usize, Domain)>,
}

impl Embedding<'_> {
    fn run(&mut self, limit: &Limit) -> Option<()> {
        let mut choices: Vec<Choice> = Vec::new();
        let mut is_consistent = true;
        for _ in 0..4 * self.squares.len() + SPARE_STEPS {
            limit.check().ok()?;
            if is_consistent {
                let Some(choice) = self.choose() else {
                    return Some(());
                };
                choices.push(choice);
            }
            let choice = choices.last_mut()?;
            self.take_back(choice);
            is_consistent = match choice.untried.pop() {
                Some(square) => self.place(choice, square),
                None => choices.pop().is_none(),
            };
        }
        None
    }

    fn can_take(&self, variable: usize, square: u32) -> bool {
        !self.is_taken[square as usize]
            && self.attacked[square as usize].len() >= self.neighbours[variable].len()
    }

    fn choose(&self) -> Option<Choice> {
        let open = (0..self.squares.len()).filter(|&variable| self.places[variable].is_none());
        let variable = open.min_by_key(|&variable| {
            (
                self.domains[variable].as_ref().map_or(usize::MAX, Vec::len),
                Reverse(self.neighbours[variable].len()),
            )
        })?;
        let mut untried = self.domains[variable]
            .clone()
            .unwrap_or_else(|| (0..self.squares.len() as u32).collect());
        untried.retain(|&square| self.can_take(variable, square));
        untried.sort_by_key(|&square| Reverse(self.attacked[square as usize].len()));
        Some(Choice {
            variable,
            untried,
            narrowed: Vec::new(),
        })
    }

    /// Places a variable. Returns false if some neighbour has no square left.
    fn place(&mut self, choice: &mut Choice, square: u32) -> bool {
        (self.places[choice.variable], self.is_taken[square as usize]) = (Some(square), true);
        for other in self.neighbours[choice.variable]
            .iter()
            .map(|&other| other as usize)
            .filter(|&other| self.places[other].is_none())
        {
            let before = self.domains[other]
                .as_ref()
                .unwrap_or(&self.attacked[square as usize]);
            let fits = |&place: &u32| {
                self.can_take(other, place)
                    && self.squares[place as usize].in_line_with(self.squares[square as usize])
            };
            let after = before.iter().copied().filter(fits).collect_vec();
            if after.is_empty() {
                return false;
            }
            if self.domains[other]
                .as_ref()
                .is_none_or(|before| after.len() < before.len())
            {
                choice
                    .narrowed
                    .push((other, self.domains[other].replace(after)));
            }
        }
        true
    }

    fn take_back(&mut self, choice: &mut Choice) {
        if let Some(square) = self.places[choice.variable].take() {
            self.is_taken[square as usize] = false;
        }
        choice
            .narrowed
            .drain(..)
            .for_each(|(other, domain)| self.domains[other] = domain);
    }
}
