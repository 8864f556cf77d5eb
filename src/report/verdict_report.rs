//! The explanation of a verdict, as a list of sentences and boards. A terminal shows it as text,
//! and a web page draws the boards.

use std::fmt;

use crate::formats::drawing;
use crate::problem::{Problem, Solution, Square};
use crate::words::wrapped;

pub(crate) struct VerdictReport<'a> {
    /// Whether the verdict is positive, or `None` if it is undecided.
    pub(super) is_good: Option<bool>,
    pub(super) parts: Vec<Part<'a>>,
}

pub(super) enum Part<'a> {
    /// The verdict itself, which a web page shows first.
    Verdict(String),
    Line(String),
    /// Text that is wrapped to the width of the terminal.
    Paragraph(String),
    /// Whole lines, whose spaces matter.
    Listing(String),
    /// A gap after one of several boards.
    Gap,
    Solution(&'a Problem, &'a Solution),
    /// A solution that only a page shows.
    Illustration(&'a Problem, &'a Solution),
    /// A board with any placement, and the pieces that break a rule.
    Board(&'a Problem, Vec<Square>, Vec<Square>),
}

impl<'a> VerdictReport<'a> {
    /// A board by itself.
    pub(crate) fn of_board(problem: &'a Problem, queens: Vec<Square>) -> Self {
        Self {
            is_good: None,
            parts: vec![Part::Board(problem, queens, Vec::new())],
        }
    }
}

impl fmt::Display for VerdictReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts.iter().try_for_each(|part| match part {
            Part::Verdict(text) | Part::Line(text) => writeln!(f, "{text}"),
            Part::Paragraph(text) => f.write_str(&wrapped(text)),
            Part::Listing(text) => f.write_str(text),
            Part::Gap => writeln!(f),
            Part::Illustration(..) => Ok(()),
            Part::Solution(problem, solution) => f.write_str(&solution.draw(problem)),
            Part::Board(problem, queens, blamed) => {
                f.write_str(&drawing::numbered(problem, queens, blamed))
            }
        })
    }
}
