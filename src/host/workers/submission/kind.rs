//! The kinds of submission, and the usual command for each.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::host::files::extension_among;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum SubmissionKind {
    MiniZinc,
    Clingo,
    Smt,
    Cnf,
    Python,
    /// An executable, or any file that the user gives a command for.
    Program,
}

/// In a command, this stands for the submission.
pub(crate) const FILE: &str = "{file}";

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Each kind with its extensions, the names of its solvers, and its usual command.
const KINDS: [(SubmissionKind, &str, &[&str], &[&str]); 5] = [
    // Some builds of Gecode fail on `globals.mzn` with their own library.
    (
        SubmissionKind::MiniZinc,
        "mzn",
        &["minizinc"],
        &["minizinc", "--solver", "gecode", "-G", "std", FILE],
    ),
    (
        SubmissionKind::Clingo,
        "lp asp",
        &["clingo"],
        &["clingo", FILE],
    ),
    (
        SubmissionKind::Smt,
        "smt2 smt",
        &["z3", "cvc5"],
        &["z3", FILE],
    ),
    (SubmissionKind::Cnf, "cnf dimacs gz", &[], &[]),
    (
        SubmissionKind::Python,
        "py",
        &[],
        &[PYTHON, "-B", FILE, "{n}"],
    ),
];

impl SubmissionKind {
    /// The kind of a file and its command. If the user's command names a known solver, the file is
    /// a model for it. If the boards include rectangles, the usual command of a program passes the
    /// number of columns too.
    pub(crate) fn of(
        file: &Path,
        run: Option<&[String]>,
        has_rectangles: bool,
    ) -> Option<(Self, Vec<String>)> {
        if let Some(words) = run {
            let program = Path::new(words.first()?).file_stem()?.to_str()?;
            let known = KINDS
                .iter()
                .find(|(_, _, solvers, _)| solvers.contains(&program));
            return Some((
                known.map_or(Self::Program, |&(kind, ..)| kind),
                words.to_vec(),
            ));
        }
        let known = KINDS
            .iter()
            .find(|(_, extensions, ..)| extension_among(file, extensions).is_some());
        let (kind, command) = match known {
            Some(&(kind, _, _, command)) => (kind, command),
            None if is_executable(file) => (Self::Program, &[FILE, "{n}"][..]),
            None => return None,
        };
        let width = (has_rectangles && kind.is_program()).then_some(&"{width}");
        Some((
            kind,
            command
                .iter()
                .chain(width)
                .map(|&word| word.to_owned())
                .collect(),
        ))
    }

    pub(crate) fn is_program(self) -> bool {
        matches!(self, Self::Python | Self::Program)
    }

    /// The name and the text of a correct submission for n = 1. It shows whether the solver works.
    pub(crate) fn sample(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::MiniZinc => Some((
                "one.mzn",
                "include \"globals.mzn\"; int: n; array[1..n] of var 1..n: q; constraint alldifferent(q);",
            )),
            Self::Clingo => Some(("one.lp", "1 { queen(1..n,1..n) } 1.")),
            Self::Smt => Some(("one.smt2", "(declare-const q1 Int) (assert (= q1 1))")),
            Self::Python => Some(("one.py", "print('(1,1)')")),
            Self::Cnf | Self::Program => None,
        }
    }
}

pub(super) fn is_executable(file: &Path) -> bool {
    #[cfg(unix)]
    return file.metadata().is_ok_and(|metadata| {
        metadata.is_file()
            && std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 != 0
    });
    #[cfg(not(unix))]
    extension_among(file, "exe").is_some()
}
