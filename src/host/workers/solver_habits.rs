//! Other solvers' command lines, and what each well-known one needs to be told.

use std::ffi::OsString;
use std::path::Path;
use std::str::FromStr;

use crate::formats::dimacs_writer::Projection;

/// A program and its arguments. It is split as a shell would split it, but no shell ever sees it.
/// Parse one from text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SolverCommand {
    pub(crate) text: String,
    pub(super) program: String,
    arguments: Vec<String>,
}

/// The text is no command line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadCommand(&'static str);

impl FromStr for SolverCommand {
    type Err = BadCommand;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // A path with spaces or backslashes needs no quotes if it is all there is.
        let words = if Path::new(text).is_file() { Some(vec![text.to_owned()]) } else { shlex::split(text) };
        let mut words = words.ok_or(BadCommand("a quote is not closed"))?.into_iter();
        let program = words.next().ok_or(BadCommand("name a program, such as cadical"))?;
        Ok(Self { text: text.to_owned(), program, arguments: words.collect() })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Habit {
    /// Prints one model, as in the SAT competitions. CaDiCaL is one such.
    Standard,
    /// Writes its model to a second file.
    Minisat,
    /// Enumerates, but cannot project on the board.
    Picosat,
    Cryptominisat,
    Clasp,
    /// Reads the constraint model, not clauses.
    Minizinc,
}

impl SolverCommand {
    pub(super) fn habit(&self) -> Habit {
        match Path::new(&self.program).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default() {
            "minisat" | "minisat2" => Habit::Minisat,
            "picosat" => Habit::Picosat,
            "cryptominisat" | "cryptominisat5" => Habit::Cryptominisat,
            "clasp" => Habit::Clasp,
            "minizinc" => Habit::Minizinc,
            _ => Habit::Standard,
        }
    }

    pub(super) fn projection(&self) -> Projection {
        match self.habit() {
            Habit::Cryptominisat => Projection::Ind,
            Habit::Clasp => Projection::Clasp,
            _ => Projection::None,
        }
    }

    pub(crate) fn reads_clauses(&self) -> bool {
        self.habit() != Habit::Minizinc
    }

    /// The user's arguments, those that the solver needs, and the files. `{}` stands for the model's.
    pub(super) fn arguments(&self, enumerate: bool, model: &Path, result: &Path) -> Vec<OsString> {
        let needed: &[&[&str]] = match (self.habit(), enumerate) {
            (Habit::Picosat, true) => &[&["--all"]],
            (Habit::Cryptominisat, true) => &[&["--verb", "0"], &["--maxsol", "2000000000"]],
            (Habit::Cryptominisat, false) => &[&["--verb", "0"]],
            (Habit::Clasp, true) => &[&["-n", "0"], &["--parse-ext"], &["--project"]],
            (Habit::Minizinc, true) => &[&["--solver", "gecode"], &["-a"]],
            (Habit::Minizinc, false) => &[&["--solver", "gecode"]],
            _ => &[],
        };
        let is_given = |flag: &str| self.arguments.iter().any(|argument| argument.starts_with(flag));
        let needed = needed
            .iter()
            .filter(|option| !is_given(option[0]))
            .flat_map(|option| option.iter().map(OsString::from));
        let own = self
            .arguments
            .iter()
            .map(|argument| if argument == "{}" { model.into() } else { argument.into() });
        let model = (!self.arguments.iter().any(|argument| argument == "{}")).then(|| model.into());
        own.chain(needed)
            .chain(model)
            .chain((self.habit() == Habit::Minisat).then(|| result.into()))
            .collect()
    }
}
