//! Decides what the numbers of a file mean.

use std::ops::Range;

use super::data::{Data, Style};
use crate::formats::text::ParseError;
use crate::problem::BoardSize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    /// The column of the queen in each row.
    Columns,
    /// A row and a column for each queen.
    Pairs,
    /// A 0 or a 1 for each square.
    Cells,
}

pub(super) struct Layout {
    size: BoardSize,
    /// The runs that hold placements. The others are a size, a total or a heading.
    pub(super) runs: Range<usize>,
    pub(super) meaning: Meaning,
    /// Whether each placement starts with its own number, as in a saved table.
    pub(super) is_numbered: bool,
}

impl Layout {
    pub(super) fn of(data: &Data, size: BoardSize) -> Result<Self, ParseError> {
        let n = size.rows;
        let runs = without_size_and_total(data, n);
        let style = data.runs[runs.start].style;
        if let Some(run) = runs.clone().find(|&run| data.runs[run].style != style) {
            return Err(data.parse_error(
                run,
                "this placement mixes notations, or has a number that is not a queen; use only \
                 columns, only pairs or only chess squares",
            ));
        }
        let values = &data.values[data.span(runs.clone())];
        let layout = |meaning| Self {
            size,
            runs: runs.clone(),
            meaning,
            is_numbered: false,
        };

        if style != Style::Numbers {
            return Ok(layout(Meaning::Pairs));
        }
        // A matrix that lacks one row is still recognised, so that the error can say so.
        if size.cols > 2
            && values.len() >= size.cols.saturating_mul(n.max(2) - 1)
            && values.iter().all(|&value| value <= 1)
        {
            return Ok(layout(Meaning::Cells));
        }
        let pairs = runs.clone().filter(|&run| data.length(run) == 2).count();
        if n > 2 && runs.len() > 1 && 2 * pairs > runs.len() && values.len() != n {
            return match runs.clone().find(|&run| data.length(run) != 2) {
                Some(run) => Err(data.parse_error(
                    run,
                    "the other lines are pairs; give a row and a column here too",
                )),
                None => Ok(layout(Meaning::Pairs)),
            };
        }
        Ok(match numbered_rows(data, runs.clone(), n) {
            Some(rows) => Self {
                runs: rows,
                is_numbered: true,
                ..layout(Meaning::Columns)
            },
            None => layout(Meaning::Columns),
        })
    }

    /// The number of values that describe one row of the board.
    pub(super) fn values_per_row(&self) -> usize {
        match self.meaning {
            Meaning::Columns => 1,
            Meaning::Pairs => 2,
            Meaning::Cells => self.size.cols,
        }
    }

    pub(super) fn values_per_placement(&self) -> usize {
        self.values_per_row().saturating_mul(self.size.rows) + usize::from(self.is_numbered)
    }
}

/// The board size may stand alone before the placements, and their total may stand before or after
/// them.
fn without_size_and_total(data: &Data, n: usize) -> Range<usize> {
    let mut runs = 0..data.runs.len();
    let lone_number = |run: usize| {
        (data.runs[run].style == Style::Numbers && data.length(run) == 1)
            .then(|| data.first_value(run))
    };
    let lone_numbers = runs.clone().filter_map(lone_number).count();
    let other_values = data.values.len() - lone_numbers;
    if other_values < n || lone_numbers > 2 {
        return runs;
    }
    // Each placement has n columns, or n pairs.
    let is_total = |total: usize| {
        total > 1
            && [n, 2 * n]
                .into_iter()
                .any(|length| total.saturating_mul(length) == other_values)
    };
    if lone_number(0).is_some_and(|number| number == n || is_total(number)) {
        runs.start += 1;
    }
    if lone_number(runs.end - 1).is_some_and(is_total) {
        runs.end -= 1;
    }
    runs
}

/// A table that pandas or R saved numbers its rows, and may have a heading that numbers its
/// columns. Returns the rows, if the runs are such a table.
fn numbered_rows(data: &Data, runs: Range<usize>, n: usize) -> Option<Range<usize>> {
    if runs.len() < 2 {
        return None;
    }
    let top = &data.values[data.span(runs.start..runs.start + 1)];
    let has_heading = top.len() == n
        && top
            .windows(2)
            .all(|pair| pair[0].checked_add(1) == Some(pair[1]));
    let rows = runs.start + usize::from(has_heading)..runs.end;
    let first_number = data.first_value(rows.start);
    let is_row = |(run, number): (usize, usize)| {
        data.length(run) == n + 1 && data.first_value(run) == number
    };
    (first_number <= 1 && rows.clone().zip(first_number..).all(is_row)).then_some(rows)
}
