//! What the tables, the plots and the notes of a comparison share.

use itertools::Itertools;

use super::size_axis::SizeAxis;
use super::table::Cell;
use crate::compare::measure::Measure;
use crate::compare::standing::{Entry, Ranking};
use crate::compare::statistics::Bounds;
use crate::compare::transition::Transition;
use crate::compare::{Comparison, Record, Subject, grouped};
use crate::problem::BoardSize;
use crate::words::counted;

/// With more problems or seeds than this, a report shows summaries instead of the rows.
pub(super) const FEW: usize = 10;

pub(super) struct View<'a> {
    /// The comparison with only the chosen contenders.
    pub(super) comparison: &'a Comparison,
    /// The comparison with all contenders, so that choosing some cannot hide a disagreement.
    pub(super) whole: &'a Comparison,
    pub(super) measure: Measure,
    pub(super) size_axis: SizeAxis,
    pub(super) contenders: Vec<Vec<&'a Record>>,
    pub(super) rankings: Vec<Ranking<'a>>,
    pub(super) transition: Option<Transition<'a>>,
    /// Whether the comparison is over files or seeds, and not only over sizes.
    pub(super) is_a_set: bool,
    pub(super) is_large_set: bool,
}

impl<'a> View<'a> {
    pub(super) fn new(comparison: &'a Comparison, whole: &'a Comparison, measure: Measure) -> Self {
        let rows = &comparison.results;
        let is_a_set = !rows.iter().all(|row| row.subject.is_size())
            || !rows.iter().map(|row| row.seed).all_equal();
        Self {
            comparison,
            whole,
            measure,
            size_axis: SizeAxis::of(rows),
            contenders: comparison.by_contender(),
            rankings: Ranking::all(rows),
            transition: Transition::of(rows),
            is_a_set,
            is_large_set: is_a_set && rows.iter().unique_by(|row| row.race()).nth(FEW).is_some(),
        }
    }

    pub(super) fn has_several_races(&self) -> bool {
        !self.comparison.results.iter().map(Record::race).all_equal()
    }

    /// The two contenders with the least PAR-2, if all can be ranked together. A contender that is
    /// identical to the best one is taken only if there is no other.
    pub(super) fn best_two(&self) -> Option<(Entry<'_>, Entry<'_>)> {
        let ranking = self
            .rankings
            .iter()
            .exactly_one()
            .ok()
            .filter(|ranking| ranking.races() > 1)?;
        let mut ranked = ranking.ranked(self.measure).into_iter();
        let best = ranked.next()?;
        let second = ranked.min_by_key(|entry| entry.is_identical_to(&best))?;
        Some((best, second))
    }

    pub(super) fn value(&self, value: f64) -> Cell {
        if self.measure.is_counter() {
            Cell::Number(value)
        } else {
            Cell::Seconds(value)
        }
    }

    /// Returns a cell for a figure. If the figure depends on a run that timed out, only a lower
    /// bound is known.
    pub(super) fn figure(&self, [least, most]: Bounds) -> Cell {
        if least == most {
            self.value(least)
        } else {
            Cell::Beyond(">=", Box::new(self.value(least)))
        }
    }

    pub(super) fn interval(&self, bounds: Option<Bounds>) -> Cell {
        Cell::of(bounds, |bounds| Cell::range(bounds, |end| self.value(end)))
    }
}

/// The rows of each board size, ascending.
pub(super) fn by_size<'a>(
    rows: impl IntoIterator<Item = &'a Record>,
) -> Vec<(BoardSize, Vec<&'a Record>)> {
    let sizes = grouped(rows, |row| row.subject.size()).into_iter();
    sizes
        .filter_map(|rows| Some((rows[0].subject.size()?, rows)))
        .sorted_by_key(|&(size, _)| (size.area(), size))
        .collect()
}

/// Like `by_size`, for the boards that the user named by their size.
pub(super) fn by_named_size<'a>(rows: &[&'a Record]) -> Vec<(BoardSize, Vec<&'a Record>)> {
    by_size(rows.iter().copied().filter(|row| row.subject.is_size()))
}

pub(super) fn shown<T>(value: Option<T>, show: impl FnOnce(T) -> String) -> String {
    value.map(show).unwrap_or_default()
}

/// The size as a cell: a number for a square board, and text such as `4x6` for a rectangle.
pub(super) fn size_cell(subject: &Subject) -> Cell {
    Cell::of(subject.size(), |size| {
        if size.is_square() {
            Cell::Whole(size.rows as u64)
        } else {
            Cell::text(size.to_string())
        }
    })
}

/// Returns the heading above the rows of a problem, unless the size alone identifies it.
pub(super) fn heading_if_needed(subject: &Subject, addition: &str) -> Option<String> {
    Some(heading(subject) + addition)
        .filter(|heading| !subject.is_size() || *heading != subject.name())
}

pub(super) fn heading(subject: &Subject) -> String {
    let name = subject.name();
    let squares = |noun, squares: &[crate::problem::Square]| {
        (!squares.is_empty()).then(|| format!("{noun} on {}", squares.iter().join(" ")))
    };
    let added = [
        squares("queens", &subject.queens),
        squares("blocks", &subject.blocks),
        squares("walls", &subject.walls).filter(|_| subject.is_size()),
        subject.diagonals.map(|count| counted(count, "diagonal")),
    ];
    std::iter::once(name)
        .chain(added.into_iter().flatten())
        .join(", ")
}
