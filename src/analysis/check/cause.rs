//! Recognises the common mistakes that make a set of clauses reject a solution.

use itertools::Itertools;

use crate::analysis::identify::Translation;
use crate::problem::Square;
use crate::sat::Lit;

/// Describes the mistake. `blamed` are the positions of the clauses. Returns `None` if they show no
/// known mistake.
pub(super) fn cause(formula: &Translation, blamed: &[usize]) -> Option<String> {
    let literals = blamed
        .iter()
        .flat_map(|&position| formula.clauses.get(position));
    let (squares, auxiliary): (Vec<Lit>, Vec<Lit>) = literals
        .unique()
        .partition(|&&lit| formula.square_of(lit).is_some());
    let own = || formula.clauses.iter().take(formula.own_clauses);

    let implications =
        own().filter(|clause| formula.is_direct() && is_implication_of_squares(clause, formula));
    if implications.clone().count() >= formula.n
        && let Some(clause) = implications
            .into_iter()
            .find(|clause| clause.iter().any(|lit| squares.contains(lit)))
    {
        let square =
            |value: bool| formula.square_of(*clause.iter().find(|lit| lit.is_positive() == value)?);
        return Some(format!(
            "the auxiliary variables seem to have the same numbers as squares, because {} follows \
             from {}; number them after the last square",
            square(true)?,
            square(false)?
        ));
    }

    let [a, b] = squares
        .iter()
        .map(|&lit| formula.square_of(lit).filter(|_| !lit.is_positive()))
        .collect_array()?;
    let (a, b) = (a?.min(b?), a?.max(b?));
    let last = auxiliary
        .iter()
        .map(|lit| lit.var())
        .max()
        .filter(|_| formula.is_direct());
    if let Some(var) = last {
        let together = own().filter(|clause| clause.iter().any(|lit| lit.var() == var));
        let served = together
            .flatten()
            .filter_map(|&lit| formula.square_of(lit))
            .dedup()
            .collect_vec();
        if let Some([first, second]) = two_groups(formula, &served) {
            let variable = formula.original(var.is(true))?;
            return Some(format!(
                "variable {variable} is used for both {first} and {second}; give each constraint \
                 its own auxiliary variables"
            ));
        }
    }
    let rules = formula.problem.rules();
    let is_about_attacks = rules.list().iter().all(|rule| rule.at_most <= 1);
    is_about_attacks.then(|| {
        if formula.problem.is_queens() {
            format!("{a} and {b} do not attack each other")
        } else {
            format!("no rule keeps {a} and {b} apart")
        }
    })
}

/// Whether the clause says "if this square holds a piece, so does that one". No rule of a board
/// says that.
fn is_implication_of_squares(clause: &[Lit], formula: &Translation) -> bool {
    matches!(*clause, [a, b] if a.is_positive() != b.is_positive() && formula.square_of(b).is_some())
        && !formula.is_true_in_all_solutions(clause)
}

/// The names of the first two groups that the squares fall into, in the order in which they come.
fn two_groups(formula: &Translation, squares: &[Square]) -> Option<[String; 2]> {
    let geometry = formula.problem.geometry();
    let run = |squares: &[Square]| {
        let length = (2..=squares.len())
            .take_while(|&length| geometry.common_group(&squares[..length]).is_some())
            .last()?;
        let (rule, number) = geometry.common_group(&squares[..length])?;
        Some((length, geometry.name_of(rule, number)))
    };
    let (length, first) = run(squares)?;
    Some([first, run(&squares[length..])?.1])
}
