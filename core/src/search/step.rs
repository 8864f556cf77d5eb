//! The steps that a trace is made of.

use crate::count::Count;
use crate::problem::{Incidence, Line, Row, Square};
use crate::sat::Lit;

/// One step of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// A queen is placed.
    Place(Square),
    /// A queen is removed.
    Remove(Square),
    /// A square fails the attack test.
    Reject(Square),
    /// These queens, including the pre-placed ones, complete the board.
    Solution(Vec<Square>),
    /// The last queen rules out these squares.
    Strike(Vec<Square>),
    /// The search moves to the next line in order. The number is how many squares that line has
    /// left.
    Next(Line, usize),
    /// The search branches on this line, because it has the fewest squares left. The number is how
    /// many.
    Choose(Line, usize),
    /// The search branches on this row, because no row has fewer squares left. The number is how
    /// many.
    ChooseRow(Line, usize),
    /// The search moves to this line, following some other ordering.
    #[non_exhaustive]
    GoTo {
        /// The line.
        line: Line,
        /// The reason, such as "chosen at random".
        why: &'static str,
        /// How many of its squares are left.
        left: usize,
    },
    /// These rows have squares only in these groups, and each row needs a group of its own. If
    /// there are too few groups, this is a dead end.
    #[non_exhaustive]
    HallSet {
        /// The rows, in ascending order.
        rows: Vec<Row>,
        /// The names of the groups, such as "column 3".
        groups: Vec<String>,
        /// The squares that the other rows lose.
        squares: Vec<Square>,
    },
    /// This run of the search has used up its backtracks, and is abandoned.
    #[non_exhaustive]
    CutOff {
        /// The number of backtracks that the run was allowed.
        backtracks: u64,
    },
    /// Local search has no move left to make.
    Stuck,
    /// The search restarts.
    Restart,
    /// Every square of `from` has failed because of the queens on the lines in `culprits`.
    #[non_exhaustive]
    JumpBack {
        /// The line that has no square left to try.
        from: Line,
        /// The conflict set, with the most recent line last.
        culprits: Vec<Line>,
    },
    /// Arc consistency rules out the squares of `line` that have no support on `against`.
    #[non_exhaustive]
    Revise {
        /// The line that loses squares.
        line: Line,
        /// The line on which those squares attack every remaining square.
        against: Line,
        /// The squares that it loses.
        squares: Vec<Square>,
    },
    /// This line needs a queen and has no square left.
    DeadEnd(Line),
    /// The search branches on this group, because no group has fewer spare squares. If it has too
    /// few squares, this is a dead end.
    #[non_exhaustive]
    ChooseGroup {
        /// The name of the group, such as "region C".
        group: String,
        /// The group's squares, except those that the problem itself rules out.
        squares: Vec<Square>,
        /// How many more pieces it needs.
        needs: usize,
        /// How many of its squares are left.
        left: usize,
    },
    /// Counting shows that the bound on the total number of pieces cannot be met.
    OutOfReach,
    /// Every placement with a piece on this square has been tried, so the square stays empty.
    LeaveEmpty(Square),
    /// Under an objective, a new search starts for a placement whose number of pieces is within
    /// these bounds.
    #[non_exhaustive]
    Ask {
        /// The smallest allowed number.
        at_least: usize,
        /// The largest allowed number, or `usize::MAX` if there is no upper bound.
        at_most: usize,
    },
    /// Under an objective: this placement is the best so far.
    #[non_exhaustive]
    Improve {
        /// Its pieces, including the pre-placed ones.
        queens: Vec<Square>,
    },
    /// Under an objective: no placement has a better number of pieces than this.
    #[non_exhaustive]
    Optimum {
        /// The number.
        pieces: usize,
    },
    /// Local search moves a queen along its row.
    Move {
        /// Where it stood.
        from: Square,
        /// Where it stands now.
        to: Square,
        /// How many queens attack it there.
        attackers: u32,
    },
    /// Annealing is about to make a move that leaves the board worse.
    #[non_exhaustive]
    Uphill {
        /// How many attacking pairs it adds.
        change: u32,
        /// The temperature, in millionths.
        temperature: u32,
    },
    /// A count by layers has decided one more square, in every state.
    #[non_exhaustive]
    Layer {
        /// The square.
        square: Square,
        /// The number of states in the new layer.
        states: usize,
        /// The number of partial placements that those states stand for.
        placements: Count,
    },
    /// Two partial placements lead to the same state, so they are merged.
    #[non_exhaustive]
    Merge {
        /// The square that is being decided.
        square: Square,
        /// The pieces of the placement that reached the state first.
        first: Vec<Square>,
        /// The pieces of the other placement.
        second: Vec<Square>,
        /// The later squares that both rule out.
        ruled_out: Vec<Square>,
        /// The number of partial placements that the state now stands for.
        placements: Count,
    },
    /// A step of `dpll` or `cdcl`.
    Reason(Reasoning),
    /// The SAT solver finds a model.
    #[non_exhaustive]
    Model {
        /// The model's queens.
        queens: Vec<Square>,
    },
    /// The SAT solver is given a blocking clause.
    #[non_exhaustive]
    Block {
        /// The queens that it forbids together.
        queens: Vec<Square>,
    },
}

/// One step of DPLL or CDCL, in the variables of the formula of the open squares.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reasoning {
    /// A literal is made true by choice, which starts a new level.
    Decide(Lit),
    /// A literal is made true because the rest of this clause is false.
    Propagate(Lit, Vec<Lit>),
    /// All literals of this clause are false.
    Conflict(Vec<Lit>),
    /// This clause is learned. Its first literal is the negation of the first unique implication
    /// point.
    Learn(Vec<Lit>),
    /// Every level above this one is undone.
    Backjump(usize),
    /// The last decision is undone, and its opposite, which is this literal, is tried.
    Flip(Lit),
    /// All decisions are undone.
    Restart,
}

impl Step {
    #[doc(hidden)]
    pub fn go_to(line: Line, why: &'static str, left: usize) -> Self {
        Self::GoTo { line, why, left }
    }

    pub(crate) fn uphill(change: i64, temperature: f64) -> Step {
        Step::Uphill {
            change: change as u32,
            temperature: (temperature * 1e6) as u32,
        }
    }

    /// The step of a search that has found its tightest group.
    pub(crate) fn choosing(incidence: &Incidence, group: usize, needs: usize, left: usize) -> Step {
        match incidence.line_of(group) {
            Some(line) => Step::branching_on(line, left),
            None => Step::in_group(incidence, group, needs, left),
        }
    }

    pub(crate) fn in_group(incidence: &Incidence, group: usize, needs: usize, left: usize) -> Step {
        let members = incidence.groups[group].members.iter();
        Step::ChooseGroup {
            group: incidence.name_of(group),
            squares: members.map(|&member| incidence.squares[member]).collect(),
            needs,
            left,
        }
    }

    /// The step of a search that has found its tightest line.
    pub(crate) fn branching_on(line: Line, squares_left: usize) -> Step {
        if squares_left == 0 {
            Step::DeadEnd(line)
        } else {
            Step::Choose(line, squares_left)
        }
    }
}
