//! The steps that a trace is made of.

use crate::count::Count;
use crate::problem::{Incidence, Line, Row, Square};
use crate::sat::Lit;

/// One step of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// A queen is put down.
    Place(Square),
    /// A queen is taken off.
    Remove(Square),
    /// A square fails the attack test.
    Reject(Square),
    /// These queens, the given ones included, complete the board.
    Solution(Vec<Square>),
    /// The last queen rules out these squares.
    Strike(Vec<Square>),
    /// The search goes on to the next line in order, which has so many squares left.
    Next(Line, usize),
    /// The search branches on this line because it has the fewest squares left: so many.
    Choose(Line, usize),
    /// The search branches on this row because no row has fewer squares left: so many.
    ChooseRow(Line, usize),
    /// The search goes on to this line, by some other order.
    #[non_exhaustive]
    GoTo {
        /// The line.
        line: Line,
        /// Such as "drawn at random".
        why: &'static str,
        /// How many of its squares are left.
        left: usize,
    },
    /// These rows have squares in these groups only, and each needs one of its own. With too few
    /// groups, that is a dead end.
    #[non_exhaustive]
    HallSet {
        /// Ascending.
        rows: Vec<Row>,
        /// Such as "column 3".
        groups: Vec<String>,
        /// The squares that the other rows lose.
        squares: Vec<Square>,
    },
    /// This run of the search has used up its backtracks, and is abandoned.
    #[non_exhaustive]
    CutOff {
        /// How many it had.
        backtracks: u64,
    },
    /// Local search has no move left to make.
    Stuck,
    /// The search starts anew.
    Restart,
    /// Every square of `from` has failed because of the queens on these lines, the latest last.
    #[non_exhaustive]
    JumpBack {
        /// The line that has no square left to try.
        from: Line,
        /// Its conflict set.
        culprits: Vec<Line>,
    },
    /// Arc consistency strikes the squares of `line` that have no support on `against`.
    #[non_exhaustive]
    Revise {
        /// The line that loses squares.
        line: Line,
        /// The line on which they attack all that is left.
        against: Line,
        /// The squares that it loses.
        squares: Vec<Square>,
    },
    /// This line needs a queen and has no square left.
    DeadEnd(Line),
    /// The search branches on this group, because none has fewer squares to spare. With too few, it is
    /// at a dead end.
    #[non_exhaustive]
    ChooseGroup {
        /// Such as "region C".
        group: String,
        /// Its squares, but for those that the problem itself rules out.
        squares: Vec<Square>,
        /// How many more pieces it needs.
        needs: usize,
        /// How many of its squares are left.
        left: usize,
    },
    /// Counting shows that the bound on the number of all pieces cannot be kept.
    OutOfReach,
    /// All with a piece on this square has been tried, so it stays empty.
    LeaveEmpty(Square),
    /// Under an objective: a search starts anew, for a placement with a number of pieces in these bounds.
    #[non_exhaustive]
    Ask {
        /// The least number.
        at_least: usize,
        /// The greatest; `usize::MAX` if any will do.
        at_most: usize,
    },
    /// Under an objective: this placement is the best so far.
    #[non_exhaustive]
    Improve {
        /// Its pieces, the given ones included.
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
    /// A SAT solver of our own reasons.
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
    /// A literal is made true by choice, which opens a level.
    Decide(Lit),
    /// A literal is made true because the rest of this clause is false.
    Propagate(Lit, Vec<Lit>),
    /// All of this clause is false.
    Conflict(Vec<Lit>),
    /// This clause is learned. Its first literal denies the first unique implication point.
    Learn(Vec<Lit>),
    /// All above this level is taken back.
    Backjump(usize),
    /// The last decision is taken back, and this, its opposite, is tried.
    Flip(Lit),
    /// All decisions are taken back.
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
