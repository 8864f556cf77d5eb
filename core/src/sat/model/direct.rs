//! The direct model has one variable for each square, which is true if a piece stands there. Each
//! group of each rule limits how many of its variables are true. For N-queens with the pairwise
//! encoding, the clauses are:
//!
//! ```text
//! x(r,1) or x(r,2) or ... or x(r,n)    for each row, and likewise for each column
//! not x(a) or not x(b)                 for each two squares of a row, a column or a diagonal
//! ```
//!
//! Size in that case: n^2 variables and about 5n^3/3 clauses. Source: Walsh, "SAT v CSP", 2000,
//! where it is called the direct encoding.

use super::board::NumberedBoard;
use super::kind::Model;
use crate::problem::Rule;
use crate::sat::Cnf;

pub(super) fn encode<'a>(
    rules: impl Iterator<Item = &'a Rule> + Clone,
    board: &NumberedBoard,
    cnf: &mut Cnf<'_>,
) {
    for rule in rules.clone() {
        if rule.at_least > 0 && !board.leaves_out(rule) {
            cnf.section(|| rule.lower_bound(board.piece()));
            for group in board.whole_groups(rule) {
                board.bounds.at_least(group.at_least, &group.members, cnf);
            }
        }
    }
    for rule in rules {
        if rule.at_most != Rule::UNBOUNDED {
            cnf.section(|| rule.upper_bound(board.piece()));
            for group in board.open_groups(rule) {
                board.bounds.at_most(group.at_most, &group.members, cnf);
            }
        }
    }
}

pub(super) const MODEL: Model = Model {
    name: "direct",
    summary: "A variable for each square. Each rule limits the true variables in its groups.",
    code: None,
    uses_encoding: true,
    fills_columns: true,
    lacks: |_| None,
    repeats_direct: |_| false,
    encode: |board, cnf| encode(board.rules().iter(), board, cnf),
};
