//! The textbook's backtracking search: run inference, select an unassigned variable, and try its
//! values in order. The calls of `observer` only count and trace the steps. Source: Russell and
//! Norvig, "Artificial Intelligence: A Modern Approach", on constraint satisfaction.

use super::domains::Domains;
use super::inference::infer;
use super::order::Orders;
use crate::search::{Flow, Inference, Observer, Step};

pub(super) struct Backtracking {
    pub(super) domains: Domains,
    pub(super) inference: Inference,
    pub(super) orders: Orders,
    /// The number of backtracks in this run. The run is abandoned when the number reaches the
    /// cutoff.
    pub(super) backtracks: u64,
    pub(super) cutoff: Option<u64>,
}

impl Backtracking {
    pub(super) fn backtrack(&mut self, observer: &mut impl Observer) -> Flow {
        observer.call();
        observer.keep_going()?;
        if !infer(self.inference, &mut self.domains, observer) {
            return Ok(());
        }
        let Some(variable) = self
            .orders
            .select_unassigned_variable(&self.domains, observer)
        else {
            // A restart would find this solution again, so this run must continue to its end.
            self.cutoff = None;
            return observer.solution(self.domains.assignment());
        };
        for value in self.orders.order_domain_values(variable, &self.domains) {
            let queen = self.domains.square(value);
            observer.place(queen)?;
            self.domains.assign(value);
            self.backtrack(observer)?;
            self.domains.unassign();
            observer.remove(queen);

            self.backtracks += 1;
            if self.cutoff == Some(self.backtracks) {
                observer.show(|| Step::CutOff {
                    backtracks: self.backtracks,
                });
            }
            if self.is_cut_off() {
                break;
            }
        }
        Ok(())
    }

    /// Searches with restarts. With random orderings most runs are short, but a few are very long
    /// (a heavy tail), so it pays to abandon a long run. The cutoffs grow without limit, so the
    /// search is still complete. Source: Gomes, Selman and Kautz, "Boosting Combinatorial Search
    /// Through Randomization", 1998.
    pub(super) fn with_restarts(&mut self, observer: &mut impl Observer) -> Flow {
        for run in 1.. {
            self.backtracks = 0;
            self.cutoff = Some(luby(run) * self.domains.n() as u64);
            self.backtrack(observer)?;
            if !self.is_cut_off() {
                break;
            }
            observer.restart();
        }
        Ok(())
    }

    fn is_cut_off(&self) -> bool {
        self.cutoff.is_some_and(|cutoff| self.backtracks >= cutoff)
    }
}

/// Returns a term of the Luby sequence 1, 1, 2, 1, 1, 2, 4, ... The sequence repeats everything so
/// far, and then doubles its largest term. Source: Luby, Sinclair and Zuckerman, "Optimal Speedup
/// of Las Vegas Algorithms", 1993.
pub(super) fn luby(run: u64) -> u64 {
    let power = 1 << run.ilog2();
    if run == 2 * power - 1 {
        power
    } else {
        luby(run - power + 1)
    }
}
