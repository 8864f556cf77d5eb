//! Splits a count into tasks. Threads, checkpoints and shards all use the same tasks.

use std::sync::atomic::Ordering::Relaxed;

use sha2::Sha256;

use super::identity::Identity;
use super::request::Options;
use super::run::Run;
use super::threads::share_out;
use crate::limit::{Flow, Stop};
use crate::problem::Problem;

/// Splits a problem that the engine supports. Returns `None` if this engine cannot split it.
pub(crate) type Splitter = fn(&Problem, &Options) -> Option<Box<dyn Split>>;

/// Counts the solutions of one task. It belongs to one thread, and keeps that thread's buffers.
pub(crate) type Worker<'a> = Box<dyn FnMut(usize) -> Result<u64, Stop> + 'a>;

/// Tasks whose counts add up to the problem's count.
///
/// The tasks depend on the problem, the engine and the number of shards, but never on the threads
/// or the CPU. Stored checkpoints and shards refer to tasks by number. So to change a split, add a
/// new scheme, and keep the old scheme for the files that name it.
pub trait Split: Send + Sync {
    /// The engine that works on the tasks.
    fn engine(&self) -> Identity;
    /// The name and version of the splitting scheme.
    fn scheme(&self) -> &'static str;
    fn tasks(&self) -> usize;
    /// Hashes everything that determines the tasks.
    fn fingerprint(&self, hasher: &mut Sha256);
    fn worker<'a>(&'a self, run: &'a Run<'a>) -> Worker<'a>;
    /// Splits further if there are too few tasks to balance this many shards.
    fn refine(&mut self, _shards: usize) {}
}

/// The order in which tasks are done. It steps around the list by the golden ratio.
///
/// Any range of this order samples the list evenly. Shards are such ranges, so they are balanced.
/// For the same reason, the time so far predicts the time that is left.
pub(crate) struct Order {
    tasks: u64,
    stride: u64,
}

impl Order {
    pub(crate) fn new(tasks: usize) -> Self {
        fn gcd(a: u64, b: u64) -> u64 {
            if b == 0 { a } else { gcd(b, a % b) }
        }
        let tasks = tasks.max(1) as u64;
        let mut stride = tasks * 618_034 / 1_000_000;
        while gcd(stride, tasks) != 1 {
            stride += 1;
        }
        Self { tasks, stride }
    }

    pub(crate) fn task_at(&self, position: usize) -> usize {
        (position as u64 * self.stride % self.tasks) as usize
    }
}

/// Counts all tasks, and adds the counts to the run.
pub(crate) fn count_all(split: &dyn Split, run: &Run<'_>) -> Flow {
    count_positions(split, run, 0..split.tasks(), &|_, _| ())
}

/// Starts a run that continues from an `earlier` count of some tasks.
pub fn resume(split: &dyn Split, earlier: u64, run: &Run<'_>) {
    run.monitor.introduce(split.engine());
    run.add_to_count(earlier);
}

/// Counts the tasks at these positions of the [`Order`], and passes each position and its count to
/// `finished`.
pub fn count_positions(
    split: &dyn Split,
    run: &Run<'_>,
    positions: impl Iterator<Item = usize> + Clone + Send,
    finished: &(dyn Fn(usize, u64) + Sync),
) -> Flow {
    let order = Order::new(split.tasks());
    run.monitor.tasks_done.store(0, Relaxed);
    run.monitor
        .tasks_to_do
        .store(positions.clone().count() as u64, Relaxed);
    share_out(run, positions, split.tasks(), |next| {
        let mut worker = split.worker(run);
        while let Some(position) = next() {
            run.keep_going()?;
            let count = worker(order.task_at(position))?;
            run.add_to_count(count);
            run.monitor.tasks_done.fetch_add(1, Relaxed);
            finished(position, count);
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_visits_each_task_once() {
        for tasks in 0..300 {
            let order = Order::new(tasks);
            let mut visited: Vec<_> = (0..tasks).map(|position| order.task_at(position)).collect();
            visited.sort_unstable();
            assert_eq!(visited, (0..tasks).collect::<Vec<_>>());
        }
    }
}
