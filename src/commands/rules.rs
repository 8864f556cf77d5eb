//! The options that choose the rules.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::context::Context;
use super::error::CommandError;
use super::input::Input;
use crate::formats::rules::{RuleFlags, unknown_rules};
use crate::problem::{PieceRange, Rules};

#[derive(Clone, Debug)]
pub(crate) enum RulesSource {
    /// The name of built-in rules, or else the path of a file.
    Word(PathBuf),
    File(Input),
    Known(Rules),
}

impl From<OsString> for RulesSource {
    fn from(word: OsString) -> Self {
        Self::Word(word.into())
    }
}

impl RulesSource {
    pub(crate) fn load(&self, context: &Context) -> Result<Rules, CommandError> {
        let file = match self {
            Self::Known(rules) => return Ok(rules.clone()),
            Self::File(file) => file.clone(),
            Self::Word(word) => match word.to_str().and_then(Rules::named) {
                Some(rules) => {
                    if word.is_file() {
                        let name = word.display();
                        context.warn(format!("\"{name}\" means the built-in rules, not the file of that name. To use the file, write ./{name}"));
                    }
                    return Ok(rules);
                }
                None if word.exists() || word == Path::new("-") => Input::Path(word.clone()),
                None => return Err(CommandError::input(unknown_rules(&word.to_string_lossy()))),
            },
        };
        let rules = file.read(context, |file, limit| Rules::read(file.open(limit)?))?;
        if let Some(warning) = rules.idle_piece_warning() {
            context.warn(format!("{}: {warning}", file.name()));
        }
        Ok(rules)
    }
}

#[derive(Clone, Default, clap::Args)]
pub(crate) struct RuleOptions {
    /// The rules: a name from `queens rules`, or a file [default: queens]
    ///
    /// For a file of regions, the default is regions.
    #[arg(long, value_name = "NAME|FILE")]
    pub(crate) rules: Option<RulesSource>,
    /// The number of stars in each row, column and region [default: 1]
    #[arg(long, value_name = "K")]
    pub(crate) stars: Option<usize>,
    /// The number of pieces: K, a range such as 3..5, or any
    ///
    /// A range can be open, as in ..4 or 3.. It replaces any objective of the rules.
    #[arg(long, value_name = "K|RANGE")]
    pub(crate) pieces: Option<PieceRange>,
    /// The file is read once, for any number of problems.
    #[arg(skip)]
    pub(crate) loaded: OnceLock<Rules>,
}

impl RuleOptions {
    pub(crate) fn is_empty(&self) -> bool {
        self.rules.is_none() && self.stars.is_none() && self.pieces.is_none()
    }

    /// The path of the rules file, if the user named one.
    pub(crate) fn file(&self) -> Option<&Path> {
        match &self.rules {
            Some(RulesSource::Word(word)) if word.to_str().and_then(Rules::named).is_none() => {
                Some(word)
            }
            _ => None,
        }
    }

    pub(crate) fn load(&self, context: &Context) -> Result<RuleFlags, CommandError> {
        if let (Some(source), None) = (&self.rules, self.loaded.get()) {
            let _ = self.loaded.set(source.load(context)?);
        }
        Ok(RuleFlags {
            rules: self.loaded.get().cloned(),
            stars: self.stars,
            pieces: self.pieces,
        })
    }
}
