//! The documented Rust API, stored sweeps and exports stay as they were released.

use std::ops::ControlFlow;
use std::time::Duration;

use queens::analysis::{
    self, Clues, GenerateError, Kind, ProveError, Rule, Scheme, TraceError, Validity, Verdict,
};
use queens::compare::{Comparison, Record, Sweep, SweepError};
use queens::host::{BadCommand, SolverCommand, Workers};
use queens::report::{Format, RenderError};
use queens::sat::{Choices, Cnf, Formula, Lit, NoFormula, Numbering};
use queens::{
    About, Comments, Counters, Dimacs, Encoding, Engine, Engines, Goal, Job, Limit, Line, Model,
    Observer, Options, Problem, ProblemFile, Projection, Reasoning, Run, Solution, Source, Square,
    Status, Step, Stop, UnknownModel,
};
use sha2::{Digest, Sha256};

use crate::support::{QUEENS, TestDir, each, in_repository};

fn plain(n: usize) -> Problem {
    Problem::new(n).unwrap()
}

/// Tells every kind of step that an observer takes, on the board of one square.
struct Talker;

impl Engine for Talker {
    fn about(&self) -> About {
        About::new("talker", "Talks.").up_to(1).traceable()
    }

    fn search(&self, _: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        let mut observer = run.observer();
        let square = Square::at(0, 0);
        run.add_counters(Counters::default());
        observer.call();
        observer.show(|| Step::Choose(Line::row(0), 1));
        observer.show(|| Step::DeadEnd(Line::column(0)));
        observer.reason(|| Reasoning::Restart);
        assert!(observer.test(square, true));
        observer.place(square)?;
        observer.shift(square, square, 0)?;
        observer.keep_going()?;
        observer.solution([square].into_iter())?;
        observer.remove(square);
        Ok(())
    }
}

#[test]
fn jobs() {
    let one = plain(1);
    let limit = Limit::default();
    let mut steps = Vec::new();
    let mut options = Options::default();
    (options.stats, options.no_symmetry) = (true, false);
    let job = Job::new(&one).goal(Goal::First).options(&options);
    let job = job.limit(&limit).up_to_symmetry();
    let job = job.on_solution(|_: Solution| ControlFlow::Continue(()));
    let job = job.observe(|step| {
        steps.push(step);
        ControlFlow::Continue(())
    });
    let outcome = job.run(&Talker);
    assert_eq!(
        (outcome.status(), outcome.count()),
        (Status::Complete, Ok(1))
    );
    assert_eq!(
        (outcome.lower_bound(), outcome.engine()),
        (1, Some("talker"))
    );
    assert_eq!(outcome.counters().calls, Some(1));
    assert_eq!(outcome.solution().unwrap().class_size(&one), 1);
    assert!(steps.contains(&Step::Place(Square::at(0, 0))) && outcome.time() < Duration::MAX);

    let brief = limit.within(Duration::MAX);
    assert!(!brief.is_reached() && !limit.flag().load(std::sync::atomic::Ordering::Relaxed));
    limit.cancel();
    assert!(brief.is_cancelled());
}

#[test]
fn formulas() {
    fn no_pair(literals: &[Lit], cnf: &mut Cnf<'_>) {
        let helper = cnf.auxiliary();
        let none = cnf.auxiliaries(0);
        cnf.clause(&[&[helper][..], &none].concat());
        cnf.implies(helper, helper);
        cnf.not_all(&[helper, !helper]);
        Encoding::default().at_most_one(literals, cnf);
    }
    let engines = Engines::default().with_encoding(Encoding::new("own", "Ours.", no_pair));
    assert_eq!(engines.encodings().count(), Encoding::all().count() + 1);
    for model in Model::all() {
        let mut choices = Choices::default();
        (choices.model, choices.encoding) = (model, engines.encoding("own").unwrap());
        (choices.rows_only, choices.break_symmetry) = (true, false);
        let formula: Result<Formula, NoFormula> = Formula::new(&plain(5), choices);
        let formula = formula.unwrap();
        let mut text = Vec::new();
        let mut comments = Comments::from(Projection::Ind);
        (comments.annotate, comments.projection) = (true, Some(Projection::None));
        formula.write_dimacs(&mut text, comments).unwrap();
        let file = Dimacs::read(Source::new("ours", &text[..])).unwrap();
        let marking = analysis::check(&file, &Clues::default(), &Limit::default()).unwrap();
        assert_eq!(marking.verdict(), Verdict::Correct, "{}", model.name());
        let compact = Formula::compact(&plain(5), choices).unwrap();
        assert_eq!(compact.variables(), formula.variables());
        assert_eq!(compact.numbering().squares().count(), 25);
    }
    let _: UnknownModel = "none".parse::<Model>().unwrap_err();
    let lit = Lit::from_dimacs(-3).unwrap();
    let numbering = Numbering::new(1, [(Square::at(0, 0), vec![!lit])]).unwrap();
    assert_eq!(
        numbering.literals(Square::at(0, 0)).unwrap()[0].to_dimacs(),
        3
    );
    assert_eq!(Numbering::read(Source::text("1 1 3")), Ok(numbering));
}

#[test]
fn analyses() {
    let four = plain(4);
    let limit = Limit::default();
    let options = Options::default();
    let clauses = Formula::new(&four, Choices::default()).unwrap().clauses();
    let file = Dimacs::from_clauses(&clauses[1..]);
    let mut clues = Clues::default();
    (clues.n, clues.scheme, clues.map) = (Some(4), Scheme::RowMajor, None);
    clues.problem = Some(four.clone());
    let marking = analysis::check(&file, &clues, &limit).unwrap();
    assert_eq!(marking.n(), Some(4));
    assert_eq!(marking.obeys(Rule::RowAtLeastOne), Some(true));
    assert_eq!(
        (marking.accepts_wrongly(), marking.rejects_wrongly()),
        (None, None)
    );
    assert!(marking.numbering().is_some() && marking.warnings().is_empty());

    let output = Source::text("v 2 8 9 15 0").within(&limit);
    let decoding = analysis::decode(output, Some(&file), &clues, &limit).unwrap();
    assert_eq!(
        (decoding.verdict(), decoding.solutions().count()),
        (Validity::Valid, 1)
    );
    assert_eq!(decoding.numbering().map(Numbering::n), Some(4));
    let twice = analysis::verify(&four, Source::text("2 4 1 3\n2 4 1 3")).unwrap();
    assert_eq!(
        (twice.placements(), twice.valid(), twice.repeated()),
        (2, 2, 1)
    );
    let half = analysis::verify_all(&four, Source::text("2 4 1 3"), &limit).unwrap();
    assert_eq!(
        (half.verdict(), half.missing()),
        (Validity::Invalid, Some(1))
    );

    let corner = ProblemFile::read(Source::text("Q...\n....\n....\n....")).unwrap();
    assert!(corner.warnings().is_empty() && corner.diagonals().is_none());
    let explanation = analysis::explain(&corner.problem(None).unwrap(), &options, &limit);
    assert!(explanation.solution().is_none());
    assert_eq!(explanation.reason().unwrap().blocked_squares().count(), 0);
    let proved: Result<Vec<Solution>, ProveError> =
        analysis::prove(&four, Choices::default(), &limit, Vec::new(), Vec::new());
    assert_eq!(proved.unwrap().len(), 2);
    let traces: Result<_, TraceError> = analysis::trace(
        &Engines::default(),
        &["dlx"],
        &four,
        Goal::All,
        &options,
        &limit,
    );
    assert!(traces.is_ok_and(|traces| traces.page().is_ok()));
    let instance = analysis::generate(Kind::Blocked, 6, Some(2), 1).unwrap();
    assert_eq!(instance.problem().blocked_squares().count(), 2);
    let too_large = analysis::generate(Kind::Blocked, 1001, None, 1);
    assert!(matches!(too_large, Err(GenerateError::Size(1000))));
}

#[test]
fn sweeps() {
    let sweep = Sweep::new(&Engines::default()).sizes([4]).unwrap();
    let sweep = sweep
        .problem("five", plain(5))
        .engines(["sat"])
        .goal(Goal::Count);
    let sweep = sweep.models(["direct"]).encodings(["binary"]).runs(1);
    let sweep = sweep.timeout(Duration::from_secs(600));
    let sweep = sweep.options(&Options::default()).limit(&Limit::default());
    let no_words: [&str; 0] = [];
    let ran: Result<Comparison, SweepError> =
        sweep.workers(Workers::command(QUEENS, no_words)).run();
    let json: Result<String, RenderError> = ran.unwrap().render(Format::Json);
    let comparison = Comparison::read(Source::text(&json.unwrap())).unwrap();
    assert!(!comparison.has_wrong_answer());
    let row: &Record = &comparison.results()[1];
    assert_eq!(
        (row.problem(), row.engine(), row.label()),
        ("five", "sat", "sat/binary")
    );
    assert_eq!(
        (row.model(), row.encoding()),
        (Some("direct"), Some("binary"))
    );
    assert_eq!(
        (row.status(), row.count(), row.seed()),
        (Status::Complete, Some(10), None)
    );
    assert!(row.time().is_some());
    let _ = [Sweep::solver, Sweep::program, Sweep::encoder];
    let _: BadCommand = "".parse::<SolverCommand>().unwrap_err();
}

const SWEEP: &str = "queens compare 4..6 --block 1,1 --engine bitmask,sat --runs 1 --timeout 10m";

fn stored(name: &str) -> Vec<u8> {
    std::fs::read(in_repository("tests/stored").join(name)).unwrap()
}

#[test]
fn a_stored_shard_of_a_sweep_joins_one_of_today() {
    let dir = TestDir::new();
    dir.write("1.json", stored("sweep-shard-1.json"));
    dir.out(&format!("{SWEEP} --shard 2/2 --output 2.json"));
    let whole = dir.json("queens report 1.json 2.json");
    assert_eq!(whole["missing_shards"], serde_json::json!([]));
    assert_eq!(
        each(&whole["results"], "count").to_string(),
        "[2,2,8,8,4,4]"
    );
}

#[test]
fn a_stored_journal_is_resumed() {
    let dir = TestDir::new();
    dir.write("run.json.partial", stored("sweep-journal-1.partial"));
    let sweep = "queens compare 6 30 --engine bitmask --runs 1 --timeout 2s";
    let ran = dir.run(&format!("{sweep} --output run.json --resume"));
    ran.expect(0).says("resuming from 1 row");
}

/// Whether a line of an export is a comment for people. The other comments are read by solvers.
fn is_prose(line: &str) -> bool {
    let starts_with = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
    starts_with(&["c ", "% ", "\\ ", "* ", "; "])
        && !starts_with(&["c ind ", "c p ", "c t ", "c project ", "* #variable"])
}

/// Each line has the start of the SHA-256 of an export without its prose, and the flags that made it.
#[test]
fn exports_stay_the_same_apart_from_their_comments() {
    let dir = TestDir::new();
    let table = String::from_utf8(stored("exports.txt")).unwrap();
    assert!(table.lines().count() > 100);
    for (digest, flags) in table.lines().map(|line| line.split_once(' ').unwrap()) {
        let export = dir.out(&format!("queens export {flags}"));
        let lines: String = export
            .split_inclusive('\n')
            .filter(|line| !is_prose(line))
            .collect();
        let hash = Sha256::digest(lines);
        let start: String = hash[..6].iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(start, digest, "{flags}");
    }
}
