//! An engine's description of itself.

use super::identity::{Family, Identity, Techniques};
use super::request::Goal;
use super::split::Splitter;
use super::strategy::Strategy;
use crate::problem::{MAX_N, Objective, Piece, Problem, Rule, Rules, Shape};
use crate::sat::Model;

/// The rules that an engine supports, described by their structure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Queens,
    /// N-queens, also on a torus or with the knight's move.
    Classic,
    /// No group holds more than one piece, and every square is in a group that needs a piece.
    ExactCover,
    OneInEachRow,
    /// Queens must cover every square. The only other rules allowed are bounds on their number, and
    /// the objective cannot be the most queens.
    Domination,
    Any,
}

impl Scope {
    pub fn name(self) -> &'static str {
        [
            "queens",
            "queens, torus, superqueens",
            "exact cover",
            "one in each row",
            "domination",
            "any",
        ][self as usize]
    }

    pub fn includes(self, rules: &Rules) -> bool {
        let covers = |shape: &Shape| shape.is_partition() || matches!(shape, Shape::Reach(_));
        match self {
            Self::Queens => rules.are_queens(),
            Self::Classic => rules.classic().is_some(),
            Self::ExactCover => {
                rules.objective().is_none()
                    && rules.list().iter().all(|rule| rule.at_most <= 1)
                    && rules
                        .list()
                        .iter()
                        .any(|rule| rule.at_least == 1 && covers(&rule.shape))
            }
            Self::OneInEachRow => rules.bounds_on(&Shape::ROW) == (1, 1),
            Self::Domination => {
                let mut others = rules
                    .list()
                    .iter()
                    .filter(|rule| rule.shape != Shape::Board)
                    .peekable();
                let is_cover = |rule: &Rule| {
                    (&rule.shape, rule.at_least, rule.at_most)
                        == (&Shape::Reach(Piece::Queen), 1, Rule::UNBOUNDED)
                };
                others.peek().is_some()
                    && others.all(is_cover)
                    && !rules.wraps()
                    && rules.objective() != Some(Objective::Most)
            }
            Self::Any => true,
        }
    }
}

/// An engine's name, limits and techniques.
#[derive(Clone, Copy, Debug)]
pub struct About {
    pub name: &'static str,
    #[doc(hidden)]
    pub summary: &'static str,
    pub goals: &'static [Goal],
    pub largest_n: usize,
    #[doc(hidden)]
    pub most_open_rows: Option<usize>,
    pub plain_only: bool,
    pub scope: Scope,
    /// Whether it supports rectangles and walls.
    pub any_board: bool,
    #[doc(hidden)]
    pub techniques: Techniques,
    pub family: Family,
    pub traces: bool,
    /// Whether the engine handles an objective itself, and so gets the problem unchanged.
    pub(crate) optimises: bool,
    /// Whether [`Options::seed`](crate::search::Options::seed) can change its search.
    #[doc(hidden)]
    pub is_seeded: bool,
    /// Whether the engine supports [`Options::no_symmetry`].
    pub(crate) can_forgo_symmetry: bool,
    /// The model of a SAT engine that always uses the same model.
    #[doc(hidden)]
    pub model: Option<Model>,
    /// Returns the parts of a strategy that the engine uses, or `None` if it does not support the
    /// strategy.
    pub own_parts: fn(Strategy) -> Option<Strategy>,
    /// Cuts a count into tasks, for checkpoints and shards.
    #[doc(hidden)]
    pub splitter: Option<Splitter>,
}

impl About {
    /// Describes an engine that supports every N-queens problem. `name` is the name for `--engine`,
    /// and `summary` is one sentence.
    pub fn new(name: &'static str, summary: &'static str) -> Self {
        Self {
            name,
            summary,
            goals: &[Goal::Count, Goal::First, Goal::All],
            largest_n: MAX_N,
            most_open_rows: None,
            plain_only: false,
            scope: Scope::Queens,
            any_board: false,
            techniques: Techniques::default(),
            family: Family::Own,
            traces: false,
            optimises: false,
            is_seeded: false,
            can_forgo_symmetry: false,
            model: None,
            own_parts: |_| Some(Strategy::default()),
            splitter: None,
        }
    }

    /// Declares that the engine supports only boards with at most as many squares as a board of
    /// this size.
    #[must_use]
    pub fn up_to(self, largest_n: usize) -> Self {
        Self { largest_n, ..self }
    }

    /// Declares that the engine does not support pre-placed queens or blocked squares.
    #[must_use]
    #[doc(hidden)]
    pub fn plain_boards_only(self) -> Self {
        Self {
            plain_only: true,
            ..self
        }
    }

    /// Declares that the engine supports any rules, because it works from [`Problem::groups`]. The
    /// engine never sees an objective. It gets a series of problems instead, each with a bound on
    /// the total number of pieces.
    #[must_use]
    pub fn taking_any_rules(self) -> Self {
        Self {
            scope: Scope::Any,
            ..self
        }
    }

    /// The engine also supports rectangles and walls: see [`Problem::width`] and
    /// [`Problem::walls`]. Without this, it gets only square boards without walls.
    #[must_use]
    pub fn taking_any_board(self) -> Self {
        Self {
            any_board: true,
            ..self
        }
    }

    /// Whether it supports the problem's rules and the shape of its board. The board may still be
    /// too large.
    #[doc(hidden)]
    pub fn supports(&self, problem: &Problem) -> bool {
        self.scope.includes(problem.rules()) && self.unsupported_board_reason(problem).is_none()
    }

    fn unsupported_board_reason(&self, problem: &Problem) -> Option<&'static str> {
        if !self.any_board && !problem.is_regular() {
            Some("supports only square boards without walls")
        } else if self.scope == Scope::OneInEachRow && !problem.walls().is_empty() {
            Some("does not support walls, because a row with a wall may hold several pieces")
        } else {
            None
        }
    }

    /// Marks the engine's rows in a comparison as using symmetry.
    #[must_use]
    pub(crate) fn using_symmetry(self) -> Self {
        Self {
            techniques: Techniques {
                symmetry: true,
                ..self.techniques
            },
            ..self
        }
    }

    /// Marks the engine's rows in a comparison as using vector instructions.
    #[must_use]
    pub(crate) fn using_vectors(self) -> Self {
        Self {
            techniques: Techniques {
                vectors: true,
                ..self.techniques
            },
            ..self
        }
    }

    /// Marks the engine's rows in a comparison as using
    /// [`Options::threads`](crate::search::Options::threads).
    #[must_use]
    pub(crate) fn using_threads(self) -> Self {
        Self {
            techniques: Techniques {
                threads: true,
                ..self.techniques
            },
            ..self
        }
    }

    /// Declares that the engine can be traced. It must report each step to
    /// [`Run::observer`](crate::Run::observer).
    #[must_use]
    pub fn traceable(self) -> Self {
        Self {
            traces: true,
            ..self
        }
    }

    /// Describes one of the textbook's searches. Their common limit bounds the memory and the depth
    /// of recursion, not the time.
    pub(crate) fn backtracking(name: &'static str, summary: &'static str) -> Self {
        Self {
            family: Family::Backtracking,
            most_open_rows: Some(1_000),
            ..Self::new(name, summary)
        }
    }

    pub(crate) fn identity(&self) -> Identity {
        Identity {
            name: self.name,
            family: self.family,
            model: self.model,
            own_parts: self.own_parts,
            techniques: self.techniques,
        }
    }

    /// The name for `--engine`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Returns why the engine does not support the job, as the end of a sentence that starts with
    /// the engine's name.
    pub(super) fn unsupported_reason(&self, problem: &Problem, goal: Goal) -> Option<String> {
        let open_rows = problem.open_rows();
        if !self.scope.includes(problem.rules()) {
            Some(match self.scope {
                Scope::ExactCover => {
                    "supports only rules that form an exact cover problem".to_owned()
                }
                Scope::OneInEachRow => "supports only rules with one piece in each row".to_owned(),
                Scope::Domination => "supports only domination by queens".to_owned(),
                Scope::Classic => {
                    "supports only the rules of N-queens, the torus and superqueens".to_owned()
                }
                _ => "supports only the rules of N-queens".to_owned(),
            })
        } else if let Some(reason) = self.unsupported_board_reason(problem) {
            Some(reason.to_owned())
        } else if !self.goals.contains(&goal) {
            Some(format!("cannot {}", goal.verb()))
        } else if let Some(side) = [Some(self.largest_n), self.most_open_rows]
            .into_iter()
            .flatten()
            .find(|&side| !problem.size().is_square() && open_rows > side)
        {
            Some(format!(
                "supports up to {} squares, and this board has {}",
                side * side,
                problem.size().area()
            ))
        } else if problem.size().side() > self.largest_n {
            Some(format!("supports sizes up to n = {}", self.largest_n))
        } else if let Some(most) = self.most_open_rows.filter(|&most| open_rows > most) {
            Some(format!(
                "supports up to {most} rows without a pre-placed queen, and this board has \
                 {open_rows}"
            ))
        } else if self.plain_only && !problem.is_plain() {
            Some("does not support pre-placed queens or blocked squares".to_owned())
        } else {
            None
        }
    }
}
