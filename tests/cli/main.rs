//! Tests of the program as users run it. The ignored tests need other programs or the folder of
//! shared instances. `.ci/run` provides those, and runs them.

#[path = "../../core/src/testing/bit_board.rs"]
mod bit_board;
mod boards;
mod class;
mod commands;
mod compare;
#[cfg(target_os = "linux")]
mod confinement;
mod contenders;
mod counting;
mod docs;
mod domination;
mod exports;
mod fair_marks;
mod figures;
mod interfaces;
mod layers;
mod limits;
mod long_runs;
mod marking;
mod newcomers;
mod nothing_lost;
mod old_output;
mod other_programs;
mod own_problems;
mod parts;
#[path = "../../core/src/testing/rules.rs"]
#[allow(dead_code)]
mod random_puzzles;
mod released;
mod reports;
mod rules;
mod shared;
mod solvers;
mod support;
mod sweeps;
mod verdicts;

/// The names under which `random_puzzles` knows these types.
mod problem {
    pub use queens::{Problem, Rules, Square};
}
