//! A request in JSON. Its fields correspond to the flags of the command line, and are parsed in the
//! same way.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use itertools::Itertools;
use serde::{Deserialize, Deserializer};

use crate::commands::options::{
    EngineOptions, ModelNames, ModelOptions, ModelSwitches, PartOptions,
};
use crate::commands::problems::{Additions, ProblemOptions, ProblemSource};
use crate::commands::ranges::Values;
use crate::commands::rules::{RuleOptions, RulesSource};
use crate::commands::{CommandError, Context, Input};
use crate::compare::row_spec::Encoded;
use crate::formats::typed;
use crate::problem::{BoardSize, PieceRange, Problem, Rules, Square};
use crate::report::{Item, Selection};
use crate::words::quoted;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Task {
    #[default]
    Engines,
    /// Reads a problem, and draws it.
    Problem,
    /// What the rules require, independent of the board.
    Rules,
    /// The groups of a problem.
    Scene,
    /// A verdict on the pieces that a player has placed.
    Judge,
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
    /// Whether the core chooses the engine if none is named.
    pub(super) has_default_engine: bool,
    pub(super) models: Vec<String>,
    pub(super) encodings: Vec<String>,
    pub(super) cardinalities: Vec<String>,
    pub(super) parts: PartOptions,
    /// The rules for a formula that comes without a problem.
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
    pub(super) submissions: Vec<PathBuf>,
    /// The file or the folder that holds the problems of a class.
    pub(super) problem_path: Option<PathBuf>,
    pub(super) allow_read: Vec<PathBuf>,
    pub(super) unconfined: bool,
    pub(super) max_memory: Option<String>,
    /// The sizes at which to mark a class.
    pub(super) sizes: Option<Vec<String>>,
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
    pub(super) random: bool,
    /// How to break a count down.
    pub(super) by: Option<String>,
    pub(super) annotate: bool,
    pub(super) up_to_symmetry: bool,
    pub(super) formula: Option<InputField>,
    /// A solver's output, placements, or a saved comparison.
    pub(super) input: Option<InputField>,
    pub(super) size: Option<String>,
    pub(super) numbering: Option<String>,
    /// The text of a map file.
    pub(super) map: Option<String>,
    /// Pieces to draw on the problem, or to judge.
    pub(super) placed: Vec<Square>,
    /// For solutions, or for a group of clauses: how many to skip. The next field says how many to
    /// return.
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
    pub(super) walls: Vec<String>,
    file: Option<InputField>,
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
    file: Option<InputField>,
    /// The rules as an earlier reply returned them.
    stored: Option<Rules>,
    stars: Option<usize>,
    #[serde(deserialize_with = "piece_range")]
    pieces: Option<PieceRange>,
}

/// Reads a number, or a range as the command line takes it.
fn piece_range<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Option<PieceRange>, D::Error> {
    let value = Option::<serde_json::Value>::deserialize(deserializer)?;
    let text = value.map(|value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    });
    text.map(|text| text.parse().map_err(serde::de::Error::custom))
        .transpose()
}

impl RuleWords {
    /// Returns the rules as flags of the command line.
    pub(super) fn words(&self) -> [(&'static str, Option<String>); 3] {
        let rules = self
            .name
            .as_deref()
            .or(self.file.as_ref().and_then(InputField::name));
        [
            ("--rules", rules.map(str::to_owned)),
            ("--stars", self.stars.map(|stars| stars.to_string())),
            ("--pieces", self.pieces.map(|pieces| pieces.to_string())),
        ]
    }

    pub(super) fn options(&self) -> RuleOptions {
        let rules = match (&self.name, &self.file) {
            (Some(name), _) => Some(RulesSource::Word(name.into())),
            (_, Some(file)) => Some(RulesSource::File(file.input())),
            _ => self.stored.clone().map(RulesSource::Known),
        };
        RuleOptions {
            rules,
            stars: self.stars,
            pieces: self.pieces,
            ..RuleOptions::default()
        }
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum InputField {
    Text { name: String, text: String },
    Bytes { name: String, bytes: Vec<u8> },
    Clauses(Vec<Vec<i64>>),
    Path(PathBuf),
}

impl Request {
    pub(super) fn parse(json: &str) -> Result<Self, CommandError> {
        // The position in the JSON means nothing to a user.
        let cause = |error: serde_json::Error| {
            error
                .to_string()
                .split(" at line ")
                .take(1)
                .collect::<String>()
        };
        serde_json::from_str(json).map_err(|error| {
            CommandError::input(format!("a setting cannot be used: {}", cause(error)))
        })
    }

    pub(super) fn timeout(&self) -> Result<Option<Duration>, CommandError> {
        setting("timeout", &self.timeout, typed::duration)
    }

    pub(super) fn selection(&self) -> Result<Selection, CommandError> {
        Ok(Selection {
            measure: setting("measure", &self.measure, str::parse)?.unwrap_or_default(),
            only: self
                .only
                .iter()
                .map(|name| Item::named(name))
                .try_collect()
                .map_err(CommandError::input)?,
            contenders: self.contenders.clone(),
        })
    }

    pub(super) fn puzzle(&self) -> Result<&Puzzle, CommandError> {
        self.problems
            .first()
            .ok_or_else(|| CommandError::input("no problem was given; give a board size"))
    }

    pub(super) fn problem(&self) -> Result<ProblemOptions, CommandError> {
        self.puzzle()?.options()
    }

    pub(super) fn load_problem(&self, context: &Context) -> Result<Problem, CommandError> {
        Ok(self.problem()?.load(context)?.0)
    }

    /// The problem of a command that can do without one, and what is added to it.
    pub(super) fn optional_problem(
        &self,
    ) -> Result<(Option<ProblemSource>, Additions), CommandError> {
        Ok(
            match self.problems.first().map(Puzzle::options).transpose()? {
                Some(problem) => (Some(problem.source), problem.additions),
                None => (
                    None,
                    Additions {
                        rules: self.rules.options(),
                        ..Additions::default()
                    },
                ),
            },
        )
    }

    pub(super) fn engine(&self) -> Result<EngineOptions, CommandError> {
        Ok(EngineOptions {
            engine: self.engines.first().cloned(),
            threads: setting("threads", &self.threads, typed::threads)?,
            timeout: self.timeout()?,
            max_memory: setting("max_memory", &self.max_memory, typed::memory)?,
            stats: self.stats,
        })
    }

    pub(super) fn model(&self) -> ModelOptions {
        ModelOptions {
            names: ModelNames {
                model: self.models.first().cloned(),
                encoding: self.encodings.first().cloned(),
                cardinality: self.cardinalities.first().cloned(),
            },
            switches: ModelSwitches {
                rows_only: self.rows_only,
                break_symmetry: self.break_symmetry,
            },
        }
    }

    pub(super) fn input(&self) -> Result<Input, CommandError> {
        self.input.as_ref().map(InputField::input).ok_or_else(|| {
            CommandError::input("there is nothing to read; give some text or a file")
        })
    }
}

/// Reads a setting with the function that reads its flag.
pub(super) fn setting<T>(
    name: &str,
    text: &Option<String>,
    read: fn(&str) -> Result<T, String>,
) -> Result<Option<T>, CommandError> {
    let read = |text| {
        read(text).map_err(|remedy| {
            CommandError::input(format!(
                "invalid value {} for {name}: {remedy}",
                quoted(text)
            ))
        })
    };
    text.as_deref().map(read).transpose()
}

/// Reads one of the words that a flag accepts.
pub(super) fn choice<T: ValueEnum>(noun: &str, word: &str) -> Result<T, CommandError> {
    T::from_str(word, true).map_err(|_| {
        let values = T::value_variants().iter().filter_map(T::to_possible_value);
        let known = values.map(|value| value.get_name().to_owned()).join(", ");
        CommandError::input(format!(
            "there is no {noun} {}; choose from {known}",
            quoted(word)
        ))
    })
}

pub(super) fn size(text: &str) -> Result<BoardSize, CommandError> {
    typed::one_board_size(text).map_err(CommandError::input)
}

#[cfg(feature = "host")]
pub(super) fn commands(lines: &[String]) -> Result<Vec<crate::host::SolverCommand>, CommandError> {
    let parsed = lines
        .iter()
        .map(|line| line.parse::<crate::host::SolverCommand>());
    parsed
        .try_collect()
        .map_err(|error| CommandError::input(error.to_string()))
}

impl Puzzle {
    pub(super) fn options(&self) -> Result<ProblemOptions, CommandError> {
        let source = match (&self.file, &self.regions) {
            (Some(file), _) => ProblemSource::File(file.input()),
            (_, Some(labels)) => ProblemSource::Regions(labels.clone()),
            _ => ProblemSource::Size(size(&self.n)?),
        };
        let squares = |typed: &[String]| {
            typed
                .iter()
                .map(|square| square.parse())
                .collect::<Result<Vec<_>, String>>()
        };
        let additions = Additions {
            queens: squares(&self.queens).map_err(CommandError::input)?,
            blocks: squares(&self.blocks).map_err(CommandError::input)?,
            walls: squares(&self.walls).map_err(CommandError::input)?,
            diagonals: self.diagonals.map(|count| Values::of([count as u64])),
            rules: self.rules.options(),
        };
        Ok(ProblemOptions {
            source,
            additions,
            name: self.name.clone(),
        })
    }
}

impl InputField {
    pub(super) fn name(&self) -> Option<&str> {
        match self {
            Self::Text { name, .. } | Self::Bytes { name, .. } => Some(name),
            _ => None,
        }
    }

    pub(super) fn input(&self) -> Input {
        match self {
            Self::Text { name, text } => Input::Memory {
                name: name.clone(),
                bytes: text.as_bytes().into(),
            },
            Self::Bytes { name, bytes } => Input::Memory {
                name: name.clone(),
                bytes: bytes[..].into(),
            },
            Self::Clauses(clauses) => Input::Clauses(clauses[..].into()),
            Self::Path(path) => Input::Path(path.clone()),
        }
    }
}
