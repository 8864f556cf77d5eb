//! How often `check` misjudges random formulas.

use itertools::Itertools;
use rayon::prelude::*;

#[path = "../../tests/formulas/random.rs"]
mod random;

use random::{Outcome, judged};

pub fn verdicts() {
    const FORMULAS: u64 = 4_000;
    let judged: Vec<(Outcome, String)> = (0..FORMULAS).into_par_iter().map(judged).collect();
    for (_, account) in judged
        .iter()
        .filter(|(outcome, _)| *outcome >= Outcome::WrongOnePasses)
    {
        println!("{account}");
    }
    for (outcome, count) in judged
        .iter()
        .counts_by(|(outcome, _)| outcome)
        .into_iter()
        .sorted()
    {
        println!(
            "{count:6} {:5.2}% {outcome:?}",
            100.0 * count as f64 / FORMULAS as f64
        );
    }
}
