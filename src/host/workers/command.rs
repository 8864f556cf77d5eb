//! Other programs' command lines.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use sha2::{Digest, Sha256};

use super::known::{Counting, Flag, KNOWN, Known, NUMBER, RESULT, UNKNOWN};
use crate::formats::language;
use crate::problem::short_digest;

/// A program and its arguments. Create one by parsing text. The text is split into words as a shell
/// would split it, but it is never passed to a shell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SolverCommand {
    pub(crate) text: String,
    pub(super) program: String,
    pub(super) arguments: Vec<String>,
}

/// The error for a text that is not a valid command line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadCommand(&'static str);

impl FromStr for SolverCommand {
    type Err = BadCommand;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // A path with spaces or backslashes needs no quotes if it is the whole command.
        let words = if Path::new(text).is_file() {
            Some(vec![text.to_owned()])
        } else {
            split(text, cfg!(windows))
        };
        let mut words = words
            .ok_or(BadCommand("a quote is not closed; close it"))?
            .into_iter();
        let program = words.next().ok_or(BadCommand(
            "the command is empty; name a program, such as cadical",
        ))?;
        Ok(Self {
            text: text.to_owned(),
            program,
            arguments: words.collect(),
        })
    }
}

/// On Windows a backslash is part of a path, and escapes nothing.
fn split(text: &str, keeps_backslashes: bool) -> Option<Vec<String>> {
    let stand_in = if keeps_backslashes { "\0" } else { "\\" };
    let words = shlex::split(&text.replace('\\', stand_in))?;
    Some(
        words
            .iter()
            .map(|word| word.replace(stand_in, "\\"))
            .collect(),
    )
}

/// What a solver's run is for.
#[derive(Clone, Copy)]
pub(super) struct SolverTask {
    pub(super) lists: bool,
    pub(super) stats: bool,
}

impl SolverCommand {
    pub(super) fn of_words(words: &[String]) -> Self {
        Self {
            text: words.join(" "),
            program: words.first().cloned().unwrap_or_default(),
            arguments: words.iter().skip(1).cloned().collect(),
        }
    }

    /// Returns the command with absolute paths, so that it means the same in any folder.
    pub(super) fn anchored(&self) -> Self {
        let whole = |word: &str, is_path: bool| match std::path::absolute(word) {
            Ok(path) if is_path => path.display().to_string(),
            _ => word.to_owned(),
        };
        let has_folder = |word: &str| word.contains(std::path::is_separator);
        let argument = |word: &String| {
            let (flag, value) = word.split_at(word.find('=').map_or(0, |sign| sign + 1));
            let path = Path::new(value);
            let is_path =
                path.is_file() || has_folder(value) && path.parent().is_some_and(Path::is_dir);
            flag.to_owned() + &whole(value, is_path)
        };
        Self {
            text: self.text.clone(),
            program: whole(&self.program, has_folder(&self.program)),
            arguments: self.arguments.iter().map(argument).collect(),
        }
    }

    /// Returns a hash of each file that the command names, which detects changes to a script.
    pub(crate) fn file_digests(&self) -> impl Iterator<Item = (String, String)> {
        let words = std::iter::once(&self.program).chain(&self.arguments);
        words
            .filter(|word| Path::new(word).is_file())
            .filter_map(|word| {
                let digest = short_digest(Sha256::new_with_prefix(std::fs::read(word).ok()?));
                Some((word.clone(), digest))
            })
    }

    /// The languages whose placeholders occur in the command, in order.
    pub(super) fn languages(&self) -> Vec<&'static str> {
        let all = language::ALL
            .iter()
            .map(|language| language.extension)
            .chain(["cnf"]);
        let mut found = Vec::from_iter(
            all.filter_map(|name| Some((self.text.find(&format!("{{{name}}}"))?, name))),
        );
        found.sort_unstable();
        found.into_iter().map(|(_, name)| name).collect()
    }

    pub(super) fn has(&self, placeholder: &str) -> bool {
        self.arguments
            .iter()
            .any(|argument| argument.contains(placeholder))
    }

    /// Returns what is known about this solver. That applies only to the language that it usually
    /// reads.
    pub(super) fn known(&self) -> &'static Known {
        let name = Path::new(&self.program)
            .file_stem()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let asked = self.languages().first().copied();
        let is_it = |known: &&Known| {
            known.names.iter().any(|&own| name == own)
                && asked.is_none_or(|asked| asked == known.language)
        };
        KNOWN.iter().find(is_it).unwrap_or(&UNKNOWN)
    }

    /// The language in which the solver gets the problem.
    pub(super) fn language(&self) -> &'static str {
        self.languages()
            .first()
            .copied()
            .unwrap_or(self.known().language)
    }

    pub(crate) fn reads_clauses(&self) -> bool {
        self.language() == "cnf"
    }

    /// Returns the position at which the user has set the option, and the value that is joined to
    /// it.
    fn find(&self, flag: &Flag) -> Option<(usize, &str)> {
        let is_number = |word: &str| word.parse::<u64>().is_ok();
        self.arguments
            .iter()
            .enumerate()
            .find_map(|(position, word)| {
                let is_value = self.arguments[..position]
                    .last()
                    .is_some_and(|last| last.starts_with('-') && !last.contains('='));
                let rest = |&spelling: &&str| match word.strip_prefix(spelling) {
                    _ if spelling == NUMBER => {
                        (is_number(word) && !is_value).then_some(word.as_str())
                    }
                    Some(rest) if rest.is_empty() || spelling.len() == 2 && is_number(rest) => {
                        Some(rest)
                    }
                    rest => rest?.strip_prefix('='),
                };
                Some((position, flag.spellings.iter().find_map(rest)?))
            })
    }

    /// Returns the file that a solver writes its answer to, if it uses one: the user's file, or
    /// else `ours`.
    pub(super) fn result_file(&self, ours: &Path) -> Option<PathBuf> {
        let known = self.known();
        let Some(flag) = known.needs.iter().find(|flag| flag.value == Some(RESULT)) else {
            return known.last.contains(&RESULT).then(|| ours.to_owned());
        };
        Some(match self.find(flag) {
            Some((position, "")) => self.arguments.get(position + 1)?.into(),
            Some((_, joined)) => joined.into(),
            None => ours.to_owned(),
        })
    }

    /// Returns a solver's arguments: the user's arguments, the options that the solver needs, and
    /// the input file, which is written as `{}`.
    pub(super) fn as_solver(&self, purpose: SolverTask) -> Vec<String> {
        let known = self.known();
        let listing = match known.counting {
            Counting::Lists(flags) if purpose.lists => flags,
            _ => &[],
        };
        let flags = known
            .needs
            .iter()
            .chain(listing)
            .chain(known.statistics.iter().filter(|_| purpose.stats));
        let added = flags
            .filter(|flag| self.find(flag).is_none())
            .flat_map(|flag| flag.spellings[..1].iter().copied().chain(flag.value));
        let file = (!self.arguments.iter().any(|word| word == "{}") && self.languages().is_empty())
            .then_some("{}");
        // CBC acts on its words one by one, so a second `solve` would be timed too.
        let last = known.last.iter().copied().filter(|&word| {
            word != "solve"
                || !self
                    .arguments
                    .iter()
                    .any(|own| own.trim_start_matches('-') == word)
        });
        let own = self.arguments.iter().map(String::as_str);
        if known.last.contains(&"solve") {
            file.into_iter()
                .chain(own)
                .chain(added)
                .chain(last)
                .map(str::to_owned)
                .collect()
        } else {
            own.chain(added)
                .chain(file)
                .chain(last)
                .map(str::to_owned)
                .collect()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_is_neither_dropped_nor_doubled() {
        let cases = [
            ("clasp", "-n 0 --parse-ext --project {}"),
            ("clasp --models=0", "--models=0 --parse-ext --project {}"),
            ("clingo 0", "0 {}"),
            ("clingo -n0 {asp}", "-n0 {asp}"),
            ("clingo -t 2", "-t 2 -n 0 {}"),
            (
                "minizinc --solver-time-limit 900",
                "--solver-time-limit 900 --solver gecode -a {}",
            ),
            (
                "minizinc --solver=chuffed --all-solutions",
                "--solver=chuffed --all-solutions {}",
            ),
            (
                "cryptominisat5 --verbstat 0",
                "--verbstat 0 --verb 0 --maxsol 2000000000 {}",
            ),
            ("/opt/Glucose.exe", "-model {}"),
            ("cbc sec 5 solve", "{} sec 5 solve solution {result}"),
            ("z3 -dimacs {cnf}", "-dimacs {cnf}"),
        ];
        for (text, arguments) in cases {
            let command: SolverCommand = text.parse().unwrap();
            assert_eq!(
                command
                    .as_solver(SolverTask {
                        lists: true,
                        stats: false
                    })
                    .join(" "),
                arguments
            );
        }
    }

    #[test]
    fn a_backslash_escapes_only_off_windows() {
        let line = r#"C:\tools\cadical.exe -q "D:\my runs\x.cnf""#;
        assert_eq!(
            split(line, true).unwrap(),
            [r"C:\tools\cadical.exe", "-q", r"D:\my runs\x.cnf"]
        );
        assert_eq!(split(r"my\ solver -q", false).unwrap(), ["my solver", "-q"]);
    }

    #[test]
    fn the_answer_is_read_from_the_file_that_the_user_names() {
        let file = |text: &str| {
            text.parse::<SolverCommand>()
                .unwrap()
                .result_file(Path::new("ours"))
        };
        assert_eq!(
            ["highs", "glpsol -o own", "cadical"].map(file),
            [Some("ours".into()), Some("own".into()), None]
        );
    }
}
