//! Where and how a comparison was made.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use web_time::SystemTime;

use crate::long_run::shard::Shard;
use crate::memory::proc_field;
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
    /// `None` in files of the first release.
    pub(crate) sweep: Option<Stamp>,
    /// If several comparisons are shown together, the file that this one is from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) source: Option<String>,
}

/// Which sweep this was, and how it was run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    /// A hash of all its rows and settings, which every shard shares.
    pub(crate) id: String,
    /// The flags that affect a row's figures, but are not recorded in the row.
    pub(crate) settings: String,
    pub(crate) shard: Shard,
    /// The number of rows that ran at a time.
    pub(crate) jobs: usize,
    /// A hash of each file that the command of another program names.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) files: BTreeMap<String, String>,
}

impl Stamp {
    /// Returns a file that both sweeps name, but whose contents differ.
    pub(crate) fn changed_file(&self, other: &Self) -> Option<&str> {
        let differs = |(name, digest): &(&String, &String)| {
            other.files.get(*name).is_some_and(|own| own != *digest)
        };
        Some(self.files.iter().find(differs)?.0)
    }
}

impl Environment {
    /// Whether the two environments are similar enough for their times to share a row of a table.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let traits = |place: &Self| {
            (
                place.cpu.clone(),
                place.simd.clone(),
                place.version.clone(),
                place.debug_build,
            )
        };
        traits(self) == traits(other)
    }

    pub(crate) fn jobs(&self) -> usize {
        self.sweep.as_ref().map_or(1, |stamp| stamp.jobs)
    }

    pub(crate) fn is_browser(&self) -> bool {
        self.arch == "wasm32"
    }

    pub(crate) fn here(command: &[OsString]) -> Self {
        let mut words = command.iter().cloned();
        let program = words
            .next()
            .map(|path| Path::new(&path).file_stem().unwrap_or_default().to_owned());
        let since_epoch = SystemTime::now()
            .duration_since(SystemTime::UNIX_EPOCH)
            .unwrap_or_default();
        Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            sat_solver: "varisat 0.2.2".to_owned(),
            cpu: proc_field("/proc/cpuinfo", "model name"),
            cores: std::thread::available_parallelism().ok().map(usize::from),
            simd: Backend::chosen()
                .map(Backend::name)
                .unwrap_or_default()
                .to_owned(),
            os: std::env::consts::OS.to_owned(),
            arch: std::env::consts::ARCH.to_owned(),
            debug_build: cfg!(debug_assertions),
            date: humantime::format_rfc3339_seconds(std::time::UNIX_EPOCH + since_epoch)
                .to_string(),
            command: program
                .into_iter()
                .chain(words)
                .map(|word| word.to_string_lossy().into_owned())
                .collect(),
            sweep: None,
            source: None,
        }
    }
}

/// Lists the missing shards in the form `2/3`, with the name of their run if there are several
/// runs.
pub(super) fn missing_shards<'a>(places: impl Iterator<Item = &'a Environment>) -> Vec<String> {
    let parts = places.filter_map(|place| {
        Some((
            &place.source,
            place
                .sweep
                .as_ref()
                .filter(|stamp| stamp.shard.is_valid())?,
        ))
    });
    let sweeps = parts
        .map(|(source, stamp)| ((source, &stamp.id, stamp.shard.of), stamp.shard.index))
        .into_grouping_map()
        .collect::<HashSet<_>>();
    let missing = sweeps
        .into_iter()
        .sorted_by_key(|&(sweep, _)| sweep)
        .flat_map(|((source, _, of), present)| {
            let run = source
                .as_ref()
                .map(|name| format!(" of {name}"))
                .unwrap_or_default();
            (1..=of)
                .filter(move |index| !present.contains(index))
                .map(move |index| format!("{}{run}", Shard { index, of }))
        });
    missing.collect()
}
