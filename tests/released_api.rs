//! A program written against the whole public API of the first release, commit bab6e56.
//!
//! Like the files in `stored/`, it never changes. If it stops compiling or passing, so do users'
//! programs: mend the library.

use std::collections::{BTreeSet, HashSet};
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::process::{Command, ExitCode};

use queens::{
    About, Col, Encoding, Engine, Engines, Error, Goal, InputError, Options, Problem, ProblemError,
    Row, Run, Solution, Square, Stop, UnknownEncoding, count, read_problem, run_cli, solve,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Knows the two solutions of size 4, and reports each from a thread of its own.
struct Four;

impl Engine for Four {
    fn about(&self) -> About {
        let about = About::new("four", "Knows one size.")
            .up_to(4)
            .plain_boards_only();
        about.using_symmetry().using_vectors().using_threads()
    }

    fn declines(&self, problem: &Problem, _: Goal, options: &Options) -> Option<String> {
        (problem.n() == 1 || options.seed == Some(13)).then(|| "would rather not".to_owned())
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        run.keep_going()?;
        assert!(run.options().threads >= NonZeroUsize::MIN);
        if problem.n() < 4 {
            return Err(run.give_up("too small"));
        }
        if run.goal() == Goal::Count {
            run.add_to_count(2);
            return Ok(());
        }
        [[1, 3, 0, 2], [2, 0, 3, 1]]
            .into_iter()
            .try_for_each(|columns| {
                let run: Run<'_> = *run;
                let report = move || run.found((0..4).map(|row| Square::at(row, columns[row])));
                std::thread::scope(|scope| scope.spawn(report).join().unwrap())
            })
    }
}

/// Hands its work to a built-in engine.
struct Wrapper(&'static str, Engines);

impl Engine for Wrapper {
    fn about(&self) -> About {
        About::new("wrapper", "Calls another engine.")
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        self.1.get(self.0).unwrap().search(problem, run)
    }
}

/// Takes the place of a built-in engine, and is wrong.
struct Diagonal;

impl Engine for Diagonal {
    fn about(&self) -> About {
        About::new("dlx", "Fills a diagonal.")
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        run.found((0..problem.n()).map(|row| Square::at(row, row)))
    }
}

fn traits() {
    fn plain<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
    fn coordinate<T: Copy + Ord + Hash + Display + Serialize + DeserializeOwned>() {}
    fn error<T: std::error::Error + Eq>() {}
    fn shared<T: Clone + Send + Sync>() {}
    fn copied<T: Copy>() {}
    fn equal<T: Eq>() {}
    fn shorter<'a>(run: Run<'static>) -> Run<'a> {
        run
    }
    fn listed<T: Ord + Hash + Display + Serialize>() {}
    fn stored<T: Serialize + DeserializeOwned>() {}
    fn signal<T: Debug + Send + Sync + 'static>() {}

    let _ = [
        plain::<Row>,
        plain::<Col>,
        plain::<Square>,
        plain::<Problem>,
        plain::<Solution>,
    ];
    let _ = [
        plain::<About>,
        plain::<Goal>,
        plain::<Options>,
        plain::<Encoding>,
    ];
    let _ = [
        plain::<Error>,
        plain::<InputError>,
        plain::<ProblemError>,
        plain::<UnknownEncoding>,
    ];
    let _ = [
        error::<Error>,
        error::<InputError>,
        error::<ProblemError>,
        error::<UnknownEncoding>,
    ];
    let _ = [
        coordinate::<Row>,
        coordinate::<Col>,
        coordinate::<Square>,
        listed::<Solution>,
        stored::<Goal>,
    ];
    let _ = [
        copied::<About>,
        copied::<Goal>,
        copied::<Encoding>,
        copied::<Run<'_>>,
    ];
    let _ = [equal::<Problem>, equal::<Goal>, equal::<Encoding>];
    let _ = [shared::<Engines>, shared::<Run<'_>>, signal::<Stop>];
    let _ = shorter;
}

fn squares() {
    let (row, col) = (Row::from_index(1), Col::from_number(4).unwrap());
    assert_eq!(
        (row.index(), row.number(), col.index(), col.number()),
        (1, 2, 3, 4)
    );
    assert_eq!((Row::from_number(0), Col::from_index(3)), (None, col));
    assert_eq!((u64::from(row), u64::from(col)), (2, 4));
    let tried: (Result<Row, &'static str>, Result<Col, &'static str>) =
        (2.try_into(), 0.try_into());
    assert!(tried.0 == Ok(row) && tried.1.is_err());

    let square = Square { row, col };
    let Square {
        row: same_row,
        col: same_col,
    } = Square::at(1, 3);
    assert_eq!(<(Row, Col)>::from(square), (same_row, same_col));
    assert_eq!(
        (Square::from((row, col)), square.indices()),
        (square, (1, 3))
    );
    assert_eq!(format!("{row} {col} {square}"), "2 4 (2,4)");
    assert_eq!(
        serde_json::to_string(&(square, Goal::First)).unwrap(),
        r#"[[2,4],"first"]"#
    );
}

fn problems() {
    let (queen, block) = (Square::at(0, 1), Square::at(2, 2));
    let problem = Problem::new(6)
        .unwrap()
        .with_queens([queen])
        .unwrap()
        .with_blocks(vec![block])
        .unwrap();
    assert_eq!(
        (problem.n(), problem.queens(), problem.is_plain()),
        (6, &[queen][..], false)
    );
    assert!(problem.is_blocked(block) && !problem.is_blocked(queen));
    assert!(matches!(Problem::new(0), Err(ProblemError::Size(0))));
    let outside = Square::at(6, 0);
    assert_eq!(
        problem.clone().with_blocks([outside]),
        Err(ProblemError::OffBoard(outside, 6))
    );

    let path =
        std::env::temp_dir().join(format!("queens-released-api-{}.param", std::process::id()));
    std::fs::write(
        &path,
        "letting n = 6\nletting init = [[0,1]]\nletting blocks = [[3,3]]",
    )
    .unwrap();
    assert_eq!(read_problem(&path), Ok(problem));
    std::fs::write(&path, "n = 5\nnumdiags = 2\ndiags = [[0,1],[8,1]]").unwrap();
    let both = read_problem(path.to_str().unwrap()).unwrap();
    assert!(both.is_blocked(Square::at(0, 0)) && both.is_blocked(Square::at(4, 4)));
    std::fs::remove_file(&path).unwrap();
    let missing: InputError = read_problem(path).unwrap_err();
    assert!(missing.to_string().contains("queens-released-api"));
}

fn solutions(
    engine: &dyn Engine,
    n: usize,
    goal: Goal,
    most: usize,
) -> Result<Vec<Solution>, Error> {
    let mut found = Vec::new();
    let total = solve(
        engine,
        &Problem::new(n).unwrap(),
        goal,
        &Options::default(),
        |solution| {
            found.push(solution);
            if found.len() < most {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        },
    )?;
    assert!(goal == Goal::Count || total == found.len() as u64);
    Ok(found)
}

fn built_in_engines() {
    let (engines, six) = (Engines::default(), Problem::new(6).unwrap());
    let names: HashSet<&'static str> = engines.iter().map(|engine| engine.about().name()).collect();
    let counters = "recursive iterative board flags bitmask simd halves sat sat-cubes forward-checking \
                    first-fail dlx auto";
    for name in counters.split(' ') {
        assert_eq!(
            count(engines.get(name).unwrap(), &six, &Options::default()),
            Ok(4),
            "{name}"
        );
    }
    for name in ["min-conflicts", "construction"] {
        assert!(names.contains(name));
        assert_eq!(
            solutions(engines.get(name).unwrap(), 50, Goal::First, 9)
                .unwrap()
                .len(),
            1
        );
    }

    let auto = engines.get(" AUTO").unwrap();
    let first = &solutions(auto, 8, Goal::First, 9).unwrap()[0];
    assert_eq!(first.to_string(), "1 5 8 6 3 7 2 4");
    assert_eq!(
        (first.columns()[1], first.queens().nth(1)),
        (Col::from_index(4), Some(Square::at(1, 4)))
    );
    assert_eq!(serde_json::to_string(first).unwrap(), "[1,5,8,6,3,7,2,4]");
    assert_eq!(
        BTreeSet::from_iter(solutions(auto, 8, Goal::All, 100).unwrap()).len(),
        92
    );
    assert_eq!(solutions(auto, 8, Goal::All, 3).unwrap().len(), 3);
    assert_eq!(solutions(auto, 8, Goal::Count, 3), Ok(Vec::new()));
    let declined = solutions(engines.get("bitmask").unwrap(), 65, Goal::First, 1);
    assert!(matches!(declined, Err(Error::Unsupported(reason)) if reason.ends_with("can do it")));
}

fn encodings() {
    let names: Vec<&'static str> = Encoding::all().clone().map(Encoding::name).collect();
    for name in [
        "pairwise",
        "sequential",
        "binary",
        "commander",
        "product",
        "bimander",
    ] {
        let mut options = Options::default();
        options.encoding = Some(name.parse().unwrap());
        (options.threads, options.seed) = (NonZeroUsize::new(2).unwrap(), Some(1_u64));
        assert!(names.contains(&name));
        assert_eq!(
            count(
                Engines::default().get("sat").unwrap(),
                &Problem::new(5).unwrap(),
                &options
            ),
            Ok(10)
        );
    }
    assert_eq!(format!("{:?}", Encoding::default()), "pairwise");
    let unknown: UnknownEncoding = "no such".parse::<Encoding>().unwrap_err();
    assert!(unknown.to_string().contains("pairwise"));
}

fn own_engines() {
    let (four, options) = (Problem::new(4).unwrap(), Options::default());
    assert_eq!(count(&Four, &four, &options), Ok(2));
    assert_eq!(solutions(&Four, 4, Goal::All, 9).unwrap().len(), 2);
    assert_eq!(
        solutions(&Four, 4, Goal::First, 9).unwrap()[0].to_string(),
        "2 4 1 3"
    );
    assert_eq!(
        solutions(&Four, 3, Goal::First, 9),
        Err(Error::GaveUp("too small".to_owned()))
    );
    for n in [1, 5] {
        assert!(matches!(
            solutions(&Four, n, Goal::First, 9),
            Err(Error::Unsupported(_))
        ));
    }
    for name in ["auto", "sat", "recursive", "simd"] {
        let wrapper = Wrapper(name, Engines::default());
        assert_eq!(count(&wrapper, &four, &options), Ok(2));
        assert_eq!(solutions(&wrapper, 6, Goal::All, 9).unwrap().len(), 4);
    }
    let replaced = Engines::default().with(Diagonal);
    assert_eq!(replaced.iter().count(), Engines::default().iter().count());
    assert!(matches!(
        solutions(replaced.get("dlx").unwrap(), 4, Goal::First, 1),
        Err(Error::Failed(_))
    ));
}

fn the_command_line() {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command
        .env(AS_QUEENS, "1")
        .args(["compare", "4", "--engine", "four,sat", "--runs", "1"]);
    let output = command.output().unwrap();
    let table = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && table.contains("four") && table.contains("agree"),
        "{output:?}"
    );
}

const AS_QUEENS: &str = "QUEENS_RELEASED_API";

fn main() -> ExitCode {
    if std::env::var_os(AS_QUEENS).is_some() {
        return run_cli(Engines::default().with(Four));
    }
    let tests: [(&str, fn()); 7] = [
        ("traits", traits),
        ("squares", squares),
        ("problems", problems),
        ("built_in_engines", built_in_engines),
        ("encodings", encodings),
        ("own_engines", own_engines),
        ("the_command_line", the_command_line),
    ];
    let trial = |(name, test): (&str, fn())| {
        libtest_mimic::Trial::test(name, move || {
            test();
            Ok(())
        })
    };
    libtest_mimic::run(
        &libtest_mimic::Arguments::from_args(),
        tests.map(trial).into(),
    )
    .exit_code()
}
