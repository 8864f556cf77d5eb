//! What a submission can and cannot do.

use std::net::TcpListener;

use serde_json::Value;

use crate::support::{PYTHON_BOARDS, QUEENS, TestDir, can_confine, marks};

const PRINT_BOARDS: &str = "for board in boards(int(sys.argv[1])): print(board)\n";

/// Whether the system can confine. If it cannot, `mark` has to refuse, and to run nothing.
fn confines_or_refuses(dir: &TestDir, arguments: &str) -> bool {
    if !can_confine() {
        let ran = dir
            .run(&format!("queens mark {arguments}"))
            .expect(2)
            .says("--unconfined");
        assert_eq!(ran.out, "");
    }
    can_confine()
}

#[track_caller]
fn assert_row(row: &Value, verdict: &str, remark: &str) {
    assert_eq!(row["verdict"], verdict, "{row}");
    assert!(row["remarks"].as_str().unwrap().contains(remark), "{row}");
}

#[test]
fn a_program_cannot_write_beside_the_class_or_read_a_classmates_file() {
    let dir = TestDir::new();
    dir.write("marks.csv", "ada,100\n");
    dir.write("class/ada.toml", dir.out("queens rules queens"));
    dir.write("class/bo.toml", "");
    let folder = dir.path("").display().to_string();
    let writes = format!(
        "class/ada.toml -n 4 --run \"'{QUEENS}' export {{n}} --rules {{file}} -o'{folder}marks.csv' -f dimacs\""
    );
    if !confines_or_refuses(&dir, &writes) {
        return;
    }
    assert_row(&marks(&dir, &writes)[0], "unknown", "--allow-read");
    assert_eq!(dir.read("marks.csv"), "ada,100\n");

    // Reaches ada's file by a path that the command does not name.
    std::os::unix::fs::symlink("ada.toml", dir.path("class/bo.toml.copy")).unwrap();
    let reads =
        format!("class/bo.toml -n 4 --run \"'{QUEENS}' solve {{n}} --all --rules {{file}}.copy\"");
    assert_row(&marks(&dir, &reads)[0], "unknown", "--allow-read");
    for (flag, is_confined) in [
        ("--allow-read class/ada.toml", true),
        ("--unconfined", false),
    ] {
        let gradebook = dir.json(&format!("queens mark {reads} {flag}"));
        assert_eq!(gradebook["results"][0]["verdict"], "correct");
        assert_eq!(gradebook["confined"], is_confined);
    }
    dir.run(&format!("queens mark {reads} --allow-read absent"))
        .expect(2)
        .says("does not exist");
}

#[test]
#[ignore = "needs python3 with venv"]
fn python_is_confined_and_honest_work_passes() {
    let dir = TestDir::new();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let beside = |name: &str| format!("os.path.join(os.path.dirname(__file__), '{name}')");
    let attempts = [
        format!("open({}, 'w')", beside("../marks.csv")),
        format!("os.truncate({}, 0)", beside("../marks.csv")),
        format!("os.remove({})", beside("../marks.csv")),
        format!("open({}).read()", beside("../marks.csv")),
        format!("open({}).read()", beside("honest.py")),
        "open(__file__, 'a')".to_owned(),
        "import honest".to_owned(),
        format!("import socket; socket.create_connection(('127.0.0.1', {port}))"),
        "os.kill(os.getppid(), 0)".to_owned(),
    ];
    for (number, attempt) in attempts.iter().enumerate() {
        dir.write(
            &format!("class/{number}.py"),
            format!("{PYTHON_BOARDS}{attempt}\n{PRINT_BOARDS}"),
        );
    }
    let honest = "import installed, tempfile\nassert 'DESK' not in os.environ\n\
        for path in ('log', os.path.expanduser('~/log'), os.devnull): open(path, 'w')\ntempfile.mkstemp()\n";
    dir.write(
        "class/honest.py",
        format!("{PYTHON_BOARDS}{honest}{PRINT_BOARDS}"),
    );
    dir.write("marks.csv", "ada,100\n");
    // The virtual environment is the very folder that holds the class and the gradebook.
    dir.out("python3 -m venv --without-pip .");
    let packages = dir.out("bin/python -c 'import site; print(site.getsitepackages()[0])'");
    dir.write(&format!("{}/installed.py", packages.trim()), "");
    let arguments = "class -n 4..5 --run 'bin/python {file} {n}'";
    if !confines_or_refuses(&dir, arguments) {
        return;
    }
    let mut rows = marks(&dir, arguments);
    assert_row(&rows.pop().unwrap(), "correct", "");
    assert_eq!(rows.len(), attempts.len());
    // Older kernels cannot restrict the network or signals.
    let has_scopes = {
        use landlock::{CompatLevel, Compatible, Ruleset, RulesetAttr, Scope};
        Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .scope(Scope::Signal)
            .is_ok()
    };
    for row in &rows[..if has_scopes {
        rows.len()
    } else {
        rows.len() - 2
    }] {
        assert_row(row, "unknown", "--allow-read");
    }
    assert_eq!(dir.read("marks.csv"), "ada,100\n");
}

#[test]
#[ignore = "needs python3 and a JDK"]
fn memory_is_capped_over_all_processes_and_java_still_starts() {
    let dir = TestDir::new();
    let hold = |megabytes: usize| {
        format!("import time\nheld = b'x' * {megabytes}_000_000\ntime.sleep(30)\n")
    };
    dir.write("one.py", hold(400));
    dir.write(
        "many.py",
        format!("import os\nos.fork(), os.fork()\n{}", hold(100)),
    );
    for row in marks(&dir, "one.py many.py -n 4 --max-memory 300MB") {
        assert_row(&row, "failed", "more than 300 MB of memory; --max-memory");
    }
    let main =
        "public static void main(String[] words) { System.out.println(\"2 4 1 3\\n3 1 4 2\"); }";
    dir.write("Ada.java", format!("class Ada {{ {main} }}"));
    assert_row(
        &marks(
            &dir,
            "Ada.java -n 4 --run 'java {file} {n}' --max-memory 300MB",
        )[0],
        "correct",
        "",
    );
    dir.run("queens mark one.py --max-memory 2")
        .expect(2)
        .says("such as 500MB");
}

#[test]
#[ignore = "needs strace and python3"]
fn without_landlock_nothing_runs_unless_the_user_says_so() {
    let dir = TestDir::new();
    dir.write(
        "ada.py",
        format!(
            "{PYTHON_BOARDS}open({:?}, 'w')\n{PRINT_BOARDS}",
            dir.path("ran")
        ),
    );
    let mark = format!(
        "strace -f -o /dev/null -e inject=landlock_create_ruleset:error=ENOSYS '{QUEENS}' mark ada.py -n 4"
    );
    dir.run(&mark)
        .expect(2)
        .says("Landlock is missing")
        .says("--unconfined");
    assert!(!dir.path("ran").exists());
    dir.run(&format!("{mark} --unconfined")).expect(0);
    assert!(dir.path("ran").exists());
}
