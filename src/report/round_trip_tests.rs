//! Everything that we write reads back, under any rules.

use itertools::Itertools;
use proptest::prelude::*;

use super::solutions::{Layout, Listing, SolutionStream};
use crate::analysis::verify::{Requirements, Validity, verify_against};
use crate::compare::{Record, Subject};
use crate::engines::auto::Auto;
use crate::formats::language::{ExportFormat, data};
use crate::formats::text::Source;
use crate::formats::{ProblemFile, problem_text};
use crate::problem::{Problem, Rules, Solution};
use crate::search::{Engine, Goal, Job, Limit, Options};
use crate::testing::{RandomPuzzle, proptest_config};

struct Finished(Option<Vec<Solution>>, Record);

impl SolutionStream for Finished {
    fn next_batch(&mut self) -> Option<Vec<Solution>> {
        self.0.take()
    }

    fn record(&self) -> Record {
        self.1.clone()
    }
}

/// Writes the first solution, and then all of them, in each format, and verifies what is written.
fn assert_solutions_read_back(problem: &Problem) {
    let mut solutions = Vec::new();
    let job = Job::new(problem).goal(Goal::All).on_solution(|solution| {
        solutions.push(solution);
        std::ops::ControlFlow::Continue(())
    });
    let outcome = job.run(&Auto);
    let subject = Subject::of("problem".to_owned(), problem);
    let record = Record::of_one_run(
        subject,
        problem.rules(),
        Auto.about(),
        Goal::All,
        &Options::default(),
        outcome,
    );
    for (layout, all) in [Layout::Boards, Layout::Lines, Layout::Json]
        .into_iter()
        .cartesian_product([false, true])
    {
        let shown = solutions
            .iter()
            .take(if all { usize::MAX } else { 1 })
            .cloned()
            .collect_vec();
        let count = shown.len();
        let mut bytes = Vec::new();
        let feed = &mut Finished(
            Some(shown),
            Record {
                count: Some((count as u64).into()),
                ..record.clone()
            },
        );
        Listing::new(problem, layout, false)
            .unwrap()
            .write(feed, &mut bytes)
            .unwrap();
        // An empty file is an answer only where all solutions are asked for.
        let wanted = Requirements {
            all: all || bytes.is_empty(),
            count: Some((count as u64).into()),
            ..Requirements::default()
        };
        let text = String::from_utf8(bytes).unwrap();
        let read = verify_against(problem, Source::text(&text), &wanted, &Limit::default());
        let read = read.map(|verification| (verification.verdict(), verification.placements()));
        assert_eq!(read, Ok((Validity::Valid, count)), "{problem:?}\n{text}");
    }
}

fn assert_problem_reads_back(problem: &Problem) {
    let mut texts = vec![problem_text(problem)];
    for name in ["dzn", "facts"] {
        let language = ExportFormat::all()
            .find(|format| format.word() == name)
            .and_then(|format| format.0);
        let mut bytes = Vec::new();
        language.unwrap().export(problem, &mut bytes).unwrap();
        texts.push(String::from_utf8(bytes).unwrap());
    }
    let content = |problem: &Problem| {
        data::parameters(problem)
            .iter()
            .map(|(name, value)| value.as_dzn(name))
            .join("")
    };
    for text in texts {
        let read = ProblemFile::read_under(Source::text(&text), problem.rules())
            .and_then(|file| file.problem(None));
        assert_eq!(
            read.map(|read| content(&read)),
            Ok(content(problem)),
            "{text}"
        );
    }
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { max_shrink_iters: 0, ..proptest_config(400) })]

    #[test]
    fn problems_and_solutions_under_random_rules_read_back(seed: u64) {
        let problem = RandomPuzzle::new(&mut fastrand::Rng::with_seed(seed)).problem;
        assert_problem_reads_back(&problem);
        assert_solutions_read_back(&problem);
    }
}

#[test]
fn solutions_under_the_built_in_rules_read_back() {
    let sizes = [
        (1, 1),
        (2, 2),
        (3, 3),
        (4, 4),
        (5, 5),
        (1, 6),
        (6, 1),
        (2, 5),
        (5, 2),
        (3, 4),
        (4, 3),
    ];
    for (rules, (rows, cols)) in Rules::all()
        .filter(|rules| !rules.has_regions())
        .cartesian_product(sizes)
    {
        assert_solutions_read_back(
            &Problem::rectangle(rows, cols)
                .unwrap()
                .with_rules(rules)
                .unwrap(),
        );
    }
}
