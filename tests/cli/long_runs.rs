use std::time::Duration;

use serde_json::Value;

use crate::support::{Ran, TestDir, in_repository};

fn stored_count(dir: &TestDir) -> u64 {
    let stored = std::fs::read(dir.path("c")).ok();
    stored.map_or(0, |bytes| {
        serde_json::from_slice::<Value>(&bytes).expect("a whole checkpoint")["progress"]["count"]
            .as_u64()
            .unwrap()
    })
}

#[test]
fn a_count_that_is_killed_at_random_moments_comes_out_exact() {
    let mut rng = fastrand::Rng::with_seed(6);
    for (problem, count) in [
        ("17", 95_815_104),
        ("16 --engine simd", 14_772_512),
        ("13 --engine sat-cubes", 73_712),
    ] {
        let mut dir = TestDir::new();
        // The runs get longer while they save nothing, and shorter when they finish, until they
        // suit this machine.
        let mut milliseconds = 40;
        let mut resumed = 0;
        for round in 0.. {
            // Some runs are killed as they start, some as they save at a time limit, some in
            // between.
            let limit = rng.u64(milliseconds / 2..=milliseconds);
            let line = format!(
                "queens count {problem} --checkpoint c --threads {} --timeout {limit}ms",
                rng.u8(1..4)
            );
            let mut command = dir.command(&line);
            command
                .envs((round % 3 == 0).then_some(("QUEENS_SIMD", "portable")))
                .stderr(std::process::Stdio::null());
            let before = stored_count(&dir);
            let mut child = command.stdout(std::process::Stdio::null()).spawn().unwrap();
            std::thread::sleep(Duration::from_millis(rng.u64(..2 * limit)));
            child.kill().unwrap();
            let ended = child.wait().unwrap().code();
            let killed = cfg!(windows).then_some(1);
            assert!(
                [Some(0), Some(3), killed].contains(&ended),
                "{line}: {ended:?}"
            );
            let after = stored_count(&dir);
            assert!((before..=count).contains(&after) && round < 500);

            resumed += usize::from(before > 0);
            if resumed == 6 {
                break;
            } else if after == count {
                dir = TestDir::new();
                milliseconds = (milliseconds / 2).max(2);
            } else if after == 0 {
                milliseconds += milliseconds / 2;
            }
        }
        assert_eq!(
            dir.out(&format!("queens count {problem} --checkpoint c")),
            format!("{count}\n")
        );
    }
}

#[cfg(unix)]
#[test]
fn a_running_count_saves_by_itself_and_on_signals_and_keeps_others_out() {
    let dir = TestDir::new();
    for signal in [nix::sys::signal::SIGINT, nix::sys::signal::SIGTERM] {
        let before = stored_count(&dir);
        let child = dir.spawn("queens count 21 --checkpoint c --threads 1");
        crate::support::wait_until(|| stored_count(&dir) > before);
        dir.run("queens count 21 --checkpoint c")
            .expect(2)
            .says("checkpoint c: another run is using the file");
        assert_eq!(
            crate::support::stop_with(child, signal)
                .expect(130)
                .says("checkpoint is saved")
                .out,
            ""
        );
    }
}

#[test]
fn a_wrong_checkpoint_is_refused_and_left_untouched() {
    let dir = TestDir::new();
    assert_eq!(dir.out("queens count 12 --checkpoint c"), "14200\n");
    let good = dir.read("c");
    let cases = [
        (good.clone(), "13", "another problem"),
        (good.clone(), "12 --block 1,1", "another problem"),
        (good.clone(), "12 --shard 1/2", "shard 1/1"),
        (good.clone(), "12 --engine sat-cubes", "split by simd"),
        (good.replace("14200", "14201"), "12", "damaged"),
        (
            good.replace("\"version\": 1", "\"version\": 2"),
            "12",
            "newer",
        ),
        (good[..good.len() / 2].to_owned(), "12", "damaged"),
        (String::new(), "12", "damaged"),
    ];
    for (contents, arguments, cause) in cases {
        dir.write("c", &contents);
        dir.run(&format!("queens count {arguments} --checkpoint c"))
            .expect(2)
            .says("checkpoint c:")
            .says(cause);
        assert_eq!(dir.read("c"), contents);
    }
}

#[test]
#[ignore = "needs sh, to limit the size of files"]
fn a_full_disk_keeps_the_last_good_checkpoint() {
    let dir = TestDir::new();
    dir.run("queens count 20 --checkpoint c --timeout 300ms")
        .expect(3);
    let good = dir.read("c");
    Ran::from(
        dir.command("sh -c 'ulimit -f 0; exec \"$QUEENS\" count 20 --checkpoint c'")
            .output()
            .unwrap(),
    )
    .expect(2)
    .says("the last good checkpoint is kept");
    assert_eq!(
        (dir.read("c"), dir.path("").read_dir().unwrap().count()),
        (good, 1)
    );
}

#[test]
fn merge_adds_shards_and_names_those_to_run_again() {
    let dir = TestDir::new();
    let shard = |name: &str, arguments: &str| {
        dir.write(
            name,
            dir.out(&format!("queens count {arguments} --format json")),
        )
    };
    for index in 1..=3 {
        shard(&format!("s{index}"), &format!("10 --shard {index}/3"));
        shard(
            &format!("unique/{index}"),
            &format!("10 --unique --shard {index}/3"),
        );
        shard(
            &format!("none/{index}"),
            &format!("10 --queen 1,1 --queen 2,2 --shard {index}/3"),
        );
    }
    assert_eq!(
        [
            dir.out("queens merge s3 s1 s2"),
            dir.out("queens merge unique"),
            dir.out("queens merge none")
        ],
        ["724\n", "92\n", "0\n"]
    );
    assert_eq!(dir.json("queens merge s1 s2 s3")["count"], 724);

    shard("other", "10 --block 1,1 --shard 2/3");
    shard("quarter", "10 --shard 2/4");
    shard("cubes", "10 --engine sat-cubes --shard 2/3");
    shard("whole", "10");
    dir.write("empty", "");
    dir.write("late", dir.read("s2").replace("complete", "timeout"));
    let cases = [
        ("", "missing"),
        ("s1", "s1 repeats shard 1/3"),
        ("other", "a different problem"),
        ("quarter", "is one of 4 shards"),
        ("cubes", "was split by sat-cubes"),
        ("whole", "not a shard"),
        ("empty", "unfinished"),
        ("late", "unfinished"),
    ];
    for (odd_one, cause) in cases {
        assert_eq!(
            dir.run(&format!("queens merge {odd_one} s1 s3"))
                .expect(2)
                .says(cause)
                .says("--shard 2/3")
                .out,
            ""
        );
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs sh and seq"]
fn the_command_that_merge_gives_makes_the_missing_shards() {
    let cases = [
        ("halves", "", "14772512"),
        ("first-fail", "", "353704"),
        ("sat-cubes", "", "14200"),
        (
            "",
            "10 --unique --encoding product --rows-only --shard 6/8",
            "92",
        ),
        (
            "",
            "'./-a b.txt' --queen b4 --block 1,1 --engine colours --shard 2/3",
            "1",
        ),
    ];
    for (stored, arguments, count) in cases {
        let dir = TestDir::new();
        dir.write("-a b.txt", "....\n".repeat(4));
        match stored {
            "" => dir.write(
                "shard-old.json",
                dir.out(&format!("queens count {arguments} --format json")),
            ),
            _ => dir.write(
                "shard-old.json",
                std::fs::read(in_repository(&format!(
                    "tests/stored/shard-1-{stored}.json"
                )))
                .unwrap(),
            ),
        }
        let complaint = dir.run("queens merge shard-old.json").expect(2).err;
        let advised = complaint.lines().last().unwrap();
        dir.write(
            "script",
            format!("queens() {{ \"$QUEENS\" \"$@\"; }}\n{advised}\nqueens merge shard-*.json"),
        );
        assert_eq!(dir.out("sh script").trim(), count, "{advised}");
    }
}

/// These files stay as they are. If one fails to open, write a migration, or keep the old scheme.
#[test]
fn checkpoints_and_shards_of_every_scheme_still_open() {
    let dir = TestDir::new();
    let jobs = [
        ("halves", "16", 14_772_512),
        ("simd", "15", 2_279_184),
        ("sat-cubes", "12", 14_200),
        ("first-fail", "14 --block 1,1", 353704),
        ("colours", "16", 14_772_512),
    ];
    for (engine, problem, count) in jobs {
        for kind in ["checkpoint", "shard"] {
            dir.write(
                kind,
                std::fs::read(in_repository(&format!(
                    "tests/stored/{kind}-1-{engine}.json"
                )))
                .unwrap(),
            );
        }
        assert_eq!(
            dir.out(&format!("queens count {problem} --checkpoint checkpoint")),
            format!("{count}\n")
        );
        dir.write(
            "second",
            dir.out(&format!(
                "queens count {problem} --engine {engine} --shard 2/2 --format json"
            )),
        );
        assert_eq!(dir.out("queens merge shard second"), format!("{count}\n"));
    }
}

#[test]
fn a_hopeless_count_says_so() {
    let dir = TestDir::new();
    let wall: String = (1..=40).map(|row| format!(" --block {row},1")).collect();
    for (problem, is_hopeless) in [
        ("40", true),
        ("1000", true),
        ("40 --queen 1,1", true),
        ("24", false),
        (&format!("40{wall}"), false),
    ] {
        let ran = dir.run(&format!("queens count {problem} --timeout 10ms"));
        assert_eq!(
            ran.err.contains("longer than a lifetime"),
            is_hopeless,
            "{ran:#?}"
        );
    }
}
