//! Packs the states of a problem into bits, and turns each square into masks that update them.
//!
//! A state has a bit for each later square that may be ruled out, a bit for each unfinished group
//! that needs one piece, and a number for each other unfinished group. Bits are reused once their
//! square or group is over.

use std::collections::HashMap;

use itertools::Itertools;

use super::branch::{Branch, CoverBound, Decision, Field, Tally};
use super::order;
use crate::problem::{Incidence, Objective, OpenBoard, Problem, Shape, Square};

/// If a state needs more bits than this, the layers of any problem are far too wide.
pub(super) const MAX_STATE_BITS: usize = 4_096;

/// A group of the rules. Squares are identified by their position in the order.
struct Group {
    /// The group's squares, in ascending order.
    members: Vec<usize>,
    at_least: usize,
    at_most: usize,
    /// Its bit for "needs a piece", or its number of pieces. A group of "at most one" has neither.
    field: Option<Field>,
}

impl Group {
    fn has_upper_bound(&self) -> bool {
        self.at_most < self.members.len()
    }

    /// Whether a piece in it rules out its other squares.
    fn is_exclusive(&self) -> bool {
        self.at_most == 1
    }

    /// Whether it needs a piece, and its number of pieces does not matter otherwise.
    fn needs_one(&self) -> bool {
        self.at_least == 1 && (self.is_exclusive() || !self.has_upper_bound())
    }

    fn is_counted(&self) -> bool {
        !self.is_exclusive() && !self.needs_one()
    }

    fn after(&self, place: usize) -> &[usize] {
        &self.members[self.members.partition_point(|&member| member <= place)..]
    }
}

/// The total number of pieces, if the states record it.
struct Total {
    field: Field,
    at_least: usize,
    at_most: usize,
    /// For each place: how many pieces the squares after it can hold, and how many groups that need
    /// one begin there.
    room_after: Vec<usize>,
    needs_after: Vec<usize>,
}

pub(super) struct Program {
    /// The open squares, in the order in which they are decided.
    pub(super) squares: Vec<Square>,
    /// The length of a state, in words.
    pub(super) words: usize,
    /// Some group needs more pieces than it has squares.
    pub(super) is_impossible: bool,
    groups: Vec<Group>,
    groups_of: Vec<Vec<usize>>,
    /// For each square that can be ruled out: the first place that can do so, and its bit.
    ruled_out: Vec<Option<(usize, Field)>>,
    /// All bits that stand for a group that needs a piece, and the most such groups that one square
    /// is in.
    need_bits: Vec<u64>,
    served_by_one: usize,
    total: Option<Total>,
    objective: Option<Objective>,
    given: usize,
}

impl Program {
    /// Returns `None` if a state would have over [`MAX_STATE_BITS`]. With `by_pieces`, placements
    /// with different numbers of pieces are never merged.
    pub(super) fn new(problem: &Problem, by_pieces: bool) -> Option<Self> {
        let board = Incidence::new(&OpenBoard::new(problem));
        let order = order::choose(&board);
        let mut place_of = vec![0; order.len()];
        for (place, &square) in order.iter().enumerate() {
            place_of[square] = place;
        }
        let is_impossible = board
            .groups
            .iter()
            .any(|group| group.at_least > group.members.len().min(group.at_most));
        let (totals, others): (Vec<usize>, Vec<usize>) =
            (0..board.groups.len()).partition(|&group| board.rule_of(group).shape == Shape::Board);
        let groups = others
            .iter()
            .map(|&group| &board.groups[group])
            .filter(|group| !group.members.is_empty())
            .map(|group| Group {
                members: group
                    .members
                    .iter()
                    .map(|&member| place_of[member])
                    .sorted_unstable()
                    .collect(),
                at_least: group.at_least,
                at_most: group.at_most,
                field: None,
            });
        let mut program = Self {
            squares: order.iter().map(|&square| board.squares[square]).collect(),
            words: 0,
            is_impossible,
            groups: groups.collect(),
            groups_of: vec![Vec::new(); order.len()],
            ruled_out: vec![None; order.len()],
            need_bits: vec![0; MAX_STATE_BITS / 64],
            served_by_one: 0,
            total: None,
            objective: problem.rules().objective(),
            given: problem.queens().len(),
        };
        for (number, group) in program.groups.iter().enumerate() {
            group
                .members
                .iter()
                .for_each(|&member| program.groups_of[member].push(number));
        }
        let mut bits = Allocator::default();
        if by_pieces || !totals.is_empty() {
            let room_after = board.room_after(&order);
            let at_least = totals
                .iter()
                .map(|&total| board.groups[total].at_least)
                .max()
                .unwrap_or(0);
            let at_most = totals
                .iter()
                .map(|&total| board.groups[total].at_most)
                .fold(room_after.first().map_or(0, |room| room + 1), usize::min);
            let needs_after = program.needs_after();
            program.total = Some(Total {
                field: bits.take(Use::Number(bits_for(at_most)))?,
                at_least,
                at_most,
                room_after,
                needs_after,
            });
        }
        program.assign_bits(bits)?;
        Some(program)
    }

    fn needs_after(&self) -> Vec<usize> {
        let mut beginning = vec![0; self.squares.len()];
        self.groups
            .iter()
            .filter(|group| group.needs_one())
            .for_each(|group| beginning[group.members[0]] += 1);
        let mut later: usize = beginning.iter().sum();
        beginning
            .iter()
            .map(|here| {
                later -= here;
                later
            })
            .collect()
    }

    fn assign_bits(&mut self, mut bits: Allocator) -> Option<()> {
        for place in 0..self.squares.len() {
            let mut finished = Vec::new();
            for &number in &self.groups_of[place] {
                let group = &mut self.groups[number];
                let purpose = if group.needs_one() {
                    Some(Use::Need)
                } else if group.is_counted() {
                    Some(Use::Number(bits_for(if group.has_upper_bound() {
                        group.at_most
                    } else {
                        group.at_least
                    })))
                } else {
                    None
                };
                if group.members[0] == place {
                    group.field = match purpose {
                        Some(purpose) => Some(bits.take(purpose)?),
                        None => None,
                    };
                    group
                        .field
                        .filter(|_| group.needs_one())
                        .inspect(|field| field.mark(&mut self.need_bits));
                    for &later in group.after(place).iter().filter(|_| group.is_exclusive()) {
                        if self.ruled_out[later].is_none() {
                            self.ruled_out[later] = Some((place, bits.take(Use::RuledOut)?));
                        }
                    }
                }
                finished.extend(
                    purpose
                        .zip(group.field)
                        .filter(|_| group.members.last() == Some(&place)),
                );
            }
            finished.extend(self.ruled_out[place].map(|(_, field)| (Use::RuledOut, field)));
            finished
                .into_iter()
                .for_each(|(purpose, field)| bits.give_back(purpose, field));
            let needy = self.groups_of[place]
                .iter()
                .filter(|&&group| self.groups[group].needs_one())
                .count();
            self.served_by_one = self.served_by_one.max(needy);
        }
        self.words = bits.used.div_ceil(64).max(1);
        self.need_bits.truncate(self.words);
        Some(())
    }

    /// The two branches of the square at this place.
    pub(super) fn decision(&self, place: usize) -> Decision {
        [false, true].map(|has_piece| self.branch(place, has_piece))
    }

    /// What a decision adds to the cost. The most pieces are the fewest empty squares.
    pub(super) fn cost(&self, has_piece: bool) -> u64 {
        self.objective.map_or(0, |objective| {
            u64::from(has_piece == (objective == Objective::Fewest))
        })
    }

    fn branch(&self, place: usize, has_piece: bool) -> Option<Branch> {
        let mask = || vec![0; self.words];
        let mut branch = Branch {
            forbidden: mask(),
            cleared: mask(),
            set: mask(),
            tallies: Vec::new(),
            dead_ends: Vec::new(),
            cover_bound: None,
            cost: self.cost(has_piece),
        };
        if let Some((_, own)) = self.ruled_out[place] {
            own.mark(&mut branch.cleared);
            if has_piece {
                own.mark(&mut branch.forbidden);
            }
        }
        // The groups that lose a square by this decision.
        let mut narrowed = if has_piece {
            Vec::new()
        } else {
            self.groups_of[place].clone()
        };
        for group in self.groups_of[place]
            .iter()
            .map(|&group| &self.groups[group])
        {
            let later = group.after(place);
            if has_piece && group.is_exclusive() {
                for &square in later {
                    self.ruled_out[square]?.1.mark(&mut branch.set);
                    narrowed.extend(&self.groups_of[square]);
                }
            }
            let Some(field) = group.field else { continue };
            match (
                group.needs_one(),
                has_piece,
                group.members[0] == place,
                later.is_empty(),
            ) {
                (false, ..) => branch
                    .tallies
                    .push(tally(field, group, has_piece, later.len())),
                (true, true, ..) => field.mark(&mut branch.cleared),
                (true, false, true, true) => return None,
                (true, false, true, false) => field.mark(&mut branch.set),
                (true, false, false, true) => field.mark(&mut branch.forbidden),
                (true, false, false, false) => {}
            }
        }
        narrowed.retain(|&group| {
            self.groups[group].needs_one() && !(has_piece && self.groups_of[place].contains(&group))
        });
        for group in narrowed.into_iter().sorted_unstable().dedup() {
            branch.dead_ends.extend(
                self.dead_end(&self.groups[group], place)
                    .into_iter()
                    .flatten(),
            );
        }
        if let Some(total) = &self.total {
            let viable = total.at_least.saturating_sub(total.room_after[place]) as u64
                ..=total.at_most as u64;
            branch.tallies.push(Tally {
                field: total.field,
                added: has_piece.into(),
                viable,
                settled: 0..0,
                settled_value: 0,
            });
            branch.cover_bound = (self.served_by_one > 0).then(|| CoverBound {
                needs: self.need_bits.clone(),
                later_needs: total.needs_after[place] as u64,
                served_by_one: self.served_by_one as u64,
                pieces: total.field,
                max_pieces: total.at_most as u64,
            });
        }
        Some(branch)
    }

    /// The bits that say, after this place, that the group needs a piece and has no square left.
    /// `None` if one of its squares cannot be ruled out yet.
    fn dead_end(&self, group: &Group, place: usize) -> Option<Vec<u64>> {
        let later = Some(group.after(place)).filter(|later| !later.is_empty())?;
        let mut mask = vec![0; self.words];
        for &square in later.iter().rev() {
            self.ruled_out[square]
                .filter(|&(since, _)| since <= place)?
                .1
                .mark(&mut mask);
        }
        if group.members[0] <= place {
            group.field?.mark(&mut mask);
        }
        Some(mask)
    }

    /// The number of pieces of a last state, if states keep that number. Pre-placed pieces are
    /// included.
    pub(super) fn pieces(&self, state: &[u64]) -> Option<usize> {
        Some(self.given + self.total.as_ref()?.field.read(state) as usize)
    }

    /// Under an objective, the number of pieces of the solutions that have this cost.
    pub(super) fn optimum(&self, cost: u64) -> Option<usize> {
        let cost = cost as usize;
        Some(
            self.given
                + if self.objective? == Objective::Fewest {
                    cost
                } else {
                    self.squares.len() - cost
                },
        )
    }
}

fn tally(field: Field, group: &Group, has_piece: bool, squares_left: usize) -> Tally {
    let at_least = group.at_least as u64;
    let at_most = group.at_most as u64;
    let squares_left = squares_left as u64;
    Tally {
        field,
        added: has_piece.into(),
        viable: at_least.saturating_sub(squares_left)..=at_most,
        settled: at_least..(at_most + 1).saturating_sub(squares_left),
        // After its last square the field is cleared for another group.
        settled_value: if squares_left == 0 { 0 } else { at_least },
    }
}

fn bits_for(largest: usize) -> u32 {
    largest.max(1).ilog2() + 1
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Use {
    RuledOut,
    Need,
    /// A number with this many bits.
    Number(u32),
}

/// Allocates the bits of a state. Bits that are freed are reused for the same purpose.
#[derive(Default)]
struct Allocator {
    used: usize,
    free: HashMap<Use, Vec<Field>>,
}

impl Allocator {
    fn take(&mut self, purpose: Use) -> Option<Field> {
        if let Some(field) = self.free.get_mut(&purpose).and_then(Vec::pop) {
            return Some(field);
        }
        let bits = if let Use::Number(bits) = purpose {
            bits
        } else {
            1
        };
        if self.used % 64 + bits as usize > 64 {
            self.used = self.used.next_multiple_of(64);
        }
        let field = Field {
            word: self.used / 64,
            shift: (self.used % 64) as u32,
            bits,
        };
        self.used += bits as usize;
        (self.used <= MAX_STATE_BITS).then_some(field)
    }

    fn give_back(&mut self, purpose: Use, field: Field) {
        self.free.entry(purpose).or_default().push(field);
    }
}
