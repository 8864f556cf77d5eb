//! Exact cover with dancing links. The items are the lines, and a square is an option that covers
//! four of them. Rows and columns must be covered exactly once; diagonals at most once.
//!
//! Everything is a circular doubly linked list. A node that is unlinked keeps its own links, so
//! undoing the steps in reverse order puts it back.
//! Source: Knuth, "Dancing Links", 2000.

use crate::engines::incidence::Incidence;
use crate::problem::{OpenBoard, Problem, Square};
use crate::search::{About, Flow, Observed, Observer, Step};

impl Matrix {
    /// Knuth's Algorithm X.
    fn search(
        &mut self,
        lines: &Incidence,
        queens: &mut Vec<Square>,
        observer: &mut impl Observer,
    ) -> Flow {
        observer.call();
        let Some(item) = self.item_with_fewest_options() else {
            return observer.solution(queens.iter().copied());
        };
        observer.show(|| Step::branching_on(lines.needy[item], self.size[item]));

        self.cover(item);
        let mut node = self.options.next[self.first_head + item];
        while node < self.first_head {
            let queen = lines.squares[node / 4];
            queens.push(queen);
            siblings(node).for_each(|other| self.cover(self.item_of[other]));
            observer.place(queen)?;
            self.search(lines, queens, observer)?;
            observer.remove(queen);
            siblings(node)
                .rev()
                .for_each(|other| self.uncover(self.item_of[other]));
            queens.pop();
            node = self.options.next[node];
        }
        self.uncover(item);
        Ok(())
    }

    /// `None` once every row and column is covered.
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
            for other in siblings(node) {
                self.options.unlink(other);
                self.size[self.item_of[other]] -= 1;
            }
            node = self.options.next[node];
        }
    }

    fn uncover(&mut self, item: usize) {
        let mut node = self.options.previous[self.first_head + item];
        while node < self.first_head {
            for other in siblings(node).rev() {
                self.options.relink(other);
                self.size[self.item_of[other]] += 1;
            }
            node = self.options.previous[node];
        }
        self.uncovered.relink(item);
    }
}

/// Square s has the nodes 4s to 4s + 3, one in each of its items. The items' heads come after those.
struct Matrix {
    /// The items that must still be covered, in a list that starts at `root`.
    uncovered: Links,
    root: usize,
    /// For each item, the nodes of the options that can still cover it.
    options: Links,
    first_head: usize,
    item_of: Vec<usize>,
    size: Vec<usize>,
}

impl Matrix {
    fn new(lines: &Incidence) -> Self {
        let item_of: Vec<usize> = (0..lines.squares.len())
            .flat_map(|square| lines.lines_of(square))
            .collect();
        let (root, first_head) = (lines.members.len(), item_of.len());
        let (mut uncovered, mut options) = (Links::new(root + 1), Links::new(first_head + root));
        for item in 0..lines.needy.len() {
            uncovered.append(root, item);
        }
        for (node, &item) in item_of.iter().enumerate() {
            options.append(first_head + item, node);
        }
        Self {
            uncovered,
            root,
            options,
            first_head,
            item_of,
            size: lines.members.iter().map(Vec::len).collect(),
        }
    }
}

/// The other three nodes of a node's square.
fn siblings(node: usize) -> impl DoubleEndedIterator<Item = usize> {
    (1..4).map(move |offset| node ^ offset)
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
        About::backtracking("dlx", "Exact cover with dancing links.")
    }

    fn search(problem: &Problem, observer: &mut impl Observer) -> Flow {
        let lines = Incidence::new(&OpenBoard::new(problem));
        Matrix::new(&lines).search(&lines, &mut Vec::new(), observer)
    }
}
