//! Does the formula accept a board that is no solution?
//!
//! Each rule is established by the cheapest means that works: unit propagation, then counting, then
//! a SAT solver that is asked to break it. Counting matters because a rule such as "at most one in a
//! row" follows from the others only by the pigeonhole principle, which would take a solver forever.

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use itertools::Itertools;

use super::formula::Formula;
use super::propagate::Propagator;
use super::{BadBoard, Search};
use crate::problem::{Direction, Line, Square};
use crate::sat::{Lit, Sink};
use crate::search::Limit;

/// One case of a rule, which the formula is not yet known to enforce.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gap {
    Shared(Square, Square, Direction),
    Empty(Line),
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shared(a, b, direction) => {
                write!(f, "nothing stops {a} and {b} from sharing a {}", direction.noun())
            }
            Self::Empty(line) => write!(f, "nothing makes {line} hold a queen"),
        }
    }
}

impl Gap {
    /// The queens that break the rule.
    pub(crate) fn queens(self) -> Vec<Square> {
        match self {
            Self::Shared(a, b, _) => vec![a, b],
            Self::Empty(_) => Vec::new(),
        }
    }

    fn breach(self, formula: &Formula) -> Vec<Lit> {
        match self {
            Self::Shared(a, b, _) => vec![formula.queen_on(a), formula.queen_on(b)],
            Self::Empty(line) => line.squares(formula.n).map(|square| !formula.queen_on(square)).collect(),
        }
    }

    fn rule(self) -> usize {
        match self {
            Self::Empty(Line { direction: Direction::Row, .. }) => ROWS_FILLED,
            Self::Empty(_) => COLUMNS_FILLED,
            Self::Shared(_, _, Direction::Row) => ROWS_SINGLE,
            Self::Shared(_, _, Direction::Column) => COLUMNS_SINGLE,
            Self::Shared(..) => DIAGONALS_SINGLE,
        }
    }
}

const ROWS_FILLED: usize = 0;
const COLUMNS_FILLED: usize = 1;
const DIAGONALS_SINGLE: usize = 2;
const COLUMNS_SINGLE: usize = 3;
const ROWS_SINGLE: usize = 4;
const RULES: [&str; 5] = [
    "a queen in each row",
    "a queen in each column",
    "at most one on a diagonal",
    "at most one in a column",
    "at most one in a row",
];

/// For each rule, its open cases.
struct Gaps([VecDeque<Gap>; 5]);

impl Gaps {
    fn holds(&self, rule: usize) -> bool {
        self.0[rule].is_empty()
    }

    /// A queen in each row makes at least n; at most one in each column makes at most n. With
    /// exactly n, no row has two and no column has none. The same goes with rows and columns swapped.
    fn close_by_counting(&mut self) {
        if self.holds(ROWS_FILLED) && self.holds(COLUMNS_SINGLE)
            || self.holds(COLUMNS_FILLED) && self.holds(ROWS_SINGLE)
        {
            for rule in [ROWS_FILLED, COLUMNS_FILLED, ROWS_SINGLE, COLUMNS_SINGLE] {
                self.0[rule].clear();
            }
        }
    }

    fn progress(&self) -> String {
        let names = |holding: bool| {
            (0..RULES.len()).filter(|&rule| self.holds(rule) == holding).map(|rule| RULES[rule]).join("; ")
        };
        let proved = Some(names(true)).filter(|names| !names.is_empty()).unwrap_or("no rule".to_owned());
        format!("proved: {proved}. Not settled in time: {}", names(false))
    }
}

/// Also returns the gaps on diagonals that turned out harmless.
pub(super) fn find(formula: &Formula, limit: &Limit) -> (Search<BadBoard>, Vec<Gap>) {
    let Some(mut gaps) = unstated(formula, limit) else {
        return (Search::Undecided("time ran out before any rule was proved".to_owned()), Vec::new());
    };
    let mut harmless = Vec::new();
    // One hard question must not starve an easy one, so the rules take turns of growing length.
    let mut turn = Duration::from_millis(250);
    loop {
        for rule in 0..RULES.len() {
            gaps.close_by_counting();
            if gaps.holds(rule) || limit.is_reached() {
                continue;
            }
            let turn_limit = limit.within(Some(turn));
            let mut solver = formula.solver(&turn_limit);
            for line in Line::rows_and_columns(formula.n).filter(|&line| gaps.holds(Gap::Empty(line).rule()))
            {
                solver.clause(&line.squares(formula.n).map(|square| formula.queen_on(square)).collect_vec());
            }
            while let Some(gap) = gaps.0[rule].pop_front() {
                match solver.solve_assuming(&gap.breach(formula)) {
                    Ok(true) => {
                        let queens = formula.numbering.queens(solver.true_variables());
                        return (Search::Found(BadBoard { queens, gap }), Vec::new());
                    }
                    Ok(false) => harmless.extend(Some(gap).filter(|_| rule == DIAGONALS_SINGLE)),
                    Err(_) => {
                        gaps.0[rule].push_back(gap);
                        break;
                    }
                }
            }
        }
        gaps.close_by_counting();
        if gaps.0.iter().all(VecDeque::is_empty) {
            return (Search::Absent, harmless);
        }
        if limit.is_reached() {
            return (Search::Undecided(gaps.progress()), harmless);
        }
        turn = turn.saturating_mul(4);
    }
}

/// The cases that unit propagation does not settle; `None` if time runs out.
fn unstated(formula: &Formula, limit: &Limit) -> Option<Gaps> {
    let n = formula.n;
    let mut gaps = Gaps(Default::default());
    let mut propagator = Propagator::new(formula, |_| true);
    for gap in Line::rows_and_columns(n).map(Gap::Empty) {
        if !propagator.refutes(gap.breach(formula)) {
            gaps.0[gap.rule()].push_back(gap);
        }
    }

    // On a small board two queens often empty a row. That is luck, not a statement of the rule.
    let is_at_least_one =
        |clause: &[Lit]| clause.iter().all(|&lit| lit.is_positive() && formula.square_of(lit).is_some());
    let mut propagator = Propagator::new(formula, |clause| !is_at_least_one(clause));
    for first in Square::all(n) {
        limit.check().ok()?;
        propagator.supposing([formula.queen_on(first)], |propagator| {
            for direction in Direction::ALL {
                for second in direction.line_through(first, n).squares(n).filter(|&second| second > first) {
                    if !propagator.refutes([formula.queen_on(second)]) {
                        let gap = Gap::Shared(first, second, direction);
                        gaps.0[gap.rule()].push_back(gap);
                    }
                }
            }
        });
    }
    Some(gaps)
}
