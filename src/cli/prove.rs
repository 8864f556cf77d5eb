//! `queens prove`

use std::path::PathBuf;
use std::time::Duration;

use super::arguments::{Names, note_idle_for_rules};
use super::exit::{Exit, Failure};
use super::output::{TextOrJson, print, print_json};
use super::problems::ProblemArgs;
use super::status_line::StatusLine;
use crate::analysis::ProveError;
use crate::engines::Engines;
use crate::formats::typed;
use crate::host::signals::listen_for_signals;
use crate::host::{CERTIFICATE, Certificate, CertificateError};
use crate::search::{Options, Status};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens prove 8 --output proof8
  queens prove 8 --rules domination --model lines      a placement, and that none has fewer
  queens prove 16 --rules domination                   the same, case by case
  rate proof8/problem.cnf proof8/proof.drat    an independent DRAT checker")]
pub(super) struct Args {
    /// How to prove it: sat, with one formula; or frames, with one for each case [default: frames for domination
    /// from n = 12 on, unless there is a --model]
    #[arg(short, long, value_name = "NAME")]
    engine: Option<String>,
    /// The folder for solutions.txt, and for problem.cnf and proof.drat or the cases
    #[arg(short, long, value_name = "DIR", default_value = "proof")]
    output: PathBuf,

    /// Give up after this long [default: no limit]
    #[arg(long, value_name = "TIME", value_parser = typed::duration)]
    timeout: Option<Duration>,
    /// The form of the answer
    #[arg(short, long, default_value = "text", ignore_case = true)]
    format: TextOrJson,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    names: Names,
}

impl Args {
    pub(super) fn timeout(&self) -> Option<Duration> {
        self.timeout
    }

    pub(super) fn run(self, engines: &Engines) -> Result<Exit, Failure> {
        CERTIFICATE
            .iter()
            .try_for_each(|name| self.problem.spare(Some(&self.output.join(name))))?;
        let limit = listen_for_signals().within(self.timeout);
        let (problem, subject) = self.problem.load(&limit)?;
        let options = self.names.options(Options::default(), engines)?;

        note_idle_for_rules(&options, problem.rules());
        let status_line = StatusLine::new(true);
        status_line.keep_showing("proving that there is no other solution".to_owned());
        let certificate = Certificate::write(
            &problem,
            self.engine.as_deref(),
            &options,
            &self.output,
            &limit,
        )
        .map_err(|error| match error {
            CertificateError::Prove(ProveError::Stopped) => {
                Failure::new(Status::at(&limit).map_or(Exit::NoAnswer, Exit::from), error)
            }
            CertificateError::Prove(ProveError::Disagreement(_)) => {
                Failure::new(Exit::Disagreement, error)
            }
            _ => Failure::usage(error),
        })?;
        drop(status_line);

        match self.format {
            TextOrJson::Json => print_json(certificate.fields(&subject.problem))?,
            TextOrJson::Text => print(&certificate.to_string())?,
        }
        Ok(Exit::Answered)
    }
}
