//! Finds out how much memory is free. This works only on Linux. On other systems every job is
//! attempted.

/// The value of a `name: value` line in one of Linux's files under `/proc`.
pub fn proc_field(file: &str, name: &str) -> Option<String> {
    let text = read(file)?;
    let (_, value) = text
        .lines()
        .filter_map(|line| line.split_once(':'))
        .find(|(key, _)| key.trim() == name)?;
    Some(value.trim().to_owned())
}

fn read(file: &str) -> Option<String> {
    cfg!(feature = "host")
        .then(|| std::fs::read_to_string(file))?
        .ok()
}

fn bytes(file: &str, name: &str) -> Option<u64> {
    Some(
        1024 * proc_field(file, name)?
            .strip_suffix(" kB")?
            .parse::<u64>()
            .ok()?,
    )
}

/// Watches the memory of a job whose needs are not known, in a process that must not run out of
/// memory.
#[derive(Default)]
pub struct Budget {
    /// The memory that was available at the first check.
    before: Option<u64>,
}

impl Budget {
    /// Whether too little memory is left for the job to double in size. A full vector needs that
    /// much at once when it grows.
    pub fn is_spent(&mut self) -> bool {
        /// A job grows by at most this much between two checks.
        const STEP: u64 = 150_000_000;
        let Some(now) = bytes("/proc/self/status", "VmData") else {
            return false;
        };
        let taken = now.saturating_sub(*self.before.get_or_insert(now));
        taken > STEP / 10 && available().is_some_and(|left| left < taken + STEP)
    }
}

/// Returns the available memory in bytes. It is the smallest amount that the machine, the process's
/// resource limits and its control group allow.
pub fn available() -> Option<u64> {
    let left =
        |cap: Option<u64>, used| Some(cap?.saturating_sub(bytes("/proc/self/status", used)?));
    let cap = |name| {
        read("/proc/self/limits")?.lines().find_map(|line| {
            line.strip_prefix(name)?
                .split_whitespace()
                .next()?
                .parse()
                .ok()
        })
    };
    let group = || {
        let groups = read("/proc/self/cgroup")?;
        let path = std::path::Path::new(groups.lines().find_map(|line| line.strip_prefix("0::"))?);
        path.ancestors()
            .filter_map(|group| {
                read(&format!("/sys/fs/cgroup{}/memory.max", group.display()))?
                    .trim()
                    .parse()
                    .ok()
            })
            .min()
    };
    let machine = bytes("/proc/meminfo", "MemAvailable")
        .map(|free| free + bytes("/proc/meminfo", "SwapFree").unwrap_or(0));
    [
        machine,
        left(cap("Max address space"), "VmSize"),
        left(cap("Max data size"), "VmData"),
        left(group(), "VmRSS"),
    ]
    .into_iter()
    .flatten()
    .min()
}
