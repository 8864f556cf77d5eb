//! What the numbers of a file mean, and where one placement ends and the next begins.

use std::ops::Range;

use itertools::Itertools;

use super::{Base, Each};
use crate::formats::grid::is_numbering;
use crate::formats::text::Flaw;
use crate::problem::Square;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// Bare numbers: columns, cells, or a row and a column on each line.
    Numbers,
    /// Two values for each queen.
    Pairs,
    Labelled,
    /// As pairs, and known to count from 1.
    Squares,
}

/// What stands between two items, the weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Break {
    None,
    Line,
    Blank,
    /// A caption, a label or a bracket. No placement goes on past it.
    Hard,
}

/// Values that stand together. It ends where the next run starts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub(super) start: u32,
    pub(super) line: u32,
    pub(super) style: Style,
    pub(super) before: Break,
}

#[derive(Default)]
pub(super) struct Data {
    pub(super) values: Vec<u32>,
    pub(super) runs: Vec<Run>,
    captions: Vec<Caption>,
    /// Whether signs that were skipped follow a number that is alone on its line, as in `2  #`.
    pub(super) has_marks: bool,
}

/// A line of words that would be an error if a placement beside it were short of queens.
struct Caption {
    /// The position of the value that follows.
    at: usize,
    could_be_a_queen: bool,
    flaw: Flaw,
}

impl Data {
    pub(super) fn note_caption(&mut self, could_be_a_queen: bool, flaw: impl FnOnce() -> Flaw) {
        const MOST: usize = 100_000;
        let at = self.values.len();
        self.captions.pop_if(|last| {
            last.at == at && (at == 0 || could_be_a_queen && !last.could_be_a_queen)
        });
        if self.captions.len() < MOST && self.captions.last().is_none_or(|last| last.at != at) {
            self.captions.push(Caption {
                at,
                could_be_a_queen,
                flaw: flaw(),
            });
        }
    }

    fn span(&self, runs: Range<usize>) -> Range<usize> {
        let start = |run: usize| {
            self.runs
                .get(run)
                .map_or(self.values.len(), |run| run.start as usize)
        };
        start(runs.start)..start(runs.end)
    }

    fn length(&self, run: usize) -> usize {
        self.span(run..run + 1).len()
    }

    fn flaw(&self, run: usize, message: impl ToString) -> Flaw {
        Flaw::at(self.runs[run].line as usize, message)
    }
}

/// The runs that hold placements, and how many values make a queen, or a row of a matrix.
struct Layout {
    runs: Range<usize>,
    per_row: usize,
    /// Each run begins with its own number.
    is_indexed: bool,
}

pub(super) fn deliver(
    data: Data,
    n: usize,
    stated_first: Option<u32>,
    each: Each<'_>,
) -> Result<Base, Flaw> {
    let layout = classify(&data, n)?;
    let whole = layout.per_row.saturating_mul(n) + usize::from(layout.is_indexed);
    let is_matrix = layout.per_row == n && n > 2;
    let groups = || groups(&data, layout.runs.clone(), whole, is_matrix);
    let values = |group: &Range<usize>| {
        &data.values[data.span(group.clone())][usize::from(layout.is_indexed)..]
    };
    for group in groups() {
        check(&data, &group, whole, &layout, is_matrix)?;
    }
    // A solution uses the first line and the last, so a 0 tells where it counts from.
    let is_labelled = data.runs[0].style == Style::Labelled;
    let first_of = |axis: usize| {
        let (skip, step) = if is_labelled { (axis, 2) } else { (0, 1) };
        let has = |wanted: usize| {
            groups().any(|group| {
                values(&group)
                    .iter()
                    .skip(skip)
                    .step_by(step)
                    .contains(&(wanted as u32))
            })
        };
        match has(0) {
            true if !is_matrix && has(n) => Err(Flaw::general(format!(
                "it has both 0 and {n}; count from 0 to {}, or from 1 to {n}",
                n - 1
            ))),
            true if stated_first == Some(1) && !is_matrix && !(is_labelled && axis == 0) => Err(
                Flaw::general("it says that it counts from 1, and has a 0; correct one of them"),
            ),
            true => Ok(0),
            false => Ok(stated_first
                .filter(|_| data.runs[0].style != Style::Squares)
                .unwrap_or(1)),
        }
    };
    let (first_row, first_col) = (first_of(0)?, first_of(1)?);
    for group in groups() {
        let values = values(&group);
        let queens = match layout.per_row {
            _ if is_matrix => values
                .iter()
                .positions(|&cell| cell == 1)
                .map(|cell| Square::at(cell / n, cell % n))
                .collect(),
            2 => values
                .iter()
                .tuples()
                .map(|(row, col)| {
                    Square::at((row - first_row) as usize, (col - first_col) as usize)
                })
                .collect(),
            _ => values
                .iter()
                .enumerate()
                .map(|(row, col)| Square::at(row, (col - first_col) as usize))
                .collect(),
        };
        each(data.runs[group.start].line as usize, queens);
    }
    let is_told = stated_first.is_some()
        || layout.per_row != 1
        || first_col == 0
        || groups().any(|group| values(&group).contains(&(n as u32)));
    Ok(if is_told {
        Base::Told
    } else {
        Base::OpenForColumns
    })
}

fn classify(data: &Data, n: usize) -> Result<Layout, Flaw> {
    let (mut runs, length) = (0..data.runs.len(), |run| data.length(run));
    // The size may stand alone before the rest, and the number of placements before or after.
    let lone = |run: usize| {
        (data.runs[run].style == Style::Numbers && length(run) == 1)
            .then(|| data.values[data.runs[run].start as usize] as usize)
    };
    if runs
        .clone()
        .filter(|&run| lone(run).is_none())
        .map(length)
        .sum::<usize>()
        >= n
        && runs.clone().filter_map(lone).count() <= 2
    {
        let rest = data.values.len() - runs.clone().filter_map(lone).count();
        let is_count = |value: usize| {
            [1, 2]
                .into_iter()
                .any(|per_row| value.saturating_mul(n).saturating_mul(per_row) == rest)
                && value > 1
        };
        runs.start += usize::from(lone(0).is_some_and(|value| value == n || is_count(value)));
        runs.end -= usize::from(lone(runs.end - 1).is_some_and(is_count));
    }
    let style = data.runs[runs.start].style;
    if let Some(run) = runs.clone().find(|&run| data.runs[run].style != style) {
        return Err(data.flaw(run, "it mixes ways of writing queens, or has a number that is none; use only columns, pairs or chess squares"));
    }
    let (values, most_have) = (&data.values[data.span(runs.clone())], |wanted: usize| {
        2 * runs.clone().filter(|&run| length(run) == wanted).count() > runs.len()
    });
    let first = |run: usize| data.values[data.runs[run].start as usize] as usize;
    let mut layout = Layout {
        runs: runs.clone(),
        per_row: 1,
        is_indexed: false,
    };
    if style != Style::Numbers {
        layout.per_row = 2;
    } else if n > 2
        && values.len() >= n.saturating_mul(n - 1)
        && values.iter().all(|&value| value <= 1)
    {
        layout.per_row = n;
    } else if n > 2 && runs.len() > 1 && most_have(2) && values.len() != n {
        if let Some(run) = runs.clone().find(|&run| length(run) != 2) {
            return Err(data.flaw(
                run,
                "the other lines are pairs; give a row and a column here too",
            ));
        }
        layout.per_row = 2;
    } else if runs.len() > 1 {
        // A saved table numbers its rows, and may have a heading that numbers its columns.
        let has_heading = values.len() > n
            && length(runs.start) == n
            && values[..n]
                .windows(2)
                .all(|pair| pair[0].checked_add(1) == Some(pair[1]));
        let body = runs.start + usize::from(has_heading)..runs.end;
        if first(body.start) <= 1
            && body.clone().all(|run| {
                length(run) == n + 1 && first(run) == first(body.start) + run - body.start
            })
        {
            layout = Layout {
                runs: body,
                per_row: 1,
                is_indexed: true,
            };
        }
    }
    Ok(layout)
}

/// The runs of each placement. A whole one has `whole` values.
fn groups(
    data: &Data,
    runs: Range<usize>,
    whole: usize,
    is_matrix: bool,
) -> impl Iterator<Item = Range<usize>> {
    split(runs, move |run| {
        !is_matrix && data.runs[run].before == Break::Hard
    })
    .flat_map(move |block| {
        let span = data.span(block.clone());
        let is_seam =
            move |run: usize| (data.runs[run].start as usize - span.start).is_multiple_of(whole);
        let ends: Box<dyn Fn(usize) -> bool> = match span.len() {
            length if length <= whole => Box::new(|_| false),
            length
                if is_matrix
                    || block.clone().filter(|&run| is_seam(run)).count() * whole == length =>
            {
                Box::new(is_seam)
            }
            _ if block.clone().any(|run| 2 * data.length(run) > whole) => Box::new(|_| true),
            _ => Box::new(|run| data.runs[run].before == Break::Blank),
        };
        split(block, ends)
    })
}

fn split(
    runs: Range<usize>,
    starts_part: impl Fn(usize) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let starts = (runs.start + 1..runs.end).filter(move |&run| starts_part(run));
    [runs.start]
        .into_iter()
        .chain(starts)
        .chain([runs.end])
        .tuple_windows()
        .map(|(start, end)| start..end)
}

/// Refuses a placement of the wrong length where that may be a misreading, and not the writer's fault.
fn check(
    data: &Data,
    group: &Range<usize>,
    whole: usize,
    layout: &Layout,
    is_matrix: bool,
) -> Result<(), Flaw> {
    let span = data.span(group.clone());
    let numbers = || {
        data.values[span.clone()]
            .iter()
            .map(|&value| value as usize)
            .collect_vec()
    };
    if layout.per_row == 1
        && data.has_marks
        && whole > 1
        && group.len() == whole
        && is_numbering(&numbers())
    {
        return Err(data.flaw(group.start, "these numbers may be the labels of rows; draw each piece as Q and each empty square as a dot, or put the columns on one line"));
    } else if span.len() == whole {
        return Ok(());
    }
    let caption_at = |at: usize| {
        data.captions.get(
            data.captions
                .binary_search_by_key(&at, |caption| caption.at)
                .ok()?,
        )
    };
    let is_by_line = group.clone().all(|run| data.length(run) == layout.per_row);
    let cuts_in = |caption: &&Caption| {
        caption.at > 0 && caption.at < data.values.len() && data.values.len() <= whole
    };
    let suspect = [span.start, span.end]
        .into_iter()
        .filter_map(caption_at)
        .find(|caption| cuts_in(caption) || is_by_line && caption.could_be_a_queen);
    let first = data.values[span.start];
    match (suspect, span.len()) {
        (Some(caption), length) if length < whole => Err(caption.flaw.clone()),
        (_, length) if is_matrix => Err(data.flaw(group.start, format!("this matrix has {length} cells, and the board {whole}"))),
        (_, 1) if layout.runs.len() > 1 => Err(data.flaw(group.start, format!("'{first}' stands alone; remove it, or put a word before it, as in 'Total: {first}'"))),
        (_, length) if layout.per_row == 1 && whole > 1 && length.is_multiple_of(whole) => {
            Err(data.flaw(group.start, format!("these {length} numbers could be pairs or several placements; put each in brackets or on a line of its own")))
        }
        _ => Ok(()),
    }
}
