//! `queens engines`

use itertools::Itertools;

use super::exit::Exit;
use super::output::{TextOrJson, print, print_json};
use crate::commands::CommandError;
use crate::engines::Engines;
use crate::report::figures::grouped;
use crate::report::table::{Cell, Table};
use crate::report::terminal::lay_out;
use crate::report::{catalogue, parts_by_flag};
use crate::sat::{Cardinality, Model};
use crate::search::{About, Family, Scope};
use crate::vector::Backend;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens engines
  queens engines --format json")]
pub(super) struct Args {
    /// The output format
    #[arg(short, long, default_value = "text", ignore_case = true)]
    format: TextOrJson,
}

impl Args {
    pub(super) fn run(self, engines: &Engines) -> Result<Exit, CommandError> {
        let known = engines;
        let backend = Backend::chosen().map_err(|error| CommandError::input(error.to_string()))?;
        let engines = known.iter().map(|engine| engine.about()).collect_vec();
        if self.format == TextOrJson::Json {
            print_json(catalogue(known, backend))?;
            return Ok(Exit::Answered);
        }

        let mut approaches = Table::new("", &["engine", "approach"]);

        let mut abilities = Table::new(
            "",
            &["engine", "supports", ">largest n", ">open rows", "uses"],
        );
        for family in Family::ALL {
            let members = engines.iter().filter(|about| about.family == family);
            let heading = format!("[{}]", family.name());
            let heading = Some(heading.as_str()).filter(|_| family != Family::Chooser);
            approaches.add(
                heading,
                members
                    .clone()
                    .map(|about| [about.name, about.summary].map(Cell::text).into()),
            );
            abilities.add(None, members.map(abilities_of));
        }
        let mut encodings = Table::new("", &["encoding", "\"at most one of k\""]);
        encodings.add(
            None,
            known
                .encodings()
                .map(|encoding| [encoding.name(), encoding.summary].map(Cell::text).into()),
        );
        let mut cardinalities = Table::new("", &["cardinality", "\"at most k of n\""]);
        cardinalities.add(
            None,
            Cardinality::all().map(|own| [own.name(), own.summary].map(Cell::text).into()),
        );
        let mut models = Table::new("", &["model", "variables and clauses"]);
        models.add(
            None,
            Model::all().map(|model| [model.name(), model.summary].map(Cell::text).into()),
        );
        let taking = |scope: Scope| {
            let engines = engines.iter().filter(|about| about.scope == scope);
            engines.map(|about| about.name).join(", ")
        };
        let [any, by_rows, covers, classic, dominating] = [
            Scope::Any,
            Scope::OneInEachRow,
            Scope::ExactCover,
            Scope::Classic,
            Scope::Domination,
        ]
        .map(taking);
        let mut parts = Table::new(
            "",
            &[
                "option",
                "what it does (the first value of each flag is the default)",
            ],
        );
        for (flag, of_one_kind) in parts_by_flag() {
            parts.add(
                Some(&format!("--{flag}")),
                of_one_kind
                    .into_iter()
                    .map(|part| part.map(Cell::text).into()),
            );
        }
        let any_board = engines
            .iter()
            .filter(|about| about.any_board)
            .map(|about| about.name)
            .join(", ");
        let notes = format!(
            "
These are limits of size. Most engines run out of time long before they reach them.
An open row is a row without a pre-placed queen.

Some engines support other rules than N-queens:
  any rules:                        {any}
  rules that form an exact cover:   {covers}
  rules with one piece in each row: {by_rows}
  counting torus and superqueens:   {classic}
  only domination by queens:        {dominating}
These support rectangles: {any_board}

`compare` and `trace` accept the name of a family, shown in brackets, for all of its engines.
The heuristic that many courses call first-fail is mrv. The engine first-fail is a tuned version.
The vector instructions in use are {}. Set QUEENS_SIMD to choose others.
",
            backend.name()
        );
        print(&format!(
            "{}\n{}{notes}\n{}\n{}\n{}\n{}",
            lay_out(&approaches),
            lay_out(&abilities),
            lay_out(&parts),
            lay_out(&models),
            lay_out(&encodings),
            lay_out(&cardinalities)
        ))?;
        Ok(Exit::Answered)
    }
}

fn abilities_of(about: &About) -> Vec<Cell> {
    let named = |flags: &[(bool, &str)]| {
        flags
            .iter()
            .filter(|(has, _)| *has)
            .map(|(_, name)| name)
            .join(" ")
    };
    let goals = about.goals.iter().map(|goal| (true, goal.name()));
    let can = goals.chain([
        (about.traces, "trace"),
        (about.splitter.is_some(), "shard"),
        (about.plain_only, "(empty boards only)"),
    ]);
    let uses = about.techniques;
    [
        about.name.to_owned(),
        named(&can.collect_vec()),
        grouped(about.largest_n as u64),
        about
            .most_open_rows
            .map(|rows| grouped(rows as u64))
            .unwrap_or_default(),
        named(&[
            (uses.symmetry, "symmetry"),
            (uses.vectors, "vectors"),
            (uses.threads, "threads"),
        ]),
    ]
    .map(Cell::text)
    .into()
}
