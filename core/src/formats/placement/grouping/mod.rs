//! Turns the numbers of a file into placements.
//!
//! There are four steps. [`layout`] decides what the numbers mean. [`boundaries`] finds where each
//! placement ends. [`check_length`] rejects a placement that was probably misread. [`first_number`]
//! tells whether the file counts from 0 or from 1.

mod boundaries;
mod data;
mod layout;

use std::iter::repeat;
use std::ops::Range;

use itertools::Itertools;

use super::{Base, Each};
use crate::formats::grid::is_numbering;
use crate::formats::text::ParseError;
use crate::problem::{BoardSize, Square};
pub(super) use data::{Break, Data, Run, Style};
use layout::{Layout, Meaning};

/// Passes each placement to `each`. `stated_first` is the number that the file says it counts from.
pub(super) fn deliver(
    data: Data,
    size: BoardSize,
    stated_first: Option<u32>,
    each: Each<'_>,
) -> Result<Base, ParseError> {
    let layout = Layout::of(&data, size)?;
    let placements = boundaries::placements(&data, &layout);
    for runs in &placements {
        check_length(&data, runs, &layout)?;
    }
    let values_of = |runs: &Range<usize>| {
        &data.values[data.span(runs.clone())][usize::from(layout.is_numbered)..]
    };
    let all_values = placements.iter().map(values_of);

    let style = data.runs[0].style;
    let stated = stated_first.filter(|_| style != Style::Squares);
    let rows = all_values
        .clone()
        .flat_map(|values| values.iter().step_by(2));
    let columns = all_values
        .clone()
        .flat_map(|values| values.iter().skip(1).step_by(2));
    let (first_row, first_col) = if layout.meaning == Meaning::Cells {
        (0, 0)
    } else if style == Style::Labelled {
        // The labels of the rows may count from 0 although the columns count from 1, whatever the
        // file says.
        (
            first_number(rows.zip(repeat(size.rows)), None)?
                .or(stated)
                .unwrap_or(1),
            first_number(columns.zip(repeat(size.cols)), stated_first)?
                .or(stated)
                .unwrap_or(1),
        )
    } else {
        let sides = if layout.meaning == Meaning::Pairs {
            [size.rows, size.cols]
        } else {
            [size.cols; 2]
        };
        let numbers = all_values
            .clone()
            .flat_map(|values| values.iter().zip(sides.into_iter().cycle()));
        let first = first_number(numbers, stated_first)?.or(stated).unwrap_or(1);
        (first, first)
    };
    for runs in &placements {
        let values = values_of(runs).iter();
        let square =
            |row: u32, col: u32| Square::at((row - first_row) as usize, (col - first_col) as usize);
        let queens = match layout.meaning {
            Meaning::Cells => values
                .positions(|&cell| cell == 1)
                .map(|cell| size.square_at(cell))
                .collect(),
            Meaning::Pairs => values
                .tuples()
                .map(|(&row, &col)| square(row, col))
                .collect(),
            Meaning::Columns => (first_row..)
                .zip(values)
                .map(|(row, &col)| square(row, col))
                .collect(),
        };
        each(data.runs[runs.start].line as usize, queens);
    }
    let has_last_column = all_values.flatten().contains(&(size.cols as u32));
    let is_certain = stated_first.is_some()
        || layout.meaning != Meaning::Columns
        || first_col == 0
        || has_last_column;
    Ok(if is_certain {
        Base::Told
    } else {
        Base::OpenForColumns
    })
}

/// Returns `Some(0)` if there is a 0 among the numbers, because they must then count from 0. Each
/// number comes with the number of rows or columns that it chooses from.
fn first_number<'a>(
    mut numbers: impl Iterator<Item = (&'a u32, usize)> + Clone,
    stated_first: Option<u32>,
) -> Result<Option<u32>, ParseError> {
    if !numbers.clone().any(|(&number, _)| number == 0) {
        Ok(None)
    } else if let Some((_, n)) = numbers.find(|&(&number, side)| number as usize == side) {
        Err(ParseError::general(format!(
            "the placement has both 0 and {n}; count from 0 to {}, or from 1 to {n}",
            n - 1
        )))
    } else if stated_first == Some(1) {
        Err(ParseError::general(
            "the file says that it counts from 1, but it has a 0; correct one of them",
        ))
    } else {
        Ok(Some(0))
    }
}

/// Returns an error for a placement with too few or too many queens if the file may have been
/// misread. Such a placement is normally just invalid, but a misreading must not be blamed on the
/// author.
fn check_length(data: &Data, runs: &Range<usize>, layout: &Layout) -> Result<(), ParseError> {
    let span = data.span(runs.clone());
    let values = &data.values[span.clone()];
    let expected = layout.values_per_placement();
    let length = values.len();
    let error = |message: String| Err(data.parse_error(runs.start, message));
    let is_list_of_columns = layout.meaning == Meaning::Columns && expected > 1;

    let counts_up = || is_numbering(&values.iter().map(|&value| value as usize).collect_vec());
    if is_list_of_columns && data.has_marks && runs.len() == expected && counts_up() {
        return error("these numbers may be the labels of rows; draw each piece as Q and each empty square as a dot, or put the columns on one line".to_owned());
    }
    if length == expected {
        return Ok(());
    }

    // A line of words next to a short placement may be a part of it, with a typing mistake.
    let has_a_line_per_queen = runs
        .clone()
        .all(|run| data.length(run) == layout.values_per_row());
    let is_only_placement = data.values.len() <= expected;
    let mut neighbours = [span.start, span.end]
        .into_iter()
        .filter_map(|position| data.caption_before(position));
    let suspect = neighbours.find(|caption| {
        let is_inside_data = caption.position > 0 && caption.position < data.values.len();
        is_inside_data && is_only_placement || has_a_line_per_queen && caption.could_be_a_queen
    });
    if let Some(caption) = suspect.filter(|_| length < expected) {
        Err(caption.parse_error.clone())
    } else if layout.meaning == Meaning::Cells {
        error(format!(
            "this matrix has {length} cells, but the board has {expected}; check the size"
        ))
    } else if length == 1 && layout.runs.len() > 1 {
        error(format!(
            "it is not clear what the single number '{0}' means; remove it, or put a word before \
             it, as in 'Total: {0}'",
            values[0]
        ))
    } else if is_list_of_columns && length.is_multiple_of(expected) {
        error(format!(
            "these {length} numbers could be pairs or several placements; put each in brackets or on a line of its own"
        ))
    } else {
        Ok(())
    }
}
