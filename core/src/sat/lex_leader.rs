//! Symmetry breaking with lex-leader clauses. Only the smallest solution of each symmetry class is
//! a model.
//!
//! Read a board row by row as a string of bits. The solution with the smallest list of columns has
//! the greatest string. So the clauses require that the board's string is at least as great as the
//! string of each of its images. Source: Crawford, Ginsberg, Luks and Roy, "Symmetry-Breaking
//! Predicates for Search Problems", 1996.

use super::cnf::Cnf;
use super::literal::Lit;

/// Requires that the string `board` is lexicographically at least as great as the string `images`.
///
/// For each position, an auxiliary variable means "the strings are equal so far". It is defined by
/// an equivalence, so it does not increase the number of models.
pub(super) fn encode(board: &[Lit], images: &[Lit], cnf: &mut Cnf<'_>) {
    let mut equal_before = cnf.auxiliary();
    cnf.clause(&[equal_before]);
    for (&own, &image) in board.iter().zip(images) {
        cnf.clause(&[!equal_before, own, !image]);

        let equal_after = cnf.auxiliary();
        cnf.clause(&[!equal_before, own, equal_after]);
        cnf.clause(&[!equal_before, !image, equal_after]);
        cnf.implies(equal_after, equal_before);
        cnf.clause(&[!equal_after, !own, image]);
        equal_before = equal_after;
    }
}
