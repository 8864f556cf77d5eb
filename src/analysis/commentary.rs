//! Explains the clauses of one of our formulas, in words and as squares on the board.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;
use serde::Serialize;

use super::vocabulary::Vocabulary;
use crate::problem::{Problem, Square};
use crate::sat::{Choices, Clauses, Formula, Lit, NoFormula, Var};

pub(crate) struct Commentary {
    vocabulary: Vocabulary,
    entries: Vec<(Square, Vec<Lit>)>,
    clauses: Clauses,
    is_coded: bool,
    /// The groups of clauses, in the order of `export`.
    pub(crate) groups: Vec<(String, Range<usize>)>,
    pub(crate) variables: u64,
}

#[derive(Debug, Serialize)]
pub(crate) struct Comment {
    literals: Vec<i64>,
    words: String,
    /// The clause is true if one of these squares has a queen.
    queens: Vec<Square>,
    /// The clause is also true if one of these squares is empty.
    gaps: Vec<Square>,
    /// The squares that the clause's other literals, such as auxiliary variables, relate to.
    context: Vec<Square>,
}

impl Commentary {
    pub(crate) fn of(problem: &Problem, choices: Choices) -> Result<Self, NoFormula> {
        let formula = Formula::new(problem, choices)?;
        let mut clauses = Clauses::default();
        let mut end = 0;
        formula.write(&mut clauses);
        let groups = formula.outline().sections.iter().map(|(title, clauses)| {
            end += *clauses as usize;
            (title.clone(), end - *clauses as usize..end)
        });
        Ok(Self {
            vocabulary: Vocabulary::new(problem, choices),
            entries: formula.numbering().entries().collect(),
            groups: groups.collect(),
            variables: formula.variables(),
            is_coded: choices.model.code.is_some(),
            clauses,
        })
    }

    /// The clauses of the group from `first` on.
    pub(crate) fn comments(
        &self,
        group: Range<usize>,
        first: usize,
    ) -> impl Iterator<Item = Comment> {
        let users = self.users(group.clone());
        group
            .skip(first)
            .map(move |position| self.comment(self.clauses.get(position), &users))
    }

    /// What each variable of these clauses says when it is true.
    pub(crate) fn variables_of(
        &self,
        group: Range<usize>,
        clauses: &[Comment],
    ) -> BTreeMap<i64, Comment> {
        let users = self.users(group);
        let numbers = clauses
            .iter()
            .flat_map(|clause| &clause.literals)
            .map(|literal| literal.abs());
        let comment = |number| Some((number, self.comment(&[Lit::from_dimacs(number)?], &users)));
        numbers.unique().filter_map(comment).collect()
    }

    /// The literals that put a piece on each square.
    pub(crate) fn literals_of_squares(&self) -> Vec<(Square, Vec<i64>)> {
        let numbers = |literals: &[Lit]| literals.iter().map(|lit| lit.to_dimacs()).collect();
        self.entries
            .iter()
            .map(|(square, literals)| (*square, numbers(literals)))
            .collect()
    }

    /// For each variable, the clauses of the group that have it.
    fn users(&self, group: Range<usize>) -> Vec<Vec<usize>> {
        let mut users = vec![Vec::new(); self.variables as usize];
        for position in group {
            for lit in self.clauses.get(position) {
                users[lit.var().index()].push(position);
            }
        }
        users
    }

    fn comment(&self, clause: &[Lit], users: &[Vec<usize>]) -> Comment {
        let those = |test: &dyn Fn(&[Lit]) -> bool| {
            self.entries
                .iter()
                .filter(|(_, literals)| test(literals))
                .map(|&(square, _)| square)
                .collect_vec()
        };
        let gaps = those(&|literals| literals.iter().all(|&lit| clause.contains(&!lit)));
        let queens = those(&|literals| matches!(literals, [only] if clause.contains(only)));
        let named = self
            .vocabulary
            .numbering
            .placing(gaps.iter().chain(&queens).copied());
        let others = clause
            .iter()
            .map(|lit| lit.var())
            .filter(|&var| named.iter().all(|lit| lit.var() != var));
        let reached = self.reach(others.collect(), users);
        let mut context = those(&|literals| literals.iter().any(|lit| reached[lit.var().index()]));
        // A variable that is one of several literals of a square relates to its whole row.
        if self.is_coded {
            context = self
                .entries
                .iter()
                .map(|entry| entry.0)
                .filter(|square| context.iter().any(|own| own.row == square.row))
                .collect();
        }
        let words = if clause.is_empty() {
            "never true".to_owned()
        } else {
            self.vocabulary.clause(clause)
        };
        Comment {
            literals: clause.iter().map(|lit| lit.to_dimacs()).collect(),
            words,
            queens,
            gaps,
            context,
        }
    }

    /// For each variable, whether it is one of these, or is linked to one through clauses with
    /// auxiliary variables.
    fn reach(&self, mut pending: Vec<Var>, users: &[Vec<usize>]) -> Vec<bool> {
        let mut reached = vec![false; users.len()];
        let first_auxiliary = self.vocabulary.numbering.variables();
        while let Some(var) = pending.pop() {
            if !std::mem::replace(&mut reached[var.index()], true) && var.index() >= first_auxiliary
            {
                let neighbours = users[var.index()]
                    .iter()
                    .flat_map(|&position| self.clauses.get(position));
                pending.extend(neighbours.map(|lit| lit.var()));
            }
        }
        reached
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sat::{Encoding, Model};

    fn comments(problem: &Problem, choices: Choices) -> Vec<Comment> {
        let commentary = Commentary::of(problem, choices).unwrap();
        commentary
            .groups
            .iter()
            .flat_map(|(_, group)| commentary.comments(group.clone(), 0))
            .collect()
    }

    #[test]
    fn every_clause_of_every_formula_is_shown_on_the_board() {
        let problem = Problem::plain(7).with([Square::at(0, 1)], [Square::at(3, 3)]);
        for (model, encoding) in itertools::iproduct!(Model::all(), Encoding::all().collect_vec()) {
            let choices = Choices {
                model,
                encoding,
                ..Choices::default()
            };
            let comments = comments(&problem, choices);
            let clauses = Formula::new(&problem, choices).unwrap().clauses();
            assert_eq!(comments.len(), clauses.len());
            for (comment, clause) in comments.iter().zip(clauses) {
                assert_eq!(
                    comment.literals,
                    clause.iter().map(|lit| lit.to_dimacs()).collect_vec()
                );
                assert!(
                    comment.queens.len() + comment.gaps.len() + comment.context.len() > 0,
                    "{choices:?}: {comment:?}"
                );
            }
        }
    }

    #[test]
    fn an_auxiliary_speaks_of_its_line_and_an_attack_of_its_two_squares() {
        let problem = Problem::plain(5);
        let sequential = comments(
            &problem,
            Choices {
                encoding: "sequential".parse().unwrap(),
                ..Choices::default()
            },
        );
        let of_auxiliaries = sequential
            .iter()
            .find(|comment| comment.gaps.is_empty() && comment.queens.is_empty())
            .unwrap();
        assert_eq!(
            of_auxiliaries.context,
            (0..5).map(|col| Square::at(0, col)).collect_vec()
        );

        let order = comments(
            &problem,
            Choices {
                model: "order".parse().unwrap(),
                ..Choices::default()
            },
        );
        let Comment { gaps, context, .. } = order.last().unwrap();
        assert!(matches!(gaps[..], [a, b] if a.attacks(b)) && context.is_empty());
    }
}
