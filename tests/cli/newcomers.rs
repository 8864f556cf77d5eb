//! What a new user types first: the help, a bare size, a textbook's name for an engine, the wrong
//! kind of file.

use crate::support::TestDir;

#[test]
fn the_short_help_fits_on_one_screen() {
    let dir = TestDir::new();
    let overview = dir.out("queens -h");
    let completions = dir.out("queens completions fish");
    let commands = regex::Regex::new(r#"needs_command" -f -a "(\w+)""#).unwrap();
    let commands: Vec<&str> = commands
        .captures_iter(&completions)
        .map(|found| found.extract::<1>().1[0])
        .collect();
    assert!(
        commands.len() > 15 && overview.lines().count() <= 35,
        "{overview}"
    );
    for command in commands.into_iter().filter(|&command| command != "help") {
        assert!(
            overview.contains(&format!("\n  {command} ")),
            "{command} is in no group"
        );
        let help = dir.out(&format!("queens {command} -h"));
        assert!(
            help.lines().count() <= 35 && help.lines().all(|line| line.chars().count() <= 100),
            "{help}"
        );
        assert_eq!(
            help.split_once("Examples:\n").unwrap().1.lines().count(),
            2,
            "{help}"
        );
    }
    assert!(!dir.out("queens solve -h").contains("--inference"));
    dir.run("queens solve --help")
        .says("--inference")
        .says("The problem:");
}

#[test]
fn a_size_or_a_file_alone_is_solved() {
    let dir = TestDir::new();
    dir.write("board", "Q....\n.....\n.....\n.....\n.....\n");
    for problem in ["8", "4x6 --rules kings", "board", "./board --all"] {
        assert_eq!(
            dir.out(&format!("queens {problem}")),
            dir.out(&format!("queens solve {problem}"))
        );
    }
    dir.run("queens slove 8").expect(2).says("solve");
    dir.run("queens missing.txt").expect(2).says("missing.txt");
}

#[test]
fn an_unknown_engine_gets_a_suggestion() {
    let dir = TestDir::new();
    for (name, meant) in [
        ("backtracking", "use recursive"),
        ("Dancing-Links", "use dlx"),
        ("bitmsk", "Did you mean bitmask?"),
        ("xyz", "Choose from recursive, "),
    ] {
        for command in ["solve", "compare", "trace"] {
            dir.run(&format!("queens {command} 4 --engine {name}"))
                .expect(2)
                .says(meant);
        }
    }
}

#[test]
fn a_formula_in_place_of_a_board_names_the_command_that_reads_it() {
    let dir = TestDir::new();
    dir.out("queens export 8 --output q8.cnf");
    for command in ["solve ", "count ", ""] {
        dir.run(&format!("queens {command}q8.cnf"))
            .expect(2)
            .says("is a SAT formula")
            .says("queens check");
    }
}

#[test]
fn counters_name_their_engine() {
    let dir = TestDir::new();
    dir.run("queens count 8 --stats")
        .says("The engine simd took")
        .says("add --engine recursive");
    let textbook = dir
        .run("queens count 8 --stats --engine recursive")
        .says("2056 placements");
    assert!(!textbook.err.contains("add --engine"));
}

#[test]
fn statistics_appear_on_request() {
    let dir = TestDir::new();
    dir.out("queens compare 4..7 --engine bitmask,sat --seed 1..5 --runs 1 --output run.json");
    for format in ["table", "html"] {
        let report = dir.out(&format!("queens report run.json --format {format}"));
        assert!(report.contains("total time"), "{report}");
        assert!(
            !["PAR-2", "sign test", "Growth"]
                .iter()
                .any(|term| report.contains(term)),
            "{report}"
        );
    }
    dir.run("queens report run.json --only summary,pair,growth")
        .says("PAR-2 is")
        .says("sign test")
        .says("multiplied by");
}
