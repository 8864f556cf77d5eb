//! System calls for measuring and ending processes. Where a system lacks one, less is measured.

use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

#[cfg(unix)]
use nix::sys::{resource, signal};
#[cfg(unix)]
use nix::unistd::Pid;

use crate::memory::proc_field;
use crate::words::printable;

/// This process's peak resident memory.
pub(super) fn own_peak_bytes() -> Option<u64> {
    // On Linux `getrusage` would also count what the parent held when it started this process.
    let from_proc = || {
        Some(
            1024 * proc_field("/proc/self/status", "VmHWM")?
                .strip_suffix(" kB")?
                .parse::<u64>()
                .ok()?,
        )
    };
    from_proc().or_else(|| peak_bytes(false))
}

/// The greatest peak resident memory of any child that has ended.
pub(super) fn children_peak_bytes() -> Option<u64> {
    peak_bytes(true)
}

#[cfg(unix)]
fn peak_bytes(of_children: bool) -> Option<u64> {
    use resource::UsageWho::{RUSAGE_CHILDREN, RUSAGE_SELF};
    let usage = resource::getrusage(if of_children {
        RUSAGE_CHILDREN
    } else {
        RUSAGE_SELF
    })
    .ok()?;
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    u64::try_from(usage.max_rss())
        .ok()
        .filter(|&size| size > 0)
        .map(|size| size * unit)
}

#[cfg(not(unix))]
fn peak_bytes(_of_children: bool) -> Option<u64> {
    None
}

/// The processor time of all threads of this process, or of all its descendants that have ended.
#[cfg(unix)]
pub(super) fn cpu_time(of_children: bool) -> Option<Duration> {
    use nix::sys::time::TimeValLike;
    use resource::UsageWho::{RUSAGE_CHILDREN, RUSAGE_SELF};
    let usage = resource::getrusage(if of_children {
        RUSAGE_CHILDREN
    } else {
        RUSAGE_SELF
    })
    .ok()?;
    u64::try_from((usage.user_time() + usage.system_time()).num_microseconds())
        .ok()
        .map(Duration::from_micros)
}

#[cfg(not(unix))]
pub(super) fn cpu_time(_of_children: bool) -> Option<Duration> {
    None
}

/// Starts the child in its own process group. It then does not get the terminal's Ctrl-C, and
/// [`end_group`] can reach the processes that it starts.
pub(super) fn in_own_group(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command
}

/// Kills a child that has not been waited for, and its process group.
pub(super) fn end_group(child: &mut Child) -> Option<ExitStatus> {
    // The child has not been reaped yet, so its process id cannot have been reused.
    #[cfg(unix)]
    let _ = signal::killpg(Pid::from_raw(child.id().cast_signed()), signal::SIGKILL);
    let _ = child.kill();
    child.wait().ok()
}

/// Makes orphaned descendants children of this process, so that none can hide from
/// [`end_children`].
pub(super) fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = nix::sys::prctl::set_child_subreaper(true);
}

/// Kills all descendants, generation by generation, also those that left the process group.
pub(super) fn end_children() {
    // This fails once there is no child left.
    #[cfg(target_os = "linux")]
    while nix::sys::wait::waitpid(None, Some(nix::sys::wait::WaitPidFlag::WNOHANG)).is_ok() {
        let Ok(entries) = std::fs::read_dir("/proc") else {
            return;
        };
        let own = Some(std::process::id().to_string());
        let processes = entries
            .flatten()
            .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
            .map(Pid::from_raw);
        // The ids of children that have not been reaped cannot have been reused.
        for child in processes
            .filter(|process| proc_field(&format!("/proc/{process}/status"), "PPid") == own)
        {
            let _ = signal::kill(child, signal::SIGKILL);
            let _ = nix::sys::wait::waitpid(child, None);
        }
    }
}

/// Reads a stream to its end, and keeps its start.
pub(super) fn start_of(mut stream: impl Read) -> String {
    let mut start = Vec::new();
    let _ = stream
        .by_ref()
        .take(8 << 10)
        .read_to_end(&mut start)
        .and_then(|_| io::copy(&mut stream, &mut io::sink()));
    String::from_utf8_lossy(&start).into_owned()
}

/// Returns the first line of an error message as the end of a sentence, or an empty string.
pub(super) fn first_line(complaint: &str) -> String {
    let start: String = complaint.chars().take(200).collect();
    start
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty())
        .map(|line| format!(": {}", printable(line)))
        .unwrap_or_default()
}
