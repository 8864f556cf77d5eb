//! The bounds that a formula must enforce: the lower and the upper bound of each rule.

use crate::problem::{self, Direction, Rules, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    AtLeast,
    AtMost,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bound<'a> {
    pub(crate) rule: &'a problem::Rule,
    pub(crate) side: Side,
}

impl Bound<'_> {
    /// Lists the bounds rule by rule, with the lower bound first. For `queens`, these are the six
    /// variants of [`Rule`], in order.
    pub(crate) fn all(rules: &Rules) -> impl Iterator<Item = Bound<'_>> {
        rules.list().iter().flat_map(|rule| {
            let sides = [
                (Side::AtLeast, rule.at_least > 0),
                (Side::AtMost, rule.at_most != problem::Rule::UNBOUNDED),
            ];
            sides
                .into_iter()
                .filter(|&(_, is_there)| is_there)
                .map(move |(side, _)| Bound { rule, side })
        })
    }

    pub(super) fn value(self) -> usize {
        match self.side {
            Side::AtLeast => self.rule.at_least,
            Side::AtMost => self.rule.at_most,
        }
    }

    pub(crate) fn words(self, rules: &Rules) -> String {
        match self.side {
            Side::AtLeast => self.rule.lower_bound(rules.piece()),
            Side::AtMost => self.rule.upper_bound(rules.piece()),
        }
    }
}

/// One of the rules of N-queens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// Each row has a queen.
    RowAtLeastOne,
    /// No row has two queens.
    RowAtMostOne,
    /// Each column has a queen.
    ColumnAtLeastOne,
    /// No column has two queens.
    ColumnAtMostOne,
    /// No diagonal from top left to bottom right has two queens.
    FallingDiagonals,
    /// No diagonal from bottom left to top right has two queens.
    RisingDiagonals,
}

impl Rule {
    pub(super) fn is(self, bound: Bound<'_>) -> bool {
        let (direction, side) = match self {
            Self::RowAtLeastOne => (Direction::Row, Side::AtLeast),
            Self::RowAtMostOne => (Direction::Row, Side::AtMost),
            Self::ColumnAtLeastOne => (Direction::Column, Side::AtLeast),
            Self::ColumnAtMostOne => (Direction::Column, Side::AtMost),
            Self::FallingDiagonals => (Direction::Falling, Side::AtMost),
            Self::RisingDiagonals => (Direction::Rising, Side::AtMost),
        };
        bound.rule.shape == Shape::Line(direction) && (bound.side, bound.value()) == (side, 1)
    }
}
