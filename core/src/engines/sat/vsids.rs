//! VSIDS, the variable state independent decaying sum: decide the variable that has been in the most
//! conflicts, where recent ones count for more.
//! Source: Moskewicz et al., "Chaff: Engineering an Efficient SAT Solver", 2001.

use super::trail::Trail;
use crate::sat::Var;

/// At each conflict, all earlier ones count for this much less.
const DECAY: f64 = 0.95;

pub(super) struct Vsids {
    activities: Vec<f64>,
    increment: f64,
}

impl Vsids {
    /// A seed breaks the first ties.
    pub(super) fn new(variables: usize, seed: Option<u64>) -> Self {
        let mut activities = vec![0.0; variables];
        if let Some(mut rng) = seed.map(fastrand::Rng::with_seed) {
            activities.fill_with(|| rng.f64() / 1000.0);
        }
        Self {
            activities,
            increment: 1.0,
        }
    }

    /// Of the unassigned variables; the lowest of equals.
    pub(super) fn most_active(&self, trail: &Trail) -> Option<Var> {
        let (mut best, mut most) = (None, -1.0);
        for var in trail.unassigned() {
            if self.activities[var.index()] > most {
                (best, most) = (Some(var), self.activities[var.index()]);
            }
        }
        best
    }

    pub(super) fn bump(&mut self, var: Var) {
        self.activities[var.index()] += self.increment;
    }

    /// Raising the next bump is as good as lowering every activity, until the numbers get too large.
    pub(super) fn decay(&mut self) {
        self.increment /= DECAY;
        if self.increment > 1e100 {
            for activity in &mut self.activities {
                *activity /= self.increment;
            }
            self.increment = 1.0;
        }
    }
}
