//! What an engine says of itself.

use super::identity::{Family, Identity, Techniques};
use super::request::Goal;
use super::split::Splitter;
use super::strategy::Strategy;
use crate::problem::{LARGEST_N, Objective, Piece, Problem, Rule, Rules, Shape};
use crate::sat::Model;

/// The rules that an engine takes, by their structure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Queens,
    /// N-queens, also on a torus or with the knight's move.
    Classic,
    /// No group holds more than one piece, and every square is in one that needs it.
    ExactCover,
    OneInEachRow,
    /// Queens cover every square, and no other rule but bounds their number. More are never better.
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
    /// It handles an objective itself, so it gets the problem as it is.
    pub(crate) optimises: bool,
    /// Whether [`Options::seed`](crate::search::Options::seed) can change its search.
    #[doc(hidden)]
    pub is_seeded: bool,
    /// It heeds [`Options::no_symmetry`].
    pub(crate) can_forgo_symmetry: bool,
    /// A SAT engine's model, if it has no choice of one.
    #[doc(hidden)]
    pub model: Option<Model>,
    /// Those parts of a strategy that it uses; `None` if it cannot follow them.
    pub own_parts: fn(Strategy) -> Option<Strategy>,
    /// Cuts a count into tasks, for checkpoints and shards.
    #[doc(hidden)]
    pub splitter: Option<Splitter>,
}

impl About {
    /// An engine that takes every problem of N-queens. `name` is what `--engine` takes; `summary` is one sentence.
    pub fn new(name: &'static str, summary: &'static str) -> Self {
        Self {
            name,
            summary,
            goals: &[Goal::Count, Goal::First, Goal::All],
            largest_n: LARGEST_N,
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

    /// Boards with more squares than this size has are declined for the engine.
    #[must_use]
    pub fn up_to(self, largest_n: usize) -> Self {
        Self { largest_n, ..self }
    }

    /// Problems with given queens or blocked squares are declined for the engine.
    #[must_use]
    #[doc(hidden)]
    pub fn plain_boards_only(self) -> Self {
        Self {
            plain_only: true,
            ..self
        }
    }

    /// The engine works from [`Problem::groups`], and so takes any rules. It never sees an objective:
    /// that comes to it as one problem after another, each with a bound on the whole board.
    #[must_use]
    pub fn taking_any_rules(self) -> Self {
        Self {
            scope: Scope::Any,
            ..self
        }
    }

    /// The engine also supports rectangles and walls: see [`Problem::width`] and [`Problem::walls`].
    /// Without this, it gets only square boards without walls.
    #[must_use]
    pub fn taking_any_board(self) -> Self {
        Self {
            any_board: true,
            ..self
        }
    }

    /// Whether it supports the problem's rules and the shape of its board. The board may still be too large.
    #[doc(hidden)]
    pub fn supports(&self, problem: &Problem) -> bool {
        self.scope.includes(problem.rules()) && self.board_refusal(problem).is_none()
    }

    fn board_refusal(&self, problem: &Problem) -> Option<&'static str> {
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

    /// Marks the engine's rows in a comparison as using [`Options::threads`](crate::search::Options::threads).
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

    /// Lets `trace` take the engine, which tells each step to [`Run::observer`](crate::Run::observer).
    #[must_use]
    pub fn traceable(self) -> Self {
        Self {
            traces: true,
            ..self
        }
    }

    /// The limit that the textbook's searches share bounds memory and the depth of recursion, not time.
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

    /// The name that `--engine` takes.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The end of a sentence that starts with the engine's name.
    pub(super) fn refusal(&self, problem: &Problem, goal: Goal) -> Option<String> {
        let open_rows = problem.open_rows();
        if !self.scope.includes(problem.rules()) {
            Some(match self.scope {
                Scope::ExactCover => "takes only rules that are an exact cover".to_owned(),
                Scope::OneInEachRow => "takes only rules with one piece in each row".to_owned(),
                Scope::Domination => "takes only domination by queens".to_owned(),
                Scope::Classic => {
                    "takes only the rules of N-queens, the torus and superqueens".to_owned()
                }
                _ => "takes only the rules of N-queens".to_owned(),
            })
        } else if let Some(reason) = self.board_refusal(problem) {
            Some(reason.to_owned())
        } else if !self.goals.contains(&goal) {
            Some(format!("cannot {}", goal.verb()))
        } else if let Some(side) = [Some(self.largest_n), self.most_open_rows]
            .into_iter()
            .flatten()
            .find(|&side| !problem.size().is_square() && open_rows > side)
        {
            Some(format!(
                "goes up to {} squares, and this board has {}",
                side * side,
                problem.size().area()
            ))
        } else if problem.size().side() > self.largest_n {
            Some(format!("goes up to n = {}", self.largest_n))
        } else if let Some(most) = self.most_open_rows.filter(|&most| open_rows > most) {
            Some(format!(
                "goes up to {most} rows without a given queen, and this board has {open_rows}"
            ))
        } else if self.plain_only && !problem.is_plain() {
            Some("takes no given queens or blocks".to_owned())
        } else {
            None
        }
    }
}
