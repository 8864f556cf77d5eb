//! `compare`: engines and other programs side by side.

use std::num::NonZeroUsize;
use std::time::Duration;

use itertools::Itertools;

use super::context::{Context, Progress};
use super::error::{CommandError, ErrorKind};
use super::options::{ModelSwitches, PartOptions, note_unused_by_model, note_unused_parts};
use super::problems::{Additions, ProblemSource};
use super::ranges::Values;
use crate::compare::design::{Case, Design};
use crate::compare::resume::Kept;
use crate::compare::schedule::ProgressListener;
use crate::compare::{Comparison, Environment, Record, Subject, Sweep};
use crate::formats::typed;
use crate::long_run::shard::Shard;
use crate::search::{Goal, Options};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
/// A time limit that suits the engines may be too short to read their problem.
const MIN_READING_TIME: Duration = Duration::from_secs(1);

#[derive(Default, clap::Args)]
pub(crate) struct Request {
    /// Sizes (8 or 4x6), ranges of sizes (4..10, 10..100:10 or 6x1..40), files and folders
    #[arg(
        value_name = "PROBLEM",
        default_value = "4..10",
        allow_negative_numbers = true
    )]
    pub(crate) problems: Vec<ProblemSource>,
    /// The engines to compare, separated by commas
    ///
    /// You can also name a family (textbook, local, solvers, tuned), or `all`.
    ///
    /// The default is recursive, bitmask, simd, sat and sat-cubes. With --goal first it is
    /// recursive, bitmask, first-fail, dlx and sat. Under other rules it is groups and sat, with
    /// dlx, frames or zdd where they fit. With --model, --encoding or --cardinality it is sat. With
    /// options of csp or hill-climbing it is that engine; those options can be lists or `all`.
    #[arg(short, long = "engine", value_name = "A,B", value_delimiter = ',')]
    pub(crate) engines: Vec<String>,
    /// What each engine must find [default: count]
    #[arg(short, long, ignore_case = true)]
    pub(crate) goal: Option<CompareGoal>,
    /// Do not let any engine use symmetry, for a fair comparison
    #[arg(long)]
    pub(crate) no_symmetry: bool,
    /// The number of timed runs for each row [default: 5, or 3 if a run takes over a second]
    #[arg(short, long, value_name = "K")]
    pub(crate) runs: Option<NonZeroUsize>,
    /// The time limit for each run [default: 10s]
    ///
    /// It also applies to reading each file.
    #[arg(long, value_name = "TIME", value_parser = typed::duration)]
    pub(crate) timeout: Option<Duration>,
    /// The number of threads, for the engines that can use them [default: 1]
    #[arg(short, long, value_name = "T", value_parser = typed::threads)]
    pub(crate) threads: Option<NonZeroUsize>,
    /// The memory limit of zdd in each run, such as 500MB [default: 2GB]
    #[arg(long, value_name = "SIZE", value_parser = typed::memory)]
    pub(crate) max_memory: Option<u64>,
    /// Add tables of counters, such as backtracks or conflicts
    #[arg(long)]
    pub(crate) stats: bool,
    /// The seed for random choices, which also shuffles the formulas of sat and of other solvers. A
    /// range such as 1..20 gives a row for each seed
    #[arg(long, value_name = "S")]
    pub(crate) seed: Option<Values>,
    /// Run only this part of the comparison. `queens report` joins the parts
    #[arg(long, value_name = "I/K")]
    pub(crate) shard: Option<Shard>,
    /// How many rows run at the same time. They then share the machine, and the report says so
    /// [default: 1]
    #[arg(short, long, value_name = "J", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(crate) jobs: Option<u16>,
    #[cfg(feature = "host")]
    #[command(flatten)]
    pub(crate) others: OtherPrograms,
    #[command(flatten)]
    pub(crate) additions: Additions,
    #[command(flatten)]
    pub(crate) parts: PartOptions,
    /// The SAT models to compare, or `all` [default: direct]
    #[arg(
        long = "model",
        value_name = "A,B",
        value_delimiter = ',',
        help_heading = "SAT model"
    )]
    pub(crate) models: Vec<String>,
    /// The at-most-one encodings, or `all` [default: pairwise]
    #[arg(
        long = "encoding",
        value_name = "A,B",
        value_delimiter = ',',
        help_heading = "SAT model"
    )]
    pub(crate) encodings: Vec<String>,
    /// The cardinality encodings to compare, or `all` [default: sequential]
    #[arg(
        long = "cardinality",
        value_name = "A,B",
        value_delimiter = ',',
        help_heading = "SAT model"
    )]
    pub(crate) cardinalities: Vec<String>,
    #[command(flatten)]
    pub(crate) switches: ModelSwitches,
    /// Problems that the interface has loaded itself. They come after `problems`.
    #[arg(skip)]
    pub(crate) cases: Vec<Case>,
    /// The names of the encoders whose formulas those cases hold.
    #[arg(skip)]
    pub(crate) encoded_by: Vec<String>,
}

#[cfg(feature = "host")]
#[derive(Default, clap::Args)]
#[command(next_help_heading = "Other programs (each may be repeated)")]
pub(crate) struct OtherPrograms {
    /// Also run this solver, such as cadical or minisat
    ///
    /// It gets our model of the problem. The known solvers include cadical, clasp, minizinc,
    /// clingo, highs, cbc, glpsol and z3. Any other command must read a CNF file.
    #[arg(long = "solver", value_name = "CMD")]
    pub(crate) solvers: Vec<crate::host::SolverCommand>,
    /// Also run this program, which must print the count. With --goal first, it must print a
    /// placement or "no solution"
    #[arg(long = "program", value_name = "CMD")]
    pub(crate) programs: Vec<crate::host::SolverCommand>,
    /// A program that prints a CNF formula. The SAT engines and solvers then also run on that
    /// formula
    #[arg(long = "encoder", value_name = "CMD")]
    pub(crate) encoders: Vec<crate::host::SolverCommand>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum CompareGoal {
    /// The number of solutions
    Count,
    /// One solution, or the answer that there is none
    First,
}

/// Stores the rows of a comparison as they are finished, and can supply rows from an earlier run.
pub(crate) trait Journal: Send {
    /// Returns the rows of an earlier run that need not run again. An error stops the comparison.
    fn begin(
        &mut self,
        design: &Design,
        cases: &[Case],
        environment: &Environment,
    ) -> Result<Kept, CommandError>;

    fn keep(&mut self, _row: &Record) {}
}

pub(crate) fn run(
    mut request: Request,
    context: &Context,
    journal: &mut dyn Journal,
) -> Result<Comparison, CommandError> {
    let mut sweep = sweep(&request, context)?;
    // A wrong name is reported before any file is read.
    sweep.design()?;
    sweep.cases = load_cases(&request, context)?;
    sweep.cases.append(&mut request.cases);
    sweep.shard = request.shard.unwrap_or(Shard::WHOLE);
    let design = sweep.design()?;

    let models = design
        .contenders
        .iter()
        .filter_map(|entrant| entrant.options.model);
    for model in models.unique_by(|model| model.name()) {
        note_unused_by_model(
            model,
            !request.encodings.is_empty(),
            request.switches.rows_only,
            context,
        );
    }
    let used = design
        .contenders
        .iter()
        .map(|entrant| entrant.options.strategy)
        .collect_vec();
    note_unused_parts(
        "this comparison",
        request.parts.names().combinations()?[0],
        &used,
        context,
    );

    let environment = sweep.environment(&design);
    let kept = journal.begin(&design, &sweep.cases, &environment)?;
    context.progress(Progress::Comparison(
        &environment,
        design.contenders.len() * sweep.cases.len() * design.seeds.len(),
    ));
    let comparison = sweep.run_before(
        &design,
        environment,
        kept,
        &mut Watcher { context, journal },
    );
    context.progress(Progress::Done);
    Ok(comparison)
}

/// The sweep that the request describes, without its problems.
fn sweep(request: &Request, context: &Context) -> Result<Sweep, CommandError> {
    let goal = match request.goal {
        None | Some(CompareGoal::Count) => Goal::Count,
        Some(CompareGoal::First) => Goal::First,
    };
    let options = Options {
        threads: request.threads.unwrap_or(NonZeroUsize::MIN),
        stats: request.stats,
        max_memory: request.max_memory.unwrap_or(Options::default().max_memory),
        no_symmetry: request.no_symmetry,
        ..request.switches.options()
    };
    let mut sweep = Sweep::new(&context.engines)
        .goal(goal)
        .strategies(request.parts.names().combinations()?)
        .engines(&request.engines)
        .models(&request.models)
        .encodings(&request.encodings)
        .cardinalities(&request.cardinalities)
        .options(&options)
        .runs(request.runs.map(NonZeroUsize::get))
        .timeout(request.timeout.unwrap_or(DEFAULT_TIMEOUT))
        .seeds(request.seed.iter().flat_map(|seeds| seeds.list.clone()))
        .jobs(request.jobs.unwrap_or(1).into())
        .limit(&context.limit);
    #[cfg(feature = "host")]
    if let Some(workers) = &context.workers {
        sweep = sweep.workers(workers.clone());
        sweep = request.others.solvers.iter().fold(sweep, Sweep::solver);
        sweep = request.others.programs.iter().fold(sweep, Sweep::program);
        sweep = request.others.encoders.iter().fold(sweep, Sweep::encoder);
    }
    sweep.encoders.extend_from_slice(&request.encoded_by);
    sweep.command.clone_from(&context.command_line);
    Ok(sweep)
}

/// A bad file among several problems becomes a row of the comparison. Any other bad input is an
/// error.
fn load_cases(request: &Request, context: &Context) -> Result<Vec<Case>, CommandError> {
    let reading = || {
        context.within(
            request
                .timeout
                .unwrap_or(DEFAULT_TIMEOUT)
                .max(MIN_READING_TIME),
        )
    };
    let mut sources = Vec::new();
    for (position, word) in request.problems.iter().enumerate() {
        let range = word.is_range().then_some(position);
        sources.extend(word.expand()?.into_iter().map(|source| (source, range)));
    }
    let sources = sources
        .into_iter()
        .unique_by(|(source, _)| source.name())
        .collect_vec();
    let is_alone = sources.len() == 1 && request.problems[0].folder().is_none();
    request.additions.rules.load(&reading())?;

    let mut cases = Vec::new();
    for (source, range) in sources {
        match request.additions.load(&source, &reading()) {
            Ok(loaded) => cases.extend(
                loaded
                    .into_iter()
                    .map(|(problem, subject)| Case::new(subject, Ok(problem), range)),
            ),
            Err(_) if context.limit.is_reached() => {
                return Err(CommandError::new(
                    ErrorKind::Stopped,
                    "the command was interrupted while it was reading the problems",
                ));
            }
            Err(error) if is_alone || source.path().is_none() => return Err(error),
            Err(error) => {
                let subject = Subject {
                    problem: source.name(),
                    ..Subject::default()
                };
                cases.push(Case::new(
                    subject,
                    Err(error.message.worded(context.wording)),
                    range,
                ));
            }
        }
    }
    Ok(cases)
}

struct Watcher<'a> {
    context: &'a Context,
    journal: &'a mut dyn Journal,
}

impl ProgressListener for Watcher<'_> {
    fn about_to_run(&mut self, row: &Record) {
        self.context.progress(Progress::RowStarts(row));
    }

    fn sampled(&mut self, row: &Record, seconds: f64) {
        self.context.progress(Progress::RowSampled(row, seconds));
    }

    fn finished(&mut self, row: &Record) {
        self.journal.keep(row);
        self.context.progress(Progress::RowFinished(row));
    }
}
