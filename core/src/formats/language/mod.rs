//! Writes the problem in the languages of solvers other than SAT solvers. To add a language, write
//! its file and list it below.

mod asp;
mod asp_rules;
pub mod data;
mod linear;
mod lp;
mod minizinc;
mod minizinc_squares;
mod opb;
mod pattern;
mod smt;

use std::io::{self, Write};

use itertools::Itertools;

pub use linear::numbered_squares;
pub use opb::OPB24;

use crate::problem::{Problem, Rule, Solution, Square};
use pattern::Pattern;

pub const ALL: &[&Language] = &[
    &minizinc::LANGUAGE,
    &lp::LANGUAGE,
    &opb::LANGUAGE,
    &asp::LANGUAGE,
    &smt::LANGUAGE,
];

/// The largest size for which a model lists the squares. For a compact model, this limits the open
/// rows.
const MAX_WIDTH: usize = 5_000;

/// A solver's input language other than DIMACS.
///
/// ```
/// let (lp, mut model) = (queens::Language::named("lp").ok_or("unknown")?, Vec::new());
/// lp.export(&queens::Problem::new(4)?, &mut model)?;
/// assert!(String::from_utf8(model)?.contains("row_1: q_1_1 + q_1_2 + q_1_3 + q_1_4 = 1"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Language {
    /// The file extension, which is also the placeholder in a command, as in `{mzn}`.
    #[doc(hidden)]
    pub extension: &'static str,
    pub name: &'static str,
    /// The name for `--format`. The next field is its line in the help.
    pub(crate) word: &'static str,
    #[doc(hidden)]
    pub summary: &'static str,
    pub(crate) breaks_symmetry: bool,
    /// Whether it has a variable for each square, so that a compact form is smaller.
    #[doc(hidden)]
    pub has_squares: bool,
    /// The writers of the textbook's model of N-queens, and of a model for any rules.
    write_queens: fn(&mut dyn Write, &Statement<'_>) -> io::Result<()>,
    write: fn(&mut dyn Write, &Statement<'_>) -> io::Result<()>,
}

/// What `export` writes: DIMACS, or another language.
#[derive(Clone, Copy)]
pub struct ExportFormat(pub Option<&'static Language>);

impl ExportFormat {
    pub const DIMACS: Self = Self(None);

    pub fn all() -> impl Iterator<Item = Self> {
        let languages = ALL
            .iter()
            .copied()
            .chain([&OPB24, &data::DZN, &data::FACTS]);
        std::iter::once(Self::DIMACS).chain(languages.map(|language| Self(Some(language))))
    }

    /// Finds a format by its name, or by the extension of its files.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|format| {
            [format.word(), format.extension()]
                .iter()
                .any(|own| own.eq_ignore_ascii_case(name))
        })
    }

    pub fn word(self) -> &'static str {
        self.0.map_or("dimacs", |language| language.word)
    }

    pub fn extension(self) -> &'static str {
        self.0.map_or("cnf", |language| language.extension)
    }
}

/// The problem to write, with the options for writing it.
pub struct Statement<'a> {
    pub problem: &'a Problem,
    /// Leave out the squares that are blocked, or attacked by a pre-placed queen.
    pub is_compact: bool,
    pub break_symmetry: bool,
    /// Solutions to rule out, so that a solver finds another.
    pub known: &'a [Solution],
}

impl Statement<'_> {
    /// "N-queens", or "Rules: torus".
    fn title(&self) -> String {
        if self.problem.is_default() {
            "N-queens".to_owned()
        } else {
            format!("Rules: {}", self.problem.rules().stored().title())
        }
    }

    fn piece(&self) -> &'static str {
        self.problem.rules().piece().name()
    }

    /// Returns a name for the rule that is valid in every language, such as `leap`, or `leap2` for
    /// a second such rule.
    fn identifier(&self, rule: &Rule) -> String {
        let earlier = self
            .problem
            .rules()
            .list()
            .iter()
            .take_while(|&other| !std::ptr::eq(other, rule));
        match earlier
            .filter(|other| other.shape.word() == rule.shape.word())
            .count()
        {
            0 => rule.shape.word().to_owned(),
            alike => format!("{}{}", rule.shape.word(), alike + 1),
        }
    }

    /// The name and the squares of each group of the rule that forbids anything.
    fn groups(&self, rule: &Rule) -> impl Iterator<Item = (String, Vec<Square>)> {
        let geometry = self.problem.geometry();
        let binding = geometry
            .whole_groups(rule)
            .filter(|group| group.is_binding());
        binding.map(move |group| (geometry.name_of(rule, group.number), group.members))
    }

    /// The rules whose groups follow no pattern, and have to be listed.
    fn rules_with_tables(&self) -> impl Iterator<Item = &Rule> {
        let rules = self.problem.rules().list().iter();
        rules.filter(|rule| {
            matches!(
                Pattern::of(&rule.shape, self.problem.geometry()),
                Pattern::Table
            )
        })
    }

    /// Each kind of square that the problem decides: a title, the squares, and whether they hold a
    /// piece.
    fn fixed_squares(&self) -> impl Iterator<Item = (String, Vec<Square>, bool)> {
        let problem = self.problem;
        let kinds = [
            (
                format!("Pre-placed {}s.", self.piece()),
                problem.queens().to_vec(),
                true,
            ),
            (
                "Blocked squares.".to_owned(),
                problem.blocked_squares().unique().collect(),
                false,
            ),
            (
                "Walls. They hold no piece, and belong to no group.".to_owned(),
                problem.walls().to_vec(),
                false,
            ),
        ];
        kinds
            .into_iter()
            .filter(|(_, squares, _)| !squares.is_empty())
    }
}

impl Language {
    /// Writes the problem as `export` does. If that is too large, the error is of the kind
    /// `InvalidInput`.
    pub fn export(&self, problem: &Problem, mut out: impl Write) -> io::Result<()> {
        let statement = Statement {
            problem,
            is_compact: false,
            break_symmetry: false,
            known: &[],
        };
        match self.unsupported_reason(&statement) {
            Some(cause) => Err(io::Error::new(io::ErrorKind::InvalidInput, cause)),
            None => self.write(&mut out, &statement),
        }
    }

    /// The language of `mzn`, `lp`, `opb`, `asp` or `smt2`.
    pub fn named(extension: &str) -> Option<&'static Language> {
        ALL.iter()
            .copied()
            .find(|language| language.extension == extension)
    }

    /// Returns the reason why the problem cannot be written in this language, if there is one.
    #[doc(hidden)]
    pub fn unsupported_reason(&self, statement: &Statement<'_>) -> Option<String> {
        let n = statement.problem.size().side();
        let open_rows = statement.problem.open_rows();
        if statement.break_symmetry && !self.breaks_symmetry {
            Some(format!(
                "the {} model does not support symmetry breaking; leave out --break-symmetry",
                self.name
            ))
        } else if self.has_squares && open_rows > MAX_WIDTH {
            Some(format!(
                "the {} model supports up to {MAX_WIDTH} rows without a pre-placed queen; use \
                 --format minizinc",
                self.name
            ))
        } else if self.has_squares && n > MAX_WIDTH && !statement.is_compact {
            Some(format!(
                "the {} model of a whole board supports sizes up to n = {MAX_WIDTH}; use --compact",
                self.name
            ))
        } else {
            None
        }
    }

    #[doc(hidden)]
    pub fn write(&self, out: &mut dyn Write, statement: &Statement<'_>) -> io::Result<()> {
        let write = if statement.problem.is_queens() {
            self.write_queens
        } else {
            self.write
        };
        write(out, statement).and_then(|()| out.flush())
    }
}
