//! Lists all solutions with the solvers `dpll` and `cdcl`, which by themselves find only one model.

use super::cdcl::Cdcl;
use super::dpll::Dpll;
use super::instance::Instance;
use crate::problem::Problem;
use crate::search::threads::with_stack;
use crate::search::{
    About, Counters, Engine, Family, Flow, Goal, Observer, Options, Reasoning, Run, Stop, observe,
};

/// Lists the solutions by trying both values of every board variable. DPLL needs no blocking
/// clauses for this, and so no extra memory. One model of the auxiliary variables is enough,
/// because another would give the same board again.
fn by_branching(solver: &mut Dpll<'_>, instance: &Instance, observer: &mut impl Observer) -> Flow {
    observer.keep_going()?;
    if !solver.propagate(observer) {
        return Ok(());
    }
    if let Some(var) = solver.choose()
        && solver.is_of_board[var.index()]
    {
        solver.decide(var.is(true), observer);
        by_branching(solver, instance, observer)?;
        solver.flip(var.is(true), observer);
        return by_branching(solver, instance, observer);
    }
    let level = solver.trail.level();
    if solver.solve(observer)? {
        instance.report(&solver.trail, observer)?;
    }
    if solver.trail.level() > level {
        observer.reason(|| Reasoning::Backjump(level));
        solver.trail.back_to(level);
    }
    Ok(())
}

/// Lists the solutions by adding a blocking clause for each board that is found. CDCL needs these
/// clauses, because it does not remember which assignments it has tried.
fn by_blocking(solver: &mut Cdcl, instance: &Instance, observer: &mut impl Observer) -> Flow {
    for clause in instance.clauses.iter() {
        solver.propagator.add(clause.to_vec(), observer);
    }
    while solver.solve(observer)? {
        let queens = instance.report(&solver.propagator.trail, observer)?;
        let blocking_clause = instance.blocking_clause(queens, observer);
        solver.backjump(0, observer);
        solver.propagator.add(blocking_clause, observer);
    }
    Ok(())
}

fn about(name: &'static str, summary: &'static str) -> About {
    About {
        most_open_rows: Some(100),
        family: Family::Sat,
        ..About::new(name, summary)
            .traceable()
            .taking_any_rules()
            .taking_any_board()
    }
}

pub(crate) struct DpllEngine;

impl Engine for DpllEngine {
    fn about(&self) -> About {
        about(
            "dpll",
            "A small SAT solver that uses unit propagation and backtracking.",
        )
    }

    fn declines(&self, problem: &Problem, _: Goal, options: &Options) -> Option<String> {
        super::size::unsupported_reason(problem, options)
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        let [decisions, propagations, conflicts] = [Some(0); 3];
        run.add_counters(Counters {
            decisions,
            propagations,
            conflicts,
            ..Counters::default()
        });
        let instance = &Instance::new(problem, run);
        with_stack(instance.is_of_board.len(), run, || {
            observe!(run, |observer| {
                let Some(mut solver) =
                    Dpll::new(&instance.clauses, &instance.is_of_board, observer)
                else {
                    return Ok(());
                };
                if run.goal() != Goal::First {
                    by_branching(&mut solver, instance, observer)?;
                } else if solver.solve(observer)? {
                    instance.report(&solver.trail, observer)?;
                }
                Ok(())
            })
        })
    }
}

pub(crate) struct CdclEngine;

impl Engine for CdclEngine {
    fn about(&self) -> About {
        About {
            is_seeded: true,
            ..about(
                "cdcl",
                "A small SAT solver that learns a clause from each conflict.",
            )
        }
    }

    fn declines(&self, problem: &Problem, _: Goal, options: &Options) -> Option<String> {
        super::size::unsupported_reason(problem, options)
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        let [decisions, propagations, conflicts, learned, restarts] = [Some(0); 5];
        run.add_counters(Counters {
            decisions,
            propagations,
            conflicts,
            learned,
            restarts,
            ..Counters::default()
        });
        let instance = &Instance::new(problem, run);
        let solver = &mut Cdcl::new(instance.is_of_board.len(), run.options().seed);
        observe!(run, |observer| by_blocking(solver, instance, observer))
    }
}
