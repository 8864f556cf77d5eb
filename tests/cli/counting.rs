//! Counts without listing: long numbers, the tables of `count --by`, random solutions and the
//! memory limit.

use serde_json::json;

use crate::support::TestDir;

const KINGS: &str = "12 --rules kings --pieces any";
/// OEIS A063443. It is above 2^64.
const KINGS_COUNT: &str = "69645620389200894313";

#[test]
fn a_long_count_keeps_every_digit_in_every_format() {
    let dir = TestDir::new();
    assert_eq!(
        dir.out(&format!("queens count {KINGS}")).trim(),
        KINGS_COUNT
    );
    dir.run(&format!("queens count {KINGS} --format json"))
        .says(&format!("\"count\":{KINGS_COUNT},"));
    dir.out(&format!(
        "queens compare {KINGS} --engine zdd,auto --runs 1 --output saved.json"
    ));
    for format in ["table", "markdown", "csv", "json", "latex", "html"] {
        let report = dir.out(&format!("queens report saved.json --format {format}"));
        assert_eq!(report.matches(KINGS_COUNT).count(), 2, "{report}");
    }
    // The two numbers are the same float.
    dir.write(
        "changed.json",
        dir.read("saved.json")
            .replacen(KINGS_COUNT, "69645620389200894314", 1),
    );
    dir.run("queens report changed.json").says("DISAGREEMENT");
    dir.write("one.txt", "(1,1) (3,3)\n");
    dir.run(&format!("queens verify {KINGS} one.txt --all"))
        .expect(1)
        .says("69645620389200894312 missing");
}

#[test]
fn a_count_beyond_the_largest_float_is_saved_and_read() {
    let dir = TestDir::new();
    let count = dir.out("queens count 6x500 --rules kings --pieces any");
    assert!(count.len() > 400);
    dir.out(
        "queens compare 6x500 --rules kings --pieces any --engine zdd --runs 1 --output saved.json",
    );
    dir.run("queens report saved.json --format csv")
        .says(&format!(",{},", count.trim()));
    let latex = dir.out("queens report saved.json --format latex");
    assert!(latex.replace("\\\\", "").contains(count.trim()), "{latex}");
}

#[cfg(unix)]
#[test]
fn the_long_count_of_another_program_is_compared_exactly() {
    let dir = TestDir::new();
    for (claimed, code) in [(KINGS_COUNT, 0), ("69645620389200894314", 4)] {
        dir.write(
            "counter.sh",
            format!("echo 's SATISFIABLE'; echo 'c s exact arb int {claimed}'"),
        );
        for flag in [
            "--solver 'sh counter.sh'",
            "--program 'sh counter.sh {n} {rules}'",
        ] {
            dir.run(&format!(
                "queens compare {KINGS} --engine zdd --runs 1 {flag}"
            ))
            .expect(code)
            .says(claimed);
        }
    }
}

#[test]
fn a_count_is_broken_down_by_pieces() {
    let dir = TestDir::new();
    let table = dir.out("queens count 3 --rules kings --pieces any --by pieces");
    assert_eq!(
        table.split_whitespace().collect::<Vec<_>>().join(" "),
        "pieces solutions 0 1 1 9 2 16 3 8 4 1"
    );
    assert_eq!(
        dir.json("queens count 14 --by pieces")["by_pieces"],
        json!([{ "pieces": 14, "count": 365_596 }])
    );
    assert_eq!(
        dir.json("queens count 3 --by pieces")["by_pieces"],
        json!([])
    );
    dir.run("queens count 4 --rules kings --by pieces")
        .expect(0)
        .says("79")
        .says("add --pieces any");
    let range = dir.json("queens count 1..2 --rules kings --pieces 1.. --by pieces");
    assert_eq!(
        range["results"][1]["by_pieces"],
        json!([{ "pieces": 1, "count": 4 }])
    );
}

#[test]
fn a_count_is_broken_down_by_square() {
    let dir = TestDir::new();
    for engine in ["auto", "zdd", "sat"] {
        let answer = dir.json(&format!("queens count 8 --by square --engine {engine}"));
        assert_eq!(answer["by_square"][0], json!([4, 8, 16, 18, 18, 16, 8, 4]));
        assert_eq!(answer["count"], 92);
    }
    let clash = dir.json("queens count 2 --queen 1,1 --queen 2,2 --by square");
    assert_eq!(clash["by_square"], json!([[0, 0], [0, 0]]));
    dir.out("queens count 8 --by square --output heat.svg");
    assert_eq!(dir.read("heat.svg").matches("<title>(").count(), 64);
    assert!(dir.read("heat.svg").contains("<title>(1,4): 18</title>"));
    dir.run("queens count 8 --output other.svg")
        .expect(2)
        .says("add --by square");
    dir.run("queens count 30 --by square")
        .expect(3)
        .says("out of reach");
    assert!(!dir.path("other.svg").exists());
}

#[test]
fn random_solutions_follow_the_seed() {
    let dir = TestDir::new();
    for problem in [
        "10",
        "8 --queen b4",
        "12 --rules kings",
        "7x9 --rules knights --pieces 9",
    ] {
        let draw = |seed: u64| {
            dir.out(&format!(
                "queens solve {problem} --random --limit 8 --seed {seed} --format lines"
            ))
        };
        assert_eq!(draw(1), draw(1));
        assert_ne!(draw(1), draw(2));
        dir.feed(&format!("queens verify {problem} -"), &draw(3))
            .says("8 placements, 8 valid");
    }
    let unseeded = dir.json("queens solve 10 --random");
    let again = dir.json(&format!(
        "queens solve 10 --random --seed {}",
        unseeded["seed"]
    ));
    assert_eq!(unseeded["solutions"], again["solutions"]);
    dir.run("queens solve 3 --random")
        .expect(1)
        .says("No solution");
}

#[test]
fn a_sample_that_would_not_be_uniform_is_not_offered() {
    let dir = TestDir::new();
    dir.run("queens solve 40 --random")
        .expect(3)
        .says("uniform sampling is out of reach");
    dir.run("queens solve 8 --random --engine min-conflicts")
        .expect(2);
    for problem in ["8 --queen b4", "6 --rules kings"] {
        dir.run(&format!("queens solve {problem} --seed 5"))
            .expect(0)
            .says("add --random");
    }
    assert_eq!(dir.run("queens solve 8 --seed 5").expect(0).err, "");
}

#[test]
fn zdd_stops_at_its_limits() {
    let dir = TestDir::new();
    let wide = "queens count 24 --rules knights --pieces any --engine zdd";
    dir.run(&format!("{wide} --max-memory 20MB"))
        .expect(3)
        .says("memory limit of 20 MB after")
        .says("--max-memory");
    dir.run(&format!("{wide} --timeout 100ms"))
        .expect(3)
        .says("time ran out before the count was finished");
    let row =
        dir.json("queens compare 24 --rules knights --pieces any --engine zdd --max-memory 5MB");
    assert_eq!(row["results"][0]["status"], "gave-up");
}

#[test]
fn a_trace_shows_layers_and_merges() {
    let dir = TestDir::new();
    let trace = dir
        .run("queens trace 2x3 --rules kings --pieces any --engine zdd")
        .expect(0);
    trace
        .says("Merge {(2,1)} and {(1,1)}: both rule out (1,2) (2,2),")
        .says("The layer after (2,3) has 1 state, for 11 partial placements.");
    dir.run("queens trace 30 --engine zdd --output wide.txt");
    assert!(dir.read("wide.txt").contains("too many to show"));
    dir.run("queens count 4 --rules kings --engine zdd --stats")
        .says("in the widest layer");
}

#[test]
fn the_layers_may_win_during_the_turn_of_any_search() {
    let dir = TestDir::new();
    // Kings on one row are counted by the Fibonacci numbers. At these lengths, the layers finish
    // while `groups` has its turn for some, and while the SAT solver has its turn for others.
    for length in [3_000, 10_000, 20_000, 30_000] {
        let line = format!("queens count 1x{length} --rules kings --pieces any");
        assert_eq!(dir.out(&line), dir.out(&format!("{line} --engine zdd")));
    }
}
