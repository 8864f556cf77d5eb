//! Flags that several commands share.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::exit::Failure;
use super::output::say;
use crate::engines::{ChoiceNames, Engines, auto};
use crate::formats::typed::{all_cores, duration, threads};
use crate::problem::{Problem, Rules};
use crate::sat::{Cardinality, Encoding, Model};
use crate::search::{
    About, Engine, Family, Goal, Inference, Options, Part, Restarts, Strategy, StrategyNames,
    ValueOrder, VariableOrder,
};
use crate::words::enumerated;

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
    #[arg(long, value_name = "NAME", help = choices("The variables and clauses", Model::all().map(Model::name)))]
    model: Option<String>,
    #[arg(long, value_name = "NAME", help = choices("How to say \"at most one\"", Encoding::all().map(Encoding::name)))]
    encoding: Option<String>,
    #[arg(long, value_name = "NAME", help = choices("How to say bounds above one", Cardinality::all().map(Cardinality::name)))]
    cardinality: Option<String>,
}

/// A line of help. The first name is the default.
fn choices(what: &str, mut names: impl Iterator<Item = &'static str>) -> String {
    let default = names.next().unwrap_or_default();
    format!("{what}: {default} (the default), {}", names.join(", "))
}

fn parts<T: Part>(what: &str) -> String {
    choices(what, T::ALL.iter().map(|&(_, name, _)| name))
}

impl Names {
    /// Adds these to the options, and says which of the flags the model has no use for.
    pub(super) fn options(&self, rest: Options, engines: &Engines) -> Result<Options, Failure> {
        let names = ChoiceNames {
            model: self.model.clone(),
            encoding: self.encoding.clone(),
            cardinality: self.cardinality.clone(),
            ..ChoiceNames::of(&rest)
        };
        let options = names.applied_to(rest, engines).map_err(Failure::usage)?;
        if let Some(conflict) = options.choices().conflict() {
            return Err(Failure::usage(conflict));
        }
        note_idle_for_model(
            options.choices().model,
            options.encoding.is_some(),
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
                "the {} model has nothing to add under these rules, so it is the direct one",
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

#[derive(clap::Args)]
#[command(next_help_heading = "Parts of csp and hill-climbing (`queens engines` describes them)")]
pub(super) struct PartArgs {
    #[arg(long, value_name = "NAME", value_delimiter = ',', help = parts::<Inference>("What csp concludes from a placement"))]
    inference: Vec<String>,
    #[arg(long, value_name = "NAME", value_delimiter = ',', help = parts::<VariableOrder>("Which row csp fills next"))]
    variable: Vec<String>,
    #[arg(long, value_name = "NAME", value_delimiter = ',', help = parts::<ValueOrder>("Which square of it csp tries first"))]
    value: Vec<String>,
    #[arg(long, value_name = "NAME", value_delimiter = ',', help = parts::<Restarts>("When to start anew; luby is for csp, and always for hill-climbing"))]
    restarts: Vec<String>,
    /// Let hill-climbing make up to K level moves in a row
    #[arg(long, value_name = "K", value_delimiter = ',')]
    sideways: Vec<u32>,
    /// Let hill-climbing take the first better move that it draws
    #[arg(long)]
    first_choice: bool,
}

impl PartArgs {
    pub(super) fn names(&self) -> StrategyNames {
        StrategyNames {
            inference: self.inference.clone(),
            variable: self.variable.clone(),
            value: self.value.clone(),
            restarts: self.restarts.clone(),
            sideways: self.sideways.clone(),
            first_choice: self.first_choice,
        }
    }

    pub(super) fn one(&self) -> Result<Strategy, Failure> {
        self.names().one().map_err(Failure::usage)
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
    pub(super) fn options(
        &self,
        model: &ModelArgs,
        parts: &PartArgs,
        engines: &Engines,
    ) -> Result<Options, Failure> {
        Ok(Options {
            threads: self.threads.unwrap_or_else(all_cores),
            stats: self.stats,
            strategy: parts.one()?,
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

/// Says which of the parts that were asked for are in none of the strategies that are used.
pub(super) fn note_idle_parts(who: &str, asked: Strategy, used: &[Strategy]) {
    let flags = |strategy: &Strategy| strategy.flags().into_iter().map(|(flag, _)| flag);
    let idle =
        Vec::from_iter(flags(&asked).filter(|flag| !used.iter().flat_map(flags).contains(flag)));
    if !idle.is_empty() {
        say(
            "note",
            format!(
                "{who} has no use for {}; the engines with parts are csp and hill-climbing",
                enumerated(idle)
            ),
        );
    }
}

pub(super) fn note_idle_flags(about: &About, options: &Options) {
    let (engine, family) = (about.name, about.family);
    let used = (about.own_parts)(options.strategy).unwrap_or_default();
    match auto::asked_for(options.strategy).next() {
        Some(chosen) if family == Family::Chooser => {
            return note_idle_flags(&chosen.about(), options);
        }
        _ => note_idle_parts(engine, options.strategy, &[used]),
    }
    if options.seed.is_some()
        && (!about.is_seeded || used.is_fixed_order())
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
