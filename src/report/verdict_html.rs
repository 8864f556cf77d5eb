//! Renders the explanation of a verdict as HTML, with its boards drawn.

use itertools::Itertools;
use serde_json::{Value, json};

use super::artwork;
use super::error::RenderError;
use super::pages::{MAX_PICTURE_N, fill};
use super::verdict_report::{Part, VerdictReport};
use crate::problem::{Problem, Square};
use crate::words::counted;

const MAX_BOARDS: usize = 12;
/// More lines of attack would hide the board.
const MAX_ATTACKS: usize = 60;
/// A longer sentence is mostly a list of columns.
const MAX_SENTENCE_LENGTH: usize = 2_000;

impl VerdictReport<'_> {
    /// Renders a fragment for use inside a larger page.
    pub(crate) fn fragment(&self) -> Result<String, RenderError> {
        let mut verdict = None;
        let mut parts = Vec::new();
        let mut boards = 0;
        for part in &self.parts {
            match part {
                Part::Verdict(text) => verdict = Some(shortened(text)),
                Part::Gap => boards += 1,
                _ if boards >= MAX_BOARDS => {}
                Part::Line(text) | Part::Paragraph(text) => {
                    parts.push(json!({ "text": shortened(text) }))
                }
                Part::Listing(text) => parts.push(json!({ "listing": text })),
                Part::Solution(problem, solution) | Part::Illustration(problem, solution) => {
                    parts.push(board(problem, &solution.queens().collect_vec(), &[]))
                }
                Part::Board(problem, queens, blamed) => parts.push(board(problem, queens, blamed)),
            }
        }
        if boards > MAX_BOARDS {
            parts.push(
                json!({ "text": format!("Not shown: {}.", counted(boards - MAX_BOARDS, "more board")) }),
            );
        }
        let tone = self
            .is_good
            .map_or("open", |is_good| if is_good { "good" } else { "wrong" });
        fill(
            "account.html",
            json!({ "verdict": verdict, "tone": tone, "parts": parts }),
        )
    }
}

fn shortened(text: &str) -> String {
    text.char_indices()
        .nth(MAX_SENTENCE_LENGTH)
        .map_or(text.to_owned(), |(end, _)| format!("{}...", &text[..end]))
}

fn board(problem: &Problem, queens: &[Square], blamed: &[Square]) -> Value {
    let size = problem.size();
    if size.side() > MAX_PICTURE_N {
        return json!({ "text": format!("A board of size {size} is too large to draw.") });
    }
    let queens = queens
        .iter()
        .copied()
        .filter(|&queen| size.contains(queen))
        .collect_vec();
    let blamed = blamed
        .iter()
        .copied()
        .filter(|&queen| size.contains(queen))
        .unique()
        .collect_vec();
    let pairs = blamed
        .iter()
        .enumerate()
        .flat_map(|(position, a)| blamed[..position].iter().map(move |b| (a, b)));
    let attacks = pairs
        .filter(|(a, b)| problem.geometry().clash(**a, **b).is_some())
        .map(|(a, b)| (a.indices(), b.indices()))
        .take(MAX_ATTACKS);
    let queen = |queen: &Square| json!({ "at": queen.indices(), "is_given": problem.is_given(*queen), "is_blamed": blamed.contains(queen) });
    json!({ "board": {
        "n": size.rows, "width": size.cols, "walls": artwork::walls(problem), "words": shortened(&format!("A board of size {size} with {}: {}", counted(queens.len(), problem.rules().piece().name()), queens.iter().join(" "))),
        "outline": artwork::outline(problem.rules().piece()),
        "regions": artwork::regions(problem),
        "queens": queens.iter().map(queen).collect_vec(),
        "blocks": problem.blocked_squares().unique().map(Square::indices).collect_vec(),
        "attacks": attacks.collect_vec(),
    }})
}
