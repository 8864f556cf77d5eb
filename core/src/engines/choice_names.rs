//! The names of the SAT model's options, as users type them. Worker processes and stored results
//! use the same names.

use serde::{Deserialize, Serialize};

use super::Engines;
use crate::sat::{Cardinality, Encoding, Model, UnknownCardinality, UnknownEncoding, UnknownModel};
use crate::search::Options;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct ChoiceNames {
    pub model: Option<String>,
    pub encoding: Option<String>,
    pub cardinality: Option<String>,
    pub rows_only: bool,
    pub break_symmetry: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum ChoiceError {
    #[error(transparent)]
    Model(#[from] UnknownModel),
    #[error(transparent)]
    Encoding(#[from] UnknownEncoding),
    #[error(transparent)]
    Cardinality(#[from] UnknownCardinality),
}

impl ChoiceNames {
    pub fn of(options: &Options) -> Self {
        Self {
            model: options.model.map(Model::name).map(str::to_owned),
            encoding: options.encoding.map(Encoding::name).map(str::to_owned),
            cardinality: options
                .cardinality
                .map(Cardinality::name)
                .map(str::to_owned),
            rows_only: options.rows_only,
            break_symmetry: options.break_symmetry,
        }
    }

    /// Returns `rest` with these choices filled in.
    pub fn applied_to(&self, rest: Options, engines: &Engines) -> Result<Options, ChoiceError> {
        let encoding = self.encoding.as_ref().map(|name| engines.encoding(name));
        Ok(Options {
            model: self.model.as_deref().map(str::parse).transpose()?,
            encoding: encoding.transpose()?,
            cardinality: self.cardinality.as_deref().map(str::parse).transpose()?,
            rows_only: self.rows_only,
            break_symmetry: self.break_symmetry,
            ..rest
        })
    }
}
