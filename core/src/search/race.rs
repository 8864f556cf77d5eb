//! Lets several engines take turns on one problem, until one of them has the answer.
//!
//! Turns are measured in steps of work rather than in time, so the same engine wins on every
//! machine. Each engine has a thread of its own, only so that it can pause and go on later. One
//! runs at a time.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, PoisonError};

use super::engine::Engine;
use super::identity::Identity;
use super::monitor::lock;
use super::run::Run;
use super::threads::STACK_BYTES;
use crate::limit::{Flow, Stop};
use crate::problem::{Problem, Square};

/// An engine in a race. Its costs are in units of work, which are roughly nanoseconds.
pub(crate) struct Racer {
    pub(crate) engine: &'static dyn Engine,
    /// The cost of one step that the engine reports to [`Run::count_steps`].
    pub(crate) step_cost: f64,
    /// The engine's minimum cost for each solution. While another engine finds solutions faster
    /// than this, the engine cannot finish first, so it gets no turn.
    pub(crate) solution_cost: f64,
}

/// An engine's turn ends when it is ahead of another by this much work, plus a share of its total.
const MIN_TURN: f64 = 2e6;
const TURN_SHARE: f64 = 1.0 / 16.0;

/// Listed solutions are remembered, so that none is listed twice. When there are this many, the
/// engine that listed the last one continues alone.
const MAX_REMEMBERED: usize = 1_000;

struct Race<'a> {
    racers: &'a [Racer],
    run: &'a Run<'a>,
    /// The number of solutions that each engine has found.
    counts: Vec<AtomicU64>,
    state: Mutex<State>,
    turn_changed: Condvar,
}

struct State {
    /// The work that each engine has done. It is infinite if the engine could not be started.
    work: Vec<f64>,
    /// What each engine has reported about itself.
    identities: Vec<Identity>,
    turn: usize,
    /// Whether the engine whose turn it is has won, so that the others must stop.
    is_decided: bool,
    /// Whether the whole race was stopped from outside.
    is_stopped: bool,
    /// The part of the highest count that has already been reported to the run.
    reported: u64,
    listed: HashSet<Vec<Square>>,
    result: Option<Flow>,
}

/// Searches with all racers in turns. Where there are no threads, the first racer searches alone.
pub(crate) fn race(racers: &[Racer], problem: &Problem, run: &Run<'_>) -> Flow {
    let identities: Vec<Identity> = racers
        .iter()
        .map(|racer| racer.engine.about().identity())
        .collect();
    run.monitor.introduce(identities[0]);
    let race = &Race {
        racers,
        run,
        counts: racers.iter().map(|_| AtomicU64::new(0)).collect(),
        state: Mutex::new(State {
            work: vec![0.0; racers.len()],
            identities,
            turn: 0,
            is_decided: false,
            is_stopped: false,
            reported: 0,
            listed: HashSet::new(),
            result: None,
        }),
        turn_changed: Condvar::new(),
    };
    std::thread::scope(|scope| {
        for racer in 1..racers.len() {
            let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
            if builder
                .spawn_scoped(scope, move || race.search(racer, problem))
                .is_err()
            {
                lock(&race.state).work[racer] = f64::INFINITY;
            }
        }
        race.search(0, problem);
    });
    let mut state = lock(&race.state);
    race.report_count(&mut state);
    if state.identities[state.turn].family != super::Family::Sat {
        run.monitor.notes().formula = None;
    }
    state.result.take().unwrap_or(Err(Stop(())))
}

impl Race<'_> {
    /// Runs one engine from its first turn until it finishes or loses.
    fn search(&self, racer: usize, problem: &Problem) {
        let _ends_the_race = EndOfRace(self);
        if self.account(racer, 0).is_err() {
            return;
        }
        let run = Run {
            tally: &self.counts[racer],
            deliver: &|board| self.deliver(racer, board),
            pace: Some(&|steps| self.account(racer, steps)),
            ..*self.run
        };
        let result = self.racers[racer].engine.search(problem, &run);
        let mut state = lock(&self.state);
        if state.turn == racer {
            state.result = Some(result);
        }
    }

    /// Adds the steps to the engine's work, and waits for its next turn. An `Err` means that it has
    /// lost.
    fn account(&self, racer: usize, steps: u64) -> Flow {
        let work = steps as f64 * self.racers[racer].step_cost;
        // The whole race may be taking turns with other work, which can win too. An engine may ask again
        // with 0 steps whether it must stop, so that answer is remembered.
        let is_stopped = steps > 0 && self.run.count_steps(work as u64).is_err();
        let mut state = lock(&self.state);
        state.is_stopped |= is_stopped;
        if state.is_stopped {
            return Err(Stop(()));
        }
        state.work[racer] += work;
        if state.turn == racer && steps > 0 {
            self.report_count(&mut state);
            if !state.is_decided {
                self.pass_turn_if_ahead(&mut state);
            }
        }
        let waiting = self
            .turn_changed
            .wait_while(state, |state| state.turn != racer && !state.is_decided);
        let state = waiting.unwrap_or_else(PoisonError::into_inner);
        if state.turn == racer {
            Ok(())
        } else {
            Err(Stop(()))
        }
    }

    fn pass_turn_if_ahead(&self, state: &mut State) {
        let solutions = self.best_count().max(state.listed.len() as u64) as f64;
        let work =
            |racer: usize| state.work[racer].max(solutions * self.racers[racer].solution_cost);
        let next = (0..self.racers.len())
            .min_by(|&a, &b| work(a).total_cmp(&work(b)))
            .unwrap_or(state.turn);
        if work(state.turn) > work(next) * (1.0 + TURN_SHARE) + MIN_TURN {
            if let Some(shown) = self
                .run
                .monitor
                .notes()
                .engine
                .replace(state.identities[next])
            {
                state.identities[state.turn] = shown;
            }
            state.turn = next;
            self.turn_changed.notify_all();
        }
    }

    /// Passes a solution on, unless another engine has listed it already.
    fn deliver(&self, racer: usize, board: Vec<Square>) -> Flow {
        self.account(racer, 0)?;
        let mut state = lock(&self.state);
        if state.listed.contains(&board) {
            return Ok(());
        }
        if !state.is_decided {
            state.listed.insert(board.clone());
            if state.listed.len() == MAX_REMEMBERED {
                state.is_decided = true;
                self.turn_changed.notify_all();
            }
        }
        drop(state);
        (self.run.deliver)(board)
    }

    fn best_count(&self) -> u64 {
        self.counts
            .iter()
            .map(|count| count.load(Relaxed))
            .max()
            .unwrap_or(0)
    }

    /// Each engine counts the same solutions, so the run gets the greatest count, not the sum.
    fn report_count(&self, state: &mut State) {
        let best = self.best_count();
        self.run.add_to_count(best.saturating_sub(state.reported));
        state.reported = state.reported.max(best);
    }
}

/// Wakes the waiting engines when an engine's search ends, even by a panic.
struct EndOfRace<'a>(&'a Race<'a>);

impl Drop for EndOfRace<'_> {
    fn drop(&mut self) {
        lock(&self.0.state).is_decided = true;
        self.0.turn_changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use itertools::Itertools;

    use super::*;
    use crate::search::{About, Goal, Job, Status};

    /// Lists the boards with one piece, forwards or backwards, and reports a step for each.
    struct Lister {
        name: &'static str,
        is_backwards: bool,
    }

    impl Engine for Lister {
        fn about(&self) -> About {
            About::new(self.name, "").taking_any_rules()
        }

        fn search(&self, problem: &Problem, run: &Run<'_>) -> Flow {
            let mut squares = problem.size().squares().collect_vec();
            if self.is_backwards {
                squares.reverse();
            }
            squares
                .into_iter()
                .try_for_each(|square| run.count_steps(1).and_then(|()| run.found([square])))
        }
    }

    const FORWARDS: &Lister = &Lister {
        name: "forwards",
        is_backwards: false,
    };
    const BACKWARDS: &Lister = &Lister {
        name: "backwards",
        is_backwards: true,
    };

    #[test]
    fn the_engine_with_less_work_wins_and_no_solution_counts_twice() {
        let rules =
            crate::problem::Rules::parse("one", "rules = [{ each = 'board', exactly = 1 }]")
                .unwrap();
        // The larger board has more solutions than a race remembers.
        for (n, goal) in [10, 50]
            .into_iter()
            .cartesian_product([Goal::Count, Goal::All])
        {
            for (costs, winner) in [([3e6, 1e6], "backwards"), ([1e6, 3e6], "forwards")] {
                let racers = [(FORWARDS, costs[0]), (BACKWARDS, costs[1])];
                let racers = racers.map(|(engine, step_cost)| Racer {
                    engine,
                    step_cost,
                    solution_cost: 0.0,
                });
                let problem = Problem::new(n).unwrap().with_rules(rules.clone()).unwrap();
                let mut listed = Vec::new();
                let job = Job::new(&problem).goal(goal).on_solution(|solution| {
                    listed.push(solution.queens().collect_vec());
                    ControlFlow::Continue(())
                });
                let outcome = job.run_as(FORWARDS, |run| race(&racers, &problem, run));
                assert_eq!(
                    (outcome.status(), outcome.lower_bound()),
                    (Status::Complete, (n * n) as u64)
                );
                assert!(listed.iter().all_unique());
                if n == 10 || goal == Goal::Count {
                    assert_eq!(outcome.engine(), Some(winner));
                }
            }
        }
    }
}
