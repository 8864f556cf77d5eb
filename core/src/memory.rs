//! How much memory is left. Only Linux tells; elsewhere every job is tried.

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

/// Watches a job whose need is not known, in a process that must not run out.
#[derive(Default)]
pub struct Budget {
    /// What the process had at the first look.
    before: Option<u64>,
}

impl Budget {
    /// Whether the process could not grow by as much again. A list that is full asks for that at once.
    pub fn is_spent(&mut self) -> bool {
        /// A job grows by this much between two looks at most.
        const STEP: u64 = 150_000_000;
        let Some(now) = bytes("/proc/self/status", "VmData") else {
            return false;
        };
        let taken = now.saturating_sub(*self.before.get_or_insert(now));
        taken > STEP / 10 && available().is_some_and(|left| left < taken + STEP)
    }
}

/// In bytes: the least of what the machine, the process's own caps and its control group leave.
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
