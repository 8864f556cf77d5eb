//! Runs an external solver on our model.
//!
//! The measured time is the time of the solver's processes, including their start and their
//! parsing, plus the time to write the model. An objective uses the same loop as for our engines,
//! so that every board and every refutation is seen.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::answers::{Answers, Reader};
use super::child::{self, Finished, ProgramError};
use super::command::{SolverCommand, SolverTask};
use super::inputs::Inputs;
use super::known::Counting;
use super::program::ProcessUsage;
use crate::Count;
use crate::compare::bench::Bench;
use crate::compare::row_spec::SampleRequest;
use crate::compare::sample::{NO_RUN, Sample, Setup};
use crate::formats::dimacs_writer::{self, Projection};
use crate::formats::language::{Language, OPB24, Statement, numbered_squares};
use crate::formats::printed;
use crate::formats::solver_output::Claim;
use crate::formats::text::Source;
use crate::problem::symmetry::Symmetries;
use crate::problem::{Problem, Solution};
use crate::sat::{Clauses, Formula, Numbering, Sink, Size};
use crate::search::Pieces;
use crate::search::optimum::optimise;
use crate::search::{Goal, Limit, Options, Techniques};
use crate::words::counted;

const TIME_FOR_VERSION: Duration = Duration::from_secs(5);

pub(super) fn measure(
    command: &SolverCommand,
    bench: &Bench,
    request: SampleRequest,
    scratch: &Path,
) -> Sample {
    static VERSION: OnceLock<Option<String>> = OnceLock::new();
    let command = &command.anchored();
    let version = VERSION
        .get_or_init(|| version(command, scratch, &bench.limit))
        .clone();
    let goal = bench.spec.goal;
    let limit = bench.limit.within(bench.spec.timeout);
    let mut spent = ProcessUsage {
        version,
        ..ProcessUsage::default()
    };
    let mut writing = Duration::ZERO;
    let mut sample = spent.sample(writing);
    let mut ask = |problem: &Problem, goal: Goal| {
        let inputs = Inputs::new(problem, &bench.options, scratch, limit.clone());
        let mut attempt = Attempt::new(command, &bench.options, problem, goal, request, inputs)?;
        (attempt.spent, attempt.inputs.writing) = (std::mem::take(&mut spent), writing);
        let ending = attempt.solve();
        (sample, writing, spent) = (attempt.sample(), attempt.inputs.writing, attempt.spent);
        ending.map(|()| attempt.boards.into_iter().min())
    };

    let Some(objective) = bench.problem.rules().objective() else {
        let ending = ask(&bench.problem, goal);
        sample.pieces.pieces = bench
            .problem
            .geometry()
            .pieces()
            .filter(|_| sample.count > Some(Count::default()));
        return ending
            .err()
            .map_or(sample.clone(), |program_error| program_error.mark(sample));
    };
    let mut known = Pieces::default();
    let best = optimise(
        &bench.problem,
        objective,
        |question| ask(question, Goal::First),
        |pieces| known = pieces,
    );
    // Until the optimum is proved, no board counts.
    let settled = best.as_ref().map_or(Some(0), |best| {
        (goal == Goal::First || best.is_none()).then_some(best.iter().count() as u64)
    });
    let ending = best.and_then(|best| match best.filter(|_| settled.is_none()) {
        Some(best) => ask(
            &bench.problem.with_total(Some((best.len(), best.len()))),
            goal,
        ),
        None => Ok(None),
    });
    sample.count = settled.map(Count::from).or(sample.count);
    sample.pieces = known;
    if let Some(method) = sample
        .setup
        .as_mut()
        .and_then(|setup| setup.method.as_mut())
    {
        *method += ", after a run for each better number of pieces";
    }
    ending
        .err()
        .map_or(sample.clone(), |program_error| program_error.mark(sample))
}

fn version(command: &SolverCommand, scratch: &Path, limit: &Limit) -> Option<String> {
    let mut asking = Command::new(&command.program);
    asking
        .arg(command.known().version?)
        .current_dir(scratch)
        .stdin(Stdio::null());
    let (finished, ()) = child::run(&mut asking, &limit.within(TIME_FOR_VERSION), |_| ()).ok()?;
    finished
        .code(&[])
        .ok()
        .and_then(|_| printed::version(&finished.head, true))
}

struct Attempt<'a> {
    command: &'a SolverCommand,
    options: &'a Options,
    /// The problem, without an objective.
    problem: &'a Problem,
    goal: Goal,
    purpose: SolverTask,
    inputs: Inputs<'a>,
    /// `None` for the languages that have no clauses.
    formula: Option<Formula>,
    /// The formula's number of board variables and its size, from before it was shuffled.
    size: Option<(usize, Size)>,
    /// Whether the formula was decided without running the solver.
    is_trivial: bool,
    /// The symmetries that the model breaks.
    group: Symmetries,
    boards: HashSet<Solution>,
    /// The number of models, from a solver that does not show them all.
    stated_count: Option<Count>,
    spent: ProcessUsage,
}

impl<'a> Attempt<'a> {
    fn new(
        command: &'a SolverCommand,
        options: &'a Options,
        problem: &'a Problem,
        goal: Goal,
        request: SampleRequest,
        inputs: Inputs<'a>,
    ) -> Result<Self, ProgramError> {
        // Our own solvers get only the open squares. On a plain board all squares are open, so they
        // need no list.
        let formula = command
            .reads_clauses()
            .then(|| match options.foreign_formula.clone() {
                Some(formula) => Ok(formula),
                None => {
                    Formula::within_limits(problem, options.choices(), !problem.is_plain(), false)
                }
            });
        let formula = formula.transpose()?;
        let known = command.known();
        let lists = goal == Goal::Count
            && matches!(known.counting, Counting::Lists(_))
            && (known.projection != Projection::None
                || formula
                    .as_ref()
                    .is_none_or(Formula::auxiliaries_are_determined));
        Ok(Self {
            command,
            options,
            problem,
            goal,
            purpose: SolverTask {
                lists,
                stats: request.stats,
            },
            inputs,
            group: if options.break_symmetry {
                Symmetries::of(problem)
            } else {
                Symmetries::trivial(problem.size())
            },
            size: formula
                .as_ref()
                .map(|formula| (formula.numbering().variables(), formula.size())),
            is_trivial: false,
            formula,
            boards: HashSet::new(),
            stated_count: None,
            spent: ProcessUsage::default(),
        })
    }

    fn solve(&mut self) -> Result<(), ProgramError> {
        let goal = self.goal;
        if goal == Goal::First
            && matches!(
                self.command.known().counting,
                Counting::Counts | Counting::Estimates
            )
        {
            return Err(ProgramError::Unsupported(
                "a model counter does not show boards; use --goal count, and add --pieces K if \
                 the rules have an objective"
                    .to_owned(),
            ));
        }
        // Solvers disagree about an empty clause, and about a formula without variables.
        if let Some(formula) = &self.formula
            && let Some(is_satisfiable) = formula.trivial_verdict()
        {
            let started = Instant::now();
            let mut answers = Answers::default();
            if is_satisfiable {
                self.reader(None)
                    .add(&mut answers, formula.numbering().queens([]));
            }
            (self.is_trivial, self.boards) = (true, answers.boards);
            self.inputs.writing += started.elapsed();
            return answers.invalid.map_or(Ok(()), |violation| {
                Err(ProgramError::InvalidBoard(violation.to_string()))
            });
        }
        if let Some((formula, seed)) = self.formula.as_mut().zip(self.options.seed) {
            let started = Instant::now();
            *formula = formula.shuffled(seed);
            self.inputs.writing += started.elapsed();
        }
        self.inputs
            .export(self.command, Some(self.command.language()))?;
        // Keep the solutions in the order in which they were found, so that every run of a row is
        // the same.
        let mut known = Vec::new();
        loop {
            let (finished, answers) = self.run(&known)?;
            let is_exhausted = self.is_exhausted(&finished, &answers);
            let before = self.boards.len();
            for solution in answers.boards {
                if !self.purpose.lists && !self.boards.contains(&solution) {
                    known.push(solution.clone());
                }
                self.boards.insert(solution);
            }
            if is_exhausted? || goal == Goal::First {
                return Ok(());
            } else if self.purpose.lists {
                let boards = counted(self.boards.len(), "board");
                return Err(ProgramError::GaveUp(format!(
                    "its enumeration stopped early, after {boards}"
                )));
            } else if self.boards.len() == before {
                return Err(ProgramError::Failed(
                    "it returned a board that a blocking clause forbids".to_owned(),
                ));
            }
        }
    }

    fn reader<'b>(&'b self, numbering: Option<&'b Numbering>) -> Reader<'b> {
        Reader {
            problem: self.problem,
            language: self.command.language(),
            numbering,
            is_compact: self.formula.is_some(),
        }
    }

    /// One run, in which the `known` solutions are forbidden.
    fn run(&mut self, known: &[Solution]) -> Result<(Finished, Answers), ProgramError> {
        let problem = self.problem;
        let language = self.command.language();
        let statement = Statement {
            problem,
            is_compact: !problem.is_plain(),
            break_symmetry: self.options.break_symmetry,
            known,
        };
        if let Some(formula) = &self.formula {
            let mut blocking = Clauses::default();
            known.iter().for_each(|solution| {
                blocking.clause(&formula.blocking_clause(&solution.queens().collect_vec()))
            });
            // An unknown solver may be a model counter. Any other solver treats the declaration as
            // a comment.
            let is_unknown =
                self.command.known().names.is_empty() && !formula.auxiliaries_are_determined();
            let projection = if is_unknown {
                Projection::Show
            } else {
                self.command.known().projection
            };
            self.inputs.write(language, |out| {
                dimacs_writer::write(out, formula, projection.into(), &blocking)
            })?;
        } else if let Some(language) = Language::named(language) {
            // clasp is the only OPB solver that we know. Any other is assumed to follow the
            // competitions' format.
            let is_unknown = self.command.known().names.is_empty();
            self.inputs.state(
                if is_unknown && language.extension == OPB24.extension {
                    &OPB24
                } else {
                    language
                },
                &statement,
            )?;
        }
        let of_opb = (language == "opb")
            .then(|| Numbering::in_order(problem.size(), numbered_squares(&statement)));
        let numbering = self
            .formula
            .as_ref()
            .map(Formula::numbering)
            .or(of_opb.as_ref());
        let reader = self.reader(numbering);

        let ours = self.inputs.path("result");
        let _ = fs::remove_file(&ours);
        let result_file = self
            .command
            .result_file(&ours)
            .map(|path| ours.with_file_name("").join(path));
        let modified = || result_file.as_ref()?.metadata().ok()?.modified().ok();
        let mut solver = self.inputs.for_solver(self.command, self.purpose);
        let stale = modified();
        let (finished, mut answers) = child::run(&mut solver, &self.inputs.limit, |source| {
            reader.read(source)
        })?;
        if let Some(path) = &result_file {
            let file = File::open(path).ok().filter(|_| modified() != stale);
            answers = file
                .map(|file| reader.read(Source::new("its result file", file)))
                .unwrap_or_default();
        }
        if finished.exit.is_some() {
            reader.finish(&mut answers);
        }
        self.spent.add(&finished);
        Ok((finished, answers))
    }

    /// Whether the solver says that there are no more boards. It is an error if the solver neither
    /// says that nor gives a board.
    fn is_exhausted(
        &mut self,
        finished: &Finished,
        answers: &Answers,
    ) -> Result<bool, ProgramError> {
        let is_first_count = self.goal == Goal::Count && self.boards.is_empty();
        let wants_more = self.goal == Goal::Count || answers.boards.is_empty();
        // clasp and cvc5 report their own limit when they abort. z3 exits with 1, because it is
        // then asked for values.
        let is_at_own_limit = finished.exit.is_some_and(|exit| {
            finished.errors.to_lowercase().contains("interrupted by")
                || exit.code() == Some(1) && answers.claim == Some(Claim::Unknown)
        });
        if is_at_own_limit {
            return if wants_more {
                Err(ProgramError::GaveUp(
                    "it reached one of its own limits".to_owned(),
                ))
            } else {
                Ok(false)
            };
        }
        let is_counter = matches!(self.command.known().counting, Counting::Counts);
        let bare_count = || {
            finished
                .tail
                .lines()
                .rev()
                .find_map(|line| line.trim().parse().ok())
        };
        // A solver may count more boards than it shows.
        let stated = printed::model_count(&finished.tail)
            .or_else(|| bare_count().filter(|_| is_counter))
            .filter(|count| {
                is_first_count && *count > answers.boards.len() as u64
                    || *count == 0 && answers.claim.is_none()
            });
        if let Some(violation) = answers
            .invalid
            .as_ref()
            .filter(|_| stated.is_none() || !answers.boards.is_empty())
        {
            return Err(ProgramError::InvalidBoard(violation.to_string()));
        }
        // An SMT solver that has said "unsat" reports an error when it is then asked for values.
        let is_refuted =
            self.command.language() == "smt2" && answers.claim == Some(Claim::Unsatisfiable);
        let code = finished.code(if is_refuted { &[1] } else { &[] })?;
        match (&answers.garbled, answers.claim, stated) {
            (.., Some(count)) => self.take_count(count, finished).map(|()| true),
            (Some(error), ..) if error.was_stopped() => Err(ProgramError::Timeout),
            (Some(error), ..) => Err(finished.failure(format!(
                "its output was not understood: {}",
                error.parse_error()
            ))),
            _ if wants_more && self.hides_boards(finished, answers) => {
                Err(ProgramError::Failed(format!(
                    "its output was not understood: it may have found more than the {} that could be \
                 read; leave out the flags that change its output",
                    counted(answers.read as usize, "board")
                )))
            }
            (_, Some(Claim::Unsatisfiable | Claim::Solutions(_)), _) => Ok(true),
            // clasp ends a finished enumeration with "satisfiable", and says so by its exit code.
            _ if !answers.boards.is_empty() => Ok(code == 30),
            (_, Some(Claim::Unknown), _) => {
                Err(ProgramError::GaveUp("it answered \"unknown\"".to_owned()))
            }
            (_, Some(Claim::Satisfiable), _) => {
                Err(finished.failure("it said \"satisfiable\" but printed no model"))
            }
            (_, None, _) => Err(finished.not_understood("no board and no verdict")),
        }
    }

    /// Whether the solver claims to be finished, but may have found more boards than were read.
    fn hides_boards(&self, finished: &Finished, answers: &Answers) -> bool {
        let is_quiet = ["--quiet=1", "-q1"]
            .iter()
            .any(|flag| self.command.has(flag));
        let shows_last =
            is_quiet && answers.read > 0 && printed::model_count(&finished.tail).is_none();
        (answers.read < answers.announced || shows_last)
            && (self.purpose.lists || answers.claim != Some(Claim::Satisfiable))
    }

    /// A number of models is the number of boards only if it is exact, and each board is counted
    /// once.
    fn take_count(&mut self, count: Count, finished: &Finished) -> Result<(), ProgramError> {
        let known = self.command.known();
        let says = |text| finished.tail.contains(text);
        let says_all = says("s type mc") || says("s mc ");
        let projects = says("s pmc")
            || says("s type pmc")
            || known.projection != Projection::None && !says_all;
        if count == 0 {
            return Ok(());
        }
        if matches!(known.counting, Counting::Estimates) || says("c s approx") {
            return Err(ProgramError::GaveUp(format!(
                "it gives only an estimate, which is {count}"
            )));
        }
        let has_one_model_per_board = self
            .formula
            .as_ref()
            .is_none_or(Formula::auxiliaries_are_determined);
        let reason = if !self.group.is_trivial() {
            "it does not show boards, so symmetry classes cannot be counted; leave out \
             --break-symmetry"
        } else if !projects && !has_one_model_per_board {
            "it counts all models, but with this encoding one board has several models; use \
             --encoding pairwise"
        } else {
            self.stated_count = Some(count);
            return Ok(());
        };
        Err(ProgramError::Unsupported(reason.to_owned()))
    }

    fn sample(&self) -> Sample {
        let class_size =
            |board: &Solution| self.group.class_of(&board.queens().collect_vec()).len() as u64;
        let count = self
            .stated_count
            .clone()
            .unwrap_or_else(|| self.boards.iter().map(class_size).sum::<u64>().into());
        let goal = self.goal;
        let choices = self.formula.as_ref().map(Formula::choices);
        let method = if self.is_trivial {
            NO_RUN
        } else if goal == Goal::First {
            "one run"
        } else if self.stated_count.is_some() {
            "its own count, with no boards to verify"
        } else if self.purpose.lists {
            "its own enumeration"
        } else if self.formula.is_some() {
            "reruns with blocking clauses"
        } else {
            "reruns with one more constraint each"
        };
        let setup = Setup {
            uses: Techniques {
                symmetry: !self.group.is_trivial(),
                ..Techniques::default()
            },
            ..self.spent.setup(self.command, method).solving(choices)
        };
        Sample {
            count: Some(if goal == Goal::First {
                count.min(1.into())
            } else {
                count
            }),
            formula: self.size,
            setup: Some(setup),
            ..self.spent.sample(self.inputs.writing)
        }
    }
}
