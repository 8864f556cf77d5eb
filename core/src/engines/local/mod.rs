//! Local search: engines that start with a full board and repair it. They cannot count, and they
//! cannot prove that there is no solution.

mod annealing;
mod hill_climbing;
mod min_conflicts;
mod state;

pub(super) use annealing::Annealing;
pub(super) use hill_climbing::HillClimbing;
pub(super) use min_conflicts::MinConflicts;
