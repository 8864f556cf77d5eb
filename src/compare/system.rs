//! System calls for measuring and ending processes. Where a system lacks one, less is measured.

#![allow(unsafe_code)]

use std::process::{Child, Command, ExitStatus};

/// The value of a `name: value` line in one of Linux's files under `/proc`.
pub(super) fn proc_field(file: &str, name: &str) -> Option<String> {
    let text = std::fs::read_to_string(file).ok()?;
    let (_, value) =
        text.lines().filter_map(|line| line.split_once(':')).find(|(key, _)| key.trim() == name)?;
    Some(value.trim().to_owned())
}

/// This process's peak resident memory.
pub(super) fn own_peak_bytes() -> Option<u64> {
    // On Linux `getrusage` would also count what the parent held when it started this process.
    let from_proc =
        || Some(1024 * proc_field("/proc/self/status", "VmHWM")?.strip_suffix(" kB")?.parse::<u64>().ok()?);
    from_proc().or_else(|| peak_bytes(false))
}

/// The greatest peak resident memory of any child that has ended.
pub(super) fn children_peak_bytes() -> Option<u64> {
    peak_bytes(true)
}

#[cfg(unix)]
fn peak_bytes(of_children: bool) -> Option<u64> {
    let who = if of_children { libc::RUSAGE_CHILDREN } else { libc::RUSAGE_SELF };
    // SAFETY: `rusage` is plain data, for which zeros are valid, and the call only fills it in.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::getrusage(who, &mut usage) == 0).then_some(usage)
    }?;
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    u64::try_from(usage.ru_maxrss).ok().filter(|&size| size > 0).map(|size| size * unit)
}

#[cfg(not(unix))]
fn peak_bytes(_of_children: bool) -> Option<u64> {
    None
}

/// Keeps the terminal's Ctrl-C from the child, and lets [`end_group`] reach what it starts.
pub(super) fn in_own_group(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command
}

/// Kills a child that has not been waited for, and its process group.
pub(super) fn end_group(child: &mut Child) -> Option<ExitStatus> {
    #[cfg(unix)]
    // SAFETY: the call takes no pointers. The child is not reaped yet, so its number is still its own.
    unsafe {
        libc::killpg(child.id().cast_signed(), libc::SIGKILL);
    }
    let _ = child.kill();
    child.wait().ok()
}

/// Makes orphaned descendants children of this process, so that none can hide from [`end_children`].
pub(super) fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    // SAFETY: the call takes no pointers.
    unsafe {
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
    }
}

/// Kills all descendants, generation by generation, also those that left the process group.
pub(super) fn end_children() {
    #[cfg(target_os = "linux")]
    // SAFETY: with a null pointer `waitpid` stores nothing, and `kill` takes no pointers. Only children
    // that are not reaped yet are killed, so their numbers are still their own.
    unsafe {
        // This fails once there is no child left.
        while libc::waitpid(-1, std::ptr::null_mut(), libc::WNOHANG) >= 0 {
            let Ok(entries) = std::fs::read_dir("/proc") else { return };
            let own = Some(std::process::id().to_string());
            let processes =
                entries.flatten().filter_map(|entry| entry.file_name().to_str()?.parse::<libc::pid_t>().ok());
            for child in
                processes.filter(|process| proc_field(&format!("/proc/{process}/status"), "PPid") == own)
            {
                libc::kill(child, libc::SIGKILL);
                libc::waitpid(child, std::ptr::null_mut(), 0);
            }
        }
    }
}
