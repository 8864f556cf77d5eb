//! The input of a model: the rules, and their groups as lists of variables.

use super::sizes;
use crate::problem::{Group, OpenBoard, Piece, Rule, Shape};
use crate::sat::{BoundEncoder, Cnf, Lit, Numbering};

/// The open squares and their variables. On a plain board, all squares are open.
#[derive(Clone, Debug)]
pub(crate) struct NumberedBoard {
    pub(crate) open: OpenBoard,
    /// The numbering has every open square, and may have others.
    pub(crate) numbering: Numbering,
    pub(crate) bounds: BoundEncoder,
    /// See [`Choices::rows_only`](super::Choices::rows_only).
    pub(crate) rows_only: bool,
}

impl NumberedBoard {
    pub(super) fn rules(&self) -> &[Rule] {
        self.open.geometry.rules.list()
    }

    pub(super) fn piece(&self) -> Piece {
        self.open.geometry.rules.piece()
    }

    /// The rule's groups, as the variables of their open squares.
    pub(super) fn open_groups(&self, rule: &Rule) -> impl Iterator<Item = Group<Lit>> {
        let mut open = self.open.squares.iter().peekable();
        let numbered = self.numbering.squares().zip(self.numbering.all_literals());
        let literals = numbered.filter(move |(square, _)| open.next_if_eq(&square).is_some());
        self.open.groups(rule, literals.map(|(_, literal)| literal))
    }

    /// Like [`Self::open_groups`], but includes the squares that unit clauses rule out, as a person
    /// would write the formula.
    pub(super) fn whole_groups(&self, rule: &Rule) -> impl Iterator<Item = Group<Lit>> {
        let standing = self.open.standing();
        let has_others = self.numbering.len() > self.open.squares.len();
        let numbered = self.numbering.squares().zip(self.numbering.all_literals());
        let empty = numbered
            .filter(move |(square, _)| !has_others || standing.binary_search(square).is_err());
        self.open.geometry.groups(rule, empty, standing)
    }

    /// Whether `--rows-only` drops this rule's lower bound. It does so only if the bound follows
    /// from the other rules.
    pub(super) fn leaves_out(&self, rule: &Rule) -> bool {
        let rules = &self.open.geometry.rules;
        self.rows_only
            && self.open.geometry.is_regular()
            && rule.shape == Shape::COLUMN
            && rules.bounds_on(&Shape::ROW).0 >= rule.at_most
    }

    /// Adds a clause for every two open squares that conflict, except for squares in the same row.
    pub(super) fn forbid_clashes(&self, cnf: &mut Cnf<'_>) {
        cnf.section(|| format!("no two {}s attack each other", self.piece().name()));
        for rule in self.rules().iter().filter(|rule| rule.shape != Shape::ROW) {
            for Group { members, .. } in self.open.groups(rule, self.open.squares.iter().copied()) {
                cnf.part(
                    || sizes::pairs(members.len()),
                    |cnf| {
                        for (position, &first) in members.iter().enumerate() {
                            for &second in &members[position + 1..] {
                                cnf.clause(&self.numbering.forbidding([first, second]));
                            }
                        }
                    },
                );
            }
        }
    }

    /// The number of rows that have variables.
    pub(super) fn numbered_rows(&self) -> usize {
        self.numbering.len() / self.width()
    }

    /// The number of columns.
    pub(super) fn width(&self) -> usize {
        self.open.geometry.size.cols
    }
}
