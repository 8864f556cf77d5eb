//! The benchmarks behind `docs/performance.md`. Each prints ratios from one interleaved run of the
//! release binary, and checks every answer that it times.
//!
//! ```text
//! cargo bench                                  those that need only Rust and a few minutes
//! cargo bench -- counters sat                  some, by name
//! cargo bench -- peer './peer{n} 1' 16 17 18   against another counter; {n} is the size
//! ```

mod arm;
mod auto;
mod class;
mod counting;
mod family;
mod fronts;
mod harness;
mod instances;
mod marking;
mod modelling;
mod rules;
mod scaling;
mod verdicts;
mod zdd;

use std::process::ExitCode;

/// Name, what it needs, and the benchmark.
type Benchmark = (&'static str, Option<&'static str>, fn());

const BENCHMARKS: [Benchmark; 36] = [
    ("counters", None, counting::counters),
    ("threads", None, counting::threads),
    ("shards", None, counting::shards),
    ("sat", None, modelling::cubes),
    ("export", None, modelling::export),
    ("huge", None, instances::huge),
    ("marking", None, marking::marking),
    ("rules", None, rules::built_in),
    ("zdd", None, zdd::scaling),
    (
        "zdd-peers",
        Some("python3 with graphillion and pyganak, and ten minutes"),
        zdd::against_peers,
    ),
    ("zdd-reach", Some("an hour"), zdd::reach),
    ("auto", Some("fifteen minutes"), auto::against_the_best),
    (
        "regions",
        Some("QUEENS_SHARED and ten minutes"),
        rules::regions,
    ),
    ("classic", Some("two minutes"), family::classic),
    (
        "domination",
        Some("QUEENS_UNIDOM and ten minutes"),
        family::domination,
    ),
    (
        "one-star",
        Some("clasp and QUEENS_SHARED"),
        family::one_star,
    ),
    (
        "star-battle",
        Some("cadical and QUEENS_SHARED"),
        family::star_battle,
    ),
    ("verdicts", Some("ten minutes"), verdicts::verdicts),
    ("class", Some("minizinc, clingo and python3"), class::class),
    ("scaling", None, scaling::scaling),
    (
        "baseline",
        Some("another build, named by QUEENS_BASELINE"),
        scaling::against_baseline,
    ),
    ("sweep", Some("five minutes"), scaling::sweep),
    ("report", Some("QUEENS_BASELINE"), scaling::report),
    ("choice", None, counting::choice),
    ("colours", Some("ten minutes"), counting::colours),
    ("growth", Some("ten minutes"), counting::growth),
    ("memory", Some("three minutes"), counting::memory),
    (
        "neon",
        Some("qemu-aarch64 and QUEENS_ARM"),
        arm::instructions,
    ),
    ("python", Some("python3 with the package"), fronts::python),
    (
        "playground",
        Some("QUEENS_PAGE, and what the browser tests need"),
        fronts::playground,
    ),
    ("encodings", None, modelling::encodings),
    ("clasp", Some("clasp"), modelling::against_clasp),
    ("solvers", Some("QUEENS_SHARED"), instances::own_solvers),
    (
        "cadical",
        Some("cadical, QUEENS_SHARED and ten minutes"),
        instances::against_cadical,
    ),
    ("frontier", Some("QUEENS_SHARED"), instances::frontier),
    (
        "mip",
        Some("highs, ortools, QUEENS_SHARED and half an hour"),
        instances::against_mip,
    ),
];

fn main() -> ExitCode {
    if harness::serve_measurement() {
        return ExitCode::SUCCESS;
    }
    // `cargo test --all-targets` runs this without `--bench`, on an unoptimized binary.
    if !std::env::args().any(|word| word == "--bench") {
        println!("These are benchmarks: run them with `cargo bench`.");
        return ExitCode::SUCCESS;
    }
    let words: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| word != "--bench")
        .collect();
    if let [first, command, sizes @ ..] = &words[..]
        && first == "peer"
    {
        sizes
            .iter()
            .for_each(|n| counting::against_peer(command, n.parse().expect("a size")));
        return ExitCode::SUCCESS;
    }
    if let Some(unknown) = words
        .iter()
        .find(|word| BENCHMARKS.iter().all(|(name, ..)| name != word))
    {
        eprintln!(
            "no benchmark '{unknown}'; choose from {:?}, or peer COMMAND N...",
            BENCHMARKS.map(|(name, ..)| name)
        );
        return ExitCode::FAILURE;
    }
    for (name, needs, benchmark) in BENCHMARKS {
        match needs {
            Some(needs) if words.is_empty() => {
                println!("\n== {name}: not run; it needs {needs} (cargo bench -- {name})")
            }
            _ if words.is_empty() || words.iter().any(|word| word == name) => {
                println!("\n== {name}");
                benchmark();
            }
            _ => {}
        }
    }
    ExitCode::SUCCESS
}
