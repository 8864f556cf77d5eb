//! The backtracking search of the textbook: infer, select an unassigned variable, and try its values
//! in order. The calls of `observer` only count and trace its steps.
//! Source: Russell and Norvig, "Artificial Intelligence: A Modern Approach", on constraint satisfaction.

use super::domains::Domains;
use super::inference::infer;
use super::order::Orders;
use crate::search::{Flow, Inference, Observer, Step};

pub(super) struct Backtracking {
    pub(super) domains: Domains,
    pub(super) inference: Inference,
    pub(super) orders: Orders,
    /// Those of this run, which is abandoned once they reach the cutoff.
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
            // A new run would find this solution again, so this run goes on to its end.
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

    /// With random orders most runs are short, and a few are very long: a heavy tail. So it pays to
    /// abandon a run. The cutoffs grow without bound, which keeps the search complete.
    /// Source: Gomes, Selman and Kautz, "Boosting Combinatorial Search Through Randomization", 1998.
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

/// 1, 1, 2, 1, 1, 2, 4, ...: all that came before once more, and then twice the largest.
/// Source: Luby, Sinclair and Zuckerman, "Optimal Speedup of Las Vegas Algorithms", 1993.
pub(super) fn luby(run: u64) -> u64 {
    let power = 1 << run.ilog2();
    if run == 2 * power - 1 {
        power
    } else {
        luby(run - power + 1)
    }
}
