//! Lists all solutions with a SAT solver: solve the formula, add a blocking clause that forbids the
//! board that was found, and solve again. Stop when the formula is unsatisfiable.

use web_time::Instant;

use crate::problem::{Problem, Square};
use crate::sat::solver::Solver;
use crate::sat::{Formula, Sink};
use crate::search::{About, Engine, Family, Flow, Goal, Options, Run, Step, Stop};

pub(super) fn enumerate(
    solver: &mut Solver<'_>,
    formula: &Formula,
    run: &Run<'_>,
    mut each: impl FnMut(&[Square]) -> Flow,
) -> Flow {
    while solver
        .solve()
        .map_err(|error| run.keep_going().err().unwrap_or_else(|| run.fail(error)))?
    {
        let queens = formula.numbering().queens(solver.true_variables());
        run.trace(|| Step::Model {
            queens: queens.clone(),
        })?;
        solver.clause(&formula.blocking_clause(&queens));
        run.trace(|| Step::Block {
            queens: queens.clone(),
        })?;
        each(&queens)?;
    }
    Ok(())
}

/// Creates the solver. A solver that can be interrupted is slower. A timed run is stopped from
/// outside, so it gets one that cannot.
pub(super) fn solver_for<'a>(run: &'a Run<'a>) -> Solver<'a> {
    if run.is_racing() {
        return Solver::metered(|steps| run.count_steps(steps));
    }
    run.unenforced_limit()
        .map_or_else(Solver::new, Solver::within)
}

pub(crate) struct Sat;

impl Engine for Sat {
    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        let started = Instant::now();
        let mut formula = run.options().formula(problem);
        let of_board = formula.numbering().variables();
        if let Some(seed) = run.options().seed {
            formula = formula.shuffled(seed);
        }
        let mut solver = solver_for(run);
        let mut size = formula.write(&mut solver);
        // Shuffling puts auxiliary variables between the board's variables.
        size.auxiliaries += formula.numbering().variables().saturating_sub(of_board) as u64;
        run.note().time_spent_encoding(started.elapsed());
        run.note().formula(|| (of_board, size));

        // If symmetry is broken, each model stands for its whole symmetry class.
        let group = formula.broken_symmetries();
        run.note()
            .techniques(|techniques| techniques.symmetry = !group.is_trivial());
        enumerate(&mut solver, &formula, run, |queens| {
            group
                .class_of(queens)
                .into_iter()
                .try_for_each(|image| run.found(image))
        })
    }

    fn about(&self) -> About {
        let about = About::new(
            "sat",
            "The SAT solver varisat. Adds a blocking clause after each solution.",
        );
        About {
            most_open_rows: Some(1_000),
            family: Family::Sat,
            is_seeded: true,
            ..about.traceable().taking_any_rules().taking_any_board()
        }
    }

    fn declines(&self, problem: &Problem, _: Goal, options: &Options) -> Option<String> {
        super::size::unsupported_reason(problem, options)
    }
}
