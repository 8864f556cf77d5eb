//! `queens compare`

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;

use super::Context;
use super::arguments::{self, Rules};
use super::exit::{Exit, Failure};
use super::output::{print, say};
use super::problems::{self, Additions};
use super::report::Destination;
use super::supervise::{StatusLine, listen_for_signals};
use crate::compare::process::Processes;
use crate::compare::protocol::Runner;
use crate::compare::schedule::{Audience, Case, Plan, Sweep};
use crate::compare::{Comparison, Environment, Record, SolverCommand, Subject};
use crate::formats::whole_file::WholeFile;
use crate::report::{self, Format};
use crate::sat::Encoding;
use crate::search::{Family, Goal, Options};
use crate::words::printable;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens compare
  queens compare 8..14 --engine bitmask,simd,sat-cubes --output race.html
  queens compare 10 --encoding all
  queens compare 8..11 --engine sat --solver clasp --solver minizinc
  queens compare instances/ --goal first --engine first-fail,sat --timeout 1m")]
pub(super) struct Args {
    /// Sizes, ranges (4..10, inclusive), files and folders
    #[arg(value_name = "PROBLEM", default_value = "4..10", allow_negative_numbers = true)]
    problems: Vec<PathBuf>,
    /// Engines, or `all` [default: recursive, bitmask, simd, sat, sat-cubes; for --goal first: recursive,
    /// bitmask, first-fail, dlx, sat; with --encoding: sat]
    #[arg(short, long = "engine", value_name = "A,B", value_delimiter = ',')]
    engines: Vec<String>,
    /// What each engine has to find
    #[arg(short, long, default_value = "count", ignore_case = true)]
    goal: GoalArg,
    /// Another solver's command, run without a shell on a file given last, or where {} stands; may be repeated
    #[arg(long = "solver", value_name = "CMD")]
    solvers: Vec<SolverCommand>,
    /// Timed runs for each row [default: 5, or 3 if a run takes over a second]
    #[arg(short, long, value_name = "K")]
    runs: Option<NonZeroUsize>,
    /// The time limit of each run
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = arguments::duration)]
    timeout: Duration,
    /// Threads, for the engines that can use them
    #[arg(short, long, value_name = "T", default_value = "1", value_parser = arguments::threads)]
    threads: NonZeroUsize,
    /// Add a table of placements, backtracks, attack tests and recursive calls
    #[arg(long)]
    stats: bool,
    /// Seed the random choices
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    additions: Additions,
    /// At-most-one encodings, or `all` [default: pairwise]
    #[arg(long = "encoding", value_name = "A,B", value_delimiter = ',', help_heading = "SAT model")]
    encodings: Vec<String>,
    #[command(flatten)]
    rules: Rules,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum GoalArg {
    /// The number of solutions
    Count,
    /// One solution, or that there is none
    First,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit, Failure> {
        let goal = match self.goal {
            GoalArg::Count => Goal::Count,
            GoalArg::First => Goal::First,
        };
        let contenders = self.contenders(context, goal)?;
        let plan = Plan {
            contenders,
            goal,
            runs: self.runs.map(NonZeroUsize::get),
            timeout: self.timeout,
            stats: self.stats,
        };
        let cases = self.cases()?;
        let format = self.destination.format()?;
        // A path that cannot be written is found out now, not after the sweep.
        let file = self.destination.path().map(WholeFile::create).transpose()?;
        let partial = self.destination.path().filter(|_| file.as_ref().is_some_and(WholeFile::is_ordinary));
        let partial = partial.map(|path| {
            PathBuf::from([path.as_os_str(), ".partial".as_ref()].into_iter().collect::<std::ffi::OsString>())
        });
        let pipe = file.filter(|file| !file.is_ordinary());

        let limit = listen_for_signals();
        let environment = Environment::here(context.backend);
        let mut spectator = Spectator {
            status_line: StatusLine::new(true),
            environment: &environment,
            partial: partial.as_deref(),
        };
        let records = Sweep {
            plan: &plan,
            executor: &Processes { limit: limit.clone() },
            audience: &mut spectator,
            limit: &limit,
        }
        .run(cases);
        drop(spectator);

        let comparison = Comparison::new(environment, records, !limit.is_reached());
        let Some(path) = self.destination.path() else {
            return print(&report::render(&comparison, format)?).map(|()| exit_code(&comparison));
        };
        let saved = save(&comparison, format, path, pipe, partial.as_deref());
        let shown = print(&report::render(&comparison, Format::Table)?);
        saved.and(shown).map(|()| exit_code(&comparison))
    }

    fn contenders(&self, context: &Context, goal: Goal) -> Result<Vec<(Runner, Options)>, Failure> {
        let is_all = |name: &String| name.trim().eq_ignore_ascii_case("all");
        let mut encodings: Vec<Encoding> = Vec::new();
        for name in &self.encodings {
            if is_all(name) {
                encodings.extend(Encoding::all())
            } else {
                encodings.push(name.parse().map_err(Failure::usage)?)
            }
        }
        let defaults: &[&str] = match goal {
            _ if !encodings.is_empty() => &["sat"],
            Goal::First => &["recursive", "bitmask", "first-fail", "dlx", "sat"],
            _ => &["recursive", "bitmask", "simd", "sat", "sat-cubes"],
        };
        let names = if self.engines.is_empty() {
            defaults.iter().map(ToString::to_string).collect()
        } else {
            self.engines.clone()
        };
        let mut engines = Vec::new();
        for name in &names {
            let able = context
                .engines
                .iter()
                .map(|engine| engine.about())
                .filter(|about| about.goals.contains(&goal) && about.family != Family::Chooser);
            if is_all(name) { engines.extend(able) } else { engines.push(context.engine(name)?.about()) }
        }

        let engines = engines
            .iter()
            .unique_by(|about| about.name)
            .map(|about| (Runner::Engine(about.name.to_owned()), about.family == Family::Sat));
        let solvers = self
            .solvers
            .iter()
            .unique_by(|command| &command.text)
            .map(|command| (Runner::Solver(command.clone()), command.reads_clauses()));
        let encodings = if encodings.is_empty() {
            vec![Encoding::default()]
        } else {
            encodings.into_iter().unique_by(|encoding| encoding.name()).collect()
        };
        let mut contenders = Vec::new();
        for (runner, takes_clauses) in engines.chain(solvers) {
            let variants = match (takes_clauses, &runner) {
                (true, _) => encodings.iter().map(|&encoding| self.rules.options(Some(encoding))).collect(),
                (false, Runner::Solver(_)) => vec![self.rules.options(None)],
                (false, Runner::Engine(_)) => vec![Options::default()],
            };
            contenders.extend(variants.into_iter().map(|options| {
                (runner.clone(), Options { threads: self.threads, seed: self.seed, ..options })
            }));
        }
        Ok(contenders)
    }

    /// A bad file among several problems becomes a row. Any other bad input is an error.
    fn cases(&self) -> Result<Vec<Case>, Failure> {
        let mut words: Vec<(PathBuf, Option<usize>)> = Vec::new();
        for (position, word) in self.problems.iter().enumerate() {
            match problems::range(word).transpose()? {
                Some(sizes) => words.extend(sizes.map(|n| (n.to_string().into(), Some(position)))),
                None if problems::size(word).is_none() && word.is_dir() => {
                    words.extend(problems::files_in(word)?.into_iter().map(|file| (file, None)))
                }
                None => words.push((word.clone(), None)),
            }
        }
        let is_alone = words.len() == 1 && !self.problems[0].is_dir();
        let case = |(word, range): (PathBuf, Option<usize>)| match self.additions.load(&word) {
            Ok((problem, subject)) => Ok(Case { subject, problem: Ok(problem), range }),
            Err(failure) if is_alone || problems::size(&word).is_some() => Err(failure),
            Err(failure) => Ok(Case {
                subject: Subject { problem: word.display().to_string(), ..Subject::default() },
                problem: Err(failure.into_message()),
                range,
            }),
        };
        words.into_iter().unique_by(|(word, _)| word.clone()).map(case).collect()
    }
}

fn exit_code(comparison: &Comparison) -> Exit {
    match () {
        () if !comparison.finished => Exit::Interrupted,
        () if comparison.has_wrong_answer() => Exit::Disagreement,
        () if comparison.results.iter().all(|row| row.subject.n.is_none()) => Exit::BadInput,
        () => Exit::Answered,
    }
}

fn save(
    comparison: &Comparison,
    format: Format,
    path: &Path,
    pipe: Option<WholeFile>,
    partial: Option<&Path>,
) -> Result<(), Failure> {
    if let Some(partial) = partial.filter(|_| !comparison.finished && path.exists()) {
        WholeFile::create(partial)?.write_whole(report::render(comparison, Format::Json)?.as_bytes())?;
        say(
            "note",
            format!("{} is left as it was; the finished rows are in {}", path.display(), partial.display()),
        );
        return Ok(());
    }
    pipe.map_or_else(|| WholeFile::create(path), Ok)?
        .write_whole(report::render(comparison, format)?.as_bytes())?;
    // After an interruption the raw samples stay, unless the file itself has them.
    if let Some(partial) = partial.filter(|_| comparison.finished || format == Format::Json) {
        let _ = fs::remove_file(partial);
    }
    Ok(())
}

struct Spectator<'a> {
    status_line: StatusLine,
    environment: &'a Environment,
    partial: Option<&'a Path>,
}

impl Audience for Spectator<'_> {
    fn about_to_run(&mut self, row: &Record) {
        self.status_line.keep_showing(printable(&format!("{} on {}", row.engine, row.subject.problem)));
    }

    fn finished(&mut self, rows: &[Record]) {
        let Some(partial) = self.partial else { return };
        let json =
            report::render(&Comparison::new(self.environment.clone(), rows.to_vec(), false), Format::Json);
        let saved = json
            .map_err(Failure::from)
            .and_then(|json| Ok(WholeFile::create(partial)?.write_whole(json.as_bytes())?));
        if let Err(failure) = saved {
            self.status_line.aside(|| say("warning", failure.into_message()));
            self.partial = None;
        }
    }
}
