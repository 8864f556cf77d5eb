//! One rule: a bound on the number of pieces in each of some groups of squares.

use crate::problem::{Direction, Square};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// The rule's name. It is unique, except that the two directions of `diagonal` share one.
    pub name: String,
    /// Whether the name is the user's.
    pub(crate) is_named: bool,
    pub shape: Shape,
    pub at_least: usize,
    /// [`Self::UNBOUNDED`] if there is no such bound.
    pub at_most: usize,
    /// The rule's line in its file.
    pub line: usize,
}

/// Which sets of squares are a rule's groups.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Line(Direction),
    /// Two squares that are this many rows and columns apart, or columns and rows. The smaller
    /// number comes first.
    Leap(usize, usize),
    /// A block with this many rows and columns.
    Window(usize, usize),
    /// Squares that all touch each other: a 2 by 2 window, or two neighbours on a board of one row
    /// or column.
    Touching,
    /// A square, and all squares that the piece would attack from there.
    Reach(Piece),
    Region,
    Board,
    /// The listed squares, in ascending order and without repeats.
    List(Vec<Square>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    Queen,
    Rook,
    Bishop,
    Knight,
    King,
    /// A star has no moves. It only changes the drawing.
    Star,
}

impl Piece {
    pub(crate) const ALL: [Piece; 6] = [
        Self::Queen,
        Self::Rook,
        Self::Bishop,
        Self::Knight,
        Self::King,
        Self::Star,
    ];

    pub fn name(self) -> &'static str {
        ["queen", "rook", "bishop", "knight", "king", "star"][self as usize]
    }

    /// The piece's symbol on a drawn board.
    pub(crate) fn sign(self) -> char {
        ['Q', 'R', 'B', 'N', 'K', '*'][self as usize]
    }

    /// The directions in which the piece moves any distance.
    pub(crate) fn directions(self) -> &'static [Direction] {
        match self {
            Self::Queen => &Direction::ALL,
            Self::Rook => &Direction::ALL[..2],
            Self::Bishop => &Direction::ALL[2..],
            Self::Knight | Self::King | Self::Star => &[],
        }
    }

    /// The groups that hold at most one such piece if no two attack each other. Each kind of group
    /// comes with the name of the rule that states it.
    pub(super) fn attacks(self) -> Vec<(&'static str, Vec<Shape>)> {
        let row = ("row", vec![Shape::ROW]);
        let column = ("column", vec![Shape::COLUMN]);
        let diagonal = ("diagonal", Shape::DIAGONALS.to_vec());
        match self {
            Self::Queen => vec![row, column, diagonal],
            Self::Rook => vec![row, column],
            Self::Bishop => vec![diagonal],
            Self::Knight => vec![("leap", vec![Shape::Leap(1, 2)])],
            Self::King => vec![("window", vec![Shape::Touching])],
            Self::Star => Vec::new(),
        }
    }

    /// Whether groups of this shape follow some move of the piece.
    pub(super) fn moves_along(self, shape: &Shape) -> bool {
        match *shape {
            Shape::Line(direction) => self.directions().contains(&direction),
            Shape::Leap(a, b) => self.leaps().contains(&(a, b)),
            Shape::Window(..) | Shape::Touching => self == Self::King,
            Shape::Reach(piece) => piece == self,
            Shape::Region | Shape::Board | Shape::List(_) => false,
        }
    }

    /// Its single jumps, as in [`Shape::Leap`].
    pub(crate) fn leaps(self) -> &'static [(usize, usize)] {
        match self {
            Self::Knight => &[(1, 2)],
            Self::King => &[(0, 1), (1, 1)],
            _ => &[],
        }
    }
}

impl Shape {
    pub const ROW: Shape = Shape::Line(Direction::Row);
    pub(crate) const COLUMN: Shape = Shape::Line(Direction::Column);
    pub(super) const DIAGONALS: [Shape; 2] = [
        Shape::Line(Direction::Falling),
        Shape::Line(Direction::Rising),
    ];

    /// One word for the shape, which is a valid name in every export language.
    pub(crate) fn word(&self) -> &'static str {
        match self {
            Self::Line(direction) => ["row", "column", "falling", "rising"][*direction as usize],
            Self::Leap(..) => "leap",
            Self::Window(..) | Self::Touching => "window",
            Self::Reach(_) => "reach",
            Self::Region => "region",
            Self::Board => "board",
            Self::List(_) => "list",
        }
    }

    /// Whether each square, other than a wall, is in exactly one group.
    pub fn is_partition(&self) -> bool {
        matches!(self, Self::Line(_) | Self::Region | Self::Board)
    }

    /// The end of a phrase that starts with "one queen".
    fn place(&self) -> String {
        match self {
            Self::Line(Direction::Falling) => "on each falling diagonal (\\)".to_owned(),
            Self::Line(Direction::Rising) => "on each rising diagonal (/)".to_owned(),
            Self::Line(_) | Self::Region => format!("in each {}", self.word()),
            Self::Leap(a, b) => format!("on each two squares a leap of [{a}, {b}] apart"),
            Self::Window(height, width) => format!("in each window of {height} by {width}"),
            Self::Touching => Self::Window(2, 2).place(),
            Self::Reach(piece) => format!("within a {}'s reach of each square", piece.name()),
            Self::Board => "on the board".to_owned(),
            Self::List(_) => "on the listed squares".to_owned(),
        }
    }
}

impl Rule {
    pub const UNBOUNDED: usize = usize::MAX;

    /// Creates a rule that does not come from a file.
    pub(crate) fn new(shape: Shape, at_least: usize, at_most: usize) -> Self {
        Self {
            name: String::new(),
            is_named: false,
            shape,
            at_least,
            at_most,
            line: 0,
        }
    }

    /// Whether a formula needs a cardinality encoding for this rule, because a bound is above one.
    pub(crate) fn needs_cardinality(&self) -> bool {
        self.at_least > 1 || (2..Self::UNBOUNDED).contains(&self.at_most)
    }

    /// "at least one queen in each row".
    pub fn lower_bound(&self, piece: Piece) -> String {
        self.phrase("at least", self.at_least, piece, &self.shape.place())
    }

    /// "at most one queen in each row".
    pub fn upper_bound(&self, piece: Piece) -> String {
        self.phrase("at most", self.at_most, piece, &self.shape.place())
    }

    /// Returns a phrase such as "exactly one queen in each row". `place`, if given, replaces "in
    /// each row".
    pub fn bounds(&self, piece: Piece, place: Option<&str>) -> String {
        let (relation, number) = match (self.at_least, self.at_most) {
            (least, Self::UNBOUNDED) => ("at least".to_owned(), least),
            (least, most) if least == most => ("exactly".to_owned(), most),
            (0, most) => ("at most".to_owned(), most),
            (least, most) => (format!("from {least} to"), most),
        };
        self.phrase(
            &relation,
            number,
            piece,
            place.unwrap_or(&self.shape.place()),
        )
    }

    fn phrase(&self, relation: &str, number: usize, piece: Piece, place: &str) -> String {
        let pieces = match number {
            1 => format!("one {}", piece.name()),
            _ => format!("{number} {}s", piece.name()),
        };
        if self.is_named {
            format!("{relation} {pieces} {place} ({})", self.name)
        } else {
            format!("{relation} {pieces} {place}")
        }
    }
}
