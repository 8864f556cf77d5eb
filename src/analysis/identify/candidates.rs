//! Lists the candidate numberings of a formula.

use std::iter::{once, once_with};

use itertools::{Itertools, iproduct};

use super::clues::{Clues, Scheme};
use super::layouts::{self, plainest, square_sets, with_preplaced};
use super::lists::{self, List};
use super::row_code::RowCode;
use super::translation::Translation;
use super::{Fit, MAX_N, embed};
use crate::formats::Dimacs;
use crate::limit::{Limit, Stop};
use crate::problem::symmetry::Symmetry;
use crate::problem::{BoardSize, Problem, Square};
use crate::sat::{Choices, Clauses, Model, Numbering, Sink, Var};

#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub(crate) numbering: Numbering,
    pub(crate) problem: Problem,
    pub(crate) words: String,
    /// Whether the numbering was constructed to fit the clauses. Its orientation is then arbitrary.
    pub(super) is_recovered: bool,
    /// Whether the numbering is a rotation or reflection of a guess that follows the order of the
    /// variables, their names or the clauses.
    pub(crate) is_turned: bool,
    /// Whether the numbering uses the same variables as row-major. It then counts only if it fits
    /// better than row-major.
    pub(super) is_rival: bool,
}

impl Candidate {
    fn of(problem: Problem, numbering: Numbering, words: String) -> Self {
        Self {
            numbering,
            problem,
            words,
            is_recovered: false,
            is_turned: false,
            is_rival: false,
        }
    }

    /// Returns `None` if the rules do not support a board of that size.
    fn new(clues: &Clues, (numbering, words): (Numbering, String)) -> Option<Self> {
        let size = numbering.size();
        let is_small = |problem: &Problem| {
            problem.is_queens()
                || Choices::default()
                    .unsupported_reason(problem.geometry())
                    .is_none()
        };
        let problem = clues.problem_for(size).ok().filter(is_small)?;
        Some(Self::of(
            problem,
            Numbering::table(size, numbering.entries()),
            words,
        ))
    }

    pub(crate) fn translate(&self, file: &Dimacs, limit: &Limit) -> Result<Translation, Stop> {
        Translation::new(file, &self.numbering, &self.problem, limit)
    }

    /// The same numbering, with each variable meaning the opposite.
    fn inverted(self) -> Self {
        let entries = self
            .numbering
            .entries()
            .map(|(square, literals)| (square, literals.into_iter().map(|lit| !lit).collect()));
        Self {
            numbering: Numbering::table(self.problem.size(), entries),
            words: format!("{}, where true means an empty square", self.words),
            ..self
        }
    }

    /// The same numbering, with the board turned or mirrored.
    pub(crate) fn images(&self) -> impl Iterator<Item = Candidate> {
        let size = self.problem.size();
        Symmetry::of_size(size).skip(1).map(move |symmetry| {
            let entries = self
                .numbering
                .entries()
                .map(|(square, literals)| (symmetry.apply(square, size), literals));
            Self {
                numbering: Numbering::table(size, entries),
                is_turned: !self.is_recovered,
                ..self.clone()
            }
        })
    }

    /// The numbering that the comments of `export` give.
    pub(crate) fn stated(file: &Dimacs) -> Option<(Numbering, String)> {
        let size = file.remarks.size?;
        let model = file.remarks.model;
        let squares = &file.remarks.squares;
        if !squares.is_empty() || file.remarks.is_listed {
            let fit = size.area() > 0
                && size.side() <= crate::problem::MAX_N
                && squares.iter().all(|&(square, _)| size.contains(square));
            return fit.then(|| {
                (
                    Numbering::table(size, squares.iter().cloned()),
                    "listed in comments".to_owned(),
                )
            });
        } else if !(1..=Var::MAX).contains(&(size.area() as u64))
            || !model.can_number(size.rows, size.cols)
        {
            return None;
        }
        Some(match model.code {
            Some(code) => (code.numbering(size, 0..size.rows), code.summary.to_owned()),
            None => plainest(Scheme::RowMajor, size),
        })
    }
}

/// The sizes that the clues allow.
fn sizes(clues: &Clues) -> impl Iterator<Item = BoardSize> + Clone + use<> {
    let is_open = clues.size().is_none();
    clues.size().into_iter().chain(
        (2..=MAX_N)
            .take_while(move |_| is_open)
            .map(BoardSize::from),
    )
}

/// Returns the sizes to try for a scheme that starts at variable 1.
fn likely_sizes(file: &Dimacs, clues: &Clues, scheme: Scheme) -> Vec<BoardSize> {
    let ends_there = (1..=MAX_N).filter(|&n| layouts::last_variable(scheme, n) == file.variables);
    let guesses = || {
        let sides = lists::line_lengths(file).into_iter().chain(ends_there);
        file.remarks
            .size
            .into_iter()
            .chain(sides.map(BoardSize::from))
            .filter(|size| (1..=MAX_N).contains(&size.side()))
    };
    clues
        .size()
        .map_or_else(|| guesses().unique().collect(), |size| vec![size])
}

fn stated(file: &Dimacs, clues: &Clues) -> Option<Candidate> {
    let stated = Candidate::stated(file).filter(|(numbering, _)| {
        numbering.size().side() <= MAX_N && clues.size().is_none_or(|size| size == numbering.size())
    });
    Candidate::new(clues, stated?)
}

/// The numbering that the user or the file itself gives.
pub(super) fn said(file: &Dimacs, clues: &Clues, limit: &Limit) -> Result<Option<Candidate>, Stop> {
    let remarks = &file.remarks;
    Ok(match (&clues.map, clues.scheme) {
        (Some(map), _) => clues
            .problem_for(clues.size().unwrap_or(map.size()))
            .ok()
            .and_then(|problem| {
                Candidate::new(
                    clues,
                    (
                        with_preplaced(&problem, map.entries()),
                        "as the map says".to_owned(),
                    ),
                )
            }),
        (None, scheme @ (Scheme::RowMajor | Scheme::Digits)) => {
            let ends_there =
                (1..=MAX_N).find(|&n| layouts::last_variable(scheme, n) == file.variables);
            let fills_it = ends_there.filter(|&n| {
                lists::line_lengths(file)
                    .first()
                    .is_none_or(|&length| length >= n)
            });
            let size = clues
                .size()
                .or(remarks.size)
                .or(fills_it.map(BoardSize::from));
            size.and_then(|size| Candidate::new(clues, plainest(scheme, size)))
        }
        // A ladder, or a row's bits, can be laid out in many ways.
        (None, Scheme::Order | Scheme::Log) => None,
        // Another program may write the size as `export` does, but number the squares differently.
        (None, Scheme::Auto) => match stated(file, clues) {
            Some(stated)
                if remarks.rules.is_some()
                    || remarks.is_listed
                    || remarks.model != Model::default() =>
            {
                Some(stated)
            }
            Some(stated)
                if Fit::of(&stated.translate(file, limit)?, false, limit)?.is_flawless() =>
            {
                Some(stated)
            }
            _ => None,
        },
    })
}

pub(super) fn plainest_of_size(clues: &Clues) -> Option<Candidate> {
    Candidate::new(clues, plainest(clues.scheme, clues.size()?))
}

/// Returns the guesses, with the simplest first.
pub(super) fn guesses<'a>(
    file: &'a Dimacs,
    clues: &'a Clues,
    limit: &'a Limit,
) -> impl Iterator<Item = Candidate> + 'a {
    let inverted = once(())
        .filter(|()| clues.scheme == Scheme::Auto && seems_inverted(file))
        .flat_map(move |()| {
            let mut opposite = Dimacs {
                clauses: Clauses::default(),
                ..file.clone()
            };
            for clause in file.clauses.iter() {
                opposite
                    .clauses
                    .clause(&clause.iter().map(|&lit| !lit).collect_vec());
            }
            let guesses =
                guesses_where_true_is_a_queen(&opposite, clues, limit, std::iter::empty());
            guesses
                .take(MAX_INVERTED_GUESSES)
                .map(Candidate::inverted)
                .collect_vec()
        });
    guesses_where_true_is_a_queen(file, clues, limit, inverted)
}

/// Inverted guesses are all made at once, and the later ones take long.
const MAX_INVERTED_GUESSES: usize = 8;

/// Whether most literals are positive. Rules mostly forbid pieces, so that suggests that true means
/// "empty".
fn seems_inverted(file: &Dimacs) -> bool {
    let literals = file.clauses.literals();
    2 * literals.iter().filter(|lit| lit.is_positive()).count() > literals.len()
}

/// A search for an arbitrary numbering is made only for N-queens. The `inverted` guesses come
/// before the order models, because a formula in which true means "empty" also fits an order model.
fn guesses_where_true_is_a_queen<'a>(
    file: &'a Dimacs,
    clues: &'a Clues,
    limit: &'a Limit,
    inverted: impl Iterator<Item = Candidate> + 'a,
) -> Box<dyn Iterator<Item = Candidate> + 'a> {
    let plain = move |scheme| {
        let numberings = once(())
            .flat_map(move |()| likely_sizes(file, clues, scheme))
            .map(move |size| plainest(scheme, size));
        // The last row of a puzzle may be in no clause.
        let in_range = numberings.filter(|(numbering, _)| {
            numbering.variables() <= file.variables + numbering.size().area() / 2
        });
        in_range.filter_map(move |said| Candidate::new(clues, said))
    };
    let plainest = plain(Scheme::RowMajor).chain(plain(Scheme::Digits));
    match clues.scheme {
        Scheme::Auto if clues.are_of_queens() => {
            let by_rows = once(()).flat_map(|()| by_rows(file, clues, limit));
            Box::new(
                plainest
                    .chain(direct(file, clues, limit))
                    .chain(inverted)
                    .chain(by_rows)
                    .chain(recovered(file, clues, limit)),
            )
        }
        Scheme::Auto => {
            let others = clues.problem.iter().flat_map(layouts::of_irregular_board);
            let rivals = others.filter_map(|said| {
                Some(Candidate {
                    is_rival: true,
                    ..Candidate::new(clues, said)?
                })
            });
            Box::new(plainest.chain(rivals).chain(inverted))
        }
        Scheme::Order | Scheme::Log => Box::new(by_rows(file, clues, limit)),
        scheme => Box::new(plain(scheme)),
    }
}

/// Returns the guesses with one variable for each square.
fn direct<'a>(
    file: &'a Dimacs,
    clues: &'a Clues,
    limit: &'a Limit,
) -> impl Iterator<Item = Candidate> + 'a {
    let free_squares = clues
        .problem
        .iter()
        .flat_map(square_sets)
        .map(|(squares, _)| lists::first(squares.len()));
    free_squares
        .chain(all_lists(file, clues, limit))
        .flat_map(move |list| {
            sets_of_size(clues, list.variables.len()).into_iter().map(
                move |(problem, squares, which)| {
                    let numbering =
                        layouts::direct(&problem, &squares, list.variables.iter().copied());
                    Candidate::of(problem, numbering, format!("{}{which}", list.words))
                },
            )
        })
}

fn all_lists<'a>(
    file: &'a Dimacs,
    clues: &'a Clues,
    limit: &'a Limit,
) -> impl Iterator<Item = List> + 'a {
    let lengths = match &clues.problem {
        Some(problem) => square_sets(problem)
            .into_iter()
            .map(|(squares, _)| squares.len())
            .collect(),
        None => sizes(clues)
            .filter(|size| size.rows > 3)
            .map(BoardSize::area)
            .collect(),
    };
    lists::named(file).chain(lists::from_clauses(file, lengths, limit))
}

/// Returns the sets of squares that have `length` members.
fn sets_of_size(clues: &Clues, length: usize) -> Vec<(Problem, Vec<Square>, &'static str)> {
    let Some(size) = clues
        .size()
        .or(Some(length.isqrt().into()))
        .filter(|size| sizes(clues).contains(size))
    else {
        return Vec::new();
    };
    let problem = clues.problem_of_size(size);
    let sets = square_sets(&problem)
        .into_iter()
        .filter(|(squares, _)| squares.len() == length);
    sets.map(|(squares, which)| (problem.clone(), squares, which))
        .collect()
}

/// Returns the guesses with order variables, or with bits, for each row.
fn by_rows<'a>(
    file: &'a Dimacs,
    clues: &'a Clues,
    limit: &'a Limit,
) -> impl Iterator<Item = Candidate> + 'a {
    let codes = RowCode::all().filter(|code| [Scheme::Auto, code.scheme()].contains(&clues.scheme));
    let size = clues
        .size()
        .or(file.remarks.size)
        .filter(|size| (2..=MAX_N).contains(&size.side()));
    let lengths = iproduct!(size, codes.clone())
        .map(|(size, code)| size.rows * code.width(size.cols))
        .chain([file.variables]);
    let first = lengths
        .filter(|&length| length <= file.variables.min(2 * MAX_N * MAX_N))
        .unique()
        .map(lists::first);
    let lists = first
        .chain(lists::named(file))
        .chain(once_with(|| lists::used(file)))
        .take_while(|_| !limit.is_reached());
    lists
        .unique_by(|list| list.variables.clone())
        .flat_map(move |List { variables, words }| {
            let length = variables.len();
            let shapes = iproduct!([false, true], codes.clone(), sizes(clues)).filter(
                move |&(_, code, size)| {
                    size.cols > 1 && size.rows * code.width(size.cols) == length
                },
            );
            shapes.filter_map(move |(is_interleaved, code, size)| {
                let variable = |row, place| {
                    variables[if is_interleaved {
                        place * size.rows + row
                    } else {
                        row * code.width(size.cols) + place
                    }]
                };
                let manner = if is_interleaved {
                    ", the rows taking turns"
                } else {
                    ""
                };
                let source = if words == lists::FROM_ONE {
                    String::new()
                } else {
                    format!("; {words}")
                };
                Candidate::new(
                    clues,
                    (
                        code.numbering(size, variable),
                        format!("{}{manner}{source}", code.words()),
                    ),
                )
            })
        })
}

/// Returns guesses with one variable for each square, in any order that makes each exclusion an
/// attack.
fn recovered<'a>(
    file: &'a Dimacs,
    clues: &'a Clues,
    limit: &'a Limit,
) -> impl Iterator<Item = Candidate> + 'a {
    let sets = once(())
        .flat_map(|()| all_lists(file, clues, limit))
        .map(|list| list.variables.into_iter().sorted().collect_vec())
        .unique();
    sets.flat_map(move |variables| {
        sets_of_size(clues, variables.len())
            .into_iter()
            .filter_map(move |(problem, squares, _)| {
                let any_order = layouts::direct(&problem, &squares, variables.iter().copied());
                let formula = Translation::new(file, &any_order, &problem, limit).ok()?;
                let numbering = layouts::direct(
                    &problem,
                    &embed::find(&formula, &squares, limit)?,
                    variables.iter().copied(),
                );
                let words = "recovered from the exclusions".to_owned();
                Some(Candidate {
                    is_recovered: true,
                    ..Candidate::of(problem, numbering, words)
                })
            })
    })
}
