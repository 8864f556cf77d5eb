//! Finds where one placement ends and the next begins.

use std::ops::Range;

use super::data::{Break, Data};
use super::layout::{Layout, Meaning};

/// Returns the runs of each placement.
pub(super) fn placements(data: &Data, layout: &Layout) -> Vec<Range<usize>> {
    let expected = layout.values_per_placement();
    // The rows of a matrix are often in brackets of their own, so there a bracket does not end a
    // placement.
    let is_matrix = layout.meaning == Meaning::Cells;
    let mut placements = Vec::new();
    for block in split(layout.runs.clone(), &|run| {
        !is_matrix && data.runs[run].before == Break::Hard
    }) {
        let span = data.span(block.clone());
        let follows_whole_placements =
            |run: usize| (data.runs[run].start as usize - span.start).is_multiple_of(expected);
        let divides_evenly = block
            .clone()
            .filter(|&run| follows_whole_placements(run))
            .count()
            * expected
            == span.len();
        if span.len() <= expected {
            placements.push(block);
        } else if is_matrix || divides_evenly {
            placements.extend(split(block, &follows_whole_placements));
        } else if block.clone().any(|run| 2 * data.length(run) > expected) {
            // The lines are long, so each is a placement, though some have the wrong length.
            placements.extend(split(block, &|_| true));
        } else {
            placements.extend(split(block, &|run| data.runs[run].before == Break::Blank));
        }
    }
    placements
}

/// Cuts the runs before each one for which `starts_part` holds.
fn split(runs: Range<usize>, starts_part: &dyn Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    let mut start = runs.start;
    for run in runs.start + 1..runs.end {
        if starts_part(run) {
            parts.push(start..run);
            start = run;
        }
    }
    parts.push(start..runs.end);
    parts
}
