//! The 0/1 linear model: a variable for each square, and a sum for each group.

use itertools::Itertools;

use super::Statement;
use crate::problem::{OpenBoard, Rule, Square};

/// A linear constraint: the sum of some squares, minus the sum of some others, compared with a
/// bound.
pub(super) struct Constraint {
    pub(super) name: String,
    pub(super) plus: Vec<Square>,
    pub(super) minus: Vec<Square>,
    /// `=`, `<=` or `>=`.
    pub(super) relation: &'static str,
    pub(super) bound: i64,
}

impl Constraint {
    fn new(name: String, plus: Vec<Square>, relation: &'static str, bound: usize) -> Self {
        Self {
            name,
            plus,
            minus: Vec::new(),
            relation,
            bound: bound as i64,
        }
    }
}

/// Returns the squares that have a variable, in ascending order. No language allows an empty sum.
/// So a group without open squares keeps one closed square, and so does the board.
pub fn numbered_squares(statement: &Statement<'_>) -> Vec<Square> {
    let problem = statement.problem;
    let geometry = statement.problem.geometry();
    if !statement.is_compact {
        return problem.size().squares().collect();
    }
    let board = OpenBoard::new(problem);
    let mut squares = [&board.squares, problem.queens()].concat();
    for rule in problem
        .rules()
        .list()
        .iter()
        .filter(|rule| rule.at_least > 0)
    {
        for group in board
            .groups(rule, std::iter::repeat(()))
            .filter(|group| group.members.is_empty())
        {
            squares.push(geometry.squares_of(&rule.shape, group.number)[0]);
        }
    }
    squares.extend(squares.is_empty().then_some(Square::at(0, 0)));
    squares.into_iter().sorted().dedup().collect()
}

type Constraints<'a> = Box<dyn Iterator<Item = Constraint> + 'a>;

/// The constraints, in sections with a title each.
pub(super) fn sections<'a>(
    statement: &'a Statement<'a>,
    squares: &'a [Square],
) -> Vec<(String, Constraints<'a>)> {
    let problem = statement.problem;
    let mut sections: Vec<(String, Constraints<'a>)> = Vec::new();
    for (sentence, rules) in problem.rules().sentences() {
        sections.push((
            sentence,
            Box::new(rules.iter().flat_map(|rule| sums(statement, rule, squares))),
        ));
    }

    let fixed = |name: &'static str, value| {
        move |&square: &Square| {
            Constraint::new(
                format!("{name}_{}_{}", square.row, square.col),
                vec![square],
                "=",
                value,
            )
        }
    };
    let given = problem.queens().iter().map(fixed("given", 1));
    let blocked = squares
        .iter()
        .filter(|&&square| problem.is_blocked(square))
        .map(fixed("blocked", 0));
    let known = (1..).zip(statement.known).map(move |(number, solution)| {
        let can_grow = problem.geometry().pieces().is_none_or(|pieces| pieces == 0);
        let empty = squares
            .iter()
            .copied()
            .filter(|&square| can_grow && !solution.holds(square));
        Constraint {
            minus: empty.collect(),
            bound: solution.len() as i64 - 1,
            ..Constraint::new(
                format!("not_{number}"),
                solution.queens().collect(),
                "<=",
                0,
            )
        }
    });
    sections.push((
        format!("Pre-placed {}s.", statement.piece()),
        Box::new(given),
    ));
    let title = if problem.walls().is_empty() {
        "Blocked squares."
    } else {
        "Blocked squares and walls."
    };
    sections.push((title.to_owned(), Box::new(blocked)));
    sections.push((
        "Exclude the solutions that are already known.".to_owned(),
        Box::new(known),
    ));
    sections
}

fn sums<'a>(
    statement: &'a Statement<'a>,
    rule: &'a Rule,
    squares: &'a [Square],
) -> impl Iterator<Item = Constraint> + 'a {
    let identifier = statement.identifier(rule);
    let members = squares.iter().map(|&square| (square, square));
    statement
        .problem
        .geometry()
        .groups(rule, members, &[])
        .flat_map(move |group| {
            let name = format!("{identifier}_{}", group.number + 1);
            let sum = |suffix, relation, bound| {
                Constraint::new(
                    format!("{name}{suffix}"),
                    group.members.clone(),
                    relation,
                    bound,
                )
            };
            match (rule.at_least > 0, rule.at_most < group.members.len()) {
                _ if rule.at_least == rule.at_most => vec![sum("", "=", rule.at_most)],
                (true, true) => vec![
                    sum("_min", ">=", rule.at_least),
                    sum("_max", "<=", rule.at_most),
                ],
                (true, false) => vec![sum("", ">=", rule.at_least)],
                (false, true) => vec![sum("", "<=", rule.at_most)],
                (false, false) => Vec::new(),
            }
        })
}

/// The name of a square's variable.
pub(super) fn variable(square: &Square) -> String {
    format!("q_{}_{}", square.row, square.col)
}
