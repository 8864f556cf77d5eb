//! The VSIDS heuristic (variable state independent decaying sum): choose the variable that took
//! part in the most conflicts. Recent conflicts count more than old ones. Source: Moskewicz et al.,
//! "Chaff: Engineering an Efficient SAT Solver", 2001.

use super::trail::Trail;
use crate::sat::Var;

/// At each conflict, the weight of all earlier conflicts is multiplied by this factor.
const DECAY: f64 = 0.95;

pub(super) struct Vsids {
    activities: Vec<f64>,
    increment: f64,
}

impl Vsids {
    /// Creates the activities. If there is a seed, it breaks the initial ties.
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

    /// Returns the unassigned variable with the highest activity. On a tie, the lowest variable
    /// wins.
    pub(super) fn most_active(&self, trail: &Trail) -> Option<Var> {
        let mut best = None;
        let mut most = -1.0;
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

    /// Makes earlier conflicts count less. Raising the next increment has the same effect as
    /// lowering every activity. All numbers are scaled down when they get too large.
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
