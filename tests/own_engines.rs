//! Wrong, crashing and stuck engines and solvers. `compare` starts the running program again for
//! each row, so this one is three things: the tests, a `queens` with bad engines, and a bad solver.

use std::process::{Command, ExitCode};
use std::time::Duration;

use libtest_mimic::{Arguments, Trial};
use queens::{About, Engine, Engines, Goal, Problem, Run, Square, Stop};
use serde_json::Value;

const ROLE: &str = "QUEENS_TEST_ROLE";

struct Bad(&'static str);

impl Engine for Bad {
    fn about(&self) -> About {
        About::new(self.0, "Misbehaves.")
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        println!("chatter");
        match self.0 {
            "wrong" if run.goal() == Goal::Count => run.add_to_count(91),
            "wrong" => run.found((0..problem.n()).map(|row| Square::at(row, row)))?,
            "panics" => panic!("out of cheese"),
            "aborts" => std::process::abort(),
            _ => {
                run.add_to_count(if self.0 == "stuck" { 5 } else { 500 });
                std::thread::sleep(Duration::MAX);
            }
        }
        Ok(())
    }
}

fn bad_solver(habit: &str) -> ExitCode {
    match habit {
        "garbage" => println!("hello, world"),
        "unknown" => println!("s UNKNOWN"),
        "silent" => {}
        "no-model" => println!("s SATISFIABLE"),
        "invalid" => println!("s SATISFIABLE\nv 1 6 11 16 0"),
        "repeats" => println!("s SATISFIABLE\nv 2 8 9 15 0"),
        "crashes" => {
            println!("s UNSATISFIABLE");
            std::process::abort()
        }
        "stubborn" => {
            let mut child = myself("child");
            #[cfg(unix)]
            std::os::unix::process::CommandExt::process_group(&mut child, 0);
            signal_hook::flag::register(
                signal_hook::consts::SIGTERM,
                std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false)),
            )
            .unwrap();
            let mut child = child.spawn().unwrap();
            std::fs::write("child.pid", child.id().to_string()).unwrap();
            child.wait().unwrap();
        }
        _ => std::thread::sleep(Duration::MAX),
    }
    ExitCode::SUCCESS
}

fn myself(habit: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["solver", habit]);
    command
}

/// The exit code, the JSON, and the folder in which it ran.
fn compare(arguments: &str, solvers: &[&str]) -> (i32, Value, tempfile::TempDir) {
    let (program, folder) = (std::env::current_exe().unwrap(), tempfile::tempdir().unwrap());
    let solvers = solvers.iter().map(|habit| {
        format!("--solver={} solver {habit}", shlex::try_quote(program.to_str().unwrap()).unwrap())
    });
    let mut command = Command::new(&program);
    command.env(ROLE, "queens").current_dir(folder.path()).args(["compare", "--format=json", "--runs=1"]);
    let output = command.args(arguments.split(' ')).args(solvers).output().unwrap();
    (output.status.code().unwrap(), serde_json::from_slice(&output.stdout).unwrap(), folder)
}

#[track_caller]
fn assert_row(row: &Value, status: &str, reason: &str) {
    assert!(row["status"] == status && row["reason"].as_str().unwrap_or_default().contains(reason), "{row}");
}

fn a_wrong_engine_fails_the_comparison() {
    for arguments in [
        "8 --engine wrong",
        "8 --block 1,1 --engine wrong,dlx",
        "8 --block 1,1 --engine boastful,dlx --timeout 1s",
    ] {
        let (code, comparison, _) = compare(arguments, &[]);
        assert_eq!((code, &comparison["agree"]), (4, &Value::Bool(false)), "{arguments}");
    }
    let (code, comparison, _) = compare("8 --engine wrong --goal first", &[]);
    assert_eq!(code, 4);
    assert_row(&comparison["results"][0], "failed", "(1,1) attacks (2,2)");
}

fn a_crashed_or_stuck_engine_is_one_row() {
    let (code, comparison, _) = compare("8 --engine panics,aborts,stuck,dlx --timeout 1s", &[]);
    let rows = &comparison["results"];
    assert_row(&rows[0], "failed", "out of cheese");
    assert_row(&rows[1], "failed", "crashed");
    assert_row(&rows[2], "timeout", "");
    assert_eq!((code, rows[2]["count"].as_u64(), rows[3]["count"].as_u64()), (0, Some(5), Some(92)));
}

fn a_bad_solver_is_a_row_with_a_reason_and_never_no_solution() {
    let cases = [
        ("garbage", "failed", "no board and no verdict"),
        ("silent", "failed", "no board and no verdict"),
        ("unknown", "gave-up", "unknown"),
        ("no-model", "failed", "printed no model"),
        ("repeats", "failed", "blocking clause"),
        ("crashes", "failed", "ended with"),
    ];
    let (code, comparison, _) =
        compare("4 --engine dlx --solver no-such-solver-anywhere", &cases.map(|(habit, ..)| habit));
    assert_eq!(code, 0);
    assert_row(&comparison["results"][1], "failed", "install it");
    for (position, (_, status, reason)) in cases.into_iter().enumerate() {
        assert_row(&comparison["results"][position + 2], status, reason);
    }
    let (code, comparison, _) = compare("4 --engine dlx --goal first", &["invalid"]);
    assert_eq!(code, 4);
    assert_row(&comparison["results"][1], "failed", "invalid board");
}

#[cfg(target_os = "linux")]
fn a_solver_and_its_children_are_ended() {
    let (_, comparison, folder) = compare("4 --engine dlx --timeout 2s", &["stubborn"]);
    assert_row(&comparison["results"][1], "timeout", "");
    let child = std::fs::read_to_string(folder.path().join("child.pid")).unwrap();
    assert!(!std::path::Path::new("/proc").join(child).exists());
}

fn main() -> ExitCode {
    if let [_, role, habit, ..] = &std::env::args().collect::<Vec<_>>()[..]
        && role == "solver"
    {
        return bad_solver(habit);
    }
    if std::env::var_os(ROLE).is_some() {
        let bad = ["wrong", "panics", "aborts", "stuck", "boastful"].map(Bad);
        return queens::run_cli(bad.into_iter().fold(Engines::default(), Engines::with));
    }
    macro_rules! trial {
        ($test:ident) => {
            Trial::test(stringify!($test), || {
                $test();
                Ok(())
            })
        };
    }
    let trials = vec![
        trial!(a_wrong_engine_fails_the_comparison),
        trial!(a_crashed_or_stuck_engine_is_one_row),
        trial!(a_bad_solver_is_a_row_with_a_reason_and_never_no_solution),
        #[cfg(target_os = "linux")]
        trial!(a_solver_and_its_children_are_ended),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
