//! Backtracking for constraint satisfaction problems (CSPs), with a choice of inference and
//! orderings. Each row is a variable, and its squares are its values. Read `backtrack.rs` first.
//! This file only wraps that search as engines.
//!
//! To write your own ordering, give each row or each square a key. The smallest key comes first:
//!
//! ```
//! use queens::csp::{Csp, Inference, Strategy};
//! use queens::{Engines, Goal, Job, Problem};
//!
//! let mut parts = Strategy::default();
//! parts.inference = Some(Inference::Arc);
//! let engine = Csp::new("from-the-right", "The narrowest row, from its right end.", parts)
//!     .variable_order(|domains, row| domains.squares_left(row).count() as i64)
//!     .value_order(|_, square| -(square.col.index() as i64));
//!
//! let outcome = Job::new(&Problem::new(4)?).goal(Goal::First).run(&engine);
//! assert_eq!(outcome.solution().ok_or("none")?.to_string(), "3 1 4 2");
//! let engines = Engines::default().with(engine); // for `compare`, `trace` and `run_cli`
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod all_different;
mod backtrack;
mod domains;
mod inference;
mod order;
#[cfg(test)]
mod tests;

use crate::problem::{Problem, Row, Square};
use crate::search::{About, Counters, Engine, Goal, Options, Run, Scope, Stop, observe};
pub use crate::search::{Inference, Restarts, Strategy, ValueOrder, VariableOrder};
use backtrack::Backtracking;
pub use domains::Domains;

/// With more rows than this, one step of the expensive options takes seconds.
const MAX_ROWS_FOR_COSTLY_PARTS: usize = 100;

/// A function that ranks rows or squares. The smallest key comes first.
type Key<T> = fn(&Domains, T) -> i64;

/// The engine `csp` with fixed options and its own name.
#[derive(Clone, Copy, Debug)]
pub struct Csp {
    name: &'static str,
    summary: &'static str,
    /// This is `None` for `csp` itself, which reads its strategy from the options.
    strategy: Option<Strategy>,
    own_variable_order: Option<Key<Row>>,
    own_value_order: Option<Key<Square>>,
}

impl Csp {
    pub(super) const FROM_OPTIONS: Self = Self {
        name: "csp",
        summary: "Backtracking with the inference and the orderings that you choose.",
        strategy: None,
        own_variable_order: None,
        own_value_order: None,
    };

    /// Creates the engine. `name` is the name for `--engine`, and `summary` describes it in one
    /// sentence.
    pub fn new(name: &'static str, summary: &'static str, strategy: Strategy) -> Self {
        Self {
            name,
            summary,
            strategy: Some(strategy),
            ..Self::FROM_OPTIONS
        }
    }

    /// Sets the variable ordering: the row with the smallest key comes next. On a tie, the upper
    /// row wins.
    #[must_use]
    pub fn variable_order(self, key: fn(&Domains, Row) -> i64) -> Self {
        Self {
            own_variable_order: Some(key),
            ..self
        }
    }

    /// Sets the value ordering: the square with the smallest key is tried first. On a tie, the left
    /// square wins.
    #[must_use]
    pub fn value_order(self, key: fn(&Domains, Square) -> i64) -> Self {
        Self {
            own_value_order: Some(key),
            ..self
        }
    }

    pub(super) fn forward_checking() -> Self {
        Self::new(
            "forward-checking",
            "csp with its default options. Backtracks when any row has no square left.",
            Strategy::default(),
        )
    }

    pub(super) fn mrv() -> Self {
        let strategy = Strategy {
            variable: Some(VariableOrder::Mrv),
            ..Strategy::default()
        };
        Self::new(
            "mrv",
            "csp --variable mrv. Fills the row with the fewest squares left first.",
            strategy,
        )
    }

    pub(super) fn mac() -> Self {
        let strategy = Strategy {
            inference: Some(Inference::Arc),
            ..Strategy::default()
        };
        Self::new(
            "mac",
            "csp --inference arc. Maintains arc consistency with AC-3.",
            strategy,
        )
    }
}

fn is_costly(strategy: Strategy) -> bool {
    matches!(
        strategy.inference,
        Some(Inference::Arc | Inference::AllDifferent)
    ) || strategy.value == Some(ValueOrder::LeastConstraining)
}

impl Engine for Csp {
    fn about(&self) -> About {
        let about = About {
            scope: Scope::OneInEachRow,
            // An order that a user wrote may assume a square board.
            any_board: self.own_variable_order.is_none() && self.own_value_order.is_none(),
            ..About::backtracking(self.name, self.summary).traceable()
        };
        match self.strategy {
            None => About {
                own_parts: Strategy::for_csp,
                is_seeded: true,
                ..about
            },
            Some(strategy) => About {
                is_seeded: strategy
                    .for_csp()
                    .is_some_and(|parts| !parts.is_fixed_order()),
                most_open_rows: is_costly(strategy)
                    .then_some(MAX_ROWS_FOR_COSTLY_PARTS)
                    .or(about.most_open_rows),
                ..about
            },
        }
    }

    fn declines(&self, problem: &Problem, _: Goal, options: &Options) -> Option<String> {
        let strategy = self.strategy.unwrap_or(options.strategy);
        let rows = problem.n().saturating_sub(problem.queens().len());
        // The search recurses once for each row, so a tall board can be too large although it has
        // few squares.
        if let Some(most) = self.about().most_open_rows.filter(|&most| rows > most) {
            return Some(format!(
                "supports up to {most} rows without a pre-placed queen, and this board has {rows}"
            ));
        }
        (is_costly(strategy) && rows > MAX_ROWS_FOR_COSTLY_PARTS).then(|| {
            format!(
                "supports up to {MAX_ROWS_FOR_COSTLY_PARTS} rows without a pre-placed queen with \
                 these options, and this board has {rows}"
            )
        })
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        let strategy = self.strategy.unwrap_or(run.options().strategy);
        let may_restart = strategy.restarts == Some(Restarts::Luby);
        let placements = Some(0);
        let backtracks = Some(0);
        let calls = Some(0);
        let restarts = may_restart.then_some(0);
        run.add_counters(Counters {
            placements,
            backtracks,
            calls,
            restarts,
            ..Counters::default()
        });
        let mut search = Backtracking {
            domains: Domains::new(problem),
            inference: strategy.inference.unwrap_or_default(),
            orders: order::Orders {
                variable: strategy.variable.unwrap_or_default(),
                value: strategy.value.unwrap_or_default(),
                own_variable: self.own_variable_order,
                own_value: self.own_value_order,
                rng: run.options().rng(),
            },
            backtracks: 0,
            cutoff: None,
        };
        observe!(run, |observer| if may_restart {
            search.with_restarts(observer)
        } else {
            search.backtrack(observer)
        })
    }
}
