//! Guesses which engines a user means by a name that no engine has.

use itertools::Itertools;

/// Parts of the names that textbooks use for a method, and the engines that use it.
const METHODS: [(&[&str], &str); 7] = [
    (
        &["backtrack", "dfs", "depth", "naive", "brute"],
        "For backtracking, use recursive, which is the textbook's version; bitmask, which is faster; or csp, which looks ahead",
    ),
    (
        &["dancing", "exact", "algorithm-x", "algorithmx"],
        "For exact cover with dancing links, use dlx",
    ),
    (
        &["constraint", "ac3", "ac-3", "arc", "propagat"],
        "For constraint propagation, use forward-checking, mac or csp",
    ),
    (
        &["simulated", "genetic", "local", "tabu", "greedy"],
        "For local search, use hill-climbing, annealing or min-conflicts",
    ),
    (
        &["dynamic", "bdd", "diagram", "transfer"],
        "For dynamic programming with a decision diagram, use zdd",
    ),
    (
        &["minisat", "cadical", "kissat", "glucose", "clasp", "z3"],
        "To run another solver, use `queens compare --solver NAME`. The built-in SAT solvers are sat, cdcl and dpll",
    ),
    (
        &["varisat", "blocking"],
        "For the SAT solver varisat with blocking clauses, use sat",
    ),
];

/// Two names count as a misspelling of each other if their Jaro similarity, from 0 to 1, is above
/// this.
const SIMILAR: f64 = 0.8;

/// Returns a suggestion as sentences without the last full stop, or `None` if nothing fits.
pub(super) fn suggestions<'a>(
    name: &str,
    engines: impl Iterator<Item = &'a str>,
) -> Option<String> {
    let name = name.trim().to_lowercase();
    let by_method = METHODS
        .iter()
        .find(|(words, _)| words.iter().any(|word| name.contains(word)));
    let is_similar = |engine: &&str| {
        name.len() > 2 && engine.starts_with(&name) || strsim::jaro(&name, engine) > SIMILAR
    };
    let similar = engines.filter(is_similar).join(" or ");
    match by_method {
        Some((_, advice)) => Some(format!("{advice}. `queens engines` lists all engines")),
        None => (!similar.is_empty())
            .then(|| format!("Did you mean {similar}? `queens engines` lists all engines")),
    }
}
