//! The state of the search: which values are left, which are assigned, and how to undo an
//! assignment.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use crate::problem::{Incidence, Line, OpenBoard, Problem, Row, Rule, Shape, Square};
use crate::search::{Observer, Step};

/// A variable is a row without a pre-placed queen. Variables are numbered from the top.
pub(super) type Variable = usize;
/// A value is an open square. Values are numbered row by row.
pub(super) type Value = usize;

/// The state of a search. For each row that needs a queen, it holds the squares that are still
/// possible.
pub struct Domains {
    /// The constraints are the groups of the rules.
    incidence: Incidence,
    variables: Vec<Domain>,
    variable_of: Vec<Variable>,
    is_left: Vec<bool>,
    /// For each group, how many of its values are assigned.
    held: Vec<usize>,
    /// The groups whose lower bound needs a separate test. The other lower bounds hold as soon as
    /// every row has a piece and no pieces conflict.
    lower_bounds: Vec<usize>,
    /// The assigned values, oldest first. Each comes with the length that `removed` had before the
    /// assignment.
    assigned: Vec<(Value, usize)>,
    removed: Vec<Value>,
    partitions: OnceCell<Rc<[Partition]>>,
}

struct Domain {
    row: Row,
    at_the_start: Range<Value>,
    size: usize,
    is_assigned: bool,
}

/// A rule whose groups divide the board, and which allows at most one piece in each group.
pub(super) struct Partition {
    rule: Rule,
    pub(super) group_of: Vec<usize>,
}

impl Domains {
    /// The number of rows.
    pub fn n(&self) -> usize {
        self.incidence.geometry.size.rows
    }

    pub(super) fn width(&self) -> usize {
        self.incidence.geometry.size.cols
    }

    /// The rows that have no queen yet, from the top.
    pub fn open_rows(&self) -> impl Iterator<Item = Row> {
        self.unassigned().map(|variable| self.row(variable))
    }

    /// The squares that are still possible in a row, from the left. A row with a pre-placed queen
    /// has none.
    pub fn squares_left(&self, row: Row) -> impl Iterator<Item = Square> {
        let variable = self
            .variables
            .binary_search_by_key(&row, |domain| domain.row);
        let values = variable
            .into_iter()
            .flat_map(|variable| self.values(variable));
        values.map(|value| self.square(value))
    }

    pub(super) fn new(problem: &Problem) -> Self {
        let board = OpenBoard::new(problem);
        let mut variables = Vec::new();
        let mut variable_of = Vec::new();
        for (variable, &row) in board.rows.iter().enumerate() {
            let first = variable_of.len();
            let size = board.row(row).len();
            variable_of.resize(first + size, variable);
            variables.push(Domain {
                row: Row::from_index(row),
                at_the_start: first..first + size,
                size,
                is_assigned: false,
            });
        }
        let incidence = Incidence::new(&board);
        let mut lower_bounds = Vec::new();
        if !problem.geometry().is_binary() {
            lower_bounds.extend((0..incidence.groups.len()).filter(|&group| {
                incidence.groups[group].at_least > 0 && incidence.rule_of(group).shape != Shape::ROW
            }));
        }
        Self {
            is_left: vec![true; variable_of.len()],
            held: vec![0; incidence.groups.len()],
            incidence,
            variables,
            variable_of,
            lower_bounds,
            assigned: Vec::new(),
            removed: Vec::new(),
            partitions: OnceCell::new(),
        }
    }

    pub(super) fn unassigned(&self) -> impl Iterator<Item = Variable> {
        (0..self.variables.len()).filter(|&variable| !self.variables[variable].is_assigned)
    }

    pub(super) fn values(&self, variable: Variable) -> impl Iterator<Item = Value> {
        let all = self.variables[variable].at_the_start.clone();
        all.filter(|&value| self.is_left[value])
    }

    pub(super) fn size(&self, variable: Variable) -> usize {
        self.variables[variable].size
    }

    /// Assigns the value to its variable, and removes that variable's other values.
    pub(super) fn assign(&mut self, value: Value) {
        self.assigned.push((value, self.removed.len()));
        let domain = &mut self.variables[self.variable_of[value]];
        domain.is_assigned = true;
        for other in domain.at_the_start.clone().filter(|&other| other != value) {
            self.remove(other);
        }
        for &group in &self.incidence.groups_of[value] {
            self.held[group] += 1;
        }
    }

    /// Undoes the latest assignment, and restores all values that were removed since then.
    pub(super) fn unassign(&mut self) {
        let Some((value, removed_before)) = self.assigned.pop() else {
            return;
        };
        self.variables[self.variable_of[value]].is_assigned = false;
        for &group in &self.incidence.groups_of[value] {
            self.held[group] -= 1;
        }
        for removed in self.removed.drain(removed_before..) {
            self.is_left[removed] = true;
            self.variables[self.variable_of[removed]].size += 1;
        }
    }

    pub(super) fn remove(&mut self, value: Value) {
        if self.is_left[value] {
            self.is_left[value] = false;
            self.variables[self.variable_of[value]].size -= 1;
            self.removed.push(value);
        }
    }

    /// Removes the open values of each group that this assigned value has filled.
    pub(super) fn remove_attacked_by(&mut self, queen: Value) {
        for position in 0..self.incidence.groups_of[queen].len() {
            let group = self.incidence.groups_of[queen][position];
            if self.room(group) > 0 {
                continue;
            }
            for position in 0..self.incidence.groups[group].members.len() {
                let member = self.incidence.groups[group].members[position];
                if self.is_left[member] && !self.is_assigned(member) {
                    self.remove(member);
                }
            }
        }
    }

    /// Whether the two values conflict, because some group has no room for both. `value` must be
    /// unassigned, and `other` may be assigned.
    pub(super) fn conflict(&self, value: Value, other: Value) -> bool {
        let needed = if self.is_assigned(other) { 1 } else { 2 };
        let theirs = &self.incidence.groups_of[other];
        let lacks_room = |group: &usize| theirs.contains(group) && self.room(*group) < needed;
        self.incidence.groups_of[value].iter().any(lacks_room)
    }

    pub(super) fn can_meet_lower_bounds(&self, observer: &mut impl Observer) -> bool {
        for &group in &self.lower_bounds {
            let bounds = &self.incidence.groups[group];
            let is_open = |&&value: &&Value| self.is_left[value] && !self.is_assigned(value);
            let left = bounds.members.iter().filter(is_open).count();
            if self.held[group] + left < bounds.at_least {
                let needs = bounds.at_least - self.held[group];
                observer.show(|| Step::in_group(&self.incidence, group, needs, left));
                return false;
            }
        }
        true
    }

    pub(super) fn partitions(&self) -> Rc<[Partition]> {
        let geometry = &self.incidence.geometry;
        let splits = |rule: &&Rule| {
            rule.shape.is_partition() && rule.at_most == 1 && rule.shape != Shape::ROW
        };
        let partition = |rule: &Rule| {
            let mut group_of = Vec::new();
            for &square in &self.incidence.squares {
                geometry.groups_through(&rule.shape, square, |group| group_of.push(group));
            }
            Partition {
                rule: rule.clone(),
                group_of,
            }
        };
        let all = || {
            geometry
                .rules
                .list()
                .iter()
                .filter(splits)
                .map(partition)
                .collect()
        };
        Rc::clone(self.partitions.get_or_init(all))
    }

    fn room(&self, group: usize) -> usize {
        self.incidence.groups[group].at_most - self.held[group]
    }

    /// Whether the variable of this value is assigned.
    fn is_assigned(&self, value: Value) -> bool {
        self.variables[self.variable_of[value]].is_assigned
    }

    pub(super) fn latest(&self) -> Option<Value> {
        self.assigned.last().map(|&(value, _)| value)
    }

    pub(super) fn assignment(&self) -> impl Iterator<Item = Square> {
        self.assigned.iter().map(|&(value, _)| self.square(value))
    }

    pub(super) fn removals(&self) -> usize {
        self.removed.len()
    }

    pub(super) fn removed_since_latest(&self) -> Vec<Square> {
        let removed_before = self.assigned.last().map_or(0, |&(_, removed)| removed);
        self.squares(&self.removed[removed_before..])
    }

    pub(super) fn variable_of(&self, value: Value) -> Variable {
        self.variable_of[value]
    }

    pub(super) fn square(&self, value: Value) -> Square {
        self.incidence.squares[value]
    }

    pub(super) fn squares(&self, values: &[Value]) -> Vec<Square> {
        values.iter().map(|&value| self.square(value)).collect()
    }

    pub(super) fn row(&self, variable: Variable) -> Row {
        self.variables[variable].row
    }

    pub(super) fn line(&self, variable: Variable) -> Line {
        Line::row(self.row(variable).index())
    }

    pub(super) fn name_of(&self, partition: &Partition, group: usize) -> String {
        self.incidence.geometry.name_of(&partition.rule, group)
    }
}
