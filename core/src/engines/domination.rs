//! Splits a domination problem into cases.
//!
//! If both the row and the column of a square are empty, a diagonal must cover that square. The
//! outermost empty rows and columns form a box, which is called the *frame*. Each side of the frame
//! crosses every empty line of the other direction, so the border of the frame has about 4(n - k)
//! such squares. The k queens have 2k diagonals, and each diagonal meets the border at most twice.
//! When k is near n/2, almost every meeting must therefore cover a new square, which prunes the
//! search strongly.
//!
//! Each frame is one case. Of all rotations and reflections of a frame, only the smallest needs to
//! be solved. Sources: Rostami, "Hint and Conquer", 2026; Davies, "The Queen Domination Number
//! γ(Q35) = 19", 2026.

use std::ops::RangeInclusive;

use itertools::{Itertools, iproduct};
use sha2::{Digest, Sha256};

use super::groups::Groups;
use crate::problem::symmetry::{Symmetries, Symmetry};
use crate::problem::{OpenBoard, Problem, Shape, Square};
use crate::search::split::{self, Split, Worker};
use crate::search::{About, Engine, Flow, Goal, Identity, Options, Run, Scope};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Frame {
    /// The first and the last empty row.
    pub(crate) top: usize,
    pub(crate) bottom: usize,
    /// The first and the last empty column.
    pub(crate) left: usize,
    pub(crate) right: usize,
}

impl Frame {
    fn image(self, symmetry: Symmetry, n: usize) -> Self {
        let corner = |row, col| symmetry.apply(Square::at(row, col), n).indices();
        let (a, b) = (corner(self.top, self.left), corner(self.bottom, self.right));
        Self {
            top: a.0.min(b.0),
            bottom: a.0.max(b.0),
            left: a.1.min(b.1),
            right: a.1.max(b.1),
        }
    }

    pub(super) fn height(self) -> usize {
        self.bottom - self.top
    }

    pub(super) fn width(self) -> usize {
        self.right - self.left
    }
}

/// The placements of exactly k queens, divided into cases by their frames.
pub struct Framing {
    pub(super) board: OpenBoard,
    pub(super) k: usize,
    /// The smallest frame of each symmetry class, with the symmetries that give its distinct
    /// images.
    pub(super) frames: Vec<(Frame, Vec<Symmetry>)>,
}

impl Framing {
    /// Lists the frames. `k` must leave at least two rows empty.
    pub fn new(problem: &Problem, symmetries: &Symmetries, k: usize) -> Self {
        let n = problem.n();
        // All lines outside the frame are occupied, so there can be at most k of them.
        let spans = (0..n)
            .array_combinations()
            .filter(|[first, last]| n - (last - first + 1) <= k);
        let is_hopeless = 4 * k + 2 < 2 * n || k < problem.queens().len();
        let spans = spans.filter(|_| !is_hopeless).collect_vec();
        let mut frames = Vec::new();
        for (&[top, bottom], &[left, right]) in iproduct!(&spans, &spans) {
            let frame = Frame {
                top,
                bottom,
                left,
                right,
            };
            let all = symmetries.members().iter().copied();
            if all
                .clone()
                .all(|symmetry| frame <= frame.image(symmetry, n))
            {
                frames.push((
                    frame,
                    all.unique_by(|&symmetry| frame.image(symmetry, n))
                        .collect(),
                ));
            }
        }
        Self {
            board: OpenBoard::new(problem),
            k,
            frames,
        }
    }
}

/// One way to solve the cases of a [`Framing`].
pub(super) trait Cases: Send + Sync + Sized + 'static {
    const SCHEME: &'static str;

    fn about() -> About;
    fn new(framing: Framing) -> Self;
    fn framing(&self) -> &Framing;
    fn len(&self) -> usize;
    /// The position of the case's frame.
    fn frame_of(&self, case: usize) -> usize;
    /// Calls `each` with every placement of the case, without the pre-placed queens.
    fn solve(&self, case: usize, run: &Run<'_>, each: &mut dyn FnMut(&[Square]) -> Flow) -> Flow;

    /// Looks quickly for a placement in the most promising cases. It may find none.
    fn guess(&self, _: &Run<'_>) -> Flow {
        Ok(())
    }
}

/// The description that `frames` and `sat-frames` share.
pub(super) fn about<C: Cases>(name: &'static str, summary: &'static str) -> About {
    let splitter = |problem: &Problem, options: &Options| match sizes(problem) {
        (sizes, None) => {
            let symmetries = options.group(problem);
            let tasks = sizes.map(|k| C::new(Framing::new(problem, &symmetries, k)));
            Some(Box::new(Tasks(tasks.collect())) as Box<dyn Split>)
        }
        _ => super::groups::split(problem, options),
    };
    let about = About::new(name, summary).using_symmetry().using_threads();
    About {
        scope: Scope::Domination,
        can_forgo_symmetry: true,
        splitter: Some(splitter),
        ..about.up_to(64)
    }
}

/// Returns the allowed numbers of queens that are small enough to leave a frame, and a problem that
/// covers all larger numbers.
fn sizes(problem: &Problem) -> (RangeInclusive<usize>, Option<Problem>) {
    let (least, most) = problem.rules().bounds_on(&Shape::Board);
    let largest = problem.n().saturating_sub(2);
    let rest = (most > largest).then(|| problem.with_total(Some((largest + 1, most))));
    (least.max(1)..=most.min(largest), rest)
}

/// Searches with the smallest number of queens first, so the first placement is the best or close
/// to it.
pub(super) fn search<C: Cases>(problem: &Problem, run: &Run<'_>) -> Flow {
    let (symmetries, (sizes, rest)) = (run.options().group(problem), sizes(problem));
    run.note()
        .techniques(|techniques| techniques.symmetry = !symmetries.is_trivial());
    let cases = |k| C::new(Framing::new(problem, &symmetries, k));
    for k in sizes.clone() {
        if run.goal() == Goal::First {
            // Guessing is cheap. A placement with one more queen gives the user a result while a
            // long refutation runs.
            for k in (k..=k + 1)
                .filter(|&next| sizes.contains(&next) && (next > k || k == *sizes.start()))
            {
                cases(k).guess(run)?;
            }
        }
        split::count_all(&Tasks(vec![cases(k)]), run)?;
        if run.goal() == Goal::First {
            run.note().needs_more_than(k);
        }
    }
    match rest.filter(|rest| rest.contradiction().is_none()) {
        Some(crowded) => Groups.search(&crowded, run),
        None => Ok(()),
    }
}

/// The cases for each number of queens, one after the other.
struct Tasks<C>(Vec<C>);

impl<C: Cases> Split for Tasks<C> {
    fn engine(&self) -> Identity {
        C::about().identity()
    }

    fn scheme(&self) -> &'static str {
        C::SCHEME
    }

    fn tasks(&self) -> usize {
        self.0.iter().map(C::len).sum()
    }

    fn fingerprint(&self, hasher: &mut Sha256) {
        for Framing { k, frames, .. } in self.0.iter().map(C::framing) {
            for (frame, images) in frames {
                hasher.update(
                    [
                        *k,
                        frame.top,
                        frame.bottom,
                        frame.left,
                        frame.right,
                        images.len(),
                    ]
                    .map(|number| number as u8),
                );
            }
        }
    }

    fn worker<'a>(&'a self, run: &'a Run<'a>) -> Worker<'a> {
        Box::new(move |mut task| {
            let mut count = 0;
            for cases in &self.0 {
                if task >= cases.len() {
                    task -= cases.len();
                    continue;
                }
                let Framing { board, frames, .. } = cases.framing();
                let (_, images) = &frames[cases.frame_of(task)];
                cases.solve(task, run, &mut |queens| {
                    if run.goal() == Goal::Count {
                        count += images.len() as u64;
                        return Ok(());
                    }
                    images
                        .iter()
                        .try_for_each(|symmetry| run.found(symmetry.image(queens, board.n)))
                })?;
                break;
            }
            Ok(count)
        })
    }
}
