//! Where and how a comparison was made.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::vector::Backend;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Environment {
    pub(crate) version: String,
    pub(crate) sat_solver: String,
    pub(crate) cpu: Option<String>,
    pub(crate) cores: Option<usize>,
    /// The vector back end.
    pub(crate) simd: String,
    pub(crate) os: String,
    pub(crate) arch: String,
    /// Times from a build with debug assertions mean little.
    pub(crate) debug_build: bool,
    pub(crate) date: String,
    pub(crate) command: Vec<String>,
    /// Where several comparisons are shown together: the file that this one is from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) source: Option<String>,
}

impl Environment {
    pub(crate) fn here(backend: Backend) -> Self {
        let arguments = std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
        Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            sat_solver: "varisat 0.2.2".to_owned(),
            cpu: super::system::proc_field("/proc/cpuinfo", "model name"),
            cores: std::thread::available_parallelism().ok().map(usize::from),
            simd: backend.name().to_owned(),
            os: std::env::consts::OS.to_owned(),
            arch: std::env::consts::ARCH.to_owned(),
            debug_build: cfg!(debug_assertions),
            date: humantime::format_rfc3339_seconds(SystemTime::now().max(SystemTime::UNIX_EPOCH))
                .to_string(),
            command: std::iter::once("queens".to_owned()).chain(arguments).collect(),
            source: None,
        }
    }
}
