//! How a submission is run, by its kind.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{clingo, minizinc, smt};
use crate::host::files::extension_among;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Kind {
    MiniZinc,
    Clingo,
    Smt,
    Cnf,
    Python,
    /// An executable, or anything with a command of the user's.
    Program,
}

/// How a submission learns its size.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Sizing {
    Parameter(String),
    /// It is written for one size, which its text may not tell.
    Fixed(Option<usize>),
}

pub(crate) const FILE: &str = "{file}";

/// The extensions of each kind, the names of its solvers, and its usual command.
const KINDS: [(Kind, &str, &[&str], &[&str]); 5] = [
    // Some builds of Gecode fail on `globals.mzn` with their own library.
    (
        Kind::MiniZinc,
        "mzn",
        &["minizinc"],
        &["minizinc", "--solver", "gecode", "-G", "std", FILE],
    ),
    (Kind::Clingo, "lp asp", &["clingo"], &["clingo", FILE]),
    (Kind::Smt, "smt2 smt", &["z3", "cvc5"], &["z3", FILE]),
    (Kind::Cnf, "cnf dimacs gz", &[], &[]),
    (
        Kind::Python,
        "py",
        &[],
        &[
            if cfg!(windows) { "python" } else { "python3" },
            "-B",
            FILE,
            "{n}",
        ],
    ),
];

impl Kind {
    /// The kind and the command. A user's command that names a known solver is still asked for all answers.
    pub(crate) fn of(file: &Path, run: Option<&[String]>) -> Option<(Self, Vec<String>)> {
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
            None => (
                is_executable(file).then_some(Self::Program)?,
                &[FILE, "{n}"][..],
            ),
        };
        Some((kind, command.iter().map(|&word| word.to_owned()).collect()))
    }

    pub(crate) fn is_model(self) -> bool {
        matches!(self, Self::MiniZinc | Self::Clingo | Self::Smt)
    }

    /// `text` is that of a model.
    pub(crate) fn size(self, text: &str) -> Sizing {
        match self {
            Self::MiniZinc => minizinc::size(text),
            Self::Clingo => clingo::size(text),
            Self::Smt => smt::size(text),
            Self::Cnf => Sizing::Fixed(None),
            Self::Python | Self::Program => Sizing::Parameter("n".to_owned()),
        }
    }

    /// The name and the text of a right submission for n = 1, which shows whether its solver works.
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

fn is_executable(file: &Path) -> bool {
    #[cfg(unix)]
    return file
        .metadata()
        .is_ok_and(|own| std::os::unix::fs::PermissionsExt::mode(&own.permissions()) & 0o111 != 0);
    #[cfg(not(unix))]
    extension_among(file, "exe").is_some()
}

/// The text of a model without its strings and comments: from `%` to the end of a line, or within `block`.
pub(super) fn code(mut text: &str, block: (&str, &str)) -> String {
    let mut code = String::new();
    while let Some(sign) = text.chars().next() {
        let end = match sign {
            _ if text.starts_with(block.0) => text.find(block.1).map(|end| end + block.1.len()),
            '%' => text.find('\n'),
            '"' => text
                .match_indices('"')
                .skip(1)
                .find(|&(end, _)| !text[..end].ends_with('\\'))
                .map(|(end, _)| end + 1),
            _ => {
                code.push(sign);
                text = &text[sign.len_utf8()..];
                continue;
            }
        };
        // As many spaces, so that a place in the code is the same place in the text.
        let end = end.unwrap_or(text.len());
        code.extend(std::iter::repeat_n(' ', end));
        text = &text[end..];
    }
    code
}

pub(super) fn is_in_name(sign: char) -> bool {
    sign.is_alphanumeric() || sign == '_'
}
