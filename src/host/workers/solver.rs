//! Runs another solver on our model.
//!
//! Its time is that of its processes, start and parsing included, plus the time to write the model.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::Path;
use std::process::Stdio;
use std::sync::OnceLock;
use std::time::Duration;

use itertools::Itertools;

use super::answers::{Answers, Reader};
use super::child::{self, Finished, Halt};
use super::command::{Purpose, SolverCommand};
use super::inputs::Inputs;
use super::known::Counting;
use super::printed;
use super::program::Spent;
use crate::compare::bench::Bench;
use crate::compare::brief::Request;
use crate::compare::sample::{Sample, Setup};
use crate::formats::dimacs_writer::{self, Projection};
use crate::formats::language::{Language, Statement, numbered_squares};
use crate::formats::solver_output::Claim;
use crate::formats::text::Source;
use crate::problem::Solution;
use crate::problem::symmetry::Symmetries;
use crate::sat::{Clauses, Formula, Numbering, Sink};
use crate::search::{Goal, Limit, Techniques};

const TIME_FOR_VERSION: Duration = Duration::from_secs(5);

pub(super) fn measure(
    command: &SolverCommand,
    bench: &Bench,
    request: Request,
    scratch: &Path,
) -> Sample {
    static VERSION: OnceLock<Option<String>> = OnceLock::new();
    let version = VERSION
        .get_or_init(|| version(command, &bench.limit))
        .clone();
    let Bench {
        brief,
        problem,
        options,
        limit,
        ..
    } = bench;
    // Our own solvers get only the open squares. On a plain board those are all, and need no list.
    let formula = command
        .reads_clauses()
        .then(|| match options.foreign_formula.clone() {
            Some(formula) => Ok(formula),
            None => Formula::within_limits(problem, options.choices(), !problem.is_plain(), false),
        });
    let formula = match formula.transpose() {
        Ok(formula) => formula,
        Err(error) => return Halt::from(error).mark(Spent::default().sample(Duration::ZERO)),
    };
    let known = command.known();
    let lists = brief.goal == Goal::Count
        && matches!(known.counting, Counting::Lists(_))
        && (known.projection != Projection::None
            || formula.as_ref().is_none_or(Formula::helpers_are_determined));
    let mut attempt = Attempt {
        command,
        bench,
        purpose: Purpose {
            lists,
            stats: request.stats,
        },
        inputs: Inputs::new(problem, options, scratch, limit.within(brief.timeout)),
        group: if options.break_symmetry {
            Symmetries::of(problem)
        } else {
            Symmetries::trivial(problem.n())
        },
        formula,
        boards: HashSet::new(),
        stated_count: None,
        spent: Spent {
            version,
            ..Spent::default()
        },
    };
    let ending = attempt.solve();
    let sample = attempt.sample();
    ending
        .err()
        .map_or(sample.clone(), |halt| halt.mark(sample))
}

fn version(command: &SolverCommand, limit: &Limit) -> Option<String> {
    let (arguments, limit) = (
        vec![command.known().version?.into()],
        limit.within(TIME_FOR_VERSION),
    );
    let read = |mut source: Source<'_>| _ = source.next_line(u64::MAX);
    let (finished, ()) =
        child::run(&command.program, arguments, Stdio::null(), &limit, read).ok()?;
    finished
        .code(&[])
        .ok()
        .and_then(|_| printed::version(&finished.head, true))
}

struct Attempt<'a> {
    command: &'a SolverCommand,
    bench: &'a Bench,
    purpose: Purpose,
    inputs: Inputs<'a>,
    /// `None` for the languages that have no clauses.
    formula: Option<Formula>,
    /// The symmetries that the model breaks.
    group: Symmetries,
    boards: HashSet<Solution>,
    /// The number of models, from a solver that does not show them all.
    stated_count: Option<u64>,
    spent: Spent,
}

impl Attempt<'_> {
    fn solve(&mut self) -> Result<(), Halt> {
        let goal = self.bench.brief.goal;
        if goal == Goal::First
            && matches!(
                self.command.known().counting,
                Counting::Counts | Counting::Estimates
            )
        {
            return Err(Halt::Unsupported(
                "a model counter shows no board; use --goal count".to_owned(),
            ));
        }
        self.inputs
            .export(self.command, Some(self.command.language()))?;
        // In the order in which they came, so that every run of a row is the same.
        let mut known = Vec::new();
        loop {
            let (finished, answers) = self.run(&known)?;
            let (is_exhausted, before) =
                (self.is_exhausted(&finished, &answers), self.boards.len());
            for solution in answers.boards {
                if !self.purpose.lists && !self.boards.contains(&solution) {
                    known.push(solution.clone());
                }
                self.boards.insert(solution);
            }
            if is_exhausted? || goal == Goal::First {
                return Ok(());
            } else if self.purpose.lists {
                return Err(Halt::Failed(format!(
                    "its enumeration stopped early, after {} boards",
                    self.boards.len()
                )));
            } else if self.boards.len() == before {
                return Err(Halt::Failed(
                    "it returned a board that a blocking clause forbids".to_owned(),
                ));
            }
        }
    }

    /// One run, in which the `known` solutions are forbidden.
    fn run(&mut self, known: &[Solution]) -> Result<(Finished, Answers), Halt> {
        let (problem, language) = (&self.bench.problem, self.command.language());
        let statement = Statement {
            problem,
            is_compact: !problem.is_plain(),
            break_symmetry: self.bench.options.break_symmetry,
            known,
        };
        if let Some(formula) = &self.formula {
            let mut blocking = Clauses::default();
            known.iter().for_each(|solution| {
                blocking.clause(&formula.numbering().forbidding(solution.queens()))
            });
            // An unknown solver may be a model counter, and any other takes the declaration for a comment.
            let is_unknown =
                self.command.known().names.is_empty() && !formula.helpers_are_determined();
            let projection = if is_unknown {
                Projection::Show
            } else {
                self.command.known().projection
            };
            self.inputs.write(language, |out| {
                dimacs_writer::write(out, formula, projection.into(), &blocking)
            })?;
        } else if let Some(language) = Language::named(language) {
            self.inputs.state(language, &statement)?;
        }
        let of_opb = (language == "opb")
            .then(|| Numbering::in_order(problem.n(), numbered_squares(&statement)));
        let numbering = self
            .formula
            .as_ref()
            .map(Formula::numbering)
            .or(of_opb.as_ref());
        let reader = Reader {
            problem,
            language,
            numbering,
            is_compact: self.formula.is_some(),
        };

        let ours = self.inputs.path("result");
        let _ = fs::remove_file(&ours);
        let result_file = self.command.result_file(&ours);
        let modified = || result_file.as_ref()?.metadata().ok()?.modified().ok();
        let (arguments, stale) = (
            self.inputs
                .fill(&self.command.as_solver(self.purpose), Some(language)),
            modified(),
        );
        let (finished, mut answers) = child::run(
            &self.command.program,
            arguments,
            Stdio::null(),
            &self.inputs.limit,
            |source| reader.read(source),
        )?;
        self.spent.add(&finished);
        if let Some(path) = &result_file {
            let file = File::open(path).ok().filter(|_| modified() != stale);
            answers = file
                .map(|file| reader.read(Source::new("its result file", file)))
                .unwrap_or_default();
        }
        if finished.exit.is_some() {
            reader.finish(&mut answers);
        }
        Ok((finished, answers))
    }

    /// Whether the solver says that there are no more boards. It is an error if it gives neither.
    fn is_exhausted(&mut self, finished: &Finished, answers: &Answers) -> Result<bool, Halt> {
        let is_first_count = self.bench.brief.goal == Goal::Count && self.boards.is_empty();
        // A solver may count more boards than it shows.
        let stated = printed::model_count(&finished.tail).filter(|&count| {
            is_first_count && count > answers.boards.len() as u64
                || count == 0 && answers.claim.is_none()
        });
        if let Some(fault) = answers
            .invalid
            .as_ref()
            .filter(|_| stated.is_none() || !answers.boards.is_empty())
        {
            return Err(Halt::InvalidBoard(fault.to_string()));
        }
        // An SMT solver that has said "unsat" reports an error when it is then asked for values.
        let is_refuted =
            self.command.language() == "smt2" && answers.claim == Some(Claim::Unsatisfiable);
        let code = finished.code(if is_refuted { &[1] } else { &[] })?;
        match (&answers.garbled, answers.claim, stated) {
            (.., Some(count)) => self.take_count(count, finished).map(|()| true),
            (Some(error), ..) if error.was_stopped() => Err(Halt::Timeout),
            (Some(error), ..) => {
                Err(finished.failure(format!("its output is not understood: {}", error.flaw())))
            }
            (_, Some(Claim::Unsatisfiable | Claim::Solutions(_)), _) => Ok(true),
            // clasp ends a finished enumeration with "satisfiable", and says so by its exit code.
            _ if !answers.boards.is_empty() => Ok(code == 30),
            (_, Some(Claim::Unknown), _) => Err(Halt::GaveUp("it answered \"unknown\"".to_owned())),
            (_, Some(Claim::Satisfiable), _) => {
                Err(finished.failure("it said \"satisfiable\" but printed no model"))
            }
            (_, None, _) => Err(finished.not_understood("no board and no verdict")),
        }
    }

    /// A number of models is the number of boards only if it is exact, and each board is counted once.
    fn take_count(&mut self, count: u64, finished: &Finished) -> Result<(), Halt> {
        let (known, says) = (self.command.known(), |text| finished.tail.contains(text));
        let projects = known.projection != Projection::None || says("s pmc") || says("s type pmc");
        let reason = match () {
            () if count == 0 => return Ok(()),
            () if matches!(known.counting, Counting::Estimates) || says("c s approx") => {
                return Err(Halt::GaveUp(format!("it only estimates, and says {count}")));
            }
            () if !self.group.is_trivial() => {
                "it shows no boards, so classes cannot be counted; leave out --break-symmetry"
            }
            () if !projects
                && !self
                    .formula
                    .as_ref()
                    .is_none_or(Formula::helpers_are_determined) =>
            {
                "it counts all models, and here a board has several; use --encoding pairwise"
            }
            () => {
                self.stated_count = Some(count);
                return Ok(());
            }
        };
        Err(Halt::Unsupported(reason.to_owned()))
    }

    fn sample(&self) -> Sample {
        let class_size =
            |board: &Solution| self.group.class_of(&board.queens().collect_vec()).len() as u64;
        let count = self
            .stated_count
            .unwrap_or(self.boards.iter().map(class_size).sum());
        let (goal, choices) = (
            self.bench.brief.goal,
            self.formula.as_ref().map(Formula::choices),
        );
        let method = match () {
            () if goal == Goal::First => "one run",
            () if self.stated_count.is_some() => "its own count, with no boards to verify",
            () if self.purpose.lists => "its own enumeration",
            () if self.formula.is_some() => "reruns with blocking clauses",
            () => "reruns with one more constraint each",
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
                count.min(1)
            } else {
                count
            }),
            formula: self
                .formula
                .as_ref()
                .map(|formula| (formula.numbering().variables(), formula.size())),
            setup: Some(setup),
            ..self.spent.sample(self.inputs.writing)
        }
    }
}
