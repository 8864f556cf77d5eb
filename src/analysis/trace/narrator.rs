//! Puts each step of a search into words.

use itertools::Itertools;

use super::event::Event;
use super::reasoner::Reasoner;
use crate::problem::{Col, Direction, Line, Objective, Problem, Row, Solution, Square};
use crate::search::Step;
use crate::words::{counted, enumerated, noun_for, sentence};

pub(super) struct Narrator<'a> {
    pub(super) problem: &'a Problem,
    pub(super) standing: Vec<Square>,
    pub(super) solutions: u64,
    /// If symmetry is broken, the last solution that is not an image of an earlier one, and its
    /// number.
    pub(super) original: Option<(u64, Vec<Square>)>,
    pub(super) reasoner: Reasoner,
}

impl Narrator<'_> {
    fn cost(&self) -> usize {
        self.standing
            .iter()
            .array_combinations()
            .filter(|[a, b]| a.attacks(**b))
            .count()
    }

    /// The squares with their reasons: "(1,2) (1,3) are in the same row as the queen on (1,1);
    /// ...".
    fn with_reasons(&self, struck: &[Square]) -> String {
        let pieces = [self.problem.queens(), &self.standing].concat();
        let reason = |square: &&Square| self.problem.geometry().reason_against(**square, &pieces);
        let groups = struck
            .iter()
            .into_group_map_by(reason)
            .into_iter()
            .sorted_by_key(|(_, squares)| squares[0]);
        let mut clauses = groups.map(|(reason, squares)| {
            let verb = if squares.len() == 1 { "is" } else { "are" };
            squares.iter().join(" ")
                + &reason
                    .map(|reason| format!(" {verb} {reason}"))
                    .unwrap_or_default()
        });
        clauses.join("; ")
    }

    /// If the latest solution was not found by the solver itself, says which solution it is an
    /// image of.
    fn origin(&mut self, queens: &[Square]) -> Option<String> {
        let symmetries = self.reasoner.vocabulary.broken_symmetries().members();
        let origin = self.original.as_ref().and_then(|(number, original)| {
            let mut all = symmetries.iter();
            let symmetry = all.find(|one| one.image(original, self.problem.size()) == queens)?;
            Some(format!(" It is solution {number}, {}.", symmetry.words()))
        });
        if origin.is_none() {
            self.original = Some((self.solutions, queens.to_vec()));
        }
        origin
    }

    pub(super) fn narrate(&mut self, step: Step) -> Event {
        let event = |kind, text| Event {
            kind,
            text,
            ..Event::default()
        };
        let on = |square: Square, kind, text| Event {
            row: Some(square.row),
            col: Some(square.col),
            ..event(kind, text)
        };
        let along = |line: Line, kind, text| match line.direction {
            Direction::Row => Event {
                row: Some(Row::from_index(line.index)),
                ..event(kind, text)
            },
            _ => Event {
                col: Some(Col::from_index(line.index)),
                ..event(kind, text)
            },
        };
        let n = self.problem.n();
        let rules = self.problem.rules();
        let piece = rules.piece().name();
        let better = rules.objective().map_or("", Objective::comparative);
        match step {
            Step::Place(queen) => {
                self.standing.push(queen);
                on(queen, "place", format!("Place a {piece} on {queen}."))
            }
            Step::Remove(queen) => {
                self.standing.retain(|&other| other != queen);
                on(
                    queen,
                    "remove",
                    format!("Backtrack: take the {piece} off {queen}."),
                )
            }
            Step::Reject(square) => {
                let size = self.problem.size();
                let attacker = self
                    .standing
                    .iter()
                    .copied()
                    .find(|queen| queen.in_line_with(square) && self.problem.is_regular());
                let why = attacker
                    .filter(|&queen| size.contains(queen) && size.contains(square))
                    .and_then(|queen| {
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
                        format!(
                            "Reject {square}: {}.",
                            why.as_deref().unwrap_or("it is attacked")
                        ),
                    )
                }
            }
            Step::Solution(queens) => {
                self.solutions += 1;
                let listed = Solution::if_valid(self.problem, &queens)
                    .map(|solution| solution.listed().to_string());
                let text = format!(
                    "Solution {}: {}.",
                    self.solutions,
                    listed.unwrap_or_else(|| queens.iter().join(" "))
                );
                let text = text + &self.origin(&queens).unwrap_or_default();
                Event {
                    squares: Some(queens),
                    ..event("solution", text)
                }
            }
            Step::Strike(mut squares) => {
                squares.sort_unstable();
                let text = match squares.len() {
                    0 if self.problem.is_queens() => {
                        "It attacks no square that was still possible.".to_owned()
                    }
                    0 => "It rules out no square that was still possible.".to_owned(),
                    count => {
                        format!(
                            "Rule out {}: {}.",
                            counted(count, "square"),
                            self.with_reasons(&squares)
                        )
                    }
                };
                Event {
                    squares: Some(squares),
                    ..event("strike", text)
                }
            }
            Step::Next(line, left) => self.narrate(Step::go_to(line, "the next in order", left)),
            Step::GoTo {
                line, why, left, ..
            } => along(
                line,
                "choose",
                format!("Go to {line}, {why}: {} left.", counted(left, "square")),
            ),
            Step::HallSet {
                rows,
                groups,
                squares,
                ..
            } => {
                let who = format!("{} {}", noun_for(rows.len(), "row"), enumerated(&rows));
                let what = enumerated(&groups);
                let (kind, text) = match rows.len() {
                    more if more > groups.len() => (
                        "dead-end",
                        format!("dead end: {who} have only {what} between them"),
                    ),
                    1 => (
                        "match",
                        format!(
                            "{who} needs {what}, so rule out {}",
                            squares.iter().join(" ")
                        ),
                    ),
                    _ => (
                        "match",
                        format!(
                            "{who} need {what} between them, so rule out {}",
                            squares.iter().join(" ")
                        ),
                    ),
                };
                Event {
                    rows: Some(rows),
                    squares: Some(squares),
                    ..event(kind, sentence(&text))
                }
            }
            Step::CutOff { backtracks, .. } => event(
                "abandon",
                format!(
                    "This run has reached its limit of {}, so it is abandoned.",
                    counted(backtracks as usize, "backtrack")
                ),
            ),
            Step::Stuck => event(
                "abandon",
                format!(
                    "The search is stuck with {}, so this run is abandoned.",
                    counted(self.cost(), "attacking pair")
                ),
            ),
            Step::Restart => event("restart", "Restart.".to_owned()),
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
                format!(
                    "Choose {line}: it has {} left, and no row has fewer.",
                    counted(left, "square")
                ),
            ),
            Step::ChooseGroup {
                group,
                squares,
                needs,
                left,
                ..
            } => {
                let state = format!(
                    "needs {} and has {} left",
                    counted(needs, piece),
                    counted(left, "square")
                );
                let event = if left < needs {
                    event("dead-end", format!("Dead end: {group} {state}."))
                } else {
                    event(
                        "choose",
                        format!(
                            "Choose {group}: it {state}, and no group has fewer spare squares."
                        ),
                    )
                };
                Event {
                    group: Some(squares),
                    ..event
                }
            }
            Step::OutOfReach => event(
                "dead-end",
                format!("Dead end: the required number of {piece}s can no longer be reached."),
            ),
            Step::LeaveEmpty(square) => Event {
                squares: Some(vec![square]),
                ..event("strike", format!("Now leave {square} empty."))
            },
            Step::Ask {
                at_least, at_most, ..
            } => {
                self.standing.clear();
                self.reasoner
                    .restart_on(&self.problem.with_total(Some((at_least, at_most))));
                let wanted = match (rules.objective(), at_least, at_most) {
                    (_, 0, usize::MAX) => "any placement".to_owned(),
                    (Some(Objective::Most), ..) | (.., usize::MAX) => {
                        format!("a placement of at least {}", counted(at_least, piece))
                    }
                    _ => format!("a placement of at most {}", counted(at_most, piece)),
                };
                event("ask", format!("Search for {wanted}."))
            }
            Step::Improve { queens, .. } => {
                let text = match queens.len() {
                    0 => "The best placement so far is the empty board.".to_owned(),
                    pieces => format!(
                        "The best placement so far has {}: {}.",
                        counted(pieces, piece),
                        queens.iter().join(" ")
                    ),
                };
                Event {
                    squares: Some(queens),
                    ..event("improve", text)
                }
            }
            Step::Optimum { pieces, .. } => {
                self.standing.clear();
                self.reasoner
                    .restart_on(&self.problem.with_total(Some((pieces, pieces))));
                event(
                    "optimum",
                    format!(
                        "No placement has {better} than {}, so that is the optimum.",
                        counted(pieces, piece)
                    ),
                )
            }
            Step::JumpBack { from, culprits, .. } => {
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
                Event {
                    rows: Some(numbers.collect()),
                    ..along(from, "backjump", text)
                }
            }
            Step::Revise {
                line,
                against,
                squares,
                ..
            } => {
                let which = squares.iter().join(" ");
                let verb = if squares.len() == 1 { "has" } else { "have" };
                let text = format!(
                    "Revise {line} against {against}: {which} {verb} no support, which means that \
                     every square left in {against} is attacked from there."
                );
                Event {
                    rows: Some(vec![Row::from_index(against.index)]),
                    squares: Some(squares),
                    ..along(line, "revise", text)
                }
            }
            Step::DeadEnd(line) => along(
                line,
                "dead-end",
                format!("Dead end: {line} has no square left."),
            ),
            Step::Move {
                from,
                to,
                attackers,
                ..
            } => {
                self.standing
                    .iter_mut()
                    .filter(|queen| **queen == from)
                    .for_each(|queen| *queen = to);
                let text = format!(
                    "Move the {}queen on {from} to {to}, where it has {}. The board has {}.",
                    if self
                        .standing
                        .iter()
                        .any(|queen| queen.row != from.row && queen.attacks(from))
                    {
                        "attacked "
                    } else {
                        ""
                    },
                    counted(attackers as usize, "attacker"),
                    counted(self.cost(), "attacking pair")
                );
                Event {
                    from: Some(from),
                    cost: Some(self.cost()),
                    ..on(to, "move", text)
                }
            }
            Step::Uphill {
                change,
                temperature,
                ..
            } => {
                let temperature = f64::from(temperature) / 1e6;
                let odds = (f64::from(change) / temperature).exp();
                let pairs = counted(change as usize, "attacking pair");
                let text = format!(
                    "Accept a worse move, which adds {pairs}. At temperature {temperature:.3}, \
                     its probability was 1 in {odds:.0}."
                );
                event("uphill", text)
            }
            Step::Layer {
                square,
                states,
                placements,
                ..
            } => {
                let plural = if placements == 1 { "" } else { "s" };
                let text = format!(
                    "The layer after {square} has {}, for {placements} partial placement{plural}.",
                    counted(states, "state")
                );
                Event {
                    states: Some(states),
                    ..on(square, "layer", text)
                }
            }
            Step::Merge {
                square,
                mut first,
                mut second,
                ruled_out,
                placements,
                ..
            } => {
                first.sort_unstable();
                second.sort_unstable();
                let [one, other] =
                    [&first, &second].map(|pieces| format!("{{{}}}", pieces.iter().join(" ")));
                let future = match ruled_out.len() {
                    0 => "rule out no later square".to_owned(),
                    1..=6 => format!("rule out {}", ruled_out.iter().sorted().join(" ")),
                    count => format!("rule out the same {count} later squares"),
                };
                let text = format!(
                    "Merge {one} and {other}: both {future}, and can be completed in the same ways. This state now stands for {placements} partial placements."
                );
                Event {
                    squares: Some(first),
                    merged: Some(second),
                    ruled_out: Some(ruled_out),
                    ..on(square, "merge", text)
                }
            }
            Step::Reason(step) => self.reasoner.narrate(step),
            Step::Model { queens, .. } => self.reasoner.model(queens),
            Step::Block { queens, .. } => self.reasoner.block(queens),
            other => event("step", format!("{other:?}")),
        }
    }
}
