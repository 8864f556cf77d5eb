//! Chooses the order in which the squares are decided. It determines how wide the layers get.
//!
//! Parts of the board that share no group come one after the other, so their states are never
//! combined. Within each part, a few sweeps over the board are compared by an estimate of their
//! widths.

use itertools::Itertools;

use crate::problem::{BoardSize, Incidence, Shape, Square};

/// Each candidate sorts the squares by a key.
type Candidate = fn(Square, BoardSize) -> (usize, usize);

const CANDIDATES: [Candidate; 4] = [
    |square, _| square.indices(),
    |square, _| (square.col.index(), square.row.index()),
    |square, _| (square.row.index() + square.col.index(), square.row.index()),
    |square, size| {
        (
            square.row.index() + size.cols - square.col.index(),
            square.row.index(),
        )
    },
];

/// Returns the open squares, as positions in `board.squares`, in the order in which to decide them.
pub(super) fn choose(board: &Incidence) -> Vec<usize> {
    let mut position = vec![0; board.squares.len()];
    let mut order = Vec::with_capacity(board.squares.len());
    for (mut squares, groups) in independent_parts(board) {
        let mut best = (f64::INFINITY, Vec::new());
        for key in CANDIDATES {
            squares.sort_by_key(|&square| key(board.squares[square], board.geometry.size));
            for (place, &square) in squares.iter().enumerate() {
                position[square] = place;
            }
            let estimate = log_of_states(board, &groups, &position, squares.len());
            if estimate < best.0 - 1e-6 {
                best = (estimate, squares.clone());
            }
        }
        order.extend(best.1);
    }
    order
}

/// The squares and the groups of each part. A bound on the whole board joins no parts, since it
/// needs only the number of pieces so far.
fn independent_parts(board: &Incidence) -> Vec<(Vec<usize>, Vec<usize>)> {
    let mut is_reached = vec![false; board.squares.len()];
    let mut is_used = (0..board.groups.len())
        .map(|group| board.rule_of(group).shape == Shape::Board)
        .collect_vec();
    let mut parts = Vec::new();
    for start in 0..board.squares.len() {
        if std::mem::replace(&mut is_reached[start], true) {
            continue;
        }
        let mut squares = vec![start];
        let mut groups = Vec::new();
        let mut next = 0;
        while let Some(&square) = squares.get(next) {
            next += 1;
            for &group in &board.groups_of[square] {
                if !std::mem::replace(&mut is_used[group], true) {
                    groups.push(group);
                    let members = board.groups[group].members.iter();
                    squares.extend(
                        members
                            .filter(|&&member| !std::mem::replace(&mut is_reached[member], true)),
                    );
                }
            }
        }
        parts.push((squares, groups));
    }
    parts
}

/// Estimates the binary logarithm of the number of states in all layers of one part.
///
/// A group matters from its first square until its last. For the groups of "at most one", a state
/// is determined by which groups are full, and also by which squares they rule out. The estimate
/// uses whichever needs fewer bits.
fn log_of_states(board: &Incidence, groups: &[usize], position: &[usize], length: usize) -> f64 {
    // How the three numbers of bits change at each square.
    let mut exclusive_groups = vec![0.0; length];
    let mut ruled_out = vec![0.0; length];
    let mut other_groups = vec![0.0; length];
    let mut first_threat = (0..length).collect_vec();
    for group in groups.iter().map(|&group| &board.groups[group]) {
        let places = group.members.iter().map(|&member| position[member]);
        let (first, last) = places.clone().minmax().into_option().unwrap_or_default();
        let (changes, bits) = if group.at_most == 1 {
            places.for_each(|place| first_threat[place] = first_threat[place].min(first));
            (&mut exclusive_groups, 1.0)
        } else {
            let largest = if group.at_most < group.members.len() {
                group.at_most
            } else {
                group.at_least
            };
            (&mut other_groups, (largest as f64 + 1.0).log2())
        };
        changes[first] += bits;
        changes[last] -= bits;
    }
    for (place, &first) in first_threat.iter().enumerate() {
        ruled_out[first] += 1.0;
        ruled_out[place] -= 1.0;
    }
    let widths = itertools::izip!(exclusive_groups, ruled_out, other_groups).scan(
        [0.0_f64; 3],
        |bits, (groups, squares, others)| {
            *bits = [bits[0] + groups, bits[1] + squares, bits[2] + others];
            Some(bits[0].min(bits[1]) + bits[2])
        },
    );
    let widths = widths.collect_vec();
    let widest = widths.iter().copied().fold(0.0, f64::max);
    widest
        + widths
            .iter()
            .map(|bits| (bits - widest).exp2())
            .sum::<f64>()
            .log2()
}
