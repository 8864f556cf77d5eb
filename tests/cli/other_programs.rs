//! Checks against real solvers, a proof checker, a browser, LaTeX and a cluster.

use serde_json::json;

use crate::reports::{AWKWARD_NAME, save_comparison};
use crate::support::{Desk, QUEENS, each, in_repository};

const SOLVERS: &str = "--solver cadical --solver minisat --solver picosat --solver cryptominisat5 --solver clasp --solver minizinc";

#[test]
#[ignore = "needs cadical and clasp"]
fn solvers_accept_the_export_and_decode_reads_their_answers() {
    let desk = Desk::new();
    for encoding in queens::Encoding::all().map(queens::Encoding::name) {
        let cnf = desk.out(&format!("queens export 8 --encoding {encoding}"));
        desk.feed(
            "queens decode -",
            &desk.feed("cadical", &cnf).expect(10).out,
        )
        .expect(0);
        let models = desk
            .feed(
                if encoding == "pairwise" {
                    "clasp -n 0"
                } else {
                    "clasp -n 0 --parse-ext --project"
                },
                &cnf,
            )
            .out;
        desk.feed("queens decode -", &models)
            .expect(0)
            .says("92 boards verified");
    }
    let broken = desk
        .feed("clasp -n 0", &desk.out("queens export 8 --break-symmetry"))
        .out;
    assert_eq!(
        desk.feed("queens decode - --format json", &broken).json()["solutions"]
            .as_array()
            .unwrap()
            .len(),
        12
    );
}

#[test]
#[ignore = "needs sat4j and glpsol"]
fn the_strictest_readers_solve_the_default_export() {
    let desk = Desk::new();
    for flags in [
        "",
        "--queen b4 --compact",
        "--break-symmetry",
        "--encoding sequential --projection ind",
    ] {
        desk.out(&format!("queens export 8 {flags} --output q.cnf"));
        let answer = desk
            .run("java -jar /usr/share/java/org.ow2.sat4j.core.jar q.cnf")
            .says("s SATISFIABLE")
            .out;
        desk.feed("queens decode - --cnf q.cnf", &answer).expect(0);
        desk.run("glpsol --cnf q.cnf --minisat")
            .expect(0)
            .says("\nSATISFIABLE");
    }
}

#[test]
#[ignore = "needs cryptominisat5"]
fn cryptominisat_counts_boards_and_not_helpers() {
    let desk = Desk::new();
    desk.out("queens export 7 --encoding sequential --projection ind --output q.cnf");
    desk.out("queens export 7 --encoding sequential --output default.cnf");
    for name in ["q.cnf", "default.cnf"] {
        assert_eq!(
            desk.run(&format!("cryptominisat5 --verb 0 --maxsol 1000 {name}"))
                .out
                .matches("s SATISFIABLE")
                .count(),
            40
        );
    }
}

#[test]
#[ignore = "needs cadical, minisat, picosat, cryptominisat5, clasp and minizinc"]
fn the_bare_name_of_each_known_solver_is_enough() {
    let desk = Desk::new();
    let problems = [
        ("1", 1),
        ("3", 0),
        ("7 --encoding pairwise,sequential", 40),
        ("8 --break-symmetry", 92),
        ("8 --queen b4 --queen d5 --block 1,2", 2),
        ("8 --queen 1,1 --queen 2,2", 0),
        ("12 --goal first", 1),
        ("2 --goal first", 0),
    ];
    for (problem, count) in problems {
        let comparison = desk.json(&format!(
            "queens compare {problem} --engine dlx {SOLVERS} --runs 1 --timeout 60s"
        ));
        for row in comparison["results"].as_array().unwrap() {
            assert!(
                row["status"] == "complete" && row["count"] == count,
                "{row}"
            );
        }
    }
    let table = desk.run(&format!("queens compare 5 --engine dlx {SOLVERS} --runs 1"));
    table
        .says("clasp counts by its own enumeration")
        .says("cadical counts by reruns with blocking clauses")
        .says("process start and parsing");
    let rows = &desk.json("queens compare 16 --engine simd --solver clasp --solver cadical --solver minizinc --timeout 2s --runs 1")["results"];
    assert_eq!(
        each(rows, "status").as_array().unwrap()[1..],
        [json!("timeout"), json!("timeout"), json!("timeout")]
    );
    assert!(rows[1]["count"].as_u64() > Some(0));
    #[cfg(target_os = "linux")]
    assert!(crate::support::processes(&desk).is_empty());
}

#[test]
#[ignore = "needs minizinc"]
fn the_minizinc_model_breaks_symmetry_as_the_cnf_does() {
    let desk = Desk::new();
    desk.out("queens export 8 --break-symmetry --output q.mzn");
    let printed = desk.out("minizinc --solver gecode -a q.mzn");
    let mut solutions: Vec<Vec<u8>> = printed
        .lines()
        .filter_map(|line| serde_json::from_str(line).ok())
        .collect();
    solutions.sort();
    assert_eq!(
        json!(solutions),
        desk.json("queens solve 8 --unique")["solutions"]
    );
}

#[test]
#[ignore = "needs rate"]
fn an_independent_checker_accepts_the_proofs_and_rejects_a_false_one() {
    let desk = Desk::new();
    desk.out("queens generate blocked 12 --count 90 --output blocked.param");
    for (problem, count) in [
        ("1", 1),
        ("3", 0),
        ("blocked.param", 0),
        ("8 --queen 1,1 --queen 2,2", 0),
        ("6 --encoding product", 4),
        ("8", 92),
    ] {
        assert_eq!(
            desk.json(&format!("queens prove {problem} --output p"))["count"],
            count
        );
        assert_eq!(desk.read("p/solutions.txt").lines().count(), count);
        desk.run("rate p/problem.cnf p/proof.drat")
            .expect(0)
            .says("s VERIFIED");
    }
    let cnf = desk
        .read("p/problem.cnf")
        .replace("p cnf 64 836", "p cnf 64 835");
    desk.write("short.cnf", cnf.trim_end().rsplit_once('\n').unwrap().0);
    desk.run("rate short.cnf p/proof.drat")
        .says("s NOT VERIFIED");
}

#[test]
#[ignore = "needs rate"]
fn an_independent_checker_accepts_what_cdcl_learns_as_a_refutation() {
    let (desk, mut learned) = (Desk::new(), 0);
    desk.out("queens generate blocked 18 --count 222 --seed 3 --output blocked.param");
    let problems = [
        "3",
        "6 --queen 1,1",
        "8 --queen 1,1 --queen 2,3",
        "blocked.param",
    ];
    for (problem, model) in
        itertools::iproduct!(problems, queens::Model::all().map(queens::Model::name))
    {
        let flags = format!("{problem} --model {model}");
        desk.out(&format!("queens export {flags} --output q.cnf"));
        let trace = desk.json(&format!("queens trace {flags} --engine cdcl"));
        assert!(
            trace["truncated"] == false && trace["engines"][0]["count"] == 0,
            "{flags}"
        );
        let clauses = trace["events"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|event| event["kind"] == "learn");
        let lines = clauses
            .inspect(|_| learned += 1)
            .map(|event| event["literals"].to_string().replace(['[', ']', ','], " ") + "0\n");
        desk.write("proof.drat", lines.collect::<String>() + "0\n");
        desk.run("rate q.cnf proof.drat")
            .expect(0)
            .says("s VERIFIED");
    }
    assert!(learned > 100, "{learned}");
}

#[test]
#[ignore = "needs cadical, clasp and rate"]
fn every_model_works_with_other_programs() {
    let desk = Desk::new();
    let puzzle = "8 --queen b4 --block 1,5";
    let count = desk.json(&format!("queens count {puzzle}"))["count"].clone();
    let comparison = desk.json(&format!(
        "queens compare {puzzle} --model all --engine dpll --solver cadical --solver clasp --runs 1"
    ));
    assert_eq!(
        each(&comparison["results"], "count"),
        json!(vec![&count; 3 * 5]),
        "each model that has something to add here"
    );
    for model in queens::Model::all().map(queens::Model::name) {
        for flags in ["", "--compact"] {
            desk.out(&format!(
                "queens export {puzzle} --model {model} {flags} --output q.cnf"
            ));
            desk.feed(
                "queens decode - --cnf q.cnf",
                &desk.run("clasp -n 0 q.cnf").out,
            )
            .expect(0)
            .says(&format!("{count} boards verified"));
        }
        desk.feed(
            "queens decode -",
            &desk
                .feed(
                    "cadical",
                    &desk.out(&format!("queens export 8 --model {model}")),
                )
                .out,
        )
        .expect(0);
        assert_eq!(
            desk.json(&format!("queens prove {puzzle} --model {model} --output p"))["count"],
            count
        );
        desk.run("rate p/problem.cnf p/proof.drat")
            .expect(0)
            .says("s VERIFIED");
    }
}

#[test]
#[ignore = "needs pdflatex and pdftotext"]
fn the_latex_compiles() {
    let desk = Desk::new();
    save_comparison(&desk);
    desk.out("queens report all.json --output table.tex");
    desk.write(
        "main.tex",
        "\\documentclass{article}\\usepackage{booktabs}\\begin{document}\\input{table}\\end{document}",
    );
    let log = desk.out("pdflatex -interaction=nonstopmode -halt-on-error main.tex");
    assert!(!log.contains("Overfull"), "{log}");
    desk.run("pdftotext main.pdf -")
        .says("sat/product")
        .says("=1+1 <b>&");
}

#[test]
#[ignore = "needs chromium, firefox, and node with puppeteer-core"]
fn both_pages_work_in_a_browser() {
    let desk = Desk::new();
    save_comparison(&desk);
    desk.out("queens report all.json --output report.html");
    desk.out("queens trace 8 --engine recursive,first-fail --all --output pair.html");
    desk.out(&format!(
        "queens trace '{AWKWARD_NAME}' --engine forward-checking,dlx,sat,min-conflicts --output others.html"
    ));
    desk.out("queens trace 6 --engine cdcl,dpll --output learning.html");
    desk.write("puzzle.txt", "ABBB\nABBB\nAACC\nDDDD\n");
    let rules = desk.out("queens rules regions");
    let renamed = rules.replace("\"region\",", "\"region\", name = \"<b>area\",");
    desk.write("mine.toml", renamed);
    desk.out("queens trace puzzle.txt --rules mine.toml -e csp,groups --output regions.html");
    std::fs::create_dir(desk.path("traces")).unwrap();
    for flags in [
        "6 -e recursive --all",
        "8 -e backjumping",
        "7 -e mrv --queen 3,6",
        "6 -e mac --all --block 1,1",
        "24 -e first-fail",
        "8 -e hill-climbing",
        "6 -e annealing",
        "8 -e sat --all --break-symmetry",
        "6 -e dpll --all",
        "8 -e cdcl",
        "7 -e cdcl --all --queen 3,6 --encoding sequential",
        "5 -e cdcl --all --break-symmetry",
        "6 -e cdcl --model order --all",
        "6 -e dpll --model log",
        "6 -e cdcl --model support",
        "5 -e csp --rules torus --inference alldifferent --all",
        "4 -e groups --rules kings",
    ] {
        for extension in ["html", "json"] {
            desk.run(&format!(
                "queens trace {flags} --output 'traces/{flags}.{extension}'"
            ));
        }
    }
    desk.run(&format!(
        "node '{}' '{AWKWARD_NAME}'",
        in_repository("tests/browser/pages.js").display()
    ))
    .expect(0)
    .says("all pages work");
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_parallel_recipe_gives_the_exact_count() {
    let desk = Desk::new();
    let manual = std::fs::read_to_string(in_repository("docs/long-runs.md")).unwrap();
    let recipe = manual
        .lines()
        .find(|line| line.starts_with("parallel "))
        .unwrap();
    // `:` is this machine.
    let here = recipe
        .replace("1/alpha,1/beta", "2/:")
        .replace("count 22", "count 14")
        .replace("queens ", &format!("{QUEENS} "));
    desk.write("recipe.sh", here);
    assert_eq!(desk.out("sh recipe.sh"), "365596\n");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs a running Slurm"]
fn a_job_array_survives_a_killed_task() {
    let desk = Desk::new();
    // The test cluster allows three tasks in an array. On any machine a shard has to outlast its
    // first save.
    desk.out(&format!(
        "env SBATCH_EXPORT=NONE '{}' run 4 20",
        in_repository("cluster/slurm-count.sh").display()
    ));
    let has_progress = |text: String| {
        serde_json::from_str::<serde_json::Value>(&text).unwrap()["progress"]["count"] != 0
    };
    crate::support::wait_until(|| {
        std::fs::read_to_string(desk.path("run/checkpoints/1.json")).is_ok_and(has_progress)
    });
    let is_first_shard = |id: &i32| {
        std::fs::read(format!("/proc/{id}/cmdline"))
            .is_ok_and(|line| String::from_utf8_lossy(&line).contains("--shard\x001/4\0"))
    };
    let task = crate::support::processes(&desk)
        .into_iter()
        .find(is_first_shard)
        .unwrap();
    desk.out(&format!("kill -KILL {task}"));

    // A requeued job has to wait two minutes, unless it is told otherwise.
    let job = desk.read("run/job-id");
    for _ in 0..600 {
        if desk.path("run/count.txt").exists() {
            break;
        }
        desk.run(&format!(
            "scontrol update JobId={}_1 StartTime=now",
            job.lines().next().unwrap()
        ));
        std::thread::sleep(std::time::Duration::from_secs(1));
    }
    assert_eq!(desk.read("run/count.txt"), "39029188884\n");
    assert_eq!(job.lines().count(), 2);
    assert!(desk.read("run/logs/1.log").contains("requeued"));
}
