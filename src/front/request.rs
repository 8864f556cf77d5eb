//! A request. Its fields are the flags of the command line, and are read as those are.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::reply::Refusal;
use crate::compare::Subject;
use crate::compare::row_spec::Encoded;
use crate::engines::{ChoiceNames, Engines};
use crate::formats::rules::{RuleFlags, unknown_rules};
use crate::formats::squares::TypedSquare;
use crate::formats::text::Source;
use crate::formats::{Dimacs, ProblemFile, typed};
use crate::limit::Limit;
use crate::problem::{Problem, Rules, Square};
use crate::report::{Item, Selection};
use crate::search::{Options, StrategyNames};
use crate::words::quoted;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Task {
    #[default]
    Engines,
    /// Reads a problem, and draws it.
    Problem,
    /// What rules ask for, whatever the board.
    Rules,
    /// The groups of a problem, and those that its given pieces break.
    Scene,
    /// The size of a problem's formula.
    Size,
    Count,
    Solve,
    Explain,
    Trace,
    /// A formula as lists.
    Clauses,
    Export,
    /// Some clauses of a formula, in words and squares.
    Comment,
    /// The size that a formula or placements are for, or how well a map suits a formula.
    Fit,
    Check,
    Decode,
    Verify,
    Compare,
    Report,
    Generate,
    #[cfg(feature = "host")]
    Prove,
    #[cfg(feature = "host")]
    Mark,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Request {
    pub(super) task: Task,
    pub(super) problems: Vec<Puzzle>,
    pub(super) engines: Vec<String>,
    /// Whether the core is to choose, where no engine is named.
    pub(super) has_default_engine: bool,
    pub(super) models: Vec<String>,
    pub(super) encodings: Vec<String>,
    pub(super) cardinalities: Vec<String>,
    pub(super) parts: StrategyNames,
    /// Those of a formula that comes with no problem.
    pub(super) rules: RuleWords,
    /// What to generate, and with how many blocks, queens, diagonals or stars.
    pub(super) kind: Option<String>,
    pub(super) count: Option<usize>,
    /// Where a certificate goes.
    pub(super) folder: Option<String>,
    pub(super) seeds: Vec<u64>,
    pub(super) shuffle: Option<u64>,
    pub(super) solvers: Vec<String>,
    pub(super) programs: Vec<String>,
    pub(super) encoders: Vec<String>,
    pub(super) submissions: Vec<std::path::PathBuf>,
    /// The file or the folder that holds the problems of a class.
    pub(super) problem_path: Option<std::path::PathBuf>,
    pub(super) allow_read: Vec<std::path::PathBuf>,
    pub(super) unconfined: bool,
    max_memory: Option<String>,
    /// How many solutions a generated problem must have.
    pub(super) solutions: Option<String>,
    pub(super) threads: Option<String>,
    pub(super) timeout: Option<String>,
    pub(super) runs: Option<String>,
    pub(super) measure: Option<String>,
    pub(super) only: Vec<String>,
    pub(super) contenders: Vec<String>,
    pub(super) goal: Option<String>,
    pub(super) format: Option<String>,
    pub(super) rows_only: bool,
    pub(super) break_symmetry: bool,
    pub(super) no_symmetry: bool,
    pub(super) stats: bool,
    pub(super) unique: bool,
    pub(super) all: bool,
    pub(super) annotate: bool,
    pub(super) up_to_symmetry: bool,
    pub(super) formula: Option<Input>,
    /// A solver's output, placements, or a saved comparison.
    pub(super) input: Option<Input>,
    pub(super) size: Option<String>,
    pub(super) numbering: Option<String>,
    /// The text of a map file.
    pub(super) map: Option<String>,
    /// Queens to draw on the problem.
    pub(super) placed: Vec<Square>,
    /// Of the solutions, or of a group of clauses: how many to pass over, and how many to give.
    pub(super) skip: usize,
    pub(super) most: usize,
    pub(super) group: usize,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Puzzle {
    pub(super) n: String,
    pub(super) queens: Vec<String>,
    pub(super) blocks: Vec<String>,
    file: Option<Input>,
    diagonals: Option<usize>,
    name: Option<String>,
    /// The sizes of one range share this number.
    pub(super) range: Option<usize>,
    pub(super) encoded: HashMap<String, Encoded>,
    pub(super) rules: RuleWords,
    /// The label of each square.
    pub(super) regions: Option<Vec<Vec<String>>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct RuleWords {
    name: Option<String>,
    file: Option<Input>,
    /// As an earlier reply gave them.
    stored: Option<Rules>,
    stars: Option<usize>,
    pieces: Option<usize>,
}

impl RuleWords {
    /// As the command line takes them.
    pub(super) fn words(&self) -> [(&'static str, Option<String>); 3] {
        let rules = self
            .name
            .as_deref()
            .or(self.file.as_ref().and_then(Input::name));
        [
            ("--rules", rules.map(str::to_owned)),
            ("--stars", self.stars.map(|stars| stars.to_string())),
            ("--pieces", self.pieces.map(|pieces| pieces.to_string())),
        ]
    }

    pub(super) fn flags(&self, limit: &Limit) -> Result<RuleFlags, Refusal> {
        let rules = match (&self.name, &self.file) {
            (Some(name), _) => {
                Some(Rules::named(name).ok_or_else(|| Refusal::input(unknown_rules(name)))?)
            }
            (_, Some(file)) => Some(Rules::read(file.source(limit)?)?),
            _ => self.stored.clone(),
        };
        Ok(RuleFlags {
            rules,
            stars: self.stars,
            pieces: self.pieces,
        })
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Input {
    Text {
        name: String,
        text: String,
    },
    Bytes {
        name: String,
        bytes: Vec<u8>,
    },
    Clauses(Vec<Vec<i64>>),
    #[cfg(feature = "host")]
    Path(std::path::PathBuf),
}

impl Request {
    pub(super) fn parse(json: &str) -> Result<Self, Refusal> {
        // The place in the JSON means nothing to a user.
        let cause = |error: serde_json::Error| {
            error
                .to_string()
                .split(" at line ")
                .take(1)
                .collect::<String>()
        };
        serde_json::from_str(json)
            .map_err(|error| Refusal::input(format!("a setting cannot be used: {}", cause(error))))
    }

    pub(super) fn timeout(&self) -> Result<Option<Duration>, Refusal> {
        setting("timeout", &self.timeout, typed::duration)
    }

    pub(super) fn max_memory(&self) -> Result<u64, Refusal> {
        Ok(setting("max_memory", &self.max_memory, typed::memory)?.unwrap_or(2_000_000_000))
    }

    pub(super) fn runs(&self) -> Result<Option<usize>, Refusal> {
        let read = |text: &str| {
            text.parse()
                .map(NonZeroUsize::get)
                .map_err(|_| "write a whole number from 1 on".to_owned())
        };
        setting("runs", &self.runs, read)
    }

    pub(super) fn selection(&self) -> Result<Selection, Refusal> {
        Ok(Selection {
            measure: setting("measure", &self.measure, str::parse)?.unwrap_or_default(),
            only: self
                .only
                .iter()
                .map(|name| Item::named(name))
                .try_collect()
                .map_err(Refusal::input)?,
            contenders: self.contenders.clone(),
        })
    }

    pub(super) fn problem(&self, limit: &Limit) -> Result<Problem, Refusal> {
        Ok(self.puzzle()?.load(limit)?.0)
    }

    pub(super) fn puzzle(&self) -> Result<&Puzzle, Refusal> {
        self.problems
            .first()
            .ok_or_else(|| Refusal::input("there is no problem; give a size"))
    }

    /// The settings that a comparison shares among its rows.
    pub(super) fn common_options(&self) -> Result<Options, Refusal> {
        let Self {
            rows_only,
            break_symmetry,
            no_symmetry,
            stats,
            ..
        } = *self;
        let threads =
            setting("threads", &self.threads, typed::threads)?.unwrap_or_else(typed::all_cores);
        Ok(Options {
            threads,
            rows_only,
            break_symmetry,
            no_symmetry,
            stats: stats || self.selection()?.measure.is_counter(),
            ..Options::default()
        })
    }

    pub(super) fn options(&self, engines: &Engines) -> Result<Options, Refusal> {
        let rest = Options {
            seed: self.seeds.first().copied(),
            strategy: self.parts.one()?,
            ..self.common_options()?
        };
        let names = ChoiceNames {
            model: self.models.first().cloned(),
            encoding: self.encodings.first().cloned(),
            cardinality: self.cardinalities.first().cloned(),
            ..ChoiceNames::of(&rest)
        };
        let options = names.applied_to(rest, engines)?;
        options
            .choices()
            .conflict()
            .map_or(Ok(options), |conflict| Err(Refusal::input(conflict)))
    }

    pub(super) fn input(&self, limit: &Limit) -> Result<Source<'_>, Refusal> {
        self.input
            .as_ref()
            .ok_or_else(|| Refusal::input("there is nothing to read"))?
            .source(limit)
    }

    pub(super) fn formula(&self, limit: &Limit) -> Result<Option<Dimacs>, Refusal> {
        Ok(match &self.formula {
            None => None,
            Some(Input::Clauses(clauses)) => Some(Dimacs::from_numbers(clauses)?),
            Some(input) => Some(Dimacs::read(input.source(limit)?)?),
        })
    }
}

fn setting<T>(
    name: &str,
    text: &Option<String>,
    read: fn(&str) -> Result<T, String>,
) -> Result<Option<T>, Refusal> {
    let read = |text| {
        read(text).map_err(|remedy| {
            Refusal::input(format!(
                "invalid value {} for {name}: {remedy}",
                quoted(text)
            ))
        })
    };
    text.as_deref().map(read).transpose()
}

pub(super) fn size(text: &str) -> Result<usize, Refusal> {
    let no_number = || {
        Err(format!(
            "{} is no board size; give a whole number",
            quoted(text)
        ))
    };
    typed::size(text)
        .unwrap_or_else(no_number)
        .map_err(Refusal::input)
}

impl Puzzle {
    /// The problem, and what is odd about its file.
    pub(super) fn load(&self, limit: &Limit) -> Result<(Problem, Vec<String>), Refusal> {
        let flags = self.rules.flags(limit)?;
        let (problem, warnings) = match &self.file {
            None => {
                let problem = match &self.regions {
                    Some(labels) => Problem::of_regions(labels)?,
                    None => Problem::new(size(&self.n)?)?,
                };
                (flags.apply(problem)?, Vec::new())
            }
            Some(input) => {
                let file = ProblemFile::read_with(input.source(limit)?, &flags)?;
                if self.diagonals.is_some() && file.diagonals().is_none() {
                    return Err(Refusal::input(
                        "--diagonals needs a file of excluded diagonals; leave it out",
                    ));
                }
                let warnings = [file.warnings(), &file.notes()].concat();
                (file.problem(self.diagonals)?, warnings)
            }
        };
        let n = problem.n();
        let on_board = |typed: &[String]| -> Result<Vec<Square>, Refusal> {
            let square = |text: &String| text.parse::<TypedSquare>()?.on_board(n);
            typed
                .iter()
                .map(square)
                .try_collect()
                .map_err(Refusal::input)
        };
        Ok((
            problem
                .with_queens(on_board(&self.queens)?)?
                .with_blocks(on_board(&self.blocks)?)?,
            warnings,
        ))
    }

    /// What reports call it.
    pub(super) fn subject(&self, problem: &Problem) -> Subject {
        match &self.name {
            Some(name) => Subject::of(name.clone(), problem),
            None => Subject {
                queens: problem.queens().to_vec(),
                blocks: problem.blocked_squares().collect(),
                ..Subject::of(
                    problem
                        .regions()
                        .map_or(problem.n().to_string(), |_| "regions".to_owned()),
                    problem,
                )
            },
        }
    }
}

impl Input {
    pub(super) fn name(&self) -> Option<&str> {
        match self {
            Self::Text { name, .. } | Self::Bytes { name, .. } => Some(name),
            _ => None,
        }
    }

    fn source(&self, limit: &Limit) -> Result<Source<'_>, Refusal> {
        let source = match self {
            Self::Text { name, text } => Source::new(name, text.as_bytes()),
            Self::Bytes { name, bytes } => Source::new(name, &bytes[..]),
            Self::Clauses(_) => return Err(Refusal::input("clauses are only taken as a formula")),
            #[cfg(feature = "host")]
            Self::Path(path) => Source::open(path)?,
        };
        Ok(source.within(limit))
    }
}
