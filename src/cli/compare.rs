//! `queens compare`

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use itertools::Itertools;

use super::Launch;
use super::arguments::{self, PartArgs, Switches};
use super::destination::Destination;
use super::exit::{Exit, Failure};
use super::output::{print, say, spare};
use super::problems::{self, Additions, Named};
use super::ranges::Values;
use super::status_line::StatusLine;
use crate::compare::design::{Case, Design};
use crate::compare::resume::{self, Kept};
use crate::compare::schedule::Audience;
use crate::compare::{Comparison, Environment, Record, Subject, Sweep};
use crate::engines::Engines;
use crate::formats::typed;
use crate::host::files::name_of;
use crate::long_run::shard::Shard;

use crate::host::SolverCommand;
use crate::host::saving::Saving;
use crate::host::signals::listen_for_signals;
use crate::report::{Format, Selection};
use crate::search::{Goal, Limit, Options};
use crate::words::{counted, printable};

#[derive(clap::Args)]
// In any other help text clap takes `{n}` for a line break.
#[command(help_template = "{about-with-newline}
{usage-heading} {usage}

{all-args}

Examples:
  queens compare
  queens compare 8..14 --engine bitmask,simd,sat-cubes --output race.html
  queens compare 4..8 --rules domination
  queens compare 10 --encoding all
  queens compare 8 --model all --engine dpll --stats
  queens compare 12 --goal first --inference all --variable top,mrv --stats
  queens compare 8..11 --engine sat --solver clasp --solver minizinc
  queens compare instances/ --goal first --engine first-fail,sat --timeout 1m
  queens compare 8..12 --engine bitmask --program './my-queens {n}'
  queens compare 20..60:20 --goal first --engine cdcl --seed 1..20 --output run.json --resume

No shell runs a command. In it {n} is the size, {seed} the seed, and {problem}, {cnf}, {lp}, {opb}, {asp},
{smt2} and {mzn} are files with the problem in that form.
")]
pub(super) struct Args {
    /// Sizes, ranges (4..10, inclusive, or 10..100:10), files and folders
    #[arg(
        value_name = "PROBLEM",
        default_value = "4..10",
        allow_negative_numbers = true
    )]
    problems: Vec<PathBuf>,
    /// Engines, families (textbook, local, solvers, tuned) or `all` [default: recursive, bitmask, simd, sat, sat-cubes; for --goal first: recursive,
    /// bitmask, first-fail, dlx, sat; under other rules: groups, sat, and dlx or frames if it can; with --model, --encoding or --cardinality: sat;
    /// with parts, which may be lists or `all`: their engine]
    #[arg(short, long = "engine", value_name = "A,B", value_delimiter = ',')]
    engines: Vec<String>,
    /// What each engine has to find
    #[arg(short, long, default_value = "count", ignore_case = true)]
    goal: GoalArg,
    /// A solver for our model: cadical, clasp, minizinc, clingo, highs, cbc, glpsol, z3, or any command that reads a CNF
    #[arg(long = "solver", value_name = "CMD", help_heading = OTHER_PROGRAMS)]
    solvers: Vec<SolverCommand>,
    /// A program that prints the count; for --goal first, a placement or "no solution"
    #[arg(long = "program", value_name = "CMD", help_heading = OTHER_PROGRAMS)]
    programs: Vec<SolverCommand>,
    /// A program that prints a CNF, on which the SAT engines and solvers then run too
    #[arg(long = "encoder", value_name = "CMD", help_heading = OTHER_PROGRAMS)]
    encoders: Vec<SolverCommand>,
    /// Let no engine use symmetry, so that rows are like for like
    #[arg(long)]
    no_symmetry: bool,
    /// Timed runs for each row [default: 5, or 3 if a run takes over a second]
    #[arg(short, long, value_name = "K")]
    runs: Option<NonZeroUsize>,
    /// The time limit of each run, and of reading each file
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = typed::duration)]
    timeout: Duration,
    /// Threads, for the engines that can use them
    #[arg(short, long, value_name = "T", default_value = "1", value_parser = typed::threads)]
    threads: NonZeroUsize,
    /// Add tables of counters: placements and backtracks, or decisions and conflicts
    #[arg(long)]
    stats: bool,
    /// Seed the random choices, and shuffle the formulas of sat and of other solvers; a range (1..20) gives a row for each
    #[arg(long, value_name = "S")]
    seed: Option<Values>,
    /// Go on from the rows that --output has saved, if there are any
    #[arg(long, requires = "output", help_heading = "Long sweeps")]
    resume: bool,
    /// Run only this part of the sweep; `queens report` joins the parts
    #[arg(long, value_name = "I/K", help_heading = "Long sweeps")]
    shard: Option<Shard>,
    /// Rows at a time. They then share the machine, and the report says so
    #[arg(short, long, value_name = "J", default_value = "1", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "Long sweeps")]
    jobs: u16,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    additions: Additions,
    #[command(flatten)]
    parts: PartArgs,
    /// Models, or `all` [default: direct]
    #[arg(
        long = "model",
        value_name = "A,B",
        value_delimiter = ',',
        help_heading = "SAT model"
    )]
    models: Vec<String>,
    /// At-most-one encodings, or `all` [default: pairwise]
    #[arg(
        long = "encoding",
        value_name = "A,B",
        value_delimiter = ',',
        help_heading = "SAT model"
    )]
    encodings: Vec<String>,
    /// Cardinality encodings, or `all` [default: sequential]
    #[arg(
        long = "cardinality",
        value_name = "A,B",
        value_delimiter = ',',
        help_heading = "SAT model"
    )]
    cardinalities: Vec<String>,
    #[command(flatten)]
    switches: Switches,
}

const OTHER_PROGRAMS: &str = "Other programs (each may be repeated)";

/// A limit that suits the engines may be too short to read their problem.
const SHORTEST_READING: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, clap::ValueEnum)]
enum GoalArg {
    /// The number of solutions
    Count,
    /// One solution, or that there is none
    First,
}

impl Args {
    pub(super) fn run(self, engines: &Engines, launch: Launch) -> Result<Exit, Failure> {
        let goal = match self.goal {
            GoalArg::Count => Goal::Count,
            GoalArg::First => Goal::First,
        };
        let selection = self.destination.selection(&[]);
        let options = Options {
            threads: self.threads,
            stats: self.stats || selection.measure.is_counter(),
            no_symmetry: self.no_symmetry,
            ..self.switches.options()
        };
        let strategies = self.parts.names().combinations().map_err(Failure::usage)?;
        let sweep = Sweep::new(engines)
            .goal(goal)
            .strategies(strategies.iter().copied())
            .engines(&self.engines)
            .models(&self.models)
            .encodings(&self.encodings)
            .cardinalities(&self.cardinalities)
            .options(&options);
        let sweep = sweep
            .runs(self.runs.map(NonZeroUsize::get))
            .timeout(self.timeout)
            .seeds(self.seed.iter().flat_map(|seeds| seeds.list.clone()))
            .jobs(self.jobs.into())
            .workers(launch.workers);
        let sweep = self.programs.iter().fold(
            self.solvers.iter().fold(sweep, Sweep::solver),
            Sweep::program,
        );
        let mut sweep = self.encoders.iter().fold(sweep, Sweep::encoder);
        sweep.command = launch.words;
        // A wrong name is told before the files are read, and the size of the sweep after.
        sweep.design().map_err(Failure::usage)?;
        (sweep.cases, sweep.shard) = (self.cases()?, self.shard.unwrap_or(Shard::WHOLE));
        let design = sweep.design().map_err(Failure::usage)?;
        for model in design
            .contenders
            .iter()
            .filter_map(|entrant| entrant.options.model)
            .unique_by(|model| model.name())
        {
            arguments::note_idle_for_model(model, !self.encodings.is_empty(), options.rows_only);
        }
        let used = Vec::from_iter(
            design
                .contenders
                .iter()
                .map(|entrant| entrant.options.strategy),
        );
        arguments::note_idle_parts("this comparison", strategies[0], &used);
        let (format, environment) = (self.destination.format()?, sweep.environment(&design));
        let mut saving = self
            .destination
            .path()
            .map(|path| Saving::claim(path, format))
            .transpose()?;
        let mut kept = None;
        if let Some(saving) = &mut saving {
            kept = self.kept(saving, &design, &sweep.cases, &environment)?;
            saving
                .begin(&environment, kept.as_ref())?
                .inspect(|note| say("note", note));
        }

        let mut spectator = Spectator {
            status_line: StatusLine::new(true),
            saving,
            has_warned: false,
        };
        let comparison = sweep.limit(&listen_for_signals()).run_before(
            &design,
            environment,
            kept.unwrap_or_default(),
            &mut spectator,
        );
        spectator.status_line.clear();

        let text = match spectator.saving {
            Some(_) => comparison.render_part(
                Format::Table,
                &Selection {
                    only: Vec::new(),
                    ..selection.clone()
                },
            ),
            None => comparison.render_part(format, &selection),
        };
        let saved = spectator
            .saving
            .map_or(Ok(None), |saving| saving.finish(&comparison, &selection));
        saved.iter().flatten().for_each(|note| say("note", note));
        // Only now is it known whether the rows have what was asked for. If not, they are still shown.
        let shown = match text {
            Ok(text) => print(&text),
            Err(error) => print(&comparison.render(Format::Table)?).and(Err(error.into())),
        };
        saved
            .map_err(Failure::usage)
            .and(shown)
            .map(|()| exit_code(&comparison))
    }

    /// The rows that `--resume` takes over.
    fn kept(
        &self,
        saving: &Saving,
        design: &Design,
        cases: &[Case],
        here: &Environment,
    ) -> Result<Option<Kept>, Failure> {
        let Some(path) = self.destination.path().filter(|_| self.resume) else {
            return Ok(None);
        };
        let Some((file, saved)) = saving.earlier()? else {
            say(
                "note",
                format!(
                    "no rows are saved for {}, so the sweep starts at its first",
                    name_of(path)
                ),
            );
            return Ok(None);
        };
        let kept = resume::keep(saved, design, cases, here).map_err(|cause| {
            Failure::usage(format!(
                "cannot resume from {}: {cause}; give the command that made it, or leave out --resume",
                name_of(&file)
            ))
        })?;
        say(
            "note",
            format!(
                "going on from {} in {}",
                counted(kept.rows.len(), "row"),
                name_of(&file)
            ),
        );
        Ok(Some(kept))
    }

    /// A bad file among several problems becomes a row. Any other bad input is an error.
    fn cases(&self) -> Result<Vec<Case>, Failure> {
        let named = problems::each_of(&self.problems)?;
        spare(
            self.destination.path(),
            named
                .iter()
                .map(|named| named.word.as_path())
                .filter(|word| problems::size(word).is_none())
                .chain(self.additions.rules.file()),
        )?;
        // Bad rules are no fault of one file among many.
        self.additions
            .rules
            .load(&Limit::default().within(self.timeout.max(SHORTEST_READING)))?;
        let is_alone = named.len() == 1 && !self.problems[0].is_dir();
        let mut cases = Vec::new();
        for Named { word, range } in named {
            match self.additions.load(
                &word,
                &Limit::default().within(self.timeout.max(SHORTEST_READING)),
            ) {
                Ok(loaded) => cases.extend(
                    loaded
                        .into_iter()
                        .map(|(problem, subject)| Case::new(subject, Ok(problem), range)),
                ),
                Err(failure) if is_alone || problems::size(&word).is_some() => return Err(failure),
                Err(failure) => {
                    let subject = Subject {
                        problem: word.display().to_string(),
                        ..Subject::default()
                    };
                    cases.push(Case::new(subject, Err(failure.message), range))
                }
            }
        }
        Ok(cases)
    }
}

fn exit_code(comparison: &Comparison) -> Exit {
    match () {
        () if !comparison.finished => Exit::Interrupted,
        () if comparison.has_wrong_answer() => Exit::Disagreement,
        () if !comparison.results.is_empty()
            && comparison.results.iter().all(|row| row.subject.n.is_none()) =>
        {
            Exit::BadInput
        }
        () => Exit::Answered,
    }
}

struct Spectator {
    status_line: StatusLine,
    saving: Option<Saving>,
    has_warned: bool,
}

impl Audience for Spectator {
    fn about_to_run(&mut self, row: &Record) {
        self.status_line.keep_showing(printable(&format!(
            "{} on {}",
            row.engine, row.subject.problem
        )));
    }

    fn finished(&mut self, row: &Record) {
        if let Some(Err(error)) = self
            .saving
            .as_mut()
            .filter(|_| !self.has_warned)
            .map(|saving| saving.keep(row))
        {
            self.status_line.aside(|| say("warning", error));
            self.has_warned = true;
        }
    }
}
