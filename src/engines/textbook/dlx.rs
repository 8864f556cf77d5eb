//! Exact cover with dancing links. The items are the groups of the rules, and a square is an option
//! that covers those that it is in. A primary item, such as a row or a column, must be covered exactly
//! once; any other, such as a diagonal, at most once.
//!
//! Everything is a circular doubly linked list. A node that is unlinked keeps its own links, so
//! undoing the steps in reverse order puts it back.
//! Source: Knuth, "Dancing Links", 2000.

use crate::problem::{Incidence, OpenBoard, Problem, Square};
use crate::search::{About, Flow, Observed, Observer, Scope, Step};

impl Matrix {
    /// Knuth's Algorithm X.
    fn search(
        &mut self,
        board: &Incidence,
        queens: &mut Vec<Square>,
        observer: &mut impl Observer,
    ) -> Flow {
        observer.call();
        let Some(item) = self.item_with_fewest_options() else {
            return observer.solution(queens.iter().copied());
        };
        observer.show(|| Step::choosing(board, item, 1, self.size[item]));

        self.cover(item);
        let mut node = self.options.next[self.first_head + item];
        while node < self.first_head {
            let queen = board.squares[node / self.width];
            queens.push(queen);
            for other in siblings(node, self.width) {
                self.cover(self.item_of[other]);
            }
            observer.place(queen)?;
            self.search(board, queens, observer)?;
            observer.remove(queen);
            for other in siblings(node, self.width).rev() {
                self.uncover(self.item_of[other]);
            }
            queens.pop();
            node = self.options.next[node];
        }
        self.uncover(item);
        Ok(())
    }

    /// `None` once every primary item is covered.
    fn item_with_fewest_options(&self) -> Option<usize> {
        let items = std::iter::successors(Some(self.root), |&item| Some(self.uncovered.next[item]));
        items
            .skip(1)
            .take_while(|&item| item != self.root)
            .min_by_key(|&item| self.size[item])
    }

    /// Takes an item off the list, and its options out of all other items.
    fn cover(&mut self, item: usize) {
        self.uncovered.unlink(item);
        let mut node = self.options.next[self.first_head + item];
        while node < self.first_head {
            for other in siblings(node, self.width) {
                self.options.unlink(other);
                self.size[self.item_of[other]] -= 1;
            }
            node = self.options.next[node];
        }
    }

    fn uncover(&mut self, item: usize) {
        let mut node = self.options.previous[self.first_head + item];
        while node < self.first_head {
            for other in siblings(node, self.width).rev() {
                self.options.relink(other);
                self.size[self.item_of[other]] += 1;
            }
            node = self.options.previous[node];
        }
        self.uncovered.relink(item);
    }
}

/// Each square has `width` nodes in a row, one in each of its items. The items' heads come after those.
struct Matrix {
    /// The items that must still be covered, in a list that starts at `root`.
    uncovered: Links,
    root: usize,
    /// For each item, the nodes of the options that can still cover it.
    options: Links,
    first_head: usize,
    /// A power of two. A square that is in fewer groups gets items of its own, which bind nothing.
    width: usize,
    item_of: Vec<usize>,
    size: Vec<usize>,
}

impl Matrix {
    fn new(board: &Incidence) -> Self {
        let most_groups = board.groups_of.iter().map(Vec::len).max();
        let width = most_groups.unwrap_or(0).next_power_of_two();
        let mut size = Vec::from_iter(board.groups.iter().map(|group| group.members.len()));
        let mut item_of = Vec::new();
        for groups in &board.groups_of {
            item_of.extend(groups);
            for _ in groups.len()..width {
                item_of.push(size.len());
                size.push(1);
            }
        }
        let (root, first_head) = (size.len(), item_of.len());
        let (mut uncovered, mut options) = (Links::new(root + 1), Links::new(first_head + root));
        for (item, group) in board.groups.iter().enumerate() {
            if group.at_least > 0 {
                uncovered.append(root, item);
            }
        }
        for (node, &item) in item_of.iter().enumerate() {
            options.append(first_head + item, node);
        }
        Self {
            uncovered,
            root,
            options,
            first_head,
            width,
            item_of,
            size,
        }
    }
}

/// The other nodes of a node's square.
fn siblings(node: usize, width: usize) -> impl DoubleEndedIterator<Item = usize> {
    (1..width).map(move |offset| node ^ offset)
}

/// Circular lists over numbered nodes. At first each node is alone in its list.
struct Links {
    next: Vec<usize>,
    previous: Vec<usize>,
}

impl Links {
    fn new(nodes: usize) -> Self {
        Self {
            next: (0..nodes).collect(),
            previous: (0..nodes).collect(),
        }
    }

    fn append(&mut self, head: usize, node: usize) {
        (self.previous[node], self.next[node]) = (self.previous[head], head);
        self.relink(node);
    }

    fn unlink(&mut self, node: usize) {
        let (before, after) = (self.previous[node], self.next[node]);
        (self.next[before], self.previous[after]) = (after, before);
    }

    fn relink(&mut self, node: usize) {
        let (before, after) = (self.previous[node], self.next[node]);
        debug_assert_eq!(
            self.next[before], after,
            "steps are undone in reverse order"
        );
        (self.next[before], self.previous[after]) = (node, node);
    }
}

pub(crate) struct Dlx;

impl Observed for Dlx {
    const IS_RECURSIVE: bool = true;
    const TESTS_ATTACKS: bool = false;

    fn about() -> About {
        About {
            scope: Scope::ExactCover,
            ..About::backtracking("dlx", "Exact cover with dancing links.")
        }
    }

    fn search(problem: &Problem, observer: &mut impl Observer) -> Flow {
        let board = Incidence::new(&OpenBoard::new(problem));
        Matrix::new(&board).search(&board, &mut Vec::new(), observer)
    }
}
