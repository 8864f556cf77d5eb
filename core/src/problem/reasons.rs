//! Words for what a rule forbids, in terms of things that are visible on the board.

use itertools::Itertools;

use super::{Direction, Geometry, Piece, Rule, Shape, Square};
use crate::words::{counted, enumerated};

impl Rule {
    /// How a square relates to another square of the same group, as in "(2,2) is next to (1,1)".
    pub fn relation(&self) -> String {
        match self.shape {
            Shape::Line(Direction::Row) => "in the same row as".to_owned(),
            Shape::Line(Direction::Column) => "in the same column as".to_owned(),
            Shape::Line(_) => "on the same diagonal as".to_owned(),
            Shape::Region => "in the same region as".to_owned(),
            Shape::Touching | Shape::Window(1..=2, 1..=2) | Shape::Leap(0..=1, 1) => {
                "next to".to_owned()
            }
            Shape::Leap(1, 2) => "a knight's move from".to_owned(),
            Shape::Leap(a, b) => format!("a leap of {a} by {b} from"),
            Shape::Window(..) | Shape::Reach(_) | Shape::Board | Shape::List(_) => {
                format!("{} with", self.in_a_group())
            }
        }
    }

    /// Says that a square is in a group that has no room left, as in "(2,2) is in a row that
    /// already has 2 stars".
    pub fn in_a_full_group(&self, piece: Piece) -> String {
        match self.at_most {
            0 => format!("{} that must stay empty", self.in_a_group()),
            most => format!(
                "{} that already has {}",
                self.in_a_group(),
                counted(most, piece.name())
            ),
        }
    }

    fn in_a_group(&self) -> String {
        match self.shape {
            Shape::Line(direction) if direction.is_diagonal() => "on a diagonal".to_owned(),
            Shape::Window(height, width) => format!("in a window of {height} by {width}"),
            Shape::Leap(..) => "in a pair of squares".to_owned(),
            Shape::Reach(piece) => format!("in the reach of one {}", piece.name()),
            Shape::Board => "on a board".to_owned(),
            Shape::List(_) => "in a list of squares".to_owned(),
            _ => format!("in a {}", self.shape.word()),
        }
    }

    /// The upper bound as a clause, such as "no star may be next to another".
    pub fn prohibition(&self, piece: Piece) -> String {
        let words = match self.at_most {
            1 => format!("no {} may be {} another", piece.name(), self.relation()),
            _ => format!("there may be {}", self.upper_bound_in_words(piece)),
        };
        words + &self.citation()
    }

    fn upper_bound_in_words(&self, piece: Piece) -> String {
        Rule {
            is_named: false,
            ..self.clone()
        }
        .upper_bound(piece)
    }

    /// The name of the rule in brackets, if the user named it or if its groups have no names of
    /// their own.
    pub fn citation(&self) -> String {
        if self.is_named || matches!(self.shape, Shape::List(_)) {
            format!(" (rule '{}')", self.name)
        } else {
            String::new()
        }
    }

    /// Whether it says that every square must be occupied or attacked.
    pub fn is_cover(&self) -> bool {
        matches!(self.shape, Shape::Reach(_)) && self.at_least == 1
    }

    /// Whether its groups are just neighbouring squares, which have no name that a player could
    /// see.
    fn is_local(&self) -> bool {
        self.at_most == 1
            && matches!(
                self.shape,
                Shape::Touching | Shape::Window(1..=2, 1..=2) | Shape::Leap(..)
            )
    }
}

impl Geometry {
    /// Says why the square cannot have a piece in addition to `pieces`, as the words that follow
    /// "it is". Returns `None` if it can.
    pub fn reason_against(&self, square: Square, pieces: &[Square]) -> Option<String> {
        let rule = self.rule_against(square, pieces)?;
        let piece = self.rules.piece();
        let shares_a_group = |other: &&Square| {
            let mut is_shared = false;
            self.groups_through(&rule.shape, square, |own| {
                self.groups_through(&rule.shape, **other, |group| is_shared |= group == own);
            });
            is_shared
        };
        let words = match pieces
            .iter()
            .filter(|_| rule.at_most == 1)
            .find(shares_a_group)
        {
            Some(other) => format!("{} the {} on {other}", rule.relation(), piece.name()),
            None => rule.in_a_full_group(piece),
        };
        Some(words + &rule.citation())
    }

    /// Says that a group has too many pieces. `crowd` lists those pieces.
    pub(super) fn too_many(&self, rule: &Rule, group: usize, crowd: &[Square]) -> String {
        let piece = self.rules.piece().name();
        let words = match crowd {
            [first, others @ ..] if rule.is_local() => {
                format!(
                    "the {piece} on {first} is {} the {} on {}",
                    rule.relation(),
                    crate::words::noun_for(others.len(), piece),
                    enumerated(others)
                )
            }
            _ => {
                let squares = if crowd.len() <= 4 {
                    format!(", on {}", enumerated(crowd))
                } else {
                    String::new()
                };
                format!(
                    "{} has {}{squares}, but may have at most {}",
                    self.name_of(rule, group),
                    counted(crowd.len(), piece),
                    rule.at_most
                )
            }
        };
        words + &rule.citation()
    }

    /// Says that a group has too few pieces.
    pub(super) fn too_few(&self, rule: &Rule, group: usize, held: usize) -> String {
        let piece = self.rules.piece().name();
        let words = match held {
            0 if rule.is_cover() => format!("{} is not covered", self.size.square_at(group)),
            0 if rule.at_least == 1 => format!("{} has no {piece}", self.name_of(rule, group)),
            _ => format!(
                "{} has {}, but needs {}",
                self.name_of(rule, group),
                counted(held, piece),
                rule.at_least
            ),
        };
        words + &rule.citation()
    }

    /// Says that these groups cannot all get the pieces that they need.
    pub fn cannot_all_be_served(&self, groups: &[(&Rule, usize)]) -> String {
        let piece = self.rules.piece().name();
        let are_covers = groups.iter().all(|(rule, _)| rule.is_cover());
        let name = |&(rule, group): &(&Rule, usize)| {
            if are_covers {
                self.size.square_at(group).to_string()
            } else {
                self.name_of(rule, group) + &rule.citation()
            }
        };
        let all = ["", "", " both"].get(groups.len()).unwrap_or(&" all");
        let need = match groups
            .iter()
            .map(|(rule, _)| rule.at_least)
            .all_equal_value()
        {
            _ if are_covers => "be covered".to_owned(),
            Ok(1) => format!("have a {piece}"),
            Ok(pieces) => format!("have {}", counted(pieces, piece)),
            Err(_) => format!("have enough {piece}s"),
        };
        format!("{} cannot{all} {need}", enumerated(groups.iter().map(name)))
    }
}
