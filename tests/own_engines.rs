//! Tests wrong, crashing and stuck engines and solvers. `compare` starts the running program again
//! for each row, so this program plays three roles: the tests, a `queens` with bad engines, and a
//! bad solver.

use std::process::{Command, ExitCode};
use std::time::Duration;

use libtest_mimic::{Arguments, Trial};
use queens::{
    About, Encoding, Engine, Engines, Error, Goal, Limit, Observer, Options, Problem, Run, Square,
    Stop,
};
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
            "claims" => run.add_to_count(1),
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

/// Backtracking that tells an observer its steps.
struct Watched;

impl Engine for Watched {
    fn about(&self) -> About {
        About::new("watched", "Behaves.")
            .plain_boards_only()
            .traceable()
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        extend(&mut Vec::new(), problem.n(), &mut run.observer())
    }
}

fn extend(columns: &mut Vec<usize>, n: usize, observer: &mut impl Observer) -> Result<(), Stop> {
    let row = columns.len();
    if row == n {
        return observer.solution(
            columns
                .iter()
                .enumerate()
                .map(|(row, &col)| Square::at(row, col)),
        );
    }
    for col in 0..n {
        let is_safe =
            (0..row).all(|above| ![0, row - above].contains(&columns[above].abs_diff(col)));
        if observer.test(Square::at(row, col), is_safe) {
            observer.place(Square::at(row, col))?;
            columns.push(col);
            extend(columns, n, observer)?;
            columns.pop();
            observer.remove(Square::at(row, col));
        }
    }
    Ok(())
}

fn engines() -> Engines {
    let bad = ["wrong", "claims", "panics", "aborts", "stuck", "boastful"].map(Bad);
    let nothing = Encoding::new("nothing", "Forgets the rule.", |_, _| ());
    bad.into_iter()
        .fold(Engines::default(), Engines::with)
        .with(Watched)
        .with_encoding(nothing)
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
            let file = std::env::var_os("CHILD_PID_FILE").unwrap();
            std::fs::write(file, child.id().to_string()).unwrap();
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
    let program = std::env::current_exe().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let solvers = solvers.iter().map(|habit| {
        format!(
            "--solver={} solver {habit}",
            shlex::try_quote(program.to_str().unwrap()).unwrap()
        )
    });
    let mut command = Command::new(&program);
    command
        .env(ROLE, "queens")
        .env("CHILD_PID_FILE", folder.path().join("child.pid"))
        .current_dir(folder.path())
        .args(["compare", "--format=json", "--runs=1"]);
    let output = command
        .args(arguments.split(' '))
        .args(solvers)
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        serde_json::from_slice(&output.stdout).unwrap(),
        folder,
    )
}

#[track_caller]
fn assert_row(row: &Value, status: &str, reason: &str) {
    assert!(
        row["status"] == status && row["reason"].as_str().unwrap_or_default().contains(reason),
        "{row}"
    );
}

fn a_wrong_engine_fails_the_comparison() {
    for arguments in [
        "8 --engine wrong",
        "8 --block 1,1 --engine wrong,dlx",
        "8 --block 1,1 --engine boastful,dlx --timeout 1s",
    ] {
        let (code, comparison, _) = compare(arguments, &[]);
        assert_eq!(
            (code, &comparison["agree"]),
            (4, &Value::Bool(false)),
            "{arguments}"
        );
    }
    let (reader, closed) = std::io::pipe().unwrap();
    drop(reader);
    let unread = Command::new(std::env::current_exe().unwrap())
        .env(ROLE, "queens")
        .args(["compare", "8", "-e", "wrong"])
        .stdout(closed)
        .status();
    assert_eq!(unread.unwrap().code(), Some(4));
    let (code, comparison, _) = compare("8 --engine wrong --goal first", &[]);
    assert_eq!(code, 4);
    assert_row(&comparison["results"][0], "failed", "(1,1) attacks (2,2)");
}

fn a_claim_without_a_board_is_an_error_everywhere() {
    let (code, comparison, _) = compare("8 --engine claims --goal first", &[]);
    assert_eq!(code, 4);
    assert_row(
        &comparison["results"][0],
        "failed",
        "did not report its board",
    );
    let solve = Command::new(std::env::current_exe().unwrap())
        .env(ROLE, "queens")
        .args(["solve", "8", "-e", "claims"])
        .output();
    assert_eq!(solve.unwrap().status.code(), Some(4));
    let claimed = queens::solve(
        &Bad("claims"),
        &Problem::new(8).unwrap(),
        Goal::First,
        &Options::default(),
        |_| unreachable!(),
    );
    assert!(matches!(claimed, Err(Error::Failed(_))), "{claimed:?}");
}

fn a_users_engine_has_counters_and_a_trace() {
    let (_, comparison, _) = compare("8 --engine watched --goal first --stats", &[]);
    assert_eq!(
        ["placements", "backtracks", "checks"]
            .map(|name| &comparison["results"][0]["counters"][name]),
        [113, 105, 876]
    );
    let steps = |name| {
        let traces = queens::analysis::trace(
            &engines(),
            &[name],
            &Problem::new(5).unwrap(),
            Goal::All,
            &Options::default(),
            &Limit::default(),
        );
        Vec::from_iter(
            traces
                .unwrap()
                .to_string()
                .lines()
                .filter(|line| line.starts_with(' '))
                .map(str::to_owned),
        )
    };
    assert!(steps("watched").len() > 100 && steps("watched") == steps("recursive"));
}

fn a_users_encoding_joins_the_comparison_and_is_cross_checked() {
    let (code, comparison, _) = compare("4 --encoding nothing,pairwise", &[]);
    assert_eq!(
        (
            code,
            &comparison["results"][0]["encoding"],
            &comparison["results"][1]["count"]
        ),
        (4, &"nothing".into(), &2.into())
    );
}

fn a_comparison_can_be_told_how_to_start_its_workers() {
    let run = |program: &str| {
        let sweep = queens::compare::Sweep::new(&Engines::default())
            .sizes([6])
            .unwrap()
            .engines(["dlx"])
            .runs(1);
        serde_json::to_value(
            &sweep
                .workers(queens::host::Workers::command(program, [""; 0]))
                .run()
                .unwrap()
                .results()[0],
        )
        .unwrap()
    };
    assert_eq!(run(env!("CARGO_BIN_EXE_queens"))["count"], 4);
    assert_row(
        &run("no-such-program-anywhere"),
        "failed",
        "cannot start a worker",
    );
}

fn a_crashed_or_stuck_engine_is_one_row() {
    let (code, comparison, _) = compare("8 --engine panics,aborts,stuck,dlx --timeout 1s", &[]);
    let rows = &comparison["results"];
    assert_row(&rows[0], "failed", "out of cheese");
    assert_row(&rows[1], "failed", "crashed");
    assert_row(&rows[2], "timeout", "");
    assert_eq!(
        (code, rows[2]["count"].as_u64(), rows[3]["count"].as_u64()),
        (0, Some(5), Some(92))
    );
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
    let (code, comparison, _) = compare(
        "4 --engine dlx --solver no-such-solver-anywhere",
        &cases.map(|(habit, ..)| habit),
    );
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
        return queens::run_cli(engines());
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
        trial!(a_claim_without_a_board_is_an_error_everywhere),
        trial!(a_users_engine_has_counters_and_a_trace),
        trial!(a_users_encoding_joins_the_comparison_and_is_cross_checked),
        trial!(a_comparison_can_be_told_how_to_start_its_workers),
        trial!(a_crashed_or_stuck_engine_is_one_row),
        trial!(a_bad_solver_is_a_row_with_a_reason_and_never_no_solution),
        #[cfg(target_os = "linux")]
        trial!(a_solver_and_its_children_are_ended),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
