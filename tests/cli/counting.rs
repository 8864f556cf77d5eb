//! Counts without listing: long numbers, the tables of `count --by`, random solutions and the
//! memory limit.

use serde_json::json;

use crate::support::Desk;

const KINGS: &str = "12 --rules kings --pieces any";
/// OEIS A063443. It is above 2^64.
const KINGS_COUNT: &str = "69645620389200894313";

#[test]
fn a_long_count_keeps_every_digit_in_every_format() {
    let desk = Desk::new();
    assert_eq!(
        desk.out(&format!("queens count {KINGS}")).trim(),
        KINGS_COUNT
    );
    desk.run(&format!("queens count {KINGS} --format json"))
        .says(&format!("\"count\":{KINGS_COUNT},"));
    desk.out(&format!(
        "queens compare {KINGS} --engine zdd,auto --runs 1 --output saved.json"
    ));
    for format in ["table", "markdown", "csv", "json", "latex", "html"] {
        let report = desk.out(&format!("queens report saved.json --format {format}"));
        assert_eq!(report.matches(KINGS_COUNT).count(), 2, "{report}");
    }
    // The two numbers are the same float.
    desk.write(
        "changed.json",
        desk.read("saved.json")
            .replacen(KINGS_COUNT, "69645620389200894314", 1),
    );
    desk.run("queens report changed.json").says("DISAGREEMENT");
    desk.write("one.txt", "(1,1) (3,3)\n");
    desk.run(&format!("queens verify {KINGS} one.txt --all"))
        .expect(1)
        .says("69645620389200894312 missing");
}

#[test]
fn a_count_beyond_the_largest_float_is_saved_and_read() {
    let desk = Desk::new();
    let count = desk.out("queens count 6x500 --rules kings --pieces any");
    assert!(count.len() > 400);
    desk.out(
        "queens compare 6x500 --rules kings --pieces any --engine zdd --runs 1 --output saved.json",
    );
    desk.run("queens report saved.json --format csv")
        .says(&format!(",{},", count.trim()));
    let latex = desk.out("queens report saved.json --format latex");
    assert!(latex.replace("\\\\", "").contains(count.trim()), "{latex}");
}

#[cfg(unix)]
#[test]
fn the_long_count_of_another_program_is_compared_exactly() {
    let desk = Desk::new();
    for (claimed, code) in [(KINGS_COUNT, 0), ("69645620389200894314", 4)] {
        desk.write(
            "counter.sh",
            format!("echo 's SATISFIABLE'; echo 'c s exact arb int {claimed}'"),
        );
        for flag in [
            "--solver 'sh counter.sh'",
            "--program 'sh counter.sh {n} {rules}'",
        ] {
            desk.run(&format!(
                "queens compare {KINGS} --engine zdd --runs 1 {flag}"
            ))
            .expect(code)
            .says(claimed);
        }
    }
}

#[test]
fn a_count_is_broken_down_by_pieces() {
    let desk = Desk::new();
    let table = desk.out("queens count 3 --rules kings --pieces any --by pieces");
    assert_eq!(
        table.split_whitespace().collect::<Vec<_>>().join(" "),
        "pieces solutions 0 1 1 9 2 16 3 8 4 1"
    );
    assert_eq!(
        desk.json("queens count 14 --by pieces")["by_pieces"],
        json!([{ "pieces": 14, "count": 365_596 }])
    );
    assert_eq!(
        desk.json("queens count 3 --by pieces")["by_pieces"],
        json!([])
    );
    desk.run("queens count 4 --rules kings --by pieces")
        .expect(0)
        .says("79")
        .says("add --pieces any");
    let range = desk.json("queens count 1..2 --rules kings --pieces 1.. --by pieces");
    assert_eq!(
        range["results"][1]["by_pieces"],
        json!([{ "pieces": 1, "count": 4 }])
    );
}

#[test]
fn a_count_is_broken_down_by_square() {
    let desk = Desk::new();
    for engine in ["auto", "zdd", "sat"] {
        let answer = desk.json(&format!("queens count 8 --by square --engine {engine}"));
        assert_eq!(answer["by_square"][0], json!([4, 8, 16, 18, 18, 16, 8, 4]));
        assert_eq!(answer["count"], 92);
    }
    let clash = desk.json("queens count 2 --queen 1,1 --queen 2,2 --by square");
    assert_eq!(clash["by_square"], json!([[0, 0], [0, 0]]));
    desk.out("queens count 8 --by square --output heat.svg");
    assert_eq!(desk.read("heat.svg").matches("<title>(").count(), 64);
    assert!(desk.read("heat.svg").contains("<title>(1,4): 18</title>"));
    desk.run("queens count 8 --output other.svg")
        .expect(2)
        .says("add --by square");
    desk.run("queens count 30 --by square")
        .expect(3)
        .says("out of reach");
    assert!(!desk.path("other.svg").exists());
}

#[test]
fn random_solutions_follow_the_seed() {
    let desk = Desk::new();
    for problem in [
        "10",
        "8 --queen b4",
        "12 --rules kings",
        "7x9 --rules knights --pieces 9",
    ] {
        let draw = |seed: u64| {
            desk.out(&format!(
                "queens solve {problem} --random --limit 8 --seed {seed} --format lines"
            ))
        };
        assert_eq!(draw(1), draw(1));
        assert_ne!(draw(1), draw(2));
        desk.feed(&format!("queens verify {problem} -"), &draw(3))
            .says("8 placements, 8 valid");
    }
    let unseeded = desk.json("queens solve 10 --random");
    let again = desk.json(&format!(
        "queens solve 10 --random --seed {}",
        unseeded["seed"]
    ));
    assert_eq!(unseeded["solutions"], again["solutions"]);
    desk.run("queens solve 3 --random")
        .expect(1)
        .says("No solution");
}

#[test]
fn a_sample_that_would_not_be_uniform_is_not_offered() {
    let desk = Desk::new();
    desk.run("queens solve 40 --random")
        .expect(3)
        .says("uniform sampling is out of reach");
    desk.run("queens solve 8 --random --engine min-conflicts")
        .expect(2);
    for problem in ["8 --queen b4", "6 --rules kings"] {
        desk.run(&format!("queens solve {problem} --seed 5"))
            .expect(0)
            .says("add --random");
    }
    assert_eq!(desk.run("queens solve 8 --seed 5").expect(0).err, "");
}

#[test]
fn zdd_stops_at_its_limits() {
    let desk = Desk::new();
    let wide = "queens count 24 --rules knights --pieces any --engine zdd";
    desk.run(&format!("{wide} --max-memory 20MB"))
        .expect(3)
        .says("memory limit of 20 MB after")
        .says("--max-memory");
    desk.run(&format!("{wide} --timeout 100ms"))
        .expect(3)
        .says("time ran out before the count was finished");
    let row =
        desk.json("queens compare 24 --rules knights --pieces any --engine zdd --max-memory 5MB");
    assert_eq!(row["results"][0]["status"], "gave-up");
}

#[test]
fn a_trace_shows_layers_and_merges() {
    let desk = Desk::new();
    let trace = desk
        .run("queens trace 2x3 --rules kings --pieces any --engine zdd")
        .expect(0);
    trace
        .says("Merge {(2,1)} and {(1,1)}: both rule out (1,2) (2,2),")
        .says("The layer after (2,3) has 1 state, for 11 partial placements.");
    desk.run("queens trace 30 --engine zdd --output wide.txt");
    assert!(desk.read("wide.txt").contains("too many to show"));
    desk.run("queens count 4 --rules kings --engine zdd --stats")
        .says("in the widest layer");
}
