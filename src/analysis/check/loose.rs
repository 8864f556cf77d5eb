//! Does the formula accept a board that is no solution, and which rules does it keep?
//!
//! Each rule is established by the cheapest means that works: unit propagation, then counting, then
//! a SAT solver that is asked to break it. Counting matters because a rule such as "at most one in a
//! row" follows from the others only by the pigeonhole principle, which would take a solver forever.

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use itertools::Itertools;

use super::search::{SIDE_QUESTION, Search};
use crate::analysis::identify::{Propagator, Translation};
use crate::limit::{Flow, Limit};
use crate::problem::{Direction, Line, Square};
use crate::sat::solver::Solver;
use crate::sat::{Lit, Sink};

/// One of the rules of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// Each row has a queen.
    RowAtLeastOne,
    /// No row has two.
    RowAtMostOne,
    /// Each column has a queen.
    ColumnAtLeastOne,
    /// No column has two.
    ColumnAtMostOne,
    /// No diagonal from top left to bottom right has two.
    FallingDiagonals,
    /// No diagonal from bottom left to top right has two.
    RisingDiagonals,
}

use Rule::{
    ColumnAtLeastOne, ColumnAtMostOne, FallingDiagonals, RisingDiagonals, RowAtLeastOne,
    RowAtMostOne,
};

impl Rule {
    pub(crate) const ALL: [Rule; 6] = [
        RowAtLeastOne,
        RowAtMostOne,
        ColumnAtLeastOne,
        ColumnAtMostOne,
        FallingDiagonals,
        RisingDiagonals,
    ];

    pub(crate) fn words(self) -> &'static str {
        WORDS[self as usize]
    }
}

/// After the rules comes what the puzzle adds to them.
const PUZZLE: usize = Rule::ALL.len();
const WORDS: [&str; PUZZLE + 1] = [
    "a queen in each row",
    "at most one in a row",
    "a queen in each column",
    "at most one in a column",
    "at most one on a falling diagonal (\\)",
    "at most one on a rising diagonal (/)",
    "the given queens and blocks",
];
/// Those that counting cannot settle come first.
const IN_TURN: [usize; PUZZLE + 1] = [
    RowAtLeastOne as usize,
    ColumnAtLeastOne as usize,
    FallingDiagonals as usize,
    RisingDiagonals as usize,
    PUZZLE,
    ColumnAtMostOne as usize,
    RowAtMostOne as usize,
];

/// A rule with more open cases than this is all but missing, and one of these will show it.
const MOST_GAPS: usize = 500_000;

/// One case of a rule, which the formula is not yet known to enforce.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gap {
    Shared(Square, Square, Direction),
    Empty(Line),
    Given(Square),
    Blocked(Square),
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shared(a, b, direction) => {
                write!(
                    f,
                    "nothing stops {a} and {b} from sharing a {}",
                    direction.noun()
                )
            }
            Self::Empty(line) => write!(f, "nothing makes {line} hold a queen"),
            Self::Given(square) => write!(f, "nothing puts the given queen on {square}"),
            Self::Blocked(square) => {
                write!(f, "nothing keeps a queen off the blocked square {square}")
            }
        }
    }
}

impl Gap {
    /// The queens that break the rule.
    pub(crate) fn queens(self) -> Vec<Square> {
        match self {
            Self::Shared(a, b, _) => vec![a, b],
            Self::Blocked(square) => vec![square],
            Self::Empty(_) | Self::Given(_) => Vec::new(),
        }
    }

    fn breach(self, formula: &Translation) -> Vec<Lit> {
        match self {
            Self::Empty(line) => line
                .squares(formula.n)
                .map(|square| !formula.queen_on(square))
                .collect(),
            Self::Given(square) => vec![!formula.queen_on(square)],
            _ => self
                .queens()
                .into_iter()
                .map(|queen| formula.queen_on(queen))
                .collect(),
        }
    }

    fn rule(self) -> usize {
        (match self {
            Self::Empty(Line {
                direction: Direction::Row,
                ..
            }) => RowAtLeastOne,
            Self::Empty(_) => ColumnAtLeastOne,
            Self::Shared(_, _, Direction::Row) => RowAtMostOne,
            Self::Shared(_, _, Direction::Column) => ColumnAtMostOne,
            Self::Shared(_, _, Direction::Falling) => FallingDiagonals,
            Self::Shared(_, _, Direction::Rising) => RisingDiagonals,
            Self::Given(_) | Self::Blocked(_) => return PUZZLE,
        }) as usize
    }
}

/// A board that the formula accepts, and a rule that this board breaks.
#[derive(Clone, Debug)]
pub(crate) struct BadBoard {
    pub(crate) queens: Vec<Square>,
    pub(crate) gap: Gap,
}

/// What is known of one rule.
#[derive(Clone, Default)]
struct State {
    gaps: VecDeque<Gap>,
    /// Whether those are all of its open cases.
    is_listed: bool,
    breach: Option<BadBoard>,
}

pub(super) struct Rules<'a> {
    formula: &'a Translation,
    states: [State; PUZZLE + 1],
    harmless: Vec<Gap>,
}

impl<'a> Rules<'a> {
    pub(super) fn new(formula: &'a Translation, limit: &Limit) -> Self {
        let mut rules = Self {
            formula,
            states: Default::default(),
            harmless: Vec::new(),
        };
        if rules.list_gaps(limit).is_ok() {
            rules
                .states
                .iter_mut()
                .for_each(|state| state.is_listed = state.gaps.len() < MOST_GAPS);
        }
        rules
    }

    /// Lists the cases that unit propagation does not settle.
    fn list_gaps(&mut self, limit: &Limit) -> Flow {
        let (formula, n) = (self.formula, self.formula.n);
        let mut add = |gap: Gap, propagator: &mut Propagator<'_>| {
            let gaps = &mut self.states[gap.rule()].gaps;
            if gaps.len() < MOST_GAPS && !propagator.refutes(gap.breach(formula)) {
                gaps.push_back(gap);
            }
        };
        limit.check()?;
        let mut propagator = Propagator::new(formula, |_| true);
        let given = formula.problem.queens().iter().copied().map(Gap::Given);
        let lines = Line::rows_and_columns(n).map(Gap::Empty);
        lines
            .chain(given)
            .chain(formula.problem.blocked_squares().map(Gap::Blocked))
            .for_each(|gap| add(gap, &mut propagator));
        drop(propagator);

        // On a small board two queens often empty a row. That is luck, not a statement of the rule.
        let mut propagator = Propagator::new(formula, |clause| {
            clause.len() < 2 || !formula.is_at_least_one(clause)
        });
        for first in Square::all(n) {
            limit.check()?;
            propagator.supposing([formula.queen_on(first)], |propagator| {
                for direction in Direction::ALL {
                    for second in direction
                        .line_through(first, n)
                        .squares(n)
                        .filter(|&second| second > first)
                    {
                        if !propagator.is_true(!formula.queen_on(second)) {
                            add(Gap::Shared(first, second, direction), propagator);
                        }
                    }
                }
            });
        }
        Ok(())
    }

    fn obeys(&self, rule: usize) -> Option<bool> {
        let State {
            gaps,
            is_listed,
            breach,
        } = &self.states[rule];
        if breach.is_some() {
            Some(false)
        } else {
            (*is_listed && gaps.is_empty()).then_some(true)
        }
    }

    pub(super) fn is_obeyed(&self, rule: Rule) -> Option<bool> {
        self.obeys(rule as usize)
    }

    /// Whether it is known if the formula is too loose.
    pub(super) fn is_decided(&self) -> bool {
        !matches!(self.bad_board(), Search::Undecided(_))
    }

    pub(super) fn bad_board(&self) -> Search<BadBoard> {
        let names = |known| {
            (0..=PUZZLE)
                .filter(|&rule| {
                    self.obeys(rule) == known && (rule < PUZZLE || !self.formula.problem.is_plain())
                })
                .map(|rule| WORDS[rule])
                .join("; ")
        };
        match (
            IN_TURN
                .iter()
                .find_map(|&rule| self.states[rule].breach.clone()),
            names(Some(true)),
            names(None),
        ) {
            (Some(bad), ..) => Search::Found(bad),
            (None, _, open) if open.is_empty() => Search::Absent,
            (None, proved, _) if proved.is_empty() => {
                Search::Undecided("time ran out before any rule was proved".to_owned())
            }
            (None, proved, open) => {
                Search::Undecided(format!("proved: {proved}. Not settled in time: {open}"))
            }
        }
    }

    /// A queen in each row makes at least n; at most one in each column makes at most n. With
    /// exactly n, no row has two and no column has none. The same goes with rows and columns swapped.
    fn close_by_counting(&mut self) {
        let pairs = [
            [RowAtLeastOne, ColumnAtMostOne],
            [ColumnAtLeastOne, RowAtMostOne],
        ];
        if pairs
            .iter()
            .any(|pair| pair.iter().all(|&rule| self.is_obeyed(rule) == Some(true)))
        {
            pairs.into_iter().flatten().for_each(|rule| {
                self.states[rule as usize] = State {
                    is_listed: true,
                    ..State::default()
                }
            });
        }
    }

    /// One hard question must not starve an easy one, so the rules take turns of growing length.
    pub(super) fn settle(&mut self, limit: &Limit) {
        let (mut limit, mut turn) = (limit.clone(), Duration::from_millis(250));
        let is_open = |state: &State| state.breach.is_none() && !state.gaps.is_empty();
        self.close_by_counting();
        while self.states.iter().any(is_open) && !limit.is_reached() {
            for rule in IN_TURN {
                if is_open(&self.states[rule]) {
                    self.try_to_break(rule, &limit.within(turn));
                    self.close_by_counting();
                    limit =
                        limit.within(self.states[rule].breach.as_ref().map(|_| 2 * SIDE_QUESTION));
                }
            }
            turn = turn.saturating_mul(4);
        }
    }

    fn try_to_break(&mut self, rule: usize, limit: &Limit) {
        let formula = self.formula;
        let mut solver = formula.solver(limit);
        for line in Line::rows_and_columns(formula.n)
            .filter(|&line| self.obeys(Gap::Empty(line).rule()) == Some(true))
        {
            solver.clause(
                &line
                    .squares(formula.n)
                    .map(|square| formula.queen_on(square))
                    .collect_vec(),
            );
        }
        while let Some(&gap) = self.states[rule]
            .gaps
            .front()
            .filter(|_| !limit.is_reached())
        {
            match solver.solve_assuming(&gap.breach(formula)) {
                Ok(true) => return self.learn_from(formula.queens(&solver)),
                Ok(false) => self
                    .harmless
                    .extend(self.states[rule].gaps.pop_front().filter(
                    |gap| matches!(gap, Gap::Shared(_, _, direction) if direction.is_diagonal()),
                )),
                Err(_) => return,
            }
        }
    }

    /// One bad board may break several rules.
    fn learn_from(&mut self, queens: Vec<Square>) {
        let (formula, board) = (self.formula, self.formula.board(queens.iter().copied()));
        for state in self
            .states
            .iter_mut()
            .filter(|state| state.breach.is_none())
        {
            let gap = state.gaps.iter().find(|gap| {
                gap.breach(formula)
                    .iter()
                    .all(|&lit| board[lit.var().index()] == lit)
            });
            state.breach = gap.map(|&gap| BadBoard {
                queens: queens.clone(),
                gap,
            });
        }
    }

    /// Pairs on a diagonal that only the need for a queen in each line keeps apart. A rule that is
    /// there, but that unit propagation does not see, is not among them.
    pub(super) fn harmless_gaps(&self, limit: &Limit) -> Vec<Gap> {
        if self.harmless.is_empty() {
            return Vec::new();
        }
        let mut solver = Solver::holding(
            self.formula
                .clauses
                .iter()
                .filter(|clause| !self.formula.is_at_least_one(clause)),
            limit,
        );
        self.harmless
            .iter()
            .copied()
            .filter(|gap| {
                solver
                    .solve_assuming(&gap.breach(self.formula))
                    .is_ok_and(|possible| possible)
            })
            .collect()
    }
}
