use itertools::Itertools;

use super::*;
use crate::problem::Problem;
use crate::testing::RandomPuzzle;

fn error(text: &str) -> String {
    let rules = Rules::parse("mine", text).map_err(|error| error.to_string());
    rules
        .and_then(|rules| {
            Problem::plain(6)
                .with_rules(rules)
                .map_err(|error| error.to_string())
        })
        .unwrap_err()
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let in_a_rule = [
        (
            "each = 'row', exacly = 1",
            "unknown key `exacly`, expected one of",
        ),
        (
            "each = 'rows', exactly = 1",
            "there is no group 'rows'; choose from attack, row, column",
        ),
        ("each = 'row'", "has no bound"),
        ("exactly = 1", "missing key `each`"),
        (
            "each = 'row', exactly = 1, at-most = 1",
            "remove one of them",
        ),
        (
            "each = 'row', at-least = 3, at-most = 2",
            "no group can hold",
        ),
        ("each = 'row', exactly = -1", "from 0 to 1000000"),
        ("each = 'row', exactly = '1'", "without quotes"),
        ("each = 'row', exactly = 1.5", "a whole number"),
        (
            "each = 'row', by = [1, 2], exactly = 1",
            "by is only allowed with each = \"leap\"",
        ),
        ("each = 'leap', at-most = 1", "as in by = [1, 2]"),
        ("each = 'leap', by = [0, 0], at-most = 1", "does not move"),
        ("each = 'leap', by = [1, 2, 3], at-most = 1", "two numbers"),
        ("each = 'window', size = [0, 2], at-most = 1", "from 1 to"),
        (
            "each = 'reach', piece = 'star', at-least = 1",
            "no moving piece 'star'",
        ),
        (
            "each = 'list', squares = [[0, 1]], exactly = 1",
            "count from 1",
        ),
        (
            "each = 'list', squares = [[1, 7]], exactly = 1",
            "(1,7) is off the board",
        ),
        ("each = 'list', squares = [], exactly = 1", "no square"),
        ("each = 'region', exactly = 1", "needs regions"),
        (
            "each = 'row', exactly = 1, name = \"two\\nlines\"",
            "a name must be one line",
        ),
    ];
    for (rule, expected) in in_a_rule {
        let message = error(&format!(
            "rules = [\n{{ each = 'row', at-most = 1 }},\n{{ {rule} }},\n]"
        ));
        assert!(
            message.contains("line 3: ") && message.contains(expected),
            "{rule}: {message}"
        );
    }
    let at_the_top = [
        ("warp = true", "unknown key `warp`"),
        ("objective = 'least'", "choose from fewest, most"),
        ("piece = 'pawn'", "no piece 'pawn'"),
        ("version = 2\nnovelty = 1", "version 2"),
        ("version = '1'", "write version = 1"),
        ("version = 1.0", "write version = 1"),
    ];
    for (line, expected) in at_the_top {
        let message = error(&format!("# Mine\n{line}\nrules = []"));
        assert!(
            message.starts_with("line 2: ") && message.contains(expected),
            "{line}: {message}"
        );
    }
    assert!(error(&format!("rules = {}", "[".repeat(10_000))).starts_with("line 1: "));
}

#[test]
fn any_spelling_of_the_same_rules_has_one_fingerprint() {
    let tables = "[[rules]]\neach = 'Leap'\nby = [2, 1]\nat_most = 1\n[[rules]]\neach = 'rising diagonal'\nat-most = 1\n\
                  [[rules]]\neach = 'falling_diagonal'\nat-least = 0\nat-most = 1\n[[rules]]\neach = 'COLUMN'\nexactly = 1\n\
                  [[rules]]\neach = 'row'\nexactly = 'stars'";
    let superqueens = Rules::named("superqueens").unwrap().fingerprint();
    assert_eq!(
        Rules::parse("mine", tables).unwrap().fingerprint(),
        superqueens
    );
    assert!(Rules::all().map(|rules| rules.fingerprint()).all_unique());
}

#[test]
fn repeated_names_are_numbered() {
    let leap = "{ each = 'leap', by = [1, 2], at-most = 1 }";
    let rules = Rules::parse(
        "mine",
        &format!("rules = [{leap}, {{ each = 'diagonal', at-most = 1 }}, {leap}]"),
    )
    .unwrap();
    let names = rules
        .with_pieces(3..=3)
        .unwrap()
        .list()
        .iter()
        .map(|rule| &rule.name)
        .join(", ");
    assert_eq!(names, "leap, diagonal, diagonal, leap 2, pieces");
}

#[test]
fn only_n_queens_goes_past_the_limits() {
    let fits = |name, n| {
        Problem::plain(n)
            .with_rules(Rules::named(name).unwrap())
            .map_err(|error| error.to_string())
    };
    assert!(
        fits("queens", 100_000_000).is_ok()
            && fits("superqueens", 1_000).is_ok()
            && fits("domination", 170).is_ok()
    );
    assert!(fits("torus", 1_001).unwrap_err().contains("up to n = 1000"));
    assert!(
        fits("domination", 100_000_000)
            .unwrap_err()
            .contains("up to n = 170")
    );
}

#[test]
fn a_group_has_just_the_squares_that_it_goes_through() {
    let mut rng = fastrand::Rng::with_seed(1);
    for problem in (0..150).map(|_| RandomPuzzle::new(&mut rng).problem) {
        let geometry = problem.geometry();
        for rule in problem.rules().list() {
            let groups = (0..geometry.numbers(&rule.shape))
                .map(|number| geometry.squares_of(&rule.shape, number));
            let members = geometry.whole_groups(rule).map(|group| group.members);
            assert!(
                groups.filter(|squares| !squares.is_empty()).eq(members),
                "{problem:?}"
            );
        }
    }
}
