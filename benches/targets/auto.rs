//! `auto` against the best single engine, on random rules with random pre-placed pieces and blocked
//! squares.

use fastrand::Rng;
use itertools::Itertools;

use crate::harness::{compare, median, number};

const PROBLEMS: u64 = 300;
const RIVALS: &str = "groups,dlx,frames,simd,csp,cdcl,sat,sat-cubes";
const BUILT_IN: [&str; 8] = [
    "domination",
    "independent-domination",
    "kings",
    "knights",
    "bishops",
    "rooks",
    "torus",
    "superqueens",
];

/// The text of a rules file with two to four random rules.
fn random_rules(rng: &mut Rng) -> String {
    let groups = [
        "'row'",
        "'column'",
        "'diagonal'",
        "'falling-diagonal'",
        "'leap', by = [1, 2]",
        "'leap', by = [1, 1]",
        "'window', size = [2, 2]",
        "'window', size = [3, 3]",
        "'reach', piece = 'king'",
        "'reach', piece = 'knight'",
    ];
    let mut rules = Vec::new();
    if rng.bool() {
        let pieces = rng.u8(1..3);
        rules.extend(
            ["row", "column"].map(|line| format!("{{ each = '{line}', exactly = {pieces} }}")),
        );
    }
    for _ in 0..2 {
        let each = groups[rng.usize(..groups.len())];
        let bound = match rng.u8(..4) {
            _ if each.contains("reach") => "at-least = 1",
            0 if !each.contains("leap") => "at-most = 2",
            _ => "at-most = 1",
        };
        rules.push(format!("{{ each = {each}, {bound} }}"));
    }
    let objective = ["", "objective = 'most'", "objective = 'fewest'"][rng.usize(..3)];
    format!(
        "{objective}\nwrap = {}\nrules = [{}]\n",
        rng.u8(..4) == 0,
        rules.join(",\n")
    )
}

/// The arguments of `compare` for one random problem. Its rules may be written to `rules_file`.
fn random_problem(seed: u64, rules_file: &std::path::Path) -> String {
    let rng = &mut Rng::with_seed(seed);
    let rules = if rng.bool() {
        BUILT_IN[rng.usize(..BUILT_IN.len())].to_owned()
    } else {
        std::fs::write(rules_file, random_rules(rng)).expect("a rules file");
        format!("{rules_file:?}")
    };
    let (goal, n) = if rng.bool() {
        ("count", rng.usize(5..=13))
    } else {
        ("first", rng.usize(6..=26))
    };
    let queens = rng.usize(..5);
    let blocks = [0, n, n * n / 4, n * n / 2][rng.usize(..4)];
    let mut squares = (1..=n).cartesian_product(1..=n).collect_vec();
    rng.shuffle(&mut squares);
    let flags = squares[..queens + blocks]
        .iter()
        .enumerate()
        .map(|(position, (row, col))| {
            format!(
                "{} {row},{col}",
                if position < queens { "-q" } else { "-b" }
            )
        });
    format!("{n} --rules {rules} --goal {goal} {}", flags.format(" "))
}

pub fn against_the_best() {
    let folder = tempfile::tempdir().expect("a folder");
    let mut ratios = Vec::new();
    let mut answered = 0;
    let mut misses = 0;
    for seed in 0..PROBLEMS {
        let problem = random_problem(seed, &folder.path().join("rules.toml"));
        let rivals = compare(&format!(
            "{problem} --engine {RIVALS} --runs 1 --timeout 1s"
        ));
        let finished = rivals.iter().filter(|row| row["status"] == "complete");
        let Some(best) =
            finished.min_by(|a, b| number(a, "seconds").total_cmp(&number(b, "seconds")))
        else {
            continue;
        };
        let own = &compare(&format!("{problem} --engine auto --runs 1 --timeout 20s"))[0];
        assert!(
            own["status"] != "complete" || own["count"] == best["count"],
            "{problem}"
        );
        let own_time = number(own, "seconds");
        let best_time = number(best, "seconds");
        answered += 1;
        if best_time > 0.01 {
            ratios.push(own_time / best_time);
        }
        if own_time > 5.0 * best_time + 0.1 {
            misses += 1;
            println!(
                "seed {seed}: auto ({}) {own_time:.3} s, {} {best_time:.3} s, on {problem}",
                own["engine"], best["engine"]
            );
        }
    }
    println!(
        "Some engine answered {answered} of {PROBLEMS} problems. auto took over 5 times the best, plus 0.1 s, on {misses}."
    );
    let worst = ratios.iter().copied().fold(0.0, f64::max);
    println!(
        "On the {} that need over 10 ms: at most {worst:.1} times the best, median {:.1}",
        ratios.len(),
        median(ratios)
    );
}
