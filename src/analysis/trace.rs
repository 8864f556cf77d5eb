//! Records the steps of a real engine, and puts each into words.

use std::ops::ControlFlow;

use itertools::Itertools;
use serde::Serialize;

use crate::problem::{Col, Direction, Line, Problem, Row, Square};
use crate::sat::{Lit, Numbering};
use crate::search::{Counters, Engine, Family, Goal, Job, Options, Status, Step};
use crate::words::counted;

/// For each engine. The whole search at n = 8 has 18,000 events, and at n = 9, 81,000.
pub(crate) const MOST_EVENTS: usize = 100_000;
pub(crate) const LARGEST_N: usize = 64;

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
    /// Numbered as in `export`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) literals: Option<Vec<i64>>,
    /// How many queens the search has on the board after this event.
    pub(crate) depth: usize,
    pub(crate) text: String,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Trace {
    pub(crate) engine: &'static str,
    pub(crate) summary: &'static str,
    #[serde(skip)]
    pub(crate) family: Family,
    #[serde(skip)]
    pub(crate) events: Vec<Event>,
    pub(crate) status: Status,
    /// The trace stopped at [`MOST_EVENTS`].
    pub(crate) truncated: bool,
    pub(crate) count: u64,
    pub(crate) counters: Counters,
    /// How the search ended, as a sentence.
    pub(crate) ending: String,
}

pub(crate) fn record(engine: &dyn Engine, problem: &Problem, goal: Goal, options: &Options) -> Trace {
    let about = engine.about();
    let mut narrator = Narrator { n: problem.n(), standing: Vec::new(), solutions: 0 };
    let (mut events, mut truncated) = (Vec::new(), false);
    let options = Options { stats: true, ..options.clone() };
    let job = Job::new(problem).goal(goal).options(&options).observe(|step| {
        truncated |= events.len() == MOST_EVENTS;
        if truncated {
            return ControlFlow::Break(());
        }
        let event = narrator.narrate(step);
        events.push(Event { engine: about.name, depth: narrator.standing.len(), ..event });
        ControlFlow::Continue(())
    });
    let outcome = job.run(engine);

    let count = narrator.solutions;
    let ending = match (problem.contradiction(), &outcome.ending.reason) {
        _ if truncated => {
            format!("The trace stops here, at its limit of {MOST_EVENTS} steps; the search would go on.")
        }
        (Some(fault), _) => format!("There is nothing to search: {}.", fault.as_given()),
        (_, Some(reason)) => format!("The search ended: {reason}."),
        _ if count == 0 => "The search is over: there is no solution.".to_owned(),
        _ if goal == Goal::First => "The search stops at its first solution.".to_owned(),
        _ => format!("The search is over, with {}.", counted(count as usize, "solution")),
    };
    let (status, counters) = (outcome.status(), outcome.counters());
    Trace {
        engine: about.name,
        summary: about.summary,
        family: about.family,
        events,
        status,
        truncated,
        count,
        counters,
        ending,
    }
}

struct Narrator {
    n: usize,
    standing: Vec<Square>,
    solutions: u64,
}

impl Narrator {
    fn narrate(&mut self, step: Step) -> Event {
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
                let why = attacker.and_then(|queen| {
                    Some(format!(
                        "{queen} attacks it along a {}",
                        Direction::between(queen, square, n)?.noun()
                    ))
                });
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
            Step::DeadEnd(line) => along(line, "dead-end", format!("Dead end: {line} has no square left.")),
            Step::Move { from, to, attackers } => {
                self.standing.iter_mut().filter(|queen| **queen == from).for_each(|queen| *queen = to);
                let text = format!(
                    "Move the attacked queen on {from} to {to}, where it has {}.",
                    counted(attackers as usize, "attacker")
                );
                Event { from: Some(from), ..on(to, "move", text) }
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
