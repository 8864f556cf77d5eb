//! Puts each step of a search into words.

use itertools::Itertools;
use serde::Serialize;

use crate::problem::{Col, Direction, Line, Row, Square};
use crate::sat::{Lit, Numbering};
use crate::search::Step;
use crate::words::{counted, noun_for};

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Event {
    pub(crate) engine: &'static str,
    pub(crate) kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) row: Option<Row>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) col: Option<Col>,
    /// The queen that attacks a rejected square.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) attacker: Option<Square>,
    /// Where a moved queen stood.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) from: Option<Square>,
    /// The squares struck out, or the queens of a solution, a model or a blocking clause.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) squares: Option<Vec<Square>>,
    /// A conflict set, or the row against which another is revised.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rows: Option<Vec<Row>>,
    /// The attacking pairs after a move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cost: Option<usize>,
    /// Numbered as in `export`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) literals: Option<Vec<i64>>,
    /// How many queens the search has on the board after this event.
    pub(crate) depth: usize,
    pub(crate) text: String,
}

pub(super) struct Narrator {
    pub(super) n: usize,
    pub(super) standing: Vec<Square>,
    pub(super) solutions: u64,
}

impl Narrator {
    fn cost(&self) -> usize {
        self.standing.iter().array_combinations().filter(|[a, b]| a.attacks(**b)).count()
    }

    pub(super) fn narrate(&mut self, step: Step) -> Event {
        let event = |kind, text| Event { kind, text, ..Event::default() };
        let on = |square: Square, kind, text| Event {
            row: Some(square.row),
            col: Some(square.col),
            ..event(kind, text)
        };
        let along = |line: Line, kind, text| match line.direction {
            Direction::Row => Event { row: Some(Row::from_index(line.index)), ..event(kind, text) },
            _ => Event { col: Some(Col::from_index(line.index)), ..event(kind, text) },
        };
        let n = self.n;
        let (numbering, numbers) = (Numbering::row_major(n), |literals: Vec<Lit>| {
            literals.into_iter().map(Lit::to_dimacs).collect_vec()
        });
        match step {
            Step::Place(queen) => {
                self.standing.push(queen);
                on(queen, "place", format!("Place a queen on {queen}."))
            }
            Step::Remove(queen) => {
                self.standing.retain(|&other| other != queen);
                on(queen, "remove", format!("Backtrack: take the queen off {queen}."))
            }
            Step::Reject(square) => {
                let attacker = self.standing.iter().copied().find(|queen| queen.in_line_with(square));
                let why = attacker.filter(|queen| queen.is_on_board(n) && square.is_on_board(n)).and_then(
                    |queen| {
                        Some(format!(
                            "{queen} attacks it along a {}",
                            Direction::between(queen, square, n)?.noun()
                        ))
                    },
                );
                Event {
                    attacker,
                    ..on(
                        square,
                        "reject",
                        format!("Reject {square}: {}.", why.as_deref().unwrap_or("it is attacked")),
                    )
                }
            }
            Step::Solution(queens) => {
                self.solutions += 1;
                let text = format!(
                    "Solution {}: [{}].",
                    self.solutions,
                    queens.iter().map(|queen| queen.col).join(",")
                );
                Event { squares: Some(queens), ..event("solution", text) }
            }
            Step::Strike(mut squares) => {
                squares.sort_unstable();
                let text = match squares.len() {
                    0 => "It attacks no square that was still possible.".to_owned(),
                    count => {
                        format!("Strike out {}: {}.", counted(count, "square"), squares.iter().join(" "))
                    }
                };
                Event { squares: Some(squares), ..event("strike", text) }
            }
            Step::Next(line, left) => along(
                line,
                "choose",
                format!("Go to {line}, the next in order: {} left.", counted(left, "square")),
            ),
            Step::Choose(line, left) => along(
                line,
                "choose",
                format!(
                    "Choose {line}: it has {} left, and no row or column has fewer.",
                    counted(left, "square")
                ),
            ),
            Step::ChooseRow(line, left) => along(
                line,
                "choose",
                format!("Choose {line}: it has {} left, and no row has fewer.", counted(left, "square")),
            ),
            Step::JumpBack { from, culprits } => {
                let numbers = culprits.iter().map(|line| Row::from_index(line.index));
                let text = match culprits.last() {
                    Some(last) => format!(
                        "Every square of {from} fails because of {} {}. Jump back to {last}.",
                        noun_for(culprits.len(), "row"),
                        numbers.clone().join(", ")
                    ),
                    None => format!(
                        "Every square of {from} fails wherever the other queens stand. Jump back to the start."
                    ),
                };
                Event { rows: Some(numbers.collect()), ..along(from, "backjump", text) }
            }
            Step::Revise { line, against, squares } => {
                let (which, verb) =
                    (squares.iter().join(" "), if squares.len() == 1 { "has" } else { "have" });
                let text = format!("Revise {line} against {against}: {which} {verb} no support there.");
                Event {
                    rows: Some(vec![Row::from_index(against.index)]),
                    squares: Some(squares),
                    ..along(line, "revise", text)
                }
            }
            Step::DeadEnd(line) => along(line, "dead-end", format!("Dead end: {line} has no square left.")),
            Step::Move { from, to, attackers } => {
                self.standing.iter_mut().filter(|queen| **queen == from).for_each(|queen| *queen = to);
                let text = format!(
                    "Move the {}queen on {from} to {to}, where it has {}. The board has {}.",
                    if self.standing.iter().any(|queen| queen.row != from.row && queen.attacks(from)) {
                        "attacked "
                    } else {
                        ""
                    },
                    counted(attackers as usize, "attacker"),
                    counted(self.cost(), "attacking pair")
                );
                Event { from: Some(from), cost: Some(self.cost()), ..on(to, "move", text) }
            }
            Step::Model { queens } => {
                let literals = numbers(numbering.placing(queens.iter().copied()));
                let text = format!(
                    "The solver finds a model: queens on {}, variables {}.",
                    queens.iter().join(" "),
                    literals.iter().join(" ")
                );
                Event { squares: Some(queens), literals: Some(literals), ..event("model", text) }
            }
            Step::Block { queens } => {
                let literals = numbers(numbering.forbidding(queens.iter().copied()));
                let in_squares = queens.iter().map(|queen| format!("not {queen}")).join(" or ");
                let text = format!("Add the blocking clause {in_squares}: {} 0.", literals.iter().join(" "));
                Event { squares: Some(queens), literals: Some(literals), ..event("block", text) }
            }
        }
    }
}
