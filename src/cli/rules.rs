//! `queens rules`, and the flags that choose rules.

use serde_json::json;

use super::exit::Exit;
use super::output::{TextOrJson, print, print_json};
use crate::commands::rules::RulesSource;
use crate::commands::{CommandError, Context};
use crate::problem::Rules;
use crate::report::built_in_rules;
use crate::report::table::{Cell, Table};
use crate::report::terminal::lay_out;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens rules                          # list the built-in rules
  queens rules superqueens > mine.toml  # make a copy to edit, and use it with --rules
  queens rules run.json                 # print the rules of a saved comparison or a checkpoint")]
pub(super) struct Args {
    /// The rules to print as a file [default: list the built-in rules]
    #[arg(value_name = "NAME|FILE")]
    rules: Option<RulesSource>,
    /// The output format
    #[arg(short, long, default_value = "text", ignore_case = true)]
    format: TextOrJson,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Exit, CommandError> {
        let rules = self.rules.map(|source| source.load(context)).transpose()?;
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
