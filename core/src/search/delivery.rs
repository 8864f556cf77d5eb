//! Passes boards from an engine to the user. Each board is validated, filtered by symmetry class,
//! and counted.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;

use super::monitor::Monitor;
use super::outcome::{EndStatus, Status};
use super::request::Goal;
use crate::limit::Flow;
use crate::problem::symmetry::Symmetries;
use crate::problem::{Problem, Solution, Square};

pub(super) type Listener<'a> = Box<dyn FnMut(Solution) -> ControlFlow<()> + Send + 'a>;

pub(super) struct Delivery<'a> {
    pub(super) problem: &'a Problem,
    pub(super) goal: Goal,
    /// Only the smallest solution of each class under this group is passed on.
    pub(super) group: Option<Symmetries>,
    pub(super) listener: Option<Listener<'a>>,
    pub(super) shown: u64,
    /// A first solution is kept here, and validated after the clock has stopped.
    pub(super) first: Option<Vec<Square>>,
}

impl Delivery<'_> {
    /// Receives all queens of a board, in ascending order.
    pub(super) fn take(&mut self, board: Vec<Square>, monitor: &Monitor) -> Flow {
        let wants_more = if self.goal == Goal::First {
            self.first = Some(board);
            false
        } else {
            let solution = self.validate(&board).map_err(|wrong| monitor.end(wrong))?;
            if self
                .group
                .as_ref()
                .is_some_and(|group| group.spread_if_least(&board).is_none())
            {
                return Ok(());
            }
            self.listener
                .as_mut()
                .is_none_or(|listener| listener(solution).is_continue())
        };
        self.shown += 1;
        monitor.found.fetch_add(1, Relaxed);
        if wants_more {
            Ok(())
        } else {
            Err(monitor.end(Status::Complete))
        }
    }

    /// Returns the first solution, if that was the goal. The error says why the engine's claim of
    /// `found` solutions is wrong.
    pub(super) fn finish(mut self, found: u64) -> Result<Option<Solution>, EndStatus> {
        if self.goal != Goal::Count && found != self.shown {
            return Err(EndStatus::wrong(
                "the engine counted a solution, but did not report its board",
            ));
        }
        let solution = self
            .first
            .take()
            .map(|board| self.validate(&board))
            .transpose()?;
        if let (Some(listener), Some(solution)) = (&mut self.listener, &solution) {
            let _ = listener(solution.clone());
        }
        Ok(solution)
    }

    fn validate(&self, board: &[Square]) -> Result<Solution, EndStatus> {
        Solution::new(self.problem, board).map_err(|violation| EndStatus::invalid_board(&violation))
    }
}
