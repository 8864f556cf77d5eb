//! Starts a submission with restricted rights, using Linux's Landlock.
//!
//! Landlock denies all access to files except what a list of rules grants. Every process that the
//! submission starts inherits the restrictions, and nothing can remove them.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::Command;

use serde::{Deserialize, Serialize};

/// What a confined submission gets besides its own file, its problem and its scratch folder.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Confinement {
    /// The files and folders that it may read and execute.
    pub(super) readable: Vec<OsString>,
    /// The submission's environment variables. It does not get the user's other variables, which
    /// may hold passwords.
    pub(super) environment: Vec<(OsString, OsString)>,
}

/// The rights of one process.
pub(super) struct Rights<'a> {
    pub(super) also_readable: [&'a Path; 2],
    /// The one folder in which it may write.
    pub(super) scratch: &'a Path,
    pub(super) max_file_bytes: u64,
}

impl Confinement {
    /// Makes `command` start confined.
    pub(super) fn apply(&self, command: &mut Command, rights: &Rights<'_>) -> io::Result<()> {
        command.env_clear().envs(self.environment.iter().cloned());
        command
            .env("HOME", rights.scratch)
            .env("TMPDIR", rights.scratch);
        let readable = self
            .readable
            .iter()
            .map(Path::new)
            .chain(rights.also_readable);
        system::restrict(command, &readable.collect::<Vec<_>>(), rights)
    }
}

/// Checks that this system can confine a process. The error says why it cannot.
pub(crate) fn check_support() -> Result<(), &'static str> {
    system::check_support()
}

#[cfg(target_os = "linux")]
mod system {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::path::Path;
    use std::process::Command;

    use landlock::{
        ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
        RulesetCreated, RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
    };
    use nix::sys::resource::{Resource, getrlimit, setrlimit};

    use super::Rights;

    /// The version of Linux 6.2. Before it, Landlock could not stop a process from emptying a file.
    const REQUIRED: ABI = ABI::V3;
    /// What later versions can restrict (the network, signals, sockets) is restricted where the
    /// kernel can.
    const LATEST: ABI = ABI::V10;

    fn deny_all(required: ABI) -> Result<RulesetCreated, RulesetError> {
        Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(AccessFs::from_all(required))?
            .set_compatibility(CompatLevel::BestEffort)
            .handle_access(AccessFs::from_all(LATEST))?
            .handle_access(AccessNet::from_all(LATEST))?
            .scope(Scope::from_all(LATEST))?
            .create()
    }

    pub(super) fn check_support() -> Result<(), &'static str> {
        match (deny_all(REQUIRED), deny_all(ABI::V1)) {
            (Ok(_), _) => Ok(()),
            (_, Ok(_)) => {
                Err("this kernel's Landlock is too old to stop a program from emptying a file")
            }
            _ => Err("Landlock is missing or turned off in this kernel or container"),
        }
    }

    fn rules(readable: &[&Path], scratch: &Path) -> Result<RulesetCreated, RulesetError> {
        // A device in the scratch folder would give root access to the disk.
        let devices = AccessFs::MakeBlock | AccessFs::MakeChar;
        deny_all(REQUIRED)?
            .add_rules(path_beneath_rules(readable, AccessFs::from_read(LATEST)))?
            .add_rules(path_beneath_rules(
                [scratch, Path::new("/dev/null")],
                AccessFs::from_all(LATEST) & !devices,
            ))
    }

    #[allow(unsafe_code)]
    pub(super) fn restrict(
        command: &mut Command,
        readable: &[&Path],
        rights: &Rights<'_>,
    ) -> io::Result<()> {
        let mut rules = Some(rules(readable, rights.scratch).map_err(io::Error::other)?);
        let max_file_bytes = rights
            .max_file_bytes
            .min(getrlimit(Resource::RLIMIT_FSIZE)?.0);
        let restrict_self = move || {
            setrlimit(Resource::RLIMIT_FSIZE, max_file_bytes, max_file_bytes)?;
            match rules.take().map(RulesetCreated::restrict_self) {
                Some(Ok(_)) => Ok(()),
                _ => Err(io::ErrorKind::Unsupported.into()),
            }
        };
        // SAFETY: the closure runs between `fork` and `exec`, where it must not allocate or take a
        // lock. The rules are already built, so it only makes system calls.
        unsafe { command.pre_exec(restrict_self) };
        Ok(())
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::io;
    use std::path::Path;
    use std::process::Command;

    use super::Rights;

    pub(super) fn check_support() -> Result<(), &'static str> {
        Err("only Linux has Landlock")
    }

    pub(super) fn restrict(_: &mut Command, _: &[&Path], rights: &Rights<'_>) -> io::Result<()> {
        let _ = rights.max_file_bytes;
        Err(io::ErrorKind::Unsupported.into())
    }
}
