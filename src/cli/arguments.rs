//! Flags that several commands share.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use super::exit::Failure;
use super::output::say;
use crate::engines::Engines;
use crate::formats::typed::{all_cores, duration, threads};
use crate::problem::{Problem, Rules};
use crate::sat::Model;
use crate::search::{About, Engine, Family, Goal, Options};

#[derive(clap::Args)]
#[command(next_help_heading = "SAT model")]
pub(super) struct Switches {
    /// Leave out the redundant at-least-one clauses on columns
    #[arg(long)]
    rows_only: bool,
    /// Add clauses that keep exactly one solution of each symmetry class
    #[arg(long)]
    break_symmetry: bool,
}

impl Switches {
    pub(super) fn options(&self) -> Options {
        Options {
            rows_only: self.rows_only,
            break_symmetry: self.break_symmetry,
            ..Options::default()
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "SAT model")]
pub(super) struct Names {
    /// The variables and clauses: direct (the default), support, order, log, channel, lines
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// How to say "at most one": pairwise (the default), sequential, binary, commander, product, bimander
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// How to say bounds above one: sequential (the default), totalizer, modulo, network
    #[arg(long, value_name = "NAME")]
    cardinality: Option<String>,
}

impl Names {
    /// Adds these to the options, and says which of the flags the model has no use for.
    pub(super) fn options(&self, rest: Options, engines: &Engines) -> Result<Options, Failure> {
        let model = self
            .model
            .as_deref()
            .map(str::parse::<Model>)
            .transpose()
            .map_err(Failure::usage)?;
        let encoding = self
            .encoding
            .as_ref()
            .map(|name| engines.encoding(name))
            .transpose()
            .map_err(Failure::usage)?;
        let cardinality = self
            .cardinality
            .as_deref()
            .map(str::parse)
            .transpose()
            .map_err(Failure::usage)?;
        let options = Options {
            model,
            encoding,
            cardinality,
            ..rest
        };
        options
            .choices()
            .conflict()
            .map_or(Ok(()), |conflict| Err(Failure::usage(conflict)))?;
        note_idle_for_model(
            model.unwrap_or_default(),
            encoding.is_some(),
            options.rows_only,
        );
        Ok(options)
    }
}

pub(super) fn note_idle_for_model(model: Model, has_encoding: bool, rows_only: bool) {
    if has_encoding && !model.uses_encoding {
        say(
            "note",
            format!(
                "the {} model never says \"at most one\", so --encoding does nothing to it",
                model.name()
            ),
        );
    }
    if rows_only && !model.fills_columns {
        say(
            "note",
            format!(
                "the {} model has no at-least-one clauses on columns, so --rows-only does nothing to it",
                model.name()
            ),
        );
    }
}

/// Says which of the flags these rules have no use for.
pub(super) fn note_idle_for_rules(options: &Options, rules: &Rules) {
    if options.cardinality.is_some() && !rules.needs_cardinality() {
        say(
            "note",
            "these rules have no bound above one, so --cardinality does nothing",
        );
    }
    if let Some(model) = options.model.filter(|model| model.is_idle(rules)) {
        say(
            "note",
            format!(
                "these rules cover no square by lines, so the {} model is the direct one",
                model.name()
            ),
        );
    }
}

#[derive(clap::Args)]
pub(super) struct ModelArgs {
    #[command(flatten)]
    names: Names,
    #[command(flatten)]
    switches: Switches,
}

impl ModelArgs {
    pub(super) fn options(&self, engines: &Engines) -> Result<Options, Failure> {
        self.names.options(self.switches.options(), engines)
    }
}

/// The flags of a command that runs one engine.
#[derive(clap::Args)]
pub(super) struct EngineArgs {
    /// The engine; `queens engines` lists them
    #[arg(short, long, value_name = "NAME", default_value = "auto")]
    pub(super) engine: String,
    /// How many threads to use [default: all cores]
    #[arg(short, long, value_name = "T", value_parser = threads)]
    threads: Option<NonZeroUsize>,
    /// Give up after this long, such as 10s or 2h [default: no limit]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub(super) timeout: Option<Duration>,
    /// Report the search's counters: placements and backtracks, or decisions and conflicts
    #[arg(long)]
    stats: bool,
}

impl EngineArgs {
    pub(super) fn options(&self, model: &ModelArgs, engines: &Engines) -> Result<Options, Failure> {
        Ok(Options {
            threads: self.threads.unwrap_or_else(all_cores),
            stats: self.stats,
            ..model.options(engines)?
        })
    }
}

/// The engine, if it takes the job.
pub(super) fn engine_for(
    engines: &Engines,
    name: &str,
    problem: &Problem,
    goal: Goal,
    options: &Options,
) -> Result<Arc<dyn Engine>, Failure> {
    let engine = engines
        .taking(name, problem, goal, options)
        .map_err(Failure::usage)?;
    note_idle_flags(&engine.about(), options);
    note_idle_for_rules(options, problem.rules());
    Ok(engine)
}

pub(super) fn note_idle_flags(about: &About, options: &Options) {
    let (engine, family) = (about.name, about.family);
    if options.seed.is_some()
        && !about.is_seeded
        && !matches!(family, Family::Chooser | Family::Own)
    {
        say(
            "note",
            format!("{engine} makes no random choices, so --seed does nothing"),
        );
    }
    if options.asks_for_sat() && !matches!(family, Family::Sat | Family::Chooser) {
        say(
            "note",
            format!("{engine} uses no CNF, so the flags of the SAT model do nothing"),
        );
    }
}
