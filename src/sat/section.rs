//! The groups that a formula's clauses come in.

use std::fmt;

use crate::problem::{Direction, Fault};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Section {
    Givens,
    Contradiction(Fault),
    RuledOut,
    AtLeastOne(Direction),
    AtMostOne(Direction),
    Supports,
    Ladders(Direction),
    Range,
    Attacks,
    Channel(Direction),
    SymmetryBreaking,
    Foreign,
    Blocking,
}

impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Givens => write!(f, "given queens"),
            Self::Contradiction(fault) => write!(f, "the given queens break a rule: {fault}"),
            Self::RuledOut => write!(f, "squares that are blocked, or attacked by a given queen"),
            Self::AtLeastOne(direction) => write!(f, "at least one queen {}", on_each(direction)),
            Self::AtMostOne(direction) => write!(f, "at most one queen {}", on_each(direction)),
            Self::Supports => write!(f, "a queen implies a safe square in each other row"),
            Self::Ladders(direction) => {
                write!(
                    f,
                    "a ladder {}: past one column is past the one before",
                    on_each(direction)
                )
            }
            Self::Range => write!(f, "no row has a column past the last"),
            Self::Attacks => write!(f, "no two queens attack each other"),
            Self::Channel(direction) => {
                write!(
                    f,
                    "a ladder {}, which turns at its queen",
                    on_each(direction)
                )
            }
            Self::SymmetryBreaking => {
                write!(
                    f,
                    "symmetry breaking: the board comes no later than one of its images"
                )
            }
            Self::Foreign => write!(f, "another program's encoding"),
            Self::Blocking => write!(f, "one blocking clause for each solution"),
        }
    }
}

fn on_each(direction: Direction) -> &'static str {
    match direction {
        Direction::Row => "in each row",
        Direction::Column => "in each column",
        Direction::Falling => "on each falling diagonal (\\)",
        Direction::Rising => "on each rising diagonal (/)",
    }
}
