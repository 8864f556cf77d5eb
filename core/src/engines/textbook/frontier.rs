//! Counting without listing, by a frontier-based search.
//!
//! The squares are decided one after the other. After each square, all that matters for the rest of
//! the search is a *state*: which later squares are ruled out, and how many pieces each unfinished
//! group holds. Partial placements with the same state have the same completions. So they are
//! merged, and only their number is kept. The states after one square are a *layer*, and all layers
//! together are a zero-suppressed decision diagram (ZDD). `engines/zdd/` has the tuned version of
//! this search. Source: Kawahara, Inoue, Iwashita and Minato, "Frontier-Based Search for
//! Enumerating All Constrained Subgraphs with Compressed Representation", 2017.

use std::collections::{BTreeMap, BTreeSet};

use crate::count::Count;
use crate::problem::{Incidence, Square};
use crate::search::{Flow, Step, Stop};

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    ruled_out: BTreeSet<usize>,
    /// The number of pieces in each unfinished group, where that number still matters.
    held: BTreeMap<usize, usize>,
}

/// The partial placements that lead to one state.
struct Placements {
    count: Count,
    /// One of these placements, to show in a trace.
    example: Vec<Square>,
}

/// Counts the solutions. `order` lists all open squares, and `show` is told each step.
pub(in crate::engines) fn count_by_layers(
    board: &Incidence,
    order: &[usize],
    show: &dyn Fn(Step) -> Flow,
) -> Result<Count, Stop> {
    let mut layer = BTreeMap::new();
    if board
        .groups
        .iter()
        .all(|group| group.members.len() >= group.at_least)
    {
        layer.insert(
            State::default(),
            Placements {
                count: 1.into(),
                example: Vec::new(),
            },
        );
    }
    let mut is_decided = vec![false; board.squares.len()];
    for &square in order {
        is_decided[square] = true;
        let mut next_layer: BTreeMap<State, Placements> = BTreeMap::new();
        for (state, placements) in &layer {
            for has_piece in [false, true] {
                let Some(next) = decide(state, square, has_piece, board, &is_decided) else {
                    continue;
                };
                let mut example = placements.example.clone();
                if has_piece {
                    example.push(board.squares[square]);
                }
                if let Some(same) = next_layer.get_mut(&next) {
                    same.count.0 += &placements.count.0;
                    let ruled_out = next
                        .ruled_out
                        .iter()
                        .map(|&later| board.squares[later])
                        .collect();
                    show(Step::Merge {
                        square: board.squares[square],
                        first: same.example.clone(),
                        second: example,
                        ruled_out,
                        placements: same.count.clone(),
                    })?;
                } else {
                    next_layer.insert(
                        next,
                        Placements {
                            count: placements.count.clone(),
                            example,
                        },
                    );
                }
            }
        }
        layer = next_layer;
        let placements = layer.values().map(|placements| &placements.count).sum();
        show(Step::Layer {
            square: board.squares[square],
            states: layer.len(),
            placements,
        })?;
    }
    Ok(layer.values().map(|placements| &placements.count).sum())
}

/// Returns the state after the square is decided, or `None` if that decision breaks a rule.
fn decide(
    state: &State,
    square: usize,
    has_piece: bool,
    board: &Incidence,
    is_decided: &[bool],
) -> Option<State> {
    let mut next = state.clone();
    if next.ruled_out.remove(&square) && has_piece {
        return None;
    }
    for &number in &board.groups_of[square] {
        let group = &board.groups[number];
        let later: Vec<usize> = group
            .members
            .iter()
            .copied()
            .filter(|&member| !is_decided[member])
            .collect();
        let held = next.held.remove(&number).unwrap_or(0) + usize::from(has_piece);
        if held + later.len() < group.at_least {
            return None;
        }
        if has_piece && held == group.at_most {
            next.ruled_out.extend(&later);
        }
        // A group of "at most one" needs no number, because the ruled-out squares already show
        // whether it has a piece.
        let is_only_exclusive = group.at_least == 0 && group.at_most == 1;
        if !later.is_empty() && !is_only_exclusive {
            let has_upper_bound = group.at_most < group.members.len();
            next.held.insert(
                number,
                if has_upper_bound {
                    held
                } else {
                    held.min(group.at_least)
                },
            );
        }
    }
    Some(next)
}
