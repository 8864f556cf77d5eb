//! The SAT engines: the model of `cnf`, solved by varisat, with one blocking clause for each solution.

mod cubes;

use std::time::Instant;

pub(super) use cubes::SatCubes;

use crate::problem::{Problem, Square};
use crate::sat::Formula;
use crate::sat::solver::Solver;
use crate::sat::{Numbering, Sink};
use crate::search::observer::Step;
use crate::search::run::Flow;
use crate::search::{About, Engine, Goal, Options, Run, Stop};

pub(super) struct Sat;

/// varisat needs about 40 bytes for a short clause, so this is about 2 GB.
const MOST_CLAUSES: u64 = 50_000_000;

impl Engine for Sat {
    fn about(&self) -> About {
        let about = About::new(
            "sat",
            "One varisat solver on the whole problem; a blocking clause for each solution.",
        );
        About { most_open_rows: Some(1_000), uses_sat: true, traces: true, ..about }
    }

    fn declines(&self, problem: &Problem, _: Goal, options: &Options) -> Option<String> {
        // Smaller boards are far below the limit, and measuring them would add to their time.
        let clauses = (problem.open_rows() > 300)
            .then(|| Formula::of_open_squares(problem, options.choices()).size().clauses)?;
        let advice = "--encoding product needs far fewer";
        (clauses > MOST_CLAUSES)
            .then(|| format!("takes up to {MOST_CLAUSES} clauses, and this model has {clauses} ({advice})"))
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        let started = Instant::now();
        let model = Formula::of_open_squares(problem, run.options.choices());
        let group = model.broken_symmetries();
        run.note_techniques(|techniques| techniques.symmetry = !group.is_trivial());
        let mut solver = Solver::new();
        let size = model.write(&mut solver);
        let mut notes = run.monitor.notes();
        (notes.formula, notes.encode_time) = (Some((model.numbering().variables(), size)), started.elapsed());
        drop(notes);

        // Where symmetry is broken, each model stands for its whole class.
        enumerate(&mut solver, model.numbering(), run, |queens| {
            group.class_of(queens).into_iter().try_for_each(|image| run.found(image))
        })
    }
}

/// Solves, forbids the model, reports it, and solves again, until no model is left.
fn enumerate(
    solver: &mut Solver<'_>,
    numbering: &Numbering,
    run: &Run<'_>,
    mut each: impl FnMut(&[Square]) -> Flow,
) -> Flow {
    while solver.solve().map_err(|error| run.fail(error))? {
        let queens = numbering.queens(solver.true_variables());
        run.trace(|| Step::Model(queens.clone()))?;
        solver.clause(&numbering.forbidding(queens.iter().copied()));
        run.trace(|| Step::Block(queens.clone()))?;
        each(&queens)?;
    }
    Ok(())
}
