//! Rules from a file, and the flags that go with them.

use std::path::Path;

use itertools::Itertools;
use serde::Deserialize;

use super::json::MAX_BYTES;
use super::text::{InputError, ParseError, Source};
use crate::problem::{
    BoardSize, PieceRange, Problem, ProblemError, Rules, RulesError, StoredRules,
};
use crate::words::{printable, quoted};

const MAX_TEXT_LENGTH: usize = 1 << 20;

impl Rules {
    /// Reads a rules file, or the rules that a checkpoint, a shard or a saved comparison records.
    /// Rules that give no name take that of their file.
    pub fn read(mut source: Source<'_>) -> Result<Self, InputError> {
        let text = source.whole(MAX_BYTES)?.0;
        let stem = Path::new(source.name())
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let read = match text.len() {
            _ if text.trim_start().starts_with('{') => {
                recorded(&text).and_then(|rules| Ok(rules.try_into()?))
            }
            ..=MAX_TEXT_LENGTH => Self::parse(&printable(&stem), &text).map_err(ParseError::from),
            _ => Err(ParseError::general(
                "a rules file can be at most 1 MB; check that this is the right file",
            )),
        };
        read.map_err(|parse_error| parse_error.in_file(source.name()))
    }
}

/// The error for a word that is neither the name of built-in rules nor that of a file.
pub fn unknown_rules(word: &str) -> String {
    let names = Rules::all().map(|rules| rules.name().to_owned()).join(", ");
    format!(
        "{} is neither the name of built-in rules nor a file; choose from {names}",
        quoted(word)
    )
}

fn recorded(json: &str) -> Result<StoredRules, ParseError> {
    #[derive(Deserialize)]
    struct Holder {
        rules: Option<StoredRules>,
        job: Option<Box<Holder>>,
        #[serde(default)]
        results: Vec<Holder>,
    }
    let holder = serde_json::from_str::<Holder>(json).ok();
    let all = holder.into_iter().flat_map(
        |Holder {
             rules,
             job,
             results,
         }| {
            let inner = results.into_iter().chain(job.map(|job| *job));
            inner.filter_map(|holder| holder.rules).chain(rules)
        },
    );
    all.dedup().exactly_one().map_err(|_| {
        ParseError::general(
            "this JSON file does not record exactly one set of rules; write rules in TOML, as \
             `queens rules torus` shows",
        )
    })
}

impl From<RulesError> for ParseError {
    fn from(RulesError { line, message }: RulesError) -> Self {
        match line {
            Some(line) => ParseError::at(line, message),
            None => ParseError::general(message),
        }
    }
}

/// `--rules`, `--stars` and `--pieces`.
#[derive(Clone, Debug, Default)]
pub struct RuleFlags {
    pub rules: Option<Rules>,
    pub stars: Option<usize>,
    pub pieces: Option<PieceRange>,
}

impl RuleFlags {
    /// Returns the rules that these flags select, for a problem whose rules would otherwise be
    /// `default`.
    pub fn resolve(&self, default: &Rules) -> Result<Rules, RulesError> {
        let rules = self.rules.as_ref().unwrap_or(default).clone();
        let rules = self
            .stars
            .map_or(Ok(rules.clone()), |stars| rules.with_stars(stars))?;
        self.pieces
            .map_or(Ok(rules.clone()), |pieces| rules.with_piece_range(pieces))
    }

    pub fn apply(&self, problem: Problem) -> Result<Problem, ProblemError> {
        let rules = self.resolve_for_problem(problem.rules())?;
        problem.with_rules(rules)
    }

    /// The empty board of this size, under these rules.
    pub fn empty_board(&self, size: BoardSize) -> Result<Problem, ProblemError> {
        Problem::of_size(size, self.resolve_for_problem(&Rules::default())?)
    }

    fn resolve_for_problem(&self, default: &Rules) -> Result<Rules, ProblemError> {
        let name = self.rules.as_ref().unwrap_or(default).name();
        self.resolve(default)
            .map_err(|error| ProblemError::Rules(name.to_owned(), error))
    }
}
