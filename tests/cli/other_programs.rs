//! Checks against real solvers, a proof checker, a browser, LaTeX and a cluster.

use serde_json::json;

use crate::reports::{AWKWARD_NAME, save_comparison};
use crate::support::{QUEENS, TestDir, each, in_repository};

const SOLVERS: &str = "--solver cadical --solver minisat --solver picosat --solver cryptominisat5 --solver clasp --solver minizinc";

#[test]
#[ignore = "needs cadical and clasp"]
fn solvers_accept_the_export_and_decode_reads_their_answers() {
    let dir = TestDir::new();
    for encoding in queens::Encoding::all().map(queens::Encoding::name) {
        let cnf = dir.out(&format!("queens export 8 --encoding {encoding}"));
        dir.feed("queens decode -", &dir.feed("cadical", &cnf).expect(10).out)
            .expect(0);
        let models = dir
            .feed(
                if encoding == "pairwise" {
                    "clasp -n 0"
                } else {
                    "clasp -n 0 --parse-ext --project"
                },
                &cnf,
            )
            .out;
        dir.feed("queens decode -", &models)
            .expect(0)
            .says("92 boards verified");
    }
    let broken = dir
        .feed("clasp -n 0", &dir.out("queens export 8 --break-symmetry"))
        .out;
    assert_eq!(
        dir.feed("queens decode - --format json", &broken).json()["solutions"]
            .as_array()
            .unwrap()
            .len(),
        12
    );
}

#[test]
#[ignore = "needs sat4j and glpsol"]
fn the_strictest_readers_solve_the_default_export() {
    let dir = TestDir::new();
    for flags in [
        "",
        "--queen b4 --compact",
        "--break-symmetry",
        "--encoding sequential --projection ind",
    ] {
        dir.out(&format!("queens export 8 {flags} --output q.cnf"));
        let answer = dir
            .run("java -jar /usr/share/java/org.ow2.sat4j.core.jar q.cnf")
            .says("s SATISFIABLE")
            .out;
        dir.feed("queens decode - --cnf q.cnf", &answer).expect(0);
        dir.run("glpsol --cnf q.cnf --minisat")
            .expect(0)
            .says("\nSATISFIABLE");
    }
}

#[test]
#[ignore = "needs cryptominisat5"]
fn cryptominisat_counts_boards_and_not_helpers() {
    let dir = TestDir::new();
    dir.out("queens export 7 --encoding sequential --projection ind --output q.cnf");
    dir.out("queens export 7 --encoding sequential --output default.cnf");
    for name in ["q.cnf", "default.cnf"] {
        assert_eq!(
            dir.run(&format!("cryptominisat5 --verb 0 --maxsol 1000 {name}"))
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
    let dir = TestDir::new();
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
        let comparison = dir.json(&format!(
            "queens compare {problem} --engine dlx {SOLVERS} --runs 1 --timeout 60s"
        ));
        for row in comparison["results"].as_array().unwrap() {
            assert!(
                row["status"] == "complete" && row["count"] == count,
                "{row}"
            );
        }
    }
    let table = dir.run(&format!("queens compare 5 --engine dlx {SOLVERS} --runs 1"));
    table
        .says("clasp counts by its own enumeration")
        .says("cadical counts by reruns with blocking clauses")
        .says("starting it and reading");
    let rows = &dir.json("queens compare 16 --engine simd --solver clasp --solver cadical --solver minizinc --timeout 2s --runs 1")["results"];
    assert_eq!(
        each(rows, "status").as_array().unwrap()[1..],
        [json!("timeout"), json!("timeout"), json!("timeout")]
    );
    assert!(rows[1]["count"].as_u64() > Some(0));
    #[cfg(target_os = "linux")]
    assert!(crate::support::processes(&dir).is_empty());
}

#[test]
#[ignore = "needs minizinc"]
fn the_minizinc_model_breaks_symmetry_as_the_cnf_does() {
    let dir = TestDir::new();
    dir.out("queens export 8 --break-symmetry --output q.mzn");
    let printed = dir.out("minizinc --solver gecode -a q.mzn");
    let mut solutions: Vec<Vec<u8>> = printed
        .lines()
        .filter_map(|line| serde_json::from_str(line).ok())
        .collect();
    solutions.sort();
    assert_eq!(
        json!(solutions),
        dir.json("queens solve 8 --unique")["solutions"]
    );
}

#[test]
#[ignore = "needs rate"]
fn an_independent_checker_accepts_the_proofs_and_rejects_a_false_one() {
    let dir = TestDir::new();
    dir.out("queens generate blocked 12 --count 90 --output blocked.param");
    for (problem, count) in [
        ("1", 1),
        ("3", 0),
        ("blocked.param", 0),
        ("8 --queen 1,1 --queen 2,2", 0),
        ("6 --encoding product", 4),
        ("8", 92),
    ] {
        assert_eq!(
            dir.json(&format!("queens prove {problem} --output p"))["count"],
            count
        );
        assert_eq!(dir.read("p/solutions.txt").lines().count(), count);
        dir.run("rate p/problem.cnf p/proof.drat")
            .expect(0)
            .says("s VERIFIED");
    }
    let cnf = dir
        .read("p/problem.cnf")
        .replace("p cnf 64 836", "p cnf 64 835");
    dir.write("short.cnf", cnf.trim_end().rsplit_once('\n').unwrap().0);
    dir.run("rate short.cnf p/proof.drat")
        .says("s NOT VERIFIED");
}

#[test]
#[ignore = "needs rate"]
fn an_independent_checker_accepts_what_cdcl_learns_as_a_refutation() {
    let dir = TestDir::new();
    let mut learned = 0;
    dir.out("queens generate blocked 18 --count 222 --seed 3 --output blocked.param");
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
        dir.out(&format!("queens export {flags} --output q.cnf"));
        let trace = dir.json(&format!("queens trace {flags} --engine cdcl"));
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
        dir.write("proof.drat", lines.collect::<String>() + "0\n");
        dir.run("rate q.cnf proof.drat")
            .expect(0)
            .says("s VERIFIED");
    }
    assert!(learned > 100, "{learned}");
}

#[test]
#[ignore = "needs cadical, clasp and rate"]
fn every_model_works_with_other_programs() {
    let dir = TestDir::new();
    let puzzle = "8 --queen b4 --block 1,5";
    let count = dir.json(&format!("queens count {puzzle}"))["count"].clone();
    let comparison = dir.json(&format!(
        "queens compare {puzzle} --model all --engine dpll --solver cadical --solver clasp --runs 1"
    ));
    assert_eq!(
        each(&comparison["results"], "count"),
        json!(vec![&count; 3 * 5]),
        "each model that has something to add here"
    );
    for model in queens::Model::all().map(queens::Model::name) {
        for flags in ["", "--compact"] {
            dir.out(&format!(
                "queens export {puzzle} --model {model} {flags} --output q.cnf"
            ));
            dir.feed(
                "queens decode - --cnf q.cnf",
                &dir.run("clasp -n 0 q.cnf").out,
            )
            .expect(0)
            .says(&format!("{count} boards verified"));
        }
        dir.feed(
            "queens decode -",
            &dir.feed(
                "cadical",
                &dir.out(&format!("queens export 8 --model {model}")),
            )
            .out,
        )
        .expect(0);
        assert_eq!(
            dir.json(&format!("queens prove {puzzle} --model {model} --output p"))["count"],
            count
        );
        dir.run("rate p/problem.cnf p/proof.drat")
            .expect(0)
            .says("s VERIFIED");
    }
}

#[test]
#[ignore = "needs pdflatex and pdftotext"]
fn the_latex_compiles() {
    let dir = TestDir::new();
    save_comparison(&dir);
    dir.out("queens report all.json --output table.tex");
    dir.write(
        "main.tex",
        "\\documentclass{article}\\usepackage{booktabs}\\begin{document}\\input{table}\\end{document}",
    );
    let log = dir.out("pdflatex -interaction=nonstopmode -halt-on-error main.tex");
    assert!(!log.contains("Overfull"), "{log}");
    dir.run("pdftotext main.pdf -")
        .says("sat/product")
        .says("=1+1 <b>&");
}

#[test]
#[ignore = "needs chromium, firefox, and node with puppeteer-core"]
fn both_pages_work_in_a_browser() {
    let dir = TestDir::new();
    save_comparison(&dir);
    dir.out("queens report all.json --output report.html");
    dir.out("queens trace 8 --engine recursive,first-fail --all --output pair.html");
    dir.out(&format!(
        "queens trace '{AWKWARD_NAME}' --engine forward-checking,dlx,sat,min-conflicts --output others.html"
    ));
    dir.out("queens trace 6 --engine cdcl,dpll --output learning.html");
    dir.write("puzzle.txt", "ABBB\nABBB\nAACC\nDDDD\n");
    let rules = dir.out("queens rules regions");
    let renamed = rules.replace("\"region\",", "\"region\", name = \"<b>area\",");
    dir.write("mine.toml", renamed);
    dir.out("queens trace puzzle.txt --rules mine.toml -e csp,groups --output regions.html");
    std::fs::create_dir(dir.path("traces")).unwrap();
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
            dir.run(&format!(
                "queens trace {flags} --output 'traces/{flags}.{extension}'"
            ));
        }
    }
    dir.run(&format!(
        "node '{}' '{AWKWARD_NAME}'",
        in_repository("tests/browser/pages.js").display()
    ))
    .expect(0)
    .says("all pages work");
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_parallel_recipe_gives_the_exact_count() {
    let dir = TestDir::new();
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
    dir.write("recipe.sh", here);
    assert_eq!(dir.out("sh recipe.sh"), "365596\n");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs a running Slurm"]
fn a_job_array_survives_a_killed_task() {
    let dir = TestDir::new();
    // The test cluster allows three tasks in an array. On any machine a shard has to outlast its
    // first save.
    dir.out(&format!(
        "env SBATCH_EXPORT=NONE '{}' run 4 20",
        in_repository("cluster/slurm-count.sh").display()
    ));
    let has_progress = |text: String| {
        serde_json::from_str::<serde_json::Value>(&text).unwrap()["progress"]["count"] != 0
    };
    crate::support::wait_until(|| {
        std::fs::read_to_string(dir.path("run/checkpoints/1.json")).is_ok_and(has_progress)
    });
    let is_first_shard = |id: &i32| {
        std::fs::read(format!("/proc/{id}/cmdline"))
            .is_ok_and(|line| String::from_utf8_lossy(&line).contains("--shard\x001/4\0"))
    };
    let task = crate::support::processes(&dir)
        .into_iter()
        .find(is_first_shard)
        .unwrap();
    dir.out(&format!("kill -KILL {task}"));

    // A requeued job has to wait two minutes, unless it is told otherwise.
    let job = dir.read("run/job-id");
    for _ in 0..600 {
        if dir.path("run/count.txt").exists() {
            break;
        }
        dir.run(&format!(
            "scontrol update JobId={}_1 StartTime=now",
            job.lines().next().unwrap()
        ));
        std::thread::sleep(std::time::Duration::from_secs(1));
    }
    assert_eq!(dir.read("run/count.txt"), "39029188884\n");
    assert_eq!(job.lines().count(), 2);
    assert!(dir.read("run/logs/1.log").contains("requeued"));
}
