//! The matrix of an exact cover problem, as circular doubly linked lists. `dlx.rs` searches it.
//!
//! The matrix has a node wherever an option covers an item. The nodes of each item form a list. A
//! node that is unlinked keeps its own links, so undoing the steps in reverse order puts every node
//! back.

use crate::problem::Incidence;

pub(super) struct Matrix {
    /// The primary items that must still be covered. The head of this list is `root`.
    uncovered: Links,
    root: usize,
    /// For each item, the list of the nodes whose options can still cover it.
    options: Links,
    /// Option k has the nodes from `k * width` on. The width is a power of two.
    width: usize,
    /// The heads of the items' lists come after all other nodes, and start here.
    first_head: usize,
    /// For each node, its item.
    item_of: Vec<usize>,
    /// For each item, the length of its list.
    size: Vec<usize>,
}

impl Matrix {
    pub(super) fn new(board: &Incidence) -> Self {
        let most_groups = board.groups_of.iter().map(Vec::len).max();
        let width = most_groups.unwrap_or(0).next_power_of_two();
        let mut size = Vec::from_iter(board.groups.iter().map(|group| group.members.len()));
        let mut item_of = Vec::new();
        for groups in &board.groups_of {
            item_of.extend(groups);
            // A square that is in fewer groups is padded with extra items. No other square shares
            // those, so they forbid nothing.
            for _ in groups.len()..width {
                item_of.push(size.len());
                size.push(1);
            }
        }

        let root = size.len();
        let mut uncovered = Links::new(root + 1);
        for (item, group) in board.groups.iter().enumerate() {
            if group.at_least > 0 {
                uncovered.append(root, item);
            }
        }
        let first_head = item_of.len();
        let mut options = Links::new(first_head + size.len());
        for (node, &item) in item_of.iter().enumerate() {
            options.append(first_head + item, node);
        }
        Self {
            uncovered,
            root,
            options,
            width,
            first_head,
            item_of,
            size,
        }
    }

    /// Returns `None` once every primary item is covered.
    #[inline]
    pub(super) fn item_with_fewest_options(&self) -> Option<usize> {
        let items = std::iter::successors(Some(self.root), |&item| Some(self.uncovered.next[item]));
        items
            .skip(1)
            .take_while(|&item| item != self.root)
            .min_by_key(|&item| self.size[item])
    }

    pub(super) fn options_left(&self, item: usize) -> usize {
        self.size[item]
    }

    /// Returns the item's first option. An option is identified by its node in the item's list.
    #[inline]
    pub(super) fn first_option(&self, item: usize) -> Option<usize> {
        self.next_option(self.first_head + item)
    }

    #[inline]
    pub(super) fn next_option(&self, node: usize) -> Option<usize> {
        Some(self.options.next[node]).filter(|&next| next < self.first_head)
    }

    /// The position of the option's square among the open squares.
    #[inline]
    pub(super) fn square_of(&self, node: usize) -> usize {
        node / self.width
    }

    #[inline]
    pub(super) fn cover_other_items(&mut self, node: usize) {
        for other in other_nodes(node, self.width) {
            self.cover(self.item_of[other]);
        }
    }

    #[inline]
    pub(super) fn uncover_other_items(&mut self, node: usize) {
        for other in other_nodes(node, self.width).rev() {
            self.uncover(self.item_of[other]);
        }
    }

    /// Removes the item from the list of uncovered items, and removes each of its options from the
    /// lists of all other items.
    #[inline]
    pub(super) fn cover(&mut self, item: usize) {
        self.uncovered.unlink(item);
        let mut node = self.options.next[self.first_head + item];
        while node < self.first_head {
            for other in other_nodes(node, self.width) {
                self.options.unlink(other);
                self.size[self.item_of[other]] -= 1;
            }
            node = self.options.next[node];
        }
    }

    /// Undoes [`Self::cover`], step by step in reverse order.
    #[inline]
    pub(super) fn uncover(&mut self, item: usize) {
        let mut node = self.options.previous[self.first_head + item];
        while node < self.first_head {
            for other in other_nodes(node, self.width).rev() {
                self.options.relink(other);
                self.size[self.item_of[other]] += 1;
            }
            node = self.options.previous[node];
        }
        self.uncovered.relink(item);
    }
}

/// Returns the other nodes of the same option. Their numbers differ from `node` only in the lowest
/// bits.
fn other_nodes(node: usize, width: usize) -> impl DoubleEndedIterator<Item = usize> {
    (1..width).map(move |bits| node ^ bits)
}

/// Circular lists of numbered nodes. At first, each node is alone in its list.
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
        self.previous[node] = self.previous[head];
        self.next[node] = head;
        self.relink(node);
    }

    fn unlink(&mut self, node: usize) {
        let before = self.previous[node];
        let after = self.next[node];
        self.next[before] = after;
        self.previous[after] = before;
    }

    fn relink(&mut self, node: usize) {
        let before = self.previous[node];
        let after = self.next[node];
        debug_assert_eq!(
            self.next[before], after,
            "steps are undone in reverse order"
        );
        self.next[before] = node;
        self.previous[after] = node;
    }
}
