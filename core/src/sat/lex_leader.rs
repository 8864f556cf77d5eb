//! Symmetry breaking by lex-leader clauses: of each class, only the least solution is a model.
//!
//! Read a board row by row as a string of bits. The solution whose list of columns is least has the
//! greatest string, so it is the one that is at least as great as each of its images.
//! Source: Crawford, Ginsberg, Luks and Roy, "Symmetry-Breaking Predicates for Search Problems", 1996.

use super::cnf::Cnf;
use super::literal::Lit;

/// Requires that the string `board` is at least as great as the string `images`.
///
/// An auxiliary variable for each position means "equal so far". It is defined in both directions, so it does
/// not multiply the models.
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
