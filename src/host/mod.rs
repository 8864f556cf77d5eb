//! What needs an operating system: files, processes and signals. It is behind the feature `host`.

mod certificate;
pub(crate) mod checkpoint;
pub(crate) mod files;
mod lock;
pub(crate) mod roster;
pub(crate) mod saving;
pub(crate) mod signals;
mod temp_file;
pub(crate) mod whole_file;
mod workers;

pub(crate) use certificate::{CERTIFICATE, Certificate, CertificateError};
pub(crate) use workers::Assignment;
pub use workers::{BadCommand, SolverCommand, Workers};
