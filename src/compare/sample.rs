//! One measurement.

use serde::{Deserialize, Serialize};

use crate::Count;
use crate::sat::{Choices, Size};
use crate::search::Pieces;
use crate::search::{Counters, EndStatus, Family, Options, Outcome, Status, Strategy, Techniques};

pub(super) const UNSTEADY: &str = "it gave different counts in different runs";

/// The method that is recorded for an external solver if the formula has an empty clause or no
/// variable.
pub(crate) const NO_RUN: &str = "no run, since the formula is trivial";

/// One measurement, or the reason why there is none.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Sample {
    pub(crate) status: Status,
    pub(crate) reason: Option<String>,
    pub(crate) count: Option<Count>,
    #[serde(default)]
    pub(crate) pieces: Pieces,
    pub(crate) wrong_answer: bool,
    pub(crate) seconds: f64,
    pub(crate) cpu_seconds: Option<f64>,
    pub(crate) encode_seconds: Option<f64>,
    pub(crate) peak_bytes: Option<u64>,
    pub(crate) formula: Option<(usize, Size)>,
    pub(crate) counters: Option<Counters>,
    pub(crate) setup: Option<Setup>,
}

/// What was really run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Setup {
    pub(crate) engine: String,
    pub(crate) model: Option<String>,
    pub(crate) encoding: Option<String>,
    /// `None` for another program.
    pub(crate) threads: Option<usize>,
    pub(crate) uses: Techniques,
    pub(crate) method: Option<String>,
    pub(crate) version: Option<String>,
    pub(crate) strategy: Strategy,
}

impl Setup {
    /// Names the model and the encoding, if our formula was solved.
    pub(crate) fn solving(self, choices: Option<Choices>) -> Self {
        Self {
            model: choices.map(|choices| choices.model.name().to_owned()),
            encoding: choices
                .and_then(Choices::used_encoding)
                .map(|encoding| encoding.name().to_owned()),
            ..self
        }
    }
}

impl Sample {
    pub(crate) fn without_answer(status: Status, reason: Option<String>) -> Self {
        Self {
            status,
            reason,
            count: None,
            pieces: Pieces::default(),
            wrong_answer: false,
            seconds: 0.0,
            cpu_seconds: None,
            encode_seconds: None,
            peak_bytes: None,
            formula: None,
            counters: None,
            setup: None,
        }
    }

    pub(crate) fn failure(reason: impl ToString) -> Self {
        Self::without_answer(Status::Failed, Some(reason.to_string()))
    }

    /// Turns the sample into a failure that `compare` counts as a wrong answer.
    pub(crate) fn discredited(self, reason: String) -> Self {
        Self {
            status: Status::Failed,
            reason: Some(reason),
            count: None,
            pieces: Pieces::default(),
            wrong_answer: true,
            ..self
        }
    }

    pub(crate) fn of(outcome: Outcome, options: &Options) -> Self {
        let pieces = Pieces {
            pieces: outcome.pieces(),
            bound: outcome.bound(),
        };
        let count = outcome.found_exact();
        let Outcome {
            ending:
                EndStatus {
                    status,
                    reason,
                    is_wrong,
                },

            time,
            notes,
            ..
        } = outcome;
        let setup = notes.engine.map(|about| {
            let threads = if about.techniques.threads {
                options.threads.get()
            } else {
                1
            };
            let model = about
                .model
                .or(notes.model)
                .or(options.model)
                .unwrap_or_default();
            let choices = (about.family == Family::Sat).then(|| Choices {
                model,
                ..options.choices()
            });
            Setup {
                engine: about.name.to_owned(),
                model: None,
                encoding: None,
                threads: Some(threads),
                uses: Techniques {
                    threads: threads > 1,
                    symmetry: about.techniques.symmetry && !options.no_symmetry,
                    ..about.techniques
                },
                method: None,
                version: None,
                strategy: (about.own_parts)(options.strategy).unwrap_or(options.strategy),
            }
            .solving(choices)
        });
        Self {
            count: Some(count).filter(|_| !matches!(status, Status::Unsupported | Status::Failed)),
            pieces,
            seconds: time.as_secs_f64(),
            encode_seconds: notes.formula.map(|_| notes.encode_time.as_secs_f64()),
            formula: notes.formula,
            counters: options.stats.then_some(notes.counters),
            setup,
            wrong_answer: is_wrong,
            ..Self::without_answer(status, reason)
        }
    }
}
