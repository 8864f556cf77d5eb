//! What is said of a verdict: sentences and boards, in order. A terminal gets them as text, a page drawn.

use std::fmt;

use crate::formats::drawing;
use crate::problem::{Problem, Solution, Square};
use crate::words::wrapped;

pub(crate) struct Account<'a> {
    /// Whether the verdict is good news; `None` if it is open.
    pub(super) is_good: Option<bool>,
    pub(super) parts: Vec<Part<'a>>,
}

pub(super) enum Part<'a> {
    /// The line that a page puts first.
    Verdict(String),
    Line(String),
    /// A terminal gets it in lines of its width.
    Paragraph(String),
    /// Whole lines, whose spaces matter.
    Listing(String),
    /// Ends what is said of one among many boards.
    Gap,
    Solution(&'a Problem, &'a Solution),
    /// A solution that only a page shows.
    Illustration(&'a Problem, &'a Solution),
    /// Any queens, and those of them that are to blame.
    Board(&'a Problem, Vec<Square>, Vec<Square>),
}

impl<'a> Account<'a> {
    /// A board by itself.
    pub(crate) fn of_board(problem: &'a Problem, queens: Vec<Square>) -> Self {
        Self {
            is_good: None,
            parts: vec![Part::Board(problem, queens, Vec::new())],
        }
    }
}

impl fmt::Display for Account<'_> {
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
