//! Local search: engines that mend a full board. They cannot count, nor prove that there is no solution.

mod min_conflicts;

pub(super) use min_conflicts::MinConflicts;
