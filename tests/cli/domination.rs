//! Domination by frames: long runs, time limits and certificates.

use serde_json::json;

use crate::support::Desk;

#[test]
fn shards_and_checkpoints_count_by_cases() {
    let desk = Desk::new();
    for (engine, problem, count) in [
        ("frames", "9", 114),
        ("sat-frames", "7", 86),
        ("frames", "12 --pieces 5", 0),
    ] {
        let command = format!("queens count {problem} --rules domination --engine {engine}");
        for shard in 1..=3 {
            let part = desk.out(&format!("{command} --shard {shard}/3 --format json"));
            desk.write(&format!("{shard}.json"), part);
        }
        assert_eq!(
            desk.out("queens merge 1.json 2.json 3.json"),
            format!("{count}\n")
        );
        for _ in 0..2 {
            assert_eq!(
                desk.out(&format!("{command} --checkpoint {count}.checkpoint")),
                format!("{count}\n")
            );
        }
    }
}

#[test]
fn a_time_limit_leaves_the_best_placement_and_the_bound() {
    let desk = Desk::new();
    // Nine queens are found at once, and refuting eight takes a hundred million steps.
    let line = "queens solve 15 --rules domination --threads 1 --timeout 2s";
    let result = desk.run(&format!("{line} --format json")).expect(3).json();
    assert_eq!(
        json!([result["engine"], result["pieces"], result["bound"]]),
        json!(["frames", 9, 8])
    );
    let said = desk
        .run(line)
        .expect(3)
        .says("has 9 pieces, and 8 is not yet refuted");
    for placement in [
        said.err.lines().last().unwrap(),
        &result["best"].to_string(),
    ] {
        let verified = desk.feed(
            "queens verify 15 - --rules domination --pieces 9",
            &format!("# Rows and columns count from 1.\n{placement}"),
        );
        verified.expect(0);
    }
    desk.run("queens solve 51 --rules domination --timeout 1s")
        .expect(3)
        .says("before any placement was found; the best number of pieces");
}

#[test]
fn a_certificate_by_cases_says_what_it_leaves_to_trust() {
    let desk = Desk::new();
    let line = "queens prove 8 --rules domination --engine frames";
    desk.run(line)
        .expect(0)
        .says("fewest is 5 queens")
        .says("It remains to be trusted that the cases");
    let fields = desk.json(line);
    let (cases, files) = (
        fields["cases"].as_u64().unwrap(),
        fields["files"].as_array().unwrap(),
    );
    assert!(cases > 50 && files.len() as u64 == 1 + 2 * cases);
    assert!(
        files
            .iter()
            .all(|file| desk.path(file.as_str().unwrap()).is_file())
    );

    desk.run("queens prove 12 --rules domination")
        .expect(0)
        .says("There is no case to check");
    assert_eq!(desk.path("proof/cases").read_dir().unwrap().count(), 0);
    desk.write("proof/cases/notes.txt", "mine");
    desk.run(line).expect(2).says("is left as it is");
    assert_eq!(desk.read("proof/cases/notes.txt"), "mine");
    desk.run("queens prove 8 --engine frames")
        .expect(2)
        .says("use --engine sat");
}

#[test]
#[ignore = "needs rate"]
fn an_independent_checker_accepts_each_case() {
    let desk = Desk::new();
    let fields =
        desk.json("queens prove 8 --rules domination --engine frames --cardinality totalizer");
    let files: Vec<String> = serde_json::from_value(fields["files"].clone()).unwrap();
    assert!(files.len() > 100);
    for pair in files[1..].chunks(2) {
        desk.run(&format!("rate {}", pair.join(" ")))
            .expect(0)
            .says("s VERIFIED");
    }
    desk.out("queens verify 8 proof/solutions.txt --rules domination");
}
