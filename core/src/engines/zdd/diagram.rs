//! The whole decision diagram: every layer, with the edges between them.
//!
//! One pass backwards gives each node the number of solutions that follow from it. With those
//! numbers the k-th solution is one walk from the top, so listing and uniform sampling never meet a
//! dead end. Source: Knuth, "The Art of Computer Programming", section 7.1.4.

use std::sync::Arc;

use super::budget::{Budget, Buffer};
use super::layer::{Format, Layer, NONE};
use super::program::Program;
use super::value;
use crate::count::Count;
use crate::problem::Square;
use crate::search::{Counters, LayerProgress, Run, Stop};

/// For each node of a layer, the value of the solutions that follow from it.
struct Completions {
    values: Buffer<u64>,
    words: usize,
}

impl Completions {
    fn of(&self, node: u32) -> &[u64] {
        &self.values[node as usize * self.words..][..self.words]
    }
}

pub(in crate::engines) struct Diagram {
    squares: Vec<Square>,
    /// For each square and each node before it: the next node without a piece there, and with one.
    /// Every edge that is left leads to a solution.
    edges: Vec<Buffer<[u32; 2]>>,
    /// For each square, the completions of the nodes after it.
    completions: Vec<Completions>,
    budget: Arc<Budget>,
    pub(in crate::engines) count: Count,
    pub(in crate::engines) optimum: Option<usize>,
}

impl Diagram {
    pub(super) fn build(
        program: Program,
        budget: &Arc<Budget>,
        run: &Run<'_>,
    ) -> Result<Self, Stop> {
        let format = Format {
            state: program.words,
            value: 0,
        };
        let mut layer = Layer::new(format, budget)?;
        layer.reset(1, format)?.fill(0);
        let mut edges = Vec::new();
        let mut progress = LayerProgress {
            decided: 0,
            squares: program.squares.len(),
            widest: 0,
        };
        for place in 0..program.squares.len() {
            run.note().layers(progress);
            run.keep_going()?;
            let mut own = budget.filled(layer.len(), [NONE; 2])?;
            layer.advance(&program.decision(place), &mut own, run)?;
            edges.push(own);
            let width = Some(layer.len() as u64);
            run.add_counters(Counters {
                states: width,
                widest_layer: width,
                ..Counters::default()
            });
            progress = LayerProgress {
                decided: place + 1,
                widest: progress.widest.max(layer.len() as u64),
                ..progress
            };
        }
        run.note().layers(progress);
        let mut after = Completions {
            values: budget.filled(layer.len(), u64::from(!program.is_impossible))?,
            words: 1,
        };
        drop(layer);

        let mut completions = Vec::new();
        let costs = [false, true].map(|has_piece| program.cost(has_piece));
        for own in edges.iter_mut().rev() {
            run.keep_going()?;
            let before = complete(own, &after, costs, budget)?;
            completions.push(std::mem::replace(&mut after, before));
        }
        completions.reverse();
        let count = value::to_count(value::digits(after.of(0)));
        let optimum = program
            .optimum(value::cost(after.of(0)))
            .filter(|_| count > 0);
        Ok(Self {
            squares: program.squares,
            edges,
            completions,
            budget: Arc::clone(budget),
            count,
            optimum,
        })
    }

    /// The pieces of the solution with this number, which must be below the count. Pre-placed
    /// pieces are left out.
    pub(in crate::engines) fn solution(&self, mut number: Count) -> Vec<Square> {
        let mut pieces = Vec::new();
        let mut node = 0;
        for (place, &square) in self.squares.iter().enumerate() {
            let [without, with] = self.edges[place][node as usize];
            let mut has_piece = with != NONE;
            if has_piece && without != NONE {
                let with_piece = value::to_count(value::digits(self.completions[place].of(with)));
                has_piece = number < with_piece;
                if !has_piece {
                    number.0 -= with_piece.0;
                }
            }
            pieces.extend(has_piece.then_some(square));
            node = if has_piece { with } else { without };
        }
        pieces
    }

    /// For each open square, the number of solutions with a piece on it. That is the sum, over the
    /// edges that place the piece, of the paths to the edge times the completions after it.
    pub(in crate::engines) fn by_square(
        &self,
        run: &Run<'_>,
    ) -> Result<Vec<(Square, Count)>, Stop> {
        let words = self.count.0.bits().div_ceil(64).max(1) as usize;
        let mut paths = self.budget.filled(words, 0)?;
        paths[0] = 1;
        let mut counts = Vec::new();
        for ((&square, edges), after) in self.squares.iter().zip(&self.edges).zip(&self.completions)
        {
            run.keep_going()?;
            let mut next_paths = self
                .budget
                .filled(after.values.len() / after.words * words, 0)?;
            let mut with_piece = vec![0; words];
            for (children, own) in edges
                .iter()
                .zip(paths.chunks_exact(words))
                .filter(|(_, own)| own.iter().any(|&word| word != 0))
            {
                for &child in children.iter().filter(|&&child| child != NONE) {
                    value::add_product(
                        &mut next_paths[child as usize * words..][..words],
                        own,
                        &[1],
                    );
                }
                if children[1] != NONE {
                    value::add_product(&mut with_piece, own, after.of(children[1]));
                }
            }
            counts.push((square, value::to_count(with_piece.into_iter())));
            paths = next_paths;
        }
        Ok(counts)
    }
}

/// Computes the completions of the nodes before a square, and removes the edges that lead to no
/// solution of the lowest cost.
fn complete(
    edges: &mut [[u32; 2]],
    after: &Completions,
    costs: [u64; 2],
    budget: &Arc<Budget>,
) -> Result<Completions, Stop> {
    let words = value::words_for(
        value::count_bits(after.values.chunks_exact(after.words), after.words) + 1,
    );
    let mut values = budget.filled(edges.len() * words, 0)?;
    let mut other = vec![0; words];
    for (children, own) in edges.iter_mut().zip(values.chunks_exact_mut(words)) {
        let cost_of = |side: usize| {
            let completions = Some(children[side])
                .filter(|&child| child != NONE)
                .map(|child| after.of(child));
            completions
                .filter(|completions| !value::is_zero(completions))
                .map(|completions| value::cost(completions) + costs[side])
        };
        let own_costs = [cost_of(0), cost_of(1)];
        let least = own_costs.into_iter().flatten().min();
        value::add_cost(own, least.unwrap_or(0));
        for side in 0..2 {
            if least.is_some() && own_costs[side] == least {
                value::resize(after.of(children[side]), &mut other);
                value::merge(own, &other, costs[side]);
            } else {
                children[side] = NONE;
            }
        }
    }
    Ok(Completions { values, words })
}
