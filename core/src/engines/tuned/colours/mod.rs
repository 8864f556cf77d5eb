//! Counts the solutions by splitting the board into its white and black squares.
//!
//! A white square and a black square never share a diagonal. So once the rows and columns of the
//! queens on white squares are chosen, the two colours are independent. The count is a sum of
//! products:
//!
//! ```text
//! sum over sets R of rows and C of columns:  white(R, C) x black(other rows, other columns)
//! ```
//!
//! Each colour consists of two [`class`]es, which share only diagonals. The [`placements`] of the
//! class on the even columns are listed. [`pairs`] or [`search`] then counts the ways to add the
//! other class, and fills a [`table`]. [`join`] multiplies the tables of the two colours. [`tiles`]
//! divides the sets of rows into tasks, and [`weights`] handles symmetry.
//!
//! Sources: Sergey Chere's paper on ColorSplit, 2026, for the sum, for transposing by weights and
//! for the order of the rows. Peter Allen Webb's pnqueens, 2026, splits the board in the same way.

mod class;
mod join;
mod pairs;
mod placements;
mod search;
mod table;
#[cfg(test)]
mod tests;
mod tiles;
mod weights;

use sha2::{Digest, Sha256};

use crate::problem::{OpenBoard, Problem};
use crate::search::split::{self, Split, Worker};
use crate::search::{
    About, Counters, Engine, Family, Goal, Identity, Options, Run, Stop, Techniques,
};
use class::OpenSquares;
use join::Joiner;
use tiles::Tiles;
use weights::Weights;

pub(crate) struct Colours;

impl Engine for Colours {
    fn about(&self) -> About {
        let about = About::new(
            "colours",
            "Lists the queens on white and black squares, and joins them. Fastest counter.",
        );
        About {
            goals: &[Goal::Count],
            techniques: Techniques::ALL,
            family: Family::Tuned,
            can_forgo_symmetry: true,
            splitter: Some(|problem, options| Some(Box::new(Tasks::new(problem, options)))),
            // The plain board of n = 29 has more than 2^64 solutions.
            ..about.up_to(2 * class::MAX_WIDTH)
        }
    }

    fn search(&self, problem: &Problem, run: &Run<'_>) -> Result<(), Stop> {
        let tasks = Tasks::new(problem, run.options());
        run.note()
            .techniques(|techniques| *techniques = tasks.engine().techniques);
        split::count_all(&tasks, run)
    }
}

struct Tasks {
    board: OpenSquares,
    tiles: Tiles,
}

impl Tasks {
    fn new(problem: &Problem, options: &Options) -> Self {
        let open = OpenBoard::new(problem);
        let mut board = OpenSquares(vec![0; problem.n()]);
        for square in &open.squares {
            board.0[square.row.index()] |= 1 << square.col.index();
        }
        let weights = if options.group(problem).is_full() {
            Weights::of_symmetric_board(problem.n())
        } else {
            Weights::Ones
        };
        let [rows, columns] =
            [&open.rows, &open.cols].map(|lines| lines.iter().map(|line| 1 << line).sum());
        Self {
            board,
            tiles: Tiles::new(rows, columns, weights),
        }
    }
}

impl Split for Tasks {
    fn engine(&self) -> Identity {
        let techniques = Techniques {
            symmetry: self.tiles.weights != Weights::Ones,
            ..Techniques::ALL
        };
        Identity {
            techniques,
            ..Colours.about().identity()
        }
    }

    fn scheme(&self) -> &'static str {
        "row-tiles/1"
    }

    fn tasks(&self) -> usize {
        self.tiles.len()
    }

    fn fingerprint(&self, hasher: &mut Sha256) {
        for tile in 0..self.tiles.len() {
            for sets in self.tiles.get(tile).0 {
                hasher.update([sets.len() as u8]);
                sets.iter().for_each(|set| hasher.update(set.to_le_bytes()));
            }
        }
    }

    fn worker<'a>(&'a self, run: &'a Run<'a>) -> Worker<'a> {
        let mut joiner = Joiner::new(&self.board, &self.tiles, run);
        Box::new(move |task| {
            let solutions = joiner.count(task)?;
            run.add_counters(Counters {
                steps: Some(joiner.take_steps()),
                ..Counters::default()
            });
            Ok(solutions)
        })
    }

    fn refine(&mut self, shards: usize) {
        // The work of tiles differs by a factor of ten. With this many tiles in a shard, the
        // differences even out.
        self.tiles.shrink_for(20 * shards);
    }
}
