//! Follows a SAT solver's trail, and puts each of its steps into words. Literals here are those of
//! `export`.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::event::Event;
use crate::analysis::vocabulary::Vocabulary;
use crate::problem::{Problem, Square};
use crate::sat::Lit;
use crate::search::Reasoning;
use crate::words::sentence;

struct Entry {
    lit: Lit,
    level: usize,
    /// The clause that forced the literal. It is empty for a decision.
    reason: Vec<Lit>,
}

pub(super) struct Reasoner {
    pub(super) vocabulary: Vocabulary,
    trail: Vec<Entry>,
    pub(super) level: usize,
    /// The names of the learned and blocking clauses, indexed by their sorted literals.
    added: HashMap<Vec<Lit>, String>,
    learned: usize,
    blocked: usize,
    /// The literal that the most recently learned clause forces.
    asserted: Option<Lit>,
}

impl Reasoner {
    pub(super) fn new(vocabulary: Vocabulary) -> Self {
        Self {
            vocabulary,
            trail: Vec::new(),
            level: 0,
            added: HashMap::new(),
            learned: 0,
            blocked: 0,
            asserted: None,
        }
    }

    /// Resets the state, because a new solver starts on this problem.
    pub(super) fn restart_on(&mut self, problem: &Problem) {
        self.vocabulary.pose(problem);
        self.trail.clear();
        self.added.clear();
        (self.level, self.learned, self.blocked) = (0, 0, 0);
    }

    pub(super) fn narrate(&mut self, step: Reasoning) -> Event {
        let export = |clause: Vec<Lit>| {
            clause
                .into_iter()
                .map(|lit| self.vocabulary.export(lit))
                .collect_vec()
        };
        match step {
            Reasoning::Decide(lit) => {
                let lit = self.vocabulary.export(lit);
                self.level += 1;
                self.assign(
                    "decide",
                    vec![lit],
                    false,
                    format!("Decision at level {}: {}.", self.level, self.fact(lit)),
                )
            }
            Reasoning::Propagate(lit, clause) => {
                let lit = self.vocabulary.export(lit);
                let clause = export(clause);
                let clause = [lit]
                    .into_iter()
                    .chain(clause.into_iter().filter(|&other| other != lit))
                    .collect_vec();
                let text = format!("So {}: {}.", self.fact(lit), self.why_forced(&clause));
                self.assign("propagate", clause, true, text)
            }
            Reasoning::Conflict(clause) => {
                let clause = export(clause);
                let end = if self.level == 0 {
                    " There is no decision left to undo."
                } else {
                    ""
                };
                self.event(
                    "conflict",
                    &clause,
                    format!("Conflict: {}.{end}", self.why_false(&clause)),
                )
            }
            Reasoning::Learn(clause) => self.learn(export(clause)),
            Reasoning::Backjump(level) => {
                let why = self.asserted.take().map_or(String::new(), |lit| {
                    format!(", where the learned clause forces {}", self.fact(lit))
                });
                let text = format!("Jump back from level {} to level {level}{why}.", self.level);
                self.back_to(level);
                Event {
                    literals: None,
                    ..self.event("backjump", &[], text)
                }
            }
            Reasoning::Flip(lit) => {
                let lit = self.vocabulary.export(lit);
                self.back_to(self.level.saturating_sub(1));
                self.assign(
                    "backjump",
                    vec![lit],
                    false,
                    format!(
                        "Backtrack to level {}, and try the other value: {}.",
                        self.level,
                        self.fact(lit)
                    ),
                )
            }
            Reasoning::Restart => {
                self.back_to(0);
                let text = "Restart: undo every decision, and keep the shorter half of the learned \
                     clauses.";
                Event {
                    literals: None,
                    ..self.event("restart", &[], text.to_owned())
                }
            }
            other => self.event("step", &[], format!("{other:?}")),
        }
    }

    pub(super) fn model(&self, queens: Vec<Square>) -> Event {
        let literals = self.vocabulary.numbering.placing(queens.iter().copied());
        let noun = if literals.len() == queens.len() {
            "variables"
        } else {
            "literals"
        };
        let text = format!(
            "The solver finds a model: {}s on {}, {noun} {}.",
            self.vocabulary.piece(),
            queens.iter().join(" "),
            literals.iter().join(" ")
        );
        Event {
            squares: Some(queens),
            level: None,
            ..self.event("model", &literals, text)
        }
    }

    pub(super) fn block(&mut self, queens: Vec<Square>) -> Event {
        let literals = self.vocabulary.blocking_clause(&queens);
        let others = literals
            .iter()
            .filter_map(|&lit| self.vocabulary.square(lit).filter(|_| lit.is_positive()));
        let in_squares = queens
            .iter()
            .map(|queen| format!("not {queen}"))
            .chain(others.map(|square| square.to_string()))
            .join(" or ");
        self.blocked += 1;
        self.added.insert(
            sorted(&literals),
            format!("blocking clause {}", self.blocked),
        );
        let text = format!(
            "Add the blocking clause {in_squares}: {} 0.",
            literals.iter().join(" ")
        );
        Event {
            squares: Some(queens),
            level: None,
            ..self.event("block", &literals, text)
        }
    }

    fn learn(&mut self, mut clause: Vec<Lit>) -> Event {
        clause.get_mut(1..).unwrap_or_default().sort_unstable();
        (self.learned, self.asserted) = (self.learned + 1, clause.first().copied());
        self.added
            .insert(sorted(&clause), format!("learned clause {}", self.learned));
        let denied = clause.iter().map(|&lit| !lit).collect_vec();
        let (mut queens, mut rest) = self.vocabulary.queens_among(&denied);
        let (decided, other_decisions) = self
            .vocabulary
            .queens_among(&self.decisions_behind(&denied));
        let is_traced = !rest.is_empty() && other_decisions.is_empty();
        if is_traced {
            (queens, rest) = (decided, Vec::new());
        }
        let listed = queens.iter().join(" ");
        let conditions = rest.iter().map(|&lit| self.vocabulary.name(lit)).join(", ");
        let piece = self.vocabulary.piece();
        let moral = match (
            queens.len(),
            if rest.is_empty() {
                String::new()
            } else {
                format!(" with {conditions}")
            },
        ) {
            (0, _) => format!("these cannot all be true: {conditions}"),
            (1, with) => format!("no {piece} can stand on {listed}{with}"),
            (_, with) => format!(
                "these {piece}s cannot stand together: {listed}{}{with}",
                if rest.is_empty() { "" } else { "," }
            ),
        };
        let lead = [
            (is_traced, "in terms of the decisions, "),
            (self.blocked > 0, "in any further solution, "),
        ];
        let moral = sentence(
            &(lead
                .iter()
                .filter(|(applies, _)| *applies)
                .map(|(_, words)| words)
                .join("")
                + &moral),
        );
        let text = format!(
            "Learn clause {}: {}. {moral}",
            self.learned,
            self.vocabulary.clause(&clause)
        );
        Event {
            squares: rest.is_empty().then_some(queens),
            ..self.event("learn", &clause, text)
        }
    }

    /// The decisions from which these literals of the trail follow.
    fn decisions_behind(&self, literals: &[Lit]) -> Vec<Lit> {
        let mut wanted: HashSet<Lit> = literals.iter().copied().collect();
        let mut decisions = Vec::new();
        for entry in self.trail.iter().rev().take_while(|entry| entry.level > 0) {
            if wanted.contains(&entry.lit) {
                decisions.extend(entry.reason.is_empty().then_some(entry.lit));
                wanted.extend(entry.reason.iter().map(|&lit| !lit));
            }
        }
        decisions
    }

    fn fact(&self, lit: Lit) -> String {
        match self.vocabulary.square(lit) {
            Some(square) => format!(
                "{} {} on {square}",
                if lit.is_positive() { "a" } else { "no" },
                self.vocabulary.piece()
            ),
            None => self.vocabulary.name(lit),
        }
    }

    /// Returns the squares of a clause, if all its literals are squares with this sign.
    fn squares(&self, clause: &[Lit], sign: bool) -> Vec<Square> {
        clause
            .iter()
            .map(|&lit| {
                self.vocabulary
                    .square(lit)
                    .filter(|_| lit.is_positive() == sign)
            })
            .collect::<Option<_>>()
            .unwrap_or_default()
    }

    /// Returns the name of the group in which a clause requires a piece.
    fn group_of(&self, clause: &[Lit]) -> Option<String> {
        let squares = self.squares(clause, true);
        let geometry = self.vocabulary.geometry();
        let mut lower_bounded = geometry
            .rules
            .list()
            .iter()
            .filter(|rule| rule.at_least == 1 && squares.len() > 1);
        lower_bounded.find_map(|rule| {
            let tally = geometry.tally(&rule.shape, &squares);
            let group = tally
                .iter()
                .position(|&held| held as usize == squares.len())?;
            Some(geometry.name_of(rule, group))
        })
    }

    /// Why the two squares cannot both have a piece, as in "is next to the star on (1,1)".
    fn clash(&self, square: Square, other: Square) -> Option<String> {
        let (rule, _) = self.vocabulary.geometry().clash(square, other)?;
        Some(format!(
            "is {} the {} on {other}{}",
            rule.relation(),
            self.vocabulary.piece(),
            rule.citation()
        ))
    }

    fn why_forced(&self, clause: &[Lit]) -> String {
        match (
            self.added.get(&sorted(clause)),
            &self.squares(clause, false)[..],
            self.group_of(clause),
        ) {
            (Some(name), ..) => format!("{name} forces it"),
            (_, &[own, queen], _) if self.clash(own, queen).is_some() => {
                match self.clash(own, queen) {
                    Some(clash) if !self.vocabulary.geometry().is_queens() => format!("it {clash}"),
                    _ => format!("{queen} attacks it"),
                }
            }
            (.., Some(line)) => format!("it is the last square left in {line}"),
            _ if clause.len() == 1 => "a unit clause says so".to_owned(),
            _ => format!(
                "all other literals of the clause {} are false",
                self.vocabulary.clause(clause)
            ),
        }
    }

    fn why_false(&self, clause: &[Lit]) -> String {
        match (
            self.added.get(&sorted(clause)),
            &self.squares(clause, false)[..],
            self.group_of(clause),
        ) {
            (Some(name), ..) => format!("{name} is false"),
            (_, &[a, b], _) if self.clash(a, b).is_some() => match self.clash(a, b) {
                Some(clash) if !self.vocabulary.geometry().is_queens() => {
                    format!("the {} on {a} {clash}", self.vocabulary.piece())
                }
                _ => format!("{a} and {b} attack each other"),
            },
            (.., Some(line)) => format!("{line} has no square left"),
            _ => format!("the clause {} is false", self.vocabulary.clause(clause)),
        }
    }

    /// Records that the clause's first literal becomes true.
    fn assign(
        &mut self,
        kind: &'static str,
        clause: Vec<Lit>,
        is_forced: bool,
        text: String,
    ) -> Event {
        let lit = clause[0];
        let square = self.vocabulary.square(clause[0]);
        let event = Event {
            row: square.map(|square| square.row),
            col: square.map(|square| square.col),
            ..self.event(kind, &clause, text)
        };
        self.trail.push(Entry {
            lit,
            level: self.level,
            reason: if is_forced { clause } else { Vec::new() },
        });
        event
    }

    fn back_to(&mut self, level: usize) {
        self.trail
            .truncate(self.trail.partition_point(|entry| entry.level <= level));
        self.level = level;
    }

    fn event(&self, kind: &'static str, clause: &[Lit], text: String) -> Event {
        Event {
            kind,
            text,
            level: Some(self.level),
            literals: Some(clause.iter().map(|lit| lit.to_dimacs()).collect()),
            ..Event::default()
        }
    }
}

fn sorted(clause: &[Lit]) -> Vec<Lit> {
    clause.iter().copied().sorted().collect()
}
