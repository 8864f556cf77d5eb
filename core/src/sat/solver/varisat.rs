//! Wraps the SAT solver varisat. All workarounds for its quirks are in this file.

use std::io::{self, Write};
use std::rc::Rc;

use itertools::Itertools;
use varisat::{ExtendFormula, ProofFormat};

use crate::limit::{Flow, Limit};
use crate::sat::{Lit, Sink, Var};

/// A SAT solver. Using variable k makes varisat allocate all variables below k, so callers should
/// leave no gaps in their numbers.
pub struct Solver<'a> {
    inner: varisat::Solver<'a>,
    buffer: Vec<varisat::Lit>,
    /// Whether an error has occurred. varisat panics if it is called again after an error.
    broken: bool,
    /// Once this limit is reached, the formula may be incomplete, so the solver gives no answer.
    limit: Limit,
    /// Receives reports of the solver's work. See [`Self::metered`].
    meter: Option<Meter<'a>>,
    /// The number of clauses that were added since the last report to the meter.
    unmetered_clauses: u64,
    variables: usize,
}

/// A callback that receives a number of steps of work. If it returns `Err`, the solver stops.
#[derive(Clone)]
struct Meter<'a>(Rc<dyn Fn(u64) -> Flow + 'a>);

/// One step is one byte of proof. Adding a clause takes about as long as this many steps.
const STEPS_PER_CLAUSE: u64 = 4;
const CLAUSES_BETWEEN_REPORTS: u64 = 1024;

impl Write for Meter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (self.0)(bytes.len() as u64).map_err(|_| io::Error::other("the work was stopped"))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the SAT solver stopped with an error: {0}")]
pub struct SolverError(String);

impl<'a> Solver<'a> {
    pub fn new() -> Self {
        Self {
            inner: varisat::Solver::new(),
            buffer: Vec::new(),
            broken: false,
            limit: Limit::default(),
            meter: None,
            unmetered_clauses: 0,
            variables: 0,
        }
    }

    /// Creates a solver whose [`Self::solve`] fails once the limit is reached.
    ///
    /// varisat cannot be interrupted, but it stops when its proof cannot be written. Generating the
    /// proof costs time, so the engines, which are timed, do not use this.
    pub fn within(limit: &Limit) -> Self {
        let mut solver = Self {
            limit: limit.clone(),
            ..Self::new()
        };
        solver
            .inner
            .write_proof(limit.guard(io::sink()), ProofFormat::Varisat);
        solver
    }

    /// Creates a solver that reports its work to `meter`, and stops permanently when the meter
    /// returns an error.
    pub(crate) fn metered(meter: impl Fn(u64) -> Flow + 'a) -> Self {
        let meter = Meter(Rc::new(meter));
        let mut solver = Self::new();
        solver
            .inner
            .write_proof(meter.clone(), ProofFormat::Varisat);
        solver.meter = Some(meter);
        solver
    }

    fn count_steps(&mut self, steps: u64) {
        if let Some(meter) = &self.meter {
            self.broken |= (meter.0)(steps).is_err();
        }
    }

    /// Like [`Self::within`], with these clauses already added.
    pub fn holding<'c>(clauses: impl Iterator<Item = &'c [Lit]>, limit: &Limit) -> Self {
        let mut solver = Self::within(limit);
        for (position, clause) in clauses.enumerate() {
            if position % 4096 == 0 && solver.is_closed() {
                break;
            }
            solver.clause(clause);
        }
        solver
    }

    /// A solver that writes a DRAT proof. Solve once, with no assumptions: varisat panics
    /// otherwise.
    pub fn proving(proof: impl Write + 'a) -> Self {
        let mut solver = Self::new();
        solver.inner.write_proof(proof, ProofFormat::Drat);
        solver
    }

    /// Writes what is left of the proof.
    pub fn close_proof(&mut self) -> Result<(), SolverError> {
        self.inner
            .close_proof()
            .map_err(|error| SolverError(error.to_string()))
    }

    /// Whether the clauses are satisfiable, under the last assumptions.
    pub fn solve(&mut self) -> Result<bool, SolverError> {
        // A search without conflicts writes no proof, but it still assigns every variable.
        self.count_steps(self.variables as u64);
        self.broken |= self.is_closed();
        if self.broken {
            return Err(SolverError("it had already stopped".to_owned()));
        }
        let result = self.inner.solve();
        self.broken = result.is_err();
        result.map_err(|error| SolverError(error.to_string()))
    }

    /// Whether the clauses are satisfiable with these literals true.
    pub fn solve_assuming(&mut self, assumptions: &[Lit]) -> Result<bool, SolverError> {
        self.assume(assumptions);
        self.solve()
    }

    /// Assumes these literals in every later search. They replace any earlier assumptions.
    pub(crate) fn assume(&mut self, assumptions: &[Lit]) {
        if !self.broken {
            self.translate(assumptions);
            self.inner.assume(&self.buffer);
        }
    }

    /// The true variables of the model just found, ascending. Adding a clause discards the model.
    pub fn true_variables(&self) -> impl Iterator<Item = Var> + use<> {
        let model = self.inner.model().unwrap_or_default();
        model
            .into_iter()
            .filter(|lit| lit.is_positive())
            .map(|lit| Var::from_index(lit.index()))
            .sorted_unstable()
    }

    /// After an unsatisfiable result, returns a subset of the assumptions that is enough to cause
    /// it.
    pub fn failed_assumptions(&self) -> impl Iterator<Item = Lit> {
        let core = self.inner.failed_core().unwrap_or_default();
        core.iter()
            .map(|lit| Var::from_index(lit.index()).is(lit.is_positive()))
    }

    fn translate(&mut self, literals: &[Lit]) {
        self.buffer.clear();
        self.buffer.extend(
            literals
                .iter()
                .map(|lit| varisat::Lit::from_index(lit.var().index(), lit.is_positive())),
        );
    }
}

impl Sink for Solver<'_> {
    fn clause(&mut self, literals: &[Lit]) {
        self.translate(literals);
        if self.meter.is_some() {
            self.variables = literals
                .iter()
                .map(|lit| lit.var().index() + 1)
                .fold(self.variables, usize::max);
            self.unmetered_clauses = (self.unmetered_clauses + 1) % CLAUSES_BETWEEN_REPORTS;
            if self.unmetered_clauses == 0 {
                self.count_steps(CLAUSES_BETWEEN_REPORTS * STEPS_PER_CLAUSE);
            }
        }
        if !self.broken {
            self.inner.add_clause(&self.buffer);
        }
    }

    fn is_closed(&self) -> bool {
        self.broken || self.limit.is_reached()
    }
}
