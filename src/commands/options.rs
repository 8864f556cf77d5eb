//! The options that choose an engine, a SAT model and a search strategy.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::context::Context;
use super::error::CommandError;
use crate::engines::{ChoiceNames, auto};
use crate::formats::typed;
use crate::problem::Problem;
use crate::sat::{Cardinality, Encoding, Model};
use crate::search::{
    About, Engine, Family, Goal, Inference, Options, Part, Restarts, Strategy, StrategyNames,
    ValueOrder, VariableOrder,
};
use crate::words::enumerated;

/// A line of help that lists names. The first name is the default.
fn choices(what: &str, mut names: impl Iterator<Item = &'static str>) -> String {
    let default = names.next().unwrap_or_default();
    format!("{what}: {default} (the default), {}", names.join(", "))
}

fn parts<T: Part>(what: &str) -> String {
    choices(what, T::ALL.iter().map(|&(_, name, _)| name))
}

#[derive(Clone, Copy, Default, clap::Args)]
#[command(next_help_heading = "SAT model")]
pub(crate) struct ModelSwitches {
    /// Leave out the redundant at-least-one clauses for columns
    #[arg(long)]
    pub(crate) rows_only: bool,
    /// Add clauses that keep only one solution of each symmetry class
    #[arg(long)]
    pub(crate) break_symmetry: bool,
}

impl ModelSwitches {
    pub(super) fn options(self) -> Options {
        Options {
            rows_only: self.rows_only,
            break_symmetry: self.break_symmetry,
            ..Options::default()
        }
    }
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "SAT model")]
pub(crate) struct ModelNames {
    #[arg(long, value_name = "NAME", help = choices("Which variables and clauses describe the board", Model::all().map(Model::name)))]
    pub(crate) model: Option<String>,
    #[arg(long, value_name = "NAME", help = choices("How to encode \"at most one\"", Encoding::all().map(Encoding::name)))]
    pub(crate) encoding: Option<String>,
    #[arg(long, value_name = "NAME", help = choices("How to encode bounds above one", Cardinality::all().map(Cardinality::name)))]
    pub(crate) cardinality: Option<String>,
}

#[derive(Clone, Default, clap::Args)]
pub(crate) struct ModelOptions {
    #[command(flatten)]
    pub(crate) names: ModelNames,
    #[command(flatten)]
    pub(crate) switches: ModelSwitches,
}

impl ModelOptions {
    pub(crate) fn options(&self, context: &Context) -> Result<Options, CommandError> {
        let ModelNames {
            model,
            encoding,
            cardinality,
        } = self.names.clone();
        let switches = self.switches.options();
        let names = ChoiceNames {
            model,
            encoding,
            cardinality,
            ..ChoiceNames::of(&switches)
        };
        let options = names.applied_to(switches, &context.engines)?;
        if let Some(conflict) = options.choices().conflict() {
            return Err(CommandError::input(conflict));
        }
        note_unused_by_model(
            options.choices().model,
            options.encoding.is_some(),
            options.rows_only,
            context,
        );
        Ok(options)
    }
}

#[derive(Clone, Debug, Default, clap::Args, serde::Deserialize)]
#[command(next_help_heading = "Options of csp and hill-climbing (see `queens engines`)")]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PartOptions {
    #[arg(long, value_name = "NAME", value_delimiter = ',', help = parts::<Inference>("What csp infers after placing a queen"))]
    pub(crate) inference: Vec<String>,
    #[arg(long, value_name = "NAME", value_delimiter = ',', help = parts::<VariableOrder>("Which row csp fills next"))]
    pub(crate) variable: Vec<String>,
    #[arg(long, value_name = "NAME", value_delimiter = ',', help = parts::<ValueOrder>("Which square of that row csp tries first"))]
    pub(crate) value: Vec<String>,
    #[arg(long, value_name = "NAME", value_delimiter = ',', help = parts::<Restarts>("When to restart (luby is for csp, and always is for hill-climbing)"))]
    pub(crate) restarts: Vec<String>,
    /// Let hill-climbing make up to K consecutive moves that leave the cost unchanged
    #[arg(long, value_name = "K", value_delimiter = ',')]
    pub(crate) sideways: Vec<u32>,
    /// Let hill-climbing make the first better move that it finds
    #[arg(long)]
    pub(crate) first_choice: bool,
}

impl PartOptions {
    pub(super) fn names(&self) -> StrategyNames {
        let Self {
            inference,
            variable,
            value,
            restarts,
            sideways,
            first_choice,
        } = self.clone();
        StrategyNames {
            inference,
            variable,
            value,
            restarts,
            sideways,
            first_choice,
        }
    }
}

/// The options of a command that runs one engine.
#[derive(Clone, Default, clap::Args)]
pub(crate) struct EngineOptions {
    /// The engine to use. `queens engines` lists them [default: auto]
    #[arg(short, long, value_name = "NAME")]
    pub(crate) engine: Option<String>,
    /// How many threads to use [default: all cores]
    #[arg(short, long, value_name = "T", value_parser = typed::threads)]
    pub(crate) threads: Option<NonZeroUsize>,
    /// Give up after this time, such as 10s or 2h [default: no limit]
    #[arg(long, value_name = "TIME", value_parser = typed::duration)]
    pub(crate) timeout: Option<Duration>,
    /// The memory limit of zdd, such as 500MB [default: 2GB]
    #[arg(long, value_name = "SIZE", value_parser = typed::memory)]
    pub(crate) max_memory: Option<u64>,
    /// Report counters, such as backtracks or conflicts
    #[arg(long)]
    pub(crate) stats: bool,
}

impl EngineOptions {
    pub(super) fn options(
        &self,
        model: &ModelOptions,
        parts: &PartOptions,
        context: &Context,
    ) -> Result<Options, CommandError> {
        Ok(Options {
            threads: self.threads.unwrap_or_else(typed::all_cores),
            stats: self.stats,
            max_memory: self.max_memory.unwrap_or(Options::default().max_memory),
            strategy: parts.names().one()?,
            ..model.options(context)?
        })
    }

    /// Returns the engine, if it supports the job.
    pub(super) fn engine(
        &self,
        problem: &Problem,
        goal: Goal,
        options: &Options,
        context: &Context,
    ) -> Result<Arc<dyn Engine>, CommandError> {
        let engine = context.engines.taking(
            self.engine.as_deref().unwrap_or("auto"),
            problem,
            goal,
            options,
        )?;
        note_unused_by_engine(&engine.about(), options, context);
        note_unused_by_rules(options, problem, context);
        Ok(engine)
    }
}

pub(super) fn note_unused_by_model(
    model: Model,
    has_encoding: bool,
    rows_only: bool,
    context: &Context,
) {
    let name = model.name();
    if has_encoding && !model.uses_encoding {
        context.tip(format!(
            "the {name} model has no \"at most one\" constraints, so --encoding has no effect"
        ));
    }
    if rows_only && !model.fills_columns {
        context.tip(format!(
            "the {name} model has no at-least-one clauses for columns, so --rows-only has no \
             effect"
        ));
    }
}

pub(super) fn note_unused_by_rules(options: &Options, problem: &Problem, context: &Context) {
    if options.cardinality.is_some() && !problem.rules().needs_cardinality() {
        context.tip("these rules have no bound above one, so --cardinality has no effect");
    }
    if let Some(model) = options
        .model
        .filter(|model| model.is_idle(problem.geometry()))
    {
        context.tip(format!(
            "under these rules, the {} model is the same as the direct model",
            model.name()
        ));
    }
}

/// Tells the user about options that were `asked` for, but that none of the `used` strategies has.
pub(super) fn note_unused_parts(who: &str, asked: Strategy, used: &[Strategy], context: &Context) {
    let flags = |strategy: &Strategy| strategy.flags().into_iter().map(|(flag, _)| flag);
    let unused = flags(&asked)
        .filter(|flag| !used.iter().flat_map(flags).contains(flag))
        .collect_vec();
    if !unused.is_empty() {
        context.tip(format!(
            "{who} ignores {}; only csp and hill-climbing have such options",
            enumerated(unused)
        ));
    }
}

pub(super) fn note_unused_by_engine(about: &About, options: &Options, context: &Context) {
    let About { name, family, .. } = *about;
    if let Some(chosen) = auto::asked_for(options.strategy)
        .next()
        .filter(|_| family == Family::Chooser)
    {
        return note_unused_by_engine(&chosen.about(), options, context);
    }
    let used = (about.own_parts)(options.strategy).unwrap_or_default();
    note_unused_parts(name, options.strategy, &[used], context);
    let is_deterministic = !about.is_seeded || used.is_fixed_order();
    if options.seed.is_some()
        && is_deterministic
        && !matches!(family, Family::Chooser | Family::Own)
    {
        context.tip(format!(
            "{name} makes no random choices, so --seed has no effect"
        ));
    }
    if options.asks_for_sat() && !matches!(family, Family::Sat | Family::Chooser) {
        context.tip(format!(
            "{name} uses no CNF formula, so the flags of the SAT model have no effect"
        ));
    }
}
