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
use crate::host::{CERTIFICATE, CertificateError, certificate_fields, write_certificate};
use crate::search::{Options, Status};
use crate::words::{counted, printable};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queens prove 8 --output proof8
  queens prove 8 --rules domination --model lines      a placement, and that none has fewer
  rate proof8/problem.cnf proof8/proof.drat    an independent DRAT checker")]
pub(super) struct Args {
    /// The folder for solutions.txt, problem.cnf and proof.drat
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
        let boards = write_certificate(&problem, options.choices(), &self.output, &limit).map_err(
            |error| match error {
                CertificateError::Prove(ProveError::Stopped) => {
                    Failure::new(Status::at(&limit).map_or(Exit::NoAnswer, Exit::from), error)
                }
                CertificateError::Prove(ProveError::Disagreement(_)) => {
                    Failure::new(Exit::Disagreement, error)
                }
                _ => Failure::usage(error),
            },
        )?;
        drop(status_line);

        let paths = CERTIFICATE.map(|name| self.output.join(name).display().to_string());
        if self.format == TextOrJson::Json {
            return print_json(certificate_fields(
                &problem,
                &subject.problem,
                &boards,
                &self.output,
            ))
            .map(|()| Exit::Answered);
        }
        let (claim, rest) = match (problem.rules().objective(), &boards[..]) {
            (Some(objective), [best]) => (
                format!(
                    "The {} is {}",
                    objective.name(),
                    counted(best.len(), problem.rules().piece().name())
                ),
                format!(
                    "the rules, and that a placement has {}",
                    objective.comparative()
                ),
            ),
            _ => (
                format!("Exactly {}", counted(boards.len(), "solution")),
                "the model, and a blocking clause for each of them".to_owned(),
            ),
        };
        let [list, cnf, proof] =
            paths.map(|path| printable(&shlex::try_quote(&path).unwrap_or_default()));
        print(&format!(
            "{claim}.\n  {list}: the verified boards\n  {cnf}: {rest}\n  \
             {proof}: the proof that this formula is unsatisfiable\nTo check the proof: rate {cnf} {proof}\n"
        ))?;
        Ok(Exit::Answered)
    }
}
