//! The tuned engine for domination. In each frame it first searches for the occupied lines, and
//! then for the queens. `domination.rs` explains frames.

mod bits;
mod lines;
mod queens;
#[cfg(test)]
mod tests;

use crate::engines::domination::{self, Cases, Framing};
use crate::problem::{Problem, Square};
use crate::search::{About, Engine, Family, Flow, Run, Stop};
use lines::{LineSearch, Lines};

const STEPS_BETWEEN_REPORTS: u64 = 1 << 14;

pub(crate) struct Frames;

impl Engine for Frames {
    fn about(&self) -> About {
        Layers::about()
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        domination::search::<Layers>(problem, run)
    }
}

/// A case is a frame, with a choice for the first few lines inside it.
struct Layers {
    framing: Framing,
    decided: usize,
}

impl Cases for Layers {
    const SCHEME: &'static str = "frames-layers/1";

    fn about() -> About {
        let about = domination::about::<Self>(
            "frames",
            "For domination. Chooses the occupied lines first, and then the queens.",
        );
        About {
            family: Family::Tuned,
            ..about
        }
    }

    fn new(framing: Framing) -> Self {
        let decided = (framing.board.n / 4).saturating_sub(1).min(8);
        Self { framing, decided }
    }

    fn framing(&self) -> &Framing {
        &self.framing
    }

    fn len(&self) -> usize {
        self.framing.frames.len() << self.decided
    }

    fn frame_of(&self, case: usize) -> usize {
        case >> self.decided
    }

    fn solve(&self, case: usize, run: &Run<'_>, each: &mut dyn FnMut(&[Square]) -> Flow) -> Flow {
        let (frame, _) = self.framing.frames[self.frame_of(case)];
        let search = LineSearch::new(&self.framing, frame, run, each);
        let mut lines = search.start();
        let mut choices = case % (1 << self.decided);
        for &(axis, line) in search.order.iter().take(self.decided) {
            match choices % 2 {
                0 => lines.empty[axis] |= 1 << line,
                _ => lines.occupied[axis] |= 1 << line,
            }
            choices /= 2;
        }
        // A small frame has fewer lines than there are choices.
        if choices > 0 {
            Ok(())
        } else {
            search.search_and_report(lines)
        }
    }

    /// Tries the pattern of the best known placements, which have a queen on every second row and
    /// column.
    fn guess(&self, run: &Run<'_>) -> Flow {
        let all = u64::MAX >> (64 - self.framing.board.n);
        let [even, odd] = [0x5555_5555_5555_5555, 0xaaaa_aaaa_aaaa_aaaa].map(|lines| lines & all);
        let each = &mut |queens: &[Square]| run.found(queens.iter().copied());
        for [rows, columns] in [[even, even], [odd, odd], [even, odd], [odd, even]] {
            for &(frame, _) in &self.framing.frames {
                let search = LineSearch::new(&self.framing, frame, run, each);
                let start = search.start();
                let occupied = [start.occupied[0] | rows, start.occupied[1] | columns];
                search.search_and_report(Lines { occupied, ..start })?;
            }
        }
        Ok(())
    }
}
