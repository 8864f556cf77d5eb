//! How a search shows its steps.
//!
//! A search is generic over its [`Observer`], so the code that is timed, the code that is traced and
//! the code that a student reads are the same code. In a timed run the calls compile to almost nothing.

use serde::{Deserialize, Serialize};

use super::run::{Flow, Run};
use super::{About, Engine, Goal, Stop};
use crate::problem::{Line, Problem, Square};

pub(crate) trait Observer {
    /// The recursive search was called.
    fn call(&mut self);
    /// A square was tested for attacks. Returns `safe`, so that it fits in an `if`.
    fn test(&mut self, square: Square, safe: bool) -> bool;
    /// A queen was put down. An `Err` ends the search.
    fn place(&mut self, queen: Square) -> Flow;
    /// A queen was taken off.
    fn remove(&mut self, queen: Square);
    /// The queens that were placed complete the board. An `Err` ends the search.
    fn solution(&mut self, queens: impl Iterator<Item = Square>) -> Flow;
    /// Something happened that only a trace shows. `step` is not called otherwise.
    fn show(&mut self, step: impl FnOnce() -> Step);
}

/// One step of a trace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Place(Square),
    Remove(Square),
    Reject(Square),
    Solution(Vec<Square>),
    /// The last queen rules out these squares.
    Strike(Vec<Square>),
    /// The search goes on to the next line in order, which has so many squares left.
    Next(Line, usize),
    /// The search branches on this line because it has the fewest squares left: so many.
    Choose(Line, usize),
    /// This line needs a queen and has no square left.
    DeadEnd(Line),
    /// Local search moved a queen along its row, to a square with so many attackers.
    Move {
        from: Square,
        to: Square,
        attackers: u32,
    },
    /// The SAT solver found a model with these queens.
    Model(Vec<Square>),
    /// The SAT solver was given the clause that forbids these queens together.
    Block(Vec<Square>),
}

impl Step {
    /// The step of a search that has found its tightest line.
    pub(crate) fn branching_on(line: Line, squares_left: usize) -> Step {
        if squares_left == 0 { Step::DeadEnd(line) } else { Step::Choose(line, squares_left) }
    }
}

/// What `--stats` reports. `None` where an engine has no such thing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Counters {
    pub(crate) placements: Option<u64>,
    pub(crate) backtracks: Option<u64>,
    pub(crate) checks: Option<u64>,
    pub(crate) calls: Option<u64>,
    /// Rounds of a tuned counter's innermost loop.
    pub(crate) steps: Option<u64>,
}

impl Counters {
    pub(crate) fn named(self) -> [(&'static str, Option<u64>); 5] {
        [
            ("placements", self.placements),
            ("backtracks", self.backtracks),
            ("checks", self.checks),
            ("calls", self.calls),
            ("steps", self.steps),
        ]
    }

    pub(crate) fn add(&mut self, other: Counters) {
        let sum = |a: Option<u64>, b: Option<u64>| a.into_iter().chain(b).reduce(u64::saturating_add);
        *self = Counters {
            placements: sum(self.placements, other.placements),
            backtracks: sum(self.backtracks, other.backtracks),
            checks: sum(self.checks, other.checks),
            calls: sum(self.calls, other.calls),
            steps: sum(self.steps, other.steps),
        };
    }
}

/// An engine whose whole search goes through an observer.
pub(crate) trait Observed: Send + Sync {
    const IS_RECURSIVE: bool;
    const TESTS_ATTACKS: bool;

    fn about() -> About;
    fn search(problem: &Problem, observer: &mut impl Observer) -> Flow;
}

impl<T: Observed> Engine for T {
    fn about(&self) -> About {
        About { traces: true, ..T::about() }
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        let zero_if = |kept: bool| kept.then_some(0);
        run.add_counters(Counters {
            checks: zero_if(T::TESTS_ATTACKS),
            calls: zero_if(T::IS_RECURSIVE),
            ..Counters::default()
        });
        observe!(run, |observer| T::search(problem, observer))
    }
}

/// Runs an expression with the cheapest observer that serves the run.
macro_rules! observe {
    ($run:expr, |$observer:ident| $search:expr) => {
        if $run.options.stats || $run.is_tracing() {
            let $observer = &mut $crate::search::observer::Watch::<true>::new($run);
            $search
        } else {
            let $observer = &mut $crate::search::observer::Watch::<false>::new($run);
            $search
        }
    };
}
pub(crate) use observe;

/// The observer of a run. Without `DETAIL` it only passes on solutions and looks for a reason to stop.
pub(crate) struct Watch<'a, const DETAIL: bool> {
    run: &'a Run<'a>,
    only_counting: bool,
    /// Solutions are added to the run in batches, because that takes an atomic operation.
    unreported: u64,
    placements: u64,
    backtracks: u64,
    checks: u64,
    calls: u64,
}

impl<'a, const DETAIL: bool> Watch<'a, DETAIL> {
    const PLACEMENTS_BETWEEN_REPORTS: u64 = 1024;

    pub(crate) fn new(run: &'a Run<'a>) -> Self {
        let only_counting = run.goal == Goal::Count;
        Self { run, only_counting, unreported: 0, placements: 0, backtracks: 0, checks: 0, calls: 0 }
    }

    #[cold]
    fn report(&mut self) -> Flow {
        self.run.add_to_count(std::mem::take(&mut self.unreported));
        self.run.keep_going()
    }
}

impl<const DETAIL: bool> Observer for Watch<'_, DETAIL> {
    #[inline(always)]
    fn call(&mut self) {
        self.calls += u64::from(DETAIL);
    }

    #[inline(always)]
    fn test(&mut self, square: Square, safe: bool) -> bool {
        self.checks += u64::from(DETAIL);
        if !safe {
            self.show(|| Step::Reject(square));
        }
        safe
    }

    #[inline(always)]
    fn place(&mut self, queen: Square) -> Flow {
        self.placements += 1;
        if DETAIL {
            self.run.trace(|| Step::Place(queen))?;
        }
        if self.placements.is_multiple_of(Self::PLACEMENTS_BETWEEN_REPORTS) { self.report() } else { Ok(()) }
    }

    #[inline(always)]
    fn remove(&mut self, queen: Square) {
        self.backtracks += u64::from(DETAIL);
        self.show(|| Step::Remove(queen));
    }

    #[inline(always)]
    fn solution(&mut self, queens: impl Iterator<Item = Square>) -> Flow {
        if self.only_counting {
            self.unreported += 1;
            return Ok(());
        }
        self.run.found(queens)
    }

    #[inline(always)]
    fn show(&mut self, step: impl FnOnce() -> Step) {
        if DETAIL {
            // A tracer that has had enough also refuses the next placement, which ends the search.
            let _ = self.run.trace(step);
        }
    }
}

impl<const DETAIL: bool> Drop for Watch<'_, DETAIL> {
    fn drop(&mut self) {
        self.run.add_to_count(self.unreported);
        self.run.add_counters(Counters {
            placements: Some(self.placements),
            backtracks: Some(self.backtracks),
            checks: Some(self.checks).filter(|&checks| checks > 0),
            calls: Some(self.calls).filter(|&calls| calls > 0),
            steps: None,
        });
    }
}
