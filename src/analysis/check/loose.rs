//! Finds out whether a formula accepts a board that is not a solution, and which bounds it
//! enforces.
//!
//! Each bound is proved by the cheapest method that works: unit propagation, then counting, and
//! then a SAT solver that is asked to break the bound. Counting matters because a bound such as "at
//! most one in a row" can follow from the others only by the pigeonhole principle, which a SAT
//! solver needs far too long to prove.

use std::collections::VecDeque;
use std::time::Duration;

use itertools::Itertools;

use super::bounds::{Bound, Side};
use super::counterexample::{Counterexample, SIDE_QUESTION};
use crate::analysis::identify::{Propagator, Translation};
use crate::limit::{Flow, Limit};
use crate::problem::{Shape, Square};
use crate::sat::solver::Solver;
use crate::sat::{BoundEncoder, Cnf, Lit, Sink, Var};
use crate::words::counted;

/// If a bound has more unproved cases than this, it is almost certainly missing, and one of the
/// first cases will show that.
const MAX_GAPS: usize = 500_000;

/// One case that the formula is not yet known to enforce. A group is identified by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Gap {
    Shared(Square, Square, usize),
    TooFew(usize),
    TooMany(usize),
    Given(Square),
    Blocked(Square),
}

/// A board that the formula accepts, although it is not a solution.
#[derive(Clone, Debug)]
pub(crate) struct BadBoard {
    pub(crate) queens: Vec<Square>,
    pub(crate) blamed: Vec<Square>,
    /// A description of the missing constraint.
    pub(crate) gap: String,
}

/// What is known about one bound, or about the pre-placed pieces and blocked squares.
#[derive(Default)]
struct State<'a> {
    bound: Option<Bound<'a>>,
    /// The squares of each of the rule's groups, by number.
    groups: Vec<Vec<Square>>,
    gaps: VecDeque<Gap>,
    /// Whether `gaps` lists all unproved cases.
    is_listed: bool,
    breach: Option<BadBoard>,
}

impl State<'_> {
    fn is_obeyed(&self) -> Option<bool> {
        match self.breach {
            Some(_) => Some(false),
            None => (self.is_listed && self.gaps.is_empty()).then_some(true),
        }
    }

    fn is_open(&self) -> bool {
        self.breach.is_none() && !self.gaps.is_empty()
    }

    fn is(&self, side: Side, value: usize) -> bool {
        self.bound
            .is_some_and(|bound| (bound.side, bound.value()) == (side, value))
    }

    fn variables(&self, group: usize, formula: &Translation) -> Vec<Lit> {
        self.groups[group]
            .iter()
            .map(|&square| formula.queen_on(square))
            .collect()
    }

    /// Returns the literals that break the bound in this case, or `None` if there are many ways to
    /// break it.
    fn literals(&self, gap: Gap, formula: &Translation) -> Option<Vec<Lit>> {
        Some(match gap {
            Gap::Shared(a, b, _) => vec![formula.queen_on(a), formula.queen_on(b)],
            Gap::TooFew(group) if self.is(Side::AtLeast, 1) => self
                .variables(group, formula)
                .into_iter()
                .map(|lit| !lit)
                .collect(),
            Gap::TooFew(_) | Gap::TooMany(_) => return None,
            Gap::Given(square) => vec![!formula.queen_on(square)],
            Gap::Blocked(square) => vec![formula.queen_on(square)],
        })
    }

    /// If the sorted `queens` break the bound in this case, returns the pieces that cause it.
    fn culprits(&self, gap: Gap, queens: &[Square]) -> Option<Vec<Square>> {
        let holds = |square: &Square| queens.binary_search(square).is_ok();
        let within = |group: usize| {
            self.groups[group]
                .iter()
                .copied()
                .filter(holds)
                .collect_vec()
        };
        let value = self.bound.map_or(0, Bound::value);
        match gap {
            Gap::Shared(a, b, _) => (holds(&a) && holds(&b)).then(|| vec![a, b]),
            Gap::TooFew(group) => (within(group).len() < value).then(Vec::new),
            Gap::TooMany(group) => Some(within(group)).filter(|crowd| crowd.len() > value),
            Gap::Given(square) => (!holds(&square)).then(Vec::new),
            Gap::Blocked(square) => holds(&square).then(|| vec![square]),
        }
    }

    fn words(&self, gap: Gap, formula: &Translation) -> String {
        let geometry = formula.problem.geometry();
        let rules = formula.problem.rules();
        let piece = rules.piece().name();
        let rule = self.bound.map(|bound| bound.rule);
        let name = |group| {
            rule.map(|rule| geometry.name_of(rule, group))
                .unwrap_or_default()
        };
        let pieces = match self.bound.map_or(1, Bound::value) {
            1 => format!("a {piece}"),
            value => counted(value, piece),
        };
        let words = match (gap, rule.map(|rule| &rule.shape)) {
            (Gap::Shared(a, b, _), Some(Shape::Line(way))) => {
                format!("nothing stops {a} and {b} from sharing a {}", way.noun())
            }
            (Gap::Shared(a, b, _), Some(Shape::Leap(..))) => {
                format!("nothing stops {a} and {b} from standing together")
            }
            (Gap::Shared(a, b, group), _) => {
                format!("nothing stops {a} and {b} from sharing {}", name(group))
            }
            (Gap::TooFew(group), _) => format!("nothing makes {} hold {pieces}", name(group)),
            (Gap::TooMany(group), _) => format!(
                "nothing stops {} from holding more than {pieces}",
                name(group)
            ),
            (Gap::Given(square), _) => format!("nothing puts the pre-placed {piece} on {square}"),
            (Gap::Blocked(square), _) if geometry.is_wall(square) => {
                format!("nothing keeps a {piece} off the wall {square}")
            }
            (Gap::Blocked(square), _) => {
                format!("nothing keeps a {piece} off the blocked square {square}")
            }
        };
        match rule.filter(|_| !geometry.is_default()) {
            Some(rule) => format!("{words} (rule '{}')", rule.name),
            None => words,
        }
    }
}

pub(super) struct Enforcement<'a> {
    formula: &'a Translation,
    /// One state for each of [`Bound::all`], and a last state for the pre-placed pieces and blocked
    /// squares.
    states: Vec<State<'a>>,
    /// The pairs that only a solver could prove impossible, each with the position of its state.
    harmless: Vec<(usize, Gap)>,
}

impl<'a> Enforcement<'a> {
    pub(super) fn new(formula: &'a Translation, limit: &Limit) -> Self {
        let geometry = formula.problem.geometry();
        let state = |bound: Bound<'a>| {
            let mut groups = vec![Vec::new(); geometry.numbers(&bound.rule.shape)];
            for group in geometry.whole_groups(bound.rule) {
                groups[group.number] = group.members;
            }
            State {
                bound: Some(bound),
                groups,
                ..State::default()
            }
        };
        let states = Bound::all(&geometry.rules)
            .map(state)
            .chain([State::default()])
            .collect();
        let mut known = Self {
            formula,
            states,
            harmless: Vec::new(),
        };
        if known.list_gaps(limit).is_ok() {
            known
                .states
                .iter_mut()
                .for_each(|state| state.is_listed = state.gaps.len() < MAX_GAPS);
        }
        known
    }

    /// Lists the cases that unit propagation does not settle.
    fn list_gaps(&mut self, limit: &Limit) -> Flow {
        let formula = self.formula;
        let problem = &self.formula.problem;
        let add = |state: &mut State<'_>, gap: Gap, propagator: &mut Propagator<'_>| {
            if state.gaps.len() < MAX_GAPS
                && !state
                    .literals(gap, formula)
                    .is_some_and(|breach| propagator.refutes(breach))
            {
                state.gaps.push_back(gap);
            }
        };
        limit.check()?;
        let mut propagator = Propagator::new(formula, |_| true);
        for state in &mut self.states {
            let groups = || state.groups.iter().positions(|squares| !squares.is_empty());
            let gaps = match state.bound {
                None => problem
                    .queens()
                    .iter()
                    .copied()
                    .map(Gap::Given)
                    .chain(
                        problem
                            .blocked_squares()
                            .chain(problem.walls().iter().copied())
                            .map(Gap::Blocked),
                    )
                    .collect(),
                Some(bound) if bound.side == Side::AtLeast => groups().map(Gap::TooFew).collect(),
                Some(bound) if bound.value() == 1 => Vec::new(),
                Some(bound) => groups()
                    .filter(|&group| state.groups[group].len() > bound.value())
                    .map(Gap::TooMany)
                    .collect_vec(),
            };
            gaps.into_iter()
                .for_each(|gap| add(state, gap, &mut propagator));
            limit.check()?;
        }
        drop(propagator);

        // On a small board, two queens often leave some row without a square. That is a
        // coincidence, and does not mean that the formula has the rule.
        let mut propagator = Propagator::new(formula, |clause| {
            clause.len() < 2 || !formula.is_at_least_one(clause)
        });
        for first in problem.size().squares() {
            limit.check()?;
            propagator.supposing([formula.queen_on(first)], |propagator| {
                for state in &mut self.states {
                    let Some(bound) = state.bound.filter(|_| state.is(Side::AtMost, 1)) else {
                        continue;
                    };
                    problem
                        .geometry()
                        .groups_through(&bound.rule.shape, first, |group| {
                            let later =
                                state.groups[group].partition_point(|&square| square <= first);
                            for position in later..state.groups[group].len() {
                                let second = state.groups[group][position];
                                if !propagator.is_true(!formula.queen_on(second)) {
                                    add(state, Gap::Shared(first, second, group), propagator);
                                }
                            }
                        });
                }
            });
        }
        Ok(())
    }

    /// For each of [`Bound::all`], whether every accepted board satisfies it.
    pub(super) fn obeyed(&self) -> Vec<Option<bool>> {
        self.states
            .iter()
            .filter(|state| state.bound.is_some())
            .map(State::is_obeyed)
            .collect()
    }

    /// Returns the positions of the states. Those that counting cannot prove come first.
    fn in_turn(&self) -> Vec<usize> {
        let rank = |&position: &usize| match self.states[position].bound {
            Some(Bound {
                side: Side::AtLeast,
                ..
            }) => (0, position),
            Some(Bound { rule, .. }) if rule.at_least > 0 => (2, self.states.len() - position),
            _ => (1, position),
        };
        (0..self.states.len()).sorted_by_key(rank).collect()
    }

    /// Whether it is known if the formula is too loose.
    pub(super) fn is_decided(&self) -> bool {
        !matches!(self.bad_board(), Counterexample::Undecided(_))
    }

    pub(super) fn bad_board(&self) -> Counterexample<BadBoard> {
        let problem = &self.formula.problem;
        let names = |known| {
            let those = self
                .states
                .iter()
                .filter(|state| state.is_obeyed() == known);
            let words = |state: &State<'_>| match state.bound {
                Some(bound) => Some(bound.words(problem.rules())),
                None => (!problem.is_plain() || !problem.walls().is_empty())
                    .then(|| "the pre-placed pieces and blocked squares".to_owned()),
            };
            those.filter_map(words).join("; ")
        };
        let breach = self
            .in_turn()
            .into_iter()
            .find_map(|position| self.states[position].breach.clone());
        match (breach, names(Some(true)), names(None)) {
            (Some(bad), ..) => Counterexample::Found(bad),
            (None, _, open) if open.is_empty() => Counterexample::Absent,
            (None, proved, _) if proved.is_empty() => {
                Counterexample::Undecided("time ran out before any rule was proved".to_owned())
            }
            (None, proved, open) => Counterexample::Undecided(format!(
                "these rules are proved: {proved}. Time ran out for these: {open}"
            )),
        }
    }

    /// Proves bounds by counting. A queen in each row gives at least n queens, and at most one in
    /// each column gives at most n. With exactly n queens, no row has two and no column is empty.
    /// The same argument works for any two rules that divide the board.
    fn close_by_counting(&mut self) {
        let geometry = self.formula.problem.geometry();
        let kept = self
            .states
            .iter()
            .filter(|state| state.is_obeyed() == Some(true))
            .filter_map(|state| state.bound);
        let (lower, upper): (Vec<_>, Vec<_>) = kept
            .filter(|bound| bound.rule.shape.is_partition())
            .partition(|bound| bound.side == Side::AtLeast);
        let total = |bound: &Bound<'_>| {
            bound
                .value()
                .saturating_mul(geometry.parts(&bound.rule.shape))
        };
        for (least, most) in lower
            .iter()
            .cartesian_product(&upper)
            .filter(|(least, most)| total(least) >= total(most))
        {
            for state in &mut self.states {
                if state
                    .bound
                    .is_some_and(|own| own.rule == least.rule || own.rule == most.rule)
                {
                    state.gaps.clear();
                    state.is_listed = true;
                }
            }
        }
    }

    /// Decides the remaining bounds with a solver. They take turns of growing length, so that one
    /// hard bound cannot use up the time of an easy one.
    pub(super) fn settle(&mut self, limit: &Limit) {
        let mut limit = limit.clone();
        let mut turn = Duration::from_millis(250);
        self.close_by_counting();
        while self.states.iter().any(State::is_open) && !limit.is_reached() {
            for position in self.in_turn() {
                if self.states[position].is_open() {
                    self.try_to_break(position, &limit.within(turn));
                    self.close_by_counting();
                    limit = limit.within(
                        self.states[position]
                            .breach
                            .as_ref()
                            .map(|_| 2 * SIDE_QUESTION),
                    );
                }
            }
            turn = turn.saturating_mul(4);
        }
    }

    fn try_to_break(&mut self, position: usize, limit: &Limit) {
        let formula = self.formula;
        let mut solver = formula.solver(limit);
        let mut variables = formula.variables();
        for state in self
            .states
            .iter()
            .filter(|state| state.is(Side::AtLeast, 1) && state.is_obeyed() == Some(true))
        {
            for group in state.groups.iter().positions(|squares| !squares.is_empty()) {
                solver.clause(&state.variables(group, formula));
            }
        }
        while let Some(&gap) = self.states[position]
            .gaps
            .front()
            .filter(|_| !limit.is_reached())
        {
            let state = &self.states[position];
            let breach = state.literals(gap, formula).unwrap_or_else(|| {
                let selector = Var::from_index(variables).is(true);
                let selected = &mut Selected {
                    solver: &mut solver,
                    selector,
                };
                let cnf = &mut Cnf::new(selected, variables + 1);
                let value = state.bound.map_or(0, Bound::value);
                match gap {
                    Gap::TooFew(group) => BoundEncoder::default().at_most(
                        value - 1,
                        &state.variables(group, formula),
                        cnf,
                    ),
                    Gap::TooMany(group) => BoundEncoder::default().at_least(
                        value + 1,
                        &state.variables(group, formula),
                        cnf,
                    ),
                    _ => {}
                }
                variables += 1 + cnf.size().auxiliaries as usize;
                vec![selector]
            });
            match solver.solve_assuming(&breach) {
                Ok(true) => return self.learn_from(&formula.queens(&solver)),
                Ok(false)
                    if matches!(gap, Gap::Shared(..))
                        && state.bound.is_some_and(|bound| bound.rule.at_least == 0) =>
                {
                    self.harmless.push((position, gap))
                }
                Ok(false) => {}
                Err(_) => return,
            }
            self.states[position].gaps.pop_front();
        }
    }

    /// Records a wrong board for every bound that it breaks.
    fn learn_from(&mut self, queens: &[Square]) {
        for state in self
            .states
            .iter_mut()
            .filter(|state| state.breach.is_none())
        {
            state.breach = state.gaps.iter().find_map(|&gap| {
                let blamed = state.culprits(gap, queens)?;
                Some(BadBoard {
                    queens: queens.to_vec(),
                    blamed,
                    gap: state.words(gap, self.formula),
                })
            });
        }
    }

    /// Returns the pairs that are impossible only because other groups need a piece. It leaves out
    /// rules that are present, but that unit propagation does not detect.
    pub(super) fn harmless_gaps(&self, limit: &Limit) -> Vec<String> {
        if self.harmless.is_empty() {
            return Vec::new();
        }
        let formula = self.formula;
        let mut solver = Solver::holding(
            formula
                .clauses
                .iter()
                .filter(|clause| !formula.is_at_least_one(clause)),
            limit,
        );
        let mut gaps = Vec::new();
        for &(position, gap) in &self.harmless {
            let breach = self.states[position]
                .literals(gap, formula)
                .unwrap_or_default();
            if solver
                .solve_assuming(&breach)
                .is_ok_and(|possible| possible)
            {
                gaps.push(self.states[position].words(gap, formula));
            }
        }
        gaps
    }
}

/// A sink whose clauses apply only while the selector literal is assumed.
struct Selected<'a> {
    solver: &'a mut Solver<'static>,
    selector: Lit,
}

impl Sink for Selected<'_> {
    fn clause(&mut self, literals: &[Lit]) {
        self.solver.clause(&[literals, &[!self.selector]].concat());
    }
}
