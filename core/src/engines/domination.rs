//! Domination by cases. A square whose row and column are both empty has to be covered by a diagonal.
//! The outermost empty rows and columns span a box, the *frame*, and each of those crosses every other
//! empty line in such a square. So the frame's border has about 4(n - k) of them. The k queens have 2k
//! diagonals, and each meets the border twice at most. Near k = n/2 that leaves next to nothing to waste.
//!
//! Each frame is a case, and of a frame's rotations and reflections only the least needs solving.
//! Sources: Rostami, "Hint and Conquer", 2026; Davies, "The Queen Domination Number γ(Q35) = 19", 2026.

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

/// The placements of exactly k queens, cut by their frames.
pub struct Framing {
    pub(super) board: OpenBoard,
    pub(super) k: usize,
    /// The least of each class, with the symmetries that give its distinct images.
    pub(super) frames: Vec<(Frame, Vec<Symmetry>)>,
}

impl Framing {
    /// With k queens, at least two rows have to be empty.
    pub fn new(problem: &Problem, symmetries: &Symmetries, k: usize) -> Self {
        let n = problem.n();
        // All lines outside the frame are occupied, so they are k at most.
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
    /// Passes on each placement of the case, without the given queens.
    fn solve(&self, case: usize, run: &Run<'_>, each: &mut dyn FnMut(&[Square]) -> Flow) -> Flow;

    /// Looks for a placement where one is likeliest. It need not find any.
    fn guess(&self, _: &Run<'_>) -> Flow {
        Ok(())
    }
}

/// What both engines say of themselves.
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

/// The numbers of queens that the rules allow, as far as they have a frame; and the problem of all larger ones.
fn sizes(problem: &Problem) -> (RangeInclusive<usize>, Option<Problem>) {
    let (least, most) = problem.rules().bounds_on(&Shape::Board);
    let largest = problem.n().saturating_sub(2);
    let rest = (most > largest).then(|| problem.with_total(Some((largest + 1, most))));
    (least.max(1)..=most.min(largest), rest)
}

/// The fewest queens come first, so a first placement is the best or nearly so.
pub(super) fn search<C: Cases>(problem: &Problem, run: &Run<'_>) -> Flow {
    let (symmetries, (sizes, rest)) = (run.options().group(problem), sizes(problem));
    run.note()
        .techniques(|techniques| techniques.symmetry = !symmetries.is_trivial());
    let cases = |k| C::new(Framing::new(problem, &symmetries, k));
    for k in sizes.clone() {
        if run.goal() == Goal::First {
            // A guess is cheap, and a placement with one more is worth having during a long refutation.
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

/// The cases of each number of queens in turn.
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
