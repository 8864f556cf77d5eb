//! `prove`: a certificate of the count or of the optimum, written to a folder.

use std::path::PathBuf;
use std::time::Duration;

use super::context::{Context, Progress};
use super::error::{CommandError, ErrorKind};
use super::options::{ModelNames, ModelOptions, note_unused_by_rules};
use super::problems::ProblemOptions;
use crate::analysis::ProveError;
use crate::formats::typed;
use crate::host::whole_file::spare_inputs;
use crate::host::{CERTIFICATE, Certificate, CertificateError};
use crate::message::text;

#[derive(clap::Args)]
pub(crate) struct Request {
    /// How to prove it: sat uses one formula, and frames uses one for each case [default: frames
    /// for domination from n = 12 on without --model, and otherwise sat]
    #[arg(short, long, value_name = "NAME")]
    pub(crate) engine: Option<String>,
    /// The folder for the solutions, the formula and the proof [default: proof]
    #[arg(short, long, value_name = "DIR")]
    pub(crate) output: Option<PathBuf>,
    /// Give up after this time [default: no limit]
    #[arg(long, value_name = "TIME", value_parser = typed::duration)]
    pub(crate) timeout: Option<Duration>,
    #[command(flatten)]
    pub(crate) problem: ProblemOptions,
    #[command(flatten)]
    pub(crate) model: ModelNames,
}

pub(crate) struct Answer {
    /// What was proved, and how to check the proof.
    pub(crate) text: String,
    pub(crate) fields: serde_json::Value,
}

pub(crate) fn run(request: &Request, context: &Context) -> Result<Answer, CommandError> {
    let folder = request.output.clone().unwrap_or("proof".into());
    for name in CERTIFICATE {
        spare_inputs(&folder.join(name), request.problem.files())?;
    }
    let context = &context.within(request.timeout);
    let (problem, subject) = request.problem.load(context)?;
    let options = ModelOptions {
        names: request.model.clone(),
        ..ModelOptions::default()
    }
    .options(context)?;
    note_unused_by_rules(&options, &problem, context);
    context.progress(Progress::Activity(
        "Proving that there is no other solution",
    ));
    let written = Certificate::write(
        &problem,
        request.engine.as_deref(),
        &options,
        &folder,
        &context.limit,
    );
    context.progress(Progress::Done);
    let certificate = written.map_err(|error| {
        let kind = match error {
            CertificateError::Prove(ProveError::Stopped) => ErrorKind::Stopped,
            CertificateError::Prove(ProveError::Disagreement(_)) => ErrorKind::WrongAnswer,
            _ => ErrorKind::Input,
        };
        CommandError::new(kind, text(error))
    })?;
    Ok(Answer {
        text: certificate.to_string(),
        fields: certificate.fields(&subject.problem),
    })
}
