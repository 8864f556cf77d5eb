//! Setting up a comparison: its problems and its contenders.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::time::Duration;

use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::comparison::Comparison;
use super::design::{Case, Design, Entrant};
use super::environment::{Environment, Stamp};
use super::record::{Record, Subject};
use super::resume::Kept;
use super::row_spec::Runner;
use super::schedule::{Executor, ProgressListener, Schedule};
use crate::engines::{ChoiceNames, Engines, UnknownEngine};
use crate::long_run::shard::Shard;
use crate::problem::{Problem, ProblemError, short_digest};
use crate::sat::{Cardinality, Model, UnknownCardinality, UnknownEncoding, UnknownModel};
use crate::search::{About, Engine, Family, Goal, Limit, Options, Strategy};
use crate::words::is_all;

const MAX_ROWS: usize = 200_000;

/// A comparison that has not been run yet.
///
/// By default it runs in this process. Memory is then not measured, each engine must enforce the
/// time limit itself, and `sat` is a little slower because it must be stoppable. `Sweep::workers`,
/// which needs the feature `host`, gives each row its own process, as the command line does.
#[must_use]
pub struct Sweep {
    known: Engines,
    pub(crate) cases: Vec<Case>,
    engines: Vec<String>,
    models: Vec<String>,
    encodings: Vec<String>,
    cardinalities: Vec<String>,
    strategies: Vec<Strategy>,
    /// Other programs, and whether each reads clauses.
    pub(crate) solvers: Vec<(Runner, bool)>,
    pub(crate) encoders: Vec<String>,
    /// A hash of each file that their commands name.
    pub(crate) files: BTreeMap<String, String>,
    goal: Goal,
    runs: Option<usize>,
    timeout: Duration,
    options: Options,
    limit: Limit,
    seeds: Vec<u64>,
    jobs: usize,
    pub(crate) shard: Shard,
    /// The command line that reports show.
    pub(crate) command: Vec<OsString>,
    pub(crate) executor: Box<dyn Executor>,
}

/// Why a [`Sweep`] cannot start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SweepError {
    /// An engine's name is not known.
    #[error(transparent)]
    Engine(#[from] UnknownEngine),
    /// An encoding's name is not known.
    #[error(transparent)]
    Encoding(#[from] UnknownEncoding),
    /// A model's name is not known.
    #[error(transparent)]
    Model(#[from] UnknownModel),
    /// A cardinality encoding's name is not known.
    #[error(transparent)]
    Cardinality(#[from] UnknownCardinality),
    /// Only counting and finding a first solution are compared.
    #[error("a comparison cannot list all solutions; use --goal count or --goal first")]
    Goal,
    /// There is an encoder, but no contender that can solve its formula.
    #[error(
        "none of the contenders can solve the encoder's formula; add --engine sat, or a SAT \
         solver with --solver"
    )]
    IdleEncoder,
    /// The options both break symmetry and forbid using it.
    #[error(
        "--break-symmetry uses symmetry, but --no-symmetry forbids that; leave out one of them"
    )]
    Symmetry,
    /// The sweep has too many rows to keep in memory and to read back.
    #[error("a comparison can have at most {MAX_ROWS} rows; split it by problems or by seeds")]
    TooLarge,
}

impl Sweep {
    /// Creates a sweep that counts, with the defaults of `compare` and no problems yet.
    pub fn new(engines: &Engines) -> Self {
        Self {
            known: engines.clone(),
            cases: Vec::new(),
            engines: Vec::new(),
            models: Vec::new(),
            encodings: Vec::new(),
            cardinalities: Vec::new(),
            strategies: Vec::new(),
            solvers: Vec::new(),
            encoders: Vec::new(),
            files: BTreeMap::new(),
            goal: Goal::Count,
            runs: None,
            timeout: Duration::from_secs(10),
            options: Options::default(),
            limit: Limit::default(),
            seeds: Vec::new(),
            jobs: 1,
            shard: Shard::WHOLE,
            command: std::env::args_os().collect(),
            executor: Box::new(engines.clone()),
        }
    }

    /// Adds plain boards. If a contender times out while counting one of them, it skips the later
    /// ones.
    pub fn sizes(mut self, sizes: impl IntoIterator<Item = usize>) -> Result<Self, ProblemError> {
        let range = Some(self.cases.len());
        for n in sizes {
            let problem = Problem::new(n)?;
            self.cases.push(Case::new(
                Subject::of(n.to_string(), &problem),
                Ok(problem),
                range,
            ));
        }
        Ok(self)
    }

    /// Adds a problem, and the name that reports give it.
    pub fn problem(mut self, name: impl Into<String>, problem: Problem) -> Self {
        self.cases.push(Case::new(
            Subject::of(name.into(), &problem),
            Ok(problem),
            None,
        ));
        self
    }

    /// The engines, by their own names or their family's, or `all`.
    pub fn engines(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            engines: names.into_iter().map(Into::into).collect(),
            ..self
        }
    }

    /// The models, by name, or `all`. Each contender that reads clauses gets a row for each.
    pub fn models(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            models: names.into_iter().map(Into::into).collect(),
            ..self
        }
    }

    /// The encodings, by name, or `all`. Each contender that reads clauses gets a row for each.
    pub fn encodings(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            encodings: names.into_iter().map(Into::into).collect(),
            ..self
        }
    }

    /// The cardinality encodings, by name, or `all`. Each contender that reads clauses gets a row
    /// for each, if the rules have a use for one.
    pub fn cardinalities(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            cardinalities: names.into_iter().map(Into::into).collect(),
            ..self
        }
    }

    /// Gives `csp` and `hill-climbing` a row for each of these strategies that they support. This
    /// replaces the strategy in the options.
    pub(crate) fn strategies(self, strategies: impl IntoIterator<Item = Strategy>) -> Self {
        Self {
            strategies: strategies.into_iter().collect(),
            ..self
        }
    }

    /// [`Goal::Count`] or [`Goal::First`].
    pub fn goal(self, goal: Goal) -> Self {
        Self { goal, ..self }
    }

    /// Timed runs for each row, at least one. The default is five, or three if a run takes over a
    /// second.
    pub fn runs(self, runs: impl Into<Option<usize>>) -> Self {
        Self {
            runs: runs.into().map(|runs| runs.max(1)),
            ..self
        }
    }

    /// The time limit of each run.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// The settings of all contenders. Its model and encoding are used unless some are named.
    pub fn options(self, options: &Options) -> Self {
        Self {
            options: options.clone(),
            ..self
        }
    }

    /// Makes a row for each of these seeds. This replaces the seed in the options.
    pub(crate) fn seeds(self, seeds: impl IntoIterator<Item = u64>) -> Self {
        Self {
            seeds: seeds.into_iter().unique().collect(),
            ..self
        }
    }

    /// Sets how many rows run at the same time, at least one. Several rows then share the machine,
    /// and reports say so.
    pub(crate) fn jobs(self, jobs: usize) -> Self {
        Self {
            jobs: jobs.max(1),
            ..self
        }
    }

    /// Sets a limit for the whole sweep. When it is reached, the sweep returns the rows so far.
    pub fn limit(self, limit: &Limit) -> Self {
        Self {
            limit: limit.clone(),
            ..self
        }
    }

    /// Runs every contender on every problem.
    pub fn run(self) -> Result<Comparison, SweepError> {
        let design = self.design()?;
        let environment = self.environment(&design);
        Ok(self.run_before(&design, environment, Kept::default(), &mut ()))
    }

    pub(crate) fn run_before(
        self,
        design: &Design,
        environment: Environment,
        kept: Kept,
        progress_listener: &mut dyn ProgressListener,
    ) -> Comparison {
        let records = Schedule::new(
            design,
            self.executor.as_ref(),
            progress_listener,
            &self.limit,
            kept.rows,
        )
        .run(&self.cases);
        let mut comparison = Comparison::new(environment, records, !self.limit.is_reached());
        comparison.other_environments = kept.environments;
        comparison
    }

    /// Describes this machine, and identifies this sweep.
    pub(crate) fn environment(&self, design: &Design) -> Environment {
        let runs = design
            .runs
            .map(|runs| format!(" --runs {runs}"))
            .unwrap_or_default();
        let stats = if design.stats { " --stats" } else { "" };
        let settings = format!(
            "--timeout {} --threads {}{runs}{stats}",
            humantime::format_duration(design.timeout),
            self.options.threads
        );
        let mut hasher =
            Sha256::new_with_prefix(format!("{settings} {:?} {:?}", design.goal, design.seeds));
        for Entrant {
            runner,
            encoder,
            options,
            ..
        } in &design.contenders
        {
            let contender =
                Record::new(Subject::default(), runner.name(), design.goal, options).contender();
            hasher.update(format!("{encoder:?} {}", contender.stamp()));
        }
        self.cases
            .iter()
            .for_each(|case| hasher.update(case.subject.stamp()));
        let stamp = Stamp {
            id: short_digest(hasher),
            settings,
            shard: design.shard,
            jobs: design.jobs,
            files: self.files.clone(),
        };
        Environment {
            sweep: Some(stamp),
            ..Environment::here(&self.command)
        }
    }

    pub(crate) fn design(&self) -> Result<Design, SweepError> {
        if self.goal == Goal::All {
            return Err(SweepError::Goal);
        }
        if self.options.no_symmetry && self.options.break_symmetry {
            return Err(SweepError::Symmetry);
        }
        let (
            formulas,
            Options {
                threads,
                seed,
                no_symmetry,
                ..
            },
        ) = (self.chosen_formulas()?, self.options.clone());
        let plain = Options {
            threads,
            seed,
            max_memory: self.options.max_memory,
            ..Options::default()
        };
        let engines = self.chosen_engines()?.into_iter().map(|about| {
            (
                Runner::Engine(about.name.to_owned()),
                about.family == Family::Sat,
                Some(about),
            )
        });
        let others = self
            .solvers
            .iter()
            .unique()
            .map(|(runner, reads_clauses)| (runner.clone(), *reads_clauses, None));
        let mut contenders = Vec::new();
        for (runner, reads_clauses, about) in engines.chain(others) {
            let is_auto = about.is_some_and(|about| about.family == Family::Chooser);
            let no_symmetry =
                no_symmetry && (is_auto || about.is_some_and(|about| about.techniques.symmetry));
            let ours = match runner {
                _ if reads_clauses => for_engine(&formulas, about.and_then(|about| about.model)),
                Runner::Solver(_) => {
                    vec![Options {
                        break_symmetry: self.options.break_symmetry,
                        ..plain.clone()
                    }]
                }
                _ => self
                    .strategies_for(about)
                    .into_iter()
                    .map(|strategy| Options {
                        strategy,
                        ..plain.clone()
                    })
                    .collect(),
            };
            let takes_any = reads_clauses && !matches!(runner, Runner::Program(_));
            let has_rival_formulas =
                reads_clauses && ours.len() > 1 && about.is_none_or(|about| about.model.is_none());
            let encoders = self
                .encoders
                .iter()
                .unique()
                .filter(|_| takes_any)
                .map(|encoder| (Some(encoder.clone()), plain.clone()));
            contenders.extend(
                ours.into_iter()
                    .map(|options| (None, options))
                    .chain(encoders)
                    .map(|(encoder, options)| Entrant {
                        runner: runner.clone(),
                        has_rival_formulas: has_rival_formulas && encoder.is_none(),
                        encoder,
                        options: Options {
                            no_symmetry,
                            ..options
                        },
                        is_auto,
                        shuffles: reads_clauses && matches!(runner, Runner::Solver(_)),
                    }),
            );
        }
        if !self.encoders.is_empty() && contenders.iter().all(|entrant| entrant.encoder.is_none()) {
            return Err(SweepError::IdleEncoder);
        }
        if contenders
            .len()
            .saturating_mul(self.cases.len())
            .saturating_mul(self.seeds.len().max(1))
            > MAX_ROWS
        {
            return Err(SweepError::TooLarge);
        }
        Ok(Design {
            contenders,
            goal: self.goal,
            runs: self.runs,
            timeout: self.timeout,
            stats: self.options.stats,
            seeds: if self.seeds.is_empty() {
                vec![seed]
            } else {
                self.seeds.iter().copied().map(Some).collect()
            },
            shard: self.shard,
            jobs: self.jobs,
        })
    }

    fn chosen_strategies(&self) -> &[Strategy] {
        match &self.strategies[..] {
            [] => std::slice::from_ref(&self.options.strategy),
            some => some,
        }
    }

    /// Returns the strategies that the engine supports. If there are none, it gets the first, so
    /// that its row can say why it is not supported.
    fn strategies_for(&self, about: Option<About>) -> Vec<Strategy> {
        let chosen = self.chosen_strategies();
        let own_parts = about.map(|about| about.own_parts);
        let own = chosen.iter().filter_map(|&strategy| {
            own_parts.map_or(Some(Strategy::default()), |own| own(strategy))
        });
        own.unique().pad_using(1, |_| chosen[0]).collect()
    }

    /// The rules of each problem that could be read.
    fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.cases.iter().flat_map(|case| &case.problem)
    }

    /// Returns the options for each model, combined with each encoding that the model uses.
    fn chosen_formulas(&self) -> Result<Vec<Options>, SweepError> {
        let suits = |model: &Model| {
            self.problems()
                .any(|problem| model.suits(problem.geometry()))
        };
        let choices = self.options.choices();
        let models = chosen(
            &self.models,
            choices.model,
            Model::all().filter(suits),
            str::parse,
        )?;
        let known = |name: &str| self.known.encoding(name);
        let encodings = chosen(
            &self.encodings,
            known(choices.encoding.name())?,
            self.known.encodings(),
            known,
        )?;
        let cardinalities = chosen(
            &self.cardinalities,
            choices.cardinality,
            Cardinality::all(),
            str::parse,
        )?;
        let counts = self
            .problems()
            .any(|problem| problem.rules().needs_cardinality());

        let formulas = itertools::iproduct!(models, encodings, cardinalities).map(
            |(model, encoding, cardinality)| Options {
                model: Some(model),
                encoding: model.uses_encoding.then_some(encoding),
                cardinality: counts.then_some(cardinality),
                rows_only: self.options.rows_only && model.fills_columns,
                ..self.options.clone()
            },
        );
        Ok(formulas.collect())
    }

    fn chosen_engines(&self) -> Result<Vec<About>, UnknownEngine> {
        let takes = |about: &About| {
            about.goals.contains(&self.goal)
                && self.problems().all(|problem| about.supports(problem))
        };
        let formulas_vary = [
            &self.models,
            &self.encodings,
            &self.cardinalities,
            &self.encoders,
        ]
        .iter()
        .any(|names| !names.is_empty());
        let names = if self.engines.is_empty() {
            Engines::usually_compared(
                self.goal,
                formulas_vary,
                self.chosen_strategies(),
                &self.problems().collect_vec(),
            )
        } else {
            self.known.with_families_opened(&self.engines, takes)
        };
        let is_able = |about: &About| takes(about) && about.family != Family::Chooser;
        let mut engines = Vec::new();
        for name in names {
            if is_all(name) {
                engines.extend(self.known.iter().map(Engine::about).filter(is_able))
            } else {
                engines.push(self.known.shared(name)?.about())
            }
        }
        Ok(engines.into_iter().unique_by(|about| about.name).collect())
    }
}

/// An engine with a fixed model varies only the encodings.
fn for_engine(formulas: &[Options], own: Option<Model>) -> Vec<Options> {
    let fitted = formulas.iter().cloned().map(|options| match own {
        Some(_) => Options {
            model: own,
            rows_only: false,
            break_symmetry: false,
            ..options
        },
        None => options,
    });
    fitted.unique_by(ChoiceNames::of).collect()
}

/// Looks up the names. If there are none, returns the default.
fn chosen<T, E>(
    names: &[String],
    default: T,
    all: impl Iterator<Item = T>,
    named: impl Fn(&str) -> Result<T, E>,
) -> Result<Vec<T>, E> {
    let mut all = Some(all);
    let mut chosen = Vec::new();
    for name in names {
        if is_all(name) {
            chosen.extend(all.take().into_iter().flatten())
        } else {
            chosen.push(named(name)?)
        }
    }
    if chosen.is_empty() {
        chosen.push(default);
    }
    Ok(chosen)
}
