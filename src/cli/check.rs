//! `queens check`

mod marking;

use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;
use serde_json::json;

use super::arguments;
use super::exit::{Exit, Failure};
use super::output::{TextOrJson, print, print_json, say};
use super::status_line::StatusLine;
use crate::analysis::check::{self, LARGEST_N, Reading, Scheme, Verdict};
use crate::formats::dimacs_reader;
use crate::formats::text::{Flaw, Source};
use crate::host::files::{name_of, with_folders_opened};
use crate::host::signals::listen_for_signals;
use crate::search::{Limit, Status};
use crate::words::wrapped;
use marking::{Marking, flags_for};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens check mine.cnf
  queens check mine.cnf.gz --size 8 --numbering digits
  queens check submissions/ --size 8           one row for each file")]
pub(super) struct Args {
    /// DIMACS files, plain or gzipped, or folders of them; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The board size [default: told from the file, where that is certain]
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=LARGEST_N as i64))]
    size: Option<u32>,
    /// Which variable is which square; all others are helpers
    #[arg(long, default_value = "row-major", ignore_case = true)]
    numbering: Scheme,
    /// Accept a formula that rejects solutions, if it keeps an image of each
    #[arg(long)]
    up_to_symmetry: bool,
    /// The time limit for each file, after which the verdict is `unknown`
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = arguments::duration)]
    timeout: Duration,
    /// The form of the answer
    #[arg(short, long, default_value = "text", ignore_case = true)]
    format: TextOrJson,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        if let [only] = &self.files[..]
            && !only.is_dir()
        {
            return self.check_one(only);
        }
        let files = with_folders_opened(&self.files)?;
        let (limit, status_line) = (listen_for_signals(), StatusLine::new(true));
        let name_width = files.iter().map(|path| name_of(path).chars().count()).max().unwrap_or(0).min(70);
        let mut markings = Vec::new();
        for path in files.iter().take_while(|_| !limit.is_reached()) {
            status_line.keep_showing(format!("checking {}", name_of(path)));
            let marking = self
                .mark(path, || limit.clone())
                .unwrap_or_else(|failure| Marking::unreadable(name_of(path), failure.message));
            if self.format == TextOrJson::Text {
                status_line.aside(|| print(&marking.row(name_width)))?;
            }
            markings.push(marking);
        }
        drop(status_line);

        let tally = markings
            .iter()
            .counts_by(Marking::verdict_name)
            .into_iter()
            .sorted()
            .map(|(name, count)| format!("{count} {name}"));
        match self.format {
            TextOrJson::Json => print_json(json!({ "results": markings }))?,
            TextOrJson::Text => print(&format!(
                "\n{}",
                wrapped(&format!("{} files: {}.", markings.len(), tally.format(", ")))
            ))?,
        }
        let exits = markings.iter().map(exit_code).collect_vec();
        let worst = [Exit::No, Exit::BadInput, Exit::NoAnswer].into_iter().find(|exit| exits.contains(exit));
        Ok(Status::at(&limit).map(Exit::from).or(worst).unwrap_or(Exit::Answered))
    }

    fn check_one(&self, path: &Path) -> Result<Exit, Failure> {
        let (status_line, mut limit) = (StatusLine::new(path != Path::new("-")), Limit::default());
        status_line.keep_showing(format!("checking {}", name_of(path)));
        let marking = self.mark(path, || {
            limit = listen_for_signals();
            limit.clone()
        })?;
        drop(status_line);
        marking.warnings.iter().for_each(|warning| say("warning", format!("{}: {warning}", marking.file)));
        match self.format {
            TextOrJson::Json => print_json(&marking)?,
            TextOrJson::Text => print(&marking.text)?,
        }
        Ok(Status::at(&limit).map_or(exit_code(&marking), Exit::from))
    }

    /// `limit` is asked for once the file is read.
    fn mark(&self, path: &Path, limit: impl FnOnce() -> Limit) -> Result<Marking, Failure> {
        let source = Source::open(path)?;
        let name = source.name().to_owned();
        let file = dimacs_reader::read(source)?;
        let limit = limit().within(Some(self.timeout));
        let given = self.size.map(|n| Reading { n: n as usize, numbering: self.numbering });
        let Some(reading) = given.or_else(|| check::likely_readings(&file, self.numbering).first().copied())
        else {
            let advice = match (check::better_reading(&file, None, &limit), file.remarks.size) {
                (Some(reading), _) => format!("it is correct with {}", flags_for(reading)),
                (None, Some(n)) if n > LARGEST_N => format!("check goes up to n = {LARGEST_N}"),
                (None, _) => "add --size N".to_owned(),
            };
            return Err(Flaw::general(format!(
                "the board size cannot be told from its {} variables; {advice}",
                file.variables
            ))
            .in_file(&name)
            .into());
        };
        let findings = check::check(&file, reading, self.up_to_symmetry, &limit);
        let is_wrong = !matches!(findings.verdict(), Verdict::Correct | Verdict::Unknown);
        let better = is_wrong.then(|| check::better_reading(&file, Some(reading), &limit)).flatten();
        Ok(Marking::new(name, &file, &findings, better))
    }
}

fn exit_code(marking: &Marking) -> Exit {
    match marking.verdict {
        _ if marking.error.is_some() => Exit::BadInput,
        Verdict::Correct => Exit::Answered,
        Verdict::Unknown => Exit::NoAnswer,
        Verdict::TooLoose | Verdict::TooTight | Verdict::Both => Exit::No,
    }
}
