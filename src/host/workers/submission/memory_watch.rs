//! Measures the memory that all descendants of this process use together. Only Linux tells that.
//!
//! A limit on address space would be simpler. But Java and Go reserve far more than they use, so
//! they would not start, and each new process would get the whole allowance again.

use std::collections::{HashMap, HashSet};
use std::fs;

/// Each process also takes memory in the kernel, which is not measured. So their number is limited
/// too.
pub(super) const MAX_PROCESSES: usize = 500;

pub(super) struct MemoryWatch {
    /// The processes that existed before the watch started. None of them is a descendant.
    older: HashSet<u32>,
}

#[derive(Default)]
pub(super) struct Usage {
    pub(super) bytes: u64,
    pub(super) processes: usize,
}

impl MemoryWatch {
    pub(super) fn new() -> Self {
        Self {
            older: process_ids(),
        }
    }

    pub(super) fn usage(&mut self) -> Usage {
        let running = process_ids();
        self.older.retain(|id| running.contains(id));
        let mut children: HashMap<u32, Vec<(u32, u64)>> = HashMap::new();
        for &id in running.difference(&self.older) {
            let (parent, bytes) = parent_and_bytes(id);
            children.entry(parent).or_default().push((id, bytes));
        }
        let mut usage = Usage::default();
        let mut parents = vec![std::process::id()];
        while let Some(parent) = parents.pop() {
            for (id, bytes) in children.remove(&parent).unwrap_or_default() {
                usage.bytes += bytes;
                usage.processes += 1;
                parents.push(id);
            }
        }
        usage
    }
}

fn process_ids() -> HashSet<u32> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect()
}

/// Mapped files, such as the program's code, do not count, because the system can drop them from
/// memory.
fn parent_and_bytes(id: u32) -> (u32, u64) {
    let status = fs::read(format!("/proc/{id}/status")).unwrap_or_default();
    let mut parent = 0;
    let mut bytes = 0;
    for line in String::from_utf8_lossy(&status).lines() {
        let mut words = line.split_whitespace();
        match (words.next(), words.next()) {
            (Some("PPid:"), Some(number)) => parent = number.parse().unwrap_or(0),
            (Some("RssAnon:" | "RssShmem:" | "VmSwap:"), Some(kilobytes)) => {
                bytes += 1024 * kilobytes.parse::<u64>().unwrap_or(0);
            }
            _ => {}
        }
    }
    (parent, bytes)
}
