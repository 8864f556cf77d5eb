//! Cube and conquer: splits the problem into many small subproblems (cubes), and gives each a new
//! solver.
//!
//! A solver gets slower as its blocking clauses pile up. Cubes are split until they are small,
//! whatever the size of the board. So no solver holds many blocking clauses, and the time for each
//! solution stays constant. Creating a solver costs as much as a small search, so the last splits
//! use assumptions instead. Source: Heule, Kullmann, Wieringa and Biere, "Cube and Conquer: Guiding
//! CDCL SAT Solvers by Lookaheads", 2011.

use std::time::Duration;

use sha2::Sha256;
use web_time::Instant;

use super::blocking::{enumerate, solver_for};
use crate::engines::cubes::{Cube, Cubes, Cut};
use crate::problem::symmetry::Symmetries;
use crate::problem::{OpenBoard, Problem, Square};
use crate::sat::solver::Solver;
use crate::sat::{Choices, Formula};
use crate::search::split::{self, Split, Worker};
use crate::search::{About, Engine, Family, Flow, Goal, Identity, Options, Run, Stop};

/// A cube with at most this many open squares gets its own solver.
const SQUARES_FOR_A_SOLVER: usize = 80;
/// A cube with at most this many open squares is solved without further splitting.
const SQUARES_FOR_A_SEARCH: usize = 30;
/// A cube with this many queens is never split further. Otherwise the splitting would do all the
/// work on large boards.
const DEEPEST_CUBE: usize = 12;
/// The ring has about n^4 placements, which is too many to list beyond this.
const MAX_ROWS_FOR_SYMMETRY: usize = 32;

pub(in crate::engines) struct SatCubes;

impl Engine for SatCubes {
    fn about(&self) -> About {
        let about = About::new(
            "sat-cubes",
            "Like sat, but splits the problem into many small subproblems (cubes).",
        );
        About {
            most_open_rows: Some(100),
            family: Family::Sat,
            can_forgo_symmetry: true,
            splitter: Some(|problem, options| Some(Box::new(Tasks::new(problem, options)))),
            ..about.using_symmetry().using_threads()
        }
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        let started = Instant::now();
        let tasks = Tasks::new(problem, run.options());
        tasks.note_formula(run);
        run.note().time_spent_encoding(started.elapsed());
        if run.goal() == Goal::Count {
            return split::count_all(&tasks, run);
        }
        tasks.cubes.for_each(run, |cube| {
            tasks.solve(cube, run, &mut |rest| cube.report(rest, problem.n(), run))
        })
    }

    fn declines(&self, problem: &Problem, _: Goal, options: &Options) -> Option<String> {
        if options.foreign_formula.is_some() {
            return Some(
                "builds its own formula for each cube, so it does not support --encoder".to_owned(),
            );
        }
        super::size::unsupported_reason(
            problem,
            &Options {
                break_symmetry: false,
                ..options.clone()
            },
        )
    }
}

struct Tasks {
    cubes: Cubes,
    choices: Choices,
}

impl Tasks {
    const MIN_ROWS: usize = 9;

    fn new(problem: &Problem, options: &Options) -> Self {
        let group = if problem.open_rows() <= MAX_ROWS_FOR_SYMMETRY {
            options.group(problem)
        } else {
            Symmetries::trivial(problem.size())
        };
        Self {
            cubes: Cubes::new(
                OpenBoard::new(problem),
                &group,
                Cut::TightestLine,
                Self::MIN_ROWS,
            ),
            choices: options.choices(),
        }
    }

    fn note_formula(&self, run: &Run<'_>) {
        run.note().formula(|| {
            let undivided = Formula::of_part(self.cubes.board.clone(), self.choices);
            (undivided.numbering().variables(), undivided.size())
        });
    }

    /// Calls `each` with the other queens of every solution of the cube.
    fn solve(&self, cube: &Cube, run: &Run<'_>, each: &mut dyn FnMut(&[Square]) -> Flow) -> Flow {
        let depth = DEEPEST_CUBE.saturating_sub(cube.queens.len());
        let choices = self.choices;
        let mut conquest = CubeSearch {
            run,
            choices,
            each,
            queens: Vec::new(),
            encode_time: Duration::ZERO,
        };
        let flow = conquest.solve(self.cubes.board.after(&cube.queens), depth);
        // The threads encode in parallel, so each adds only its share of the elapsed time.
        let threads = run.options().threads.get().min(self.cubes.list.len());
        run.note()
            .time_spent_encoding(conquest.encode_time.div_f64(threads as f64));
        flow
    }
}

struct CubeSearch<'a> {
    run: &'a Run<'a>,
    choices: Choices,
    each: &'a mut dyn FnMut(&[Square]) -> Flow,
    /// The queens fixed on the way to the current sub-problem.
    queens: Vec<Square>,
    encode_time: Duration,
}

impl CubeSearch<'_> {
    fn solve(&mut self, board: OpenBoard, cuts_left: usize) -> Flow {
        self.run.keep_going()?;
        if board.squares.len() > SQUARES_FOR_A_SOLVER && cuts_left > 0 {
            return self.cut(&board, |conquest, part| conquest.solve(part, cuts_left - 1));
        }
        let started = Instant::now();
        let formula = Formula::of_part(board.clone(), self.choices);
        let mut solver = solver_for(self.run);
        formula.write(&mut solver);
        self.encode_time += started.elapsed();
        self.search(&board, cuts_left, &formula, self.queens.len(), &mut solver)
    }

    /// Searches with a solver whose formula already accounts for the first few queens. The later
    /// queens are passed as assumptions.
    fn search(
        &mut self,
        board: &OpenBoard,
        cuts_left: usize,
        formula: &Formula,
        fixed: usize,
        solver: &mut Solver<'_>,
    ) -> Flow {
        if board.squares.len() > SQUARES_FOR_A_SEARCH && cuts_left > 0 {
            return self.cut(board, |conquest, part| {
                conquest.search(&part, cuts_left - 1, formula, fixed, solver)
            });
        }
        let (fixed, assumed) = self.queens.split_at(fixed);
        solver.assume(&formula.numbering().placing(assumed.iter().copied()));
        enumerate(solver, formula, self.run, |rest| {
            (self.each)(&[fixed, rest].concat())
        })
    }

    fn cut(
        &mut self,
        board: &OpenBoard,
        mut each: impl FnMut(&mut Self, OpenBoard) -> Flow,
    ) -> Flow {
        for queen in Cut::TightestLine.squares(board) {
            self.queens.push(queen);
            each(self, board.after(&[queen]))?;
            self.queens.pop();
        }
        Ok(())
    }
}

impl Split for Tasks {
    fn engine(&self) -> Identity {
        SatCubes.about().identity()
    }

    fn scheme(&self) -> &'static str {
        "ring-tightest/1"
    }

    fn tasks(&self) -> usize {
        self.cubes.list.len()
    }

    fn fingerprint(&self, hasher: &mut Sha256) {
        self.cubes.fingerprint(hasher);
    }

    fn worker<'a>(&'a self, run: &'a Run<'a>) -> Worker<'a> {
        self.note_formula(run);
        Box::new(move |task| {
            let cube = &self.cubes.list[task];
            let mut solutions = 0;
            self.solve(cube, run, &mut |_| {
                solutions += cube.weight();
                run.keep_going()
            })?;
            Ok(solutions)
        })
    }
}
