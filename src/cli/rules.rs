//! `queens rules`, and the flags that choose rules.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde_json::json;

use super::exit::{Exit, Failure};
use super::output::{TextOrJson, print, print_json, say};
use crate::formats::rules::{RuleFlags, unknown_rules};
use crate::host::files::read_within;
use crate::limit::Limit;
use crate::problem::Rules;
use crate::report::built_in_rules;
use crate::report::table::{Cell, Table};
use crate::report::terminal::lay_out;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens rules
  queens rules superqueens > mine.toml     edit it, and then:
  queens compare 8..10 --rules mine.toml
  queens rules run.json                    the rules that a saved comparison or a checkpoint records")]
pub(super) struct Args {
    /// Print these rules as a file [default: list the built-in ones]
    #[arg(value_name = "NAME|FILE")]
    rules: Option<PathBuf>,
    /// The form of the answer
    #[arg(short, long, default_value = "text", ignore_case = true)]
    format: TextOrJson,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let rules = self
            .rules
            .map(|word| load(&word, &Limit::default()))
            .transpose()?;
        match (rules, self.format) {
            (Some(rules), TextOrJson::Json) => print_json(rules.stored())?,
            (Some(rules), TextOrJson::Text) => print(rules.text())?,
            (None, TextOrJson::Json) => print_json(json!({ "rules": built_in_rules() }))?,
            (None, TextOrJson::Text) => {
                let mut table = Table::new("", &["rules", "puzzle"]);
                table.add(
                    None,
                    Rules::all()
                        .map(|rules| [rules.name(), rules.summary()].map(Cell::text).into()),
                );
                print(&format!(
                    "{}\n`queens rules NAME` prints a file to copy and edit. --rules takes a name or a file.\n",
                    lay_out(&table)
                ))?;
            }
        }
        Ok(Exit::Answered)
    }
}

/// A built-in name wins over a file's; `./torus` names the file.
fn load(word: &Path, limit: &Limit) -> Result<Rules, Failure> {
    match word.to_str().and_then(Rules::named) {
        Some(rules) => {
            if word.is_file() {
                let name = word.display();
                say(
                    "warning",
                    format!(
                        "using the built-in rules \"{}\", not the file \"{name}\". To use the file, write ./{name}",
                        rules.name()
                    ),
                );
            }
            Ok(rules)
        }
        None if word.exists() || word == Path::new("-") => {
            Ok(read_within(word, limit, Rules::read)?)
        }
        None => Err(Failure::usage(unknown_rules(&word.to_string_lossy()))),
    }
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Problem")]
pub(super) struct RuleArgs {
    /// Built-in rules, which `queens rules` lists, or a file of your own [default: queens; for a file of regions, regions]
    #[arg(long, value_name = "NAME|FILE")]
    rules: Option<PathBuf>,
    /// The stars in each row, column and region [default: 1]
    #[arg(long, value_name = "K")]
    stars: Option<usize>,
    /// Ask for exactly K pieces, in place of any objective
    #[arg(long, value_name = "K")]
    pieces: Option<usize>,
    /// The file is read once, for any number of problems.
    #[arg(skip)]
    loaded: OnceLock<Rules>,
}

impl RuleArgs {
    pub(super) fn is_empty(&self) -> bool {
        self.rules.is_none() && self.stars.is_none() && self.pieces.is_none()
    }

    pub(super) fn file(&self) -> Option<&Path> {
        self.rules
            .as_deref()
            .filter(|word| word.to_str().and_then(Rules::named).is_none())
    }

    pub(super) fn load(&self, limit: &Limit) -> Result<RuleFlags, Failure> {
        if let (Some(word), None) = (&self.rules, self.loaded.get()) {
            let _ = self.loaded.set(load(word, limit)?);
        }
        Ok(RuleFlags {
            rules: self.loaded.get().cloned(),
            stars: self.stars,
            pieces: self.pieces,
        })
    }
}
