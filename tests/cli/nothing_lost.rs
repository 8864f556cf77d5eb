//! No command destroys an input or saved work, and no exit code is lost.

use std::io::{BufRead, BufReader};

use crate::support::{Ran, TestDir, wait_until};

fn names(dir: &TestDir) -> Vec<String> {
    let mut names = Vec::from_iter(
        dir.path("")
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap()),
    );
    names.sort();
    names
}

#[test]
fn an_output_that_is_an_input_is_refused() {
    let dir = TestDir::new();
    let problem = "n = 5\nblocks = [[1,1]]\n";
    dir.write("in.txt", problem);
    dir.write("set/solutions.txt", problem);
    std::fs::hard_link(dir.path("in.txt"), dir.path("link.txt")).unwrap();
    dir.out("queens compare 4 --engine dlx --output r.json");
    dir.out("queens count 8 --checkpoint c.json");
    let saved = [dir.read("r.json"), dir.read("c.json")];
    for line in [
        "export in.txt -o in.txt",
        "export in.txt -o ./link.txt",
        "compare 4 in.txt -o in.txt",
        "compare set -o set/solutions.txt",
        "trace in.txt -o set/../in.txt",
        "prove set/solutions.txt -o set",
        "report r.json -f csv -o r.json",
        "compare 4 -o c.json",
    ] {
        dir.run(&format!("queens {line}"))
            .expect(2)
            .says("was not overwritten");
    }
    let redirected = dir
        .command("queens export - -o in.txt")
        .stdin(std::fs::File::open(dir.path("in.txt")).unwrap())
        .output();
    Ran::from(redirected.unwrap()).expect(2).says("an input");
    assert_eq!(
        [dir.read("in.txt"), dir.read("set/solutions.txt")],
        [problem; 2]
    );
    assert_eq!([dir.read("r.json"), dir.read("c.json")], saved);
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let dir = TestDir::new();
    dir.write("old.txt", "old");
    let mut permissions = dir.path("old.txt").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(dir.path("old.txt"), permissions).unwrap();
    for line in ["export 4", "trace 4", "compare 4", "generate blocked 4"] {
        dir.run(&format!("queens {line} -o old.txt"))
            .expect(2)
            .says("read-only");
    }
    assert_eq!(
        (dir.read("old.txt"), names(&dir).len()),
        ("old".to_owned(), 1)
    );
}

#[test]
fn the_draft_of_a_killed_run_is_cleared_and_that_of_a_live_one_is_not() {
    let dir = TestDir::new();
    let mut child = dir.spawn("queens export 1000 --force --output big.cnf");
    wait_until(|| {
        names(&dir)
            .first()
            .is_some_and(|draft| dir.path(draft).metadata().unwrap().len() > 0)
    });
    dir.out("queens export 4 --output a.cnf");
    let beside_a_live_run = names(&dir).len();
    child.kill().and_then(|()| child.wait()).unwrap();
    dir.out("queens export 4 --output b.cnf");
    assert_eq!(
        (beside_a_live_run, names(&dir)),
        (2, vec!["a.cnf".to_owned(), "b.cnf".to_owned()])
    );
}

#[test]
fn exit_codes_survive_a_closed_pipe() {
    let dir = TestDir::new();
    let good = dir.out("queens export 6");
    (0..40).for_each(|number| dir.write(&format!("class/{number}.cnf"), &good));
    dir.write("class/last.cnf", good + "-2 0\n");
    dir.write("boards.txt", "1 2 3 4");
    dir.write(
        "wrong.json",
        dir.out("queens compare 6 --engine dlx --format json")
            .replace("\"count\": 4", "\"count\": 5"),
    );
    for (line, code) in [
        ("check class", 1),
        ("check class/last.cnf", 1),
        ("verify 4 boards.txt", 1),
        ("solve 3", 1),
        ("report wrong.json", 4),
        ("solve 16 --all", 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::from(
            dir.command(&format!("queens {line}"))
                .stdout(writer)
                .output()
                .unwrap(),
        )
        .expect(code);
        assert!(
            !ran.err.contains("error") && !ran.err.contains("panic"),
            "{ran:#?}"
        );
    }
    let mut child = dir.spawn("queens check class");
    assert!(
        BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next()
            .is_some()
    );
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_sweep_holds_its_output_before_its_first_row() {
    let dir = TestDir::new();
    let mut first = dir.spawn("queens compare 20 -e recursive --timeout 1h --output run.json");
    // The lock is taken before any row starts.
    #[cfg(target_os = "linux")]
    wait_until(|| crate::support::processes(&dir).len() > 1);
    wait_until(|| dir.path(".run.json.lock").exists());
    let second = dir.run("queens compare 4 -e dlx --output run.json");
    first.kill().and_then(|()| first.wait()).unwrap();
    second.expect(2).says("in use by another comparison");
    dir.out("queens compare 4 -e dlx --output run.json");
    assert_eq!(names(&dir), ["run.json"]);
}

#[test]
fn the_rows_of_a_killed_sweep_survive_the_next_one_and_a_torn_write() {
    let dir = TestDir::new();
    let mut child =
        dir.spawn("queens compare 4..6 20 --engine recursive --timeout 1h --output run.json");
    let rows = |name: &str| {
        dir.json(&format!("queens report {name}"))["results"]
            .as_array()
            .unwrap()
            .len()
    };
    wait_until(|| dir.path("run.json.partial").exists() && rows("run.json.partial") == 3);
    let second = dir.run("queens compare 4 --output run.json");
    child.kill().and_then(|()| child.wait()).unwrap();
    second.expect(2).says("in use by another comparison");

    let killed = dir.read("run.json.partial");
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&killed).unwrap()["finished"],
        false
    );
    dir.run("queens compare 4 --engine dlx --output run.json")
        .expect(0)
        .says("moved to run.json.partial.1");
    assert_eq!(
        (dir.read("run.json.partial.1"), rows("run.json")),
        (killed.clone(), 1)
    );

    dir.write("torn", &killed[..killed.len() - 60]);
    assert_eq!(rows("torn"), 2);
    dir.write("damaged", killed.replacen("\"status\"", "status", 1));
    dir.run("queens report damaged").expect(2).says("line 2");
}
