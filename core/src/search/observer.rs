//! How a search reports its steps.
//!
//! A search is generic over its [`Observer`]. So the same code is timed, traced, and read by
//! students. In a timed run, the calls of the observer compile to almost nothing.

use super::counters::Counters;
use super::request::Goal;
use super::run::Run;
use super::step::{Reasoning, Step};
use crate::limit::{Flow, Stop};
use crate::problem::Square;

/// Counts a search's steps, records them for a trace, passes on its solutions, and tells it when to
/// stop. Get one from [`Run::observer`].
pub trait Observer: sealed::Sealed {
    /// Reports a call of the recursive search.
    fn call(&mut self);
    /// Reports that a square was tested for attacks. Returns `safe`, so that the call fits in an
    /// `if`.
    fn test(&mut self, square: Square, safe: bool) -> bool;
    /// Reports that a queen was placed. An `Err` ends the search.
    fn place(&mut self, queen: Square) -> Result<(), Stop>;
    /// Reports that a queen was removed.
    fn remove(&mut self, queen: Square);
    /// Reports that local search moved a queen along its row, to a square with this many attackers.
    /// An `Err` ends the search.
    fn shift(&mut self, from: Square, to: Square, attackers: u32) -> Result<(), Stop>;

    /// Reports a restart. The search must have removed all its queens.
    fn restart(&mut self);

    /// Reports that the placed queens complete the board. An `Err` ends the search.
    fn solution(&mut self, queens: impl Iterator<Item = Square>) -> Result<(), Stop>;
    /// Reports a step of a SAT solver. `step` is called only if steps are counted or traced.
    fn reason(&mut self, step: impl FnOnce() -> Reasoning);

    /// Checks whether the search may continue. Call this every few milliseconds while no queen is
    /// placed. An `Err` ends the search.
    fn keep_going(&mut self) -> Result<(), Stop>;

    /// Reports a step that only a trace shows. `step` is called only during a trace.
    fn show(&mut self, step: impl FnOnce() -> Step);
}

mod sealed {
    /// Only this crate makes observers, so that the trait can grow.
    pub trait Sealed {}

    impl<const DETAIL: bool> Sealed for super::RunObserver<'_, DETAIL> {}
}

impl Run<'_> {
    /// Returns an observer for one thread. An engine that reports each step to it gets counters. It
    /// can also be traced, if it declares [`About::traceable`](crate::search::About::traceable).
    pub fn observer(&self) -> impl Observer {
        RunObserver::<true>::new(self)
    }
}

/// Evaluates an expression with the cheapest observer that the run allows.
macro_rules! observe {
    ($run:expr, |$observer:ident| $search:expr) => {
        if $run.options().stats || $run.is_tracing() {
            let $observer = &mut $crate::search::observer::RunObserver::<true>::new($run);
            $search
        } else {
            let $observer = &mut $crate::search::observer::RunObserver::<false>::new($run);
            $search
        }
    };
}
pub(crate) use observe;

/// The observer of a run. Without `DETAIL`, it only passes on solutions and checks whether to stop.
pub(crate) struct RunObserver<'a, const DETAIL: bool> {
    run: &'a Run<'a>,
    only_counting: bool,
    /// Solutions are added to the run in batches, because that takes an atomic operation.
    unreported: u64,
    placements: u64,
    backtracks: u64,
    checks: u64,
    calls: u64,
    /// Decisions, propagations, conflicts, learned clauses and restarts.
    reasoning: [u64; 5],
    polls: u32,
}

impl<'a, const DETAIL: bool> RunObserver<'a, DETAIL> {
    const PLACEMENTS_BETWEEN_REPORTS: u64 = 1024;

    pub(crate) fn new(run: &'a Run<'a>) -> Self {
        let only_counting = run.goal() == Goal::Count;
        Self {
            run,
            only_counting,
            unreported: 0,
            placements: 0,
            backtracks: 0,
            checks: 0,
            calls: 0,
            reasoning: [0; 5],
            polls: 0,
        }
    }

    #[inline(always)]
    fn count_step(&mut self, step: impl FnOnce() -> Step) -> Flow {
        self.placements += 1;
        if DETAIL {
            self.run.trace(step)?;
        }
        if self
            .placements
            .is_multiple_of(Self::PLACEMENTS_BETWEEN_REPORTS)
        {
            self.report(Self::PLACEMENTS_BETWEEN_REPORTS)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn report(&mut self, placements: u64) -> Flow {
        self.run.add_to_count(std::mem::take(&mut self.unreported));
        self.run.count_steps(placements)
    }
}

impl<const DETAIL: bool> Observer for RunObserver<'_, DETAIL> {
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
        self.count_step(|| Step::Place(queen))
    }

    #[inline(always)]
    fn remove(&mut self, queen: Square) {
        self.backtracks += u64::from(DETAIL);
        self.show(|| Step::Remove(queen));
    }

    fn shift(&mut self, from: Square, to: Square, attackers: u32) -> Flow {
        self.backtracks += 1;
        self.count_step(|| Step::Move {
            from,
            to,
            attackers,
        })
    }

    fn restart(&mut self) {
        self.reasoning[4] += 1;
        self.show(|| Step::Restart);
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
    fn reason(&mut self, step: impl FnOnce() -> Reasoning) {
        if DETAIL {
            let step = step();
            let counter = match step {
                Reasoning::Decide(_) => Some(0),
                Reasoning::Propagate(..) => Some(1),
                Reasoning::Conflict(_) => Some(2),
                Reasoning::Learn(_) => Some(3),
                Reasoning::Restart => Some(4),
                Reasoning::Backjump(_) | Reasoning::Flip(_) => None,
            };
            counter
                .into_iter()
                .for_each(|counter| self.reasoning[counter] += 1);
            self.show(|| Step::Reason(step));
        }
    }

    fn keep_going(&mut self) -> Flow {
        self.polls = self.polls.wrapping_add(1);
        if DETAIL || self.polls.is_multiple_of(16) {
            self.report(0)
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    fn show(&mut self, step: impl FnOnce() -> Step) {
        if DETAIL {
            // If the tracer wants no more steps, it also rejects the next placement, which ends the
            // search.
            let _ = self.run.trace(step);
        }
    }
}

impl<const DETAIL: bool> Drop for RunObserver<'_, DETAIL> {
    fn drop(&mut self) {
        self.run.add_to_count(self.unreported);
        // Report only the counters that are above zero. An engine sets its own counters to zero
        // first, in case they stay there.
        let counted = |count: u64| Some(count).filter(|&count| count > 0);
        let [decisions, propagations, conflicts, learned, restarts] = self.reasoning.map(counted);
        let placements = counted(self.placements);
        let backtracks = counted(self.placements).map(|_| self.backtracks);
        let checks = counted(self.checks);
        let calls = counted(self.calls);
        self.run.add_counters(Counters {
            placements,
            backtracks,
            checks,
            calls,
            decisions,
            propagations,
            conflicts,
            learned,
            restarts,
            ..Counters::default()
        });
    }
}
