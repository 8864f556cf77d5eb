//! Variable ordering and value ordering: which row comes next, and in which order its squares are
//! tried. On a tie, the first one wins.

use super::Key;
use super::domains::{Domains, Value, Variable};
use crate::problem::{Row, Square};
use crate::search::{Observer, Step, ValueOrder, VariableOrder};

pub(super) struct Orders {
    pub(super) variable: VariableOrder,
    pub(super) value: ValueOrder,
    pub(super) own_variable: Option<Key<Row>>,
    pub(super) own_value: Option<Key<Square>>,
    pub(super) rng: fastrand::Rng,
}

impl Orders {
    /// Returns the next variable, or `None` if all are assigned. The minimum remaining values (MRV)
    /// heuristic chooses the variable that is most likely to fail, so that dead ends are found
    /// early. Source: Haralick and Elliott, "Increasing Tree Search Efficiency for Constraint
    /// Satisfaction Problems", 1980, who call this the fail-first principle.
    pub(super) fn select_unassigned_variable(
        &mut self,
        domains: &Domains,
        observer: &mut impl Observer,
    ) -> Option<Variable> {
        let mut unassigned = domains.unassigned();
        let off_centre =
            |variable| distance_from_middle(domains.row(variable).index(), domains.n());
        let variable = match (self.own_variable, self.variable) {
            (Some(key), _) => unassigned.min_by_key(|&v| key(domains, domains.row(v))),
            (_, VariableOrder::Top) => unassigned.next(),
            (_, VariableOrder::Middle) => unassigned.min_by_key(|&v| off_centre(v)),
            (_, VariableOrder::Mrv) => unassigned.min_by_key(|&v| domains.size(v)),
            (_, VariableOrder::MrvMiddle) => {
                unassigned.min_by_key(|&v| (domains.size(v), off_centre(v)))
            }
            (_, VariableOrder::Random) => unassigned.min_by_key(|_| self.rng.u32(..)),
        }?;
        observer.show(|| self.choice(variable, domains));
        Some(variable)
    }

    /// Returns the variable's values in the order in which to try them. To find one solution
    /// quickly, it helps to start with the value that rules out the fewest others.
    pub(super) fn order_domain_values(
        &mut self,
        variable: Variable,
        domains: &Domains,
    ) -> Vec<Value> {
        let mut values = Vec::from_iter(domains.values(variable));
        let off_centre =
            |value| distance_from_middle(domains.square(value).col.index(), domains.width());
        match (self.own_value, self.value) {
            (Some(key), _) => values.sort_by_cached_key(|&v| key(domains, domains.square(v))),
            (_, ValueOrder::Ascending) => {}
            (_, ValueOrder::Middle) => values.sort_by_key(|&v| off_centre(v)),
            (_, ValueOrder::LeastConstraining) => {
                values.sort_by_cached_key(|&v| ruled_out(v, domains))
            }
            (_, ValueOrder::Random) => values.sort_by_cached_key(|_| self.rng.u32(..)),
        }
        values
    }

    /// Describes the choice as a step of a trace.
    fn choice(&self, variable: Variable, domains: &Domains) -> Step {
        let line = domains.line(variable);
        let left = domains.size(variable);
        let why = match self.variable {
            _ if left == 0 => return Step::DeadEnd(line),
            _ if self.own_variable.is_some() => "the next in the order that you gave",
            VariableOrder::Top => return Step::Next(line, left),
            VariableOrder::Mrv | VariableOrder::MrvMiddle => return Step::ChooseRow(line, left),
            VariableOrder::Middle => "the nearest to the middle",
            VariableOrder::Random => "chosen at random",
        };
        Step::GoTo { line, why, left }
    }
}

/// Returns the distance in half squares, because the middle of an even board lies between two
/// squares.
fn distance_from_middle(index: usize, n: usize) -> usize {
    (2 * index).abs_diff(n - 1)
}

/// How many values of the other unassigned variables conflict with this one.
fn ruled_out(value: Value, domains: &Domains) -> usize {
    let mut count = 0;
    for other in domains.unassigned() {
        if other != domains.variable_of(value) {
            count += domains
                .values(other)
                .filter(|&theirs| domains.conflict(theirs, value))
                .count();
        }
    }
    count
}
