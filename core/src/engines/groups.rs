//! The engine `groups`. Its search is in `textbook/groups.rs`. For shards and checkpoints, a count
//! is split into tasks by the first few pieces of a solution, in row order.
//!
//! The split uses only the fact that a full group rules out its other squares. So the search can
//! change without making stored shards invalid.

use std::collections::VecDeque;

use sha2::{Digest, Sha256};

use super::textbook;
use crate::problem::{OpenBoard, Partial, Problem};
use crate::search::observer::RunObserver;
use crate::search::split::{Split, Worker};
use crate::search::{About, Engine, Flow, Identity, Observed, Observer, Options, Run};

pub(crate) struct Groups;

impl Observed for Groups {
    const IS_RECURSIVE: bool = true;
    const TESTS_ATTACKS: bool = false;

    fn about() -> About {
        let about = About::backtracking(
            "groups",
            "Backtracking square by square, for any rules. Propagates their bounds.",
        );
        About {
            most_open_rows: None,
            splitter: Some(split),
            ..about.taking_any_rules().taking_any_board().up_to(100)
        }
    }

    fn search(problem: &Problem, observer: &mut impl Observer) -> Flow {
        textbook::backtrack_by_groups(&mut Partial::new(&OpenBoard::new(problem)), observer)
    }
}

const ENOUGH_TASKS: usize = 2_000;
const MAX_CUTS: usize = 20_000;

struct Task {
    /// The positions of the pieces among the open squares, in ascending order. All other squares
    /// before the last piece are empty.
    pieces: Vec<usize>,
    /// Whether every later square is empty too.
    is_whole: bool,
}

impl Task {
    fn set_up(&self, board: &mut Partial) {
        board.undo(0);
        self.pieces.iter().for_each(|&square| board.place(square));
        let last = self.pieces.last().copied().unwrap_or(0);
        let end = if self.is_whole {
            board.incidence.squares.len()
        } else {
            last
        };
        (0..end).for_each(|square| board.strike(square));
    }
}

struct Tasks {
    board: OpenBoard,
    list: Vec<Task>,
}

pub(super) fn split(problem: &Problem, _: &Options) -> Option<Box<dyn Split>> {
    let open = OpenBoard::new(problem);
    let mut board = Partial::new(&open);
    let is_dead = |board: &Partial| {
        let tightest = board
            .tightest_group()
            .map(|group| board.needs_and_open(group));
        tightest.is_some_and(|(needs, open)| needs > open)
    };
    let mut list = Vec::new();
    let mut to_cut = VecDeque::from([Task {
        pieces: Vec::new(),
        is_whole: false,
    }]);
    for _ in 0..MAX_CUTS {
        let wants_more = list.len() + to_cut.len() < ENOUGH_TASKS;
        let Some(task) = wants_more.then(|| to_cut.pop_front()).flatten() else {
            break;
        };
        task.set_up(&mut board);
        for next in Vec::from_iter(board.open_squares()) {
            if is_dead(&board) {
                break;
            }
            to_cut.push_back(Task {
                pieces: [&task.pieces[..], &[next]].concat(),
                is_whole: false,
            });
            board.strike(next);
        }
        if !is_dead(&board) {
            list.push(Task {
                is_whole: true,
                ..task
            });
        }
    }
    list.extend(to_cut);
    Some(Box::new(Tasks { board: open, list }))
}

impl Split for Tasks {
    fn engine(&self) -> Identity {
        Groups.about().using_threads().identity()
    }

    fn scheme(&self) -> &'static str {
        "first-pieces/1"
    }

    fn tasks(&self) -> usize {
        self.list.len()
    }

    fn fingerprint(&self, hasher: &mut Sha256) {
        for task in &self.list {
            let start = [task.pieces.len(), usize::from(task.is_whole)];
            for &number in start.iter().chain(&task.pieces) {
                hasher.update((number as u64).to_le_bytes());
            }
        }
    }

    fn worker<'a>(&'a self, run: &'a Run<'a>) -> Worker<'a> {
        let mut board = Partial::new(&self.board);
        Box::new(move |task| {
            self.list[task].set_up(&mut board);
            run.subtotal(|run| {
                textbook::backtrack_by_groups(&mut board, &mut RunObserver::<false>::new(run))
            })
        })
    }
}
